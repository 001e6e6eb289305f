/* The operators that combine collections: + - | & zip and the Cartesian product. */
#include "value/algebra.h"

#include "value/context.h"
#include "value/equality.h"
#include "value/list.h"
#include "value/map.h"

/* Takes `left`, and gives it back if `valid`. */
static GesValue kept_if(GesContext *context, GesValue left, bool valid)
{
    if (valid)
        return left;
    ges_drop(context, left);
    return GES_NOTHING_VALUE;
}

/* Takes a list or dice, and gives a list with `items` at its end. */
static GesValue extend(GesContext *context, GesValue list, const GesValue *items, size_t count)
{
    list = ges_rekind(list, GES_LIST);
    const bool room = ges_spend(context, count) && ges_list_reserve(context, &list, count);
    for (size_t i = 0; room && i < count; i++)
        ges_list_put(list, ges_retain(items[i]));
    return kept_if(context, list, room);
}

GesValue ges_append(GesContext *context, GesValue left, GesValue right)
{
    return extend(context, left, &right, 1);
}

GesValue ges_insert(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_DICE && ges_is_roll(right))
        return ges_list_to_dice(context, extend(context, left, &right, 1));
    if (ges_kind_of(right) != GES_LIST && !(ges_kind_of(right) == GES_DICE && ges_is_roll(left)))
        return kept_if(context, left, false);
    const GesList *rest = ges_list_of(right);
    const GesValue head = ges_copy_items(context, &left, 1, rest->length);
    ges_drop(context, left);
    return ges_list_like(context, extend(context, head, rest->items, rest->length), right);
}

/* Each item on the right matches one equal item on the left, the first that is left. */
static GesValue match_items(GesContext *context, GesValue left, GesValue right, bool keep_matches)
{
    const GesList *items = ges_list_of(left);
    GesTally tally;
    GesValue kept =
        ges_tally(context, &tally, ges_list_of(right)->items, ges_list_of(right)->length) &&
                ges_spend(context, items->length)
            ? ges_make_list(context, items->length)
            : GES_NOTHING_VALUE;
    for (uint32_t i = 0; i < items->length && !context->stop; i++) {
        const int64_t at = ges_set_find(context, &tally.set, items->items[i]);
        const bool matched = at >= 0 && tally.counts[at] > 0;
        if (matched)
            tally.counts[at]--;
        if (matched == keep_matches)
            ges_list_put(kept, ges_retain(items->items[i]));
    }
    ges_tally_drop(context, &tally);
    return ges_kind_of(left) == GES_DICE ? ges_list_like(context, kept, right) : kept;
}

bool ges_can_remove_item(bool from_dice, GesValue item)
{
    return from_dice ? ges_is_roll(item) : ges_kind_of(item) != GES_MAP;
}

/* Takes `left`. */
static GesValue remove_item(GesContext *context, GesValue left, GesValue item)
{
    const GesValue like = left;
    const uint32_t length = ges_list_of(left)->length;
    uint32_t at = 0;
    while (at < length && !ges_same(context, ges_list_of(left)->items[at], item))
        at++;
    if (!ges_spend(context, length) || at == length)
        return left;
    GesList *list = ges_list_reserve(context, &left, 0);
    if (!list)
        return left;
    ges_drop(context, list->items[at]);
    list->length--;
    memmove(&list->items[at], &list->items[at + 1], (list->length - at) * sizeof(GesValue));
    return ges_list_like(context, ges_rekind(left, GES_LIST), like);
}

/* The keys that a map or a list of texts and tags stands for. */
typedef struct Keys {
    const GesValue *keys; /* NULL if it stands for none */
    size_t count;
} Keys;

GES_INLINE Keys keys_in(GesContext *context, GesValue value)
{
    const GesShape *shape = ges_kind_of(value) == GES_MAP ? ges_map_of(value)->shape : NULL;
    if (shape && ges_spend(context, 4 * (uint64_t)shape->length))
        return (Keys){shape->keys, shape->length};
    if (ges_kind_of(value) != GES_LIST ||
        !ges_spend(context, 4 * (uint64_t)ges_list_of(value)->length))
        return (Keys){NULL, 0};
    const GesList *list = ges_list_of(value);
    for (uint32_t i = 0; i < list->length; i++)
        if (!ges_is_textual(list->items[i]))
            return (Keys){NULL, 0};
    return (Keys){list->items, list->length};
}

GesValue ges_remove(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_MAP) {
        const Keys gone = ges_is_textual(right) ? (Keys){&right, 1} : keys_in(context, right);
        for (size_t i = 0; i < gone.count && !context->stop; i++)
            ges_map_remove(context, &left, ges_rekind(gone.keys[i], GES_TEXT));
        return ges_map_finish(context, kept_if(context, left, gone.keys != NULL));
    }
    if (!ges_is_list_or_dice(right))
        return ges_can_remove_item(ges_kind_of(left) == GES_DICE, right)
                   ? remove_item(context, left, right)
                   : kept_if(context, left, false);
    const GesValue rest = match_items(context, left, right, false);
    ges_drop(context, left);
    return rest;
}

/* A map on the right replaces values. A list of keys only adds flags. */
static GesValue merge(GesContext *context, GesValue left, GesValue right)
{
    const Keys added = keys_in(context, right);
    for (size_t i = 0; i < added.count && !context->stop; i++) {
        const GesValue key = ges_rekind(added.keys[i], GES_TEXT);
        if (ges_kind_of(right) == GES_MAP)
            ges_map_set(context, &left, key, ges_retain(ges_map_of(right)->values[i]));
        else if (!ges_map_find(context, left, key))
            ges_map_set(context, &left, key, ges_make_boolean(true));
    }
    return ges_map_finish(context, kept_if(context, left, added.keys != NULL));
}

GesValue ges_op_union(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) == GES_MAP)
        return merge(context, left, right);
    if (!ges_is_list_or_dice(left) || !ges_is_list_or_dice(right))
        return kept_if(context, left, false);
    const GesValue both =
        extend(context, left, ges_list_of(right)->items, ges_list_of(right)->length);
    return ges_kind_of(left) == GES_DICE ? ges_list_like(context, both, right) : both;
}

GesValue ges_op_intersect(GesContext *context, GesValue left, GesValue right)
{
    if (ges_is_list_or_dice(left) && ges_is_list_or_dice(right))
        return match_items(context, left, right, true);
    const Keys wanted = ges_kind_of(left) == GES_MAP ? keys_in(context, right) : (Keys){NULL, 0};
    GesValue common = wanted.keys ? ges_make_map(context, 0) : GES_NOTHING_VALUE;
    for (size_t i = 0; wanted.keys && i < wanted.count && !context->stop; i++) {
        const GesValue *value = ges_map_find(context, left, wanted.keys[i]);
        if (value)
            ges_map_set(context, &common, ges_rekind(wanted.keys[i], GES_TEXT), ges_retain(*value));
    }
    return ges_map_finish(context, common);
}

GesValue ges_op_zip(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) != GES_LIST || ges_kind_of(right) != GES_LIST)
        return GES_NOTHING_VALUE;
    const GesList *a = ges_list_of(left);
    const GesList *b = ges_list_of(right);
    const uint32_t count = a->length < b->length ? a->length : b->length;
    const GesValue pairs =
        ges_spend(context, UINT64_C(4) * count) ? ges_make_list(context, count) : GES_NOTHING_VALUE;
    for (uint32_t i = 0; i < count && !context->stop; i++)
        ges_list_put(pairs, ges_make_pair(context, GES_ZIPPED, a->items[i], b->items[i]));
    return pairs;
}

GesValue ges_op_cartesian(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) != GES_LIST || ges_kind_of(right) != GES_LIST)
        return GES_NOTHING_VALUE;
    const GesList *a = ges_list_of(left);
    const GesList *b = ges_list_of(right);
    const uint64_t count = (uint64_t)a->length * b->length;
    if (!ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, count == 1 ? 2 : count) ||
        !ges_spend(context, 4 * count))
        return GES_NOTHING_VALUE;
    const GesValue pairs = ges_make_list(context, count);
    for (uint64_t i = 0; i < count && !context->stop; i++) {
        const GesValue pair[] = {a->items[i / b->length], b->items[i % b->length]};
        ges_list_put(pairs, ges_op_list(context, pair, 2));
    }
    return pairs;
}
