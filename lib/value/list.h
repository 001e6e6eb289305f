/* Making lists and dice. */
#ifndef GES_VALUE_LIST_H
#define GES_VALUE_LIST_H

#include <ges/native/context.h>

/* An empty list with room for at least `capacity` items, or nothing after a stop. */
GesValue ges_make_list(GesContext *context, uint64_t capacity);
/* A list of references to `items`, with room for `spare` more. */
GesValue ges_copy_items(GesContext *context, const GesValue *items, size_t count, size_t spare);
/* Makes the list in `*place` its holder's own, with room for `more` items. NULL after a stop. */
GesList *ges_list_reserve(GesContext *context, GesValue *place, size_t more);

/* Appends to a list that is being built, which may be nothing. Takes the item, even on failure. */
GES_INLINE bool ges_list_push(GesContext *context, GesValue *list, GesValue item)
{
    if (GES_LIKELY(!ges_is_nothing(*list) &&
                   ges_list_of(*list)->length < ges_list_of(*list)->capacity) ||
        ges_list_reserve(context, list, 1)) {
        ges_list_put(*list, item);
        return true;
    }
    ges_drop(context, item);
    return false;
}

GES_INLINE bool ges_is_roll(GesValue value)
{
    return value.tag == GES_INTEGER && value.bits - 1 < INT32_MAX;
}

/* Takes a list of rolls, and gives them as dice. */
GesValue ges_list_to_dice(GesContext *context, GesValue rolls);
/* The same for rolls that are in order and have room for one more, or for nothing. */
GesValue ges_sorted_to_dice(GesValue rolls);
/* Takes a list, and gives it as dice if `like` is dice. */
GesValue ges_list_like(GesContext *context, GesValue list, GesValue like);

GES_INLINE GesValue ges_dice_sum(GesValue dice)
{
    return ges_list_of(dice)->items[ges_list_of(dice)->length];
}

#endif
