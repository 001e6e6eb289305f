/* The virtual machine as the host sees it: translate a program once, then run its handlers. */
#ifndef GES_VM_VM_H
#define GES_VM_VM_H

#include <ges/native.h>

#include "analysis/flow.h"
#include "vm/kinds.h"

/* What an extension or an external constructor was linked to. */
typedef struct GesImport {
    GesFunction *function;
    void *user;
    const char *symbol;
    const GesExternalType *type;       /* for a constructor, with */
    const GesConstructor *constructor; /* its parameters, */
    const uint32_t *arguments;         /* and which argument each of them is */
} GesImport;

/* A program as one host runs it. */
typedef struct GesCode {
    GesArena arena; /* holds all of this */
    GesProgram *program;
    const GesNativeProgram *native; /* or NULL */
    GesFlow flow;
    GesStep *steps;     /* one for each node */
    GesValue *slots;    /* the frames, then the constants */
    GesImport *imports; /* by binding; the host fills them in */
    /* Room for the operands of any one node. */
    GesValue *operands;
    const void *const *labels; /* of each kind of step, once the interpreter has run */
} GesCode;

/* `*code` has its arena and is otherwise zero. It is to be dropped whatever the outcome. */
bool ges_translate(GesMachine *machine, const GesLayout *layout, GesCode *code);
/* Hands over to generated code at each entry. False if it was not made from this flow. */
bool ges_attach_native(GesCode *code, const GesNativeProgram *native);
void ges_thread_steps(GesCode *code, const void *const *labels);
/* Joins a step with its neighbours again, after its kind has changed. */
void ges_rejoin(GesCode *code, GesStep *step);
void ges_code_drop(GesContext *context, GesCode *code);

typedef enum GesOutcome { GES_HANDLER_ENDED, GES_HANDLER_PAUSED, GES_HANDLER_STOPPED } GesOutcome;

/* Makes a handler the one under way, and gives the slots for its arguments, which hold no
 * references. */
GES_INLINE GesValue *ges_machine_begin(GesMachine *machine, GesCode *code,
                                       const GesFlowUnit *handler)
{
    machine->code = code;
    machine->steps = code->steps;
    machine->slots = code->slots;
    machine->operands = code->operands;
    machine->handler = handler;
    machine->step = &code->steps[handler->first_node];
    machine->ahead = machine->step->clock;
    return &code->slots[handler->first_slot + 1];
}

/* Runs steps from the machine's own until it pauses, stops or ends. */
void ges_interpret(GesMachine *machine);

GES_INLINE bool ges_can_go_on(const GesMachine *machine)
{
    return !machine->context.stop && machine->fuel > machine->step->clock;
}

/* Runs up to `allowance` portable instructions, and says how many. Generated code that runs a
 * handler to its end leaves nothing in the slots. */
GES_INLINE GesOutcome ges_machine_run(GesMachine *machine, int64_t allowance, int64_t *used)
{
    machine->fuel = allowance - machine->ahead + machine->step->clock;
    const bool native = machine->step->kind == GES_STEP_native &&
                        machine->step == &machine->steps[machine->handler->first_node] &&
                        ges_can_go_on(machine);
    if (native)
        machine->code->native->units[machine->step->unit](machine);
    const bool interprets =
        ges_can_go_on(machine) && !(native && machine->step->full == GES_STEP_end);
    if (interprets)
        ges_interpret(machine);
    const GesOutcome outcome =
        GES_UNLIKELY(machine->context.stop) ? GES_HANDLER_STOPPED
        : GES_LIKELY(machine->step->full == GES_STEP_end && ges_can_go_on(machine))
            ? GES_HANDLER_ENDED
            : GES_HANDLER_PAUSED;
    /* The instruction that ends or stops a handler counts too. */
    const int64_t remaining =
        machine->fuel - machine->step->clock - (outcome != GES_HANDLER_PAUSED);
    *used = remaining > 0 ? allowance - remaining : allowance;
    machine->ahead = -remaining;
    if (outcome == GES_HANDLER_ENDED) {
        if (interprets)
            ges_release_slots(&machine->context, &machine->slots[machine->handler->first_slot],
                              machine->handler->slot_count);
        machine->step = NULL;
    }
    if (GES_UNLIKELY(machine->instruments.slice_finished))
        machine->instruments.slice_finished(machine->instruments.user);
    return outcome;
}

/* Abandons the handler under way, and frees what it held. */
void ges_machine_abandon(GesMachine *machine);
GesLocation ges_machine_location(const GesMachine *machine);

#endif
