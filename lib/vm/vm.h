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
} GesCode;

/* `*code` has its arena and is otherwise zero. It is to be dropped whatever the outcome. */
bool ges_translate(GesMachine *machine, const GesLayout *layout, GesCode *code);
/* Hands over to generated code at each entry. False if it was not made from this flow. */
bool ges_attach_native(GesCode *code, const GesNativeProgram *native);
/* Joins a step with its neighbours again, after its kind has changed. */
void ges_rejoin(GesStep *step);
void ges_code_drop(GesMachine *machine, GesCode *code);

typedef enum GesOutcome { GES_HANDLER_ENDED, GES_HANDLER_PAUSED, GES_HANDLER_STOPPED } GesOutcome;

/* What beginning a handler takes, in one place. */
typedef struct GesEntry {
    GesCode *code;
    GesStep *step;
    GesNativeUnit *native; /* or NULL */
    GesValue *arguments;   /* and its other slots, which hold no references between its runs */
    uint32_t argument_count, slot_count;
} GesEntry;

GesEntry ges_entry_of(GesCode *code, uint32_t binding);

extern GesStepCode *const ges_step_codes[GES_STEP_KINDS];

/* Runs steps from the machine's own until it pauses, stops or ends. */
GES_INLINE void ges_interpret(GesMachine *machine)
{
    GesStepCode *code = machine->step->code;
    do
        code = code(machine->step, machine).code;
    while (GES_UNLIKELY(code));
}

GES_INLINE bool ges_can_go_on(const GesMachine *machine)
{
    return !machine->context.stop && machine->fuel > machine->step->clock;
}

/* The instruction that ends or stops a handler counts too. */
GES_INLINE GesOutcome ges_machine_settle(GesMachine *machine, bool interpreted, int64_t allowance,
                                         int64_t *used)
{
    const int64_t remaining = machine->fuel - machine->step->clock;
    GesOutcome outcome = GES_HANDLER_ENDED;
    if (GES_LIKELY(machine->step->full == GES_STEP_end && ges_can_go_on(machine))) {
        *used = allowance - (remaining - 1);
        if (interpreted)
            ges_release_slots(&machine->context, machine->handler->arguments,
                              machine->handler->slot_count);
        machine->step = NULL;
    } else {
        outcome = machine->context.stop ? GES_HANDLER_STOPPED : GES_HANDLER_PAUSED;
        machine->ahead = (outcome == GES_HANDLER_STOPPED) - remaining;
        *used = machine->ahead < 0 ? allowance + machine->ahead : allowance;
    }
    if (GES_UNLIKELY(machine->instruments.slice_finished))
        machine->instruments.slice_finished(machine->instruments.user);
    return outcome;
}

/* Each runs up to `allowance` portable instructions, and says how many. The first begins a handler
 * whose arguments are in place. Generated code that ends one leaves nothing in its slots. */
GES_INLINE GesOutcome ges_machine_begin(GesMachine *machine, const GesEntry *handler,
                                        int64_t allowance, int64_t *used)
{
    GesCode *code = handler->code;
    if (GES_UNLIKELY(machine->code != code)) {
        machine->code = code;
        machine->steps = code->steps;
        machine->slots = code->slots;
        machine->operands = code->operands;
    }
    machine->handler = handler;
    machine->step = handler->step;
    machine->fuel = allowance;
    if (handler->native) {
        handler->native(machine);
        if (GES_LIKELY(machine->step->full == GES_STEP_end) || !ges_can_go_on(machine))
            return ges_machine_settle(machine, false, allowance, used);
    }
    ges_interpret(machine);
    return ges_machine_settle(machine, true, allowance, used);
}

GES_INLINE GesOutcome ges_machine_resume(GesMachine *machine, int64_t allowance, int64_t *used)
{
    machine->fuel = allowance - machine->ahead + machine->step->clock;
    if (ges_can_go_on(machine))
        ges_interpret(machine);
    return ges_machine_settle(machine, true, allowance, used);
}

/* Abandons the handler under way, and frees what it held. */
void ges_machine_abandon(GesMachine *machine);
GesLocation ges_machine_location(const GesMachine *machine);

#endif
