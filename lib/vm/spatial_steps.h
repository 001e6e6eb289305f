/* The quick steps for vectors and points. */
#ifndef GES_VM_SPATIAL_STEPS_H
#define GES_VM_SPATIAL_STEPS_H

#include "vm/run.h"

/* Most often the result's slot is the last holder of the vector from the time before. */
GES_INLINE Next give_arrow(Run *run, GesArrow arrow)
{
    GesValue *place = run->step->result;
    if (GES_UNLIKELY(!ges_is_triple(arrow.triple)))
        return NOT_QUICK;
    if (place->tag == arrow.tag && ges_object_of(*place)->count == 1) {
        ges_fill_spatial(ges_pointer_of(*place), arrow);
        return onward(run);
    }
    GesSpatial *spatial = ges_reuse_block(context_of(run), sizeof *spatial, GES_LAYOUT_LEAF);
    return GES_LIKELY(spatial) ? give(run, ges_fill_spatial(spatial, arrow)) : NOT_QUICK;
}

GES_INLINE Next step_add_triples(Run *run)
{
    GesArrow sum;
    return ges_add_arrows(left(run), right(run), false, &sum) ? give_arrow(run, sum) : NOT_QUICK;
}

GES_INLINE Next step_subtract_triples(Run *run)
{
    GesArrow sum;
    return ges_add_arrows(left(run), right(run), true, &sum) ? give_arrow(run, sum) : NOT_QUICK;
}

GES_INLINE Next scale(Run *run, GesValue vector, GesValue factor, bool dividing)
{
    if (GES_UNLIKELY((uint8_t)vector.tag != (GES_VECTOR | GES_COUNTED) ||
                     !ges_is_plain_number(factor) || !ges_is_exact(ges_number_of(factor))))
        return NOT_QUICK;
    const GesTriple triple = ges_triple_of(vector);
    const double by = ges_number_of(factor);
    return give_arrow(run, ges_arrow_of(vector.tag, dividing ? ges_triple_divide(triple, by)
                                                             : ges_triple_scale(triple, by)));
}

GES_INLINE Next step_scale(Run *run)
{
    return scale(run, left(run), right(run), false);
}

GES_INLINE Next step_scale_right(Run *run)
{
    return scale(run, right(run), left(run), false);
}

GES_INLINE Next step_shrink(Run *run)
{
    return scale(run, left(run), right(run), true);
}

/* With no third operand, z is zero. */
GES_INLINE Next step_vector(Run *run)
{
    const GesValue x = left(run);
    const GesValue y = right(run);
    const GesValue z = run->step->third ? peek(run->step->third) : (GesValue){x.tag, 0};
    const unsigned kind = run->step->node->operation == GES_DO_point ? GES_POINT : GES_VECTOR;
    if (GES_UNLIKELY(!ges_numbers_of_one_unit(x, y) || (z.tag | 1) != (x.tag | 1)))
        return NOT_QUICK;
    return give_arrow(run, (GesArrow){ges_tag_with_unit(kind | GES_COUNTED, ges_unit_of(x)),
                                      {ges_number_of(x), ges_number_of(y), ges_number_of(z)}});
}

GES_INLINE Next step_normalize(Run *run)
{
    if (GES_UNLIKELY(!ges_is_spatial(left(run))))
        return NOT_QUICK;
    const GesTriple triple = ges_triple_of(left(run));
    return give_arrow(
        run, ges_arrow_of(GES_VECTOR | GES_COUNTED,
                          ges_triple_divide(triple, ges_root_of(ges_squared_length(triple)))));
}

GES_INLINE Next step_length(Run *run)
{
    const GesValue vector = left(run);
    if (GES_UNLIKELY((uint8_t)vector.tag != (GES_VECTOR | GES_COUNTED)))
        return NOT_QUICK;
    return give(run, ges_make_number(ges_root_of(ges_squared_length(ges_triple_of(vector))),
                                     ges_unit_of(vector)));
}

/* A number from two vectors, or two points, of one unit. */
#define MEASURE(name, second, number, unit)                                 \
    GES_INLINE Next step_##name(Run *run)                                   \
    {                                                                       \
        const GesValue first = left(run);                                   \
        const GesValue other = second(run);                                 \
        if (GES_UNLIKELY(!ges_is_spatial(first) || first.tag != other.tag)) \
            return NOT_QUICK;                                               \
        const GesTriple a = ges_triple_of(first);                           \
        const GesTriple b = ges_triple_of(other);                           \
        return give(run, ges_make_number(number, unit));                    \
    }

MEASURE(dot, right, ges_triple_dot(a, b), GES_UNIT_NONE)
MEASURE(length_squared, left, ges_triple_dot(a, b), GES_UNIT_NONE)
MEASURE(distance_squared, right, ges_squared_length(ges_triple_subtract(a, b)), GES_UNIT_NONE)
MEASURE(distance, right, ges_root_of(ges_squared_length(ges_triple_subtract(a, b))),
        ges_unit_of(first))

#endif
