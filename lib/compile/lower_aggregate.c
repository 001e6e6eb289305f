/* Lowers the selectors that loop to reduce their items to one value.
 *
 * Every register is written before the loop, even if a flag guards its first use: the validator
 * does not follow flags, and the register may last have held an iterator.
 */
#include <math.h>

#include "compile/pipeline.h"

static GesRegister loaded(GesEmitter *emitter, GesOpcode load)
{
    const GesRegister result = ges_temporary(emitter);
    ges_emit(emitter, load, result, 0, 0);
    return result;
}

static GesValue integer(int64_t number)
{
    return ges_integer(number, GES_UNIT_NONE);
}

static void numeric(GesEmitter *emitter, GesOpcode opcode, GesRegister result, GesRegister left,
                    GesRegister right)
{
    ges_emit(emitter, opcode, result, left, right)->flags = GES_FLAG_NUMERIC;
}

/* The first item is moved into `total` and goes no further. Later ones go on past this code. */
static void start_with(GesPipeline *pipeline, GesRegister started, GesRegister total,
                       GesRegister item, uint8_t flags)
{
    GesEmitter *emitter = pipeline->emitter;
    const GesLabel later = ges_label(emitter);
    ges_jump_if(emitter, GES_OP_JUMP_IF_TRUE, started, later);
    ges_emit(emitter, GES_OP_MOVE, total, item, 0)->flags = flags;
    ges_emit(emitter, GES_OP_LOAD_TRUE, started, 0, 0);
    ges_jump(emitter, pipeline->next);
    ges_place(emitter, later);
}

/* ---- Sums ---- */

/* Whether an expression holds no loop, and so can be lowered twice without doubling at each level.
 */
static bool is_flat(const GesNode *node)
{
    if (node->kind == NODE_BINDING)
        return false;
    for (unsigned slot = 0; slot < ges_node_info(node->kind)->slot_count; slot++)
        for (const GesNode *child = node->child[slot]; child; child = child->next)
            if (!is_flat(child))
                return false;
    return true;
}

/* The first item is taken before the loop, which then needs no flag. */
static void peeled_sum(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    GesEmitter *emitter = pipeline->emitter;
    const GesLabel empty = ges_label(emitter);
    ges_take_item(pipeline, ges_temporary(emitter), empty);
    numeric(emitter, GES_OP_MOVE, result, ges_project(pipeline, lambda), 0);
    ges_next_item(pipeline);
    numeric(emitter, GES_OP_ADD, result, result, ges_project(pipeline, lambda));
    ges_jump(emitter, pipeline->next);
    ges_place(emitter, empty);
    ges_emit(emitter, GES_OP_ITERATOR_CLOSE, 0, pipeline->iterator, 0);
    ges_load_number(emitter, result, integer(0));
    ges_jump(emitter, pipeline->end);
    ges_place(emitter, pipeline->done);
    ges_emit(emitter, GES_OP_ITERATOR_CLOSE, 0, pipeline->iterator, 0);
}

static void sum(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    GesEmitter *emitter = pipeline->emitter;
    if (ges_is_plain(pipeline) && pipeline->part_count == 0 &&
        (!lambda || is_flat(lambda->child[1]))) {
        peeled_sum(pipeline, lambda, result);
        return;
    }
    const GesRegister started = loaded(emitter, GES_OP_LOAD_FALSE);
    ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    ges_next_item(pipeline);
    const GesRegister term = ges_project(pipeline, lambda);
    start_with(pipeline, started, result, term, GES_FLAG_NUMERIC);
    numeric(emitter, GES_OP_ADD, result, result, term);
    ges_repeat(pipeline);
    ges_jump_if(emitter, GES_OP_JUMP_IF_TRUE, started, pipeline->end);
    ges_load_number(emitter, result, integer(0));
}

/* The result counts the items until the end. */
static void average(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    GesEmitter *emitter = pipeline->emitter;
    const GesLabel empty = ges_label(emitter);
    ges_load_number(emitter, result, integer(0));
    const GesRegister one = ges_number_register(emitter, integer(1));
    const GesRegister started = loaded(emitter, GES_OP_LOAD_FALSE);
    const GesRegister total = loaded(emitter, GES_OP_LOAD_NOTHING);
    ges_next_item(pipeline);
    const GesRegister term = ges_project(pipeline, lambda);
    ges_emit(emitter, GES_OP_ADD, result, result, one);
    start_with(pipeline, started, total, term, GES_FLAG_NUMERIC);
    numeric(emitter, GES_OP_ADD, total, total, term);
    ges_repeat(pipeline);
    ges_jump_if(emitter, GES_OP_JUMP_IF_NOT_TRUE, result, empty);
    numeric(emitter, GES_OP_DIVIDE, result, total, result);
    ges_jump(emitter, pipeline->end);
    ges_place(emitter, empty);
    ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
}

static void count(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    ges_load_number(pipeline->emitter, result, integer(0));
    const GesRegister one = ges_number_register(pipeline->emitter, integer(1));
    ges_next_item(pipeline);
    ges_require(pipeline, lambda);
    ges_emit(pipeline->emitter, GES_OP_ADD, result, result, one);
    ges_repeat(pipeline);
}

/* ---- Searches ---- */

static void any(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    ges_emit(pipeline->emitter, GES_OP_LOAD_FALSE, result, 0, 0);
    ges_next_item(pipeline);
    ges_require(pipeline, lambda);
    ges_emit(pipeline->emitter, GES_OP_LOAD_TRUE, result, 0, 0);
    ges_leave(pipeline);
}

static void all(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    ges_emit(pipeline->emitter, GES_OP_LOAD_TRUE, result, 0, 0);
    ges_next_item(pipeline);
    ges_jump_if(pipeline->emitter, GES_OP_JUMP_IF_TRUE, ges_project(pipeline, lambda),
                pipeline->next);
    ges_emit(pipeline->emitter, GES_OP_LOAD_FALSE, result, 0, 0);
    ges_leave(pipeline);
}

static void edge(GesPipeline *pipeline, const GesNode *lambda, GesRegister result, bool first)
{
    ges_emit(pipeline->emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    ges_next_item(pipeline);
    ges_require(pipeline, lambda);
    ges_hand_over(pipeline->emitter, result, ges_whole_item(pipeline));
    if (first)
        ges_jump(pipeline->emitter, pipeline->done);
    ges_repeat(pipeline);
}

static void single(GesPipeline *pipeline, const GesNode *lambda, GesRegister result)
{
    ges_emit(pipeline->emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    const GesRegister started = loaded(pipeline->emitter, GES_OP_LOAD_FALSE);
    ges_next_item(pipeline);
    ges_require(pipeline, lambda);
    start_with(pipeline, started, result, ges_whole_item(pipeline), 0);
    ges_emit(pipeline->emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    ges_leave(pipeline);
}

/* Of items that tie, the first wins. */
static void extreme(GesPipeline *pipeline, const GesNode *lambda, GesRegister result,
                    GesOpcode beats)
{
    GesEmitter *emitter = pipeline->emitter;
    const GesLabel wins = ges_label(emitter);
    ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    const GesRegister best = loaded(emitter, GES_OP_LOAD_NOTHING);
    const GesRegister started = loaded(emitter, GES_OP_LOAD_FALSE);
    ges_next_item(pipeline);
    const GesRegister key = ges_project(pipeline, lambda);
    const GesRegister better = ges_temporary(emitter);
    ges_jump_if(emitter, GES_OP_JUMP_IF_FALSE, started, wins);
    ges_emit(emitter, beats, better, key, best);
    ges_jump_if(emitter, GES_OP_JUMP_IF_NOT_TRUE, better, pipeline->next);
    ges_place(emitter, wins);
    ges_emit(emitter, GES_OP_MOVE, result, ges_whole_item(pipeline), 0);
    ges_emit(emitter, GES_OP_MOVE, best, key, 0);
    ges_emit(emitter, GES_OP_LOAD_TRUE, started, 0, 0);
    ges_repeat(pipeline);
}

static void match_entries(GesPipeline *pipeline, const GesNode *pattern, GesRegister object)
{
    GesEmitter *emitter = pipeline->emitter;
    if (!pattern->child[0])
        ges_require_type(emitter, object, (const uint8_t[]){GES_TYPE_MAP, GES_TYPE_CUSTOM}, 2,
                         pipeline->next);
    const GesNode *value = pattern->child[1];
    for (const GesNode *key = pattern->child[0]; key; key = key->next, value = value->next) {
        const GesRegister member = ges_temporary(emitter);
        ges_emit(emitter, GES_OP_MEMBER_ACCESS, member, ges_string(emitter, key->name), object);
        if (value->kind == NODE_OBJECT_PATTERN) {
            match_entries(pipeline, value, member);
            continue;
        }
        const GesRegister same = ges_temporary(emitter);
        ges_emit(emitter, GES_OP_EQUAL, same, member, ges_lower(emitter, value));
        ges_jump_if(emitter, GES_OP_JUMP_IF_NOT_TRUE, same, pipeline->next);
    }
}

static void match(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    GesPipeline pipeline = ges_pipeline(emitter, node->child[0], NULL, NEED_ITEMS);
    ges_open_pipeline(&pipeline);
    ges_emit(emitter, GES_OP_LOAD_FALSE, result, 0, 0);
    ges_next_item(&pipeline);
    match_entries(&pipeline, node->child[1], ges_whole_item(&pipeline));
    ges_emit(emitter, GES_OP_LOAD_TRUE, result, 0, 0);
    ges_leave(&pipeline);
    ges_close_pipeline(&pipeline, GES_OP_LOAD_FALSE, result);
}

/* ---- Folds and weighted choices ---- */

static void fold(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesNode *lambda = node->child[1];
    const GesNode *seed = node->child[3];
    GesPipeline pipeline = ges_pipeline(emitter, node->child[0], lambda->child[0],
                                        seed ? NEED_COMPONENTS : NEED_ITEMS);
    const GesRegister total = node->child[2]->variable->id = ges_temporary(emitter);
    if (seed)
        ges_lower_into(emitter, seed, total);
    else
        ges_emit(emitter, GES_OP_LOAD_NOTHING, total, 0, 0);
    ges_open_pipeline(&pipeline);
    if (seed || ges_is_plain(&pipeline)) {
        if (!seed)
            ges_take_item(&pipeline, total, pipeline.done);
        ges_next_item(&pipeline);
    } else {
        const GesRegister started = loaded(emitter, GES_OP_LOAD_FALSE);
        ges_next_item(&pipeline);
        start_with(&pipeline, started, total, ges_whole_item(&pipeline), 0);
    }
    ges_hand_over(emitter, total, ges_project(&pipeline, lambda));
    ges_repeat(&pipeline);
    ges_emit(emitter, GES_OP_MOVE, result, total, 0);
    ges_close_pipeline(&pipeline, GES_OP_LOAD_NOTHING, result);
}

static void require_comparison(GesPipeline *pipeline, GesOpcode opcode, GesRegister left,
                               GesRegister right)
{
    const GesRegister holds = ges_temporary(pipeline->emitter);
    ges_emit(pipeline->emitter, opcode, holds, left, right);
    ges_jump_if(pipeline->emitter, GES_OP_JUMP_IF_NOT_TRUE, holds, pipeline->next);
}

static void weighted_choice(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const uint16_t wanted = ges_lower_count(emitter, node->child[1]);
    const GesNode *first = node->child[2] ? node->child[2] : node->child[3];
    GesPipeline pipeline = ges_pipeline(emitter, node->child[0], first->child[0], NEED_ITEMS);
    ges_open_pipeline(&pipeline);
    const GesRegister items = loaded(emitter, GES_OP_LIST_BUILDER_CREATE);
    const GesRegister weights = loaded(emitter, GES_OP_LIST_BUILDER_CREATE);
    const GesRegister zero = ges_number_register(emitter, integer(0));
    const GesRegister infinity = ges_number_register(emitter, ges_float(INFINITY, GES_UNIT_NONE));
    ges_next_item(&pipeline);
    ges_require(&pipeline, node->child[2]);
    const GesRegister weight = ges_project(&pipeline, node->child[3]);
    require_comparison(&pipeline, GES_OP_GREATER, weight, zero);
    require_comparison(&pipeline, GES_OP_LESS, weight, infinity);
    ges_emit(emitter, GES_OP_LIST_BUILDER_ADD, 0, items, ges_whole_item(&pipeline));
    ges_emit(emitter, GES_OP_LIST_BUILDER_ADD, 0, weights, weight);
    ges_repeat(&pipeline);
    const GesRegister item_list = ges_temporary(emitter);
    const GesRegister weight_list = ges_temporary(emitter);
    ges_emit(emitter, GES_OP_LIST_BUILDER_FINISH, item_list, items, 0);
    ges_emit(emitter, GES_OP_LIST_BUILDER_FINISH, weight_list, weights, 0);
    if (wanted == 1)
        ges_emit(emitter, GES_OP_ONE_WEIGHTED, result, item_list, weight_list);
    else
        ges_emit(emitter, GES_OP_TAKE_WEIGHTED, result, item_list, wanted)->payload = weight_list;
    ges_close_pipeline(&pipeline, GES_OP_LOAD_NOTHING, result);
}

static void simple_aggregate(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesNode *lambda = node->kind == NODE_LOOP ? node->child[1] : NULL;
    const GesVariant variant = node->variant;
    const bool gives_item = (variant >= VARIANT_FIRST_WHERE && variant <= VARIANT_SINGLE_WHERE) ||
                            variant == VARIANT_LOWEST || variant == VARIANT_HIGHEST;
    GesPipeline pipeline = ges_pipeline(emitter, node->child[0], lambda ? lambda->child[0] : NULL,
                                        gives_item ? NEED_ITEMS : NEED_COMPONENTS);
    ges_open_pipeline(&pipeline);
    switch (variant) {
    case VARIANT_SUM:
    case VARIANT_SUM_OF: sum(&pipeline, lambda, result); break;
    case VARIANT_AVERAGE:
    case VARIANT_AVERAGE_OF: average(&pipeline, lambda, result); break;
    case VARIANT_COUNT:
    case VARIANT_COUNT_WHERE: count(&pipeline, lambda, result); break;
    case VARIANT_FIRST:
    case VARIANT_FIRST_WHERE: edge(&pipeline, lambda, result, true); break;
    case VARIANT_LAST:
    case VARIANT_LAST_WHERE: edge(&pipeline, lambda, result, false); break;
    case VARIANT_SINGLE:
    case VARIANT_SINGLE_WHERE: single(&pipeline, lambda, result); break;
    case VARIANT_ANY: any(&pipeline, lambda, result); break;
    case VARIANT_ALL: all(&pipeline, lambda, result); break;
    case VARIANT_LOWEST: extreme(&pipeline, lambda, result, GES_OP_LESS); break;
    case VARIANT_HIGHEST: extreme(&pipeline, lambda, result, GES_OP_GREATER); break;
    default:
        ges_next_item(&pipeline);
        ges_project(&pipeline, lambda);
        ges_repeat(&pipeline);
        ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
        break;
    }
    ges_close_pipeline(&pipeline, GES_OP_LOAD_NOTHING, result);
}

void ges_lower_aggregate(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    switch (node->kind) {
    case NODE_FOLD: fold(emitter, node, result); break;
    case NODE_MATCH: match(emitter, node, result); break;
    case NODE_CHOOSE: weighted_choice(emitter, node, result); break;
    default: simple_aggregate(emitter, node, result); break;
    }
}
