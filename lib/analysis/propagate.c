/* Carries constants, copies and kinds forward through a unit, and rewrites what they settle. */
#include "analysis/unit.h"

enum { MOST_SWEEPS = 80, MOST_FACTS = 1 << 20, MOST_STEPS = 1 << 25, LARGEST_FOLDED = 64 };

/* What is known of one slot. */
typedef struct Fact {
    uint32_t copy_of; /* a constant, another slot, or GES_NO_SLOT */
    GesKinds kinds;
    uint8_t excluded; /* the GES_ON_ bits that a test has ruled out */
} Fact;

typedef struct Propagation {
    GesAnalysis *analysis;
    GesGraph *graph;
    size_t slots;
    Fact **entries; /* for each node that does not simply continue the one before */
    bool *reached;
    bool *loops; /* a later node leads there. Any other node forgets what it knew in the last sweep.
                  */
    bool *outdated;
    Fact *facts;
    bool changed; /* at a node that the sweep had passed */
} Propagation;

GesKinds ges_result_kinds(const GesNode *node, GesKinds left, GesKinds right)
{
    const GesKinds scalar = GES_KINDS_NUMBER | GES_KINDS_BOOLEAN;
    const GesKinds either = left | right;
    switch (node->operation) {
    case GES_DO_add:
    case GES_DO_subtract:
    case GES_DO_multiply:
    case GES_DO_divide:
        if (!(either & ~scalar))
            return GES_KINDS_NUMBER;
        return node->flags & GES_NODE_NUMERIC || !(either & ~(scalar | GES_KINDS_NUMERIC))
                   ? GES_KINDS_NUMERIC
                   : GES_KINDS_ANY;
    case GES_DO_min:
    case GES_DO_max:
    case GES_DO_default: return either | GES_KINDS_NONE | GES_KIND_BIT(GES_INTEGER);
    case GES_DO_clamp:
        return left & right & GES_KIND_BIT(GES_PERCENTAGE) ? GES_KINDS_NUMERIC : GES_KINDS_NUMBER;
    case GES_DO_negate:
    case GES_DO_abs:
    case GES_DO_numeric:
        return left & ~scalar ? ges_operation(node->operation)->kinds : GES_KINDS_NUMBER;
    case GES_DO_vector:
    case GES_DO_cast_vector: return GES_KINDS_NONE | GES_KIND_BIT(GES_VECTOR);
    case GES_DO_point:
    case GES_DO_cast_point: return GES_KINDS_NONE | GES_KIND_BIT(GES_POINT);
    default: return ges_operation(node->operation)->kinds;
    }
}

GesKinds ges_kinds_passed_by(GesOperationId operation)
{
    switch (operation) {
    case GES_DO_as_predicate: return GES_KINDS_TRUTH;
    case GES_DO_cast_boolean: return GES_KINDS_BOOLEAN;
    case GES_DO_cast_number: return GES_KINDS_NUMBER;
    case GES_DO_numeric: return GES_KINDS_NUMERIC;
    case GES_DO_cast_tag: return GES_KINDS_NONE | GES_KIND_BIT(GES_TAG);
    case GES_DO_cast_list: return GES_KIND_BIT(GES_LIST);
    case GES_DO_cast_map: return GES_KIND_BIT(GES_MAP);
    case GES_DO_cast_percentage: return GES_KINDS_NONE | GES_KIND_BIT(GES_PERCENTAGE);
    case GES_DO_cast_text: return GES_KINDS_TEXT;
    case GES_DO_cast_vector: return GES_KINDS_NONE | GES_KIND_BIT(GES_VECTOR);
    case GES_DO_cast_point: return GES_KINDS_NONE | GES_KIND_BIT(GES_POINT);
    default: return 0;
    }
}

static uint32_t resolve(const Propagation *pass, uint32_t operand)
{
    return operand & GES_CONSTANT || pass->facts[operand].copy_of == GES_NO_SLOT
               ? operand
               : pass->facts[operand].copy_of;
}

static GesKinds kinds_of(const Propagation *pass, const GesNode *node, uint32_t index)
{
    if (index >= node->count)
        return 0;
    const uint32_t operand = node->operands[index];
    return operand & GES_CONSTANT
               ? GES_KIND_BIT(ges_kind_of(ges_constant_value(pass->analysis, operand)))
               : pass->facts[operand].kinds;
}

/* The GES_ON_ bits that an operand may have. */
static unsigned outcomes_of(const Propagation *pass, uint32_t operand)
{
    const uint32_t source = resolve(pass, operand);
    unsigned outcomes = 0;
    if (!(source & GES_CONSTANT))
        outcomes =
            (pass->facts[operand].kinds & GES_KINDS_NONE ? GES_ON_NOTHING : 0) |
            (pass->facts[operand].kinds & ~GES_KINDS_NONE ? GES_ON_FALSE | GES_ON_TRUE : 0) |
            (pass->facts[operand].kinds & ~(GES_KINDS_NUMERIC | GES_KINDS_BOOLEAN) ? GES_ON_UNKNOWN
                                                                                   : 0);
    for (unsigned bit = 1; source & GES_CONSTANT && bit <= GES_ON_NOTHING; bit <<= 1)
        outcomes |= ges_jumps_on(ges_constant_value(pass->analysis, source), bit) ? bit : 0;
    return source & GES_CONSTANT ? outcomes
                                 : outcomes & ~(unsigned)(pass->facts[operand].excluded |
                                                          pass->facts[source].excluded);
}

static void write_slots(Propagation *pass, uint32_t first, uint32_t count, Fact fact)
{
    for (size_t slot = 0; slot < pass->slots; slot++)
        if (pass->facts[slot].copy_of - first < count)
            pass->facts[slot].copy_of = GES_NO_SLOT;
    for (uint32_t i = 0; i < count; i++)
        pass->facts[first + i] = fact;
}

static void transfer(Propagation *pass, const GesNode *node)
{
    Fact fact = {GES_NO_SLOT, GES_KINDS_ANY, 0};
    if (node->action == GES_ACT_MOVE) {
        fact = (Fact){resolve(pass, node->operands[0]), kinds_of(pass, node, 0),
                      (uint8_t)~outcomes_of(pass, node->operands[0])};
        if (fact.copy_of == node->result)
            return;
    } else if (node->action == GES_ACT_CLEAR) {
        write_slots(pass, node->result, node->detail, (Fact){GES_CONSTANT, GES_KINDS_NONE, 0});
        return;
    } else if (node->action == GES_ACT_OPERATE) {
        fact.kinds = ges_result_kinds(node, kinds_of(pass, node, 0), kinds_of(pass, node, 1));
    } else if (node->action == GES_ACT_SEND) {
        fact.kinds = GES_KINDS_BOOLEAN;
    }
    for (uint32_t i = 0; i < ges_write_count(node); i++)
        write_slots(pass, ges_written_slot(node, i), 1, fact);
}

static void flow_into(Propagation *pass, uint32_t target, size_t from)
{
    if (target == GES_NO_NODE || !pass->entries[target])
        return;
    Fact *entry = pass->entries[target];
    bool changed = !pass->reached[target] || (pass->outdated[target] && !pass->loops[target]);
    pass->outdated[target] = false;
    if (changed)
        memcpy(entry, pass->facts, pass->slots * sizeof *entry);
    pass->reached[target] = true;
    for (size_t slot = 0; slot < pass->slots; slot++) {
        const Fact fact = pass->facts[slot];
        const Fact merged = {fact.copy_of == entry[slot].copy_of ? fact.copy_of : GES_NO_SLOT,
                             fact.kinds | entry[slot].kinds, fact.excluded & entry[slot].excluded};
        changed |= merged.copy_of != entry[slot].copy_of || merged.kinds != entry[slot].kinds ||
                   merged.excluded != entry[slot].excluded;
        entry[slot] = merged;
    }
    pass->changed |= changed && target <= from;
}

/* Values that scripts often spell out, and that no limit applies to, are made once at load. */
static void fold(Propagation *pass, GesNode *node)
{
    const GesOperationId id = (GesOperationId)node->operation;
    if ((id != GES_DO_range && id != GES_DO_vector && id != GES_DO_point && id != GES_DO_list &&
         id != GES_DO_map && id != GES_DO_negate) ||
        node->count > LARGEST_FOLDED || node->flags & GES_NODE_NUMERIC)
        return;
    GesValue operands[LARGEST_FOLDED];
    for (uint32_t i = 0; i < node->count; i++) {
        if (!(node->operands[i] & GES_CONSTANT))
            return;
        operands[i] = ges_constant_value(pass->analysis, node->operands[i]);
        /* Constants are compared with each other, so they stay shallow. */
        if (ges_kind_of(operands[i]) == GES_LIST || ges_is_map_or_record(operands[i]))
            return;
    }
    if (node->count > 0)
        ges_make_move(node, ges_constant(pass->analysis, ges_apply(pass->analysis->context, id,
                                                                   operands, node->count)));
}

/* The way that a test must go, or NULL. */
static const GesEdge *settled_edge(const Propagation *pass, const GesNode *test)
{
    const unsigned outcomes = outcomes_of(pass, test->operands[0]);
    return !(outcomes & test->jumps_on)              ? &test->next
           : !(outcomes & ~(unsigned)test->jumps_on) ? &test->jump
                                                     : NULL;
}

/* Whether an operation gives back its first operand as it is. */
static bool is_identity(const Propagation *pass, const GesNode *node)
{
    const bool same_twice = (node->operation == GES_DO_and || node->operation == GES_DO_or) &&
                            node->operands[0] == node->operands[1];
    const GesKinds passed =
        same_twice ? GES_KINDS_TRUTH : ges_kinds_passed_by((GesOperationId)node->operation);
    return passed && !(kinds_of(pass, node, 0) & ~passed);
}

static void rewrite(Propagation *pass, GesNode *node)
{
    const bool holds = node->action >= GES_ACT_NEXT && node->action <= GES_ACT_FINISH;
    for (uint32_t i = holds; i < ges_read_count(node); i++)
        node->operands[i] = resolve(pass, node->operands[i]);

    if (node->action == GES_ACT_OPERATE && !node->jumps_on && node->result != GES_NO_SLOT) {
        if (is_identity(pass, node))
            ges_make_move(node, node->operands[0]);
        else
            fold(pass, node);
    }
    /* `a and b` has copied `a` to its result already. Reading it there lets the two be one slot. */
    if ((ges_is_operation(node, GES_DO_and) || ges_is_operation(node, GES_DO_or)) &&
        node->result != GES_NO_SLOT && node->operands[0] != node->operands[1] &&
        !(node->operands[0] & GES_CONSTANT) &&
        pass->facts[node->result].copy_of == node->operands[0])
        node->operands[0] = node->result;
    if (node->action == GES_ACT_MOVE && node->operands[0] == node->result)
        ges_make_pass(node);
    if (node->action == GES_ACT_TEST && settled_edge(pass, node)) {
        node->next = *settled_edge(pass, node);
        ges_make_pass(node);
    }
}

/* Tells the node at the end of an edge what is known there, or else takes the
 * edge past any tests that this settles. `mask` is what the edge rules out. */
static void follow(Propagation *pass, size_t at, GesEdge *edge, unsigned mask, bool rewriting)
{
    const GesNode *node = &pass->graph->nodes[at];
    const uint32_t tested = !node->jumps_on                ? GES_NO_SLOT
                            : node->action == GES_ACT_TEST ? resolve(pass, node->operands[0])
                                                           : node->result;
    Fact *fact = tested < GES_NO_SLOT ? &pass->facts[tested] : &(Fact){0};
    const uint8_t before = fact->excluded;
    fact->excluded |= (uint8_t)mask;
    if (!rewriting)
        flow_into(pass, edge->node, at);
    for (unsigned hops = 0; rewriting && edge->node != GES_NO_NODE && hops < 4; hops++) {
        const GesNode *test = &pass->graph->nodes[edge->node];
        const GesEdge *onward = test->action == GES_ACT_TEST ? settled_edge(pass, test) : NULL;
        if (!onward)
            break;
        *edge = (GesEdge){onward->node, edge->cost + onward->cost};
    }
    /* The facts go on to the next node as they are along `next`. */
    if (edge == &node->jump)
        fact->excluded = before;
}

static void sweep(Propagation *pass, bool rewriting)
{
    bool reached = false;
    pass->changed = false;
    for (size_t at = 0; at < pass->graph->count; at++) {
        GesNode *node = &pass->graph->nodes[at];
        if (pass->entries[at]) {
            reached = pass->reached[at];
            pass->outdated[at] = true;
            memcpy(pass->facts, pass->entries[at], pass->slots * sizeof *pass->facts);
        }
        if (!reached || !pass->graph->predecessors[at])
            continue;
        if (rewriting)
            rewrite(pass, node);
        transfer(pass, node);
        follow(pass, at, &node->jump, ~(unsigned)node->jumps_on, rewriting);
        follow(pass, at, &node->next, node->jumps_on, rewriting);
    }
}

static bool find_entries(Propagation *pass, GesArena *scratch)
{
    const GesGraph *graph = pass->graph;
    size_t facts = 0;
    const GesNode *previous = NULL;
    for (size_t at = 0; at < graph->count && facts <= MOST_FACTS; at++) {
        if (!graph->predecessors[at])
            continue;
        if (!previous || graph->predecessors[at] > 1 || previous->next.node != at) {
            pass->entries[at] = GES_ARENA_NEW(scratch, Fact, pass->slots);
            facts += pass->slots;
        }
        previous = &graph->nodes[at];
        if (previous->next.node <= at)
            pass->loops[previous->next.node] = true;
        if (previous->jump.node <= at)
            pass->loops[previous->jump.node] = true;
    }
    return facts <= MOST_FACTS && !scratch->failed;
}

void ges_propagate(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch)
{
    Propagation pass = {.analysis = analysis,
                        .graph = graph,
                        .slots = graph->unit.slot_count,
                        .entries = GES_ARENA_NEW(scratch, Fact *, graph->count),
                        .reached = GES_ARENA_NEW(scratch, bool, graph->count),
                        .loops = GES_ARENA_NEW(scratch, bool, graph->count),
                        .outdated = GES_ARENA_NEW(scratch, bool, graph->count),
                        .facts = GES_ARENA_NEW(scratch, Fact, graph->unit.slot_count),
                        .changed = true};
    if (scratch->failed || !find_entries(&pass, scratch))
        return;
    for (size_t slot = 0; slot < pass.slots; slot++)
        pass.entries[0][slot] = (Fact){GES_NO_SLOT, GES_KINDS_ANY, 0};
    pass.reached[0] = true;
    size_t steps = 0;
    for (const GesNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        steps += pass.slots * (node->action == GES_ACT_UNPACK ? node->count : 1) + node->count;
    for (size_t sweeps = 1; pass.changed && sweeps <= MOST_SWEEPS && sweeps * steps <= MOST_STEPS;
         sweeps++) {
        sweep(&pass, false);
        analysis->effort_left -= (int64_t)steps;
    }
    if (!pass.changed)
        sweep(&pass, true);
}
