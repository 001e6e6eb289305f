/* Making vectors and points. */
#ifndef GES_NATIVE_SPATIAL_H
#define GES_NATIVE_SPATIAL_H

#include <ges/native/context.h>

/* Nothing if a component is NaN. Adding zero turns a negative zero positive. */
GES_INLINE GesValue ges_make_spatial(GesContext *context, unsigned kind, GesUnit unit, double x,
                                     double y, double z)
{
    if (GES_UNLIKELY(__builtin_isunordered(x, y) || __builtin_isnan(z)))
        return GES_NOTHING_VALUE;
    GesSpatial *spatial = ges_allocate_object(context, sizeof *spatial, GES_LAYOUT_LEAF);
    if (GES_UNLIKELY(!spatial))
        return GES_NOTHING_VALUE;
    spatial->component[0] = x + 0.0;
    spatial->component[1] = y + 0.0;
    spatial->component[2] = z + 0.0;
    return (GesValue){ges_tag_with_unit(kind | GES_COUNTED, unit), (uintptr_t)spatial};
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
