/* Running a handler within an allowance of portable instructions. */
#include "value/context.h"
#include "vm/effects.h"

GesOutcome ges_machine_run(GesMachine *machine, int64_t allowance, int64_t *used)
{
    GesOutcome outcome = GES_HANDLER_PAUSED;
    machine->fuel = allowance - machine->ahead + machine->step->clock;
    if (allowance > machine->ahead)
        outcome = ges_interpret(machine);
    /* The instruction that ends or stops a handler counts too. */
    const int64_t remaining =
        machine->fuel - machine->step->clock - (outcome != GES_HANDLER_PAUSED);
    *used = remaining > 0 ? allowance - remaining : allowance;
    machine->ahead = -remaining;
    if (outcome == GES_HANDLER_ENDED) {
        ges_release_slots(&machine->context, &machine->slots[machine->handler->first_slot],
                          machine->handler->slot_count);
        machine->step = NULL;
    }
    if (GES_UNLIKELY(machine->instruments.slice_finished))
        machine->instruments.slice_finished(machine->instruments.user);
    return outcome;
}

void ges_machine_abandon(GesMachine *machine)
{
    if (machine->step)
        ges_release_slots(&machine->context, machine->slots, machine->code->flow.frame_slots);
    ges_store(&machine->context, &machine->suspended, GES_NOTHING_VALUE);
    machine->step = NULL;
}

GesLocation ges_machine_location(const GesMachine *machine)
{
    return machine->step ? ges_program_locate(machine->code->program, machine->step->node->address)
                         : (GesLocation){0};
}
