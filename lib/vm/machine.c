/* Where a handler begins, and one that has stopped or paused. */
#include "value/context.h"
#include "vm/effects.h"

GesEntry ges_entry_of(GesCode *code, uint32_t binding)
{
    const uint32_t index = code->flow.unit_of_binding[binding];
    const GesFlowUnit *unit = &code->flow.units[index];
    return (GesEntry){.code = code,
                      .step = &code->steps[unit->first_node],
                      .native = code->native ? code->native->units[index] : NULL,
                      .arguments = &code->slots[unit->first_slot + 1],
                      .argument_count = unit->argument_count,
                      .slot_count = unit->slot_count - 1};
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
