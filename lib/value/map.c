/* Maps, records and their shapes. */
#include "value/map.h"

#include "value/context.h"
#include "value/equality.h"
#include "value/external.h"
#include "value/heap.h"
#include "value/list.h"
#include "value/text.h"

/* Up to this many keys, a shape has marks and no index. */
enum { LONGEST_SCAN = sizeof((GesShape *)0)->marks };

/* The index entry that has `key`, or the empty one where it belongs. Keys that
 * collide are paid for; `context` is NULL where they have been already. */
GES_INLINE uint32_t *probe(GesContext *context, const GesShape *shape, GesValue key)
{
    uint32_t *index = ges_index_of(shape);
    const size_t mask = shape->index_size - 1;
    size_t at = ges_first_probe(ges_text_hash(key), shape->index_size);
    const size_t cost = 1 + (ges_is_counted(key) ? ges_text_size(key) / 8 : 0);
    size_t work = cost - 1 + ges_reach_cost(shape->length);
    for (; index[at] && !ges_same_text(shape->keys[index[at] - 1], key); at = (at + 1) & mask)
        work += cost;
    if (context && work > 1)
        ges_spend(context, work);
    return &index[at];
}

int64_t ges_shape_find(GesContext *context, const GesShape *shape, GesValue key)
{
    size_t at = 0;
    if (!ges_is_counted(key) && shape->length <= GES_LARGEST_SPARSE &&
        ges_find_short_key(shape, key, &at, &(uint32_t *){NULL}))
        return (int64_t)at - 1;
    if (shape->index_size)
        return (int64_t)*probe(context, shape, key) - 1;
    if (ges_is_counted(key) && context)
        ges_spend(context, ges_text_size(key) / 8);
    for (uint32_t i = 0; i < shape->length; i++)
        if (ges_same_text(shape->keys[i], key))
            return i;
    return -1;
}

static void rebuild_index(GesShape *shape)
{
    if (!shape->index_size) {
        memset(shape->marks, 0, sizeof shape->marks);
        for (uint32_t i = 0; i < shape->length; i++)
            shape->marks[i] = ges_mark_of(shape->keys[i]);
        return;
    }
    memset(ges_index_of(shape), 0, shape->index_size * sizeof(uint32_t));
    for (uint32_t i = 0; i < shape->length; i++)
        *probe(NULL, shape, shape->keys[i]) = i + 1;
}

/* At most what entering the keys again costs. Keys that collide lie in one long run of entries. */
static uint64_t indexing_cost(const GesShape *shape)
{
    const uint32_t *index = ges_index_of(shape);
    uint64_t cost = 0;
    uint64_t run = 0;
    for (uint32_t at = 0; at < shape->index_size; at++) {
        run = index[at] ? run + 1 : 0;
        cost += run;
    }
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < shape->length; i++)
        bytes += ges_text_size(shape->keys[i]);
    return cost * (1 + bytes / 32 / (shape->length + 1)) + bytes / 8;
}

/* A shape with the keys of `source`, which may be NULL. */
static GesShape *new_shape(GesContext *context, const GesShape *source, size_t capacity)
{
    size_t index_size = 0;
    if (capacity > LONGEST_SCAN)
        for (index_size = 32; index_size < capacity * (capacity <= GES_LARGEST_SPARSE ? 4 : 2);)
            index_size *= 2;
    if (source && source->index_size &&
        !ges_spend(context, source->length * ges_reach_cost(source->length) +
                                (source->index_size == index_size ? 0 : indexing_cost(source))))
        return NULL;
    GesShape *shape = ges_allocate_object(
        context, sizeof *shape + capacity * sizeof(GesValue) + index_size * sizeof(uint32_t),
        GES_LAYOUT_SHAPE);
    if (!shape)
        return NULL;
    shape->length = source ? source->length : 0;
    shape->capacity = (uint32_t)capacity;
    shape->index_size = (uint32_t)index_size;
    shape->sorted = !source || source->sorted;
    for (uint32_t i = 0; i < shape->length; i++)
        ges_put(&shape->keys[i], ges_retain(ges_load(&source->keys[i])));
    if (source && index_size && source->index_size == index_size)
        memcpy(ges_index_of(shape), ges_index_of(source), index_size * sizeof(uint32_t));
    else
        rebuild_index(shape);
    return shape;
}

/* Takes the shape. The values are copies of `source`'s, or nothing. */
static GesMap *new_map(GesContext *context, GesShape *shape, const GesMap *source, size_t capacity)
{
    if (!shape)
        return NULL;
    GesMap *map = ges_spend(context, shape->length)
                      ? ges_allocate_object(context, ges_map_size(capacity), GES_LAYOUT_MAP)
                      : NULL;
    if (!map) {
        ges_drop_object(context, &shape->object);
        return NULL;
    }
    map->shape = shape;
    for (uint32_t i = 0; i < shape->length; i++)
        map->values[i] = source ? ges_retain(source->values[i]) : GES_NOTHING_VALUE;
    map->values[shape->length] = GES_NOTHING_VALUE;
    return map;
}

__attribute__((flatten)) GesValue ges_make_map(GesContext *context, size_t capacity)
{
    return ges_wrap(GES_MAP, new_map(context, new_shape(context, NULL, capacity), NULL, capacity));
}

/* A shape that is not sorted cannot be shared, since sorting it moves one map's values. */
static GesMap *copy_map(GesContext *context, const GesMap *map)
{
    GesShape *shape = map->shape;
    if (shape->sorted)
        ges_retain_object(&shape->object);
    else
        shape = new_shape(context, shape, shape->capacity);
    return new_map(context, shape, map, map->shape->length);
}

GES_INLINE GesMap *own_values(GesContext *context, GesValue *place)
{
    GesMap *map = ges_map_of(*place);
    if (ges_is_unique(context, &map->object))
        map->object.flat = false;
    else if ((map = copy_map(context, map)))
        ges_store(context, place, (GesValue){place->tag, (uintptr_t)map});
    return map;
}

/* Makes the shape of a unique map its own too, with room in both for `more` entries. */
GES_INLINE GesMap *own_keys(GesContext *context, GesValue *place, size_t more)
{
    GesMap *map = ges_map_of(*place);
    GesShape *shape = map->shape;
    const size_t length = shape->length;
    const bool full = length + more > shape->capacity;
    if (full || !ges_is_unique(context, &shape->object)) {
        shape = new_shape(context, shape,
                          !full        ? shape->capacity
                          : length < 4 ? 4
                                       : length * (length - LONGEST_SCAN < 256 ? 4 : 2));
        if (!shape)
            return NULL;
        ges_drop_object(context, &map->shape->object);
        map->shape = shape;
    }
    if (more && ges_map_size(shape->capacity) > ges_object_size(&map->object)) {
        map = ges_object_grow(context, &map->object, ges_map_size(length),
                              ges_map_size(shape->capacity));
        if (map)
            place->bits = (uintptr_t)map;
    }
    return map;
}

GesValue *ges_map_place(GesContext *context, GesValue *map, GesValue key)
{
    GesMap *own = ges_is_nothing(*map) ? NULL : own_values(context, map);
    if (!own)
        return NULL;
    const GesShape *shape = own->shape;
    uint32_t *entry = shape->index_size ? probe(context, shape, key) : NULL;
    const int64_t found = entry ? (int64_t)*entry - 1 : ges_shape_find(context, shape, key);
    if (found >= 0)
        return &own->values[found];
    own = own_keys(context, map, 1);
    if (own && own->shape != shape)
        entry = own->shape->index_size ? probe(NULL, own->shape, key) : NULL;
    return own ? ges_append_entry(own, key, entry) : NULL;
}

bool ges_map_set(GesContext *context, GesValue *map, GesValue key, GesValue value)
{
    GesValue *place = ges_map_place(context, map, key);
    if (place)
        ges_store(context, place, value);
    else
        ges_drop(context, value);
    return place != NULL;
}

/* Empties an index entry, and moves back those after it that had passed over it. */
static void remove_from_index(GesContext *context, const GesShape *shape, const uint32_t *entry)
{
    uint32_t *index = ges_index_of(shape);
    const size_t mask = shape->index_size - 1;
    size_t gap = (size_t)(entry - index);
    uint64_t work = 0;
    for (size_t at = (gap + 1) & mask; index[at]; at = (at + 1) & mask) {
        const GesValue key = shape->keys[index[at] - 1];
        const size_t home = ges_first_probe(ges_text_hash(key), shape->index_size);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            index[gap] = index[at];
            gap = at;
        }
        work += ges_reach_cost(shape->length) + ges_text_size(key) / 8;
    }
    index[gap] = 0;
    ges_spend(context, work);
}

/* The last entry fills the gap. */
void ges_map_remove(GesContext *context, GesValue *map, GesValue key)
{
    const int64_t at = ges_shape_find(context, ges_map_of(*map)->shape, key);
    GesMap *own = at >= 0 && own_values(context, map) ? own_keys(context, map, 0) : NULL;
    if (!own)
        return;
    GesShape *shape = own->shape;
    const uint32_t last = shape->length - 1;
    if (shape->index_size) {
        remove_from_index(context, shape, probe(NULL, shape, key));
        if (at != last)
            *probe(context, shape, shape->keys[last]) = (uint32_t)at + 1;
    }
    ges_store(context, &shape->keys[at], GES_NOTHING_VALUE);
    ges_store(context, &own->values[at], GES_NOTHING_VALUE);
    shape->keys[at] = ges_take(&shape->keys[last]);
    own->values[at] = ges_take(&own->values[last]);
    shape->length = last;
    if (!shape->index_size)
        rebuild_index(shape);
    shape->sorted = shape->sorted && at == last;
}

GesValue ges_map_finish(const GesContext *context, GesValue map)
{
    if (context->heap.shared && !ges_is_nothing(map))
        ges_map_sort(ges_map_of(map));
    return map;
}

static void swap_entries(GesMap *map, size_t left, size_t right)
{
    GesValue *keys = map->shape->keys;
    const GesValue key = keys[left];
    const GesValue value = map->values[left];
    keys[left] = keys[right];
    map->values[left] = map->values[right];
    keys[right] = key;
    map->values[right] = value;
}

static void sift_down(GesMap *map, size_t at, size_t count)
{
    const GesValue *keys = map->shape->keys;
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && ges_text_order(keys[child], keys[child + 1]) < 0;
        if (ges_text_order(keys[at], keys[child]) >= 0)
            return;
        swap_entries(map, at, child);
    }
}

/* Heapsort, because the readers in the public API have no memory to offer. */
void ges_map_sort(GesMap *map)
{
    GesShape *shape = map->shape;
    if (shape->sorted)
        return;
    for (size_t at = shape->length / 2; at-- > 0;)
        sift_down(map, at, shape->length);
    for (size_t count = shape->length; count-- > 1;) {
        swap_entries(map, 0, count);
        sift_down(map, 0, count);
    }
    rebuild_index(shape);
    shape->sorted = true;
}

const GesMap *ges_sorted_map(GesContext *context, GesValue map)
{
    const GesShape *shape = ges_map_of(map)->shape;
    if (!shape->sorted) {
        uint64_t work = 2 * ges_sort_cost(shape->length) + indexing_cost(shape);
        for (uint32_t i = 0; i < shape->length; i++)
            work += ges_text_size(shape->keys[i]);
        if (ges_spend(context, work))
            ges_map_sort(ges_map_of(map));
    }
    return ges_map_of(map);
}

GesValue ges_make_shape(GesContext *context, const GesValue *keys, size_t count)
{
    GesValue map = ges_make_map(context, count);
    for (size_t i = 0; i < count; i++)
        ges_map_place(context, &map, keys[i]);
    const GesValue shape =
        context->stop ? GES_NOTHING_VALUE
                      : ges_retain(ges_wrap(GES_PART, ges_sorted_map(context, map)->shape));
    ges_drop(context, map);
    return shape;
}

GesValue ges_fields_of(GesContext *context, GesValue value)
{
    if (ges_kind_of(value) == GES_EXTERNAL)
        return ges_external_snapshot(context, value);
    return ges_is_map_or_record(value) ? ges_retain(value) : GES_NOTHING_VALUE;
}

GesValue ges_map_retyped(GesContext *context, GesValue map, GesValue type_name)
{
    if (!ges_is_map_or_record(map))
        return GES_NOTHING_VALUE;
    GesMap *copy = copy_map(context, ges_map_of(map));
    if (copy)
        copy->values[copy->shape->length] = ges_retain(type_name);
    return ges_wrap(ges_is_nothing(type_name) ? GES_MAP : GES_RECORD, copy);
}

GesValue ges_pair_shape(GesContext *context, GesPairing pairing)
{
    GesValue *shape = &context->pair_shapes[pairing];
    if (GES_UNLIKELY(ges_is_nothing(*shape))) {
        const GesValue keys[][2] = {{GES_SHORT_LITERAL("key"), GES_SHORT_LITERAL("value")},
                                    {GES_SHORT_LITERAL("left"), GES_SHORT_LITERAL("right")}};
        *shape = ges_make_shape(context, keys[pairing], 2);
    }
    return *shape;
}

GesValue ges_make_pair(GesContext *context, GesPairing pairing, GesValue first, GesValue second)
{
    const GesValue operands[] = {first, second, GES_NOTHING_VALUE,
                                 ges_pair_shape(context, pairing)};
    return ges_is_nothing(operands[3]) ? operands[3] : ges_op_map(context, operands, 4);
}

/* The operands are the values in key order, the type name or nothing, and the shape. */
GesValue ges_op_map(GesContext *context, const GesValue *operands, size_t count)
{
    GesMap *map = ges_spend(context, count - 2)
                      ? ges_allocate_object(context, ges_map_size(count - 2), GES_LAYOUT_MAP)
                      : NULL;
    if (!map)
        return GES_NOTHING_VALUE;
    map->shape = ges_pointer_of(ges_retain(operands[count - 1]));
    for (size_t i = 0; i + 1 < count; i++)
        ges_put(&map->values[i], ges_retain(ges_load(&operands[i])));
    return ges_wrap(ges_is_nothing(operands[count - 2]) ? GES_MAP : GES_RECORD, map);
}

GesValue ges_op_record(GesContext *context, GesValue left, GesValue right)
{
    return ges_map_retyped(context, left, right);
}

typedef enum Projection { KEYS, VALUES, ENTRIES } Projection;

static GesValue project(GesContext *context, GesValue operand, Projection projection)
{
    const GesValue fields = ges_fields_of(context, operand);
    if (ges_is_nothing(fields))
        return fields;
    const GesMap *map = ges_sorted_map(context, fields);
    ges_spend(context, map->shape->length * ges_reach_cost(map->shape->length));
    const GesValue list = ges_copy_items(
        context, projection == KEYS ? map->shape->keys : map->values, map->shape->length, 0);
    for (uint32_t i = 0; projection == ENTRIES && i < map->shape->length && !context->stop; i++)
        ges_store(context, &ges_list_of(list)->items[i],
                  ges_make_pair(context, GES_ENTRY, map->shape->keys[i], map->values[i]));
    ges_drop(context, fields);
    return list;
}

GesValue ges_op_keys(GesContext *context, GesValue operand)
{
    return project(context, operand, KEYS);
}

GesValue ges_op_values(GesContext *context, GesValue operand)
{
    return project(context, operand, VALUES);
}

GesValue ges_op_entries(GesContext *context, GesValue operand)
{
    return project(context, operand, ENTRIES);
}
