/* Writes a GESA document: its header, then a region for each source and each table. */
#include <inttypes.h>
#include <stdio.h>

#include "program/format.h"
#include "program/gesa_printer.h"
#include "program/model.h"

static void print_line(GesPrinter *printer, GesInk ink, const char *text)
{
    ges_print(printer, ink, text);
    ges_end_line(printer);
}

static void print_rule(GesPrinter *printer)
{
    print_line(
        printer, GES_INK_COMMENT,
        "// -------------------------------------------------------------------------------");
}

static void print_header(GesPrinter *printer)
{
    const GesString module = printer->data->strings[printer->data->module_name];
    char version[24];
    (void)snprintf(version, sizeof version, "%" PRIu64, printer->data->program_version);
    print_rule(printer);
    ges_print(printer, GES_INK_COMMENT, "//  Module: ");
    ges_print_string(printer, GES_INK_COMMENT, module);
    ges_end_line(printer);
    print_line(printer, GES_INK_COMMENT, "//  Type: Game Event Script Assembler");
    ges_print_number(printer, GES_INK_COMMENT, "//  Format version: ", GES_FORMAT_VERSION);
    print_line(printer, GES_INK_COMMENT, ".0");
    print_rule(printer);
    ges_end_line(printer);
    ges_print(printer, GES_INK_DIRECTIVE, ".gesb ");
    ges_print_number(printer, GES_INK_NUMBER, "", GES_FORMAT_VERSION);
    ges_end_line(printer);
    ges_print(printer, GES_INK_DIRECTIVE, ".module ");
    ges_print_quoted(printer, module);
    ges_end_line(printer);
    ges_print(printer, GES_INK_DIRECTIVE, ".program-version ");
    print_line(printer, GES_INK_NUMBER, version);
}

typedef struct Region {
    const char *title, *segment;
    const GesString *source_name; /* for a source only */
} Region;

static void print_title(GesPrinter *printer, const char *directive, const Region *region)
{
    ges_print(printer, GES_INK_DIRECTIVE, directive);
    ges_print(printer, GES_INK_TEXT, "\"");
    ges_print(printer, GES_INK_TEXT, region->title);
    if (region->source_name)
        ges_print_escaped(printer, *region->source_name);
    print_line(printer, GES_INK_TEXT, "\"");
}

static void open_region(GesPrinter *printer, const Region *region)
{
    ges_end_line(printer);
    print_rule(printer);
    print_title(printer, ".region ", region);
    ges_end_line(printer);
    ges_print(printer, GES_INK_DIRECTIVE, ".segment ");
    ges_print(printer, GES_INK_DIRECTIVE, region->segment);
    if (region->source_name)
        ges_print_quoted(printer, *region->source_name);
    ges_end_line(printer);
    ges_end_line(printer);
}

static void close_region(GesPrinter *printer, const Region *region)
{
    ges_end_line(printer);
    print_title(printer, ".region-end ", region);
    print_rule(printer);
}

/* Every line ends with a line feed, whatever it ended with in the source. */
static void print_source(GesPrinter *printer, const GesArchivedSource *source)
{
    const Region region = {"Source: ", "source ", &source->name};
    const GesString text = source->content;
    open_region(printer, &region);
    for (uint32_t start = 0, end = 0; start < text.size; start = end) {
        while (end < text.size && text.bytes[end] != '\n' && text.bytes[end] != '\r')
            end++;
        ges_print_string(printer, GES_INK_PLAIN, (GesString){text.bytes + start, end - start});
        ges_end_line(printer);
        end += text.bytes[end] == '\r' && text.bytes[end + 1] == '\n' ? 2 : 1;
    }
    close_region(printer, &region);
}

static void print_strings(GesPrinter *printer)
{
    for (uint32_t at = 0; at < printer->data->string_count; at++) {
        ges_print_label(printer, printer->labels.strings[at]);
        ges_print(printer, GES_INK_DIRECTIVE, ".text ");
        ges_print_quoted(printer, printer->data->strings[at]);
        ges_end_line(printer);
    }
}

static void print_items(GesPrinter *printer, GesIndexList list, GesRole role)
{
    ges_print(printer, GES_INK_PLAIN, "[");
    for (uint32_t at = 0; at < list.count && !printer->failed; at++) {
        ges_print(printer, GES_INK_PLAIN, at ? ", " : "");
        if (ges_role_is_string_list(role))
            ges_print(printer, GES_INK_LABEL, printer->labels.strings[list.items[at]]);
        else if (ges_role_is_register_list(role))
            ges_print_number(printer, GES_INK_REGISTER, "r", list.items[at]);
        else
            ges_print_number(printer, GES_INK_NUMBER, "", list.items[at]);
    }
    ges_print(printer, GES_INK_PLAIN, "]");
}

static void print_lists(GesPrinter *printer)
{
    for (uint32_t at = 0; at < printer->data->list_count; at++) {
        const GesIndexList list = printer->data->lists[at];
        const GesRole role = (GesRole)printer->labels.list_roles[at];
        const bool texts = ges_role_is_string_list(role);
        const char *numbers = ges_role_is_register_list(role) ? ".registers " : ".u16 ";
        ges_print_label(printer, printer->labels.lists[at]);
        ges_print(printer, GES_INK_DIRECTIVE, texts ? ".texts " : numbers);
        print_items(printer, list, role);
        if (texts && list.count > 0) {
            ges_print(printer, GES_INK_COMMENT, " // ");
            ges_print_quoted_list(printer, list);
        }
        ges_end_line(printer);
    }
}

static void print_tag_field(GesPrinter *printer, const char *field, GesIndexList tags)
{
    if (tags.count > 0) {
        ges_print(printer, GES_INK_PLAIN, field);
        print_items(printer, tags, GES_ROLE_LABELS);
    }
}

static void print_tag_filter(GesPrinter *printer, const char *keyword, GesIndexList tags)
{
    for (uint32_t at = 0; at < tags.count && !printer->failed; at++) {
        ges_print(printer, GES_INK_COMMENT, at ? ", #" : keyword);
        ges_print_string(printer, GES_INK_COMMENT, printer->data->strings[tags.items[at]]);
    }
}

static void print_binding(GesPrinter *printer, const GesBinding *binding)
{
    const GesIndexList required = ges_binding_list(printer->data, binding->required_tags);
    const GesIndexList excluded = ges_binding_list(printer->data, binding->excluded_tags);
    ges_print(printer, GES_INK_DIRECTIVE, ".bind ");
    ges_print(printer, GES_INK_OPCODE, ges_binding_kind_name(binding->kind));
    ges_print(printer, GES_INK_PLAIN, " id=");
    if (binding->id == GES_NO_INDEX)
        ges_print(printer, GES_INK_NUMBER, "none");
    else
        ges_print_number(printer, GES_INK_NUMBER, "", binding->id);
    ges_print(printer, GES_INK_PLAIN, " name=");
    ges_print(printer, GES_INK_LABEL, printer->labels.strings[binding->name]);
    ges_print(printer, GES_INK_PLAIN, " args=");
    print_items(printer, ges_binding_list(printer->data, binding->labels), GES_ROLE_LABELS);
    if (binding->entry != GES_NO_INDEX) {
        ges_print(printer, GES_INK_PLAIN, " entry=");
        ges_print(printer, GES_INK_LABEL, printer->labels.code[binding->entry]);
    }
    print_tag_field(printer, " requiredTags=", required);
    print_tag_field(printer, " excludedTags=", excluded);
    ges_print(printer, GES_INK_COMMENT, " // \"");
    ges_print_signature(printer, binding);
    ges_print(printer, GES_INK_COMMENT, "\"");
    print_tag_filter(printer, " matching #", required);
    print_tag_filter(printer, " without #", excluded);
}

static void print_bindings(GesPrinter *printer)
{
    for (uint32_t at = 0; at < printer->data->binding_count && !printer->failed; at++) {
        ges_print_label(printer, printer->labels.bindings[at]);
        print_binding(printer, &printer->data->bindings[at]);
        ges_end_line(printer);
    }
}

static void print_table(GesPrinter *printer, const char *title, const char *segment,
                        void (*print)(GesPrinter *printer))
{
    const Region region = {title, segment, NULL};
    open_region(printer, &region);
    print(printer);
    close_region(printer, &region);
}

static void print_document(GesPrinter *printer)
{
    const GesSourceArchive *archive = printer->data->source_archive;
    print_header(printer);
    for (uint32_t at = 0; archive && at < archive->source_count; at++)
        print_source(printer, &archive->sources[at]);
    print_table(printer, "Text", "text", print_strings);
    print_table(printer, "Lists", "lists", print_lists);
    print_table(printer, "Bindings", "bind", print_bindings);
    print_table(printer, "Code", "code", ges_print_code);
}

GesStatus ges_write_gesa(const GesProgram *program, bool addresses, bool colour,
                         const GesOutput *output)
{
    const GesProgramData *data = &program->data;
    GesArena arena = ges_arena(&program->arena.allocator);
    GesPrinter printer = {
        .data = data, .output = *output, .addresses = addresses, .colour = colour};
    GesStatus status = GES_NO_MEMORY;
    if (ges_derive_layout(data, &arena, NULL, &printer.layout) == GES_OK &&
        ges_name_labels(data, &arena, &printer.labels) &&
        ges_find_annotations(data, &arena, &printer.labels)) {
        print_document(&printer);
        status = printer.failed ? GES_FAILED : GES_OK;
    }
    ges_arena_drop(&arena);
    return status;
}

GesStatus ges_program_dump(const GesProgram *program, bool addresses, const GesOutput *output)
{
    return ges_write_gesa(program, addresses, false, output);
}
