/* Moving values between a host and the world outside it. */
#ifndef GES_VALUE_LIFETIME_H
#define GES_VALUE_LIFETIME_H

#include <ges/native/context.h>

GesValue ges_import_slowly(GesContext *context, GesValue value);

/* A reference that may be stored in `context`'s objects. Only a value that is
 * local to some other host has to be copied for that. */
GES_INLINE GesValue ges_import(GesContext *context, GesValue value)
{
    return ges_is_counted(value) ? ges_import_slowly(context, value) : value;
}

#endif
