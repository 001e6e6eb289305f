/* Lowers whatever gathers arguments: lists, maps, calls, constructors, messages and sends. */
#include "compile/emitter.h"

/* ---- Staging. Every value is worked out first, since nothing may come between the stages. ---- */

static void evaluate(GesEmitter *emitter, GesNode *first)
{
    for (GesNode *node = first; node; node = node->next)
        if (!node->is_constant)
            node->held = ges_lower(emitter, node);
}

/* NULL stands for an argument that was left out. */
static void stage(GesEmitter *emitter, const GesNode *node)
{
    if (!node)
        ges_emit(emitter, GES_OP_STAGE_NOTHING, 0, 0, 0);
    else if (node->is_constant)
        ges_stage(emitter, node->constant);
    else
        ges_emit(emitter, GES_OP_STAGE_REGISTER, 0, node->held, 0);
}

static void stage_all(GesEmitter *emitter, GesNode *first)
{
    evaluate(emitter, first);
    for (const GesNode *node = first; node; node = node->next)
        stage(emitter, node);
}

/* A collection of constants is one value to the source map, which its last instruction makes. */
static void stage_items(GesEmitter *emitter, GesNode *first)
{
    const GesNode *literal = emitter->origin.node;
    const GesNode *varying = first;
    while (varying && varying->is_constant)
        varying = varying->next;
    emitter->origin.node = varying || emitter->origin.is_explicit ? literal : NULL;
    stage_all(emitter, first);
    emitter->origin.node = literal;
}

/* ---- Calls ---- */

static void call_routine(GesEmitter *emitter, const GesDefinition *callee, GesNode *arguments,
                         GesRegister result)
{
    stage_all(emitter, arguments);
    ges_emit(emitter, GES_OP_CALL, result, 0, callee->index)->flags =
        callee->node->kind == NODE_PREDICATE ? GES_FLAG_PREDICATE : 0;
}

/* The opcode binds by position, so labels can only be held against a handler that is known. */
static void bind_handler(GesEmitter *emitter, const GesNode *call, GesRegister result)
{
    const GesType type = call->variable->type;
    const uint16_t arguments = ges_lower_list(emitter, call->child[1]);
    if (type.kinds & KIND_HANDLER && type.shape && !emitter->origin.is_explicit &&
        type.shape != ges_signature(emitter->compiler, NULL, call->child[0]))
        ges_emit(emitter, GES_OP_LOAD_NOTHING, result, 0, 0);
    else
        ges_emit(emitter, GES_OP_BIND_HANDLER, result, call->variable->id, arguments);
}

static void call_extension(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const bool tests = node->kind == NODE_EXTENSION_TEST;
    const GesNode unlabelled = {.variant = VARIANT_POSITIONAL};
    const uint16_t arguments = ges_lower_list(emitter, node->child[tests ? 0 : 1]);
    const uint16_t id = ges_import(emitter, GES_BINDING_EXTENSION_CALL, node->name,
                                   tests ? &unlabelled : node->child[0]);
    ges_emit(emitter, GES_OP_CALL_EXTERNAL, result, id, arguments)->flags =
        tests ? GES_FLAG_PREDICATE : 0;
}

static void load_message(GesEmitter *emitter, const GesNode *message, GesRegister result)
{
    const uint16_t arguments = ges_lower_list(emitter, message->child[1]);
    ges_emit(emitter, GES_OP_LOAD_MESSAGE, result,
             ges_label_list(emitter, message->name, message->child[0]), arguments);
}

/* ---- Constructors ---- */

static void stage_zero(GesEmitter *emitter, const GesNode *x, const GesNode *z)
{
    const GesNode *known = x->is_constant ? x : z;
    const GesConstant zero = ges_number_constant(
        ges_integer(0, known->is_constant ? ges_unit(known->constant->number) : GES_UNIT_NONE));
    ges_stage(emitter, &zero);
}

/* Only leading and trailing components can be left out, and a zero that is staged must have the
 * unit of the others. Where that is unknown, `(x: a, z: b)` is the sum of its two halves. */
void ges_lower_spatial(GesEmitter *emitter, const GesNode *construct, GesRegister result)
{
    const GesOpcode opcode = construct->child[2]->name->term == TERM_POINT_TYPE
                                 ? GES_OP_CREATE_POINT
                                 : GES_OP_CREATE_VECTOR;
    const GesNode *labels = construct->child[0];
    GesNode *x = construct->child[1];
    const unsigned first = labels ? ges_axis_of(labels, 0) : 0;
    if (!labels || !labels->next || ges_axis_of(labels->next, first + 1) == first + 1) {
        stage_all(emitter, x);
        ges_emit(emitter, opcode, result, (uint16_t)first, 0);
        return;
    }
    evaluate(emitter, x);
    stage(emitter, x);
    if (x->is_constant || x->next->is_constant || emitter->origin.is_explicit) {
        stage_zero(emitter, x, x->next);
        stage(emitter, x->next);
        ges_emit(emitter, opcode, result, 0, 0);
        return;
    }
    const GesRegister along_x = ges_temporary(emitter);
    const GesRegister along_z = ges_temporary(emitter);
    ges_emit(emitter, opcode, along_x, 0, 0);
    stage(emitter, x->next);
    ges_emit(emitter, GES_OP_CREATE_VECTOR, along_z, 2, 0);
    ges_emit(emitter, GES_OP_ADD, result, along_x, along_z);
}

/* Evaluates the arguments in the order written, and files each under its label. */
static void file_arguments(GesEmitter *emitter, const GesNode *construct)
{
    GesCompiler *compiler = emitter->compiler;
    evaluate(emitter, construct->child[1]);
    compiler->stamp++;
    const GesNode *value = construct->child[1];
    for (const GesNode *label = construct->child[0]; label; label = label->next) {
        GesMeaning *meaning = ges_meaning(compiler, label->name);
        meaning->stamp = compiler->stamp;
        meaning->argument = value;
        value = value->next;
    }
}

static const GesNode *filed_argument(const GesEmitter *emitter, const GesSymbol *label)
{
    const GesMeaning *meaning = ges_known(label);
    return meaning->stamp == emitter->compiler->stamp ? meaning->argument : NULL;
}

static void construct_record(GesEmitter *emitter, const GesNode *construct, GesRegister result)
{
    const GesDefinition *record = ges_known(construct->child[2]->name)->record;
    const GesNode *label = construct->child[0];
    const GesNode *value = construct->child[1];
    file_arguments(emitter, construct);
    for (const GesNode **passed = record->passed; *passed && !emitter->is_full; passed++) {
        const GesNode *field = *passed;
        if (field->variant == VARIANT_LABELED) {
            stage(emitter, filed_argument(emitter, field->name));
            continue;
        }
        for (; label && label->name->term != TERM_UNDERSCORE; label = label->next)
            value = value->next;
        stage(emitter, value);
        label = label ? label->next : NULL;
        value = value ? value->next : NULL;
    }
    ges_emit(emitter, GES_OP_CREATE_RECORD, result, record->id, 0);
}

/* The import and the stages are in the order of the host's parameters. */
static void construct_external(GesEmitter *emitter, const GesNode *construct, GesRegister result)
{
    GesSyntax *syntax = emitter->compiler->syntax;
    GesNodes labels = {0};
    file_arguments(emitter, construct);
    for (size_t i = 0; i < construct->constructor->parameter_count; i++) {
        GesNode *label = ges_new_node(&syntax->arena, NODE_LABEL);
        if (!label)
            return;
        label->name = ges_intern_text(&syntax->symbols, construct->constructor->parameters[i].name);
        ges_append_node(&labels, label);
        stage(emitter, filed_argument(emitter, label->name));
    }
    const uint16_t id =
        ges_import(emitter, GES_BINDING_EXTERNAL_TYPE, construct->child[2]->name, labels.first);
    ges_emit(emitter, GES_OP_CREATE_EXTERNAL_TYPE, result, id,
             ges_label_list(emitter, NULL, labels.first));
}

/* A message's tags are passed as one list, after it. */
static void construct_data(GesEmitter *emitter, const GesNode *construct, GesRegister result)
{
    const uint16_t arguments = ges_list(emitter, ges_count_nodes(construct->child[1]) + 1);
    const uint16_t labels = ges_label_list(emitter, NULL, construct->child[0]);
    for (const GesNode *value = construct->child[1]; value; value = value->next)
        ges_list_add(emitter, arguments, ges_lower(emitter, value));
    if (construct->child[3]) {
        const GesRegister tags = ges_temporary(emitter);
        stage_all(emitter, construct->child[3]);
        ges_emit(emitter, GES_OP_CREATE_LIST, tags, 0, 0);
        ges_list_add(emitter, arguments, tags);
        ges_list_add(
            emitter, labels,
            ges_string(emitter, emitter->compiler->syntax->symbols.terms[TERM_UNDERSCORE]));
    }
    const uint16_t type =
        ges_string(emitter, ges_data_name(emitter->compiler, construct->child[2]));
    ges_emit(emitter, GES_OP_CONSTRUCT_DATA, result, type, arguments)->payload = labels;
}

static void construct(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    const GesTerm type = node->child[2]->name->term;
    const GesNode *value = node->child[1];
    switch (ges_construction_of(node)) {
    case CONSTRUCTION_SPATIAL: ges_lower_spatial(emitter, node, result); break;
    case CONSTRUCTION_DATA: construct_data(emitter, node, result); break;
    case CONSTRUCTION_RECORD: construct_record(emitter, node, result); break;
    case CONSTRUCTION_EXTERNAL: construct_external(emitter, node, result); break;
    case CONSTRUCTION_CAST:
        if ((type == TERM_MESSAGE_TYPE && value->kind == NODE_MESSAGE) ||
            (type == TERM_HANDLER_TYPE && value->kind == NODE_SIGNATURE))
            ges_lower_into(emitter, value, result);
        else
            ges_lower_cast(emitter, node->child[2], result, ges_lower(emitter, value));
        break;
    }
}

/* ---- Sends ---- */

GesSend ges_send_of(const GesNode *node)
{
    return (GesSend){.publishes = node->variant == VARIANT_PUBLISH,
                     .has_result = node->kind == NODE_SEND,
                     .has_tags = node->child[1] != NULL,
                     .message = node->child[0],
                     .tags = node->child[1],
                     .delay = node->kind == NODE_SEND ? node->child[2] : NULL};
}

/* The delay is evaluated first, then the tags, and then the message. */
void ges_lower_send(GesEmitter *emitter, GesSend send)
{
    const bool direct = send.message->kind == NODE_MESSAGE;
    const GesRegister delay = send.delay ? ges_lower(emitter, send.delay) : 0;
    const uint16_t tags = send.has_tags ? ges_lower_list(emitter, send.tags) : 0;
    const uint16_t arguments = direct ? ges_lower_list(emitter, send.message->child[1]) : 0;
    const uint16_t message = direct ? ges_import(emitter, GES_BINDING_OUTBOUND_MESSAGE,
                                                 send.message->name, send.message->child[0])
                                    : ges_lower(emitter, send.message);
    if (!send.has_result) {
        /* Each has its tagged form after it, and the two for a value after those. */
        const GesOpcode opcode =
            (send.publishes ? GES_OP_PUBLISH_MESSAGE : GES_OP_EMIT_MESSAGE) + send.has_tags;
        if (direct)
            ges_emit(emitter, opcode, message, tags, arguments);
        else
            ges_emit(emitter, opcode + 2, 0, message, tags);
        return;
    }
    const GesOpcode opcode =
        (send.publishes ? GES_OP_PUBLISH_INSTANT : GES_OP_EMIT_INSTANT) + (send.delay != NULL);
    GesInstruction *instruction = ges_emit(emitter, opcode, send.result, message, arguments);
    instruction->flags =
        (uint8_t)((send.has_tags ? GES_FLAG_WITH_TAGS : 0) | (direct ? 0 : GES_FLAG_INDIRECT));
    ges_set_word(instruction, GES_WORD_A, tags);
    ges_set_word(instruction, GES_WORD_B, delay);
}

void ges_lower_gathering(GesEmitter *emitter, const GesNode *node, GesRegister result)
{
    GesNode *const *child = node->child;
    switch (node->kind) {
    case NODE_LIST:
        stage_items(emitter, child[0]);
        ges_emit(emitter, GES_OP_CREATE_LIST, result, 0, 0);
        break;
    case NODE_MAP:
        stage_items(emitter, child[1]);
        ges_emit(emitter, GES_OP_CREATE_MAP, result, ges_label_list(emitter, NULL, child[0]), 0);
        break;
    case NODE_CALL:
        if (ges_known(node->name)->callable)
            call_routine(emitter, node->definition, child[1], result);
        else
            bind_handler(emitter, node, result);
        break;
    case NODE_PREDICATE_TEST: call_routine(emitter, node->definition, child[0], result); break;
    case NODE_EXTENSION_CALL:
    case NODE_EXTENSION_TEST: call_extension(emitter, node, result); break;
    case NODE_MESSAGE: load_message(emitter, node, result); break;
    case NODE_SIGNATURE:
        ges_emit(emitter, GES_OP_LOAD_HANDLER, result, 0,
                 ges_label_list(emitter, node->name, child[0]));
        break;
    case NODE_CONSTRUCT: construct(emitter, node, result); break;
    default: {
        GesSend send = ges_send_of(node);
        send.result = result;
        ges_lower_send(emitter, send);
        break;
    }
    }
}
