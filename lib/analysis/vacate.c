/* Finds updates of a field that is never read again, as in [items: a.items + x, sum: a.sum + x].
 * The map can give the field up first, and the update is then made in place. */
#include "analysis/vacate.h"

#include "value/equality.h"

enum { FARTHEST_SOURCE = 16, MOST_VISITS = 96 };

typedef struct Search {
    const GesFlow *flow;
    uint32_t holder;
    GesValue name;
    unsigned visits;
} Search;

static bool reads_another_member(const Search *search, const GesNode *node)
{
    const GesValue *name = ges_member_name(search->flow, node);
    return name && !ges_same_text(ges_rekind(*name, GES_TEXT), search->name);
}

static bool is_unread_from(Search *search, uint32_t at)
{
    for (; search->visits++ < MOST_VISITS; at++) {
        const GesNode *node = &search->flow->nodes[at];
        bool ends = false;
        for (uint32_t i = 0; i < ges_read_count(node); i++) {
            if (ges_slot_of(node->operands[i]) != search->holder)
                continue;
            if (!reads_another_member(search, node))
                return false;
            ends = node->operands[i] & GES_DIES;
        }
        if (ends || node->result == search->holder)
            return true;
        if (node->jump.node != GES_NO_NODE && !is_unread_from(search, node->jump.node))
            return false;
        if (node->next.node == GES_NO_NODE)
            return true;
    }
    return false;
}

static const GesNode *source_of(const GesFlow *flow, uint32_t first, uint32_t at)
{
    const uint32_t operand = ges_slot_of(flow->nodes[at].operands[0]);
    for (uint32_t back = 1; back <= at - first && back <= FARTHEST_SOURCE; back++)
        if (flow->nodes[at - back].result == operand)
            return &flow->nodes[at - back];
    return NULL;
}

void ges_find_vacated_fields(GesFlow *flow, const GesFlowUnit *unit)
{
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++) {
        GesNode *node = &flow->nodes[at];
        if (node->action != GES_ACT_OPERATE || node->spent != GES_NO_SLOT ||
            !ges_updates(node->operation) || !(node->operands[0] & GES_DIES))
            continue;
        const GesNode *source = source_of(flow, unit->first_node, at);
        const GesValue *name = source ? ges_member_name(flow, source) : NULL;
        if (!name || source->operands[1] & GES_DIES || ges_flow_constant(flow, source->operands[1]))
            continue;
        Search search = {flow, source->operands[1], ges_rekind(*name, GES_TEXT), 0};
        if (is_unread_from(&search, at)) {
            node->spent = search.holder;
            node->detail = source->operands[0];
            node->vacates = true;
        }
    }
}
