/* Constructing vectors and points, and the navigation functions over them or their coordinates. */
#include <ges/native/quick.h>

#include "value/number.h"

/* The operands are the components. A vector or point may come first, and be given a new z. */
GES_INLINE GesValue construct(GesContext *context, unsigned kind, const GesValue *operands,
                              size_t count)
{
    if (count > 0 && ges_is_spatial(operands[0])) {
        const GesUnit unit = ges_unit_of(operands[0]);
        const double *v = ges_components_of(operands[0]);
        return count > 2 ? GES_NOTHING_VALUE
                         : ges_make_spatial(context, kind, unit, v[0], v[1],
                                            count == 2 ? ges_measure(operands[1], unit) : v[2]);
    }
    double v[3] = {0, 0, 0};
    /* Components that the source left out come first, as parts that hold nothing. */
    size_t axis = 0;
    while (axis < count && operands[axis].tag == GES_PART)
        axis++;
    const GesUnit unit = axis < count ? ges_unit_of(ges_numeric(operands[axis])) : GES_UNIT_NONE;
    for (; axis < count && axis < 3; axis++)
        v[axis] = operands[axis].tag == GES_PART ? 0 : ges_measure(operands[axis], unit);
    return count > 3 ? GES_NOTHING_VALUE : ges_make_spatial(context, kind, unit, v[0], v[1], v[2]);
}

GesValue ges_op_vector(GesContext *context, const GesValue *operands, size_t count)
{
    return construct(context, GES_VECTOR, operands, count);
}

GesValue ges_op_point(GesContext *context, const GesValue *operands, size_t count)
{
    return construct(context, GES_POINT, operands, count);
}

/* One or two arrows in one unit. Their components are NaN if the operands do not make any. */
typedef struct Arrows {
    GesTriple a, b;
    GesUnit unit;
} Arrows;

static double coordinate(const GesValue *operands, size_t axis, size_t width, GesUnit unit)
{
    return axis < width ? ges_measure(operands[axis], unit) : 0;
}

/* Each arrow is one vector or point, or two or three coordinates, or for some one number. */
GES_INLINE Arrows read_arrows(const GesValue *operands, size_t count, size_t arrows, bool scalars)
{
    const size_t width = count / arrows;
    const GesValue last = ges_load(&operands[count - 1]);
    if (width == 1 && ges_is_spatial(last) && last.tag == operands[0].tag)
        return (Arrows){ges_triple_of(operands[0]), ges_triple_of(last), ges_unit_of(last)};
    if (width == 1 && !scalars)
        return (Arrows){.a = {NAN, NAN, NAN}};
    const GesUnit unit = ges_unit_of(ges_numeric(last));
    const GesValue *second = operands + count - width;
    return (Arrows){{ges_measure(operands[0], unit), coordinate(operands, 1, width, unit),
                     coordinate(operands, 2, width, unit)},
                    {ges_measure(second[0], unit), coordinate(second, 1, width, unit),
                     coordinate(second, 2, width, unit)},
                    unit};
}

GES_INLINE double squared_distance(const Arrows *arrows)
{
    return ges_squared_length(ges_triple_subtract(arrows->a, arrows->b));
}

GesValue ges_op_atan2(GesContext *context, GesValue left, GesValue right)
{
    (void)context;
    const Arrows arrows = read_arrows((const GesValue[]){left, right}, 2, 1, false);
    return ges_make_number(atan2(arrows.a.x, arrows.a.y), GES_UNIT_NONE);
}

GesValue ges_op_hypot(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 1, false);
    return ges_make_number(sqrt(ges_squared_length(arrows.a)), arrows.unit);
}

GesValue ges_op_distance(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 2, true);
    const bool scalar = count == 2 && !ges_is_spatial(operands[0]);
    return ges_make_number(scalar ? fabs(arrows.a.x - arrows.b.x) : sqrt(squared_distance(&arrows)),
                           arrows.unit);
}

GesValue ges_op_distance_squared(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 2, true);
    return ges_make_number(squared_distance(&arrows), GES_UNIT_NONE);
}

GesValue ges_op_length_squared(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 1, true);
    return ges_make_number(ges_squared_length(arrows.a), GES_UNIT_NONE);
}

GesValue ges_op_normalize(GesContext *context, const GesValue *operands, size_t count)
{
    const Arrows arrows = read_arrows(operands, count, 1, false);
    return ges_box_triple(context, GES_VECTOR, GES_UNIT_NONE,
                          ges_triple_divide(arrows.a, sqrt(ges_squared_length(arrows.a))));
}

GesValue ges_op_dot(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 2, false);
    return ges_make_number(ges_triple_dot(arrows.a, arrows.b), GES_UNIT_NONE);
}

/* In two dimensions only the z component is wanted. */
GesValue ges_op_cross(GesContext *context, const GesValue *operands, size_t count)
{
    const Arrows arrows = read_arrows(operands, count, 2, false);
    const GesTriple product = ges_triple_cross(arrows.a, arrows.b);
    return count == 4 ? ges_make_number(product.z, GES_UNIT_NONE)
                      : ges_box_triple(context, GES_VECTOR, GES_UNIT_NONE, product);
}

GesValue ges_op_angle_between(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    const Arrows arrows = read_arrows(operands, count, 2, false);
    const double lengths = sqrt(ges_squared_length(arrows.a)) * sqrt(ges_squared_length(arrows.b));
    const double cosine = lengths > 0 ? ges_triple_dot(arrows.a, arrows.b) / lengths : (double)NAN;
    return ges_make_number(acos(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine), GES_UNIT_NONE);
}
