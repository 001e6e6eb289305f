/* The quick cases of iterators and builders, under the rules of quick.h. */
#ifndef GES_NATIVE_LOOPS_H
#define GES_NATIVE_LOOPS_H

#include <ges/native/context.h>

/* Each fills in an iterator that has room for one part. The first takes `holder`. */
GES_INLINE void ges_iterate_items(GesIterator *iterator, GesValue holder, const GesValue *items,
                                  size_t count)
{
    iterator->part_count = 1;
    iterator->iteration = GES_OVER_ITEMS;
    iterator->remaining = (int64_t)count;
    iterator->cursor = (uintptr_t)items;
    iterator->step = sizeof *items;
    ges_put(iterator->parts, holder);
}

GES_INLINE void ges_iterate_integers(GesIterator *iterator, const GesRange *range)
{
    iterator->part_count = 0;
    iterator->iteration = GES_OVER_INTEGERS;
    iterator->remaining = range->length;
    iterator->cursor = (uint64_t)range->from.integer;
    iterator->step = (uint64_t)range->step.integer;
}

/* An iterator over a list, dice or an exact range, if a block is at hand. */
GES_INLINE bool ges_quick_iterate(GesContext *context, GesValue source, GesValue *result)
{
    const bool items = source.tag - (GES_DICE | GES_COUNTED) <= 1;
    if (!items && (source.tag != (GES_RANGE | GES_COUNTED) || !ges_range_of(source)->exact))
        return false;
    GesIterator *iterator =
        ges_reuse_block(context, sizeof *iterator + sizeof(GesValue), GES_LAYOUT_ITERATOR);
    if (GES_UNLIKELY(!iterator))
        return false;
    if (items)
        ges_iterate_items(iterator, ges_retain(source), ges_list_of(source)->items,
                          ges_list_of(source)->length);
    else
        ges_iterate_integers(iterator, ges_range_of(source));
    *result = ges_wrap(GES_ITERATOR, iterator);
    return true;
}

/* The next item of an iterator over items or integers that has one. A list that
 * only the iterator holds gives its items away, so each can be freed while it is warm. */
GES_INLINE GesValue ges_simple_next(GesIterator *iterator)
{
    const uint64_t at = iterator->cursor;
    iterator->remaining--;
    iterator->cursor = at + iterator->step;
    if (iterator->iteration == GES_OVER_INTEGERS)
        return ges_make_integer((int64_t)at);
    GesValue *place = (GesValue *)(uintptr_t)at;
    const GesValue item = ges_load(place);
    if (ges_is_counted(item)) {
        if (ges_object_of(iterator->parts[0])->count == 1)
            place->tag = GES_NOTHING;
        else
            ges_retain_object(ges_object_of(item));
    }
    return item;
}

GES_INLINE bool ges_quick_next(GesContext *context, GesValue value, GesValue *item, bool *more)
{
    GesIterator *iterator = ges_pointer_of(value);
    if (GES_UNLIKELY(value.tag != (GES_ITERATOR | GES_COUNTED)) ||
        GES_UNLIKELY(iterator->iteration > GES_OVER_INTEGERS))
        return false;
    *more = iterator->remaining != 0;
    if (GES_UNLIKELY(!*more))
        return true;
    if (GES_UNLIKELY(context->loops == 0))
        return false;
    context->loops--;
    *item = ges_simple_next(iterator);
    return true;
}

/* Such an iterator, in locals, for a loop of typed C. Its items are borrowed. */
typedef struct GesTurns {
    uint64_t cursor, step;
    int64_t left, allowed;
    bool integers;
} GesTurns;

GES_INLINE bool ges_begin_turns(const GesContext *context, GesValue value, GesTurns *turns)
{
    const GesIterator *iterator = ges_pointer_of(value);
    if (value.tag != (GES_ITERATOR | GES_COUNTED) || iterator->iteration > GES_OVER_INTEGERS)
        return false;
    const int64_t allowed =
        iterator->remaining < context->loops ? iterator->remaining : context->loops;
    *turns = (GesTurns){iterator->cursor, iterator->step, allowed, allowed,
                        iterator->iteration == GES_OVER_INTEGERS};
    return true;
}

GES_INLINE GesValue ges_turn_item(const GesTurns *turns)
{
    return turns->integers ? ges_make_integer((int64_t)turns->cursor)
                           : ges_load((const GesValue *)(uintptr_t)turns->cursor);
}

GES_INLINE void ges_pass_turn(GesTurns *turns)
{
    turns->cursor += turns->step;
    turns->left--;
}

/* Tells the iterator and the context of the turns that were passed. */
GES_INLINE void ges_end_turns(GesContext *context, GesValue value, const GesTurns *turns)
{
    GesIterator *iterator = ges_pointer_of(value);
    iterator->cursor = turns->cursor;
    iterator->remaining -= turns->allowed - turns->left;
    context->loops -= turns->allowed - turns->left;
}

/* A lockstep or Cartesian iterator has these parts for each source. */
enum { GES_TUPLE_SOURCE, GES_TUPLE_CHILD, GES_TUPLE_CURRENT, GES_TUPLE_PARTS };

/* The iterator of such a source, if ges_simple_next() applies to it. */
GES_INLINE GesIterator *ges_simple_child(const GesValue *parts)
{
    GesIterator *child = ges_pointer_of(parts[GES_TUPLE_CHILD]);
    return GES_LIKELY(child && child->iteration <= GES_OVER_INTEGERS && child->remaining) ? child
                                                                                          : NULL;
}

enum { GES_MOST_QUICK_COMPONENTS = 3 };

/* The next entry of a map, or the next items of `count` sources, if there are any. */
GES_INLINE bool ges_quick_unpack(GesContext *context, GesValue value, GesValue *items,
                                 uint32_t count)
{
    GesIterator *iterator = ges_pointer_of(value);
    if (GES_UNLIKELY(value.tag != (GES_ITERATOR | GES_COUNTED) || !iterator->remaining ||
                     !context->loops))
        return false;
    if (count == 2 && iterator->iteration == GES_OVER_ENTRIES) {
        const GesMap *map = ges_map_of(iterator->parts[0]);
        items[0] = ges_retain(ges_load(&map->shape->keys[iterator->cursor]));
        items[1] = ges_retain(ges_load(&map->values[iterator->cursor++]));
        iterator->remaining--;
        context->loops--;
        return true;
    }
    const bool lockstep = iterator->iteration == GES_OVER_LOCKSTEP;
    if (GES_UNLIKELY(
            (!lockstep && (iterator->iteration != GES_OVER_CARTESIAN || !iterator->cursor)) ||
            iterator->part_count != count * GES_TUPLE_PARTS || context->work < count))
        return false;
    /* A source that moves on at every step has no need to remember its item. */
    const GesValue *parts = iterator->parts;
    GesIterator *last = ges_simple_child(&parts[(count - 1) * GES_TUPLE_PARTS]);
    for (uint32_t i = 0; lockstep && i + 1 < count; i++)
        last = ges_simple_child(&parts[i * GES_TUPLE_PARTS]) ? last : NULL;
    if (GES_UNLIKELY(!last))
        return false;
    context->work -= count;
    context->loops--;
#pragma GCC unroll 2
    for (uint32_t i = 0; i + 1 < count; i++, parts += GES_TUPLE_PARTS)
        items[i] = lockstep ? ges_simple_next(ges_pointer_of(parts[GES_TUPLE_CHILD]))
                            : ges_retain(ges_load(&parts[GES_TUPLE_CURRENT]));
    items[count - 1] = ges_simple_next(last);
    return true;
}

/* Takes a value, and gives what is left of it once it is closed. */
GES_INLINE GesValue ges_closed(GesContext *context, GesValue value)
{
    if (value.tag != (GES_ITERATOR | GES_COUNTED))
        return value;
    ges_drop(context, value);
    return GES_NOTHING_VALUE;
}

/* The place for one more item in a list builder, which the caller fills; or NULL. */
GES_INLINE GesValue *ges_quick_append(const GesContext *context, GesValue builder)
{
    GesList *list = ges_list_of(builder);
    if (GES_UNLIKELY(builder.tag != (GES_LIST_BUILDER | GES_COUNTED) ||
                     list->length == list->capacity ||
                     list->length >= context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS]))
        return NULL;
    return &list->items[list->length++];
}

/* A list of `count` items, which the caller fills, if a small block is at hand. */
GES_INLINE bool ges_quick_list(GesContext *context, uint32_t count, GesValue *result)
{
    GesList *list =
        ges_reuse_block(context, sizeof *list + count * sizeof(GesValue), GES_LAYOUT_LIST);
    if (GES_LIKELY(list))
        list->length = list->capacity = count;
    *result = ges_wrap(GES_LIST, list);
    return list != NULL;
}

/* `list + item` in place, for a list with one holder and room. */
GES_INLINE bool ges_quick_push(GesValue list, GesValue item)
{
    if (list.tag != (GES_LIST | GES_COUNTED) || ges_object_of(list)->count != 1 ||
        ges_list_of(list)->length == ges_list_of(list)->capacity || ges_kind_of(item) == GES_TEXT ||
        ges_is_nothing(item))
        return false;
    ges_list_put(list, ges_retain(item));
    return true;
}

/* Whether what a builder of this kind holds is its result already. */
GES_INLINE bool ges_finishes_quickly(unsigned kind)
{
    return kind == GES_LIST_BUILDER || kind == GES_MAP_BUILDER || kind == GES_GROUP_BUILDER;
}

/* Takes such a builder, and gives its list or map. */
GES_INLINE bool ges_quick_finish(GesValue builder, unsigned kind, GesValue *result)
{
    *result =
        (GesValue){(kind == GES_LIST_BUILDER ? GES_LIST : GES_MAP) | GES_COUNTED, builder.bits};
    return builder.tag == (kind | GES_COUNTED);
}

#endif
