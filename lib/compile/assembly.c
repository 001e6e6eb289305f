/* Lowers the lines of an `asm` block. The opcode table says what each operand must be. */
#include "compile/assembly.h"
#include "support/names.h"

/* One instruction, as its operands are taken from left to right. */
typedef struct GesLine {
    GesBlock *block;
    GesEmitter *emitter;
    const GesNode *node;
    const GesOpcodeInfo *info;
    const GesNode *next;
    GesInstruction instruction;
    bool failed;
} GesLine;

/* Reports what an operand must be, unless the line has already failed. */
static uint16_t reject(GesLine *line, const GesNode *operand, const char *wanted)
{
    if (!line->failed)
        ges_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, operand ? operand : line->node,
                    operand ? "%s needs %s here" : "%s is missing an operand: %s",
                    line->info ? line->info->name : "a send", wanted);
    line->failed = true;
    return 0;
}

static const GesNode *take(GesLine *line)
{
    const GesNode *operand = line->next;
    if (operand)
        line->next = operand->next;
    return operand;
}

/* ---- Registers and labels ---- */

static const GesVariable *variable_of(GesLine *line, const GesNode *name)
{
    if (name->variable || line->failed)
        return name->variable;
    GesSuggestion suggestion = {.typed = name->name};
    for (size_t i = 0; i < line->block->register_count; i++)
        ges_suggest(&suggestion, line->block->variables[i]->name->bytes);
    ges_name_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, name, GES_SYMBOL_VARIABLE,
                     name->name, "there is no register '%s'%s", name->name->bytes,
                     suggestion.best ? ges_hint(&suggestion, "") : "; declare it with .register");
    line->failed = true;
    return NULL;
}

static bool is_simple(GesLine *line, const GesNode *operand)
{
    return operand->kind == NODE_NAME ? variable_of(line, operand) != NULL
                                      : ges_is_scalar_literal(operand);
}

static uint16_t source(GesLine *line, const GesNode *operand)
{
    if (!operand || !is_simple(line, operand))
        return reject(line, operand, "a register or a literal");
    const GesRegister id = ges_lower(line->emitter, operand);
    if (!line->emitter->is_full)
        line->emitter->registers.items[id].is_truth =
            !(operand->kinds & ~(uint32_t)(KIND_BOOLEAN | KIND_NOTHING));
    return id;
}

static uint16_t held(GesLine *line, const GesNode *operand)
{
    if (!operand || operand->kind != NODE_NAME || !variable_of(line, operand) ||
        !ges_block_owns(line->block, operand->variable->id))
        return reject(line, operand, "the .register that holds its iterator or builder");
    return operand->variable->id;
}

static uint16_t destination(GesLine *line, const GesNode *operand)
{
    if (!operand || operand->kind != NODE_NAME || !variable_of(line, operand))
        return reject(line, operand, "a register to write");
    if (!ges_block_owns(line->block, operand->variable->id))
        return reject(line, operand, "one of the block's own registers, as all else is read-only,");
    return operand->variable->id;
}

static uint16_t fresh_resource(GesLine *line, const GesNode *operand)
{
    const uint16_t id = destination(line, operand);
    if (!line->failed && operand->variable->declaration->variant != VARIANT_REGISTER)
        reject(line, operand, "a .register, as an iterator or builder cannot be an output,");
    return id;
}

static uint16_t register_list(GesLine *line, const GesNode *operand, bool written)
{
    if (!operand || operand->kind != NODE_LIST ||
        ges_count_nodes(operand->child[0]) < (written ? 1U : 2U))
        return reject(line, operand,
                      written ? "at least one register" : "a list of at least two sources");
    GesCompiler *compiler = line->emitter->compiler;
    const uint16_t list = ges_list(line->emitter, ges_count_nodes(operand->child[0]));
    compiler->stamp++;
    if (written && operand->next && operand->next->kind == NODE_NAME)
        ges_repeats(compiler, operand->next->name);
    for (const GesNode *item = operand->child[0]; item; item = item->next) {
        ges_list_add(line->emitter, list, written ? destination(line, item) : source(line, item));
        if (written && !line->failed && ges_repeats(compiler, item->name))
            reject(line, item, "a register that is neither its iterator nor another component");
    }
    return list;
}

static uint16_t target(GesLine *line, const GesNode *operand)
{
    if (!operand || operand->kind != NODE_NAME ||
        ges_known(operand->name)->block != line->block->node)
        return reject(line, operand, "a label of this block");
    return ges_known(operand->name)->label;
}

/* ---- Literals ---- */

static const GesConstant *literal(const GesNode *operand)
{
    return operand && operand->is_constant && ges_is_scalar_literal(operand) ? operand->constant
                                                                             : NULL;
}

static int64_t integer(GesLine *line, const GesNode *operand, int64_t least, int64_t most,
                       const char *wanted)
{
    if (!literal(operand) || !ges_is_integer_within(operand, least, most))
        return reject(line, operand, wanted);
    return ges_as_integer(operand->constant->number);
}

/* A load that may have a unit takes it from its literal, or from a tag after that. */
static uint64_t payload(GesLine *line, const GesNode *operand, GesRole role)
{
    const GesConstant *constant = literal(operand);
    const bool has_unit = line->info->flags == GES_FLAGS_UNIT;
    const GesKind most = role == GES_ROLE_INTEGER ? GES_INTEGER
                         : has_unit               ? GES_FLOAT
                                                  : GES_PERCENTAGE;
    if (!constant || constant->kind < GES_INTEGER || constant->kind > most ||
        (!has_unit && ges_unit(constant->number) != GES_UNIT_NONE))
        return reject(line, operand, role == GES_ROLE_INTEGER ? "a 64-bit integer" : "a number");
    line->instruction.flags = (uint8_t)ges_unit(constant->number);
    if (role == GES_ROLE_INTEGER)
        return (uint64_t)ges_as_integer(constant->number);
    const double number = ges_as_float(constant->number);
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint16_t string(GesLine *line, const GesNode *operand, GesRole role)
{
    GesSymbol *text = literal(operand) ? operand->constant->text : NULL;
    if (role == GES_ROLE_TYPE_NAME) {
        if (operand && operand->kind == NODE_TYPE && !ges_built_in(operand))
            text = operand->name;
        if (!text || !ges_is_upper_name(text->bytes, text->size))
            return reject(line, operand, "the name of a custom type, such as 'Unit'");
    } else if (role == GES_ROLE_TEXT) {
        if (!text || operand->kind != NODE_TEXT)
            return reject(line, operand, "a text");
    } else if (!text || !ges_is_lower_name(text->bytes, text->size)) {
        return reject(line, operand, role == GES_ROLE_TAG ? "a tag" : "a member's name in quotes");
    }
    return ges_string(line->emitter, text);
}

/* The number whose canonical name, with its first letter in lower case, is this tag; or -1. */
static int number_named(const GesNode *operand, const char *(*name_of)(unsigned))
{
    for (unsigned number = 0; operand && operand->kind == NODE_TAG && number < 8; number++) {
        const char *name = name_of(number);
        const char *tag = operand->name->bytes;
        if (name && (name[0] | 0x20) == tag[0] && strcmp(name + 1, tag + 1) == 0)
            return (int)number;
    }
    return -1;
}

static uint16_t named(GesLine *line, const GesNode *operand, const char *(*name_of)(unsigned),
                      const char *wanted)
{
    const int number = number_named(operand, name_of);
    return number < 0 ? reject(line, operand, wanted) : (uint16_t)number;
}

static uint16_t type_kind(GesLine *line, const GesNode *operand)
{
    const GesBuiltIn *type = operand && operand->kind == NODE_TYPE ? ges_built_in(operand) : NULL;
    if (!type || operand->child[0] || type->kind == GES_TYPE_CUSTOM)
        return reject(line, operand, "a built-in type such as :Text");
    return type->kind;
}

/* ---- Instructions whose operands are written out ---- */

static uint16_t word_of(GesLine *line, GesRole role, const GesNode *operand)
{
    switch (role) {
    case GES_ROLE_RESULT: return destination(line, operand);
    case GES_ROLE_MADE: return fresh_resource(line, operand);
    case GES_ROLE_HELD: return held(line, operand);
    case GES_ROLE_RESULTS:
    case GES_ROLE_SOURCES: return register_list(line, operand, role == GES_ROLE_RESULTS);
    case GES_ROLE_TARGET: return target(line, operand);
    case GES_ROLE_TYPE_KIND: return type_kind(line, operand);
    case GES_ROLE_SERIES_KIND:
        return named(line, operand, ges_series_kind_name, "#fibonacci or #factorial");
    case GES_ROLE_SIGNED:
        return (uint16_t)integer(line, operand, INT16_MIN, INT16_MAX,
                                 "an integer from -32768 to 32767");
    case GES_ROLE_UNSIGNED:
        return (uint16_t)integer(line, operand, 0, UINT16_MAX, "an integer from 0 to 65535");
    default: return ges_role_is_string(role) ? string(line, operand, role) : source(line, operand);
    }
}

static const GesNode *last_operand(const GesNode *instruction)
{
    const GesNode *operand = instruction->child[0];
    while (operand && operand->next)
        operand = operand->next;
    return operand;
}

/* Sets what decides the roles of the operands: a mode, components, a pattern, or a separator. */
static void choose_form(GesLine *line)
{
    GesInstruction *instruction = &line->instruction;
    const GesNode *first = line->node->child[0];
    const size_t count = ges_count_nodes(first);
    const GesRole variant = line->info->operands.word[GES_WORD_A].role;
    if (line->info->flags == GES_FLAGS_MODE &&
        count > (instruction->opcode == GES_OP_ITERATOR_CREATE ? 2U : 3U))
        instruction->flags = (uint8_t)(named(line, last_operand(line->node), ges_iterator_mode_name,
                                             "a mode such as #cartesian")
                                       << GES_MODE_SHIFT);
    if (line->info->flags == GES_FLAGS_COMPONENTS && first && first->kind == NODE_LIST)
        instruction->flags = GES_FLAG_COMPONENTS;
    if (variant == GES_ROLE_SPLIT_MODE)
        instruction->payload = count < 3;
    if (variant == GES_ROLE_PATTERN_KIND) {
        const GesNode *tag = count > 2 ? first->next->next : NULL;
        /* The count may also come first, as it does in the instruction's words. */
        instruction->payload =
            named(line, tag && tag->kind != NODE_TAG && tag->next ? tag->next : tag,
                  ges_pattern_kind_name, "#countAny, #countFace, #fullHouse or #straight");
    }
}

/* Takes the tag that ends an instruction, where its flags can be written. */
static void take_flag(GesLine *line)
{
    const GesFlagUse use = line->info->flags;
    const GesNode *tag = line->next && line->next->kind == NODE_TAG ? line->next : NULL;
    if (use == GES_FLAGS_MODE) {
        take(line);
    } else if (use == GES_FLAGS_NUMERIC && tag && tag->name->term == TERM_NUMERIC) {
        line->instruction.flags = GES_FLAG_NUMERIC;
        take(line);
    } else if (use == GES_FLAGS_UNIT &&
               (line->next || line->info->operands.word[GES_WORD_A].role == GES_ROLE_NONE)) {
        const int unit = tag ? ges_unit_named(tag->name) : -1;
        if (unit < 0 || (line->instruction.flags && line->instruction.flags != unit))
            reject(line, line->next, "its one unit: #none, #degree, #m or #s");
        line->instruction.flags = (uint8_t)unit;
        take(line);
    }
}

static void direct(GesLine *line)
{
    choose_form(line);
    const GesOperands operands = ges_operands(&line->instruction);
    bool pattern_waits = operands.word[GES_WORD_A].role == GES_ROLE_PATTERN_KIND;
    for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
        const GesRole role = operands.word[word].role;
        if (pattern_waits && word >= GES_WORD_Y && line->next && line->next->kind == NODE_TAG)
            pattern_waits = !take(line);
        if (role == GES_ROLE_INTEGER || role == GES_ROLE_FLOAT)
            line->instruction.payload = payload(line, take(line), role);
        else if (role != GES_ROLE_NONE && role != GES_ROLE_PATTERN_KIND &&
                 role != GES_ROLE_SPLIT_MODE)
            ges_set_word(&line->instruction, word, word_of(line, role, take(line)));
    }
    take_flag(line);
    if (!line->failed)
        ges_emit_instruction(line->emitter, line->instruction);
}

/* ---- Symbolic instructions ---- */

static void check_arguments(GesLine *line, const GesNode *first)
{
    for (const GesNode *argument = first; argument; argument = argument->next)
        if (!is_simple(line, argument))
            reject(line, line->node, "only registers and literals as arguments");
}

static void check_message(GesLine *line, const GesNode *message)
{
    if (message->kind == NODE_MESSAGE)
        check_arguments(line, message->child[1]);
    else if (message->kind != NODE_NAME || !variable_of(line, message))
        reject(line, message, "a message, or a register that holds one");
}

static void send(GesLine *line, GesSend what)
{
    if (line->emitter->compiler->current->node->kind != NODE_HANDLER && !line->failed) {
        ges_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, line->node,
                    "only a block in a handler may send a message");
        line->failed = true;
    }
    check_message(line, what.message);
    check_arguments(line, what.tags);
    if (what.delay && !is_simple(line, what.delay))
        reject(line, what.delay, "a register or a literal");
    if (!line->failed)
        ges_lower_send(line->emitter, what);
}

static void send_instruction(GesLine *line)
{
    const GesOperand *words = line->info->operands.word;
    const bool tagged =
        words[GES_WORD_X].role == GES_ROLE_TAGS || words[GES_WORD_Y].role == GES_ROLE_TAGS;
    GesSend what = {.publishes = line->info->name[0] == 'P',
                    .has_result = line->info->flags == GES_FLAGS_SEND};
    if (what.has_result)
        what.result = destination(line, take(line));
    if (words[GES_WORD_B].role != GES_ROLE_NONE)
        what.delay = take(line);
    what.message = take(line);
    const bool direct_only = words[GES_WORD_R].role == GES_ROLE_OUTBOUND;
    if (!what.message ||
        (!what.has_result && direct_only != (what.message->kind == NODE_MESSAGE))) {
        reject(line, what.message,
               direct_only || what.has_result ? "a message such as Hit(amount: 1)"
                                              : "a register that holds a message");
        return;
    }
    what.has_tags = tagged || (what.has_result && line->next);
    const GesNode *tags = what.has_tags ? take(line) : NULL;
    if (tags && tags->kind == NODE_LIST)
        what.tags = tags->child[0];
    else if (what.has_tags)
        reject(line, tags, "a list of tags such as [#fire]");
    send(line, what);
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

static void symbolic(GesLine *line)
{
    const GesOpcode opcode = line->instruction.opcode;
    const GesRegister result = destination(line, take(line));
    const GesNode *form = take(line);
    if (!form || opcode_of_form(form) != opcode) {
        reject(line, form, example_of(opcode));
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

/* ---- Lines and blocks ---- */

static void reject_opcode(GesLine *line)
{
    GesSuggestion suggestion = {.typed = line->node->name};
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
        send_instruction(line);
    else if (line->info->assembly == GES_ASSEMBLY_SYMBOLIC)
        symbolic(line);
    else
        direct(line);
    if (line->next)
        reject(line, line->next, "no further operand");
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
        send(&line, what);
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
