/* The quick cases of counting a value and of reading its parts, under the rules of quick.h. */
#ifndef GES_NATIVE_PARTS_H
#define GES_NATIVE_PARTS_H

#include <ges/native/spatial.h>

GES_INLINE size_t ges_text_scalars(GesValue text)
{
    if (ges_is_counted(text))
        return ((const GesText *)ges_pointer_of(text))->scalars;
    return (uint8_t)(text.tag >> 8) - ges_continuation_bytes(text.tag) -
           ges_continuation_bytes(text.bits);
}

GES_INLINE bool ges_quick_count(GesValue operand, GesValue *result)
{
    if (GES_LIKELY(ges_is_list_or_dice(operand)))
        *result = ges_make_integer(ges_list_of(operand)->length);
    else if (ges_is_textual(operand))
        *result = ges_make_integer((int64_t)ges_text_scalars(operand));
    else if (ges_is_map_or_record(operand))
        *result = ges_make_integer(ges_map_of(operand)->shape->length);
    else
        return false;
    return true;
}

/* The tag of an empty text is its bare kind. */
GES_INLINE bool ges_quick_has_value(GesValue value, bool *holds)
{
    const unsigned others = 1U << GES_RANGE | 1U << GES_DICE | 1U << GES_MAP | 1U << GES_ERROR;
    *holds = value.tag == (GES_LIST | GES_COUNTED)
                 ? ges_list_of(value)->length > 0
                 : !ges_is_nothing(value) && value.tag != GES_TEXT;
    return !(others >> ges_kind_of(value) & 1);
}

/* The result is borrowed. */
GES_INLINE bool ges_quick_default(GesValue left, GesValue right, GesValue *result)
{
    bool present = true;
    if (left.tag != GES_INTEGER && GES_UNLIKELY(!ges_quick_has_value(left, &present)))
        return false;
    *result = (GesValue){present ? left.tag : right.tag, present ? left.bits : right.bits};
    return true;
}

/* A cast of a value that has one of the `kinds` already. The result is borrowed. */
GES_INLINE bool ges_quick_keep(GesValue value, uint64_t kinds, GesValue *result)
{
    *result = value;
    return GES_LIKELY(kinds >> ges_kind_of(value) & 1);
}

/* Where a member was last found. The cache holds a reference to the shape. */
typedef struct GesMemberCache {
    GesShape *shape;
    size_t offset; /* in bytes, from the start of a map */
} GesMemberCache;

/* The result is borrowed from the map. */
GES_INLINE bool ges_quick_member(GesValue object, const GesMemberCache *cache, GesValue *result)
{
    if (GES_UNLIKELY(!ges_is_map_or_record(object)) ||
        GES_UNLIKELY(ges_map_of(object)->shape != cache->shape))
        return false;
    *result = ges_load((const GesValue *)(uintptr_t)(object.bits + cache->offset));
    return true;
}

GES_INLINE bool ges_quick_axis(GesValue object, size_t axis, GesValue *result)
{
    if (!ges_is_spatial(object))
        return false;
    *result = ges_component(object, axis);
    return true;
}

/* Looks for a short text among a shape's keys. `*at` is its position plus one, or zero. With an
 * index,
 * `*entry` is where the search ended. */
GES_INLINE bool ges_find_short_key(const GesShape *shape, GesValue key, size_t *at,
                                   uint32_t **entry)
{
    enum { MOST_PROBES = 8 };
    if (!shape->index_size) {
        /* All the marks are compared at once, since a loop's length would be mispredicted. */
        typedef uint8_t Marks __attribute__((vector_size(sizeof shape->marks)));
        Marks marks;
        memcpy(&marks, shape->marks, sizeof marks);
        for (uint64_t alike = (uint64_t)(marks == ges_mark_of(key)); alike;
             alike ^= UINT64_C(0xFF) << __builtin_ctzll(alike)) {
            *at = (unsigned)__builtin_ctzll(alike) / 8 + 1;
            if (GES_LIKELY(ges_identical(shape->keys[*at - 1], key)))
                return true;
        }
        *at = 0;
        return true;
    }
    const size_t first = ges_first_probe(ges_hash_words(key), shape->index_size);
    for (size_t probe = first; probe < first + MOST_PROBES; probe++) {
        *entry = &ges_index_of(shape)[probe & (shape->index_size - 1)];
        *at = **entry;
        if (*at == 0 || ges_identical(shape->keys[*at - 1], key))
            return true;
    }
    return false;
}

/* The same for a text or tag in a map. `guess` is such a position too. */
GES_INLINE bool ges_quick_find(GesValue key, GesValue map, size_t guess, size_t *at)
{
    if ((unsigned)(uint8_t)key.tag - GES_TEXT > 1 || !ges_is_map_or_record(map))
        return false;
    const GesShape *shape = ges_map_of(map)->shape;
    key = (GesValue){(key.tag & ~UINT64_C(0xFF)) | GES_TEXT, key.bits};
    uint32_t *entry = NULL;
    *at = guess;
    return (shape->index_size && guess - 1 < shape->length &&
            ges_identical(shape->keys[guess - 1], key)) ||
           ges_find_short_key(shape, key, at, &entry);
}

/* Whether a value is a map that nobody else holds. If so, it is about to be changed. */
GES_INLINE bool ges_open_map(GesValue map)
{
    if (GES_UNLIKELY(map.tag != (GES_MAP | GES_COUNTED) || ges_object_of(map)->count != 1))
        return false;
    ges_object_of(map)->flat = false;
    return true;
}

/* The place of the value for a key that such a map has, or NULL. */
GES_INLINE GesValue *ges_quick_place(const GesContext *context, GesValue map, GesValue key)
{
    size_t at = 0;
    return ges_open_map(map) && key.tag != GES_TEXT &&
                   ges_quick_find(key, map, context->last_found, &at) && at
               ? &ges_map_of(map)->values[at - 1]
               : NULL;
}

/* The same for a member that is cached. */
GES_INLINE GesValue *ges_quick_member_place(GesValue map, const GesMemberCache *cache)
{
    return ges_open_map(map) && GES_LIKELY(ges_map_of(map)->shape == cache->shape)
               ? (GesValue *)(uintptr_t)(map.bits + cache->offset)
               : NULL;
}

/* An item of a list by its position, or of a map by its key. The result is borrowed. */
GES_INLINE bool ges_quick_property(GesContext *context, GesValue key, GesValue source,
                                   GesValue *result)
{
    size_t at = 0;
    if (GES_LIKELY(key.tag == GES_INTEGER) && GES_LIKELY(ges_is_list_or_dice(source)))
        *result = GES_LIKELY(key.bits - 1 < ges_list_of(source)->length)
                      ? ges_load(&ges_list_of(source)->items[key.bits - 1])
                      : GES_NOTHING_VALUE;
    else if (ges_quick_find(key, source, context->last_found, &at))
        *result = (context->last_found = at) ? ges_load(&ges_map_of(source)->values[at - 1])
                                             : GES_NOTHING_VALUE;
    else
        return false;
    return true;
}

GES_INLINE bool ges_quick_contains(GesContext *context, GesValue key, GesValue map, bool *holds)
{
    size_t at = 0;
    if (!ges_quick_find(key, map, 0, &at))
        return false;
    context->last_found = at;
    *holds = at != 0;
    return true;
}

GES_INLINE bool ges_quick_check_kinds(GesValue value, GesValue kinds, bool *holds)
{
    *holds = kinds.bits >> ges_kind_of(value) & 1;
    return true;
}

/* Refills the cache, and gives the member's place or NULL. */
const GesValue *ges_cache_member(GesContext *context, GesValue name, GesValue object,
                                 GesMemberCache *cache);
/* The full operation for a member with a fixed name, which also refills the cache. */
GesValue ges_cached_member(GesContext *context, GesValue name, GesValue object,
                           GesMemberCache *cache);

/* Empties a member of a map that has no other holder. */
void ges_give_up_member(GesContext *context, GesValue map, GesValue name);

/* Does so if that may leave `updated` with one holder, and so save copying it. */
GES_INLINE void ges_vacate(GesContext *context, GesValue updated, GesValue map, GesValue name)
{
    if (ges_is_counted(updated) && !ges_is_spatial(updated) && ges_object_of(updated)->count == 2)
        ges_give_up_member(context, map, name);
}

GES_INLINE void ges_put_part(GesObject *object, GesValue *place, GesValue value)
{
    ges_put(place, value);
    if (ges_is_counted(value))
        object->flat = false;
}

GES_INLINE size_t ges_map_size(size_t count)
{
    return sizeof(GesMap) + (count + 1) * sizeof(GesValue);
}

/* A map or record of `shape`, if a small block is at hand. The caller fills in its `count` values
 * and the type name with ges_put_part(). */
GES_INLINE bool ges_quick_map(GesContext *context, GesValue shape, size_t count, GesValue type_name,
                              GesValue *result)
{
    GesMap *map = ges_reuse_block(context, ges_map_size(count), GES_LAYOUT_MAP);
    if (GES_UNLIKELY(!map))
        return false;
    map->object.flat = true;
    map->shape = ges_pointer_of(shape);
    map->shape->object.count++;
    *result = ges_wrap(ges_is_nothing(type_name) ? GES_MAP : GES_RECORD, map);
    return true;
}

#endif
