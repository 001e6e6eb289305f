/* An operation as C: its quick case in line, if it has one, and then a call. */
#include <inttypes.h>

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

bool ges_has_quick_scalar(const GesNode *node)
{
    return quick_forms[node->operation].form != NO_FORM;
}

GesPhrase ges_quick_condition(const GesEmitter *emitter, const GesPhrase operands[2])
{
    const GesNode *node = emitter->node;
    const struct Quick *quick = &quick_forms[node->operation];
    const GesValue *name = ges_member_name(emitter->flow, node);
    const uint64_t divisor = ges_small_divisor(emitter->flow, node);
    const char *left = operands[quick->form == EXCHANGED].text;
    const char *right = operands[quick->form != EXCHANGED].text;
    if (divisor)
        return ges_phrase("ges_quick_modulo_by(%s, %" PRIu64 "U, 0x%" PRIx64 "U, &result)", left,
                          divisor, ges_inverse_of(divisor));
    if (quick->form != NO_FORM)
        return ges_phrase("ges_quick_%s(%s%s%s%s, %s)", quick->name,
                          node->operation == GES_DO_contains ? "context, " : "", left,
                          node->count == 2 ? ", " : "", right,
                          quick->form == ARITHMETIC ? "&result" : "&holds");
    if (name)
        return ges_phrase("ges_quick_member(%s, &steps[%" PRIu32 "].member, &result)", right,
                          emitter->at);
    if (node->operation == GES_DO_property)
        return ges_phrase("ges_quick_property(context, %s, %s, &result)", left, right);
    return ges_phrase("ges_quick_keep(%s, 0x%" PRIx32 "U, &result)", left,
                      ges_kinds_passed_by((GesOperationId)node->operation));
}

const char *ges_quick_result(const GesNode *node)
{
    const Form form = (Form)quick_forms[node->operation].form;
    return form <= ARITHMETIC ? "result"
           : form == NEGATED  ? "ges_make_boolean(!holds)"
                              : "ges_make_boolean(holds)";
}

/* Writes `if (...) {` and the quick case, or else nothing. */
static bool emit_quick(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const GesValue *name = ges_member_name(emitter->flow, node);
    const bool borrows =
        node->operation == GES_DO_property || ges_kinds_passed_by((GesOperationId)node->operation);
    if (node->operation != GES_DO_iterate && !borrows && !ges_has_quick_scalar(node))
        return false;
    const GesPhrase operands[] = {ges_operand(emitter, 0),
                                  node->count > 1 ? ges_operand(emitter, 1) : (GesPhrase){""}};
    if (node->operation == GES_DO_iterate)
        ges_line(emitter, "if (GES_LIKELY(ges_quick_iterate(context, %s, &result))) {",
                 operands[0].text);
    else if (name && ges_axis_named(*name) < 3)
        ges_line(emitter, "if (ges_quick_axis(%s, %zu, &result) || %s) {", operands[1].text,
                 ges_axis_named(*name), ges_quick_condition(emitter, operands).text);
    else
        ges_line(emitter, "if (%s) {", ges_quick_condition(emitter, operands).text);
    if (borrows)
        ges_line(emitter, "ges_retain(result);");
    else if (quick_forms[node->operation].form > ARITHMETIC)
        ges_line(emitter, "result = %s;", ges_quick_result(node));
    /* The other quick cases read only values that are not counted. */
    if (!ges_has_quick_scalar(node) || node->operation == GES_DO_contains ||
        node->operation == GES_DO_check_kinds)
        ges_drop_operands(emitter, 0);
    return true;
}

static GesPhrase argument(const GesEmitter *emitter, uint32_t index)
{
    const GesPhrase phrase = ges_operand(emitter, index);
    return emitter->node->flags & GES_NODE_NUMERIC
               ? ges_phrase("ges_op_numeric(context, %s)", phrase.text)
               : phrase;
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
    if (node->vacates && ges_is_live(&emitter->liveness, emitter->at, node->spent))
        ges_line(emitter, "ges_vacate(context, %s, v%" PRIu32 ", slots[%" PRIu32 "]);",
                 ges_operand(emitter, 0).text, node->spent, node->detail);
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

/* Goes on from the quick case of an addition whose left operand is probably a list. */
static void emit_push(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    if (node->operation != GES_DO_add || node->flags & GES_NODE_NUMERIC ||
        !(node->operands[0] & GES_DIES) ||
        !(emitter->guesses[emitter->at].operand[0].kinds & GES_KIND_BIT(GES_LIST)))
        return;
    ges_line(emitter, "} else if (ges_quick_push(%s, %s)) {", ges_operand(emitter, 0).text,
             ges_operand(emitter, 1).text);
    ges_line(emitter, "result = %s;", ges_operand(emitter, 0).text);
    ges_drop_operands(emitter, 1);
}

void ges_emit_operate(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = emit_quick(emitter);
    emit_push(emitter);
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
