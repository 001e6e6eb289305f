/* The validator: bindings, operands, frames, calls, resources and debug sections. */
#include <pthread.h>

#include "program/draft.h"

static void start_with_helper(Draft *draft)
{
    draft_start(draft, CODE(LOCALS(1), RETURN, LOCALS(0), RETURN, LOCALS(0), RETURN));
    draft_bind(draft, GES_BINDING_FUNCTION, 0, S_HELPER, L_VALUE, 2);
}

static void a_bindings_fields_are_checked(void **state)
{
    static const struct {
        GesBinding binding;
        int error;
    } cases[] = {
        {{0x14, 1, S_DONE, 0, 0, 0, GES_NO_INDEX, 0, 0}, GES_FORMAT_INVALID_BINDING_KIND},
        {{GES_BINDING_RECORD, 0, 99, 0, 0, 0, 4, 0, 0}, GES_FORMAT_INVALID_STRING_INDEX},
        {{GES_BINDING_RECORD, 0, S_ITEM, 99, 0, 0, 4, 0, 0}, GES_FORMAT_INVALID_LIST_INDEX},
        {{GES_BINDING_RECORD, 0, S_VALUE, 0, 0, 0, 4, 0, 0}, GES_FORMAT_INVALID_PROGRAM},
        {{GES_BINDING_RECORD, 0, S_ITEM, L_PROSE, 0, 0, 4, 0, 0}, GES_FORMAT_INVALID_PROGRAM},
        {{GES_BINDING_RECORD, 0, S_ITEM, 0, 0, 0, 6, 0, 0}, GES_FORMAT_INVALID_ENTRY_ADDRESS},
        {{GES_BINDING_EXTERNAL_TYPE, 0, S_ITEM, 0, 0, 0, 4, 0, 0},
         GES_FORMAT_INVALID_ENTRY_ADDRESS},
        {{GES_BINDING_EXTENSION_CALL, 0, S_HELPER, 0, 0, 0, GES_NO_INDEX, 0, 0},
         GES_FORMAT_INVALID_PROGRAM},
        {{GES_BINDING_MESSAGE_HANDLER, 0, S_DONE, 0, L_BLANKS, 0, 4, 0, 0},
         GES_FORMAT_INVALID_PROGRAM},
        /* A handler's id is counted within its name, and any other within its kind. */
        {{GES_BINDING_MESSAGE_HANDLER, 0, S_DONE, 0, 0, 0, 4, 0, 0}, 0},
        {{GES_BINDING_MESSAGE_HANDLER, 1, S_MAIN, 0, 0, 0, 4, 0, 0}, 0},
        {{GES_BINDING_MESSAGE_HANDLER, 0, S_MAIN, 0, 0, 0, 4, 0, 0},
         GES_FORMAT_DUPLICATE_BINDING_ID},
        {{GES_BINDING_FUNCTION, 0, S_VALUE, 0, 0, 0, 4, 0, 0}, GES_FORMAT_DUPLICATE_BINDING_ID},
        /* Signatures are compared by content, and the pools may repeat themselves. */
        {{GES_BINDING_FUNCTION, 1, S_HELPER_TWIN, L_BLANKS, 0, 0, 4, 0, 0}, 0},
        {{GES_BINDING_FUNCTION, 1, S_HELPER_TWIN, L_VALUE_TWIN, 0, 0, 4, 0, 0},
         GES_FORMAT_DUPLICATE_BINDING_ID},
        {{GES_BINDING_PREDICATE, 0, S_HELPER_TWIN, L_BLANKS, 0, 0, 4, 0, 0},
         GES_FORMAT_DUPLICATE_BINDING_ID},
        /* Bindings that share an entry must agree on its arguments. */
        {{GES_BINDING_RECORD, 0, S_ITEM, L_VALUE, 0, 0, 2, 0, 0}, 0},
        {{GES_BINDING_RECORD, 0, S_ITEM, L_EMPTY, 0, 0, 2, 0, 0},
         GES_FORMAT_INVALID_RESOURCE_METADATA},
        {{GES_BINDING_MESSAGE_NAME_HANDLER, 0, S_DONE, L_EMPTY, 0, 0, 2, 1, 0}, 0},
    };
    (void)state;
    for (size_t at = 0; at < GES_COUNT_OF(cases); at++) {
        Draft draft;
        start_with_helper(&draft);
        draft.bindings[draft.data.binding_count++] = cases[at].binding;
        const Verdict verdict = verdict_on(&draft.data);
        assert_int_equal(verdict.error, cases[at].error);
        assert_int_equal(verdict.place.entry_index, cases[at].error ? 3 : 0);
    }
}

static void an_instructions_operands_are_checked(void **state)
{
    enum { OPERAND = GES_FORMAT_INVALID_OPERAND, CARTESIAN = GES_MODE_CARTESIAN << GES_MODE_SHIFT };
    static const struct {
        GesInstruction instruction;
        int error;
    } cases[] = {
        {{0x46, 0, {0}, 0}, GES_FORMAT_INVALID_OPCODE},
        {{0xF8, 0, {0}, 0}, GES_FORMAT_INVALID_OPCODE},
        {OP(MOVE, 2, 2, 9), 0},
        {OP(MOVE, 3, 0, 0), OPERAND},
        {FLAGGED(DOT_3D, 0, 0, 0, 0, UINT64_C(3) << 48), OPERAND},
        {FLAGGED(ADD, 0, 0, 0, 0, 1), 0},
        {FLAGGED(ADD, GES_FLAG_NUMERIC, 0, 0, 0, 1), OPERAND},
        {FLAGGED(CLAMP, GES_FLAG_NUMERIC, 0, 0, 0, 1), 0},
        {FLAGGED(LOAD_PERCENTAGE, GES_UNIT_METER, 0, 0, 0, 0), OPERAND},
        {OP(LOAD_TEXT, 0, S_PROSE, 0), 0},
        {OP(LOAD_TAG, 0, S_PROSE, 0), OPERAND},
        {OP(LOAD_TEXT, 0, 99, 0), GES_FORMAT_INVALID_STRING_INDEX},
        {OP(LOAD_HANDLER, 0, 0, L_EMPTY), OPERAND},
        {OP(LOAD_HANDLER, 0, 0, L_VALUE), OPERAND},
        {DONE(99), GES_FORMAT_INVALID_LIST_INDEX},
        {DONE(L_VALUE), OPERAND},
        {OP(EMIT_MESSAGE, 1, 0, L_R0), OPERAND},
        {JUMP(3), GES_FORMAT_INVALID_JUMP_ADDRESS},
        {CALL(0, 3), GES_FORMAT_INVALID_CALL_ADDRESS},
        {OP(CAST, 0, 0, 1), OPERAND},
        {OP(CREATE_SERIES, 0, 0, 0), OPERAND},
        {OP(CREATE_VECTOR, 0, 3, 0), OPERAND},
        {FLAGGED(HAS_PATTERN, 0, 0, 0, 2, 4), OPERAND},
        {FLAGGED(HAS_PATTERN, 0, 0, 0, 2, 9 << 16 | GES_PATTERN_COUNT_ANY), 0},
        {FLAGGED(HAS_PATTERN, 0, 0, 0, 2, 9 << 16 | GES_PATTERN_COUNT_FACE), OPERAND},
        {FLAGGED(SPLIT_TEXT, 0, 0, 0, 1, 1), OPERAND},
        {FLAGGED(SPLIT_TEXT, 0, 0, 0, 0, 2), OPERAND},
        {FLAGGED(EMIT_INSTANT, GES_FLAG_INDIRECT, 0, 0, L_R0, 0), OPERAND},
        {FLAGGED(EMIT_INSTANT, 0, 0, 0, L_R0, 1), OPERAND},
        {FLAGGED(CONSTRUCT_DATA, 0, 0, S_RANGE, L_R0, L_BLANKS), OPERAND},
        {FLAGGED(CONSTRUCT_DATA, 0, 0, S_HELPER, L_R0_R1, L_BLANKS), OPERAND},
        {FLAGGED(ITERATOR_CREATE, CARTESIAN, 0, L_R1_R1, 0, 0), 0},
        {FLAGGED(ITERATOR_CREATE, CARTESIAN, 0, L_R1, 0, 0), OPERAND},
        {FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_R1_R2, 0, 2, 0), 0},
        {FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_R1_R2, 2, 2, 0), OPERAND},
        {FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_R1_R1, 0, 2, 0), OPERAND},
        {FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_EMPTY, 0, 2, 0), OPERAND},
    };
    (void)state;
    for (size_t at = 0; at < GES_COUNT_OF(cases); at++) {
        Draft draft;
        draft_start(&draft, CODE(LOCALS(3), cases[at].instruction, RETURN));
        const Verdict verdict = verdict_on(&draft.data);
        assert_int_equal(verdict.error, cases[at].error);
        assert_int_equal(verdict.place.entry_index, cases[at].error ? 1 : 0);
    }
}

static void frames_agree_along_every_path(void **state)
{
    (void)state;
    assert_code_accepted(LOCALS(1), LOCALS(2), INTEGER(2, 1), LOCALS(-2), OP(JUMP_IF_TRUE, 0, 0, 1),
                         RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 2, LOCALS(1), LOCALS(1), JUMP(1));
    assert_code_refused(INVALID_RESOURCE_METADATA, 1, LOCALS(1), LOCALS(-2), RETURN);
    assert_code_refused(INVALID_OPERAND, 2, LOCALS(2), LOCALS(-1), INTEGER(1, 0), RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 2, LOCALS(32767), LOCALS(32767), LOCALS(2),
                        RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 0, RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 1, LOCALS(0), BARE(NOP));
    assert_code_refused(INVALID_JUMP_ADDRESS, 2, LOCALS(1), CALL(0, 3), JUMP(4), LOCALS(1), RETURN);
}

static void code_that_never_runs_must_fit_the_largest_frame(void **state)
{
    (void)state;
    assert_code_accepted(LOCALS(2), LOCALS(-2), RETURN, INTEGER(1, 0));
    assert_code_refused(INVALID_OPERAND, 2, LOCALS(2), RETURN, INTEGER(2, 0));
    assert_code_accepted(LOCALS(1), RETURN, STAGE(0), CALL(0, 4), LOCALS(0),
                         OP(RETURN_VALUE, 0, 0, 0));
    Draft draft;
    draft_start(&draft, CODE(BARE(NOP), LOCALS(1), RETURN));
    draft.bindings[0].entry = 1;
    assert_accepted(&draft);
    draft.code[0] = (GesInstruction)INTEGER(0, 0);
    assert_refused(&draft, INVALID_OPERAND, 0);
}

static void staged_values_run_straight_to_their_use(void **state)
{
    (void)state;
    assert_code_refused(INVALID_RESOURCE_METADATA, 2, LOCALS(1), STAGE(0), RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 2, LOCALS(1), OP(JUMP_IF_TRUE, 0, 0, 3),
                        STAGE(0), OP(CREATE_LIST, 0, 0, 0), RETURN);
    /* A map whose keys and values differ in number is nothing, and no error. */
    assert_code_accepted(LOCALS(1), STAGE(0), STAGE(0), OP(CREATE_MAP, 0, L_VALUE, 0), RETURN);
    assert_code_refused(INVALID_RESOURCE_METADATA, 3, LOCALS(1), STAGE(0), CALL(0, 5), CALL(0, 5),
                        RETURN, LOCALS(0), RETURN);
}

static void declarations_must_cover_the_code(void **state)
{
    (void)state;
    Draft draft;
    draft_start(&draft, CODE(LOCALS(2), OP(CAST_CUSTOM, 0, 1, S_ITEM), RETURN, LOCALS(1), STAGE(0),
                             STAGE(0), OP(CREATE_LIST, 0, 0, 0), RETURN));
    draft_bind(&draft, GES_BINDING_RECORD, 7, S_ITEM, L_VALUE, 3);
    draft.data.register_count = draft.bindings[0].register_count = 2 + 2 + 2;
    draft.data.call_depth = draft.bindings[0].call_depth = 1;
    assert_accepted(&draft);
    draft.data.call_depth = 2;
    assert_refused(&draft, INVALID_RESOURCE_METADATA, -1);
    draft.data.call_depth = draft.bindings[0].call_depth = 0;
    assert_refused(&draft, INVALID_RESOURCE_METADATA, 0);
    draft.data.call_depth = draft.bindings[0].call_depth = 1;
    draft.data.register_count = draft.bindings[0].register_count = 5;
    assert_refused(&draft, INVALID_RESOURCE_METADATA, 0);

    draft.code[6] = (GesInstruction)OP(CREATE_RECORD, 0, 7, 0);
    assert_refused(&draft, CYCLIC_CALL_GRAPH, 6);
}

enum { CHAIN_DEPTH = GES_MAX_ENTRIES / 3 - 1, SMALL_STACK = 128 * 1024 };

static void *validate_chain(void *cyclic)
{
    static GesInstruction code[3 * (CHAIN_DEPTH + 1)];
    static Verdict verdict;
    for (uint16_t at = 0; at < GES_COUNT_OF(code); at += 3) {
        code[at] = (GesInstruction)LOCALS(1);
        code[at + 1] = (GesInstruction)CALL(0, (uint16_t)((at + 3U) % GES_COUNT_OF(code)));
        code[at + 2] = (GesInstruction)RETURN;
    }
    if (!*(bool *)cyclic)
        code[GES_COUNT_OF(code) - 2] = (GesInstruction)BARE(NOP);
    Draft draft;
    draft_start(&draft, CODE(RETURN));
    draft.data.code = code;
    draft.data.code_count = GES_COUNT_OF(code);
    draft.data.register_count = draft.bindings[0].register_count = CHAIN_DEPTH + 1;
    draft.data.call_depth = draft.bindings[0].call_depth = CHAIN_DEPTH;
    verdict = verdict_on(&draft.data);
    return &verdict;
}

static void the_longest_call_chain_needs_no_stack(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        bool cyclic = round;
        pthread_attr_t attributes;
        pthread_t thread;
        void *verdict = NULL;
        assert_int_equal(pthread_attr_init(&attributes), 0);
        assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
        assert_int_equal(pthread_create(&thread, &attributes, validate_chain, &cyclic), 0);
        assert_int_equal(pthread_join(thread, &verdict), 0);
        assert_int_equal(pthread_attr_destroy(&attributes), 0);
        assert_int_equal(((Verdict *)verdict)->error, cyclic ? GES_FORMAT_CYCLIC_CALL_GRAPH : 0);
    }
}

#define assert_change_refused(change, why, entry) \
    do {                                          \
        FullDraft full;                           \
        full_draft_start(&full);                  \
        full.change;                              \
        assert_refused(&full.draft, why, entry);  \
    } while (0)

static void debug_sections_are_checked(void **state)
{
    (void)state;
    assert_change_refused(symbol.kind = 3, INVALID_DEBUG_SYMBOL, 0);
    assert_change_refused(symbol.name = 1, INVALID_DEBUG_SYMBOL, 0);
    assert_change_refused(symbol.register_id = 1, INVALID_DEBUG_SYMBOL, 0);
    assert_change_refused(symbol.code_length = UINT32_MAX, INVALID_DEBUG_SYMBOL, 0);
    assert_change_refused(line_starts[0] = 1, INVALID_SOURCE_MAP, 0);
    assert_change_refused(line_starts[1] = 12, INVALID_SOURCE_MAP, 0);
    assert_change_refused(mapping.code_length = 4, INVALID_SOURCE_MAP, 0);
    assert_change_refused(mapping.source_id = 1, INVALID_SOURCE_MAP, 0);
    assert_change_refused(mapping.source_length = UINT32_MAX, INVALID_SOURCE_MAP, 0);
    assert_change_refused(mapping.source_start = 1, INVALID_SOURCE_MAP, 0);
    assert_change_refused(archive.source_count = 2, INVALID_SOURCE_ARCHIVE, 1);
    assert_change_refused(archived[0].name.size = 0, INVALID_SOURCE_ARCHIVE, 0);
    assert_change_refused(archive.source_count = 0, SOURCE_METADATA_MISMATCH, -1);
    assert_change_refused(archived[0].id = 1, SOURCE_METADATA_MISMATCH, 0);
    assert_change_refused(archived[0].name.size = 1, SOURCE_METADATA_MISMATCH, 0);
    assert_change_refused(mapped.sha256[31] ^= 1, SOURCE_METADATA_MISMATCH, 0);
    assert_change_refused(line_starts[1] = 7, SOURCE_METADATA_MISMATCH, 0);
    assert_change_refused(build.compiler_id.size = 0, INVALID_PROGRAM, -1);
}

static void a_location_counts_scalars(void **state)
{
    (void)state;
    FullDraft full;
    full_draft_start(&full);
    GesProgram *program = sealed(&full.draft.data);
    const GesLocation place = ges_program_locate(program, 1);
    assert_string_equal(place.source_name, "a.ges");
    assert_int_equal(place.line, 1);
    assert_int_equal(place.column, 5);
    assert_int_equal(place.end_column, 6);
    assert_int_equal(place.line_size, 6);
    assert_null(ges_program_locate(program, 2).source_name);
    ges_program_release(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bindings_fields_are_checked),
        cmocka_unit_test(an_instructions_operands_are_checked),
        cmocka_unit_test(frames_agree_along_every_path),
        cmocka_unit_test(code_that_never_runs_must_fit_the_largest_frame),
        cmocka_unit_test(staged_values_run_straight_to_their_use),
        cmocka_unit_test(declarations_must_cover_the_code),
        cmocka_unit_test(the_longest_call_chain_needs_no_stack),
        cmocka_unit_test(debug_sections_are_checked),
        cmocka_unit_test(a_location_counts_scalars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
