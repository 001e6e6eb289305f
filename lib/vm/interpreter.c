/* The interpreter's loop. Each kind of step is inlined once and ends in its own jump to the next.
 */
#include "vm/full_steps.h"
#include "vm/kinds.h"
#include "vm/quick_steps.h"

/* Labels as values are a GNU extension. Define GES_SWITCH_DISPATCH to do without. */
#ifdef GES_SWITCH_DISPATCH
#define CASE(name) case GES_STEP_##name:
#define DISPATCH(to)   \
    do {               \
        kind = (to);   \
        goto dispatch; \
    } while (0)
#else
#define CASE(name) run_##name:
#define DISPATCH(to) goto *labels[to]
#endif

#define FOLLOW(next)                       \
    if (GES_UNLIKELY((next) == NOT_QUICK)) \
        DISPATCH(run.step->full);          \
    if (GES_UNLIKELY((next) == LEAVE))     \
        goto leave;                        \
    DISPATCH(run.step->kind)

GesOutcome ges_interpret(GesMachine *machine)
{
    Run run = {machine->step, (char *)machine->slots, machine->fuel, machine};
    Next next = ONWARD;
#ifdef GES_SWITCH_DISPATCH
    unsigned kind = run.step->kind;
dispatch:
    switch (kind)
#else
    static const void *const labels[GES_STEP_KINDS] = {
#define FULL(name) &&run_##name,
#define QUICK FULL
#define PAIR(first, second) &&run_##first##_then_##second,
#include "vm/steps.def"
    };
    DISPATCH(run.step->kind);
#endif
    {
#define FULL(name)                       \
    CASE(name) next = step_##name(&run); \
    FOLLOW(next);
#define QUICK FULL
#define PAIR(first, second)                                \
    CASE(first##_then_##second) next = step_##first(&run); \
    if (GES_LIKELY(next == ONWARD))                        \
        next = step_##second(&run);                        \
    FOLLOW(next);
#include "vm/steps.def"
    }

leave:
    machine->step = run.step;
    machine->fuel = run.fuel;
    if (machine->context.stop)
        return GES_HANDLER_STOPPED;
    return run.step->full == GES_STEP_end && run.fuel > run.step->clock ? GES_HANDLER_ENDED
                                                                        : GES_HANDLER_PAUSED;
}
