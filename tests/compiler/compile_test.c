/* What the tools cannot show of ges_compile(): its options, its arguments and its diagnostics. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ges/compiler.h>
#include <string.h>

static GesSource source_of(const char *name, const char *text)
{
    return (GesSource){name, text, strlen(text)};
}

static void each_debug_section_can_be_left_out(void **state)
{
    (void)state;
    const GesSource source = source_of(NULL, "on A(x) { emit B(x) }");
    for (unsigned omitted = 0; omitted <= GES_DEBUG_ALL; omitted++) {
        const GesCompileOptions options = {.omit_debug = omitted, .program_version = UINT64_MAX};
        GesProgram *program = NULL;
        assert_int_equal(ges_compile(&source, 1, &options, NULL, &program), GES_OK);
        const GesProgramData *data = ges_program_data(program);
        assert_int_equal(!data->debug_symbols, (omitted & GES_DEBUG_SYMBOLS) != 0);
        assert_int_equal(!data->source_map, (omitted & GES_DEBUG_SOURCE_MAP) != 0);
        assert_int_equal(!data->source_archive, (omitted & GES_DEBUG_SOURCE_ARCHIVE) != 0);
        assert_int_equal(data->program_version, UINT64_MAX);
        ges_program_release(program);
    }
}

static void a_source_needs_no_terminator_and_may_be_empty(void **state)
{
    (void)state;
    const GesSource sources[] = {{"cut", "function f() be 12345", 17}, {"empty", NULL, 0}};
    GesProgram *program = NULL;
    assert_int_equal(ges_compile(sources, 2, NULL, NULL, &program), GES_OK);
    assert_int_equal(ges_program_data(program)->code[1].payload, 1);
    ges_program_release(program);
}

static void a_wrong_call_is_told_from_a_wrong_source(void **state)
{
    (void)state;
    const GesExternalType type = {.name = "Aim"};
    const GesCompileOptions twice = {.external_types = (const GesExternalType *[]){&type, &type},
                                     .external_type_count = 2};
    const GesSource source = source_of("a", "on A {");
    GesProgram *program = NULL;
    assert_int_equal(ges_compile(&source, 1, NULL, NULL, NULL), GES_INVALID_ARGUMENT);
    assert_int_equal(ges_compile(NULL, 1, NULL, NULL, &program), GES_INVALID_ARGUMENT);
    assert_int_equal(ges_compile(&source, 1, &twice, NULL, &program), GES_INVALID_ARGUMENT);
    assert_int_equal(ges_compile(&source, 1, NULL, NULL, &program), GES_FAILED);
    assert_null(program);
}

static void check_diagnostic(void *count, const GesDiagnostic *diagnostic)
{
    const GesLocation *place = &diagnostic->location;
    assert_int_equal(diagnostic->phase, GES_PHASE_VALIDATE);
    assert_string_equal(diagnostic->code, "validate.wrongFunctionArity");
    assert_string_equal(diagnostic->symbol, "f");
    assert_int_equal(diagnostic->symbol_kind, GES_SYMBOL_FUNCTION);
    assert_string_equal(diagnostic->program_name, "game");
    assert_string_equal(diagnostic->handler_name, "A");
    assert_string_equal(place->source_name, "second");
    assert_int_equal(place->source_id, 1);
    assert_int_equal(place->line, 2);
    assert_int_equal(place->column, 3);
    assert_int_equal(place->end_line, 3);
    assert_int_equal(place->end_column, 3);
    assert_int_equal(place->line_size, 4);
    assert_memory_equal(place->line_text, "  f(", 4);
    ++*(int *)count;
}

static void a_diagnostic_has_its_whole_context(void **state)
{
    (void)state;
    const GesSource sources[] = {source_of("first", "module game\nfunction f() be 1"),
                                 source_of("second", "on A {\r\n  f(\r\n1) }")};
    int count = 0;
    GesProgram *program = NULL;
    const GesReporter reporter = {check_diagnostic, &count};
    assert_int_equal(ges_compile(sources, 2, NULL, &reporter, &program), GES_FAILED);
    assert_int_equal(count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_debug_section_can_be_left_out),
        cmocka_unit_test(a_source_needs_no_terminator_and_may_be_empty),
        cmocka_unit_test(a_wrong_call_is_told_from_a_wrong_source),
        cmocka_unit_test(a_diagnostic_has_its_whole_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
