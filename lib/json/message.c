/* Whole documents of one message or one value: the choice of form, and the envelope. */
#include "json/value_limits.h"
#include "json/value_reader.h"
#include "json/value_writer.h"

enum { WIRE_VERSION = 1 };

static GesValue read_envelope(GesValueReader *reader, const GesJsonNode *root, bool message)
{
    const char *const keys[] = {message ? "message" : "value", "version", NULL};
    GesJsonNode version = ges_json_member(root, "version");
    if (json_is_real(version.json))
        ges_reader_refuse(version, reader->json.syntax_code, GES_JSON_NOT_INTEGER);
    /* Another version may have other members, so it is looked at first. */
    if (json_is_integer(version.json) && json_integer_value(version.json) != WIRE_VERSION)
        ges_reader_refuse(version, "message.unsupportedVersion", "only version 1 is supported");
    ges_json_get_object(*root, keys);
    ges_json_get_integer(version, WIRE_VERSION, WIRE_VERSION);
    return (message ? ges_read_wire_message
                    : ges_read_wire_value)(reader, ges_json_member(root, keys[0]), 0);
}

static bool is_envelope(const json_t *document)
{
    return !json_object_get(document, "name") &&
           (json_object_get(document, "message") || json_object_get(document, "version"));
}

GesValueReader ges_document_reader(const GesAllocator *allocator, const GesReporter *reporter)
{
    return (GesValueReader){.json = {.reporter = reporter,
                                     .syntax_code = "message.invalidJson",
                                     .limit_code = GES_JSON_LIMIT_CODE,
                                     .shape_code = "message.invalidValue",
                                     .max_values = GES_JSON_MAX_SYNTAX_VALUES},
                            .allocator = allocator};
}

GesValue ges_read_document(GesValueReader *reader, GesJsonForm form, bool message, const char *text,
                           size_t size)
{
    reader->json.status = GES_OK;
    reader->visited = 0;
    if (ges_json_is_too_long(text, size)) {
        ges_reader_refuse(ges_json_root(&reader->json, NULL), GES_JSON_LIMIT_CODE,
                          GES_JSON_TOO_LONG);
        return ges_nothing();
    }
    json_t *document = ges_json_parse(&reader->json, text, size);
    if (!document)
        return ges_nothing();
    GesJsonNode root = ges_json_root(&reader->json, document);
    GesValue result;
    if (form == GES_JSON_WIRE || (message && is_envelope(document)))
        result = read_envelope(reader, &root, message);
    else
        result =
            message ? ges_read_plain_message(reader, root) : ges_read_plain_value(reader, root, 0);
    json_decref(document);
    return result;
}

static GesStatus read_document(const GesAllocator *allocator, GesJsonForm form, bool message,
                               const char *text, size_t size, const GesReporter *reporter,
                               GesValue *result)
{
    GesValueReader reader = ges_document_reader(allocator, reporter);
    *result = ges_read_document(&reader, form, message, text, size);
    ges_value_reader_drop(&reader);
    return reader.json.status;
}

GesStatus ges_json_read_message(const GesAllocator *allocator, GesJsonForm form, const char *text,
                                size_t size, const GesReporter *reporter, GesValue *message)
{
    return read_document(allocator, form, true, text, size, reporter, message);
}

GesStatus ges_json_read_value(const GesAllocator *allocator, GesJsonForm form, const char *text,
                              size_t size, const GesReporter *reporter, GesValue *value)
{
    return read_document(allocator, form, false, text, size, reporter, value);
}

static void write_envelope(GesValueWriter *writer, GesValue value, bool message)
{
    writer->json.long_escapes = true;
    ges_json_begin_object(&writer->json);
    ges_json_key(&writer->json, message ? "message" : "value");
    (message ? ges_write_wire_message : ges_write_wire_value)(writer, value, 0);
    ges_json_integer_member(&writer->json, "version", WIRE_VERSION);
    ges_json_end_object(&writer->json);
}

static GesStatus write_document(const GesAllocator *allocator, GesJsonForm form, bool message,
                                GesValue value, const GesReporter *reporter,
                                const GesOutput *output)
{
    if (message ? ges_kind(value) != GES_MESSAGE : ges_kind(value) == GES_ERROR)
        return GES_INVALID_ARGUMENT;
    GesValueWriter writer;
    char tail[GES_WRITER_TAIL_SIZE];
    ges_value_writer_begin(&writer, tail, allocator, reporter);
    if (form == GES_JSON_WIRE)
        write_envelope(&writer, value, message);
    else if (message)
        ges_write_plain_message(&writer, value);
    else
        ges_write_plain_value(&writer, value, 0);
    return ges_value_writer_end(&writer, output);
}

GesStatus ges_json_write_message(const GesAllocator *allocator, GesJsonForm form, GesValue message,
                                 const GesReporter *reporter, const GesOutput *output)
{
    return write_document(allocator, form, true, message, reporter, output);
}

GesStatus ges_json_write_value(const GesAllocator *allocator, GesJsonForm form, GesValue value,
                               const GesReporter *reporter, const GesOutput *output)
{
    return write_document(allocator, form, false, value, reporter, output);
}
