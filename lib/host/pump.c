/* Dispatching queued messages to their handlers, within a frame's budget and the limits. */
#include "host/host.h"
#include "value/chance.h"
#include "value/external.h"
#include "value/heap.h"
#include "value/text.h"

/* The most instructions for one run of the machine. It keeps the fuel far from overflow. */
#define LARGEST_SLICE (INT64_C(1) << 60)

GES_INLINE const char *shown_signature(const GesHost *host)
{
    return ges_bytes_of(&ges_list_of(host->recipient)->items[GES_RECIPIENT_SIGNATURE]).bytes;
}

/* The last handler of a message that nobody else can see takes its arguments,
 * so that state passed from message to message can be changed in place. */
GES_INLINE void begin_script(GesHost *host, const GesRecipient *recipient)
{
    const GesEnvelope *envelope = host->active;
    GesValue *slots =
        ges_machine_begin(&host->machine, &recipient->instance->code, recipient->unit);
    if (GES_UNLIKELY(host->machine.instruments.nothing))
        host->machine.handler_name = shown_signature(host);
    host->steps_left = ges_context_of(host)->limits[GES_MAX_EXECUTION_STEPS];
    if (recipient->by_name) {
        slots[0] = ges_retain(envelope->message);
        return;
    }
    GesList *message = ges_list_of(envelope->message);
    const bool takes = message->object.count == 1 &&
                       host->next_recipient == envelope->route->length &&
                       !host->observer.dispatch_completed;
    const uint32_t count = recipient->unit->argument_count;
    for (uint32_t i = 0; i < count; i++) {
        const GesValue argument = ges_load(&message->items[GES_MESSAGE_ARGUMENTS + i]);
        slots[i] = takes ? argument : ges_retain(argument);
    }
    if (takes)
        message->length = GES_MESSAGE_ARGUMENTS;
}

/* Returns false if the frame's budget ran out first. */
GES_INLINE bool run_script(GesHost *host, int64_t *budget)
{
    int64_t allowance = *budget < host->steps_left ? *budget : host->steps_left;
    int64_t used = 0;
    allowance = allowance < LARGEST_SLICE ? allowance : LARGEST_SLICE;
    host->in_script = true;
    const GesOutcome outcome = ges_machine_run(&host->machine, allowance, &used);
    host->in_script = false;
    *budget -= used;
    host->steps_left -= used;
    host->result.opcodes += used;
    if (GES_UNLIKELY(outcome == GES_HANDLER_PAUSED && host->steps_left == 0))
        ges_stop_at_limit(ges_context_of(host), GES_MAX_EXECUTION_STEPS);
    return outcome != GES_HANDLER_PAUSED || host->steps_left == 0;
}

static void run_native(GesHost *host, const GesRecipient *recipient)
{
    GesCall call = {.context = ges_context_of(host), .unexpected = "runtime.nativeHandlerFailure"};
    recipient->handle(&call, host->active->message, recipient->user);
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

GES_INLINE GesRunState end_handler(GesHost *host)
{
    GesContext *context = ges_context_of(host);
    ges_scopes_leave(context, 0);
    const GesRunState state = GES_UNLIKELY(context->stop) ? report_stop(host) : GES_RUN_COMPLETED;
    if (GES_UNLIKELY(!ges_is_nothing(context->text_indexes[0].text)))
        ges_context_forget(context);
    if (host->observer.dispatch_completed)
        host->observer.dispatch_completed(host->observer.user, host->active->message,
                                          shown_signature(host));
    host->recipient = GES_NOTHING_VALUE;
    return state;
}

/* Skips the handlers of instances that failed to initialize. */
GES_INLINE bool has_recipient(GesHost *host)
{
    const GesList *route = host->active->route;
    for (; route && host->next_recipient < route->length; host->next_recipient++) {
        const GesInstance *instance =
            ges_recipient_of(route->items[host->next_recipient])->instance;
        if (GES_LIKELY(!instance || !instance->failed))
            return true;
    }
    return false;
}

GES_INLINE const GesRecipient *begin_handler(GesHost *host)
{
    const GesValue recipient = ges_load(&host->active->route->items[host->next_recipient++]);
    ges_put(&host->recipient, recipient);
    ges_context_begin(ges_context_of(host));
    if (host->observer.dispatch_started)
        host->observer.dispatch_started(host->observer.user, host->active->message,
                                        shown_signature(host));
    return ges_recipient_of(recipient);
}

GES_INLINE void take_message(GesHost *host)
{
    host->active = ges_queue_pop(&host->queue);
    host->next_recipient = 0;

    if (GES_UNLIKELY(host->active->initializes))
        host->before_initialization = host->result;
}

GES_INLINE GesRunState dispatch(GesHost *host, int64_t *budget)
{
    if (!host->active)
        take_message(host);
    GesRunState state = GES_RUN_COMPLETED;
    while (state == GES_RUN_COMPLETED && (host->machine.step || has_recipient(host))) {
        if (*budget == 0)
            return GES_RUN_PAUSED;
        if (!host->machine.step) {
            const GesRecipient *recipient = begin_handler(host);
            if (recipient->instance)
                begin_script(host, recipient);
            else
                run_native(host, recipient);
        }
        if (host->machine.step && !run_script(host, budget))
            return GES_RUN_PAUSED;
        state = end_handler(host);
        /* A failure ends an initialization. Otherwise the other handlers still run. */
        if (state == GES_RUN_ERROR && !host->active->initializes)
            state = GES_RUN_COMPLETED;
    }
    if (GES_UNLIKELY(host->active->initializes))
        ges_end_initialization(host, state);
    else if (state == GES_RUN_LIMIT_REACHED && has_recipient(host))
        return state;
    else
        host->result.processed++;
    ges_envelope_free(ges_context_of(host), host->active);
    host->active = NULL;
    return state;
}

GesRunState ges_dispatch(GesHost *host, int64_t *budget)
{
    return dispatch(host, budget);
}

static GesRunState pump(GesHost *host, int64_t budget)
{
    const GesContext *context = ges_context_of(host);
    for (;;) {
        if (!host->active) {
            if (GES_UNLIKELY(host->timer_count))
                ges_promote_timers(host);
            if (!host->queue.first)
                return host->timer_count ? GES_RUN_WAITING : GES_RUN_COMPLETED;
            if (GES_UNLIKELY(host->result.processed >=
                             context->limits[GES_MAX_PROCESSED_EVENTS_PER_RUN])) {
                GesLimitEvent event = ges_limit_event(context, GES_MAX_PROCESSED_EVENTS_PER_RUN);
                event.stopped = true;
                ges_report_limit(host, &event);
                return GES_RUN_LIMIT_REACHED;
            }
            if (budget == 0)
                return GES_RUN_PAUSED;
        }
        const GesRunState state = dispatch(host, &budget);
        if (state == GES_RUN_PAUSED || state == GES_RUN_LIMIT_REACHED)
            return state;
    }
}

GesRunResult ges_host_run_frame(GesHost *host, int64_t budget)
{
    if (host->state != GES_HOST_READY || host->pumping || budget <= 0)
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
