/* Building and reading portable data. */
#include "conform/datum.h"

#include "value/decimal.h"

#include <stdlib.h>
#include <string.h>

GesDatum *ges_datum_new(GesArena *arena, GesDatumKind kind)
{
    GesDatum *datum = GES_ARENA_NEW(arena, GesDatum, 1);
    if (datum)
        *datum = (GesDatum){.kind = kind, .arena = arena, .text = ""};
    return datum;
}

static GesDatum *spelt(GesArena *arena, GesDatumKind kind, const char *bytes, size_t size)
{
    GesDatum *datum = ges_datum_new(arena, kind);
    const char *text = size > 0 ? ges_arena_text(arena, bytes, size) : "";
    if (!datum || !text)
        return NULL;
    datum->text = text;
    datum->size = size;
    return datum;
}

GesDatum *ges_datum_boolean(GesArena *arena, bool truth)
{
    const char *text = truth ? "true" : "false";
    GesDatum *datum = spelt(arena, GES_DATUM_BOOLEAN, text, strlen(text));
    if (datum)
        datum->integer = truth;
    return datum;
}

GesDatum *ges_datum_integer(GesArena *arena, int64_t number)
{
    char text[GES_NUMBER_SIZE];
    GesDatum *datum = spelt(arena, GES_DATUM_NUMBER, text, ges_write_integer(number, text));
    if (datum)
        datum->integer = number;
    return datum;
}

GesDatum *ges_datum_binary64(GesArena *arena, double number)
{
    char text[GES_NUMBER_SIZE];
    GesDatum *datum = spelt(arena, GES_DATUM_BINARY64, text, ges_write_double(number, text));
    if (datum)
        datum->real = number;
    return datum;
}

GesDatum *ges_datum_bytes(GesArena *arena, const char *bytes, size_t size)
{
    return spelt(arena, GES_DATUM_TEXT, bytes, size);
}

GesDatum *ges_datum_text(GesArena *arena, const char *text)
{
    return text ? ges_datum_bytes(arena, text, strlen(text)) : NULL;
}

GesDatum *ges_datum_copy(GesArena *arena, const GesDatum *datum)
{
    GesDatum *copy = datum ? spelt(arena, datum->kind, datum->text, datum->size) : NULL;
    if (!copy)
        return NULL;
    copy->role = datum->role;
    copy->range = datum->range;
    copy->integer = datum->integer;
    copy->real = datum->real;
    for (size_t i = 0; i < datum->count; i++) {
        const char *key = datum->entries[i].key;
        const char *own_key = key ? ges_arena_text(arena, key, strlen(key)) : NULL;
        if (key && !own_key)
            return NULL;
        ges_datum_put(copy, own_key, ges_datum_copy(arena, datum->entries[i].value));
    }
    return copy;
}

GesDatum *ges_datum_put(GesDatum *parent, const char *key, GesDatum *value)
{
    if (!parent || !value)
        return NULL;
    GesDatumEntry *entries = ges_arena_grow(parent->arena, parent->entries, &parent->capacity,
                                            parent->count + 1, sizeof *entries);
    if (!entries)
        return NULL;
    parent->entries = entries;
    entries[parent->count++] = (GesDatumEntry){key, value, value->range.offset};
    return value;
}

GesDatum *ges_datum_put_new(GesDatum *parent, const char *key, GesDatumKind kind)
{
    return parent ? ges_datum_put(parent, key, ges_datum_new(parent->arena, kind)) : NULL;
}

void ges_datum_put_copy(GesDatum *parent, const char *key, const GesDatum *value)
{
    if (parent)
        ges_datum_put(parent, key, ges_datum_copy(parent->arena, value));
}

void ges_datum_put_boolean(GesDatum *parent, const char *key, bool truth)
{
    if (parent)
        ges_datum_put(parent, key, ges_datum_boolean(parent->arena, truth));
}

void ges_datum_put_integer(GesDatum *parent, const char *key, int64_t number)
{
    if (parent)
        ges_datum_put(parent, key, ges_datum_integer(parent->arena, number));
}

void ges_datum_put_binary64(GesDatum *parent, const char *key, double number)
{
    if (parent)
        ges_datum_put(parent, key, ges_datum_binary64(parent->arena, number));
}

void ges_datum_put_text(GesDatum *parent, const char *key, const char *text)
{
    if (parent)
        ges_datum_put(parent, key, ges_datum_text(parent->arena, text));
}

size_t ges_datum_count(const GesDatum *datum)
{
    return datum ? datum->count : 0;
}

GesDatum *ges_datum_at(const GesDatum *datum, size_t index)
{
    return datum && index < datum->count ? datum->entries[index].value : NULL;
}

GesDatum *ges_datum_get(const GesDatum *map, const char *key)
{
    if (!map || map->kind != GES_DATUM_MAP)
        return NULL;
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(map->entries[i].key, key) == 0)
            return map->entries[i].value;
    }
    return NULL;
}

const char *ges_datum_get_text(const GesDatum *map, const char *key)
{
    const GesDatum *datum = ges_datum_get(map, key);
    return datum && datum->kind != GES_DATUM_NULL ? datum->text : NULL;
}

int64_t ges_datum_get_integer(const GesDatum *map, const char *key, int64_t fallback)
{
    const GesDatum *datum = ges_datum_get(map, key);
    return datum ? datum->integer : fallback;
}

bool ges_datum_is_true(const GesDatum *map, const char *key)
{
    return ges_datum_get_integer(map, key, 0) != 0;
}

bool ges_datum_says(const GesDatum *map, const char *key, const char *text)
{
    const char *found = ges_datum_get_text(map, key);
    return found && strcmp(found, text) == 0;
}

typedef struct NumberedKey {
    const char *key;
    size_t index;
} NumberedKey;

static int by_key_then_index(const void *left, const void *right)
{
    const NumberedKey *a = left;
    const NumberedKey *b = right;
    int order = strcmp(a->key, b->key);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

size_t ges_datum_repeated_key(GesArena *arena, const GesDatumEntry *entries, size_t count)
{
    NumberedKey *keys = count > 1 ? GES_ARENA_NEW(arena, NumberedKey, count) : NULL;
    if (!keys)
        return count;
    for (size_t i = 0; i < count; i++)
        keys[i] = (NumberedKey){entries[i].key, i};
    qsort(keys, count, sizeof *keys, by_key_then_index);
    size_t first = count;
    for (size_t i = 1; i < count; i++) {
        if (keys[i].index < first && strcmp(keys[i - 1].key, keys[i].key) == 0)
            first = keys[i].index;
    }
    return first;
}

const char *ges_buffer_move(GesBuffer *buffer, GesArena *arena)
{
    arena->failed = arena->failed || buffer->failed;
    const char *text = buffer->failed ? NULL : ges_arena_text(arena, buffer->bytes, buffer->size);
    ges_buffer_drop(buffer);
    return text;
}
