/* Fuzzes the .gesb reader, and then dumps, loads and runs what it accepts.
 *
 * Random bytes seldom get past the validator, so most mutations change the
 * tables of a valid program, and are tried until one is valid too.
 */
#include <ges/random.h>
#include <string.h>

#include "emit/emit.h"
#include "fuzz/checks.h"
#include "program/format.h"
#include "program/seal.h"
#include "support/arena.h"
#include "json/program.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static uint32_t below(GesRandom *random, size_t count)
{
    return (uint32_t)ges_random_integer(random, 0, count ? (int64_t)count - 1 : 0);
}

static uint16_t change_word(GesRandom *random, uint16_t word, uint32_t code_count)
{
    const uint32_t choices[] = {word + 1U,         word - 1U,  below(random, 4),
                                below(random, 16), UINT16_MAX, below(random, code_count)};
    return (uint16_t)choices[below(random, sizeof choices / sizeof *choices)];
}

static void change_instruction(GesRandom *random, GesInstruction *code, uint32_t count)
{
    GesInstruction *instruction = &code[below(random, count)];
    GesInstruction *other = &code[below(random, count)];
    const GesInstruction before = *instruction;
    uint16_t *word = &instruction->word[below(random, 3)];
    const unsigned shift = 16 * below(random, 4);
    switch (below(random, 8)) {
    case 0: instruction->opcode = (uint8_t)below(random, UINT8_MAX + 1); break;
    case 1: instruction->flags ^= (uint8_t)(1U << below(random, 8)); break;
    case 2:
        *instruction = *other;
        *other = below(random, 2) ? before : *other;
        break;
    case 3:
        instruction->payload &= ~((uint64_t)UINT16_MAX << shift);
        instruction->payload |=
            (uint64_t)change_word(random, (uint16_t)(before.payload >> shift), count) << shift;
        break;
    case 4: *instruction = (GesInstruction){0}; break;
    default: *word = change_word(random, *word, count); break;
    }
}

static void *copy_of(GesArena *arena, const void *items, size_t count, size_t size)
{
    void *copy = ges_arena_array(arena, count + 1, size);
    require(copy, "there is memory for a mutation");
    return count ? memcpy(copy, items, count * size) : copy;
}

static void change_tables(GesRandom *random, GesArena *arena, GesProgramData *data)
{
    const uint32_t table = below(random, 8);
    if (table == 0) {
        GesIndexList *lists = copy_of(arena, data->lists, data->list_count, sizeof *lists);
        GesIndexList *list = &lists[below(random, data->list_count)];
        uint16_t *items = copy_of(arena, list->items, list->count, sizeof *items);
        uint16_t *item = &items[below(random, list->count + 1)];
        *item = change_word(random, *item, data->string_count);
        *list =
            (GesIndexList){items, below(random, 2) ? list->count : below(random, list->count + 2)};
        data->lists = lists;
    } else if (table == 1) {
        GesBinding *bindings =
            copy_of(arena, data->bindings, data->binding_count, sizeof *bindings);
        GesBinding *binding = &bindings[below(random, data->binding_count)];
        uint16_t *fields[] = {&binding->id,    &binding->name,          &binding->labels,
                              &binding->entry, &binding->required_tags, &binding->excluded_tags};
        uint16_t *field = fields[below(random, sizeof fields / sizeof *fields)];
        *field = change_word(random, *field, data->code_count);
        binding->kind = below(random, 4)
                            ? binding->kind
                            : (uint8_t)(16 * (1 + below(random, 3)) + below(random, 4));
        data->bindings = bindings;
    } else {
        GesInstruction *code = copy_of(arena, data->code, data->code_count, sizeof *code);
        change_instruction(random, code, data->code_count);
        data->code = code;
    }
}

/* The size of the changed program, or zero if no change was valid. */
static size_t change_program(GesRandom *random, const GesProgram *program, uint8_t *bytes,
                             size_t capacity)
{
    enum { MOST_TRIES = 16 };
    GesArena arena = ges_arena(NULL);
    GesProgram *changed = NULL;
    for (int tries = 0; tries < MOST_TRIES && !changed; tries++) {
        GesProgramData data = *ges_program_data(program);
        do
            change_tables(random, &arena, &data);
        while (below(random, 4) == 0);
        ges_program_seal(&data, NULL, NULL, &changed);
    }
    size_t size = 0;
    const bool written = changed && !ges_program_write(changed, bytes, capacity, &size, NULL);
    ges_program_release(changed);
    ges_arena_drop(&arena);
    return written ? size : 0;
}

/* Mutates one section's payload, and corrects its size and the file's. */
static size_t change_section(GesRandom *random, uint8_t *bytes, size_t size, size_t capacity)
{
    uint32_t old_size = 0;
    size_t payload = GES_FILE_HEADER_SIZE;
    do {
        payload += old_size + GES_SECTION_HEADER_SIZE;
        memcpy(&old_size, bytes + payload - sizeof old_size, sizeof old_size);
    } while (payload + old_size < size && below(random, 5) > 0);
    const size_t rest = size - payload - old_size;
    if (old_size == 0)
        return 0;
    memmove(bytes + capacity - rest, bytes + size - rest, rest);
    const uint32_t new_size =
        (uint32_t)LLVMFuzzerMutate(bytes + payload, old_size, capacity - rest - payload);
    memmove(bytes + payload + new_size, bytes + capacity - rest, rest);
    const uint32_t total = (uint32_t)(payload + new_size + rest);
    memcpy(bytes + payload - sizeof new_size, &new_size, sizeof new_size);
    memcpy(bytes + GES_FILE_HEADER_SIZE - sizeof total, &total, sizeof total);
    return total;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    GesRandom random = ges_random_from_seed(seed);
    GesProgram *program = NULL;
    const uint32_t way = below(&random, 16);
    size_t changed = 0;
    if (way > 0 && size <= capacity && !ges_program_read(bytes, size, NULL, NULL, &program))
        changed = way < 4 ? change_section(&random, bytes, size, capacity)
                          : change_program(&random, program, bytes, capacity);
    ges_program_release(program);
    return changed ? changed : LLVMFuzzerMutate(bytes, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    GesProgram *program = NULL;
    if (ges_program_read(bytes, size, NULL, &careful_reporter, &program))
        return 0;
    /* These take longer than all the rest, so one program in eight gets them. */
    GesBuffer text = {0};
    const GesOutput output = ges_buffer_output(&text);
    if (ges_seed_from_entropy(bytes, size) % 8 == 0)
        require(!ges_program_dump(program, true, &output) &&
                    !ges_json_write_program(program, &output) &&
                    !ges_emit_c((const GesProgram *const[]){program}, 1, &output),
                "a valid program can be written in each form");
    ges_buffer_drop(&text);
    check_program(program, ges_nothing());
    ges_program_release(program);
    return 0;
}
