/* What reading the wire form and reading the plain form have in common.
 *
 * A function that returns a value gives it to its caller. After a failure, which
 * `json.status` records, that value is nothing.
 */
#ifndef GES_JSON_VALUE_READER_H
#define GES_JSON_VALUE_READER_H

#include <ges/json.h>

#include "json/reader.h"

/* Ends a complaint about a name. */
#define GES_UPPER_NAME_RULE " (a capital letter, then ASCII letters and digits)"
#define GES_LOWER_NAME_RULE " (a lower-case letter, then ASCII letters and digits)"

enum { GES_CACHED_SIGNATURES = 256 };

typedef struct GesValueReader {
    GesJsonReader json;
    const GesAllocator *allocator;
    size_t visited;
    /* The parts of the containers that are being read. */
    GesValue *parts;
    size_t part_count, part_capacity;
    /* For a stream: room for GES_CACHED_SIGNATURES, all nothing at first. It may be NULL. */
    GesValue *signatures;
} GesValueReader;

/* A reader of whole messages or values. It may read any number of them before it is dropped. */
GesValueReader ges_document_reader(const GesAllocator *allocator, const GesReporter *reporter);
GesValue ges_read_document(GesValueReader *reader, GesJsonForm form, bool message, const char *text,
                           size_t size);

GesValue ges_read_wire_value(GesValueReader *reader, GesJsonNode node, size_t level);
GesValue ges_read_wire_message(GesValueReader *reader, GesJsonNode node, size_t level);
GesValue ges_read_plain_value(GesValueReader *reader, GesJsonNode node, size_t level);
GesValue ges_read_plain_message(GesValueReader *reader, GesJsonNode node);

/* A short cut for a terminated text, between documents. It reports no failure, and gives nothing
 * where ges_read_document() must decide. */
GesValue ges_scan_plain_message(GesValueReader *reader, const char *text, size_t size);

void ges_value_reader_drop(GesValueReader *reader);

static inline bool ges_reading(const GesValueReader *reader)
{
    return reader->json.status == GES_OK;
}

/* Counts one more value at this level, and says whether reading goes on. */
bool ges_reader_visit(GesValueReader *reader, GesJsonNode node, size_t level);
/* Fails with another code than the reader's own. */
void ges_reader_refuse(GesJsonNode node, const char *code, const char *message);
/* Passes on what a constructor made. An error value fails: "expected `expected`". */
GesValue ges_reader_check(GesValueReader *reader, GesJsonNode node, GesValue made,
                          const char *expected);

/* Each part that is pushed is released by the first pop that goes below it. */
void ges_reader_push(GesValueReader *reader, GesValue part);
void ges_reader_pop(GesValueReader *reader, size_t base);

/* The signature with these parts, or an error value. It reports nothing. */
GesValue ges_reader_find_signature(GesValueReader *reader, const char *name, const GesValue *labels,
                                   size_t count);

GesValue ges_reader_text(GesValueReader *reader, GesJsonNode node);
/* Each of these makes a value of the parts from `base` up, and pops them. */
GesValue ges_reader_list(GesValueReader *reader, GesJsonNode node, size_t base);
/* The keys, and then as many values. */
GesValue ges_reader_map(GesValueReader *reader, GesJsonNode node, size_t base);
/* The labels, as texts. */
GesValue ges_reader_signature(GesValueReader *reader, GesJsonNode name, size_t base);
/* A signature, and then its arguments. `tags` is an array, or absent. */
GesValue ges_reader_message(GesValueReader *reader, GesJsonNode tags, size_t base);

#endif
