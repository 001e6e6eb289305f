/* The kinds that call the message, value and external type APIs and run no script. */
#include "conform/compare.h"

#include <ges/json.h>
#include <string.h>

/* What one case has seen so far. The first error ends it. */
typedef struct Findings {
    GesTrial *trial;
    GesDatum *observed;
    const char *error;
} Findings;

static bool is_proper(Findings *findings, GesValue value)
{
    const char *error = ges_value_error(value);
    if (error && strcmp(error, "outOfMemory") == 0)
        ges_trial_check(findings->trial, GES_NO_MEMORY, "making a value");
    if (!findings->error)
        findings->error = error;
    return !findings->error;
}

static void put_text(Findings *findings, const char *key, GesValue text)
{
    ges_datum_put(findings->observed, key, ges_describe_text(&findings->trial->scratch, text));
}

/* Compares `value` both ways with `other`, which it then releases. */
static void put_equality(Findings *findings, GesValue value, GesValue other, const char *equal_key,
                         const char *hash_key)
{
    if (is_proper(findings, other)) {
        bool equal = ges_equal(value, other);
        /* An equality that depends on the order is neither true nor false. */
        if (equal == ges_equal(other, value))
            ges_datum_put_boolean(findings->observed, equal_key, equal);
        ges_datum_put_boolean(findings->observed, hash_key, ges_hash(value) == ges_hash(other));
    }
    ges_release(other);
}

/* When either side has an error, only the errors are compared. */
static void compare_findings(Findings *findings, const char *key)
{
    GesTrial *trial = findings->trial;
    const GesDatum *expected = ges_datum_get(trial->test->expectation, key);
    if (!findings->error) {
        ges_trial_compare(trial, key, expected, findings->observed);
        return;
    }
    ges_trial_enter(trial, key, expected);
    ges_trial_compare(trial, "error", ges_datum_get(expected, "error"),
                      ges_datum_text(&trial->scratch, findings->error));
}

/* ---- Messages ---- */

static void note_codec_failure(void *user, const GesDiagnostic *diagnostic)
{
    Findings *findings = user;
    GesTrial *trial = findings->trial;
    findings->error = ges_arena_text(&trial->scratch, diagnostic->code, strlen(diagnostic->code));
    ges_datum_put(trial->result->diagnostics, NULL,
                  ges_describe_diagnostic(trial->kept, diagnostic));
}

static void check_codec(Findings *findings, GesStatus status)
{
    if (status != GES_OK && !findings->error)
        ges_trial_check(findings->trial, status, "the JSON codec");
}

static GesValue decode(Findings *findings, const GesDatum *json)
{
    GesValue message = ges_nothing();
    if (json) {
        check_codec(findings, ges_json_read_message(
                                  findings->trial->allocator, GES_JSON_WIRE, json->text, json->size,
                                  &(GesReporter){note_codec_failure, findings}, &message));
    }
    return message;
}

static GesDatum *encode(Findings *findings, GesValue message)
{
    GesTrial *trial = findings->trial;
    GesBuffer json = {.allocator = trial->allocator};
    GesOutput output = ges_buffer_output(&json);
    GesStatus status =
        ges_json_write_message(trial->allocator, GES_JSON_WIRE, message,
                               &(GesReporter){note_codec_failure, findings}, &output);
    check_codec(findings, status);
    GesDatum *text =
        status == GES_OK ? ges_datum_bytes(&trial->scratch, json.bytes, json.size) : NULL;
    ges_buffer_drop(&json);
    return text;
}

static GesValue make_message(Findings *findings)
{
    const GesDatum *subject = findings->trial->test->subject;
    const GesDatum *json = ges_datum_get(subject, "json");
    const GesDatum *given = ges_datum_get(subject, "message");
    /* The constructors take arguments in order and in no other shape. */
    if (ges_datum_get(given, "args")->kind == GES_DATUM_MAP) {
        findings->error = "invalidArgumentsShape";
        return ges_nothing();
    }
    GesValue message =
        json ? decode(findings, json) : ges_portable_message(findings->trial->allocator, given);
    if (!is_proper(findings, message) || !ges_datum_is_true(subject, "roundTripJson"))
        return message;
    GesValue again = decode(findings, encode(findings, message));
    ges_release(message);
    return again;
}

static void observe_comparisons(Findings *findings, GesValue signature, GesValue message)
{
    GesTrial *trial = findings->trial;
    const GesAllocator *allocator = trial->allocator;
    const GesDatum *subject = trial->test->subject;
    const GesDatum *other = ges_datum_get(subject, "compareSignature");
    if (other)
        put_equality(findings, signature, ges_portable_signature(allocator, other),
                     "signatureEquals", "signatureHashEquals");
    other = ges_datum_get(subject, "compareHandler");
    if (other)
        put_equality(findings, signature, ges_portable_signature(allocator, other), "handlerEquals",
                     "handlerHashEquals");
    other = ges_datum_get(subject, "compareMessage");
    if (other)
        put_equality(findings, message, ges_portable_message(allocator, other), "messageEquals",
                     "messageHashEquals");
    other = ges_datum_get(subject, "compareConformanceMessage");
    if (other) {
        const GesDatum *actual = ges_describe_message(&trial->describer, message);
        ges_datum_put_boolean(findings->observed, "conformanceEquals",
                              ges_datum_matches(other, actual, trial->test->max_ulps));
    }
}

static void observe_message(Findings *findings, GesValue signature, GesValue message)
{
    const GesCase *test = findings->trial->test;
    put_text(findings, "name", ges_name(signature));
    put_text(findings, "signatureId", ges_signature_id(signature));
    put_text(findings, "messageSignatureId", ges_signature_id(message));
    ges_datum_put_boolean(findings->observed, "matches",
                          ges_equal(signature, ges_message_signature(message)));
    ges_datum_put_integer(findings->observed, "argumentCount", ges_length(message));
    observe_comparisons(findings, signature, message);
    const GesDatum *arguments = ges_datum_get(test->subject, "createArguments");
    if (arguments) {
        GesValue created = ges_portable_bind(findings->trial->allocator, signature, arguments);
        if (is_proper(findings, created))
            put_text(findings, "createdMessageSignatureId", ges_signature_id(created));
        ges_release(created);
    }
    if (ges_datum_get(ges_datum_get(test->expectation, "message"), "json"))
        ges_datum_put(findings->observed, "json", encode(findings, message));
}

void ges_try_message_api(GesTrial *trial)
{
    Findings findings = {trial, ges_trial_new(trial, GES_DATUM_MAP), NULL};
    GesValue signature =
        ges_portable_signature(trial->allocator, ges_datum_get(trial->test->subject, "signature"));
    GesValue message = is_proper(&findings, signature) ? make_message(&findings) : ges_nothing();
    if (!findings.error && !ges_trial_is_aborted(trial))
        observe_message(&findings, signature, message);
    compare_findings(&findings, "message");
    ges_release(message);
    ges_release(signature);
}

/* ---- Values ---- */

static void observe_value(Findings *findings, GesValue value)
{
    GesTrial *trial = findings->trial;
    GesDatum *observed = findings->observed;
    ges_datum_put(observed, "normalized", ges_describe_value(&trial->describer, value));
    ges_datum_put_boolean(observed, "isNumeric", ges_is_numeric(value));
    ges_datum_put_boolean(observed, "hasValue", ges_has_value(value));
    ges_datum_put_boolean(observed, "isNothing", ges_kind(value) == GES_NOTHING);
    ges_datum_put_boolean(observed, "hasUnit", ges_unit(value) != GES_UNIT_NONE);
    ges_datum_put_boolean(observed, "asBoolean", ges_as_boolean(value));
    ges_datum_put_integer(observed, "length", ges_length(value));
    if (ges_kind(value) == GES_RECORD)
        put_text(findings, "customTypeName", ges_name(value));
    const GesDatum *other = ges_datum_get(trial->test->subject, "equalTo");
    if (other)
        put_equality(findings, value, ges_portable_value(trial->allocator, other), "equal",
                     "equalHash");
    other = ges_datum_get(trial->test->subject, "notEqualTo");
    if (other) {
        GesValue unlike = ges_portable_value(trial->allocator, other);
        if (is_proper(findings, unlike))
            ges_datum_put_boolean(observed, "notEqual", !ges_equal(value, unlike));
        ges_release(unlike);
    }
}

/* The source arrays are overwritten after every construction, whether the case asks or not. */
void ges_try_value_api(GesTrial *trial)
{
    Findings findings = {trial, ges_trial_new(trial, GES_DATUM_MAP), NULL};
    GesValue value =
        ges_portable_value(trial->allocator, ges_datum_get(trial->test->subject, "value"));
    if (is_proper(&findings, value))
        observe_value(&findings, value);
    if (findings.error)
        ges_trial_abort(trial, GES_OUTCOME_UNHANDLED, "a value cannot be made: %s", findings.error);
    else
        compare_findings(&findings, "value");
    ges_release(value);
}

/* ---- External types ---- */

void ges_try_external_type_api(GesTrial *trial)
{
    const GesDatum *names = ges_datum_get(trial->test->subject, "typeNames");
    size_t count = ges_datum_count(names);
    GesExternalType *types = GES_ARENA_NEW(&trial->scratch, GesExternalType, count + 1);
    const GesExternalType **catalog =
        GES_ARENA_NEW(&trial->scratch, const GesExternalType *, count + 1);
    if (!types || !catalog)
        return;
    for (size_t i = 0; i < count; i++) {
        types[i].name = ges_datum_at(names, i)->text;
        catalog[i] = &types[i];
    }
    Findings findings = {trial, ges_trial_new(trial, GES_DATUM_MAP),
                         ges_external_types_error(catalog, count)};
    ges_datum_put_integer(findings.observed, "typeCount", (int64_t)count);
    compare_findings(&findings, "externalType");
}
