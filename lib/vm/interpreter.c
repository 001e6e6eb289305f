/* The interpreter. Each kind of step is a function that ends by going to the next step's. */
#include "value/heap.h"
#include "vm/full_steps.h"
#include "vm/kinds.h"
#include "vm/quick_steps.h"
#include "vm/spatial_steps.h"

/* Where the compiler is known to make tail calls, going is a jump. Elsewhere, and under
 * GES_PORTABLE_DISPATCH, each step returns the next to a loop. */
#if defined(GES_PORTABLE_DISPATCH) || defined(GES_SANITIZED) || \
    !(defined(__x86_64__) || defined(__aarch64__))
#elif __has_attribute(musttail)
#define TAIL_CALL __attribute__((musttail)) return
#elif defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    __GNUC__ >= 10
#define TAIL_CALL return
#endif

#ifdef TAIL_CALL
#define GO(to) TAIL_CALL(to)(run.step, machine)
#else
#define GO(to) return park(&run, to)
#endif

/* GCC makes them only from -O2. It would also merge a step's like endings, and the processor could
 * no longer tell their jumps apart. */
#ifdef __clang__
#define STEP_OPTIONS noinline
#else
#define STEP_OPTIONS                                                                     \
    noinline, optimize("O2", "optimize-sibling-calls", "no-crossjumping", "no-tree-pre", \
                       "no-code-hoisting", "rename-registers", "web", "no-tree-tail-merge")
#endif

#define STEP(name)                                                                  \
    __attribute__((STEP_OPTIONS, aligned(32))) static GesOnward name(GesStep *step, \
                                                                     GesMachine *machine)

GES_INLINE Run begin(GesStep *step, GesMachine *machine, bool narrow)
{
    return (Run){.step = step, .machine = machine, .narrow = narrow};
}

GES_INLINE GesOnward park(const Run *run, GesStepCode *next)
{
    run->machine->step = run->step;
    return (GesOnward){next};
}

STEP(leave)
{
    const Run run = begin(step, machine, false);
    return park(&run, NULL);
}

/* A step leaves this call to be made after it, so that it needs no frame of its own. */
STEP(drop_and_turn_aside)
{
    const Run run = begin(step, machine, false);
    ges_drop_slowly(&machine->context, machine->replaced);
    GO(machine->after_drop);
}

STEP(drop_and_go_on)
{
    const Run run = begin(step, machine, false);
    if (ges_free_if_flat(&machine->context, machine->replaced))
        GO(step->code);
    machine->after_drop = step->code;
    GO(drop_and_turn_aside);
}

GES_INLINE GesStepCode *destination(const Run *run, Next next)
{
    return next == NOT_QUICK ? ges_step_codes[run->step->fallback]
           : next == IN_FULL ? ges_step_codes[run->step->full]
           : next == LEAVE   ? leave
                             : run->step->code;
}

#define FOLLOW(next)                                   \
    if (GES_UNLIKELY(run.replaced)) {                  \
        if (GES_LIKELY((next) <= ELSEWHERE))           \
            GO(drop_and_go_on);                        \
        machine->after_drop = destination(&run, next); \
        GO(drop_and_turn_aside);                       \
    }                                                  \
    if ((next) == ONWARD)                              \
        GO(run.step->code);                            \
    if (GES_LIKELY((next) == ELSEWHERE))               \
        GO(run.step->code);                            \
    GO(destination(&run, next))

#define WIDE(function, name)                   \
    STEP(function)                             \
    {                                          \
        Run run = begin(step, machine, false); \
        const Next next = step_##name(&run);   \
        FOLLOW(next);                          \
    }

/* A narrow step that meets other operands becomes the wide one for good, and starts again. */
#define NARROW_AND_WIDE(name)                   \
    WIDE(wide_##name, name)                     \
    STEP(run_##name)                            \
    {                                           \
        Run run = begin(step, machine, true);   \
        const Next next = step_##name(&run);    \
        if (GES_UNLIKELY(next == TOO_NARROW)) { \
            run.step = step;                    \
            GO(step->code = wide_##name);       \
        }                                       \
        FOLLOW(next);                           \
    }

#define FULL(name) WIDE(run_##name, name)
#define QUICK NARROW_AND_WIDE

/* Once the first step is done, the second cannot start again as a wide one. */
#define PAIR(first, second)                                                              \
    GES_INLINE Next step_##first##_then_##second(Run *run)                               \
    {                                                                                    \
        const Next next = step_##first(run);                                             \
        run->narrow = false;                                                             \
        return GES_LIKELY(next == ONWARD && !run->replaced) ? step_##second(run) : next; \
    }                                                                                    \
    NARROW_AND_WIDE(first##_then_##second)

/* If the second step misses, it needs its operand in its slot after all. */
#define FUSED(first, second, side)                                        \
    GES_INLINE Next step_##first##_into_##second##_##side(Run *run)       \
    {                                                                     \
        run->link = PASSING;                                              \
        Next next = step_##first(run);                                    \
        if (GES_UNLIKELY(next != ONWARD))                                 \
            return next;                                                  \
        run->link = AS_##side;                                            \
        next = step_##second(run);                                        \
        if (GES_UNLIKELY(next == NOT_QUICK))                              \
            store_in(run, run->step[-1].result,                           \
                     run->owned ? run->passed : ges_retain(run->passed)); \
        return next;                                                      \
    }                                                                     \
    NARROW_AND_WIDE(first##_into_##second##_##side)
#include "vm/steps.def"

GesStepCode *const ges_step_codes[GES_STEP_KINDS] = {
#define FULL(name) run_##name,
#define QUICK FULL
#define PAIR(first, second) run_##first##_then_##second,
#define FUSED(first, second, side) run_##first##_into_##second##_##side,
#include "vm/steps.def"
};
