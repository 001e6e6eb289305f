/* Writing a unit's graph out again, with some of its nodes replaced. */
#include "analysis/rewrite.h"

static GesNode *append(GesRewrite *rewrite, GesNode node)
{
    GesNode *nodes = ges_arena_grow(rewrite->scratch, rewrite->nodes, &rewrite->capacity,
                                    rewrite->count + 1, sizeof *nodes);
    if (nodes)
        rewrite->nodes = nodes;
    GesNode *place = nodes ? &nodes[rewrite->count++] : &rewrite->spare;
    *place = node;
    return place;
}

GesNode *ges_append_node(GesRewrite *rewrite, GesAction action, uint32_t result,
                         const uint32_t *operands, uint32_t count)
{
    uint32_t *copy = GES_ARENA_NEW(&rewrite->analysis->arena, uint32_t, count);
    for (uint32_t i = 0; copy && i < count; i++)
        copy[i] = operands[i];
    return append(rewrite, (GesNode){.action = (uint8_t)action,
                                     .address = rewrite->old->address,
                                     .depth = rewrite->old->depth,
                                     .registers = rewrite->old->registers,
                                     .result = result,
                                     .spent = GES_NO_SLOT,
                                     .count = count,
                                     .operands = copy,
                                     .next = {GES_NEW_NODE | (uint32_t)(rewrite->count + 1), 0},
                                     .jump = {GES_NO_NODE, 0}});
}

GesNode *ges_append_operation(GesRewrite *rewrite, GesOperationId id, uint32_t result,
                              const uint32_t *operands, uint32_t count)
{
    GesNode *node = ges_append_node(rewrite, GES_ACT_OPERATE, result, operands, count);
    node->operation = (uint8_t)id;
    return node;
}

void ges_append_move(GesRewrite *rewrite, uint32_t result, uint32_t operand)
{
    ges_append_node(rewrite, GES_ACT_MOVE, result, &operand, 1);
}

void ges_go_on(GesRewrite *rewrite)
{
    if (!rewrite->scratch->failed)
        rewrite->nodes[rewrite->count - 1].next = rewrite->old->next;
}

static void redirect(GesEdge *edge, const uint32_t *entrances)
{
    if (edge->node != GES_NO_NODE)
        edge->node = edge->node & GES_NEW_NODE ? edge->node & ~GES_NEW_NODE : entrances[edge->node];
}

/* Nodes that cannot be reached are left out. */
void ges_rewrite(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch, GesReplacer *replace,
                 const void *pass)
{
    GesRewrite rewrite = {.analysis = analysis, .graph = graph, .scratch = scratch};
    uint32_t *entrances = GES_ARENA_NEW(scratch, uint32_t, graph->count);
    for (size_t at = 0; entrances && at < graph->count; at++) {
        const size_t first = rewrite.count;
        if (!graph->predecessors[at])
            continue;
        rewrite.old = &graph->nodes[at];
        rewrite.entrance = (uint32_t)first;
        replace(&rewrite, at, pass);
        if (rewrite.count == first)
            append(&rewrite, *rewrite.old);
        entrances[at] = rewrite.entrance;
    }
    GesNode *nodes = rewrite.count > graph->capacity
                         ? GES_ARENA_NEW(&analysis->arena, GesNode, rewrite.count)
                         : graph->nodes;
    if (scratch->failed || ges_analysis_failed(analysis))
        return;
    for (size_t at = 0; at < rewrite.count; at++) {
        nodes[at] = rewrite.nodes[at];
        redirect(&nodes[at].next, entrances);
        redirect(&nodes[at].jump, entrances);
    }
    graph->capacity = nodes == graph->nodes ? graph->capacity : rewrite.count;
    graph->nodes = nodes;
    graph->count = rewrite.count;
    graph->predecessors = NULL;
}
