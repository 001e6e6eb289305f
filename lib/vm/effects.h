/* The steps that are too long or too rare to inline. Each runs the machine's current step. */
#ifndef GES_VM_EFFECTS_H
#define GES_VM_EFFECTS_H

#include "vm/vm.h"

/* An operand's value as a reference of the caller's own, moved out of its slot if it dies there. */
GES_INLINE GesValue ges_fetch(GesValue *slots, uint32_t operand)
{
    GesValue *slot = &slots[ges_slot_of(operand)];
    const GesValue value = ges_load(slot);
    if (ges_is_counted(value)) {
        if (operand & GES_DIES)
            *slot = GES_NOTHING_VALUE;
        else
            ges_retain_object(ges_object_of(value));
    }
    return value;
}

/* The operands that a step puts into a small object, of which there is at least one. */
typedef struct GesRow {
    uint32_t count;
    uint32_t dying; /* a bit for each */
    GesValue *sources[];
} GesRow;

/* An instruction may name one register thousands of times. Such a one pays for its operands. */
GES_INLINE bool ges_is_wide(const GesNode *node)
{
    return node->count > 600;
}

GES_INLINE bool ges_pay_for_width(GesContext *context, const GesNode *node)
{
    return !ges_is_wide(node) || ges_spend(context, 2 * (uint64_t)node->count);
}

/* Borrows a node's operands into the code's row for them. */
GES_INLINE GesValue *ges_gather(const GesMachine *machine, const GesNode *node)
{
    GesValue *operands = machine->operands;
    for (uint32_t i = 0; i < node->count; i++)
        ges_put(&operands[i], ges_load(&machine->slots[ges_slot_of(node->operands[i])]));
    return operands;
}

/* An operation on the numeric views of its operands, or one that instruments are watching. */
GesValue ges_run_operation(GesMachine *machine);
/* Called on a miss of a step's quick case. Its operands are in their slots. */
void ges_retrain(GesStep *step);
/* Sets the machine's next step and its fuel itself. */
void ges_run_parse(GesMachine *machine);

#endif
