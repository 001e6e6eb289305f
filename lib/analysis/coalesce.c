/* A value that is made, and later only moved or cast, is made in the slot where it ends up. */
#include "analysis/unit.h"

enum { FARTHEST_SOURCE = 48 };

/* The node that wrote the operand of node `at`, if nothing between them minds the change. */
static GesNode *source_of(const GesGraph *graph, size_t at, const GesLiveness *liveness)
{
    const uint32_t from = graph->nodes[at].operands[0];
    const uint32_t to = graph->nodes[at].result;
    for (size_t later = at, back = 1; back <= at && back <= FARTHEST_SOURCE; back++) {
        GesNode *node = &graph->nodes[at - back];
        if (!graph->predecessors[at - back])
            continue;
        if (graph->predecessors[later] != 1 || node->next.node != later ||
            ges_is_live(liveness, node->jump.node, from) ||
            ges_is_live(liveness, node->jump.node, to))
            return NULL;
        if (node->result == from)
            return node->action == GES_ACT_OPERATE || node->action == GES_ACT_MOVE ? node : NULL;
        if (ges_touches(node, from) || ges_touches(node, to))
            return NULL;
        later = at - back;
    }
    return NULL;
}

void ges_coalesce(GesGraph *graph, const GesLiveness *liveness)
{
    for (size_t at = 0; at < graph->count; at++) {
        GesNode *node = &graph->nodes[at];
        const bool casts = node->action == GES_ACT_OPERATE && !node->jumps_on &&
                           ges_kinds_passed_by((GesOperationId)node->operation);
        if ((node->action != GES_ACT_MOVE && !casts) || node->operands[0] & GES_CONSTANT ||
            ges_is_live_after(liveness, node, node->operands[0]))
            continue;
        GesNode *source = source_of(graph, at, liveness);
        if (!source)
            continue;
        source->result = node->operands[0] = node->result;
        if (!casts)
            ges_make_pass(node);
    }
}
