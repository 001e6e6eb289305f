/* The virtual machine's state, and the steps that it runs. */
#ifndef GES_NATIVE_MACHINE_H
#define GES_NATIVE_MACHINE_H

#include <ges/native/message.h>
#include <ges/native/quick.h>

/* The recipients that a send last had. They hold while the host's generation is the same. */
typedef struct GesRouteCache {
    GesValue route;
    uint64_t generation;
} GesRouteCache;

typedef struct GesSendSite {
    bool fixed;     /* its signature and tags are constants */
    bool plain;     /* and it has no delay */
    unsigned flags; /* for the hook */
    GesValue tags;
    GesRouteCache cache;
} GesSendSite;

struct GesStep;
struct GesMachine;

/* What runs a kind of step. It gives the code to go on with, or NULL once the handler has left. */
typedef struct GesOnward GesOnward;
typedef GesOnward GesStepCode(struct GesStep *step, struct GesMachine *machine);
struct GesOnward {
    GesStepCode *code;
};

/* One node of the flow, made ready for the interpreter. */
typedef struct GesStep {
    GesStepCode *code;               /* runs it quickly, and perhaps with the step after it */
    GesValue *result, *left, *right; /* slots, or NULL */
    struct GesStep *target;
    int64_t toll;
    union {
        GesMemberCache member;
        struct {
            uint64_t inverse, divisor;
        } division;
        uint64_t kinds; /* that a cast leaves as they are */
        struct {
            const struct GesRow *row; /* for a list, a map or a message, or NULL */
            GesSendSite *site;
        };
        GesValue *third;
        uint32_t expected; /* how many items a builder will probably get */
        uint32_t *lesson;  /* for finishing one: that of the step that made it, or NULL */
    };
    int32_t clock;
    uint8_t single;   /* the kind that runs it alone */
    uint8_t full;     /* and whatever its operands */
    uint8_t fallback; /* where a miss goes: to that, or first to be retrained */
    uint8_t tries;
    bool sense; /* a test jumps when it has this truth */
    bool negated;
    bool takes; /* the operand that it stores is not read again */
    uint8_t axis;
    uint32_t unit;
    const struct GesOperation *operation;
    const struct GesNode *node;
} GesStep;

enum { GES_SEND_PUBLISH = 1, GES_SEND_ANSWERS = 2 };

/* Takes the message. `delay` is in microseconds, and `cache` may be NULL. */
typedef bool GesSendHook(GesHost *host, GesValue message, unsigned flags, int64_t delay,
                         GesRouteCache *cache);

typedef struct GesMachine {
    GesContext context;
    struct GesCode *code;
    GesStep *steps; /* these three are the code's */
    GesValue *slots, *operands;
    GesStep *step; /* the next to run, or NULL if no handler is under way */
    int64_t fuel;
    int64_t ahead; /* instructions that were run before any budget paid for them */
    const struct GesEntry *handler;
    const char *handler_name;
    GesValue suspended; /* a list with the frames of each `parse` that awaits a constructor */
    GesSendHook *send;
    GesObject *replaced; /* by the last step, and still to be dropped */
    GesStepCode *after_drop;
    GesInstruments instruments;
} GesMachine;

/* Tells the step that made a builder how many items it got. */
GES_INLINE void ges_learn_length(uint32_t *expected, GesValue built)
{
    enum { MOST_EXPECTED = 127 };
    const uint32_t length = ges_kind_of(built) == GES_LIST ? ges_list_of(built)->length
                                                           : ges_map_of(built)->shape->length;
    if (GES_LIKELY(expected) && length != *expected)
        *expected = length > MOST_EXPECTED ? MOST_EXPECTED
                    : length > *expected   ? length
                                           : (*expected + length) / 2;
}

/* Begins the message of a plain send, if a block is at hand. */
GES_INLINE bool ges_quick_message(GesContext *context, const GesSendSite *site, GesValue signature,
                                  size_t count, GesValue *message)
{
    GesList *block = GES_LIKELY(site->plain)
                         ? ges_reuse_block(context, ges_message_size(count), GES_LAYOUT_LIST)
                         : NULL;
    *message = ges_open_message(block, signature, ges_load(&site->tags), count);
    return block != NULL;
}

GES_INLINE bool ges_quick_send(GesMachine *machine, GesSendSite *site, GesValue message)
{
    return machine->send(machine->context.host, message, site->flags, 0, &site->cache);
}

/* Each runs the machine's current step, with its operands in their slots. The
 * first says whether the host accepted the message, and the second whether there was an item. */
bool ges_run_send(GesMachine *machine);
bool ges_run_unpack(GesMachine *machine);
GesValue ges_run_external(GesMachine *machine);
GesValue ges_run_finish(GesMachine *machine);
/* These two set its next step and its fuel themselves. */
void ges_run_call(GesMachine *machine);
void ges_run_return(GesMachine *machine);

#endif
