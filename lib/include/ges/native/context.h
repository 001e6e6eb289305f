/* What every operation runs in: memory, limits, the random stream and the reason for stopping.
 *
 * An operation borrows its operands and returns a reference of its own, unless
 * it says that it takes one. One that cannot finish stops the context and
 * returns any value that is safe to release.
 */
#ifndef GES_NATIVE_CONTEXT_H
#define GES_NATIVE_CONTEXT_H

#include <ges/host.h>
#include <ges/native/object.h>
#include <ges/random.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GES_SANITIZED 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__)
#define GES_SANITIZED 1
#endif

/* Blocks up to GES_SMALL_BLOCK come in steps of 16 bytes, and larger ones in wider steps. */
enum { GES_SMALL_BLOCK = 256, GES_SIZE_CLASSES = 37 };

typedef struct GesFreeBlock {
    GesObject object;
    struct GesFreeBlock *next;
} GesFreeBlock;

/* What stands in front of an object that is shared, or has a chunk to itself. */
typedef struct GesPrefix {
    size_t count; /* atomic */
    size_t size;  /* of the object */
    GesAllocator allocator;
} GesPrefix;

typedef struct GesHeap {
    GesFreeBlock *free[GES_SIZE_CLASSES];
    GesFreeBlock **poisoned; /* the free lists of a build with AddressSanitizer */
    char *next;              /* the unused end of the newest chunk */
    size_t room;
    struct GesChunk *chunks; /* in address order */
    size_t chunk_count, chunk_capacity;
    size_t bytes;
    GesAllocator allocator;
    bool shared; /* there is no host, and every object is made shared */
} GesHeap;

/* A diagnostic that owns its strings. */
typedef struct GesFault {
    GesDiagnostic diagnostic;
    char *strings;
    size_t size;
} GesFault;

typedef enum GesStop { GES_GOING, GES_STOPPED_BY_LIMIT, GES_STOPPED_BY_FAULT } GesStop;

/* Where the scalars of a long text that is not ASCII start. */
typedef struct GesTextIndex {
    GesValue text, offsets;
} GesTextIndex;

typedef struct GesScopes {
    GesRandom *saved;
    size_t depth, capacity;
    size_t floor; /* the depth at which the running handler or extension began */
    bool gated;   /* the limit was passed, and draws are thrown away */
    GesRandom gate;
} GesScopes;

typedef struct GesContext {
    int64_t loops; /* iterations that the handler may still run */
    int64_t work;  /* and the work that it may still do */
    GesStop stop;
    size_t last_found; /* where `in` last found a key, plus one: a lookup of it often follows */
    GesHeap heap;
    int64_t limits[GES_LIMIT_COUNT]; /* INT64_MAX where one is off */
    GesLimitEvent limit;             /* why it stopped, or else */
    GesFault fault;
    GesRandom random;
    bool drew;
    GesScopes scopes;
    GesTextIndex text_indexes[2];
    GesValue pair_shapes[2]; /* of entries and of what `zip` makes, once they are needed */
    GesHost *host;
    /* Hears of a limit that does not stop the handler. Without it, such a limit stops too. */
    void (*notice)(GesHost *host, const GesLimitEvent *event);
} GesContext;

void *ges_allocate_slowly(GesContext *context, size_t size, GesLayoutKind layout);
void *ges_reuse_poisoned_block(GesContext *context, size_t size, GesLayoutKind layout);
void ges_drop_slowly(GesContext *context, GesObject *object);
void ges_stop_at_limit(GesContext *context, GesLimit limit);

/* An object with one reference and nothing else filled in, if a small free block is at hand. */
GES_INLINE void *ges_reuse_block(GesContext *context, size_t size, GesLayoutKind layout)
{
    const size_t size_class = (size + 15) / 16;
    GesFreeBlock *block =
        GES_LIKELY(size <= GES_SMALL_BLOCK) ? context->heap.free[size_class] : NULL;
    if (GES_LIKELY(block)) {
        context->heap.free[size_class] = block->next;
        block->object =
            (GesObject){1, (uint8_t)layout, layout == GES_LAYOUT_LEAF, (uint16_t)size_class};
    }
#ifdef GES_SANITIZED
    if (!block)
        return ges_reuse_poisoned_block(context, size, layout);
#endif
    return block;
}

/* The same from anywhere. NULL after a stop. */
GES_INLINE void *ges_allocate_object(GesContext *context, size_t size, GesLayoutKind layout)
{
#ifndef GES_SANITIZED
    void *object = ges_reuse_block(context, size, layout);
    if (GES_LIKELY(object))
        return object;
#endif
    return ges_allocate_slowly(context, size, layout);
}

GES_INLINE GesPrefix *ges_prefix_of(const GesObject *object)
{
    return (GesPrefix *)(uintptr_t)object - 1;
}

GES_INLINE void ges_retain_object(GesObject *object)
{
    if (GES_LIKELY(object->count))
        object->count++;
    else
        __atomic_fetch_add(&ges_prefix_of(object)->count, 1, __ATOMIC_RELAXED);
}

GES_INLINE void ges_drop_object(GesContext *context, GesObject *object)
{
    if (GES_LIKELY(object->count > 1))
        object->count--;
    else
        ges_drop_slowly(context, object);
}

GES_INLINE GesValue ges_retain(GesValue value)
{
    if (ges_is_counted(value))
        ges_retain_object(ges_object_of(value));
    return value;
}

GES_INLINE void ges_drop(GesContext *context, GesValue value)
{
    if (ges_is_counted(value))
        ges_drop_object(context, ges_object_of(value));
}

/* Reads a word at a time, as values are stored: one wide load would have to wait for both stores.
 */
GES_INLINE GesValue ges_load(const GesValue *place)
{
    uint64_t tag = place->tag;
    __asm__("" : "+r"(tag));
    return (GesValue){tag, place->bits};
}

GES_INLINE void ges_put(GesValue *place, GesValue value)
{
    __asm__("" : "+r"(value.bits));
    place->tag = value.tag;
    place->bits = value.bits;
}

/* Moves a reference into a place that holds one, and out of it. */
GES_INLINE void ges_store(GesContext *context, GesValue *place, GesValue value)
{
    if (GES_LIKELY(!ges_is_counted(*place))) {
        ges_put(place, value);
        return;
    }
    /* Dropping comes last, so that no register has to outlive its call. */
    GesObject *old = ges_object_of(*place);
    ges_put(place, value);
    ges_drop_object(context, old);
}

GES_INLINE GesValue ges_take(GesValue *place)
{
    const GesValue value = ges_load(place);
    *place = GES_NOTHING_VALUE;
    return value;
}

/* Appends to a list or message that has room. Takes the item. */
GES_INLINE void ges_list_put(GesValue list, GesValue item)
{
    GesList *row = ges_list_of(list);
    ges_put(&row->items[row->length++], item);
}

GES_INLINE void ges_release_slots(GesContext *context, GesValue *slots, size_t count)
{
    for (GesValue *slot = slots; slot != slots + count; slot++)
        if (GES_UNLIKELY(ges_is_counted(*slot)))
            ges_store(context, slot, GES_NOTHING_VALUE);
}

/* Pays for work about to be done, at about a unit for each item or eight bytes visited. */
GES_INLINE bool ges_spend(GesContext *context, uint64_t units)
{
    if (GES_LIKELY(units <= (uint64_t)context->work)) {
        context->work -= (int64_t)units;
        return true;
    }
    context->work = 0;
    ges_stop_at_limit(context, GES_MAX_WORK);
    return false;
}

#endif
