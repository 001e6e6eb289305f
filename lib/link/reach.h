/* Which handlers can run: those to which a chain of messages leads. */
#ifndef GES_LINK_REACH_H
#define GES_LINK_REACH_H

#include "link/graph.h"

/* How a node's receivers have been reached. Tags reach all that their absence does. */
typedef enum GesArrival { GES_ARRIVAL_NONE, GES_ARRIVAL_UNTAGGED, GES_ARRIVAL_TAGGED } GesArrival;

typedef struct GesReach {
    const GesGraph *graph;
    bool *live;          /* by actor */
    GesArrival *reached; /* by node */
    const GesActor **pending;
    size_t pending_count;
} GesReach;

/* Starts from the host, the initializations and the code that no message starts. */
bool ges_reach_find(GesReach *reach, const GesGraph *graph, GesArena *arena);
/* Goes on as if this actor could run too. */
void ges_reach_assume(GesReach *reach, const GesActor *actor);

static inline bool ges_reach_is_live(const GesReach *reach, const GesActor *actor)
{
    return reach->live[actor - reach->graph->actors];
}

#endif
