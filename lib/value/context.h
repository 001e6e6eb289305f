/* Setting up a context, and the ways in which it stops. */
#ifndef GES_VALUE_CONTEXT_H
#define GES_VALUE_CONTEXT_H

#include <ges/native/context.h>

/* How deep comparing, formatting and keeping go into a value. It bounds the native stack. */
enum { GES_MAX_VALUE_DEPTH = 512 };

/* For a host. `limits` are as the embedder gave them. */
void ges_context_init(GesContext *context, const GesAllocator *allocator, const int64_t *limits);
/* For work outside any host: what it makes is shared, and the limits are the defaults. */
void ges_context_init_shared(GesContext *context, const GesAllocator *allocator);
void ges_context_drop(GesContext *context);
/* Ends a shared context. If it stopped, `result` is dropped for an error value. */
GesValue ges_context_finish(GesContext *context, GesValue result);

/* Refills the budgets for a handler. */
GES_INLINE void ges_context_begin(GesContext *context)
{
    context->stop = GES_GOING;
    context->loops = context->limits[GES_MAX_LOOP_ITERATIONS];
    context->work = context->limits[GES_MAX_WORK];
}

/* What it costs to reach one of `count` things in no order. Many do not fit a processor's cache. */
GES_INLINE uint64_t ges_reach_cost(size_t count)
{
    return count > 16384 ? 16 : 1;
}

/* And to sort them by comparing. */
GES_INLINE uint64_t ges_sort_cost(size_t count)
{
    return (uint64_t)count * (uint64_t)(64 - __builtin_clzll(count | 1)) *
           (1 + ges_reach_cost(count));
}

/* Lets go of what was cached during a handler. */
void ges_context_forget(GesContext *context);

/* The first stop is the one that counts. */
void ges_stop_at_fixed_limit(GesContext *context, const char *name, int64_t limit,
                             const char *detail);
void ges_stop_too_deep(GesContext *context);
void ges_stop_with_fault(GesContext *context, const GesDiagnostic *diagnostic);
void ges_stop_with_code(GesContext *context, const char *code, const char *message);
void ges_stop_out_of_memory(GesContext *context);
bool ges_stopped_for_memory(const GesContext *context);

GesLimitEvent ges_limit_event(const GesContext *context, GesLimit limit);
/* Whether `amount` is within a limit. If not, the first stops the handler and the second only
 * reports. Exactly the limit is allowed. */
bool ges_require_within(GesContext *context, GesLimit limit, uint64_t amount);
bool ges_notice_unless_within(GesContext *context, GesLimit limit, uint64_t amount);

/* Copies a diagnostic. Short of memory, it becomes one that says so. */
void ges_fault_set(GesFault *fault, const GesAllocator *allocator, const GesDiagnostic *diagnostic);
void ges_fault_drop(GesFault *fault, const GesAllocator *allocator);

GES_INLINE GesValue ges_make_error(const char *code)
{
    return (GesValue){GES_ERROR, (uintptr_t)code};
}

/* Exactly the limit is allowed; the next iteration stops the handler. */
GES_INLINE bool ges_count_iteration(GesContext *context)
{
    if (GES_LIKELY(context->loops > 0)) {
        context->loops--;
        return true;
    }
    ges_stop_at_limit(context, GES_MAX_LOOP_ITERATIONS);
    return false;
}

#endif
