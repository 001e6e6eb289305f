/* What `+` and `-` do to collections. */
#ifndef GES_VALUE_ALGEBRA_H
#define GES_VALUE_ALGEBRA_H

#include <ges/native/context.h>

/* Each takes `left`. The first appends to a list. In the second, dice are on the left or a list
 * or dice on the right, and neither operand is nothing. */
GesValue ges_append(GesContext *context, GesValue left, GesValue right);
GesValue ges_insert(GesContext *context, GesValue left, GesValue right);
GesValue ges_remove(GesContext *context, GesValue left, GesValue right);

/* Whether `-` takes one `item` from dice, or else from a list. */
bool ges_can_remove_item(bool from_dice, GesValue item);

#endif
