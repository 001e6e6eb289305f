/* A host's memory: pooled blocks under a byte limit, and shared objects beside them. */
#ifndef GES_VALUE_HEAP_H
#define GES_VALUE_HEAP_H

#include <ges/native/context.h>

/* Past the pooled size classes: an object with a chunk to itself, and a shared object. */
enum { GES_CLASS_OVERSIZE = GES_SIZE_CLASSES, GES_CLASS_SHARED };

GES_INLINE bool ges_is_local(GesValue value)
{
    return ges_is_counted(value) && ges_object_of(value)->size_class != GES_CLASS_SHARED;
}

/* Whether the holder of this reference is alone, and so may change the object. */
GES_INLINE bool ges_is_unique(const GesContext *context, const GesObject *object)
{
    return object->count == 1 ||
           (context->heap.shared && object->size_class == GES_CLASS_SHARED &&
            __atomic_load_n(&ges_prefix_of(object)->count, __ATOMIC_SEQ_CST) == 1);
}

/* After the small classes come 384, 512, 768, 1024 and so on. */
GES_INLINE size_t ges_class_size(size_t size_class)
{
    if (size_class <= GES_SMALL_BLOCK / 16)
        return size_class * 16;
    const size_t step = size_class - GES_SMALL_BLOCK / 16 - 1;
    return (size_t)(step % 2 ? 512 : 384) << step / 2;
}

/* The bytes that an object may use, which can be more than were asked for. */
GES_INLINE size_t ges_object_size(const GesObject *object)
{
    return object->size_class < GES_SIZE_CLASSES ? ges_class_size(object->size_class)
                                                 : ges_prefix_of(object)->size;
}

/* Moves a unique object's first `used` bytes to a larger block. NULL leaves it as it was. */
void *ges_object_grow(GesContext *context, GesObject *object, size_t used, size_t size);

/* Puts a small block at hand for the next time, if that takes no more memory. */
void ges_stock_block(GesContext *context, size_t size);
void ges_object_free_slowly(GesContext *context, GesObject *object);

/* Scratch memory that counts against the limit. */
void *ges_scratch_new(GesContext *context, size_t count, size_t item_size);
void ges_scratch_free(GesContext *context, void *scratch);

bool ges_heap_owns(const GesHeap *heap, const GesObject *object);
/* Returns every chunk that holds no object to the allocator. */
void ges_heap_trim(GesContext *context);
void ges_heap_drop(GesContext *context);

GES_INLINE void ges_free_pooled(GesContext *context, GesObject *object, size_t size_class)
{
#ifdef GES_SANITIZED
    (void)size_class;
    ges_object_free_slowly(context, object);
#else
    GesFreeBlock *block = (GesFreeBlock *)object;
    block->next = context->heap.free[size_class];
    context->heap.free[size_class] = block;
#endif
}

/* Frees an object that has lost its last holder, if that takes no look at what it holds. */
GES_INLINE bool ges_free_if_flat(GesContext *context, GesObject *object)
{
    if (!object->flat)
        return false;
    if (object->layout == GES_LAYOUT_MAP) {
        GesObject *shape = &((GesMap *)object)->shape->object;
        if (GES_UNLIKELY(shape->count == 1))
            return false;
        shape->count--;
    }
    ges_free_pooled(context, object, object->size_class);
    return true;
}

/* Gives back an object's memory, without regard to what it holds. */
GES_INLINE void ges_object_free(GesContext *context, GesObject *object)
{
    if (GES_LIKELY(object->size_class < GES_SIZE_CLASSES))
        ges_free_pooled(context, object, object->size_class);
    else
        ges_object_free_slowly(context, object);
}

#endif
