/* The opcode table as data, and the names of the numbers that operands hold. */
#include "program/opcodes.h"

#include "support/memory.h"

/* The short names that opcodes.def is written in. */
enum {
    RANDOM = GES_TRAIT_RANDOM,
    SENDS = GES_TRAIT_SENDS,
    CALLS = GES_TRAIT_CALLS,
    HOST = GES_TRAIT_HOST,
    GETS = GES_TRAIT_GETS,
    STAGES = GES_TRAIT_STAGES,
    UNSTAGES = GES_TRAIT_UNSTAGES,
    LEAVES = GES_TRAIT_LEAVES,
    ENDS = GES_TRAIT_ENDS,
    STRICT = GES_TRAIT_STRICT
};

#define R(role, name) [GES_WORD_R] = {GES_ROLE_##role, #name}
#define X(role, name) [GES_WORD_X] = {GES_ROLE_##role, #name}
#define Y(role, name) [GES_WORD_Y] = {GES_ROLE_##role, #name}
#define A(role, name) [GES_WORD_A] = {GES_ROLE_##role, #name}
#define B(role, name) [GES_WORD_B] = {GES_ROLE_##role, #name}
#define C(role, name) [GES_WORD_C] = {GES_ROLE_##role, #name}
#define D(role, name) [GES_WORD_D] = {GES_ROLE_##role, #name}

#define NO_OPERANDS R(NONE, )
#define UNARY R(RESULT, result), X(VALUE, source)
#define BINARY R(RESULT, result), X(VALUE, left), Y(VALUE, right)
#define OF_SEQUENCE R(RESULT, result), X(SEQUENCE, source)
#define SLICE OF_SEQUENCE, Y(SIGNED, count)
#define ONE_2D R(RESULT, result), X(VALUE, x), Y(VALUE, y)
#define ONE_3D ONE_2D, A(VALUE, z)
#define TWO_2D R(RESULT, result), X(VALUE, x1), Y(VALUE, y1), A(VALUE, x2), B(VALUE, y2)
#define TWO_3D                                                                               \
    R(RESULT, result), X(VALUE, x1), Y(VALUE, y1), A(VALUE, z1), B(VALUE, x2), C(VALUE, y2), \
        D(VALUE, z2)

static const GesOpcodeInfo opcodes[] = {
#define GES_OPCODE(number, constant, name, flags, assembly, family, traits, ...)       \
    [number] = {#name,  GES_FLAGS_##flags, GES_ASSEMBLY_##assembly, GES_TYPE_##family, \
                traits, {{__VA_ARGS__}}},
#include "program/opcodes.def"
#undef GES_OPCODE
};

const GesOpcodeInfo *ges_opcode_info(uint8_t opcode)
{
    return opcode < GES_COUNT_OF(opcodes) && opcodes[opcode].name[0] ? &opcodes[opcode] : NULL;
}

const char *ges_opcode_name(uint8_t opcode)
{
    const GesOpcodeInfo *info = ges_opcode_info(opcode);
    return info ? info->name : NULL;
}

int ges_opcode_named(const char *name, size_t size)
{
    if (size == 0 || size >= sizeof opcodes[0].name || name[size - 1] == '\0')
        return -1;
    for (size_t opcode = 0; opcode < GES_COUNT_OF(opcodes); opcode++)
        if (opcodes[opcode].name[size] == '\0' && memcmp(opcodes[opcode].name, name, size) == 0)
            return (int)opcode;
    return -1;
}

GesOperands ges_operands(const GesInstruction *instruction)
{
    const GesOpcodeInfo *info = &opcodes[instruction->opcode];
    const GesOperand none = {GES_ROLE_NONE, ""};
    const unsigned flags = instruction->flags;
    const unsigned mode = flags >> GES_MODE_SHIFT;
    const unsigned variant = ges_word(instruction, GES_WORD_A);
    const unsigned role = info->operands.word[GES_WORD_A].role;
    /* Most instructions leave here, which spares a copy that waits on the stores below. */
    if (flags == 0 && role != GES_ROLE_PATTERN_KIND && role != GES_ROLE_SPLIT_MODE)
        return info->operands;

    GesOperands operands = info->operands;
    GesOperand *word = operands.word;

    if (info->flags == GES_FLAGS_MODE && mode != GES_MODE_NORMAL && mode != GES_MODE_ENTRIES)
        word[GES_WORD_X] = (GesOperand){GES_ROLE_SOURCES, "sources"};
    if (info->flags == GES_FLAGS_COMPONENTS && (flags & GES_FLAG_COMPONENTS))
        word[GES_WORD_R] = (GesOperand){GES_ROLE_RESULTS, "results"};
    if (info->flags == GES_FLAGS_SEND && (flags & GES_FLAG_WITH_TAGS))
        word[GES_WORD_A] = (GesOperand){GES_ROLE_TAGS, "tags"};
    if (info->flags == GES_FLAGS_SEND && (flags & GES_FLAG_INDIRECT)) {
        word[GES_WORD_X] = (GesOperand){GES_ROLE_VALUE, "message"};
        word[GES_WORD_Y] = none;
    }
    if (role == GES_ROLE_PATTERN_KIND && variant == GES_PATTERN_COUNT_FACE)
        word[GES_WORD_B] = (GesOperand){GES_ROLE_VALUE, "face"};
    if (role == GES_ROLE_SPLIT_MODE && variant == GES_SPLIT_ON_WHITE_SPACE)
        word[GES_WORD_Y] = none;
    return operands;
}

GesRegisterWalk ges_registers(const GesInstruction *instruction, const GesIndexList *lists)
{
    return (GesRegisterWalk){instruction, lists, ges_operands(instruction), 0, 0};
}

bool ges_next_register(GesRegisterWalk *walk, GesRegisterUse *use)
{
    for (; walk->word < GES_WORD_COUNT; walk->word++, walk->item = 0) {
        const GesRole role = (GesRole)walk->operands.word[walk->word].role;
        const uint16_t operand = ges_word(walk->instruction, walk->word);
        if (ges_role_is_register(role)) {
            *use = (GesRegisterUse){operand, role, (GesWord)walk->word++};
            return true;
        }
        if (ges_role_is_register_list(role) && walk->item < walk->lists[operand].count) {
            const uint16_t id = walk->lists[operand].items[walk->item++];
            *use = (GesRegisterUse){id, role, (GesWord)walk->word};
            return true;
        }
    }
    return false;
}

uint8_t ges_role_binding_kind(GesRole role)
{
    switch (role) {
    case GES_ROLE_EXTENSION: return GES_BINDING_EXTENSION_CALL;
    case GES_ROLE_OUTBOUND: return GES_BINDING_OUTBOUND_MESSAGE;
    case GES_ROLE_RECORD: return GES_BINDING_RECORD;
    case GES_ROLE_EXTERNAL_TYPE: return GES_BINDING_EXTERNAL_TYPE;
    default: return 0;
    }
}

const char *ges_role_number_name(GesRole role, unsigned number)
{
    switch (role) {
    case GES_ROLE_TYPE_KIND: return ges_type_kind_name(number);
    case GES_ROLE_PATTERN_KIND: return ges_pattern_kind_name(number);
    case GES_ROLE_SERIES_KIND: return ges_series_kind_name(number);
    default: return NULL;
    }
}

const char *ges_type_kind_name(unsigned kind)
{
    switch (kind) {
    case GES_TYPE_NOTHING: return "Nothing";
    case GES_TYPE_BOOLEAN: return "Boolean";
    case GES_TYPE_INTEGER: return "Integer";
    case GES_TYPE_FLOAT: return "Float";
    case GES_TYPE_PERCENTAGE: return "Percentage";
    case GES_TYPE_TAG: return "Tag";
    case GES_TYPE_TEXT: return "Text";
    case GES_TYPE_VECTOR: return "Vector";
    case GES_TYPE_POINT: return "Point";
    case GES_TYPE_RANGE: return "Range";
    case GES_TYPE_HANDLER: return "Handler";
    case GES_TYPE_MESSAGE: return "Message";
    case GES_TYPE_LIST: return "List";
    case GES_TYPE_DICE: return "Dice";
    case GES_TYPE_MAP: return "Map";
    case GES_TYPE_LIST_BUILDER: return "ListBuilder";
    case GES_TYPE_MAP_BUILDER: return "MapBuilder";
    case GES_TYPE_DISTINCT_BUILDER: return "DistinctBuilder";
    case GES_TYPE_GROUP_BUILDER: return "GroupBuilder";
    case GES_TYPE_ORDER_BUILDER: return "OrderBuilder";
    case GES_TYPE_ITERATOR: return "Iterator";
    case GES_TYPE_SERIES: return "Series";
    case GES_TYPE_CUSTOM: return "Custom";
    default: return NULL;
    }
}

const char *ges_binding_kind_name(unsigned kind)
{
    switch (kind) {
    case GES_BINDING_MESSAGE_HANDLER: return "MessageHandler";
    case GES_BINDING_MESSAGE_NAME_HANDLER: return "MessageNameHandler";
    case GES_BINDING_FUNCTION: return "Function";
    case GES_BINDING_PREDICATE: return "Predicate";
    case GES_BINDING_EXTENSION_CALL: return "ExtensionCall";
    case GES_BINDING_OUTBOUND_MESSAGE: return "OutboundMessage";
    case GES_BINDING_RECORD: return "Record";
    case GES_BINDING_EXTERNAL_TYPE: return "ExternalType";
    default: return NULL;
    }
}

const char *ges_pattern_kind_name(unsigned kind)
{
    static const char names[][10] = {"CountAny", "CountFace", "FullHouse", "Straight"};
    return kind < GES_COUNT_OF(names) ? names[kind] : NULL;
}

const char *ges_series_kind_name(unsigned kind)
{
    switch (kind) {
    case GES_SERIES_FIBONACCI: return "Fibonacci";
    case GES_SERIES_FACTORIAL: return "Factorial";
    default: return NULL;
    }
}

const char *ges_iterator_mode_name(unsigned mode)
{
    static const char names[][11] = {"Normal",   "Union",     "Intersect", "Difference",
                                     "Lockstep", "Cartesian", "Entries"};
    return mode < GES_COUNT_OF(names) ? names[mode] : NULL;
}

const char *ges_unit_id_name(unsigned unit)
{
    static const char names[][7] = {"none", "degree", "meter", "second"};
    return unit < GES_COUNT_OF(names) ? names[unit] : NULL;
}
