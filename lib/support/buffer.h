/* A run of bytes that grows. After a failure it ignores writes, so one check at the end serves. */
#ifndef GES_SUPPORT_BUFFER_H
#define GES_SUPPORT_BUFFER_H

#include <ges/base.h>

typedef struct GesBuffer {
    const GesAllocator *allocator; /* all zero is an empty buffer over malloc */
    char *bytes;                   /* terminated, once anything has been appended */
    size_t size, capacity;
    bool failed;
} GesBuffer;

void ges_buffer_append(GesBuffer *buffer, const void *bytes, size_t size);
void ges_buffer_append_text(GesBuffer *buffer, const char *text);
/* Not for floating-point numbers, which printf spells by the locale. */
__attribute__((format(printf, 2, 3))) void ges_buffer_printf(GesBuffer *buffer, const char *format,
                                                             ...);
/* An output that appends to the buffer. */
GesOutput ges_buffer_output(GesBuffer *buffer);
void ges_buffer_drop(GesBuffer *buffer);

#endif
