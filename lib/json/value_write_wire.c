/* Writes the values and messages of product JSON V1. Every object's keys are in sorted order. */
#include "value/decimal.h"
#include "json/value_writer.h"

static void write_numeral(GesValueWriter *writer, GesValue number)
{
    char text[GES_NUMBER_SIZE];
    size_t size = ges_kind(number) == GES_INTEGER ? ges_write_integer(ges_as_integer(number), text)
                                                  : ges_write_double(ges_as_float(number), text);
    ges_json_string(&writer->json, text, size);
}

static void write_numeral_member(GesValueWriter *writer, const char *key, GesValue number)
{
    ges_json_key(&writer->json, key);
    write_numeral(writer, number);
}

/* An array of {`key`, value}: the entries of a map or record, or the arguments of a message. */
static void write_pairs(GesValueWriter *writer, const char *key, GesValue value, size_t level)
{
    ges_json_begin_array(&writer->json);
    for (size_t i = 0, count = (size_t)ges_length(value); i < count && ges_writing(writer); i++) {
        ges_json_begin_object(&writer->json);
        ges_json_key(&writer->json, key);
        ges_writer_text(writer, ges_key(value, i));
        ges_json_key(&writer->json, "value");
        ges_write_wire_value(writer, ges_item(value, i), level + 1);
        ges_json_end_object(&writer->json);
    }
    ges_json_end_array(&writer->json);
}

/* The items of a list, the rolls of dice, or the labels of a signature. */
static void write_items(GesValueWriter *writer, const char *key, GesValue value, size_t level)
{
    GesKind kind = ges_kind(value);
    ges_json_key(&writer->json, key);
    ges_json_begin_array(&writer->json);
    for (size_t i = 0, count = (size_t)ges_length(value); i < count && ges_writing(writer); i++) {
        if (kind == GES_LIST)
            ges_write_wire_value(writer, ges_item(value, i), level + 1);
        else if (kind == GES_DICE)
            write_numeral(writer, ges_item(value, i));
        else
            ges_writer_text(writer, ges_key(value, i));
    }
    ges_json_end_array(&writer->json);
}

static void write_members_before_type(GesValueWriter *writer, GesValue value, size_t level)
{
    GesKind kind = ges_kind(value);
    if (kind == GES_LIST) {
        write_items(writer, "items", value, level);
    } else if (kind == GES_DICE) {
        write_items(writer, "rolls", value, level);
    } else if (kind == GES_HANDLER) {
        write_items(writer, "labels", value, level);
    } else if (kind == GES_MAP || kind == GES_RECORD) {
        ges_json_key(&writer->json, "entries");
        write_pairs(writer, "key", value, level);
    } else if (kind == GES_RANGE) {
        GesValue from, to, step;
        ges_range_parts(value, &from, &to, &step);
        write_numeral_member(writer, "from", from);
        write_numeral_member(writer, "step", step);
        write_numeral_member(writer, "to", to);
    } else if (kind == GES_SERIES) {
        GesSeriesKind series;
        int64_t offset;
        ges_series_parts(value, &series, &offset);
        ges_json_text_member(&writer->json, "kind",
                             series == GES_SERIES_FIBONACCI ? "fibonacci" : "factorial");
        write_numeral_member(writer, "offset", ges_integer(offset, GES_UNIT_NONE));
    }
    if (kind == GES_HANDLER || kind == GES_RECORD)
        ges_writer_name(writer, value);
}

static void write_type_and_rest(GesValueWriter *writer, GesValue value, size_t level)
{
    GesKind kind = ges_kind(value);
    bool number = kind == GES_INTEGER || kind == GES_FLOAT;
    bool spatial = kind == GES_VECTOR || kind == GES_POINT;
    ges_json_text_member(&writer->json, "type", number ? "Number" : ges_kind_name(kind));
    if (number || spatial)
        ges_json_text_member(&writer->json, "unit", ges_unit_suffix(ges_unit(value)));
    if (number || kind == GES_PERCENTAGE) {
        write_numeral_member(writer, "value", value);
    } else if (spatial) {
        write_numeral_member(writer, "x", ges_item(value, 0));
        write_numeral_member(writer, "y", ges_item(value, 1));
        write_numeral_member(writer, "z", ges_item(value, 2));
    } else if (kind == GES_BOOLEAN) {
        ges_json_boolean_member(&writer->json, "value", ges_as_boolean(value));
    } else if (kind == GES_TEXT || kind == GES_TAG) {
        ges_json_key(&writer->json, "value");
        ges_writer_text(writer, value);
    } else if (kind == GES_MESSAGE) {
        ges_json_key(&writer->json, "value");
        ges_write_wire_message(writer, value, level);
    }
}

void ges_write_wire_value(GesValueWriter *writer, GesValue value, size_t level)
{
    if (!ges_writer_visit(writer, level))
        return;
    bool external = ges_kind(value) == GES_EXTERNAL;
    if (external)
        value = ges_writer_snapshot(writer, value);
    ges_json_begin_object(&writer->json);
    write_members_before_type(writer, value, level);
    write_type_and_rest(writer, value, level);
    ges_json_end_object(&writer->json);
    if (external)
        ges_release(value);
}

void ges_write_wire_message(GesValueWriter *writer, GesValue message, size_t level)
{
    if (!ges_writer_visit(writer, level))
        return;
    ges_json_begin_object(&writer->json);
    ges_json_key(&writer->json, "args");
    write_pairs(writer, "name", message, level);
    ges_writer_name(writer, message);
    ges_writer_tags(writer, message);
    ges_json_end_object(&writer->json);
}
