/* What the passes of the compiler share. Each pass takes the tree as the one before left it:
 *
 *   declare   the tables of constants, records, callables and handlers
 *   resolve   what each name and call refers to
 *   order     callees before callers, or a cycle
 *   infer     constants, and the kinds of value that each expression may give
 *   lower     instructions, a routine at a time, and then its registers
 *   build     pools, bindings and debug sections, sealed into a Program
 *
 * Memory comes from the syntax's arena. When that fails a pass does harmless work on spare objects,
 * and the next pass does not start.
 */
#ifndef GES_COMPILE_COMPILER_H
#define GES_COMPILE_COMPILER_H

#include "program/opcodes.h"
#include "syntax/syntax.h"

/* Kinds of value, as bits. */
enum {
    KIND_NOTHING = 1 << 0,
    KIND_BOOLEAN = 1 << 1,
    KIND_INTEGER = 1 << 2, /* without a unit, as is the next */
    KIND_FRACTION = 1 << 3,
    KIND_PERCENTAGE = 1 << 4,
    KIND_SECONDS = 1 << 5,
    KIND_OTHER_UNIT = 1 << 6,
    KIND_CONVERTED = 1 << 7, /* any number, which the source has said `as :Number` of */
    KIND_TEXT = 1 << 8,
    KIND_SPATIAL = 1 << 9,
    KIND_LIST = 1 << 10,
    KIND_DICE = 1 << 11,
    KIND_MAP = 1 << 12,
    KIND_RANGE = 1 << 13,
    KIND_HANDLER = 1 << 14,
    KIND_CUSTOM = 1 << 15,
    KIND_OTHER = 1 << 16,
    KIND_ANY = (1 << 17) - 1,
    /* The other bits come from a field's declaration, which `:Record(...)` can get round. They are
     * good enough to accept a program by, and not to choose its instructions by. */
    KIND_UNPROVEN = 1 << 17
};

typedef struct GesType {
    uint32_t kinds;
    const GesSymbol *shape; /* the name of a custom type, or the labels of a handler */
} GesType;

typedef struct GesConstant {
    GesValue number; /* unless it is a text or a tag */
    GesSymbol *text;
    GesKind kind;
    bool is_decimal; /* written with a point, which makes a random draw fractional */
} GesConstant;

typedef struct GesVariable {
    GesSymbol *name;
    const GesNode *declaration;
    struct GesVariable *older;  /* the one declared before it that is still visible */
    struct GesVariable *hidden; /* the one of the same name that it wrongly shadows */
    uint32_t scope;
    GesType type;
    uint16_t id; /* its register, once it is lowered */
} GesVariable;

typedef struct GesUse {
    struct GesUse *next;
    struct GesDefinition *callee;
} GesUse;

/* A handler, record, function or predicate: whatever becomes a routine. */
typedef struct GesDefinition {
    GesNode *node;
    const GesDocument *document;
    const GesSymbol *signature;
    struct GesDefinition *overload;
    struct GesDefinition *unary; /* on a name's first overload: its one unary overload, if any */
    bool is_ambiguous;           /* likewise: it has several */
    const GesNode **passed;      /* the fields of a record that are not computed, ended by NULL */
    size_t positional_count;
    GesUse *uses;
    GesType result;
    bool is_broken; /* it or a callee has a problem, so an unknown kind proves nothing */
    uint8_t visit;
    uint16_t index; /* in the order of the code */
    uint16_t id, entry;
} GesDefinition;

/* All that a symbol stands for. Signatures and the keys of fields are symbols too. */
typedef struct GesMeaning {
    GesVariable *variable;
    GesDefinition *callable; /* for a name its first overload, for a signature its own */
    GesDefinition *record;
    const GesExternalType *external;
    const GesNode *constant;
    const GesNode *field;
    const GesNode *argument; /* what the constructor being lowered passes to that field */
    GesType field_type;
    uint32_t stamp; /* to find a repeat among names */
    uint32_t string, pooled_string, pooled_list,
        debug_name; /* each one more than an index, once it has one */
    uint16_t imports[3];
    uint16_t label;
    const GesNode *block; /* the `asm` in which it is that label */
} GesMeaning;

typedef struct GesCompiler {
    GesSyntax *syntax;
    GesArena *arena;
    const GesCompileOptions *options;
    GesDefinition **definitions; /* in the order of the code */
    GesDefinition **callees_first;
    size_t definition_count;
    GesDefinition *current;
    const GesDocument *document;
    uint32_t stamp;
    char *spelling; /* room in which to spell a signature */
    size_t spelling_size, spelling_capacity;
    GesMeaning spare_meaning;
} GesCompiler;

/* A .gesb file numbers everything in sixteen bits, and one number means none. */
enum { GES_MAX_ITEMS = UINT16_MAX };

/* Compiles the trees of a syntax that is sound. The program is NULL if problems were added. */
GesProgram *ges_compile_syntax(GesSyntax *syntax, const GesCompileOptions *options);

/* ---- Names and problems: meaning.c ---- */

GesMeaning *ges_meaning(GesCompiler *compiler, GesSymbol *symbol);
/* For reading only, so that a symbol with no meaning is not given one. */
const GesMeaning *ges_known(const GesSymbol *symbol);
/* Whether the symbol was already seen since `compiler->stamp` was last raised. */
bool ges_repeats(GesCompiler *compiler, GesSymbol *symbol);

/* The label by which a parameter, a field or a label node is passed. */
GesSymbol *ges_label_of(const GesCompiler *compiler, const GesNode *node);
/* "name(label, label)". `name` may be NULL. */
GesSymbol *ges_signature(GesCompiler *compiler, const GesSymbol *name, const GesNode *labels);
/* A key, not fit to print, for one field of one type. */
GesSymbol *ges_field_key(GesCompiler *compiler, const GesSymbol *type, const GesSymbol *field);

void ges_enter(GesCompiler *compiler, GesDefinition *definition);

/* Each adds a problem in the current document. `place` may be NULL. */
__attribute__((format(printf, 4, 5))) void ges_problem(GesCompiler *compiler, GesProblemCode code,
                                                       const GesNode *place, const char *format,
                                                       ...);
__attribute__((format(printf, 6, 7))) void
ges_name_problem(GesCompiler *compiler, GesProblemCode code, const GesNode *place,
                 GesSymbolKind kind, const GesSymbol *symbol, const char *format, ...);

/* ---- Types: types.c ---- */

typedef struct GesBuiltIn {
    uint8_t kind; /* a GesTypeKind */
    uint32_t kinds;
} GesBuiltIn;

/* NULL for a custom type. */
const GesBuiltIn *ges_built_in(const GesNode *type);
/* The GesUnit that a word names, or -1. */
int ges_unit_named(const GesSymbol *word);
/* The name by which ConstructData knows a built-in type. */
GesSymbol *ges_data_name(GesCompiler *compiler, const GesNode *type);
/* What a cast to this type gives. */
GesType ges_type_of_cast(const GesNode *type);
GesType ges_type_of_field(GesCompiler *compiler, const GesDeclaredType *declared);
/* The instruction that casts to a type or checks for it, but for its registers and type name. */
GesInstruction ges_type_instruction(const GesNode *type, bool check);

/* ---- Passes ---- */

void ges_declare(GesCompiler *compiler);
void ges_check_module_names(GesCompiler *compiler);
void ges_resolve(GesCompiler *compiler, GesDefinition *definition);
void ges_order_definitions(GesCompiler *compiler);
void ges_infer(GesCompiler *compiler, GesDefinition *definition);

/* ---- Parts of resolving: calls.c and constructors.c ---- */

void ges_use(GesCompiler *compiler, GesDefinition *callee);
void ges_check_labels(GesCompiler *compiler, const GesNode *node, GesProblemCode repeated);
void ges_check_intrinsic(GesCompiler *compiler, const GesNode *intrinsic);
void ges_resolve_call(GesCompiler *compiler, GesNode *call);
void ges_resolve_instruction(GesCompiler *compiler, const GesNode *instruction);
void ges_resolve_predicate_test(GesCompiler *compiler, GesNode *test);
/* `declaration` is the parameter or field that has the type, or NULL in an expression. */
void ges_resolve_type(GesCompiler *compiler, const GesNode *type, const GesNode *declaration,
                      bool converts);
void ges_resolve_construct(GesCompiler *compiler, GesNode *construct);

typedef enum GesConstruction {
    CONSTRUCTION_CAST,
    CONSTRUCTION_SPATIAL,
    CONSTRUCTION_DATA,
    CONSTRUCTION_RECORD,
    CONSTRUCTION_EXTERNAL
} GesConstruction;

GesConstruction ges_construction_of(const GesNode *construct);
/* The axis that a component's label names, or its position if it has none. Above 2 if neither. */
unsigned ges_axis_of(const GesNode *label, unsigned position);
/* The opcode of a navigation intrinsic with this many arguments, or GES_OP_NOP. */
GesOpcode ges_intrinsic_opcode(const GesNode *intrinsic);

/* ---- Constants: fold.c ---- */

GesOpcode ges_opcode_of(const GesNode *node);
/* Gives a literal, or an operation on constants, its constant. */
void ges_fold_node(GesCompiler *compiler, GesNode *node);
GesConstant ges_number_constant(GesValue number);
/* The exponent that stands for a root. */
GesValue ges_root_exponent(const GesNode *root);
/* Whether a node is a constant integer, without a unit, from `least` to `most`. */
bool ges_is_integer_within(const GesNode *node, int64_t least, int64_t most);

#endif
