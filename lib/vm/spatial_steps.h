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
    if (ges_is_spatial(*place) && ges_object_of(*place)->count == 1) {
        place->tag = ges_fill_spatial(ges_pointer_of(*place), arrow).tag;
        return onward(run);
    }
    GesSpatial *spatial = ges_reuse_block(context_of(run), sizeof *spatial, GES_LAYOUT_LEAF);
    if (GES_LIKELY(spatial))
        return give(run, ges_fill_spatial(spatial, arrow));
    ges_stock_block(context_of(run), sizeof *spatial);
    return NOT_QUICK;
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

GES_INLINE Next step_scale(Run *run)
{
    const GesValue vector = left(run);
    const GesValue factor = right(run);
    if (GES_UNLIKELY(ges_kind_of(vector) != GES_VECTOR || !ges_is_plain_number(factor) ||
                     !ges_is_exact(ges_number_of(factor))))
        return NOT_QUICK;
    return give_arrow(run,
                      (GesArrow){GES_VECTOR, ges_unit_of(vector),
                                 ges_triple_scale(ges_triple_of(vector), ges_number_of(factor))});
}

GES_INLINE Next step_vector(Run *run)
{
    const GesValue x = left(run);
    const GesValue y = right(run);
    const GesValue z = ges_load(run->step->third);
    if (GES_UNLIKELY(!ges_numbers_of_one_unit(x, y) || (z.tag | 1) != (x.tag | 1)))
        return NOT_QUICK;
    return give_arrow(
        run, (GesArrow){run->step->node->operation == GES_DO_point ? GES_POINT : GES_VECTOR,
                        ges_unit_of(x),
                        {ges_number_of(x), ges_number_of(y), ges_number_of(z)}});
}

GES_INLINE Next step_normalize(Run *run)
{
    if (GES_UNLIKELY(!ges_is_spatial(left(run))))
        return NOT_QUICK;
    const GesTriple triple = ges_triple_of(left(run));
    return give_arrow(
        run, (GesArrow){GES_VECTOR, GES_UNIT_NONE,
                        ges_triple_divide(triple, ges_root_of(ges_squared_length(triple)))});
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
