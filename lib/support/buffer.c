/* A run of bytes that grows. */
#include "support/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/memory.h"

/* Lengthens the buffer, and returns where the new bytes go. */
static char *extend(GesBuffer *buffer, size_t size)
{
    char *bytes = buffer->failed ? NULL
                                 : ges_grow(buffer->allocator, buffer->bytes, &buffer->capacity,
                                            buffer->size + size + 1, 1);
    if (!bytes) {
        buffer->failed = true;
        return NULL;
    }
    buffer->bytes = bytes;
    buffer->size += size;
    bytes[buffer->size] = '\0';
    return bytes + buffer->size - size;
}

void ges_buffer_append(GesBuffer *buffer, const void *bytes, size_t size)
{
    char *room = extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void ges_buffer_append_text(GesBuffer *buffer, const char *text)
{
    ges_buffer_append(buffer, text, strlen(text));
}

void ges_buffer_printf(GesBuffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    buffer->failed |= size < 0;
    char *room = extend(buffer, (size_t)size);
    if (!room)
        return;
    va_start(arguments, format);
    (void)vsnprintf(room, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

static bool write_to_buffer(void *user, const char *bytes, size_t size)
{
    GesBuffer *buffer = user;
    ges_buffer_append(buffer, bytes, size);
    return !buffer->failed;
}

GesOutput ges_buffer_output(GesBuffer *buffer)
{
    return (GesOutput){write_to_buffer, buffer};
}

void ges_buffer_drop(GesBuffer *buffer)
{
    ges_deallocate(buffer->allocator, buffer->bytes, buffer->capacity);
    *buffer = (GesBuffer){.allocator = buffer->allocator};
}
