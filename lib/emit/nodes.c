/* Each kind of node as C. */
#include <ges/native/message.h>
#include <inttypes.h>

#include "emit/emitter.h"

/* Generated functions call each other only where the chain is known to be this short. */
enum { DEEPEST_DIRECT_CALL = 24 };

static uint32_t held_slot(const GesEmitter *emitter)
{
    return ges_slot_of(emitter->node->operands[0]);
}

static void emit_next(GesEmitter *emitter)
{
    const uint32_t iterations = emitter->node->detail;
    ges_line(emitter,
             "if (GES_UNLIKELY(!ges_quick_next(context, &v%" PRIu32 ", %" PRIu32
             ", &result, &holds))) {",
             held_slot(emitter), iterations);
    ges_emit_check(emitter);
    ges_line(emitter,
             "holds = ges_next_slowly(context, v%" PRIu32 ", %" PRIu32 ", machine->operands);",
             held_slot(emitter), iterations);
    ges_line(emitter, "result = ges_load(machine->operands);");
    ges_line(emitter, "GES_NATIVE_SETTLE");
    ges_line(emitter, "}");
    ges_drop_operands(emitter, 0);
    ges_emit_edges(emitter, "GES_UNLIKELY(!holds)");
}

static void emit_add(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = node->detail == GES_LIST_BUILDER;
    if (quick) {
        ges_line(emitter, "if (ges_can_append(context, v%" PRIu32 ")) {", held_slot(emitter));
        ges_line(emitter, "ges_list_put(v%" PRIu32 ", %s);", held_slot(emitter),
                 ges_owned_operand(emitter, 2).text);
        ges_drop_operands(emitter, 1U << 2);
        ges_line(emitter, "} else {");
    }
    ges_emit_check(emitter);
    ges_line(emitter, "ges_put(machine->operands, v%" PRIu32 ");", held_slot(emitter));
    const GesPhrase call =
        node->detail == GES_MAP_BUILDER ? ges_phrase("ges_add_entry(context, machine->operands")
        : node->detail == GES_GROUP_BUILDER
            ? ges_phrase("ges_add_to_group(context, machine->operands")
            : ges_phrase("ges_builder_add(context, machine->operands, %" PRIu32, node->detail);
    ges_line(emitter, "%s, %s, %s);", call.text, ges_operand(emitter, 1).text,
             ges_operand(emitter, 2).text);
    ges_line(emitter, "v%" PRIu32 " = ges_load(machine->operands);", held_slot(emitter));
    ges_drop_operands(emitter, 0);
    ges_line(emitter, "GES_NATIVE_SETTLE");
    if (quick)
        ges_line(emitter, "}");
    ges_emit_edges(emitter, NULL);
}

static bool repeats_operand(const GesNode *node, uint32_t index)
{
    for (uint32_t earlier = 0; earlier < index; earlier++)
        if (ges_slot_of(node->operands[earlier]) == ges_slot_of(node->operands[index]))
            return true;
    return false;
}

/* Runs one of the interpreter's own functions, with the node's operands lent to their slots. */
static void emit_through_slots(GesEmitter *emitter, const char *statement)
{
    const GesNode *node = emitter->node;
    ges_emit_check(emitter);
    for (uint32_t i = 0; i < ges_read_count(node); i++)
        if (!ges_flow_constant(emitter->flow, node->operands[i]) && !repeats_operand(node, i))
            ges_line(emitter, "ges_put(&slots[%" PRIu32 "], %s);", ges_slot_of(node->operands[i]),
                     ges_operand(emitter, i).text);
    ges_line(emitter, "%s", statement);
    for (uint32_t i = 0; i < node->count; i++)
        if (!ges_flow_constant(emitter->flow, node->operands[i]) && !repeats_operand(node, i))
            ges_line(emitter, "%s = ges_take(&slots[%" PRIu32 "]);", ges_operand(emitter, i).text,
                     ges_slot_of(node->operands[i]));
    ges_drop_operands(emitter, 0);
    ges_line(emitter, "GES_NATIVE_SETTLE");
}

static void emit_finish(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = ges_finishes_quickly(node->detail);
    if (quick) {
        ges_line(emitter, "if (GES_LIKELY(ges_quick_finish(v%" PRIu32 ", %" PRIu32 ", &result))) {",
                 held_slot(emitter), node->detail);
        ges_line(emitter, "ges_learn_length(steps[%" PRIu32 "].lesson, result);", emitter->at);
        ges_line(emitter, "v%" PRIu32 " = GES_NOTHING_VALUE;", held_slot(emitter));
        ges_line(emitter, "} else {");
    }
    emit_through_slots(emitter, "result = ges_run_finish(machine);");
    if (quick)
        ges_line(emitter, "}");
    ges_emit_edges(emitter, NULL);
}

static void emit_send(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = !(node->flags & (GES_NODE_INDIRECT | GES_NODE_DELAYED)) &&
                       ges_message_size(node->detail) <= GES_SMALL_BLOCK;
    if (quick) {
        ges_emit_check(emitter);
        ges_line(emitter,
                 "if (GES_LIKELY(ges_quick_message(context, steps[%" PRIu32 "].site, %s, %" PRIu32
                 ", &result))) {",
                 emitter->at, ges_operand(emitter, 0).text, node->detail);
        for (uint32_t i = 1; i <= node->detail; i++)
            ges_line(emitter, "ges_list_put(result, %s);", ges_owned_operand(emitter, i).text);
        ges_line(emitter,
                 "result = ges_make_boolean(ges_quick_send(machine, steps[%" PRIu32
                 "].site, result));",
                 emitter->at);
        ges_drop_operands(emitter, UINT64_MAX);
        ges_line(emitter, "GES_NATIVE_SETTLE");
        ges_line(emitter, "} else {");
    }
    emit_through_slots(emitter, "result = ges_make_boolean(ges_run_send(machine));");
    if (quick)
        ges_line(emitter, "}");
    ges_emit_edges(emitter, "!holds");
}

/* The frame is whole while another unit runs, so that unit may leave at any point. */
static void emit_transfer(GesEmitter *emitter, const char *function)
{
    ges_emit_check(emitter);
    ges_emit_spill(emitter, emitter->at);
    ges_line(emitter, "machine->fuel = fuel;");
    ges_line(emitter, "%s(machine);", function);
}

static void emit_call(GesEmitter *emitter)
{
    const uint32_t callee = emitter->node->detail;
    if (!emitter->compiled[callee] ||
        emitter->flow->units[callee].call_depth >= DEEPEST_DIRECT_CALL) {
        ges_emit_leave(emitter, emitter->at);
        return;
    }
    emit_transfer(emitter, "ges_run_call");
    ges_line(emitter, "unit_%zu_%" PRIu32 "(machine);", emitter->program, callee);
    ges_line(emitter, "if (GES_UNLIKELY(machine->step != &steps[%" PRIu32 "] || context->stop)) {",
             emitter->at + 1);
    ges_line(emitter, "return;");
    ges_line(emitter, "}");
    ges_line(emitter, "fuel = machine->fuel;");
    ges_emit_reload(emitter, emitter->at + 1);
}

static void emit_simple(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    if (node->action == GES_ACT_MOVE)
        ges_line(emitter, "result = %s;", ges_owned_operand(emitter, 0).text);
    if (node->action == GES_ACT_TEST)
        ges_line(emitter, "holds = ges_jumps_on(%s, %u);", ges_operand(emitter, 0).text,
                 node->jumps_on);
    if (node->action == GES_ACT_CLOSE)
        ges_line(emitter, "v%" PRIu32 " = ges_closed(context, v%" PRIu32 ", %" PRIu32 ");",
                 held_slot(emitter), held_slot(emitter), node->detail);
    for (uint32_t i = 0; node->action == GES_ACT_CLEAR && i < node->detail; i++)
        if (ges_is_live_after(&emitter->liveness, node, node->result + i))
            ges_line(emitter, "v%" PRIu32 " = GES_NOTHING_VALUE;", node->result + i);
    ges_drop_operands(emitter, node->action == GES_ACT_MOVE);
    ges_emit_edges(emitter, "holds");
}

void ges_emit_node(GesEmitter *emitter)
{
    switch ((GesAction)emitter->node->action) {
    case GES_ACT_OPERATE: ges_emit_operate(emitter); break;
    case GES_ACT_NEXT: emit_next(emitter); break;
    case GES_ACT_ADD: emit_add(emitter); break;
    case GES_ACT_UNPACK:
        emit_through_slots(emitter, "holds = ges_run_unpack(machine);");
        ges_emit_edges(emitter, "!holds");
        break;
    case GES_ACT_FINISH: emit_finish(emitter); break;
    case GES_ACT_EXTERNAL:
        emit_through_slots(emitter, "result = ges_run_external(machine);");
        ges_emit_edges(emitter, NULL);
        break;
    case GES_ACT_SEND: emit_send(emitter); break;
    case GES_ACT_CALL: emit_call(emitter); break;
    case GES_ACT_RETURN:
        emit_transfer(emitter, "ges_run_return");
        ges_line(emitter, "return;");
        break;
    case GES_ACT_END:
    case GES_ACT_PARSE:
    case GES_ACT_FAULT: ges_emit_leave(emitter, emitter->at); break;
    default: emit_simple(emitter); break;
    }
}
