/* The quick cases of making lists, under the rules of quick.h. */
#ifndef GES_NATIVE_LISTS_H
#define GES_NATIVE_LISTS_H

#include <ges/native/context.h>

/* Whether a list builder can take one more item by ges_list_put(). */
GES_INLINE bool ges_can_append(const GesContext *context, GesValue builder)
{
    const GesList *list = ges_list_of(builder);
    return GES_LIKELY(builder.tag == (GES_LIST_BUILDER | GES_COUNTED) &&
                      list->length != list->capacity &&
                      list->length < context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS]);
}

/* A list of `count` items, which the caller fills, if a small block is at hand. */
GES_INLINE bool ges_quick_list(GesContext *context, uint32_t count, GesValue *result)
{
    GesList *list =
        ges_reuse_block(context, sizeof *list + count * sizeof(GesValue), GES_LAYOUT_LIST);
    if (GES_LIKELY(list))
        list->length = list->capacity = count;
    *result = ges_wrap(GES_LIST, list);
    return list != NULL;
}

GES_INLINE size_t ges_room_for(size_t expected)
{
    return expected < 7 ? 7 : expected;
}

/* The same for a list builder that will probably get `expected` items. */
GES_INLINE bool ges_quick_list_builder(GesContext *context, uint32_t expected, GesValue *result)
{
    if (!ges_quick_list(context, (uint32_t)ges_room_for(expected), result))
        return false;
    ges_list_of(*result)->length = 0;
    result->tag = GES_LIST_BUILDER | GES_COUNTED;
    return true;
}

/* `list + item` in place, for a list with one holder and room. */
GES_INLINE bool ges_quick_push(GesValue list, GesValue item)
{
    if (list.tag != (GES_LIST | GES_COUNTED) || ges_object_of(list)->count != 1 ||
        ges_list_of(list)->length == ges_list_of(list)->capacity || ges_kind_of(item) == GES_TEXT ||
        ges_is_nothing(item))
        return false;
    ges_list_put(list, ges_retain(item));
    return true;
}

GES_INLINE bool ges_builds_map(unsigned kind)
{
    return kind == GES_MAP_BUILDER || kind == GES_GROUP_BUILDER;
}

/* Whether what a builder of this kind holds is its result already. */
GES_INLINE bool ges_finishes_quickly(unsigned kind)
{
    return kind == GES_LIST_BUILDER || ges_builds_map(kind);
}

/* Takes such a builder, and gives its list or map. */
GES_INLINE bool ges_quick_finish(GesValue builder, unsigned kind, GesValue *result)
{
    *result =
        (GesValue){(kind == GES_LIST_BUILDER ? GES_LIST : GES_MAP) | GES_COUNTED, builder.bits};
    return builder.tag == (kind | GES_COUNTED);
}

#endif
