/* Iterators over one source. */
#include "value/iterator.h"

#include "value/context.h"
#include "value/list.h"
#include "value/map.h"
#include "value/range.h"
#include "value/text.h"

GesIterator *ges_new_iterator(GesContext *context, GesIteration iteration, size_t parts)
{
    GesIterator *iterator = ges_allocate_object(
        context, sizeof *iterator + parts * sizeof(GesValue), GES_LAYOUT_ITERATOR);
    if (!iterator)
        return NULL;
    iterator->part_count = (uint32_t)parts;
    iterator->iteration = iteration;
    iterator->remaining = 0;
    iterator->cursor = 0;
    for (size_t i = 0; i < parts; i++)
        iterator->parts[i] = GES_NOTHING_VALUE;
    return iterator;
}

/* Takes `source`. */
static GesValue over(GesContext *context, GesIteration iteration, GesValue source, int64_t length,
                     const GesValue *items)
{
    GesIterator *iterator = ges_is_nothing(source) ? NULL : ges_new_iterator(context, iteration, 1);
    if (!iterator) {
        ges_drop(context, source);
        return GES_NOTHING_VALUE;
    }
    iterator->remaining = length;
    iterator->cursor = (uintptr_t)items;
    iterator->step = sizeof *items;
    iterator->parts[0] = source;
    return ges_wrap(GES_ITERATOR, iterator);
}

static GesValue over_range(GesContext *context, const GesRange *range)
{
    if (!range->exact)
        return over(context, GES_OVER_FLOATS, ges_make_range(context, range), range->length, NULL);
    GesIterator *iterator = ges_new_iterator(context, GES_OVER_INTEGERS, 0);
    if (iterator) {
        iterator->remaining = range->length;
        iterator->cursor = (uint64_t)range->from.integer;
        iterator->step = (uint64_t)range->step.integer;
    }
    return ges_wrap(GES_ITERATOR, iterator);
}

/* The operands are the two bounds and the step. */
GesValue ges_op_iterate_range(GesContext *context, const GesValue *operands, size_t count)
{
    (void)count;
    GesRange range;
    return ges_measure_range(operands[0], operands[1], operands[2], &range)
               ? over_range(context, &range)
               : GES_NOTHING_VALUE;
}

/* The same for `from a to b` in a loop, which runs no iteration if it is too long. */
GesValue ges_op_range_iterator(GesContext *context, const GesValue *operands, size_t count)
{
    const GesValue made = ges_op_iterate_range(context, operands, count);
    GesIterator *iterator = ges_pointer_of(made);
    if (iterator && iterator->remaining > context->limits[GES_MAX_RANGE_ITEMS]) {
        ges_notice_unless_within(context, GES_MAX_RANGE_ITEMS, (uint64_t)iterator->remaining);
        iterator->remaining = 0;
    }
    return made;
}

static GesValue over_fields(GesContext *context, GesValue source, GesIteration iteration)
{
    const GesValue fields = ges_fields_of(context, source);
    if (ges_is_nothing(fields))
        return fields;
    const GesMap *map = ges_sorted_map(context, fields);
    return over(context, iteration, fields, map->shape->length,
                iteration == GES_OVER_ITEMS ? map->values : NULL);
}

GesValue ges_op_iterate(GesContext *context, GesValue operand)
{
    if (ges_is_list_or_dice(operand) || ges_is_spatial(operand)) {
        const GesValue list =
            ges_is_spatial(operand) ? ges_op_cast_list(context, operand) : ges_retain(operand);
        return ges_is_nothing(list) ? list
                                    : over(context, GES_OVER_ITEMS, list, ges_list_of(list)->length,
                                           ges_list_of(list)->items);
    }
    if (ges_kind_of(operand) == GES_RANGE)
        return over_range(context, ges_range_of(operand));
    if (ges_is_textual(operand))
        return over(context, GES_OVER_TEXT, ges_retain(operand), (int64_t)ges_text_scalars(operand),
                    NULL);
    return ges_is_iterator(operand) ? ges_retain(operand)
                                    : over_fields(context, operand, GES_OVER_ITEMS);
}

GesValue ges_op_iterate_entries(GesContext *context, GesValue operand)
{
    return over_fields(context, operand, GES_OVER_ENTRIES);
}

GES_INLINE GesValue next_of_one_source(GesContext *context, GesIterator *iterator)
{
    const uint64_t at = iterator->cursor;
    iterator->remaining--;
    if (iterator->iteration == GES_OVER_TEXT) {
        const char *scalar = ges_bytes_of(&iterator->parts[0]).bytes + at;
        iterator->cursor += ges_scalar_width(*scalar);
        return ges_make_scalar(scalar, ges_scalar_width(*scalar));
    }
    iterator->cursor++;
    if (iterator->iteration == GES_OVER_FLOATS)
        return ges_range_item(ges_range_of(iterator->parts[0]), at);
    const GesMap *map = ges_map_of(iterator->parts[0]);
    return ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, 2)
               ? ges_make_pair(context, GES_ENTRY, map->shape->keys[at], map->values[at])
               : GES_NOTHING_VALUE;
}

GES_INLINE bool advance(GesContext *context, GesValue iterator, GesValue *item)
{
    *item = GES_NOTHING_VALUE;
    if (!ges_is_iterator(iterator))
        return false;
    GesIterator *state = ges_pointer_of(iterator);
    if (state->iteration >= GES_OVER_LOCKSTEP)
        return ges_compound_advance(context, state, item);
    if (!state->remaining)
        return false;
    ges_put(item, state->iteration <= GES_OVER_INTEGERS ? ges_simple_next(state)
                                                        : next_of_one_source(context, state));
    return state->iteration != GES_OVER_ENTRIES || !context->stop;
}

bool ges_iterator_advance(GesContext *context, GesValue iterator, GesValue *item)
{
    return advance(context, iterator, item);
}

bool ges_iterator_next(GesContext *context, GesValue iterator, GesValue *item)
{
    if (!advance(context, iterator, item))
        return false;
    if (ges_count_iteration(context))
        return true;
    ges_store(context, item, GES_NOTHING_VALUE);
    return false;
}

/* A list gives its items, a map its values, and anything else is its own first component. */
static void store_components(GesContext *context, GesValue item, GesPlaces places, size_t count)
{
    const GesValue fields = ges_fields_of(context, item);
    const GesValue *components = &item;
    size_t length = 1;
    if (!ges_is_nothing(fields)) {
        components = ges_sorted_map(context, fields)->values;
        length = ges_map_of(fields)->shape->length;
    } else if (ges_kind_of(item) == GES_LIST) {
        components = ges_list_of(item)->items;
        length = ges_list_of(item)->length;
    }
    for (size_t i = 0; i < count; i++)
        ges_store(context, ges_place(places, i),
                  i < length ? ges_retain(components[i]) : GES_NOTHING_VALUE);
    ges_drop(context, fields);
}

bool ges_iterator_next_components(GesContext *context, GesValue iterator, GesPlaces places,
                                  size_t count)
{
    GesIterator *state = ges_is_iterator(iterator) ? ges_pointer_of(iterator) : NULL;
    const GesIteration iteration = state ? (GesIteration)state->iteration : GES_OVER_ITEMS;
    GesValue item = GES_NOTHING_VALUE;
    if (iteration == GES_OVER_LOCKSTEP || iteration == GES_OVER_CARTESIAN)
        return ges_compound_unpack(context, state, places, count);
    if (iteration == GES_OVER_ENTRIES && state->remaining && ges_count_iteration(context)) {
        const GesMap *map = ges_map_of(state->parts[0]);
        const GesValue entry[] = {map->shape->keys[state->cursor], map->values[state->cursor],
                                  item};
        state->remaining--;
        state->cursor++;
        for (size_t i = 0; i < count; i++)
            ges_store(context, ges_place(places, i), ges_retain(entry[i < 2 ? i : 2]));
        return true;
    }
    const bool more = ges_iterator_next(context, iterator, &item);
    store_components(context, item, places, count);
    ges_drop(context, item);
    return more;
}

GesWalk ges_walk(GesContext *context, GesValue source)
{
    return (GesWalk){.iterator = ges_op_iterate(context, source),
                     .counted = ges_is_iterator(source)};
}

bool ges_walk_next(GesContext *context, GesWalk *walk)
{
    ges_store(context, &walk->item, GES_NOTHING_VALUE);
    return !context->stop && ges_spend(context, 2) &&
           (walk->counted ? ges_iterator_next : ges_iterator_advance)(context, walk->iterator,
                                                                      &walk->item);
}

void ges_walk_end(GesContext *context, GesWalk *walk)
{
    ges_drop(context, walk->item);
    ges_drop(context, walk->iterator);
}

GesValue ges_collect(GesContext *context, GesValue source, uint64_t most)
{
    if (!ges_is_iterator(source))
        return ges_retain(source);
    GesValue list = ges_make_list(context, 7);
    GesWalk walk = ges_walk(context, source);
    for (uint64_t count = 1; count <= most && ges_walk_next(context, &walk) &&
                             ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, count);
         count++)
        ges_list_push(context, &list, ges_take(&walk.item));
    ges_walk_end(context, &walk);
    return list;
}
