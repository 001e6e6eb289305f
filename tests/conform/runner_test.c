/* What the runner does with environments, models, workers and reports that no command line makes.
 */
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "budget.h"
#include "conform/report.h"
#include "conform/worker.h"
#include "support/memory.h"

#define FRONT "---\nformatVersion: 1\nsuiteId: unit\nlevel: atomic\n---\n"
#define CASE(id, kind, rest) \
    "## Test: " id "\n```yaml\ngesBlock: case\nid: " id "\nkind: " kind "\n" rest "```\n"
#define EXPECT(fields) "```yaml\ngesBlock: expect\n" fields "```\n"
#define SOURCE "```ges\non Start { emit Done(items: [1.5, 'a text that is not inline']) }\n```\n"
#define STEPS                                                                                    \
    "### Steps\n| step | receive | pump | budget |\n| --- | --- | --- | --- |\n| run | Start | " \
    "completion | |\n"
#define CATALOG(id)                                                      \
    CASE(id, "externalTypeApi", "externalTypeApi: { typeNames: [A] }\n") \
    EXPECT("externalType: { typeCount: 1 }\n")
#define MEASURED(metric)                                             \
    CASE("timed", "performance", "performance: { iterations: 1 }\n") \
    "```ges\non Start { }\n```\n" STEPS EXPECT(                      \
        "performance: { profiles: { mine: { metrics: { " metric " } } } }\n")
#define SNAPSHOT(text) CASE("dump", "bytecodeSnapshot", "") SOURCE "```gesa\n" text "\n```\n"

static const char two_cases[] = FRONT CATALOG("first") CATALOG("second");
static const char measured[] = FRONT MEASURED("speed: { reference: 2, maximum: 3, unit: ms }");

static GesSuite *parse(const char *text)
{
    GesSuiteLimits limits = ges_suite_default_limits();
    GesSuiteError error;
    GesSuite *suite = NULL;
    if (ges_suite_parse(NULL, text, strlen(text), &limits, &error, &suite) != GES_OK)
        fail_msg("%s", error.message);
    return suite;
}

static GesOutcome first_outcome(const GesSuite *suite, const GesEnvironment *environment)
{
    GesRunReport report;
    assert_int_equal(ges_conform_run_document(suite, environment, NULL, &report), GES_OK);
    GesOutcome outcome = report.results[0].outcome;
    ges_run_report_drop(&report);
    return outcome;
}

static void note_result(void *user, const GesCaseResult *result)
{
    const GesCaseResult **seen = user;
    seen[seen[0] != NULL] = result;
}

static void the_sink_hears_of_each_retained_result_in_order(void **state)
{
    (void)state;
    GesSuite *suite = parse(two_cases);
    const GesCaseResult *seen[2] = {NULL, NULL};
    GesEnvironment environment = ges_environment_defaults();
    environment.sink = (GesResultSink){note_result, (void *)seen};
    GesRunReport report;
    assert_int_equal(ges_conform_run_document(suite, &environment, NULL, &report), GES_OK);
    assert_ptr_equal(seen[0], &report.results[0]);
    assert_ptr_equal(seen[1], &report.results[1]);
    ges_run_report_drop(&report);

    seen[0] = seen[1] = NULL;
    assert_int_equal(ges_conform_run_case(suite, "unit/second", &environment, NULL, &report),
                     GES_OK);
    assert_string_equal(seen[0]->test->id, "second");
    assert_null(seen[1]);
    ges_run_report_drop(&report);
    ges_suite_release(suite);
}

static void an_incomplete_environment_is_an_error(void **state)
{
    (void)state;
    GesSuite *suite = parse(two_cases);
    GesEnvironment environments[3];
    for (size_t i = 0; i < GES_COUNT_OF(environments); i++)
        environments[i] = ges_environment_defaults();
    environments[0].runner_id = "";
    environments[1].capabilities |= GES_CAN_PERFORMANCE;
    environments[2].limits.resource_bytes = 0;
    for (size_t i = 0; i < GES_COUNT_OF(environments); i++)
        assert_int_equal(first_outcome(suite, &environments[i]), GES_OUTCOME_INVALID_ENVIRONMENT);
    ges_suite_release(suite);
}

static void a_forged_model_is_an_error(void **state)
{
    (void)state;
    GesSuite *suite = parse(FRONT CASE("run", "scriptApi", "") SOURCE STEPS);
    GesCase forged[5];
    for (size_t i = 0; i < GES_COUNT_OF(forged); i++)
        forged[i] = suite->cases[0];
    GesCaseStep step = forged[0].steps[0];
    step.actions =
        (GesActions){&(GesAction){.kind = GES_ACTION_DETACH, .target = 1, .path = "/"}, 1};
    forged[0].steps = &step;
    forged[1].kind = GES_CASE_KIND_COUNT;
    forged[2].kind = GES_CASE_VALUE_API;
    forged[3].id = "Not An ID";
    forged[4].expectation = NULL;
    GesEnvironment environment = ges_environment_defaults();
    for (size_t i = 0; i < GES_COUNT_OF(forged); i++) {
        suite->cases = &forged[i];
        assert_int_equal(first_outcome(suite, &environment), GES_OUTCOME_INVALID_MODEL);
    }
    ges_suite_release(suite);
}

static void the_limits_of_the_runner_end_a_case(void **state)
{
    (void)state;
    GesSuite *suite = parse(FRONT CASE("run", "scriptApi", "") SOURCE
                            "### Steps\n| step | receive | pump | budget |\n| --- | --- | --- | "
                            "--- |\n| run | Start | frames | 1 |\n");
    GesEnvironment environments[3];
    for (size_t i = 0; i < GES_COUNT_OF(environments); i++)
        environments[i] = ges_environment_defaults();
    assert_int_equal(first_outcome(suite, &environments[0]), GES_OUTCOME_MISMATCH);
    environments[0].limits.frames_per_step = 1;
    environments[1].limits.observed_values = 3;
    environments[2].limits.observed_depth = 1;
    for (size_t i = 0; i < GES_COUNT_OF(environments); i++)
        assert_int_equal(first_outcome(suite, &environments[i]), GES_OUTCOME_UNHANDLED);
    ges_suite_release(suite);
}

static GesResourceStatus ignore_the_limit(void *user, const char *id, size_t max_bytes,
                                          GesArena *arena, const GesDatum **bytes)
{
    (void)user, (void)max_bytes;
    *bytes = ges_datum_text(arena, id);
    return GES_RESOURCE_FOUND;
}

static void the_runner_bounds_a_resource_itself(void **state)
{
    (void)state;
    GesSuite *suite = parse(
        FRONT CASE("big", "programBinary",
                   "binaryFixture: { id: a, resourceId: abcd, relativePath: a, compilerId: c, "
                   "compilerVersion: v, programVersion: 0, "
                   "sha256: 0A00000000000000000000000000000000000000000000000000000000000000 }\n")
            EXPECT("binary: { outcome: valid }\n"));
    GesEnvironment environment = ges_environment_defaults();
    environment.resolver.resolve = ignore_the_limit;
    environment.limits.resource_bytes = 3;
    assert_int_equal(first_outcome(suite, &environment), GES_OUTCOME_RESOURCE_LIMIT);
    environment.limits.resource_bytes = 4;
    assert_int_equal(first_outcome(suite, &environment), GES_OUTCOME_RESOURCE_INTEGRITY);
    ges_suite_release(suite);
}

/* ---- Measurements ---- */

typedef struct Reading {
    double amount;
    const char *unit, *extra;
    GesOutcome outcome;
} Reading;

static const char *give_reading(void *user, const GesCase *test, const GesDatum *wanted,
                                GesDatum *metrics, GesDatum *evidence)
{
    (void)test, (void)evidence;
    const Reading *reading = user;
    GesDatum *metric = ges_datum_put_new(metrics, wanted->entries[0].key, GES_DATUM_MAP);
    ges_datum_put_binary64(metric, "measured", 0);
    ges_datum_get(metric, "measured")->real = reading->amount;
    ges_datum_put_text(metric, "unit", reading->unit);
    if (reading->extra)
        ges_datum_put(metrics, reading->extra, metric);
    return NULL;
}

static GesEnvironment measuring(Reading *reading)
{
    GesEnvironment environment = ges_environment_defaults();
    environment.capabilities = GES_CAN_ALL;
    environment.profile = "mine";
    environment.provider = (GesProvider){give_reading, reading};
    return environment;
}

static void the_bound_itself_passes_and_a_bad_measurement_is_an_error(void **state)
{
    (void)state;
    Reading readings[] = {{3, "ms", NULL, GES_OUTCOME_PASSED},
                          {0, "ms", NULL, GES_OUTCOME_PASSED},
                          {3.0000000000000004, "ms", NULL, GES_OUTCOME_REGRESSION},
                          {-1, "ms", NULL, GES_OUTCOME_INVALID_ENVIRONMENT},
                          {NAN, "ms", NULL, GES_OUTCOME_INVALID_ENVIRONMENT},
                          {INFINITY, "ms", NULL, GES_OUTCOME_INVALID_ENVIRONMENT},
                          {1, "us", NULL, GES_OUTCOME_INVALID_ENVIRONMENT},
                          {1, "ms", "other", GES_OUTCOME_INVALID_ENVIRONMENT}};
    GesSuite *suite = parse(measured);
    for (size_t i = 0; i < GES_COUNT_OF(readings); i++) {
        GesEnvironment environment = measuring(&readings[i]);
        assert_int_equal(first_outcome(suite, &environment), readings[i].outcome);
    }
    ges_suite_release(suite);
}

/* ---- Reports that do not fit their suites ---- */

static void expect_refusal(const GesRunReport *report, const GesSuite *suite, const char *code)
{
    GesBuffer out = {0};
    size_t changes = 0;
    const char *problem = ges_report_received(report, suite, &out, &changes);
    assert_non_null(problem);
    assert_string_equal(problem + strlen("conformance.received."), code);
    assert_int_equal(out.size + changes, 0);
}

static void a_received_suite_needs_a_report_that_fits(void **state)
{
    (void)state;
    static const char *const others[][2] = {
        {two_cases, "missingCase"},
        {FRONT CATALOG("timed"), "invalidReport"},
        {FRONT MEASURED("speed: { reference: 2, maximum: 3, unit: s }"), "invalidReport"},
        {FRONT MEASURED("pace: { reference: 2, maximum: 3, unit: ms }"), "invalidReport"},
        {FRONT MEASURED("speed: { reference: 2.5, maximum: 3, unit: ms }"), "staleRange"},
        {FRONT MEASURED("speed: { reference: 2, maximum: 3, unit: ms }") SNAPSHOT("newer"),
         "staleRange"}};
    GesSuite *suite =
        parse(FRONT MEASURED("speed: { reference: 2, maximum: 3, unit: ms }") SNAPSHOT("old"));
    GesEnvironment environment = measuring(&(Reading){.amount = 1, .unit = "ms"});
    GesRunReport report;
    assert_int_equal(ges_conform_run_document(suite, &environment, NULL, &report), GES_OK);
    for (size_t i = 0; i < GES_COUNT_OF(others); i++) {
        GesSuite *other = parse(others[i][0]);
        expect_refusal(&report, other, others[i][1]);
        ges_suite_release(other);
    }
    report.results[0].assembler = report.results[1].assembler;
    expect_refusal(&report, suite, "missingRange");
    report.results[0] = report.results[1];
    expect_refusal(&report, suite, "overlappingRange");
    ges_run_report_drop(&report);
    ges_suite_release(suite);
}

static bool fits_compactly(const GesRunReport *report, const char *text)
{
    GesSuite *suite = parse(text);
    GesBuffer out = {0};
    bool fits = ges_report_compact(report, &(const GesSuite *){suite}, 1, &out);
    assert_int_equal(fits, out.size > 0);
    ges_buffer_drop(&out);
    ges_suite_release(suite);
    return fits;
}

static void the_compact_result_needs_one_result_for_each_case(void **state)
{
    (void)state;
    GesSuite *suite = parse(two_cases);
    GesEnvironment environment = ges_environment_defaults();
    GesRunReport report;
    assert_int_equal(ges_conform_run_document(suite, &environment, NULL, &report), GES_OK);
    assert_true(fits_compactly(&report, FRONT CATALOG("second") CATALOG("first")));
    assert_false(fits_compactly(&report, FRONT CATALOG("first")));
    assert_false(fits_compactly(&report, FRONT CATALOG("first") CATALOG("third")));
    assert_false(fits_compactly(&report, FRONT CATALOG("first") CASE("second", "scriptApi", "")
                                             SOURCE STEPS));
    report.results[1] = report.results[0];
    assert_false(fits_compactly(&report, two_cases));
    ges_run_report_drop(&report);
    ges_suite_release(suite);
}

/* ---- Workers. Each misbehaves on the first case only. ---- */

static bool spares(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    ges_worker_answer(environment, test, reply);
    return test != test->suite->cases;
}

static void be_killed(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        (void)raise(SIGKILL);
}

static void give_up(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        _exit(3);
}

static void say_nothing(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        reply->size = 0;
}

static void stop_short(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        reply->size--;
}

static void answer_twice(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        ges_worker_answer(environment, test, reply);
}

static void answer_for_the_second(const GesEnvironment *environment, const GesCase *test,
                                  GesBuffer *reply)
{
    ges_worker_answer(environment, &test->suite->cases[1], reply);
}

static void read_another_document(const GesEnvironment *environment, const GesCase *test,
                                  GesBuffer *reply)
{
    if (test == test->suite->cases)
        test = parse(FRONT CATALOG("first"))->cases;
    ges_worker_answer(environment, test, reply);
}

static void ramble(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply)
{
    if (!spares(environment, test, reply))
        ges_buffer_printf(reply, "%100000s", "");
}

static void a_bad_worker_fails_its_own_case_and_no_other(void **state)
{
    (void)state;
    static const struct {
        GesWork *work;
        const char *details;
    } workers[] = {{be_killed, "signal 9"},
                   {give_up, "status 3"},
                   {say_nothing, "one result"},
                   {stop_short, "one result"},
                   {answer_twice, "one result"},
                   {answer_for_the_second, "one result"},
                   {read_another_document, "one result"},
                   {ramble, "too much"}};
    GesSuite *suite = parse(two_cases);
    for (size_t i = 0; i < GES_COUNT_OF(workers); i++) {
        GesEnvironment environment = ges_environment_defaults();
        GesIsolation isolation = ges_isolation_defaults(&environment);
        isolation.all = true;
        isolation.reply_bytes = 50000;
        isolation.work = workers[i].work;
        environment.delegate = ges_isolating_delegate(&isolation);
        GesRunReport report;
        assert_int_equal(ges_conform_run_document(suite, &environment, NULL, &report), GES_OK);
        assert_int_equal(report.results[0].outcome, GES_OUTCOME_UNHANDLED);
        assert_non_null(strstr(report.results[0].details->text, workers[i].details));
        assert_int_equal(report.results[1].outcome, GES_OUTCOME_PASSED);
        ges_run_report_drop(&report);
    }
    ges_suite_release(suite);
}

/* ---- Memory ---- */

static void write_every_report(const GesRunReport *report, const GesSuite *suite, GesBuffer *out)
{
    size_t changes = 0;
    ges_report_json(report, out);
    ges_report_compact(report, &suite, 1, out);
    ges_report_html(report, out);
    ges_report_tap(report, out);
    ges_report_received(report, suite, out, &changes);
}

static void parse_run_and_report(const GesAllocator *allocator, const char *text)
{
    GesSuiteLimits limits = ges_suite_default_limits();
    GesSuiteError error;
    GesSuite *suite = NULL;
    GesStatus status = ges_suite_parse(allocator, text, strlen(text), &limits, &error, &suite);
    if (status != GES_OK) {
        assert_int_equal(status, GES_NO_MEMORY);
        return;
    }
    GesEnvironment environment = ges_environment_defaults();
    environment.allocator = allocator;
    GesRunReport report;
    GesBuffer out = {.allocator = allocator};
    if (ges_conform_run_document(suite, &environment, NULL, &report) == GES_OK) {
        /* Each of these cases fails, and a lack of memory must not make one pass. */
        assert_int_equal(report.counts[GES_VERDICT_PASSED], 0);
        write_every_report(&report, suite, &out);
    }
    ges_buffer_drop(&out);
    ges_run_report_drop(&report);
    ges_suite_release(suite);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    static const char text[] =
        FRONT SNAPSHOT("old") CASE("run", "scriptApi",
                                   "nativeHandlers: [{ message: Done, parameters: [items], emit: "
                                   "[{ name: Seen, forwardArguments: true }] }]\n")
            SOURCE STEPS CASE("value", "valueApi",
                              "valueApi: { value: { type: ':Box', entries: [{ key: a, value: { "
                              "type: ':Dice', rolls: [1] } }] } }\n")
                EXPECT("value: { normalized: { type: ':Nothing' } }\n");
    for (size_t allowed = 0;; allowed++) {
        Budget budget = {.allowed = allowed};
        parse_run_and_report(&(GesAllocator){resize_within, &budget}, text);
        assert_int_equal(budget.live, 0);
        if (budget.allowed <= allowed)
            return;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sink_hears_of_each_retained_result_in_order),
        cmocka_unit_test(an_incomplete_environment_is_an_error),
        cmocka_unit_test(a_forged_model_is_an_error),
        cmocka_unit_test(the_limits_of_the_runner_end_a_case),
        cmocka_unit_test(the_runner_bounds_a_resource_itself),
        cmocka_unit_test(the_bound_itself_passes_and_a_bad_measurement_is_an_error),
        cmocka_unit_test(a_received_suite_needs_a_report_that_fits),
        cmocka_unit_test(the_compact_result_needs_one_result_for_each_case),
        cmocka_unit_test(a_bad_worker_fails_its_own_case_and_no_other),
        cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
