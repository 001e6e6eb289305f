/* Lowers an `asm` block: declares its registers and labels, and assembles each line. */
#include "compile/assembly.h"

static void reject_opcode(GesLine *line)
{
    GesSuggestion suggestion = {.syntax = line->emitter->compiler->syntax,
                                .typed = line->node->name};
    for (unsigned number = 0; number <= UINT8_MAX && !line->info; number++)
        if (ges_opcode_name((uint8_t)number))
            ges_suggest(&suggestion, ges_opcode_name((uint8_t)number));
    ges_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, line->node,
                line->info ? "only the compiler may use %s%s" : "there is no opcode %s%s",
                line->node->name->bytes, ges_hint(&suggestion, ""));
}

static void instruction(GesLine *line)
{
    const int opcode = ges_opcode_named(line->node->name->bytes, line->node->name->size);
    line->info = opcode < 0 ? NULL : ges_opcode_info((uint8_t)opcode);
    if (!line->info || line->info->assembly == GES_ASSEMBLY_FORBIDDEN) {
        reject_opcode(line);
        return;
    }
    line->instruction.opcode = (uint8_t)opcode;
    line->next = line->node->child[0];
    if (line->info->traits & GES_TRAIT_SENDS)
        ges_assemble_send_instruction(line);
    else if (line->info->assembly == GES_ASSEMBLY_SYMBOLIC)
        ges_assemble_symbolic(line);
    else
        ges_assemble_direct(line);
    if (line->next)
        ges_need_operand(line, line->next, "no further operand");
}

static void lower_line(GesBlock *block, const GesNode *node)
{
    GesLine line = {.block = block, .emitter = block->emitter, .node = node};
    block->emitter->origin.node = node;
    if (node->kind == NODE_INSTRUCTION) {
        instruction(&line);
    } else if (node->kind == NODE_MARK) {
        ges_place(block->emitter, ges_known(node->name)->label);
    } else if (node->kind != NODE_STORAGE) {
        GesSend what = ges_send_of(node);
        what.result = what.has_result ? ges_temporary(block->emitter) : 0;
        ges_assemble_send(&line, what);
    }
}

static void declare_line(GesBlock *block, const GesNode *node, bool after_code)
{
    GesCompiler *compiler = block->emitter->compiler;
    if (node->kind == NODE_STORAGE) {
        if (after_code)
            ges_problem(compiler, PROBLEM_ASSEMBLY, node,
                        "a block's registers are declared before its labels and instructions");
        else if (block->output && node->variant == VARIANT_EXPORT)
            ges_problem(compiler, PROBLEM_ASSEMBLY, node,
                        "this block's one output is '%s'; use .register for anything else",
                        block->output->name->bytes);
        ges_pin(block->emitter, node->variable, node->name, false);
        block->variables[block->register_count++] = node->variable;
    } else if (node->kind == NODE_MARK) {
        GesMeaning *meaning = ges_meaning(compiler, node->name);
        if (meaning->block == block->node)
            ges_problem(compiler, PROBLEM_ASSEMBLY, node, "this block already has a label '%s'",
                        node->name->bytes);
        meaning->block = block->node;
        meaning->label = ges_label(block->emitter);
        block->marks[block->label_count++] = node;
    }
}

void ges_lower_assembly(GesEmitter *emitter, const GesNode *node, const GesVariable *output)
{
    const GesSyntax *syntax = emitter->compiler->syntax;
    const size_t problems = syntax->problem_count;
    const size_t lines = ges_count_nodes(node->child[0]);
    /* The output has just been given its register, so the block's others follow it. */
    GesBlock block = {.emitter = emitter,
                      .node = node,
                      .output = output,
                      .first_register = output ? output->id : (GesRegister)emitter->registers.count,
                      .variables =
                          GES_ARENA_NEW(emitter->compiler->arena, const GesVariable *, lines + 1),
                      .first_label = (GesLabel)emitter->labels.count,
                      .marks = GES_ARENA_NEW(emitter->compiler->arena, const GesNode *, lines),
                      .start = emitter->code.count};
    if (!block.variables || !block.marks)
        return;
    if (output)
        block.variables[block.register_count++] = output;
    bool after_code = false;
    for (const GesNode *line = node->child[0]; line; line = line->next) {
        declare_line(&block, line, after_code);
        after_code |= line->kind != NODE_STORAGE;
    }

    const GesOrigin outer = emitter->origin;
    emitter->origin.is_explicit = true;
    for (const GesNode *line = node->child[0];
         line && !emitter->is_full && !ges_syntax_is_hopeless(syntax); line = line->next)
        lower_line(&block, line);
    emitter->origin = outer;
    if (!emitter->is_full && !syntax->arena.failed && syntax->problem_count == problems)
        ges_check_flow(&block);
}
