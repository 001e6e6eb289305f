/* Holds back a document that is being written, and keeps it within the limits. */
#include "json/value_writer.h"

#include <string.h>

#include "json/reader.h"
#include "json/value_limits.h"

static void fail(GesValueWriter *writer, const char *code, const char *message)
{
    if (!ges_writing(writer))
        return;
    writer->status = GES_FAILED;
    GesDiagnostic diagnostic = {
        .phase = GES_PHASE_DECODE, .code = code, .message = message, .format_place = {-1, -1, -1}};
    if (writer->reporter && writer->reporter->report)
        writer->reporter->report(writer->reporter->user, &diagnostic);
}

void ges_writer_stop(GesValueWriter *writer, const char *message)
{
    fail(writer, GES_JSON_LIMIT_CODE, message);
}

static void spill(GesValueWriter *writer, const char *bytes, size_t size)
{
    if (writer->tail_size + size > GES_JSON_MAX_BYTES - writer->text.size) {
        ges_writer_stop(writer, GES_JSON_TOO_LONG);
        return;
    }
    ges_buffer_append(&writer->text, writer->tail, writer->tail_size);
    ges_buffer_append(&writer->text, bytes, size);
    writer->tail_size = 0;
    if (writer->text.failed && ges_writing(writer))
        writer->status = GES_NO_MEMORY;
}

static bool hold(void *user, const char *bytes, size_t size)
{
    GesValueWriter *writer = user;
    if (writer->json.depth > GES_JSON_MAX_NESTING) {
        ges_writer_stop(writer, GES_JSON_TOO_DEEP);
    } else if (size > GES_WRITER_TAIL_SIZE - writer->tail_size) {
        spill(writer, bytes, size);
    } else if (size == 1) {
        writer->tail[writer->tail_size++] = *bytes;
    } else {
        memcpy(writer->tail + writer->tail_size, bytes, size);
        writer->tail_size += size;
    }
    return ges_writing(writer);
}

void ges_value_writer_begin(GesValueWriter *writer, char tail[GES_WRITER_TAIL_SIZE],
                            const GesAllocator *allocator, const GesReporter *reporter)
{
    *writer =
        (GesValueWriter){.json = ges_json_writer(&(GesOutput){hold, writer}, GES_JSON_COMPACT),
                         .text.allocator = allocator,
                         .allocator = allocator,
                         .reporter = reporter};
    writer->tail = tail;
}

GesStatus ges_value_writer_end(GesValueWriter *writer, const GesOutput *output)
{
    bool spilt = writer->text.size > 0;
    if (spilt)
        spill(writer, "", 0);
    const char *bytes = spilt ? writer->text.bytes : writer->tail;
    size_t size = spilt ? writer->text.size : writer->tail_size;
    if (ges_json_is_too_long(bytes, size))
        ges_writer_stop(writer, GES_JSON_TOO_LONG);
    if (ges_writing(writer) && !output->write(output->user, bytes, size))
        writer->status = GES_FAILED;
    ges_buffer_drop(&writer->text);
    return writer->status;
}

bool ges_writer_visit(GesValueWriter *writer, size_t level)
{
    const char *passed = ges_json_limit_passed(level, ++writer->visited);
    if (passed)
        ges_writer_stop(writer, passed);
    return ges_writing(writer);
}

GesValue ges_writer_check(GesValueWriter *writer, GesValue made)
{
    const char *error = ges_value_error(made);
    if (!error)
        return made;
    if (strcmp(error, "tooLarge") == 0)
        ges_writer_stop(writer, GES_JSON_TOO_LONG);
    else if (strcmp(error, "outOfMemory") != 0)
        fail(writer, "message.invalidValue", "an error value cannot be written");
    else if (ges_writing(writer))
        writer->status = GES_NO_MEMORY;
    return ges_nothing();
}

GesValue ges_writer_snapshot(GesValueWriter *writer, GesValue external)
{
    GesValue record = ges_new_snapshot(writer->allocator, external, writer->reporter);
    const char *error = ges_value_error(record);
    /* The getter's own diagnostic has been reported. */
    if (error && strcmp(error, "invalidValue") == 0)
        writer->status = GES_FAILED;
    return ges_writer_check(writer, record);
}

void ges_writer_text(GesValueWriter *writer, GesValue text)
{
    size_t size;
    const char *bytes = ges_text(&text, &size);
    ges_json_string(&writer->json, bytes, size);
}

void ges_writer_name(GesValueWriter *writer, GesValue named)
{
    ges_json_key(&writer->json, "name");
    ges_writer_text(writer, ges_name(named));
}

void ges_writer_tags(GesValueWriter *writer, GesValue message)
{
    GesValue tags = ges_message_tags(message);
    ges_json_key(&writer->json, "tags");
    ges_json_begin_array(&writer->json);
    for (size_t i = 0, count = (size_t)ges_length(tags); i < count && ges_writing(writer); i++)
        ges_writer_text(writer, ges_item(tags, i));
    ges_json_end_array(&writer->json);
}
