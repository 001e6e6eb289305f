/* The inside of a host. */
#ifndef GES_HOST_HOST_H
#define GES_HOST_HOST_H

#include "value/context.h"
#include "value/heap.h"
#include "vm/vm.h"

/* One load of one program. It outlives its detaching while anything queued still names it. */
typedef struct GesInstance {
    GesCode code;
    GesId id;
    GesValue token; /* each of its recipients holds a reference to this */
    bool failed;
    struct GesInstance *next;
} GesInstance;

/* A handler that is subscribed. As a value it is a list of the fields below, with this after them.
 */
typedef struct GesRecipient {
    GesId id;
    int32_t priority;
    GesInstance *instance; /* NULL for a native handler */
    GesEntry entry;
    void (*handle)(GesCall *call, GesValue message, void *user);
    void *user;
    bool by_name; /* it takes every signature of its name, and a script gets the whole message */
} GesRecipient;

enum {
    GES_RECIPIENT_NAME,
    GES_RECIPIENT_SIGNATURE, /* its identity, as a text */
    GES_RECIPIENT_MATCHING,
    GES_RECIPIENT_WITHOUT,
    GES_RECIPIENT_TOKEN,
    GES_RECIPIENT_FIELDS
};

GES_INLINE GesRecipient *ges_recipient_of(GesValue value)
{
    return (GesRecipient *)(void *)&ges_list_of(value)->items[GES_RECIPIENT_FIELDS];
}

/* Its signature, as observers see it. */
GES_INLINE const char *ges_recipient_name(const GesRecipient *recipient)
{
    const GesValue *fields = (const GesValue *)(const void *)recipient - GES_RECIPIENT_FIELDS;
    return ges_text(&fields[GES_RECIPIENT_SIGNATURE], NULL);
}

/* A message on its way, with the recipients that it had when it was sent. */
typedef struct GesEnvelope {
    GesObject object;
    struct GesEnvelope *next;
    GesValue message;
    GesList *route;  /* holds a reference; NULL for none */
    GesId staged_by; /* the instance whose initialization sent it, or zero */
    GesInstance *initializes;
    bool publish;        /* the sink is still owed it */
    bool local_accepted; /* what that publication will report */
} GesEnvelope;

typedef struct GesQueue {
    GesEnvelope *first, **end;
    size_t count;
} GesQueue;

typedef struct GesTimer {
    int64_t deadline, id;
    GesEnvelope *envelope;
} GesTimer;

/* What an id stands for. The rows are in order of id. */
typedef struct GesRegistration {
    GesId id;
    bool attached;
    bool program;
    bool started;
    GesRunResult start;
    GesFault *fault;
    GesValue recipients; /* a list, while it is attached */
} GesRegistration;

typedef struct GesExtension {
    GesValue id; /* a text */
    GesFunction *function;
    void *user;
} GesExtension;

typedef struct GesKnownRoute {
    GesValue signature, tags;
    GesRouteCache cache;
} GesKnownRoute;

/* A shared signature that the embedder keeps sending. */
typedef struct GesInlet {
    GesValue given, own;
    uint64_t last_seen;
    GesRouteCache cache;
} GesInlet;

enum { GES_KNOWN_ROUTES = 16, GES_INLETS = 8 };

typedef enum GesHostState {
    GES_HOST_LOADING,
    GES_HOST_STARTING,
    GES_HOST_READY,
    GES_HOST_FAILED
} GesHostState;

struct GesHost {
    GesMachine machine;
    GesHostState state;
    bool pumping;
    bool watched;   /* the observer or an instrument wants to hear of each handler */
    bool in_script; /* the machine is running, as against paused */

    GesQueue queue;
    GesQueue deferred; /* publications of an initialization, for the sink */
    GesTimer *timers;  /* a binary heap */
    size_t timer_count, timer_capacity;
    int64_t last_timer_id;

    /* The message being dispatched. */
    GesEnvelope *active;
    uint32_t next_recipient;
    const GesRecipient *recipient; /* its route holds it; NULL between handlers */
    int64_t handler_steps, steps_left;
    GesRunResult result; /* of this pump so far */
    GesRunResult before_initialization;
    GesFault first_fault, initialization_fault;
    int64_t idle_since; /* -1 while there is work */

    GesValue subscribers; /* a map from each message name to its recipients, in order */
    uint64_t generation;  /* changes with them */
    GesKnownRoute routes[GES_KNOWN_ROUTES];
    GesInlet inlets[GES_INLETS];
    GesRegistration *registrations;
    size_t registration_count, registration_capacity;
    GesId last_id;
    GesInstance *instances;
    bool has_detached, has_lingering; /* since the last sweep, and left by it */

    GesExtension *extensions;
    size_t extension_count, extension_capacity;
    const GesExternalType **types;
    size_t type_count, type_capacity;

    GesRunResult start;
    GesObserver observer;
    GesSink sink;
    bool sink_takes_unreceived;
    GesClock clock, idle_clock;
    int64_t seed;
    int64_t given_limits[GES_LIMIT_COUNT];
    size_t sequence_count;
    double sequence[];
};

GES_INLINE GesContext *ges_context_of(GesHost *host)
{
    return &host->machine.context;
}

GES_INLINE const GesAllocator *ges_allocator_of(const GesHost *host)
{
    return &host->machine.context.heap.allocator;
}

/* A call from the embedder may come in the middle of a handler. It has a budget
 * of its own, and what stops it does not stop the handler. */
typedef struct GesAside {
    GesStop stop;
    int64_t work;
} GesAside;

GES_INLINE GesAside ges_step_aside(GesHost *host)
{
    GesContext *context = ges_context_of(host);
    const GesAside aside = {context->stop, context->work};
    context->stop = GES_GOING;
    context->work = INT64_MAX;
    return aside;
}

/* GES_NO_MEMORY if the call was stopped, and else `status`. */
GES_INLINE GesStatus ges_step_back(GesHost *host, GesAside aside, GesStatus status)
{
    GesContext *context = ges_context_of(host);
    const bool stopped = context->stop;
    context->stop = aside.stop;
    context->work = aside.work;
    return stopped ? GES_NO_MEMORY : status;
}

/* ---- subscriptions.c ---- */

/* How a handler is named to observers: "Hit(amount)", or "Hit(*)" for one that takes any Hit. */
GesValue ges_shown_signature(GesContext *context, GesValue signature, bool by_name);
/* Takes the two lists of tags. Nothing after a stop. */
GesValue ges_make_recipient(GesHost *host, const GesRecipient *recipient, GesValue name,
                            GesValue id, GesValue matching, GesValue without);
/* Registers a list of recipients under a new id, all or none. Takes the list. */
GesRegistration *ges_register(GesHost *host, GesValue recipients);
GesRegistration *ges_registration(const GesHost *host, GesId id);
void ges_unregister(GesHost *host, GesRegistration *registration);
/* The recipients of a message as a list that the cache holds, or nothing for none. */
GesValue ges_find_route(GesHost *host, GesValue message, GesRouteCache *cache);
/* Frees each detached instance that nothing names any more. */
void ges_sweep_instances(GesHost *host);
void ges_forget_routes(GesHost *host);

/* ---- queue.c ---- */

GES_INLINE void ges_queue_push(GesQueue *queue, GesEnvelope *envelope)
{
    envelope->next = NULL;
    *queue->end = envelope;
    queue->end = &envelope->next;
    queue->count++;
}

/* The queue is not empty. */
GES_INLINE GesEnvelope *ges_queue_pop(GesQueue *queue)
{
    GesEnvelope *envelope = queue->first;
    queue->first = envelope->next;
    if (!queue->first)
        queue->end = &queue->first;
    queue->count--;
    return envelope;
}

GES_INLINE bool ges_queue_is_full(const GesHost *host)
{
    return (int64_t)(host->queue.count + host->timer_count) >=
           host->machine.context.limits[GES_MAX_QUEUED_MESSAGES_PER_RUN];
}

/* Takes the message. */
GES_INLINE void ges_envelope_fill(GesEnvelope *envelope, GesValue message, GesValue route)
{
    ges_put(&envelope->message, message);
    envelope->route = ges_list_of(ges_retain(route));
    envelope->staged_by = 0;
    envelope->initializes = NULL;
    envelope->publish = envelope->local_accepted = false;
}

GES_INLINE void ges_envelope_free(GesContext *context, GesEnvelope *envelope)
{
    GesList *message = ges_list_of(envelope->message);
    if (GES_LIKELY(message->object.count == 1)) {
        for (uint32_t i = GES_MESSAGE_ARGUMENTS, length = message->length; i < length; i++)
            ges_drop(context, message->items[i]);
        ges_drop(context, message->items[GES_MESSAGE_TAGS]);
        ges_drop_object(context, ges_object_of(message->items[GES_MESSAGE_SIGNATURE]));
        ges_object_free(context, &message->object);
    } else {
        ges_drop_object(context, &message->object);
    }
    if (GES_LIKELY(envelope->route))
        ges_drop_object(context, &envelope->route->object);
    ges_free_pooled(context, &envelope->object, (sizeof *envelope + 15) / 16);
}

/* Holds references to the message and the route. NULL after a stop. */
GesEnvelope *ges_envelope_new(GesHost *host, GesValue message, GesValue route);
void ges_envelope_drop(GesHost *host, GesEnvelope *envelope);
/* Takes the envelope. The id of the timer, or zero after a stop. */
int64_t ges_schedule(GesHost *host, GesEnvelope *envelope, int64_t deadline);
/* Moves the timers that are due to the queue, and offers those that publish to the sink. */
void ges_promote_timers(GesHost *host);
/* Removes what a failed instance sent and what only it would have received; for NULL, everything.
 */
void ges_cancel(GesHost *host, const GesInstance *instance);

/* ---- send.c ---- */

GesSendHook ges_send_from_script;
/* Offers a publication that had to wait to the sink. */
void ges_release_publication(GesHost *host, const GesEnvelope *envelope);

/* ---- report.c ---- */

/* Each adds the running handler and its place. The second also keeps the pump's first failure. */
void ges_report_limit(GesHost *host, const GesLimitEvent *event);
void ges_report_failure(GesHost *host, const GesDiagnostic *diagnostic, bool counts);
const char *ges_handler_name(const GesHost *host);

/* ---- link.c and startup.c ---- */

/* Resolves every import, and reports each that fails. */
GesStatus ges_link_imports(GesHost *host, GesCode *code, const GesLayout *layout, GesArena *scratch,
                           const GesReporter *reporter);
/* Records how the active initialization ended, and releases or cancels what it sent. */
void ges_end_initialization(GesHost *host, GesRunState state);
/* Dispatches the first queued message or goes on with the active one, and gives the budget that is
 * left. */
GesRunState ges_dispatch(GesHost *host, int64_t *budget);
void ges_subtract_counts(GesRunResult *counts, const GesRunResult *less);

GES_INLINE void ges_note_idleness(GesHost *host)
{
    if (host->idle_since < 0 && host->state == GES_HOST_READY && !host->active &&
        !host->queue.first && !host->timer_count)
        host->idle_since = host->idle_clock.now(host->idle_clock.user);
}

#endif
