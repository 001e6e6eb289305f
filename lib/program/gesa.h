/* GESA, the readable dump of a program: the writer, and the names that it gives to things. */
#ifndef GES_PROGRAM_GESA_H
#define GES_PROGRAM_GESA_H

#include "program/layout.h"
#include "program/opcodes.h"

/* As ges_program_dump(). With `colour` the text is for a terminal, and control characters in the
 * program's strings are replaced. */
GesStatus ges_write_gesa(const GesProgram *program, bool addresses, bool colour,
                         const GesOutput *output);

typedef struct GesLabels {
    const char **strings, **lists, **bindings;
    const char **code;    /* NULL for an address that nothing refers to */
    uint16_t *entry_of;   /* for each address: the first binding that enters there, or none */
    uint8_t *list_roles;  /* for each list: the role in which the code first uses it */
    uint32_t *mapping_of; /* for each address: an index into the mappings, or UINT32_MAX */
    uint32_t *symbol_of;  /* for each word of each instruction: a symbol, or UINT32_MAX */
} GesLabels;

/* What a label or a comment calls a routine of this kind, such as "function". */
const char *ges_routine_word(uint8_t binding_kind);

/* The operands as GESA shows them. It keeps the separator of a split on white space. */
GesOperands ges_shown_operands(const GesInstruction *instruction);

/* Each fills in its part of `labels`, and is false when memory runs out. */
bool ges_name_labels(const GesProgramData *data, GesArena *arena, GesLabels *labels);
bool ges_find_annotations(const GesProgramData *data, GesArena *arena, GesLabels *labels);

#endif
