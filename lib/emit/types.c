/* From guesses to types, and from the types of operands to that of a result. */
#include "emit/types.h"

#include "value/number.h"

GesType ges_likely_type(GesKinds guess)
{
    const GesKinds units = guess & GES_UNIT_BITS;
    const uint8_t unit = units ? (uint8_t)(__builtin_ctz(units) - 28) : GES_UNIT_NONE;
    if (units != GES_UNIT_BIT(unit) || guess & (GES_KINDS_TEXT | GES_KIND_BIT(GES_LIST)))
        return GES_UNTYPED;
    if (guess & GES_KINDS_SPATIAL)
        return (GesType){guess & GES_KIND_BIT(GES_POINT) ? GES_POINT : GES_VECTOR, unit};
    if (guess & GES_KIND_BIT(GES_PERCENTAGE))
        return guess & GES_KINDS_NUMBER ? GES_UNTYPED : (GesType){GES_PERCENTAGE, GES_UNIT_NONE};
    if (guess & GES_KIND_BIT(GES_FLOAT))
        return (GesType){GES_FLOAT, unit};
    return !guess || guess & GES_KIND_BIT(GES_INTEGER) ? (GesType){GES_INTEGER, unit} : GES_UNTYPED;
}

void ges_likely_operands(const GesNode *node, const GesKinds *guesses, GesType *types)
{
    const bool scales = node->operation == GES_DO_multiply || node->operation == GES_DO_divide ||
                        node->operation == GES_DO_power || node->operation == GES_DO_cast_unit;
    GesKinds known = 0;
    for (uint32_t i = 0; i < node->count && !scales; i++)
        known |= guesses[i] & ~GES_KIND_BIT(GES_PERCENTAGE);
    for (uint32_t i = 0; i < node->count; i++)
        types[i] = ges_likely_type(guesses[i] ? guesses[i] : known);
    if (node->operation == GES_DO_add && !guesses[1] && types[1].kind == GES_POINT)
        types[1].kind = GES_VECTOR;
}

GesType ges_common_type(GesType left, GesType right)
{
    if (left.unit != right.unit)
        return GES_UNTYPED;
    if (left.kind == right.kind)
        return left;
    return ges_is_number_type(left) && ges_is_number_type(right) ? (GesType){GES_FLOAT, left.unit}
                                                                 : GES_UNTYPED;
}

static bool rounds(const GesNode *node)
{
    return node->operation == GES_DO_integer_divide || node->operation == GES_DO_cast_integer ||
           (node->operation >= GES_DO_floor && node->operation <= GES_DO_round_half_down);
}

bool ges_is_arithmetic(const GesNode *node)
{
    switch (node->count > 0 && node->count <= GES_MOST_TYPED_OPERANDS ? node->operation
                                                                      : GES_DO_NONE) {
    case GES_DO_numeric:
    case GES_DO_cast_number:
    case GES_DO_cast_integer:
    case GES_DO_cast_percentage:
    case GES_DO_cast_unit:
    case GES_DO_cast_vector:
    case GES_DO_cast_point:
    case GES_DO_vector:
    case GES_DO_point: return true;
    default:
        return node->count <= GES_MOST_TYPED_OPERANDS && node->operation >= GES_DO_add &&
               node->operation <= GES_DO_angle_between && node->operation != GES_DO_term;
    }
}

/* No sample is a multiple of another, and each fraction is in the domain of every function. */
static GesValue sample_of(GesContext *context, GesType type, uint32_t index)
{
    static const int64_t primes[GES_MOST_TYPED_OPERANDS] = {7, 3, 2, 5, 11, 13};
    const double fraction = (double)primes[index] / 17;
    if (ges_is_triple_type(type))
        return ges_make_spatial(context, type.kind, type.unit, fraction, 0.1, 0.2);
    return type.kind == GES_INTEGER ? ges_make_quantity(primes[index], type.unit)
           : type.kind == GES_FLOAT ? ges_make_number(fraction, type.unit)
                                    : ges_make_percentage(fraction);
}

GesType ges_result_type(GesContext *context, const GesFlow *flow, const GesNode *node,
                        const GesType *operands)
{
    GesValue samples[GES_MOST_TYPED_OPERANDS];
    bool fractional = false;
    for (uint32_t i = 0; i < node->count; i++) {
        if (!operands[i].kind ||
            (node->flags & GES_NODE_NUMERIC && ges_is_triple_type(operands[i])))
            return GES_UNTYPED;
        fractional |= operands[i].kind != GES_INTEGER;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        const GesValue *constant = ges_flow_constant(flow, node->operands[i]);
        const bool decides = node->operation == GES_DO_cast_unit || node->operation == GES_DO_power;
        samples[i] = constant && decides && i == 1 ? ges_retain(*constant)
                                                   : sample_of(context, operands[i], i);
    }
    const GesValue result = ges_apply(context, node->operation, samples, node->count);
    GesType type = {(uint8_t)ges_kind_of(result), (uint8_t)ges_unit(result)};
    ges_drop(context, result);
    ges_release_slots(context, samples, node->count);
    if (type.kind == GES_INTEGER && fractional && !rounds(node))
        type.kind = GES_FLOAT;
    return ges_is_scalar_type(type) || ges_is_triple_type(type) ? type : GES_UNTYPED;
}
