/* An operation as C: its quick case in line, if it has one, and then a call. */
#include <inttypes.h>
#include <stdio.h>

#include "emit/emitter.h"
#include "value/text.h"

typedef enum Form { NO_FORM, ARITHMETIC, COMPARISON, EXCHANGED, NEGATED } Form;

static const struct Quick {
    uint8_t form;
    char name[15];
} quick_forms[GES_OPERATION_COUNT] = {
    [GES_DO_add] = {ARITHMETIC, "add"},
    [GES_DO_subtract] = {ARITHMETIC, "subtract"},
    [GES_DO_multiply] = {ARITHMETIC, "multiply"},
    [GES_DO_divide] = {ARITHMETIC, "divide"},
    [GES_DO_modulo] = {ARITHMETIC, "modulo"},
    [GES_DO_integer_divide] = {ARITHMETIC, "integer_divide"},
    [GES_DO_min] = {ARITHMETIC, "min"},
    [GES_DO_max] = {ARITHMETIC, "max"},
    [GES_DO_abs] = {ARITHMETIC, "abs"},
    [GES_DO_less] = {COMPARISON, "less"},
    [GES_DO_greater] = {EXCHANGED, "less"},
    [GES_DO_less_or_equal] = {COMPARISON, "less_or_equal"},
    [GES_DO_greater_or_equal] = {EXCHANGED, "less_or_equal"},
    [GES_DO_equal] = {COMPARISON, "equal"},
    [GES_DO_not_equal] = {NEGATED, "equal"},
    [GES_DO_and] = {COMPARISON, "and"},
    [GES_DO_or] = {COMPARISON, "or"},
    [GES_DO_contains] = {COMPARISON, "contains"},
    [GES_DO_check_kinds] = {COMPARISON, "check_kinds"},
};

/* Most quick cases read only values that are not counted, and so have nothing to drop. */
static bool emit_quick_scalar(GesEmitter *emitter)
{
    const struct Quick *quick = &quick_forms[emitter->node->operation];
    if (quick->form == NO_FORM)
        return false;
    const uint64_t divisor = ges_small_divisor(emitter->flow, emitter->node);
    if (divisor) {
        ges_line(emitter,
                 "if (GES_LIKELY(ges_quick_modulo_by(%s, %" PRIu64 "U, 0x%" PRIx64
                 "U, &result))) {",
                 ges_operand(emitter, 0).text, divisor, ges_inverse_of(divisor));
        return true;
    }
    const bool binary = emitter->node->count == 2;
    ges_line(emitter, "if (GES_LIKELY(ges_quick_%s(%s%s%s%s, %s))) {", quick->name,
             emitter->node->operation == GES_DO_contains ? "context, " : "",
             ges_operand(emitter, quick->form == EXCHANGED).text, binary ? ", " : "",
             binary ? ges_operand(emitter, quick->form != EXCHANGED).text : "",
             quick->form == ARITHMETIC ? "&result" : "&holds");
    if (quick->form != ARITHMETIC)
        ges_line(emitter, "result = ges_make_boolean(%sholds);", quick->form == NEGATED ? "!" : "");
    if (emitter->node->operation == GES_DO_contains ||
        emitter->node->operation == GES_DO_check_kinds)
        ges_drop_operands(emitter, 0);
    return true;
}

static void emit_quick_property(GesEmitter *emitter)
{
    const GesValue *name = ges_member_name(emitter->flow, emitter->node);
    const GesPhrase object = ges_operand(emitter, 1);
    char axis[160] = "";
    if (name && ges_axis_named(*name) < 3)
        (void)snprintf(axis, sizeof axis, "ges_quick_axis(%s, %zu, &result) || ", object.text,
                       ges_axis_named(*name));
    if (name)
        ges_line(emitter,
                 "if (GES_LIKELY(%sges_quick_member(%s, &steps[%" PRIu32 "].member, &result))) {",
                 axis, object.text, emitter->at);
    else
        ges_line(emitter, "if (GES_LIKELY(ges_quick_property(context, %s, %s, &result))) {",
                 ges_operand(emitter, 0).text, object.text);
    ges_line(emitter, "ges_retain(result);");
    ges_drop_operands(emitter, 0);
}

/* Writes `if (...) {` and the quick case, or else nothing. */
static bool emit_quick(GesEmitter *emitter)
{
    const GesKinds passed = ges_kinds_passed_by((GesOperationId)emitter->node->operation);
    if (emitter->node->operation == GES_DO_property) {
        emit_quick_property(emitter);
        return true;
    }
    if (emitter->node->operation == GES_DO_iterate) {
        ges_line(emitter, "if (GES_LIKELY(ges_quick_iterate(context, %s, &result))) {",
                 ges_operand(emitter, 0).text);
        ges_drop_operands(emitter, 0);
        return true;
    }
    if (!passed)
        return emit_quick_scalar(emitter);
    ges_line(emitter, "if (GES_LIKELY(0x%" PRIx32 "U >> ges_kind_of(%s) & 1)) {", passed,
             ges_operand(emitter, 0).text);
    ges_line(emitter, "result = %s;", ges_owned_operand(emitter, 0).text);
    ges_drop_operands(emitter, 1);
    return true;
}

static GesPhrase argument(const GesEmitter *emitter, uint32_t index)
{
    GesPhrase phrase = ges_operand(emitter, index);
    if (emitter->node->flags & GES_NODE_NUMERIC)
        (void)snprintf(phrase.text, sizeof phrase.text, "ges_op_numeric(context, %.60s)",
                       ges_operand(emitter, index).text);
    return phrase;
}

static void emit_variadic_call(GesEmitter *emitter, const char *name)
{
    const uint32_t count = emitter->node->count;
    for (uint32_t i = 0; i < count; i++)
        ges_line(emitter, "ges_put(&machine->operands[%" PRIu32 "], %s);", i,
                 argument(emitter, i).text);
    ges_line(emitter, "result = ges_op_%s(context, machine->operands, %" PRIu32 ");", name, count);
}

static void emit_call(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const GesOperation *operation = ges_operation((GesOperationId)node->operation);
    const bool takes = operation->arity == GES_UPDATING && !(node->flags & GES_NODE_NUMERIC);
    if (ges_member_name(emitter->flow, node))
        ges_line(emitter,
                 "result = ges_cached_member(context, %s, %s, &steps[%" PRIu32 "].member);",
                 argument(emitter, 0).text, argument(emitter, 1).text, emitter->at);
    else if (operation->arity == GES_UNARY)
        ges_line(emitter, "result = ges_op_%s(context, %s);", operation->name,
                 argument(emitter, 0).text);
    else if (operation->arity == GES_VARIADIC)
        emit_variadic_call(emitter, operation->name);
    else
        ges_line(emitter, "result = ges_op_%s(context, %s, %s);", operation->name,
                 (takes ? ges_owned_operand : argument)(emitter, 0).text,
                 argument(emitter, 1).text);
    ges_drop_operands(emitter, takes);
}

/* The values move into the map. If it cannot be made, the interpreter finds the stop. */
static void emit_map(GesEmitter *emitter)
{
    const uint32_t count = emitter->node->count - 2;
    const GesValue *type_name = ges_flow_constant(emitter->flow, emitter->node->operands[count]);
    ges_line(emitter, "result = ges_wrap(%s, ges_begin_map(context, %s, %" PRIu32 "));",
             ges_is_nothing(*type_name) ? "GES_MAP" : "GES_RECORD",
             ges_operand(emitter, count + 1).text, count);
    ges_line(emitter, "if (GES_UNLIKELY(ges_is_nothing(result))) {");
    ges_line(emitter, "machine->fuel = fuel;");
    ges_emit_leave(emitter, emitter->at);
    ges_line(emitter, "}");
    for (uint32_t i = 0; i <= count; i++)
        ges_line(emitter, "ges_put(&ges_map_of(result)->values[%" PRIu32 "], %s);", i,
                 ges_owned_operand(emitter, i).text);
    ges_drop_operands(emitter, UINT64_MAX);
}

void ges_emit_operate(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = emit_quick(emitter);
    if (quick)
        ges_line(emitter, "} else {");
    ges_emit_check(emitter);
    if (node->operation == GES_DO_map) {
        emit_map(emitter);
    } else {
        emit_call(emitter);
        ges_line(emitter, "GES_NATIVE_SETTLE");
    }
    if (quick)
        ges_line(emitter, "}");
    if (node->jumps_on)
        ges_line(emitter, "holds = ges_jumps_on(result, %u);", node->jumps_on);
    if (node->result == GES_NO_SLOT &&
        ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_TRUTH)
        ges_line(emitter, "ges_drop(context, result);");
    ges_emit_edges(emitter, "holds");
}
