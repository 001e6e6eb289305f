/* Selects cases, checks that they can be run, and gathers their results. */
#include "conform/runner.h"

#include "conform/trial.h"

#include <stdio.h>
#include <string.h>

const char *const ges_verdict_names[] = {"passed", "failed", "skipped", "error", NULL};

const char *const ges_outcome_codes[] = {"conformance.passed",
                                         "conformance.assertion.mismatch",
                                         "conformance.compile.expectedError",
                                         "conformance.load.expectedError",
                                         "conformance.performance.regression",
                                         "conformance.runner.missingOptionalCapability",
                                         "conformance.runner.missingCoreCapability",
                                         "conformance.runner.invalidEnvironment",
                                         "conformance.runner.invalidModel",
                                         "conformance.runner.unhandledException",
                                         "conformance.runner.missingPerformanceProfile",
                                         "conformance.resource.unavailable",
                                         "conformance.resource.limitExceeded",
                                         "conformance.resource.integrityMismatch",
                                         NULL};

GesVerdict ges_outcome_verdict(GesOutcome outcome)
{
    if (outcome == GES_OUTCOME_PASSED)
        return GES_VERDICT_PASSED;
    if (outcome == GES_OUTCOME_MISSING_OPTIONAL)
        return GES_VERDICT_SKIPPED;
    return outcome < GES_OUTCOME_MISSING_OPTIONAL ? GES_VERDICT_FAILED : GES_VERDICT_ERROR;
}

GesEnvironment ges_environment_defaults(void)
{
    return (GesEnvironment){.runner_id = "ges.conformance.c",
                            .runner_version = ges_version(),
                            .implementation_id = "ges.c",
                            .implementation_version = ges_version(),
                            .capabilities = GES_CAN_ALL - GES_CAN_PERFORMANCE,
                            .limits = {.cases = 1000000,
                                       .resource_bytes = (size_t)64 * 1024 * 1024,
                                       .frames_per_step = 10000000,
                                       .observed_values = 400000,
                                       .observed_depth = 128,
                                       .mismatches = 100}};
}

/* ---- Preflight ---- */

static bool is_filled(const char *text)
{
    return text && *text != '\0';
}

static const char *environment_flaw(const GesEnvironment *environment)
{
    const GesRunnerLimits *limits = &environment->limits;
    if (!is_filled(environment->runner_id) || !is_filled(environment->runner_version) ||
        !is_filled(environment->implementation_id) ||
        !is_filled(environment->implementation_version))
        return "the runner and the implementation each need an ID and a version";
    if (environment->capabilities > GES_CAN_ALL)
        return "a capability is unknown";
    if (!limits->resource_bytes || !limits->frames_per_step || !limits->observed_values ||
        !limits->observed_depth || !limits->mismatches)
        return "each of the runner's limits must be positive";
    if ((environment->capabilities & GES_CAN_PERFORMANCE) &&
        (!environment->provider.measure || !environment->profile ||
         !ges_suite_is_id(environment->profile)))
        return "the performance capability needs a provider and the ID of a profile";
    return NULL;
}

static bool actions_are_sound(const GesCase *test, GesActions actions)
{
    for (size_t i = 0; i < actions.count; i++) {
        const GesAction *action = &actions.items[i];
        size_t targets =
            action->kind <= GES_ACTION_DETACH ? test->program_count : test->handler_count;
        if (action->kind >= GES_ACTION_KIND_COUNT || !action->path || action->microseconds < 0 ||
            (action->kind != GES_ACTION_ADVANCE && action->target >= targets))
            return false;
    }
    return true;
}

static bool has_what_its_kind_needs(const GesCase *test)
{
    switch (test->kind) {
    case GES_CASE_SCRIPT_API: return test->program_count + test->handler_count > 0;
    case GES_CASE_MESSAGE_API:
    case GES_CASE_VALUE_API:
    case GES_CASE_EXTERNAL_TYPE_API: return test->subject != NULL;
    case GES_CASE_BYTECODE_SNAPSHOT: return test->program_count == 1 && test->assembler;
    case GES_CASE_PROGRAM_BINARY: return test->fixture.resource_id && test->fixture.sha256;
    case GES_CASE_PERFORMANCE: return test->program_count > 0 && test->workload.iterations > 0;
    default: return test->kind < GES_CASE_KIND_COUNT && test->program_count > 0;
    }
}

/* The parser makes no other kind of case, but a program may. */
static bool is_sound(const GesCase *test)
{
    bool sound = test->id && ges_suite_is_id(test->id) && ges_suite_is_id(test->suite->id) &&
                 test->expectation && test->host_count > 0 &&
                 (test->core | test->optional) <= GES_CAN_ALL && has_what_its_kind_needs(test);
    for (size_t i = 0; sound && i < test->handler_count; i++)
        sound =
            test->handlers[i].subscription && actions_are_sound(test, test->handlers[i].actions);
    for (size_t i = 0; sound && i < test->step_count; i++) {
        const GesCaseStep *step = &test->steps[i];
        bool framed = step->pump == GES_PUMP_FRAMES || step->pump == GES_PUMP_FRAME;
        sound = step->id && step->input && step->expectation && step->pump <= GES_PUMP_FRAME &&
                framed == (step->budget > 0) && actions_are_sound(test, step->actions);
    }
    return sound;
}

static GesStatus refuse(const GesReporter *reporter, GesOutcome outcome, const char *problem,
                        const char *id)
{
    char message[256];
    (void)snprintf(message, sizeof message, "%s%s", problem, id);
    GesDiagnostic diagnostic = {
        .phase = GES_PHASE_VALIDATE, .code = ges_outcome_codes[outcome], .message = message};
    if (reporter)
        reporter->report(reporter->user, &diagnostic);
    return GES_FAILED;
}

/* A full ID has a slash and a suite's has none, so one search serves for both. */
static const char *repeated_id(GesArena *arena, const GesSuite *const *suites, size_t count,
                               size_t total)
{
    GesDatumEntry *ids = GES_ARENA_NEW(arena, GesDatumEntry, count + total + 1);
    size_t used = 0;
    for (size_t i = 0; ids && i < count; i++) {
        ids[used++].key = suites[i]->id;
        for (size_t k = 0; k < suites[i]->case_count; k++)
            ids[used++].key = suites[i]->cases[k].full_id;
    }
    size_t index = ges_datum_repeated_key(arena, ids, used);
    return index < used ? ids[index].key : NULL;
}

bool ges_conform_selects(const char *const *only, const GesCase *test)
{
    if (!only)
        return true;
    for (; *only; only++) {
        if (strcmp(*only, test->full_id) == 0 || strcmp(*only, test->suite->id) == 0)
            return true;
    }
    return false;
}

static const char *unknown_id(const GesRunReport *report, const char *const *only)
{
    for (; only && *only; only++) {
        const char *const one[] = {*only, NULL};
        size_t i = 0;
        while (i < report->result_count && !ges_conform_selects(one, report->results[i].test))
            i++;
        if (i == report->result_count)
            return *only;
    }
    return NULL;
}

static GesStatus select_cases(const GesSuite *const *suites, size_t count, const char *const *only,
                              const GesReporter *reporter, GesRunReport *report)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += suites[i]->case_count;
    if (total > report->environment.limits.cases)
        return refuse(reporter, GES_OUTCOME_INVALID_ENVIRONMENT,
                      "more cases than the runner's limit", "");
    const char *id = repeated_id(&report->arena, suites, count, total);
    if (id)
        return refuse(reporter, GES_OUTCOME_INVALID_MODEL, "two suites or cases have the ID ", id);
    report->results = GES_ARENA_NEW(&report->arena, GesCaseResult, total + 1);
    if (report->arena.failed)
        return GES_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < suites[i]->case_count; k++) {
            if (ges_conform_selects(only, &suites[i]->cases[k]))
                report->results[report->result_count++].test = &suites[i]->cases[k];
        }
    }
    id = unknown_id(report, only);
    return id ? refuse(reporter, GES_OUTCOME_INVALID_MODEL, "no case or suite has the ID ", id)
              : GES_OK;
}

/* Settles the cases that cannot be run. The others stay as passed. */
static void preflight(GesRunReport *report, GesCaseResult *result)
{
    const GesCase *test = result->test;
    GesCapabilities absent = ~report->environment.capabilities;
    const char *flaw = environment_flaw(&report->environment);
    result->mismatches = ges_datum_new(&report->arena, GES_DATUM_LIST);
    result->diagnostics = ges_datum_new(&report->arena, GES_DATUM_LIST);
    result->runtime_limits = ges_datum_new(&report->arena, GES_DATUM_LIST);
    result->details = ges_datum_text(&report->arena, flaw);
    if (flaw) {
        result->outcome = GES_OUTCOME_INVALID_ENVIRONMENT;
    } else if (!is_sound(test)) {
        result->outcome = GES_OUTCOME_INVALID_MODEL;
    } else if (test->core & absent) {
        result->outcome = GES_OUTCOME_MISSING_CORE;
        result->missing = test->core & absent;
    } else if (test->optional & absent) {
        result->outcome = GES_OUTCOME_MISSING_OPTIONAL;
        result->missing = test->optional & absent;
    }
}

/* ---- Running ---- */

static void execute(GesRunReport *report, GesCaseResult *result)
{
    static void (*const kinds[GES_CASE_KIND_COUNT])(GesTrial *) = {
        [GES_CASE_SCRIPT_API] = ges_try_script_api,
        [GES_CASE_COMPILE_ERROR] = ges_try_compile_error,
        [GES_CASE_LOAD_ERROR] = ges_try_load_error,
        [GES_CASE_MESSAGE_API] = ges_try_message_api,
        [GES_CASE_VALUE_API] = ges_try_value_api,
        [GES_CASE_EXTERNAL_TYPE_API] = ges_try_external_type_api,
        [GES_CASE_COMPILE_METADATA] = ges_try_compile_metadata,
        [GES_CASE_BYTECODE] = ges_try_bytecode,
        [GES_CASE_BYTECODE_SNAPSHOT] = ges_try_bytecode_snapshot,
        [GES_CASE_PROGRAM_BINARY] = ges_try_program_binary,
        [GES_CASE_PERFORMANCE] = ges_try_performance};
    const GesDelegate *delegate = &report->environment.delegate;
    if (delegate->run && delegate->run(delegate->user, &report->arena, result))
        return;
    GesTrial trial;
    if (ges_trial_open(&trial, &report->environment, &report->arena, result))
        kinds[result->test->kind](&trial);
    ges_trial_close(&trial);
}

static GesVerdict aggregate(const size_t counts[GES_VERDICT_COUNT])
{
    if (counts[GES_VERDICT_ERROR] > 0)
        return GES_VERDICT_ERROR;
    if (counts[GES_VERDICT_FAILED] > 0)
        return GES_VERDICT_FAILED;
    bool only_skips = counts[GES_VERDICT_SKIPPED] > 0 && counts[GES_VERDICT_PASSED] == 0;
    return only_skips ? GES_VERDICT_SKIPPED : GES_VERDICT_PASSED;
}

GesStatus ges_conform_run_corpus(const GesSuite *const *suites, size_t count,
                                 const char *const *only, const GesEnvironment *environment,
                                 const GesReporter *reporter, GesRunReport *report)
{
    *report =
        (GesRunReport){.arena = ges_arena(environment->allocator), .environment = *environment};
    GesStatus status = select_cases(suites, count, only, reporter, report);
    if (status != GES_OK)
        return status;
    for (size_t i = 0; i < report->result_count; i++)
        preflight(report, &report->results[i]);
    for (size_t i = 0; i < report->result_count && !report->arena.failed; i++) {
        GesCaseResult *result = &report->results[i];
        if (result->outcome == GES_OUTCOME_PASSED)
            execute(report, result);
        report->counts[ges_outcome_verdict(result->outcome)]++;
        if (environment->sink.completed && !report->arena.failed)
            environment->sink.completed(environment->sink.user, result);
    }
    report->verdict = aggregate(report->counts);
    return report->arena.failed ? GES_NO_MEMORY : GES_OK;
}

GesStatus ges_conform_run_document(const GesSuite *suite, const GesEnvironment *environment,
                                   const GesReporter *reporter, GesRunReport *report)
{
    return ges_conform_run_corpus(&suite, 1, NULL, environment, reporter, report);
}

GesStatus ges_conform_run_case(const GesSuite *suite, const char *full_id,
                               const GesEnvironment *environment, const GesReporter *reporter,
                               GesRunReport *report)
{
    const char *const only[] = {full_id, NULL};
    return ges_conform_run_corpus(&suite, 1, only, environment, reporter, report);
}

void ges_run_report_drop(GesRunReport *report)
{
    ges_arena_drop(&report->arena);
}
