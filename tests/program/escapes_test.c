/* No iterator or builder may leave the operands that are meant for it. */
#include "program/families.h"

#define COPY OP(MOVE, 1, 0, 0)

static void no_ordinary_operand_takes_one(void **state)
{
    static const GesInstruction escapes[] = {
        COPY,
        OP(RETURN_VALUE, 0, 0, 0),
        OP(ADD, 1, 1, 0),
        OP(JUMP_IF_NOTHING, 0, 0, 3),
        DONE(L_R0),
        OP(EMIT_MESSAGE_WITH_TAGS, 0, L_R0, L_R1),
        OP(PUBLISH_MESSAGE_VALUE, 0, 0, 0),
        FLAGGED(EMIT_AFTER, 0, 1, 0, L_R1, 0),
        OP(LOAD_MESSAGE, 1, L_DONE_VALUE, L_R0),
        OP(BIND_HANDLER, 1, 1, L_R0),
        FLAGGED(CONSTRUCT_DATA, 0, 1, S_RANGE, L_R0_R1, L_BLANKS),
        OP(CONTAINS, 1, 0, 1),
        OP(LIST_BUILDER_ADD, 0, 1, 0),
        FLAGGED(MAP_BUILDER_ADD, 0, 0, 1, 1, 0),
        OP(ITERATOR_CREATE, 1, 0, 0),
        FLAGGED(ITERATOR_CREATE, GES_MODE_LOCKSTEP << GES_MODE_SHIFT, 2, L_R0_R1, 0, 0),
    };
    (void)state;
    for (const Family *family = families; family < families + FAMILY_COUNT; family++) {
        for (size_t at = 0; at < GES_COUNT_OF(escapes); at++) {
            assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, escapes[at], RETURN);
            assert_code_accepted(LOCALS(3), INTEGER(0, 1), escapes[at], RETURN);
        }
        assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, STAGE(0),
                            OP(CREATE_LIST, 1, 0, 0), RETURN);
    }
}

static void a_builder_cannot_hold_itself(void **state)
{
    (void)state;
    for (const Family *family = families + 1; family < families + FAMILY_COUNT; family++) {
        GesInstruction as_key = family->use, as_value = family->use;
        as_key.word[GES_WORD_Y] = 0;
        as_value.payload = 0;
        assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, as_key, RETURN);
        if (as_value.opcode != GES_OP_LIST_BUILDER_ADD)
            assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, as_value, RETURN);
    }
}

static void only_its_own_family_reads_one(void **state)
{
    (void)state;
    for (const Family *family = families; family < families + FAMILY_COUNT; family++) {
        assert_code_accepted(LOCALS(3), family->make, family->use, family->end, RETURN);
        for (const Family *other = families; other < families + FAMILY_COUNT; other++) {
            if (other == family)
                continue;
            assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, other->use, RETURN);
            assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), family->make, other->end, RETURN);
            /* Where two paths meet, it must suit both. */
            assert_code_refused(INVALID_OPERAND, 4, LOCALS(3), family->make,
                                OP(JUMP_IF_TRUE, 0, 1, 4), other->make, other->end, RETURN);
            assert_code_accepted(LOCALS(3), family->make, other->make, other->end, RETURN);
        }
    }
}

static void it_is_followed_through_branches_and_loops(void **state)
{
    (void)state;
    for (const Family *family = families; family < families + FAMILY_COUNT; family++) {
        const GesInstruction make = family->make;
        assert_code_refused(INVALID_OPERAND, 3, LOCALS(3), OP(JUMP_IF_TRUE, 0, 2, 3), make, COPY,
                            RETURN);
        assert_code_refused(INVALID_OPERAND, 4, LOCALS(3), make, OP(JUMP_IF_TRUE, 0, 2, 4),
                            INTEGER(0, 1), COPY, RETURN);
        assert_code_refused(INVALID_OPERAND, 1, LOCALS(3), COPY, make, OP(JUMP_IF_TRUE, 0, 2, 1),
                            RETURN);
        assert_code_accepted(LOCALS(3), COPY, make, INTEGER(0, 1), OP(JUMP_IF_TRUE, 0, 2, 1),
                             RETURN);
        assert_code_accepted(LOCALS(3), JUMP(3), make, COPY, RETURN);
        assert_code_accepted(LOCALS(3), make, RETURN, COPY);
    }
    /* The branch for a source that cannot be iterated has made no iterator. */
    assert_code_accepted(LOCALS(3), OP(ITERATOR_CREATE_OR_JUMP, 0, 1, 3), RETURN, COPY, RETURN);
    assert_code_refused(INVALID_OPERAND, 2, LOCALS(3), OP(ITERATOR_CREATE_OR_JUMP, 0, 1, 3), COPY,
                        RETURN);
}

static void it_lasts_until_its_register_is_written_or_released(void **state)
{
    (void)state;
    for (const Family *family = families; family < families + FAMILY_COUNT; family++) {
        const GesInstruction make = family->make;
        assert_code_refused(INVALID_OPERAND, 3, LOCALS(3), make, family->end, COPY, RETURN);
        assert_code_accepted(LOCALS(3), make, BARE(LOAD_NOTHING), COPY, RETURN);
        assert_code_accepted(LOCALS(3), make,
                             FLAGGED(ITERATOR_NEXT, GES_FLAG_COMPONENTS, L_R0_R1, 2, 3, 0), COPY,
                             RETURN);
        assert_code_accepted(LOCALS(3), make, LOCALS(-3), LOCALS(3), COPY, RETURN);
        assert_code_refused(INVALID_OPERAND, 4, LOCALS(3), make, LOCALS(-2), LOCALS(2), COPY,
                            RETURN);
    }
}

/* More internal values than the validator follows at once. */
static void any_one_of_many_is_caught(void **state)
{
    enum { COUNT = 200 };
    GesInstruction code[COUNT + 3] = {LOCALS(COUNT + 1)};
    (void)state;
    for (uint16_t id = 0; id < COUNT; id++) {
        code[id + 1] = families[id % FAMILY_COUNT].make;
        code[id + 1].word[GES_WORD_R] = id;
    }
    code[COUNT + 2] = (GesInstruction)RETURN;
    Draft draft;
    draft_start(&draft, CODE(RETURN));
    draft.data.code = code;
    draft.data.code_count = GES_COUNT_OF(code);
    draft.data.register_count = draft.bindings[0].register_count = COUNT + 1;
    for (uint16_t id = 0; id <= COUNT; id++) {
        const GesIndexList lists[] = {{NULL, 0}, {&id, 1}};
        draft.data.lists = lists;
        draft.data.list_count = GES_COUNT_OF(lists);
        draft.bindings[1].labels = L_EMPTY;
        code[COUNT + 1] = id % 2 ? (GesInstruction)DONE(1) : (GesInstruction)OP(MOVE, 0, id, 0);
        assert_int_equal(verdict_on(&draft.data).error,
                         id < COUNT ? GES_FORMAT_INVALID_OPERAND : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ordinary_operand_takes_one),
        cmocka_unit_test(a_builder_cannot_hold_itself),
        cmocka_unit_test(only_its_own_family_reads_one),
        cmocka_unit_test(it_is_followed_through_branches_and_loops),
        cmocka_unit_test(it_lasts_until_its_register_is_written_or_released),
        cmocka_unit_test(any_one_of_many_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
