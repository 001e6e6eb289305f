/* Assembles an instruction whose operands are written out. The opcode table says what each is. */
#include "compile/assembly.h"
#include "support/names.h"

/* Marks the line as failed, and says whether that is news: a line has one problem at most. */
bool ges_fail_line(GesLine *line)
{
    const bool is_first = !line->failed;
    line->failed = true;
    return is_first;
}

/* Reports what an operand must be. */
uint16_t ges_need_operand(GesLine *line, const GesNode *operand, const char *wanted)
{
    if (ges_fail_line(line))
        ges_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, operand ? operand : line->node,
                    operand ? "%s needs %s here" : "%s is missing an operand: %s",
                    line->info ? line->info->name : "a send", wanted);
    return 0;
}

const GesNode *ges_take_operand(GesLine *line)
{
    const GesNode *operand = line->next;
    if (operand)
        line->next = operand->next;
    return operand;
}

/* ---- Registers and labels ---- */

static const GesVariable *variable_of(GesLine *line, const GesNode *name)
{
    if (name->variable || !ges_fail_line(line))
        return name->variable;
    GesSuggestion suggestion = {.syntax = line->emitter->compiler->syntax, .typed = name->name};
    for (size_t i = 0; i < line->block->register_count; i++)
        ges_suggest(&suggestion, line->block->variables[i]->name->bytes);
    ges_name_problem(line->emitter->compiler, PROBLEM_ASSEMBLY, name, GES_SYMBOL_VARIABLE,
                     name->name, "there is no register '%s'%s", name->name->bytes,
                     suggestion.best ? ges_hint(&suggestion, "") : "; declare it with .register");
    return NULL;
}

bool ges_is_simple_operand(GesLine *line, const GesNode *operand)
{
    return operand->kind == NODE_NAME ? variable_of(line, operand) != NULL
                                      : ges_is_scalar_literal(operand);
}

static uint16_t source(GesLine *line, const GesNode *operand)
{
    if (!operand || !ges_is_simple_operand(line, operand))
        return ges_need_operand(line, operand, "a register or a literal");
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
        return ges_need_operand(line, operand, "the .register that holds its iterator or builder");
    return operand->variable->id;
}

uint16_t ges_destination_operand(GesLine *line, const GesNode *operand)
{
    if (!operand || operand->kind != NODE_NAME || !variable_of(line, operand))
        return ges_need_operand(line, operand, "a register to write");
    if (!ges_block_owns(line->block, operand->variable->id) && ges_fail_line(line))
        ges_name_problem(
            line->emitter->compiler, PROBLEM_ASSEMBLY, operand, GES_SYMBOL_VARIABLE, operand->name,
            "'%s' is read-only: a block writes only its outputs and its .register names",
            operand->name->bytes);
    return operand->variable->id;
}

static uint16_t fresh_resource(GesLine *line, const GesNode *operand)
{
    const uint16_t id = ges_destination_operand(line, operand);
    if (!line->failed && operand->variable->declaration->variant != VARIANT_REGISTER)
        ges_need_operand(line, operand, "a .register, not an output,");
    return id;
}

static uint16_t register_list(GesLine *line, const GesNode *operand, bool written)
{
    if (!operand || operand->kind != NODE_LIST ||
        ges_count_nodes(operand->child[0]) < (written ? 1U : 2U))
        return ges_need_operand(
            line, operand, written ? "at least one register" : "a list of at least two sources");
    GesCompiler *compiler = line->emitter->compiler;
    const uint16_t list = ges_list(line->emitter, ges_count_nodes(operand->child[0]));
    compiler->stamp++;
    if (written && operand->next && operand->next->kind == NODE_NAME)
        ges_repeats(compiler, operand->next->name);
    for (const GesNode *item = operand->child[0]; item; item = item->next) {
        ges_list_add(line->emitter, list,
                     written ? ges_destination_operand(line, item) : source(line, item));
        if (written && !line->failed && ges_repeats(compiler, item->name))
            ges_need_operand(line, item,
                             "a register that is neither its iterator nor another component");
    }
    return list;
}

static uint16_t target(GesLine *line, const GesNode *operand)
{
    if (!operand || operand->kind != NODE_NAME ||
        ges_known(operand->name)->block != line->block->node)
        return ges_need_operand(line, operand, "a label of this block");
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
        return ges_need_operand(line, operand, wanted);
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
        return ges_need_operand(line, operand,
                                role == GES_ROLE_INTEGER ? "a 64-bit integer" : "a number");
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
            return ges_need_operand(line, operand, "the name of a custom type, such as 'Unit'");
    } else if (role == GES_ROLE_TEXT) {
        if (!text || operand->kind != NODE_TEXT)
            return ges_need_operand(line, operand, "a text");
    } else if (!text || !ges_is_lower_name(text->bytes, text->size)) {
        return ges_need_operand(line, operand,
                                role == GES_ROLE_TAG ? "a tag" : "a member's name in quotes");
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
    return number < 0 ? ges_need_operand(line, operand, wanted) : (uint16_t)number;
}

static uint16_t type_kind(GesLine *line, const GesNode *operand)
{
    const GesBuiltIn *type = operand && operand->kind == NODE_TYPE ? ges_built_in(operand) : NULL;
    if (!type || operand->child[0] || type->kind == GES_TYPE_CUSTOM)
        return ges_need_operand(line, operand, "a built-in type such as :Text");
    return type->kind;
}

/* ---- Instructions whose operands are written out ---- */

static uint16_t word_of(GesLine *line, GesRole role, const GesNode *operand)
{
    switch (role) {
    case GES_ROLE_RESULT: return ges_destination_operand(line, operand);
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
        const GesNode *tag = first && first->next ? first->next->next : NULL;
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
        ges_take_operand(line);
    } else if (use == GES_FLAGS_NUMERIC && tag && tag->name->term == TERM_NUMERIC) {
        line->instruction.flags = GES_FLAG_NUMERIC;
        ges_take_operand(line);
    } else if (use == GES_FLAGS_UNIT &&
               (line->next || line->info->operands.word[GES_WORD_A].role == GES_ROLE_NONE)) {
        const int unit = tag ? ges_unit_named(tag->name) : -1;
        if (unit < 0 || (line->instruction.flags && line->instruction.flags != unit))
            ges_need_operand(line, line->next, "its one unit: #none, #degree, #m or #s");
        line->instruction.flags = (uint8_t)unit;
        ges_take_operand(line);
    }
}

void ges_assemble_direct(GesLine *line)
{
    choose_form(line);
    const GesOperands operands = ges_operands(&line->instruction);
    bool pattern_waits = operands.word[GES_WORD_A].role == GES_ROLE_PATTERN_KIND;
    for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
        const GesRole role = operands.word[word].role;
        if (pattern_waits && word >= GES_WORD_Y && line->next && line->next->kind == NODE_TAG)
            pattern_waits = !ges_take_operand(line);
        if (role == GES_ROLE_INTEGER || role == GES_ROLE_FLOAT)
            line->instruction.payload = payload(line, ges_take_operand(line), role);
        else if (role != GES_ROLE_NONE && role != GES_ROLE_PATTERN_KIND &&
                 role != GES_ROLE_SPLIT_MODE)
            ges_set_word(&line->instruction, word, word_of(line, role, ges_take_operand(line)));
    }
    take_flag(line);
    if (!line->failed)
        ges_emit_instruction(line->emitter, line->instruction);
}
