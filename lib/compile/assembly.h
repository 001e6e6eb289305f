/* What the parts of inline assembly share. A block's lines are assembled one by one, and then
 * every path is followed through the instructions that they became. */
#ifndef GES_COMPILE_ASSEMBLY_H
#define GES_COMPILE_ASSEMBLY_H

#include "compile/emitter.h"

typedef struct GesBlock {
    GesEmitter *emitter;
    const GesNode *node;
    const GesVariable *output;
    /* The block's own registers, which are the only ones that it may write, are numbered in a row.
     */
    GesRegister first_register;
    size_t register_count;
    const GesVariable **variables; /* for each of them */
    GesLabel first_label;
    size_t label_count;
    const GesNode **marks; /* for each label */
    size_t start;          /* the address of its first instruction */
} GesBlock;

static inline bool ges_block_owns(const GesBlock *block, GesRegister id)
{
    return id >= block->first_register &&
           (size_t)(id - block->first_register) < block->register_count;
}

/* One instruction, as its operands are taken from left to right. */
typedef struct GesLine {
    GesBlock *block;
    GesEmitter *emitter;
    const GesNode *node;
    const GesOpcodeInfo *info;
    const GesNode *next;
    GesInstruction instruction;
    bool failed;
} GesLine;

bool ges_fail_line(GesLine *line);
uint16_t ges_need_operand(GesLine *line, const GesNode *operand, const char *wanted);
/* NULL when there are no more. */
const GesNode *ges_take_operand(GesLine *line);
/* Whether it is a register or a literal. */
bool ges_is_simple_operand(GesLine *line, const GesNode *operand);
uint16_t ges_destination_operand(GesLine *line, const GesNode *operand);

void ges_assemble_direct(GesLine *line);
void ges_assemble_symbolic(GesLine *line);
void ges_assemble_send_instruction(GesLine *line);
void ges_assemble_send(GesLine *line, GesSend what);

void ges_check_flow(const GesBlock *block);

#endif
