/* Asking what a collection holds: membership, boundaries and the two quantifiers. */
#include <ges/native/spatial.h>

#include "value/equality.h"
#include "value/iterator.h"
#include "value/map.h"
#include "value/number.h"
#include "value/range.h"

enum { BISECTION_COST = 64 };

static bool row_contains(GesContext *context, const GesValue *items, size_t count, GesValue wanted)
{
    size_t at = 0;
    while (at < count && !ges_same(context, items[at], wanted))
        at++;
    ges_spend(context, at);
    return at < count;
}

static bool walk_contains(GesContext *context, GesValue source, GesValue wanted)
{
    bool found = false;
    GesWalk walk = ges_walk(context, source);
    while (!found && ges_walk_next(context, &walk))
        found = ges_same(context, walk.item, wanted);
    ges_walk_end(context, &walk);
    return found;
}

static bool text_contains(GesContext *context, GesValue text, GesValue part)
{
    if (!ges_is_textual(part))
        return false;
    /* The worst case of the search grows with the needle, up to a point. */
    const uint64_t size = ges_text_size(text) + ges_text_size(part);
    return ges_spend(context, ges_is_counted(part) ? size : size / 4) &&
           ges_find_bytes(ges_bytes_of(&text), ges_bytes_of(&part));
}

static bool has_field(GesValue external, GesValue name)
{
    const GesExternalType *type = ges_external_type(external);
    for (size_t i = 0; i < type->field_count; i++)
        if (ges_text_is(name, type->fields[i].name))
            return true;
    return false;
}

static bool contains(GesContext *context, GesValue container, GesValue wanted)
{
    if (ges_is_map_or_record(container))
        return ges_is_textual(wanted) && ges_map_find(context, container, wanted);
    if (ges_is_list_or_dice(container))
        return row_contains(context, ges_list_of(container)->items, ges_list_of(container)->length,
                            wanted);
    if (ges_is_textual(container))
        return text_contains(context, container, wanted);
    if (ges_kind_of(container) == GES_RANGE)
        return (ges_range_of(container)->exact || ges_spend(context, BISECTION_COST)) &&
               ges_range_contains(ges_range_of(container), wanted);
    if (ges_kind_of(container) == GES_EXTERNAL)
        return ges_is_textual(wanted) && has_field(container, wanted);
    return walk_contains(context, container, wanted);
}

GesValue ges_op_contains(GesContext *context, GesValue left, GesValue right)
{
    return ges_is_nothing(right) ? right : ges_make_boolean(contains(context, right, left));
}

GesValue ges_op_contains_value(GesContext *context, GesValue left, GesValue right)
{
    if (ges_is_nothing(right) || ges_is_spatial(right))
        return ges_op_contains(context, left, right);
    const GesValue fields = ges_fields_of(context, right);
    const bool found = !ges_is_nothing(fields) && walk_contains(context, fields, left);
    ges_drop(context, fields);
    return ges_make_boolean(found);
}

/* Walks the container once, until it has shown one of the needles or all of them. */
static bool sweep(GesContext *context, GesWalk *needles, GesValue container, bool all)
{
    GesSet wanted = {0};
    GesSet seen = {0};
    while (ges_walk_next(context, needles))
        ges_set_add(context, &wanted, needles->item);
    const size_t enough = all ? ges_set_size(&wanted) : 1;
    GesWalk walk = ges_walk(context, container);
    while (ges_set_size(&seen) < enough && ges_set_size(&wanted) && ges_walk_next(context, &walk))
        if (ges_set_find(context, &wanted, walk.item) >= 0)
            ges_set_add(context, &seen, walk.item);
    const bool found = ges_set_size(&seen) == enough;
    ges_walk_end(context, &walk);
    ges_set_drop(context, &wanted);
    ges_set_drop(context, &seen);
    return found;
}

static GesValue contains_several(GesContext *context, GesValue needles, GesValue container,
                                 bool all)
{
    enum { FEW = 8 };
    if (ges_is_nothing(container))
        return container;
    const bool listed = ges_is_list_or_dice(needles) || ges_is_textual(needles) ||
                        ges_kind_of(needles) == GES_RANGE || ges_is_iterator(needles);
    GesWalk walk = ges_walk(context, listed ? needles : GES_NOTHING_VALUE);
    bool found = all;
    if (ges_is_iterator(container) || (ges_is_list_or_dice(container) && ges_length(needles) > FEW))
        found = sweep(context, &walk, container, all);
    else
        while (found == all && ges_walk_next(context, &walk))
            found = contains(context, container, walk.item);
    ges_walk_end(context, &walk);
    return ges_make_boolean(found);
}

GesValue ges_op_contains_any(GesContext *context, GesValue left, GesValue right)
{
    return contains_several(context, left, right, false);
}

GesValue ges_op_contains_all(GesContext *context, GesValue left, GesValue right)
{
    return contains_several(context, left, right, true);
}

static bool is_true(GesValue value)
{
    return value.tag == GES_BOOLEAN ? value.bits : ges_truth(value) == GES_TRUE;
}

static GesValue quantify(GesContext *context, GesValue source, bool all)
{
    if (ges_is_nothing(source))
        return source;
    if (ges_kind_of(source) == GES_RANGE) {
        const bool zero = ges_range_contains(ges_range_of(source), ges_make_integer(0));
        return ges_make_boolean(all ? !zero : ges_length(source) > zero);
    }
    if (ges_is_list_or_dice(source)) {
        const GesList *list = ges_list_of(source);
        uint32_t at = 0;
        while (at < list->length && is_true(list->items[at]) == all)
            at++;
        ges_spend(context, at);
        return ges_make_boolean((at == list->length) == all);
    }
    GesWalk walk = ges_walk(context, source);
    bool holds = all && !ges_is_nothing(walk.iterator);
    while (holds == all && ges_walk_next(context, &walk))
        holds = is_true(walk.item);
    ges_walk_end(context, &walk);
    return ges_make_boolean(holds);
}

GesValue ges_op_has_any(GesContext *context, GesValue operand)
{
    return quantify(context, operand, false);
}

GesValue ges_op_has_all(GesContext *context, GesValue operand)
{
    return quantify(context, operand, true);
}

static bool is_sequence(GesValue value)
{
    return ges_is_list_or_dice(value) || ges_kind_of(value) == GES_RANGE;
}

static GesValue sequence_item(GesValue sequence, uint64_t index)
{
    return ges_is_list_or_dice(sequence) ? ges_list_of(sequence)->items[index]
                                         : ges_range_item(ges_range_of(sequence), index);
}

static bool bounded_by(GesContext *context, GesValue whole, GesValue part, bool at_end)
{
    if (ges_is_textual(whole) && ges_is_textual(part)) {
        const GesBytes a = ges_bytes_of(&whole);
        const GesBytes b = ges_bytes_of(&part);
        const char *edge = a.bytes + (at_end && b.size <= a.size ? a.size - b.size : 0);
        return b.size <= a.size && (b.size == 0 || *edge == *b.bytes) &&
               ges_spend(context, b.size / 32) && memcmp(edge, b.bytes, b.size) == 0;
    }
    if (!is_sequence(whole) || !is_sequence(part) || ges_length(part) > ges_length(whole))
        return false;
    uint64_t count = (uint64_t)ges_length(part);
    const uint64_t start = at_end ? (uint64_t)ges_length(whole) - count : 0;
    /* Two exact ranges that agree on two items agree on the rest. */
    if (count > 2 && !ges_is_list_or_dice(whole) && !ges_is_list_or_dice(part) &&
        ges_range_of(whole)->exact && ges_range_of(part)->exact)
        count = 2;
    for (uint64_t i = 0; i < count; i++)
        if (!ges_spend(context, 4) ||
            !ges_same(context, sequence_item(whole, start + i), sequence_item(part, i)))
            return false;
    return true;
}

GesValue ges_op_starts_with(GesContext *context, GesValue left, GesValue right)
{
    return ges_is_nothing(left) ? left : ges_make_boolean(bounded_by(context, left, right, false));
}

GesValue ges_op_ends_with(GesContext *context, GesValue left, GesValue right)
{
    return ges_is_nothing(left) ? left : ges_make_boolean(bounded_by(context, left, right, true));
}
