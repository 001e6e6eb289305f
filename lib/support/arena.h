/* An arena: many allocations that are dropped together. */
#ifndef GES_SUPPORT_ARENA_H
#define GES_SUPPORT_ARENA_H

#include <ges/base.h>

typedef struct GesArena {
    GesAllocator allocator;
    struct GesArenaBlock *blocks;
    char *next;
    size_t room;
    size_t total;
    bool failed; /* set by the first allocation that fails, and never cleared */
} GesArena;

GesArena ges_arena(const GesAllocator *allocator);
void ges_arena_drop(GesArena *arena);

/* Zeroed room for `count` items, or NULL. */
void *ges_arena_array(GesArena *arena, size_t count, size_t item_size);
#define GES_ARENA_NEW(arena, Type, count) ((Type *)ges_arena_array(arena, count, sizeof(Type)))

/* As ges_grow(). The old array stays in the arena. */
void *ges_arena_grow(GesArena *arena, void *items, size_t *capacity, size_t needed,
                     size_t item_size);

/* A copy with a terminator after it, or NULL. */
char *ges_arena_text(GesArena *arena, const char *bytes, size_t size);

#endif
