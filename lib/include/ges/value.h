/* Values: the immutable data that scripts compute and messages carry.
 *
 * A GesValue is two words, passed by value. Nothing, booleans, numbers, series
 * and texts of up to 13 bytes fit in those words and never allocate.
 *
 * A value made by a `ges_new_` function or by ges_keep() is yours: it needs no
 * host, may be read from any thread, and lasts until ges_release(). A value
 * that a callback receives is borrowed until the callback returns, and a part
 * of a value (an item, a key, an argument) is borrowed from that value.
 *
 * A constructor that fails returns an error value; see ges_value_error(). Any
 * constructor given an error value returns it, so one check at the end serves.
 */
#ifndef GES_VALUE_H
#define GES_VALUE_H

#include <ges/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields are private. All zero is `nothing`. */
typedef struct GesValue {
    uint64_t tag;
    uint64_t bits;
} GesValue;

typedef enum GesKind {
    GES_NOTHING,
    GES_BOOLEAN,
    GES_INTEGER,
    GES_FLOAT,
    GES_PERCENTAGE,
    GES_TEXT,
    GES_TAG,
    GES_VECTOR,
    GES_POINT,
    GES_RANGE,
    GES_SERIES,
    GES_DICE,
    GES_LIST,
    GES_MAP,
    GES_RECORD,
    GES_EXTERNAL,
    GES_HANDLER, /* a signature: a message name with its ordered labels */
    GES_MESSAGE,
    GES_ERROR /* a constructor failed; scripts never see one */
} GesKind;

typedef enum GesUnit { GES_UNIT_NONE, GES_UNIT_DEGREE, GES_UNIT_METER, GES_UNIT_SECOND } GesUnit;

typedef enum GesSeriesKind { GES_SERIES_FIBONACCI = 1, GES_SERIES_FACTORIAL } GesSeriesKind;

/* ---- Values that need no memory ---- */

GesValue ges_nothing(void);
GesValue ges_boolean(bool truth);
GesValue ges_integer(int64_t number, GesUnit unit);
/* An integral number that fits 64 bits becomes an Integer, and NaN becomes nothing. */
GesValue ges_float(double number, GesUnit unit);
/* 0.25 is 25%. */
GesValue ges_percentage(double ratio);
GesValue ges_series(GesSeriesKind kind, int64_t offset);

/* ---- Values that you release ---- */

/* `bytes` must be valid UTF-8. */
GesValue ges_new_text(const GesAllocator *allocator, const char *bytes, size_t size);
/* `name` is a lower-case name, with or without its `#`. */
GesValue ges_new_tag(const GesAllocator *allocator, const char *name, size_t size);
GesValue ges_new_vector(const GesAllocator *allocator, double x, double y, double z, GesUnit unit);
GesValue ges_new_point(const GesAllocator *allocator, double x, double y, double z, GesUnit unit);
/* The bounds and the step are unitless numbers. Three Integers make an exact range. */
GesValue ges_new_range(const GesAllocator *allocator, GesValue from, GesValue to, GesValue step);
/* The rolls are positive, in any order. */
GesValue ges_new_dice(const GesAllocator *allocator, const int32_t *rolls, size_t count);
GesValue ges_new_list(const GesAllocator *allocator, const GesValue *items, size_t count);
/* The keys are texts or tags, in any order. Of two equal keys the later wins. */
GesValue ges_new_map(const GesAllocator *allocator, const GesValue *keys, const GesValue *values,
                     size_t count);
/* Typed data with the entries of the map `fields`. No script constructor runs. */
GesValue ges_new_record(const GesAllocator *allocator, const char *type_name, GesValue fields);

/* A signature from its parts. Spaces and tabs around each are dropped, and a
 * NULL or empty label means `_`. */
GesValue ges_new_handler(const GesAllocator *allocator, const char *name, const char *const *labels,
                         size_t count);
/* The same from its usual spelling: "Hit(target, amount)", "Log(_)" or "Ready". */
GesValue ges_new_signature(const GesAllocator *allocator, const char *spelling);
/* A message with one argument for each label of `signature`. `tags` is nothing,
 * a tag or text, or a list of them; a repeated tag counts once. */
GesValue ges_new_message(const GesAllocator *allocator, GesValue signature,
                         const GesValue *arguments, size_t count, GesValue tags);

/* What `value as :Text` gives. */
GesValue ges_new_text_of(const GesAllocator *allocator, GesValue value);
/* The value that `bytes` spells as one complete GES data literal, as `parse`
 * reads it. No constructor runs, and anything else is the error "invalidLiteral". */
GesValue ges_new_parsed(const GesAllocator *allocator, const char *bytes, size_t size);

/* Makes a borrowed value yours. A value that lives in a host is copied, and
 * parts that it holds twice are copied once. */
GesValue ges_keep(const GesAllocator *allocator, GesValue value);
/* Gives up a value that is yours. Any value may be released, an error too. */
void ges_release(GesValue value);

/* NULL for a proper value. For an error value, one of "outOfMemory", "tooLarge",
 * "invalidText", "invalidValue", "invalidLiteral", "invalidMessage" (a bad
 * name, label or tag), "duplicateArgumentName" and "wrongArgumentCount". */
const char *ges_value_error(GesValue value);

/* ---- Reading. Asked of the wrong kind or past the end, each gives zero, "" or nothing. ---- */

GesKind ges_kind(GesValue value);
/* "Integer", "List" and so on. */
const char *ges_kind_name(GesKind kind);
GesUnit ges_unit(GesValue value);
/* "", "°", "m" or "s". */
const char *ges_unit_suffix(GesUnit unit);

/* The language's `has value`, `is numeric` and `as :Boolean`. */
bool ges_has_value(GesValue value);
bool ges_is_numeric(GesValue value);
bool ges_as_boolean(GesValue value);
/* The numeric view. To an integer it is truncated, then saturated. */
int64_t ges_as_integer(GesValue value);
double ges_as_float(GesValue value);

/* The bytes of a text or of a tag's name, with a terminator after them. A short
 * text lives inside the GesValue, so the bytes last only as long as `*value`.
 * `size` may be NULL. */
const char *ges_text(const GesValue *value, size_t *size);

/* The number of items in a list, dice or range, entries in a map or record,
 * scalars in a text or tag, labels in a signature, or arguments in a message. */
int64_t ges_length(GesValue value);
/* Counting from 0: an item of a list, dice or range, a component of a vector or
 * point, a value of a map or record in key order, or an argument of a message. */
GesValue ges_item(GesValue value, size_t index);
/* The text that names that item: a key of a map or record, or a label of a
 * signature or message. */
GesValue ges_key(GesValue value, size_t index);
/* The item of a map, record or message with that key or label. */
GesValue ges_lookup(GesValue value, const char *key);

/* As a text: the type of a record or external value, or the name of a signature or message. */
GesValue ges_name(GesValue value);
/* As a text: the identity of a signature or message, such as "Hit(target,amount)". */
GesValue ges_signature_id(GesValue value);
GesValue ges_message_signature(GesValue message);
/* The tags as a list, or nothing when there are none. */
GesValue ges_message_tags(GesValue message);
bool ges_message_has_tag(GesValue message, const char *name);

/* The three are Integers exactly when the range is exact. */
void ges_range_parts(GesValue range, GesValue *from, GesValue *to, GesValue *step);
void ges_series_parts(GesValue series, GesSeriesKind *kind, int64_t *offset);

/* Strict structural equality, and a hash that agrees with it. The comparison is
 * bounded, and gives false where it cannot finish: past 512 levels of nesting,
 * past the default GES_MAX_WORK, or if an external value's fields cannot be read.
 * A part that both sides share is equal without being looked into. */
bool ges_equal(GesValue left, GesValue right);
uint64_t ges_hash(GesValue value);

#ifdef __cplusplus
}
#endif

#endif
