/* Vectors and points, and the arithmetic on their components. */
#ifndef GES_NATIVE_SPATIAL_H
#define GES_NATIVE_SPATIAL_H

#include <ges/native/context.h>
#include <ges/native/scalar.h>

typedef struct GesTriple {
    double x, y, z;
} GesTriple;

GES_INLINE GesTriple ges_triple_of(GesValue spatial)
{
    const double *component = ges_components_of(spatial);
    return (GesTriple){component[0], component[1], component[2]};
}

GES_INLINE GesTriple ges_triple_add(GesTriple left, GesTriple right)
{
    return (GesTriple){left.x + right.x, left.y + right.y, left.z + right.z};
}

GES_INLINE GesTriple ges_triple_subtract(GesTriple left, GesTriple right)
{
    return (GesTriple){left.x - right.x, left.y - right.y, left.z - right.z};
}

GES_INLINE GesTriple ges_triple_scale(GesTriple triple, double factor)
{
    return (GesTriple){ges_rounded(triple.x * factor), ges_rounded(triple.y * factor),
                       ges_rounded(triple.z * factor)};
}

/* NaN stands for nothing, as it does for a number. */
GES_INLINE GesTriple ges_triple_divide(GesTriple triple, double divisor)
{
    const double by = divisor != 0 && __builtin_isfinite(divisor) ? divisor : __builtin_nan("");
    return (GesTriple){triple.x / by, triple.y / by, triple.z / by};
}

GES_INLINE bool ges_is_triple(GesTriple triple)
{
    return !__builtin_isunordered(triple.x, triple.y) && !__builtin_isnan(triple.z);
}

GES_INLINE GesTriple ges_triple_cross(GesTriple a, GesTriple b)
{
    return (GesTriple){ges_rounded(a.y * b.z) - ges_rounded(a.z * b.y),
                       ges_rounded(a.z * b.x) - ges_rounded(a.x * b.z),
                       ges_rounded(a.x * b.y) - ges_rounded(a.y * b.x)};
}

GES_INLINE double ges_triple_dot(GesTriple left, GesTriple right)
{
    return ges_rounded(left.x * right.x) + ges_rounded(left.y * right.y) +
           ges_rounded(left.z * right.z);
}

GES_INLINE double ges_squared_length(GesTriple triple)
{
    return ges_triple_dot(triple, triple);
}

/* A vector or point before it is boxed. No component is a negative zero. */
typedef struct GesArrow {
    uint64_t tag;
    GesTriple triple;
} GesArrow;

/* Adding zero turns a negative zero positive. */
GES_INLINE GesArrow ges_arrow_of(uint64_t tag, GesTriple triple)
{
    return (GesArrow){tag, ges_triple_add(triple, (GesTriple){0, 0, 0})};
}

/* False unless the two are vectors or points that have a sum, or a difference. */
GES_INLINE bool ges_add_arrows(GesValue left, GesValue right, bool subtracting, GesArrow *sum)
{
    const uint64_t vector = (left.tag & ~UINT64_C(0xFF)) | GES_VECTOR | GES_COUNTED;
    if (GES_UNLIKELY(!ges_is_spatial(left)))
        return false;
    if (right.tag == vector)
        sum->tag = left.tag;
    else if (GES_LIKELY(subtracting && right.tag == left.tag))
        sum->tag = vector;
    else
        return false;
    const GesTriple a = ges_triple_of(left);
    const GesTriple b = ges_triple_of(right);
    sum->triple = subtracting ? ges_triple_subtract(a, b) : ges_triple_add(a, b);
    return true;
}

GES_INLINE GesValue ges_fill_spatial(GesSpatial *spatial, GesArrow arrow)
{
    spatial->component[0] = arrow.triple.x;
    spatial->component[1] = arrow.triple.y;
    spatial->component[2] = arrow.triple.z;
    return (GesValue){arrow.tag, (uintptr_t)spatial};
}

/* Each gives nothing if a component is NaN. */
GES_INLINE GesValue ges_box_arrow(GesContext *context, GesArrow arrow)
{
    if (GES_UNLIKELY(!ges_is_triple(arrow.triple)))
        return GES_NOTHING_VALUE;
    GesSpatial *spatial = ges_allocate_object(context, sizeof *spatial, GES_LAYOUT_LEAF);
    return GES_LIKELY(spatial) ? ges_fill_spatial(spatial, arrow) : GES_NOTHING_VALUE;
}

GES_INLINE GesValue ges_box_triple(GesContext *context, unsigned kind, GesUnit unit,
                                   GesTriple triple)
{
    return ges_box_arrow(context,
                         ges_arrow_of(ges_tag_with_unit(kind | GES_COUNTED, unit), triple));
}

GES_INLINE GesValue ges_make_spatial(GesContext *context, unsigned kind, GesUnit unit, double x,
                                     double y, double z)
{
    return ges_box_triple(context, kind, unit, (GesTriple){x, y, z});
}

GES_INLINE GesValue ges_component(GesValue spatial, size_t axis)
{
    return ges_make_number(ges_components_of(spatial)[axis], ges_unit_of(spatial));
}

/* The same components as another kind or in another unit. They share one object. */
GES_INLINE GesValue ges_respatial(GesValue spatial, unsigned kind, GesUnit unit)
{
    return ges_retain((GesValue){ges_tag_with_unit(kind | GES_COUNTED, unit), spatial.bits});
}

#endif
