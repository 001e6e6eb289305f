/* Maps, records and their shapes. Keys are texts. */
#ifndef GES_VALUE_MAP_H
#define GES_VALUE_MAP_H

#include <ges/native/operations.h>

#include "value/text.h"

/* Up to this many keys, an index is kept emptier: a collision costs a mispredicted branch. */
enum { GES_LARGEST_SPARSE = 4096 };

/* An empty map with room for `capacity` entries, or nothing after a stop. */
GesValue ges_make_map(GesContext *context, size_t capacity);
/* The sorted shape that has the texts in `keys`, as a GES_PART. */
GesValue ges_make_shape(GesContext *context, const GesValue *keys, size_t count);

/* Makes the map in `*map` its holder's own, and gives the place of the value
 * for `key`, adding an entry that holds nothing if need be. NULL after a stop. */
GesValue *ges_map_place(GesContext *context, GesValue *map, GesValue key);
/* Takes the value, even on failure. */
bool ges_map_set(GesContext *context, GesValue *map, GesValue key, GesValue value);
void ges_map_remove(GesContext *context, GesValue *map, GesValue key);
/* To be called on a map that was built with the three above, before anyone sees it. */
GesValue ges_map_finish(const GesContext *context, GesValue map);

/* Puts the entries in key order. No script can tell, so any holder may do it. */
void ges_map_sort(GesMap *map);
/* The same, and pays for it. A stop may leave the map as it was. */
const GesMap *ges_sorted_map(GesContext *context, GesValue map);

/* A map or record as itself, an external value as a record of its fields, and else nothing. */
GesValue ges_fields_of(GesContext *context, GesValue value);
/* A map with the entries of a map or record, or with a `type_name` a record. */
GesValue ges_map_retyped(GesContext *context, GesValue map, GesValue type_name);

/* A map of `key` and `value`, or of `left` and `right`. Borrows the two. */
typedef enum GesPairing { GES_ENTRY, GES_ZIPPED } GesPairing;
/* The shape is borrowed. */
GesValue ges_pair_shape(GesContext *context, GesPairing pairing);
GesValue ges_make_pair(GesContext *context, GesPairing pairing, GesValue first, GesValue second);

GES_INLINE GesValue ges_type_name_of(GesValue record)
{
    return ges_map_of(record)->values[ges_map_of(record)->shape->length];
}

/* The value for a text or tag, borrowed, or NULL. */
GES_INLINE const GesValue *ges_map_find(GesContext *context, GesValue map, GesValue key)
{
    const int64_t at = ges_shape_find(context, ges_map_of(map)->shape, ges_rekind(key, GES_TEXT));
    return at < 0 ? NULL : &ges_map_of(map)->values[at];
}

/* The map has room, and `entry` is where its index wants the key, if it has an index. */
GES_INLINE GesValue *ges_append_entry(GesMap *map, GesValue key, uint32_t *entry)
{
    GesShape *shape = map->shape;
    const uint32_t at = shape->length++;
    if (entry)
        *entry = at + 1;
    else
        shape->marks[at] = ges_mark_of(key);
    if (shape->sorted && at > 0)
        shape->sorted = ges_text_order(shape->keys[at - 1], key) < 0;
    ges_put(&shape->keys[at], ges_retain(key));
    map->values[at + 1] = GES_NOTHING_VALUE;
    return &map->values[at];
}

/* ges_map_place() for a short key and a map that nobody has seen, unless that takes memory or a
 * long search. Then NULL. */
GES_INLINE GesValue *ges_place_in_builder(GesMap *map, GesValue key)
{
    size_t at = 0;
    uint32_t *entry = NULL;
    if (GES_UNLIKELY(map->shape->length > GES_LARGEST_SPARSE ||
                     !ges_find_short_key(map->shape, key, &at, &entry)))
        return NULL;
    return at ? &map->values[at - 1]
           : GES_LIKELY(map->shape->length < map->shape->capacity)
               ? ges_append_entry(map, key, entry)
               : NULL;
}

#endif
