/* The interpreter's loop. Each kind of step is inlined once and ends in its own jump to the next.
 */
#include "vm/full_steps.h"
#include "vm/kinds.h"
#include "vm/quick_steps.h"
#include "vm/spatial_steps.h"

/* Labels as values are a GNU extension. Define GES_SWITCH_DISPATCH to do without. */
#ifdef GES_SWITCH_DISPATCH
#define CASE(name) case GES_STEP_##name:
#define DISPATCH(to)   \
    do {               \
        kind = (to);   \
        goto dispatch; \
    } while (0)
#define DISPATCH_NEXT() DISPATCH(run.step->kind)
#else
#define CASE(name) run_##name:
#define DISPATCH(to)      \
    do {                  \
        goto *labels[to]; \
    } while (0)
/* Naming the fuel and the machine at each jump keeps them in registers. */
#define DISPATCH_NEXT()                                  \
    do {                                                 \
        __asm__("" : : "r"(run.fuel), "r"(run.machine)); \
        goto *run.step->code;                            \
    } while (0)
#endif

#define FOLLOW(next)                       \
    if (GES_UNLIKELY((next) == NOT_QUICK)) \
        DISPATCH(run.step->fallback);      \
    if (GES_UNLIKELY((next) == IN_FULL))   \
        DISPATCH(run.step->full);          \
    if (GES_UNLIKELY((next) == LEAVE))     \
        goto leave;                        \
    DISPATCH_NEXT()

GES_INLINE Run *linked(Run *run, Link link)
{
    run->link = link;
    return run;
}

/* The second of two fused steps needs its operand in its slot after all. */
__attribute__((noinline)) static void store_passed(GesContext *context, GesValue *place,
                                                   GesValue passed)
{
    ges_store(context, place, ges_retain(passed));
}

/* GCC would merge the steps' like endings, and the processor could no longer tell their jumps
 * apart. */
#ifndef __clang__
__attribute__((optimize("no-crossjumping", "no-tree-tail-merge", "no-gcse")))
#endif
void ges_interpret(GesMachine *machine)
{
    Run run = {.step = machine->step, .fuel = machine->fuel, .machine = machine};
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
#define FUSED(first, second, side) &&run_##first##_into_##second##_##side,
#include "vm/steps.def"
    };
    if (GES_UNLIKELY(!run.step->code))
        ges_thread_steps(machine->code, labels);
    DISPATCH_NEXT();
#endif
    {
#define FULL(name)                                         \
    CASE(name) next = step_##name(linked(&run, UNLINKED)); \
    FOLLOW(next);
#define QUICK FULL
#define PAIR(first, second)                                                  \
    CASE(first##_then_##second) next = step_##first(linked(&run, UNLINKED)); \
    if (GES_LIKELY(next == ONWARD))                                          \
        next = step_##second(&run);                                          \
    FOLLOW(next);
#define FUSED(first, second, side)                                                   \
    CASE(first##_into_##second##_##side) next = step_##first(linked(&run, PASSING)); \
    if (GES_LIKELY(next == ONWARD)) {                                                \
        next = step_##second(linked(&run, AS_##side));                               \
        if (GES_UNLIKELY(next == NOT_QUICK))                                         \
            store_passed(context_of(&run), run.step[-1].result,                      \
                         (GesValue){run.passed.tag, run.passed.bits});               \
    }                                                                                \
    FOLLOW(next);
#include "vm/steps.def"
    }

leave:
    machine->step = run.step;
    machine->fuel = run.fuel;
}
