/* The pieces of GESA text that both its data segments and its code are made of. */
#ifndef GES_PROGRAM_GESA_PRINTER_H
#define GES_PROGRAM_GESA_PRINTER_H

#include "program/gesa.h"

typedef enum GesInk {
    GES_INK_PLAIN,
    GES_INK_COMMENT, /* lasts to the end of the line */
    GES_INK_DIRECTIVE,
    GES_INK_LABEL,
    GES_INK_OPCODE,
    GES_INK_REGISTER,
    GES_INK_NUMBER,
    GES_INK_TEXT
} GesInk;

typedef struct GesPrinter {
    const GesProgramData *data;
    GesLayout layout;
    GesLabels labels;
    GesOutput output;
    GesInk ink;
    bool addresses, colour, failed;
} GesPrinter;

void ges_print(GesPrinter *printer, GesInk ink, const char *text);
void ges_print_number(GesPrinter *printer, GesInk ink, const char *prefix, int64_t number);
/* Text that came from the program, as it is, as it is spelt between quotes, or in quotes. */
void ges_print_string(GesPrinter *printer, GesInk ink, GesString text);
void ges_print_escaped(GesPrinter *printer, GesString text);
void ges_print_quoted(GesPrinter *printer, GesString text);
/* The strings of a list, each in quotes. */
void ges_print_quoted_list(GesPrinter *printer, GesIndexList list);
void ges_print_signature(GesPrinter *printer, const GesBinding *binding);
/* Starts a line with a label, which may be NULL, and tabs to the column after it. */
void ges_print_label(GesPrinter *printer, const char *label);
void ges_end_line(GesPrinter *printer);

void ges_print_code(GesPrinter *printer);

#endif
