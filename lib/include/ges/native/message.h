/* Making a message. Its sender puts the arguments. */
#ifndef GES_NATIVE_MESSAGE_H
#define GES_NATIVE_MESSAGE_H

#include <ges/native/context.h>

GES_INLINE size_t ges_message_size(size_t count)
{
    return sizeof(GesList) + (GES_MESSAGE_ARGUMENTS + count) * sizeof(GesValue);
}

/* A block of that size as a message with no arguments yet, or nothing for NULL. */
GES_INLINE GesValue ges_open_message(GesList *block, GesValue signature, GesValue tags,
                                     size_t count)
{
    if (GES_LIKELY(block)) {
        block->length = GES_MESSAGE_ARGUMENTS;
        block->capacity = (uint32_t)(GES_MESSAGE_ARGUMENTS + count);
        ges_put(&block->items[GES_MESSAGE_SIGNATURE], ges_retain(signature));
        ges_put(&block->items[GES_MESSAGE_TAGS], ges_retain(tags));
    }
    return ges_wrap(GES_MESSAGE, block);
}

#endif
