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
#define GES_NATIVE_ABI 1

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
#define GES_NATIVE_LOCALS                          \
    GesContext *const context = &machine->context; \
    GesValue *const slots = machine->slots;        \
    GesStep *const steps = machine->steps;         \
    int64_t fuel = machine->fuel;                  \
    size_t at = (size_t)(machine->step - steps);   \
    GesValue result = GES_NOTHING_VALUE;           \
    GesValue second = GES_NOTHING_VALUE;           \
    GesValue *place = NULL;                        \
    bool holds = false;                            \
    (void)context, (void)slots, (void)result, (void)second, (void)place, (void)holds

#define GES_NATIVE_LOCAL(name) GesValue name __attribute__((unused)) = GES_NOTHING_VALUE

#define GES_VALUE(tag, bits) ((GesValue){tag, bits})

/* Typed code goes to the general code for the same nodes when a guess proves wrong. */
#define GES_NATIVE_GUARD(condition, node) \
    if (GES_UNLIKELY(!(condition)))       \
    goto general_##node

/* Below 2^53, doubles compute on integers exactly, so an Integer can be held as one. */
GES_INLINE bool ges_is_exact(double number)
{
    return __builtin_fabs(number) < 0x1p53;
}

GES_INLINE bool ges_is_exact_double(GesValue value)
{
    return ges_is_plain_number(value) && ges_is_exact(ges_number_of(value));
}

/* The square root, from the library so that generated code needs no other. */
double ges_root_of(double number);

GES_INLINE double ges_square_of(double number)
{
    return ges_rounded(number * number);
}

GES_INLINE double ges_lesser_of(double left, double right)
{
    return right < left ? right : left;
}

GES_INLINE double ges_greater_of(double left, double right)
{
    return left < right ? right : left;
}

/* Boxes a vector or point, which only memory can stop. */
#define GES_NATIVE_SPATIAL(name, kind, triple, node)                                   \
    const GesValue name = ges_box_triple(context, kind, GES_UNIT_NONE, triple);        \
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
