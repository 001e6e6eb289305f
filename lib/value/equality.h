/* Structural equality, the hash that agrees with it, and sets built on the two. */
#ifndef GES_VALUE_EQUALITY_H
#define GES_VALUE_EQUALITY_H

#include "value/text.h"

bool ges_same_objects(GesContext *context, GesValue left, GesValue right);
uint64_t ges_hash_bytes(const char *bytes, size_t size);
uint64_t ges_hash_object(GesContext *context, GesValue value);

GES_INLINE bool ges_same(GesContext *context, GesValue left, GesValue right)
{
    return left.tag == right.tag &&
           (left.bits == right.bits ||
            (ges_is_counted(left) && ges_same_objects(context, left, right)));
}

GES_INLINE bool ges_same_text(GesValue left, GesValue right)
{
    if (left.tag != right.tag)
        return false;
    if (left.bits == right.bits || !ges_is_counted(left))
        return left.bits == right.bits;
    const GesText *a = ges_long_text_of(left);
    const GesText *b = ges_long_text_of(right);
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

GES_INLINE uint64_t ges_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

GES_INLINE uint64_t ges_text_hash(GesValue text)
{
    return ges_is_counted(text)
               ? ges_hash_bytes(ges_long_text_of(text)->bytes, ges_long_text_of(text)->size)
               : ges_hash_words(text);
}

GES_INLINE uint64_t ges_value_hash(GesContext *context, GesValue value)
{
    return ges_is_counted(value) ? ges_hash_object(context, value) : ges_hash_words(value);
}

/* Distinct values in order of arrival. All zero is an empty set, and both fields hold references.
 */
typedef struct GesSet {
    GesValue members; /* a list */
    GesValue index;
} GesSet;

/* Makes room in an empty set, to save it growing. */
void ges_set_reserve(GesContext *context, GesSet *set, size_t count);
/* The position of `value` among the members, or -1. Adding gives -1 only after a stop. */
int64_t ges_set_find(GesContext *context, const GesSet *set, GesValue value);
int64_t ges_set_add(GesContext *context, GesSet *set, GesValue value);
void ges_set_drop(GesContext *context, GesSet *set);

GES_INLINE size_t ges_set_size(const GesSet *set)
{
    return ges_is_nothing(set->members) ? 0 : ges_list_of(set->members)->length;
}

/* How often each distinct value of a row occurs. */
typedef struct GesTally {
    GesSet set;
    uint32_t *counts;
} GesTally;

/* False after a stop. It is to be dropped either way. */
bool ges_tally(GesContext *context, GesTally *tally, const GesValue *items, size_t count);
void ges_tally_drop(GesContext *context, GesTally *tally);

#endif
