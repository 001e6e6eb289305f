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
