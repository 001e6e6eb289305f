/* The interpreter. Each kind of step is a function that ends by going to the next step's. */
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
#define GO(to) TAIL_CALL(to)(run.step, machine, run.fuel)
#else
#define GO(to)                                                             \
    return machine->step = run.step, machine->fuel = run.fuel, (GesOnward) \
    {                                                                      \
        to                                                                 \
    }
#endif

/* GCC makes them only from -O2. It would also merge a step's like endings, and the processor could
 * no longer tell their jumps apart. */
#ifdef __clang__
#define STEP_OPTIONS noinline
#else
#define STEP_OPTIONS \
    noinline, optimize("O2", "optimize-sibling-calls", "no-crossjumping", "no-tree-tail-merge")
#endif

#define STEP(name)                                                    \
    __attribute__((STEP_OPTIONS, aligned(32))) static GesOnward name( \
        GesStep *step, GesMachine *machine, int64_t fuel)

#define RUN                                            \
    {                                                  \
        .step = step, .fuel = fuel, .machine = machine \
    }

STEP(leave)
{
    machine->step = step;
    machine->fuel = fuel;
    return (GesOnward){NULL};
}

/* A step leaves this call to be made after it, so that it needs no frame of its own. */
STEP(drop_replaced)
{
    const Run run = RUN;
    GesStepCode *const after = machine->after_drop;
    ges_drop_slowly(&machine->context, machine->replaced);
    GO(after);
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
        machine->replaced = run.replaced;              \
        machine->after_drop = destination(&run, next); \
        GO(drop_replaced);                             \
    }                                                  \
    if ((next) == ONWARD)                              \
        GO(run.step->code);                            \
    if (GES_LIKELY((next) == ELSEWHERE))               \
        GO(run.step->code);                            \
    GO(destination(&run, next))

GES_INLINE Run *linked(Run *run, Link link)
{
    run->link = link;
    return run;
}

GES_INLINE Next pair_up(Run *run, Next first)
{
    run->narrow = false;
    return first == ONWARD && run->replaced ? ELSEWHERE : first;
}

/* If the second of two fused steps misses, it needs its operand in its slot after all. */
GES_INLINE Next unfuse(Run *run, Next second)
{
    if (GES_UNLIKELY(second == NOT_QUICK))
        store_in(run, run->step[-1].result, ges_retain(run->passed));
    return second;
}

/* A narrow step that meets other operands becomes the wide one for good, and starts again. */
#define NARROW_AND_WIDE(name, outcome)          \
    STEP(wide_##name)                           \
    {                                           \
        Run run = RUN;                          \
        Next next = ONWARD;                     \
        next = (outcome);                       \
        FOLLOW(next);                           \
    }                                           \
    STEP(run_##name)                            \
    {                                           \
        Run run = RUN;                          \
        Next next = ONWARD;                     \
        run.narrow = true;                      \
        next = (outcome);                       \
        if (GES_UNLIKELY(next == TOO_NARROW)) { \
            run.step = step;                    \
            GO(step->code = wide_##name);       \
        }                                       \
        FOLLOW(next);                           \
    }

#define FULL(name)                           \
    STEP(run_##name)                         \
    {                                        \
        Run run = RUN;                       \
        const Next next = step_##name(&run); \
        FOLLOW(next);                        \
    }
#define QUICK(name) NARROW_AND_WIDE(name, step_##name(&run))
#define PAIR(first, second)                                    \
    NARROW_AND_WIDE(first##_then_##second,                     \
                    (next = pair_up(&run, step_##first(&run)), \
                     GES_LIKELY(next == ONWARD) ? step_##second(&run) : next))
#define FUSED(first, second, side)                                              \
    NARROW_AND_WIDE(first##_into_##second##_##side,                             \
                    (next = step_##first(linked(&run, PASSING)),                \
                     GES_LIKELY(next == ONWARD)                                 \
                         ? unfuse(&run, step_##second(linked(&run, AS_##side))) \
                         : next))
#include "vm/steps.def"

GesStepCode *const ges_step_codes[GES_STEP_KINDS] = {
#define FULL(name) run_##name,
#define QUICK FULL
#define PAIR(first, second) run_##first##_then_##second,
#define FUSED(first, second, side) run_##first##_into_##second##_##side,
#include "vm/steps.def"
};
