/* Reading one part of a value: members, indexes, the count and the items at its edges. */
#include "value/external.h"
#include "value/iterator.h"
#include "value/list.h"
#include "value/map.h"
#include "value/range.h"
#include "value/text.h"

static GesValue arguments_of(GesContext *context, GesValue message)
{
    const size_t count = (size_t)ges_length(message);
    GesValue map = ges_spend(context, 4 * count) ? ges_make_map(context, count) : GES_NOTHING_VALUE;
    for (size_t i = 0; i < count; i++)
        ges_map_set(context, &map, ges_key(message, i), ges_retain(ges_item(message, i)));
    return ges_map_finish(context, map);
}

static GesValue member_of_message(GesContext *context, GesValue value, GesValue name)
{
    if (ges_text_is(name, "name"))
        return ges_retain(ges_name(value));
    if (ges_text_is(name, "signature"))
        return ges_retain(ges_signature_id(value));
    if (ges_kind_of(value) == GES_HANDLER)
        return ges_text_is(name, "parameters")
                   ? ges_op_list(context, ges_list_of(value)->items + GES_SIGNATURE_LABELS,
                                 (size_t)ges_length(value))
                   : GES_NOTHING_VALUE;
    if (ges_text_is(name, "tags"))
        return ges_op_cast_list(context, ges_message_tags(value));
    return ges_text_is(name, "arguments") ? arguments_of(context, value) : GES_NOTHING_VALUE;
}

static GesValue member(GesContext *context, GesValue value, GesValue name)
{
    if (ges_is_map_or_record(value)) {
        const GesValue *found = ges_map_find(context, value, name);
        return found ? ges_retain(*found) : GES_NOTHING_VALUE;
    }
    if (ges_is_spatial(value))
        return ges_item(value, ges_axis_named(name));
    if (ges_kind_of(value) == GES_EXTERNAL)
        return ges_external_member(context, value, name);
    if (ges_kind_of(value) == GES_MESSAGE || ges_kind_of(value) == GES_HANDLER)
        return member_of_message(context, value, name);
    return GES_NOTHING_VALUE;
}

/* `index` counts from 0. */
static GesValue item_at(GesContext *context, GesValue value, uint64_t index)
{
    if (ges_is_textual(value))
        return index < ges_text_scalars(value) ? ges_text_scalar(context, value, (size_t)index)
                                               : GES_NOTHING_VALUE;
    if (ges_kind_of(value) == GES_RANGE)
        return index < (uint64_t)ges_length(value) ? ges_range_item(ges_range_of(value), index)
                                                   : GES_NOTHING_VALUE;
    if ((ges_is_list_or_dice(value) || ges_is_spatial(value)) && index < SIZE_MAX)
        return ges_retain(ges_item(value, (size_t)index));
    return GES_NOTHING_VALUE;
}

/* `left` selects from `right`: an integer by position, and a text or tag by name. */
GesValue ges_op_property(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_INTEGER)
        return item_at(context, right, left.bits - 1);
    return ges_is_textual(left) ? member(context, right, left) : GES_NOTHING_VALUE;
}

static bool has_items(GesValue value)
{
    return ges_is_list_or_dice(value) || ges_is_map_or_record(value) || ges_is_textual(value) ||
           ges_kind_of(value) == GES_RANGE;
}

GesValue ges_op_count(GesContext *context, GesValue operand)
{
    if (has_items(operand))
        return ges_make_integer(ges_length(operand));
    if (ges_is_spatial(operand))
        return ges_make_integer(3);
    if (ges_kind_of(operand) == GES_EXTERNAL)
        return ges_make_integer((int64_t)ges_external_type(operand)->field_count);
    if (!ges_is_iterator(operand))
        return ges_is_nothing(operand) ? ges_make_integer(0) : GES_NOTHING_VALUE;
    int64_t count = 0;
    GesWalk walk = ges_walk(context, operand);
    while (ges_walk_next(context, &walk))
        count++;
    ges_walk_end(context, &walk);
    return ges_make_integer(count);
}

typedef enum Edge { FIRST, LAST, SINGLE } Edge;

static GesValue edge_by_walking(GesContext *context, GesValue source, Edge edge)
{
    GesValue found = GES_NOTHING_VALUE;
    GesWalk walk = ges_walk(context, source);
    for (size_t seen = 1; ges_walk_next(context, &walk); seen++) {
        const bool too_many = edge == SINGLE && seen > 1;
        ges_store(context, &found, too_many ? GES_NOTHING_VALUE : ges_take(&walk.item));
        if (edge == FIRST || too_many)
            break;
    }
    ges_walk_end(context, &walk);
    return found;
}

__attribute__((noinline)) static GesValue edge_of_other(GesContext *context, GesValue source,
                                                        Edge edge)
{
    if (ges_is_iterator(source) || ges_kind_of(source) == GES_EXTERNAL)
        return edge_by_walking(context, source, edge);
    const int64_t length = has_items(source) ? ges_length(source) : 0;
    if (length == 0 || (edge == SINGLE && length > 1))
        return GES_NOTHING_VALUE;
    if (ges_kind_of(source) == GES_RANGE && edge == LAST)
        return ges_range_item(ges_range_of(source), ges_range_last(ges_range_of(source)));
    const uint64_t index = edge == LAST ? (uint64_t)length - 1 : 0;
    return ges_is_map_or_record(source) ? ges_retain(ges_sorted_map(context, source)->values[index])
                                        : item_at(context, source, index);
}

GES_INLINE GesValue edge_of(GesContext *context, GesValue source, Edge edge)
{
    if (!ges_is_list_or_dice(source))
        return edge_of_other(context, source, edge);
    const GesList *list = ges_list_of(source);
    return list->length == 0 || (edge == SINGLE && list->length > 1)
               ? GES_NOTHING_VALUE
               : ges_retain(ges_load(&list->items[edge == LAST ? list->length - 1 : 0]));
}

GesValue ges_op_first(GesContext *context, GesValue operand)
{
    return edge_of(context, operand, FIRST);
}

GesValue ges_op_last(GesContext *context, GesValue operand)
{
    return edge_of(context, operand, LAST);
}

GesValue ges_op_single(GesContext *context, GesValue operand)
{
    return edge_of(context, operand, SINGLE);
}
