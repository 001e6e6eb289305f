/* The shape of a unit's graph: where edges really lead, what is reachable, and what is live. */
#include "analysis/unit.h"

enum { LONGEST_THREAD = 256, MOST_SWEEPS = 80, MOST_LIVE_WORDS = 1 << 20 };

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

/* A loop of nodes that do nothing keeps some of them, so that it still runs out of fuel. */
static void thread(const GesGraph *graph, GesEdge *edge)
{
    for (unsigned hops = 0; edge->node != GES_NO_NODE && hops < 8; hops++) {
        const GesNode *node = &graph->nodes[edge->node];
        if (node->action != GES_ACT_PASS || edge->cost + node->next.cost > LONGEST_THREAD)
            return;
        *edge = (GesEdge){node->next.node, edge->cost + node->next.cost};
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

/* Returns whether the node's set grew. `live` is scratch. */
static bool update_liveness(const GesLiveness *liveness, const GesNode *node, size_t at,
                            size_t slots, uint64_t *live)
{
    const size_t words = liveness->words;
    for (size_t word = 0; word < words; word++)
        live[word] =
            (node->next.node == GES_NO_NODE ? 0 : liveness->bits[node->next.node * words + word]) |
            (node->jump.node == GES_NO_NODE ? 0 : liveness->bits[node->jump.node * words + word]);
    for (uint32_t i = 0; i < ges_write_count(node); i++)
        live[ges_written_slot(node, i) / 64] &= ~(UINT64_C(1) << ges_written_slot(node, i) % 64);
    for (uint32_t i = 0; i < ges_read_count(node); i++) {
        const uint32_t slot = ges_slot_of(node->operands[i]);
        if (slot < slots)
            live[slot / 64] |= UINT64_C(1) << slot % 64;
    }
    bool grew = false;
    for (size_t word = 0; word < words; word++) {
        grew |= liveness->bits[at * words + word] != live[word];
        liveness->bits[at * words + word] = live[word];
    }
    return grew;
}

bool ges_find_liveness(const GesNode *nodes, size_t count, size_t slots, GesArena *arena,
                       GesLiveness *liveness)
{
    const size_t words = slots / 64 + 1;
    if (count * words > MOST_LIVE_WORDS)
        return false;
    *liveness = (GesLiveness){GES_ARENA_NEW(arena, uint64_t, (count + 1) * words), words};
    bool grew = true;
    for (unsigned sweep = 0; liveness->bits && grew && sweep < MOST_SWEEPS; sweep++) {
        grew = false;
        for (size_t at = count; at-- > 0;)
            grew |=
                update_liveness(liveness, &nodes[at], at, slots, &liveness->bits[count * words]);
    }
    return !grew;
}
