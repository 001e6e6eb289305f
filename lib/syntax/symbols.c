/* Interned names and texts, in an open-addressed table that starts out holding the grammar. */
#include "syntax/symbols.h"

#include <string.h>

#include "support/memory.h"

enum { FIRST_CAPACITY = 1024 };

static const struct {
    char spelling[15];
    uint8_t term_class;
} terms[TERM_TOTAL] = {
#define GES_TERM(constant, spelling, term_class) \
    [TERM_##constant] = {spelling, TERM_IS_##term_class},
#define GES_ALIAS(...)
#include "syntax/words.def"
#undef GES_TERM
#undef GES_ALIAS
};

static const struct {
    char spelling[4];
    uint8_t term;
} aliases[] = {
#define GES_TERM(...)
#define GES_ALIAS(constant, spelling) {spelling, TERM_##constant},
#include "syntax/words.def"
#undef GES_TERM
#undef GES_ALIAS
};

GesTermClass ges_term_class(GesTerm term)
{
    return (GesTermClass)terms[term].term_class;
}

const char *ges_term_spelling(GesTerm term)
{
    return terms[term].spelling;
}

uint64_t ges_extend_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x9E3779B97F4A7C15U + (hash >> 32);
    return hash;
}

static bool grow(GesSymbols *symbols)
{
    const size_t capacity = symbols->capacity ? symbols->capacity * 4 : FIRST_CAPACITY;
    GesSymbol **slots = GES_ARENA_NEW(symbols->arena, GesSymbol *, capacity);
    if (!slots)
        return false;
    for (GesSymbol *symbol = symbols->latest; symbol; symbol = symbol->older) {
        size_t at = symbol->hash & (capacity - 1);
        while (slots[at])
            at = (at + 1) & (capacity - 1);
        slots[at] = symbol;
    }
    symbols->slots = slots;
    symbols->capacity = capacity;
    return true;
}

GesSymbol *ges_intern(GesSymbols *symbols, const char *bytes, size_t size)
{
    if (symbols->count >= symbols->capacity / 2 && !grow(symbols))
        return symbols->terms[TERM_NONE];

    /* Seeding by address keeps a source from being written so that its names collide. */
    const uint32_t hash = (uint32_t)(ges_extend_hash((uintptr_t)symbols, bytes, size) >> 32);
    size_t at = hash & (symbols->capacity - 1);
    for (; symbols->slots[at]; at = (at + 1) & (symbols->capacity - 1)) {
        GesSymbol *known = symbols->slots[at];
        if (known->hash == hash && known->size == size && memcmp(known->bytes, bytes, size) == 0)
            return known;
    }

    GesSymbol *symbol = ges_arena_array(symbols->arena, 1, offsetof(GesSymbol, bytes) + size + 1);
    if (!symbol)
        return symbols->terms[TERM_NONE];
    symbol->older = symbols->latest;
    symbol->hash = hash;
    symbol->size = (uint32_t)size;
    memcpy(symbol->bytes, bytes, size);
    symbols->count++;
    return symbols->slots[at] = symbols->latest = symbol;
}

GesSymbol *ges_intern_text(GesSymbols *symbols, const char *text)
{
    return ges_intern(symbols, text, strlen(text));
}

static GesSymbol *add_term(GesSymbols *symbols, const char *spelling, uint8_t term)
{
    GesSymbol *symbol = ges_intern_text(symbols, spelling);
    if (symbol)
        symbol->term = term;
    return symbol;
}

bool ges_symbols_start(GesSymbols *symbols, GesArena *arena)
{
    *symbols = (GesSymbols){.arena = arena};
    for (unsigned term = 0; term < TERM_TOTAL; term++)
        symbols->terms[term] = add_term(symbols, terms[term].spelling, (uint8_t)term);
    for (size_t i = 0; i < GES_COUNT_OF(aliases); i++)
        add_term(symbols, aliases[i].spelling, aliases[i].term);
    return !arena->failed;
}
