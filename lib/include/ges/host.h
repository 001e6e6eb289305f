/* The host: one queue of messages, the programs and native handlers that
 * receive them, a random stream, a clock and limits.
 *
 * Make a host, define what the game provides, load programs and start it. Then
 * send it messages and pump it. Nothing runs except inside a start or a pump.
 */
#ifndef GES_HOST_H
#define GES_HOST_H

#include <ges/external.h>
#include <ges/program.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Limits. Zero or less switches one off, except where noted. ---- */

typedef enum GesLimit {
    GES_MAX_PROCESSED_EVENTS_PER_RUN,
    GES_MAX_QUEUED_MESSAGES_PER_RUN,
    GES_MAX_EXECUTION_STEPS,
    GES_MAX_REGISTER_VALUES, /* zero or less means the default */
    GES_MAX_LOOP_ITERATIONS,
    GES_MAX_CALL_DEPTH,         /* zero allows no calls */
    GES_MAX_RANDOM_SCOPE_DEPTH, /* 0 to 65535; zero allows no scopes */
    GES_MAX_RANGE_ITEMS,
    GES_MAX_GENERATED_COLLECTION_ITEMS,
    GES_MAX_DICE_COUNT,
    GES_MAX_DICE_SIDES,
    /* The rest are this implementation's own. */
    GES_MAX_MEMORY_BYTES, /* all values in the host, those in waiting messages too */
    GES_MAX_WORK,         /* items and bytes visited inside one handler's instructions */
    GES_LIMIT_COUNT
} GesLimit;

/* The stable name, such as "MaxExecutionSteps", and the default. */
const char *ges_limit_name(GesLimit limit);
int64_t ges_limit_default(GesLimit limit);

/* A limit was reached. Besides those above, `parse` has "MaxLiteralInputScalars",
 * "MaxLiteralDepth" and "MaxLiteralItems", and values have "MaxValueDepth". */
typedef struct GesLimitEvent {
    const char *name;
    const char *detail;
    int64_t limit;
    bool stopped; /* false if the handler goes on with an empty result or a dropped send */
    const char *program_name; /* NULL where no script was running */
    const char *handler_name; /* NULL where no handler was running */
    GesLocation location;
} GesLimitEvent;

/* ---- Watching. Each callback is optional, and none may change the host. ---- */

typedef struct GesObserver {
    void (*emitted)(void *user, GesValue message, bool accepted);
    void (*published)(void *user, GesValue message, GesPublishResult result);
    /* Around each handler. `signature` is the handler's own, such as "Hit(amount)". */
    void (*dispatch_started)(void *user, GesValue message, const char *signature);
    void (*dispatch_completed)(void *user, GesValue message, const char *signature);
    void (*limit_reached)(void *user, const GesLimitEvent *event);
    void (*error)(void *user, const GesDiagnostic *diagnostic);
    /* A delayed send was accepted, or was dropped before it fell due. */
    void (*scheduled)(void *user, GesValue message, int64_t id, int64_t deadline, bool publish);
    void (*discarded)(void *user, int64_t id);
    void *user;
} GesObserver;

/* An instruction gave `nothing` although each of its operands was present. */
typedef struct GesNothingEvent {
    const GesProgram *program;
    uint32_t address;
    const char *operation; /* the opcode's name */
    const char *member;    /* the name that MemberAccess asked for, or NULL */
    const GesValue *operands;
    size_t operand_count;
    const char *handler_name;
} GesNothingEvent;

/* With any of these set, scripts run one instruction at a time, unoptimized
 * and without native code. With none set they cost nothing. */
typedef struct GesInstruments {
    void (*instruction)(void *user, const GesProgram *program, uint32_t address);
    void (*slice_finished)(void *user); /* a script finished, paused or was stopped */
    void (*nothing)(void *user, const GesNothingEvent *event);
    void *user;
} GesInstruments;

/* ---- Making a host ---- */

typedef enum GesSinkAnswer { GES_SINK_REJECTED, GES_SINK_ACCEPTED, GES_SINK_FAILED } GesSinkAnswer;

/* Where published messages go, after the host's own queue. */
typedef struct GesSink {
    GesSinkAnswer (*publish)(void *user, GesValue message);
    void *user;
} GesSink;

/* Whole microseconds, never negative and never going back. */
typedef struct GesClock {
    int64_t (*now)(void *user);
    void *user;
} GesClock;

typedef struct GesHostOptions {
    const GesAllocator *allocator;
    int64_t limits[GES_LIMIT_COUNT];
    bool seeded; /* if false, the seed comes from the operating system */
    int64_t seed;
    const double *sequence; /* for tests: draws to give before the seeded ones */
    size_t sequence_count;
    GesClock clock; /* the system's monotonic clock if unset */
    GesSink sink;
    bool sink_takes_unreceived; /* an emit that nobody receives is published instead */
    GesObserver observer;
    GesInstruments instruments;
} GesHostOptions;

/* The default limits, and nothing else set. */
GesHostOptions ges_host_defaults(void);

/* `options` is copied, and may be NULL for the defaults. */
GesStatus ges_host_new(const GesHostOptions *options, GesHost **host);
/* Drops whatever is queued or paused. Not to be called from one of the host's callbacks. */
void ges_host_release(GesHost *host);

int64_t ges_host_limit(const GesHost *host, GesLimit limit);
/* The seed in use, with which a run can be repeated, and whether anything has drawn from it. */
int64_t ges_host_seed(const GesHost *host);
bool ges_host_drew_random(const GesHost *host);
/* The bytes that count against GES_MAX_MEMORY_BYTES now. */
size_t ges_host_memory(const GesHost *host);

/* ---- What the game provides. Define it before loading the programs that use it. ---- */

/* `signature` is spelt "combat.damage(base, multiplier)" or "clock.now()".
 * "math.max(...)" takes any number of unlabelled arguments. */
GesStatus ges_host_define_extension(GesHost *host, const char *signature, GesFunction *function,
                                    void *user);
GesStatus ges_host_define_type(GesHost *host, const GesExternalType *type);

/* Names one subscription or one loaded program. It is never zero and never reused. */
typedef uint64_t GesId;

typedef struct GesSubscription {
    /* "Hit(target, amount)" for that signature, or "Hit" for every message of
     * that name. "undeliverable" receives what nothing else does. */
    const char *message;
    void (*handle)(GesCall *call, GesValue message, void *user);
    void *user;
    int32_t priority;            /* higher runs first; then the earlier registered */
    const char *const *matching; /* tags that must all be there: NULL, or ended by NULL */
    const char *const *without;  /* tags of which none may be there */
} GesSubscription;

/* Recipients are fixed when a message is queued, so these two change only later
 * messages. `id` may be NULL. Removing returns true the first time only. */
GesStatus ges_host_subscribe(GesHost *host, const GesSubscription *subscription, GesId *id);
bool ges_host_remove(GesHost *host, GesId id);
bool ges_host_is_attached(const GesHost *host, GesId id);

/* What has been defined and subscribed, from index 0 until NULL. */
const char *ges_host_extension_at(const GesHost *host, size_t index);
const GesExternalType *ges_host_type_at(const GesHost *host, size_t index);
const char *ges_host_subscription_at(const GesHost *host, size_t index);

/* ---- Programs ---- */

/* A program compiled to C by `ges-link --emit-c`. */
typedef struct GesNative GesNative;

typedef struct GesLoadOptions {
    int32_t priority;
    /* Generated code for this program, alone or among that of a bundle. It must
     * outlive the host. Code made for another program or release fails the load. */
    const GesNative *native;
} GesLoadOptions;

/* Validates and links a program, keeps it, and queues its initialization. Every
 * failed import is reported at each of its call sites, and a failure leaves the
 * host as it was. ges_host_remove() detaches it. `options` and `id` may be NULL.
 * Not allowed from an extension or during the start. */
GesStatus ges_host_load(GesHost *host, const GesProgram *program, const GesLoadOptions *options,
                        const GesReporter *reporter, GesId *id);

/* ---- Running ---- */

typedef enum GesRunState {
    GES_RUN_COMPLETED,     /* no work is left; from a start, the host is ready */
    GES_RUN_PAUSED,        /* the frame's budget is spent */
    GES_RUN_WAITING,       /* only delayed messages are left */
    GES_RUN_LIMIT_REACHED, /* the rest of the work stays queued */
    GES_RUN_ERROR,         /* a handler failed, and the others ran */
    GES_RUN_REFUSED        /* not started, called from a callback, or given no budget */
} GesRunState;

typedef struct GesRunResult {
    GesRunState state;
    int64_t opcodes, processed, emitted, published;
    /* The first failure, or NULL. From a pump it lasts until the next pump, and
     * from an initialization as long as the host. */
    const GesDiagnostic *diagnostic;
} GesRunResult;

/* Runs the initialization of every program loaded so far, and nothing else. If
 * one fails the host never becomes ready. A second call repeats the answer. */
GesRunResult ges_host_start(GesHost *host);
bool ges_host_is_ready(const GesHost *host);
/* How one program's initialization ended. False while it has not. */
bool ges_host_start_result(const GesHost *host, GesId id, GesRunResult *result);

/* Queues a message. False if the host is not ready, nobody receives it, or there is no room. */
bool ges_host_receive(GesHost *host, GesValue message);
/* The same from the parts that ges_new_message() takes, and with no allocation once warm. */
bool ges_host_send(GesHost *host, GesValue signature, const GesValue *arguments, size_t count,
                   GesValue tags);

/* Dispatches until no runnable work is left or a limit is reached. Never waits. */
GesRunResult ges_host_run(GesHost *host);
/* The same, but pauses after `budget` opcodes; the next pump resumes there. */
GesRunResult ges_host_run_frame(GesHost *host, int64_t budget);

bool ges_host_is_idle(const GesHost *host);
/* Queued and delayed messages, not counting the one being dispatched. */
size_t ges_host_pending(const GesHost *host);
/* The messages that a pump would find now: queued, partly dispatched, or delayed and due. */
size_t ges_host_runnable(const GesHost *host);
/* Microseconds until the next delayed message, or -1 if there is none. */
int64_t ges_host_next_delay(const GesHost *host);
/* Microseconds for which a ready host has had no work, or -1 if it has some.
 * On the default clock, it goes up in steps of the system's tick, a few milliseconds. */
int64_t ges_host_idle_duration(GesHost *host);

#ifdef __cplusplus
}
#endif

#endif
