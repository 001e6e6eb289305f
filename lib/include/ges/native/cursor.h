/* Cursors, and their quick cases under the rules of quick.h.
 *
 * A cursor is an iterator that is a value and no object. Only a loop's own nodes ever see one.
 *
 *              tag, from the lowest bit                         bits
 *   items      kind, 28 bits of position, 28 of what is left    the list or map, counted
 *   integers   kind, 16 bits of step, 40 of what is left        the next integer
 */
#ifndef GES_NATIVE_CURSOR_H
#define GES_NATIVE_CURSOR_H

#include <ges/native/context.h>

enum { GES_ITEMS_LEFT_SHIFT = 36, GES_INTEGERS_LEFT_SHIFT = 24 };

_Static_assert(offsetof(GesList, items) == offsetof(GesMap, values), "a cursor reads both alike");

/* No object is large enough to overflow the fields. */
GES_INLINE GesValue ges_item_cursor(const GesObject *row, uint64_t length)
{
    return (GesValue){GES_ITEM_CURSOR | GES_COUNTED | length << GES_ITEMS_LEFT_SHIFT,
                      (uintptr_t)row};
}

/* False if the numbers do not fit. */
GES_INLINE bool ges_integer_cursor(uint64_t from, int64_t step, uint64_t length, GesValue *result)
{
    *result = (GesValue){GES_INTEGER_CURSOR | (uint64_t)(uint16_t)step << 8 |
                             length << GES_INTEGERS_LEFT_SHIFT,
                         from};
    return step == (int16_t)step && length >> (64 - GES_INTEGERS_LEFT_SHIFT) == 0;
}

GES_INLINE bool ges_is_cursor(GesValue value)
{
    return ges_kind_of(value) - GES_ITEM_CURSOR < 2;
}

/* A cursor over a sorted map. The result is borrowed. */
GES_INLINE bool ges_quick_entry_cursor(GesValue source, GesValue *result)
{
    if (source.tag - (GES_MAP | GES_COUNTED) > 1 || !ges_map_of(source)->shape->sorted)
        return false;
    *result = ges_item_cursor(ges_object_of(source), ges_map_of(source)->shape->length);
    return true;
}

/* The same over that, a list, dice or an exact range. */
GES_INLINE bool ges_quick_cursor(GesValue source, GesValue *result)
{
    if (GES_LIKELY(source.tag - (GES_DICE | GES_COUNTED) <= 1)) {
        *result = ges_item_cursor(ges_object_of(source), ges_list_of(source)->length);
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

/* How many bytes of its row an item cursor has passed. */
GES_INLINE size_t ges_cursor_offset(GesValue cursor)
{
    return (uint32_t)(cursor.tag >> 4) & ~UINT32_C(15);
}

GES_INLINE GesValue *ges_cursor_place(GesValue cursor)
{
    return (GesValue *)(uintptr_t)(cursor.bits + offsetof(GesList, items) +
                                   ges_cursor_offset(cursor));
}

/* The key of the value that a cursor over a map gave last. The result is borrowed. */
GES_INLINE bool ges_quick_entry_key(GesValue cursor, GesValue *result)
{
    *result = ges_load(
        (const GesValue *)((uintptr_t)ges_map_of(cursor)->shape->keys + ges_cursor_offset(cursor)) -
        1);
    return true;
}

/* Moves a cursor on and borrows its item, unless it is at its end. It may move only if `allowed`.
 */
GES_INLINE bool ges_turn(GesValue *cursor, bool allowed, GesValue *item, bool *more)
{
    const GesValue was = *cursor;
    const bool items = (uint8_t)was.tag == (GES_ITEM_CURSOR | GES_COUNTED);
    if (!items && GES_UNLIKELY((uint8_t)was.tag != GES_INTEGER_CURSOR))
        return false;
    *more = items ? was.tag >> GES_ITEMS_LEFT_SHIFT : was.tag >> GES_INTEGERS_LEFT_SHIFT;
    if (GES_UNLIKELY(!*more)) {
        *item = GES_NOTHING_VALUE;
    } else if (GES_UNLIKELY(!allowed)) {
        return false;
    } else if (items) {
        *item = ges_load(ges_cursor_place(was));
        cursor->tag = was.tag + (1 << 8) - (UINT64_C(1) << GES_ITEMS_LEFT_SHIFT);
    } else {
        *item = ges_make_integer(ges_integer_of(was));
        cursor->tag = was.tag - (UINT64_C(1) << GES_INTEGERS_LEFT_SHIFT);
        cursor->bits = was.bits + (uint64_t)(int16_t)(was.tag >> 8);
    }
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

/* The next item as a reference. It costs `iterations`, which is zero or one. */
GES_INLINE bool ges_quick_next(GesContext *context, GesValue *cursor, int64_t iterations,
                               GesValue *item, bool *more)
{
    const GesValue was = *cursor;
    const int64_t loops = context->loops - iterations;
    if (!ges_turn(cursor, loops >= 0, item, more))
        return false;
    if (GES_LIKELY(*more)) {
        context->loops = loops;
        ges_claim_item(ges_object_of(was), ges_cursor_place(was), *item);
    }
    return true;
}

/* For when that fails. False at the end or on a stop. */
bool ges_next_slowly(GesContext *context, GesValue held, int64_t iterations, GesValue *item);

/* Closing leaves any other value as it is. */
GES_INLINE bool ges_can_close(GesValue value)
{
    return GES_LIKELY(ges_is_cursor(value)) || ges_kind_of(value) == GES_ITERATOR;
}

/* Takes a value, and gives what is left of it once it is closed. */
GES_INLINE GesValue ges_closed(GesContext *context, GesValue value)
{
    if (!ges_can_close(value))
        return value;
    ges_drop(context, value);
    return GES_NOTHING_VALUE;
}

#endif
