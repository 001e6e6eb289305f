/* What writing the wire form and writing the plain form have in common. */
#ifndef GES_JSON_VALUE_WRITER_H
#define GES_JSON_VALUE_WRITER_H

#include <ges/json.h>

#include "support/buffer.h"
#include "json/writer.h"

enum { GES_WRITER_TAIL_SIZE = 1024 };

typedef struct GesValueWriter {
    GesJsonWriter json;
    /* The document is held back until all of it has been written: `text`, and then `tail`.
     * Most documents fit the tail, and so need no allocation. */
    GesBuffer text;
    char *tail;
    size_t tail_size;
    const GesAllocator *allocator;
    const GesReporter *reporter;
    GesStatus status;
    size_t visited;
    size_t literal_bytes; /* the least that the literals so far will take */
} GesValueWriter;

void ges_write_wire_value(GesValueWriter *writer, GesValue value, size_t level);
void ges_write_wire_message(GesValueWriter *writer, GesValue message, size_t level);
void ges_write_plain_value(GesValueWriter *writer, GesValue value, size_t level);
void ges_write_plain_message(GesValueWriter *writer, GesValue message);

/* The writer must not move between the two. Ending hands the text to `output`. */
void ges_value_writer_begin(GesValueWriter *writer, char tail[GES_WRITER_TAIL_SIZE],
                            const GesAllocator *allocator, const GesReporter *reporter);
GesStatus ges_value_writer_end(GesValueWriter *writer, const GesOutput *output);

static inline bool ges_writing(const GesValueWriter *writer)
{
    return writer->status == GES_OK;
}

/* Counts one more value at this level, and says whether writing goes on. */
bool ges_writer_visit(GesValueWriter *writer, size_t level);
/* Stops at a limit, which `message` names. */
void ges_writer_stop(GesValueWriter *writer, const char *message);
/* Passes on what a constructor made. An error value fails, and gives nothing. */
GesValue ges_writer_check(GesValueWriter *writer, GesValue made);
/* The record of an external value's fields, to be released. */
GesValue ges_writer_snapshot(GesValueWriter *writer, GesValue external);

/* A text or a tag's name, as a string. */
void ges_writer_text(GesValueWriter *writer, GesValue text);
/* The "name" and "tags" members of a message. */
void ges_writer_name(GesValueWriter *writer, GesValue named);
void ges_writer_tags(GesValueWriter *writer, GesValue message);

#endif
