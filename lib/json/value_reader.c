/* Counts the values that are read from JSON, and puts containers together from their parts. */
#include "json/value_reader.h"

#include <string.h>

#include "support/memory.h"
#include "support/names.h"
#include "json/value_limits.h"

void ges_value_reader_drop(GesValueReader *reader)
{
    ges_reader_pop(reader, 0);
    for (size_t i = 0; reader->signatures && i < GES_CACHED_SIGNATURES; i++)
        ges_release(reader->signatures[i]);
    ges_deallocate(reader->allocator, reader->parts, reader->part_capacity * sizeof(GesValue));
}

void ges_reader_refuse(GesJsonNode node, const char *code, const char *message)
{
    const char *shape_code = node.reader->shape_code;
    node.reader->shape_code = code;
    ges_json_fail(node, "%s", message);
    node.reader->shape_code = shape_code;
}

bool ges_reader_visit(GesValueReader *reader, GesJsonNode node, size_t level)
{
    const char *passed = ges_json_limit_passed(level, ++reader->visited);
    if (passed)
        ges_reader_refuse(node, reader->json.limit_code, passed);
    return ges_reading(reader);
}

static void run_out_of_memory(GesValueReader *reader)
{
    if (ges_reading(reader))
        reader->json.status = GES_NO_MEMORY;
}

GesValue ges_reader_check(GesValueReader *reader, GesJsonNode node, GesValue made,
                          const char *expected)
{
    const char *error = ges_value_error(made);
    if (!error && ges_reading(reader))
        return made;
    if (error && strcmp(error, "outOfMemory") == 0)
        run_out_of_memory(reader);
    else if (error && strcmp(error, "tooLarge") == 0)
        ges_reader_refuse(node, reader->json.limit_code, "the value is too large");
    else if (error)
        ges_json_fail(node, "expected %s", expected);
    ges_release(made);
    return ges_nothing();
}

void ges_reader_push(GesValueReader *reader, GesValue part)
{
    if (reader->part_count == reader->part_capacity) {
        GesValue *parts = ges_grow(reader->allocator, reader->parts, &reader->part_capacity,
                                   reader->part_count + 1, sizeof *parts);
        if (!parts) {
            run_out_of_memory(reader);
            ges_release(part);
            return;
        }
        reader->parts = parts;
    }
    reader->parts[reader->part_count++] = part;
}

void ges_reader_pop(GesValueReader *reader, size_t base)
{
    while (reader->part_count > base)
        ges_release(reader->parts[--reader->part_count]);
}

GesValue ges_reader_text(GesValueReader *reader, GesJsonNode node)
{
    GesString string = ges_json_get_string(node);
    return ges_reader_check(
        reader, node, ges_new_text(reader->allocator, string.bytes, string.size), "UTF-8 text");
}

static const GesValue *parts_from(const GesValueReader *reader, size_t base)
{
    return base < reader->part_count ? reader->parts + base : NULL;
}

GesValue ges_reader_list(GesValueReader *reader, GesJsonNode node, size_t base)
{
    GesValue list =
        ges_new_list(reader->allocator, parts_from(reader, base), reader->part_count - base);
    ges_reader_pop(reader, base);
    return ges_reader_check(reader, node, list, "a list");
}

GesValue ges_reader_map(GesValueReader *reader, GesJsonNode node, size_t base)
{
    size_t count = ges_reading(reader) ? (reader->part_count - base) / 2 : 0;
    GesValue map = ges_new_map(reader->allocator, parts_from(reader, base),
                               parts_from(reader, base + count), count);
    ges_reader_pop(reader, base);
    if (ges_kind(map) == GES_MAP && (size_t)ges_length(map) != count)
        ges_json_fail(node, "a key is repeated");
    return ges_reader_check(reader, node, map, "a map");
}

static GesValue new_signature(GesValueReader *reader, const char *name, const GesValue *texts,
                              size_t count)
{
    const char *few[16] = {NULL};
    const char **labels =
        count <= GES_COUNT_OF(few) ? few : ges_allocate(reader->allocator, count * sizeof *labels);
    if (!labels) {
        run_out_of_memory(reader);
        return ges_nothing();
    }
    for (size_t i = 0; i < count; i++)
        labels[i] = ges_text(&texts[i], NULL);
    GesValue signature = ges_new_handler(reader->allocator, name, labels, count);
    if (labels != few)
        ges_deallocate(reader->allocator, labels, count * sizeof *labels);
    return signature;
}

static size_t mix(size_t hash, const char *text, size_t *size)
{
    for (; *text; text++, ++*size)
        hash = hash * 33 + (unsigned char)*text;
    return hash;
}

static bool is_signature(GesValue signature, const char *name, const GesValue *labels, size_t count)
{
    GesValue known = ges_name(signature);
    bool same = ges_kind(signature) == GES_HANDLER && (size_t)ges_length(signature) == count &&
                strcmp(ges_text(&known, NULL), name) == 0;
    for (size_t i = 0; i < count && same; i++) {
        known = ges_key(signature, i);
        same = strcmp(ges_text(&known, NULL), ges_text(&labels[i], NULL)) == 0;
    }
    return same;
}

/* A stream repeats a few signatures. Each has one slot, so ever new ones take no more memory. */
GesValue ges_reader_find_signature(GesValueReader *reader, const char *name, const GesValue *labels,
                                   size_t count)
{
    enum { LONGEST_CACHED = 1024 };
    size_t size = 0, hash = mix(0, name, &size);
    for (size_t i = 0; i < count; i++)
        hash = mix(hash, ges_text(&labels[i], NULL), &size);
    if (!reader->signatures || size > LONGEST_CACHED)
        return new_signature(reader, name, labels, count);
    GesValue *slot = &reader->signatures[hash % GES_CACHED_SIGNATURES];
    if (!is_signature(*slot, name, labels, count)) {
        ges_release(*slot);
        *slot = new_signature(reader, name, labels, count);
    }
    return ges_keep(reader->allocator, *slot);
}

GesValue ges_reader_signature(GesValueReader *reader, GesJsonNode name, size_t base)
{
    const char *text = ges_json_get_text(name);
    GesValue signature = ges_nothing();
    if (ges_reading(reader))
        signature = ges_reader_find_signature(reader, text, parts_from(reader, base),
                                              reader->part_count - base);
    ges_reader_pop(reader, base);
    if (ges_kind(signature) == GES_ERROR && ges_is_upper_name(text, strlen(text)))
        return ges_reader_check(reader, *name.parent, signature,
                                "labels such as \"hitPoints\"" GES_LOWER_NAME_RULE);
    return ges_reader_check(reader, name, signature,
                            "a message name such as \"Hit\"" GES_UPPER_NAME_RULE);
}

static GesValue read_tag(GesValueReader *reader, GesJsonNode node)
{
    GesString name = ges_json_get_string(node);
    return ges_reader_check(reader, node, ges_new_tag(reader->allocator, name.bytes, name.size),
                            "a tag such as \"fire\"" GES_LOWER_NAME_RULE);
}

static GesValue read_tags(GesValueReader *reader, GesJsonNode node)
{
    size_t count = node.json ? ges_json_get_array(node) : 0;
    if (count <= 1)
        return count == 0 ? ges_nothing() : read_tag(reader, ges_json_item(&node, 0));
    size_t base = reader->part_count;
    for (size_t i = 0; i < count && ges_reading(reader); i++)
        ges_reader_push(reader, read_tag(reader, ges_json_item(&node, i)));
    return ges_reader_list(reader, node, base);
}

GesValue ges_reader_message(GesValueReader *reader, GesJsonNode tags, size_t base)
{
    GesValue tag_list = read_tags(reader, tags);
    GesValue message = ges_nothing();
    if (ges_reading(reader))
        message =
            ges_new_message(reader->allocator, reader->parts[base], parts_from(reader, base + 1),
                            reader->part_count - base - 1, tag_list);
    ges_release(tag_list);
    ges_reader_pop(reader, base);
    return ges_reader_check(reader, *tags.parent, message, "a message with each label once");
}
