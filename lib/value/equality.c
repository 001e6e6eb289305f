/* Structural equality, and the hash that agrees with it. */
#include "value/equality.h"

#include "value/context.h"
#include "value/external.h"
#include "value/map.h"

/* Going into an object costs more than looking at an item. */
enum { VISIT_COST = 16, HASH_DEPTH = 4, HASH_BUDGET = 65536 };

static bool same_at_depth(GesContext *context, GesValue left, GesValue right, unsigned depth);

static bool same_rows(GesContext *context, const GesValue *left, const GesValue *right,
                      size_t count, unsigned depth)
{
    size_t at = 0;
    while (at < count && (ges_identical(left[at], right[at]) ||
                          (left[at].tag == right[at].tag && ges_is_counted(left[at]) &&
                           same_at_depth(context, left[at], right[at], depth + 1))))
        at++;
    return ges_spend(context, at) && at == count;
}

static bool same_maps(GesContext *context, GesValue left, GesValue right, unsigned depth)
{
    const size_t length = ges_map_of(left)->shape->length;
    if (length != ges_map_of(right)->shape->length)
        return false;
    const GesMap *a = ges_sorted_map(context, left);
    const GesMap *b = ges_sorted_map(context, right);
    return (a->shape == b->shape ||
            same_rows(context, a->shape->keys, b->shape->keys, length, depth)) &&
           same_rows(context, a->values, b->values, length + 1, depth);
}

static bool same_externals(GesContext *context, GesValue left, GesValue right, unsigned depth)
{
    if (ges_external_type(left) != ges_external_type(right))
        return false;
    const GesValue a = ges_external_snapshot(context, left);
    const GesValue b = ges_external_snapshot(context, right);
    const bool same = !context->stop && same_maps(context, a, b, depth);
    ges_drop(context, a);
    ges_drop(context, b);
    return same;
}

static bool same_ranges(const GesRange *left, const GesRange *right)
{
    return left->exact == right->exact && left->from.integer == right->from.integer &&
           left->to.integer == right->to.integer && left->step.integer == right->step.integer;
}

/* The two are objects with the same tag. */
static bool same_at_depth(GesContext *context, GesValue left, GesValue right, unsigned depth)
{
    if (depth > GES_MAX_VALUE_DEPTH)
        ges_stop_too_deep(context);
    if (context->stop || !ges_spend(context, VISIT_COST))
        return false;
    switch (ges_kind_of(left)) {
    case GES_TEXT:
    case GES_TAG: return ges_spend(context, ges_text_size(left) / 32) && ges_same_text(left, right);
    case GES_VECTOR:
    case GES_POINT: {
        const double *a = ges_components_of(left);
        const double *b = ges_components_of(right);
        return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
    }
    case GES_RANGE: return same_ranges(ges_range_of(left), ges_range_of(right));
    case GES_MAP:
    case GES_RECORD: return same_maps(context, left, right, depth);
    case GES_EXTERNAL: return same_externals(context, left, right, depth);
    case GES_DICE:
    case GES_LIST:
    case GES_HANDLER:
    case GES_MESSAGE:
        return ges_list_of(left)->length == ges_list_of(right)->length &&
               same_rows(context, ges_list_of(left)->items, ges_list_of(right)->items,
                         ges_list_of(left)->length, depth);
    default: {
        /* Only the loader compares shapes, so that maps with the same keys share one. */
        const GesShape *a = ges_pointer_of(left);
        const GesShape *b = ges_pointer_of(right);
        return a->object.layout == GES_LAYOUT_SHAPE && a->length == b->length &&
               same_rows(context, a->keys, b->keys, a->length, depth);
    }
    }
}

bool ges_same_objects(GesContext *context, GesValue left, GesValue right)
{
    return same_at_depth(context, left, right, 0);
}

uint64_t ges_hash_bytes(const char *bytes, size_t size)
{
    uint64_t hash = size;
    for (; size >= 8; bytes += 8, size -= 8) {
        uint64_t word = 0;
        memcpy(&word, bytes, 8);
        hash = ges_mix(hash, word);
    }
    const GesValue rest = ges_make_short_text(bytes, size);
    return ges_mix(ges_mix(hash, rest.tag), rest.bits);
}

/* A hash looks only so deep and at only so many values, the same ones for equal values. */
typedef struct Hasher {
    GesContext *context;
    uint64_t hash;
    size_t budget;
} Hasher;

static void hash_value(Hasher *hasher, GesValue value, unsigned depth);

static void hash_row(Hasher *hasher, const GesValue *items, size_t count, unsigned depth)
{
    hasher->hash = ges_mix(hasher->hash, count);
    for (size_t i = 0; i < count && hasher->budget && depth < HASH_DEPTH && !hasher->context->stop;
         i++) {
        hasher->budget--;
        hash_value(hasher, items[i], depth + 1);
    }
}

static void hash_value(Hasher *hasher, GesValue value, unsigned depth)
{
    uint64_t word = value.tag;
    if (!ges_is_counted(value)) {
        word = ges_mix(ges_mix(0, value.tag), value.bits);
    } else if (ges_is_textual(value)) {
        word = ges_spend(hasher->context, ges_text_size(value) / 8) ? ges_text_hash(value) : 0;
    } else if (ges_is_spatial(value)) {
        word = ges_hash_bytes((const char *)ges_components_of(value), 3 * sizeof(double));
    } else if (ges_kind_of(value) == GES_RANGE) {
        word = ges_mix(ges_mix(0, (uint64_t)ges_range_of(value)->from.integer),
                       (uint64_t)ges_range_of(value)->to.integer);
    } else if (ges_is_map_or_record(value)) {
        const GesMap *map = ges_sorted_map(hasher->context, value);
        hash_row(hasher, map->values, map->shape->length, depth);
        hash_row(hasher, map->shape->keys, map->shape->length, depth);
    } else if (ges_object_of(value)->layout == GES_LAYOUT_SHAPE) {
        const GesShape *shape = ges_pointer_of(value);
        hash_row(hasher, shape->keys, shape->length, depth);
    } else if (ges_object_of(value)->layout == GES_LAYOUT_LIST) {
        hash_row(hasher, ges_list_of(value)->items, ges_list_of(value)->length, depth);
    }
    hasher->hash = ges_mix(hasher->hash, word);
}

uint64_t ges_hash_object(GesContext *context, GesValue value)
{
    Hasher hasher = {context, 0, HASH_BUDGET};
    hash_value(&hasher, value, 0);
    ges_spend(context, 2 * (HASH_BUDGET - hasher.budget));
    return hasher.hash;
}
