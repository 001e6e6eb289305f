/* Strict parsing by Jansson, and checks of shape that say where they fail. */
#include "json/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/names.h"

enum { MESSAGE_SIZE = 512 };

static void report(GesJsonReader *reader, const char *code, const char *message, GesLocation place)
{
    place.source_name = reader->name;
    const GesDiagnostic diagnostic = {.phase = GES_PHASE_DECODE,
                                      .code = code,
                                      .message = message,
                                      .location = place,
                                      .format_place = {-1, -1, -1}};
    reader->status = GES_FAILED;
    if (reader->reporter)
        reader->reporter->report(reader->reporter->user, &diagnostic);
}

static size_t mark_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || ends_line(byte);
}

size_t ges_json_lead(const char *text, size_t size)
{
    size_t at = mark_size(text, size);
    while (at < size && is_blank(text[at]))
        at++;
    return at;
}

/* Jansson's own line numbers miss a lone carriage return. */
static GesLocation locate(const char *text, size_t size, size_t offset)
{
    GesLocation place = {.line = 1, .line_text = text + mark_size(text, size)};
    for (size_t at = 0; at < offset; at++) {
        if (ends_line(text[at]) && !(text[at] == '\r' && at + 1 < size && text[at + 1] == '\n')) {
            place.line++;
            place.line_text = text + at + 1;
        }
    }
    const size_t start = (size_t)(place.line_text - text);
    place.column = (uint32_t)ges_utf8_count(place.line_text, offset - start) + 1;
    while (start + place.line_size < size && !ends_line(place.line_text[place.line_size]))
        place.line_size++;
    return place;
}

static size_t closing_quote(const char *text, size_t size, size_t opening)
{
    size_t at = opening + 1;
    while (at < size && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return at;
}

/* Jansson recurses and builds the whole tree, so the limits are checked before it starts.
 * Moves `*end` from the start of an object or array to just after it. */
static bool measure(GesJsonReader *reader, const char *text, size_t size, size_t *end)
{
    const size_t max_values = reader->max_values ? reader->max_values : SIZE_MAX;
    size_t depth = 0, values = 1;
    bool opened = false;
    for (size_t at = *end; at < size; at++) {
        const char byte = text[at];
        if (is_blank(byte))
            continue;
        const bool closes = byte == ']' || byte == '}';
        if (closes && depth <= 1) {
            *end = at + 1;
            return true;
        }
        values += byte == ',' || (opened && !closes);
        opened = byte == '[' || byte == '{';
        depth = depth + opened - closes;
        if (depth > GES_JSON_MAX_NESTING || values > max_values) {
            char message[MESSAGE_SIZE];
            (void)snprintf(message, sizeof message, "the JSON has more than %zu %s",
                           values > max_values ? max_values : GES_JSON_MAX_NESTING,
                           values > max_values ? "values" : "levels of nesting");
            report(reader, reader->limit_code, message, locate(text, size, at));
            return false;
        }
        if (byte == '"')
            at = closing_quote(text, size, at);
    }
    *end = size;
    return true;
}

/* Jansson 2.14 reads past the end of a token that it had no memory to hold. So a long text is
 * parsed only if there is room for the buffer, as it doubles, of a token that fills it. */
static bool has_room_for_token(size_t size)
{
    enum { SHORT_TEXT = 16384 };
    if (size <= SHORT_TEXT)
        return true;
    void *volatile room = malloc(4 * size);
    const bool found = room != NULL;
    free(room);
    return found;
}

/* Parses the bytes from `start` to `end`, and places an error within the whole text. */
static json_t *load(GesJsonReader *reader, const char *text, size_t size, size_t start, size_t end)
{
    if (!has_room_for_token(end - start)) {
        reader->status = GES_NO_MEMORY;
        return NULL;
    }
    json_error_t error = {0};
    errno = 0;
    json_t *document =
        json_loadb(size ? text + start : "", end - start,
                   JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (document)
        return document;
    /* Jansson calls a string that it had no memory for an invalid token. */
    if (errno == ENOMEM || !error.text[0] || json_error_code(&error) == json_error_out_of_memory) {
        reader->status = GES_NO_MEMORY;
        return NULL;
    }

    /* Jansson stops after the offending character, unless it could not decode that character. */
    size_t offset =
        error.position > 0 && (size_t)error.position <= end - start ? (size_t)error.position : 0;
    const bool undecoded = json_error_code(&error) == json_error_invalid_utf8;
    offset -= offset > 0 && !undecoded;
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: %s",
                   undecoded ? "JSON must be saved as UTF-8" : "malformed JSON", error.text);
    report(reader, reader->syntax_code, message, locate(text, size, start + offset));
    return NULL;
}

json_t *ges_json_parse(GesJsonReader *reader, const char *text, size_t size)
{
    const size_t start = mark_size(text, size);
    size_t end = start;
    return measure(reader, text, size, &end) ? load(reader, text, size, start, size) : NULL;
}

json_t *ges_json_parse_next(GesJsonReader *reader, const char *text, size_t size, size_t *offset)
{
    const size_t start = *offset + ges_json_lead(text + *offset, size - *offset);
    size_t end = start;
    if (!measure(reader, text, size, &end))
        return NULL;
    *offset = end + ges_json_lead(text + end, size - end);
    return load(reader, text, size, start, end);
}

GesJsonNode ges_json_root(GesJsonReader *reader, const json_t *document)
{
    return (GesJsonNode){.reader = reader, .json = document};
}

GesJsonNode ges_json_member(const GesJsonNode *object, const char *key)
{
    return (GesJsonNode){object->reader, json_object_get(object->json, key), object, key, 0};
}

GesJsonNode ges_json_item(const GesJsonNode *array, size_t index)
{
    return (GesJsonNode){array->reader, json_array_get(array->json, index), array, NULL, index};
}

bool ges_json_present(GesJsonNode node)
{
    return node.json && !json_is_null(node.json);
}

/* Fills `path` from its end, so that a path too long for it loses its beginning. */
static const char *write_path(const GesJsonNode *node, char path[MESSAGE_SIZE])
{
    char *start = path + MESSAGE_SIZE - 1;
    *start = '\0';
    for (; node->parent; node = node->parent) {
        char step[80];
        const int size = node->key ? snprintf(step, sizeof step, ".%.64s", node->key)
                                   : snprintf(step, sizeof step, "[%zu]", node->index);
        if (start - path < size + 2)
            return memset(start - 2, '.', 2);
        start = memcpy(start - size, step, (size_t)size);
    }
    if (*start != '.')
        *--start = '.';
    return start;
}

bool ges_json_fail(GesJsonNode node, const char *format, ...)
{
    if (node.reader->status != GES_OK)
        return false;
    char path[MESSAGE_SIZE], message[2 * MESSAGE_SIZE];
    const int size = snprintf(message, sizeof message, "at %s: ", write_path(&node, path));
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + size, sizeof message - (size_t)size, format, arguments);
    va_end(arguments);
    /* Cutting the message short may have split a character. */
    message[ges_utf8_valid_size(message, strlen(message))] = '\0';
    report(node.reader, node.reader->shape_code, message, (GesLocation){0});
    return false;
}

static bool expect(GesJsonNode node, bool holds, const char *expected)
{
    static const char types[][12] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (holds)
        return node.reader->status == GES_OK;
    return ges_json_fail(node, "expected %s, found %s", expected,
                         node.json ? types[json_typeof(node.json)] : "nothing");
}

static bool check_key(GesJsonNode node, const char *key, const char *const *keys)
{
    for (const char *const *known = keys; *known; known++)
        if (strcmp(key, *known) == 0)
            return true;
    for (const char *const *known = keys; *known; known++)
        if (ges_name_distance(key, strlen(key), *known, strlen(*known)) != SIZE_MAX)
            return ges_json_fail(node, "unknown key \"%s\"; did you mean \"%s\"?", key, *known);
    return ges_json_fail(node, "unknown key \"%s\"", key);
}

bool ges_json_get_object(GesJsonNode node, const char *const *keys)
{
    if (!expect(node, json_is_object(node.json), "an object"))
        return false;
    json_t *object = (json_t *)node.json;
    for (void *at = json_object_iter(object); at && keys; at = json_object_iter_next(object, at))
        if (!check_key(node, json_object_iter_key(at), keys))
            return false;
    return true;
}

size_t ges_json_get_array(GesJsonNode node)
{
    return expect(node, json_is_array(node.json), "an array") ? json_array_size(node.json) : 0;
}

GesString ges_json_get_string(GesJsonNode node)
{
    if (!expect(node, json_is_string(node.json), "a string"))
        return (GesString){"", 0};
    return (GesString){json_string_value(node.json), (uint32_t)json_string_length(node.json)};
}

const char *ges_json_get_text(GesJsonNode node)
{
    const GesString string = ges_json_get_string(node);
    if (strlen(string.bytes) == string.size)
        return string.bytes;
    ges_json_fail(node, "this string may not hold U+0000");
    return "";
}

int64_t ges_json_get_integer(GesJsonNode node, int64_t minimum, int64_t maximum)
{
    if (json_is_real(node.json))
        ges_json_fail(node, GES_JSON_NOT_INTEGER);
    if (!expect(node, json_is_integer(node.json), "a whole number"))
        return minimum;
    const int64_t number = json_integer_value(node.json);
    if (number >= minimum && number <= maximum)
        return number;
    ges_json_fail(node, "expected a number from %" PRId64 " to %" PRId64 ", found %" PRId64,
                  minimum, maximum, number);
    return minimum;
}

bool ges_json_get_boolean(GesJsonNode node)
{
    return expect(node, json_is_boolean(node.json), "true or false") && json_is_true(node.json);
}
