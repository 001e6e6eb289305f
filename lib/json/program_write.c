/* Writes program JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "program/format.h"
#include "program/model.h"
#include "value/decimal.h"
#include "json/program.h"
#include "json/program_form.h"
#include "json/writer.h"

/* A reference to anything longer is written as an index, so that the text stays in proportion. */
enum { LONGEST_SHOWN_STRING = 4096, LONGEST_SHOWN_LIST = 256 };
/* The document, and each of its tables, has one member a line. */
enum { OPEN_LEVELS = 2 };

typedef struct Writer {
    GesJsonWriter json;
    const GesProgramData *data;
    json_t *strings, *lists;
} Writer;

static void string_member(Writer *writer, const char *key, GesString string)
{
    ges_json_key(&writer->json, key);
    ges_json_string(&writer->json, string.bytes, string.size);
}

static void number_member(Writer *writer, const char *key, int64_t number)
{
    ges_json_integer_member(&writer->json, key, number);
}

static void begin_array(Writer *writer, const char *key)
{
    ges_json_key(&writer->json, key);
    ges_json_begin_array(&writer->json);
}

static void begin_object(Writer *writer, const char *key)
{
    ges_json_key(&writer->json, key);
    ges_json_begin_object(&writer->json);
}

static void write_optional_index(Writer *writer, uint16_t index)
{
    if (index == GES_NO_INDEX)
        ges_json_null(&writer->json);
    else
        ges_json_integer(&writer->json, index);
}

/* A reference shows its content where reading that back would find the same entry. */
static void write_string_reference(Writer *writer, uint16_t index)
{
    const GesString string = writer->data->strings[index];
    if (string.size <= LONGEST_SHOWN_STRING &&
        ges_pool_find(writer->strings, string.bytes, string.size) == index)
        ges_json_string(&writer->json, string.bytes, string.size);
    else
        ges_json_integer(&writer->json, index);
}

static void write_items(Writer *writer, GesIndexList list, bool strings)
{
    ges_json_begin_array(&writer->json);
    for (uint32_t at = 0; at < list.count; at++) {
        if (strings)
            write_string_reference(writer, list.items[at]);
        else
            ges_json_integer(&writer->json, list.items[at]);
    }
    ges_json_end_array(&writer->json);
}

static void list_member(Writer *writer, const char *key, uint16_t index, bool strings)
{
    const GesIndexList list = ges_binding_list(writer->data, index);
    ges_json_key(&writer->json, key);
    if (list.count <= LONGEST_SHOWN_LIST &&
        ges_pool_find(writer->lists, list.items, list.count * sizeof *list.items) == index)
        write_items(writer, list, strings);
    else
        write_optional_index(writer, index);
}

static void write_strings(Writer *writer, const char *key, const GesString *strings, uint32_t count)
{
    begin_array(writer, key);
    for (uint32_t at = 0; at < count; at++)
        ges_json_string(&writer->json, strings[at].bytes, strings[at].size);
    ges_json_end_array(&writer->json);
}

static void write_binding(Writer *writer, const GesBinding *binding)
{
    ges_json_begin_object(&writer->json);
    ges_json_text_member(&writer->json, "kind", ges_binding_kind_name(binding->kind));
    ges_json_key(&writer->json, "id");
    write_optional_index(writer, binding->id);
    ges_json_key(&writer->json, "name");
    write_string_reference(writer, binding->name);
    list_member(writer, "labels", binding->labels, true);
    list_member(writer, "requiredTags", binding->required_tags, true);
    list_member(writer, "excludedTags", binding->excluded_tags, true);
    ges_json_key(&writer->json, "entry");
    write_optional_index(writer, binding->entry);
    number_member(writer, "registerCount", binding->register_count);
    number_member(writer, "callDepth", binding->call_depth);
    ges_json_end_object(&writer->json);
}

static void write_payload(Writer *writer, const GesInstruction *instruction, GesRole role)
{
    char text[GES_NUMBER_SIZE];
    const size_t size = role == GES_ROLE_INTEGER
                            ? ges_write_integer(ges_payload_integer(instruction), text)
                            : ges_write_double(ges_payload_float(instruction), text);
    uint64_t bits = 0;
    /* Negative zero and NaN have no spelling that keeps their bits. */
    if (role == GES_ROLE_FLOAT && !(ges_read_float_bits((GesString){text, (uint32_t)size}, &bits) &&
                                    bits == instruction->payload))
        (void)snprintf(text, sizeof text, "0x%016" PRIx64, instruction->payload);
    ges_json_text(&writer->json, text);
}

static void write_operand(Writer *writer, const GesInstruction *instruction,
                          const GesOperand *operand, unsigned at)
{
    const GesRole role = (GesRole)operand->role;
    const uint16_t word = ges_word(instruction, at);
    const char *name = ges_role_number_name(role, word);
    if (ges_role_is_register_list(role) || ges_role_is_string_list(role)) {
        list_member(writer, operand->name, word, ges_role_is_string_list(role));
        return;
    }
    ges_json_key(&writer->json, operand->name);
    if (ges_role_is_string(role))
        write_string_reference(writer, word);
    else if (ges_role_is_payload(role))
        write_payload(writer, instruction, role);
    else if (name)
        ges_json_text(&writer->json, name);
    else
        ges_json_integer(&writer->json,
                         role == GES_ROLE_SIGNED ? ges_signed_word(instruction, at) : word);
}

static void write_flags(Writer *writer, const GesOpcodeInfo *info, unsigned flags)
{
    if (info->flags == GES_FLAGS_UNIT && flags)
        ges_json_text_member(&writer->json, "unit", ges_unit_id_name(flags));
    if (info->flags == GES_FLAGS_MODE && flags)
        ges_json_text_member(&writer->json, "mode",
                             ges_iterator_mode_name(flags >> GES_MODE_SHIFT));
    const GesJsonFlag *flag = NULL;
    for (size_t at = 0; (flag = ges_json_flag(at)); at++)
        if (flag->use == info->flags && (flags & flag->bit))
            ges_json_boolean_member(&writer->json, flag->key, true);
}

static void write_instruction(Writer *writer, const GesInstruction *instruction)
{
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    const GesOperands operands = ges_operands(instruction);
    const bool wide = ges_role_is_payload((GesRole)operands.word[GES_WORD_A].role);
    ges_json_begin_object(&writer->json);
    ges_json_text_member(&writer->json, "op", info->name);
    for (unsigned at = 0; at < (wide ? GES_WORD_B : GES_WORD_COUNT); at++) {
        if (operands.word[at].role != GES_ROLE_NONE)
            write_operand(writer, instruction, &operands.word[at], at);
        else if (ges_word(instruction, at))
            number_member(writer, ges_json_word_key(at), ges_word(instruction, at));
    }
    write_flags(writer, info, instruction->flags);
    ges_json_end_object(&writer->json);
}

static void write_tables(Writer *writer)
{
    const GesProgramData *data = writer->data;
    begin_array(writer, "bindings");
    for (uint32_t at = 0; at < data->binding_count && !writer->json.failed; at++)
        write_binding(writer, &data->bindings[at]);
    ges_json_end_array(&writer->json);
    begin_array(writer, "code");
    for (uint32_t at = 0; at < data->code_count && !writer->json.failed; at++)
        write_instruction(writer, &data->code[at]);
    ges_json_end_array(&writer->json);
    write_strings(writer, "strings", data->strings, data->string_count);
    begin_array(writer, "lists");
    for (uint32_t at = 0; at < data->list_count; at++)
        write_items(writer, data->lists[at], false);
    ges_json_end_array(&writer->json);
}

static void write_debug_symbols(Writer *writer, const GesDebugSymbols *debug)
{
    begin_object(writer, "debugSymbols");
    write_strings(writer, "names", debug->names, debug->name_count);
    begin_array(writer, "symbols");
    for (uint32_t at = 0; at < debug->symbol_count; at++) {
        const GesDebugSymbol *symbol = &debug->symbols[at];
        ges_json_begin_object(&writer->json);
        ges_json_text_member(&writer->json, "kind", ges_json_symbol_kind(symbol->kind));
        number_member(writer, "register", symbol->register_id);
        number_member(writer, "name", symbol->name);
        number_member(writer, "codeStart", symbol->code_start);
        number_member(writer, "codeLength", symbol->code_length);
        ges_json_end_object(&writer->json);
    }
    ges_json_end_array(&writer->json);
    ges_json_end_object(&writer->json);
}

static void write_mapped_source(Writer *writer, const GesMappedSource *source)
{
    ges_json_begin_object(&writer->json);
    string_member(writer, "name", source->name);
    number_member(writer, "size", source->size);
    ges_json_key(&writer->json, "sha256");
    ges_json_hex(&writer->json, source->sha256, sizeof source->sha256);
    begin_array(writer, "lineStarts");
    for (uint32_t line = 0; line < source->line_count; line++)
        ges_json_integer(&writer->json, source->line_starts[line]);
    ges_json_end_array(&writer->json);
    ges_json_end_object(&writer->json);
}

static void write_source_map(Writer *writer, const GesSourceMap *map)
{
    begin_object(writer, "sourceMap");
    begin_array(writer, "sources");
    for (uint32_t at = 0; at < map->source_count; at++)
        write_mapped_source(writer, &map->sources[at]);
    ges_json_end_array(&writer->json);
    begin_array(writer, "mappings");
    for (uint32_t at = 0; at < map->mapping_count; at++) {
        const GesMapping *mapping = &map->mappings[at];
        ges_json_begin_object(&writer->json);
        number_member(writer, "codeStart", mapping->code_start);
        number_member(writer, "codeLength", mapping->code_length);
        number_member(writer, "source", mapping->source_id);
        number_member(writer, "sourceStart", mapping->source_start);
        number_member(writer, "sourceLength", mapping->source_length);
        ges_json_end_object(&writer->json);
    }
    ges_json_end_array(&writer->json);
    ges_json_end_object(&writer->json);
}

static void write_source_archive(Writer *writer, const GesSourceArchive *archive)
{
    begin_array(writer, "sourceArchive");
    for (uint32_t at = 0; at < archive->source_count; at++) {
        ges_json_begin_object(&writer->json);
        number_member(writer, "id", archive->sources[at].id);
        string_member(writer, "name", archive->sources[at].name);
        string_member(writer, "text", archive->sources[at].content);
        ges_json_end_object(&writer->json);
    }
    ges_json_end_array(&writer->json);
}

static void write_opaque_sections(Writer *writer, const GesProgramData *data)
{
    begin_array(writer, "opaqueSections");
    for (uint32_t at = 0; at < data->opaque_section_count; at++) {
        const GesOpaqueSection *section = &data->opaque_sections[at];
        ges_json_begin_object(&writer->json);
        number_member(writer, "type", section->type);
        number_member(writer, "flags", section->flags);
        number_member(writer, "version", section->version);
        ges_json_key(&writer->json, "payload");
        ges_json_hex(&writer->json, section->payload, section->size);
        ges_json_end_object(&writer->json);
    }
    ges_json_end_array(&writer->json);
}

static bool write_document(Writer *writer)
{
    const GesProgramData *data = writer->data;
    char version[GES_NUMBER_SIZE];
    (void)snprintf(version, sizeof version, "%" PRIu64, data->program_version);
    ges_json_begin_object(&writer->json);
    ges_json_text_member(&writer->json, "format", "ges-program");
    number_member(writer, "version", GES_PROGRAM_JSON_VERSION);
    ges_json_key(&writer->json, "module");
    write_string_reference(writer, data->module_name);
    ges_json_text_member(&writer->json, "programVersion", version);
    number_member(writer, "registerCount", data->register_count);
    number_member(writer, "callDepth", data->call_depth);
    write_tables(writer);
    if (data->debug_symbols)
        write_debug_symbols(writer, data->debug_symbols);
    if (data->source_map)
        write_source_map(writer, data->source_map);
    if (data->source_archive)
        write_source_archive(writer, data->source_archive);
    if (data->build_metadata) {
        begin_object(writer, "build");
        string_member(writer, "compiler", data->build_metadata->compiler_id);
        string_member(writer, "version", data->build_metadata->compiler_version);
        ges_json_end_object(&writer->json);
    }
    if (data->opaque_section_count)
        write_opaque_sections(writer, data);
    ges_json_end_object(&writer->json);
    return ges_json_end_line(&writer->json);
}

GesStatus ges_json_write_program(const GesProgram *program, const GesOutput *output)
{
    Writer writer = {ges_json_writer(output, OPEN_LEVELS), &program->data, json_object(),
                     json_object()};
    GesStatus status = GES_NO_MEMORY;
    if (ges_index_pools(writer.data, writer.strings, writer.lists))
        status = write_document(&writer) ? GES_OK : GES_FAILED;
    json_decref(writer.strings);
    json_decref(writer.lists);
    return status;
}
