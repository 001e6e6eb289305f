/* What each kind of case needs, allows and implies. */
#include "conform/draft.h"

#include "conform/schema.h"
#include "support/memory.h"

typedef enum Amount { NONE, ANY, ONE, SOME } Amount;

typedef struct KindRules {
    const char *field; /* the metadata that this kind alone has, and must have */
    Amount programs, steps, assemblers;
    GesCapabilities core, optional;
} KindRules;

enum {
    RUNS = GES_CAN_HOST | GES_CAN_VM | GES_CAN_OBSERVER | GES_CAN_PUBLISH_SINK,
    LOADS = GES_CAN_COMPILER | GES_CAN_HOST | GES_CAN_VM
};

static const KindRules kinds[GES_CASE_KIND_COUNT] = {
    [GES_CASE_SCRIPT_API] = {NULL, ANY, ANY, NONE, GES_CAN_HOST | GES_CAN_OBSERVER, 0},
    [GES_CASE_COMPILE_ERROR] = {NULL, SOME, NONE, NONE, GES_CAN_COMPILER, 0},
    [GES_CASE_LOAD_ERROR] = {NULL, SOME, NONE, NONE, LOADS, 0},
    [GES_CASE_MESSAGE_API] = {"messageApi", NONE, NONE, NONE, GES_CAN_MESSAGE_API, 0},
    [GES_CASE_VALUE_API] = {"valueApi", NONE, NONE, NONE, GES_CAN_VALUE_API, 0},
    [GES_CASE_EXTERNAL_TYPE_API] = {"externalTypeApi", NONE, NONE, NONE, GES_CAN_EXTERNAL_TYPES, 0},
    [GES_CASE_COMPILE_METADATA] = {NULL, ONE, NONE, NONE, GES_CAN_COMPILER, 0},
    [GES_CASE_BYTECODE] = {NULL, ONE, NONE, NONE, GES_CAN_COMPILER, 0},
    [GES_CASE_BYTECODE_SNAPSHOT] = {NULL, ONE, NONE, ONE, GES_CAN_COMPILER, 0},
    [GES_CASE_PROGRAM_BINARY] = {"binaryFixture", ANY, ANY, ANY, GES_CAN_PROGRAM_BINARY, 0},
    [GES_CASE_PERFORMANCE] = {"performance", SOME, SOME, NONE, LOADS | RUNS, GES_CAN_PERFORMANCE},
};

static bool refuse_count(GesDraft *draft, const char *rule)
{
    return ges_reading_refuse(draft->reading, draft->outline->heading, GES_CODE_CARDINALITY, "%s",
                              rule);
}

static bool check_amount(GesDraft *draft, Amount amount, size_t count, const char *thing)
{
    static const char *const phrases[] = {
        [NONE] = "no", [ONE] = "exactly one", [SOME] = "at least one"};
    if (amount == ANY || (amount == SOME ? count > 0 : count == (amount == ONE)))
        return true;
    return ges_reading_refuse(draft->reading, draft->outline->heading, GES_CODE_CARDINALITY,
                              "a %s case has %s %s", ges_case_kind_names[draft->test->kind],
                              phrases[amount], thing);
}

static bool check_fields(GesDraft *draft)
{
    for (size_t kind = 0; kind < GES_CASE_KIND_COUNT; kind++) {
        const char *field = kinds[kind].field;
        const GesDatum *datum = field ? ges_datum_get(draft->metadata, field) : NULL;
        if (field && !datum && kind == draft->test->kind) {
            return ges_reading_refuse(draft->reading, draft->metadata->range, GES_CODE_MISSING,
                                      "a %s case needs a '%s'", ges_case_kind_names[kind], field);
        }
        if (datum && kind != draft->test->kind) {
            return ges_reading_refuse(draft->reading, datum->range, GES_CODE_INVALID,
                                      "only a %s case has a '%s'", ges_case_kind_names[kind],
                                      field);
        }
    }
    return true;
}

static bool check_script(GesDraft *draft)
{
    GesCase *test = draft->test;
    if (test->program_count > 0)
        test->core |= LOADS | RUNS;
    else if (test->handler_count == 0)
        return refuse_count(draft, "a scriptApi case needs a ges block or a native handler");
    return test->step_count > 0 || draft->has_initialization ||
           refuse_count(draft, "a scriptApi case needs steps or an 'initialization' expectation");
}

/* Each comparison that is expected needs something to compare with. */
static bool check_operands(GesDraft *draft, const GesDatum *expected)
{
    static const char *const pairs[][2] = {{"signatureEquals", "compareSignature"},
                                           {"signatureHashEquals", "compareSignature"},
                                           {"messageEquals", "compareMessage"},
                                           {"messageHashEquals", "compareMessage"},
                                           {"handlerEquals", "compareHandler"},
                                           {"handlerHashEquals", "compareHandler"},
                                           {"conformanceEquals", "compareConformanceMessage"},
                                           {"createdMessageSignatureId", "createArguments"},
                                           {"equal", "equalTo"},
                                           {"equalHash", "equalTo"},
                                           {"notEqual", "notEqualTo"}};
    for (size_t i = 0; i < GES_COUNT_OF(pairs); i++) {
        const GesDatum *answer = ges_datum_get(expected, pairs[i][0]);
        if (answer && !ges_datum_get(draft->test->subject, pairs[i][1])) {
            return ges_reading_refuse(draft->reading, answer->range, GES_CODE_INVALID,
                                      "'%s' needs a '%s' in the case", pairs[i][0], pairs[i][1]);
        }
    }
    return true;
}

static bool check_message(GesDraft *draft)
{
    const GesDatum *subject = draft->test->subject;
    const GesDatum *expected = ges_datum_get(draft->expectation, "message");
    const GesDatum *arguments = ges_datum_get(ges_datum_get(subject, "message"), "args");
    const GesDatum *transport = ges_datum_get(subject, "compareConformanceMessage");
    return check_operands(draft, expected) &&
           ges_schema_demand(draft->reading, arguments,
                             arguments->kind == GES_DATUM_LIST ||
                                 ges_datum_says(expected, "error", "invalidArgumentsShape"),
                             "'args' must be a sequence") &&
           ges_schema_demand(draft->reading, transport,
                             !transport || ges_datum_get(expected, "conformanceEquals"),
                             "'compareConformanceMessage' needs an expected 'conformanceEquals'");
}

static bool check_binary(GesDraft *draft)
{
    GesCase *test = draft->test;
    bool valid = ges_datum_says(ges_datum_get(draft->expectation, "binary"), "outcome", "valid");
    test->core |= test->step_count > 0 ? RUNS : 0;
    test->core |= test->fixture.compare_compiled ? GES_CAN_COMPILER : 0;
    if (!ges_schema_demand(
            draft->reading, draft->metadata, !test->round_trip,
            "a programBinary case is binary already, and takes no 'binaryRoundTrip'"))
        return false;
    if (!valid && (test->step_count > 0 || test->assembler))
        return refuse_count(draft, "an error outcome has no steps and no gesa block");
    if (draft->has_initialization && test->step_count == 0)
        return refuse_count(draft,
                            "a programBinary case expects an 'initialization' only with steps");
    return !test->fixture.compare_compiled || test->program_count == 1 ||
           refuse_count(draft, "'compareCompiledRuntime' needs the source of exactly one program");
}

static bool check_own_rules(GesDraft *draft)
{
    switch (draft->test->kind) {
    case GES_CASE_SCRIPT_API: return check_script(draft);
    case GES_CASE_MESSAGE_API: return check_message(draft);
    case GES_CASE_VALUE_API:
        return check_operands(draft, ges_datum_get(draft->expectation, "value"));
    case GES_CASE_PROGRAM_BINARY: return check_binary(draft);
    default: return true;
    }
}

bool ges_draft_check_kind(GesDraft *draft)
{
    GesCase *test = draft->test;
    const KindRules *rules = &kinds[test->kind];
    if (!check_fields(draft) ||
        !check_amount(draft, rules->programs, test->program_count, "program in ges blocks") ||
        !check_amount(draft, rules->steps, test->step_count, "step") ||
        !check_amount(draft, rules->assemblers, test->assembler != NULL, "gesa block") ||
        !check_own_rules(draft))
        return false;
    test->core |= rules->core;
    test->core |= test->round_trip ? GES_CAN_PROGRAM_BINARY : 0;
    test->core |= test->handler_count > 0 ? GES_CAN_NATIVE_HANDLERS : 0;
    test->optional |= rules->optional;
    test->optional |= test->assembler ? GES_CAN_BYTECODE_SNAPSHOT : 0;
    test->optional &= ~test->core;
    return true;
}
