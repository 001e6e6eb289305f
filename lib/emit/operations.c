/* An operation as C: its quick case in line, if it has one, and then a call. */
#include <inttypes.h>

#include "emit/emitter.h"
#include "value/text.h"

/* A quick case gives a number, a borrowed value or a truth. Only one that says so reads a value
 * that is counted. */
typedef enum Form { NO_FORM, NUMBER, PART, TRUTH, EXCHANGED, NEGATED } Form;

static const struct Quick {
    uint8_t form;
    bool counted, contextual;
    char name[15];
} quick_forms[GES_OPERATION_COUNT] = {
    [GES_DO_add] = {NUMBER, .name = "add"},
    [GES_DO_subtract] = {NUMBER, .name = "subtract"},
    [GES_DO_multiply] = {NUMBER, .name = "multiply"},
    [GES_DO_divide] = {NUMBER, .name = "divide"},
    [GES_DO_power] = {NUMBER, .name = "power"},
    [GES_DO_cast_unit] = {NUMBER, .name = "cast_unit"},
    [GES_DO_modulo] = {NUMBER, .name = "modulo"},
    [GES_DO_integer_divide] = {NUMBER, .name = "integer_divide"},
    [GES_DO_min] = {NUMBER, .name = "min"},
    [GES_DO_max] = {NUMBER, .name = "max"},
    [GES_DO_abs] = {NUMBER, .name = "abs"},
    [GES_DO_negate] = {NUMBER, .name = "negate"},
    [GES_DO_floor] = {NUMBER, .name = "floor"},
    [GES_DO_clamp] = {NUMBER, .name = "clamp"},
    [GES_DO_count] = {NUMBER, .counted = true, .name = "count"},
    [GES_DO_default] = {PART, .counted = true, .name = "default"},
    [GES_DO_property] = {PART, .counted = true, .contextual = true, .name = "property"},
    [GES_DO_cursor] = {PART, .counted = true, .name = "cursor"},
    [GES_DO_entry_cursor] = {PART, .counted = true, .name = "entry_cursor"},
    [GES_DO_entry_key] = {PART, .counted = true, .name = "entry_key"},
    [GES_DO_range_cursor] = {NUMBER, .contextual = true, .name = "range_cursor"},
    [GES_DO_range_value_cursor] = {NUMBER, .contextual = true, .name = "range_cursor"},
    [GES_DO_less] = {TRUTH, .name = "less"},
    [GES_DO_greater] = {EXCHANGED, .name = "less"},
    [GES_DO_less_or_equal] = {TRUTH, .name = "less_or_equal"},
    [GES_DO_greater_or_equal] = {EXCHANGED, .name = "less_or_equal"},
    [GES_DO_equal] = {TRUTH, .name = "equal"},
    [GES_DO_not_equal] = {NEGATED, .name = "equal"},
    [GES_DO_and] = {TRUTH, .name = "and"},
    [GES_DO_or] = {TRUTH, .name = "or"},
    [GES_DO_not] = {TRUTH, .name = "not"},
    [GES_DO_has_value] = {TRUTH, .counted = true, .name = "has_value"},
    [GES_DO_is_empty] = {NEGATED, .counted = true, .name = "has_value"},
    [GES_DO_contains] = {TRUTH, .counted = true, .contextual = true, .name = "contains"},
    [GES_DO_check_kinds] = {TRUTH, .counted = true, .name = "check_kinds"},
};

GesPhrase ges_quick_condition(const GesEmitter *emitter, const GesPhrase *operands)
{
    const GesNode *node = emitter->node;
    const struct Quick *quick = &quick_forms[node->operation];
    const GesValue *name = ges_member_name(emitter->flow, node);
    const uint64_t divisor = ges_small_divisor(emitter->flow, node);
    const GesKinds passed = ges_kinds_passed_by((GesOperationId)node->operation);
    if (divisor)
        return ges_phrase("ges_quick_%s_by(%s, %" PRIu64 "U, 0x%" PRIx64 "U, &result)", quick->name,
                          operands[0].text, divisor, ges_inverse_of(divisor));
    if (name) {
        const GesPhrase member =
            ges_phrase("ges_quick_member(%s, &steps[%" PRIu32 "].member, &result)",
                       operands[1].text, emitter->at);
        return ges_axis_named(*name) < 3
                   ? ges_phrase("%s || ges_quick_axis(%s, %zu, &result)", member.text,
                                operands[1].text, ges_axis_named(*name))
                   : member;
    }
    if (passed)
        return ges_phrase("ges_quick_keep(%s, 0x%" PRIx32 "U, &result)", operands[0].text, passed);
    if (quick->form == NO_FORM)
        return (GesPhrase){""};
    GesPhrase call =
        ges_phrase("ges_quick_%s(%s", quick->name, quick->contextual ? "context, " : "");
    for (uint32_t i = 0; i < node->count; i++)
        call = ges_phrase("%s%s, ", call.text, operands[quick->form == EXCHANGED ? 1 - i : i].text);
    return ges_phrase("%s%s)", call.text, quick->form < TRUTH ? "&result" : "&holds");
}

const char *ges_quick_result(const GesNode *node)
{
    const Form form = (Form)quick_forms[node->operation].form;
    return form < TRUTH      ? "result"
           : form == NEGATED ? "ges_make_boolean(!holds)"
                             : "ges_make_boolean(holds)";
}

/* Writes `if (...) {` and the quick case, or else nothing. */
static bool emit_quick(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const struct Quick *quick = &quick_forms[node->operation];
    GesPhrase operands[3] = {{""}};
    for (uint32_t i = 0; i < node->count && i < 3; i++)
        operands[i] = ges_operand(emitter, i);
    const GesPhrase condition =
        node->operation == GES_DO_builder &&
                ges_flow_constant(emitter->flow, node->operands[0])->bits == GES_LIST_BUILDER
            ? ges_phrase("ges_quick_list_builder(context, steps[%" PRIu32 "].expected, &result)",
                         emitter->at)
            : ges_quick_condition(emitter, operands);
    if (!condition.text[0])
        return false;
    ges_line(emitter, "if (%s) {", condition.text);
    if (quick->form == PART || ges_kinds_passed_by((GesOperationId)node->operation))
        ges_line(emitter, "ges_retain(result);");
    else if (quick->form >= TRUTH)
        ges_line(emitter, "result = %s;", ges_quick_result(node));
    if (quick->form == NO_FORM || quick->counted)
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
    const bool takes = ges_updates(node->operation) && !(node->flags & GES_NODE_NUMERIC);
    if (node->vacates && ges_is_live(&emitter->liveness, emitter->at, node->spent))
        ges_line(emitter, "ges_vacate(context, %s, v%" PRIu32 ", slots[%" PRIu32 "]);",
                 ges_operand(emitter, 0).text, node->spent, node->detail);
    if (ges_member_name(emitter->flow, node))
        ges_line(emitter,
                 "result = ges_cached_member(context, %s, %s, &steps[%" PRIu32 "].member);",
                 argument(emitter, 0).text, argument(emitter, 1).text, emitter->at);
    else if (node->operation == GES_DO_builder)
        ges_line(emitter,
                 "result = ges_new_builder(context, %" PRIu64 ", steps[%" PRIu32 "].expected);",
                 ges_flow_constant(emitter->flow, node->operands[0])->bits, emitter->at);
    else if (operation->arity == GES_REVISING)
        ges_line(emitter, "result = ges_op_%s(context, %s, %s, %s);", operation->name,
                 ges_owned_operand(emitter, 0).text, ges_operand(emitter, 1).text,
                 ges_operand(emitter, 2).text);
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

/* Goes on from the quick case of an addition whose left operand is probably a list. */
static void emit_push(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    if (node->operation != GES_DO_add || node->flags & GES_NODE_NUMERIC ||
        !(node->operands[0] & GES_DIES) ||
        !(emitter->guesses[emitter->at].operands[0] & GES_KIND_BIT(GES_LIST)))
        return;
    ges_line(emitter, "} else if (ges_quick_push(%s, %s)) {", ges_operand(emitter, 0).text,
             ges_operand(emitter, 1).text);
    ges_line(emitter, "result = %s;", ges_operand(emitter, 0).text);
    ges_drop_operands(emitter, 1);
}

/* Writes `if (...) {` and the quick case of a short list or map, into which the values move. */
static bool emit_composite(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool map = node->operation == GES_DO_map;
    const uint32_t count = node->count - map;
    if ((!map && node->operation != GES_DO_list) || count >= GES_SMALL_BLOCK / sizeof(GesValue))
        return false;
    if (map)
        ges_line(emitter, "if (GES_LIKELY(ges_quick_map(context, %s, %" PRIu32 ", %s, &result))) {",
                 ges_operand(emitter, count).text, count - 1, ges_operand(emitter, count - 1).text);
    else
        ges_line(emitter, "if (GES_LIKELY(ges_quick_list(context, %" PRIu32 ", &result))) {",
                 count);
    for (uint32_t i = 0; i < count; i++)
        ges_line(emitter, "ges_put_part(ges_object_of(result), &%s[%" PRIu32 "], %s);",
                 map ? "ges_map_of(result)->values" : "ges_list_of(result)->items", i,
                 ges_owned_operand(emitter, i).text);
    ges_drop_operands(emitter, UINT64_MAX);
    return true;
}

/* The same for a put, in place. */
static bool emit_put(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    if (node->operation != GES_DO_put || !(node->operands[0] & GES_DIES))
        return false;
    if (ges_member_put(emitter->flow, node))
        ges_line(emitter, "if ((place = ges_quick_member_place(%s, &steps[%" PRIu32 "].member))) {",
                 ges_operand(emitter, 0).text, emitter->at);
    else
        ges_line(emitter, "if ((place = ges_quick_place(context, %s, %s))) {",
                 ges_operand(emitter, 0).text, ges_operand(emitter, 1).text);
    ges_line(emitter, "ges_store(context, place, %s);", ges_owned_operand(emitter, 2).text);
    ges_line(emitter, "result = %s;", ges_operand(emitter, 0).text);
    ges_drop_operands(emitter, 1U | 1U << 2);
    return true;
}

void ges_emit_operate(GesEmitter *emitter)
{
    const GesNode *node = emitter->node;
    const bool quick = emit_composite(emitter) || emit_put(emitter) || emit_quick(emitter);
    emit_push(emitter);
    if (quick)
        ges_line(emitter, "} else {");
    ges_emit_check(emitter);
    if (node->list_toll)
        ges_line(emitter, "toll = ges_kind_of(%s) == GES_LIST ? %u : 0;",
                 ges_operand(emitter, 0).text, node->list_toll);
    emit_call(emitter);
    if (ges_member_put(emitter->flow, node))
        ges_line(emitter, "ges_cache_member(context, %s, result, &steps[%" PRIu32 "].member);",
                 ges_operand(emitter, 1).text, emitter->at);
    ges_line(emitter, "GES_NATIVE_SETTLE");
    if (node->list_toll)
        ges_line(emitter, "fuel -= toll;");
    if (quick)
        ges_line(emitter, "}");
    if (node->jumps_on)
        ges_line(emitter, "holds = ges_jumps_on(result, %u);", node->jumps_on);
    if (node->result == GES_NO_SLOT &&
        ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_TRUTH)
        ges_line(emitter, "ges_drop(context, result);");
    ges_emit_edges(emitter, "holds");
}
