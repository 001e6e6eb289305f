/* Works out which kinds of value each expression may give, and checks the three places that the
 * language restricts: a predicate's result, a random seed, and a delay.
 *
 * The list bit never misses a list, since it decides whether `*` can be a Cartesian product. The
 * integer bit follows the source's intent: a sum of integers counts as one, though it may overflow.
 */
#include "compile/compiler.h"

enum {
    TRUTH = KIND_BOOLEAN | KIND_NOTHING,
    UNITS = KIND_SECONDS | KIND_OTHER_UNIT | KIND_CONVERTED,
    REAL = KIND_INTEGER | KIND_FRACTION | KIND_NOTHING,
    WHOLE = KIND_INTEGER | KIND_NOTHING,
    COLLECTIONS = KIND_LIST | KIND_DICE | KIND_MAP | KIND_UNPROVEN
};

static GesType infer(GesCompiler *compiler, GesNode *node);

static GesType of_kinds(uint32_t kinds)
{
    return (GesType){kinds, NULL};
}

static bool is_only(uint32_t kinds, uint32_t allowed)
{
    return (kinds & ~(allowed | KIND_UNPROVEN)) == 0;
}

static GesType either(GesType left, GesType right)
{
    if (left.kinds == 0)
        return right;
    return (GesType){left.kinds | right.kinds, left.shape == right.shape ? left.shape : NULL};
}

static GesType infer_all(GesCompiler *compiler, GesNode *first)
{
    GesType type = {0};
    for (; first; first = first->next)
        if (first->kind != NODE_LABEL)
            type = either(type, infer(compiler, first));
    return type;
}

static uint32_t kinds_of_constant(const GesConstant *constant)
{
    const GesUnit unit = ges_unit(constant->number);
    if (unit != GES_UNIT_NONE)
        return unit == GES_UNIT_SECOND ? KIND_SECONDS : KIND_OTHER_UNIT;
    switch (constant->kind) {
    case GES_NOTHING: return KIND_NOTHING;
    case GES_BOOLEAN: return KIND_BOOLEAN;
    case GES_INTEGER: return KIND_INTEGER;
    case GES_FLOAT: return KIND_FRACTION;
    case GES_PERCENTAGE: return KIND_PERCENTAGE;
    case GES_TEXT: return KIND_TEXT;
    default: return KIND_OTHER;
    }
}

/* ---- Operators ---- */

/* Arithmetic brings in no unit that its operands lack. */
static uint32_t arithmetic(uint32_t operands)
{
    return (operands & (UNITS | KIND_PERCENTAGE | KIND_SPATIAL)) | REAL |
           (operands & KIND_SPATIAL ? UNITS : 0);
}

/* The same, for an operation that takes integers to an integer. */
static uint32_t closed_arithmetic(uint32_t operands)
{
    return is_only(operands, WHOLE | KIND_CONVERTED) ? (operands & KIND_CONVERTED) | WHOLE
                                                     : arithmetic(operands);
}

static uint32_t unary(GesVariant variant, uint32_t operand)
{
    switch (variant) {
    case VARIANT_NEGATE:
    case VARIANT_ABS: return closed_arithmetic(operand);
    case VARIANT_PARSE: return KIND_ANY;
    case VARIANT_CHANCE: return TRUTH;
    case VARIANT_DEG:
    case VARIANT_WRAP_DEGREE: return KIND_OTHER_UNIT | KIND_NOTHING;
    default: break;
    }
    if (variant < VARIANT_ABS)
        return TRUTH;
    return variant >= VARIANT_FLOOR && variant <= VARIANT_ROUND_HALF_DOWN ? WHOLE : REAL;
}

static uint32_t binary(GesVariant variant, uint32_t left, uint32_t right)
{
    const uint32_t both = left | right;
    const uint32_t lists = KIND_LIST | KIND_UNPROVEN;
    switch (variant) {
    case VARIANT_ADD: return closed_arithmetic(both) | (both & (COLLECTIONS | KIND_TEXT));
    case VARIANT_SUBTRACT:
        return closed_arithmetic(both) | (left & COLLECTIONS ? both & COLLECTIONS : 0);
    case VARIANT_MULTIPLY:
        return closed_arithmetic(both) | (left & lists && right & lists ? both & lists : 0);
    case VARIANT_INTEGER_DIVIDE:
    case VARIANT_MODULO:
    case VARIANT_REMAINDER: return closed_arithmetic(both);
    case VARIANT_DIVIDE:
    case VARIANT_POWER: return arithmetic(both);
    case VARIANT_ZIP:
    case VARIANT_INTERSECT:
    case VARIANT_UNION: return COLLECTIONS | KIND_NOTHING;
    case VARIANT_DEFAULT: return both;
    default: return TRUTH;
    }
}

/* ---- Loops ---- */

static uint32_t items_of(const GesNode *source)
{
    if (source->kind == NODE_RANGE) {
        const GesNode *step = source->child[2];
        return is_only(source->child[0]->kinds | (step ? step->kinds : 0), WHOLE) ? WHOLE : REAL;
    }
    if (source->kinds & KIND_UNPROVEN)
        return KIND_ANY;
    if (is_only(source->kinds, KIND_RANGE | KIND_NOTHING))
        return REAL;
    return is_only(source->kinds, KIND_DICE | KIND_NOTHING) ? WHOLE : KIND_ANY;
}

static void bind_items(GesCompiler *compiler, GesNode *source, const GesNode *bindings)
{
    infer(compiler, source);
    if (!bindings->next)
        bindings->variable->type = of_kinds(items_of(source));
}

static uint32_t loop(GesCompiler *compiler, const GesNode *node)
{
    bind_items(compiler, node->child[0], node->child[1]->child[0]);
    const uint32_t body = infer(compiler, node->child[1]->child[1]).kinds;
    switch (node->variant) {
    case VARIANT_ANY:
    case VARIANT_ALL: return TRUTH;
    case VARIANT_COUNT_WHERE: return WHOLE;
    case VARIANT_SUM_OF: return closed_arithmetic(body);
    case VARIANT_AVERAGE_OF: return arithmetic(body);
    case VARIANT_FOREACH: return KIND_NOTHING;
    case VARIANT_GROUP_BY: return KIND_MAP | KIND_NOTHING;
    case VARIANT_FIRST_WHERE:
    case VARIANT_LAST_WHERE:
    case VARIANT_SINGLE_WHERE:
    case VARIANT_LOWEST:
    case VARIANT_HIGHEST: return items_of(node->child[0]);
    default: return KIND_LIST | KIND_NOTHING;
    }
}

/* ---- Checks ---- */

static void check_seed(GesCompiler *compiler, GesNode *seed)
{
    const uint32_t kinds = infer(compiler, seed).kinds;
    if (compiler->current->is_broken && kinds == KIND_ANY)
        return;
    if (!is_only(kinds, WHOLE | KIND_CONVERTED) || kinds == KIND_NOTHING)
        ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, seed, GES_SYMBOL_TYPE,
                         compiler->syntax->symbols.terms[TERM_NUMBER_TYPE],
                         "a seed must be an integer without a unit; if this is only known when "
                         "it runs, write (... as :Number)");
}

static void check_delay(GesCompiler *compiler, const GesNode *delay)
{
    if (delay && !(delay->kinds & (KIND_SECONDS | KIND_CONVERTED)) && delay->kinds != KIND_NOTHING)
        ges_name_problem(compiler, PROBLEM_TYPE_CONSTRUCTOR, delay, GES_SYMBOL_TYPE,
                         compiler->syntax->symbols.terms[TERM_QUANTITY_TYPE],
                         "a delay must be in seconds, such as 0.5s");
}

/* ---- The walk ---- */

static GesType member(GesCompiler *compiler, GesType source, const GesSymbol *name)
{
    if (source.shape && is_only(source.kinds, KIND_CUSTOM | KIND_NOTHING)) {
        GesType field = ges_known(ges_field_key(compiler, source.shape, name))->field_type;
        if (field.kinds) {
            field.kinds |= KIND_NOTHING | KIND_UNPROVEN;
            return field;
        }
    }
    if (is_only(source.kinds, KIND_SPATIAL | KIND_NOTHING))
        return of_kinds(REAL | UNITS | (source.kinds & KIND_UNPROVEN));
    return of_kinds(KIND_ANY);
}

/* A handler's labels are still known after a cast that leaves it as it is. */
static GesType converted(GesType operand, const GesNode *type)
{
    GesType result = ges_type_of_cast(type);
    if (type->name->term == TERM_HANDLER_TYPE && operand.kinds & KIND_HANDLER)
        result.shape = operand.shape;
    return result;
}

static GesType call(GesCompiler *compiler, const GesNode *node)
{
    if (!ges_known(node->name)->callable)
        return of_kinds(KIND_OTHER | KIND_NOTHING);
    if (!node->definition)
        return of_kinds(KIND_ANY);
    compiler->current->is_broken |= node->definition->is_broken;
    return node->definition->result;
}

/* For a node that binds nothing. `slots` holds the types of its children. */
static GesType combine(GesCompiler *compiler, const GesNode *node, const GesType *slots)
{
    const uint32_t all = slots[0].kinds | slots[1].kinds | slots[2].kinds;
    switch (node->kind) {
    case NODE_UNARY: return of_kinds(unary(node->variant, all));
    case NODE_BINARY: return of_kinds(binary(node->variant, slots[0].kinds, slots[1].kinds));
    case NODE_CLAMP:
    case NODE_RANDOM: return of_kinds(closed_arithmetic(all));
    case NODE_INTRINSIC:
        return of_kinds(node->variant < VARIANT_ATAN2 ? all | KIND_NOTHING
                                                      : arithmetic(all) | KIND_SPATIAL);
    case NODE_CHOICE: return either(slots[1], slots[2]);
    case NODE_CAST: return converted(slots[0], node->child[1]);
    case NODE_CONSTRUCT: return converted(slots[1], node->child[2]);
    case NODE_CALL: return call(compiler, node);
    case NODE_MEMBER: return member(compiler, slots[0], node->name);
    case NODE_SIGNATURE:
        return (GesType){KIND_HANDLER, ges_signature(compiler, NULL, node->child[0])};
    case NODE_SEND: check_delay(compiler, node->child[2]); return of_kinds(TRUTH);
    case NODE_BETWEEN:
    case NODE_CHECK:
    case NODE_PREDICATE_TEST:
    case NODE_EXTENSION_TEST:
    case NODE_HAS_PATTERN:
    case NODE_MATCH: return of_kinds(TRUTH);
    case NODE_QUERY:
        return of_kinds(node->variant == VARIANT_TERM    ? REAL
                        : node->variant == VARIANT_SPLIT ? KIND_LIST | KIND_NOTHING
                                                         : TRUTH);
    case NODE_SELECTOR:
        if (node->variant == VARIANT_SUM || node->variant == VARIANT_AVERAGE)
            return of_kinds(arithmetic(items_of(node->child[0])));
        return of_kinds(node->variant == VARIANT_COUNT ? WHOLE : KIND_ANY);
    case NODE_ROLL:
    case NODE_DICE: return of_kinds(KIND_DICE);
    case NODE_LIST: return of_kinds(KIND_LIST);
    case NODE_MAP: return of_kinds(KIND_MAP);
    case NODE_RANGE: return of_kinds(KIND_RANGE | KIND_NOTHING);
    case NODE_SERIES:
    case NODE_MESSAGE: return of_kinds(KIND_OTHER);
    default: return of_kinds(KIND_ANY);
    }
}

static GesType type_of(GesCompiler *compiler, GesNode *node)
{
    GesNode **child = node->child;
    switch (node->kind) {
    case NODE_NAME: return node->variable ? node->variable->type : of_kinds(KIND_ANY);
    case NODE_LET: return node->variable->type = infer(compiler, child[0]);
    case NODE_LOOP: return of_kinds(loop(compiler, node));
    case NODE_SEEDED:
    case NODE_RANDOM_SCOPE: check_seed(compiler, child[0]); return infer_all(compiler, child[1]);
    case NODE_FOR: bind_items(compiler, child[1], child[0]); return infer_all(compiler, child[2]);
    case NODE_GENERATE:
    case NODE_MAP_BY:
        bind_items(compiler, child[0], child[1]);
        infer_all(compiler, child[2]);
        infer_all(compiler, child[3]);
        return of_kinds(node->kind == NODE_GENERATE ? KIND_LIST : KIND_MAP | KIND_NOTHING);
    case NODE_FOLD: {
        bind_items(compiler, child[0], child[1]->child[0]);
        const uint32_t seed = child[3] ? infer(compiler, child[3]).kinds : items_of(child[0]);
        return of_kinds(seed | infer(compiler, child[1]->child[1]).kinds | KIND_NOTHING);
    }
    default: break;
    }
    GesType slots[GES_MAX_SLOTS] = {{0}};
    for (unsigned slot = 0; slot < ges_node_info(node->kind)->slot_count; slot++)
        slots[slot] = infer_all(compiler, child[slot]);
    ges_fold_node(compiler, node);
    if (node->is_constant && node->kind != NODE_CAST)
        return of_kinds(kinds_of_constant(node->constant));
    return combine(compiler, node, slots);
}

static GesType infer(GesCompiler *compiler, GesNode *node)
{
    const GesType type = type_of(compiler, node);
    node->kinds = type.kinds;
    return type;
}

static void record(GesCompiler *compiler, const GesNode *node)
{
    for (const GesNode *field = node->child[0]; field; field = field->next) {
        infer_all(compiler, field->child[1]);
        field->variable->type = ges_type_of_cast(field->child[0]);
        infer_all(compiler, field->child[2]);
        infer_all(compiler, field->child[3]);
    }
}

void ges_infer(GesCompiler *compiler, GesDefinition *definition)
{
    const GesNode *node = definition->node;
    ges_enter(compiler, definition);
    if (node->kind == NODE_RECORD) {
        record(compiler, node);
        return;
    }
    for (const GesNode *parameter = node->child[0]; parameter; parameter = parameter->next)
        if (parameter->child[0])
            parameter->variable->type = ges_type_of_cast(parameter->child[0]);
    definition->result = infer_all(compiler, node->child[1]);
    if (node->kind != NODE_PREDICATE)
        return;

    if (node->child[1]->kind != NODE_ASM && !is_only(definition->result.kinds, TRUTH) &&
        !definition->is_broken)
        ges_name_problem(
            compiler, PROBLEM_INVALID_PREDICATE, node, GES_SYMBOL_PREDICATE, node->name,
            "predicate %s must give a boolean; compare its value, or add 'as :Boolean'",
            node->name->bytes);
    definition->result = of_kinds(TRUTH);
}
