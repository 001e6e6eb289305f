/* The state of expand.c, and how it adds a node and its operands. */
#ifndef GES_ANALYSIS_EXPANDER_H
#define GES_ANALYSIS_EXPANDER_H

#include "analysis/unit.h"
#include "program/model.h"
#include "program/opcodes.h"

/* Until its routine is finished, an edge may name a portable address, or the routine's exit. */
#define TO_ADDRESS UINT32_C(0x80000000)
#define TO_EXIT (TO_ADDRESS | UINT32_C(0x10000))

/* One copy of one routine. */
typedef struct Expander {
    GesAnalysis *analysis;
    GesGraph *graph;
    uint32_t base;   /* the slot of its register 0 */
    uint32_t result; /* where an inlined routine returns to, or GES_NO_SLOT */
    uint16_t depth;
    uint16_t address;
    const GesInstruction *instruction;
    const GesFrameState *state;
    GesNode *node; /* the newest. After a failure it is `spare`. */
    size_t operand_capacity;
    GesNode spare;
} Expander;

static inline uint32_t use_slot(const Expander *expander, uint32_t index)
{
    const uint32_t slot = expander->base + index;
    if (slot >= expander->graph->unit.slot_count)
        expander->graph->unit.slot_count = slot + 1;
    return slot;
}

static inline uint32_t register_in(const Expander *expander, unsigned word)
{
    return use_slot(expander, ges_word(expander->instruction, word));
}

static inline uint32_t staged_slot(const Expander *expander, uint32_t index)
{
    return use_slot(expander, expander->state->registers + index);
}

static inline uint32_t here(const Expander *expander)
{
    return (uint32_t)expander->graph->count;
}

static inline GesNode *begin(Expander *expander, GesAction action, uint32_t result)
{
    GesGraph *graph = expander->graph;
    GesNode *nodes = ges_arena_grow(&expander->analysis->arena, graph->nodes, &graph->capacity,
                                    graph->count + 1, sizeof *nodes);
    if (nodes)
        graph->nodes = nodes;
    expander->node = nodes ? &nodes[graph->count++] : &expander->spare;
    expander->operand_capacity = 0;
    *expander->node = (GesNode){.action = (uint8_t)action,
                                .address = expander->address,
                                .depth = expander->depth,
                                .registers = expander->base - 1 + expander->state->registers,
                                .result = result,
                                .spent = GES_NO_SLOT,
                                .next = {here(expander), 0},
                                .jump = {GES_NO_NODE, 0}};
    return expander->node;
}

static inline void add(Expander *expander, uint32_t operand)
{
    GesNode *node = expander->node;
    uint32_t *operands =
        ges_arena_grow(&expander->analysis->arena, node->operands, &expander->operand_capacity,
                       node->count + 1, sizeof *operands);
    if (operands) {
        node->operands = operands;
        operands[node->count++] = operand;
    }
}

static inline void add_value(Expander *expander, GesValue value)
{
    add(expander, ges_constant(expander->analysis, value));
}

static inline void add_string(Expander *expander, uint16_t string)
{
    add(expander, ges_string_constant(expander->analysis, string, GES_TEXT));
}

/* The registers of the instruction that have `role`, or for GES_ROLE_NONE all that it reads. */
static inline void add_registers(Expander *expander, GesRole role)
{
    GesRegisterUse use;
    for (GesRegisterWalk walk =
             ges_registers(expander->instruction, expander->analysis->data->lists);
         ges_next_register(&walk, &use);)
        if (role ? use.role == role : !ges_role_is_written(use.role))
            add(expander, use_slot(expander, use.id));
}

static inline void add_staged(Expander *expander, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add(expander, staged_slot(expander, i));
}

static inline void move(Expander *expander, uint32_t result, uint32_t operand)
{
    begin(expander, GES_ACT_MOVE, result);
    add(expander, operand);
}

static inline void operate(Expander *expander, GesOperationId id, uint32_t result)
{
    begin(expander, GES_ACT_OPERATE, result)->operation = (uint8_t)id;
}

static inline void jump_on(Expander *expander, unsigned mask)
{
    expander->node->jumps_on = (uint8_t)mask;
    expander->node->jump = (GesEdge){TO_ADDRESS | expander->instruction->word[GES_WORD_Y], 1};
}

#endif
