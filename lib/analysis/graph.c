/* The shape of a unit's graph: where edges really lead, and what is reachable. */
#include "analysis/unit.h"

enum { LONGEST_THREAD = 256 };

void ges_make_pass(GesNode *node)
{
    node->action = GES_ACT_PASS;
    node->result = GES_NO_SLOT;
    node->count = node->jumps_on = 0;
    node->jump.node = GES_NO_NODE;
}

void ges_make_move(GesNode *node, uint32_t operand)
{
    node->action = GES_ACT_MOVE;
    node->operands[0] = operand;
    node->count = 1;
}

bool ges_touches(const GesNode *node, uint32_t slot)
{
    for (uint32_t i = 0; i < node->count; i++)
        if (node->operands[i] == slot)
            return true;
    return slot - node->result < ges_write_count(node);
}

static GesEdge through(GesEdge first, GesEdge second)
{
    return (GesEdge){second.node, first.cost + second.cost};
}

void ges_absorb_edges(GesNode *node, const GesNode *after)
{
    if (after->jumps_on) {
        node->jumps_on = after->jumps_on;
        node->jump = through(node->next, after->jump);
    }
    node->next = through(node->next, after->next);
}

/* A loop of nodes that do nothing keeps some of them, so that it still runs out of fuel. */
static void thread(const GesGraph *graph, GesEdge *edge)
{
    for (unsigned hops = 0; edge->node != GES_NO_NODE && hops < 8; hops++) {
        const GesNode *node = &graph->nodes[edge->node];
        if (node->action != GES_ACT_PASS || edge->cost + node->next.cost > LONGEST_THREAD)
            return;
        *edge = through(*edge, node->next);
    }
}

void ges_thread_edges(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch)
{
    for (size_t at = graph->count; analysis->optimize && at-- > 0;) {
        thread(graph, &graph->nodes[at].next);
        thread(graph, &graph->nodes[at].jump);
    }
    if (!graph->predecessors)
        graph->predecessors = GES_ARENA_NEW(&analysis->arena, uint32_t, graph->count);
    uint32_t *pending = GES_ARENA_NEW(scratch, uint32_t, graph->count);
    analysis->arena.failed |= !pending;
    if (!pending || !graph->predecessors)
        return;
    memset(graph->predecessors, 0, graph->count * sizeof *graph->predecessors);
    graph->predecessors[0] = 1;
    for (size_t count = 1; count > 0;) {
        const GesNode *node = &graph->nodes[pending[--count]];
        const uint32_t successors[] = {node->next.node, node->jump.node};
        for (size_t i = 0; i < 2; i++)
            if (successors[i] != GES_NO_NODE && graph->predecessors[successors[i]]++ == 0)
                pending[count++] = successors[i];
    }
    for (size_t at = 0; at < graph->count; at++) {
        if (!graph->predecessors[at]) {
            ges_make_pass(&graph->nodes[at]);
            graph->nodes[at].next.node = GES_NO_NODE;
        }
    }
}
