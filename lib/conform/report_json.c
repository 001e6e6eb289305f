/* The canonical result, the cross-language result, and the measurement evidence. */
#include "conform/digest.h"
#include "conform/report.h"

#include <stdlib.h>
#include <string.h>

enum { SCHEMA_VERSION = 1 };

void ges_json_datum(GesJsonWriter *writer, const GesDatum *datum)
{
    switch (datum ? datum->kind : GES_DATUM_NULL) {
    case GES_DATUM_NULL: ges_json_null(writer); return;
    case GES_DATUM_BOOLEAN:
    case GES_DATUM_NUMBER: ges_json_token(writer, datum->text, datum->size); return;
    case GES_DATUM_TEXT:
    case GES_DATUM_BINARY64: ges_json_string(writer, datum->text, datum->size); return;
    case GES_DATUM_LIST:
    case GES_DATUM_MAP: break;
    }
    bool is_map = datum->kind == GES_DATUM_MAP;
    (is_map ? ges_json_begin_object : ges_json_begin_array)(writer);
    for (size_t i = 0; i < datum->count; i++) {
        if (is_map)
            ges_json_key(writer, datum->entries[i].key);
        ges_json_datum(writer, datum->entries[i].value);
    }
    (is_map ? ges_json_end_object : ges_json_end_array)(writer);
}

static void datum_member(GesJsonWriter *writer, const char *key, const GesDatum *datum)
{
    ges_json_key(writer, key);
    ges_json_datum(writer, datum);
}

static void capabilities_member(GesJsonWriter *writer, const char *key,
                                GesCapabilities capabilities)
{
    ges_json_key(writer, key);
    ges_json_begin_array(writer);
    for (unsigned bit = 0; ges_capability_names[bit]; bit++) {
        if (capabilities & (1U << bit))
            ges_json_text(writer, ges_capability_names[bit]);
    }
    ges_json_end_array(writer);
}

static void begin_member(GesJsonWriter *writer, const char *key)
{
    ges_json_key(writer, key);
    ges_json_begin_object(writer);
}

static void kind_members(GesJsonWriter *writer, const GesCase *test)
{
    ges_json_text_member(writer, "kind",
                         test->kind < GES_CASE_KIND_COUNT ? ges_case_kind_names[test->kind] : NULL);
    ges_json_text_member(writer, "level", test->level);
}

static void outcome_members(GesJsonWriter *writer, GesOutcome outcome)
{
    ges_json_text_member(writer, "status", ges_verdict_names[ges_outcome_verdict(outcome)]);
    ges_json_text_member(writer, "code", ges_outcome_codes[outcome]);
}

static GesJsonWriter begin_document(GesBuffer *out)
{
    GesOutput output = ges_buffer_output(out);
    GesJsonWriter writer = ges_json_writer(&output, GES_JSON_PRETTY);
    ges_json_begin_object(&writer);
    ges_json_integer_member(&writer, "schemaVersion", SCHEMA_VERSION);
    return writer;
}

static void begin_cases(GesJsonWriter *writer)
{
    ges_json_key(writer, "cases");
    ges_json_begin_array(writer);
}

static void end_cases_and_document(GesJsonWriter *writer)
{
    ges_json_end_array(writer);
    ges_json_end_object(writer);
    ges_json_end_line(writer);
}

/* ---- The canonical result ---- */

void ges_json_case_result(GesJsonWriter *writer, const GesCaseResult *result)
{
    const GesCase *test = result->test;
    ges_json_begin_object(writer);
    ges_json_text_member(writer, "id", test->full_id);
    ges_json_text_member(writer, "suiteId", test->suite->id);
    ges_json_text_member(writer, "caseId", test->id);
    ges_json_text_member(writer, "title", test->title);
    kind_members(writer, test);
    datum_member(writer, "categories", test->categories);
    datum_member(writer, "tags", test->tags);
    outcome_members(writer, result->outcome);
    capabilities_member(writer, "missingCapabilities", result->missing);
    datum_member(writer, "mismatches", result->mismatches);
    datum_member(writer, "diagnostics", result->diagnostics);
    datum_member(writer, "runtimeLimits", result->runtime_limits);
    datum_member(writer, "actualAssembler", result->assembler);
    datum_member(writer, "performance", result->performance);
    if (result->details)
        datum_member(writer, "technicalDetails", result->details);
    ges_json_end_object(writer);
}

static void identity_member(GesJsonWriter *writer, const char *key, const char *id,
                            const char *version)
{
    begin_member(writer, key);
    ges_json_text_member(writer, "id", id);
    ges_json_text_member(writer, "version", version);
    ges_json_end_object(writer);
}

void ges_report_json(const GesRunReport *report, GesBuffer *out)
{
    const GesEnvironment *environment = &report->environment;
    GesJsonWriter writer = begin_document(out);
    identity_member(&writer, "runner", environment->runner_id, environment->runner_version);
    identity_member(&writer, "implementation", environment->implementation_id,
                    environment->implementation_version);
    capabilities_member(&writer, "capabilities", environment->capabilities);
    ges_json_text_member(&writer, "performanceProfile", environment->profile);
    ges_json_text_member(&writer, "status", ges_verdict_names[report->verdict]);
    begin_member(&writer, "summary");
    ges_json_integer_member(&writer, "total", (int64_t)report->result_count);
    for (size_t verdict = 0; verdict < GES_VERDICT_COUNT; verdict++)
        ges_json_integer_member(&writer, ges_verdict_names[verdict],
                                (int64_t)report->counts[verdict]);
    ges_json_end_object(&writer);
    begin_cases(&writer);
    for (size_t i = 0; i < report->result_count; i++)
        ges_json_case_result(&writer, &report->results[i]);
    end_cases_and_document(&writer);
}

void ges_report_evidence(const GesRunReport *report, GesBuffer *out)
{
    GesJsonWriter writer = begin_document(out);
    ges_json_text_member(&writer, "performanceProfile", report->environment.profile);
    begin_cases(&writer);
    for (size_t i = 0; i < report->result_count; i++) {
        const GesCaseResult *result = &report->results[i];
        if (!result->evidence)
            continue;
        ges_json_begin_object(&writer);
        ges_json_text_member(&writer, "id", result->test->full_id);
        datum_member(&writer, "measurementEvidence", result->evidence);
        ges_json_end_object(&writer);
    }
    end_cases_and_document(&writer);
}

/* ---- The cross-language result ---- */

/* Something to sort by its ID. */
typedef struct Named {
    const char *id;
    const void *thing;
} Named;

typedef struct Corpus {
    Named *suites, *cases, *results;
    size_t suite_count, case_count;
} Corpus;

static int by_id(const void *left, const void *right)
{
    return strcmp(((const Named *)left)->id, ((const Named *)right)->id);
}

static bool sort_distinct(Named *items, size_t count)
{
    qsort(items, count, sizeof *items, by_id);
    for (size_t i = 1; i < count; i++) {
        if (by_id(&items[i - 1], &items[i]) == 0)
            return false;
    }
    return true;
}

static bool sort_corpus(Corpus *corpus, const GesRunReport *report, const GesSuite *const *suites)
{
    size_t used = 0;
    for (size_t i = 0; i < corpus->suite_count; i++) {
        corpus->suites[i] = (Named){suites[i]->id, suites[i]};
        for (size_t k = 0; k < suites[i]->case_count; k++, used++) {
            corpus->cases[used] = (Named){suites[i]->cases[k].full_id, &suites[i]->cases[k]};
            corpus->results[used] =
                (Named){report->results[used].test->full_id, &report->results[used]};
        }
    }
    return sort_distinct(corpus->suites, corpus->suite_count) &&
           sort_distinct(corpus->cases, used) && sort_distinct(corpus->results, used);
}

static bool results_fit(const Corpus *corpus)
{
    for (size_t i = 0; i < corpus->case_count; i++) {
        const GesCase *test = corpus->cases[i].thing;
        const GesCase *run = ((const GesCaseResult *)corpus->results[i].thing)->test;
        if (!ges_case_is_same(test, run) || test->core != run->core ||
            test->optional != run->optional)
            return false;
    }
    return true;
}

static void hash_number(SHA2_CTX *context, size_t number)
{
    const uint8_t bytes[] = {(uint8_t)number, (uint8_t)(number >> 8U), (uint8_t)(number >> 16U),
                             (uint8_t)(number >> 24U)};
    SHA256Update(context, bytes, sizeof bytes);
}

static void hash_sized(SHA2_CTX *context, const char *bytes, size_t size)
{
    hash_number(context, size);
    SHA256Update(context, (const uint8_t *)bytes, size);
}

static GesDigest fingerprint(const Corpus *corpus)
{
    static const uint8_t domain[] = "GES-CONFORMANCE-CORPUS-V1";
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, domain, sizeof domain);
    hash_number(&context, corpus->suite_count);
    for (size_t i = 0; i < corpus->suite_count; i++) {
        const GesSuite *suite = corpus->suites[i].thing;
        hash_number(&context, GES_SUITE_FORMAT_VERSION);
        hash_sized(&context, suite->id, strlen(suite->id));
        hash_sized(&context, suite->bytes, suite->size);
    }
    return ges_digest_finish(&context);
}

static void write_compact(const Corpus *corpus, GesBuffer *out)
{
    GesJsonWriter writer = begin_document(out);
    begin_member(&writer, "corpus");
    ges_json_integer_member(&writer, "markdownFormatVersion", GES_SUITE_FORMAT_VERSION);
    ges_json_text_member(&writer, "sha256", fingerprint(corpus).text);
    ges_json_integer_member(&writer, "documentCount", (int64_t)corpus->suite_count);
    ges_json_integer_member(&writer, "caseCount", (int64_t)corpus->case_count);
    ges_json_end_object(&writer);
    begin_cases(&writer);
    for (size_t i = 0; i < corpus->case_count; i++) {
        const GesCaseResult *result = corpus->results[i].thing;
        ges_json_begin_object(&writer);
        ges_json_text_member(&writer, "id", result->test->full_id);
        kind_members(&writer, result->test);
        begin_member(&writer, "requires");
        capabilities_member(&writer, "core", result->test->core);
        capabilities_member(&writer, "optional", result->test->optional);
        ges_json_end_object(&writer);
        outcome_members(&writer, result->outcome);
        ges_json_end_object(&writer);
    }
    end_cases_and_document(&writer);
}

bool ges_report_compact(const GesRunReport *report, const GesSuite *const *suites, size_t count,
                        GesBuffer *out)
{
    Corpus corpus = {.suite_count = count};
    for (size_t i = 0; i < count; i++)
        corpus.case_count += suites[i]->case_count;
    if (corpus.case_count == 0 || corpus.case_count != report->result_count)
        return false;
    GesArena arena = ges_arena(out->allocator);
    corpus.suites = GES_ARENA_NEW(&arena, Named, count);
    corpus.cases = GES_ARENA_NEW(&arena, Named, corpus.case_count);
    corpus.results = GES_ARENA_NEW(&arena, Named, corpus.case_count);
    bool complete = !arena.failed && sort_corpus(&corpus, report, suites) && results_fit(&corpus);
    if (complete)
        write_compact(&corpus, out);
    out->failed = out->failed || arena.failed;
    ges_arena_drop(&arena);
    return complete;
}
