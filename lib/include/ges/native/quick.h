/* The common cases of the common operations, for both back ends to inline.
 *
 * Each returns false, having changed nothing, if its operands are not such a
 * case, and then the full operation applies. None can be observed or reach a limit.
 */
#ifndef GES_NATIVE_QUICK_H
#define GES_NATIVE_QUICK_H

#include <ges/native/cursor.h>
#include <ges/native/lists.h>
#include <ges/native/operations.h>
#include <ges/native/parts.h>
#include <ges/native/scalar.h>
#include <ges/native/spatial.h>

/* The values on which a jump is taken, as bits. */
enum {
    GES_ON_FALSE = 1 << GES_FALSE,
    GES_ON_TRUE = 1 << GES_TRUE,
    GES_ON_UNKNOWN = 1 << GES_UNKNOWN,
    GES_ON_NOTHING = 8
};

GES_INLINE bool ges_jumps_on(GesValue value, unsigned mask)
{
    if (GES_LIKELY(value.tag == GES_BOOLEAN))
        return value.bits ? mask & GES_ON_TRUE : mask & GES_ON_FALSE;
    if (ges_is_nothing(value) || mask == GES_ON_NOTHING)
        return ges_is_nothing(value) && mask & GES_ON_NOTHING;
    return mask >> ges_truth(value) & 1;
}

GES_INLINE bool ges_plain_integers(GesValue left, GesValue right)
{
    return GES_LIKELY(left.tag == GES_INTEGER) && GES_LIKELY(right.tag == GES_INTEGER);
}

/* An Integer and a Float differ only in the lowest bit of their tags. */
GES_INLINE bool ges_is_plain_number(GesValue value)
{
    return (value.tag | 1) == GES_FLOAT;
}

GES_INLINE bool ges_numbers_of_one_unit(GesValue left, GesValue right)
{
    return (left.tag | 1) == (right.tag | 1) && ges_is_number(left);
}

GES_INLINE double ges_number_of(GesValue number)
{
    return number.tag & 1 ? ges_float_of(number) : (double)ges_integer_of(number);
}

/* How two operands compute: exactly if both are Integers, and otherwise as doubles. */
typedef enum GesPairedAs { GES_NO_NUMBERS, GES_AS_INTEGERS, GES_AS_DOUBLES } GesPairedAs;

/* The right number has the left one's unit or, if it is to be `plain`, none. */
GES_INLINE GesPairedAs ges_pair_numbers(GesValue left, GesValue right, bool plain, double *a,
                                        double *b)
{
    if (ges_plain_integers(left, right))
        return GES_AS_INTEGERS;
    if ((uint8_t)left.tag == GES_INTEGER) {
        const uint64_t integer = plain ? GES_INTEGER : left.tag;
        if (right.tag == integer)
            return GES_AS_INTEGERS;
        *a = (double)ges_integer_of(left);
        *b = ges_float_of(right);
        return GES_LIKELY(right.tag == integer + 1) ? GES_AS_DOUBLES : GES_NO_NUMBERS;
    }
    const uint64_t fraction = plain ? GES_FLOAT : left.tag;
    if (GES_UNLIKELY((uint8_t)left.tag != GES_FLOAT))
        return GES_NO_NUMBERS;
    *a = ges_float_of(left);
    if (right.tag == fraction)
        *b = ges_float_of(right);
    else if (GES_LIKELY(right.tag == fraction - 1))
        *b = (double)ges_integer_of(right);
    else
        return GES_NO_NUMBERS;
    return GES_AS_DOUBLES;
}

#define GES_QUICK_ARITHMETIC(name, operator, exactly, plain)                               \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, GesValue *result)      \
    {                                                                                      \
        int64_t exact = 0;                                                                 \
        double a = 0;                                                                      \
        double b = 0;                                                                      \
        const GesPairedAs paired = ges_pair_numbers(left, right, plain, &a, &b);           \
        if (paired == GES_AS_DOUBLES)                                                      \
            *result = ges_number_with_tag(a operator b, left.tag | 1);                     \
        else if (GES_LIKELY(paired &&                                                      \
                            exactly(ges_integer_of(left), ges_integer_of(right), &exact))) \
            *result = (GesValue){left.tag, (uint64_t)exact};                               \
        else                                                                               \
            return false;                                                                  \
        return true;                                                                       \
    }

GES_QUICK_ARITHMETIC(add, +, ges_integer_add, false)
GES_QUICK_ARITHMETIC(subtract, -, ges_integer_subtract, false)
GES_QUICK_ARITHMETIC(scale, *, ges_integer_multiply, true)

/* Either factor may have a unit. */
GES_INLINE bool ges_quick_multiply(GesValue left, GesValue right, GesValue *result)
{
    const bool exchanged = GES_UNLIKELY(right.tag > GES_FLOAT);
    return exchanged ? ges_quick_scale(right, left, result) : ges_quick_scale(left, right, result);
}

GES_INLINE bool ges_quick_divide(GesValue left, GesValue right, GesValue *result)
{
    const bool plain = ges_is_plain_number(right);
    if (GES_UNLIKELY(plain ? !ges_is_number(left) : !ges_numbers_of_one_unit(left, right)))
        return false;
    *result = ges_number_with_tag(ges_number_of(left) / ges_number_of(right),
                                  plain ? left.tag | 1 : GES_FLOAT);
    return true;
}

/* Squares and square roots. */
GES_INLINE bool ges_quick_power(GesValue base, GesValue exponent, GesValue *result)
{
    if (GES_UNLIKELY(!ges_is_plain_number(base)))
        return false;
    const double number = ges_number_of(base);
    if (ges_identical(exponent, ges_make_integer(2)))
        *result = ges_make_number(number * number, GES_UNIT_NONE);
    else if (ges_identical(exponent, ges_make_number(0.5, GES_UNIT_NONE)) && number >= 0)
        *result = ges_make_number(ges_root_of(number), GES_UNIT_NONE);
    else
        return false;
    return true;
}

/* A number gets a unit or loses it. `unit` is a GesUnit as an Integer. */
GES_INLINE bool ges_quick_cast_unit(GesValue number, GesValue unit, GesValue *result)
{
    *result = (GesValue){ges_tag_with_unit((uint8_t)number.tag, (GesUnit)unit.bits), number.bits};
    return ges_is_number(number) &&
           (number.tag == result->tag || ges_is_plain_number(number) || !unit.bits);
}

/* A number plus or minus a percentage, for a `sign` of 1 or -1. */
GES_INLINE bool ges_quick_add_share(GesValue left, GesValue right, double sign, GesValue *result)
{
    if (GES_UNLIKELY(!ges_is_number(left) || right.tag != GES_PERCENTAGE))
        return false;
    const double whole = ges_number_of(left);
    *result =
        ges_number_with_tag(whole + sign * ges_share_of(whole, ges_float_of(right)), left.tag | 1);
    return true;
}

/* A number times a percentage. */
GES_INLINE bool ges_quick_share(GesValue left, GesValue right, GesValue *result)
{
    if (GES_UNLIKELY(!ges_is_number(left) || right.tag != GES_PERCENTAGE))
        return false;
    *result =
        ges_number_with_tag(ges_share_of(ges_number_of(left), ges_float_of(right)), left.tag | 1);
    return true;
}

#define GES_QUICK_DIVISION(name, exactly)                                                \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, GesValue *result)    \
    {                                                                                    \
        int64_t exact = 0;                                                               \
        if (GES_UNLIKELY(!ges_plain_integers(left, right) ||                             \
                         !exactly(ges_integer_of(left), ges_integer_of(right), &exact))) \
            return false;                                                                \
        *result = ges_make_integer(exact);                                               \
        return true;                                                                     \
    }

GES_QUICK_DIVISION(modulo, ges_integer_modulo)
GES_QUICK_DIVISION(integer_divide, ges_integer_divide)

/* For a divisor from 2 to UINT32_MAX. */
GES_INLINE uint64_t ges_inverse_of(uint64_t divisor)
{
    return UINT64_MAX / divisor + 1;
}

/* The high word of a 64-bit number times a 32-bit one. */
GES_INLINE uint64_t ges_high_product(uint64_t large, uint64_t small)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)((__uint128_t)large * small >> 64);
#else
    return ((large >> 32) * small + ((large & UINT32_MAX) * small >> 32)) >> 32;
#endif
}

#define GES_QUICK_DIVISION_BY(name, of_small)                                                \
    GES_INLINE bool ges_quick_##name##_by(GesValue left, uint64_t divisor, uint64_t inverse, \
                                          GesValue *result)                                  \
    {                                                                                        \
        if (GES_UNLIKELY(left.tag != GES_INTEGER) || GES_UNLIKELY(left.bits > UINT32_MAX))   \
            return ges_quick_##name(left, ges_make_integer((int64_t)divisor), result);       \
        *result = ges_make_integer((int64_t)(of_small));                                     \
        return true;                                                                         \
    }

/* A small number times the inverse has the quotient in its high word, and the fraction that
 * division leaves in its low one. */
GES_QUICK_DIVISION_BY(integer_divide, ges_high_product(inverse, left.bits))
GES_QUICK_DIVISION_BY(modulo, ges_high_product(inverse *left.bits, divisor))

GES_INLINE bool ges_quick_negate(GesValue operand, GesValue *result)
{
    return ges_quick_scale(operand, ges_make_integer(-1), result);
}

GES_INLINE bool ges_quick_abs(GesValue operand, GesValue *result)
{
    const int64_t whole = ges_integer_of(operand);
    if ((uint8_t)operand.tag == GES_INTEGER && whole != INT64_MIN)
        *result = (GesValue){operand.tag, (uint64_t)(whole < 0 ? -whole : whole)};
    else if ((uint8_t)operand.tag == GES_FLOAT)
        *result = (GesValue){operand.tag, operand.bits & INT64_MAX};
    else
        return false;
    return true;
}

GES_INLINE bool ges_quick_floor(GesValue operand, GesValue *result)
{
    if ((uint8_t)operand.tag == GES_FLOAT && __builtin_fabs(ges_float_of(operand)) < 0x1p63)
        *result = ges_make_integer(ges_floor_of(ges_float_of(operand)));
    else if ((uint8_t)operand.tag == GES_INTEGER)
        *result = ges_make_integer(ges_integer_of(operand));
    else
        return false;
    return true;
}

#define GES_QUICK_COMPARISON(name, operator)                                     \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, bool *holds) \
    {                                                                            \
        double a = 0;                                                            \
        double b = 0;                                                            \
        const GesPairedAs paired = ges_pair_numbers(left, right, false, &a, &b); \
        if (paired == GES_AS_DOUBLES)                                            \
            *holds = a operator b;                                               \
        else if (GES_LIKELY(paired))                                             \
            *holds = ges_integer_of(left) operator ges_integer_of(right);        \
        return paired;                                                           \
    }

GES_QUICK_COMPARISON(less, <)
GES_QUICK_COMPARISON(less_or_equal, <=)

GES_INLINE bool ges_quick_min(GesValue left, GesValue right, GesValue *result)
{
    bool beaten = false;
    const bool quick = ges_quick_less(right, left, &beaten);
    *result = (GesValue){beaten ? right.tag : left.tag, beaten ? right.bits : left.bits};
    return quick;
}

GES_INLINE bool ges_quick_max(GesValue left, GesValue right, GesValue *result)
{
    bool beaten = false;
    const bool quick = ges_quick_less(left, right, &beaten);
    *result = (GesValue){beaten ? right.tag : left.tag, beaten ? right.bits : left.bits};
    return quick;
}

GES_INLINE bool ges_quick_clamp(GesValue value, GesValue low, GesValue high, GesValue *result)
{
    bool ordered = false;
    bool above = false;
    bool below = false;
    *result = value;
    if (ges_quick_less(low, value, &above) && GES_LIKELY(above) &&
        ges_quick_less(value, high, &below) && GES_LIKELY(below))
        return true;
    return ges_quick_less_or_equal(low, high, &ordered) && GES_LIKELY(ordered) &&
           ges_quick_max(value, low, result) && ges_quick_min(*result, high, result);
}

/* Integers, booleans, and short texts and tags, which are equal only if their words are. */
GES_INLINE bool ges_quick_equal(GesValue left, GesValue right, bool *holds)
{
    if (left.tag == GES_INTEGER && GES_LIKELY(right.tag == GES_INTEGER)) {
        *holds = left.bits == right.bits;
        return true;
    }
    const uint8_t kind = (uint8_t)left.tag;
    if (GES_UNLIKELY(kind != (uint8_t)right.tag) ||
        GES_UNLIKELY((uint8_t)(kind - GES_TEXT) > 1 && (uint8_t)(kind - GES_BOOLEAN) > 1))
        return false;
    *holds = left.tag == right.tag && left.bits == right.bits;
    return true;
}

GES_INLINE bool ges_quick_and(GesValue left, GesValue right, bool *holds)
{
    *holds = left.bits & right.bits;
    return left.tag == GES_BOOLEAN && right.tag == GES_BOOLEAN;
}

GES_INLINE bool ges_quick_or(GesValue left, GesValue right, bool *holds)
{
    *holds = left.bits | right.bits;
    return left.tag == GES_BOOLEAN && right.tag == GES_BOOLEAN;
}

GES_INLINE bool ges_quick_not(GesValue operand, bool *holds)
{
    *holds = !operand.bits;
    return operand.tag == GES_BOOLEAN;
}

#endif
