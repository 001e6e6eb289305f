/* Calls to the embedder's allocator, and arrays that grow through it. */
#include "support/memory.h"

#include <stdlib.h>

static void *resize_with_malloc(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return block ? realloc(block, new_size) : malloc(new_size);
}

GesAllocator ges_allocator_or_default(const GesAllocator *allocator)
{
    return allocator ? *allocator : (GesAllocator){resize_with_malloc, NULL};
}

static void *resize(const GesAllocator *allocator, void *block, size_t old_size, size_t new_size)
{
    const GesAllocator chosen = ges_allocator_or_default(allocator);
    return chosen.resize(chosen.user, block, old_size, new_size);
}

void *ges_allocate(const GesAllocator *allocator, size_t size)
{
    return resize(allocator, NULL, 0, size ? size : 1);
}

void ges_deallocate(const GesAllocator *allocator, void *block, size_t size)
{
    if (block)
        resize(allocator, block, size ? size : 1, 0);
}

void *ges_grow(const GesAllocator *allocator, void *items, size_t *capacity, size_t needed,
               size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size)
        return NULL;
    size_t larger = *capacity < 4 ? 8 : *capacity * 2;
    if (larger < needed)
        larger = needed;
    void *moved = resize(allocator, items, *capacity * item_size, larger * item_size);
    if (moved)
        *capacity = larger;
    return moved;
}
