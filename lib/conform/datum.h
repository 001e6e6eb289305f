/* Portable data: the trees that hold expectations, observations and results.
 *
 * A datum lives in an arena. NULL stands for an absent one, and every function
 * accepts it, so after a failed allocation one look at the arena serves.
 */
#ifndef GES_CONFORM_DATUM_H
#define GES_CONFORM_DATUM_H

#include "support/arena.h"
#include "support/buffer.h"

/* Bytes of a suite, counted from after its byte order mark. */
typedef struct GesByteRange {
    size_t offset, size;
} GesByteRange;

typedef enum GesDatumKind {
    GES_DATUM_NULL,
    GES_DATUM_BOOLEAN,
    GES_DATUM_NUMBER, /* `text` is its decimal spelling */
    GES_DATUM_TEXT,
    GES_DATUM_BINARY64, /* a text that is compared as the number in `real` */
    GES_DATUM_LIST,
    GES_DATUM_MAP
} GesDatumKind;

/* How an expected datum is compared. */
typedef enum GesDatumRole {
    GES_ROLE_PLAIN,    /* equal; of a map, only the keys that it has */
    GES_ROLE_VALUE,    /* a portable value, which matches or differs as a whole */
    GES_ROLE_WILDCARD, /* matches anything */
    GES_ROLE_EXCERPT   /* a part of the observation's `detail` */
} GesDatumRole;

typedef struct GesDatum GesDatum;

typedef struct GesDatumEntry {
    const char *key; /* NULL in a list */
    GesDatum *value;
    size_t key_offset;
} GesDatumEntry;

struct GesDatum {
    GesDatumKind kind;
    GesDatumRole role;
    GesByteRange range; /* empty unless it was written in a suite */
    GesArena *arena;
    const char *text; /* terminated, but may hold U+0000 */
    size_t size;
    int64_t integer; /* a boolean, a whole number, or which of a set of words */
    double real;
    GesDatumEntry *entries;
    size_t count, capacity;
};

GesDatum *ges_datum_new(GesArena *arena, GesDatumKind kind);
GesDatum *ges_datum_boolean(GesArena *arena, bool truth);
GesDatum *ges_datum_integer(GesArena *arena, int64_t number);
GesDatum *ges_datum_binary64(GesArena *arena, double number);
GesDatum *ges_datum_bytes(GesArena *arena, const char *bytes, size_t size);
/* Absent if `text` is NULL. */
GesDatum *ges_datum_text(GesArena *arena, const char *text);
GesDatum *ges_datum_copy(GesArena *arena, const GesDatum *datum);

/* Each appends to a map, or with a NULL key to a list. The key is not copied.
 * An absent value adds nothing. Those with a result give what they added. */
GesDatum *ges_datum_put(GesDatum *parent, const char *key, GesDatum *value);
GesDatum *ges_datum_put_new(GesDatum *parent, const char *key, GesDatumKind kind);
void ges_datum_put_copy(GesDatum *parent, const char *key, const GesDatum *value);
void ges_datum_put_boolean(GesDatum *parent, const char *key, bool truth);
void ges_datum_put_integer(GesDatum *parent, const char *key, int64_t number);
void ges_datum_put_binary64(GesDatum *parent, const char *key, double number);
void ges_datum_put_text(GesDatum *parent, const char *key, const char *text);

size_t ges_datum_count(const GesDatum *datum);
GesDatum *ges_datum_at(const GesDatum *datum, size_t index);
GesDatum *ges_datum_get(const GesDatum *map, const char *key);
/* The text under `key`, or NULL. */
const char *ges_datum_get_text(const GesDatum *map, const char *key);
/* The `integer` under `key`, or `fallback`. */
int64_t ges_datum_get_integer(const GesDatum *map, const char *key, int64_t fallback);
bool ges_datum_is_true(const GesDatum *map, const char *key);
/* Whether the text under `key` is `text`. */
bool ges_datum_says(const GesDatum *map, const char *key, const char *text);

/* The index of the first of `entries` whose key an earlier one has, or `count`. */
size_t ges_datum_repeated_key(GesArena *arena, const GesDatumEntry *entries, size_t count);

/* Drops the buffer, and gives its text in the arena. A buffer that failed fails the arena. */
const char *ges_buffer_move(GesBuffer *buffer, GesArena *arena);

#endif
