/* What the stages of the suite parser share: the document, its lines, and refusing it. */
#ifndef GES_CONFORM_READING_H
#define GES_CONFORM_READING_H

#include "conform/suite.h"

typedef struct GesReading {
    GesArena *arena;
    const char *text;
    size_t size;
    const GesSuiteLimits *limits;
    size_t node_count;
    GesSuiteError *error;
} GesReading;

#define GES_CODE_TABLE "conformance.markdown.invalidStepsTable"
#define GES_CODE_SYNTAX "conformance.yaml.syntax"
#define GES_CODE_UNSUPPORTED "conformance.yaml.unsupportedFeature"
#define GES_CODE_SCALAR "conformance.yaml.invalidScalar"
#define GES_CODE_LIMIT "conformance.yaml.limitExceeded"
#define GES_CODE_UNKNOWN_FIELD "conformance.schema.unknownField"
#define GES_CODE_MISSING "conformance.schema.missingField"
#define GES_CODE_INVALID "conformance.schema.invalidValue"
#define GES_CODE_DUPLICATE_ID "conformance.schema.duplicateId"
#define GES_CODE_REFERENCE "conformance.schema.unknownReference"
#define GES_CODE_CARDINALITY "conformance.schema.invalidCardinality"

/* Records why the document is invalid, unless that is known already. Returns false. */
__attribute__((format(printf, 4, 5))) bool ges_reading_refuse(GesReading *reading,
                                                              GesByteRange range, const char *code,
                                                              const char *format, ...);
/* Refuses a `count` of `things` that is more than `limit`. */
bool ges_reading_within(GesReading *reading, GesByteRange range, size_t count, size_t limit,
                        const char *things);
/* Counts `count` more values against the limit of the whole suite. */
bool ges_reading_count_values(GesReading *reading, GesByteRange range, size_t count);
/* Refuses a map that has a key twice. Each value marks the place of its key, the ID of a `thing`.
 */
bool ges_reading_unique_ids(GesReading *reading, const GesDatum *ids, const char *thing);
/* Formatted text in the arena, or NULL. */
__attribute__((format(printf, 2, 3))) char *ges_reading_format(GesReading *reading,
                                                               const char *format, ...);

/* The line at `*offset`, without its LF, CRLF or CR. Moves `*offset` to the next line. */
GesByteRange ges_text_line(const char *text, size_t size, size_t *offset);
/* The line and column, in scalars, of both ends of a range. */
GesLocation ges_text_locate(const char *text, size_t size, GesByteRange range);
/* A text datum of `bytes` with every line end turned into LF. */
GesDatum *ges_text_with_lf(GesArena *arena, const char *bytes, size_t size);
/* The index of `word` among `words`, which NULL ends, or else -1. */
int ges_word_index(const char *const *words, const char *word);

#endif
