/* What the parts of lowering share: the code so far, and the means to add to it.
 *
 * Until its routine is finished, an instruction holds virtual registers and label numbers. Until
 * the program is built, it holds provisional numbers for its strings, lists and callees.
 */
#ifndef GES_COMPILE_EMITTER_H
#define GES_COMPILE_EMITTER_H

#include "compile/compiler.h"

typedef uint16_t GesRegister;
typedef uint16_t GesLabel;

/* A growing array in the arena. */
#define GES_ARRAY(Type)         \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

typedef struct GesOrigin {
    const GesNode *node; /* NULL for an instruction that no source accounts for */
    bool is_explicit;    /* written as inline assembly, so left exactly as it is */
} GesOrigin;

typedef struct GesVirtual {
    GesSymbol *name; /* NULL for a temporary */
    uint8_t debug_kind;
    bool is_truth; /* inline assembly reads it, and it is known to be a boolean or nothing */
    bool is_seen;
    uint32_t first, last; /* the addresses between which a temporary is needed */
    uint16_t physical;
} GesVirtual;

typedef struct GesDraftList {
    uint16_t *items;
    uint32_t count;
} GesDraftList;

/* An outbound message, an extension or an external constructor. */
typedef struct GesImport {
    uint8_t kind; /* a GesBindingKind */
    uint16_t id;
    GesSymbol *name;
    uint16_t labels; /* a list */
} GesImport;

typedef struct GesLocal {
    GesSymbol *name;
    GesDebugSymbol symbol;
} GesLocal;

typedef struct GesEmitter {
    GesCompiler *compiler;
    GES_ARRAY(GesInstruction) code;
    GES_ARRAY(GesOrigin) origins; /* one for each instruction */
    GES_ARRAY(GesSymbol *) strings;
    GES_ARRAY(GesDraftList) lists;
    GES_ARRAY(GesImport) imports;
    GES_ARRAY(GesLocal) locals;
    uint16_t import_counts[3];
    size_t flow_states, flow_work; /* what checking inline assembly has cost so far */

    /* The routine being lowered. */
    GES_ARRAY(GesVirtual) registers;
    GES_ARRAY(uint32_t) labels; /* addresses */
    GES_ARRAY(uint32_t) scratch;
    size_t last_label; /* the address of the label that was placed last */
    GesOrigin origin;

    bool is_full; /* a limit of the format or of memory was met, and nothing more is kept */
    GesInstruction spare;
} GesEmitter;

/* ---- Instructions and their operands: emitter.c ---- */

/* The result lasts until the next instruction is added. */
GesInstruction *ges_emit(GesEmitter *emitter, GesOpcode opcode, uint16_t r, uint16_t x, uint16_t y);
void ges_emit_instruction(GesEmitter *emitter, GesInstruction instruction);
/* The result goes in word R, and the operands in X, Y, A and so on. */
void ges_emit_operation(GesEmitter *emitter, GesOpcode opcode, GesRegister result,
                        const GesRegister *operands, size_t count);

GesRegister ges_temporary(GesEmitter *emitter);
/* Gives a variable a register of its own for the whole routine. `name` is for the debug symbols. */
GesRegister ges_pin(GesEmitter *emitter, GesVariable *variable, GesSymbol *name, bool is_parameter);

GesLabel ges_label(GesEmitter *emitter);
void ges_place(GesEmitter *emitter, GesLabel label);
void ges_jump(GesEmitter *emitter, GesLabel target);
void ges_jump_if(GesEmitter *emitter, GesOpcode jump, GesRegister condition, GesLabel target);

uint16_t ges_string(GesEmitter *emitter, GesSymbol *symbol);
/* An empty list with room for `capacity` items. */
uint16_t ges_list(GesEmitter *emitter, size_t capacity);
void ges_list_add(GesEmitter *emitter, uint16_t list, uint16_t item);
/* The strings of `name`, which may be NULL, and then of the labels. */
uint16_t ges_label_list(GesEmitter *emitter, GesSymbol *name, const GesNode *labels);
/* The id of the binding with this name and these labels, which is made at its first use. */
uint16_t ges_import(GesEmitter *emitter, GesBindingKind kind, GesSymbol *name,
                    const GesNode *labels);

void ges_load(GesEmitter *emitter, GesRegister result, const GesConstant *constant);
void ges_load_number(GesEmitter *emitter, GesRegister result, GesValue number);
GesRegister ges_number_register(GesEmitter *emitter, GesValue number);
void ges_stage(GesEmitter *emitter, const GesConstant *constant);
/* Moves a value that is not needed again where it was. */
void ges_hand_over(GesEmitter *emitter, GesRegister result, GesRegister value);

/* Room for `count` registers in the arena, or NULL, which leaves the emitter full. */
GesRegister *ges_register_array(GesEmitter *emitter, size_t count);
/* Reports that the program has too many of something. */
void ges_overflow(GesEmitter *emitter, const char *what);

/* ---- Lowering ---- */

void ges_lower_definition(GesEmitter *emitter, GesDefinition *definition);
/* Resolves the labels of the routine that starts at `entry`, and allocates its registers. */
void ges_finish_routine(GesEmitter *emitter, size_t entry);
GesProgram *ges_build_program(GesEmitter *emitter);
/* Adds the optional sections that the options ask for. */
void ges_add_debug_sections(GesEmitter *emitter, GesProgramData *data);

/* `result` may be written before the operands have all been read, so the node must not read it. */
void ges_lower_into(GesEmitter *emitter, const GesNode *node, GesRegister result);
/* The register of a variable, or else a new temporary. */
GesRegister ges_lower(GesEmitter *emitter, const GesNode *node);
/* A list of the registers of the values. */
uint16_t ges_lower_list(GesEmitter *emitter, const GesNode *first);
void ges_lower_condition(GesEmitter *emitter, const GesNode *condition, GesLabel unless);
void ges_lower_cast(GesEmitter *emitter, const GesNode *type, GesRegister result,
                    GesRegister value);
void ges_lower_seed(GesEmitter *emitter, const GesNode *seed);
/* A count as an immediate operand. */
uint16_t ges_lower_count(GesEmitter *emitter, const GesNode *count);

/* Lists, maps, calls, messages and constructors: whatever gathers arguments. */
void ges_lower_gathering(GesEmitter *emitter, const GesNode *node, GesRegister result);
void ges_lower_spatial(GesEmitter *emitter, const GesNode *construct, GesRegister result);

typedef struct GesSend {
    bool publishes, has_result, has_tags;
    const GesNode *message, *tags, *delay;
    GesRegister result;
} GesSend;

GesSend ges_send_of(const GesNode *node);
void ges_lower_send(GesEmitter *emitter, GesSend send);

void ges_lower_selector(GesEmitter *emitter, const GesNode *node, GesRegister result);
/* The iterator of a `for` or a generated list. An invalid source gives no items. */
GesRegister ges_lower_iterator(GesEmitter *emitter, const GesNode *source);

/* `output` is the block's implicit output, or NULL for a statement. */
void ges_lower_assembly(GesEmitter *emitter, const GesNode *node, const GesVariable *output);

#endif
