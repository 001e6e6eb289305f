/* An arena: many allocations that are dropped together. */
#include "support/arena.h"

#include <stdalign.h>
#include <string.h>

#include "support/memory.h"

enum { SMALLEST_BLOCK = 1024, LARGEST_BLOCK = 1024 * 1024 };

typedef struct GesArenaBlock {
    struct GesArenaBlock *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
} GesArenaBlock;

GesArena ges_arena(const GesAllocator *allocator)
{
    return (GesArena){.allocator = ges_allocator_or_default(allocator)};
}

void ges_arena_drop(GesArena *arena)
{
    while (arena->blocks) {
        GesArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        ges_deallocate(&arena->allocator, block, block->size);
    }
    *arena = ges_arena(&arena->allocator);
}

static char *add_block(GesArena *arena, size_t room)
{
    GesArenaBlock *block = ges_allocate(&arena->allocator, sizeof *block + room);
    if (!block)
        return NULL;
    block->previous = arena->blocks;
    block->size = sizeof *block + room;
    arena->blocks = block;
    arena->total += room;
    return block->bytes;
}

/* Blocks grow with the arena, and a large request gets a block to itself. */
static char *take(GesArena *arena, size_t size)
{
    if (size > arena->room) {
        size_t room = arena->total < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->total;
        if (room > LARGEST_BLOCK)
            room = LARGEST_BLOCK;
        if (size > room / 2)
            return add_block(arena, size);
        char *bytes = add_block(arena, room);
        if (!bytes)
            return NULL;
        arena->next = bytes;
        arena->room = room;
    }
    char *bytes = arena->next;
    arena->next += size;
    arena->room -= size;
    return bytes;
}

void *ges_arena_array(GesArena *arena, size_t count, size_t item_size)
{
    char *bytes = NULL;
    size_t size = 0;
    if (!__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2)
        bytes = take(arena, size ? (size + 7) & ~(size_t)7 : 8);
    if (!bytes) {
        arena->failed = true;
        return NULL;
    }
    return memset(bytes, 0, size);
}

void *ges_arena_grow(GesArena *arena, void *items, size_t *capacity, size_t needed,
                     size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    size_t larger = *capacity < 2 ? 4 : *capacity * 2;
    if (larger < needed)
        larger = needed;
    void *moved = ges_arena_array(arena, larger, item_size);
    if (!moved)
        return NULL;
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}

char *ges_arena_text(GesArena *arena, const char *bytes, size_t size)
{
    char *copy = GES_ARENA_NEW(arena, char, size + 1);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}
