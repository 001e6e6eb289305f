/* Reads literals, and works out operators on scalar constants with the operations of the VM. */
#include "value/fold.h"

#include <math.h>

#include "compile/compiler.h"
#include "value/decimal.h"

/* A longer text is left for the VM to join, so that folding cannot multiply a source's size. */
enum { LONGEST_TEXT = 256 };

GesOpcode ges_opcode_of(const GesNode *node)
{
    static const uint8_t opcodes[] = {
        GES_OP_NOP,
#define GES_VARIANT(group, constant, name, term, opcode) GES_OP_##opcode,
#include "syntax/variants.def"
#undef GES_VARIANT
    };
    return (GesOpcode)opcodes[node->variant];
}

GesConstant ges_number_constant(GesValue number)
{
    return (GesConstant){.number = number, .kind = ges_kind(number)};
}

GesValue ges_root_exponent(const GesNode *root)
{
    return ges_float(root->variant == VARIANT_SQRT ? 0.5 : 1.0 / 3.0, GES_UNIT_NONE);
}

bool ges_is_integer_within(const GesNode *node, int64_t least, int64_t most)
{
    if (!node->is_constant || node->constant->kind != GES_INTEGER)
        return false;
    const GesValue number = node->constant->number;
    return ges_unit(number) == GES_UNIT_NONE && ges_as_integer(number) >= least &&
           ges_as_integer(number) <= most;
}

static void settle(GesCompiler *compiler, GesNode *node, GesConstant constant)
{
    GesConstant *kept = GES_ARENA_NEW(compiler->arena, GesConstant, 1);
    if (!kept)
        return;
    *kept = constant;
    node->constant = kept;
    node->is_constant = true;
}

static GesValue keyword_value(GesVariant variant)
{
    switch (variant) {
    case VARIANT_TRUE: return ges_boolean(true);
    case VARIANT_FALSE: return ges_boolean(false);
    case VARIANT_INFINITY: return ges_float(INFINITY, GES_UNIT_NONE);
    case VARIANT_PI: return ges_float(M_PI, GES_UNIT_NONE);
    case VARIANT_E: return ges_float(M_E, GES_UNIT_NONE);
    case VARIANT_TAU: return ges_float(2 * M_PI, GES_UNIT_NONE);
    default: return ges_nothing();
    }
}

static GesConstant literal(const GesNode *node)
{
    if (node->kind == NODE_TEXT || node->kind == NODE_TAG)
        return (GesConstant){.text = node->name,
                             .kind = node->kind == NODE_TAG ? GES_TAG : GES_TEXT};
    if (node->kind == NODE_KEYWORD) {
        GesConstant constant = ges_number_constant(keyword_value(node->variant));
        constant.is_decimal = constant.kind == GES_FLOAT;
        return constant;
    }
    GesConstant constant =
        ges_number_constant(ges_read_number(node->name->bytes, node->name->size));
    constant.is_decimal = memchr(node->name->bytes, '.', node->name->size) != NULL;
    return constant;
}

static bool can_fold(const GesNode *operand)
{
    return operand->is_constant &&
           (!operand->constant->text || operand->constant->text->size <= LONGEST_TEXT);
}

static GesValue value_of(const GesCompiler *compiler, const GesConstant *constant)
{
    if (!constant->text)
        return constant->number;
    return (constant->kind == GES_TAG ? ges_new_tag : ges_new_text)(
        compiler->options->allocator, constant->text->bytes, constant->text->size);
}

/* The result must not depend on whether memory was short, so that counts as the arena's failure. */
static void note_failure(GesCompiler *compiler, GesValue value)
{
    const char *error = ges_value_error(value);
    if (error && strcmp(error, "outOfMemory") == 0)
        compiler->arena->failed = true;
}

/* Such an operation stays in the code, where a host that traces `nothing` can see it. */
static bool first_gives_nothing(const GesConstant *result, const GesConstant *left,
                                const GesConstant *right)
{
    return result->kind == GES_NOTHING && left->kind != GES_NOTHING &&
           (!right || right->kind != GES_NOTHING);
}

static void run(GesCompiler *compiler, GesNode *node, GesInstruction instruction,
                const GesConstant *left, const GesConstant *right)
{
    const GesValue operands[] = {value_of(compiler, left),
                                 right ? value_of(compiler, right) : ges_nothing()};
    note_failure(compiler, operands[0]);
    note_failure(compiler, operands[1]);
    if (!compiler->arena->failed) {
        const GesValue result =
            ges_fold(compiler->options->allocator, &instruction, operands, right ? 2 : 1);
        GesConstant constant = ges_number_constant(result);
        constant.is_decimal = node->variant == VARIANT_NEGATE && left->is_decimal;
        if (constant.kind == GES_TEXT || constant.kind == GES_TAG) {
            size_t size = 0;
            const char *bytes = ges_text(&result, &size);
            constant.text = ges_intern(&compiler->syntax->symbols, bytes, size);
            constant.number = ges_nothing();
        }
        if (constant.kind <= GES_TAG && !first_gives_nothing(&constant, left, right))
            settle(compiler, node, constant);
        note_failure(compiler, result);
        ges_release(result);
    }
    ges_release(operands[0]);
    ges_release(operands[1]);
}

static void fold_unary(GesCompiler *compiler, GesNode *node)
{
    const GesInstruction instruction = {.opcode = (uint8_t)ges_opcode_of(node)};
    const GesConstant exponent = ges_number_constant(ges_root_exponent(node));
    if (!ges_has_trait(&instruction, GES_TRAIT_RANDOM | GES_TRAIT_CALLS))
        run(compiler, node, instruction, node->child[0]->constant,
            instruction.opcode == GES_OP_POWER ? &exponent : NULL);
}

/* A unit's cast stays in the code, as it does in the reference compiler's. */
static void fold_conversion(GesCompiler *compiler, GesNode *node)
{
    const GesInstruction instruction =
        ges_type_instruction(node->child[1], node->kind == NODE_CHECK);
    if (ges_built_in(node->child[1]) && !node->child[1]->child[0])
        run(compiler, node, instruction, node->child[0]->constant, NULL);
}

void ges_fold_node(GesCompiler *compiler, GesNode *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_TEXT:
    case NODE_TAG:
    case NODE_KEYWORD: settle(compiler, node, literal(node)); break;
    case NODE_CONSTANT_NAME: {
        const GesNode *value = ges_known(node->name)->constant;
        if (value && value->is_constant)
            settle(compiler, node, *value->constant);
        break;
    }
    case NODE_UNARY:
        if (can_fold(node->child[0]))
            fold_unary(compiler, node);
        break;
    case NODE_BINARY:
        if (can_fold(node->child[0]) && can_fold(node->child[1]))
            run(compiler, node, (GesInstruction){.opcode = (uint8_t)ges_opcode_of(node)},
                node->child[0]->constant, node->child[1]->constant);
        break;
    case NODE_CAST:
    case NODE_CHECK:
        if (can_fold(node->child[0]))
            fold_conversion(compiler, node);
        break;
    default: break;
    }
}
