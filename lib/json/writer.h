/* Writes JSON as it goes. It allocates nothing and keeps no stack, so any depth will do.
 *
 *     GesJsonWriter writer = ges_json_writer(&output, GES_JSON_COMPACT);
 *     ges_json_begin_object(&writer);
 *     ges_json_key(&writer, "hp");
 *     ges_json_integer(&writer, 7);
 *     ges_json_end_object(&writer);
 *     if (!ges_json_end_line(&writer)) ...
 */
#ifndef GES_JSON_WRITER_H
#define GES_JSON_WRITER_H

#include <ges/base.h>

/* How many levels of nesting put each member on a line of its own, indented by two spaces. */
#define GES_JSON_COMPACT 0
#define GES_JSON_PRETTY SIZE_MAX

typedef struct GesJsonWriter {
    GesOutput output;
    size_t open_levels, depth;
    bool long_escapes; /* set it to write a line feed as \u000a, as the wire form does */
    bool failed;       /* the output refused, and nothing more is sent to it */
    bool has_member, after_key;
} GesJsonWriter;

GesJsonWriter ges_json_writer(const GesOutput *output, size_t open_levels);

void ges_json_begin_object(GesJsonWriter *writer);
void ges_json_end_object(GesJsonWriter *writer);
void ges_json_begin_array(GesJsonWriter *writer);
void ges_json_end_array(GesJsonWriter *writer);

/* In keys and strings, a byte that is not UTF-8 is written as U+FFFD. */
void ges_json_key(GesJsonWriter *writer, const char *key);
void ges_json_sized_key(GesJsonWriter *writer, const char *bytes, size_t size);
void ges_json_string(GesJsonWriter *writer, const char *bytes, size_t size);
/* A terminated string, or null for NULL. */
void ges_json_text(GesJsonWriter *writer, const char *text);
/* Bytes as a string of hex digits. */
void ges_json_hex(GesJsonWriter *writer, const uint8_t *bytes, size_t size);
void ges_json_integer(GesJsonWriter *writer, int64_t number);
void ges_json_boolean(GesJsonWriter *writer, bool truth);
void ges_json_null(GesJsonWriter *writer);
/* A value that is already spelt as JSON, such as a fraction. */
void ges_json_token(GesJsonWriter *writer, const char *bytes, size_t size);

/* A key and its value. */
void ges_json_text_member(GesJsonWriter *writer, const char *key, const char *text);
void ges_json_integer_member(GesJsonWriter *writer, const char *key, int64_t number);
void ges_json_boolean_member(GesJsonWriter *writer, const char *key, bool truth);

/* Ends a document with a line feed, and says whether all of it was written. */
bool ges_json_end_line(GesJsonWriter *writer);

#endif
