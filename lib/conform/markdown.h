/* The structure of a suite, found by a scan of what stands at column zero. */
#ifndef GES_CONFORM_MARKDOWN_H
#define GES_CONFORM_MARKDOWN_H

#include "conform/reading.h"

typedef enum GesFenceKind { GES_FENCE_YAML, GES_FENCE_GES, GES_FENCE_GESA } GesFenceKind;

typedef struct GesFence {
    GesFenceKind kind;
    GesByteRange opening, payload;
} GesFence;

typedef struct GesTestOutline {
    GesByteRange range, heading, title, prose;
    uint32_t line;
    GesFence *fences;
    size_t fence_count, fence_capacity;
    GesDatum *rows; /* the steps, as maps of their cells by column name; NULL without a table */
} GesTestOutline;

typedef struct GesOutline {
    GesByteRange frontmatter;
    GesTestOutline *tests;
    size_t test_count, test_capacity;
} GesOutline;

bool ges_outline_scan(GesReading *reading, GesOutline *outline);

#endif
