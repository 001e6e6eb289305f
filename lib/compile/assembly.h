/* What the two halves of inline assembly share: assembly.c lowers a block's lines, and
 * assembly_flow.c then follows every path through the instructions that they became. */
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

void ges_check_flow(const GesBlock *block);

#endif
