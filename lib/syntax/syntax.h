/* The sources of one program, their trees, and the problems found in them. */
#ifndef GES_SYNTAX_SYNTAX_H
#define GES_SYNTAX_SYNTAX_H

#include <ges/compiler.h>
#include <stdarg.h>

#include "syntax/tree.h"

/* Limits on one program. A program that fits in a .gesb file is far below the first two. */
enum {
    GES_MAX_SOURCE_BYTES = 16 * 1024 * 1024,
    GES_MAX_NODES = 1000 * 1000,
    GES_MAX_PROBLEMS = 100
};

typedef struct GesDocument {
    struct GesDocument *next;
    const char *name;
    const char *text; /* borrowed, and without its byte order mark */
    uint32_t size;
    uint32_t id;
    const uint32_t *line_starts;
    uint32_t line_count;
    const uint32_t *scalars_before; /* a running count, so that a column is found at once */
    GesNode *declarations;
} GesDocument;

typedef enum GesProblemCode {
#define GES_PROBLEM(constant, ...) PROBLEM_##constant,
#include "syntax/problems.def"
#undef GES_PROBLEM
} GesProblemCode;

typedef struct GesProblem {
    GesProblemCode code;
    const GesDocument *document; /* NULL for the program as a whole */
    uint32_t start, end;
    const char *symbol;
    GesSymbolKind symbol_kind;
    const char *handler_name;
    const char *message;
} GesProblem;

typedef struct GesSyntax {
    GesArena arena;
    GesSymbols symbols;
    GesDocument *documents, *last_document;
    uint32_t document_count;
    size_t source_bytes, node_count, suggestion_effort;
    const char *program_name;
    GesProblem *problems; /* in the order in which they are reported */
    size_t problem_count, problem_capacity;
} GesSyntax;

/* The syntax must not move afterwards. Finish it whether this succeeds or not. */
bool ges_syntax_start(GesSyntax *syntax, const GesAllocator *allocator);
/* Reports the problems, frees everything, and says how it went. */
GesStatus ges_syntax_finish(GesSyntax *syntax, const GesReporter *reporter);

/* Adds a source with no declarations yet. NULL if it is too large or is not UTF-8. */
GesDocument *ges_add_document(GesSyntax *syntax, const GesSource *source);
/* Adds a source and parses it. The tree is whole only while ges_syntax_is_sound(). */
void ges_parse_source(GesSyntax *syntax, const GesSource *source);

/* Whether the word of a declaration starts any line of a source, or follows a semicolon. */
bool ges_has_declaration(const GesSource *source);

GesLocation ges_locate(const GesDocument *document, uint32_t start, uint32_t end);

/* Records a problem with a message made from `format`. Those past the limit are dropped. */
__attribute__((format(printf, 3, 0))) void ges_add_problem(GesSyntax *syntax, GesProblem problem,
                                                           const char *format, va_list arguments);

static inline bool ges_syntax_is_sound(const GesSyntax *syntax)
{
    return syntax->problem_count == 0 && !syntax->arena.failed;
}

static inline bool ges_syntax_is_hopeless(const GesSyntax *syntax)
{
    return syntax->problem_count >= GES_MAX_PROBLEMS || syntax->arena.failed;
}

/* Finds the candidate that a misspelt name most likely stands for. Start with only `syntax` and
 * `typed`. */
typedef struct GesSuggestion {
    GesSyntax *syntax;
    const GesSymbol *typed;
    const char *best;
    size_t distance;
    char hint[96];
} GesSuggestion;

void ges_suggest(GesSuggestion *suggestion, const char *candidate);
/* "; did you mean 'PREFIXbest'?", or "" if nothing was near. */
const char *ges_hint(GesSuggestion *suggestion, const char *prefix);

#endif
