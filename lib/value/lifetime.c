/* Counting references, freeing values, and copying them out of a host. */
#include "value/lifetime.h"

#include "value/context.h"
#include "value/heap.h"
#include "value/map.h"

typedef struct Children {
    GesValue *values;
    uint32_t count;
} Children;

/* A record's type name is its last child. A map has nothing there. */
GES_INLINE Children children_of(GesObject *object)
{
    if (object->layout == GES_LAYOUT_MAP)
        return (Children){((GesMap *)object)->values, ((GesMap *)object)->shape->length + 1};
    if (object->layout == GES_LAYOUT_LIST)
        return (Children){((GesList *)object)->items, ((GesList *)object)->length};
    if (object->layout == GES_LAYOUT_ITERATOR)
        return (Children){((GesIterator *)object)->parts, ((GesIterator *)object)->part_count};
    if (object->layout == GES_LAYOUT_SHAPE)
        return (Children){((GesShape *)object)->keys, ((GesShape *)object)->length};
    if (object->layout == GES_LAYOUT_EXTERNAL)
        return (Children){&((GesExternal *)object)->type_name, 1};
    return (Children){(GesValue *)(void *)object, 0};
}

GES_INLINE bool was_last_reference(GesObject *object)
{
    if (GES_LIKELY(object->count))
        return --object->count == 0;
    return __atomic_fetch_sub(&ges_prefix_of(object)->count, 1, __ATOMIC_ACQ_REL) == 1;
}

/* A shape holds only texts, so this recursion is one level deep. */
GES_INLINE void free_emptied(GesContext *context, GesObject *object)
{
    if (object->layout == GES_LAYOUT_MAP) {
        ges_drop_object(context, &((GesMap *)object)->shape->object);
    } else if (GES_UNLIKELY(object->layout == GES_LAYOUT_EXTERNAL)) {
        const GesExternal *external = (const GesExternal *)object;
        if (external->type->release)
            external->type->release(external->instance);
    }
    ges_object_free(context, object);
}

/* Frees a value of any depth with no stack: on the way down, a dead parent
 * keeps its progress in its count and the way back in the child's old place. */
static void destroy(GesContext *context, GesObject *object)
{
    GesObject *parent = NULL;
    Children children = children_of(object);
    for (;;) {
        while (children.count > 0) {
            GesValue *place = &children.values[--children.count];
            if (!ges_is_counted(*place) || !was_last_reference(ges_object_of(*place)))
                continue;
            GesObject *child = ges_object_of(*place);
            if (child->layout == GES_LAYOUT_LEAF) {
                ges_object_free(context, child);
                continue;
            }
            place->bits = (uintptr_t)parent;
            object->count = children.count;
            parent = object;
            object = child;
            children = children_of(object);
        }
        free_emptied(context, object);
        if (!parent)
            return;
        object = parent;
        children = (Children){children_of(object).values, object->count};
        parent = ges_object_of(children.values[children.count]);
    }
}

__attribute__((noinline)) static void drop_last(GesContext *context, GesObject *object)
{
    if (was_last_reference(object))
        destroy(context, object);
}

/* Frees a pooled object in which nothing but flat ones dies with it. Of any other, it lets go of
 * what comes before the first child that is in the way, and gives the place of that. */
GES_INLINE GesValue *free_if_shallow(GesContext *context, GesObject *object)
{
    const Children children = children_of(object);
    for (GesValue *place = children.values; place != children.values + children.count; place++) {
        if (!ges_is_counted(*place))
            continue;
        GesObject *child = ges_object_of(*place);
        if (child->count > 1)
            child->count--;
        else if (!ges_free_if_flat(context, child))
            return place;
    }
    free_emptied(context, object);
    return NULL;
}

static void destroy_from(GesContext *context, GesObject *object, GesValue *place)
{
    for (GesValue *done = children_of(object).values; done != place; done++)
        done->tag = GES_NOTHING;
    destroy(context, object);
}

/* The same one level further down, as for a list of records. */
__attribute__((noinline)) static void free_from(GesContext *context, GesObject *object,
                                                GesValue *place)
{
    for (const GesValue *end = children_of(object).values + children_of(object).count; place != end;
         place++) {
        if (!ges_is_counted(*place))
            continue;
        GesObject *child = ges_object_of(*place);
        GesValue *rest = NULL;
        if (child->count > 1)
            child->count--;
        else if (GES_UNLIKELY(child->size_class >= GES_SIZE_CLASSES))
            drop_last(context, child);
        else if ((rest = free_if_shallow(context, child)))
            destroy_from(context, child, rest);
    }
    free_emptied(context, object);
}

__attribute__((noinline)) static void free_with_children(GesContext *context, GesObject *object)
{
    GesValue *rest = NULL;
    if (GES_UNLIKELY(object->size_class >= GES_SIZE_CLASSES))
        drop_last(context, object);
    else if ((rest = free_if_shallow(context, object)))
        free_from(context, object, rest);
}

void ges_drop_slowly(GesContext *context, GesObject *object)
{
    if (!ges_free_if_flat(context, object))
        free_with_children(context, object);
}

void ges_release(GesValue value)
{
    if (ges_is_counted(value) && !ges_is_local(value) && was_last_reference(ges_object_of(value))) {
        /* Shared objects hold only shared objects, and freeing those reads no context. */
        GesContext unused;
        destroy(&unused, ges_object_of(value));
    }
}

/* The copies made so far of objects that are held more than once. */
typedef struct Copies {
    GesContext *context;
    struct Copy {
        const GesObject *original;
        GesObject *copy;
    } * table;
    size_t count, size;
} Copies;

static struct Copy *find_copy(const Copies *copies, const GesObject *original)
{
    size_t at = (size_t)((uintptr_t)original * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        struct Copy *entry = &copies->table[at & (copies->size - 1)];
        if (!entry->original || entry->original == original)
            return entry;
    }
}

static void remember_copy(Copies *copies, const GesObject *original, GesObject *copy)
{
    if (copies->count * 2 >= copies->size) {
        Copies larger = {copies->context, NULL, copies->count,
                         copies->size ? copies->size * 2 : 16};
        larger.table = ges_scratch_new(copies->context, larger.size, sizeof(struct Copy));
        if (!larger.table)
            return;
        memset(larger.table, 0, larger.size * sizeof(struct Copy));
        for (size_t i = 0; i < copies->size; i++)
            if (copies->table[i].original)
                *find_copy(&larger, copies->table[i].original) = copies->table[i];
        ges_scratch_free(copies->context, copies->table);
        *copies = larger;
    }
    *find_copy(copies, original) = (struct Copy){original, copy};
    copies->count++;
}

static GesValue copy_value(Copies *copies, GesValue value, unsigned depth);

/* The copy is whole even after a stop, with nothing in place of what is missing. */
static GesObject *copy_object(Copies *copies, GesObject *original, unsigned depth)
{
    GesContext *context = copies->context;
    GesValue shape = GES_NOTHING_VALUE;
    if (original->layout == GES_LAYOUT_MAP) {
        ges_map_sort((GesMap *)original);
        shape = copy_value(copies, ges_wrap(GES_PART, ((GesMap *)original)->shape), depth);
    }
    const size_t size = ges_object_size(original);
    GesObject *copy =
        context->stop ? NULL : ges_allocate_object(context, size, (GesLayoutKind)original->layout);
    if (!copy) {
        ges_drop(context, shape);
        return NULL;
    }
    memcpy(copy + 1, original + 1, size - sizeof *copy);
    if (copy->layout == GES_LAYOUT_MAP)
        ((GesMap *)copy)->shape = ges_pointer_of(shape);
    const Children children = children_of(copy);
    for (uint32_t i = 0; i < children.count; i++)
        children.values[i] = copy_value(copies, children.values[i], depth + 1);
    return copy;
}

static GesValue copy_value(Copies *copies, GesValue value, unsigned depth)
{
    if (!ges_is_local(value))
        return ges_retain(value);
    if (depth > GES_MAX_VALUE_DEPTH)
        ges_stop_too_deep(copies->context);
    if (copies->context->stop)
        return GES_NOTHING_VALUE;

    GesObject *original = ges_object_of(value);
    const bool repeats = depth > 0 && original->count > 1;
    GesObject *copy = repeats && copies->size ? find_copy(copies, original)->copy : NULL;
    if (copy) {
        ges_retain_object(copy);
    } else {
        copy = copy_object(copies, original, depth);
        if (!copy)
            return GES_NOTHING_VALUE;
        if (repeats)
            remember_copy(copies, original, copy);
    }
    return (GesValue){value.tag, (uintptr_t)copy};
}

GesValue ges_import_slowly(GesContext *context, GesValue value)
{
    if (!ges_is_local(value) || ges_heap_owns(&context->heap, ges_object_of(value)))
        return ges_retain(value);
    Copies copies = {.context = context};
    const GesValue copy = copy_value(&copies, value, 0);
    ges_scratch_free(context, copies.table);
    return copy;
}

GesValue ges_keep(const GesAllocator *allocator, GesValue value)
{
    if (!ges_is_local(value))
        return ges_retain(value);
    GesContext context;
    ges_context_init_shared(&context, allocator);
    return ges_context_finish(&context, ges_import(&context, value));
}
