/* The types in which generated C can hold a value unboxed, and the guesses that suggest them. */
#ifndef GES_EMIT_TYPES_H
#define GES_EMIT_TYPES_H

#include "analysis/flow.h"

/* A guess is a set of kinds, and has a bit for each unit beside them. No bits mean no idea. */
#define GES_UNIT_BIT(unit) ((unit) ? GES_KIND_BIT(28 + (unit)) : 0)
#define GES_UNIT_BITS (~(GES_UNIT_BIT(GES_UNIT_DEGREE) - 1))

/* The kind is Integer, Percentage, Vector or Point; Float for any number that a double holds
 * exactly; or Nothing for a value that stays boxed. */
typedef struct GesType {
    uint8_t kind, unit;
} GesType;

enum { GES_MOST_TYPED_OPERANDS = 6 };

#define GES_UNTYPED ((GesType){GES_NOTHING, GES_UNIT_NONE})

static inline bool ges_is_number_type(GesType type)
{
    return type.kind == GES_INTEGER || type.kind == GES_FLOAT;
}

static inline bool ges_is_scalar_type(GesType type)
{
    return ges_is_number_type(type) || type.kind == GES_PERCENTAGE;
}

static inline bool ges_is_triple_type(GesType type)
{
    return type.kind == GES_VECTOR || type.kind == GES_POINT;
}

static inline GesKinds ges_guess_of(GesType type)
{
    return type.kind ? GES_KIND_BIT(type.kind) | GES_UNIT_BIT(type.unit) : 0;
}

GesType ges_likely_type(GesKinds guess);
/* The same for each operand of an operation. One of which there is no idea suits the others. */
void ges_likely_operands(const GesNode *node, const GesKinds *guesses, GesType *types);
/* A type that holds the values of both. */
GesType ges_common_type(GesType left, GesType right);

/* Whether an operation is arithmetic: one that samples can tell the result of. */
bool ges_is_arithmetic(const GesNode *node);
/* The type of such an operation's result. The rules for units and kinds are the operation's own,
 * because it is found by running that on samples. */
GesType ges_result_type(GesContext *context, const GesFlow *flow, const GesNode *node,
                        const GesType *operands);

#endif
