/* Adds instructions, registers, labels, strings, lists and imports, up to the format's limits. */
#include "compile/emitter.h"

void ges_overflow(GesEmitter *emitter, const char *what)
{
    if (!emitter->is_full)
        ges_problem(emitter->compiler, PROBLEM_NUMERIC_LIMIT, emitter->origin.node,
                    "a program may have at most %d %s; split this one into several", GES_MAX_ITEMS,
                    what);
    emitter->is_full = true;
}

/* Returns the array, which has room for one more item unless the emitter is now full. */
static void *make_room(GesEmitter *emitter, void *items, size_t count, size_t *capacity,
                       size_t item_size, const char *what)
{
    if (count >= GES_MAX_ITEMS)
        ges_overflow(emitter, what);
    if (emitter->is_full || count < *capacity)
        return items;
    void *moved = ges_arena_grow(emitter->compiler->arena, items, capacity, count + 1, item_size);
    emitter->is_full = !moved;
    return moved ? moved : items;
}

/* Whether one of the emitter's arrays has room for one more item. */
#define HAS_ROOM(emitter, array, what)                                                \
    ((emitter)->array.items =                                                         \
         make_room(emitter, (emitter)->array.items, (emitter)->array.count,           \
                   &(emitter)->array.capacity, sizeof *(emitter)->array.items, what), \
     !(emitter)->is_full)

GesInstruction *ges_emit(GesEmitter *emitter, GesOpcode opcode, uint16_t r, uint16_t x, uint16_t y)
{
    GesInstruction *instruction = &emitter->spare;
    if (HAS_ROOM(emitter, code, "instructions") && HAS_ROOM(emitter, origins, "instructions")) {
        emitter->origins.items[emitter->origins.count++] = emitter->origin;
        instruction = &emitter->code.items[emitter->code.count++];
    }
    *instruction = (GesInstruction){.opcode = (uint8_t)opcode, .word = {r, x, y}};
    return instruction;
}

void ges_emit_instruction(GesEmitter *emitter, GesInstruction instruction)
{
    *ges_emit(emitter, GES_OP_NOP, 0, 0, 0) = instruction;
}

void ges_emit_operation(GesEmitter *emitter, GesOpcode opcode, GesRegister result,
                        const GesRegister *operands, size_t count)
{
    GesInstruction *instruction = ges_emit(emitter, opcode, result, 0, 0);
    for (unsigned i = 0; i < count; i++)
        ges_set_word(instruction, GES_WORD_X + i, operands[i]);
}

/* ---- Registers and labels ---- */

GesRegister ges_temporary(GesEmitter *emitter)
{
    if (!HAS_ROOM(emitter, registers, "values in one routine"))
        return 0;
    emitter->registers.items[emitter->registers.count] = (GesVirtual){0};
    return (GesRegister)emitter->registers.count++;
}

GesRegister ges_pin(GesEmitter *emitter, GesVariable *variable, GesSymbol *name, bool is_parameter)
{
    variable->id = ges_temporary(emitter);
    if (!emitter->is_full)
        emitter->registers.items[variable->id] =
            (GesVirtual){.name = name, .debug_kind = is_parameter ? 1 : 2};
    return variable->id;
}

GesRegister *ges_register_array(GesEmitter *emitter, size_t count)
{
    GesRegister *array =
        emitter->is_full ? NULL : GES_ARENA_NEW(emitter->compiler->arena, GesRegister, count);
    emitter->is_full = !array;
    return array;
}

GesLabel ges_label(GesEmitter *emitter)
{
    return HAS_ROOM(emitter, labels, "branches in one routine") ? (GesLabel)emitter->labels.count++
                                                                : 0;
}

void ges_place(GesEmitter *emitter, GesLabel label)
{
    emitter->last_label = emitter->code.count;
    if (!emitter->is_full)
        emitter->labels.items[label] = (uint32_t)emitter->code.count;
}

void ges_jump(GesEmitter *emitter, GesLabel target)
{
    ges_emit(emitter, GES_OP_JUMP, 0, 0, target);
}

void ges_jump_if(GesEmitter *emitter, GesOpcode jump, GesRegister condition, GesLabel target)
{
    ges_emit(emitter, jump, 0, condition, target);
}

/* ---- Strings, lists and imports ---- */

uint16_t ges_string(GesEmitter *emitter, GesSymbol *symbol)
{
    GesMeaning *meaning = ges_meaning(emitter->compiler, symbol);
    if (!meaning->string) {
        if (!HAS_ROOM(emitter, strings, "different names and texts"))
            return 0;
        emitter->strings.items[emitter->strings.count++] = symbol;
        meaning->string = (uint32_t)emitter->strings.count;
    }
    return (uint16_t)(meaning->string - 1);
}

uint16_t ges_list(GesEmitter *emitter, size_t capacity)
{
    uint16_t *items = ges_register_array(emitter, capacity);
    if (!HAS_ROOM(emitter, lists, "lists of arguments, labels and keys"))
        return 0;
    emitter->lists.items[emitter->lists.count] = (GesDraftList){items, 0};
    return (uint16_t)emitter->lists.count++;
}

void ges_list_add(GesEmitter *emitter, uint16_t list, uint16_t item)
{
    if (!emitter->is_full)
        emitter->lists.items[list].items[emitter->lists.items[list].count++] = item;
}

uint16_t ges_label_list(GesEmitter *emitter, GesSymbol *name, const GesNode *labels)
{
    const uint16_t list = ges_list(emitter, ges_count_nodes(labels) + 1);
    if (name)
        ges_list_add(emitter, list, ges_string(emitter, name));
    for (; labels; labels = labels->next)
        ges_list_add(emitter, list, ges_string(emitter, ges_label_of(emitter->compiler, labels)));
    return list;
}

uint16_t ges_import(GesEmitter *emitter, GesBindingKind kind, GesSymbol *name,
                    const GesNode *labels)
{
    /* A message and an external type may have one signature, so each kind has its own number. */
    const size_t slot = kind == GES_BINDING_EXTERNAL_TYPE ? 2 : kind - GES_BINDING_EXTENSION_CALL;
    GesMeaning *meaning =
        ges_meaning(emitter->compiler, ges_signature(emitter->compiler, name, labels));
    if (!meaning->imports[slot]) {
        const GesImport import = {(uint8_t)kind, emitter->import_counts[slot], name,
                                  ges_label_list(emitter, NULL, labels)};
        if (!HAS_ROOM(emitter, imports, "bindings"))
            return 0;
        emitter->imports.items[emitter->imports.count++] = import;
        meaning->imports[slot] = ++emitter->import_counts[slot];
    }
    return (uint16_t)(meaning->imports[slot] - 1);
}

/* ---- Constants ---- */

static void emit_constant(GesEmitter *emitter, bool stages, GesRegister result,
                          const GesConstant *constant)
{
    static const uint8_t opcodes[][2] = {
        [GES_NOTHING] = {GES_OP_LOAD_NOTHING, GES_OP_STAGE_NOTHING},
        [GES_BOOLEAN] = {GES_OP_LOAD_TRUE, GES_OP_STAGE_TRUE},
        [GES_INTEGER] = {GES_OP_LOAD_INTEGER, GES_OP_STAGE_INTEGER},
        [GES_FLOAT] = {GES_OP_LOAD_FLOAT, GES_OP_STAGE_FLOAT},
        [GES_PERCENTAGE] = {GES_OP_LOAD_PERCENTAGE, GES_OP_STAGE_PERCENTAGE},
        [GES_TEXT] = {GES_OP_LOAD_TEXT, GES_OP_STAGE_TEXT},
        [GES_TAG] = {GES_OP_LOAD_TAG, GES_OP_STAGE_TAG}};
    GesInstruction instruction = {.opcode = opcodes[constant->kind][stages], .word = {result}};
    if (constant->text) {
        instruction.word[GES_WORD_X] = ges_string(emitter, constant->text);
    } else if (constant->kind == GES_INTEGER) {
        instruction.payload = (uint64_t)ges_as_integer(constant->number);
    } else if (constant->kind > GES_INTEGER) {
        const double number = ges_as_float(constant->number);
        memcpy(&instruction.payload, &number, sizeof number);
    } else if (constant->kind == GES_BOOLEAN && !ges_as_boolean(constant->number)) {
        instruction.opcode = stages ? GES_OP_STAGE_FALSE : GES_OP_LOAD_FALSE;
    }
    instruction.flags = (uint8_t)ges_unit(constant->number);
    ges_emit_instruction(emitter, instruction);
}

void ges_load(GesEmitter *emitter, GesRegister result, const GesConstant *constant)
{
    emit_constant(emitter, false, result, constant);
}

void ges_stage(GesEmitter *emitter, const GesConstant *constant)
{
    emit_constant(emitter, true, 0, constant);
}

void ges_load_number(GesEmitter *emitter, GesRegister result, GesValue number)
{
    const GesConstant constant = ges_number_constant(number);
    ges_load(emitter, result, &constant);
}

GesRegister ges_number_register(GesEmitter *emitter, GesValue number)
{
    const GesRegister result = ges_temporary(emitter);
    ges_load_number(emitter, result, number);
    return result;
}

/* Whether the instruction only makes `value`, from something other than `result`. */
static bool can_redirect(const GesInstruction *instruction, GesRegister value, GesRegister result)
{
    const GesOperands operands = ges_operands(instruction);
    for (unsigned word = GES_WORD_X; word < GES_WORD_COUNT; word++) {
        const GesRole role = operands.word[word].role;
        const uint16_t id = ges_word(instruction, word);
        if (role == GES_ROLE_TARGET || ges_role_is_register_list(role) ||
            (ges_role_is_register(role) && (id == result || id == value)))
            return false;
    }
    return operands.word[GES_WORD_R].role == GES_ROLE_RESULT &&
           instruction->word[GES_WORD_R] == value;
}

void ges_hand_over(GesEmitter *emitter, GesRegister result, GesRegister value)
{
    if (!emitter->is_full && emitter->last_label < emitter->code.count &&
        !emitter->registers.items[value].name) {
        GesInstruction *last = &emitter->code.items[emitter->code.count - 1];
        if (can_redirect(last, value, result)) {
            last->word[GES_WORD_R] = result;
            return;
        }
    }
    ges_emit(emitter, GES_OP_MOVE, result, value, 0);
}
