/* A handler that has stopped or paused. */
#include "value/context.h"
#include "vm/effects.h"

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
