/* What the C that `ges-link --emit-c` writes is compiled against. A game needs only
 *
 *     extern const GesNative ges_native;
 *
 * and passes its address to ges_host_load(). Nothing else here is stable from one
 * release to the next: the host refuses code that was made for another.
 *
 * Each unit of a program becomes a function, and each of its slots a local that
 * owns a reference for exactly as long as it is live. When a budget runs short,
 * the function puts its live locals back in their slots and returns, and the
 * interpreter takes over at that node.
 */
#ifndef GES_NATIVE_H
#define GES_NATIVE_H

#include <ges/native/machine.h>

/* To be raised with any change to a struct or an inline function under ges/native/. */
#define GES_NATIVE_ABI 2

/* Define this as another name to link several generated files into one game. */
#ifndef GES_NATIVE_NAME
#define GES_NATIVE_NAME ges_native
#endif
#define GES_NATIVE_EXPORT __attribute__((visibility("default")))

typedef void GesNativeUnit(GesMachine *machine);

typedef struct GesNativeProgram {
    uint8_t hash[32];            /* of the runtime sections */
    uint64_t fingerprint;        /* of the flow that they gave */
    GesNativeUnit *const *units; /* NULL for one that is left to the interpreter */
} GesNativeProgram;

struct GesNative {
    uint32_t abi;
    uint32_t count;
    const GesNativeProgram *programs;
};

/* The opening of each function. */
#define GES_NATIVE_LOCALS                                                                         \
    GesContext *const context = &machine->context;                                                \
    GesValue *const slots = machine->slots;                                                       \
    GesStep *const steps = machine->steps;                                                        \
    int64_t fuel = machine->fuel;                                                                 \
    size_t at = (size_t)(machine->step - steps);                                                  \
    GesValue result = GES_NOTHING_VALUE;                                                          \
    GesValue builder = result, item = result;                                                     \
    GesValue *place = NULL;                                                                       \
    int64_t toll = 0, loops = 0;                                                                  \
    bool holds = false;                                                                           \
    (void)context, (void)slots, (void)result, (void)builder, (void)item, (void)place, (void)toll, \
        (void)loops, (void)holds

/* A slot's own local, and those in which typed code holds its next value: borrowed or unboxed. */
#define GES_NATIVE_LOCAL(slot)                                    \
    GesValue v##slot __attribute__((unused)) = GES_NOTHING_VALUE; \
    GesValue b##slot __attribute__((unused)) = GES_NOTHING_VALUE; \
    int64_t i##slot __attribute__((unused)) = 0;                  \
    double d##slot __attribute__((unused)) = 0;                   \
    GesTriple t##slot __attribute__((unused)) = {0, 0, 0}

#define GES_NATIVE_LABEL(name) \
    name:                      \
    __attribute__((unused))

#define GES_VALUE(tag, bits) ((GesValue){tag, bits})

/* Typed code goes to the general code for the same nodes when a guess proves wrong. */
#define GES_NATIVE_GUARD(condition, label) \
    if (GES_UNLIKELY(!(condition)))        \
    goto label

/* Below 2^53, doubles compute on integers exactly, so an Integer can be held as one. */
GES_INLINE bool ges_is_exact(double number)
{
    return __builtin_fabs(number) < 0x1p53;
}

GES_INLINE bool ges_is_exact_number(GesValue value, GesUnit unit)
{
    return (value.tag | 1) == ges_tag_with_unit(GES_FLOAT, unit) &&
           ges_is_exact(ges_number_of(value));
}

GES_INLINE double ges_lesser_of(double left, double right)
{
    return right < left ? right : left;
}

GES_INLINE double ges_greater_of(double left, double right)
{
    return left < right ? right : left;
}

GES_INLINE double ges_clamped(double number, double first, double second)
{
    return ges_lesser_of(ges_greater_of(number, ges_lesser_of(first, second)),
                         ges_greater_of(first, second));
}

/* Boxes a vector or point, which only memory can stop. */
#define GES_NATIVE_SPATIAL(name, kind, unit, triple, node)                             \
    const GesValue name = ges_box_triple(context, kind, unit, triple);                 \
    if (GES_UNLIKELY(ges_is_nothing(name)) && context->stop && fuel > INT64_MIN / 4) { \
        machine->step = &steps[node];                                                  \
        GES_NATIVE_SETTLE                                                              \
    }

/* Before anything that could be observed: leaves unless the budget covers it. */
#define GES_NATIVE_CHECK(node, clock)  \
    if (GES_UNLIKELY(fuel <= (clock))) \
        goto leave_##node;             \
    machine->step = &steps[node]

/* After it. A stop uses up the fuel, so that the next check leaves; nothing before that is
 * observable. */
#define GES_NATIVE_SETTLE              \
    if (GES_UNLIKELY(context->stop)) { \
        machine->fuel = fuel;          \
        fuel = INT64_MIN / 2;          \
    }

GES_INLINE void ges_native_leave(GesMachine *machine, size_t node, int64_t fuel)
{
    if (GES_LIKELY(!machine->context.stop)) {
        machine->step = &machine->steps[node];
        machine->fuel = fuel;
    }
}

#endif
