/* Casts and type checks. */
#include <ges/native/operations.h>
#include <ges/native/spatial.h>

#include "support/names.h"
#include "value/decimal.h"
#include "value/equality.h"
#include "value/map.h"
#include "value/number.h"
#include "value/range.h"
#include "value/text.h"

static GesValue axis_name(size_t axis)
{
    return ges_make_short_text(&"xyz"[axis], 1);
}

GesValue ges_op_numeric(GesContext *context, GesValue operand)
{
    (void)context;
    return ges_numeric(operand);
}

GesValue ges_op_cast_nothing(GesContext *context, GesValue operand)
{
    (void)context;
    (void)operand;
    return GES_NOTHING_VALUE;
}

GesValue ges_op_cast_boolean(GesContext *context, GesValue operand)
{
    (void)context;
    return ges_make_boolean(ges_truth(operand) == GES_TRUE);
}

GesValue ges_op_cast_number(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_TEXT) {
        const GesBytes text = ges_bytes_of(&operand);
        return ges_spend(context, text.size) ? ges_read_numeric_text(text.bytes, text.size)
                                             : GES_NOTHING_VALUE;
    }
    if (ges_kind_of(operand) == GES_SERIES)
        return ges_series_term(context, operand, 0);
    return ges_without_percentage(ges_numeric(operand));
}

GesValue ges_op_cast_integer(GesContext *context, GesValue operand)
{
    const GesValue number = ges_op_cast_number(context, operand);
    return ges_kind_of(number) == GES_FLOAT
               ? ges_make_quantity(ges_saturate(ges_float_of(number)), ges_unit_of(number))
               : number;
}

GesValue ges_op_cast_percentage(GesContext *context, GesValue operand)
{
    const double ratio = ges_measure(
        ges_kind_of(operand) == GES_TEXT ? ges_op_cast_number(context, operand) : operand,
        GES_UNIT_NONE);
    return isfinite(ratio) ? ges_make_percentage(ratio) : GES_NOTHING_VALUE;
}

GesValue ges_op_cast_tag(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_BOOLEAN)
        operand = ges_op_cast_text(context, operand);
    if (!ges_is_textual(operand) || !ges_spend(context, ges_text_size(operand)))
        return GES_NOTHING_VALUE;
    if (ges_text_is(operand, "True"))
        operand = GES_SHORT_LITERAL("true");
    else if (ges_text_is(operand, "False"))
        operand = GES_SHORT_LITERAL("false");
    const GesBytes name = ges_bytes_of(&operand);
    return ges_is_lower_name(name.bytes, name.size) ? ges_retain(ges_rekind(operand, GES_TAG))
                                                    : GES_NOTHING_VALUE;
}

/* Up to three components from the items or the x, y and z of `source`; the rest are zero. */
static GesValue cast_spatial(GesContext *context, unsigned kind, GesValue source)
{
    if (ges_is_spatial(source))
        return ges_respatial(source, kind, ges_unit_of(source));
    if (!ges_is_list_or_dice(source) && !ges_is_nothing(ges_numeric(source)))
        return ges_make_spatial(context, kind, ges_unit_of(source),
                                ges_double_of(ges_numeric(source)), 0, 0);

    const GesValue fields = ges_fields_of(context, source);
    if (ges_is_nothing(fields) && !ges_is_list_or_dice(source) && ges_kind_of(source) != GES_RANGE)
        return fields;
    double v[3] = {0, 0, 0};
    for (size_t axis = 0; axis < 3; axis++) {
        const GesValue item = ges_item(source, ges_is_nothing(fields) ? axis : SIZE_MAX);
        const GesValue *given = !ges_is_nothing(fields)
                                    ? ges_map_find(context, fields, axis_name(axis))
                                : (int64_t)axis < ges_length(source) ? &item
                                                                     : NULL;
        const double number = given ? ges_measure(*given, ges_unit(*given)) : 0;
        v[axis] = isfinite(number) ? number : (double)NAN;
    }
    ges_drop(context, fields);
    return ges_make_spatial(context, kind, GES_UNIT_NONE, v[0], v[1], v[2]);
}

GesValue ges_op_cast_vector(GesContext *context, GesValue operand)
{
    return cast_spatial(context, GES_VECTOR, operand);
}

GesValue ges_op_cast_point(GesContext *context, GesValue operand)
{
    return cast_spatial(context, GES_POINT, operand);
}

static GesValue scalars_of(GesContext *context, GesValue text)
{
    const GesBytes bytes = ges_bytes_of(&text);
    const GesValue list = ges_spend(context, bytes.size)
                              ? ges_make_list(context, ges_text_scalars(text))
                              : GES_NOTHING_VALUE;
    for (size_t at = 0; at < bytes.size && !ges_is_nothing(list);
         at += ges_scalar_width(bytes.bytes[at]))
        ges_list_put(list, ges_make_scalar(bytes.bytes + at, ges_scalar_width(bytes.bytes[at])));
    return list;
}

GesValue ges_op_cast_list(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_LIST)
        return ges_retain(operand);
    if (ges_kind_of(operand) == GES_DICE)
        return ges_copy_items(context, ges_list_of(operand)->items, ges_list_of(operand)->length,
                              0);
    if (ges_kind_of(operand) == GES_RANGE)
        return ges_range_to_list(context, ges_range_of(operand));
    if (ges_is_textual(operand))
        return scalars_of(context, operand);
    const size_t count = ges_is_spatial(operand) ? 3 : 0;
    const GesValue list = ges_make_list(context, count);
    for (size_t axis = 0; axis < count && !ges_is_nothing(list); axis++)
        ges_list_put(list, ges_component(operand, axis));
    return list;
}

GesValue ges_op_cast_map(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_MAP)
        return ges_retain(operand);
    const GesValue fields = ges_fields_of(context, operand);
    GesValue map = ges_is_nothing(fields) ? ges_make_map(context, ges_is_spatial(operand) ? 3 : 0)
                                          : ges_map_retyped(context, fields, GES_NOTHING_VALUE);
    for (size_t axis = 0; axis < 3 && ges_is_spatial(operand); axis++)
        ges_map_set(context, &map, axis_name(axis), ges_component(operand, axis));
    ges_drop(context, fields);
    return map;
}

GesValue ges_op_cast_dice(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_DICE)
        return ges_retain(operand);
    if (ges_kind_of(operand) != GES_LIST)
        return ges_list_to_dice(context, ges_make_list(context, 1));
    const GesList *list = ges_list_of(operand);
    if (!ges_spend(context, list->length))
        return GES_NOTHING_VALUE;
    for (uint32_t i = 0; i < list->length; i++)
        if (!ges_is_roll(list->items[i]))
            return GES_NOTHING_VALUE;
    return ges_list_to_dice(context, ges_copy_items(context, list->items, list->length, 1));
}

/* `right` is the unit. A value that has another one cannot take it, but can lose its own. */
GesValue ges_op_cast_unit(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    const GesUnit unit = (GesUnit)right.bits;
    const GesValue value = ges_without_percentage(left);
    if ((!ges_is_number(value) && !ges_is_spatial(value)) ||
        (unit && ges_unit_of(value) && ges_unit_of(value) != unit))
        return GES_NOTHING_VALUE;
    return ges_is_spatial(value)
               ? ges_respatial(value, ges_kind_of(value), unit)
               : (GesValue){ges_tag_with_unit(ges_kind_of(value), unit), value.bits};
}

/* `right` has a bit for each GesKind. */
GesValue ges_op_check_kinds(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    return ges_make_boolean(right.bits >> ges_kind_of(left) & 1);
}

GesValue ges_op_keep_kinds(GesContext *context, GesValue left, GesValue right)
{
    return ges_op_check_kinds(context, left, right).bits ? ges_retain(left) : GES_NOTHING_VALUE;
}

/* `right` is the name of the type. */
GesValue ges_op_check_custom(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_EXTERNAL)
        return ges_make_boolean(ges_text_is(right, ges_external_type(left)->name));
    return ges_make_boolean(ges_kind_of(left) == GES_RECORD &&
                            ges_same(context, ges_type_name_of(left), right));
}

GesValue ges_op_check_unit(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    return ges_make_boolean((ges_is_number(left) || ges_is_spatial(left)) &&
                            ges_unit_of(left) == right.bits);
}

GesValue ges_op_check_numeric(GesContext *context, GesValue operand)
{
    (void)context;
    return ges_make_boolean(ges_is_numeric(operand));
}

static GesValue check_finite(GesValue value, bool integral)
{
    const double number = ges_measure(value, ges_unit(value));
    return ges_make_boolean(isfinite(number) && (trunc(number) == number) == integral);
}

GesValue ges_op_check_integer(GesContext *context, GesValue operand)
{
    (void)context;
    return check_finite(operand, true);
}

GesValue ges_op_check_fractional(GesContext *context, GesValue operand)
{
    (void)context;
    return check_finite(operand, false);
}

/* The operands are the number and the name or suffix of its unit. */
GesValue ges_op_number_with_unit(GesContext *context, const GesValue *operands, size_t count)
{
    static const char *const names[] = {"none", "degree", "meter", "second"};
    (void)count;
    const GesValue number = ges_op_cast_number(context, operands[0]);
    for (GesUnit unit = GES_UNIT_NONE; unit <= GES_UNIT_SECOND && ges_is_textual(operands[1]);
         unit++)
        if (ges_text_is(operands[1], names[unit]) ||
            ges_text_is(operands[1], ges_unit_suffix(unit)))
            return !unit && ges_unit_of(number)
                       ? GES_NOTHING_VALUE
                       : ges_op_cast_unit(context, number, ges_make_integer(unit));
    return GES_NOTHING_VALUE;
}

/* The operands are the name of the type and the map of fields. */
GesValue ges_op_data_record(GesContext *context, const GesValue *operands, size_t count)
{
    (void)count;
    if (ges_kind_of(operands[0]) != GES_TEXT || ges_kind_of(operands[1]) != GES_MAP)
        return GES_NOTHING_VALUE;
    const GesBytes name = ges_bytes_of(&operands[0]);
    return ges_spend(context, name.size) && ges_is_upper_name(name.bytes, name.size)
               ? ges_map_retyped(context, operands[1], operands[0])
               : GES_NOTHING_VALUE;
}
