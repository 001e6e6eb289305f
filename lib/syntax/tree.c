/* The tables that describe the syntax tree, and what follows from them for any node. */
#include "syntax/tree.h"

#include "support/memory.h"

/* The short names by which nodes.def calls the classes. */
enum {
    DECLARATION = CLASS_DECLARATION,
    FIELD = CLASS_FIELD,
    PARAMETER = CLASS_PARAMETER,
    FILTER = CLASS_FILTER,
    TYPE = CLASS_TYPE,
    LABEL = CLASS_LABEL,
    BINDING = CLASS_BINDING,
    COUNT = CLASS_COUNT,
    LAMBDA = CLASS_LAMBDA,
    PATTERN = CLASS_PATTERN,
    STATEMENT = CLASS_STATEMENT,
    LET = CLASS_LET,
    ASSEMBLY = CLASS_ASSEMBLY,
    LINE = CLASS_LINE,
    VALUE = CLASS_VALUE
};

/* clang-format off */
#define LEAF {"", ARITY_NONE, 0}
#define ONE(name, classes) {#name, ARITY_ONE, classes}
#define MAYBE(name, classes) {#name, ARITY_MAYBE, classes}
#define MANY(name, classes) {#name, ARITY_MANY, classes}
#define SOME(name, classes) {#name, ARITY_SOME, classes}
#define PAIRED(name, classes) {#name, ARITY_PAIRED, classes}

static const GesNodeInfo nodes[] = {
#define GES_NODE(constant, name, classes, spelling, group, ...)                \
    {name, sizeof((GesSlot[]){__VA_ARGS__}) / sizeof(GesSlot), classes,        \
     SPELLING_##spelling, GROUP_##group, {__VA_ARGS__}},
#include "syntax/nodes.def"
#undef GES_NODE
};

static const GesVariantInfo variants[] = {
    {"", GROUP_NONE, TERM_NONE},
#define GES_VARIANT(group, constant, name, term, opcode) {name, GROUP_##group, TERM_##term},
#include "syntax/variants.def"
#undef GES_VARIANT
};
/* clang-format on */

const GesNodeInfo *ges_node_info(GesNodeKind kind)
{
    return &nodes[kind];
}

const GesVariantInfo *ges_variant_info(GesVariant variant)
{
    return &variants[variant];
}

GesVariant ges_variant_of(GesVariantGroup group, GesTerm term)
{
    for (unsigned i = 0; term != TERM_NONE && i < GES_COUNT_OF(variants); i++)
        if (variants[i].term == term && variants[i].group == group)
            return (GesVariant)i;
    return VARIANT_NONE;
}

GesNode *ges_new_node(GesArena *arena, GesNodeKind kind)
{
    GesNode *node =
        ges_arena_array(arena, 1, sizeof *node + nodes[kind].slot_count * sizeof(GesNode *));
    if (node)
        node->kind = (uint8_t)kind;
    return node;
}

size_t ges_count_nodes(const GesNode *first)
{
    size_t count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

bool ges_measure_node(GesNode *node)
{
    const GesNodeInfo *info = &nodes[node->kind];
    if (!(info->classes & (CLASS_VALUE | CLASS_PATTERN | CLASS_LAMBDA)))
        return true;
    uint8_t deepest = 0;
    for (unsigned slot = 0; slot < info->slot_count; slot++)
        for (const GesNode *child = node->child[slot]; child; child = child->next)
            if (child->depth > deepest)
                deepest = child->depth;
    node->depth = (uint8_t)(deepest + (node->kind != NODE_LAMBDA));
    return node->depth <= GES_MAX_NESTING;
}

bool ges_is_scalar_literal(const GesNode *node)
{
    if (node->variant == VARIANT_NEGATE) {
        const GesNode *operand = node->child[0];
        return operand->kind == NODE_NUMBER ||
               (operand->kind == NODE_KEYWORD && operand->variant >= VARIANT_INFINITY);
    }
    return node->kind == NODE_NUMBER || node->kind == NODE_TEXT || node->kind == NODE_TAG ||
           node->kind == NODE_KEYWORD;
}
