/* The arithmetic operators, over numbers, percentages, vectors and points. */
#include <ges/native/quick.h>

#include "value/algebra.h"
#include "value/heap.h"
#include "value/number.h"
#include "value/order.h"
#include "value/text.h"

enum { NO_UNIT = -1 };

/* A product may have one unit, since the language has no compound ones. */
static int product_unit(GesValue left, GesValue right)
{
    return ges_unit_of(left) && ges_unit_of(right) ? NO_UNIT
                                                   : (int)(ges_unit_of(left) | ges_unit_of(right));
}

static int quotient_unit(GesValue left, GesValue right)
{
    if (ges_unit_of(left) == ges_unit_of(right))
        return GES_UNIT_NONE;
    return ges_unit_of(right) ? NO_UNIT : (int)ges_unit_of(left);
}

static bool is_percentage(GesValue value)
{
    return value.tag == GES_PERCENTAGE;
}

/* Replaces both by their numeric views, and says whether they have them. */
GES_INLINE bool view_as_numbers(GesValue *left, GesValue *right)
{
    *left = ges_numeric(*left);
    *right = ges_numeric(*right);
    return !ges_is_nothing(*left) && !ges_is_nothing(*right);
}

/* Takes `left`. */
GES_INLINE GesValue sum_of_spatial(GesContext *context, GesValue left, GesValue right, double sign)
{
    GesArrow arrow;
    const GesValue sum = ges_add_arrows(left, right, sign < 0, &arrow)
                             ? ges_box_arrow(context, arrow)
                             : GES_NOTHING_VALUE;
    /* The quick case needs one block more, since it frees nothing first. */
    ges_stock_block(context, sizeof(GesSpatial));
    ges_drop_object(context, ges_object_of(left));
    return sum;
}

GES_INLINE GesValue sum_of(GesValue left, GesValue right, double sign)
{
    if (!view_as_numbers(&left, &right))
        return GES_NOTHING_VALUE;
    const double a = ges_double_of(left);
    const double b = ges_double_of(right);
    if (is_percentage(left))
        return is_percentage(right) ? ges_make_percentage(a + sign * b) : GES_NOTHING_VALUE;
    GesValue shared;
    if (ges_quick_add_share(left, right, sign, &shared))
        return shared;
    if (ges_unit_of(left) != ges_unit_of(right))
        return GES_NOTHING_VALUE;
    int64_t exact = 0;
    if (ges_both_integers(left, right) &&
        (sign > 0 ? ges_integer_add(ges_integer_of(left), ges_integer_of(right), &exact)
                  : ges_integer_subtract(ges_integer_of(left), ges_integer_of(right), &exact)))
        return ges_make_quantity(exact, ges_unit_of(left));
    return ges_make_number(a + sign * b, ges_unit_of(left));
}

/* Takes `left`. */
__attribute__((noinline)) static GesValue add_others(GesContext *context, GesValue left,
                                                     GesValue right)
{
    const bool present = !ges_is_nothing(left) && !ges_is_nothing(right);
    const bool text = present && ges_kind_of(right) == GES_TEXT;
    if (present && !text && (ges_is_list_or_dice(left) || ges_is_list_or_dice(right)))
        return ges_insert(context, left, right);
    const GesValue sum = text ? ges_concatenate(context, ges_op_cast_text(context, left), right)
                              : sum_of(left, right, 1);
    ges_drop(context, left);
    return sum;
}

GesValue ges_op_add(GesContext *context, GesValue left, GesValue right)
{
    if (ges_quick_push(left, right))
        return left;
    if (ges_is_spatial(left) && ges_is_spatial(right))
        return sum_of_spatial(context, left, right, 1);
    if (ges_kind_of(left) == GES_TEXT && !ges_is_nothing(right))
        return ges_concatenate(context, left, right);
    if (ges_kind_of(left) == GES_LIST && ges_kind_of(right) != GES_TEXT && !ges_is_nothing(right))
        return ges_append(context, left, right);
    return add_others(context, left, right);
}

GesValue ges_op_subtract(GesContext *context, GesValue left, GesValue right)
{
    if (ges_is_spatial(left) && ges_is_spatial(right))
        return sum_of_spatial(context, left, right, -1);
    if (ges_is_list_or_dice(left) || ges_kind_of(left) == GES_MAP)
        return ges_remove(context, left, right);
    const GesValue difference = sum_of(left, right, -1);
    ges_drop(context, left);
    return difference;
}

GES_INLINE GesValue scale(GesContext *context, GesValue vector, GesValue scalar, bool dividing)
{
    const GesValue number = ges_numeric(scalar);
    if (ges_is_nothing(number))
        return number;
    const double by = ges_double_of(number);
    const int unit = dividing ? quotient_unit(vector, number) : product_unit(vector, number);
    if (unit == NO_UNIT || !isfinite(by))
        return GES_NOTHING_VALUE;
    const GesTriple v = ges_triple_of(vector);
    return ges_box_triple(context, GES_VECTOR, (GesUnit)unit,
                          dividing ? ges_triple_divide(v, by) : ges_triple_scale(v, by));
}

GesValue ges_op_multiply(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_VECTOR)
        return scale(context, left, right, false);
    if (ges_kind_of(right) == GES_VECTOR)
        return scale(context, right, left, false);
    if (ges_kind_of(left) == GES_LIST)
        return ges_op_cartesian(context, left, right);
    if (!view_as_numbers(&left, &right) || product_unit(left, right) == NO_UNIT)
        return GES_NOTHING_VALUE;
    const GesUnit unit = (GesUnit)product_unit(left, right);
    int64_t exact = 0;
    if (ges_both_integers(left, right) &&
        ges_integer_multiply(ges_integer_of(left), ges_integer_of(right), &exact))
        return ges_make_quantity(exact, unit);
    const double product = ges_double_of(left) * ges_double_of(right);
    return is_percentage(left) && is_percentage(right) ? ges_make_percentage(product)
                                                       : ges_make_number(product, unit);
}

GesValue ges_op_divide(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_VECTOR)
        return scale(context, left, right, true);
    if (!view_as_numbers(&left, &right) || quotient_unit(left, right) == NO_UNIT)
        return GES_NOTHING_VALUE;
    const double quotient = ges_double_of(left) / ges_double_of(right);
    return is_percentage(left) && !is_percentage(right)
               ? ges_make_percentage(quotient)
               : ges_make_number(quotient, (GesUnit)quotient_unit(left, right));
}

GesValue ges_op_integer_divide(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    if (!view_as_numbers(&left, &right) || quotient_unit(left, right) == NO_UNIT)
        return GES_NOTHING_VALUE;
    const GesUnit unit = (GesUnit)quotient_unit(left, right);
    int64_t exact = 0;
    if (ges_both_integers(left, right) &&
        ges_integer_divide(ges_integer_of(left), ges_integer_of(right), &exact))
        return ges_make_quantity(exact, unit);
    return ges_make_number(floor(ges_double_of(left) / ges_double_of(right)), unit);
}

static GesValue rest_of(GesValue left, GesValue right, bool floored)
{
    if (!view_as_numbers(&left, &right) || ges_unit_of(left) != ges_unit_of(right))
        return GES_NOTHING_VALUE;
    int64_t exact = 0;
    if (ges_both_integers(left, right) &&
        (floored ? ges_integer_modulo(ges_integer_of(left), ges_integer_of(right), &exact)
                 : ges_integer_remainder(ges_integer_of(left), ges_integer_of(right), &exact)))
        return ges_make_quantity(exact, ges_unit_of(left));
    const double divisor = ges_double_of(right);
    const double rest = ges_remainder_of(ges_double_of(left), divisor);
    const bool wrong_sign = floored && rest != 0 && (rest < 0) != (divisor < 0);
    return ges_make_number(wrong_sign ? rest + divisor : rest, ges_unit_of(left));
}

GesValue ges_op_modulo(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    return rest_of(left, right, true);
}

GesValue ges_op_remainder(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    return rest_of(left, right, false);
}

GesValue ges_op_power(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    if (!view_as_numbers(&left, &right) || ges_unit_of(right))
        return GES_NOTHING_VALUE;
    const double base = ges_double_of(left);
    const double exponent = ges_double_of(right);
    if (exponent == 1)
        return ges_without_percentage(left);
    if (ges_unit_of(left) && exponent != 0)
        return GES_NOTHING_VALUE;
    GesValue power;
    return ges_quick_power(ges_without_percentage(left), ges_without_percentage(right), &power)
               ? power
               : ges_make_number(pow(base, exponent), GES_UNIT_NONE);
}

/* The left one wins a tie. */
static GesValue extreme(GesContext *context, GesValue left, GesValue right, int losing_order)
{
    if (ges_is_nothing(left) || ges_is_nothing(right))
        return GES_NOTHING_VALUE;
    const int order = ges_order(context, left, right, GES_BY_SORTING);
    return order == GES_UNORDERED ? GES_NOTHING_VALUE
                                  : ges_retain(order == losing_order ? right : left);
}

GesValue ges_op_min(GesContext *context, GesValue left, GesValue right)
{
    return extreme(context, left, right, 1);
}

GesValue ges_op_max(GesContext *context, GesValue left, GesValue right)
{
    return extreme(context, left, right, -1);
}

GesValue ges_op_negate(GesContext *context, GesValue operand)
{
    if (is_percentage(operand))
        return ges_make_percentage(-ges_float_of(operand));
    return ges_op_multiply(context, operand, ges_make_integer(-1));
}

/* Of a vector, its length. */
GesValue ges_op_abs(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_VECTOR)
        return ges_make_number(sqrt(ges_squared_length(ges_triple_of(operand))),
                               ges_unit_of(operand));
    const GesValue number = ges_numeric(operand);
    return ges_double_of(number) < 0 ? ges_op_negate(context, number) : number;
}

/* The bounds may come in either order. Only three percentages give a percentage. */
GesValue ges_op_clamp(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    (void)count;
    const GesValue value = ges_numeric(operands[0]);
    GesValue first = operands[1];
    GesValue second = operands[2];
    if (ges_is_nothing(value) || !view_as_numbers(&first, &second) ||
        ges_unit_of(first) != ges_unit_of(value) || ges_unit_of(second) != ges_unit_of(value))
        return GES_NOTHING_VALUE;
    const bool reversed = ges_number_order(first, second) > 0;
    const GesValue low = reversed ? second : first;
    const GesValue high = reversed ? first : second;
    const GesValue result = ges_number_order(value, low) < 0    ? low
                            : ges_number_order(value, high) > 0 ? high
                                                                : value;
    return is_percentage(value) && is_percentage(low) && is_percentage(high)
               ? result
               : ges_without_percentage(result);
}
