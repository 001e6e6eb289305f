/* Envelopes, timers, and taking back what a failed initialization sent. All count against the
 * memory limit. */
#include "host/host.h"
#include "value/heap.h"

GesEnvelope *ges_envelope_new(GesHost *host, GesValue message, GesValue route)
{
    GesEnvelope *envelope =
        ges_allocate_object(ges_context_of(host), sizeof *envelope, GES_LAYOUT_LEAF);
    if (envelope) {
        ges_envelope_fill(envelope, ges_retain(message), route);
        if (host->pumping && host->active && host->active->initializes)
            envelope->staged_by = host->active->initializes->id;
    }
    return envelope;
}

void ges_envelope_drop(GesHost *host, GesEnvelope *envelope)
{
    if (envelope)
        ges_envelope_free(ges_context_of(host), envelope);
}

static bool is_earlier(const GesTimer *left, const GesTimer *right)
{
    return left->deadline != right->deadline ? left->deadline < right->deadline
                                             : left->id < right->id;
}

static void push_timer(GesHost *host, GesTimer timer)
{
    size_t at = host->timer_count++;
    for (; at > 0 && is_earlier(&timer, &host->timers[(at - 1) / 2]); at = (at - 1) / 2)
        host->timers[at] = host->timers[(at - 1) / 2];
    host->timers[at] = timer;
}

static GesTimer pop_timer(GesHost *host)
{
    GesTimer *timers = host->timers;
    const GesTimer first = timers[0];
    const GesTimer last = timers[--host->timer_count];
    size_t at = 0;
    for (size_t child = 1; child < host->timer_count; at = child, child = 2 * at + 1) {
        child += child + 1 < host->timer_count && is_earlier(&timers[child + 1], &timers[child]);
        if (!is_earlier(&timers[child], &last))
            break;
        timers[at] = timers[child];
    }
    timers[at] = last;
    return first;
}

int64_t ges_schedule(GesHost *host, GesEnvelope *envelope, int64_t deadline)
{
    GesContext *context = ges_context_of(host);
    if (host->timer_count == host->timer_capacity) {
        const size_t capacity = host->timer_capacity * 2 + 5;
        GesTimer *timers = ges_scratch_new(context, capacity, sizeof *timers);
        if (!timers) {
            ges_envelope_drop(host, envelope);
            return 0;
        }
        for (size_t i = 0; i < host->timer_count; i++)
            timers[i] = host->timers[i];
        ges_scratch_free(context, host->timers);
        host->timers = timers;
        host->timer_capacity = capacity;
    }
    push_timer(host, (GesTimer){deadline, ++host->last_timer_id, envelope});
    return host->last_timer_id;
}

void ges_promote_timers(GesHost *host)
{
    const int64_t now = host->clock.now(host->clock.user);
    while (host->timer_count && host->timers[0].deadline <= now) {
        GesEnvelope *envelope = pop_timer(host).envelope;
        if (envelope->route)
            ges_queue_push(&host->queue, envelope);
        if (envelope->publish)
            ges_release_publication(host, envelope);
        envelope->publish = false;
        if (!envelope->route)
            ges_envelope_drop(host, envelope);
    }
}

static bool survives(const GesEnvelope *envelope, const GesInstance *failed)
{
    if (!failed || envelope->staged_by == failed->id)
        return false;
    for (uint32_t i = 0; envelope->route && i < envelope->route->length; i++) {
        const GesInstance *instance = ges_recipient_of(envelope->route->items[i])->instance;
        if (!instance || !instance->failed)
            return true;
    }
    return envelope->publish;
}

static void cancel_queued(GesHost *host, GesQueue *queue, const GesInstance *failed)
{
    for (size_t left = queue->count; left > 0; left--) {
        GesEnvelope *envelope = ges_queue_pop(queue);
        if (survives(envelope, failed))
            ges_queue_push(queue, envelope);
        else
            ges_envelope_drop(host, envelope);
    }
}

void ges_cancel(GesHost *host, const GesInstance *instance)
{
    cancel_queued(host, &host->queue, instance);
    cancel_queued(host, &host->deferred, instance);
    /* Timers leave the heap in order, and the survivors wait at the far end of its array. */
    const size_t count = host->timer_count;
    size_t kept = 0;
    while (host->timer_count) {
        const GesTimer timer = pop_timer(host);
        if (survives(timer.envelope, instance)) {
            host->timers[count - ++kept] = timer;
            continue;
        }
        if (host->observer.discarded)
            host->observer.discarded(host->observer.user, timer.id);
        ges_envelope_drop(host, timer.envelope);
    }
    for (size_t i = count - kept; i < count; i++)
        push_timer(host, host->timers[i]);
    if (!kept) {
        ges_scratch_free(ges_context_of(host), host->timers);
        host->timers = NULL;
        host->timer_capacity = 0;
    }
}

size_t ges_host_pending(const GesHost *host)
{
    return host->queue.count + host->timer_count;
}

/* Of the timers in the part of the heap whose root is `at`. */
static size_t count_due(const GesHost *host, size_t at, int64_t now)
{
    if (at >= host->timer_count || host->timers[at].deadline > now)
        return 0;
    return 1 + count_due(host, 2 * at + 1, now) + count_due(host, 2 * at + 2, now);
}

size_t ges_host_runnable(const GesHost *host)
{
    const size_t due =
        host->timer_count ? count_due(host, 0, host->clock.now(host->clock.user)) : 0;
    return host->queue.count + (host->active != NULL) + due;
}

bool ges_host_is_idle(const GesHost *host)
{
    return !host->active && ges_host_pending(host) == 0;
}

int64_t ges_host_next_delay(const GesHost *host)
{
    if (!host->timer_count)
        return -1;
    const int64_t delay = host->timers[0].deadline - host->clock.now(host->clock.user);
    return delay > 0 ? delay : 0;
}

int64_t ges_host_idle_duration(GesHost *host)
{
    if (host->pumping || host->idle_since < 0 || !ges_host_is_idle(host))
        return -1;
    const int64_t duration = host->idle_clock.now(host->idle_clock.user) - host->idle_since;
    return duration > 0 ? duration : 0;
}
