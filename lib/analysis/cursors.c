/* An iterator that is only advanced and closed becomes a cursor, which needs no memory.
 *
 * One in lockstep becomes a cursor for each source, and a Cartesian one becomes nested loops. One
 * over a map's entries gives each key and value, and the map of the two may then dissolve. */
#include "analysis/rewrite.h"
#include "value/map.h"

enum { MOST_SOURCES = 4 };

typedef enum Form { PLAIN, ENTRIES, ENTRY_LIST, LOCKSTEP, CARTESIAN } Form;

typedef struct Loop {
    Form form;
    uint32_t sources;
    uint32_t slots; /* the first of its new ones */
} Loop;

/* Each source of a compound loop has these new slots. */
enum { CURSOR, SOURCE, ITEM, SLOTS_OF_SOURCE };

typedef struct Search {
    GesAnalysis *analysis;
    GesGraph *graph;
    const GesLiveness *liveness;
    const Loop **loops; /* for each node that makes, advances or closes the iterator of one */
    uint32_t *visitors; /* for each node, the last maker whose iterator was followed to it */
    uint32_t *reached;
} Search;

static uint32_t slot_for(const Loop *loop, uint32_t source, uint32_t which)
{
    return loop->slots + source * SLOTS_OF_SOURCE + which;
}

static bool suits(const Search *search, const Loop *loop, const GesNode *node, uint32_t iterator)
{
    if (node->count == 0 || node->operands[0] != iterator || node->result == iterator)
        return false;
    if (node->action == GES_ACT_CLOSE)
        return true;
    const bool whole = loop->form == PLAIN || loop->form == ENTRY_LIST;
    if (whole ? node->action != GES_ACT_NEXT
              : node->action != GES_ACT_UNPACK || node->count != 1 + loop->sources)
        return false;
    for (uint32_t i = 0; loop->form != PLAIN && i < ges_write_count(node); i++) {
        const uint32_t slot = ges_written_slot(node, i);
        if (slot == iterator || ges_is_live(search->liveness, node->jump.node, slot))
            return false;
    }
    return true;
}

/* Gives `loop` to every use of a node's iterator, unless one does not suit it or can meet another.
 */
static bool claim_uses(const Search *search, uint32_t maker, const Loop *loop)
{
    const GesGraph *graph = search->graph;
    const uint32_t iterator = graph->nodes[maker].result;
    size_t count = 1;
    int64_t other_ways_in = 0;
    search->reached[0] = maker;
    for (size_t i = 0; i < count; i++) {
        const GesNode *node = &graph->nodes[search->reached[i]];
        const uint32_t targets[] = {node->next.node, node->jump.node};
        search->analysis->effort_left -= 4 + node->count;
        if (i > 0 && ges_touches(node, iterator) && !suits(search, loop, node, iterator))
            return false;
        for (size_t way = 0; way < 2; way++) {
            if (!ges_is_live(search->liveness, targets[way], iterator))
                continue;
            other_ways_in--;
            if (search->visitors[targets[way]] == maker)
                continue;
            search->visitors[targets[way]] = maker;
            other_ways_in += graph->predecessors[targets[way]];
            search->reached[count++] = targets[way];
        }
    }
    for (size_t i = 0; other_ways_in == 0 && loop->form != PLAIN && i < count; i++)
        if (ges_touches(&graph->nodes[search->reached[i]], iterator))
            search->loops[search->reached[i]] = loop;
    return other_ways_in == 0;
}

static GesOperationId cursor_for(const GesNode *node)
{
    switch (node->action == GES_ACT_OPERATE && node->result != GES_NO_SLOT ? node->operation
                                                                           : GES_DO_NONE) {
    case GES_DO_iterate:
    case GES_DO_iterate_lockstep:
    case GES_DO_iterate_cartesian: return GES_DO_cursor;
    case GES_DO_iterate_entries: return GES_DO_entry_cursor;
    case GES_DO_range_iterator: return GES_DO_range_cursor;
    case GES_DO_iterate_range: return GES_DO_range_value_cursor;
    default: return GES_DO_NONE;
    }
}

static bool iterates_entry_list(const Search *search, const GesNode *before, uint32_t at)
{
    const GesNode *node = &search->graph->nodes[at];
    return ges_is_operation(node, GES_DO_iterate) && ges_is_operation(before, GES_DO_entries) &&
           before->next.node == at && search->graph->predecessors[at] == 1 &&
           node->operands[0] == before->result &&
           (node->result == before->result ||
            !ges_is_live_after(search->liveness, node, before->result));
}

/* Returns whether the graph has to be written out again. `before` is the node that precedes. */
static bool convert(const Search *search, GesNode *before, uint32_t at, Loop *loop)
{
    GesNode *node = &search->graph->nodes[at];
    *loop = (Loop){node->operation == GES_DO_iterate_lockstep    ? LOCKSTEP
                   : node->operation == GES_DO_iterate_cartesian ? CARTESIAN
                   : node->operation == GES_DO_iterate_entries   ? ENTRIES
                   : iterates_entry_list(search, before, at)     ? ENTRY_LIST
                                                                 : PLAIN,
                   node->count, search->graph->unit.slot_count};
    if (loop->form == ENTRIES)
        loop->sources = 2;
    if (node->jumps_on & ~GES_ON_NOTHING ||
        (loop->form >= LOCKSTEP &&
         (node->count > MOST_SOURCES || !node->jumps_on ||
          ges_is_live(search->liveness, node->jump.node, node->result))) ||
        !claim_uses(search, at, loop))
        return false;
    if (loop->form < LOCKSTEP)
        node->operation = (uint8_t)cursor_for(node);
    if (loop->form == ENTRY_LIST) {
        before->operation = GES_DO_entry_cursor;
        before->result = node->result;
        ges_absorb_edges(before, node);
    }
    if (loop->form != PLAIN)
        search->graph->unit.slot_count += loop->sources * SLOTS_OF_SOURCE;
    return loop->form != PLAIN;
}

static GesNode *append_next(GesRewrite *rewrite, uint32_t result, uint32_t cursor, bool last)
{
    GesNode *node = ges_append_node(rewrite, GES_ACT_NEXT, result, &cursor, 1);
    node->detail = last;
    node->jump = rewrite->old->jump;
    return node;
}

/* A source that stayed in its slot could not be updated in place afterward. */
static GesNode *append_release(GesRewrite *rewrite, uint32_t slot)
{
    GesNode *node = ges_append_node(rewrite, GES_ACT_CLOSE, GES_NO_SLOT, &slot, 1);
    node->detail = true;
    return node;
}

static void begin_cartesian(GesRewrite *rewrite, const Loop *loop, const uint32_t *sources)
{
    GesValue ended;
    ges_integer_cursor(0, 1, 0, &ended);
    ges_append_operation(rewrite, GES_DO_outer_cursor, slot_for(loop, 0, CURSOR), sources,
                         loop->sources);
    for (uint32_t i = 1; i < loop->sources; i++) {
        ges_append_move(rewrite, slot_for(loop, i, CURSOR), ges_constant(rewrite->analysis, ended));
        ges_append_move(rewrite, slot_for(loop, i - 1, ITEM), GES_CONSTANT);
    }
}

/* If a source is not iterable, those before it are let go of. */
static void begin_compound(GesRewrite *rewrite, const Loop *loop)
{
    const bool lockstep = loop->form == LOCKSTEP;
    const size_t first = rewrite->count;
    uint32_t sources[MOST_SOURCES] = {0};
    for (uint32_t i = 0; i < loop->sources; i++) {
        sources[i] = slot_for(loop, i, lockstep ? CURSOR : SOURCE);
        GesNode *node = ges_append_operation(rewrite, lockstep ? GES_DO_cursor : GES_DO_iterable,
                                             sources[i], &rewrite->old->operands[i], 1);
        node->jumps_on = GES_ON_NOTHING;
        node->jump = rewrite->old->jump;
    }
    if (!lockstep)
        begin_cartesian(rewrite, loop, sources);
    ges_go_on(rewrite);
    for (uint32_t i = loop->sources - 1; i > 0 && !rewrite->scratch->failed; i--) {
        rewrite->nodes[first + i].jump = (GesEdge){GES_NEW_NODE | (uint32_t)rewrite->count, 0};
        GesNode *release = append_release(rewrite, sources[i - 1]);
        if (i == 1)
            release->next = rewrite->old->jump;
    }
}

static void close_compound(GesRewrite *rewrite, const Loop *loop)
{
    for (uint32_t i = 0; i < loop->sources; i++) {
        append_release(rewrite, slot_for(loop, i, CURSOR));
        if (loop->form == CARTESIAN)
            append_release(rewrite, slot_for(loop, i, SOURCE));
    }
}

static void advance_lockstep(GesRewrite *rewrite, const Loop *loop)
{
    for (uint32_t i = 0; i < loop->sources; i++)
        append_next(rewrite, rewrite->old->operands[1 + i], slot_for(loop, i, CURSOR),
                    i + 1 == loop->sources);
}

/* Each turn comes to the innermost loop, which goes to the one around it when it has ended. */
static void advance_cartesian(GesRewrite *rewrite, const Loop *loop)
{
    const uint32_t *components = rewrite->old->operands + 1;
    for (uint32_t i = 0; i < loop->sources; i++) {
        const bool last = i + 1 == loop->sources;
        const uint32_t outer = rewrite->entrance;
        if (i > 0)
            ges_append_operation(rewrite, GES_DO_cursor, slot_for(loop, i, CURSOR),
                                 &(uint32_t){slot_for(loop, i, SOURCE)}, 1);
        rewrite->entrance = (uint32_t)rewrite->count;
        GesNode *head =
            append_next(rewrite, slot_for(loop, i, ITEM), slot_for(loop, i, CURSOR), last);
        if (i > 0)
            head->jump = (GesEdge){GES_NEW_NODE | outer, 0};
    }
    for (uint32_t i = 0; i < loop->sources; i++)
        ges_append_move(rewrite, components[i], slot_for(loop, i, ITEM));
}

static void advance_entries(GesRewrite *rewrite, const Loop *loop)
{
    const GesNode *old = rewrite->old;
    const uint32_t key = slot_for(loop, 0, CURSOR);
    const uint32_t value = slot_for(loop, 0, ITEM);
    append_next(rewrite, value, old->operands[0], true);
    ges_append_operation(rewrite, GES_DO_entry_key, key, old->operands, 1);
    if (loop->form == ENTRIES) {
        ges_append_move(rewrite, old->operands[1], key);
        ges_append_move(rewrite, old->operands[2], value);
        return;
    }
    const GesValue shape = ges_pair_shape(rewrite->analysis->context, GES_ENTRY);
    const uint32_t operands[] = {key, value, GES_CONSTANT,
                                 ges_constant(rewrite->analysis, ges_retain(shape))};
    ges_append_operation(rewrite, GES_DO_map, old->result, operands, 4);
}

static void replace(GesRewrite *rewrite, size_t at, const void *search)
{
    const Loop *loop = ((const Search *)search)->loops[at];
    const GesNode *old = rewrite->old;
    const bool advances = old->action == GES_ACT_NEXT || old->action == GES_ACT_UNPACK;
    if (!loop || (loop->form < LOCKSTEP && !advances))
        return;
    if (old->action == GES_ACT_OPERATE) {
        begin_compound(rewrite, loop);
        return;
    }
    (!advances                 ? close_compound
     : loop->form == CARTESIAN ? advance_cartesian
     : loop->form == LOCKSTEP  ? advance_lockstep
                               : advance_entries)(rewrite, loop);
    ges_go_on(rewrite);
}

void ges_make_cursors(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                      GesArena *scratch)
{
    Search search = {analysis,
                     graph,
                     liveness,
                     GES_ARENA_NEW(scratch, const Loop *, graph->count),
                     GES_ARENA_NEW(scratch, uint32_t, graph->count),
                     GES_ARENA_NEW(scratch, uint32_t, graph->count + 1)};
    bool replaces = false;
    GesNode *before = graph->nodes;
    for (uint32_t at = 1; at < graph->count && analysis->effort_left > 0; at++) {
        Loop *loop = cursor_for(&graph->nodes[at]) ? GES_ARENA_NEW(scratch, Loop, 1) : NULL;
        if (loop && !scratch->failed)
            replaces |= convert(&search, before, at, loop);
        if (graph->predecessors[at])
            before = &graph->nodes[at];
    }
    if (replaces)
        ges_rewrite(analysis, graph, scratch, replace, &search);
}
