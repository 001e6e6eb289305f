/* Iterators over several sources: lockstep, Cartesian, and the set operations from left to right.
 */
#include "value/algebra.h"
#include "value/context.h"
#include "value/equality.h"
#include "value/heap.h"
#include "value/iterator.h"
#include "value/list.h"
#include "value/map.h"

/* A lockstep or Cartesian iterator has these parts for each source. */
enum { TUPLE_SOURCE, TUPLE_CHILD, TUPLE_CURRENT, TUPLE_PARTS };

/* An intersection or a difference has the left iterator, then these for each source on its right.
 */
enum { RIGHT, USED, FILTER_PARTS };

static GesValue iterate_tuples(GesContext *context, GesIteration iteration, const GesValue *sources,
                               size_t count)
{
    GesIterator *iterator = ges_spend(context, count)
                                ? ges_new_iterator(context, iteration, count * TUPLE_PARTS)
                                : NULL;
    const GesValue made = ges_wrap(GES_ITERATOR, iterator);
    for (size_t i = 0; iterator && i < count; i++) {
        GesValue *parts = &iterator->parts[i * TUPLE_PARTS];
        parts[TUPLE_SOURCE] = ges_op_iterable(context, sources[i]);
        parts[TUPLE_CHILD] = ges_op_iterate(context, parts[TUPLE_SOURCE]);
        if (ges_is_nothing(parts[TUPLE_CHILD])) {
            ges_drop(context, made);
            return GES_NOTHING_VALUE;
        }
    }
    if (iterator)
        iterator->remaining = 1;
    return made;
}

GesValue ges_op_iterate_lockstep(GesContext *context, const GesValue *operands, size_t count)
{
    return iterate_tuples(context, GES_OVER_LOCKSTEP, operands, count);
}

GesValue ges_op_iterate_cartesian(GesContext *context, const GesValue *operands, size_t count)
{
    return iterate_tuples(context, GES_OVER_CARTESIAN, operands, count);
}

GES_INLINE bool advance_source(GesContext *context, GesValue *parts)
{
    ges_store(context, &parts[TUPLE_CURRENT], GES_NOTHING_VALUE);
    return ges_iterator_advance(context, parts[TUPLE_CHILD], &parts[TUPLE_CURRENT]);
}

GES_INLINE void restart(GesContext *context, GesValue *parts)
{
    ges_store(context, &parts[TUPLE_CHILD], ges_op_iterate(context, parts[TUPLE_SOURCE]));
}

/* `cursor` says whether a Cartesian iterator has begun; after that it runs like an odometer. */
GES_INLINE bool advance_tuple(GesContext *context, GesIterator *iterator)
{
    const size_t count = iterator->part_count / TUPLE_PARTS;
    size_t first = 0;
    if (!ges_spend(context, count))
        return false;
    if (iterator->iteration == GES_OVER_CARTESIAN && iterator->cursor) {
        for (first = count; !advance_source(context, &iterator->parts[(first - 1) * TUPLE_PARTS]);)
            if (--first == 0)
                return false;
        for (size_t i = first; i < count; i++)
            restart(context, &iterator->parts[i * TUPLE_PARTS]);
    }
    iterator->cursor = 1;
    for (size_t i = first; i < count; i++)
        if (!advance_source(context, &iterator->parts[i * TUPLE_PARTS]))
            return false;
    return true;
}

GES_INLINE GesValue component_of(const GesIterator *iterator, size_t index)
{
    return index < iterator->part_count / TUPLE_PARTS
               ? ges_load(&iterator->parts[index * TUPLE_PARTS + TUPLE_CURRENT])
               : GES_NOTHING_VALUE;
}

static GesValue make_tuple(GesContext *context, const GesIterator *iterator)
{
    const size_t count = iterator->part_count / TUPLE_PARTS;
    const GesValue tuple = ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, count)
                               ? ges_make_list(context, count)
                               : GES_NOTHING_VALUE;
    for (size_t i = 0; i < count && !ges_is_nothing(tuple); i++)
        ges_list_put(tuple, ges_retain(component_of(iterator, i)));
    return tuple;
}

/* Marks the first unused item on the right that equals `item`. Each slot costs an iteration. */
static bool claim_match(GesContext *context, GesValue *parts, GesValue item)
{
    const GesList *right = ges_list_of(parts[RIGHT]);
    if (ges_is_nothing(parts[USED])) {
        bool *mask = ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, right->length)
                         ? ges_scratch_new(context, right->length, sizeof(bool))
                         : NULL;
        if (!mask)
            return false;
        memset(mask, 0, right->length * sizeof(bool));
        parts[USED] = ges_wrap(GES_PART, (GesObject *)mask - 1);
    }
    bool *used = (bool *)(ges_object_of(parts[USED]) + 1);
    const uint32_t allowed =
        context->loops < right->length ? (uint32_t)context->loops : right->length;
    uint32_t at = 0;
    while (at < allowed && (!ges_same(context, right->items[at], item) || used[at]))
        at++;
    context->loops -= at;
    return ges_spend(context, at) && at < right->length && ges_count_iteration(context) &&
           (used[at] = true);
}

static bool advance_filter(GesContext *context, GesIterator *iterator, GesValue *item)
{
    const bool keep_matches = iterator->iteration == GES_OVER_INTERSECTION;
    while (!context->stop && ges_iterator_advance(context, iterator->parts[0], item)) {
        bool kept = true;
        for (size_t at = 1; kept && at < iterator->part_count; at += FILTER_PARTS)
            kept = ges_count_iteration(context) && ges_spend(context, 2) &&
                   claim_match(context, &iterator->parts[at], *item) == keep_matches;
        if (kept && !context->stop)
            return true;
        ges_store(context, item, GES_NOTHING_VALUE);
    }
    return false;
}

bool ges_compound_advance(GesContext *context, GesIterator *iterator, GesValue *item)
{
    if (iterator->iteration >= GES_OVER_INTERSECTION)
        return advance_filter(context, iterator, item);
    iterator->remaining = iterator->remaining && advance_tuple(context, iterator);
    if (iterator->remaining)
        *item = make_tuple(context, iterator);
    return iterator->remaining && !context->stop;
}

bool ges_compound_unpack(GesContext *context, GesIterator *iterator, GesPlaces places, size_t count)
{
    iterator->remaining = iterator->remaining && advance_tuple(context, iterator);
    const bool more = iterator->remaining && ges_count_iteration(context);
    for (size_t i = 0; i < count; i++)
        ges_store(context, ges_place(places, i),
                  more ? ges_retain(component_of(iterator, i)) : GES_NOTHING_VALUE);
    return more;
}

/* What one map operation is charged: each candidate, and each listed key that is checked or
 * compared with one. */
static bool charge_for_map(GesContext *context, GesValue left, GesValue right)
{
    const GesShape *shape = ges_sorted_map(context, left)->shape;
    const GesList *keys = ges_kind_of(right) == GES_LIST ? ges_list_of(right) : NULL;
    for (uint32_t i = 0; keys && i < keys->length; i++)
        if (!ges_count_iteration(context) || !ges_is_textual(keys->items[i]))
            return !context->stop;
    for (uint32_t i = 0; i < shape->length && ges_count_iteration(context); i++)
        for (uint32_t k = 0;
             keys && k < keys->length && ges_count_iteration(context) && ges_spend(context, 1); k++)
            if (ges_same_text(shape->keys[i], ges_rekind(keys->items[k], GES_TEXT)))
                break;
    return !context->stop;
}

/* Applies the binary operator at once, for results that cannot be produced item by item. */
static GesValue iterate_combined(GesContext *context, const GesValue *sources, size_t count,
                                 GesValue (*combine)(GesContext *, GesValue, GesValue),
                                 bool charged)
{
    GesValue result = ges_retain(sources[0]);
    for (size_t i = 1; i < count && !ges_is_nothing(result) && !context->stop; i++) {
        if (charged && !charge_for_map(context, result, sources[i]))
            break;
        result = combine(context, result, sources[i]);
        if (ges_kind_of(result) == GES_MAP)
            ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS,
                               (uint64_t)ges_length(result));
    }
    const GesValue iterator = context->stop ? GES_NOTHING_VALUE : ges_op_iterate(context, result);
    ges_drop(context, result);
    return iterator;
}

static GesValue intersect_taking_left(GesContext *context, GesValue left, GesValue right)
{
    const GesValue result = ges_op_intersect(context, left, right);
    ges_drop(context, left);
    return result;
}

/* Whether the infix operator is defined for lists and dice like these. */
static bool can_filter(const GesValue *sources, size_t count, bool subtracting)
{
    bool dice = ges_kind_of(sources[0]) == GES_DICE;
    for (size_t i = 1; i < count; i++) {
        if (!ges_is_list_or_dice(sources[i]) &&
            !(subtracting && ges_can_remove_item(dice, sources[i])))
            return false;
        dice = dice && ges_kind_of(sources[i]) != GES_LIST;
    }
    return ges_is_list_or_dice(sources[0]);
}

static GesValue iterate_filtered(GesContext *context, GesIteration iteration,
                                 const GesValue *sources, size_t count)
{
    const bool subtracting = iteration == GES_OVER_DIFFERENCE;
    if (ges_kind_of(sources[0]) == GES_MAP)
        return iterate_combined(context, sources, count,
                                subtracting ? ges_remove : intersect_taking_left, true);
    GesIterator *iterator =
        ges_spend(context, count) && can_filter(sources, count, subtracting)
            ? ges_new_iterator(context, iteration, 1 + (count - 1) * FILTER_PARTS)
            : NULL;
    if (!iterator)
        return GES_NOTHING_VALUE;
    iterator->parts[0] = ges_op_iterate(context, sources[0]);
    for (size_t i = 1; i < count; i++)
        iterator->parts[1 + (i - 1) * FILTER_PARTS + RIGHT] =
            ges_is_list_or_dice(sources[i]) ? ges_retain(sources[i])
                                            : ges_op_list(context, &sources[i], 1);
    return ges_wrap(GES_ITERATOR, iterator);
}

GesValue ges_op_iterate_union(GesContext *context, const GesValue *operands, size_t count)
{
    return iterate_combined(context, operands, count, ges_op_union, false);
}

GesValue ges_op_iterate_intersection(GesContext *context, const GesValue *operands, size_t count)
{
    return iterate_filtered(context, GES_OVER_INTERSECTION, operands, count);
}

GesValue ges_op_iterate_difference(GesContext *context, const GesValue *operands, size_t count)
{
    return iterate_filtered(context, GES_OVER_DIFFERENCE, operands, count);
}
