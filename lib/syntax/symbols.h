/* Interned names and texts: two are the same exactly when their pointers are. */
#ifndef GES_SYNTAX_SYMBOLS_H
#define GES_SYNTAX_SYMBOLS_H

#include "support/arena.h"

/* The words and signs that the grammar knows. */
typedef enum GesTerm {
    TERM_NONE,
#define GES_TERM(constant, ...) TERM_##constant,
#define GES_ALIAS(...)
#include "syntax/words.def"
#undef GES_TERM
#undef GES_ALIAS
    TERM_TOTAL
} GesTerm;

typedef enum GesTermClass {
    TERM_IS_NAME,
    TERM_IS_RESERVED,
    TERM_IS_CONSTANT,
    TERM_IS_PREFIX,
    TERM_IS_JOINING,
    TERM_IS_KEYWORD,
    TERM_IS_SELECTOR,
    TERM_IS_TYPE,
    TERM_IS_SIGN
} GesTermClass;

GesTermClass ges_term_class(GesTerm term);
const char *ges_term_spelling(GesTerm term);

typedef struct GesSymbol {
    struct GesSymbol *older;    /* every symbol of the table, the latest first */
    struct GesMeaning *meaning; /* what the compiler knows of it, or NULL */
    uint32_t hash, size;
    uint32_t bound_in; /* the last declaration in which the parser saw it as a variable */
    uint8_t term;      /* a GesTerm */
    char bytes[];      /* terminated */
} GesSymbol;

typedef struct GesSymbols {
    GesArena *arena;
    GesSymbol **slots;
    size_t capacity, count;
    GesSymbol *latest;
    GesSymbol *terms[TERM_TOTAL];
} GesSymbols;

/* False if there is no memory. */
bool ges_symbols_start(GesSymbols *symbols, GesArena *arena);

/* Never NULL: without memory it gives the empty symbol, and the arena records the failure. */
GesSymbol *ges_intern(GesSymbols *symbols, const char *bytes, size_t size);
GesSymbol *ges_intern_text(GesSymbols *symbols, const char *text);

/* Carries a hash on over more bytes. It is the same on every machine. */
uint64_t ges_extend_hash(uint64_t hash, const void *bytes, size_t size);

#endif
