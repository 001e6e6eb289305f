/* Calls out to the embedder, and the values that stand for its objects. */
#ifndef GES_VALUE_EXTERNAL_H
#define GES_VALUE_EXTERNAL_H

#include "value/chance.h"

struct GesCall {
    GesContext *context;
    GesValue result;
    const char *unexpected; /* the code for a failure that brings none */
    const char *symbol;     /* what is being called, or NULL */
};

/* Runs an extension or a constructor inside a random boundary of its own. */
GES_INLINE GesValue ges_call_function(GesCall call, GesFunction *function,
                                      const GesValue *arguments, size_t count, void *user)
{
    const size_t outer = ges_scopes_enter(call.context);
    function(&call, arguments, count, user);
    ges_scopes_leave(call.context, outer);
    return ges_load(&call.result);
}

/* Takes `value`, and converts it as a field or parameter of this type. */
GesValue ges_conform_to(GesContext *context, const GesDeclaredType *type, GesValue value);

GesValue ges_external_member(GesContext *context, GesValue external, GesValue name);
/* A record of all the fields. */
GesValue ges_external_snapshot(GesContext *context, GesValue external);

#endif
