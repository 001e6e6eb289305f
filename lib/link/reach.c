/* Follows sends to handlers, visiting each handler once and each node at most twice. */
#include "link/reach.h"

#include <string.h>

#include "link/signature.h"

static void wake(GesReach *reach, const GesActor *actor)
{
    if (!actor || ges_reach_is_live(reach, actor))
        return;
    reach->live[actor - reach->graph->actors] = true;
    reach->pending[reach->pending_count++] = actor;
}

static void arrive(GesReach *reach, const GesNode *node, GesArrival arrival)
{
    if (!node || reach->reached[node - reach->graph->nodes] >= arrival)
        return;
    reach->reached[node - reach->graph->nodes] = arrival;
    for (size_t i = 0; i < node->receiver_count; i++)
        if (!node->ends[i].tagged || arrival == GES_ARRIVAL_TAGGED)
            wake(reach, node->ends[i].actor);
}

static void follow(GesReach *reach, const GesEnd *send)
{
    const GesNode *node = send->node, *end = reach->graph->nodes + reach->graph->node_count;
    GesArrival arrival = send->tagged ? GES_ARRIVAL_TAGGED : GES_ARRIVAL_UNTAGGED;
    arrive(reach, node, arrival);
    arrive(reach, node->by_name, arrival);
    /* A host that sends a bare name may send it with any labels. */
    for (const GesNode *other = node + 1; other < end && other->by_name == node; other++)
        arrive(reach, other, arrival);
}

void ges_reach_assume(GesReach *reach, const GesActor *actor)
{
    wake(reach, actor);
    while (reach->pending_count > 0)
        for (const GesEnd *send = reach->pending[--reach->pending_count]->sends; send;
             send = send->next_send)
            follow(reach, send);
}

static bool needs_no_message(const GesGraph *graph, const GesActor *actor)
{
    const GesProgramData *data = ges_program_data(graph->bundle->programs[actor->program]);
    return !ges_is_handler(actor->binding) || ges_is_initialization(data, actor->binding) ||
           strcmp(actor->signature, GES_FALLBACK) == 0;
}

bool ges_reach_find(GesReach *reach, const GesGraph *graph, GesArena *arena)
{
    *reach = (GesReach){.graph = graph,
                        .live = GES_ARENA_NEW(arena, bool, graph->actor_count + 1),
                        .reached = GES_ARENA_NEW(arena, GesArrival, graph->node_count + 1),
                        .pending = GES_ARENA_NEW(arena, const GesActor *, graph->actor_count + 1)};
    if (arena->failed)
        return false;
    for (size_t i = 0; i < graph->actor_count; i++)
        if (graph->dynamic_count > 0 || needs_no_message(graph, &graph->actors[i]))
            wake(reach, &graph->actors[i]);
    for (size_t i = graph->dynamic_count; i < graph->end_count; i++)
        if (graph->ends[i].kind != GES_END_RECEIVE && !graph->ends[i].actor)
            follow(reach, &graph->ends[i]);
    ges_reach_assume(reach, NULL);
    return true;
}
