/* Makes the product's values from portable ones, through its public constructors. */
#include "conform/portable.h"

#include "support/arena.h"

#include <string.h>

/* The arrays that one constructor is given. */
typedef struct Parts {
    const GesAllocator *allocator;
    GesArena arena;
    GesValue *values;
    size_t count;
} Parts;

static bool parts_open(Parts *parts, const GesAllocator *allocator, size_t capacity)
{
    *parts = (Parts){.allocator = allocator, .arena = ges_arena(allocator)};
    parts->values = GES_ARENA_NEW(&parts->arena, GesValue, capacity + 1);
    return parts->values != NULL;
}

/* Takes the values at `key` of each item of `list`, or without a key the items themselves. */
static const GesValue *parts_add(Parts *parts, const GesDatum *list, const char *key)
{
    const GesValue *first = parts->values + parts->count;
    for (size_t i = 0; i < ges_datum_count(list); i++) {
        const GesDatum *item =
            key ? ges_datum_get(ges_datum_at(list, i), key) : ges_datum_at(list, i);
        parts->values[parts->count++] = item->kind == GES_DATUM_TEXT
                                            ? ges_new_text(parts->allocator, item->text, item->size)
                                            : ges_portable_value(parts->allocator, item);
    }
    return first;
}

static void *refuse_memory(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user, (void)block, (void)old_size, (void)new_size;
    return NULL;
}

/* A value that still leant on the arrays would show it afterwards. */
static GesValue parts_close(Parts *parts, GesValue made)
{
    for (size_t i = 0; i < parts->count; i++) {
        ges_release(parts->values[i]);
        parts->values[i] = ges_nothing();
    }
    /* The public API makes an error value only by failing. */
    if (parts->arena.failed)
        made = ges_new_vector(&(GesAllocator){refuse_memory, NULL}, 1, 1, 1, GES_UNIT_NONE);
    ges_arena_drop(&parts->arena);
    return made;
}

static GesValue new_list(const GesAllocator *allocator, const GesDatum *items)
{
    Parts parts;
    size_t count = ges_datum_count(items);
    if (!parts_open(&parts, allocator, count))
        return parts_close(&parts, ges_nothing());
    return parts_close(&parts, ges_new_list(allocator, parts_add(&parts, items, NULL), count));
}

static GesValue new_map(const GesAllocator *allocator, const GesDatum *entries)
{
    Parts parts;
    size_t count = ges_datum_count(entries);
    if (!parts_open(&parts, allocator, 2 * count))
        return parts_close(&parts, ges_nothing());
    const GesValue *keys = parts_add(&parts, entries, "key");
    return parts_close(&parts,
                       ges_new_map(allocator, keys, parts_add(&parts, entries, "value"), count));
}

static GesValue new_record(const GesAllocator *allocator, const GesDatum *value)
{
    GesValue fields = new_map(allocator, ges_datum_get(value, "entries"));
    GesValue record = ges_new_record(allocator, ges_datum_get_text(value, "type") + 1, fields);
    ges_release(fields);
    return record;
}

static GesValue new_dice(const GesAllocator *allocator, const GesDatum *list)
{
    Parts parts;
    int32_t *rolls = parts_open(&parts, allocator, 0)
                         ? GES_ARENA_NEW(&parts.arena, int32_t, list->count + 1)
                         : NULL;
    if (!rolls)
        return parts_close(&parts, ges_nothing());
    for (size_t i = 0; i < list->count; i++)
        rolls[i] = (int32_t)ges_datum_at(list, i)->integer;
    GesValue dice = ges_new_dice(allocator, rolls, list->count);
    memset(rolls, 0, list->count * sizeof *rolls);
    return parts_close(&parts, dice);
}

static double real_at(const GesDatum *value, const char *key)
{
    return ges_datum_get(value, key)->real;
}

static GesValue number_at(const GesDatum *value, const char *key, GesUnit unit)
{
    const GesDatum *number = ges_datum_get(value, key);
    return number->kind == GES_DATUM_BINARY64 ? ges_float(number->real, unit)
                                              : ges_integer(number->integer, unit);
}

GesValue ges_portable_value(const GesAllocator *allocator, const GesDatum *value)
{
    GesPortableType type =
        (GesPortableType)ges_datum_get_integer(value, "type", GES_PORTABLE_NOTHING);
    GesUnit unit = (GesUnit)ges_datum_get_integer(value, "unit", GES_UNIT_NONE);
    const GesDatum *payload = ges_datum_get(value, "value");
    switch (type) {
    case GES_PORTABLE_NOTHING: return ges_nothing();
    case GES_PORTABLE_BOOLEAN: return ges_boolean(payload->integer != 0);
    case GES_PORTABLE_TEXT: return ges_new_text(allocator, payload->text, payload->size);
    case GES_PORTABLE_TAG: return ges_new_tag(allocator, payload->text, payload->size);
    case GES_PORTABLE_PERCENTAGE: return ges_percentage(payload->real);
    case GES_PORTABLE_VECTOR:
    case GES_PORTABLE_POINT:
        return (type == GES_PORTABLE_VECTOR ? ges_new_vector : ges_new_point)(
            allocator, real_at(value, "x"), real_at(value, "y"), real_at(value, "z"), unit);
    case GES_PORTABLE_RANGE_INT64:
    case GES_PORTABLE_RANGE_BINARY64:
        return ges_new_range(allocator, number_at(value, "from", unit),
                             number_at(value, "to", unit), number_at(value, "step", unit));
    case GES_PORTABLE_DICE: return new_dice(allocator, ges_datum_get(value, "rolls"));
    case GES_PORTABLE_LIST: return new_list(allocator, ges_datum_get(value, "items"));
    case GES_PORTABLE_MAP: return new_map(allocator, ges_datum_get(value, "entries"));
    case GES_PORTABLE_MESSAGE:
        return ges_portable_message(allocator, ges_datum_get(value, "message"));
    case GES_PORTABLE_CUSTOM: return new_record(allocator, value);
    default: return number_at(value, "value", unit);
    }
}

/* The labels are the items of `list`, or what each of them has under `name`. */
static GesValue new_handler(const GesAllocator *allocator, const GesDatum *owner,
                            const GesDatum *list)
{
    Parts parts;
    size_t count = ges_datum_count(list);
    const char **labels = parts_open(&parts, allocator, 0)
                              ? GES_ARENA_NEW(&parts.arena, const char *, count + 1)
                              : NULL;
    if (!labels)
        return parts_close(&parts, ges_nothing());
    for (size_t i = 0; i < count; i++) {
        const GesDatum *item = ges_datum_at(list, i);
        labels[i] = item->kind == GES_DATUM_MAP ? ges_datum_get_text(item, "name") : item->text;
    }
    return parts_close(
        &parts, ges_new_handler(allocator, ges_datum_get_text(owner, "name"), labels, count));
}

GesValue ges_portable_signature(const GesAllocator *allocator, const GesDatum *signature)
{
    return new_handler(allocator, signature, ges_datum_get(signature, "parameters"));
}

static GesValue new_message(const GesAllocator *allocator, GesValue signature, const GesDatum *list,
                            const char *key, GesValue tags)
{
    Parts parts;
    size_t count = ges_datum_count(list);
    if (!parts_open(&parts, allocator, count))
        return parts_close(&parts, ges_nothing());
    return parts_close(
        &parts, ges_new_message(allocator, signature, parts_add(&parts, list, key), count, tags));
}

GesValue ges_portable_bind(const GesAllocator *allocator, GesValue signature,
                           const GesDatum *values)
{
    return new_message(allocator, signature, values, NULL, ges_nothing());
}

GesValue ges_portable_message(const GesAllocator *allocator, const GesDatum *message)
{
    const GesDatum *arguments = ges_datum_get(message, "args");
    GesValue signature = new_handler(allocator, message, arguments);
    GesValue tags = new_list(allocator, ges_datum_get(message, "tags"));
    GesValue made = new_message(allocator, signature, arguments, "value", tags);
    ges_release(signature);
    ges_release(tags);
    return made;
}
