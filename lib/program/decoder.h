/* A bounded cursor over .gesb bytes. After its first failure it reads zeros and reports no more. */
#ifndef GES_PROGRAM_DECODER_H
#define GES_PROGRAM_DECODER_H

#include "program/format.h"
#include "support/arena.h"

typedef struct GesDecoder {
    const uint8_t *bytes; /* of the whole bundle, so that offsets are those of the file */
    size_t at, end;
    int32_t section, entry; /* -1 outside one */
    const GesReadOptions *options;
    const GesReporter *reporter;
    GesArena arena;
    GesStatus status;
} GesDecoder;

/* Always false. `offset` is SIZE_MAX when no one byte is at fault. */
__attribute__((format(printf, 4, 5))) bool
ges_decoder_fail(GesDecoder *decoder, GesFormatError error, size_t offset, const char *format, ...);

/* A little-endian number of `width` bytes. */
uint64_t ges_decode_number(GesDecoder *decoder, size_t width);
/* Zeroed room in the program's arena, or NULL. */
void *ges_decoder_allocate(GesDecoder *decoder, size_t count, size_t item_size);

/* Decodes all that is left before `end` as the payload of the known section `section`. */
void ges_decode_section(GesDecoder *decoder, GesProgramData *data);

#endif
