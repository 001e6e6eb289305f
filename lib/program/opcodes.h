/* The instruction set: what opcodes.def says, and how to take an instruction apart.
 *
 *   byte  0        1       2    4    6    8    10   12   14   16
 *         | opcode | flags | R  | X  | Y  | A  | B  | C  | D  |
 *                                         |      payload      |
 *
 * R is usually the result register. A 64-bit operand fills the payload, and counts as word A.
 */
#ifndef GES_PROGRAM_OPCODES_H
#define GES_PROGRAM_OPCODES_H

#include <ges/program.h>
#include <ges/value.h>
#include <string.h>

typedef enum GesOpcode {
#define GES_OPCODE(number, constant, ...) GES_OP_##constant = (number),
#include "program/opcodes.def"
#undef GES_OPCODE
} GesOpcode;

typedef enum GesWord {
    GES_WORD_R,
    GES_WORD_X,
    GES_WORD_Y,
    GES_WORD_A,
    GES_WORD_B,
    GES_WORD_C,
    GES_WORD_D,
    GES_WORD_COUNT
} GesWord;

#define GES_WORD_LETTERS "RXYABCD"

/* ---- The numbers that operands hold. GesUnit and GesSeriesKind are in <ges/value.h>. ---- */

typedef enum GesTypeKind {
    GES_TYPE_NOTHING = 0x00,
    GES_TYPE_BOOLEAN = 0x02,
    GES_TYPE_INTEGER = 0x03,
    GES_TYPE_FLOAT = 0x04,
    GES_TYPE_PERCENTAGE = 0x05,
    GES_TYPE_TAG = 0x06,
    GES_TYPE_TEXT = 0x07,
    GES_TYPE_VECTOR = 0x08,
    GES_TYPE_POINT = 0x09,
    GES_TYPE_RANGE = 0x0A,
    GES_TYPE_HANDLER = 0x10,
    GES_TYPE_MESSAGE = 0x11,
    GES_TYPE_LIST = 0x20,
    GES_TYPE_DICE = 0x21,
    GES_TYPE_MAP = 0x22,
    GES_TYPE_LIST_BUILDER = 0x23,
    GES_TYPE_MAP_BUILDER = 0x24,
    GES_TYPE_DISTINCT_BUILDER = 0x25,
    GES_TYPE_GROUP_BUILDER = 0x26,
    GES_TYPE_ORDER_BUILDER = 0x27,
    GES_TYPE_ITERATOR = 0x30,
    GES_TYPE_SERIES = 0x31,
    GES_TYPE_CUSTOM = 0xFF
} GesTypeKind;

typedef enum GesPatternKind {
    GES_PATTERN_COUNT_ANY,
    GES_PATTERN_COUNT_FACE,
    GES_PATTERN_FULL_HOUSE,
    GES_PATTERN_STRAIGHT
} GesPatternKind;

typedef enum GesSplitMode { GES_SPLIT_ON_SEPARATOR, GES_SPLIT_ON_WHITE_SPACE } GesSplitMode;

typedef enum GesIteratorMode {
    GES_MODE_NORMAL,
    GES_MODE_UNION,
    GES_MODE_INTERSECT,
    GES_MODE_DIFFERENCE,
    GES_MODE_LOCKSTEP,
    GES_MODE_CARTESIAN,
    GES_MODE_ENTRIES
} GesIteratorMode;

/* The flags byte. An opcode's GesFlagUse says which of these it has. */
enum {
    GES_UNIT_MASK = 0x1F,
    GES_MODE_SHIFT = 5,
    GES_FLAG_PREDICATE = 0x20,
    GES_FLAG_COMPONENTS = 0x20,
    GES_FLAG_NUMERIC = 0x40,
    GES_FLAG_WITH_TAGS = 0x40,
    GES_FLAG_INDIRECT = 0x80
};

/* Each gives the canonical name of a number, or NULL if the number means nothing. */
const char *ges_type_kind_name(unsigned kind);
const char *ges_pattern_kind_name(unsigned kind);
const char *ges_series_kind_name(unsigned kind);
const char *ges_iterator_mode_name(unsigned mode);
const char *ges_unit_id_name(unsigned unit);
const char *ges_binding_kind_name(unsigned kind);

/* ---- The table ---- */

typedef enum GesFlagUse {
    GES_FLAGS_NONE,
    GES_FLAGS_UNIT,
    GES_FLAGS_PREDICATE,
    GES_FLAGS_NUMERIC,
    GES_FLAGS_MODE,
    GES_FLAGS_COMPONENTS,
    GES_FLAGS_SEND /* GES_FLAG_WITH_TAGS and GES_FLAG_INDIRECT */
} GesFlagUse;

typedef enum GesAssemblyUse {
    GES_ASSEMBLY_DIRECT,   /* typed operands, in word order */
    GES_ASSEMBLY_LABEL,    /* a jump to a label of the block */
    GES_ASSEMBLY_TEXT,     /* direct, with a literal in place of a string index */
    GES_ASSEMBLY_SYMBOLIC, /* written as a call, a constructor or a message */
    GES_ASSEMBLY_RESOURCE, /* direct, and subject to the lifetime of an iterator or builder */
    GES_ASSEMBLY_SCOPE,    /* direct, and must balance */
    GES_ASSEMBLY_FORBIDDEN
} GesAssemblyUse;

typedef enum GesTrait {
    GES_TRAIT_RANDOM = 0x001,   /* draws a random number, or changes the random scope */
    GES_TRAIT_SENDS = 0x002,    /* emits or publishes */
    GES_TRAIT_CALLS = 0x004,    /* may run a function or a record's constructor */
    GES_TRAIT_HOST = 0x008,     /* runs an extension or an external constructor */
    GES_TRAIT_GETS = 0x010,     /* exists to read members, so may run an external getter */
    GES_TRAIT_STAGES = 0x020,   /* stages one value */
    GES_TRAIT_UNSTAGES = 0x040, /* consumes all that is staged */
    GES_TRAIT_LEAVES = 0x080,   /* never goes on to the next instruction */
    GES_TRAIT_ENDS = 0x100,     /* closes or finishes the internal value that it holds */
    GES_TRAIT_STRICT = 0x200    /* the words that it does not use must be zero */
} GesTrait;

/* What one word means. The order within each group matters to the tests below. */
typedef enum GesRole {
    GES_ROLE_NONE,
    /* A register that is written. */
    GES_ROLE_RESULT,
    GES_ROLE_MADE, /* with a new internal value of the opcode's family */
    /* A register that is read. */
    GES_ROLE_VALUE,
    GES_ROLE_SEQUENCE, /* a value, or an iterator that is consumed */
    GES_ROLE_HELD,     /* an internal value of the opcode's family */
    /* A list of registers. The first is written, and the others are read as values. */
    GES_ROLE_RESULTS,
    GES_ROLE_ARGUMENTS,
    GES_ROLE_TAGS,
    GES_ROLE_SOURCES,
    /* A list of strings. */
    GES_ROLE_SHAPE, /* a message's name, then its labels */
    GES_ROLE_LABELS,
    GES_ROLE_KEYS,
    /* A string. */
    GES_ROLE_TEXT,
    GES_ROLE_TAG,
    GES_ROLE_MEMBER,
    GES_ROLE_TYPE_NAME,
    GES_ROLE_DATA_NAME, /* a built-in type in lower case */
    /* The id of a binding. */
    GES_ROLE_EXTENSION,
    GES_ROLE_OUTBOUND,
    GES_ROLE_RECORD,
    GES_ROLE_EXTERNAL_TYPE,
    /* An address. */
    GES_ROLE_TARGET,
    GES_ROLE_ENTRY,
    /* A number with a name. */
    GES_ROLE_TYPE_KIND,
    GES_ROLE_PATTERN_KIND,
    GES_ROLE_SERIES_KIND,
    /* A number. */
    GES_ROLE_SIGNED,
    GES_ROLE_UNSIGNED,
    GES_ROLE_AXIS,       /* 0, 1 or 2 */
    GES_ROLE_SPLIT_MODE, /* a GesSplitMode */
    GES_ROLE_INTEGER,    /* the whole payload */
    GES_ROLE_FLOAT       /* the whole payload */
} GesRole;

static inline bool ges_role_is_register(GesRole role)
{
    return role >= GES_ROLE_RESULT && role <= GES_ROLE_HELD;
}

static inline bool ges_role_is_register_list(GesRole role)
{
    return role >= GES_ROLE_RESULTS && role <= GES_ROLE_SOURCES;
}

static inline bool ges_role_is_written(GesRole role)
{
    return role == GES_ROLE_RESULT || role == GES_ROLE_MADE || role == GES_ROLE_RESULTS;
}

static inline bool ges_role_is_string_list(GesRole role)
{
    return role >= GES_ROLE_SHAPE && role <= GES_ROLE_KEYS;
}

static inline bool ges_role_is_string(GesRole role)
{
    return role >= GES_ROLE_TEXT && role <= GES_ROLE_DATA_NAME;
}

static inline bool ges_role_is_payload(GesRole role)
{
    return role == GES_ROLE_INTEGER || role == GES_ROLE_FLOAT;
}

/* The GesBindingKind that a role refers to, or zero. */
uint8_t ges_role_binding_kind(GesRole role);
/* The name of a number in a role whose numbers have names, or NULL. */
const char *ges_role_number_name(GesRole role, unsigned number);

/* Names are held in place, so that the table needs no relocation at start-up. */
typedef struct GesOperand {
    uint8_t role; /* a GesRole */
    char name[11];
} GesOperand;

typedef struct GesOperands {
    GesOperand word[GES_WORD_COUNT];
} GesOperands;

typedef struct GesOpcodeInfo {
    char name[31];
    uint8_t flags;    /* a GesFlagUse */
    uint8_t assembly; /* a GesAssemblyUse */
    uint8_t family;   /* a GesTypeKind; GES_TYPE_NOTHING if it has none */
    uint16_t traits;
    GesOperands operands; /* as they are when flags and payload are zero */
} GesOpcodeInfo;

/* NULL for a reserved number. */
const GesOpcodeInfo *ges_opcode_info(uint8_t opcode);
/* The opcode with this canonical name, or -1. */
int ges_opcode_named(const char *name, size_t size);

/* ---- Instructions. The opcode must not be reserved. ---- */

static inline uint16_t ges_word(const GesInstruction *instruction, unsigned word)
{
    if (word < GES_WORD_A)
        return instruction->word[word];
    return (uint16_t)(instruction->payload >> 16 * (word - GES_WORD_A));
}

static inline int ges_signed_word(const GesInstruction *instruction, unsigned word)
{
    return (int)(ges_word(instruction, word) ^ 0x8000U) - 0x8000;
}

static inline void ges_set_word(GesInstruction *instruction, unsigned word, uint16_t value)
{
    if (word < GES_WORD_A)
        instruction->word[word] = value;
    else
        instruction->payload ^= (uint64_t)(ges_word(instruction, word) ^ value)
                                << 16 * (word - GES_WORD_A);
}

static inline int64_t ges_payload_integer(const GesInstruction *instruction)
{
    int64_t number;
    memcpy(&number, &instruction->payload, sizeof number);
    return number;
}

static inline double ges_payload_float(const GesInstruction *instruction)
{
    double number;
    memcpy(&number, &instruction->payload, sizeof number);
    return number;
}

static inline bool ges_has_trait(const GesInstruction *instruction, unsigned traits)
{
    return (ges_opcode_info(instruction->opcode)->traits & traits) != 0;
}

static inline bool ges_is_jump(const GesInstruction *instruction)
{
    return ges_opcode_info(instruction->opcode)->operands.word[GES_WORD_Y].role == GES_ROLE_TARGET;
}

/* The operands of this very instruction. They depend on its flags and, for a pattern or a
 * split, on word A. A jump's target is always in word Y. */
GesOperands ges_operands(const GesInstruction *instruction);

/* One register that an instruction uses. A member of a list has the list's role. */
typedef struct GesRegisterUse {
    uint16_t id;
    GesRole role;
    GesWord word;
} GesRegisterUse;

typedef struct GesRegisterWalk {
    const GesInstruction *instruction;
    const GesIndexList *lists;
    GesOperands operands;
    unsigned word;
    uint32_t item;
} GesRegisterWalk;

/* Visits the registers in word order, so those that are written come first:
 *
 *     GesRegisterUse use;
 *     for (GesRegisterWalk walk = ges_registers(i, lists); ges_next_register(&walk, &use);)
 *         if (ges_role_is_written(use.role)) ...
 */
GesRegisterWalk ges_registers(const GesInstruction *instruction, const GesIndexList *lists);
bool ges_next_register(GesRegisterWalk *walk, GesRegisterUse *use);

#endif
