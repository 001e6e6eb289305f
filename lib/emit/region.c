/* A run of pure nodes as one piece of typed C.
 *
 * Inside it integers, doubles and vectors are plain C locals, and parts of
 * containers are borrowed. It changes nothing until every guard has passed, so
 * a failed guard simply goes to the general code for the same nodes. */
#include <inttypes.h>

#include "emit/emitter.h"
#include "value/text.h"

enum { LONGEST_REGION = 48 };

typedef enum Type { OTHER, INTEGER, DOUBLE, VECTOR, POINT } Type;

/* How a node is done. Up to KEEP, the result is a GesValue. */
typedef enum Way {
    NO_WAY,
    NOT_A_LIST,
    SKIPPED,
    QUICK,
    QUICK_ON_INTEGERS,
    PART,
    KEEP,
    ON_DOUBLES,
    CHOICE,
    FUNCTION,
    AXIS,
    TRIPLE_SUM,
    TRIPLE_SCALE,
    TRIPLE_OF,
    DOT
} Way;

/* The result of one node, in the C local named after it. */
typedef struct Term {
    Way way;
    Type type; /* DOUBLE, VECTOR and POINT are unboxed */
    Type operands[2];
} Term;

typedef struct Region {
    GesEmitter *emitter;
    uint32_t first, count;
    Term terms[LONGEST_REGION];
} Region;

static const GesNode *node_at(const Region *region, uint32_t index)
{
    return &region->emitter->flow->nodes[region->first + index];
}

/* The latest of the first `count` nodes that writes a slot, or -1. */
static int writer_of(const Region *region, uint32_t count, uint32_t operand)
{
    while (count-- > 0)
        if (node_at(region, count)->result == ges_slot_of(operand) &&
            region->terms[count].way != SKIPPED)
            return (int)count;
    return -1;
}

static Type guessed_type(GesKinds kinds)
{
    const GesKinds spatial = kinds & (GES_KIND_BIT(GES_VECTOR) | GES_KIND_BIT(GES_POINT));
    if (kinds & (GES_GUESS_UNIT | GES_KIND_BIT(GES_PERCENTAGE)))
        return OTHER;
    if (kinds & GES_KIND_BIT(GES_FLOAT))
        return DOUBLE;
    if (!kinds || kinds & GES_KIND_BIT(GES_INTEGER))
        return INTEGER;
    return spatial == GES_KIND_BIT(GES_VECTOR)  ? VECTOR
           : spatial == GES_KIND_BIT(GES_POINT) ? POINT
                                                : OTHER;
}

static Type operand_type(const Region *region, uint32_t index, uint32_t operand)
{
    const GesNode *node = node_at(region, index);
    const int writer =
        operand < node->count ? writer_of(region, index, node->operands[operand]) : -1;
    if (writer >= 0 && region->terms[writer].type != OTHER)
        return region->terms[writer].type;
    return guessed_type(region->emitter->guesses[region->first + index].operand[operand].kinds);
}

static bool is_scalar(Type type)
{
    return type == INTEGER || type == DOUBLE;
}

static const char *double_operator(unsigned operation)
{
    switch (operation) {
    case GES_DO_add: return "+";
    case GES_DO_subtract: return "-";
    case GES_DO_multiply: return "*";
    case GES_DO_divide: return "/";
    case GES_DO_less: return "<";
    case GES_DO_less_or_equal: return "<=";
    case GES_DO_greater: return ">";
    case GES_DO_greater_or_equal: return ">=";
    default: return NULL;
    }
}

static bool gives_truth(const GesNode *node)
{
    return !(ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_TRUTH);
}

/* The C function for an operation on one double, or NULL. */
static const char *double_function(const GesFlow *flow, const GesNode *node)
{
    const GesValue *exponent =
        node->operation == GES_DO_power ? ges_flow_constant(flow, node->operands[1]) : NULL;
    if (exponent && ges_identical(*exponent, ges_make_number(0.5, GES_UNIT_NONE)))
        return "ges_root_of";
    if (exponent && ges_identical(*exponent, ges_make_integer(2)))
        return "ges_square_of";
    return node->operation == GES_DO_abs      ? "__builtin_fabs"
           : node->operation == GES_DO_negate ? "-"
                                              : NULL;
}

static Term plan_doubles(const Region *region, const GesNode *node, Type left, Type right)
{
    const bool fractional = left == DOUBLE || right == DOUBLE || node->operation == GES_DO_divide;
    if (fractional && double_operator(node->operation))
        return (Term){.way = ON_DOUBLES, .type = gives_truth(node) ? OTHER : DOUBLE};
    if (fractional && (node->operation == GES_DO_min || node->operation == GES_DO_max))
        return (Term){.way = CHOICE, .type = DOUBLE};
    if (fractional && double_function(region->emitter->flow, node))
        return (Term){.way = FUNCTION, .type = DOUBLE};
    if ((node->operation == GES_DO_vector || node->operation == GES_DO_point) && node->count == 3)
        return (Term){.way = TRIPLE_OF, .type = node->operation == GES_DO_point ? POINT : VECTOR};
    return (Term){.way = NO_WAY};
}

static Term plan_spatial(const GesNode *node, Type left, Type right)
{
    const bool pair = node->count == 2;
    if ((node->operation == GES_DO_add || node->operation == GES_DO_subtract) && left >= VECTOR &&
        right == VECTOR)
        return (Term){.way = TRIPLE_SUM, .type = left};
    if (node->operation == GES_DO_subtract && left == POINT && right == POINT)
        return (Term){.way = TRIPLE_SUM, .type = VECTOR};
    if (node->operation == GES_DO_multiply &&
        ((left == VECTOR && is_scalar(right)) || (right == VECTOR && is_scalar(left))))
        return (Term){.way = TRIPLE_SCALE, .type = VECTOR};
    if ((node->operation == GES_DO_dot && pair && left == right) ||
        (node->operation == GES_DO_length_squared && node->count == 1))
        return (Term){.way = DOT, .type = DOUBLE};
    const bool kept = node->operation == (left == POINT ? GES_DO_cast_point : GES_DO_cast_vector);
    return (Term){.way = kept ? KEEP : NO_WAY};
}

static Term plan_property(const Region *region, const GesNode *node, Type source)
{
    const GesEmitter *emitter = region->emitter;
    const GesValue *name = ges_member_name(emitter->flow, node);
    const GesKinds likely = emitter->guesses[node - emitter->flow->nodes].operand[1].kinds;
    if (name && ges_axis_named(*name) < 3 && source >= VECTOR)
        return (Term){.way = AXIS, .type = DOUBLE};
    return (Term){.way = source >= VECTOR || (!name && likely & GES_KINDS_TEXT) ? NO_WAY : PART};
}

static Term plan(const Region *region, const GesNode *node, Type left, Type right)
{
    if (node->operation == GES_DO_property)
        return plan_property(region, node, right);
    if (ges_skips_to_product(region->emitter->flow, node))
        return (Term){.way = NOT_A_LIST};
    if (left >= VECTOR || right >= VECTOR)
        return plan_spatial(node, left, right);
    const Term on_doubles = plan_doubles(region, node, left, right);
    if (is_scalar(left) && is_scalar(right) && on_doubles.way != NO_WAY)
        return on_doubles;
    if (ges_has_quick_scalar(node) && left == INTEGER && right == INTEGER &&
        node->operation != GES_DO_check_kinds && node->operation != GES_DO_and &&
        node->operation != GES_DO_or)
        return (Term){.way = node->operation == GES_DO_contains ? NO_WAY : QUICK_ON_INTEGERS,
                      .type = gives_truth(node) ? OTHER : INTEGER};
    if (ges_has_quick_scalar(node) && gives_truth(node) && node->operation != GES_DO_contains &&
        left != DOUBLE && right != DOUBLE)
        return (Term){.way = QUICK};
    return (Term){.way = node->operation == GES_DO_cast_number && is_scalar(left) ? KEEP : NO_WAY};
}

static bool plan_next(Region *region)
{
    const GesNode *node = node_at(region, region->count);
    const Way before = region->count ? region->terms[region->count - 1].way : NO_WAY;
    /* Those that join a product come from the nodes that were skipped. */
    const bool follows_skip =
        before == SKIPPED || (region->count > 1 && region->terms[region->count - 2].way == SKIPPED);
    if (node->action != GES_ACT_OPERATE || node->count == 0 ||
        (region->count && (node->entry || (node->joins && !follows_skip) ||
                           (before != SKIPPED && node[-1].jumps_on))))
        return false;
    const Type left = operand_type(region, region->count, 0);
    const Type right = node->count > 1 ? operand_type(region, region->count, 1) : INTEGER;
    Term term = plan(region, node, left, right);
    if (term.way == NO_WAY || (node->flags & GES_NODE_NUMERIC && term.type >= VECTOR) ||
        (node->jumps_on && !gives_truth(node)))
        return false;
    /* A cast of what is unboxed already is the same term again. */
    const int writer = writer_of(region, region->count, node->operands[0]);
    if (term.way == KEEP && writer >= 0)
        term.type = region->terms[writer].type;
    region->terms[region->count++] = (Term){term.way, term.type, {left, right}};
    while (term.way == NOT_A_LIST && region->first + region->count < node->jump.node)
        region->terms[region->count++] = (Term){.way = SKIPPED};
    return true;
}

static void plan_region(Region *region)
{
    const GesFlowUnit *unit = region->emitter->unit;
    while (region->count + 3 < LONGEST_REGION &&
           region->first + region->count < unit->first_node + unit->node_count && plan_next(region))
        continue;
    while (region->count && region->terms[region->count - 1].way <= SKIPPED)
        region->count--;
}

static void guard(const Region *region, const char *condition)
{
    ges_line(region->emitter, "GES_NATIVE_GUARD(%s, %" PRIu32 ");", condition, region->first);
}

/* An operand of the current node as it is held, and whether that is unboxed. */
static GesPhrase held(const Region *region, uint32_t operand, Type *unboxed)
{
    const GesEmitter *emitter = region->emitter;
    const int writer =
        writer_of(region, emitter->at - region->first, emitter->node->operands[operand]);
    *unboxed =
        writer >= 0 && region->terms[writer].type >= DOUBLE ? region->terms[writer].type : OTHER;
    return writer < 0 ? ges_operand(emitter, operand) : ges_phrase("t%d", writer);
}

/* No plan asks this of an unboxed vector, since boxing one needs memory. */
static GesPhrase as_value(const Region *region, uint32_t operand)
{
    Type unboxed = OTHER;
    const GesPhrase source = held(region, operand, &unboxed);
    return unboxed ? ges_phrase("ges_make_number(%s, GES_UNIT_NONE)", source.text) : source;
}

static GesPhrase as_integer(const Region *region, uint32_t operand)
{
    const GesPhrase source = as_value(region, operand);
    guard(region, ges_phrase("%s.tag == GES_INTEGER", source.text).text);
    return ges_phrase("GES_VALUE(GES_INTEGER, %s.bits)", source.text);
}

static GesPhrase as_double(const Region *region, uint32_t operand)
{
    Type unboxed = OTHER;
    const GesPhrase source = held(region, operand, &unboxed);
    if (unboxed == DOUBLE)
        return source;
    guard(region, unboxed ? "false" : ges_phrase("ges_is_exact_double(%s)", source.text).text);
    return unboxed ? ges_phrase("0.0") : ges_phrase("ges_number_of(%s)", source.text);
}

static GesPhrase as_triple(const Region *region, uint32_t operand)
{
    Type unboxed = OTHER;
    const GesPhrase source = held(region, operand, &unboxed);
    const bool point =
        region->terms[region->emitter->at - region->first].operands[operand] == POINT;
    if (unboxed)
        return source;
    guard(region, ges_phrase("%s.tag == (%s | GES_COUNTED)", source.text,
                             point ? "GES_POINT" : "GES_VECTOR")
                      .text);
    return ges_phrase("ges_triple_of(%s)", source.text);
}

static void emit_boxed(const Region *region, uint32_t index)
{
    GesEmitter *emitter = region->emitter;
    const GesNode *node = emitter->node;
    const Term *term = &region->terms[index];
    GesPhrase operands[2] = {{""}, {""}};
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = (term->way == QUICK_ON_INTEGERS ? as_integer : as_value)(region, i);

    guard(region, ges_quick_condition(emitter, operands).text);
    ges_line(emitter, "const GesValue t%" PRIu32 " = %s;", index, ges_quick_result(node));
}

static GesPhrase double_expression(const Region *region, Way way)
{
    const GesFlow *flow = region->emitter->flow;
    const GesNode *node = region->emitter->node;
    if (way == AXIS)
        return ges_phrase("%s.%c", as_triple(region, 1).text,
                          "xyz"[ges_axis_named(*ges_member_name(flow, node))]);
    const GesPhrase left = (way == DOT ? as_triple : as_double)(region, 0);
    if (way == FUNCTION)
        return ges_phrase("%s(%s)", double_function(flow, node), left.text);
    const GesPhrase right =
        node->count == 1 ? left : (way == DOT ? as_triple : as_double)(region, 1);
    if (way != ON_DOUBLES)
        return ges_phrase("%s(%s, %s)",
                          way == DOT                      ? "ges_triple_dot"
                          : node->operation == GES_DO_min ? "ges_lesser_of"
                                                          : "ges_greater_of",
                          left.text, right.text);
    return ges_phrase("%s(%s %s (%s%s))", gives_truth(node) ? "ges_make_boolean" : "ges_rounded",
                      left.text, double_operator(node->operation), right.text,
                      node->operation == GES_DO_divide ? " + 0.0" : "");
}

static void emit_double(const Region *region, uint32_t index)
{
    const bool truth = gives_truth(region->emitter->node);
    ges_line(region->emitter, "const %s t%" PRIu32 " = %s;", truth ? "GesValue" : "double", index,
             double_expression(region, region->terms[index].way).text);
    if (!truth)
        guard(region, ges_phrase("ges_is_exact(t%" PRIu32 ")", index).text);
}

static void emit_triple(const Region *region, uint32_t index)
{
    GesEmitter *emitter = region->emitter;
    const Term *term = &region->terms[index];
    if (term->way == TRIPLE_OF) {
        const GesPhrase x = as_double(region, 0);
        const GesPhrase y = as_double(region, 1);
        const GesPhrase z = as_double(region, 2);
        ges_line(emitter, "const GesTriple t%" PRIu32 " = {%s, %s, %s};", index, x.text, y.text,
                 z.text);
        return;
    }
    const bool scaling = term->way == TRIPLE_SCALE;
    const bool exchanged = scaling && term->operands[0] != VECTOR;
    const GesPhrase triple = as_triple(region, exchanged);
    const GesPhrase other = (scaling ? as_double : as_triple)(region, !exchanged);
    ges_line(emitter, "const GesTriple t%" PRIu32 " = ges_triple_%s(%s, %s);", index,
             scaling                                  ? "scale"
             : emitter->node->operation == GES_DO_add ? "add"
                                                      : "subtract",
             triple.text, other.text);
}

static void emit_term(const Region *region, uint32_t index)
{
    const Term *term = &region->terms[index];
    if (term->way == SKIPPED)
        return;
    Type unboxed = OTHER;
    const GesPhrase first = held(region, 0, &unboxed);
    if (term->way == NOT_A_LIST)
        guard(region,
              unboxed ? "true" : ges_phrase("ges_kind_of(%s) != GES_LIST", first.text).text);
    else if (term->way == KEEP && unboxed)
        ges_line(region->emitter, "const %s t%" PRIu32 " = %s;",
                 unboxed == DOUBLE ? "double" : "GesTriple", index, first.text);
    else if (term->way <= KEEP)
        emit_boxed(region, index);
    else
        (term->type >= VECTOR ? emit_triple : emit_double)(region, index);
}

static bool is_output(const Region *region, uint32_t index)
{
    const uint32_t slot = node_at(region, index)->result;
    return slot != GES_NO_SLOT && writer_of(region, region->count, slot) == (int)index &&
           (index + 1 == region->count ||
            ges_is_live_after(&region->emitter->liveness, node_at(region, region->count - 1),
                              slot));
}

/* The results are made references before the operands that they may be borrowed from are dropped.
 */
static void commit(const Region *region)
{
    GesEmitter *emitter = region->emitter;
    const GesFlowUnit *unit = emitter->unit;
    for (uint32_t i = 0; i < region->count; i++) {
        const Type type = region->terms[i].type;
        if (region->terms[i].way <= SKIPPED)
            continue;
        if (is_output(region, i) && type >= VECTOR)
            ges_line(emitter, "GES_NATIVE_SPATIAL(r%" PRIu32 ", %s, t%" PRIu32 ", %" PRIu32 ");", i,
                     type == POINT ? "GES_POINT" : "GES_VECTOR", i, region->first + i);
        else if (is_output(region, i))
            ges_line(emitter,
                     type == DOUBLE ? "const GesValue r%" PRIu32 " = ges_make_number(t%" PRIu32
                                      ", GES_UNIT_NONE);"
                                    : "const GesValue r%" PRIu32 " = ges_retain(t%" PRIu32 ");",
                     i, i);
        else
            ges_line(emitter, "(void)t%" PRIu32 ";", i);
    }
    for (uint32_t i = 0; i < region->count; i++)
        if (region->terms[i].way == NOT_A_LIST)
            ges_line(emitter, "fuel += %" PRId32 ";", node_at(region, i)->jump.cost);
    for (uint32_t slot = unit->first_slot; slot < unit->first_slot + unit->slot_count; slot++)
        if (ges_is_live(&emitter->liveness, region->first, slot) &&
            (writer_of(region, region->count, slot) >= 0 ||
             !ges_is_live_after(&emitter->liveness, emitter->node, slot)))
            ges_line(emitter, "ges_drop(context, v%" PRIu32 ");", slot);
    for (uint32_t i = 0; i + 1 < region->count; i++)
        if (is_output(region, i))
            ges_line(emitter, "v%" PRIu32 " = r%" PRIu32 ";", node_at(region, i)->result, i);
    const uint32_t last = region->count - 1;
    if (is_output(region, last))
        ges_line(emitter, "result = r%" PRIu32 ";", last);
    ges_emit_edges(
        emitter, ges_phrase("ges_jumps_on(t%" PRIu32 ", %u)", last, emitter->node->jumps_on).text);
}

uint32_t ges_emit_region(GesEmitter *emitter)
{
    Region region = {.emitter = emitter, .first = emitter->at};
    plan_region(&region);
    if (region.count == 0)
        return 0;
    ges_line(emitter, "{");
    for (uint32_t i = 0; i < region.count; i++) {
        emitter->at = region.first + i;
        emitter->node = node_at(&region, i);
        emit_term(&region, i);
    }
    commit(&region);
    ges_line(emitter, "goto after_%" PRIu32 ";", region.first);
    ges_line(emitter, "}");
    ges_line(emitter, "general_%" PRIu32 ": __attribute__((unused));", region.first);
    emitter->at = region.first;
    return region.count;
}
