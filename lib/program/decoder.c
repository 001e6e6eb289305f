/* Decodes the payload of each known section into the program's tables. */
#include "program/decoder.h"

#include <string.h>

#include "support/memory.h"
#include "support/names.h"

bool ges_decoder_fail(GesDecoder *decoder, GesFormatError error, size_t offset, const char *format,
                      ...)
{
    if (decoder->status != GES_OK)
        return false;
    decoder->status = GES_FAILED;
    const GesFormatPlace place = {offset == SIZE_MAX ? -1 : (int64_t)offset, decoder->section,
                                  decoder->entry};
    va_list arguments;
    va_start(arguments, format);
    ges_report_format_error(decoder->reporter, error, place, format, arguments);
    va_end(arguments);
    return false;
}

static inline const uint8_t *take(GesDecoder *decoder, size_t size)
{
    if (size > decoder->end - decoder->at)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_PAYLOAD_LENGTH, decoder->at,
                         "%zu bytes are needed, but the section has %zu left", size,
                         decoder->end - decoder->at);
    if (decoder->status != GES_OK)
        return NULL;
    decoder->at += size;
    return decoder->bytes + decoder->at - size;
}

static inline uint64_t number(GesDecoder *decoder, size_t width)
{
    const uint8_t *bytes = take(decoder, width);
    uint64_t value = 0;
    if (!bytes)
        return 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < width; at++)
        value |= (uint64_t)bytes[at] << 8 * at;
    return value;
}

uint64_t ges_decode_number(GesDecoder *decoder, size_t width)
{
    return number(decoder, width);
}

static inline uint8_t u8(GesDecoder *decoder)
{
    return (uint8_t)number(decoder, 1);
}

static inline uint16_t u16(GesDecoder *decoder)
{
    return (uint16_t)number(decoder, 2);
}

static inline uint32_t u32(GesDecoder *decoder)
{
    return (uint32_t)number(decoder, 4);
}

static void reserved(GesDecoder *decoder, size_t width, GesFormatError error)
{
    if (number(decoder, width) != 0)
        ges_decoder_fail(decoder, error, decoder->at - width, "a reserved field is not zero");
}

void *ges_decoder_allocate(GesDecoder *decoder, size_t count, size_t item_size)
{
    if (decoder->status != GES_OK)
        return NULL;
    void *room = ges_arena_array(&decoder->arena, count, item_size);
    if (!room)
        decoder->status = GES_NO_MEMORY;
    return room;
}

/* Reads a table's count, and makes room only once the section is seen to hold that many. */
static void *table(GesDecoder *decoder, size_t encoded_size, size_t item_size, uint32_t *count)
{
    *count = u32(decoder);
    if (*count > (decoder->end - decoder->at) / encoded_size)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_PAYLOAD_LENGTH, decoder->at - GES_LENGTH_BYTES,
                         "a count of %u is more than the section holds", *count);
    void *items = ges_decoder_allocate(decoder, *count, item_size);
    if (!items)
        *count = 0;
    return items;
}

/* Looks at the count of a table that has 16-bit indexes, without moving past it. */
static void check_count(GesDecoder *decoder, size_t limit)
{
    const size_t start = decoder->at;
    const uint32_t count = u32(decoder);
    decoder->at = start;
    if (count > GES_MAX_ENTRIES)
        ges_decoder_fail(decoder, GES_FORMAT_TOO_MANY_ENTRIES, start,
                         "%u entries, but the format allows %d", count, GES_MAX_ENTRIES);
    if (count > limit)
        ges_decoder_fail(decoder, GES_FORMAT_READER_LIMIT_EXCEEDED, start,
                         "%u entries, but the reader's limit is %zu", count, limit);
}

/* The condition of a loop over a table, which keeps the entry for a diagnostic. */
static bool within(GesDecoder *decoder, uint32_t at, uint32_t count)
{
    const bool more = at < count && decoder->status == GES_OK;
    decoder->entry = more ? (int32_t)at : -1;
    return more;
}

static GesString string(GesDecoder *decoder)
{
    const uint32_t size = u32(decoder);
    const char *bytes = (const char *)take(decoder, size);
    if (bytes && ges_utf8_valid_size(bytes, size) != size)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_UTF8, decoder->at - size,
                         "the string is not UTF-8");
    char *copy = ges_decoder_allocate(decoder, (size_t)size + 1, 1);
    return bytes && copy ? (GesString){memcpy(copy, bytes, size), size} : (GesString){"", 0};
}

static const GesString *strings(GesDecoder *decoder, uint32_t *count)
{
    GesString *items = table(decoder, GES_LENGTH_BYTES, sizeof *items, count);
    for (uint32_t at = 0; within(decoder, at, *count); at++)
        items[at] = string(decoder);
    return items;
}

static void decode_metadata(GesDecoder *decoder, GesProgramData *data)
{
    data->module_name = u16(decoder);
    data->register_count = u16(decoder);
    data->call_depth = u16(decoder);
    reserved(decoder, 2, GES_FORMAT_INVALID_SECTION_RESERVED);
    data->program_version = number(decoder, 8);
}

static void decode_strings(GesDecoder *decoder, GesProgramData *data)
{
    check_count(decoder, decoder->options->max_strings);
    data->strings = strings(decoder, &data->string_count);
}

static void decode_lists(GesDecoder *decoder, GesProgramData *data)
{
    check_count(decoder, decoder->options->max_lists);
    GesIndexList *lists = table(decoder, GES_LENGTH_BYTES, sizeof *lists, &data->list_count);
    for (uint32_t at = 0; within(decoder, at, data->list_count); at++) {
        uint16_t *items = table(decoder, sizeof *items, sizeof *items, &lists[at].count);
        for (uint32_t item = 0; item < lists[at].count; item++)
            items[item] = u16(decoder);
        lists[at].items = items;
    }
    data->lists = lists;
}

static void decode_bindings(GesDecoder *decoder, GesProgramData *data)
{
    check_count(decoder, decoder->options->max_bindings);
    GesBinding *bindings =
        table(decoder, GES_BINDING_BYTES, sizeof *bindings, &data->binding_count);
    for (uint32_t at = 0; within(decoder, at, data->binding_count); at++) {
        GesBinding *binding = &bindings[at];
        binding->kind = u8(decoder);
        reserved(decoder, 1, GES_FORMAT_INVALID_SECTION_RESERVED);
        binding->id = u16(decoder);
        binding->name = u16(decoder);
        binding->labels = u16(decoder);
        binding->required_tags = u16(decoder);
        binding->excluded_tags = u16(decoder);
        binding->entry = u16(decoder);
        binding->register_count = u16(decoder);
        binding->call_depth = u16(decoder);
        reserved(decoder, 2, GES_FORMAT_INVALID_SECTION_RESERVED);
    }
    data->bindings = bindings;
}

static void decode_code(GesDecoder *decoder, GesProgramData *data)
{
    check_count(decoder, decoder->options->max_instructions);
    GesInstruction *code = table(decoder, GES_INSTRUCTION_BYTES, sizeof *code, &data->code_count);
    for (uint32_t at = 0; at < data->code_count; at++) {
        code[at].opcode = u8(decoder);
        code[at].flags = u8(decoder);
        for (size_t word = 0; word < GES_COUNT_OF(code[at].word); word++)
            code[at].word[word] = u16(decoder);
        code[at].payload = number(decoder, 8);
    }
    data->code = code;
}

static void decode_debug_symbols(GesDecoder *decoder, GesProgramData *data)
{
    GesDebugSymbols *debug = ges_decoder_allocate(decoder, 1, sizeof *debug);
    if (!debug)
        return;
    debug->names = strings(decoder, &debug->name_count);
    GesDebugSymbol *symbols =
        table(decoder, GES_SYMBOL_BYTES, sizeof *symbols, &debug->symbol_count);
    for (uint32_t at = 0; within(decoder, at, debug->symbol_count); at++) {
        symbols[at].kind = u8(decoder);
        reserved(decoder, 1, GES_FORMAT_INVALID_DEBUG_SYMBOL);
        symbols[at].register_id = u16(decoder);
        symbols[at].name = u32(decoder);
        symbols[at].code_start = u32(decoder);
        symbols[at].code_length = u32(decoder);
    }
    debug->symbols = symbols;
    data->debug_symbols = debug;
}

static void decode_mapped_source(GesDecoder *decoder, GesMappedSource *source)
{
    source->name = string(decoder);
    source->size = u32(decoder);
    for (size_t at = 0; at < sizeof source->sha256; at++)
        source->sha256[at] = u8(decoder);
    uint32_t *starts = table(decoder, sizeof *starts, sizeof *starts, &source->line_count);
    for (uint32_t line = 0; line < source->line_count; line++)
        starts[line] = u32(decoder);
    source->line_starts = starts;
}

static void decode_source_map(GesDecoder *decoder, GesProgramData *data)
{
    GesSourceMap *map = ges_decoder_allocate(decoder, 1, sizeof *map);
    if (!map)
        return;
    GesMappedSource *sources =
        table(decoder, GES_MAPPED_SOURCE_BYTES, sizeof *sources, &map->source_count);
    for (uint32_t at = 0; within(decoder, at, map->source_count); at++)
        decode_mapped_source(decoder, &sources[at]);
    GesMapping *mappings = table(decoder, GES_MAPPING_BYTES, sizeof *mappings, &map->mapping_count);
    for (uint32_t at = 0; at < map->mapping_count; at++) {
        mappings[at].code_start = u32(decoder);
        mappings[at].code_length = u32(decoder);
        mappings[at].source_id = u32(decoder);
        mappings[at].source_start = u32(decoder);
        mappings[at].source_length = u32(decoder);
    }
    map->sources = sources;
    map->mappings = mappings;
    data->source_map = map;
}

static void decode_source_archive(GesDecoder *decoder, GesProgramData *data)
{
    const size_t limit = decoder->options->max_source_archive_bytes;
    if (decoder->end - decoder->at > limit)
        ges_decoder_fail(decoder, GES_FORMAT_READER_LIMIT_EXCEEDED, decoder->at,
                         "%zu bytes, but the reader's limit is %zu", decoder->end - decoder->at,
                         limit);
    GesSourceArchive *archive = ges_decoder_allocate(decoder, 1, sizeof *archive);
    if (!archive)
        return;
    GesArchivedSource *sources =
        table(decoder, GES_ARCHIVED_SOURCE_BYTES, sizeof *sources, &archive->source_count);
    for (uint32_t at = 0; within(decoder, at, archive->source_count); at++) {
        sources[at].id = u32(decoder);
        sources[at].name = string(decoder);
        sources[at].content = string(decoder);
    }
    archive->sources = sources;
    data->source_archive = archive;
}

static void decode_build_metadata(GesDecoder *decoder, GesProgramData *data)
{
    GesBuildMetadata *build = ges_decoder_allocate(decoder, 1, sizeof *build);
    if (!build)
        return;
    build->compiler_id = string(decoder);
    build->compiler_version = string(decoder);
    data->build_metadata = build;
}

void ges_decode_section(GesDecoder *decoder, GesProgramData *data)
{
    switch ((GesSectionType)decoder->section) {
    case GES_SECTION_METADATA: decode_metadata(decoder, data); break;
    case GES_SECTION_STRINGS: decode_strings(decoder, data); break;
    case GES_SECTION_LISTS: decode_lists(decoder, data); break;
    case GES_SECTION_BINDINGS: decode_bindings(decoder, data); break;
    case GES_SECTION_CODE: decode_code(decoder, data); break;
    case GES_SECTION_DEBUG_SYMBOLS: decode_debug_symbols(decoder, data); break;
    case GES_SECTION_SOURCE_MAP: decode_source_map(decoder, data); break;
    case GES_SECTION_SOURCE_ARCHIVE: decode_source_archive(decoder, data); break;
    case GES_SECTION_BUILD_METADATA: decode_build_metadata(decoder, data); break;
    }
    if (decoder->at != decoder->end)
        ges_decoder_fail(decoder, GES_FORMAT_INVALID_PAYLOAD_LENGTH, decoder->at,
                         "%zu bytes are left over", decoder->end - decoder->at);
}
