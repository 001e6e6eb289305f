/* What a Program promises: it cannot be changed, it is checked at every boundary, and its bytes
 * and numbers are the same on every machine. */
#include <ges/compiler.h>
#include <ges/host.h>
#include <sha2.h>

#include "program/model.h"
#include "program/runner.h"

static void assert_same_bytes(const GesProgram *program, const void *expected, size_t size)
{
    GesBuffer bytes = encoded(program);
    assert_int_equal(bytes.size, size);
    assert_memory_equal(bytes.bytes, expected, size);
    ges_buffer_drop(&bytes);
}

static void changing_an_input_afterwards_changes_no_program(void **state)
{
    (void)state;
    FullDraft full;
    full_draft_start(&full);
    GesProgram *from_draft = sealed(&full.draft.data), *from_bytes = NULL;
    GesBuffer expected = encoded(from_draft), input = encoded(from_draft);
    assert_int_equal(ges_program_read(input.bytes, input.size, NULL, NULL, &from_bytes), GES_OK);
    memset(&full, 0xA5, sizeof full);
    memset(input.bytes, 0xA5, input.size);
    assert_same_bytes(from_draft, expected.bytes, expected.size);
    assert_same_bytes(from_bytes, expected.bytes, expected.size);
    ges_program_release(from_draft);
    ges_program_release(from_bytes);
    ges_buffer_drop(&expected);
    ges_buffer_drop(&input);
}

static void compiling_writing_and_reading_keep_the_meaning(void **state)
{
    (void)state;
    char name[] = "a.ges";
    char text[] = "record :Item as { hp: :Number }\n"
                  "function twice(_ n) be n * 2\n"
                  "on Main { for n in [1, 2.5m] { emit Done(value: twice(:Item(hp: n).hp)) } }";
    GesProgram *compiled = NULL, *read = NULL;
    assert_int_equal(ges_compile(&(GesSource){name, text, strlen(text)}, 1, NULL, NULL, &compiled),
                     GES_OK);
    GesBuffer bytes = encoded(compiled);
    memset(name, 0, sizeof name);
    memset(text, 0, sizeof text);
    assert_int_equal(ges_program_read(bytes.bytes, bytes.size, NULL, NULL, &read), GES_OK);
    assert_same_bytes(compiled, bytes.bytes, bytes.size);
    assert_same_bytes(read, bytes.bytes, bytes.size);
    const Transcript before = run_program(compiled), after = run_program(read);
    assert_string_equal(before.text, "2 5m");
    assert_string_equal(after.text, "2 5m");
    /* Loading and running leave nothing behind in it. */
    assert_same_bytes(read, bytes.bytes, bytes.size);
    ges_program_release(compiled);
    ges_program_release(read);
    ges_buffer_drop(&bytes);
}

static void the_writer_and_the_host_trust_no_program(void **state)
{
    (void)state;
    Draft draft;
    draft_start(&draft, CODE(LOCALS(1), RETURN));
    GesProgram *program = sealed(&draft.data);
    uint8_t destination[512] = {0};
    size_t size = 0;
    assert_int_equal(ges_program_write(program, destination, 100, &size, NULL),
                     GES_INVALID_ARGUMENT);

    program->data.code_count = 1;
    Verdict verdict;
    const GesReporter reporter = verdict_reporter(&verdict);
    assert_int_equal(ges_program_write(program, destination, sizeof destination, &size, &reporter),
                     GES_FAILED);
    assert_int_equal(verdict.error, GES_FORMAT_INVALID_RESOURCE_METADATA);
    assert_memory_equal(destination, (uint8_t[sizeof destination]){0}, sizeof destination);

    GesHost *host = NULL;
    assert_int_equal(ges_host_new(NULL, &host), GES_OK);
    assert_int_equal(ges_host_load(host, program, NULL, &reporter, NULL), GES_FAILED);
    assert_int_equal(verdict.reports, 2);
    assert_true(ges_host_is_idle(host));
    ges_host_release(host);
    ges_program_release(program);
}

/* Model-written from the layout in gesb(5). */
static const char canonical[] = "GESB\1\0\0\0\x10\0\0\0\xBB\0\0\0"
                                "\1\0\1\0\1\0\0\0\x10\0\0\0"
                                "\0\0\1\0\2\0\0\0\x08\x07\x06\x05\x04\x03\x02\x01"
                                "\2\0\1\0\1\0\0\0\x09\0\0\0"
                                "\1\0\0\0\1\0\0\0M"
                                "\3\0\1\0\1\0\0\0\x0A\0\0\0"
                                "\1\0\0\0\1\0\0\0\x34\x12"
                                "\4\0\1\0\1\0\0\0\x18\0\0\0"
                                "\1\0\0\0\x10\0\5\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\0\0\1\0\2\0\0\0"
                                "\x10\0\1\0\1\0\0\0\x34\0\0\0"
                                "\3\0\0\0"
                                "\x01\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0"
                                "\x27\2\0\0\xFE\xFF\x34\x12\1\0\0\0\0\0\xF8\xBF"
                                "\x0A\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

static void the_encoding_and_the_views_of_a_word_are_fixed(void **state)
{
    (void)state;
    GesProgram *program = NULL;
    assert_int_equal(ges_program_read(canonical, sizeof canonical - 1, NULL, NULL, &program),
                     GES_OK);
    assert_same_bytes(program, canonical, sizeof canonical - 1);
    const GesProgramData *data = ges_program_data(program);
    assert_string_equal(ges_program_name(program), "M");
    assert_int_equal(data->program_version, 0x0102030405060708);
    assert_int_equal(data->lists[0].items[0], 0x1234);
    assert_int_equal(data->bindings[0].id, 5);
    assert_int_equal(data->bindings[0].call_depth, 2);

    GesInstruction load = data->code[1];
    assert_int_equal(load.opcode, GES_OP_LOAD_FLOAT);
    assert_int_equal(load.flags, GES_UNIT_METER);
    assert_int_equal(ges_signed_word(&load, GES_WORD_X), -2);
    assert_int_equal(ges_word(&load, GES_WORD_Y), 0x1234);
    assert_int_equal(ges_word(&load, GES_WORD_A), 1);
    assert_int_equal(ges_signed_word(&load, GES_WORD_D), -0x4008);
    assert_int_equal(ges_payload_integer(&load), -0x4007FFFFFFFFFFFF);
    assert_true(ges_payload_float(&load) == -0x1.8000000000001p0);
    ges_set_word(&load, GES_WORD_C, 0xABCD);
    assert_int_equal(load.payload, 0xBFF8ABCD00000001);
    ges_program_release(program);
}

static void append_names(GesBuffer *text, const char *(*name_of)(unsigned))
{
    for (unsigned number = 0; number <= UINT8_MAX; number++) {
        if (name_of(number) && (number == 0 || !name_of(number - 1)))
            ges_buffer_printf(text, "%02X ", number);
        if (name_of(number))
            ges_buffer_printf(text, "%s ", name_of(number));
    }
}

static void the_numbers_in_a_file_are_fixed(void **state)
{
    (void)state;
    GesBuffer text = {0};
    append_names(&text, ges_binding_kind_name);
    append_names(&text, ges_type_kind_name);
    append_names(&text, ges_pattern_kind_name);
    append_names(&text, ges_series_kind_name);
    append_names(&text, ges_unit_id_name);
    append_names(&text, ges_iterator_mode_name);
    assert_string_equal(
        text.bytes,
        "10 MessageHandler MessageNameHandler Function Predicate 20 ExtensionCall OutboundMessage "
        "30 Record ExternalType 00 Nothing 02 Boolean Integer Float Percentage Tag Text Vector "
        "Point Range 10 Handler Message 20 List Dice Map ListBuilder MapBuilder DistinctBuilder "
        "GroupBuilder OrderBuilder 30 Iterator Series FF Custom 00 CountAny CountFace FullHouse "
        "Straight 01 Fibonacci Factorial 00 none degree meter second 00 Normal Union Intersect "
        "Difference Lockstep Cartesian Entries ");
    ges_buffer_drop(&text);

    /* The SHA-256 of each opcode's number and name, as "00 Nop 01 RegisterLocals ". */
    for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++)
        if (ges_opcode_name((uint8_t)opcode))
            ges_buffer_printf(&text, "%02X %s ", opcode, ges_opcode_name((uint8_t)opcode));
    char hash[SHA256_DIGEST_STRING_LENGTH];
    assert_string_equal(SHA256Data((const uint8_t *)text.bytes, text.size, hash),
                        "726f65db2ccea43c86aca4a10352e24069bd0cb2df3b34a36ffb05a945b7d15e");
    ges_buffer_drop(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changing_an_input_afterwards_changes_no_program),
        cmocka_unit_test(compiling_writing_and_reading_keep_the_meaning),
        cmocka_unit_test(the_writer_and_the_host_trust_no_program),
        cmocka_unit_test(the_encoding_and_the_views_of_a_word_are_fixed),
        cmocka_unit_test(the_numbers_in_a_file_are_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
