/* The one door by which JSON comes in: strict parsing by Jansson, then checks of shape.
 *
 * A reader reports its first failure only, with the jq path of the place. After a failure the
 * getters return harmless values, so code may read a whole object and then look once at `status`.
 */
#ifndef GES_JSON_READER_H
#define GES_JSON_READER_H

#include <ges/program.h>
#include <jansson.h>

/* Exactly this much nesting is allowed. It is also where jq stops. */
enum { GES_JSON_MAX_NESTING = 256 };

#define GES_JSON_NOT_INTEGER "expected a whole number, written with no point or exponent"

typedef struct GesJsonReader {
    const GesReporter *reporter;
    const char *name;        /* of the file, for diagnostics; may be NULL */
    const char *syntax_code; /* for text that is not JSON */
    const char *limit_code;  /* for too much nesting, or too many values */
    const char *shape_code;  /* for JSON that is not what was expected */
    size_t max_values;       /* zero for no limit */
    GesStatus status;
} GesJsonReader;

/* How many bytes of byte order mark and white space come before the document. */
size_t ges_json_lead(const char *text, size_t size);

/* Parses one value of any type, which the caller gives back with json_decref(), or returns
 * NULL. A byte order mark is skipped, and a repeated key is refused. The tree comes from
 * malloc, because Jansson's allocator is global. */
json_t *ges_json_parse(GesJsonReader *reader, const char *text, size_t size);
/* The same for objects that follow one another: parses the one at `*offset`, and moves past it. */
json_t *ges_json_parse_next(GesJsonReader *reader, const char *text, size_t size, size_t *offset);

/* A place in a document. It points to its parent, which must outlive it. */
typedef struct GesJsonNode {
    GesJsonReader *reader;
    const json_t *json; /* NULL if nothing is there */
    const struct GesJsonNode *parent;
    const char *key; /* NULL for an item of an array */
    size_t index;
} GesJsonNode;

GesJsonNode ges_json_root(GesJsonReader *reader, const json_t *document);
GesJsonNode ges_json_member(const GesJsonNode *object, const char *key);
GesJsonNode ges_json_item(const GesJsonNode *array, size_t index);

/* Whether something other than null is there. */
bool ges_json_present(GesJsonNode node);

/* Reports `message` at the node's path, with the shape code. Always false. */
__attribute__((format(printf, 2, 3))) bool ges_json_fail(GesJsonNode node, const char *format, ...);

/* Each getter fails if the node is absent or of another type. */

/* `keys` is ended by NULL, and any other key is a failure. Pass NULL to allow every key. */
bool ges_json_get_object(GesJsonNode node, const char *const *keys);
/* The number of items. */
size_t ges_json_get_array(GesJsonNode node);
/* It lasts as long as the document, and may hold zero bytes. */
GesString ges_json_get_string(GesJsonNode node);
/* A string without a zero byte. */
const char *ges_json_get_text(GesJsonNode node);
int64_t ges_json_get_integer(GesJsonNode node, int64_t minimum, int64_t maximum);
bool ges_json_get_boolean(GesJsonNode node);

#endif
