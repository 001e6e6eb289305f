/* Lays the units out as one flow: slots for their frames, an order for their nodes, and clocks. */
#include "analysis/unit.h"

/* Renumbers a unit's slots without gaps. A cleared range is kept whole. */
static bool compact_slots(GesAnalysis *analysis, GesGraph *graph, uint32_t **numbers)
{
    uint32_t *number = *numbers = GES_ARENA_NEW(&analysis->arena, uint32_t, graph->unit.slot_count);
    if (!number)
        return false;
    for (size_t at = 0; at < graph->count; at++) {
        const GesNode *node = &graph->nodes[at];
        for (uint32_t i = 0; i < node->count; i++)
            if (!(node->operands[i] & GES_CONSTANT))
                number[ges_slot_of(node->operands[i])] = 1;
        for (uint32_t i = 0; i < ges_write_count(node); i++)
            number[ges_written_slot(node, i)] = 1;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < graph->unit.slot_count; slot++)
        number[slot] = number[slot] || slot <= graph->unit.argument_count ? count++ : 0;
    graph->unit.slot_count = count;
    return true;
}

static void place_callees(const GesAnalysis *analysis, const GesGraph *caller, GesFlow *flow)
{
    const uint32_t end = caller->unit.first_slot + caller->unit.slot_count;
    if (end > flow->frame_slots)
        flow->frame_slots = end;
    for (size_t at = 0; at < caller->count; at++) {
        GesFlowUnit *callee = caller->nodes[at].action == GES_ACT_CALL
                                  ? &analysis->graphs[caller->nodes[at].detail]->unit
                                  : NULL;
        if (callee && callee->first_slot < end)
            callee->first_slot = end;
    }
}

/* Each frame goes after those of all its callers, so frames that are in use together never overlap.
 */
static void place_frames(const GesAnalysis *analysis, GesFlow *flow)
{
    for (size_t i = 0; i < analysis->graph_count; i++)
        if (analysis->graphs[i]->unit.handler)
            place_callees(analysis, analysis->graphs[i], flow);
    for (uint32_t i = analysis->layout->routine_count; i-- > 0;) {
        const uint32_t unit = analysis->unit_of_routine[analysis->layout->callees_first[i]];
        if (unit)
            place_callees(analysis, analysis->graphs[unit - 1], flow);
    }
}

static size_t following(const GesGraph *graph, size_t at)
{
    do
        at++;
    while (at < graph->count && !graph->predecessors[at]);
    return at;
}

/* Turns a test round if that lets it fall through. */
static void prefer_falling_through(GesGraph *graph, size_t at)
{
    GesNode *node = &graph->nodes[at];
    if (node->jumps_on && node->jump.node == following(graph, at) &&
        (node->action == GES_ACT_TEST ||
         !(ges_operation(node->operation)->kinds & ~GES_KINDS_TRUTH))) {
        const GesEdge jump = node->jump;
        node->jump = node->next;
        node->next = jump;
        node->jumps_on ^= GES_ON_FALSE | GES_ON_TRUE | GES_ON_UNKNOWN | GES_ON_NOTHING;
    }
}

static bool needs_jump(const GesGraph *graph, size_t at)
{
    return graph->nodes[at].next.node != GES_NO_NODE &&
           graph->nodes[at].next.node != following(graph, at);
}

/* A node that does nothing is kept only to be counted by a profiler. */
static bool is_kept(const GesAnalysis *analysis, const GesGraph *graph, size_t at)
{
    return graph->nodes[at].action != GES_ACT_PASS ||
           (at > 0 && (!analysis->optimize || !needs_jump(graph, at)));
}

typedef struct Arrangement {
    GesAnalysis *analysis;
    GesArena *arena;
    GesFlow *flow;
    const GesGraph *graph;
    const uint32_t *slot_numbers;
    uint32_t *positions; /* of each of the graph's nodes in the flow */
} Arrangement;

static uint32_t final_operand(const Arrangement *arrangement, uint32_t operand)
{
    if (operand == GES_NO_SLOT)
        return operand;
    if (operand & GES_CONSTANT)
        return arrangement->flow->frame_slots + (operand & GES_NO_SLOT);
    return (arrangement->graph->unit.first_slot + arrangement->slot_numbers[ges_slot_of(operand)]) |
           (operand & GES_DIES);
}

static void append(Arrangement *arrangement, GesNode node)
{
    const uint32_t *operands = node.operands;
    node.operands = node.count ? GES_ARENA_NEW(arrangement->arena, uint32_t, node.count) : NULL;
    for (uint32_t i = 0; node.operands && i < node.count; i++)
        node.operands[i] = final_operand(arrangement, operands[i]);
    node.result = final_operand(arrangement, node.result);
    node.spent = node.spent == GES_NO_SLOT ? node.spent : final_operand(arrangement, node.spent);
    if (node.next.node != GES_NO_NODE)
        node.next = (GesEdge){arrangement->flow->node_count + 1, 0};
    arrangement->flow->nodes[arrangement->flow->node_count++] = node;
}

static void arrange_unit(Arrangement *arrangement, GesFlowUnit *unit)
{
    const GesGraph *graph = arrangement->graph;
    GesFlow *flow = arrangement->flow;
    unit->first_node = flow->node_count;
    int32_t clock = 0;
    for (size_t at = 0; at < graph->count; at = following(graph, at)) {
        GesNode node = graph->nodes[at];
        arrangement->positions[at] = flow->node_count;
        node.clock = clock;
        if (is_kept(arrangement->analysis, graph, at))
            append(arrangement, node);
        if (needs_jump(graph, at))
            append(arrangement, (GesNode){.action = GES_ACT_PASS,
                                          .address = node.address,
                                          .result = GES_NO_SLOT,
                                          .spent = GES_NO_SLOT,
                                          .clock = clock,
                                          .next = {GES_NO_NODE, 0},
                                          .jump = node.next});
        else
            clock += node.next.cost;
    }
    unit->node_count = flow->node_count - unit->first_node;
    for (GesNode *node = &flow->nodes[unit->first_node]; node < &flow->nodes[flow->node_count];
         node++) {
        if (node->jump.node != GES_NO_NODE) {
            const uint32_t target = arrangement->positions[node->jump.node];
            node->jump =
                (GesEdge){target, flow->nodes[target].clock - node->clock - node->jump.cost};
            flow->nodes[target].joins = true;
            flow->nodes[target].entry |= &flow->nodes[target] <= node;
        }
        node->entry |= node == &flow->nodes[unit->first_node] || node[-1].action == GES_ACT_CALL ||
                       node[-1].action == GES_ACT_PARSE;
    }
}

static size_t count_nodes(const GesAnalysis *analysis, GesGraph *graph)
{
    size_t count = 0;
    for (size_t at = 0; at < graph->count; at = following(graph, at)) {
        if (analysis->optimize)
            prefer_falling_through(graph, at);
        count += (size_t)is_kept(analysis, graph, at) + needs_jump(graph, at);
    }
    return count;
}

bool ges_arrange(GesAnalysis *analysis, GesArena *arena, GesFlow *flow)
{
    uint32_t **slot_numbers = GES_ARENA_NEW(&analysis->arena, uint32_t *, analysis->graph_count);
    size_t count = 0;
    for (size_t i = 0; i < analysis->graph_count; i++) {
        if (!slot_numbers || !compact_slots(analysis, analysis->graphs[i], &slot_numbers[i]))
            return false;
        count += count_nodes(analysis, analysis->graphs[i]);
    }
    place_frames(analysis, flow);
    flow->nodes = GES_ARENA_NEW(arena, GesNode, count);
    flow->units = GES_ARENA_NEW(arena, GesFlowUnit, analysis->graph_count);
    for (size_t i = 0; i < analysis->graph_count; i++) {
        const GesGraph *graph = analysis->graphs[i];
        Arrangement arrangement = {
            analysis, arena,           flow,
            graph,    slot_numbers[i], GES_ARENA_NEW(&analysis->arena, uint32_t, graph->count)};
        if (arena->failed || !arrangement.positions)
            return false;
        flow->units[flow->unit_count] = graph->unit;
        arrange_unit(&arrangement, &flow->units[flow->unit_count++]);
    }
    return !arena->failed;
}
