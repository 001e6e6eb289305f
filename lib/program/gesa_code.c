/* Writes the code segment of a GESA document. */
#include <math.h>
#include <stdio.h>

#include "program/gesa_printer.h"
#include "program/model.h"
#include "value/decimal.h"

static void print_register(GesPrinter *printer, uint32_t address, unsigned word)
{
    const GesDebugSymbols *debug = printer->data->debug_symbols;
    const uint32_t symbol = printer->labels.symbol_of[address * GES_WORD_COUNT + word];
    ges_print_number(printer, GES_INK_REGISTER, "r", ges_word(&printer->data->code[address], word));
    if (symbol != UINT32_MAX) {
        ges_print(printer, GES_INK_REGISTER, "(");
        ges_print_string(printer, GES_INK_REGISTER, debug->names[debug->symbols[symbol].name]);
        ges_print(printer, GES_INK_REGISTER, ")");
    }
}

/* Unlike the language, GESA gives a whole number an exponent from exactly 1e16 up. */
static void print_float(GesPrinter *printer, double number)
{
    char text[GES_NUMBER_SIZE], digits[18];
    int point = 0;
    ges_print(printer, GES_INK_NUMBER, "#");
    if (!isfinite(number) || number != trunc(number)) {
        ges_write_double(number, text);
    } else if (fabs(number) < 1e16) {
        ges_write_integer((int64_t)number, text);
    } else {
        const int count = (int)ges_shortest_digits(fabs(number), digits, &point);
        (void)snprintf(text, sizeof text, "%s%c%s%.*se%d", number < 0 ? "-" : "", digits[0],
                       count > 1 ? "." : "", count - 1, digits + 1, point - 1);
    }
    ges_print(printer, GES_INK_NUMBER, text);
}

/* NULL for an operand that is not a reference. */
static const char *label_of(const GesPrinter *printer, uint32_t address, GesRole role,
                            uint16_t word)
{
    if (ges_role_is_string(role))
        return printer->labels.strings[word];
    if (ges_role_is_register_list(role) || ges_role_is_string_list(role))
        return printer->labels.lists[word];
    if (ges_role_binding_kind(role))
        return printer->labels.bindings[printer->layout.states[address].binding];
    return role == GES_ROLE_TARGET || role == GES_ROLE_ENTRY ? printer->labels.code[word] : NULL;
}

static void print_operand(GesPrinter *printer, uint32_t address, GesRole role, unsigned at)
{
    const GesInstruction *instruction = &printer->data->code[address];
    const uint16_t word = ges_word(instruction, at);
    const char *label = label_of(printer, address, role, word);
    const char *name = ges_role_number_name(role, word);
    if (ges_role_is_register(role)) {
        print_register(printer, address, at);
    } else if (label || name) {
        ges_print(printer, label ? GES_INK_LABEL : GES_INK_NUMBER, label ? label : name);
    } else if (role == GES_ROLE_FLOAT) {
        print_float(printer, ges_payload_float(instruction));
    } else if (role == GES_ROLE_INTEGER) {
        ges_print_number(printer, GES_INK_NUMBER, "#", ges_payload_integer(instruction));
    } else {
        ges_print_number(printer, GES_INK_NUMBER, "#",
                         role == GES_ROLE_SIGNED ? ges_signed_word(instruction, at) : word);
    }
}

static void print_flags(GesPrinter *printer, const GesInstruction *instruction)
{
    static const char sends[][19] = {"", "WithTags", "Indirect", "WithTags, Indirect"};
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    const unsigned flags = instruction->flags;
    const char *field = " flags=", *value = "";
    /* A cast or a check is about its unit, so it shows even `none`. */
    const bool about_unit = info->flags == GES_FLAGS_UNIT && !info->operands.word[GES_WORD_A].role;
    if (!flags && !about_unit)
        return;
    switch ((GesFlagUse)info->flags) {
    case GES_FLAGS_NONE: return;
    case GES_FLAGS_UNIT: field = ", unit:", value = ges_unit_id_name(flags); break;
    case GES_FLAGS_PREDICATE: value = "NormalizeResultAsPredicate"; break;
    case GES_FLAGS_SEND: value = sends[flags / GES_FLAG_WITH_TAGS]; break;
    case GES_FLAGS_NUMERIC: field = " mode=", value = "Numeric"; break;
    case GES_FLAGS_COMPONENTS: field = " output=", value = "Components"; break;
    case GES_FLAGS_MODE:
        field = " mode=", value = ges_iterator_mode_name(flags >> GES_MODE_SHIFT);
        break;
    }
    ges_print(printer, GES_INK_PLAIN, field);
    ges_print(printer, GES_INK_NUMBER, value);
}

static void print_routine_comment(GesPrinter *printer, uint16_t entry)
{
    const GesBinding *binding = &printer->data->bindings[printer->labels.entry_of[entry]];
    ges_print(printer, GES_INK_COMMENT, " // ");
    ges_print(printer, GES_INK_COMMENT, ges_routine_word(binding->kind));
    ges_print(printer, GES_INK_COMMENT, " ");
    ges_print_signature(printer, binding);
}

/* Spells out the strings, signatures and routines that the operands refer to. */
static void print_comment(GesPrinter *printer, uint32_t address, const GesOperands *operands)
{
    const GesProgramData *data = printer->data;
    const char *separator = " // ";
    for (unsigned at = 0; at < GES_WORD_COUNT; at++) {
        const GesRole role = (GesRole)operands->word[at].role;
        const uint16_t word = ges_word(&data->code[address], at);
        const bool texts = ges_role_is_string_list(role) && data->lists[word].count > 0;
        if (role == GES_ROLE_ENTRY && printer->labels.entry_of[word] != GES_NO_INDEX)
            print_routine_comment(printer, word);
        if (!texts && !ges_role_is_string(role) && !ges_role_binding_kind(role))
            continue;
        ges_print(printer, GES_INK_COMMENT, separator);
        separator = ", ";
        if (texts) {
            ges_print_quoted_list(printer, data->lists[word]);
        } else if (ges_role_is_string(role)) {
            ges_print_quoted(printer, data->strings[word]);
        } else {
            ges_print(printer, GES_INK_COMMENT, "\"");
            ges_print_signature(printer, &data->bindings[printer->layout.states[address].binding]);
            ges_print(printer, GES_INK_COMMENT, "\"");
        }
    }
}

/* An entry's label has a line of its own. So has any other, when addresses take its place. */
static void print_margin(GesPrinter *printer, uint32_t address)
{
    const char *label = printer->labels.code[address];
    if (printer->labels.entry_of[address] != GES_NO_INDEX) {
        ges_print_label(printer, label);
        print_routine_comment(printer, (uint16_t)address);
        ges_end_line(printer);
        label = NULL;
    } else if (label && printer->addresses) {
        ges_print(printer, GES_INK_LABEL, label);
        ges_print(printer, GES_INK_LABEL, ":");
        ges_end_line(printer);
    }
    if (printer->addresses) {
        char prefix[24];
        (void)snprintf(prefix, sizeof prefix, "@%04u\t\t\t\t", address);
        ges_print(printer, GES_INK_NUMBER, prefix);
    } else {
        ges_print_label(printer, label);
    }
}

static void print_instruction(GesPrinter *printer, uint32_t address)
{
    const GesInstruction *instruction = &printer->data->code[address];
    const GesOperands operands = ges_shown_operands(instruction);
    const char *separator = " ";
    print_margin(printer, address);
    ges_print(printer, GES_INK_OPCODE, ges_opcode_name(instruction->opcode));
    for (unsigned at = 0; at < GES_WORD_COUNT; at++) {
        if (operands.word[at].role == GES_ROLE_NONE)
            continue;
        ges_print(printer, GES_INK_PLAIN, separator);
        print_operand(printer, address, (GesRole)operands.word[at].role, at);
        separator = ", ";
    }
    print_flags(printer, instruction);
    print_comment(printer, address, &operands);
    ges_end_line(printer);
}

typedef struct Line {
    uint32_t source_id; /* UINT32_MAX for code with no source */
    uint32_t index;
} Line;

static Line line_of(const GesPrinter *printer, uint32_t address)
{
    const GesSourceMap *map = printer->data->source_map;
    if (printer->labels.mapping_of[address] == UINT32_MAX)
        return (Line){UINT32_MAX, 0};
    const GesMapping *mapping = &map->mappings[printer->labels.mapping_of[address]];
    return (Line){mapping->source_id,
                  ges_line_at(&map->sources[mapping->source_id], mapping->source_start)};
}

static void print_source_line(GesPrinter *printer, Line line)
{
    const GesMappedSource *source = &printer->data->source_map->sources[line.source_id];
    const GesString *content = ges_source_content(printer->data, line.source_id);
    ges_print(printer, GES_INK_DIRECTIVE, ".source-line ");
    ges_print_quoted(printer, source->name);
    ges_print_number(printer, GES_INK_NUMBER, " ", (int64_t)line.index + 1);
    ges_print(printer, GES_INK_COMMENT, content ? " | " : " |");
    if (content)
        ges_print_string(printer, GES_INK_COMMENT, ges_line_text(source, *content, line.index));
    ges_end_line(printer);
}

void ges_print_code(GesPrinter *printer)
{
    Line last = {0};
    for (uint32_t address = 0; address < printer->data->code_count && !printer->failed; address++) {
        const Line line = line_of(printer, address);
        const bool moved =
            address == 0 || line.source_id != last.source_id || line.index != last.index;
        const bool mapped = line.source_id != UINT32_MAX;
        if (address > 0 && ((moved && mapped) || printer->labels.entry_of[address] != GES_NO_INDEX))
            ges_end_line(printer);
        if (moved && !mapped) {
            ges_print(printer, GES_INK_COMMENT, "// compiler-generated");
            ges_end_line(printer);
        } else if (moved) {
            print_source_line(printer, line);
        }
        last = line;
        print_instruction(printer, address);
    }
}
