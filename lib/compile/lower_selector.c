/* Lowers the selectors that are one instruction, and those that loop to build a collection. */
#include "compile/pipeline.h"

/* ---- Building ---- */

/* The list of the items of a chain for which `lambda`, which may be NULL, holds. */
static void collect(GesEmitter *emitter, const GesNode *chain, const GesNode *lambda,
                    GesRegister result)
{
    GesPipeline pipeline =
        ges_pipeline(emitter, chain, lambda ? lambda->child[0] : NULL, NEED_ITEMS);
    const GesRegister builder = ges_temporary(emitter);
    ges_open_pipeline(&pipeline);
    ges_emit(emitter, GES_OP_LIST_BUILDER_CREATE, builder, 0, 0);
    ges_next_item(&pipeline);
    ges_require(&pipeline, lambda);
    ges_emit(emitter, GES_OP_LIST_BUILDER_ADD, 0, builder, ges_whole_item(&pipeline));
    ges_repeat(&pipeline);
    ges_emit(emitter, GES_OP_LIST_BUILDER_FINISH, result, builder, 0);
    ges_close_pipeline(&pipeline, GES_OP_LOAD_NOTHING, result);
}

static void generate(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesRegister builder = ges_temporary(emitter);
    ges_emit(emitter, GES_OP_LIST_BUILDER_CREATE, builder, 0, 0);
    GesPipeline pipeline = {.emitter = emitter};
    pipeline.iterator = ges_lower_iterator(emitter, node->child[0]);
    pipeline.next = ges_label(emitter);
    pipeline.done = ges_label(emitter);
    GesVariable *item = node->child[1]->variable;
    ges_place(emitter, pipeline.next);
    ges_take_item(&pipeline, ges_pin(emitter, item, item->name, false), pipeline.done);
    if (node->child[2])
        ges_lower_condition(emitter, node->child[2], pipeline.next);
    ges_emit(emitter, GES_OP_LIST_BUILDER_ADD, 0, builder, ges_lower(emitter, node->child[3]));
    ges_repeat(&pipeline);
    ges_emit(emitter, GES_OP_LIST_BUILDER_FINISH, result, builder, 0);
}

/* A builder's Add follows its Create. Without steps, the source must be of one of the first
 * `type_count` of a list, a map and a custom type; zero allows any. */
static void keyed(GesEmitter *emitter, const GesNode *node, GesOpcode create, GesOpcode finish,
                  size_t type_count, GesRegister result)
{
    static const uint8_t types[] = {GES_TYPE_LIST, GES_TYPE_MAP, GES_TYPE_CUSTOM};
    const bool maps = node->kind == NODE_MAP_BY;
    const GesNode *bindings = maps ? node->child[1] : node->child[1]->child[0];
    const GesNode *value = maps ? node->child[3] : NULL;
    const GesNeed need = type_count > 0 ? NEED_SOURCE : value ? NEED_COMPONENTS : NEED_ITEMS;
    GesPipeline pipeline = ges_pipeline(emitter, node->child[0], bindings, need);
    if (ges_is_plain(&pipeline))
        ges_require_type(emitter, pipeline.operand, types, type_count, pipeline.invalid);
    const GesRegister builder = ges_temporary(emitter);
    ges_open_pipeline(&pipeline);
    ges_emit(emitter, create, builder, 0, 0);
    ges_next_item(&pipeline);
    ges_bind_item(&pipeline, bindings);
    const GesRegister key = ges_lower(emitter, maps ? node->child[2] : node->child[1]->child[1]);
    const GesRegister item = value ? ges_lower(emitter, value) : ges_whole_item(&pipeline);
    ges_emit(emitter, create + 1, 0, builder, key)->payload = item;
    ges_repeat(&pipeline);
    ges_emit(emitter, finish, result, builder, 0);
    ges_close_pipeline(&pipeline, GES_OP_LOAD_NOTHING, result);
}

static void loop(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    switch (node->variant) {
    case VARIANT_FILTER:
    case VARIANT_SELECT: collect(emitter, node, NULL, result); break;
    case VARIANT_DISTINCT_BY:
        keyed(emitter, node, GES_OP_DISTINCT_BUILDER_CREATE, GES_OP_DISTINCT_BUILDER_FINISH, 1,
              result);
        break;
    case VARIANT_GROUP_BY:
        keyed(emitter, node, GES_OP_GROUP_BUILDER_CREATE, GES_OP_GROUP_BUILDER_FINISH, 3, result);
        break;
    case VARIANT_ORDER_ASCENDING:
        keyed(emitter, node, GES_OP_ORDER_BUILDER_CREATE, GES_OP_ORDER_BUILDER_FINISH_ASCENDING, 1,
              result);
        break;
    case VARIANT_ORDER_DESCENDING:
        keyed(emitter, node, GES_OP_ORDER_BUILDER_CREATE, GES_OP_ORDER_BUILDER_FINISH_DESCENDING, 1,
              result);
        break;
    default: ges_lower_aggregate(emitter, node, result); break;
    }
}

/* ---- Single instructions ---- */

/* All the sources are evaluated, and then the infix operator joins them from the left. */
static void set_operation(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    static const uint8_t collections[] = {GES_TYPE_LIST, GES_TYPE_DICE, GES_TYPE_MAP};
    GesRegister left = ges_lower(emitter, node->child[0]);
    for (GesNode *other = node->child[1]; other; other = other->next)
        other->held = ges_lower(emitter, other);
    const GesLabel end = ges_label(emitter);
    if (node->variant == VARIANT_DIFFERENCE_OF) {
        /* `-` would also subtract numbers. */
        ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
        ges_require_type(emitter, left, collections, sizeof collections, end);
    }
    for (const GesNode *other = node->child[1]; other; other = other->next) {
        const GesRegister joined = other->next ? ges_temporary(emitter) : result;
        ges_emit(emitter, ges_opcode_of(node), joined, left, other->held);
        left = joined;
    }
    ges_place(emitter, end);
}

static void take(GesEmitter *emitter, GesOpcode one, GesOpcode several, GesRegister source,
                 uint16_t count, GesRegister result)
{
    ges_emit(emitter, count == 1 ? one : several, result, source, count == 1 ? 0 : count);
}

static void choose(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const uint16_t count = ges_lower_count(emitter, node->child[1]);
    const GesRegister source =
        node->child[2] ? ges_temporary(emitter) : ges_lower(emitter, node->child[0]);
    if (node->child[2])
        collect(emitter, node->child[0], node->child[2], source);
    if (node->variant == VARIANT_AT_RANDOM)
        take(emitter, GES_OP_ONE_RANDOM, GES_OP_TAKE_RANDOM, source, count, result);
    else
        take(emitter, GES_OP_FIRST, GES_OP_TAKE_FIRST, source, count, result);
}

static void pattern(GesEmitter *emitter, const GesNode *node, GesRegister source,
                    GesRegister result)
{
    uint16_t operands[] = {source, 0, GES_PATTERN_COUNT_ANY, 0};
    if (node->variant >= VARIANT_FULL_HOUSE) {
        operands[2] =
            node->variant == VARIANT_STRAIGHT ? GES_PATTERN_STRAIGHT : GES_PATTERN_FULL_HOUSE;
    } else {
        operands[1] = (uint16_t)(2 + node->variant - VARIANT_PAIR);
        if (node->child[1]) {
            operands[2] = GES_PATTERN_COUNT_FACE;
            operands[3] = ges_lower(emitter, node->child[1]);
        }
    }
    ges_emit_operation(emitter,
                       node->kind == NODE_HAS_PATTERN ? GES_OP_HAS_PATTERN : GES_OP_TAKE_PATTERN,
                       result, operands, 4);
}

static void direct(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesRegister source = ges_lower(emitter, node->child[0]);
    const GesOpcode opcode = ges_opcode_of(node);
    if (node->kind == NODE_SELECTOR) {
        ges_emit(emitter, opcode, result, source, 0)->payload =
            node->variant == VARIANT_SPLIT_ON_WHITESPACE;
    } else if (node->variant == VARIANT_DRAW) {
        take(emitter, GES_OP_FIRST, opcode, source, ges_lower_count(emitter, node->child[1]),
             result);
    } else if (node->kind == NODE_SLICE) {
        ges_emit(emitter, opcode, result, source, ges_lower_count(emitter, node->child[1]));
    } else if (node->kind != NODE_QUERY) {
        pattern(emitter, node, source, result);
    } else if (node->variant == VARIANT_TERM || node->variant == VARIANT_SPLIT) {
        ges_emit(emitter, opcode, result, source, ges_lower(emitter, node->child[1]));
    } else {
        ges_emit(emitter, opcode, result, ges_lower(emitter, node->child[1]), source);
    }
}

/* Counting or picking from the end of a chain needs no list of its items. */
static bool is_aggregate(const GesNode *node)
{
    const GesNode *source = node->child[0];
    if (node->variant >= VARIANT_COUNT && node->variant <= VARIANT_SINGLE)
        return ges_is_step(source) || source->kind == NODE_COMBINE;
    return node->variant == VARIANT_SUM || node->variant == VARIANT_AVERAGE ||
           node->kind == NODE_FOLD || node->kind == NODE_MATCH ||
           (node->kind == NODE_CHOOSE && node->child[3]);
}

void ges_lower_selector(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    if (is_aggregate(node))
        ges_lower_aggregate(emitter, node, result);
    else if (ges_makes_tuples(node))
        collect(emitter, node, NULL, result);
    else if (node->kind == NODE_COMBINE)
        set_operation(emitter, node, result);
    else if (node->kind == NODE_GENERATE)
        generate(emitter, node, result);
    else if (node->kind == NODE_LOOP)
        loop(emitter, node, result);
    else if (node->kind == NODE_MAP_BY)
        keyed(emitter, node, GES_OP_MAP_BUILDER_CREATE, GES_OP_MAP_BUILDER_FINISH, 0, result);
    else if (node->kind == NODE_CHOOSE)
        choose(emitter, node, result);
    else
        direct(emitter, node, result);
}
