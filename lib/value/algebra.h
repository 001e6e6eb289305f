/* What `+` and `-` do to collections. */
#ifndef GES_VALUE_ALGEBRA_H
#define GES_VALUE_ALGEBRA_H

#include <ges/native/context.h>

/* Each takes `left`. One operand of the first is a list or dice, and neither is nothing. */
GesValue ges_insert(GesContext *context, GesValue left, GesValue right);
GesValue ges_remove(GesContext *context, GesValue left, GesValue right);

/* Whether `-` takes one `item` from dice, or else from a list. */
bool ges_can_remove_item(bool from_dice, GesValue item);

#endif
