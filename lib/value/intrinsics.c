/* The mathematical functions of one number. NaN stands for an unfit operand, and becomes nothing.
 */
#include <ges/native/operations.h>

#include "value/number.h"

#define PI 3.14159265358979323846

GES_INLINE double plain(GesValue value)
{
    return ges_measure(value, GES_UNIT_NONE);
}

/* Degrees may come with their unit or without. */
GES_INLINE double degrees(GesValue value)
{
    return ges_measure(value,
                       ges_unit_of(value) == GES_UNIT_DEGREE ? GES_UNIT_DEGREE : GES_UNIT_NONE);
}

static double to_radians(GesValue value)
{
    return degrees(value) / 180 * PI;
}

GES_INLINE double angle(GesValue value)
{
    return ges_unit_of(ges_numeric(value)) == GES_UNIT_DEGREE ? to_radians(value) : plain(value);
}

static GesValue wrapped(GesValue value)
{
    const double rest = ges_remainder_of(degrees(value), 360);
    const double turned = rest < 0 ? rest + 360 : rest;
    /* A tiny negative rest rounds up to a whole turn. */
    return ges_make_number(turned == 360 ? 0 : turned, GES_UNIT_DEGREE);
}

/* The C library's roundings to even depend on the rounding mode, which the embedder owns. */
static double round_half_even(double number)
{
    return fabs(number - trunc(number)) == 0.5 ? 2 * round(number / 2) : round(number);
}

static double round_half_down(double number)
{
    return fabs(number - trunc(number)) == 0.5 ? trunc(number) : round(number);
}

GES_INLINE GesValue rounded(GesValue value, double (*rounding)(double))
{
    const GesValue number = ges_numeric(value);
    if (ges_is_nothing(number))
        return number;
    return ges_make_integer(ges_kind_of(number) == GES_INTEGER
                                ? ges_integer_of(number)
                                : ges_saturate(rounding(ges_float_of(number))));
}

#define INTRINSIC(name, result)                                   \
    GesValue ges_op_##name(GesContext *context, GesValue operand) \
    {                                                             \
        (void)context;                                            \
        return result;                                            \
    }

INTRINSIC(log, ges_make_number(log(plain(operand)), GES_UNIT_NONE))
INTRINSIC(exp, ges_make_number(exp(plain(operand)), GES_UNIT_NONE))
INTRINSIC(floor, rounded(operand, floor))
INTRINSIC(ceil, rounded(operand, ceil))
INTRINSIC(truncate, rounded(operand, trunc))
INTRINSIC(round_half_even, rounded(operand, round_half_even))
INTRINSIC(round_half_up, rounded(operand, round))
INTRINSIC(round_half_down, rounded(operand, round_half_down))
INTRINSIC(to_radians, ges_make_number(to_radians(operand), GES_UNIT_NONE))
INTRINSIC(from_radians, ges_make_number(plain(operand) / PI * 180, GES_UNIT_DEGREE))
INTRINSIC(wrap_degree, wrapped(operand))
INTRINSIC(sin, ges_make_number(sin(angle(operand)), GES_UNIT_NONE))
INTRINSIC(cos, ges_make_number(cos(angle(operand)), GES_UNIT_NONE))
INTRINSIC(tan, ges_make_number(tan(angle(operand)), GES_UNIT_NONE))
INTRINSIC(asin, ges_make_number(asin(plain(operand)), GES_UNIT_NONE))
INTRINSIC(acos, ges_make_number(acos(plain(operand)), GES_UNIT_NONE))
INTRINSIC(atan, ges_make_number(atan(plain(operand)), GES_UNIT_NONE))
