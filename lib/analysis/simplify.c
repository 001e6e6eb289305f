/* What liveness allows: dropping dead moves, merging a node with the next, and marking last uses.
 *
 * A merge changes only the earlier node and its edge, so other ways into the later one still work.
 */
#include "analysis/unit.h"

static bool writes_live_slot(const GesLiveness *liveness, const GesNode *node)
{
    for (uint32_t i = 0; i < ges_write_count(node); i++)
        if (ges_is_live_after(liveness, node, ges_written_slot(node, i)))
            return true;
    return false;
}

/* Only these have steps that jump on their result. */
static bool may_jump(const GesNode *node)
{
    return node->action == GES_ACT_OPERATE && !(ges_operation(node->operation)->kinds &
                                                ~(GES_KINDS_TRUTH | GES_KIND_BIT(GES_ITERATOR)));
}

/* A result that is copied, and then tested for the last time, can go straight to the copy. */
static bool merge_copy_and_test(const GesGraph *graph, GesNode *node, const GesNode *copy,
                                const GesLiveness *liveness)
{
    const GesNode *test = &graph->nodes[copy->next.node];
    if (!may_jump(node) || test <= node || test->action != GES_ACT_TEST ||
        test->operands[0] != node->result || ges_is_live_after(liveness, test, node->result))
        return false;
    node->result = copy->result;
    ges_absorb_edges(node, copy);
    ges_absorb_edges(node, test);
    return true;
}

/* `after` reads the result of `node` as its first operand. */
static bool merge(const GesGraph *graph, GesNode *node, const GesNode *after,
                  const GesLiveness *liveness)
{
    const bool last_use =
        after->result == node->result || !ges_is_live_after(liveness, after, node->result);
    if (after->action == GES_ACT_TEST && may_jump(node)) {
        ges_absorb_edges(node, after);
        return true;
    }
    if (!last_use)
        return after->action == GES_ACT_MOVE && merge_copy_and_test(graph, node, after, liveness);
    if (ges_is_operation(node, GES_DO_map) && ges_is_operation(after, GES_DO_record))
        node->operands[node->count - 2] = after->operands[1];
    else if (ges_is_operation(node, GES_DO_range) && ges_is_operation(after, GES_DO_iterate))
        node->operation = GES_DO_iterate_range;
    else if (after->action != GES_ACT_MOVE)
        return false;
    node->result = after->result;
    ges_absorb_edges(node, after);
    return true;
}

/* `a and a` has the truth of `a`, so it can do the jumping of a test of that. */
static bool tests_same_truth(const GesNode *node, const GesNode *test)
{
    return (ges_is_operation(node, GES_DO_and) || ges_is_operation(node, GES_DO_or)) &&
           test->action == GES_ACT_TEST && node->operands[0] == test->operands[0] &&
           node->operands[1] == test->operands[0] && node->result != test->operands[0] &&
           !(test->jumps_on & GES_ON_UNKNOWN) == !(test->jumps_on & GES_ON_NOTHING);
}

/* Source `a * b` tests for a list, and goes to a Cartesian product or a multiplication. The
 * multiplication can do both, and only the cost differs. */
static void merge_product(const GesAnalysis *analysis, const GesGraph *graph, GesNode *test)
{
    if (!ges_is_operation(test, GES_DO_check_kinds) || test->result != GES_NO_SLOT ||
        test->jumps_on != GES_ON_FALSE || test->next.cost != test->jump.cost ||
        ges_constant_value(analysis, test->operands[1]).bits != GES_KIND_BIT(GES_LIST))
        return;
    const GesNode *pairs = &graph->nodes[test->next.node];
    GesNode *product = &graph->nodes[test->jump.node];
    const int32_t toll = pairs->next.cost - product->next.cost;
    if (!ges_is_operation(pairs, GES_DO_cartesian) || !ges_is_operation(product, GES_DO_multiply) ||
        graph->predecessors[test->jump.node] != 1 || product->flags & GES_NODE_NUMERIC ||
        product->list_toll || pairs->operands[0] != test->operands[0] ||
        memcmp(pairs->operands, product->operands, 2 * sizeof *pairs->operands) != 0 ||
        pairs->result != product->result || pairs->next.node != product->next.node || toll != 1)
        return;
    product->list_toll = (uint8_t)toll;
    product->address = pairs->address;
    test->next = test->jump;
    ges_make_pass(test);
}

void ges_merge_products(const GesAnalysis *analysis, GesGraph *graph)
{
    for (size_t at = 0; at < graph->count; at++)
        merge_product(analysis, graph, &graph->nodes[at]);
}

void ges_simplify(GesGraph *graph, const GesLiveness *liveness)
{
    for (size_t at = 0; at < graph->count; at++) {
        GesNode *node = &graph->nodes[at];
        if ((node->action == GES_ACT_MOVE || node->action == GES_ACT_CLEAR ||
             ges_is_operation(node, GES_DO_entry_key)) &&
            !writes_live_slot(liveness, node))
            ges_make_pass(node);
        else if (node->jumps_on && !writes_live_slot(liveness, node))
            node->result = GES_NO_SLOT;

        for (unsigned merges = 0; merges < 4 && node->result != GES_NO_SLOT &&
                                  node->action != GES_ACT_CLEAR && node->jump.node == GES_NO_NODE;
             merges++) {
            const GesNode *after = &graph->nodes[node->next.node];
            if (after > node && tests_same_truth(node, after))
                ges_absorb_edges(node, after);
            /* Only a later node is still as the liveness describes it. */
            else if (after <= node || after->count == 0 || after->operands[0] != node->result ||
                     !merge(graph, node, after, liveness))
                break;
        }
    }
}

/* If the operand was just read out of a value that is now dead, that value still holds it. */
static uint32_t find_spent(const GesGraph *graph, size_t at, const GesLiveness *liveness)
{
    const uint32_t operand = ges_slot_of(graph->nodes[at].operands[0]);
    for (size_t back = 1; back <= at && back <= 16; back++) {
        const GesNode *source = &graph->nodes[at - back];
        if (source->result != operand)
            continue;
        const bool member = ges_is_operation(source, GES_DO_property);
        const uint32_t holder = member || ges_is_operation(source, GES_DO_default)
                                    ? ges_slot_of(source->operands[member])
                                    : GES_CONSTANT;
        return holder & GES_CONSTANT || ges_is_live(liveness, (uint32_t)at, holder) ? GES_NO_SLOT
                                                                                    : holder;
    }
    return GES_NO_SLOT;
}

void ges_mark_last_uses(GesGraph *graph, const GesLiveness *liveness)
{
    enum { MOST_MARKED = 64 };
    for (size_t at = 0; at < graph->count; at++) {
        GesNode *node = &graph->nodes[at];
        const uint32_t count = ges_read_count(node) <= MOST_MARKED ? ges_read_count(node) : 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = node->operands[i];
            uint32_t uses = 0;
            for (uint32_t other = 0; other < count; other++)
                uses += node->operands[other] == slot;
            if (!(slot & GES_CONSTANT) && uses == 1 &&
                (slot == node->result || !ges_is_live_after(liveness, node, slot)))
                node->operands[i] |= GES_DIES;
        }
        if (node->action == GES_ACT_OPERATE && ges_updates(node->operation) &&
            node->operands[0] & GES_DIES)
            node->spent = find_spent(graph, at, liveness);
    }
}
