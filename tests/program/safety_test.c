/* Whatever the validator accepts is safe to run, however it treats internal values. */
#include "program/families.h"
#include "program/runner.h"

/* r2 is reported by way of r1, which the pool has a list for. */
#define REPORT_R2 OP(MOVE, 1, 2, 0), DONE(L_R1)

#define assert_runs(expected, ...)                       \
    do {                                                 \
        Draft draft;                                     \
        draft_start(&draft, CODE(__VA_ARGS__));          \
        const Transcript transcript = run_draft(&draft); \
        assert_string_equal(transcript.text, expected);  \
    } while (0)

#define KEY OP(LOAD_TEXT, 1, S_VALUE, 0)

/* What r2 holds after one `use` and the `end` of each family. */
static const char *const results[FAMILY_COUNT] = {
    "3", "[\"value\"]", "[value: \"value\"]", "[\"value\"]", "[value: [\"value\"]]", "[\"value\"]"};

static void each_family_gives_its_result(void **state)
{
    (void)state;
    for (size_t at = 0; at < FAMILY_COUNT; at++) {
        const Family f = families[at];
        assert_runs(results[at], LOCALS(3), KEY, f.make, f.use, f.end, REPORT_R2, RETURN);
    }
}

static void use_after_the_end_changes_no_result(void **state)
{
    (void)state;
    for (size_t at = ITERATORS + 1; at < FAMILY_COUNT; at++) {
        const Family f = families[at];
        assert_runs(results[at], LOCALS(3), KEY, f.make, f.use, f.end, INTEGER(1, 9), f.use,
                    REPORT_R2, f.end, f.end, RETURN);
    }
    const Family f = families[ITERATORS];
    assert_runs("nothing", LOCALS(3), f.make, f.end, f.end, INTEGER(2, 1),
                OP(ITERATOR_NEXT, 2, 0, 7), INTEGER(2, 9), REPORT_R2, f.use, RETURN);
}

static void an_ordinary_value_in_its_place_is_left_alone(void **state)
{
    (void)state;
    for (const Family *f = families; f < families + FAMILY_COUNT; f++) {
        assert_runs("[\"value\"]", LOCALS(3), KEY, STAGE(1), OP(CREATE_LIST, 0, 0, 0), f->use,
                    f->end, OP(ITERATOR_NEXT, 2, 0, 7), DONE(L_R0), RETURN);
        assert_runs("7", LOCALS(3), KEY, INTEGER(0, 7), f->use, f->end, DONE(L_R0), RETURN);
        /* Which of the two it is depends on the path. */
        assert_runs("7", LOCALS(3), KEY, INTEGER(0, 7), OP(JUMP_IF_NOTHING, 0, 2, 5), f->make,
                    f->use, f->end, INTEGER(0, 7), DONE(L_R0), RETURN);
    }
}

static void release_overwrite_and_return_free_it(void **state)
{
    (void)state;
    for (const Family *f = families; f < families + FAMILY_COUNT; f++) {
        assert_runs("nothing", LOCALS(3), KEY, f->make, f->use, LOCALS(-3), LOCALS(3), DONE(L_R0),
                    RETURN);
        assert_runs("7", LOCALS(3), KEY, f->make, f->use, f->make, INTEGER(0, 7), DONE(L_R0),
                    RETURN);
        assert_runs("nothing", LOCALS(1), CALL(0, 4), DONE(L_R0), RETURN, LOCALS(3), KEY, f->make,
                    f->use, RETURN);
        assert_runs("limit", LOCALS(3), KEY, f->make, f->use, JUMP(2));
    }
}

static void a_result_may_replace_the_value_that_made_it(void **state)
{
    (void)state;
    for (size_t at = 0; at < FAMILY_COUNT; at++) {
        Family f = families[at];
        (at == ITERATORS ? &f.use : &f.end)->word[GES_WORD_R] = 0;
        assert_runs(results[at], LOCALS(3), KEY, f.make, f.use, f.end, DONE(L_R0), RETURN);
    }
}

static void a_register_that_was_never_written_reads_nothing(void **state)
{
    (void)state;
    assert_runs("nothing", LOCALS(1), DONE(L_R0), RETURN);
    assert_runs("nothing", LOCALS(2), KEY, LOCALS(-1), LOCALS(1), DONE(L_R1), RETURN);
    /* The second call's frame lies where the first one's was. */
    assert_runs("value nothing", LOCALS(1), CALL(0, 6), DONE(L_R0), CALL(0, 9), DONE(L_R0), RETURN,
                LOCALS(2), KEY, OP(RETURN_VALUE, 0, 1, 0), LOCALS(2), OP(RETURN_VALUE, 0, 1, 0));
    /* Each call starts afresh, in a loop too. */
    assert_runs("nothing nothing", LOCALS(2), FLAGGED(CREATE_RANGE_ITERATOR_SHORT, 0, 0, 1, 2, 1),
                OP(ITERATOR_NEXT, 1, 0, 5), CALL(1, 6), JUMP(2), RETURN, LOCALS(2), DONE(L_R1), KEY,
                RETURN);
    for (const Family *f = families; f < families + FAMILY_COUNT; f++)
        assert_runs("nothing", LOCALS(3), f->use, f->end, DONE(L_R0), RETURN);
}

/* These are for the machine to cope with. What comes of each is not specified. */
static void counts_that_disagree_are_survived(void **state)
{
    static const GesInstruction instructions[] = {
        DONE(L_EMPTY),
        DONE(L_R0_R1),
        OP(EMIT_INSTANT, 0, 0, L_R0_R1),
        OP(LOAD_MESSAGE, 0, L_DONE_VALUE, L_EMPTY),
        OP(LOAD_MESSAGE, 0, L_DONE_VALUE, L_R0_R1),
        OP(CREATE_MAP, 0, L_VALUE, 0),
        OP(CREATE_DICE, 0, -1, 0xFFFF),
        OP(CREATE_RECORD_VALUE, 0, 1, S_ITEM),
        OP(TAKE_LAST, 0, 0, 0x8000),
        OP(DROP_HIGHEST, 0, 0, 0x8000),
        OP(TAKE_RANDOM, 0, 0, 0x8000),
        OP(TAKE_PATTERN, 0, 0, 0x8000),
        OP(TAKE_WEIGHTED, 0, 0, 0x8000),
        OP(ONE_WEIGHTED, 0, 0, 1),
        OP(CAST, 0, 0, GES_TYPE_ITERATOR),
        OP(CAST, 0, 0, GES_TYPE_LIST_BUILDER),
        BARE(RANDOM_POP),
        BARE(RANDOM_PUSH_CONSTANT),
    };
    (void)state;
    for (size_t at = 0; at < GES_COUNT_OF(instructions); at++) {
        Draft draft;
        draft_start(&draft, CODE(LOCALS(2), KEY, DONE(L_R1), STAGE(1), STAGE(1), STAGE(1), STAGE(1),
                                 OP(CREATE_VECTOR, 0, 2, 0), STAGE(1), STAGE(0),
                                 OP(CREATE_LIST, 0, 0, 0), instructions[at], RETURN));
        const Transcript transcript = run_draft(&draft);
        assert_memory_equal(transcript.text, "value", strlen("value"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_gives_its_result),
        cmocka_unit_test(use_after_the_end_changes_no_result),
        cmocka_unit_test(an_ordinary_value_in_its_place_is_left_alone),
        cmocka_unit_test(release_overwrite_and_return_free_it),
        cmocka_unit_test(a_result_may_replace_the_value_that_made_it),
        cmocka_unit_test(a_register_that_was_never_written_reads_nothing),
        cmocka_unit_test(counts_that_disagree_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
