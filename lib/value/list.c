/* Making lists and dice. */
#include "value/list.h"

#include <ges/native/operations.h>

#include "value/heap.h"
#include "value/order.h"

static size_t list_size(uint64_t capacity)
{
    return capacity > INT32_MAX / sizeof(GesValue)
               ? SIZE_MAX
               : sizeof(GesList) + (size_t)capacity * sizeof(GesValue);
}

/* A small block is exactly as large as was asked for. */
static uint32_t capacity_of(const GesList *list, size_t size)
{
    const size_t room = size <= GES_SMALL_BLOCK ? size : ges_object_size(&list->object);
    return (uint32_t)((room - sizeof *list) / sizeof(GesValue));
}

GES_INLINE GesValue make_list(GesContext *context, uint64_t capacity)
{
    const size_t size = list_size(capacity);
    GesList *list = ges_allocate_object(context, size, GES_LAYOUT_LIST);
    if (list) {
        list->length = 0;
        list->capacity = capacity_of(list, size);
    }
    return ges_wrap(GES_LIST, list);
}

GesValue ges_make_list(GesContext *context, uint64_t capacity)
{
    return make_list(context, capacity);
}

GesValue ges_copy_items(GesContext *context, const GesValue *items, size_t count, size_t spare)
{
    const GesValue copy =
        ges_spend(context, count) ? make_list(context, (uint64_t)count + spare) : GES_NOTHING_VALUE;
    if (ges_is_nothing(copy))
        return copy;
    GesList *list = ges_list_of(copy);
    for (size_t i = 0; i < count; i++)
        ges_put(&list->items[i], ges_retain(ges_load(&items[i])));
    list->length = (uint32_t)count;
    return copy;
}

GesList *ges_list_reserve(GesContext *context, GesValue *place, size_t more)
{
    if (ges_is_nothing(*place))
        return NULL;
    GesList *list = ges_list_of(*place);
    if (!ges_is_unique(context, &list->object)) {
        const GesValue copy = ges_copy_items(context, list->items, list->length, more);
        if (ges_is_nothing(copy))
            return NULL;
        ges_store(context, place, (GesValue){place->tag, copy.bits});
        return ges_list_of(copy);
    }
    if (more > list->capacity - list->length) {
        const size_t size = list_size((uint64_t)list->length * 2 + more);
        list = ges_object_grow(context, &list->object, list_size(list->length), size);
        if (!list)
            return NULL;
        list->capacity = capacity_of(list, size);
        place->bits = (uintptr_t)list;
    }
    return list;
}

GesValue ges_sorted_to_dice(GesValue rolls)
{
    if (ges_is_nothing(rolls))
        return rolls;
    GesList *list = ges_list_of(rolls);
    int64_t sum = 0;
    for (uint32_t i = 0; i < list->length; i++)
        sum += ges_integer_of(list->items[i]);
    ges_put(&list->items[list->length], ges_make_integer(sum));
    return ges_rekind(rolls, GES_DICE);
}

GesValue ges_list_to_dice(GesContext *context, GesValue rolls)
{
    GesList *list = ges_list_reserve(context, &rolls, 1);
    if (list && ges_sort(context, list->items, list->length, 1, true, GES_BY_SORTING))
        return ges_sorted_to_dice(rolls);
    ges_drop(context, rolls);
    return GES_NOTHING_VALUE;
}

GesValue ges_list_like(GesContext *context, GesValue list, GesValue like)
{
    return ges_kind_of(like) == GES_DICE ? ges_list_to_dice(context, list) : list;
}

GesValue ges_op_list(GesContext *context, const GesValue *operands, size_t count)
{
    return ges_copy_items(context, operands, count, 0);
}
