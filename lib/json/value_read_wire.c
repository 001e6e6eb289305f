/* Reads the values and messages of product JSON V1. */
#include <math.h>
#include <string.h>

#include "support/memory.h"
#include "support/names.h"
#include "value/decimal.h"
#include "json/value_reader.h"

/* A numeric text with no suffix. */
static GesValue read_numeral(GesJsonNode node)
{
    GesString text = ges_json_get_string(node);
    GesValue number = ges_read_numeric_text(text.bytes, text.size);
    if (ges_kind(number) == GES_NOTHING || ges_unit(number) != GES_UNIT_NONE ||
        memchr(text.bytes, '%', text.size))
        ges_json_fail(node, "expected a number with no unit, such as \"1.5\"");
    return number;
}

static GesValue read_finite(GesJsonNode node)
{
    GesValue number = read_numeral(node);
    if (!isfinite(ges_as_float(number)))
        ges_json_fail(node, "expected a finite number");
    return number;
}

static int64_t read_whole(GesJsonNode node, int64_t minimum, int64_t maximum, const char *what)
{
    GesValue number = read_numeral(node);
    int64_t whole = ges_as_integer(number);
    if (ges_kind(number) == GES_INTEGER && whole >= minimum && whole <= maximum)
        return whole;
    ges_json_fail(node, "expected %s", what);
    return minimum;
}

static GesUnit read_unit(const GesJsonNode *object)
{
    GesJsonNode node = ges_json_member(object, "unit");
    const char *suffix = ges_json_get_text(node);
    for (GesUnit unit = GES_UNIT_NONE; unit <= GES_UNIT_SECOND; unit++)
        if (strcmp(suffix, ges_unit_suffix(unit)) == 0)
            return unit;
    ges_json_fail(node, "expected \"\", \"m\", \"s\" or \"°\"");
    return GES_UNIT_NONE;
}

static GesValue read_scalar(GesValueReader *reader, const GesJsonNode *node, GesKind kind)
{
    GesJsonNode value = ges_json_member(node, "value");
    if (kind == GES_BOOLEAN)
        return ges_boolean(ges_json_get_boolean(value));
    if (kind == GES_PERCENTAGE)
        return ges_percentage(ges_as_float(read_finite(value)));
    if (kind == GES_TEXT)
        return ges_reader_text(reader, value);
    if (kind == GES_TAG) {
        GesString name = ges_json_get_string(value);
        if (!ges_is_lower_name(name.bytes, name.size))
            ges_json_fail(value, "expected a tag name such as \"ready\"");
        return ges_new_tag(reader->allocator, name.bytes, name.size);
    }
    GesValue number = read_numeral(value);
    return ges_kind(number) == GES_INTEGER ? ges_integer(ges_as_integer(number), read_unit(node))
                                           : ges_float(ges_as_float(number), read_unit(node));
}

static GesValue read_spatial(GesValueReader *reader, const GesJsonNode *node, GesKind kind)
{
    double x = ges_as_float(read_numeral(ges_json_member(node, "x")));
    double y = ges_as_float(read_numeral(ges_json_member(node, "y")));
    double z = ges_as_float(read_numeral(ges_json_member(node, "z")));
    return (kind == GES_VECTOR ? ges_new_vector : ges_new_point)(reader->allocator, x, y, z,
                                                                 read_unit(node));
}

static GesValue read_range(GesValueReader *reader, const GesJsonNode *node)
{
    GesValue from = read_finite(ges_json_member(node, "from"));
    GesValue to = read_finite(ges_json_member(node, "to"));
    GesValue step = read_finite(ges_json_member(node, "step"));
    return ges_new_range(reader->allocator, from, to, step);
}

static GesValue read_series(const GesJsonNode *node)
{
    GesJsonNode kind = ges_json_member(node, "kind");
    bool fibonacci = strcmp(ges_json_get_text(kind), "fibonacci") == 0;
    if (!fibonacci && strcmp(ges_json_get_text(kind), "factorial") != 0)
        ges_json_fail(kind, "expected \"fibonacci\" or \"factorial\"");
    int64_t offset =
        read_whole(ges_json_member(node, "offset"), 0, INT64_MAX, "an offset of 0 or more");
    return ges_series(fibonacci ? GES_SERIES_FIBONACCI : GES_SERIES_FACTORIAL, offset);
}

static GesValue read_dice(GesValueReader *reader, GesJsonNode node)
{
    size_t count = ges_json_get_array(node), size = (count + 1) * sizeof(int32_t);
    if (!ges_reading(reader))
        return ges_nothing();
    int32_t *rolls = ges_allocate(reader->allocator, size);
    if (!rolls) {
        reader->json.status = GES_NO_MEMORY;
        return ges_nothing();
    }
    for (size_t i = 0; i < count; i++)
        rolls[i] =
            (int32_t)read_whole(ges_json_item(&node, i), 1, INT32_MAX, "a roll of 1 or more");
    GesValue dice = ges_new_dice(reader->allocator, rolls, count);
    ges_deallocate(reader->allocator, rolls, size);
    return dice;
}

static GesValue read_list(GesValueReader *reader, GesJsonNode node, size_t level)
{
    size_t base = reader->part_count, count = ges_json_get_array(node);
    for (size_t i = 0; i < count && ges_reading(reader); i++)
        ges_reader_push(reader, ges_read_wire_value(reader, ges_json_item(&node, i), level + 1));
    return ges_reader_list(reader, node, base);
}

/* A label is handed on as a C string, which a zero byte would cut short. */
static GesValue read_label(GesValueReader *reader, GesJsonNode node)
{
    ges_json_get_text(node);
    return ges_reader_text(reader, node);
}

/* Of an array of {key, value} or of {name, value}: pushes the keys or the names. */
static void push_keys(GesValueReader *reader, const GesJsonNode *pairs, bool labels)
{
    const char *const keys[] = {labels ? "name" : "key", "value", NULL};
    size_t count = ges_json_get_array(*pairs);
    for (size_t i = 0; i < count && ges_reading(reader); i++) {
        GesJsonNode pair = ges_json_item(pairs, i);
        ges_json_get_object(pair, keys);
        ges_reader_push(reader, (labels ? read_label : ges_reader_text)(
                                    reader, ges_json_member(&pair, keys[0])));
    }
}

static void push_values(GesValueReader *reader, const GesJsonNode *pairs, size_t level)
{
    size_t count = ges_json_get_array(*pairs);
    for (size_t i = 0; i < count && ges_reading(reader); i++) {
        GesJsonNode pair = ges_json_item(pairs, i);
        ges_reader_push(reader,
                        ges_read_wire_value(reader, ges_json_member(&pair, "value"), level));
    }
}

static GesValue read_map(GesValueReader *reader, GesJsonNode entries, size_t level)
{
    size_t base = reader->part_count;
    push_keys(reader, &entries, false);
    push_values(reader, &entries, level + 1);
    return ges_reader_map(reader, entries, base);
}

static GesValue read_record(GesValueReader *reader, const GesJsonNode *node, size_t level)
{
    GesJsonNode name = ges_json_member(node, "name");
    GesString type = ges_json_get_string(name);
    if (!ges_is_upper_name(type.bytes, type.size))
        ges_json_fail(name, "expected a type name such as \"Unit\"");
    GesValue fields = read_map(reader, ges_json_member(node, "entries"), level);
    GesValue record = ges_new_record(reader->allocator, type.bytes, fields);
    ges_release(fields);
    return record;
}

static GesValue read_handler(GesValueReader *reader, const GesJsonNode *node)
{
    GesJsonNode labels = ges_json_member(node, "labels");
    size_t base = reader->part_count, count = ges_json_get_array(labels);
    for (size_t i = 0; i < count && ges_reading(reader); i++)
        ges_reader_push(reader, read_label(reader, ges_json_item(&labels, i)));
    return ges_reader_signature(reader, ges_json_member(node, "name"), base);
}

static GesValue read_kind(GesValueReader *reader, const GesJsonNode *node, GesKind kind,
                          size_t level)
{
    switch (kind) {
    case GES_NOTHING: return ges_nothing();
    case GES_VECTOR:
    case GES_POINT: return read_spatial(reader, node, kind);
    case GES_RANGE: return read_range(reader, node);
    case GES_SERIES: return read_series(node);
    case GES_DICE: return read_dice(reader, ges_json_member(node, "rolls"));
    case GES_LIST: return read_list(reader, ges_json_member(node, "items"), level);
    case GES_MAP: return read_map(reader, ges_json_member(node, "entries"), level);
    case GES_RECORD: return read_record(reader, node, level);
    case GES_HANDLER: return read_handler(reader, node);
    case GES_MESSAGE: return ges_read_wire_message(reader, ges_json_member(node, "value"), level);
    default: return read_scalar(reader, node, kind);
    }
}

static const struct {
    const char *type;
    GesKind kind;
    const char *keys[6];
} forms[] = {
    {"Number", GES_FLOAT, {"type", "value", "unit"}},
    {"Text", GES_TEXT, {"type", "value"}},
    {"Nothing", GES_NOTHING, {"type"}},
    {"Boolean", GES_BOOLEAN, {"type", "value"}},
    {"Percentage", GES_PERCENTAGE, {"type", "value"}},
    {"Tag", GES_TAG, {"type", "value"}},
    {"List", GES_LIST, {"type", "items"}},
    {"Map", GES_MAP, {"type", "entries"}},
    {"Record", GES_RECORD, {"type", "name", "entries"}},
    {"Vector", GES_VECTOR, {"type", "x", "y", "z", "unit"}},
    {"Point", GES_POINT, {"type", "x", "y", "z", "unit"}},
    {"Dice", GES_DICE, {"type", "rolls"}},
    {"Range", GES_RANGE, {"type", "from", "to", "step"}},
    {"Series", GES_SERIES, {"type", "kind", "offset"}},
    {"Handler", GES_HANDLER, {"type", "name", "labels"}},
    {"Message", GES_MESSAGE, {"type", "value"}},
};

GesValue ges_read_wire_value(GesValueReader *reader, GesJsonNode node, size_t level)
{
    if (!ges_reader_visit(reader, node, level) || !ges_json_get_object(node, NULL))
        return ges_nothing();
    GesJsonNode type = ges_json_member(&node, "type");
    const char *name = ges_json_get_text(type);
    for (size_t i = 0; i < GES_COUNT_OF(forms); i++)
        if (strcmp(name, forms[i].type) == 0 && ges_json_get_object(node, forms[i].keys))
            return ges_reader_check(reader, node, read_kind(reader, &node, forms[i].kind, level),
                                    "a value of this type");
    ges_json_fail(type, "expected the name of a type, such as \"Number\" or \"Text\"");
    return ges_nothing();
}

GesValue ges_read_wire_message(GesValueReader *reader, GesJsonNode node, size_t level)
{
    static const char *const keys[] = {"name", "args", "tags", NULL};
    if (!ges_reader_visit(reader, node, level) || !ges_json_get_object(node, keys))
        return ges_nothing();
    GesJsonNode arguments = ges_json_member(&node, "args"), tags = ges_json_member(&node, "tags");
    size_t base = reader->part_count;
    ges_json_get_array(tags);
    push_keys(reader, &arguments, true);
    ges_reader_push(reader, ges_reader_signature(reader, ges_json_member(&node, "name"), base));
    push_values(reader, &arguments, level + 1);
    return ges_reader_message(reader, tags, base);
}
