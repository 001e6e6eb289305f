/* A context's random stream, and the scopes that save and restore it. */
#ifndef GES_VALUE_CHANCE_H
#define GES_VALUE_CHANCE_H

#include <ges/native/context.h>

int64_t ges_draw_integer(GesContext *context, int64_t first, int64_t second);
double ges_draw_float(GesContext *context, double first, double second);

/* Each stops the context if it is refused. */
bool ges_scope_push(GesContext *context, const int64_t *seed);
bool ges_scope_pop(GesContext *context);

/* Marks where a handler or an extension begins, so that it cannot close its caller's scopes. */
GES_INLINE size_t ges_scopes_enter(GesContext *context)
{
    const size_t outer = context->scopes.floor;
    context->scopes.floor = context->scopes.depth;
    return outer;
}

void ges_scopes_unwind(GesContext *context);

/* Restores the stream. Scopes left open are a fault, unless something else stopped the handler. */
GES_INLINE void ges_scopes_leave(GesContext *context, size_t outer)
{
    if (GES_UNLIKELY(context->scopes.depth != context->scopes.floor || context->scopes.gated))
        ges_scopes_unwind(context);
    context->scopes.floor = outer;
}

#endif
