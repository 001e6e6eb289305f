/* The table of operations, and calls through it. */
#include "value/table.h"

#include "program/opcodes.h"
#include "value/context.h"
#include "value/fold.h"
#include "value/heap.h"
#include "value/number.h"

static const GesOperation operations[GES_OPERATION_COUNT] = {
    {"", GES_UNARY, GES_KINDS_ANY, {NULL}},
#define UNARY(name, kinds) {#name, GES_UNARY, GES_KINDS_##kinds, {.unary = ges_op_##name}},
#define BINARY(name, kinds) {#name, GES_BINARY, GES_KINDS_##kinds, {.binary = ges_op_##name}},
#define UPDATING(name, kinds) {#name, GES_UPDATING, GES_KINDS_##kinds, {.binary = ges_op_##name}},
#define REVISING(name, kinds) {#name, GES_REVISING, GES_KINDS_##kinds, {.ternary = ges_op_##name}},
#define VARIADIC(name, kinds) {#name, GES_VARIADIC, GES_KINDS_##kinds, {.variadic = ges_op_##name}},
#include <ges/native/operations.def>
};

const GesOperation *ges_operation(GesOperationId id)
{
    return &operations[id];
}

GesValue ges_apply(GesContext *context, GesOperationId id, const GesValue *operands, size_t count)
{
    const GesOperation *operation = &operations[id];
    switch ((GesArity)operation->arity) {
    case GES_UNARY: return operation->unary(context, operands[0]);
    case GES_BINARY: return operation->binary(context, operands[0], operands[1]);
    case GES_UPDATING: return operation->binary(context, ges_retain(operands[0]), operands[1]);
    case GES_REVISING:
        return operation->ternary(context, ges_retain(operands[0]), operands[1], operands[2]);
    default: return operation->variadic(context, operands, count);
    }
}

static bool is_foldable(const GesInstruction *instruction, const GesSelection *selection,
                        size_t count)
{
    const GesArity arity = (GesArity)operations[selection->id].arity;
    const size_t total = selection->before_count + count + selection->after_count;
    return selection->id && !ges_has_trait(instruction, GES_TRAIT_RANDOM) &&
           !ges_opcode_info(instruction->opcode)->family &&
           (arity == GES_VARIADIC || total == (arity == GES_UNARY ? 1 : 2));
}

GesValue ges_fold(const GesAllocator *allocator, const GesInstruction *instruction,
                  const GesValue *operands, size_t count)
{
    enum { MOST_WORK = 1000000 };
    const GesSelection selection = ges_select_operation(instruction);
    if (!is_foldable(instruction, &selection, count))
        return ges_make_error("invalidValue");
    GesContext context;
    ges_context_init_shared(&context, allocator);
    /* A host may set any limit, so what one of them could stop is left for the host to run. */
    context.limits[GES_MAX_RANGE_ITEMS] = context.limits[GES_MAX_GENERATED_COLLECTION_ITEMS] = 0;
    context.work = MOST_WORK;

    GesValue few[8];
    const size_t total = selection.before_count + count + selection.after_count;
    GesValue *all =
        total <= sizeof few / sizeof *few ? few : ges_scratch_new(&context, total, sizeof *all);
    GesValue result = GES_NOTHING_VALUE;
    if (all) {
        memcpy(all, selection.before, selection.before_count * sizeof *all);
        for (size_t i = 0; i < count; i++)
            all[selection.before_count + i] =
                selection.numeric ? ges_numeric(operands[i]) : operands[i];
        memcpy(all + total - selection.after_count, selection.after,
               selection.after_count * sizeof *all);
        result = ges_apply(&context, selection.id, all, total);
    }
    if (all != few)
        ges_scratch_free(&context, all);
    return ges_context_finish(&context, result);
}
