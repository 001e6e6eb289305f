/* Files that no compiler would write, in which thousands of entries share one long list or force
 * sweep after sweep. Each is read and loaded, or refused, without taking the product of the two. */
#include <stdlib.h>
#include <unistd.h>

#include <ges/host.h>

#include "program/draft.h"

enum { MANY = 60000, REGISTERS = 500, L_LONG = L_PROSE + 1, S_LONG = S_HELPER_TWIN + 1 };

/* A draft with room for many entries, one long list and one long name. */
typedef struct Large {
    Draft draft;
    GesInstruction code[UINT16_MAX];
    GesBinding bindings[UINT16_MAX];
    GesIndexList lists[L_LONG + 1];
    GesString strings[S_LONG + 1];
    uint16_t items[MANY];
    char name[1 << 20];
} Large;

static void put(Large *large, GesInstruction instruction)
{
    large->code[large->draft.data.code_count++] = instruction;
}

static GesBinding *add_handler(Large *large)
{
    GesBinding *binding = &large->bindings[large->draft.data.binding_count++];
    *binding = large->draft.bindings[0];
    binding->id = (uint16_t)large->draft.data.binding_count;
    binding->entry = (uint16_t)large->draft.data.code_count;
    binding->register_count = REGISTERS;
    return binding;
}

/* The long list has `count` items: `item`, or if that is GES_NO_INDEX, the registers from 1. */
static Large *begin(uint32_t count, uint16_t item)
{
    Large *large = calloc(1, sizeof *large);
    assert_non_null(large);
    draft_start(&large->draft, CODE(RETURN));
    GesProgramData *data = &large->draft.data;
    for (uint32_t i = 0; i < count; i++)
        large->items[i] = item == GES_NO_INDEX ? (uint16_t)(i + 1) : item;
    memcpy(large->lists, data->lists, L_LONG * sizeof *data->lists);
    memcpy(large->strings, data->strings, S_LONG * sizeof *data->strings);
    memset(large->name, 'a', sizeof large->name - 1);
    large->lists[L_LONG] = (GesIndexList){large->items, count};
    large->strings[S_LONG] = (GesString){large->name, sizeof large->name - 1};
    large->bindings[0] = large->draft.bindings[1];
    *data = (GesProgramData){.register_count = REGISTERS,
                             .call_depth = data->call_depth,
                             .strings = large->strings,
                             .lists = large->lists,
                             .bindings = large->bindings,
                             .code = large->code,
                             .string_count = S_LONG + 1,
                             .list_count = L_LONG + 1,
                             .binding_count = 1};
    return large;
}

static void assert_load_gives(Large *large, GesStatus expected)
{
    /* Against a hang. The product would take many minutes. */
    alarm(100);
    GesProgram *program = sealed(&large->draft.data);
    GesHostOptions options = ges_host_defaults();
    options.limits[GES_MAX_MEMORY_BYTES] = 64 << 20;
    GesHost *host = NULL;
    assert_int_equal(ges_host_new(&options, &host), GES_OK);
    assert_int_equal(ges_host_load(host, program, NULL, NULL, NULL), expected);
    ges_host_release(host);
    ges_program_release(program);
    free(large);
}

/* One handler, which has the instruction many times. */
static void assert_repeated_gives(Large *large, GesInstruction instruction, GesStatus expected)
{
    add_handler(large);
    put(large, (GesInstruction)LOCALS(REGISTERS));
    for (int i = 0; i < MANY; i++)
        put(large, instruction);
    put(large, (GesInstruction)RETURN);
    assert_load_gives(large, expected);
}

static void instructions_share_a_long_list(void **state)
{
    (void)state;
    const GesInstruction tagged = OP(EMIT_MESSAGE_VALUE_WITH_TAGS, 0, 0, L_LONG);
    assert_repeated_gives(begin(MANY, 0), tagged, GES_NO_MEMORY);
    assert_repeated_gives(begin(60, 0), tagged, GES_OK);
    assert_repeated_gives(begin(MANY, S_VALUE), (GesInstruction)OP(CREATE_MAP, 0, L_LONG, 0),
                          GES_OK);
}

static void instructions_share_a_long_name(void **state)
{
    (void)state;
    assert_repeated_gives(begin(0, 0), (GesInstruction)OP(LOAD_TAG, 0, S_LONG, 0), GES_OK);
    assert_repeated_gives(begin(0, 0), (GesInstruction)OP(MEMBER_ACCESS, 0, S_LONG, 1), GES_OK);
}

static void each_instruction_writes_every_register(void **state)
{
    (void)state;
    Large *large = begin(REGISTERS - 1, GES_NO_INDEX);
    for (int unit = 0; unit < 10; unit++) {
        add_handler(large);
        put(large, (GesInstruction)LOCALS(REGISTERS));
        const uint16_t end = (uint16_t)(large->draft.data.code_count + 1000);
        for (int i = 0; i < 1000; i++)
            put(large,
                (GesInstruction)FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_LONG, 0, end, 0));
        put(large, (GesInstruction)RETURN);
    }
    assert_load_gives(large, GES_OK);
}

static void handlers_share_a_long_list(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        Large *large = round ? begin(MANY, S_VALUE) : begin(200, S_LONG);
        for (int i = 0; i < MANY; i++)
            add_handler(large)->required_tags = L_LONG;
        put(large, (GesInstruction)LOCALS(1));
        put(large, (GesInstruction)RETURN);
        assert_load_gives(large, GES_NO_MEMORY);
    }
}

/* What is known travels one backward jump in each sweep. */
static void every_handler_needs_many_sweeps(void **state)
{
    enum { JUMPS = 70, STRIDE = 10 };
    (void)state;
    Large *large = begin(0, 0);
    while (large->draft.data.code_count < MANY) {
        add_handler(large);
        put(large, (GesInstruction)LOCALS(REGISTERS));
        for (uint16_t i = 0; i < JUMPS * STRIDE; i++) {
            const uint16_t back = (uint16_t)(large->draft.data.code_count - (i < 20 ? 0 : 19));
            put(large, i % STRIDE == STRIDE - 1 ? (GesInstruction)OP(JUMP_IF_TRUE, 0, 1, back)
                                                : (GesInstruction)OP(ADD, 1 + i % 499, 1, 1));
        }
        put(large, (GesInstruction)RETURN);
    }
    assert_load_gives(large, GES_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_share_a_long_list),
        cmocka_unit_test(instructions_share_a_long_name),
        cmocka_unit_test(each_instruction_writes_every_register),
        cmocka_unit_test(handlers_share_a_long_list),
        cmocka_unit_test(every_handler_needs_many_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
