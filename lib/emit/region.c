/* A run of pure nodes, with the branches between them, as one piece of typed C.
 *
 * Inside it integers, doubles and vectors are plain C locals, and parts of
 * containers are borrowed. It changes nothing until it leaves, so a failed
 * guard simply goes to the general code for the same nodes.
 *
 * One that begins at the head of a loop goes round by itself. A failed guard
 * then leaves as things were when the turn began, and so does the loop's end. */
#include <inttypes.h>

#include "emit/terms.h"

enum { LONGEST_REGION = 160 };

typedef struct GesRegion {
    GesEmitter *emitter;
    uint32_t first, end;
    GesPhrase fallback;
    bool loops, goes_round; /* it begins at the head of a loop, and has a way back there */
    bool turns;             /* it advances a cursor */
    bool reached[LONGEST_REGION], jumped_to[LONGEST_REGION];
    GesTerm terms[LONGEST_REGION];
    GesHeld before[LONGEST_REGION][GES_MOST_SLOTS];
    GesHeld after[GES_MOST_SLOTS]; /* the current node */
    GesHeld again[GES_MOST_SLOTS]; /* where the ways back to the head meet */
} GesRegion;

GesRegion *ges_new_region(GesArena *arena)
{
    return GES_ARENA_NEW(arena, GesRegion, 1);
}

static GesScene visit(GesRegion *region, uint32_t at)
{
    region->emitter->at = at;
    region->emitter->node = &region->emitter->flow->nodes[at];
    return (GesScene){region->emitter, region->before[at - region->first], region->fallback.text};
}

static void find_after(GesRegion *region)
{
    const GesEmitter *emitter = region->emitter;
    const uint32_t index = emitter->at - region->first;
    memcpy(region->after, region->before[index], emitter->unit->slot_count * sizeof(GesHeld));
    if (emitter->node->result != GES_NO_SLOT)
        region->after[emitter->node->result - emitter->unit->first_slot] =
            region->terms[index].result;
    if (emitter->node->action == GES_ACT_NEXT)
        region->after[ges_slot_of(emitter->node->operands[0]) - emitter->unit->first_slot] =
            (GesHeld){GES_BORROWED, GES_UNTYPED};
}

static bool stays_inside(const GesRegion *region, uint32_t target)
{
    return (target > region->emitter->at && target < region->end) ||
           (region->loops && target == region->first);
}

/* A source that has ended, or that is no source, is left to the general code. */
static bool jumps(const GesNode *node)
{
    return node->jump.node != GES_NO_NODE && node->action != GES_ACT_NEXT &&
           !(node->action == GES_ACT_OPERATE &&
             ges_operation(node->operation)->kinds == GES_KINDS_ITERATOR);
}

/* Where two ways meet. False if one has an unboxed vector, and the other probably has none. */
static bool meet(GesHeld *held, GesHeld other, bool at_head)
{
    if (held->holding == GES_AS_IT_WAS && other.holding == GES_AS_IT_WAS)
        return true;
    const GesType type = held->holding == GES_AS_IT_WAS   ? other.type
                         : other.holding == GES_AS_IT_WAS ? held->type
                                                          : ges_common_type(held->type, other.type);
    const bool untouched = held->holding == GES_AS_IT_WAS || other.holding == GES_AS_IT_WAS;
    const int unboxed = (held->holding == GES_UNBOXED) + (other.holding == GES_UNBOXED);
    if (!type.kind && (ges_is_unboxed_triple(*held) || ges_is_unboxed_triple(other)))
        return false;
    /* Boxing an integer costs nothing, so one is worth a guard only before a loop. */
    const bool worthwhile =
        type.kind && unboxed > (type.kind == GES_INTEGER && !(at_head && untouched));
    *held = (GesHeld){worthwhile ? GES_UNBOXED : GES_BORROWED, type};
    return true;
}

static void plan_edge(GesRegion *region, uint32_t target)
{
    const GesEmitter *emitter = region->emitter;
    if (!stays_inside(region, target))
        return;
    const bool at_head = target == region->first;
    GesHeld *there = at_head ? region->again : region->before[target - region->first];
    bool *reached = at_head ? &region->goes_round : &region->reached[target - region->first];
    for (uint32_t i = 0; i < emitter->unit->slot_count; i++) {
        if (!ges_is_live(&emitter->liveness, target, emitter->unit->first_slot + i))
            there[i] = (GesHeld){GES_AS_IT_WAS, GES_UNTYPED};
        else if (!*reached)
            there[i] = region->after[i];
        else if (!meet(&there[i], region->after[i], at_head))
            region->end = target;
    }
    *reached = true;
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

/* Whether nothing but the jump back to the head follows a node, and only follows that one. */
static bool ends_turn(const GesRegion *region, uint32_t at)
{
    const GesNode *after = &region->emitter->flow->nodes[at + 1];
    return region->loops && at + 1 < region->end && after->action == GES_ACT_PASS &&
           after->jump.node == region->first && !after->joins;
}

/* Returns whether the region does better than the general code would. */
static bool plan(GesRegion *region)
{
    const GesEmitter *emitter = region->emitter;
    unsigned gain = 0;
    memset(region->reached, 0, sizeof region->reached);
    memset(region->jumped_to, 0, sizeof region->jumped_to);
    region->reached[0] = true;
    region->goes_round = region->turns = false;
    for (uint32_t at = region->first; at < region->end; at++) {
        if (!region->reached[at - region->first])
            continue;
        const GesScene scene = visit(region, at);
        const GesTerm term = region->terms[at - region->first] = ges_plan_term(&scene);
        if (term.way == GES_NO_WAY || (term.way == GES_BY_APPENDING && !ends_turn(region, at))) {
            region->end = at;
            break;
        }
        region->turns |= term.way == GES_BY_TURN;
        gain += term.way == GES_BY_FORMULA ? 2 : term.way >= GES_BY_QUICK;
        find_after(region);
        plan_edge(region, emitter->node->next.node);
        if (jumps(emitter->node))
            plan_edge(region, emitter->node->jump.node);
    }
    return region->end > region->first && (region->loops ? region->goes_round : gain >= 2);
}

/* Plans a loop until what its turns begin with holds all that they end with. */
static bool plan_loop(GesRegion *region)
{
    enum { MOST_PLANS = 6 };
    const GesFlowUnit *unit = region->emitter->unit;
    for (unsigned plans = 0; plans < MOST_PLANS && plan(region); plans++) {
        bool settled = true;
        for (uint32_t i = 0; i < unit->slot_count; i++) {
            GesHeld *held = &region->before[0][i];
            const GesHeld was = *held;
            if (!meet(held, region->again[i], true))
                return false;
            settled &= memcmp(held, &was, sizeof was) == 0;
        }
        if (settled)
            return true;
    }
    return false;
}

/* The results are made references before the values that they may be borrowed from are dropped. */
static void commit(const GesRegion *region, uint32_t target)
{
    GesEmitter *emitter = region->emitter;
    const GesScene scene = {emitter, region->after, region->fallback.text};
    const uint32_t first = emitter->unit->first_slot;
    const uint32_t end = first + emitter->unit->slot_count;
    if (region->turns)
        ges_line(emitter, "context->loops = loops;");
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

/* From how things are held after the current node, to how `target` wants them. */
static void convert(const GesRegion *region, uint32_t target)
{
    const GesFlowUnit *unit = region->emitter->unit;
    const GesScene scene = {region->emitter, region->after, region->fallback.text};
    const GesHeld *wanted = region->before[target - region->first];
    for (uint32_t i = 0; i < unit->slot_count; i++)
        if (wanted[i].holding != GES_AS_IT_WAS)
            ges_emit_copy(&scene, unit->first_slot + i, wanted[i], unit->first_slot + i);
}

static void emit_edge(GesRegion *region, GesEdge edge, bool jumping)
{
    GesEmitter *emitter = region->emitter;
    if (!stays_inside(region, edge.node)) {
        ges_line(emitter, "{");
        commit(region, edge.node);
        ges_emit_goto(emitter, edge);
        ges_line(emitter, "}");
        return;
    }
    convert(region, edge.node);
    if (edge.cost)
        ges_line(emitter, "toll += %" PRId32 ";", edge.cost);
    if (edge.node == region->first && emitter->at > region->first &&
        region->terms[emitter->at - region->first - 1].way == GES_BY_APPENDING &&
        region->reached[emitter->at - region->first - 1])
        ges_line(emitter, "ges_list_put(builder, ges_retain(item));");
    if (edge.node == region->first)
        ges_line(emitter, "fuel += toll;");
    if (jumping)
        ges_line(emitter, "goto typed_%" PRIu32 ";", edge.node);
    region->jumped_to[edge.node - region->first] |= jumping && edge.node != region->first;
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
    if (jumps(node)) {
        ges_line(emitter, "if (%s) {", condition.text);
        emit_edge(region, node->jump, true);
        ges_line(emitter, "}");
    }
    emit_edge(region, node->next, false);
}

static void emit_nodes(GesRegion *region)
{
    for (uint32_t at = region->first; at < region->end; at++)
        if (region->reached[at - region->first])
            emit_node(region, at);
}

/* Keeps what a turn begins with, or goes back to that. */
static void emit_kept(const GesRegion *region, bool keeping)
{
    const GesFlowUnit *unit = region->emitter->unit;
    ges_line(region->emitter,
             keeping ? "const int64_t kept_loops = loops;" : "loops = kept_loops;");
    for (uint32_t i = 0; i < unit->slot_count; i++) {
        const GesPhrase local = ges_local_for(region->before[0][i], unit->first_slot + i);
        if (region->before[0][i].holding != GES_AS_IT_WAS && keeping)
            ges_line(region->emitter, "const __auto_type kept_%s = %s;", local.text, local.text);
        else if (region->before[0][i].holding != GES_AS_IT_WAS)
            ges_line(region->emitter, "%s = kept_%s;", local.text, local.text);
    }
}

static bool keeps_cursor(const GesRegion *region)
{
    const GesNode *nodes = region->emitter->flow->nodes;
    for (uint32_t at = region->first; at < region->end; at++)
        if (nodes[at].result == ges_slot_of(nodes[region->first].operands[0]))
            return false;
    return true;
}

static void emit_loop(GesRegion *region)
{
    GesEmitter *emitter = region->emitter;
    const GesScene scene = visit(region, region->first);
    ges_line(emitter, "{");
    memset(region->after, 0, sizeof region->after);
    convert(region, region->first);
    if ((region->terms[0].guarded = keeps_cursor(region)))
        ges_emit_cursor_guard(&scene);
    region->fallback = ges_phrase("back_%" PRIu32, region->first);
    ges_line(emitter, "GES_NATIVE_LABEL(typed_%" PRIu32 ");", region->first);
    ges_line(emitter, "toll = 0;");
    emit_kept(region, true);
    ges_emit_guard(&scene, ges_phrase("fuel >= 0"));
    emit_nodes(region);

    visit(region, region->first);
    ges_line(emitter, "GES_NATIVE_LABEL(%s);", region->fallback.text);
    ges_line(emitter, "toll = 0;");
    emit_kept(region, false);
    memcpy(region->after, region->before[0], sizeof region->after);
    commit(region, region->first);
    ges_line(emitter, "}");
}

uint32_t ges_emit_region(GesEmitter *emitter)
{
    GesRegion *region = emitter->region;
    const GesPhrase general = ges_phrase("general_%" PRIu32, emitter->at);
    region->emitter = emitter;
    region->first = emitter->at;
    region->end = farthest_end(emitter);
    region->fallback = general;
    region->loops = emitter->flow->nodes[emitter->at].action == GES_ACT_NEXT;
    memset(region->before[0], 0, sizeof region->before[0]);
    if (!(region->loops ? plan_loop : plan)(region))
        return 0;
    if (region->turns)
        ges_line(emitter, "loops = context->loops;");
    if (region->loops) {
        emit_loop(region);
    } else {
        ges_line(emitter, "toll = 0;");
        emit_nodes(region);
    }
    ges_line(emitter, "GES_NATIVE_LABEL(%s);", general.text);
    return region->end - region->first;
}
