/* Reads a .gesb file: its header, the frame of each section, and which sections to keep. */
#include "program/decoder.h"
#include "program/model.h"

enum { MEBIBYTE = 1024 * 1024, FILE_SIZE_OFFSET = 12 };

typedef struct Reader {
    GesDecoder decoder;
    GesProgramData data;
    uint64_t seen; /* a bit for each known type of section */
    size_t section_count;
    GesOpaqueSection *opaque;
    size_t opaque_capacity, opaque_bytes;
} Reader;

GesReadOptions ges_read_defaults(void)
{
    return (GesReadOptions){.retention = GES_PRESERVE_ALL,
                            .max_file_bytes = 64 * MEBIBYTE,
                            .max_sections = 256,
                            .max_source_archive_bytes = 32 * MEBIBYTE,
                            .max_opaque_bytes = 16 * MEBIBYTE,
                            .max_instructions = GES_MAX_ENTRIES,
                            .max_bindings = GES_MAX_ENTRIES,
                            .max_strings = GES_MAX_ENTRIES,
                            .max_lists = GES_MAX_ENTRIES};
}

/* In a bundle other programs may follow, so the header says where this one ends. */
static bool read_file_header(GesDecoder *decoder, bool in_bundle)
{
    const size_t start = decoder->at, available = decoder->end - start;
    if (available < 4 || memcmp(decoder->bytes + start, "GESB", 4) != 0)
        return ges_decoder_fail(decoder, GES_FORMAT_INVALID_MAGIC, start,
                                "not a compiled program: it does not start with GESB");
    if (available < GES_FILE_HEADER_SIZE)
        return ges_decoder_fail(decoder, GES_FORMAT_INVALID_HEADER_SIZE, start,
                                "the file ends inside its header");
    decoder->at += 4;
    const unsigned version = (unsigned)ges_decode_number(decoder, 2);
    const unsigned flags = (unsigned)ges_decode_number(decoder, 2);
    const size_t header_size = (size_t)ges_decode_number(decoder, 4);
    const size_t declared = (size_t)ges_decode_number(decoder, 4);
    const bool delimited = in_bundle && declared >= GES_FILE_HEADER_SIZE && declared < available;
    const size_t size = delimited ? declared : available;
    decoder->end = start + size;

    if (version != GES_FORMAT_VERSION)
        ges_decoder_fail(decoder, GES_FORMAT_UNSUPPORTED_FORMAT_VERSION, start + 4,
                         "the format's version is %u, and only %d can be read", version,
                         GES_FORMAT_VERSION);
    if (flags != 0)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_HEADER_FLAGS, start + 6,
                         "the header's flags are 0x%04X, not zero", flags);
    if (header_size != GES_FILE_HEADER_SIZE)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_HEADER_SIZE, start + 8,
                         "the header's size is %zu, not %d", header_size, GES_FILE_HEADER_SIZE);
    if (size > decoder->options->max_file_bytes)
        ges_decoder_fail(decoder, GES_FORMAT_FILE_TOO_LARGE, start + FILE_SIZE_OFFSET,
                         "the program has %zu bytes, but the reader's limit is %zu", size,
                         decoder->options->max_file_bytes);
    if (declared != size)
        ges_decoder_fail(decoder, GES_FORMAT_FILE_SIZE_MISMATCH, start + FILE_SIZE_OFFSET,
                         "the header promises %zu bytes, but there are %zu", declared, size);
    return decoder->status == GES_OK;
}

static bool read_section_header(GesDecoder *decoder, GesSectionHeader *header)
{
    const size_t start = decoder->at;
    if (decoder->end - start < GES_SECTION_HEADER_SIZE)
        return ges_decoder_fail(decoder, GES_FORMAT_TRUNCATED_SECTION_HEADER, start,
                                "the file ends inside a section's header");
    header->type = (uint16_t)ges_decode_number(decoder, 2);
    header->flags = (uint16_t)ges_decode_number(decoder, 2);
    header->version = (uint16_t)ges_decode_number(decoder, 2);
    const bool reserved = ges_decode_number(decoder, 2) != 0;
    header->size = (size_t)ges_decode_number(decoder, 4);
    decoder->section = header->type;

    if (header->type == 0 || header->type == UINT16_MAX)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_SECTION_TYPE, start,
                         "no section may have this type");
    if (header->flags & ~(GES_SECTION_REQUIRED | GES_SECTION_CODEC))
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_SECTION_FLAGS, start + 2,
                         "the flags 0x%04X are not all defined", header->flags);
    if (reserved)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_SECTION_RESERVED, start + 6,
                         "a reserved field is not zero");
    if (header->size > decoder->end - decoder->at)
        ges_decoder_fail(decoder,
                         header->size > INT32_MAX ? GES_FORMAT_SECTION_TOO_LARGE
                                                  : GES_FORMAT_TRUNCATED_SECTION_PAYLOAD,
                         start + 8, "it promises %zu bytes, but the file has %zu left",
                         header->size, decoder->end - decoder->at);
    return decoder->status == GES_OK;
}

/* Whether the section can be decoded. If it cannot, and is required, the reading fails. */
static bool is_supported(GesDecoder *decoder, const GesSectionHeader *header, size_t start)
{
    const bool known = ges_section_name(header->type) != NULL;
    const bool compressed = header->flags & GES_SECTION_CODEC;
    if (known && !compressed && header->version == GES_SECTION_VERSION)
        return true;
    if (!ges_is_runtime_section(header->type) && !(header->flags & GES_SECTION_REQUIRED))
        return false;
    if (!known)
        return ges_decoder_fail(decoder, GES_FORMAT_UNKNOWN_REQUIRED_SECTION, start,
                                "it is marked as required, but its type is unknown");
    if (compressed)
        return ges_decoder_fail(decoder, GES_FORMAT_UNSUPPORTED_COMPRESSION, start + 2,
                                "a required section may not be compressed");
    return ges_decoder_fail(decoder, GES_FORMAT_UNSUPPORTED_SECTION_VERSION, start + 4,
                            "its version is %u, and only %d can be read", header->version,
                            GES_SECTION_VERSION);
}

static void keep_opaque(Reader *reader, const GesSectionHeader *header)
{
    GesDecoder *decoder = &reader->decoder;
    reader->opaque_bytes += header->size;
    if (reader->opaque_bytes > decoder->options->max_opaque_bytes)
        ges_decoder_fail(decoder, GES_FORMAT_READER_LIMIT_EXCEEDED, decoder->at,
                         "unknown sections hold more than the reader's limit of %zu bytes",
                         decoder->options->max_opaque_bytes);
    uint8_t *payload = ges_decoder_allocate(decoder, header->size, 1);
    if (!payload)
        return;
    reader->opaque = ges_arena_grow(&decoder->arena, reader->opaque, &reader->opaque_capacity,
                                    reader->data.opaque_section_count + 1, sizeof *reader->opaque);
    if (!reader->opaque) {
        decoder->status = GES_NO_MEMORY;
        return;
    }
    memcpy(payload, decoder->bytes + decoder->at, header->size);
    reader->opaque[reader->data.opaque_section_count++] = (GesOpaqueSection){
        header->type, header->flags, header->version, payload, (uint32_t)header->size};
    reader->data.opaque_sections = reader->opaque;
}

static void read_section(Reader *reader)
{
    GesDecoder *decoder = &reader->decoder;
    const GesRetention retention = decoder->options->retention;
    const size_t start = decoder->at, file_end = decoder->end;
    GesSectionHeader header = {0};
    decoder->section = -1;
    if (++reader->section_count > decoder->options->max_sections)
        ges_decoder_fail(decoder, GES_FORMAT_TOO_MANY_SECTIONS, start,
                         "more sections than the reader's limit of %zu",
                         decoder->options->max_sections);
    if (!read_section_header(decoder, &header))
        return;
    const bool known = header.type <= GES_SECTION_BUILD_METADATA && ges_section_name(header.type);
    const uint64_t bit = known ? UINT64_C(1) << header.type : 0;
    if (reader->seen & bit)
        ges_decoder_fail(decoder, GES_FORMAT_DUPLICATE_SECTION, start, "it occurs twice");
    reader->seen |= bit;

    decoder->end = decoder->at + header.size;
    if (!is_supported(decoder, &header, start)) {
        if (retention == GES_PRESERVE_ALL)
            keep_opaque(reader, &header);
    } else if (retention != GES_RUNTIME_ONLY || ges_is_runtime_section(header.type)) {
        ges_decode_section(decoder, &reader->data);
    }
    decoder->at = decoder->end;
    decoder->end = file_end;
}

static void read_sections(Reader *reader)
{
    GesDecoder *decoder = &reader->decoder;
    while (decoder->status == GES_OK && decoder->at < decoder->end)
        read_section(reader);
    for (decoder->section = 1; decoder->section <= GES_SECTION_CODE; decoder->section++)
        if (ges_is_runtime_section((unsigned)decoder->section) &&
            !(reader->seen >> decoder->section & 1))
            ges_decoder_fail(decoder, GES_FORMAT_MISSING_REQUIRED_SECTION, SIZE_MAX,
                             "it is missing");
}

static GesStatus read_program(const void *bytes, size_t size, size_t *offset, bool in_bundle,
                              const GesReadOptions *options, const GesReporter *reporter,
                              GesProgram **result)
{
    const GesReadOptions chosen = options ? *options : ges_read_defaults();
    *result = NULL;
    if ((!bytes && size) || *offset > size || chosen.retention > GES_RUNTIME_ONLY)
        return GES_INVALID_ARGUMENT;
    Reader reader = {.decoder = {bytes, *offset, size, -1, -1, &chosen, reporter,
                                 ges_arena(chosen.allocator), GES_OK}};
    GesDecoder *decoder = &reader.decoder;
    if (read_file_header(decoder, in_bundle))
        read_sections(&reader);
    GesProgram *program = ges_decoder_allocate(decoder, 1, sizeof *program);
    if (program) {
        program->data = reader.data;
        program->arena = decoder->arena;
        atomic_init(&program->references, 1);
        const bool placed = ges_place_milestones(program);
        decoder->arena = program->arena;
        decoder->status = placed ? ges_program_validate(program, reporter) : GES_NO_MEMORY;
    }
    if (decoder->status != GES_OK) {
        ges_arena_drop(&decoder->arena);
        return decoder->status;
    }
    *offset = decoder->end;
    *result = program;
    return GES_OK;
}

GesStatus ges_program_read(const void *bytes, size_t size, const GesReadOptions *options,
                           const GesReporter *reporter, GesProgram **program)
{
    size_t offset = 0;
    return read_program(bytes, size, &offset, false, options, reporter, program);
}

GesStatus ges_bundle_read(const void *bytes, size_t size, size_t *offset,
                          const GesReadOptions *options, const GesReporter *reporter,
                          GesProgram **program)
{
    return read_program(bytes, size, offset, true, options, reporter, program);
}
