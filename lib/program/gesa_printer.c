/* Prints the pieces of GESA text, in colour if that is wanted. */
#include "program/gesa_printer.h"

#include "program/model.h"
#include "value/decimal.h"

enum { TAB_WIDTH = 4, LABEL_WIDTH = 20 };

static void put(GesPrinter *printer, const char *bytes, size_t size)
{
    if (size && !printer->failed)
        printer->failed = !printer->output.write(printer->output.user, bytes, size);
}

static void dip(GesPrinter *printer, GesInk ink)
{
    static const char colours[][8] = {
        [GES_INK_PLAIN] = "\033[0m",        [GES_INK_COMMENT] = "\033[0;2m",
        [GES_INK_DIRECTIVE] = "\033[0;35m", [GES_INK_LABEL] = "\033[0;33m",
        [GES_INK_OPCODE] = "\033[1;34m",    [GES_INK_REGISTER] = "\033[0;36m",
        [GES_INK_NUMBER] = "\033[0;31m",    [GES_INK_TEXT] = "\033[0;32m"};
    if (!printer->colour || ink == printer->ink)
        return;
    printer->ink = ink;
    put(printer, colours[ink], strlen(colours[ink]));
}

static void choose(GesPrinter *printer, GesInk ink)
{
    if (printer->ink != GES_INK_COMMENT)
        dip(printer, ink);
}

void ges_end_line(GesPrinter *printer)
{
    dip(printer, GES_INK_PLAIN);
    put(printer, "\n", 1);
}

void ges_print(GesPrinter *printer, GesInk ink, const char *text)
{
    choose(printer, ink);
    put(printer, text, strlen(text));
}

void ges_print_number(GesPrinter *printer, GesInk ink, const char *prefix, int64_t number)
{
    char digits[GES_NUMBER_SIZE];
    ges_print(printer, ink, prefix);
    put(printer, digits, ges_write_integer(number, digits));
}

void ges_print_string(GesPrinter *printer, GesInk ink, GesString text)
{
    uint32_t start = 0;
    choose(printer, ink);
    for (uint32_t at = 0; printer->colour && at < text.size; at++) {
        if ((uint8_t)text.bytes[at] < ' ' && text.bytes[at] != '\t' && text.bytes[at] != '\n') {
            put(printer, text.bytes + start, at - start);
            put(printer, "\xEF\xBF\xBD", 3);
            start = at + 1;
        }
    }
    put(printer, text.bytes + start, text.size - start);
}

void ges_print_escaped(GesPrinter *printer, GesString text)
{
    uint32_t start = 0;
    for (uint32_t at = 0; at < text.size; at++) {
        if (text.bytes[at] == '"' || text.bytes[at] == '\\') {
            ges_print_string(printer, GES_INK_TEXT, (GesString){text.bytes + start, at - start});
            put(printer, "\\", 1);
            start = at;
        }
    }
    ges_print_string(printer, GES_INK_TEXT, (GesString){text.bytes + start, text.size - start});
}

void ges_print_quoted(GesPrinter *printer, GesString text)
{
    ges_print(printer, GES_INK_TEXT, "\"");
    ges_print_escaped(printer, text);
    put(printer, "\"", 1);
}

void ges_print_quoted_list(GesPrinter *printer, GesIndexList list)
{
    for (uint32_t at = 0; at < list.count && !printer->failed; at++) {
        ges_print(printer, GES_INK_PLAIN, at ? ", " : "");
        ges_print_quoted(printer, printer->data->strings[list.items[at]]);
    }
}

void ges_print_signature(GesPrinter *printer, const GesBinding *binding)
{
    const GesString *strings = printer->data->strings;
    const GesIndexList labels = ges_binding_list(printer->data, binding->labels);
    const bool by_name = binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER;
    ges_print(printer, GES_INK_PLAIN, strings[binding->name].bytes);
    ges_print(printer, GES_INK_PLAIN, by_name ? " as message" : "(");
    for (uint32_t at = 0; at < labels.count && !by_name && !printer->failed; at++) {
        ges_print(printer, GES_INK_PLAIN, at ? ", " : "");
        ges_print(printer, GES_INK_PLAIN, strings[labels.items[at]].bytes);
    }
    ges_print(printer, GES_INK_PLAIN, by_name ? "" : ")");
}

void ges_print_label(GesPrinter *printer, const char *label)
{
    size_t column = 0;
    if (label) {
        ges_print(printer, GES_INK_LABEL, label);
        put(printer, ":", 1);
        column = strlen(label) + 1;
    }
    do {
        ges_print(printer, GES_INK_PLAIN, "\t");
        column += TAB_WIDTH - column % TAB_WIDTH;
    } while (column < LABEL_WIDTH);
}
