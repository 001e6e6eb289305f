/* Validates each instruction on its own: its opcode, its flags, and what its operands refer to. */
#include "program/checker.h"
#include "program/data_forms.h"
#include "program/sort.h"

static bool flags_are_defined(GesFlagUse use, unsigned flags)
{
    switch (use) {
    case GES_FLAGS_NONE: return flags == 0;
    case GES_FLAGS_UNIT: return ges_unit_id_name(flags) != NULL;
    case GES_FLAGS_PREDICATE: return flags == 0 || flags == GES_FLAG_PREDICATE;
    case GES_FLAGS_NUMERIC: return flags == 0 || flags == GES_FLAG_NUMERIC;
    case GES_FLAGS_COMPONENTS: return flags == 0 || flags == GES_FLAG_COMPONENTS;
    case GES_FLAGS_SEND: return !(flags & ~(unsigned)(GES_FLAG_WITH_TAGS | GES_FLAG_INDIRECT));
    case GES_FLAGS_MODE:
        return !(flags & GES_UNIT_MASK) && ges_iterator_mode_name(flags >> GES_MODE_SHIFT);
    }
    return false;
}

static void need_frame(GesChecker *checker, uint32_t frame)
{
    if (frame > checker->frames_needed[checker->entry])
        checker->frames_needed[checker->entry] = frame;
}

static bool check_results(GesChecker *checker, uint16_t list, uint16_t iterator)
{
    const GesIndexList results = checker->data->lists[list];
    uint64_t *sorted = checker->lists[list].results;
    if (results.count == 0 || results.count > GES_MAX_ENTRIES)
        return ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "it cannot have %u results",
                          results.count);
    if (!sorted) {
        sorted = GES_CHECKER_NEW(checker, uint64_t, 2 * (size_t)results.count);
        if (!sorted)
            return false;
        for (uint32_t at = 0; at < results.count; at++)
            sorted[at] = results.items[at];
        ges_sort_keys(sorted, results.count, NULL, NULL);
        for (uint32_t at = 1; at < results.count; at++)
            if (sorted[at] == sorted[at - 1])
                return ges_reject(checker, GES_FORMAT_INVALID_OPERAND,
                                  "r%u is among its results twice", (unsigned)sorted[at]);
        checker->lists[list].results = sorted;
    }
    const size_t at = ges_search_keys(sorted, results.count, iterator);
    return at == results.count || sorted[at] != iterator ||
           ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "its iterator r%u is among its results",
                      iterator);
}

static bool check_register_list(GesChecker *checker, const GesInstruction *instruction,
                                const GesOperand *operand, uint16_t list)
{
    if (!ges_check_list(checker, list, operand->name))
        return false;
    const GesIndexList registers = checker->data->lists[list];
    uint32_t *frame = &checker->lists[list].frame;
    if (*frame == 0)
        for (uint32_t at = 0; at < registers.count; at++)
            if (registers.items[at] >= *frame)
                *frame = registers.items[at] + 1U;
    need_frame(checker, *frame);
    if (operand->role == GES_ROLE_SOURCES && registers.count < 2)
        return ges_reject(checker, GES_FORMAT_INVALID_OPERAND,
                          "a compound iterator needs at least two sources");
    return operand->role != GES_ROLE_RESULTS ||
           check_results(checker, list, instruction->word[GES_WORD_X]);
}

static bool check_binding_id(GesChecker *checker, uint8_t kind, uint16_t id)
{
    uint16_t *binding = &checker->states[checker->entry].binding;
    *binding = ges_find_binding(checker, kind, id);
    return *binding != GES_NO_INDEX ||
           ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "no %s binding has id %u",
                      ges_binding_kind_name(kind), id);
}

static bool check_address(GesChecker *checker, GesFormatError error, uint16_t address)
{
    return address < checker->data->code_count ||
           ges_reject(checker, error, "it goes to %u, but the code has %u instructions", address,
                      checker->data->code_count);
}

static bool check_defined(GesChecker *checker, bool defined, const char *name, uint16_t number)
{
    return defined ||
           ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "its `%s` cannot be %u", name, number);
}

static bool check_operand(GesChecker *checker, const GesInstruction *instruction,
                          const GesOperand *operand, uint16_t word)
{
    const GesRole role = (GesRole)operand->role;
    const char *name = operand->name;
    if (ges_role_is_register(role)) {
        need_frame(checker, word + 1U);
        return true;
    }
    if (ges_role_is_register_list(role))
        return check_register_list(checker, instruction, operand, word);
    if (ges_role_binding_kind(role))
        return check_binding_id(checker, ges_role_binding_kind(role), word);
    switch (role) {
    case GES_ROLE_SHAPE: return ges_check_string_list(checker, word, GES_GRAMMAR_SHAPE, name);
    case GES_ROLE_LABELS: return ges_check_string_list(checker, word, GES_GRAMMAR_LABEL, name);
    case GES_ROLE_KEYS: return ges_check_string_list(checker, word, GES_GRAMMAR_LOWER, name);
    case GES_ROLE_TEXT:
    case GES_ROLE_DATA_NAME: return ges_check_string(checker, word, GES_GRAMMAR_ANY, name);
    case GES_ROLE_TAG:
    case GES_ROLE_MEMBER: return ges_check_string(checker, word, GES_GRAMMAR_LOWER, name);
    case GES_ROLE_TYPE_NAME: return ges_check_string(checker, word, GES_GRAMMAR_UPPER, name);
    case GES_ROLE_TARGET: return check_address(checker, GES_FORMAT_INVALID_JUMP_ADDRESS, word);
    case GES_ROLE_ENTRY: return check_address(checker, GES_FORMAT_INVALID_CALL_ADDRESS, word);
    case GES_ROLE_TYPE_KIND:
    case GES_ROLE_PATTERN_KIND:
    case GES_ROLE_SERIES_KIND:
        return check_defined(checker, ges_role_number_name(role, word) != NULL, name, word);
    case GES_ROLE_AXIS: return check_defined(checker, word <= 2, name, word);
    case GES_ROLE_SPLIT_MODE:
        return check_defined(checker, word <= GES_SPLIT_ON_WHITE_SPACE, name, word);
    default: return true;
    }
}

static bool check_data_form(GesChecker *checker, const GesInstruction *instruction)
{
    const GesProgramData *data = checker->data;
    const GesDataForm *form = ges_data_form(data->strings[instruction->word[GES_WORD_X]]);
    const GesIndexList labels = data->lists[ges_word(instruction, GES_WORD_A)];
    if (!form)
        return ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "string %u is no built-in type",
                          instruction->word[GES_WORD_X]);
    GesString names[GES_MAX_DATA_PARAMETERS];
    int arguments[GES_MAX_DATA_PARAMETERS];
    const bool fits = labels.count <= GES_MAX_DATA_PARAMETERS &&
                      labels.count == data->lists[instruction->word[GES_WORD_Y]].count;
    for (uint32_t at = 0; fits && at < labels.count; at++)
        names[at] = data->strings[labels.items[at]];
    return (fits && ges_bind_data_form(form, names, labels.count, arguments)) ||
           ges_reject(checker, GES_FORMAT_INVALID_OPERAND,
                      "its arguments and labels do not fit the constructor of a %s", form->name);
}

/* Unused words are ignored, apart from those from this one on. */
static unsigned first_reserved_word(const GesOpcodeInfo *info, const GesInstruction *instruction)
{
    if (info->traits & GES_TRAIT_STRICT)
        return GES_WORD_R;
    return info->flags == GES_FLAGS_NUMERIC && instruction->flags ? GES_WORD_A : GES_WORD_COUNT;
}

static bool check_instruction(GesChecker *checker, const GesInstruction *instruction)
{
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    if (!info)
        return ges_reject(checker, GES_FORMAT_INVALID_OPCODE, "opcode 0x%02X is reserved",
                          instruction->opcode);
    if (!flags_are_defined((GesFlagUse)info->flags, instruction->flags))
        return ges_reject(checker, GES_FORMAT_INVALID_OPERAND,
                          "%s cannot have the unit and flags 0x%02X", info->name,
                          instruction->flags);
    const GesOperands operands = ges_operands(instruction);
    const unsigned reserved = first_reserved_word(info, instruction);
    for (unsigned at = 0; at < GES_WORD_COUNT; at++) {
        const uint16_t word = ges_word(instruction, at);
        if (operands.word[at].role != GES_ROLE_NONE) {
            if (!check_operand(checker, instruction, &operands.word[at], word))
                return false;
        } else if (word && at >= reserved) {
            return ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "word %c of %s must be zero",
                              GES_WORD_LETTERS[at], info->name);
        }
    }
    if (instruction->opcode == GES_OP_CAST_CUSTOM)
        checker->states[checker->entry].binding =
            checker->records[checker->twins[instruction->word[GES_WORD_Y]]];
    return instruction->opcode != GES_OP_CONSTRUCT_DATA || check_data_form(checker, instruction);
}

bool ges_check_operands(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    checker->states = GES_CHECKER_NEW(checker, GesFrameState, data->code_count);
    checker->frames_needed = GES_CHECKER_NEW(checker, uint32_t, data->code_count);
    if (checker->status != GES_OK)
        return false;
    checker->section = GES_SECTION_CODE;
    for (checker->entry = 0; checker->entry < data->code_count; checker->entry++) {
        checker->states[checker->entry] =
            (GesFrameState){.routine = UINT32_MAX, .binding = GES_NO_INDEX, .callee = GES_NO_INDEX};
        if (!check_instruction(checker, &data->code[checker->entry]))
            return false;
    }
    return true;
}
