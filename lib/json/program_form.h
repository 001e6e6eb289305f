/* What the writer and the reader of program JSON must agree on. */
#ifndef GES_JSON_PROGRAM_FORM_H
#define GES_JSON_PROGRAM_FORM_H

#include <jansson.h>

#include "program/opcodes.h"

enum { GES_PROGRAM_JSON_VERSION = 1 };

/* A flag that is written as a boolean member. */
typedef struct GesJsonFlag {
    char key[11];
    uint8_t use; /* a GesFlagUse */
    uint8_t bit;
} GesJsonFlag;

/* The flags in order, and NULL after the last. */
const GesJsonFlag *ges_json_flag(size_t index);

/* Reads a decimal spelling, or "0x" and sixteen digits that give the bits of a double. */
bool ges_read_float_bits(GesString text, uint64_t *bits);
/* Reads `text.size / 2` bytes. */
bool ges_read_hex(GesString text, uint8_t *bytes);

/* A pool's entries by content: a Jansson object from their bytes to the first index of each.
 * Finding gives -1 for what is not there, and noting is false when memory runs out. */
int ges_pool_find(const json_t *pool, const void *bytes, size_t size);
bool ges_pool_note(json_t *pool, const void *bytes, size_t size, uint32_t index);
bool ges_index_pools(const GesProgramData *data, json_t *strings, json_t *lists);

/* The key under which a word is kept when the opcode does not use it. */
const char *ges_json_word_key(unsigned word);
/* The name of a kind of debug symbol, or NULL. */
const char *ges_json_symbol_kind(unsigned kind);

#endif
