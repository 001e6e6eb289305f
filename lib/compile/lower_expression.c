/* Lowers operators, choices and the other expressions that neither gather arguments nor select. */
#include "compile/emitter.h"
#include "support/names.h"
#include "syntax/lexer.h"

GesRegister ges_lower(GesEmitter *emitter, const GesNode *node)
{
    if (node->kind == NODE_NAME)
        return node->variable->id;
    const GesRegister result = ges_temporary(emitter);
    ges_lower_into(emitter, node, result);
    return result;
}

uint16_t ges_lower_list(GesEmitter *emitter, const GesNode *first)
{
    const uint16_t list = ges_list(emitter, ges_count_nodes(first));
    for (; first; first = first->next)
        ges_list_add(emitter, list, ges_lower(emitter, first));
    return list;
}

void ges_lower_condition(GesEmitter *emitter, const GesNode *condition, GesLabel unless)
{
    if (!condition->is_constant || condition->constant->kind != GES_BOOLEAN)
        ges_jump_if(emitter, GES_OP_JUMP_IF_NOT_TRUE, ges_lower(emitter, condition), unless);
    else if (!ges_as_boolean(condition->constant->number))
        ges_jump(emitter, unless);
}

static void typed_operation(GesEmitter *emitter, const GesNode *type, bool check,
                            GesRegister result, GesRegister value)
{
    GesInstruction instruction = ges_type_instruction(type, check);
    instruction.word[GES_WORD_R] = result;
    instruction.word[GES_WORD_X] = value;
    if (!ges_built_in(type))
        instruction.word[GES_WORD_Y] = ges_string(emitter, type->name);
    ges_emit_instruction(emitter, instruction);
}

void ges_lower_cast(GesEmitter *emitter, const GesNode *type, GesRegister result, GesRegister value)
{
    typed_operation(emitter, type, false, result, value);
}

void ges_lower_seed(GesEmitter *emitter, const GesNode *seed)
{
    if (ges_is_integer_within(seed, INT64_MIN, INT64_MAX))
        ges_emit(emitter, GES_OP_RANDOM_PUSH_CONSTANT, 0, 0, 0)->payload =
            (uint64_t)ges_as_integer(seed->constant->number);
    else
        ges_emit(emitter, GES_OP_RANDOM_PUSH, 0, ges_lower(emitter, seed), 0);
}

uint16_t ges_lower_count(GesEmitter *emitter, const GesNode *count)
{
    const int64_t number = ges_count_of(count->name);
    if (number > INT16_MAX)
        ges_problem(emitter->compiler, PROBLEM_NUMERIC_LIMIT, count,
                    "this number may be at most %d", INT16_MAX);
    return (uint16_t)number;
}

/* Lowers the children in order, and then one instruction on them. */
static void operation(GesEmitter *emitter, const GesNode *node, GesOpcode opcode,
                      GesRegister result)
{
    GesRegister operands[GES_WORD_COUNT];
    size_t count = 0;
    for (unsigned slot = 0; slot < ges_node_info(node->kind)->slot_count; slot++)
        for (const GesNode *child = node->child[slot]; child; child = child->next)
            operands[count++] = ges_lower(emitter, child);
    if (node->kind == NODE_UNARY && opcode == GES_OP_POWER)
        operands[count++] = ges_number_register(emitter, ges_root_exponent(node));
    ges_emit_operation(emitter, opcode, result, operands, count);
}

/* Writes the result that `left` gives alone, and returns where to go on if that settles it. */
static GesLabel short_circuit(GesEmitter *emitter, GesOpcode opcode, GesRegister left,
                              GesRegister result)
{
    const GesLabel end = ges_label(emitter);
    if (opcode == GES_OP_IMPLIES)
        ges_emit(emitter, GES_OP_LOAD_TRUE, result, 0, 0);
    else
        ges_emit(emitter, opcode, result, left, left);
    ges_jump_if(emitter, opcode == GES_OP_OR ? GES_OP_JUMP_IF_TRUE : GES_OP_JUMP_IF_FALSE, left,
                end);
    return end;
}

static bool may_be_list(const GesNode *node)
{
    return node->kinds & (KIND_LIST | KIND_UNPROVEN);
}

/* A list times anything but a list is nothing by either opcode, so one check is enough. */
static void product(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesRegister left = ges_lower(emitter, node->child[0]);
    const GesRegister right = ges_lower(emitter, node->child[1]);
    const GesRegister is_list = ges_temporary(emitter);
    const GesLabel scalar = ges_label(emitter);
    const GesLabel end = ges_label(emitter);
    ges_emit(emitter, GES_OP_CHECK_TYPE, is_list, left, GES_TYPE_LIST);
    ges_jump_if(emitter, GES_OP_JUMP_IF_FALSE, is_list, scalar);
    ges_emit(emitter, GES_OP_CARTESIAN, result, left, right);
    ges_jump(emitter, end);
    ges_place(emitter, scalar);
    ges_emit(emitter, GES_OP_MULTIPLY, result, left, right);
    ges_place(emitter, end);
}

static void binary(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesOpcode opcode = ges_opcode_of(node);
    if (opcode == GES_OP_AND || opcode == GES_OP_OR || opcode == GES_OP_IMPLIES) {
        const GesRegister left = ges_lower(emitter, node->child[0]);
        const GesLabel end = short_circuit(emitter, opcode, left, result);
        ges_emit(emitter, opcode, result, left, ges_lower(emitter, node->child[1]));
        ges_place(emitter, end);
    } else if (opcode == GES_OP_MULTIPLY && may_be_list(node->child[0]) &&
               may_be_list(node->child[1])) {
        product(emitter, node, result);
    } else {
        operation(emitter, node, opcode, result);
    }
}

static void between(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesRegister value = ges_lower(emitter, node->child[0]);
    const GesRegister above = ges_temporary(emitter);
    const GesRegister below = ges_temporary(emitter);
    ges_emit(emitter, GES_OP_GREATER_OR_EQUAL, above, value, ges_lower(emitter, node->child[1]));
    const GesLabel end = short_circuit(emitter, GES_OP_AND, above, result);
    ges_emit(emitter, GES_OP_LESS_OR_EQUAL, below, value, ges_lower(emitter, node->child[2]));
    ges_emit(emitter, GES_OP_AND, result, above, below);
    ges_place(emitter, end);
}

static void choice(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesLabel end = ges_label(emitter);
    const GesNode *value = node->child[1];
    for (const GesNode *condition = node->child[0]; condition; condition = condition->next) {
        const GesLabel next = ges_label(emitter);
        ges_lower_condition(emitter, condition, next);
        ges_lower_into(emitter, value, result);
        ges_jump(emitter, end);
        ges_place(emitter, next);
        value = value->next;
    }
    ges_lower_into(emitter, node->child[2], result);
    ges_place(emitter, end);
}

static void extremum(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    GesRegister best = ges_lower(emitter, node->child[0]);
    if (!node->child[0]->next)
        ges_emit(emitter, GES_OP_MOVE, result, best, 0);
    for (const GesNode *next = node->child[0]->next; next; next = next->next) {
        const GesRegister better = next->next ? ges_temporary(emitter) : result;
        ges_emit(emitter, ges_opcode_of(node), better, best, ges_lower(emitter, next));
        best = better;
    }
}

static bool is_decimal(const GesNode *node)
{
    return node->is_constant && node->constant->is_decimal;
}

static void lookup(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesRegister source = ges_lower(emitter, node->child[0]);
    const GesNode *index = node->kind == NODE_INDEX ? node->child[1] : NULL;
    GesSymbol *key = !index ? node->name : index->is_constant ? index->constant->text : NULL;
    if (key && ges_is_lower_name(key->bytes, key->size))
        ges_emit(emitter, GES_OP_MEMBER_ACCESS, result, ges_string(emitter, key), source);
    else if (index && ges_is_integer_within(index, 0, UINT16_MAX))
        ges_emit(emitter, GES_OP_INDEX_ACCESS, result,
                 (uint16_t)ges_as_integer(index->constant->number), source);
    else if (index)
        ges_emit(emitter, GES_OP_PROPERTY_ACCESS, result, ges_lower(emitter, index), source);
}

static void dice(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    for (const GesNode *roll = node->child[0]; roll; roll = roll->next)
        ges_emit(emitter, GES_OP_STAGE_INTEGER, 0, 0, 0)->payload =
            (uint64_t)ges_count_of(roll->name);
    const GesRegister rolls = ges_temporary(emitter);
    ges_emit(emitter, GES_OP_CREATE_LIST, rolls, 0, 0);
    ges_emit(emitter, GES_OP_CAST, result, rolls, GES_TYPE_DICE);
}

static void expression(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    GesNode *const *child = node->child;
    switch (node->kind) {
    case NODE_NAME: ges_emit(emitter, GES_OP_MOVE, result, node->variable->id, 0); break;
    case NODE_UNARY: operation(emitter, node, ges_opcode_of(node), result); break;
    case NODE_BINARY: binary(emitter, node, result); break;
    case NODE_BETWEEN: between(emitter, node, result); break;
    case NODE_CLAMP: operation(emitter, node, GES_OP_CLAMP, result); break;
    case NODE_CHOICE: choice(emitter, node, result); break;
    case NODE_MEMBER:
    case NODE_INDEX: lookup(emitter, node, result); break;
    case NODE_DICE: dice(emitter, node, result); break;
    case NODE_CAST:
    case NODE_CHECK:
        typed_operation(emitter, child[1], node->kind == NODE_CHECK, result,
                        ges_lower(emitter, child[0]));
        break;
    case NODE_INTRINSIC:
        if (node->variant < VARIANT_ATAN2)
            extremum(emitter, node, result);
        else
            operation(emitter, node, ges_intrinsic_opcode(node), result);
        break;
    case NODE_RANGE:
        operation(emitter, node, child[2] ? GES_OP_CREATE_RANGE_WITH_STEP : GES_OP_CREATE_RANGE,
                  result);
        break;
    case NODE_RANDOM:
        operation(emitter, node,
                  is_decimal(child[0]) || is_decimal(child[1]) ? GES_OP_RANDOM_TAKE_FLOAT
                                                               : GES_OP_RANDOM_TAKE,
                  result);
        break;
    case NODE_SEEDED:
        ges_lower_seed(emitter, child[0]);
        ges_lower_into(emitter, child[1], result);
        ges_emit(emitter, GES_OP_RANDOM_POP, 0, 0, 0);
        break;
    case NODE_SERIES:
        ges_emit(emitter, GES_OP_CREATE_SERIES, result, 0,
                 node->variant == VARIANT_FIBONACCI ? GES_SERIES_FIBONACCI : GES_SERIES_FACTORIAL);
        break;
    case NODE_ROLL:
        ges_emit(emitter, GES_OP_CREATE_DICE, result, ges_lower_count(emitter, child[0]),
                 ges_lower_count(emitter, child[1]));
        break;
    default: ges_lower_gathering(emitter, node, result); break;
    }
}

void ges_lower_into(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesNode *outer = emitter->origin.node;
    emitter->origin.node = node;
    if (node->is_constant)
        ges_load(emitter, result, node->constant);
    else if (node->kind >= NODE_COMBINE || node->kind == NODE_GENERATE)
        ges_lower_selector(emitter, node, result);
    else
        expression(emitter, node, result);
    emitter->origin.node = outer;
}
