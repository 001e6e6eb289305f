/* Maps and records that are only read by name become a slot for each member, and are never made.
 *
 * A web is a slot from the nodes that write it to those that read what they wrote, with the
 * slots that it is moved to. One dissolves if every write and every read allows it. */
#include "analysis/rewrite.h"
#include "value/map.h"

enum { MOST_MEMBERS = 8, MOST_POINTS = 1 << 18, MOST_SLOTS = 1 << 12 };

typedef struct Web {
    bool spoiled;
    uint32_t count;
    uint32_t names[MOST_MEMBERS]; /* the constants that it is read by */
} Web;

/* A point is a slot as a node begins, or for one more slot than the unit has, the node's result. */
typedef struct Dissolution {
    GesAnalysis *analysis;
    GesGraph *graph;
    const GesLiveness *liveness;
    uint32_t slots;
    uint32_t *parents;     /* for each point, another of its web plus one, or zero */
    Web **webs;            /* for the point that stands for a web in which a map is made */
    uint32_t *first_slots; /* of the members of each slot, or zero */
} Dissolution;

static uint32_t root_of(const Dissolution *pass, size_t at, uint32_t slot)
{
    uint32_t point = (uint32_t)at * (pass->slots + 1) + slot;
    while (pass->parents[point]) {
        const uint32_t parent = pass->parents[point] - 1;
        if (pass->parents[parent])
            pass->parents[point] = pass->parents[parent];
        point = parent;
    }
    return point;
}

static void unite(const Dissolution *pass, uint32_t left, uint32_t right)
{
    if (left != right)
        pass->parents[left > right ? left : right] = (left > right ? right : left) + 1;
}

static Web *web_read(const Dissolution *pass, size_t at, uint32_t operand)
{
    return operand & GES_CONSTANT ? NULL : pass->webs[root_of(pass, at, operand)];
}

static Web *web_written(const Dissolution *pass, size_t at)
{
    return pass->webs[root_of(pass, at, pass->slots)];
}

static bool writes(const GesNode *node, uint32_t slot)
{
    if (node->action != GES_ACT_UNPACK)
        return slot - node->result < ges_write_count(node);
    for (uint32_t i = 1; i < node->count; i++)
        if (node->operands[i] == slot)
            return true;
    return false;
}

static void weave(const Dissolution *pass)
{
    for (size_t at = 0; at < pass->graph->count; at++) {
        const GesNode *node = &pass->graph->nodes[at];
        const uint32_t targets[] = {node->next.node, node->jump.node};
        for (size_t i = 0; i < 2; i++)
            for (uint32_t slot = 0; targets[i] != GES_NO_NODE && slot < pass->slots; slot++)
                if (ges_is_live(pass->liveness, targets[i], slot))
                    unite(pass, root_of(pass, targets[i], slot),
                          root_of(pass, at, writes(node, slot) ? pass->slots : slot));
        if (node->action == GES_ACT_MOVE && !(node->operands[0] & GES_CONSTANT))
            unite(pass, root_of(pass, at, node->operands[0]), root_of(pass, at, pass->slots));
    }
}

static GesValue constant_in(const Dissolution *pass, const GesNode *node, uint32_t index)
{
    return node->operands[index] & GES_CONSTANT
               ? ges_constant_value(pass->analysis, node->operands[index])
               : ges_make_boolean(false);
}

static bool makes_map(const GesAnalysis *analysis, const GesNode *node)
{
    if (node->action == GES_ACT_MOVE)
        return node->operands[0] & GES_CONSTANT &&
               ges_is_map_or_record(ges_constant_value(analysis, node->operands[0]));
    return ges_is_operation(node, GES_DO_map) && !node->jumps_on;
}

static bool reads_member(const Dissolution *pass, const GesNode *node)
{
    return ges_is_operation(node, GES_DO_property) && !node->jumps_on &&
           ges_is_textual(constant_in(pass, node, 0));
}

static uint32_t position_of(const Web *web, uint32_t name)
{
    uint32_t at = 0;
    while (at < web->count && web->names[at] != name)
        at++;
    return at;
}

static void inspect(const Dissolution *pass, size_t at)
{
    const GesNode *node = &pass->graph->nodes[at];
    Web *web = web_written(pass, at);
    /* Every member of nothing is nothing. */
    const bool moves = node->action == GES_ACT_MOVE && (!(node->operands[0] & GES_CONSTANT) ||
                                                        ges_is_nothing(constant_in(pass, node, 0)));
    if (web && !moves && !makes_map(pass->analysis, node))
        web->spoiled = true;
    for (uint32_t i = 0; !moves && i < ges_read_count(node); i++) {
        web = web_read(pass, at, node->operands[i]);
        if (!web || (reads_member(pass, node) && position_of(web, node->operands[0]) < web->count))
            continue;
        if (reads_member(pass, node) && web->count < MOST_MEMBERS)
            web->names[web->count++] = node->operands[0];
        else
            web->spoiled = true;
    }
}

/* Returns whether any dissolves. */
static bool find_webs(const Dissolution *pass, GesArena *scratch)
{
    const GesGraph *graph = pass->graph;
    for (size_t at = 0; at < graph->count; at++)
        if (makes_map(pass->analysis, &graph->nodes[at]) && !web_written(pass, at))
            pass->webs[root_of(pass, at, pass->slots)] = GES_ARENA_NEW(scratch, Web, 1);
    for (uint32_t slot = 0; slot < pass->slots; slot++)
        if (web_read(pass, 0, slot))
            web_read(pass, 0, slot)->spoiled = true;
    for (size_t at = 0; at < graph->count; at++)
        inspect(pass, at);
    for (size_t at = 0; at < graph->count; at++)
        if (web_written(pass, at) && !web_written(pass, at)->spoiled)
            return true;
    return false;
}

static uint32_t member_slot(const Dissolution *pass, uint32_t slot, uint32_t position)
{
    if (!pass->first_slots[slot]) {
        pass->first_slots[slot] = pass->graph->unit.slot_count;
        pass->graph->unit.slot_count += MOST_MEMBERS;
    }
    return pass->first_slots[slot] + position;
}

/* The operand that holds one member of what a node would have written. */
static uint32_t member_source(const Dissolution *pass, const GesNode *node, const Web *web,
                              uint32_t position)
{
    GesAnalysis *analysis = pass->analysis;
    const GesValue name = ges_constant_value(analysis, web->names[position]);
    if (node->action == GES_ACT_MOVE)
        return node->operands[0] & GES_CONSTANT
                   ? ges_constant(analysis, ges_op_property(analysis->context, name,
                                                            constant_in(pass, node, 0)))
                   : member_slot(pass, node->operands[0], position);
    const int64_t at = ges_shape_find(
        NULL, ges_pointer_of(constant_in(pass, node, node->count - 1)), ges_rekind(name, GES_TEXT));
    return at < 0 ? ges_constant(analysis, GES_NOTHING_VALUE) : node->operands[at];
}

static void replace(GesRewrite *rewrite, size_t at, const void *dissolution)
{
    const Dissolution *pass = dissolution;
    const GesNode *node = rewrite->old;
    const Web *written = web_written(pass, at);
    const Web *read = reads_member(pass, node) ? web_read(pass, at, node->operands[1]) : NULL;
    if (written && !written->spoiled) {
        for (uint32_t i = 0; i < written->count; i++)
            ges_append_move(rewrite, member_slot(pass, node->result, i),
                            member_source(pass, node, written, i));
        ges_append_node(rewrite, GES_ACT_PASS, GES_NO_SLOT, NULL, 0);
        ges_go_on(rewrite);
    } else if (read && !read->spoiled) {
        ges_append_move(rewrite, node->result,
                        member_slot(pass, node->operands[1], position_of(read, node->operands[0])));
        ges_go_on(rewrite);
    }
}

bool ges_may_dissolve(const GesAnalysis *analysis, const GesGraph *graph)
{
    if (graph->unit.slot_count > MOST_SLOTS ||
        graph->count * (graph->unit.slot_count + 1) > MOST_POINTS)
        return false;
    for (size_t at = 0; at < graph->count; at++)
        if (makes_map(analysis, &graph->nodes[at]))
            return true;
    return false;
}

void ges_dissolve_maps(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                       GesArena *scratch)
{
    const size_t points = graph->count * (graph->unit.slot_count + 1);
    Dissolution pass = {.analysis = analysis,
                        .graph = graph,
                        .liveness = liveness,
                        .slots = graph->unit.slot_count,
                        .parents = GES_ARENA_NEW(scratch, uint32_t, points),
                        .webs = GES_ARENA_NEW(scratch, Web *, points),
                        .first_slots = GES_ARENA_NEW(scratch, uint32_t, graph->unit.slot_count)};
    if (scratch->failed)
        return;
    analysis->effort_left -= 8 * (int64_t)points;
    weave(&pass);
    if (find_webs(&pass, scratch) && !scratch->failed)
        ges_rewrite(analysis, graph, scratch, replace, &pass);
}
