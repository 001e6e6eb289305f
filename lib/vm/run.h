/* The interpreter's registers, and the moves that its steps share. */
#ifndef GES_VM_RUN_H
#define GES_VM_RUN_H

#include "vm/effects.h"

typedef enum Link { UNLINKED, PASSING, AS_LEFT, AS_RIGHT } Link;

/* Everything that takes a Run is inlined, so it lives in machine registers. */
typedef struct Run {
    GesStep *step;
    GesMachine *machine;
    /* Between two fused steps, the first one's result is borrowed here and never
     * stored. `link` is a constant wherever it is read, so it costs nothing. */
    GesValue passed;
    Link link;
    bool owned;    /* `passed` is a reference, and not borrowed */
    bool narrow;   /* a constant too: only the commonest operands are handled, in fewer registers */
    bool replaced; /* the machine has an object to drop before the next step */
} Run;

typedef enum Next {
    ONWARD,     /* to the following step */
    ELSEWHERE,  /* to wherever `step` now points */
    NOT_QUICK,  /* nothing has been done */
    TOO_NARROW, /* nor has it, but the wide form of the step may do it */
    IN_FULL,    /* nor has it, and only the full kind is left to try */
    LEAVE       /* paused, stopped or ended */
} Next;

GES_INLINE GesContext *context_of(const Run *run)
{
    return &run->machine->context;
}

/* Unlike ges_load(), this lets the compiler see that two reads agree. */
GES_INLINE GesValue peek(const GesValue *slot)
{
    return (GesValue){slot->tag, slot->bits};
}

GES_INLINE GesValue left(const Run *run)
{
    return run->link == AS_LEFT ? run->passed : peek(run->step->left);
}

GES_INLINE GesValue right(const Run *run)
{
    return run->link == AS_RIGHT ? run->passed : peek(run->step->right);
}

/* An operand as a reference of the step's own. */
GES_INLINE GesValue claim(const Run *run, GesValue *slot)
{
    const GesValue value = ges_load(slot);
    if (ges_is_counted(value)) {
        if (run->step->takes)
            *slot = GES_NOTHING_VALUE;
        else
            ges_retain_object(ges_object_of(value));
    }
    return value;
}

/* At most one object may lose its last holder in a step. */
GES_INLINE void store_in(Run *run, GesValue *slot, GesValue value)
{
    if (GES_UNLIKELY(ges_is_counted(*slot))) {
        GesObject *old = ges_object_of(*slot);
        if (old->count > 1) {
            old->count--;
        } else {
            run->machine->replaced = old;
            run->replaced = true;
        }
    }
    ges_put(slot, value);
}

GES_INLINE void store(Run *run, GesValue value)
{
    store_in(run, run->step->result, value);
}

/* Puts the row of a step that has one into places of a new object. */
GES_INLINE void fill(const Run *run, GesValue made, GesValue *places)
{
    const GesRow *row = run->step->row;
    for (size_t i = row->count; i-- > 0;) {
        GesValue *source = row->sources[i];
        const GesValue value = ges_load(source);
        ges_put_part(ges_object_of(made), &places[i], value);
        if (!ges_is_counted(value))
            continue;
        if (row->dying >> i & 1)
            *source = GES_NOTHING_VALUE;
        else
            ges_retain_object(ges_object_of(value));
    }
}

GES_INLINE Next onward(Run *run)
{
    run->step++;
    return ONWARD;
}

/* The step's result is a value that is not counted, or a reference of its own. */
GES_INLINE Next give(Run *run, GesValue value)
{
    if (run->link == PASSING)
        run->passed = value;
    else
        store(run, value);
    return onward(run);
}

GES_INLINE Next lend(Run *run, GesValue borrowed)
{
    return give(run, run->link == PASSING ? borrowed : ges_retain(borrowed));
}

/* Every loop has a jump, so this check bounds how far a handler runs ahead of its budget. */
GES_INLINE Next jump(Run *run)
{
    const GesStep *from = run->step;
    run->step = from->target;
    return GES_UNLIKELY((run->machine->fuel += from->toll) < 0) ? LEAVE : ELSEWHERE;
}

GES_INLINE Next jump_if(Run *run, bool condition)
{
    return condition ? jump(run) : onward(run);
}

/* Whether the budget covers the step. If so, the machine is told where it is, for what it may
 * report. */
GES_INLINE bool may_run(const Run *run)
{
    run->machine->step = run->step;
    return GES_LIKELY(run->machine->fuel > run->step->clock);
}

#endif
