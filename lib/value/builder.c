/* The builders that selectors fill. Each is an ordinary list or map under another kind:
 *
 *   list       the items
 *   map        the map
 *   group      a map of lists
 *   order      a list of keys and items in turn
 *   distinct   a list of three: a GesSet of the keys, and the list of items
 */
#include <ges/native/lists.h>

#include "value/context.h"
#include "value/equality.h"
#include "value/list.h"
#include "value/map.h"
#include "value/order.h"

enum { SEEN_MEMBERS, SEEN_INDEX, DISTINCT_ITEMS };

GesValue ges_new_builder(GesContext *context, unsigned kind, size_t expected)
{
    if (ges_builds_map(kind))
        return ges_rekind(ges_make_map(context, expected < 4 ? 4 : expected), kind);
    const GesValue list = ges_make_list(context, ges_room_for(expected));
    if (kind == GES_DISTINCT_BUILDER && !ges_is_nothing(list)) {
        ges_list_put(list, GES_NOTHING_VALUE);
        ges_list_put(list, GES_NOTHING_VALUE);
        ges_list_put(list, ges_make_list(context, 7));
    }
    return ges_rekind(list, kind);
}

/* The operand is the kind of builder. */
GesValue ges_op_builder(GesContext *context, GesValue operand)
{
    return ges_new_builder(context, (unsigned)operand.bits, 0);
}

/* Exactly the limit is allowed; the next item stops the handler. */
static bool may_grow(GesContext *context, size_t size)
{
    return GES_LIKELY((int64_t)size < context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS]) ||
           ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, size + 1);
}

GES_INLINE void add_item(GesContext *context, GesValue *list, GesValue item)
{
    if (!ges_is_nothing(*list) && may_grow(context, ges_list_of(*list)->length))
        ges_list_push(context, list, ges_retain(item));
}

/* A tag's is its bare name. */
GES_INLINE GesValue text_of_key(GesContext *context, GesValue key)
{
    return ges_is_textual(key) ? ges_retain(ges_rekind(key, GES_TEXT))
                               : ges_op_cast_text(context, key);
}

GES_INLINE bool names_an_entry(GesValue key)
{
    return !ges_is_nothing(key) && !ges_identical(key, GES_EMPTY_TEXT);
}

static GesValue *place_for(GesContext *context, GesValue *map, GesValue key)
{
    const GesValue text = text_of_key(context, key);
    const GesShape *shape = ges_map_of(*map)->shape;
    const bool allowed =
        (int64_t)shape->length < context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS] ||
        ges_shape_find(context, shape, text) >= 0 || may_grow(context, shape->length);
    GesValue *place = allowed ? ges_map_place(context, map, text) : NULL;
    ges_drop(context, text);
    return place;
}

/* Most often the key is short, and the builder has it or has room for it. Otherwise NULL. */
GES_INLINE GesValue *place_at_hand(const GesContext *context, GesValue builder, GesValue key)
{
    GesMap *map = ges_map_of(builder);
    return (uint8_t)(key.tag - GES_TEXT) < 2 && key.tag != GES_TEXT &&
                   (int64_t)map->shape->length < context->limits[GES_MAX_GENERATED_COLLECTION_ITEMS]
               ? ges_place_in_builder(map, ges_rekind(key, GES_TEXT))
               : NULL;
}

__attribute__((noinline)) static void add_entry(GesContext *context, GesValue *map, GesValue key,
                                                GesValue item)
{
    GesValue *place = names_an_entry(key) ? place_for(context, map, key) : NULL;
    if (place)
        ges_store(context, place, ges_retain(item));
}

void ges_add_entry(GesContext *context, GesValue *builder, GesValue key, GesValue item)
{
    if (builder->tag != (GES_MAP_BUILDER | GES_COUNTED))
        return;
    GesValue *place = place_at_hand(context, *builder, key);
    if (GES_LIKELY(place))
        ges_store(context, place, ges_retain(item));
    else
        add_entry(context, builder, key, item);
}

void ges_add_to_group(GesContext *context, GesValue *builder, GesValue key, GesValue item)
{
    if (builder->tag != (GES_GROUP_BUILDER | GES_COUNTED))
        return;
    GesValue *place = place_at_hand(context, *builder, key);
    if (GES_UNLIKELY(!place) && !(place = place_for(context, builder, key)))
        return;
    if (ges_is_nothing(*place))
        *place = ges_make_list(context, 7);
    add_item(context, place, item);
}

GesValue ges_op_one_turn(GesContext *context, GesValue operand)
{
    ges_count_iteration(context);
    return ges_retain(operand);
}

GesValue ges_op_one_entry(GesContext *context, GesValue left, GesValue right)
{
    GesValue map = ges_make_map(context, 1);
    if (!ges_is_nothing(map))
        add_entry(context, &map, left, right);
    return ges_load(&map);
}

GesValue ges_op_put(GesContext *context, GesValue left, GesValue key, GesValue value)
{
    const GesValue text = names_an_entry(key) ? text_of_key(context, key) : GES_NOTHING_VALUE;
    if (ges_kind_of(left) != GES_MAP)
        ges_store(context, &left, GES_NOTHING_VALUE);
    else if (!ges_is_nothing(text))
        ges_map_set(context, &left, text, ges_retain(value));
    ges_drop(context, text);
    return ges_load(&left);
}

static void add_distinct(GesContext *context, GesValue *parts, GesValue key, GesValue item)
{
    GesSet seen = {parts[SEEN_MEMBERS], parts[SEEN_INDEX]};
    const int64_t size = (int64_t)ges_set_size(&seen);
    if (ges_set_add(context, &seen, key) == size)
        add_item(context, &parts[DISTINCT_ITEMS], item);
    parts[SEEN_MEMBERS] = seen.members;
    parts[SEEN_INDEX] = seen.index;
}

void ges_builder_add(GesContext *context, GesValue *builder, unsigned kind, GesValue key,
                     GesValue item)
{
    if (ges_kind_of(*builder) != kind)
        return;
    switch (kind) {
    case GES_LIST_BUILDER: add_item(context, builder, item); break;
    case GES_DISTINCT_BUILDER:
        add_distinct(context, ges_list_of(*builder)->items, key, item);
        break;
    default:
        if (may_grow(context, ges_list_of(*builder)->length / 2) &&
            ges_list_push(context, builder, ges_retain(key)))
            ges_list_push(context, builder, ges_retain(item));
        break;
    }
}

static GesValue finish_order(GesContext *context, GesValue pairs, bool descending)
{
    GesList *list = ges_list_of(pairs);
    const uint32_t count = list->length / 2;
    if (!ges_sort(context, list->items, count, 2, descending, GES_BY_SORTING)) {
        ges_drop(context, pairs);
        return GES_NOTHING_VALUE;
    }
    for (size_t i = 0; i < count; i++) {
        ges_drop(context, list->items[2 * i]);
        list->items[i] = list->items[2 * i + 1];
    }
    list->length = count;
    return ges_rekind(pairs, GES_LIST);
}

GesValue ges_builder_finish(GesContext *context, GesValue *builder, unsigned kind, bool descending)
{
    if (ges_kind_of(*builder) != kind)
        return GES_NOTHING_VALUE;
    const GesValue built = ges_take(builder);
    if (kind == GES_ORDER_BUILDER)
        return finish_order(context, built, descending);
    if (kind == GES_DISTINCT_BUILDER) {
        const GesValue items = ges_take(&ges_list_of(built)->items[DISTINCT_ITEMS]);
        ges_drop(context, built);
        return items;
    }
    GesValue result;
    ges_quick_finish(built, kind, &result);
    return result;
}
