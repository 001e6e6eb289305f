/* Writes the plain form: JSON's own types where they are exact, and {"$ges": literal} elsewhere. */
#include <math.h>
#include <string.h>

#include "support/memory.h"
#include "value/decimal.h"
#include "json/value_limits.h"
#include "json/value_writer.h"

/* Past this, a reader that holds numbers as doubles would change an integer. */
#define LARGEST_SAFE_INTEGER ((int64_t)1 << 53)

static GesValue as_data(GesValueWriter *writer, GesValue value, size_t level);

static void count_text(GesValueWriter *writer, GesValue text)
{
    size_t size;
    ges_text(&text, &size);
    writer->literal_bytes += size;
    if (writer->literal_bytes > GES_JSON_MAX_BYTES)
        ges_writer_stop(writer, GES_JSON_TOO_LONG);
}

/* A container like `model`. `parts` holds its items, and then as many keys. */
static GesValue rebuild(const GesAllocator *allocator, GesValue model, const GesValue *parts,
                        size_t count)
{
    if (ges_kind(model) == GES_LIST)
        return ges_new_list(allocator, parts, count);
    if (ges_kind(model) == GES_MESSAGE)
        return ges_new_message(allocator, ges_message_signature(model), parts, count,
                               ges_message_tags(model));
    GesValue map = ges_new_map(allocator, parts + count, parts, count);
    if (ges_kind(model) == GES_MAP)
        return map;
    GesValue name = ges_name(model);
    GesValue record = ges_new_record(allocator, ges_text(&name, NULL), map);
    ges_release(map);
    return record;
}

static GesValue container_as_data(GesValueWriter *writer, GesValue value, size_t level)
{
    size_t count = (size_t)ges_length(value), size = (2 * count + 1) * sizeof(GesValue), made = 0;
    GesValue *parts = ges_allocate(writer->allocator, size);
    if (!parts) {
        writer->status = GES_NO_MEMORY;
        return ges_nothing();
    }
    for (; made < count && ges_writer_visit(writer, level + 1); made++) {
        parts[made] = as_data(writer, ges_item(value, made), level + 1);
        parts[count + made] = ges_key(value, made);
        count_text(writer, parts[count + made]);
    }
    GesValue data =
        ges_writing(writer) ? rebuild(writer->allocator, value, parts, count) : ges_nothing();
    while (made > 0)
        ges_release(parts[--made]);
    ges_deallocate(writer->allocator, parts, size);
    return ges_writer_check(writer, data);
}

/* A copy with a record for each external value. Making it proves that its literal is bounded. */
static GesValue as_data(GesValueWriter *writer, GesValue value, size_t level)
{
    GesKind kind = ges_kind(value);
    if (kind == GES_EXTERNAL) {
        GesValue record = ges_writer_snapshot(writer, value);
        GesValue data = as_data(writer, record, level);
        ges_release(record);
        return data;
    }
    if (kind == GES_LIST || kind == GES_MAP || kind == GES_RECORD || kind == GES_MESSAGE)
        return container_as_data(writer, value, level);
    if (kind == GES_DICE)
        writer->literal_bytes += (size_t)ges_length(value);
    count_text(writer, kind == GES_HANDLER ? ges_signature_id(value) : value);
    return ges_writer_check(writer, ges_keep(writer->allocator, value));
}

static void write_literal(GesValueWriter *writer, GesValue value, size_t level)
{
    GesValue data = as_data(writer, value, level);
    GesValue text = ges_writing(writer) ? ges_new_text_of(writer->allocator, data) : ges_nothing();
    ges_json_begin_object(&writer->json);
    ges_json_key(&writer->json, "$ges");
    ges_writer_text(writer, ges_writer_check(writer, text));
    ges_json_end_object(&writer->json);
    ges_release(text);
    ges_release(data);
}

/* The entries of a map, or the arguments of a message. */
static void write_object(GesValueWriter *writer, GesValue value, size_t level)
{
    bool arguments = ges_kind(value) == GES_MESSAGE;
    ges_json_begin_object(&writer->json);
    for (size_t i = 0, count = (size_t)ges_length(value); i < count && ges_writing(writer); i++) {
        GesValue key = ges_key(value, i);
        size_t size;
        const char *bytes = ges_text(&key, &size);
        char position[1 + GES_NUMBER_SIZE];
        if (arguments && bytes[0] == '_') {
            position[0] = '_';
            size = 1 + ges_write_integer((int64_t)i + 1, position + 1);
            bytes = position;
        }
        ges_json_sized_key(&writer->json, bytes, size);
        ges_write_plain_value(writer, ges_item(value, i), level + 1);
    }
    ges_json_end_object(&writer->json);
}

static void write_array(GesValueWriter *writer, GesValue list, size_t level)
{
    ges_json_begin_array(&writer->json);
    for (size_t i = 0, count = (size_t)ges_length(list); i < count && ges_writing(writer); i++)
        ges_write_plain_value(writer, ges_item(list, i), level + 1);
    ges_json_end_array(&writer->json);
}

/* Jansson, for one, refuses a key that holds a zero byte. */
static bool has_plain_keys(GesValue map)
{
    for (size_t i = 0, count = (size_t)ges_length(map); i < count; i++) {
        GesValue key = ges_key(map, i);
        size_t size;
        const char *bytes = ges_text(&key, &size);
        if (strlen(bytes) != size || strcmp(bytes, "$ges") == 0)
            return false;
    }
    return true;
}

static bool is_plain_number(GesValue number)
{
    if (ges_unit(number) != GES_UNIT_NONE)
        return false;
    if (ges_kind(number) == GES_FLOAT)
        return isfinite(ges_as_float(number));
    return ges_kind(number) == GES_INTEGER && ges_as_integer(number) >= -LARGEST_SAFE_INTEGER &&
           ges_as_integer(number) <= LARGEST_SAFE_INTEGER;
}

void ges_write_plain_value(GesValueWriter *writer, GesValue value, size_t level)
{
    if (!ges_writer_visit(writer, level))
        return;
    GesKind kind = ges_kind(value);
    char number[GES_NUMBER_SIZE];
    if (kind == GES_NOTHING)
        ges_json_null(&writer->json);
    else if (kind == GES_BOOLEAN)
        ges_json_boolean(&writer->json, ges_as_boolean(value));
    else if (kind == GES_TEXT)
        ges_writer_text(writer, value);
    else if (is_plain_number(value))
        ges_json_token(&writer->json, number, ges_write_number(value, number));
    else if (kind == GES_LIST)
        write_array(writer, value, level);
    else if (kind == GES_MAP && has_plain_keys(value))
        write_object(writer, value, level);
    else
        write_literal(writer, value, level);
}

void ges_write_plain_message(GesValueWriter *writer, GesValue message)
{
    ges_writer_visit(writer, 0);
    ges_json_begin_object(&writer->json);
    ges_writer_name(writer, message);
    ges_json_key(&writer->json, "args");
    write_object(writer, message, 0);
    ges_writer_tags(writer, message);
    ges_json_end_object(&writer->json);
}
