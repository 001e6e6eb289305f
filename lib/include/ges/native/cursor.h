/* Cursors, and their quick cases under the rules of quick.h.
 *
 * A cursor is an iterator that is a value and no object. Only a loop's own nodes ever see one.
 *
 *              tag, from the lowest bit                  bits
 *   list, map  kind, and the items that it has passed    the list or map, counted
 *   integers   kind, a byte of step, and what is left    the next integer
 */
#ifndef GES_NATIVE_CURSOR_H
#define GES_NATIVE_CURSOR_H

#include <ges/native/context.h>

_Static_assert(offsetof(GesList, items) == offsetof(GesMap, values), "a cursor reads both alike");

/* False if the numbers do not fit. */
GES_INLINE bool ges_integer_cursor(uint64_t from, int64_t step, uint64_t length, GesValue *result)
{
    *result = (GesValue){GES_INTEGER_CURSOR | (uint64_t)(uint8_t)step << 8 | length << 16, from};
    return step == (int8_t)step && length >> 48 == 0;
}

GES_INLINE bool ges_is_cursor(GesValue value)
{
    return ges_kind_of(value) >= GES_LIST_CURSOR;
}

GES_INLINE bool ges_is_cursor_of(GesValue value, unsigned kind)
{
    return (uint8_t)value.tag == (kind == GES_INTEGER_CURSOR ? kind : kind | GES_COUNTED);
}

/* A cursor over a sorted map. The result is borrowed. */
GES_INLINE bool ges_quick_entry_cursor(GesValue source, GesValue *result)
{
    if (!ges_is_map_or_record(source) || !ges_map_of(source)->shape->sorted)
        return false;
    *result = (GesValue){GES_MAP_CURSOR | GES_COUNTED, source.bits};
    return true;
}

/* The same over that, a list, dice or an exact range. */
GES_INLINE bool ges_quick_cursor(GesValue source, GesValue *result)
{
    if (GES_LIKELY(ges_is_list_or_dice(source))) {
        *result = (GesValue){GES_LIST_CURSOR | GES_COUNTED, source.bits};
        return true;
    }
    if (source.tag != (GES_RANGE | GES_COUNTED))
        return ges_quick_entry_cursor(source, result);
    const GesRange *range = ges_range_of(source);
    return range->exact && ges_integer_cursor((uint64_t)range->from.integer, range->step.integer,
                                              (uint64_t)range->length, result);
}

/* For integers that go up by one, and are few enough for any loop. */
GES_INLINE bool ges_quick_range_cursor(const GesContext *context, GesValue from, GesValue to,
                                       GesValue step, GesValue *result)
{
    const uint64_t last = to.bits - from.bits;
    if (GES_UNLIKELY(from.tag != GES_INTEGER || to.tag != GES_INTEGER ||
                     !ges_identical(step, ges_make_integer(1))))
        return false;
    if (ges_integer_of(to) < ges_integer_of(from))
        return ges_integer_cursor(0, 1, 0, result);
    return last < (uint64_t)context->limits[GES_MAX_RANGE_ITEMS] &&
           ges_integer_cursor(from.bits, 1, last + 1, result);
}

/* The key of the value that a cursor over a map gave last. The result is borrowed. */
GES_INLINE bool ges_quick_entry_key(GesValue cursor, GesValue *result)
{
    *result = ges_load(&ges_map_of(cursor)->shape->keys[(cursor.tag >> 8) - 1]);
    return true;
}

/* In each of the following, `kind` is that of the cursor, and best a constant. */

GES_INLINE bool ges_has_item(GesValue cursor, unsigned kind)
{
    return kind == GES_LIST_CURSOR ? (uint32_t)(cursor.tag >> 8) < ges_list_of(cursor)->length
           : kind == GES_MAP_CURSOR
               ? (uint32_t)(cursor.tag >> 8) < ges_map_of(cursor)->shape->length
               : cursor.tag > UINT16_MAX;
}

GES_INLINE GesValue *ges_cursor_place(GesValue cursor)
{
    return (GesValue *)(uintptr_t)(cursor.bits + offsetof(GesList, items)) + (cursor.tag >> 8);
}

/* Moves a cursor that has an item past it, and borrows the item. */
GES_INLINE GesValue ges_pass_item(GesValue *cursor, unsigned kind)
{
    const GesValue was = *cursor;
    if (kind != GES_INTEGER_CURSOR) {
        cursor->tag = was.tag + (1 << 8);
        return ges_load(ges_cursor_place(was));
    }
    cursor->tag = was.tag - (1 << 16);
    cursor->bits = was.bits + (uint64_t)(int8_t)(was.tag >> 8);
    return ges_make_integer(ges_integer_of(was));
}

/* The same, but false if it has none. */
GES_INLINE bool ges_turn(GesValue *cursor, unsigned kind, GesValue *item)
{
    if (GES_UNLIKELY(!ges_has_item(*cursor, kind)))
        return false;
    *item = ges_pass_item(cursor, kind);
    return true;
}

/* An item as a reference. A row that only its reader holds gives its items away, so each can be
 * changed in place, or freed while it is warm. */
GES_INLINE void ges_claim_item(const GesObject *row, GesValue *place, GesValue item)
{
    if (!ges_is_counted(item))
        return;
    if (row->count == 1)
        place->tag = GES_NOTHING;
    else
        ges_retain_object(ges_object_of(item));
}

/* The item as a reference, for `iterations`, which is zero or one. False if none is left. */
GES_INLINE bool ges_take_item(GesContext *context, GesValue *cursor, unsigned kind,
                              int64_t iterations, GesValue *item)
{
    const GesValue was = *cursor;
    if (iterations && GES_UNLIKELY(--context->loops < 0)) {
        context->loops = 0;
        return false;
    }
    *item = ges_pass_item(cursor, kind);
    if (kind != GES_INTEGER_CURSOR)
        ges_claim_item(ges_object_of(was), ges_cursor_place(was), *item);
    return true;
}

GES_INLINE bool ges_next_of_kind(GesContext *context, GesValue *cursor, unsigned kind,
                                 int64_t iterations, GesValue *item, bool *more)
{
    *item = GES_NOTHING_VALUE;
    *more = ges_has_item(*cursor, kind);
    return GES_UNLIKELY(!*more) || ges_take_item(context, cursor, kind, iterations, item);
}

GES_INLINE bool ges_quick_next(GesContext *context, GesValue *cursor, int64_t iterations,
                               GesValue *item, bool *more)
{
    if (ges_is_cursor_of(*cursor, GES_LIST_CURSOR))
        return ges_next_of_kind(context, cursor, GES_LIST_CURSOR, iterations, item, more);
    if (ges_is_cursor_of(*cursor, GES_INTEGER_CURSOR))
        return ges_next_of_kind(context, cursor, GES_INTEGER_CURSOR, iterations, item, more);
    return ges_is_cursor_of(*cursor, GES_MAP_CURSOR) &&
           ges_next_of_kind(context, cursor, GES_MAP_CURSOR, iterations, item, more);
}

/* For when that fails. False at the end or on a stop. */
bool ges_next_slowly(GesContext *context, GesValue held, int64_t iterations, GesValue *item);

/* Closing leaves any other value as it is. */
GES_INLINE bool ges_can_close(GesValue value)
{
    return GES_LIKELY(ges_is_cursor(value)) || ges_kind_of(value) == GES_ITERATOR;
}

/* Takes a value, and gives what is left of it once it is closed. */
GES_INLINE GesValue ges_closed(GesContext *context, GesValue value, bool whatever)
{
    if (!whatever && !ges_can_close(value))
        return value;
    ges_drop(context, value);
    return GES_NOTHING_VALUE;
}

#endif
