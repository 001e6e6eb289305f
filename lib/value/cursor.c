/* The operations that begin a loop with a cursor. Each gives an iterator where no cursor can serve.
 */
#include <ges/native/cursor.h>

#include "value/context.h"
#include "value/iterator.h"
#include "value/map.h"

/* Takes an iterator that has not moved, or nothing. */
static GesValue as_cursor(GesContext *context, GesValue made)
{
    const GesIterator *iterator = ges_pointer_of(made);
    GesValue cursor;
    if (!iterator)
        return made;
    if (iterator->iteration == GES_OVER_ITEMS || iterator->iteration == GES_OVER_ENTRIES)
        cursor = ges_retain(ges_rekind(iterator->parts[0], ges_is_map_or_record(iterator->parts[0])
                                                               ? GES_MAP_CURSOR
                                                               : GES_LIST_CURSOR));
    else if (iterator->iteration != GES_OVER_INTEGERS ||
             !ges_integer_cursor(iterator->cursor, (int64_t)iterator->step,
                                 (uint64_t)iterator->remaining, &cursor))
        return made;
    ges_drop(context, made);
    return cursor;
}

GesValue ges_op_cursor(GesContext *context, GesValue operand)
{
    const GesValue made = ges_op_iterate(context, operand);
    return ges_is_iterator(operand) ? made : as_cursor(context, made);
}

GesValue ges_op_entry_cursor(GesContext *context, GesValue operand)
{
    return as_cursor(context, ges_op_iterate_entries(context, operand));
}

GesValue ges_op_range_cursor(GesContext *context, const GesValue *operands, size_t count)
{
    return as_cursor(context, ges_op_range_iterator(context, operands, count));
}

GesValue ges_op_range_value_cursor(GesContext *context, const GesValue *operands, size_t count)
{
    return as_cursor(context, ges_op_iterate_range(context, operands, count));
}

GesValue ges_op_entry_key(GesContext *context, GesValue operand)
{
    GesValue key;
    (void)context;
    ges_quick_entry_key(operand, &key);
    return ges_retain(key);
}

/* An external value is read once, however often a loop over it starts again. */
GesValue ges_op_iterable(GesContext *context, GesValue operand)
{
    const bool sequence = ges_is_list_or_dice(operand) || ges_is_spatial(operand) ||
                          ges_is_textual(operand) || ges_kind_of(operand) == GES_RANGE;
    return sequence ? ges_retain(operand) : ges_fields_of(context, operand);
}

/* For the first source of a Cartesian product. If any is empty, there is nothing to go through. */
GesValue ges_op_outer_cursor(GesContext *context, const GesValue *operands, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!ges_op_count(context, operands[i]).bits)
            return GES_NOTHING_VALUE;
    GesValue cursor;
    return ges_quick_cursor(operands[0], &cursor) ? ges_retain(cursor)
                                                  : ges_op_cursor(context, operands[0]);
}

bool ges_next_slowly(GesContext *context, GesValue held, int64_t iterations, GesValue *item)
{
    if (ges_is_cursor(held))
        ges_stop_at_limit(context, GES_MAX_LOOP_ITERATIONS);
    return (iterations ? ges_iterator_next : ges_iterator_advance)(context, held, item);
}
