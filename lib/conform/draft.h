/* A case while the parser puts it together from its checked blocks. */
#ifndef GES_CONFORM_DRAFT_H
#define GES_CONFORM_DRAFT_H

#include "conform/markdown.h"

typedef struct GesDraft {
    GesReading *reading;
    const GesTestOutline *outline;
    const GesDatum *defaults; /* the frontmatter */
    GesDatum *metadata, *expectation;
    bool has_initialization; /* as written, not as a default */
    GesCase *test;
} GesDraft;

/* Makes the case of one test. */
bool ges_draft_case(GesDraft *draft);
/* Adds its programs, native handlers and steps, and resolves the IDs that refer to them. */
bool ges_draft_scenario(GesDraft *draft);
/* Holds it to what its kind needs and allows, and adds the capabilities that follow. */
bool ges_draft_check_kind(GesDraft *draft);

#endif
