/* Portable instructions into nodes, with small calls inlined. */
#include "analysis/expander.h"
#include "value/number.h"
#include "value/range.h"

enum { DEEPEST_INLINING = 12, SMALL_ROUTINE = 100, LARGEST_INLINED = 2000 };

static void expand_routine(Expander *expander, uint32_t routine);

static void expand_operation(Expander *expander, const GesSelection *selection)
{
    const bool has_result =
        ges_operands(expander->instruction).word[GES_WORD_R].role != GES_ROLE_NONE;
    operate(expander, selection->id, has_result ? register_in(expander, GES_WORD_R) : GES_NO_SLOT);
    expander->node->flags =
        selection->numeric && selection->id != GES_DO_numeric ? GES_NODE_NUMERIC : 0;
    for (size_t i = 0; i < selection->before_count; i++)
        add_value(expander, selection->before[i]);
    add_registers(expander, GES_ROLE_NONE);
    add_staged(expander, expander->state->staged);
    for (size_t i = 0; i < selection->after_count; i++)
        add_value(expander, selection->after[i]);
    if (expander->instruction->opcode == GES_OP_ITERATOR_CREATE_OR_JUMP)
        jump_on(expander, GES_ON_NOTHING);
}

/* What a load or a stage instruction gives. */
static uint32_t loaded_operand(Expander *expander)
{
    GesAnalysis *analysis = expander->analysis;
    const GesInstruction *instruction = expander->instruction;
    const GesUnit unit = (GesUnit)(instruction->flags & GES_UNIT_MASK);
    switch (instruction->opcode) {
    case GES_OP_MOVE:
    case GES_OP_STAGE_REGISTER:
    case GES_OP_RETURN_VALUE: return register_in(expander, GES_WORD_X);
    case GES_OP_LOAD_TRUE:
    case GES_OP_STAGE_TRUE: return ges_constant(analysis, ges_make_boolean(true));
    case GES_OP_LOAD_FALSE:
    case GES_OP_STAGE_FALSE: return ges_constant(analysis, ges_make_boolean(false));
    case GES_OP_LOAD_INTEGER:
    case GES_OP_STAGE_INTEGER:
        return ges_constant(analysis, ges_make_quantity(ges_payload_integer(instruction), unit));
    case GES_OP_LOAD_FLOAT:
    case GES_OP_STAGE_FLOAT:
        return ges_constant(analysis, ges_make_number(ges_payload_float(instruction), unit));
    case GES_OP_LOAD_PERCENTAGE:
    case GES_OP_STAGE_PERCENTAGE:
        return ges_constant(analysis, ges_make_percentage(ges_payload_float(instruction)));
    case GES_OP_LOAD_TEXT:
    case GES_OP_STAGE_TEXT:
        return ges_string_constant(analysis, instruction->word[GES_WORD_X], GES_TEXT);
    case GES_OP_LOAD_TAG:
    case GES_OP_STAGE_TAG:
        return ges_string_constant(analysis, instruction->word[GES_WORD_X], GES_TAG);
    case GES_OP_LOAD_HANDLER:
        return ges_signature_constant(analysis, instruction->word[GES_WORD_Y]);
    case GES_OP_CREATE_SERIES:
        return ges_constant(analysis,
                            ges_make_series((GesSeriesKind)instruction->word[GES_WORD_Y], 0));
    default: return ges_constant(analysis, GES_NOTHING_VALUE);
    }
}

static bool worth_inlining(const Expander *expander, uint32_t routine)
{
    GesAnalysis *analysis = expander->analysis;
    const size_t size =
        analysis->layout->routines[routine].end - analysis->layout->routines[routine].entry;
    if (!analysis->optimize || expander->depth >= DEEPEST_INLINING ||
        size > analysis->inlining_left ||
        size > (analysis->call_sites[routine] == 1 ? LARGEST_INLINED : SMALL_ROUTINE))
        return false;
    analysis->inlining_left -= size;
    return true;
}

/* The staged values are where an inlined routine's first registers will be. A
 * call is paid for as it is made, so what follows it here costs nothing. */
static void expand_call(Expander *expander)
{
    const uint32_t routine = expander->state->callee;
    const uint32_t result = register_in(expander, GES_WORD_R);
    if (worth_inlining(expander, routine)) {
        begin(expander, GES_ACT_PASS, GES_NO_SLOT)->next.cost = 1;
        Expander callee = {.analysis = expander->analysis,
                           .graph = expander->graph,
                           .base = staged_slot(expander, 0),
                           .result = result,
                           .depth = (uint16_t)(expander->depth + 1)};
        expand_routine(&callee, routine);
        begin(expander, GES_ACT_PASS, GES_NO_SLOT);
    } else {
        const uint32_t unit = ges_callee_unit(expander->analysis, routine);
        begin(expander, GES_ACT_CALL, result)->detail = unit;
        add_staged(expander, expander->analysis->layout->routines[routine].argument_count);
    }
}

static void expand_return(Expander *expander)
{
    if (expander->result != GES_NO_SLOT) {
        move(expander, expander->result, loaded_operand(expander));
        expander->node->next.node = TO_EXIT;
        return;
    }
    begin(expander, expander->graph->unit.handler ? GES_ACT_END : GES_ACT_RETURN, GES_NO_SLOT)
        ->next.node = GES_NO_NODE;
    if (!expander->graph->unit.handler) {
        expander->node->detail = ges_callee_unit(expander->analysis, expander->graph->unit.routine);
        add(expander, loaded_operand(expander));
    }
}

/* A value of the type is kept, a map goes through the constructor, and the rest become nothing. */
static void expand_custom_cast(Expander *expander)
{
    const GesProgramData *data = expander->analysis->data;
    const uint32_t source = register_in(expander, GES_WORD_X);
    const uint32_t result = register_in(expander, GES_WORD_R);
    const GesEdge done = {TO_ADDRESS | (expander->address + 1U), 1};
    operate(expander, GES_DO_check_custom, GES_NO_SLOT);
    add(expander, source);
    add_string(expander, expander->instruction->word[GES_WORD_Y]);
    expander->node->jumps_on = GES_ON_FALSE;
    expander->node->jump.node = here(expander) + 1;
    move(expander, result, source);
    expander->node->next = done;

    const bool constructs = expander->state->callee != GES_NO_INDEX;
    if (constructs) {
        operate(expander, GES_DO_check_kinds, GES_NO_SLOT);
        add(expander, source);
        add_value(expander, ges_make_integer(GES_KIND_BIT(GES_MAP)));
        expander->node->jumps_on = GES_ON_TRUE;
        expander->node->jump.node = here(expander) + 1;
    }
    move(expander, result, ges_constant(expander->analysis, GES_NOTHING_VALUE));
    expander->node->next = done;
    if (!constructs)
        return;
    const GesIndexList labels =
        ges_binding_list(data, data->bindings[expander->state->binding].labels);
    for (uint32_t i = 0; i < labels.count; i++) {
        operate(expander, GES_DO_property, staged_slot(expander, i));
        add_string(expander, labels.items[i]);
        add(expander, source);
    }
    expand_call(expander);
}

/* The staged values are put in key order, and of two with one key the later wins. */
static void expand_map(Expander *expander)
{
    GesAnalysis *analysis = expander->analysis;
    const uint16_t list = expander->instruction->word[GES_WORD_X];
    const GesIndexList keys = analysis->data->lists[list];
    const uint32_t result = register_in(expander, GES_WORD_R);
    const uint32_t operand = ges_shape_constant(analysis, list);
    if (keys.count != expander->state->staged || ges_analysis_failed(analysis)) {
        move(expander, result, ges_constant(analysis, GES_NOTHING_VALUE));
        return;
    }
    const GesShape *shape = ges_pointer_of(ges_constant_value(analysis, operand));
    operate(expander, GES_DO_map, result);
    add_staged(expander, shape->length);
    for (uint32_t i = 0; i < keys.count; i++) {
        const GesValue key =
            ges_constant_value(analysis, ges_string_constant(analysis, keys.items[i], GES_TEXT));
        if (!ges_analysis_failed(analysis) && expander->node->operands)
            expander->node->operands[ges_shape_find(NULL, shape, key)] = staged_slot(expander, i);
    }
    add_value(expander, GES_NOTHING_VALUE);
    add(expander, operand);
}

static void expand_data(Expander *expander)
{
    const GesProgramData *data = expander->analysis->data;
    const GesIndexList arguments = data->lists[expander->instruction->word[GES_WORD_Y]];
    const GesIndexList names = data->lists[ges_word(expander->instruction, GES_WORD_A)];
    GesString labels[GES_MAX_DATA_PARAMETERS];
    for (uint32_t i = 0; i < names.count; i++)
        labels[i] = data->strings[names.items[i]];
    GesDataCall call;
    ges_select_constructor(data->strings[expander->instruction->word[GES_WORD_X]], labels,
                           names.count, &call);
    operate(expander, call.id, register_in(expander, GES_WORD_R));
    for (size_t i = 0; i < call.count; i++) {
        if (call.argument[i] >= 0)
            add(expander, use_slot(expander, arguments.items[call.argument[i]]));
        else
            add_value(expander, call.standard);
    }
}

static uint32_t label_count(const Expander *expander)
{
    const GesProgramData *data = expander->analysis->data;
    return ges_binding_list(data, data->bindings[expander->state->binding].labels).count;
}

static void require_shape(Expander *expander, bool fits)
{
    if (!fits)
        *expander->node = (GesNode){.action = GES_ACT_FAULT,
                                    .address = expander->address,
                                    .result = GES_NO_SLOT,
                                    .spent = GES_NO_SLOT,
                                    .next = {GES_NO_NODE, 0},
                                    .jump = {GES_NO_NODE, 0}};
}

static void expand_send(Expander *expander)
{
    const GesInstruction *instruction = expander->instruction;
    const GesOperands operands = ges_operands(instruction);
    const bool answers = operands.word[GES_WORD_R].role == GES_ROLE_RESULT;
    const bool indirect = operands.word[GES_WORD_X].role == GES_ROLE_VALUE;
    const bool delayed = operands.word[GES_WORD_B].role == GES_ROLE_VALUE;
    bool tagged = false;
    for (unsigned word = 0; word < GES_WORD_COUNT; word++)
        tagged |= operands.word[word].role == GES_ROLE_TAGS;
    const bool publishes =
        instruction->opcode >= (answers ? GES_OP_PUBLISH_INSTANT : GES_OP_PUBLISH_MESSAGE);

    GesNode *node =
        begin(expander, GES_ACT_SEND, answers ? register_in(expander, GES_WORD_R) : GES_NO_SLOT);
    node->flags = (uint8_t)((publishes ? GES_NODE_PUBLISH : 0) | (answers ? GES_NODE_ANSWERS : 0) |
                            (delayed ? GES_NODE_DELAYED : 0) | (indirect ? GES_NODE_INDIRECT : 0) |
                            (tagged ? GES_NODE_TAGGED : 0));
    add(expander, indirect ? register_in(expander, GES_WORD_X)
                           : ges_outbound_constant(expander->analysis, expander->state->binding));
    add_registers(expander, GES_ROLE_ARGUMENTS);
    node->detail = node->count - 1;
    add_registers(expander, GES_ROLE_TAGS);
    if (delayed)
        add(expander, register_in(expander, GES_WORD_B));
    require_shape(expander, indirect || node->detail == label_count(expander));
}

/* A constructor's values are staged in the order of the instruction's labels, not the binding's. */
static void expand_external(Expander *expander)
{
    const GesProgramData *data = expander->analysis->data;
    begin(expander, GES_ACT_EXTERNAL, register_in(expander, GES_WORD_R))->detail =
        expander->state->binding;
    add_registers(expander, GES_ROLE_ARGUMENTS);
    if (expander->instruction->opcode == GES_OP_CREATE_EXTERNAL_TYPE) {
        const GesIndexList wanted =
            ges_binding_list(data, data->bindings[expander->state->binding].labels);
        const GesIndexList given = data->lists[expander->instruction->word[GES_WORD_Y]];
        for (uint32_t i = 0; i < wanted.count && given.count == expander->state->staged; i++) {
            uint32_t at = 0;
            while (at < given.count && !ges_string_is(data->strings[given.items[at]],
                                                      data->strings[wanted.items[i]].bytes))
                at++;
            if (at < given.count && ges_spend(expander->analysis->context, at))
                add(expander, staged_slot(expander, at));
        }
    }
    require_shape(expander, expander->node->count == label_count(expander));
}

static void expand_builder(Expander *expander, const GesOpcodeInfo *info)
{
    const bool finishes = info->traits & GES_TRAIT_ENDS;
    GesNode *node = begin(expander, finishes ? GES_ACT_FINISH : GES_ACT_ADD,
                          finishes ? register_in(expander, GES_WORD_R) : GES_NO_SLOT);
    node->detail = (uint32_t)(GES_LIST_BUILDER + info->family - GES_TYPE_LIST_BUILDER);
    node->flags = expander->instruction->opcode == GES_OP_ORDER_BUILDER_FINISH_DESCENDING
                      ? GES_NODE_DESCENDING
                      : 0;
    add_registers(expander, GES_ROLE_HELD);
    if (expander->instruction->opcode == GES_OP_LIST_BUILDER_ADD)
        add_value(expander, GES_NOTHING_VALUE);
    add_registers(expander, GES_ROLE_VALUE);
}

static void expand_control(Expander *expander)
{
    static const uint8_t masks[] = {GES_ON_TRUE, GES_ON_FALSE,
                                    GES_ON_FALSE | GES_ON_UNKNOWN | GES_ON_NOTHING, GES_ON_NOTHING};
    const GesInstruction *instruction = expander->instruction;
    const int locals = ges_signed_word(instruction, GES_WORD_X);
    if (instruction->opcode >= GES_OP_JUMP_IF_TRUE) {
        begin(expander, GES_ACT_TEST, GES_NO_SLOT);
        add_registers(expander, GES_ROLE_NONE);
        jump_on(expander, masks[instruction->opcode - GES_OP_JUMP_IF_TRUE]);
    } else if (instruction->opcode == GES_OP_REGISTER_LOCALS && locals > 0) {
        staged_slot(expander, (uint32_t)locals - 1);
        begin(expander, GES_ACT_CLEAR, staged_slot(expander, 0))->detail = (uint32_t)locals;
    } else {
        begin(expander, GES_ACT_PASS, GES_NO_SLOT);
        if (instruction->opcode == GES_OP_JUMP)
            expander->node->next.node = TO_ADDRESS | instruction->word[GES_WORD_Y];
    }
}

static void expand_next(Expander *expander)
{
    const bool unpacks = expander->instruction->flags & GES_FLAG_COMPONENTS;
    begin(expander, unpacks ? GES_ACT_UNPACK : GES_ACT_NEXT,
          unpacks ? GES_NO_SLOT : register_in(expander, GES_WORD_R))
        ->detail = 1;
    add_registers(expander, GES_ROLE_HELD);
    add_registers(expander, GES_ROLE_RESULTS);
    jump_on(expander, 0);
}

/* An operation whose one operand from the pools comes before its registers or after them. */
static void expand_pooled(Expander *expander, GesOperationId id, uint32_t constant, bool first)
{
    operate(expander, id, register_in(expander, GES_WORD_R));
    if (first)
        add(expander, constant);
    add_registers(expander, GES_ROLE_NONE);
    if (!first)
        add(expander, constant);
}

/* Returns whether the last node still has to pay for the instruction. */
static bool expand_instruction(Expander *expander)
{
    GesAnalysis *analysis = expander->analysis;
    const uint16_t *word = expander->instruction->word;
    const GesOpcodeInfo *info = ges_opcode_info(expander->instruction->opcode);
    switch (expander->instruction->opcode) {
    case GES_OP_CALL:
    case GES_OP_CREATE_RECORD: expand_call(expander); return false;
    case GES_OP_CAST_CUSTOM:
        expand_custom_cast(expander);
        return expander->state->callee == GES_NO_INDEX;
    case GES_OP_RETURN_VOID:
    case GES_OP_RETURN_VALUE: expand_return(expander); return true;
    case GES_OP_CREATE_MAP: expand_map(expander); return true;
    case GES_OP_CONSTRUCT_DATA: expand_data(expander); return true;
    case GES_OP_ITERATOR_NEXT: expand_next(expander); return true;
    case GES_OP_MEMBER_ACCESS:
        expand_pooled(expander, GES_DO_property,
                      ges_string_constant(analysis, word[GES_WORD_X], GES_TEXT), true);
        return true;
    case GES_OP_LOAD_MESSAGE:
        expand_pooled(expander, GES_DO_bind_handler,
                      ges_signature_constant(analysis, word[GES_WORD_X]), true);
        return true;
    case GES_OP_CHECK_CUSTOM_TYPE:
    case GES_OP_CREATE_RECORD_VALUE:
        expand_pooled(expander,
                      expander->instruction->opcode == GES_OP_CHECK_CUSTOM_TYPE
                          ? GES_DO_check_custom
                          : GES_DO_record,
                      ges_string_constant(analysis, word[GES_WORD_Y], GES_TEXT), false);
        return true;
    case GES_OP_PARSE_LITERAL:
        expand_pooled(expander, GES_DO_NONE, ges_records_constant(analysis), false);
        expander->node->action = GES_ACT_PARSE;
        return true;
    case GES_OP_ITERATOR_CLOSE:
        begin(expander, GES_ACT_CLOSE, GES_NO_SLOT);
        add_registers(expander, GES_ROLE_HELD);
        return true;
    default: break;
    }
    const GesSelection selection = ges_select_operation(expander->instruction);
    if (selection.id)
        expand_operation(expander, &selection);
    else if (expander->instruction->opcode <= GES_OP_JUMP_IF_NOTHING)
        expand_control(expander);
    else if (info->traits & GES_TRAIT_SENDS)
        expand_send(expander);
    else if (info->traits & GES_TRAIT_HOST)
        expand_external(expander);
    else if (info->family)
        expand_builder(expander, info);
    else
        move(expander,
             info->traits & GES_TRAIT_STAGES ? staged_slot(expander, expander->state->staged)
                                             : register_in(expander, GES_WORD_R),
             loaded_operand(expander));
    return true;
}

static void expand_at(Expander *expander, uint32_t address)
{
    expander->address = (uint16_t)address;
    expander->instruction = &expander->analysis->data->code[address];
    const uint32_t first = here(expander);
    const bool unpaid = expand_instruction(expander);
    if (ges_opcode_info(expander->instruction->opcode)->flags == GES_FLAGS_PREDICATE &&
        (expander->instruction->flags & GES_FLAG_PREDICATE)) {
        operate(expander, GES_DO_as_predicate, register_in(expander, GES_WORD_R));
        add(expander, register_in(expander, GES_WORD_R));
    }
    if (unpaid)
        expander->node->next.cost = 1;
    if (first < here(expander))
        expander->graph->nodes[first].flags |= GES_NODE_FIRST;
}

static void expand_routine(Expander *expander, uint32_t routine)
{
    GesAnalysis *analysis = expander->analysis;
    const GesRoutine *code = &analysis->layout->routines[routine];
    const uint32_t first = here(expander);
    uint32_t *node_at = GES_ARENA_NEW(&analysis->arena, uint32_t, code->end - code->entry);
    for (uint32_t address = code->entry; address < code->end && !ges_analysis_failed(analysis);
         address++) {
        node_at[address - code->entry] = here(expander);
        expander->state = &analysis->layout->states[address];
        if (expander->state->reachable)
            expand_at(expander, address);
        /* Many instructions can name one long list, so the nodes count against the limit. */
        analysis->arena.failed |= (uint64_t)analysis->arena.total >
                                  (uint64_t)analysis->context->limits[GES_MAX_MEMORY_BYTES];
    }
    for (uint32_t at = first; at < here(expander) && !ges_analysis_failed(analysis); at++) {
        GesEdge *edges[] = {&expander->graph->nodes[at].next, &expander->graph->nodes[at].jump};
        for (size_t i = 0; i < 2; i++)
            if (edges[i]->node != GES_NO_NODE && edges[i]->node >= TO_ADDRESS)
                edges[i]->node = edges[i]->node == TO_EXIT
                                     ? here(expander)
                                     : node_at[edges[i]->node - TO_ADDRESS - code->entry];
    }
}

void ges_expand(GesAnalysis *analysis, GesGraph *graph)
{
    const GesRoutine *routine = &analysis->layout->routines[graph->unit.routine];
    graph->unit.slot_count = 1 + routine->argument_count;
    Expander expander = {.analysis = analysis,
                         .graph = graph,
                         .base = 1,
                         .result = GES_NO_SLOT,
                         .address = (uint16_t)routine->entry,
                         .state = &analysis->layout->states[routine->entry]};
    /* An entry that nothing jumps to, whose edge carries the cost of what is optimized away. */
    begin(&expander, GES_ACT_PASS, GES_NO_SLOT);
    expand_routine(&expander, graph->unit.routine);
}
