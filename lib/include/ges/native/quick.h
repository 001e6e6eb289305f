/* The common cases of the common operations, for both back ends to inline.
 *
 * Each returns false, having changed nothing, if its operands are not such a
 * case, and then the full operation applies. None can be observed or reach a limit.
 */
#ifndef GES_NATIVE_QUICK_H
#define GES_NATIVE_QUICK_H

#include <ges/native/operations.h>
#include <ges/native/scalar.h>
#include <ges/native/spatial.h>

/* The values on which a jump is taken, as bits. */
enum {
    GES_ON_FALSE = 1 << GES_FALSE,
    GES_ON_TRUE = 1 << GES_TRUE,
    GES_ON_UNKNOWN = 1 << GES_UNKNOWN,
    GES_ON_NOTHING = 8
};

GES_INLINE bool ges_jumps_on(GesValue value, unsigned mask)
{
    if (GES_LIKELY(value.tag == GES_BOOLEAN))
        return value.bits ? mask & GES_ON_TRUE : mask & GES_ON_FALSE;
    if (ges_is_nothing(value) || mask == GES_ON_NOTHING)
        return ges_is_nothing(value) && mask & GES_ON_NOTHING;
    return mask >> ges_truth(value) & 1;
}

GES_INLINE bool ges_plain_integers(GesValue left, GesValue right)
{
    return left.tag == GES_INTEGER && right.tag == GES_INTEGER;
}

/* Reads an Integer or Float that has no unit. */
GES_INLINE bool ges_plain_double(GesValue value, double *number)
{
    if (value.tag == GES_FLOAT)
        *number = ges_float_of(value);
    else if (value.tag == GES_INTEGER)
        *number = (double)ges_integer_of(value);
    else
        return false;
    return true;
}

#define GES_QUICK_ARITHMETIC(name, operator)                                                   \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, GesValue *result)          \
    {                                                                                          \
        int64_t exact = 0;                                                                     \
        double a = 0;                                                                          \
        double b = 0;                                                                          \
        if (GES_LIKELY(ges_plain_integers(left, right))) {                                     \
            if (GES_UNLIKELY(                                                                  \
                    !ges_integer_##name(ges_integer_of(left), ges_integer_of(right), &exact))) \
                return false;                                                                  \
            *result = ges_make_integer(exact);                                                 \
            return true;                                                                       \
        }                                                                                      \
        if (!ges_plain_double(left, &a) || !ges_plain_double(right, &b))                       \
            return false;                                                                      \
        *result = ges_make_number(a operator b, GES_UNIT_NONE);                                \
        return true;                                                                           \
    }

GES_QUICK_ARITHMETIC(add, +)
GES_QUICK_ARITHMETIC(subtract, -)
GES_QUICK_ARITHMETIC(multiply, *)

GES_INLINE bool ges_quick_divide(GesValue left, GesValue right, GesValue *result)
{
    double a = 0;
    double b = 0;
    if (!ges_plain_double(left, &a) || !ges_plain_double(right, &b))
        return false;
    *result = ges_make_number(a / b, GES_UNIT_NONE);
    return true;
}

#define GES_QUICK_DIVISION(name, exactly)                                                \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, GesValue *result)    \
    {                                                                                    \
        int64_t exact = 0;                                                               \
        if (GES_UNLIKELY(!ges_plain_integers(left, right) ||                             \
                         !exactly(ges_integer_of(left), ges_integer_of(right), &exact))) \
            return false;                                                                \
        *result = ges_make_integer(exact);                                               \
        return true;                                                                     \
    }

GES_QUICK_DIVISION(modulo, ges_integer_modulo)
GES_QUICK_DIVISION(integer_divide, ges_integer_divide)

GES_INLINE bool ges_quick_abs(GesValue operand, GesValue *result)
{
    if (operand.tag == GES_INTEGER && ges_integer_of(operand) != INT64_MIN)
        *result = ges_make_integer(ges_integer_of(operand) < 0 ? -ges_integer_of(operand)
                                                               : ges_integer_of(operand));
    else if (operand.tag == GES_FLOAT)
        *result = (GesValue){GES_FLOAT, operand.bits & INT64_MAX};
    else
        return false;
    return true;
}

#define GES_QUICK_COMPARISON(name, operator)                                     \
    GES_INLINE bool ges_quick_##name(GesValue left, GesValue right, bool *holds) \
    {                                                                            \
        double a = 0;                                                            \
        double b = 0;                                                            \
        if (GES_LIKELY(ges_plain_integers(left, right)))                         \
            *holds = ges_integer_of(left) operator ges_integer_of(right);        \
        else if (ges_plain_double(left, &a) && ges_plain_double(right, &b))      \
            *holds = a operator b;                                               \
        else                                                                     \
            return false;                                                        \
        return true;                                                             \
    }

GES_QUICK_COMPARISON(less, <)
GES_QUICK_COMPARISON(less_or_equal, <=)

/* Integers, booleans, and short texts and tags, which are equal only if their words are. */
GES_INLINE bool ges_quick_equal(GesValue left, GesValue right, bool *holds)
{
    const unsigned exact = 1U << GES_INTEGER | 1U << GES_BOOLEAN | 1U << GES_TEXT | 1U << GES_TAG;
    const uint8_t kind = (uint8_t)left.tag;
    if (GES_UNLIKELY(kind != (uint8_t)right.tag || kind > GES_TAG || !(exact >> kind & 1)))
        return false;
    *holds = ((left.tag ^ right.tag) | (left.bits ^ right.bits)) == 0;
    return true;
}

GES_INLINE bool ges_quick_and(GesValue left, GesValue right, bool *holds)
{
    *holds = left.bits & right.bits;
    return left.tag == GES_BOOLEAN && right.tag == GES_BOOLEAN;
}

GES_INLINE bool ges_quick_or(GesValue left, GesValue right, bool *holds)
{
    *holds = left.bits | right.bits;
    return left.tag == GES_BOOLEAN && right.tag == GES_BOOLEAN;
}

/* Where a member was last found. The cache holds a reference to the shape. */
typedef struct GesMemberCache {
    GesShape *shape;
    size_t index;
} GesMemberCache;

/* This and the next two borrow their result from the container. */
GES_INLINE bool ges_quick_member(GesValue object, const GesMemberCache *cache, GesValue *result)
{
    if (GES_UNLIKELY(object.tag - (GES_MAP | GES_COUNTED) > 1 ||
                     ges_map_of(object)->shape != cache->shape))
        return false;
    *result = ges_load(&ges_map_of(object)->values[cache->index]);
    return true;
}

GES_INLINE bool ges_quick_axis(GesValue object, size_t axis, GesValue *result)
{
    if (!ges_is_spatial(object))
        return false;
    *result = ges_component(object, axis);
    return true;
}

GES_INLINE bool ges_quick_index(GesValue index, GesValue list, GesValue *result)
{
    if (GES_UNLIKELY(index.tag != GES_INTEGER || list.tag - (GES_DICE | GES_COUNTED) > 1 ||
                     index.bits - 1 >= ges_list_of(list)->length))
        return false;
    *result = ges_load(&ges_list_of(list)->items[index.bits - 1]);
    return true;
}

/* The full operation for a member with a fixed name, which also refills the cache. */
GesValue ges_cached_member(GesContext *context, GesValue name, GesValue object,
                           GesMemberCache *cache);

/* Unless there are no `more`, the item is borrowed from the iterator. */
GES_INLINE bool ges_quick_next(GesContext *context, GesValue value, GesValue *item, bool *more)
{
    GesIterator *iterator = ges_pointer_of(value);
    if (GES_UNLIKELY(value.tag != (GES_ITERATOR | GES_COUNTED) ||
                     iterator->iteration > GES_OVER_INTEGERS))
        return false;
    *more = iterator->remaining != 0;
    if (GES_UNLIKELY(!*more))
        return true;
    if (GES_UNLIKELY(context->loops == 0))
        return false;
    context->loops--;
    iterator->remaining--;
    const uint64_t at = iterator->cursor;
    if (iterator->iteration == GES_OVER_INTEGERS) {
        iterator->cursor = at + iterator->step;
        *item = ges_make_integer((int64_t)at);
    } else {
        iterator->cursor = at + sizeof(GesValue);
        *item = ges_load((const GesValue *)(uintptr_t)at);
    }
    return true;
}

/* Takes a value, and gives what is left of it once it is closed. */
GES_INLINE GesValue ges_closed(GesContext *context, GesValue value)
{
    if (value.tag != (GES_ITERATOR | GES_COUNTED))
        return value;
    ges_drop(context, value);
    return GES_NOTHING_VALUE;
}

/* The place for one more item in a list builder, which the caller fills; or NULL. */
GES_INLINE GesValue *ges_quick_append(const GesContext *context, GesValue builder)
{
    GesList *list = ges_list_of(builder);
    if (GES_UNLIKELY(builder.tag != (GES_LIST_BUILDER | GES_COUNTED) ||
                     list->length == list->capacity ||
                     list->length >= context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS]))
        return NULL;
    return &list->items[list->length++];
}

/* A map of `shape`, with room for `count` values and the type name, which the caller fills; or
 * NULL. */
GES_INLINE GesMap *ges_begin_map(GesContext *context, GesValue shape, size_t count)
{
    GesMap *map =
        ges_allocate_object(context, sizeof *map + (count + 1) * sizeof(GesValue), GES_LAYOUT_MAP);
    if (GES_LIKELY(map)) {
        map->shape = ges_pointer_of(shape);
        ges_retain_object(&map->shape->object);
    }
    return map;
}

#endif
