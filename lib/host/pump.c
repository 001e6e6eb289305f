/* Dispatching queued messages to their handlers, within a frame's budget and the limits. */
#include "host/host.h"
#include "value/chance.h"
#include "value/external.h"
#include "value/heap.h"

/* The last handler of a message that nobody else can see takes its arguments,
 * so that state passed from message to message can be changed in place. */
GES_INLINE void pass_arguments(const GesRecipient *recipient, const GesEnvelope *envelope,
                               bool gives)
{
    GesValue *slots = recipient->entry.arguments;
    GesList *message = ges_list_of(envelope->message);
    const GesValue *arguments = &message->items[GES_MESSAGE_ARGUMENTS];
    const uint32_t count = recipient->entry.argument_count;
    if (GES_UNLIKELY(recipient->by_name)) {
        slots[0] = ges_retain(envelope->message);
    } else if (GES_LIKELY(gives && message->object.count == 1)) {
        for (size_t i = count; i-- > 0;)
            ges_put(&slots[i], ges_load(&arguments[i]));
        message->length = GES_MESSAGE_ARGUMENTS;
    } else {
        for (uint32_t i = 0; i < count; i++)
            ges_put(&slots[i], ges_retain(ges_load(&arguments[i])));
    }
}

/* Begins a handler, or for NULL goes on with the one that paused. Returns false if the frame's
 * budget ran out first. */
GES_INLINE bool run_script(GesHost *host, const GesEntry *entry, int64_t *budget)
{
    const int64_t steps = entry ? host->handler_steps : host->steps_left;
    const int64_t allowance = *budget < steps ? *budget : steps;
    int64_t used = 0;
    host->in_script = true;
    const GesOutcome outcome = entry ? ges_machine_begin(&host->machine, entry, allowance, &used)
                                     : ges_machine_resume(&host->machine, allowance, &used);
    host->in_script = false;
    *budget -= used;
    host->result.opcodes += used;
    if (GES_LIKELY(outcome != GES_HANDLER_PAUSED))
        return true;
    host->steps_left = steps - used;
    if (host->steps_left == 0)
        ges_stop_at_limit(ges_context_of(host), GES_MAX_EXECUTION_STEPS);
    return host->steps_left == 0;
}

GES_INLINE void run_native(GesHost *host, const GesRecipient *recipient, GesValue message)
{
    GesCall call = {.context = ges_context_of(host), .unexpected = "runtime.nativeHandlerFailure"};
    recipient->handle(&call, message, recipient->user);
    ges_drop(call.context, call.result);
}

static GesRunState report_stop(GesHost *host)
{
    GesContext *context = ges_context_of(host);
    const bool limit = context->stop == GES_STOPPED_BY_LIMIT;
    const bool memory = limit && context->limit.name == ges_limit_name(GES_MAX_MEMORY_BYTES);
    if (limit)
        ges_report_limit(host, &context->limit);
    else
        ges_report_failure(host, &context->fault.diagnostic, true);
    ges_machine_abandon(&host->machine);
    context->stop = GES_GOING;
    if (memory) {
        ges_context_forget(context);
        ges_heap_trim(context);
    }
    return limit ? GES_RUN_LIMIT_REACHED : GES_RUN_ERROR;
}

/* A failure ends an initialization. Otherwise the other handlers still run. */
__attribute__((noinline)) static GesRunState tidy_up(GesHost *host)
{
    GesContext *context = ges_context_of(host);
    ges_scopes_leave(context, 0);
    const GesRunState state = context->stop ? report_stop(host) : GES_RUN_COMPLETED;
    if (!ges_is_nothing(context->text_indexes[0].text))
        ges_context_forget(context);
    if (host->observer.dispatch_completed)
        host->observer.dispatch_completed(host->observer.user, host->active->message,
                                          ges_recipient_name(host->recipient));
    return state == GES_RUN_ERROR && !host->active->initializes ? GES_RUN_COMPLETED : state;
}

GES_INLINE GesRunState end_handler(GesHost *host)
{
    const GesContext *context = ges_context_of(host);
    const GesRunState state =
        GES_UNLIKELY(context->stop || (context->scopes.gated | host->watched) ||
                     (context->scopes.depth | context->text_indexes[0].text.tag))
            ? tidy_up(host)
            : GES_RUN_COMPLETED;
    host->recipient = NULL;
    return state;
}

__attribute__((noinline)) static void announce(GesHost *host)
{
    host->machine.handler_name = ges_recipient_name(host->recipient);
    if (host->observer.dispatch_started)
        host->observer.dispatch_started(host->observer.user, host->active->message,
                                        host->machine.handler_name);
}

/* Those of an instance that failed to initialize are skipped. */
GES_INLINE bool is_skipped(const GesRecipient *recipient)
{
    return recipient->instance && GES_UNLIKELY(recipient->instance->failed);
}

static bool has_recipient(const GesList *route, uint32_t next)
{
    while (next < route->length && is_skipped(ges_recipient_of(route->items[next])))
        next++;
    return next < route->length;
}

/* Returns false if it paused. */
GES_INLINE bool run_handler(GesHost *host, const GesRecipient *recipient,
                            const GesEnvelope *envelope, bool last, int64_t *budget)
{
    host->recipient = recipient;
    ges_context_begin(ges_context_of(host));
    if (GES_UNLIKELY(host->watched)) {
        announce(host);
        last = last && !host->observer.dispatch_completed;
    }
    if (!recipient->instance) {
        run_native(host, recipient, envelope->message);
        return true;
    }
    pass_arguments(recipient, envelope, last);
    return run_script(host, &recipient->entry, budget);
}

GES_INLINE void dismiss(GesHost *host, GesEnvelope *envelope)
{
    ges_envelope_free(ges_context_of(host), envelope);
    host->active = NULL;
}

/* For an initialization, or after a handler that a limit or a failure has stopped. */
__attribute__((noinline)) static GesRunState end_delivery(GesHost *host, uint32_t next,
                                                          GesRunState state)
{
    GesEnvelope *envelope = host->active;
    if (envelope->initializes) {
        ges_end_initialization(host, state);
    } else if (state == GES_RUN_LIMIT_REACHED && has_recipient(envelope->route, next)) {
        host->next_recipient = next;
        return state;
    } else {
        host->result.processed++;
    }
    dismiss(host, envelope);
    return state;
}

/* Runs the handlers of the active message, from the one at `next`. */
GES_INLINE GesRunState deliver(GesHost *host, GesEnvelope *envelope, uint32_t next, int64_t *budget)
{
    while (next < envelope->route->length) {
        const GesRecipient *recipient = ges_recipient_of(envelope->route->items[next++]);
        if (is_skipped(recipient))
            continue;
        const bool spent = *budget == 0;
        if (GES_UNLIKELY(spent) ||
            GES_UNLIKELY(
                !run_handler(host, recipient, envelope, next == envelope->route->length, budget))) {
            host->next_recipient = next - spent;
            return GES_RUN_PAUSED;
        }
        const GesRunState state = end_handler(host);
        if (GES_UNLIKELY(state != GES_RUN_COMPLETED))
            return end_delivery(host, next, state);
    }
    if (GES_UNLIKELY(envelope->initializes))
        return end_delivery(host, next, GES_RUN_COMPLETED);
    host->result.processed++;
    dismiss(host, envelope);
    return GES_RUN_COMPLETED;
}

GES_INLINE GesEnvelope *take_message(GesHost *host)
{
    GesEnvelope *envelope = host->active = ges_queue_pop(&host->queue);
    if (GES_UNLIKELY(envelope->initializes))
        host->before_initialization = host->result;
    return envelope;
}

GesRunState ges_dispatch(GesHost *host, int64_t *budget)
{
    if (!host->active) {
        take_message(host);
        host->next_recipient = 0;
    }
    if (host->machine.step) {
        if (*budget == 0 || !run_script(host, NULL, budget))
            return GES_RUN_PAUSED;
        const GesRunState state = end_handler(host);
        if (state != GES_RUN_COMPLETED)
            return end_delivery(host, host->next_recipient, state);
    }
    return deliver(host, host->active, host->next_recipient, budget);
}

static GesRunState stop_at_event_limit(GesHost *host)
{
    GesLimitEvent event = ges_limit_event(ges_context_of(host), GES_MAX_PROCESSED_EVENTS_PER_RUN);
    event.stopped = true;
    ges_report_limit(host, &event);
    return GES_RUN_LIMIT_REACHED;
}

GES_INLINE GesRunState pump(GesHost *host, int64_t budget)
{
    GesRunState state = GES_RUN_COMPLETED;
    if (GES_UNLIKELY(host->active)) {
        int64_t left = budget;
        state = ges_dispatch(host, &left);
        budget = left;
    }
    while (GES_LIKELY(state != GES_RUN_PAUSED && state != GES_RUN_LIMIT_REACHED)) {
        if (GES_UNLIKELY(host->timer_count))
            ges_promote_timers(host);
        if (!host->queue.first)
            return host->timer_count ? GES_RUN_WAITING : GES_RUN_COMPLETED;
        if (GES_UNLIKELY(host->result.processed >=
                         ges_context_of(host)->limits[GES_MAX_PROCESSED_EVENTS_PER_RUN]))
            return stop_at_event_limit(host);
        if (GES_UNLIKELY(budget == 0))
            return GES_RUN_PAUSED;
        state = deliver(host, take_message(host), 0, &budget);
    }
    return state;
}

GesRunResult ges_host_run_frame(GesHost *host, int64_t budget)
{
    if (GES_UNLIKELY(host->state != GES_HOST_READY || host->pumping || budget <= 0))
        return (GesRunResult){.state = GES_RUN_REFUSED};
    host->result = (GesRunResult){0};
    host->pumping = true;
    const GesRunState state = pump(host, budget);
    host->pumping = false;
    /* An initialization that goes on in the next pump keeps counting from here. */
    if (GES_UNLIKELY(host->active && host->active->initializes))
        ges_subtract_counts(&host->before_initialization, &host->result);
    if (GES_UNLIKELY(host->has_detached || host->has_lingering))
        ges_sweep_instances(host);
    ges_note_idleness(host);
    /* Field by field: a wide copy would wait for the narrow stores that have just counted. */
    const volatile GesRunResult *result = &host->result;
    return (GesRunResult){result->diagnostic && state != GES_RUN_LIMIT_REACHED ? GES_RUN_ERROR
                                                                               : state,
                          result->opcodes,
                          result->processed,
                          result->emitted,
                          result->published,
                          result->diagnostic};
}

GesRunResult ges_host_run(GesHost *host)
{
    return ges_host_run_frame(host, INT64_MAX);
}
