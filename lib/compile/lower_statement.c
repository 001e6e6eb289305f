/* Lowers statements, and the routines that handlers, callables and records become. */
#include "compile/emitter.h"

static void statements(GesEmitter *emitter, const GesNode *first);

static GesRegister pin_local(GesEmitter *emitter, const GesNode *declaration)
{
    return ges_pin(emitter, declaration->variable, declaration->variable->name, false);
}

static GesRegister let(GesEmitter *emitter, const GesNode *node)
{
    const GesRegister id = pin_local(emitter, node);
    if (node->child[0]->kind == NODE_ASM)
        ges_lower_assembly(emitter, node->child[0], node->variable);
    else
        ges_lower_into(emitter, node->child[0], id);
    return id;
}

static void if_statement(GesEmitter *emitter, const GesNode *node)
{
    const GesLabel otherwise = ges_label(emitter);
    for (const GesNode *check = node->child[0]; check; check = check->next) {
        if (check->kind != NODE_LET) {
            ges_lower_condition(emitter, check, otherwise);
            continue;
        }
        const GesRegister present = ges_temporary(emitter);
        ges_emit(emitter, GES_OP_HAS_VALUE, present, let(emitter, check), 0);
        ges_jump_if(emitter, GES_OP_JUMP_IF_NOT_TRUE, present, otherwise);
    }
    statements(emitter, node->child[1]);
    if (!node->child[2]) {
        ges_place(emitter, otherwise);
        return;
    }
    /* The jump counts as part of the branch that it ends. */
    const GesLabel end = ges_label(emitter);
    if (node->child[1] && !emitter->is_full)
        emitter->origin.node = emitter->origins.items[emitter->origins.count - 1].node;
    ges_jump(emitter, end);
    ges_place(emitter, otherwise);
    statements(emitter, node->child[2]);
    ges_place(emitter, end);
}

static void for_statement(GesEmitter *emitter, const GesNode *node)
{
    const GesRegister iterator = ges_lower_iterator(emitter, node->child[1]);
    const GesNode *binding = node->child[0];
    const GesLabel next = ges_label(emitter);
    const GesLabel done = ges_label(emitter);
    ges_place(emitter, next);
    if (binding->next) {
        const uint16_t parts = ges_list(emitter, ges_count_nodes(binding));
        for (; binding; binding = binding->next)
            ges_list_add(emitter, parts, pin_local(emitter, binding));
        ges_emit(emitter, GES_OP_ITERATOR_NEXT, parts, iterator, done)->flags = GES_FLAG_COMPONENTS;
    } else {
        ges_emit(emitter, GES_OP_ITERATOR_NEXT, pin_local(emitter, binding), iterator, done);
    }
    statements(emitter, node->child[2]);
    ges_jump(emitter, next);
    ges_place(emitter, done);
    ges_emit(emitter, GES_OP_ITERATOR_CLOSE, 0, iterator, 0);
}

static void statement(GesEmitter *emitter, const GesNode *node)
{
    switch (node->kind) {
    case NODE_LET: let(emitter, node); break;
    case NODE_IF: if_statement(emitter, node); break;
    case NODE_FOR: for_statement(emitter, node); break;
    case NODE_ASM: ges_lower_assembly(emitter, node, NULL); break;
    case NODE_SEND_STATEMENT: ges_lower_send(emitter, ges_send_of(node)); break;
    case NODE_RANDOM_SCOPE:
        ges_lower_seed(emitter, node->child[0]);
        statements(emitter, node->child[1]);
        ges_emit(emitter, GES_OP_RANDOM_POP, 0, 0, 0);
        break;
    default: ges_lower(emitter, node); break;
    }
}

static void statements(GesEmitter *emitter, const GesNode *first)
{
    const GesNode *outer = emitter->origin.node;
    for (const GesNode *node = first; node && !emitter->is_full; node = node->next) {
        emitter->origin.node = node;
        statement(emitter, node);
    }
    emitter->origin.node = outer;
}

/* ---- Routines ---- */

/* The debug symbols name a parameter by its label, as the reference compiler's do. */
static GesRegister pin_parameter(GesEmitter *emitter, const GesNode *node)
{
    return ges_pin(emitter, node->variable, ges_label_of(emitter->compiler, node), true);
}

static void parameters(GesEmitter *emitter, const GesNode *first)
{
    for (const GesNode *node = first; node; node = node->next) {
        const GesRegister id = pin_parameter(emitter, node);
        if (node->child[0])
            ges_lower_cast(emitter, node->child[0], id, id);
    }
}

static void handler(GesEmitter *emitter, const GesNode *node)
{
    parameters(emitter, node->child[0]);
    if (node->child[2]) {
        const GesRegister message = pin_parameter(emitter, node->child[2]);
        ges_emit(emitter, GES_OP_CAST, message, message, GES_TYPE_MESSAGE);
    }
    statements(emitter, node->child[1]);
    ges_emit(emitter, GES_OP_RETURN_VOID, 0, 0, 0);
}

static void callable(GesEmitter *emitter, const GesNode *node)
{
    const GesNode *body = node->child[1];
    parameters(emitter, node->child[0]);
    const GesRegister result =
        body->kind == NODE_ASM ? pin_local(emitter, body) : ges_lower(emitter, body);
    if (body->kind == NODE_ASM)
        ges_lower_assembly(emitter, body, body->variable);
    ges_emit(emitter, GES_OP_RETURN_VALUE, 0, result, 0);
}

static void field(GesEmitter *emitter, const GesNode *node)
{
    const GesNode *computed = node->child[1];
    const GesRegister id = computed ? pin_local(emitter, node) : node->variable->id;
    GesRegister value = id;
    if (computed && computed->kind == NODE_ASM)
        ges_lower_assembly(emitter, computed, node->variable);
    else if (computed)
        value = ges_lower(emitter, computed);
    ges_lower_cast(emitter, node->child[0], id, value);
    if (!node->child[2])
        return;
    GesRegister operands[] = {id, ges_lower(emitter, node->child[2]), 0};
    operands[2] = ges_lower(emitter, node->child[3]);
    const GesRegister clamped = ges_temporary(emitter);
    ges_emit_operation(emitter, GES_OP_CLAMP, clamped, operands, 3);
    ges_lower_cast(emitter, node->child[0], id, clamped);
}

static void record(GesEmitter *emitter, const GesNode *node)
{
    const GesNode *fields = node->child[0];
    for (const GesNode *each = fields; each; each = each->next)
        if (!each->child[1])
            pin_parameter(emitter, each);
    for (const GesNode *each = fields; each; each = each->next) {
        emitter->origin.node = each;
        field(emitter, each);
    }
    emitter->origin.node = node;
    const uint16_t keys = ges_list(emitter, ges_count_nodes(fields));
    for (const GesNode *each = fields; each; each = each->next) {
        ges_list_add(emitter, keys, ges_string(emitter, each->name));
        ges_emit(emitter, GES_OP_STAGE_REGISTER, 0, each->variable->id, 0);
    }
    const GesRegister map = ges_temporary(emitter);
    const GesRegister value = ges_temporary(emitter);
    ges_emit(emitter, GES_OP_CREATE_MAP, map, keys, 0);
    ges_emit(emitter, GES_OP_CREATE_RECORD_VALUE, value, map, ges_string(emitter, node->name));
    ges_emit(emitter, GES_OP_RETURN_VALUE, 0, value, 0);
}

void ges_lower_definition(GesEmitter *emitter, GesDefinition *definition)
{
    const GesNode *node = definition->node;
    const size_t entry = emitter->code.count;
    ges_enter(emitter->compiler, definition);
    definition->entry = (uint16_t)entry;
    emitter->registers.count = emitter->labels.count = 0;
    emitter->origin.node = node;
    ges_emit(emitter, GES_OP_REGISTER_LOCALS, 0, 0, 0);
    if (node->kind == NODE_HANDLER)
        handler(emitter, node);
    else if (node->kind == NODE_RECORD)
        record(emitter, node);
    else
        callable(emitter, node);
    ges_finish_routine(emitter, entry);
}
