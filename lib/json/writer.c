/* Writes JSON as it goes. */
#include "json/writer.h"

#include <string.h>

#include "support/names.h"
#include "value/decimal.h"

static const char digits[] = "0123456789abcdef";

GesJsonWriter ges_json_writer(const GesOutput *output, size_t open_levels)
{
    return (GesJsonWriter){.output = *output, .open_levels = open_levels};
}

static void put(GesJsonWriter *writer, const char *bytes, size_t size)
{
    if (size && !writer->failed)
        writer->failed = !writer->output.write(writer->output.user, bytes, size);
}

static bool is_open(const GesJsonWriter *writer)
{
    return writer->depth > 0 && writer->depth <= writer->open_levels;
}

static void new_line(GesJsonWriter *writer, size_t depth)
{
    put(writer, "\n", 1);
    for (size_t level = 0; level < depth; level++)
        put(writer, "  ", 2);
}

/* Writes what comes between the last thing written and a key or value. */
static void separate(GesJsonWriter *writer)
{
    if (!writer->after_key) {
        if (writer->has_member)
            put(writer, ",", 1);
        if (is_open(writer))
            new_line(writer, writer->depth);
    }
    writer->after_key = false;
    writer->has_member = true;
}

static void begin(GesJsonWriter *writer, const char *bracket)
{
    ges_json_token(writer, bracket, 1);
    writer->depth++;
    writer->has_member = false;
}

static void end(GesJsonWriter *writer, const char *bracket)
{
    if (writer->has_member && is_open(writer))
        new_line(writer, writer->depth - 1);
    put(writer, bracket, 1);
    writer->depth--;
    writer->has_member = true;
}

void ges_json_begin_object(GesJsonWriter *writer)
{
    begin(writer, "{");
}

void ges_json_end_object(GesJsonWriter *writer)
{
    end(writer, "}");
}

void ges_json_begin_array(GesJsonWriter *writer)
{
    begin(writer, "[");
}

void ges_json_end_array(GesJsonWriter *writer)
{
    end(writer, "]");
}

static void put_escape(GesJsonWriter *writer, unsigned char byte)
{
    static const char plain[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *found = memchr(plain, byte, writer->long_escapes ? 2 : sizeof plain - 1);
    if (found)
        put(writer, (const char[]){'\\', letters[found - plain]}, 2);
    else
        put(writer, (const char[]){'\\', 'u', '0', '0', digits[byte >> 4], digits[byte & 15]}, 6);
}

static void put_escaped(GesJsonWriter *writer, const char *bytes, size_t size)
{
    size_t start = 0;
    for (size_t at = 0; at < size; at++) {
        const unsigned char byte = (unsigned char)bytes[at];
        if (byte < 0x20 || byte == '"' || byte == '\\') {
            put(writer, bytes + start, at - start);
            put_escape(writer, byte);
            start = at + 1;
        }
    }
    put(writer, bytes + start, size - start);
}

void ges_json_string(GesJsonWriter *writer, const char *bytes, size_t size)
{
    ges_json_token(writer, "\"", 1);
    for (size_t at = 0; at < size; at++) {
        const size_t valid = ges_utf8_valid_size(bytes + at, size - at);
        put_escaped(writer, bytes + at, valid);
        at += valid;
        if (at < size)
            put(writer, "\xEF\xBF\xBD", 3);
    }
    put(writer, "\"", 1);
}

void ges_json_sized_key(GesJsonWriter *writer, const char *bytes, size_t size)
{
    ges_json_string(writer, bytes, size);
    put(writer, ": ", is_open(writer) ? 2 : 1);
    writer->after_key = true;
}

void ges_json_key(GesJsonWriter *writer, const char *key)
{
    ges_json_sized_key(writer, key, strlen(key));
}

void ges_json_text(GesJsonWriter *writer, const char *text)
{
    if (text)
        ges_json_string(writer, text, strlen(text));
    else
        ges_json_null(writer);
}

void ges_json_hex(GesJsonWriter *writer, const uint8_t *bytes, size_t size)
{
    ges_json_token(writer, "\"", 1);
    for (size_t at = 0; at < size; at++)
        put(writer, (const char[]){digits[bytes[at] >> 4], digits[bytes[at] & 15]}, 2);
    put(writer, "\"", 1);
}

void ges_json_token(GesJsonWriter *writer, const char *bytes, size_t size)
{
    separate(writer);
    put(writer, bytes, size);
}

void ges_json_integer(GesJsonWriter *writer, int64_t number)
{
    char text[GES_NUMBER_SIZE];
    ges_json_token(writer, text, ges_write_integer(number, text));
}

void ges_json_boolean(GesJsonWriter *writer, bool truth)
{
    const char *word = truth ? "true" : "false";
    ges_json_token(writer, word, strlen(word));
}

void ges_json_null(GesJsonWriter *writer)
{
    ges_json_token(writer, "null", 4);
}

void ges_json_text_member(GesJsonWriter *writer, const char *key, const char *text)
{
    ges_json_key(writer, key);
    ges_json_text(writer, text);
}

void ges_json_integer_member(GesJsonWriter *writer, const char *key, int64_t number)
{
    ges_json_key(writer, key);
    ges_json_integer(writer, number);
}

void ges_json_boolean_member(GesJsonWriter *writer, const char *key, bool truth)
{
    ges_json_key(writer, key);
    ges_json_boolean(writer, truth);
}

bool ges_json_end_line(GesJsonWriter *writer)
{
    put(writer, "\n", 1);
    writer->has_member = false;
    return !writer->failed;
}
