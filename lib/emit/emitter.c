/* The phrases that generated C is made of, and who owns what in it. */
#include "emit/emitter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void ges_line(GesEmitter *emitter, const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    emitter->depth -= line[0] == '}';
    const bool label = size > 1 && line[size - 1] == ':';
    ges_buffer_printf(emitter->out, "%*s%s\n", label ? 0 : 4 * emitter->depth, "", line);
    emitter->depth += size > 0 && line[size - 1] == '{';
}

GesPhrase ges_phrase(const char *format, ...)
{
    GesPhrase phrase;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

/* A constant is written as its two words, so no text of the script's reaches the C as text. */
GesPhrase ges_slot_phrase(const GesEmitter *emitter, uint32_t operand)
{
    const uint32_t slot = ges_slot_of(operand);
    const GesValue *constant = ges_flow_constant(emitter->flow, slot);
    if (!constant)
        return ges_phrase("v%" PRIu32, slot);
    if (ges_is_counted(*constant))
        return ges_phrase("GES_VALUE(0x%" PRIx64 "U, slots[%" PRIu32 "].bits)", constant->tag,
                          slot);
    return ges_phrase("GES_VALUE(0x%" PRIx64 "U, 0x%" PRIx64 "U)", constant->tag, constant->bits);
}

GesPhrase ges_operand(const GesEmitter *emitter, uint32_t index)
{
    return ges_slot_phrase(emitter, emitter->node->operands[index]);
}

GesPhrase ges_owned_operand(const GesEmitter *emitter, uint32_t index)
{
    const GesPhrase borrowed = ges_operand(emitter, index);
    return emitter->node->operands[index] & GES_DIES ? borrowed
                                                     : ges_phrase("ges_retain(%s)", borrowed.text);
}

static bool is_written(const GesNode *node, uint32_t slot)
{
    for (uint32_t i = 0; i < ges_write_count(node); i++)
        if (ges_written_slot(node, i) == slot)
            return true;
    return false;
}

void ges_drop_operands(GesEmitter *emitter, uint64_t handed_over)
{
    const GesNode *node = emitter->node;
    for (uint32_t slot = emitter->unit->first_slot;
         slot < emitter->unit->first_slot + emitter->unit->slot_count; slot++) {
        if (!ges_is_live(&emitter->liveness, emitter->at, slot) ||
            (ges_is_live_after(&emitter->liveness, node, slot) && !is_written(node, slot)))
            continue;
        bool moved = false;
        for (uint32_t i = 0; i < node->count && i < 64; i++)
            moved |= handed_over >> i & 1 && node->operands[i] == (slot | GES_DIES);
        if (!moved)
            ges_line(emitter, "ges_drop(context, v%" PRIu32 ");", slot);
    }
}

void ges_emit_check(GesEmitter *emitter)
{
    emitter->leaves[emitter->at - emitter->unit->first_node] = true;
    ges_line(emitter, "GES_NATIVE_CHECK(%" PRIu32 ", %" PRId32 ");", emitter->at,
             emitter->node->clock);
}

void ges_emit_leave(GesEmitter *emitter, uint32_t node)
{
    emitter->leaves[node - emitter->unit->first_node] = true;
    ges_line(emitter, "goto leave_%" PRIu32 ";", node);
}

void ges_emit_spill(GesEmitter *emitter, uint32_t node)
{
    for (uint32_t slot = emitter->unit->first_slot;
         slot < emitter->unit->first_slot + emitter->unit->slot_count; slot++)
        if (ges_is_live(&emitter->liveness, node, slot))
            ges_line(emitter, "ges_put(&slots[%" PRIu32 "], v%" PRIu32 ");", slot, slot);
}

/* The interpreter leaves references in dead slots, and generated code must find none there. */
void ges_emit_reload(GesEmitter *emitter, uint32_t node)
{
    const GesFlowUnit *unit = emitter->unit;
    for (uint32_t slot = unit->first_slot; slot < unit->first_slot + unit->slot_count; slot++)
        if (ges_is_live(&emitter->liveness, node, slot))
            ges_line(emitter, "v%" PRIu32 " = ges_take(&slots[%" PRIu32 "]);", slot, slot);
    const bool fresh = node == unit->first_node && !emitter->flow->nodes[node].joins;
    ges_line(emitter, "ges_release_slots(context, &slots[%" PRIu32 "], %" PRIu32 ");",
             unit->first_slot, fresh ? 1 + unit->argument_count : unit->slot_count);
}

/* What the node kept or wrote, and this way out of it does not need. */
static void drop_along(GesEmitter *emitter, uint32_t target)
{
    const GesNode *node = emitter->node;
    for (uint32_t slot = emitter->unit->first_slot;
         slot < emitter->unit->first_slot + emitter->unit->slot_count; slot++)
        if ((ges_is_live_after(&emitter->liveness, node, slot) ||
             (node->action != GES_ACT_CLEAR && is_written(node, slot))) &&
            !ges_is_live(&emitter->liveness, target, slot))
            ges_line(emitter, "ges_drop(context, v%" PRIu32 ");", slot);
}

void ges_emit_goto(GesEmitter *emitter, GesEdge edge)
{
    if (edge.cost)
        ges_line(emitter, "fuel += %" PRId32 ";", edge.cost);
    if (edge.node <= emitter->at) {
        ges_line(emitter, "if (GES_UNLIKELY(fuel < 0)) {");
        ges_emit_leave(emitter, edge.node);
        ges_line(emitter, "}");
    }
    ges_line(emitter, "goto node_%" PRIu32 ";", edge.node);
}

static void emit_jump(GesEmitter *emitter)
{
    drop_along(emitter, emitter->node->jump.node);
    ges_emit_goto(emitter, emitter->node->jump);
}

void ges_emit_edges(GesEmitter *emitter, const char *condition)
{
    const GesNode *node = emitter->node;
    if (node->result != GES_NO_SLOT && node->action != GES_ACT_CLEAR)
        ges_line(emitter, "v%" PRIu32 " = result;", node->result);
    if (node->jump.node != GES_NO_NODE && node->next.node == GES_NO_NODE) {
        emit_jump(emitter);
        return;
    }
    if (node->jump.node != GES_NO_NODE) {
        ges_line(emitter, "if (%s) {", condition);
        emit_jump(emitter);
        ges_line(emitter, "}");
    }
    drop_along(emitter, node->next.node);
}
