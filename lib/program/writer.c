/* Encodes a program's tables as canonical .gesb. */
#include <sha2.h>

#include "program/format.h"
#include "program/model.h"
#include "program/seal.h"
#include "support/memory.h"

/* With neither `bytes` nor `hash`, an encoder only measures. */
typedef struct Encoder {
    const GesProgramData *data;
    uint8_t *bytes;
    SHA2_CTX *hash;
    size_t size;
} Encoder;

static inline void put_bytes(Encoder *encoder, const void *bytes, size_t size)
{
    if (encoder->bytes && size)
        memcpy(encoder->bytes + encoder->size, bytes, size);
    if (encoder->hash && size)
        SHA256Update(encoder->hash, bytes, size);
    encoder->size += size;
}

static inline void put_number(Encoder *encoder, uint64_t number, size_t width)
{
    uint8_t bytes[8];
#pragma GCC unroll 8
    for (size_t at = 0; at < width; at++)
        bytes[at] = (uint8_t)(number >> 8 * at);
    put_bytes(encoder, bytes, width);
}

static inline void put_u8(Encoder *encoder, uint8_t number)
{
    put_number(encoder, number, 1);
}

static inline void put_u16(Encoder *encoder, uint16_t number)
{
    put_number(encoder, number, 2);
}

static inline void put_u32(Encoder *encoder, uint32_t number)
{
    put_number(encoder, number, 4);
}

/* Starts a table whose entries all have one size, and says how many of them are left to write.
 * Measuring need not visit any. */
static uint32_t start_table(Encoder *encoder, uint32_t count, size_t entry_bytes)
{
    put_u32(encoder, count);
    if (encoder->bytes || encoder->hash)
        return count;
    encoder->size += count * entry_bytes;
    return 0;
}

static void put_string(Encoder *encoder, GesString string)
{
    put_u32(encoder, string.size);
    put_bytes(encoder, string.bytes, string.size);
}

static void put_strings(Encoder *encoder, const GesString *strings, uint32_t count)
{
    put_u32(encoder, count);
    for (uint32_t at = 0; at < count; at++)
        put_string(encoder, strings[at]);
}

static void put_metadata(Encoder *encoder, const GesProgramData *data)
{
    put_u16(encoder, data->module_name);
    put_u16(encoder, data->register_count);
    put_u16(encoder, data->call_depth);
    put_u16(encoder, 0);
    put_number(encoder, data->program_version, 8);
}

static void put_lists(Encoder *encoder, const GesProgramData *data)
{
    put_u32(encoder, data->list_count);
    for (uint32_t at = 0; at < data->list_count; at++) {
        put_u32(encoder, data->lists[at].count);
        for (uint32_t item = 0; item < data->lists[at].count; item++)
            put_u16(encoder, data->lists[at].items[item]);
    }
}

static void put_bindings(Encoder *encoder, const GesProgramData *data)
{
    const uint32_t count = start_table(encoder, data->binding_count, GES_BINDING_BYTES);
    for (uint32_t at = 0; at < count; at++) {
        const GesBinding *binding = &data->bindings[at];
        put_u8(encoder, binding->kind);
        put_u8(encoder, 0);
        put_u16(encoder, binding->id);
        put_u16(encoder, binding->name);
        put_u16(encoder, binding->labels);
        put_u16(encoder, binding->required_tags);
        put_u16(encoder, binding->excluded_tags);
        put_u16(encoder, binding->entry);
        put_u16(encoder, binding->register_count);
        put_u16(encoder, binding->call_depth);
        put_u16(encoder, 0);
    }
}

static void put_code(Encoder *encoder, const GesProgramData *data)
{
    const uint32_t count = start_table(encoder, data->code_count, GES_INSTRUCTION_BYTES);
    for (uint32_t at = 0; at < count; at++) {
        const GesInstruction *instruction = &data->code[at];
        put_u8(encoder, instruction->opcode);
        put_u8(encoder, instruction->flags);
        for (size_t word = 0; word < GES_COUNT_OF(instruction->word); word++)
            put_u16(encoder, instruction->word[word]);
        put_number(encoder, instruction->payload, 8);
    }
}

static void put_debug_symbols(Encoder *encoder, const GesDebugSymbols *debug)
{
    put_strings(encoder, debug->names, debug->name_count);
    const uint32_t count = start_table(encoder, debug->symbol_count, GES_SYMBOL_BYTES);
    for (uint32_t at = 0; at < count; at++) {
        const GesDebugSymbol *symbol = &debug->symbols[at];
        put_u8(encoder, symbol->kind);
        put_u8(encoder, 0);
        put_u16(encoder, symbol->register_id);
        put_u32(encoder, symbol->name);
        put_u32(encoder, symbol->code_start);
        put_u32(encoder, symbol->code_length);
    }
}

static void put_source_map(Encoder *encoder, const GesSourceMap *map)
{
    put_u32(encoder, map->source_count);
    for (uint32_t at = 0; at < map->source_count; at++) {
        const GesMappedSource *source = &map->sources[at];
        put_string(encoder, source->name);
        put_u32(encoder, source->size);
        put_bytes(encoder, source->sha256, sizeof source->sha256);
        put_u32(encoder, source->line_count);
        for (uint32_t line = 0; line < source->line_count; line++)
            put_u32(encoder, source->line_starts[line]);
    }
    const uint32_t count = start_table(encoder, map->mapping_count, GES_MAPPING_BYTES);
    for (uint32_t at = 0; at < count; at++) {
        const GesMapping *mapping = &map->mappings[at];
        put_u32(encoder, mapping->code_start);
        put_u32(encoder, mapping->code_length);
        put_u32(encoder, mapping->source_id);
        put_u32(encoder, mapping->source_start);
        put_u32(encoder, mapping->source_length);
    }
}

static void put_source_archive(Encoder *encoder, const GesSourceArchive *archive)
{
    put_u32(encoder, archive->source_count);
    for (uint32_t at = 0; at < archive->source_count; at++) {
        put_u32(encoder, archive->sources[at].id);
        put_string(encoder, archive->sources[at].name);
        put_string(encoder, archive->sources[at].content);
    }
}

/* Writes nothing for a section that the program does not have. */
static void put_payload(Encoder *encoder, const GesProgramData *data, unsigned type)
{
    if (type == GES_SECTION_METADATA)
        put_metadata(encoder, data);
    else if (type == GES_SECTION_STRINGS)
        put_strings(encoder, data->strings, data->string_count);
    else if (type == GES_SECTION_LISTS)
        put_lists(encoder, data);
    else if (type == GES_SECTION_BINDINGS)
        put_bindings(encoder, data);
    else if (type == GES_SECTION_CODE)
        put_code(encoder, data);
    else if (type == GES_SECTION_DEBUG_SYMBOLS && data->debug_symbols)
        put_debug_symbols(encoder, data->debug_symbols);
    else if (type == GES_SECTION_SOURCE_MAP && data->source_map)
        put_source_map(encoder, data->source_map);
    else if (type == GES_SECTION_SOURCE_ARCHIVE && data->source_archive)
        put_source_archive(encoder, data->source_archive);
    else if (type == GES_SECTION_BUILD_METADATA && data->build_metadata) {
        put_string(encoder, data->build_metadata->compiler_id);
        put_string(encoder, data->build_metadata->compiler_version);
    }
}

void ges_list_sections(const GesProgramData *data,
                       void (*visit)(void *user, const GesSectionHeader *header), void *user)
{
    for (uint16_t type = 1; type <= GES_SECTION_BUILD_METADATA; type++) {
        Encoder measure = {0};
        put_payload(&measure, data, type);
        const uint16_t flags = ges_is_runtime_section(type) ? GES_SECTION_REQUIRED : 0;
        if (measure.size)
            visit(user, &(GesSectionHeader){type, flags, GES_SECTION_VERSION, measure.size, NULL});
    }
    for (uint32_t at = 0; at < data->opaque_section_count; at++) {
        const GesOpaqueSection *section = &data->opaque_sections[at];
        visit(user, &(GesSectionHeader){section->type, section->flags, section->version,
                                        section->size, section});
    }
}

static void put_section(void *user, const GesSectionHeader *header)
{
    Encoder *encoder = user;
    put_u16(encoder, header->type);
    put_u16(encoder, header->flags);
    put_u16(encoder, header->version);
    put_u16(encoder, 0);
    put_u32(encoder, (uint32_t)header->size);
    if (header->opaque)
        put_bytes(encoder, header->opaque->payload, header->size);
    else
        put_payload(encoder, encoder->data, header->type);
}

static void add_size(void *total, const GesSectionHeader *header)
{
    *(size_t *)total += GES_SECTION_HEADER_SIZE + header->size;
}

static size_t encoded_size(const GesProgramData *data)
{
    size_t size = GES_FILE_HEADER_SIZE;
    ges_list_sections(data, add_size, &size);
    return size;
}

static void encode(const GesProgramData *data, void *bytes, size_t size)
{
    Encoder encoder = {.data = data, .bytes = bytes};
    put_bytes(&encoder, "GESB", 4);
    put_u16(&encoder, GES_FORMAT_VERSION);
    put_u16(&encoder, 0);
    put_u32(&encoder, GES_FILE_HEADER_SIZE);
    put_u32(&encoder, (uint32_t)size);
    ges_list_sections(data, put_section, &encoder);
}

GesStatus ges_program_write(const GesProgram *program, void *destination, size_t capacity,
                            size_t *size, const GesReporter *reporter)
{
    const GesStatus status = ges_program_validate(program, reporter);
    if (status != GES_OK)
        return status;
    *size = encoded_size(&program->data);
    if (destination && capacity < *size)
        return GES_INVALID_ARGUMENT;
    if (destination)
        encode(&program->data, destination, *size);
    return GES_OK;
}

GesStatus ges_program_append(const GesProgram *program, GesBuffer *bytes)
{
    const size_t size = encoded_size(&program->data);
    char *room =
        ges_grow(bytes->allocator, bytes->bytes, &bytes->capacity, bytes->size + size + 1, 1);
    if (!room)
        return GES_NO_MEMORY;
    bytes->bytes = room;
    encode(&program->data, room + bytes->size, size);
    bytes->size += size;
    room[bytes->size] = '\0';
    return GES_OK;
}

GesStatus ges_program_seal(const GesProgramData *draft, const GesAllocator *allocator,
                           const GesReporter *reporter, GesProgram **program)
{
    *program = NULL;
    const size_t size = encoded_size(draft);
    void *bytes = ges_allocate(allocator, size);
    if (!bytes)
        return GES_NO_MEMORY;
    encode(draft, bytes, size);
    GesReadOptions options = ges_read_defaults();
    options.allocator = allocator;
    const GesStatus status = ges_program_read(bytes, size, &options, reporter, program);
    ges_deallocate(allocator, bytes, size);
    return status;
}

void ges_program_hash(const GesProgram *program, uint8_t hash[32])
{
    GesProgramData runtime = program->data;
    runtime.debug_symbols = NULL;
    runtime.source_map = NULL;
    runtime.source_archive = NULL;
    runtime.build_metadata = NULL;
    runtime.opaque_section_count = 0;
    SHA2_CTX context;
    SHA256Init(&context);
    ges_list_sections(&runtime, put_section, &(Encoder){.data = &runtime, .hash = &context});
    SHA256Final(hash, &context);
}
