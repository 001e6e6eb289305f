/* What a worker tells its parent: the canonical result of one case, the hash of the document
 * that it parsed, where in that document each mismatch lies, and any measurement evidence. */
#include "conform/digest.h"
#include "conform/reading.h"
#include "conform/report.h"
#include "conform/worker.h"
#include "support/memory.h"
#include "json/reader.h"

#include <string.h>

static void write_reply(const GesCaseResult *result, GesBuffer *reply)
{
    const GesSuite *suite = result->test->suite;
    GesOutput output = ges_buffer_output(reply);
    GesJsonWriter writer = ges_json_writer(&output, GES_JSON_COMPACT);
    ges_json_begin_object(&writer);
    ges_json_text_member(&writer, "document", ges_digest_of(suite->bytes, suite->size).text);
    ges_json_key(&writer, "result");
    ges_json_case_result(&writer, result);
    ges_json_key(&writer, "places");
    ges_json_begin_array(&writer);
    for (size_t i = 0; i < ges_datum_count(result->mismatches); i++)
        ges_json_integer(&writer, (int64_t)ges_datum_at(result->mismatches, i)->range.offset);
    ges_json_end_array(&writer);
    ges_json_key(&writer, "evidence");
    ges_json_datum(&writer, result->evidence);
    ges_json_end_object(&writer);
}

void ges_worker_answer(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    GesEnvironment own = *environment;
    own.delegate = (GesDelegate){0};
    own.sink = (GesResultSink){0};
    GesSuiteLimits limits = ges_suite_default_limits();
    GesSuiteError error;
    GesSuite *suite = NULL;
    if (ges_suite_parse(own.allocator, test->suite->bytes, test->suite->size, &limits, &error,
                        &suite) != GES_OK)
        return;
    GesRunReport report;
    if (ges_conform_run_case(suite, test->full_id, &own, NULL, &report) == GES_OK)
        write_reply(&report.results[0], reply);
    ges_run_report_drop(&report);
    ges_suite_release(suite);
}

/* Null, and a fraction, which no result has, become absent. */
static GesDatum *datum_of(GesArena *arena, json_t *json)
{
    if (json_is_string(json))
        return ges_datum_bytes(arena, json_string_value(json), json_string_length(json));
    if (json_is_integer(json))
        return ges_datum_integer(arena, json_integer_value(json));
    if (json_is_boolean(json))
        return ges_datum_boolean(arena, json_is_true(json));
    if (!json_is_array(json) && !json_is_object(json))
        return NULL;
    GesDatum *datum = ges_datum_new(arena, json_is_array(json) ? GES_DATUM_LIST : GES_DATUM_MAP);
    for (size_t i = 0; i < json_array_size(json); i++)
        ges_datum_put(datum, NULL, datum_of(arena, json_array_get(json, i)));
    for (void *member = json_object_iter(json); member;
         member = json_object_iter_next(json, member)) {
        const char *key = ges_arena_text(arena, json_object_iter_key(member),
                                         strlen(json_object_iter_key(member)));
        json_t *value = json_object_iter_value(member);
        if (key)
            ges_datum_put(datum, key,
                          json_is_null(value) ? ges_datum_new(arena, GES_DATUM_NULL)
                                              : datum_of(arena, value));
    }
    return datum;
}

/* What `map` has under `key`, if it is of that kind. */
static GesDatum *get(const GesDatum *map, const char *key, GesDatumKind kind)
{
    GesDatum *datum = ges_datum_get(map, key);
    return datum && datum->kind == kind ? datum : NULL;
}

static bool place_mismatches(const GesCaseResult *result, const GesDatum *places)
{
    for (size_t i = 0; i < result->mismatches->count; i++) {
        GesDatum *mismatch = ges_datum_at(result->mismatches, i);
        const GesDatum *place = ges_datum_at(places, i);
        if (!get(mismatch, "path", GES_DATUM_TEXT) || !get(mismatch, "code", GES_DATUM_TEXT) ||
            !place ||
            (uint64_t)place->integer - result->test->range.offset > result->test->range.size)
            return false;
        mismatch->range.offset = (size_t)place->integer;
    }
    return true;
}

static bool has_whole_metrics(const GesDatum *performance)
{
    static const char *const keys[] = {"measured", "reference", "allowed", "unit", "passed"};
    const GesDatum *metrics = get(performance, "metrics", GES_DATUM_MAP);
    for (size_t i = 0; i < ges_datum_count(metrics) * GES_COUNT_OF(keys); i++) {
        if (!ges_datum_get_text(ges_datum_at(metrics, i / GES_COUNT_OF(keys)),
                                keys[i % GES_COUNT_OF(keys)]))
            return false;
    }
    return metrics != NULL;
}

static bool is_about(const GesDatum *reply, const GesCase *test)
{
    const GesDatum *answer = ges_datum_get(reply, "result");
    return ges_datum_says(reply, "document",
                          ges_digest_of(test->suite->bytes, test->suite->size).text) &&
           ges_datum_says(answer, "id", test->full_id) &&
           ges_datum_says(answer, "title", test->title) &&
           ges_datum_says(answer, "kind", ges_case_kind_names[test->kind]) &&
           ges_datum_says(answer, "level", test->level);
}

/* The parent has already found that the case can run, so a worker cannot skip it. */
static bool is_consistent(const GesCaseResult *result, const GesDatum *answer)
{
    GesVerdict verdict = ges_outcome_verdict(result->outcome);
    return result->mismatches && result->diagnostics && result->runtime_limits &&
           ges_datum_says(answer, "status", ges_verdict_names[verdict]) &&
           verdict != GES_VERDICT_SKIPPED &&
           (verdict != GES_VERDICT_PASSED || result->mismatches->count == 0) &&
           (!result->performance || has_whole_metrics(result->performance));
}

bool ges_worker_accept(const GesBuffer *reply, GesArena *arena, GesCaseResult *result)
{
    GesJsonReader reader = {0};
    json_t *json = reply->size > 0 && !reply->failed
                       ? ges_json_parse(&reader, reply->bytes, reply->size)
                       : NULL;
    const GesDatum *root = datum_of(arena, json);
    json_decref(json);
    const GesDatum *answer = ges_datum_get(root, "result");
    const char *code = ges_datum_get_text(answer, "code");
    int outcome = code ? ges_word_index(ges_outcome_codes, code) : -1;
    if (outcome < 0 || !is_about(root, result->test))
        return false;
    GesCaseResult read = {.test = result->test,
                          .outcome = (GesOutcome)outcome,
                          .mismatches = get(answer, "mismatches", GES_DATUM_LIST),
                          .diagnostics = get(answer, "diagnostics", GES_DATUM_LIST),
                          .runtime_limits = get(answer, "runtimeLimits", GES_DATUM_LIST),
                          .assembler = get(answer, "actualAssembler", GES_DATUM_TEXT),
                          .performance = get(answer, "performance", GES_DATUM_MAP),
                          .evidence = get(root, "evidence", GES_DATUM_MAP),
                          .details = get(answer, "technicalDetails", GES_DATUM_TEXT)};
    if (!is_consistent(&read, answer) || !place_mismatches(&read, ges_datum_get(root, "places")))
        return false;
    *result = read;
    return true;
}
