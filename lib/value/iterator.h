/* Iterators, for the operations that consume one or that walk any sequence. */
#ifndef GES_VALUE_ITERATOR_H
#define GES_VALUE_ITERATOR_H

#include <ges/native/cursor.h>
#include <ges/native/operations.h>

GES_INLINE bool ges_is_iterator(GesValue value)
{
    return value.tag == (GES_ITERATOR | GES_COUNTED);
}

/* The next item of an iterator over items or integers that has one. */
GES_INLINE GesValue ges_simple_next(GesIterator *iterator)
{
    const uint64_t at = iterator->cursor;
    iterator->remaining--;
    iterator->cursor = at + iterator->step;
    if (iterator->iteration == GES_OVER_INTEGERS)
        return ges_make_integer((int64_t)at);
    GesValue *place = (GesValue *)(uintptr_t)at;
    const GesValue item = ges_load(place);
    ges_claim_item(ges_object_of(iterator->parts[0]), place, item);
    return item;
}

/* An iterator with room for `parts`, all nothing, or NULL after a stop. */
GesIterator *ges_new_iterator(GesContext *context, GesIteration iteration, size_t parts);

/* The next item, with no loop iteration counted. False at the end or after a stop. */
bool ges_iterator_advance(GesContext *context, GesValue iterator, GesValue *item);
/* And with one counted. */
bool ges_iterator_next(GesContext *context, GesValue iterator, GesValue *item);
/* ges_iterator_advance() for an iterator over several sources, and ges_iterator_next_components()
 * for one that makes tuples. */
bool ges_compound_advance(GesContext *context, GesIterator *iterator, GesValue *item);
bool ges_compound_unpack(GesContext *context, GesIterator *iterator, GesPlaces places,
                         size_t count);

/* A walk over an iterator, which counts its iterations, or over any iterable value. */
typedef struct GesWalk {
    GesValue iterator; /* nothing if the source is not iterable */
    GesValue item;     /* borrowed until the next step */
    bool counted;
} GesWalk;

GesWalk ges_walk(GesContext *context, GesValue source);
bool ges_walk_next(GesContext *context, GesWalk *walk);
void ges_walk_end(GesContext *context, GesWalk *walk);

/* Up to `most` of an iterator's items as a list. Any other value is given back as it is. */
GesValue ges_collect(GesContext *context, GesValue source, uint64_t most);

#endif
