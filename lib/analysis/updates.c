/* `map | [key: value]` puts each value under its key, and the map on the right is never made. */
#include "analysis/rewrite.h"
#include "value/text.h"

enum { MOST_PUTS = 6 };

/* How many entries the node's map has, if they can be put one by one. Otherwise zero. */
static uint32_t entries_to_put(const GesAnalysis *analysis, const GesNode *node)
{
    if (ges_is_operation(node, GES_DO_one_entry))
        return 1;
    if (!ges_is_operation(node, GES_DO_map) || node->count - 2 > MOST_PUTS ||
        !ges_is_nothing(ges_constant_value(analysis, node->operands[node->count - 2])))
        return 0;
    const GesShape *shape =
        ges_pointer_of(ges_constant_value(analysis, node->operands[node->count - 1]));
    /* A put ignores the empty key, which would come first. */
    return shape->length && ges_text_size(shape->keys[0]) ? shape->length : 0;
}

/* The union that is the only reader of the node's map, or NULL. */
static const GesNode *union_after(const GesAnalysis *analysis, const GesGraph *graph,
                                  const GesLiveness *liveness, const GesNode *node)
{
    if (!entries_to_put(analysis, node) || node->jumps_on)
        return NULL;
    const GesNode *after = &graph->nodes[node->next.node];
    return ges_is_operation(after, GES_DO_union) && after->operands[0] != node->result &&
                   after->operands[1] == node->result &&
                   (after->result == node->result ||
                    !ges_is_live_after(liveness, after, node->result))
               ? after
               : NULL;
}

static void replace(GesRewrite *rewrite, size_t at, const void *liveness)
{
    GesAnalysis *analysis = rewrite->analysis;
    const GesNode *old = &rewrite->graph->nodes[at];
    const GesNode *after = union_after(analysis, rewrite->graph, liveness, old);
    const uint32_t count = after ? entries_to_put(analysis, old) : 0;
    const uint32_t unfinished = rewrite->graph->unit.slot_count - 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t operands[] = {i ? unfinished : after->operands[0], old->operands[0],
                               old->operands[1]};
        if (old->operation == GES_DO_map) {
            const GesShape *shape =
                ges_pointer_of(ges_constant_value(analysis, old->operands[count + 1]));
            operands[1] = ges_constant(analysis, ges_retain(shape->keys[i]));
            operands[2] = old->operands[i];
        }
        const bool last = i + 1 == count;
        GesNode *put = ges_append_operation(rewrite, GES_DO_put, last ? after->result : unfinished,
                                            operands, 3);
        if (last) {
            put->next = old->next;
            ges_absorb_edges(put, after);
        }
    }
}

void ges_merge_updates(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                       GesArena *scratch)
{
    for (size_t at = 0; at < graph->count; at++) {
        if (union_after(analysis, graph, liveness, &graph->nodes[at])) {
            graph->unit.slot_count++; /* for a map between two puts */
            ges_rewrite(analysis, graph, scratch, replace, liveness);
            return;
        }
    }
}
