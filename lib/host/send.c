/* The ways in which a message enters a host: received, emitted and published, now or later. */
#include <stdio.h>

#include "host/host.h"
#include "value/external.h"
#include "value/lifetime.h"
#include "value/message.h"

GES_INLINE bool is_initializing(const GesHost *host)
{
    return host->pumping && host->active && host->active->initializes;
}

GES_INLINE GesValue route_of(GesHost *host, GesValue message, GesRouteCache *cache)
{
    return cache && cache->generation == host->generation ? cache->route
                                                          : ges_find_route(host, message, cache);
}

/* With `stops`, a full queue stops the handler; otherwise the message is only reported and dropped.
 */
static void refuse_for_room(GesHost *host, GesValue message, bool stops)
{
    GesContext *context = ges_context_of(host);
    if (stops || is_initializing(host)) {
        ges_stop_at_limit(context, GES_MAX_QUEUED_MESSAGES_PER_RUN);
        return;
    }
    GesLimitEvent event = ges_limit_event(context, GES_MAX_QUEUED_MESSAGES_PER_RUN);
    const GesValue name = ges_name(message);
    char detail[160];
    (void)snprintf(detail, sizeof detail, "%s. Dropped '%.100s'", event.detail,
                   ges_text(&name, NULL));
    event.detail = detail;
    ges_report_limit(host, &event);
}

GES_INLINE bool has_room(GesHost *host, GesValue message, bool stops)
{
    if (GES_LIKELY(!ges_queue_is_full(host)))
        return true;
    refuse_for_room(host, message, stops);
    return false;
}

GES_INLINE bool enqueue(GesHost *host, GesValue message, GesValue route)
{
    GesEnvelope *envelope =
        !ges_is_nothing(route) && !ges_context_of(host)->stop && has_room(host, message, false)
            ? ges_envelope_new(host, message, route)
            : NULL;
    if (envelope) {
        ges_queue_push(&host->queue, envelope);
        host->idle_since = -1;
    }
    return envelope != NULL;
}

static void offer_to_sink(GesHost *host, GesValue message, GesPublishResult *result)
{
    if (host->sink.publish && !ges_context_of(host)->stop) {
        const GesSinkAnswer answer = host->sink.publish(host->sink.user, message);
        result->outbound_attempted = true;
        result->outbound_accepted = answer == GES_SINK_ACCEPTED;
        if (answer == GES_SINK_FAILED)
            ges_report_failure(host,
                               &(GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                                                .code = "runtime.publishSinkFailure",
                                                .message = "the publish sink failed"},
                               false);
    }
    if (host->observer.published)
        host->observer.published(host->observer.user, message, *result);
}

void ges_release_publication(GesHost *host, const GesEnvelope *envelope)
{
    GesPublishResult result = {.local_accepted = envelope->local_accepted};
    offer_to_sink(host, envelope->message, &result);
}

static GesPublishResult publish(GesHost *host, GesValue message, GesValue route)
{
    GesPublishResult result = {.local_accepted = enqueue(host, message, route)};
    host->result.published++;
    GesEnvelope *waiting = is_initializing(host) && !ges_context_of(host)->stop
                               ? ges_envelope_new(host, message, GES_NOTHING_VALUE)
                               : NULL;
    if (waiting) {
        waiting->publish = true;
        waiting->local_accepted = result.local_accepted;
        ges_queue_push(&host->deferred, waiting);
        result.outbound_deferred = host->sink.publish != NULL;
    } else {
        offer_to_sink(host, message, &result);
    }
    return result;
}

GES_INLINE bool observe_emit(GesHost *host, GesValue message, bool accepted)
{
    host->result.emitted++;
    if (host->observer.emitted)
        host->observer.emitted(host->observer.user, message, accepted);
    return accepted;
}

static bool send_later(GesHost *host, GesValue message, GesValue route, bool publishing,
                       int64_t delay)
{
    int64_t deadline = 0;
    if (!ges_integer_add(host->clock.now(host->clock.user), delay, &deadline))
        return false;
    if (!publishing && ges_is_nothing(route)) {
        observe_emit(host, message, false);
        return true;
    }
    GesEnvelope *envelope = !ges_context_of(host)->stop && has_room(host, message, true)
                                ? ges_envelope_new(host, message, route)
                                : NULL;
    if (!envelope)
        return false;
    envelope->publish = publishing;
    envelope->local_accepted = !ges_is_nothing(route);
    const int64_t id = ges_schedule(host, envelope, deadline);
    if (!id)
        return false;
    if (host->observer.scheduled)
        host->observer.scheduled(host->observer.user, message, id, deadline, publishing);
    host->result.published += publishing;
    return publishing || observe_emit(host, message, true);
}

/* The usual send, which calls nothing. If it succeeds, it has taken the message. */
GES_INLINE bool enqueue_quickly(GesHost *host, GesValue message, const GesRouteCache *cache)
{
    GesEnvelope *envelope =
        cache->generation == host->generation && ges_is_counted(cache->route) &&
                !ges_queue_is_full(host) && !is_initializing(host)
            ? ges_reuse_block(ges_context_of(host), sizeof *envelope, GES_LAYOUT_LEAF)
            : NULL;
    if (GES_LIKELY(envelope)) {
        ges_envelope_fill(envelope, message, cache->route);
        ges_queue_push(&host->queue, envelope);
    }
    return envelope != NULL;
}

/* A script's send is accepted whether or not anybody receives it. */
__attribute__((noinline)) static bool send_fully(GesHost *host, GesValue message, unsigned flags,
                                                 int64_t delay, GesRouteCache *cache)
{
    const GesValue route = route_of(host, message, cache);
    const bool publishing =
        flags & GES_SEND_PUBLISH || (ges_is_nothing(route) && host->sink_takes_unreceived);
    bool accepted = true;
    if (GES_UNLIKELY(delay > 0))
        accepted = send_later(host, message, route, publishing, delay);
    else if (flags & GES_SEND_ANSWERS && !ges_is_nothing(route) && !has_room(host, message, true))
        accepted = false;
    else if (publishing)
        publish(host, message, route);
    else
        observe_emit(host, message, enqueue(host, message, route));
    ges_drop(ges_context_of(host), message);
    return accepted;
}

bool ges_send_from_script(GesHost *host, GesValue message, unsigned flags, int64_t delay,
                          GesRouteCache *cache)
{
    if (GES_UNLIKELY(delay || flags & GES_SEND_PUBLISH || !cache || host->observer.emitted ||
                     !enqueue_quickly(host, message, cache)))
        return send_fully(host, message, flags, delay, cache);
    host->result.emitted++;
    return true;
}

/* The embedder's message as one that the host may keep, or nothing. */
static GesValue imported(GesContext *context, GesValue message)
{
    return context->host && ges_kind_of(message) == GES_MESSAGE ? ges_import(context, message)
                                                                : GES_NOTHING_VALUE;
}

static GesPublishResult send_from_callback(GesCall *call, GesValue message, bool publishing)
{
    GesHost *host = call->context->host;
    GesPublishResult result = {0};
    const GesValue own = imported(call->context, message);
    if (ges_is_nothing(own))
        return result;
    const GesValue route = call->context->stop ? GES_NOTHING_VALUE : route_of(host, own, NULL);
    if (publishing || (ges_is_nothing(route) && host->sink_takes_unreceived))
        result = publish(host, own, route);
    else
        result.local_accepted = observe_emit(host, own, enqueue(host, own, route));
    ges_drop(call->context, own);
    return result;
}

bool ges_call_emit(GesCall *call, GesValue message)
{
    const GesPublishResult result = send_from_callback(call, message, false);
    return result.local_accepted || result.outbound_accepted || result.outbound_deferred;
}

GesPublishResult ges_call_publish(GesCall *call, GesValue message)
{
    return send_from_callback(call, message, true);
}

/* Takes the message, and ends the call that `aside` began. */
static bool receive(GesHost *host, GesAside aside, GesValue message)
{
    GesContext *context = ges_context_of(host);
    const bool accepted = host->state == GES_HOST_READY && ges_kind_of(message) == GES_MESSAGE &&
                          !context->stop && enqueue(host, message, route_of(host, message, NULL));
    if (GES_UNLIKELY(context->stop == GES_STOPPED_BY_LIMIT && !aside.stop))
        ges_report_limit(host, &context->limit);
    ges_drop(context, message);
    ges_step_back(host, aside, GES_OK);
    return accepted;
}

bool ges_host_receive(GesHost *host, GesValue message)
{
    const GesAside aside = ges_step_aside(host);
    return receive(host, aside, imported(ges_context_of(host), message));
}

/* A signature that was accepted once, which the host has a copy of: its counts need no atomics. */
GES_INLINE GesInlet *inlet_for(GesHost *host, GesValue signature)
{
    return &host->inlets[ges_first_probe(signature.bits * UINT64_C(0x9E3779B97F4A7C15),
                                         GES_INLETS)];
}

static void open_inlet(GesHost *host, GesValue signature)
{
    GesContext *context = ges_context_of(host);
    GesInlet *inlet = inlet_for(host, signature);
    const GesList *given = ges_list_of(signature);
    const GesValue own =
        ges_make_signature(context, given->items[GES_SIGNATURE_NAME],
                           &given->items[GES_SIGNATURE_LABELS], ges_label_count(signature));
    ges_store(context, &inlet->given, context->stop ? GES_NOTHING_VALUE : ges_retain(signature));
    ges_store(context, &inlet->own, own);
    inlet->cache.generation = 0;
}

GES_INLINE bool send_through(GesHost *host, GesInlet *inlet, const GesValue *arguments,
                             size_t count)
{
    GesContext *context = ges_context_of(host);
    GesList *block = ges_reuse_block(context, ges_message_size(count), GES_LAYOUT_LIST);
    const GesValue message = ges_open_message(block, inlet->own, GES_NOTHING_VALUE, count);
    if (GES_UNLIKELY(!block))
        return false;
    size_t put = 0;
    for (; put < count; put++) {
        const GesValue argument = ges_load(&arguments[put]);
        if (GES_UNLIKELY(ges_is_local(argument) || argument.tag == GES_ERROR))
            break;
        ges_put(&block->items[GES_MESSAGE_ARGUMENTS + put], ges_retain(argument));
    }
    block->length = (uint32_t)(GES_MESSAGE_ARGUMENTS + put);
    if (GES_UNLIKELY(put < count || !enqueue_quickly(host, message, &inlet->cache))) {
        ges_drop_slowly(context, &block->object);
        return false;
    }
    host->idle_since = -1;
    return true;
}

GES_INLINE bool is_plain(const GesHost *host, GesValue signature, size_t count, GesValue tags)
{
    return ges_kind_of(signature) == GES_HANDLER && ges_is_nothing(tags) &&
           count == ges_label_count(signature) && host->state == GES_HOST_READY;
}

__attribute__((noinline)) static bool import_and_send(GesHost *host, GesValue signature,
                                                      const GesValue *arguments, size_t count,
                                                      const GesValue *tags)
{
    GesInlet *inlet = inlet_for(host, signature);
    const GesAside aside = ges_step_aside(host);
    const GesValue message =
        ges_import_message(ges_context_of(host), signature, arguments, count, *tags);
    if (is_plain(host, signature, count, *tags) && !ges_is_local(signature) &&
        ges_kind_of(message) == GES_MESSAGE) {
        /* A signature that is made for one send is not worth a copy. */
        if (inlet->given.bits != signature.bits && inlet->last_seen == signature.bits)
            open_inlet(host, signature);
        inlet->last_seen = signature.bits;
        if (inlet->given.bits == signature.bits)
            ges_find_route(host, message, &inlet->cache);
    }
    return receive(host, aside, message);
}

bool ges_host_send(GesHost *host, GesValue signature, const GesValue *arguments, size_t count,
                   GesValue tags)
{
    GesInlet *inlet = inlet_for(host, signature);
    return GES_LIKELY(inlet->given.bits == signature.bits &&
                      is_plain(host, signature, count, tags) &&
                      send_through(host, inlet, arguments, count)) ||
           import_and_send(host, signature, arguments, count, &tags);
}
