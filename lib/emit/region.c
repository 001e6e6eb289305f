/* A run of pure nodes, with the branches between them, as one piece of typed C.
 *
 * Inside it integers, doubles and vectors are plain C locals, and parts of
 * containers are borrowed. It changes nothing until it leaves, so a failed
 * guard simply goes to the general code for the same nodes. */
#include <inttypes.h>

#include "emit/terms.h"

enum { LONGEST_REGION = 160 };

typedef struct GesRegion {
    GesEmitter *emitter;
    uint32_t first, end;
    bool reached[LONGEST_REGION], jumped_to[LONGEST_REGION];
    GesTerm terms[LONGEST_REGION];
    GesHeld before[LONGEST_REGION][GES_MOST_SLOTS];
    GesHeld after[GES_MOST_SLOTS]; /* the current node */
} GesRegion;

GesRegion *ges_new_region(GesArena *arena)
{
    return GES_ARENA_NEW(arena, GesRegion, 1);
}

static GesScene visit(GesRegion *region, uint32_t at)
{
    region->emitter->at = at;
    region->emitter->node = &region->emitter->flow->nodes[at];
    return (GesScene){region->emitter, region->before[at - region->first], region->first};
}

static void find_after(GesRegion *region)
{
    const GesEmitter *emitter = region->emitter;
    const uint32_t index = emitter->at - region->first;
    memcpy(region->after, region->before[index], emitter->unit->slot_count * sizeof(GesHeld));
    if (emitter->node->result != GES_NO_SLOT)
        region->after[emitter->node->result - emitter->unit->first_slot] =
            region->terms[index].result;
}

static bool stays_inside(const GesRegion *region, uint32_t target)
{
    return target > region->emitter->at && target < region->end;
}

/* Where two ways meet. False if one has an unboxed vector, and the other probably has none. */
static bool meet(GesHeld *held, GesHeld other)
{
    if (held->holding == GES_AS_IT_WAS && other.holding == GES_AS_IT_WAS)
        return true;
    const GesType type = held->holding == GES_AS_IT_WAS   ? other.type
                         : other.holding == GES_AS_IT_WAS ? held->type
                                                          : ges_common_type(held->type, other.type);
    const int unboxed = (held->holding == GES_UNBOXED) + (other.holding == GES_UNBOXED);
    if (!type.kind && (ges_is_unboxed_triple(*held) || ges_is_unboxed_triple(other)))
        return false;
    const bool worthwhile = type.kind && unboxed > (type.kind == GES_INTEGER);
    *held = (GesHeld){worthwhile ? GES_UNBOXED : GES_BORROWED, type};
    return true;
}

static void plan_edge(GesRegion *region, uint32_t target)
{
    const GesEmitter *emitter = region->emitter;
    if (!stays_inside(region, target))
        return;
    const uint32_t index = target - region->first;
    for (uint32_t i = 0; i < emitter->unit->slot_count; i++) {
        if (!ges_is_live(&emitter->liveness, target, emitter->unit->first_slot + i))
            region->before[index][i] = (GesHeld){GES_AS_IT_WAS, GES_UNTYPED};
        else if (!region->reached[index])
            region->before[index][i] = region->after[i];
        else if (!meet(&region->before[index][i], region->after[i]))
            region->end = target;
    }
    region->reached[index] = true;
}

/* A region ends where anything else comes in, so that another can begin there. */
static uint32_t farthest_end(const GesEmitter *emitter)
{
    const GesFlowUnit *unit = emitter->unit;
    const GesNode *nodes = emitter->flow->nodes;
    uint32_t end = emitter->at + 1;
    while (end < unit->first_node + unit->node_count && end < emitter->at + LONGEST_REGION &&
           !nodes[end].entry)
        end++;
    for (uint32_t at = unit->first_node; at < emitter->at; at++)
        if (nodes[at].jump.node > emitter->at && nodes[at].jump.node < end)
            end = nodes[at].jump.node;
    return end;
}

/* Returns whether the region does better than the general code would. */
static bool plan(GesRegion *region)
{
    const GesEmitter *emitter = region->emitter;
    unsigned gain = 0;
    memset(region->reached, 0, sizeof region->reached);
    memset(region->jumped_to, 0, sizeof region->jumped_to);
    memset(region->before[0], 0, sizeof region->before[0]);
    region->reached[0] = true;
    for (uint32_t at = region->first; at < region->end; at++) {
        if (!region->reached[at - region->first])
            continue;
        const GesScene scene = visit(region, at);
        const GesTerm term = region->terms[at - region->first] = ges_plan_term(&scene);
        if (term.way == GES_NO_WAY) {
            region->end = at;
            break;
        }
        gain += term.way == GES_BY_FORMULA ? 2 : term.way >= GES_BY_QUICK;
        find_after(region);
        plan_edge(region, emitter->node->next.node);
        plan_edge(region, emitter->node->jump.node);
    }
    return gain >= 2;
}

/* The results are made references before the values that they may be borrowed from are dropped. */
static void commit(const GesRegion *region, uint32_t target)
{
    GesEmitter *emitter = region->emitter;
    const GesScene scene = {emitter, region->after, region->first};
    const uint32_t first = emitter->unit->first_slot;
    const uint32_t end = first + emitter->unit->slot_count;
    ges_line(emitter, "fuel += toll;");
    for (uint32_t slot = first; slot < end; slot++) {
        const GesHeld held = region->after[slot - first];
        if (held.holding == GES_AS_IT_WAS || !ges_is_live(&emitter->liveness, target, slot))
            continue;
        if (ges_is_unboxed_triple(held))
            ges_line(emitter,
                     "GES_NATIVE_SPATIAL(r%" PRIu32 ", %u, %u, t%" PRIu32 ", %" PRIu32 ");", slot,
                     held.type.kind, held.type.unit, slot, emitter->at);
        else
            ges_line(emitter, "const GesValue r%" PRIu32 " = %s(%s);", slot,
                     held.holding == GES_BORROWED ? "ges_retain" : "",
                     ges_boxed(&scene, slot).text);
    }
    for (uint32_t slot = first; slot < end; slot++) {
        const bool written = region->after[slot - first].holding != GES_AS_IT_WAS;
        const bool needed = ges_is_live(&emitter->liveness, target, slot);
        if (ges_is_live(&emitter->liveness, region->first, slot) && (written || !needed))
            ges_line(emitter, "ges_drop(context, v%" PRIu32 ");", slot);
        if (written && needed)
            ges_line(emitter, "v%" PRIu32 " = r%" PRIu32 ";", slot, slot);
    }
}

static void emit_edge(GesRegion *region, GesEdge edge, bool jumps)
{
    GesEmitter *emitter = region->emitter;
    if (!stays_inside(region, edge.node)) {
        ges_line(emitter, "{");
        commit(region, edge.node);
        ges_emit_goto(emitter, edge);
        ges_line(emitter, "}");
        return;
    }
    const GesScene scene = {emitter, region->after, region->first};
    const GesHeld *wanted = region->before[edge.node - region->first];
    for (uint32_t i = 0; i < emitter->unit->slot_count; i++)
        if (wanted[i].holding != GES_AS_IT_WAS)
            ges_emit_copy(&scene, emitter->unit->first_slot + i, wanted[i],
                          emitter->unit->first_slot + i);
    if (edge.cost)
        ges_line(emitter, "toll += %" PRId32 ";", edge.cost);
    if (jumps)
        ges_line(emitter, "goto typed_%" PRIu32 ";", edge.node);
    region->jumped_to[edge.node - region->first] |= jumps;
}

static void emit_node(GesRegion *region, uint32_t at)
{
    GesEmitter *emitter = region->emitter;
    const GesScene scene = visit(region, at);
    const GesNode *node = emitter->node;
    if (region->jumped_to[at - region->first])
        ges_line(emitter, "GES_NATIVE_LABEL(typed_%" PRIu32 ");", at);
    const GesPhrase condition = ges_emit_term(&scene, &region->terms[at - region->first]);
    find_after(region);
    if (node->next.node == GES_NO_NODE) {
        emit_edge(region, node->jump, true);
        return;
    }
    if (node->jump.node != GES_NO_NODE) {
        ges_line(emitter, "if (%s) {", condition.text);
        emit_edge(region, node->jump, true);
        ges_line(emitter, "}");
    }
    emit_edge(region, node->next, false);
}

uint32_t ges_emit_region(GesEmitter *emitter)
{
    GesRegion *region = emitter->region;
    region->emitter = emitter;
    region->first = emitter->at;
    region->end = farthest_end(emitter);
    if (!plan(region))
        return 0;
    ges_line(emitter, "toll = 0;");
    for (uint32_t at = region->first; at < region->end; at++)
        if (region->reached[at - region->first])
            emit_node(region, at);
    ges_line(emitter, "GES_NATIVE_LABEL(general_%" PRIu32 ");", region->first);
    return region->end - region->first;
}
