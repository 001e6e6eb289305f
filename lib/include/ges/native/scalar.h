/* Arithmetic on bare integers and doubles, for the operations and for both back ends. */
#ifndef GES_NATIVE_SCALAR_H
#define GES_NATIVE_SCALAR_H

#include <ges/native/object.h>

/* Each of these is false when the exact result is not an integer of 64 bits. */

GES_INLINE bool ges_integer_add(int64_t left, int64_t right, int64_t *result)
{
    return !__builtin_add_overflow(left, right, result);
}

GES_INLINE bool ges_integer_subtract(int64_t left, int64_t right, int64_t *result)
{
    return !__builtin_sub_overflow(left, right, result);
}

GES_INLINE bool ges_integer_multiply(int64_t left, int64_t right, int64_t *result)
{
    return !__builtin_mul_overflow(left, right, result);
}

GES_INLINE bool ges_integer_remainder(int64_t left, int64_t right, int64_t *result)
{
    if (GES_UNLIKELY(right == 0))
        return false;
    *result = right == -1 ? 0 : left % right;
    return true;
}

/* The result has the sign of `right`. */
GES_INLINE bool ges_integer_modulo(int64_t left, int64_t right, int64_t *result)
{
    if (GES_LIKELY(left >= 0 && right > 0)) {
        *result = (int64_t)((uint64_t)left % (uint64_t)right);
        return true;
    }
    if (!ges_integer_remainder(left, right, result))
        return false;
    if (*result && (*result ^ right) < 0)
        *result += right;
    return true;
}

/* Rounds toward negative infinity. */
GES_INLINE bool ges_integer_divide(int64_t left, int64_t right, int64_t *result)
{
    if (GES_UNLIKELY(right == 0 || (right == -1 && left == INT64_MIN)))
        return false;
    *result = left / right - (left % right != 0 && (left ^ right) < 0);
    return true;
}

/* Keeps a result from being contracted into the next operation, whatever the compiler's options. */
GES_INLINE double ges_rounded(double number)
{
#if defined(__SSE2__)
    __asm__("" : "+x"(number));
#elif defined(__aarch64__)
    __asm__("" : "+w"(number));
#else
    __asm__("" : "+m"(number));
#endif
    return number;
}

/* The square root, with no call to libm, so that generated code needs no library but this one. */
double ges_root_slowly(double number);

GES_INLINE double ges_root_of(double number)
{
#ifdef __SSE2__
    typedef double Pair __attribute__((vector_size(16)));
    return __builtin_ia32_sqrtsd((Pair){number, 0})[0];
#else
    return ges_root_slowly(number);
#endif
}

/* For a number below 2^63. */
GES_INLINE int64_t ges_floor_of(double number)
{
    const int64_t whole = (int64_t)number;
    return whole - (number < (double)whole);
}

/* A percentage on the right of `+` or `-` is a share of what is on the left. */
GES_INLINE double ges_share_of(double number, double ratio)
{
    return ges_rounded(number * ratio);
}

/* Only a finite ratio is a Percentage. Adding zero turns a negative zero positive. */
GES_INLINE GesValue ges_make_percentage(double ratio)
{
    return __builtin_isfinite(ratio) ? (GesValue){GES_PERCENTAGE, ges_bits_of(ratio + 0.0)}
                                     : ges_make_number(ratio, GES_UNIT_NONE);
}

GES_INLINE GesValue ges_make_quantity(int64_t number, GesUnit unit)
{
    return (GesValue){ges_tag_with_unit(GES_INTEGER, unit), (uint64_t)number};
}

/* The language's `=` between doubles: at most two representable values apart. */
GES_INLINE bool ges_nearly_equal(double left, double right)
{
    if (left == right || __builtin_isinf(left) || __builtin_isinf(right))
        return left == right;
    const uint64_t a = ges_bits_of(__builtin_fabs(left));
    const uint64_t b = ges_bits_of(__builtin_fabs(right));
    return ((left < 0) != (right < 0) ? a + b : a > b ? a - b : b - a) <= 2;
}

#endif
