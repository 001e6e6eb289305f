/* The flow into steps: for each node, the quickest kind that can run it. */
#include "program/model.h"
#include "value/message.h"
#include "value/text.h"
#include "vm/effects.h"
#include "vm/kinds.h"

static GesValue *slot_of(const GesCode *code, uint32_t operand)
{
    return ges_slot_of(operand) == GES_NO_SLOT ? NULL : &code->slots[ges_slot_of(operand)];
}

static GesStepKind full_operation(const GesFlow *flow, const GesNode *node)
{
    static const uint8_t by_arity[] = {GES_STEP_unary, GES_STEP_binary, GES_STEP_updating,
                                       GES_STEP_revising, GES_STEP_variadic};
    const GesOperation *operation = ges_operation(node->operation);
    if (node->flags & GES_NODE_NUMERIC || ges_is_wide(node))
        return GES_STEP_rare;
    if (node->list_toll)
        return GES_STEP_product;
    if (ges_member_name(flow, node))
        return GES_STEP_property;
    if (node->operation == GES_DO_builder)
        return GES_STEP_builder;
    return (GesStepKind)(by_arity[operation->arity] +
                         (node->jumps_on || !(operation->kinds & ~GES_KINDS_TRUTH)));
}

static GesStepKind full_kind(const GesFlow *flow, const GesNode *node)
{
    switch ((GesAction)node->action) {
    case GES_ACT_PASS: return GES_STEP_jump;
    case GES_ACT_MOVE: return GES_STEP_move;
    case GES_ACT_TEST: return GES_STEP_test;
    case GES_ACT_NEXT: return GES_STEP_next;
    case GES_ACT_UNPACK: return GES_STEP_unpack;
    case GES_ACT_CLOSE: return GES_STEP_close;
    case GES_ACT_ADD: return ges_builds_map(node->detail) ? GES_STEP_add_entry : GES_STEP_add_item;
    case GES_ACT_CALL: return GES_STEP_call;
    case GES_ACT_RETURN: return GES_STEP_return;
    case GES_ACT_END: return GES_STEP_end;
    case GES_ACT_SEND: return GES_STEP_send;
    case GES_ACT_OPERATE: return full_operation(flow, node);
    default: return GES_STEP_rare;
    }
}

static void exchange_operands(GesStep *step)
{
    GesValue *left = step->left;
    step->left = step->right;
    step->right = left;
}

/* Greater is less with the operands exchanged, and unequal is equal negated. */
static GesStepKind quick_comparison(const GesNode *node, GesStep *step, GesStepKind kind)
{
    const bool on_true = node->jumps_on & GES_ON_TRUE;
    if (node->jumps_on && on_true == (bool)(node->jumps_on & GES_ON_FALSE))
        return (GesStepKind)step->full;
    if (node->operation == GES_DO_greater || node->operation == GES_DO_greater_or_equal)
        exchange_operands(step);
    step->negated = node->operation == GES_DO_not_equal || node->operation == GES_DO_is_empty;
    step->sense = on_true != step->negated;
    if (!node->jumps_on || node->result != GES_NO_SLOT)
        return node->jumps_on ? kind + 2 : kind;
    if (!step->sense || kind > GES_STEP_equal)
        return kind + 1;
    if (kind == GES_STEP_equal)
        return GES_STEP_if_unequal;
    exchange_operands(step);
    return kind == GES_STEP_less ? GES_STEP_if_less_or_equal : GES_STEP_if_less;
}

/* The kind for a constant divisor follows that for any. */
static GesStepKind quick_division(uint64_t divisor, GesStep *step, GesStepKind kind)
{
    if (!divisor)
        return kind;
    step->division.divisor = divisor;
    step->division.inverse = ges_inverse_of(divisor);
    return kind + 1;
}

/* The operations that have one quick kind, with the number of operands that it takes. */
static const struct Plain {
    uint8_t kind, count;
} plain_kinds[GES_OPERATION_COUNT] = {
    [GES_DO_add] = {GES_STEP_add, 2},
    [GES_DO_subtract] = {GES_STEP_subtract, 2},
    [GES_DO_multiply] = {GES_STEP_multiply, 2},
    [GES_DO_divide] = {GES_STEP_divide, 2},
    [GES_DO_power] = {GES_STEP_power, 2},
    [GES_DO_cast_unit] = {GES_STEP_cast_unit, 2},
    [GES_DO_min] = {GES_STEP_min, 2},
    [GES_DO_max] = {GES_STEP_max, 2},
    [GES_DO_abs] = {GES_STEP_abs, 1},
    [GES_DO_negate] = {GES_STEP_negate, 1},
    [GES_DO_floor] = {GES_STEP_floor, 1},
    [GES_DO_clamp] = {GES_STEP_clamp, 3},
    [GES_DO_entry_key] = {GES_STEP_entry_key, 1},
    [GES_DO_count] = {GES_STEP_count, 1},
    [GES_DO_default] = {GES_STEP_default, 2},
    [GES_DO_dot] = {GES_STEP_dot, 2},
    [GES_DO_distance] = {GES_STEP_distance, 2},
    [GES_DO_distance_squared] = {GES_STEP_distance_squared, 2},
    [GES_DO_length_squared] = {GES_STEP_length_squared, 1},
    [GES_DO_normalize] = {GES_STEP_normalize, 1},
};

static GesStepKind quick_property(const GesFlow *flow, const GesNode *node, GesStep *step)
{
    const GesValue *name = ges_member_name(flow, node);
    if (!name)
        return GES_STEP_index;
    step->axis = (uint8_t)ges_axis_named(*name);
    return step->axis < 3 ? GES_STEP_axis : GES_STEP_member;
}

static GesStepKind quick_operation(const GesFlow *flow, const GesNode *node, GesStep *step)
{
    /* Only a test can do without a place for its result. */
    if (!step->result && step->operation->kinds & ~GES_KINDS_TRUTH)
        return (GesStepKind)step->full;
    switch (node->operation) {
    case GES_DO_less:
    case GES_DO_greater: return quick_comparison(node, step, GES_STEP_less);
    case GES_DO_less_or_equal:
    case GES_DO_greater_or_equal: return quick_comparison(node, step, GES_STEP_less_or_equal);
    case GES_DO_equal:
    case GES_DO_not_equal: return quick_comparison(node, step, GES_STEP_equal);
    case GES_DO_and: return quick_comparison(node, step, GES_STEP_and);
    case GES_DO_or: return quick_comparison(node, step, GES_STEP_or);
    case GES_DO_contains: return quick_comparison(node, step, GES_STEP_contains);
    case GES_DO_has_value:
    case GES_DO_is_empty: return quick_comparison(node, step, GES_STEP_has_value);
    case GES_DO_not: return quick_comparison(node, step, GES_STEP_not);
    case GES_DO_check_kinds: return quick_comparison(node, step, GES_STEP_check_kinds);
    /* These jump only on nothing, which their quick cases do not give. */
    case GES_DO_cursor: return GES_STEP_cursor;
    case GES_DO_entry_cursor: return GES_STEP_entry_cursor;
    case GES_DO_range_cursor:
    case GES_DO_range_value_cursor: return GES_STEP_range_cursor;
    default: break;
    }
    if (node->jumps_on)
        return (GesStepKind)step->full;
    switch (node->operation) {
    case GES_DO_modulo: return quick_division(ges_small_divisor(flow, node), step, GES_STEP_modulo);
    case GES_DO_integer_divide:
        return quick_division(ges_small_divisor(flow, node), step, GES_STEP_integer_divide);
    case GES_DO_property: return quick_property(flow, node, step);
    case GES_DO_vector:
    case GES_DO_point: return node->count == 2 || node->count == 3 ? GES_STEP_vector : step->full;
    case GES_DO_builder:
        return step->left->bits == GES_LIST_BUILDER ? GES_STEP_list_builder : step->full;
    case GES_DO_put:
        return !step->takes                 ? step->full
               : ges_member_put(flow, node) ? GES_STEP_put_member
                                            : GES_STEP_put;
    default: break;
    }
    const GesKinds passed = ges_kinds_passed_by((GesOperationId)node->operation);
    if (passed) {
        step->kinds = passed;
        return step->left == step->result ? GES_STEP_check : GES_STEP_keep;
    }
    const struct Plain *plain = &plain_kinds[node->operation];
    return plain->count && plain->count == node->count ? plain->kind : step->full;
}

static bool goes_round(const GesFlow *flow, const GesNode *node)
{
    return flow->nodes[node->jump.node].action == GES_ACT_NEXT &&
           flow->nodes[node->jump.node].detail;
}

static bool only_jumps(const GesNode *node)
{
    return node->action == GES_ACT_PASS && node->jump.node != GES_NO_NODE;
}

/* NULL if there are no operands, or more than a small block holds. */
static const GesRow *make_row(GesCode *code, const uint32_t *operands, uint32_t count)
{
    GesRow *row = count > 0 && count < GES_SMALL_BLOCK / sizeof(GesValue)
                      ? ges_arena_array(&code->arena, 1, sizeof *row + count * sizeof(GesValue *))
                      : NULL;
    for (uint32_t i = 0; row && i < count; i++) {
        row->sources[row->count++] = slot_of(code, operands[i]);
        row->dying |= (operands[i] & GES_DIES ? 1U : 0U) << i;
    }
    return row;
}

static GesStepKind quick_composite(GesCode *code, const GesNode *node, GesStep *step)
{
    const bool map = node->operation == GES_DO_map;
    step->row = node->jumps_on ? NULL : make_row(code, node->operands, node->count - map);
    if (step->row && map) {
        step->left = slot_of(code, node->operands[node->count - 1]);
        step->right = slot_of(code, node->operands[node->count - 2]);
    }
    return !step->row ? step->full : map ? GES_STEP_map : GES_STEP_list;
}

static GesStepKind quick_kind(GesCode *code, const GesNode *node, GesStep *step)
{
    const GesFlow *flow = &code->flow;
    const bool operates = node->action == GES_ACT_OPERATE;
    if (operates && (node->operation == GES_DO_map || node->operation == GES_DO_list))
        return quick_composite(code, node, step);
    if (operates && node->count >= 3 && !ges_member_put(flow, node))
        step->third = slot_of(code, node->operands[node->operation == GES_DO_put ? 1 : 2]);
    if (node->action == GES_ACT_MOVE && only_jumps(node + 1) && !goes_round(flow, node + 1))
        return GES_STEP_choose;
    if (operates)
        return quick_operation(flow, node, step);
    if (node->action == GES_ACT_TEST &&
        !(node->jumps_on & GES_ON_TRUE) != !(node->jumps_on & GES_ON_FALSE)) {
        step->sense = node->jumps_on & GES_ON_TRUE;
        return GES_STEP_branch;
    }
    if (node->action == GES_ACT_NEXT)
        return node->detail ? GES_STEP_advance : GES_STEP_advance_freely;
    if (node->action == GES_ACT_ADD && node->detail == GES_LIST_BUILDER)
        return GES_STEP_append;
    if (node->action == GES_ACT_FINISH && ges_finishes_quickly(node->detail))
        return GES_STEP_finish;
    if (only_jumps(node) && goes_round(flow, node))
        return GES_STEP_loop;
    return (GesStepKind)step->full;
}

typedef enum Side { SIDE_NONE, SIDE_LEFT, SIDE_RIGHT } Side;

/* The side on which the next step is the only reader of this one's result. */
static Side passing_side(const GesStep *step)
{
    const GesNode *reader = step[1].node;
    for (uint32_t i = 0; i < reader->count; i++)
        if (reader->operands[i] == (step->node->result | GES_DIES))
            return step[1].left == step->result ? SIDE_LEFT : SIDE_RIGHT;
    return SIDE_NONE;
}

/* The kind that runs a step and the next together, or zero. */
static GesStepKind joint_kind(const GesStep *step, Side side)
{
    switch (side << 16 | (unsigned)step[0].single << 8 | step[1].single) {
#define FULL(name)
#define QUICK(name)
#define PAIR(first, second)                         \
    case GES_STEP_##first << 8 | GES_STEP_##second: \
        return GES_STEP_##first##_then_##second;
#define FUSED(first, second, side)                                      \
    case SIDE_##side << 16 | GES_STEP_##first << 8 | GES_STEP_##second: \
        return GES_STEP_##first##_into_##second##_##side;
#include "vm/steps.def"
    default: return 0;
    }
}

/* A step is paired unless that would split a fused couple just after it. */
static void join_steps(GesStep *steps, uint32_t count)
{
    bool next_is_fused = false;
    for (uint32_t at = count; at-- > 1;) {
        GesStep *step = &steps[at - 1];
        const Side side = passing_side(step);
        const GesStepKind fused = side ? joint_kind(step, side) : 0;
        const GesStepKind kind = fused || next_is_fused ? fused : joint_kind(step, SIDE_NONE);
        step->code = ges_step_codes[kind ? kind : step->single];
        next_is_fused = fused;
    }
}

/* An operation is never the last step of its unit, so these stay within that. */
void ges_rejoin(GesStep *step)
{
    GesStep *first = step->node->entry ? step : step - 1;
    join_steps(first, (uint32_t)(step + 2 - first));
}

/* Tags that are all constants are put in order once. */
static void prepare_site(GesContext *context, const GesCode *code, const GesNode *node,
                         GesSendSite *site)
{
    site->flags = (node->flags & GES_NODE_PUBLISH ? GES_SEND_PUBLISH : 0) |
                  (node->flags & GES_NODE_ANSWERS ? GES_SEND_ANSWERS : 0);
    const uint32_t first = 1 + node->detail;
    const uint32_t count = node->count - first - (node->flags & GES_NODE_DELAYED ? 1 : 0);
    for (uint32_t i = 0; i < count; i++) {
        const GesValue *tag = ges_flow_constant(&code->flow, node->operands[first + i]);
        if (!tag)
            return;
        code->operands[i] = *tag;
    }
    site->tags = ges_make_tags(context, code->operands, count);
    site->fixed = !(node->flags & GES_NODE_INDIRECT) && !ges_is_wide(node) &&
                  ges_kind_of(site->tags) != GES_ERROR;
    site->plain = site->fixed && !(node->flags & GES_NODE_DELAYED);
}

/* The nearest earlier step that makes a builder in the slot probably made this one. */
static uint32_t *expectation_of(GesCode *code, uint32_t at)
{
    enum { FARTHEST_MAKER = 512 };
    const GesNode *nodes = code->flow.nodes;
    for (uint32_t back = 1; back <= at && back <= FARTHEST_MAKER; back++)
        if (code->steps[at - back].full == GES_STEP_builder &&
            nodes[at - back].result == ges_slot_of(nodes[at].operands[0]))
            return &code->steps[at - back].expected;
    return NULL;
}

static void make_step(GesMachine *machine, GesCode *code, uint32_t at, bool instrumented)
{
    const GesNode *node = &code->flow.nodes[at];
    GesStep *step = &code->steps[at];
    const bool adds = node->action == GES_ACT_ADD;
    const bool keyed = adds || (node->action == GES_ACT_OPERATE && node->operation == GES_DO_put);
    *step =
        (GesStep){.full = (uint8_t)(instrumented && node->action == GES_ACT_OPERATE
                                        ? GES_STEP_rare
                                        : full_kind(&code->flow, node)),
                  .takes = node->count > 0 && node->operands[adds ? 2 : 0] & GES_DIES,
                  .result = slot_of(code, node->result),
                  .left = node->count > 0 ? slot_of(code, node->operands[0]) : NULL,
                  .right = node->count > 1 ? slot_of(code, node->operands[keyed ? 2 : 1]) : NULL,
                  .toll = node->jump.cost,
                  .target = node->jump.node == GES_NO_NODE ? NULL : &code->steps[node->jump.node],
                  .operation = ges_operation(node->operation),
                  .node = node,
                  .clock = node->clock};
    step->single = (uint8_t)(instrumented ? GES_STEP_instrumented : quick_kind(code, node, step));
    step->code = ges_step_codes[step->single];
    step->fallback =
        node->action == GES_ACT_OPERATE && !instrumented ? GES_STEP_retrain : step->full;
    if (adds)
        step->third = slot_of(code, node->operands[1]);
    if (node->action == GES_ACT_SEND)
        step->row = make_row(code, node->operands + 1, node->detail);
    if (node->action == GES_ACT_FINISH)
        step->lesson = expectation_of(code, at);
    if (node->action == GES_ACT_SEND && (step->site = GES_ARENA_NEW(&code->arena, GesSendSite, 1)))
        prepare_site(&machine->context, code, node, step->site);
}

bool ges_translate(GesMachine *machine, const GesLayout *layout, GesCode *code)
{
    const GesInstruments *instruments = &machine->instruments;
    const bool instrumented =
        instruments->instruction || instruments->slice_finished || instruments->nothing;
    GesFlow *flow = &code->flow;
    if (!ges_analyze(&machine->context, &code->program->data, layout, !instrumented, &code->arena,
                     flow))
        return false;
    uint32_t widest = 0;
    for (uint32_t at = 0; at < flow->node_count; at++)
        widest = flow->nodes[at].count > widest ? flow->nodes[at].count : widest;
    const GesList *constants = ges_list_of(flow->constants);
    code->steps = GES_ARENA_NEW(&code->arena, GesStep, flow->node_count);
    code->slots =
        GES_ARENA_NEW(&code->arena, GesValue, (size_t)flow->frame_slots + constants->length);
    code->operands = GES_ARENA_NEW(&code->arena, GesValue, widest);

    if (code->arena.failed)
        return false;
    /* The flow's list holds the references to the constants. */
    memcpy(&code->slots[flow->frame_slots], constants->items, constants->length * sizeof(GesValue));
    for (uint32_t at = 0; at < flow->node_count; at++)
        make_step(machine, code, at, instrumented);
    join_steps(code->steps, flow->node_count);
    return !code->arena.failed && !machine->context.stop;
}

bool ges_attach_native(GesCode *code, const GesNativeProgram *native)
{
    const GesFlow *flow = &code->flow;
    if (flow->node_count && code->steps[0].single == GES_STEP_instrumented)
        return true;
    if (native->fingerprint != ges_flow_fingerprint(flow))
        return false;
    code->native = native;
    for (uint32_t unit = 0; unit < flow->unit_count; unit++) {
        GesStep *step = &code->steps[flow->units[unit].first_node];
        /* No step may run on into an entry, so none is paired. */
        for (uint32_t left = native->units[unit] ? flow->units[unit].node_count : 0; left > 0;
             left--, step++) {
            step->unit = unit;
            step->fallback = step->full;
            const bool runs_on = step->single == GES_STEP_loop || step->single == GES_STEP_choose;
            step->code = ges_step_codes[step->node->entry ? GES_STEP_native
                                        : runs_on         ? step->full
                                                          : step->single];
        }
    }
    return true;
}

void ges_code_drop(GesMachine *machine, GesCode *code)
{
    GesContext *context = &machine->context;
    if (machine->code == code)
        machine->code = NULL;
    for (uint32_t at = 0; code->steps && at < code->flow.node_count; at++) {
        const GesStep *step = &code->steps[at];
        if (step->full == GES_STEP_property ||
            (step->node && ges_member_put(&code->flow, step->node))) {
            ges_drop(context, ges_wrap(GES_PART, step->member.shape));
        } else if (step->full == GES_STEP_send && step->site) {
            ges_drop(context, step->site->tags);
            ges_drop(context, step->site->cache.route);
        }
    }
    ges_drop(context, code->flow.constants);
    ges_program_release(code->program);
    GesArena arena = code->arena;
    ges_arena_drop(&arena);
}
