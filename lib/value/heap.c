/* A host's memory. Blocks are carved from chunks and recycled through one free
 * list for each size class. The byte limit counts chunks, so the fast paths
 * count nothing; at the limit, chunks that have become empty are given back. */
#include "value/heap.h"

#include "support/memory.h"
#include "value/context.h"

#ifdef GES_SANITIZED
#include <sanitizer/asan_interface.h>
#define POISON(bytes, size) ASAN_POISON_MEMORY_REGION(bytes, size)
#define UNPOISON(bytes, size) ASAN_UNPOISON_MEMORY_REGION(bytes, size)
#else
#define POISON(bytes, size) ((void)(bytes), (void)(size))
#define UNPOISON(bytes, size) ((void)(bytes), (void)(size))
#endif

enum {
    SMALL_CLASSES = GES_SMALL_BLOCK / 16,
    SMALLEST_CHUNK = 2048,
    LARGEST_CHUNK = 64 * 1024,
    LARGEST_POOLED = 256 * 1024
};

/* Sizes inside objects are 32 bits wide. */
#define LARGEST_OBJECT ((size_t)INT32_MAX)

typedef struct GesChunk {
    char *start;
    size_t size;
    size_t idle;  /* bytes that were never carved */
    size_t tally; /* during a trim, those and the free blocks */
} GesChunk;

static size_t class_for(size_t size)
{
    if (size <= GES_SMALL_BLOCK)
        return (size + 15) / 16;
    const size_t power = (size_t)(63 - __builtin_clzll(size - 1));
    return SMALL_CLASSES + 1 + (power - 8) * 2 + ((size - 1) >> (power - 1) & 1);
}

/* Under the sanitizer the inline paths must find no block, since each needs unpoisoning. */
static GesFreeBlock **free_lists(GesHeap *heap)
{
    return heap->poisoned ? heap->poisoned : heap->free;
}

static GesFreeBlock *next_free(GesFreeBlock *block)
{
    UNPOISON(block, sizeof *block);
    GesFreeBlock *next = block->next;
    POISON(block, sizeof *block);
    return next;
}

static void push_free(GesFreeBlock **list, GesFreeBlock *block, size_t size)
{
    UNPOISON(block, sizeof *block);
    block->next = *list;
    *list = block;
    POISON(block, size);
}

/* The number of chunks that start at or before `address`. */
static size_t chunks_up_to(const GesHeap *heap, const void *address)
{
    size_t low = 0;
    size_t high = heap->chunk_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((uintptr_t)heap->chunks[middle].start <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GesChunk *chunk_of(const GesHeap *heap, const void *address)
{
    return &heap->chunks[chunks_up_to(heap, address) - 1];
}

bool ges_heap_owns(const GesHeap *heap, const GesObject *object)
{
    const size_t before = chunks_up_to(heap, object);
    return before > 0 && (uintptr_t)object - (uintptr_t)heap->chunks[before - 1].start <
                             heap->chunks[before - 1].size;
}

static void give_back(GesHeap *heap, const GesChunk *chunk)
{
    UNPOISON(chunk->start, chunk->size);
    ges_deallocate(&heap->allocator, chunk->start, chunk->size);
    heap->bytes -= chunk->size;
}

static void retire_newest_chunk(GesHeap *heap)
{
    if (heap->room)
        chunk_of(heap, heap->next)->idle = heap->room;
    heap->room = 0;
}

/* Returns the number of free blocks that it walked. */
static size_t trim(GesHeap *heap)
{
    size_t walked = 0;
    GesFreeBlock **lists = free_lists(heap);
    retire_newest_chunk(heap);
    for (size_t i = 0; i < heap->chunk_count; i++)
        heap->chunks[i].tally = heap->chunks[i].idle;
    for (size_t size_class = 1; size_class < GES_SIZE_CLASSES; size_class++)
        for (GesFreeBlock *block = lists[size_class]; block; block = next_free(block), walked++)
            chunk_of(heap, block)->tally += ges_class_size(size_class);

    for (size_t size_class = 1; size_class < GES_SIZE_CLASSES; size_class++) {
        GesFreeBlock *block = lists[size_class];
        lists[size_class] = NULL;
        while (block) {
            GesFreeBlock *next = next_free(block);
            const GesChunk *chunk = chunk_of(heap, block);
            if (chunk->tally < chunk->size)
                push_free(&lists[size_class], block, ges_class_size(size_class));
            block = next;
        }
    }

    size_t kept = 0;
    for (size_t i = 0; i < heap->chunk_count; i++) {
        if (heap->chunks[i].tally < heap->chunks[i].size)
            heap->chunks[kept++] = heap->chunks[i];
        else
            give_back(heap, &heap->chunks[i]);
    }
    heap->chunk_count = kept;
    return walked;
}

void ges_heap_trim(GesContext *context)
{
    trim(&context->heap);
}

/* A chunk that still holds an object is left, so that a leak checker sees it. */
void ges_heap_drop(GesContext *context)
{
    GesHeap *heap = &context->heap;
    if (heap->chunk_count)
        trim(heap);
    ges_deallocate(&heap->allocator, heap->chunks, heap->chunk_capacity * sizeof(GesChunk));
    ges_deallocate(&heap->allocator, (void *)heap->poisoned, sizeof heap->free);
}

static bool within_limit(const GesContext *context, size_t size)
{
    return (uint64_t)context->heap.bytes + size <= (uint64_t)context->limits[GES_MAX_MEMORY_BYTES];
}

static bool make_room(GesContext *context, size_t size)
{
    if (within_limit(context, size))
        return true;
    /* A script that lives at the limit pays for each trim, and a stopped one gets none. */
    if (!context->stop && ges_spend(context, 32 * trim(&context->heap)) &&
        within_limit(context, size))
        return true;
    ges_stop_at_limit(context, GES_MAX_MEMORY_BYTES);
    return false;
}

static bool make_room_for_chunk_record(GesHeap *heap)
{
#ifdef GES_SANITIZED
    if (!heap->poisoned) {
        heap->poisoned = ges_allocate(&heap->allocator, sizeof heap->free);
        if (!heap->poisoned)
            return false;
        memset((void *)heap->poisoned, 0, sizeof heap->free);
    }
#endif
    GesChunk *chunks = ges_grow(&heap->allocator, heap->chunks, &heap->chunk_capacity,
                                heap->chunk_count + 1, sizeof *chunks);
    if (chunks)
        heap->chunks = chunks;
    return chunks != NULL;
}

static char *add_chunk(GesContext *context, size_t size)
{
    GesHeap *heap = &context->heap;
    if (!make_room(context, size))
        return NULL;
    char *start = make_room_for_chunk_record(heap) ? ges_allocate(&heap->allocator, size) : NULL;
    if (!start) {
        ges_stop_out_of_memory(context);
        return NULL;
    }
    const size_t at = chunks_up_to(heap, start);
    memmove(&heap->chunks[at + 1], &heap->chunks[at], (heap->chunk_count - at) * sizeof(GesChunk));
    heap->chunks[at] = (GesChunk){.start = start, .size = size};
    heap->chunk_count++;
    heap->bytes += size;
    POISON(start, size);
    return start;
}

/* Chunks grow with the heap, so that a small host stays small. */
static void *carve(GesContext *context, size_t size)
{
    GesHeap *heap = &context->heap;
    if (size > heap->room) {
        size_t chunk_size = SMALLEST_CHUNK;
        while (chunk_size < LARGEST_CHUNK && chunk_size < heap->bytes / 2)
            chunk_size *= 2;
        if (size > chunk_size / 8)
            return add_chunk(context, size);
        char *start = add_chunk(context, chunk_size);
        if (!start)
            return NULL;
        retire_newest_chunk(heap);
        heap->next = start;
        heap->room = chunk_size;
    }
    heap->next += size;
    heap->room -= size;
    return heap->next - size;
}

static GesObject *allocate_pooled(GesContext *context, size_t size_class)
{
    GesFreeBlock **list = &free_lists(&context->heap)[size_class];
    GesFreeBlock *block = *list;
    if (block)
        *list = next_free(block);
    else
        block = carve(context, ges_class_size(size_class));
    if (!block)
        return NULL;
    UNPOISON(block, ges_class_size(size_class));
    return &block->object;
}

static GesObject *allocate_prefixed(GesContext *context, size_t size)
{
    GesHeap *heap = &context->heap;
    const size_t total = sizeof(GesPrefix) + size;
    GesPrefix *prefix = NULL;
    if (!heap->shared) {
        /* A block this large comes fresh from the system, which has to fault in each page. */
        if (ges_spend(context, total / 8))
            prefix = (GesPrefix *)(void *)add_chunk(context, total);
    } else if (make_room(context, total)) {
        prefix = ges_allocate(&heap->allocator, total);
        if (!prefix)
            ges_stop_out_of_memory(context);
    }
    if (!prefix)
        return NULL;
    UNPOISON(prefix, total);
    prefix->count = 1;
    prefix->size = size;
    prefix->allocator = heap->allocator;
    return (GesObject *)(prefix + 1);
}

void *ges_allocate_slowly(GesContext *context, size_t size, GesLayoutKind layout)
{
    if (size > LARGEST_OBJECT) {
        ges_stop_at_limit(context, GES_MAX_MEMORY_BYTES);
        return NULL;
    }
    const bool shared = context->heap.shared;
    const size_t size_class = shared                  ? GES_CLASS_SHARED
                              : size > LARGEST_POOLED ? GES_CLASS_OVERSIZE
                                                      : class_for(size);
    GesObject *object = size_class < GES_SIZE_CLASSES ? allocate_pooled(context, size_class)
                                                      : allocate_prefixed(context, size);
    if (object)
        *object = (GesObject){!shared, (uint8_t)layout,
                              layout == GES_LAYOUT_LEAF && size_class < GES_SIZE_CLASSES,
                              (uint16_t)size_class};
    return object;
}

void ges_stock_block(GesContext *context, size_t size)
{
    const size_t size_class = class_for(size);
    GesFreeBlock **list = &free_lists(&context->heap)[size_class];
    if (!*list && ges_class_size(size_class) <= context->heap.room)
        push_free(list, carve(context, ges_class_size(size_class)), ges_class_size(size_class));
}

/* Lets the quick cases run under the sanitizer too. */
void *ges_reuse_poisoned_block(GesContext *context, size_t size, GesLayoutKind layout)
{
    GesFreeBlock *const *lists = context->heap.poisoned;
    return lists && size <= GES_SMALL_BLOCK && lists[class_for(size)]
               ? ges_allocate_slowly(context, size, layout)
               : NULL;
}

void ges_object_free_slowly(GesContext *context, GesObject *object)
{
    GesHeap *heap = &context->heap;
    const size_t size_class = object->size_class;
    if (size_class == GES_CLASS_SHARED) {
        GesPrefix *prefix = ges_prefix_of(object);
        const GesAllocator allocator = prefix->allocator;
        ges_deallocate(&allocator, prefix, sizeof *prefix + prefix->size);
    } else if (size_class == GES_CLASS_OVERSIZE) {
        GesChunk *chunk = chunk_of(heap, object);
        give_back(heap, chunk);
        heap->chunk_count--;
        memmove(chunk, chunk + 1,
                (size_t)(heap->chunks + heap->chunk_count - chunk) * sizeof *chunk);
    } else {
        push_free(&free_lists(heap)[size_class], (GesFreeBlock *)object,
                  ges_class_size(size_class));
    }
}

void *ges_object_grow(GesContext *context, GesObject *object, size_t used, size_t size)
{
    GesObject *larger = ges_allocate_object(context, size, (GesLayoutKind)object->layout);
    if (larger) {
        memcpy(larger + 1, object + 1, used - sizeof *object);
        ges_object_free(context, object);
    }
    return larger;
}

void *ges_scratch_new(GesContext *context, size_t count, size_t item_size)
{
    const size_t size =
        count > LARGEST_OBJECT / item_size ? SIZE_MAX : sizeof(GesObject) + count * item_size;
    GesObject *object = ges_allocate_object(context, size, GES_LAYOUT_LEAF);
    return object ? object + 1 : NULL;
}

void ges_scratch_free(GesContext *context, void *scratch)
{
    if (scratch)
        ges_object_free(context, (GesObject *)scratch - 1);
}
