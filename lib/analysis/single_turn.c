/* `[x][:map k by key => value]` is how a script makes a map with one computed key. Its loop has one
 * turn, and needs no list, iterator or builder. */
#include "analysis/unit.h"
#include "support/memory.h"

enum { LONGEST_BODY = 256 };

typedef struct Loop {
    GesNode *list, *iterate, *builder, *head, *add, *close, *finish;
} Loop;

/* The node at the end of an edge, if nothing else leads there and it comes later. */
static GesNode *only_after(const GesGraph *graph, const GesNode *node, GesEdge edge)
{
    return node && edge.node != GES_NO_NODE && graph->predecessors[edge.node] == 1 &&
                   &graph->nodes[edge.node] > node
               ? &graph->nodes[edge.node]
               : NULL;
}

static GesNode *following(const GesGraph *graph, const GesNode *node)
{
    return node ? only_after(graph, node, node->next) : NULL;
}

static bool holds(const GesNode *node, GesAction action, const GesNode *maker)
{
    return node && node->action == action && node->operands[0] == maker->result;
}

/* The body's last node, if the body can be entered only from the head and left only from there. */
static GesNode *end_of_body(const GesGraph *graph, const Loop *loop)
{
    const uint32_t head = (uint32_t)(loop->head - graph->nodes);
    uint32_t farthest = loop->head->next.node;
    int64_t open_edges = 1;
    for (uint32_t at = head + 1; farthest > head && at < graph->count && at - head < LONGEST_BODY;
         at++) {
        GesNode *node = &graph->nodes[at];
        if (!graph->predecessors[at])
            continue;
        open_edges -= graph->predecessors[at];
        if (node->next.node == head)
            return open_edges == 0 && at == farthest ? node : NULL;
        if (ges_touches(node, loop->iterate->result) || ges_touches(node, loop->builder->result) ||
            node->next.node <= head || node->jump.node <= head || node->next.node == GES_NO_NODE)
            return NULL;
        open_edges += 1 + (node->jump.node != GES_NO_NODE);
        farthest = node->next.node > farthest ? node->next.node : farthest;
        if (node->jump.node != GES_NO_NODE && node->jump.node > farthest)
            farthest = node->jump.node;
    }
    return NULL;
}

static bool find_loop(const GesAnalysis *analysis, const GesGraph *graph, Loop *loop)
{
    loop->iterate = following(graph, loop->list);
    loop->builder = following(graph, loop->iterate);
    if (!loop->builder || !ges_is_operation(loop->iterate, GES_DO_iterate) ||
        loop->iterate->operands[0] != loop->list->result ||
        loop->iterate->jumps_on & ~GES_ON_NOTHING ||
        !ges_is_operation(loop->builder, GES_DO_builder) ||
        ges_constant_value(analysis, loop->builder->operands[0]).bits != GES_MAP_BUILDER ||
        graph->predecessors[loop->builder->next.node] != 2)
        return false;
    loop->head = &graph->nodes[loop->builder->next.node];
    if (loop->head < loop->builder || !holds(loop->head, GES_ACT_NEXT, loop->iterate))
        return false;
    loop->add = end_of_body(graph, loop);
    loop->close = only_after(graph, loop->add, loop->head->jump);
    loop->finish = following(graph, loop->close);
    return holds(loop->add, GES_ACT_ADD, loop->builder) && loop->add->detail == GES_MAP_BUILDER &&
           holds(loop->close, GES_ACT_CLOSE, loop->iterate) &&
           holds(loop->finish, GES_ACT_FINISH, loop->builder) &&
           loop->finish->detail == GES_MAP_BUILDER;
}

/* Whether anything reads what will no longer be written. */
static bool is_observed(const Loop *loop, const GesLiveness *liveness)
{
    const uint32_t iterator = loop->iterate->result;
    const uint32_t builder = loop->builder->result;
    const uint32_t gone[] = {iterator, builder, loop->head->result};
    for (size_t i = 0; i < GES_COUNT_OF(gone); i++)
        if (gone[i] != loop->finish->result && ges_is_live_after(liveness, loop->finish, gone[i]))
            return true;
    for (uint32_t i = 1; i < loop->add->count; i++)
        if (loop->add->operands[i] == iterator || loop->add->operands[i] == builder)
            return true;
    return iterator == builder || loop->head->result == iterator || loop->head->result == builder ||
           (loop->list->result != iterator &&
            ges_is_live(liveness, loop->iterate->next.node, loop->list->result));
}

static void straighten(const Loop *loop)
{
    GesNode *head = loop->head;
    GesNode *add = loop->add;
    add->next = (GesEdge){head->jump.node, add->next.cost + head->jump.cost};
    add->action = head->action = GES_ACT_OPERATE;
    add->operation = GES_DO_one_entry;
    add->operands++;
    add->count--;
    add->result = loop->finish->result;
    head->operation = GES_DO_one_turn;
    head->operands[0] = loop->list->operands[0];
    head->jump.node = GES_NO_NODE;
    GesNode *const idle[] = {loop->list, loop->iterate, loop->builder, loop->close, loop->finish};
    for (size_t i = 0; i < GES_COUNT_OF(idle); i++)
        ges_make_pass(idle[i]);
}

void ges_straighten_single_turns(const GesAnalysis *analysis, GesGraph *graph,
                                 const GesLiveness *liveness)
{
    for (size_t at = graph->count; at-- > 0;) {
        Loop loop = {.list = &graph->nodes[at]};
        if (ges_is_operation(loop.list, GES_DO_list) && loop.list->count == 1 &&
            find_loop(analysis, graph, &loop) && !is_observed(&loop, liveness))
            straighten(&loop);
    }
}
