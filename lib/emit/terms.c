/* How each pure node is done in typed C. */
#include "emit/terms.h"

#include <inttypes.h>

#include "value/text.h"

/* An operand is a number (n), a percentage (p), either (s), or a vector or point (v). A formula
 * applies only where the operation has a result for those types. */
static const struct Formula {
    uint8_t operation;
    bool one_unit;
    char operands[4];
    const char *text;
} formulas[] = {
    {GES_DO_add, false, "np", "$0 + ges_share_of($0, $1)"},
    {GES_DO_add, false, "ss", "$0 + $1"},
    {GES_DO_add, false, "vv", "ges_triple_add($0, $1)"},
    {GES_DO_subtract, false, "np", "$0 - ges_share_of($0, $1)"},
    {GES_DO_subtract, false, "ss", "$0 - $1"},
    {GES_DO_subtract, false, "vv", "ges_triple_subtract($0, $1)"},
    {GES_DO_multiply, false, "ss", "ges_rounded($0 * $1)"},
    {GES_DO_multiply, false, "vs", "ges_triple_scale($0, $1)"},
    {GES_DO_multiply, false, "sv", "ges_triple_scale($1, $0)"},
    {GES_DO_divide, false, "ss", "$0 / ($1 + 0.0)"},
    {GES_DO_divide, false, "vs", "ges_triple_divide($0, $1)"},
    {GES_DO_negate, false, "s", "-$0"},
    {GES_DO_negate, false, "v", "ges_triple_scale($0, -1)"},
    {GES_DO_abs, false, "s", "__builtin_fabs($0)"},
    {GES_DO_abs, false, "v", "ges_root_of(ges_squared_length($0))"},
    {GES_DO_min, true, "nn", "ges_lesser_of($0, $1)"},
    {GES_DO_min, true, "pp", "ges_lesser_of($0, $1)"},
    {GES_DO_max, true, "nn", "ges_greater_of($0, $1)"},
    {GES_DO_max, true, "pp", "ges_greater_of($0, $1)"},
    {GES_DO_clamp, true, "sss", "ges_clamped($0, $1, $2)"},
    {GES_DO_floor, false, "n", "ges_floor_of($0)"},
    {GES_DO_ceil, false, "n", "-ges_floor_of(-$0)"},
    {GES_DO_less, true, "ss", "$0 < $1"},
    {GES_DO_less_or_equal, true, "ss", "$0 <= $1"},
    {GES_DO_greater, true, "ss", "$0 > $1"},
    {GES_DO_greater_or_equal, true, "ss", "$0 >= $1"},
    {GES_DO_vector, false, "ss", "(GesTriple){$0, $1, 0}"},
    {GES_DO_vector, false, "sss", "(GesTriple){$0, $1, $2}"},
    {GES_DO_point, false, "ss", "(GesTriple){$0, $1, 0}"},
    {GES_DO_point, false, "sss", "(GesTriple){$0, $1, $2}"},
    {GES_DO_dot, false, "vv", "ges_triple_dot($0, $1)"},
    {GES_DO_cross, false, "vv", "ges_triple_cross($0, $1)"},
    {GES_DO_length_squared, false, "v", "ges_squared_length($0)"},
    {GES_DO_distance_squared, false, "vv", "ges_squared_length(ges_triple_subtract($0, $1))"},
    {GES_DO_distance, false, "vv", "ges_root_of(ges_squared_length(ges_triple_subtract($0, $1)))"},
    {GES_DO_normalize, false, "v", "ges_triple_divide($0, ges_root_of(ges_squared_length($0)))"},
};

static GesHeld held_at(const GesScene *scene, uint32_t operand)
{
    return ges_flow_constant(scene->emitter->flow, operand)
               ? (GesHeld){GES_AS_IT_WAS, GES_UNTYPED}
               : scene->slots[ges_slot_of(operand) - scene->emitter->unit->first_slot];
}

static bool gives_truth(const GesNode *node)
{
    return !(ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_TRUTH);
}

static bool fits(const struct Formula *formula, const GesNode *node, const GesType *types)
{
    bool fitting =
        formula->operation == node->operation && strlen(formula->operands) == node->count;
    for (uint32_t i = 0; fitting && i < node->count; i++) {
        const char wanted = formula->operands[i];
        fitting = (wanted == 'v'   ? ges_is_triple_type(types[i])
                   : wanted == 'n' ? ges_is_number_type(types[i])
                   : wanted == 'p' ? types[i].kind == GES_PERCENTAGE
                                   : ges_is_scalar_type(types[i])) &&
                  (!formula->one_unit || types[i].unit == types[0].unit);
    }
    return fitting;
}

static const char *formula_for(const GesFlow *flow, const GesNode *node, const GesType *types)
{
    const GesValue *exponent = node->operation == GES_DO_power && ges_is_scalar_type(types[0])
                                   ? ges_flow_constant(flow, node->operands[1])
                                   : NULL;
    if (exponent && ges_identical(*exponent, ges_make_number(0.5, GES_UNIT_NONE)))
        return "ges_root_of($0)";
    if (exponent && ges_identical(*exponent, ges_make_integer(2)))
        return "ges_rounded($0 * $0)";
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++)
        if (fits(&formulas[i], node, types))
            return formulas[i].text;
    return NULL;
}

static bool has_quick_case(const GesEmitter *emitter)
{
    const GesPhrase operands[3] = {{""}};
    return ges_quick_condition(emitter, operands).text[0];
}

static GesTerm done_by(GesTerm term, GesWay way, GesHolding holding, GesType type)
{
    term.way = way;
    term.result = (GesHeld){(uint8_t)holding, type};
    return term;
}

static bool is_cast(const GesNode *node)
{
    return node->operation <= GES_DO_cast_unit && node->operation != GES_DO_cast_integer;
}

static GesTerm plan_arithmetic(const GesScene *scene, GesTerm term, bool boxable)
{
    const GesEmitter *emitter = scene->emitter;
    const GesNode *node = emitter->node;
    const GesType type = ges_result_type(emitter->context, emitter->flow, node, term.operands);
    const bool divides =
        node->operation == GES_DO_modulo || node->operation == GES_DO_integer_divide;
    bool integers = type.kind == GES_INTEGER;
    for (uint32_t i = 0; i < node->count; i++)
        integers &= term.operands[i].kind == GES_INTEGER && !(divides && term.operands[i].unit);
    const GesType first = term.operands[0];
    if (is_cast(node) && (!type.kind || ges_is_triple_type(type) != ges_is_triple_type(first)))
        return term;
    if (is_cast(node) && first.kind == GES_INTEGER && type.kind == GES_INTEGER)
        return done_by(term, GES_BY_COPY, GES_UNBOXED, type);
    if (integers && node->operation != GES_DO_power && has_quick_case(emitter))
        return done_by(term, GES_BY_INTEGER, GES_UNBOXED, type);
    term.formula = is_cast(node) ? "$0" : formula_for(emitter->flow, node, term.operands);
    /* Only rounding gives an integer for certain. */
    const bool widens = type.kind == GES_INTEGER && node->operation == GES_DO_power;
    if (type.kind && term.formula)
        return done_by(term, GES_BY_FORMULA, GES_UNBOXED,
                       widens ? (GesType){GES_FLOAT, type.unit} : type);
    const bool callable = node->operation != GES_DO_cast_integer &&
                          !(ges_operation(node->operation)->kinds & ~GES_KINDS_NUMERIC) &&
                          !(node->flags & GES_NODE_NUMERIC);
    return callable && boxable ? done_by(term, GES_BY_CALL, GES_BORROWED, type) : term;
}

/* Whether the guesses are for operands that the quick case takes. */
static bool is_probably_quick(const GesEmitter *emitter, const GesType *types)
{
    const GesNode *node = emitter->node;
    const GesKinds *guesses = emitter->guesses[emitter->at].operands;
    const GesKinds first = guesses[0] & ~GES_UNIT_BITS;
    const GesKinds passed = ges_kinds_passed_by((GesOperationId)node->operation);
    if (passed)
        return !((first ? first : GES_KIND_BIT(GES_INTEGER)) & ~passed);
    switch (node->operation) {
    case GES_DO_property:
        return ges_member_name(emitter->flow, node) ||
               !(guesses[1] & (GES_KINDS_TEXT | GES_KINDS_RANGE));
    case GES_DO_cursor: return !(first & (GES_KINDS_TEXT | GES_KIND_BIT(GES_VECTOR)));
    case GES_DO_contains: return guesses[1] == GES_KIND_BIT(GES_MAP);
    case GES_DO_count: return !(first & (GES_KIND_BIT(GES_RANGE) | GES_KIND_BIT(GES_ITERATOR)));
    case GES_DO_has_value:
    case GES_DO_is_empty:
    case GES_DO_default: return !(first & GES_KIND_BIT(GES_MAP));
    case GES_DO_equal:
    case GES_DO_not_equal:
        return types[0].kind <= GES_INTEGER && types[1].kind <= GES_INTEGER &&
               !(first & (GES_KIND_BIT(GES_LIST) | GES_KINDS_MAP));
    default: return !ges_is_arithmetic(node) && has_quick_case(emitter);
    }
}

static GesTerm plan_operation(const GesScene *scene, GesTerm term, bool boxable)
{
    const GesEmitter *emitter = scene->emitter;
    const GesNode *node = emitter->node;
    const GesValue *name = ges_member_name(emitter->flow, node);
    const GesType *types = term.operands;
    const GesType likely = ges_likely_type(emitter->guesses[emitter->at].result);
    const size_t axis = name ? ges_axis_named(*name) : 3;
    if (axis < 3 && ges_is_triple_type(types[1])) {
        term.formula = axis == 0 ? "$1.x" : axis == 1 ? "$1.y" : "$1.z";
        return done_by(term, GES_BY_FORMULA, GES_UNBOXED, (GesType){GES_FLOAT, types[1].unit});
    }
    if (gives_truth(node) && (types[0].kind != GES_INTEGER || types[1].kind != GES_INTEGER) &&
        (term.formula = formula_for(emitter->flow, node, types)))
        return done_by(term, GES_BY_FORMULA, GES_BORROWED, GES_UNTYPED);
    const bool unboxed = held_at(scene, node->operands[0]).holding == GES_UNBOXED;
    if (boxable && !(unboxed && ges_is_arithmetic(node)) && is_probably_quick(emitter, types))
        return done_by(term, GES_BY_QUICK, GES_BORROWED, likely);
    return ges_is_arithmetic(node) ? plan_arithmetic(scene, term, boxable) : term;
}

GesTerm ges_plan_term(const GesScene *scene)
{
    const GesNode *node = scene->emitter->node;
    GesTerm term = {.way = GES_NO_WAY};
    if (node->count > GES_MOST_TYPED_OPERANDS)
        return term;
    GesKinds guesses[GES_MOST_TYPED_OPERANDS] = {0};
    bool boxable = true;
    for (uint32_t i = 0; i < node->count; i++) {
        const GesHeld held = held_at(scene, node->operands[i]);
        guesses[i] = held.holding == GES_UNBOXED
                         ? ges_guess_of(held.type)
                         : scene->emitter->guesses[scene->emitter->at].operands[i];
        boxable &= !ges_is_unboxed_triple(held);
    }
    ges_likely_operands(node, guesses, term.operands);
    if (node->action == GES_ACT_NEXT && boxable)
        return done_by(term, GES_BY_TURN, GES_BORROWED,
                       ges_likely_type(scene->emitter->guesses[scene->emitter->at].result));
    if (node->action == GES_ACT_MOVE) {
        const bool unboxed = held_at(scene, node->operands[0]).holding == GES_UNBOXED;
        return done_by(term, GES_BY_COPY, unboxed ? GES_UNBOXED : GES_BORROWED, term.operands[0]);
    }
    if (node->action == GES_ACT_ADD && node->detail == GES_LIST_BUILDER && boxable)
        return done_by(term, GES_BY_APPENDING, GES_AS_IT_WAS, GES_UNTYPED);
    const bool closes =
        node->action == GES_ACT_CLOSE &&
        !ges_is_live_after(&scene->emitter->liveness, node, ges_slot_of(node->operands[0]));
    if (node->action == GES_ACT_PASS || closes || (node->action == GES_ACT_TEST && boxable))
        return done_by(term, GES_BY_EDGES, GES_AS_IT_WAS, GES_UNTYPED);
    return node->action == GES_ACT_OPERATE && node->count > 0 ? plan_operation(scene, term, boxable)
                                                              : term;
}

void ges_emit_guard(const GesScene *scene, GesPhrase condition)
{
    ges_line(scene->emitter, "GES_NATIVE_GUARD(%s, %s);", condition.text, scene->fallback);
}

GesPhrase ges_local_for(GesHeld held, uint32_t slot)
{
    const int letter = held.holding == GES_BORROWED    ? 'b'
                       : held.type.kind == GES_INTEGER ? 'i'
                       : ges_is_triple_type(held.type) ? 't'
                                                       : 'd';
    return ges_phrase("%c%" PRIu32, letter, ges_slot_of(slot));
}

GesPhrase ges_boxed(const GesScene *scene, uint32_t operand)
{
    const GesHeld held = held_at(scene, operand);
    const GesPhrase local = ges_local_for(held, operand);
    if (held.holding != GES_UNBOXED)
        return held.holding == GES_BORROWED ? local : ges_slot_phrase(scene->emitter, operand);
    if (held.type.kind == GES_PERCENTAGE)
        return ges_phrase("ges_make_percentage(%s)", local.text);
    return ges_phrase("ges_make_%s(%s, %u)", held.type.kind == GES_INTEGER ? "quantity" : "number",
                      local.text, held.type.unit);
}

/* An operand as an int64_t, a double or a triple. One that is unboxed has that type already. */
static GesPhrase unboxed(const GesScene *scene, uint32_t operand, GesType type)
{
    const GesHeld held = held_at(scene, operand);
    if (held.holding == GES_UNBOXED && held.type.kind == type.kind)
        return ges_local_for(held, operand);
    const GesPhrase value = ges_boxed(scene, operand);
    if (type.kind == GES_FLOAT) {
        ges_emit_guard(scene, ges_phrase("ges_is_exact_number(%s, %u)", value.text, type.unit));
        return ges_phrase("ges_number_of(%s)", value.text);
    }
    const unsigned kind = type.kind | (ges_is_triple_type(type) ? GES_COUNTED : 0U);
    ges_emit_guard(scene, ges_phrase("%s.tag == 0x%" PRIx64 "U", value.text,
                                     ges_tag_with_unit(kind, type.unit)));
    return ges_phrase("ges_%s_of(%s)",
                      type.kind == GES_INTEGER      ? "integer"
                      : type.kind == GES_PERCENTAGE ? "float"
                                                    : "triple",
                      value.text);
}

/* Compilers warn of a local that is assigned to itself. */
static void assign(const GesScene *scene, const char *local, GesPhrase value)
{
    if (strcmp(local, value.text) != 0)
        ges_line(scene->emitter, "%s = %s;", local, value.text);
}

void ges_emit_copy(const GesScene *scene, uint32_t to, GesHeld held, uint32_t operand)
{
    const GesPhrase source = held.holding == GES_UNBOXED ? unboxed(scene, operand, held.type)
                                                         : ges_boxed(scene, operand);
    assign(scene, ges_local_for(held, to).text, source);
}

/* Formulas compute on integers as doubles. */
static GesPhrase filled_in(const GesScene *scene, const GesTerm *term)
{
    GesPhrase operands[3] = {{""}};
    GesPhrase text = {""};
    for (const char *at = term->formula; *at; at++) {
        if (*at != '$') {
            text = ges_phrase("%s%c", text.text, *at);
            continue;
        }
        const size_t index = (size_t)(*++at - '0');
        GesType type = term->operands[index];
        type.kind = type.kind == GES_INTEGER ? GES_FLOAT : type.kind;
        if (!operands[index].text[0])
            operands[index] = unboxed(scene, scene->emitter->node->operands[index], type);
        text = ges_phrase("%s%s", text.text, operands[index].text);
    }
    return text;
}

static void emit_formula(const GesScene *scene, const GesTerm *term, const char *local)
{
    const GesPhrase value = filled_in(scene, term);
    const bool truth = term->result.holding == GES_BORROWED;
    assign(scene, local, truth ? ges_phrase("ges_make_boolean(%s)", value.text) : value);
    if (!truth && term->result.type.kind != GES_INTEGER)
        ges_emit_guard(scene, ges_phrase("ges_is_%s(%s)",
                                         ges_is_triple_type(term->result.type) ? "triple" : "exact",
                                         local));
}

static void emit_operation(const GesScene *scene, const GesTerm *term, const char *local)
{
    GesEmitter *emitter = scene->emitter;
    const GesNode *node = emitter->node;
    const GesOperation *operation = ges_operation(node->operation);
    GesPhrase operands[GES_MOST_TYPED_OPERANDS] = {{""}};
    GesPhrase all = {""};
    for (uint32_t i = 0; i < node->count; i++) {
        operands[i] = term->way != GES_BY_INTEGER
                          ? ges_boxed(scene, node->operands[i])
                          : ges_phrase("ges_make_quantity(%s, %u)",
                                       unboxed(scene, node->operands[i], term->operands[i]).text,
                                       term->operands[i].unit);
        all = ges_phrase("%s%s%s", all.text, i ? ", " : "", operands[i].text);
    }
    const GesPhrase quick = ges_quick_condition(emitter, operands);
    if (term->way != GES_BY_CALL) {
        ges_emit_guard(scene, quick);
        ges_line(emitter, "%s = %s;", local,
                 term->way == GES_BY_QUICK ? ges_quick_result(node) : "ges_integer_of(result)");
        return;
    }
    if (operation->arity == GES_VARIADIC)
        all = ges_phrase("(const GesValue[]){%s}, %" PRIu32, all.text, node->count);
    ges_line(emitter, "%s = %s%sges_op_%s(context, %s);", local, quick.text,
             quick.text[0] ? " ? result : " : "", operation->name, all.text);
}

/* A list's, unless the guess says otherwise. */
static unsigned likely_cursor(const GesEmitter *emitter)
{
    const GesKinds guess = emitter->guesses[emitter->at].operands[0];
    return guess & GES_KIND_BIT(GES_LIST)                                   ? GES_LIST_CURSOR
           : guess & (GES_KIND_BIT(GES_RANGE) | GES_KIND_BIT(GES_ITERATOR)) ? GES_INTEGER_CURSOR
           : guess & (GES_KIND_BIT(GES_MAP) | GES_KIND_BIT(GES_RECORD))     ? GES_MAP_CURSOR
                                                                            : GES_LIST_CURSOR;
}

void ges_emit_cursor_guard(const GesScene *scene)
{
    ges_emit_guard(scene, ges_phrase("ges_is_cursor_of(%s, %u)",
                                     ges_boxed(scene, scene->emitter->node->operands[0]).text,
                                     likely_cursor(scene->emitter)));
}

static void emit_turn(const GesScene *scene, const GesTerm *term, const char *local)
{
    const GesNode *node = scene->emitter->node;
    const GesHeld borrowed = {GES_BORROWED, GES_UNTYPED};
    if (!term->guarded)
        ges_emit_cursor_guard(scene);
    ges_emit_copy(scene, node->operands[0], borrowed, node->operands[0]);
    ges_emit_guard(scene, ges_phrase("ges_turn(&%s, %u, &%s)",
                                     ges_local_for(borrowed, node->operands[0]).text,
                                     likely_cursor(scene->emitter), local));
    if (node->detail)
        ges_emit_guard(scene, ges_phrase("--loops >= 0"));
}

static void prepare_append(const GesScene *scene)
{
    const uint32_t *operands = scene->emitter->node->operands;
    ges_line(scene->emitter, "builder = %s;", ges_boxed(scene, operands[0]).text);
    ges_line(scene->emitter, "item = %s;", ges_boxed(scene, operands[2]).text);
    ges_emit_guard(scene, ges_phrase("ges_can_append(context, builder)"));
}

GesPhrase ges_emit_term(const GesScene *scene, const GesTerm *term)
{
    const GesNode *node = scene->emitter->node;
    const uint32_t slot =
        node->result == GES_NO_SLOT ? scene->emitter->unit->first_slot : node->result;
    const GesPhrase local = ges_local_for(term->result, slot);
    if (node->action == GES_ACT_TEST)
        return ges_phrase("ges_jumps_on(%s, %u)", ges_boxed(scene, node->operands[0]).text,
                          node->jumps_on);
    if (node->action == GES_ACT_MOVE)
        ges_emit_copy(scene, slot, term->result, node->operands[0]);
    else if (term->way == GES_BY_TURN)
        emit_turn(scene, term, local.text);
    else if (term->way == GES_BY_APPENDING)
        prepare_append(scene);
    else if (term->way == GES_BY_COPY)
        ges_emit_copy(scene, slot, (GesHeld){GES_UNBOXED, term->operands[0]}, node->operands[0]);
    else if (term->way == GES_BY_FORMULA)
        emit_formula(scene, term, local.text);
    else if (term->way != GES_BY_EDGES)
        emit_operation(scene, term, local.text);
    return ges_phrase("ges_jumps_on(%s, %u)", local.text, node->jumps_on);
}
