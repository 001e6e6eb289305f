/* Assembles an instruction that is written as a call, a constructor or a message. It checks the
 * form, and leaves the rest to the lowering that ordinary source gets. */
#include "compile/assembly.h"

static void check_arguments(GesLine *line, const GesNode *first)
{
    for (const GesNode *argument = first; argument; argument = argument->next)
        if (!ges_is_simple_operand(line, argument))
            ges_need_operand(line, line->node, "only registers and literals as arguments");
}

static void check_message(GesLine *line, const GesNode *message)
{
    if (message->kind == NODE_MESSAGE)
        check_arguments(line, message->child[1]);
    else if (message->kind != NODE_NAME || !ges_is_simple_operand(line, message))
        ges_need_operand(line, message, "a message, or a register that holds one");
}

void ges_assemble_send(GesLine *line, GesSend what)
{
    if (line->emitter->compiler->current->node->kind != NODE_HANDLER && ges_fail_line(line))
        ges_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, line->node,
                    "only a block in a handler may send a message");
    check_message(line, what.message);
    check_arguments(line, what.tags);
    if (what.delay && !ges_is_simple_operand(line, what.delay))
        ges_need_operand(line, what.delay, "a register or a literal");
    if (!line->failed)
        ges_lower_send(line->emitter, what);
}

void ges_assemble_send_instruction(GesLine *line)
{
    const GesOperand *words = line->info->operands.word;
    const bool tagged =
        words[GES_WORD_X].role == GES_ROLE_TAGS || words[GES_WORD_Y].role == GES_ROLE_TAGS;
    GesSend what = {.publishes = line->info->name[0] == 'P',
                    .has_result = line->info->flags == GES_FLAGS_SEND};
    if (what.has_result)
        what.result = ges_destination_operand(line, ges_take_operand(line));
    if (words[GES_WORD_B].role != GES_ROLE_NONE)
        what.delay = ges_take_operand(line);
    what.message = ges_take_operand(line);
    const bool direct_only = words[GES_WORD_R].role == GES_ROLE_OUTBOUND;
    if (!what.message ||
        (!what.has_result && direct_only != (what.message->kind == NODE_MESSAGE))) {
        ges_need_operand(line, what.message,
                         direct_only || what.has_result ? "a message such as Hit(amount: 1)"
                                                        : "a register that holds a message");
        return;
    }
    what.has_tags = tagged || (what.has_result && line->next);
    const GesNode *tags = what.has_tags ? ges_take_operand(line) : NULL;
    if (tags && tags->kind == NODE_LIST)
        what.tags = tags->child[0];
    else if (what.has_tags)
        ges_need_operand(line, tags, "a list of tags such as [#fire]");
    ges_assemble_send(line, what);
}

static GesOpcode opcode_of_construct(const GesNode *construct)
{
    const GesTerm type = construct->child[2]->name->term;
    if (type == TERM_VECTOR_TYPE || type == TERM_POINT_TYPE)
        return type == TERM_VECTOR_TYPE ? GES_OP_CREATE_VECTOR : GES_OP_CREATE_POINT;
    switch (ges_construction_of(construct)) {
    case CONSTRUCTION_RECORD: return GES_OP_CREATE_RECORD;
    case CONSTRUCTION_EXTERNAL: return GES_OP_CREATE_EXTERNAL_TYPE;
    case CONSTRUCTION_DATA: return GES_OP_CONSTRUCT_DATA;
    default: return GES_OP_NOP;
    }
}

/* The instruction that ends the ordinary lowering of an operand. */
static GesOpcode opcode_of_form(const GesNode *form)
{
    switch (form->kind) {
    case NODE_CALL: return ges_known(form->name)->callable ? GES_OP_CALL : GES_OP_BIND_HANDLER;
    case NODE_EXTENSION_CALL: return GES_OP_CALL_EXTERNAL;
    case NODE_LIST: return GES_OP_CREATE_LIST;
    case NODE_MAP: return GES_OP_CREATE_MAP;
    case NODE_SIGNATURE: return GES_OP_LOAD_HANDLER;
    case NODE_MESSAGE: return GES_OP_LOAD_MESSAGE;
    case NODE_CONSTRUCT: return opcode_of_construct(form);
    default: return GES_OP_NOP;
    }
}

static const char *example_of(GesOpcode opcode)
{
    switch (opcode) {
    case GES_OP_CALL: return "a call of a function or predicate";
    case GES_OP_CALL_EXTERNAL: return "a call of an extension, such as :map.height(x: 1)";
    case GES_OP_BIND_HANDLER: return "a call of a register that holds a handler";
    case GES_OP_CREATE_LIST: return "a list such as [a, b]";
    case GES_OP_CREATE_MAP: return "a map such as [left: a]";
    case GES_OP_CREATE_VECTOR: return "a :Vector(...)";
    case GES_OP_CREATE_POINT: return "a :Point(...)";
    case GES_OP_CREATE_RECORD: return "the constructor of one of the script's records";
    case GES_OP_CREATE_EXTERNAL_TYPE: return "the constructor of one of the host's types";
    case GES_OP_CONSTRUCT_DATA: return "a data constructor that is no cast, such as :Range(1, 6)";
    case GES_OP_LOAD_HANDLER: return "a signature such as Hit(amount)";
    default: return "a message such as Hit(amount: 1)";
    }
}

void ges_assemble_symbolic(GesLine *line)
{
    const GesOpcode opcode = line->instruction.opcode;
    const GesRegister result = ges_destination_operand(line, ges_take_operand(line));
    const GesNode *form = ges_take_operand(line);
    if (!form || opcode_of_form(form) != opcode) {
        ges_need_operand(line, form, example_of(opcode));
        return;
    }
    if (form->kind == NODE_CONSTRUCT && form->child[3]) {
        check_message(line, form->child[1]);
        check_arguments(line, form->child[3]);
    } else if (form->kind != NODE_SIGNATURE) {
        check_arguments(line, form->child[form->kind == NODE_LIST ? 0 : 1]);
    }
    if (line->failed)
        return;
    if (opcode == GES_OP_CREATE_VECTOR || opcode == GES_OP_CREATE_POINT)
        ges_lower_spatial(line->emitter, form, result);
    else
        ges_lower_gathering(line->emitter, form, result);
}
