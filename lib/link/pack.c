/* Makes a bundle small: strips its programs, and compresses the whole. */
#define ZLIB_CONST
#include <zlib.h>

#include "link/link.h"
#include "program/seal.h"

GesStatus ges_link_strip(GesProgram **program, const GesReporter *reporter)
{
    GesProgramData data = *ges_program_data(*program);
    data.debug_symbols = NULL;
    data.source_map = NULL;
    data.source_archive = NULL;
    data.build_metadata = NULL;
    data.opaque_section_count = 0;
    GesProgram *stripped;
    GesStatus status = ges_program_seal(&data, NULL, reporter, &stripped);
    if (status == GES_OK) {
        ges_program_release(*program);
        *program = stripped;
    }
    return status;
}

GesStatus ges_link_compress(GesBuffer *bytes)
{
    enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (const Bytef *)bytes->bytes, .avail_in = (uInt)bytes->size};
    if (stream.avail_in != bytes->size ||
        deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return GES_NO_MEMORY;
    GesBuffer packed = {0};
    int state = Z_OK;
    while (state == Z_OK) {
        Bytef block[16384];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        state = deflate(&stream, Z_FINISH);
        ges_buffer_append(&packed, block, sizeof block - stream.avail_out);
    }
    (void)deflateEnd(&stream);
    ges_buffer_drop(bytes);
    *bytes = packed;
    return state == Z_STREAM_END && !packed.failed ? GES_OK : GES_NO_MEMORY;
}
