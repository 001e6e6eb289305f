/* Follows every path through an `asm` block to a fixed point. It proves that each register is
 * written before it is read, that each iterator and builder is used only while it is open and is
 * ended on every path, that random scopes balance, and that a predicate gives a boolean. */
#include "compile/assembly.h"

/* What a register may hold at one place, as bits: paths that meet add theirs together. */
enum {
    UNSET = 1 << 0,
    TRUTH = 1 << 1, /* a boolean or nothing */
    OTHER = 1 << 2,
    ENDED = 1 << 3,
    SPENT = 1 << 4, /* an iterator that an operation has consumed; it may still be closed */
    OPEN_ITERATOR = 1 << 5,
    OPEN_BUILDER = 1 << 6, /* the first of five, in the order of their type kinds */
    OPEN = 0x3F << 5,
    VALUE = TRUTH | OTHER
};

/* Bounds on the states that are kept and on the work of merging them, far above any real block. */
enum { MOST_STATES = 4 * 1024 * 1024, MOST_WORK = 128 * 1024 * 1024 };

/* Where a label stands. */
typedef struct GesJoin {
    uint16_t *registers;
    const GesNode *mark;
    int32_t scopes;
    bool is_reached, is_queued;
} GesJoin;

typedef struct GesFlow {
    const GesBlock *block;
    GesEmitter *emitter;
    size_t length;
    GesJoin **joins; /* by address in the block, or NULL */
    uint32_t *queue;
    size_t queued, work;
    uint16_t *registers;
    int32_t scopes;
    const GesNode *line;
    bool failed;
} GesFlow;

/* ---- Problems ---- */

/* The first operand within `node` that names the variable, looking from `skip` operands on. */
static const GesNode *find_name(const GesNode *node, const GesVariable *variable, unsigned skip)
{
    if (node->kind == NODE_NAME)
        return node->variable == variable ? node : NULL;
    for (unsigned slot = 0; slot < ges_node_info(node->kind)->slot_count; slot++)
        for (const GesNode *child = node->child[slot]; child; child = child->next) {
            const GesNode *found = skip > 0 ? NULL : find_name(child, variable, 0);
            if (found)
                return found;
            skip -= skip > 0;
        }
    return NULL;
}

static void reject(GesFlow *flow, const GesNode *place, size_t index, const char *complaint)
{
    const GesSymbol *name = flow->block->variables[index]->name;
    if (!flow->failed)
        ges_name_problem(flow->emitter->compiler, PROBLEM_ASSEMBLY, place, GES_SYMBOL_VARIABLE,
                         name, "'%s' %s", name->bytes, complaint);
    flow->failed = true;
}

static void reject_operand(GesFlow *flow, size_t index, bool after_result, const char *complaint)
{
    const GesNode *operand = find_name(flow->line, flow->block->variables[index], after_result);
    reject(flow, operand ? operand : flow->line, index, complaint);
}

static void reject_block(GesFlow *flow, const GesNode *place, const char *complaint)
{
    if (!flow->failed)
        ges_problem(flow->emitter->compiler, PROBLEM_ASSEMBLY, place, "%s", complaint);
    flow->failed = true;
}

static const char *why_not(uint16_t state, uint16_t wanted)
{
    if (state & UNSET)
        return state == UNSET ? "is read before it is written"
                              : "is not written on every path that leads here";
    if (state & (ENDED | SPENT) & ~wanted)
        return "is used after its iterator or builder was closed, consumed or finished";
    if (state & OPEN)
        return wanted & VALUE ? "holds an open iterator or builder, which is not a value"
                              : "holds another kind of iterator or builder than this opcode takes";
    return "holds a value, where this opcode takes an open iterator or builder";
}

/* ---- One instruction ---- */

static uint16_t open_state(const GesOpcodeInfo *info)
{
    return (uint16_t)(info->family == GES_TYPE_ITERATOR
                          ? OPEN_ITERATOR
                          : OPEN_BUILDER << (info->family - GES_TYPE_LIST_BUILDER));
}

static bool holds_truth(const GesFlow *flow, GesRegister id)
{
    if (ges_block_owns(flow->block, id))
        return flow->registers[id - flow->block->first_register] == TRUTH;
    return flow->emitter->registers.items[id].is_truth;
}

static bool gives_truth(const GesFlow *flow, const GesInstruction *instruction)
{
    const GesOpcode opcode = instruction->opcode;
    const uint16_t x = instruction->word[GES_WORD_X];
    const uint16_t y = instruction->word[GES_WORD_Y];
    switch (opcode) {
    case GES_OP_MOVE: return !instruction->flags && holds_truth(flow, x);
    case GES_OP_DEFAULT: return holds_truth(flow, x) && holds_truth(flow, y);
    case GES_OP_CAST: return y == GES_TYPE_BOOLEAN || y == GES_TYPE_NOTHING;
    case GES_OP_CALL: return instruction->flags == GES_FLAG_PREDICATE;
    case GES_OP_HAS_VALUE:
    case GES_OP_IS_EMPTY:
    case GES_OP_CHANCE:
    case GES_OP_HAS_PATTERN: return true;
    default:
        return (opcode >= GES_OP_CHECK_TYPE && opcode <= GES_OP_CHECK_FRACTIONAL) ||
               (opcode >= GES_OP_LOAD_NOTHING && opcode <= GES_OP_LOAD_FALSE) ||
               (opcode >= GES_OP_OR && opcode <= GES_OP_GREATER_OR_EQUAL) ||
               (opcode >= GES_OP_STARTS_WITH && opcode <= GES_OP_CONTAINS_VALUE);
    }
}

static void read_register(GesFlow *flow, const GesInstruction *instruction, GesRole role,
                          size_t index)
{
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    uint16_t *state = &flow->registers[index];
    uint16_t wanted = VALUE;
    if (role == GES_ROLE_HELD)
        wanted = (uint16_t)(open_state(info) |
                            (instruction->opcode == GES_OP_ITERATOR_CLOSE ? SPENT : 0));
    if (role == GES_ROLE_SEQUENCE && *state == OPEN_ITERATOR)
        *state = SPENT;
    else if (*state & ~wanted)
        reject_operand(flow, index, ges_role_is_written(info->operands.word[GES_WORD_R].role),
                       why_not(*state, wanted));
    else if (info->traits & GES_TRAIT_ENDS)
        *state = ENDED;
}

static void write_register(GesFlow *flow, size_t index, uint16_t state)
{
    if (flow->registers[index] & OPEN)
        reject_operand(flow, index, false, "is overwritten while its iterator or builder is open");
    flow->registers[index] = state;
}

/* Word R comes last, so that the sources are read before the results are written. */
static void run_instruction(GesFlow *flow, const GesInstruction *instruction)
{
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    const GesOperands operands = ges_operands(instruction);
    const uint16_t result = gives_truth(flow, instruction) ? TRUTH : OTHER;
    for (unsigned word = GES_WORD_COUNT; word-- > 0;) {
        const GesRole role = operands.word[word].role;
        uint16_t id = ges_word(instruction, word);
        GesDraftList ids = {&id, ges_role_is_register(role)};
        if (ges_role_is_register_list(role))
            ids = flow->emitter->lists.items[id];
        flow->work += ids.count + 8;
        for (uint32_t i = 0; i < ids.count; i++) {
            const size_t index = (size_t)(ids.items[i] - flow->block->first_register);
            if (!ges_block_owns(flow->block, ids.items[i]))
                continue;
            if (ges_role_is_written(role))
                write_register(flow, index, role == GES_ROLE_MADE ? open_state(info) : result);
            else
                read_register(flow, instruction, role, index);
        }
    }
    if (info->assembly == GES_ASSEMBLY_SCOPE)
        flow->scopes += instruction->opcode == GES_OP_RANDOM_POP ? -1 : 1;
    if (flow->scopes < 0)
        reject_block(flow, flow->line,
                     "this would close a random scope that the block did not open");
}

/* ---- Paths ---- */

static void arrive(GesFlow *flow, size_t at)
{
    GesJoin *join = flow->joins[at];
    bool changed = !join->is_reached;
    if (join->is_reached && join->scopes != flow->scopes)
        reject_block(flow, join->mark,
                     "paths meet here with different numbers of random scopes open");
    for (size_t i = 0; i < flow->block->register_count; i++) {
        const uint16_t merged = join->registers[i] | flow->registers[i];
        if (merged & OPEN && merged & (merged - 1))
            reject(flow, join->mark, i,
                   "holds an open iterator or builder on one path to this label, and not the same "
                   "on another");
        changed |= merged != join->registers[i];
        join->registers[i] = merged;
    }
    flow->work += flow->block->register_count;
    join->scopes = flow->scopes;
    join->is_reached = true;
    if (changed && !join->is_queued) {
        join->is_queued = true;
        flow->queue[flow->queued++] = (uint32_t)at;
    }
}

/* An iterator that could not be made leaves nothing in its register. */
static void branch(GesFlow *flow, const GesInstruction *instruction)
{
    const size_t target =
        flow->emitter->labels.items[instruction->word[GES_WORD_Y]] - flow->block->start;
    if (instruction->opcode != GES_OP_ITERATOR_CREATE_OR_JUMP) {
        arrive(flow, target);
        return;
    }
    uint16_t *iterator =
        &flow->registers[instruction->word[GES_WORD_R] - flow->block->first_register];
    *iterator = TRUTH;
    arrive(flow, target);
    *iterator = OPEN_ITERATOR;
}

static void leave(GesFlow *flow)
{
    const GesBlock *block = flow->block;
    if (flow->scopes > 0)
        reject_block(flow, block->node, "a path leaves this block with a random scope still open");
    for (size_t i = 0; i < block->register_count; i++) {
        const GesVariable *variable = block->variables[i];
        const GesNode *place = variable == block->output ? block->node : variable->declaration;
        const uint16_t state = flow->registers[i];
        if (state & OPEN)
            reject(flow, place, i, "still holds an open iterator or builder where the block ends");
        if (variable->declaration->variant != VARIANT_REGISTER && state & ~VALUE)
            reject(flow, place, i, "is not written on every path to the end of the block");
        if (variable == block->output && state != TRUTH &&
            flow->emitter->compiler->current->node->kind == NODE_PREDICATE)
            reject(flow, place, i,
                   "must end as a boolean on every path; compare it, or Cast it to :Boolean");
    }
}

/* Runs from `at` with the state in `flow`, up to the next label or the end. */
static void follow(GesFlow *flow, size_t at)
{
    for (const size_t from = at; !flow->failed; at++) {
        if (at > from && flow->joins[at]) {
            arrive(flow, at);
            return;
        }
        if (at == flow->length) {
            leave(flow);
            return;
        }
        const GesInstruction *instruction = &flow->emitter->code.items[flow->block->start + at];
        flow->line = flow->emitter->origins.items[flow->block->start + at].node;
        run_instruction(flow, instruction);
        if (ges_opcode_info(instruction->opcode)->operands.word[GES_WORD_Y].role == GES_ROLE_TARGET)
            branch(flow, instruction);
        if (ges_has_trait(instruction, GES_TRAIT_LEAVES))
            return;
    }
}

static bool prepare(GesFlow *flow)
{
    const GesBlock *block = flow->block;
    GesArena *arena = flow->emitter->compiler->arena;
    const size_t count = block->register_count;
    GesJoin *joins = GES_ARENA_NEW(arena, GesJoin, block->label_count);
    flow->registers = GES_ARENA_NEW(arena, uint16_t, count * (block->label_count + 1));
    flow->joins = GES_ARENA_NEW(arena, GesJoin *, flow->length + 1);
    flow->queue = GES_ARENA_NEW(arena, uint32_t, block->label_count);
    if (!joins || !flow->registers || !flow->joins || !flow->queue)
        return false;
    for (size_t i = 0; i < block->label_count; i++) {
        joins[i] =
            (GesJoin){.registers = flow->registers + count * (i + 1), .mark = block->marks[i]};
        flow->joins[flow->emitter->labels.items[block->first_label + i] - block->start] = &joins[i];
    }
    for (size_t i = 0; i < count; i++)
        flow->registers[i] = UNSET;
    return true;
}

void ges_check_flow(const GesBlock *block)
{
    GesEmitter *emitter = block->emitter;
    GesFlow flow = {.block = block,
                    .emitter = emitter,
                    .length = emitter->code.count - block->start,
                    .work = emitter->flow_work};
    emitter->flow_states += block->register_count * block->label_count;
    if (emitter->flow_states <= MOST_STATES && prepare(&flow))
        (flow.joins[0] ? arrive : follow)(&flow, 0);
    while (flow.queued > 0 && !flow.failed && flow.work <= MOST_WORK) {
        const size_t at = flow.queue[--flow.queued];
        GesJoin *join = flow.joins[at];
        join->is_queued = false;
        memcpy(flow.registers, join->registers, block->register_count * sizeof *flow.registers);
        flow.scopes = join->scopes;
        follow(&flow, at);
    }
    emitter->flow_work = flow.work;
    if (emitter->flow_states > MOST_STATES || flow.work > MOST_WORK) {
        ges_problem(emitter->compiler, PROBLEM_NUMERIC_LIMIT, block->node,
                    "there are too many registers and labels here to follow every path; split the "
                    "block into smaller ones");
        emitter->is_full = true;
    }
}
