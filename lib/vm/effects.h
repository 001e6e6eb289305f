/* The steps that are too long or too rare to inline. Each runs the machine's current step. */
#ifndef GES_VM_EFFECTS_H
#define GES_VM_EFFECTS_H

#include "vm/vm.h"

/* An operand's value as a reference of the caller's own, moved out of its slot if it dies there. */
GES_INLINE GesValue ges_fetch(GesValue *slots, uint32_t operand)
{
    GesValue *slot = &slots[ges_slot_of(operand)];
    const GesValue value = *slot;
    if (ges_is_counted(value)) {
        if (operand & GES_DIES)
            *slot = GES_NOTHING_VALUE;
        else
            ges_retain_object(ges_object_of(value));
    }
    return value;
}

GES_INLINE void ges_release_slots(GesContext *context, GesValue *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ges_is_counted(slots[i]))
            ges_drop(context, ges_take(&slots[i]));
}

/* Borrows a node's operands into the code's row for them. */
GES_INLINE GesValue *ges_gather(const GesMachine *machine, const GesNode *node)
{
    GesValue *operands = machine->code->operands;
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = machine->slots[ges_slot_of(node->operands[i])];
    return operands;
}

/* Returns whether the host accepted the message. */
bool ges_run_send(GesMachine *machine);
GesValue ges_run_external(GesMachine *machine);
/* An operation on the numeric views of its operands, or one that instruments are watching. */
GesValue ges_run_operation(GesMachine *machine);
/* Returns whether there was an item. */
bool ges_run_unpack(GesMachine *machine);

/* These set the machine's next step and its fuel themselves. */
void ges_run_call(GesMachine *machine);
void ges_run_return(GesMachine *machine);
void ges_run_parse(GesMachine *machine);

GesOutcome ges_interpret(GesMachine *machine);

#endif
