/* The numeric view of a value, and what else the numeric operations share. */
#ifndef GES_VALUE_NUMBER_H
#define GES_VALUE_NUMBER_H

#include <ges/native/scalar.h>
#include <math.h>

#include "value/list.h"

/* An Integer, Float or Percentage as itself, a Boolean or dice as an Integer, else nothing. */
GES_INLINE GesValue ges_numeric(GesValue value)
{
    if (GES_LIKELY(ges_kind_of(value) - GES_INTEGER <= GES_PERCENTAGE - GES_INTEGER))
        return value;
    if (value.tag == GES_BOOLEAN)
        return ges_make_integer(ges_integer_of(value));
    return ges_kind_of(value) == GES_DICE ? ges_dice_sum(value) : GES_NOTHING_VALUE;
}

/* The numeric view as a double. It is NaN if there is none or if its unit is not `unit`. */
GES_INLINE double ges_measure(GesValue value, GesUnit unit)
{
    const GesValue number = ges_numeric(value);
    return !ges_is_nothing(number) && ges_unit_of(number) == unit ? ges_double_of(number)
                                                                  : (double)NAN;
}

/* A numeric view as an Integer or Float. */
GES_INLINE GesValue ges_without_percentage(GesValue number)
{
    return number.tag == GES_PERCENTAGE ? ges_make_number(ges_float_of(number), GES_UNIT_NONE)
                                        : number;
}

GES_INLINE bool ges_both_integers(GesValue left, GesValue right)
{
    return ges_kind_of(left) == GES_INTEGER && ges_kind_of(right) == GES_INTEGER;
}

/* -1, 0 or 1 for two numeric views, whatever their units. */
GES_INLINE int ges_number_order(GesValue left, GesValue right)
{
    if (ges_both_integers(left, right))
        return (ges_integer_of(left) > ges_integer_of(right)) -
               (ges_integer_of(left) < ges_integer_of(right));
    return (ges_double_of(left) > ges_double_of(right)) -
           (ges_double_of(left) < ges_double_of(right));
}

/* fmod(), which is slow. For a whole divisor and numbers below 2^52 each of these steps is exact,
 * and the quotient is at most one too large. */
GES_INLINE double ges_remainder_of(double number, double divisor)
{
    const double size = fabs(number);
    if (!(size < 0x1p52 && divisor >= 1 && divisor < 0x1p52 && divisor == (double)(int64_t)divisor))
        return fmod(number, divisor);
    const double rest = size - (double)(int64_t)(size / divisor) * divisor;
    return copysign(rest < 0 ? rest + divisor : rest, number);
}

/* Truncates, then saturates. NaN gives zero. */
GES_INLINE int64_t ges_saturate(double number)
{
    if (fabs(number) < 0x1p63)
        return (int64_t)number;
    return isnan(number) ? 0 : number > 0 ? INT64_MAX : INT64_MIN;
}

#endif
