/* Portable values and messages: their types, and the way between them and the product's. */
#ifndef GES_CONFORM_PORTABLE_H
#define GES_CONFORM_PORTABLE_H

#include "conform/datum.h"

#include <ges/host.h>

/* The `integer` of a checked value's `type`. That of its `unit` is a GesUnit. */
typedef enum GesPortableType {
    GES_PORTABLE_NOTHING,
    GES_PORTABLE_BOOLEAN,
    GES_PORTABLE_TEXT,
    GES_PORTABLE_TAG,
    GES_PORTABLE_INT64,
    GES_PORTABLE_BINARY64,
    GES_PORTABLE_QUANTITY_INT64,
    GES_PORTABLE_QUANTITY_BINARY64,
    GES_PORTABLE_PERCENTAGE,
    GES_PORTABLE_VECTOR,
    GES_PORTABLE_POINT,
    GES_PORTABLE_RANGE_INT64,
    GES_PORTABLE_RANGE_BINARY64,
    GES_PORTABLE_DICE,
    GES_PORTABLE_LIST,
    GES_PORTABLE_MAP,
    GES_PORTABLE_MESSAGE,
    GES_PORTABLE_CUSTOM
} GesPortableType;

/* Indexed by GesPortableType and by GesUnit. NULL ends each. */
extern const char *const ges_portable_type_names[];
extern const char *const ges_portable_unit_names[];

/* ---- Making values through the public constructors. A refusal gives an error value.
 * Each array that a constructor was given is overwritten as soon as it returns. ---- */

GesValue ges_portable_value(const GesAllocator *allocator, const GesDatum *value);
GesValue ges_portable_message(const GesAllocator *allocator, const GesDatum *message);
/* From a `name` and its `parameters`. */
GesValue ges_portable_signature(const GesAllocator *allocator, const GesDatum *signature);
/* A message of `signature` whose arguments are the list `values`. */
GesValue ges_portable_bind(const GesAllocator *allocator, GesValue signature,
                           const GesDatum *values);

/* ---- Describing what the product made ---- */

typedef struct GesDescriber {
    GesArena *arena;
    size_t values_left, depth_left;
    bool overflowed; /* a value was too large or too deep, and is described only in part */
} GesDescriber;

/* A new map that counts as one value. NULL when there is no room for one. */
GesDatum *ges_describer_open(GesDescriber *describer);
GesDatum *ges_describe_value(GesDescriber *describer, GesValue value);
GesDatum *ges_describe_message(GesDescriber *describer, GesValue message);
/* The bytes of a text or tag. */
GesDatum *ges_describe_text(GesArena *arena, GesValue text);
GesDatum *ges_describe_diagnostic(GesArena *arena, const GesDiagnostic *diagnostic);
/* A reporter that appends the description of each diagnostic to `list`. */
GesReporter ges_describing_reporter(GesDatum *list);

/* Indexed by GesPhase less one, and by GesSymbolKind. NULL ends each. */
extern const char *const ges_portable_phase_names[];
extern const char *const ges_portable_symbol_kind_names[];

#endif
