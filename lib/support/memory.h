/* Calls to the embedder's allocator, and arrays that grow through it. */
#ifndef GES_SUPPORT_MEMORY_H
#define GES_SUPPORT_MEMORY_H

#include <ges/base.h>

#define GES_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A copy of `*allocator`, or the one over malloc for NULL. */
GesAllocator ges_allocator_or_default(const GesAllocator *allocator);

/* `allocator` may be NULL in each of these. */
void *ges_allocate(const GesAllocator *allocator, size_t size);
void ges_deallocate(const GesAllocator *allocator, void *block, size_t size);

/* Makes room for `needed` items in an array that has room for `*capacity`.
 * Returns the array, which may have moved, or NULL with the old one intact. */
void *ges_grow(const GesAllocator *allocator, void *items, size_t *capacity, size_t needed,
               size_t item_size);

#endif
