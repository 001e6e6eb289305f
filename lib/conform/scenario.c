/* Runs a case's startup and steps, records each channel, and compares it. */
#include "conform/compare.h"
#include "conform/stage.h"

#include <string.h>

typedef struct Scenario {
    GesTrial *trial;
    GesStage stage;
    /* What has been observed since the last comparison. Without a trace to expect, none is kept. */
    GesDatum *local, *outbound, *limits, *diagnostics, *trace;
} Scenario;

/* ---- Recording ---- */

static GesDatum *describe(Scenario *scenario, GesValue message)
{
    return ges_describe_message(&scenario->trial->describer, message);
}

static GesDatum *trace(Scenario *scenario, const char *name, const char *key, GesDatum *subject)
{
    GesDatum *event = subject ? ges_datum_put_new(scenario->trace, NULL, GES_DATUM_MAP) : NULL;
    ges_datum_put_text(event, "event", name);
    ges_datum_put(event, key, subject);
    return event;
}

static GesDatum *record_local(Scenario *scenario, const char *name, GesValue message)
{
    return trace(scenario, name, "message",
                 ges_datum_put(scenario->local, NULL, describe(scenario, message)));
}

static void on_emit(void *user, GesValue message, bool accepted)
{
    ges_datum_put_boolean(record_local(user, "emit", message), "accepted", accepted);
}

static void on_publish(void *user, GesValue message, GesPublishResult result)
{
    GesDatum *flags =
        ges_datum_put_new(record_local(user, "publish", message), "result", GES_DATUM_MAP);
    ges_datum_put_boolean(flags, "localAccepted", result.local_accepted);
    ges_datum_put_boolean(flags, "outboundAttempted", result.outbound_attempted);
    ges_datum_put_boolean(flags, "outboundAccepted", result.outbound_accepted);
    ges_datum_put_boolean(flags, "anyAccepted",
                          result.local_accepted || result.outbound_accepted ||
                              result.outbound_deferred);
}

static void on_outbound(void *user, GesValue message)
{
    Scenario *scenario = user;
    ges_datum_put(scenario->outbound, NULL, describe(scenario, message));
}

static void record_dispatch(Scenario *scenario, const char *name, GesValue message,
                            const char *signature)
{
    if (scenario->trace)
        ges_datum_put_text(trace(scenario, name, "message", describe(scenario, message)),
                           "signatureId", signature);
}

static void on_dispatch_started(void *user, GesValue message, const char *signature)
{
    record_dispatch(user, "dispatchStarted", message, signature);
}

static void on_dispatch_completed(void *user, GesValue message, const char *signature)
{
    record_dispatch(user, "dispatchCompleted", message, signature);
}

static void on_limit(void *user, const GesLimitEvent *event)
{
    Scenario *scenario = user;
    GesDatum *limit =
        ges_datum_put(scenario->limits, NULL, ges_describer_open(&scenario->trial->describer));
    ges_datum_put_text(limit, "name", event->name);
    ges_datum_put_text(limit, "detail", event->detail ? event->detail : "");
    ges_datum_put_integer(limit, "limit", event->limit);
    ges_datum_put_copy(scenario->trial->result->runtime_limits, NULL, limit);
    trace(scenario, "runtimeLimit", "runtimeLimit", limit);
}

static void on_error(void *user, const GesDiagnostic *diagnostic)
{
    Scenario *scenario = user;
    if (!ges_describer_open(&scenario->trial->describer))
        return;
    GesDatum *datum = ges_describe_diagnostic(&scenario->trial->scratch, diagnostic);
    ges_datum_put_copy(scenario->trial->result->diagnostics, NULL, datum);
    trace(scenario, "diagnostic", "diagnostic", ges_datum_put(scenario->diagnostics, NULL, datum));
}

/* Actions run while no step has been entered, so their paths start at the host. */
static void on_action(void *user, const GesAction *action, bool result, const GesDatum *diagnostics)
{
    GesTrial *trial = ((Scenario *)user)->trial;
    GesPathMark mark =
        ges_trial_enter(trial, action->path + 1, &(GesDatum){.range = action->range});
    for (size_t i = 0; i < ges_datum_count(diagnostics); i++)
        ges_datum_put_copy(trial->result->diagnostics, NULL, ges_datum_at(diagnostics, i));
    if (action->expected_result)
        ges_trial_compare(trial, "expectResult", action->expected_result,
                          ges_datum_boolean(&trial->scratch, result));
    else if (action->expected_error)
        ges_trial_compare_error(trial, "expectError", action->expected_error, diagnostics,
                                GES_OUTCOME_MISMATCH);
    else
        ges_trial_compare(trial, "expectError", NULL, ges_datum_at(diagnostics, 0));
    ges_trial_leave(trial, mark);
}

static void start_recording(Scenario *scenario, const GesDatum *expected)
{
    GesTrial *trial = scenario->trial;
    scenario->local = ges_trial_new(trial, GES_DATUM_LIST);
    scenario->outbound = ges_trial_new(trial, GES_DATUM_LIST);
    scenario->limits = ges_trial_new(trial, GES_DATUM_LIST);
    scenario->diagnostics = ges_trial_new(trial, GES_DATUM_LIST);
    scenario->trace =
        ges_datum_get(expected, "trace") ? ges_trial_new(trial, GES_DATUM_LIST) : NULL;
}

/* ---- Comparing ---- */

/* The first observation from `start` on that `pattern` matches, or their count. */
static size_t find_limit(const GesDatum *observed, size_t start, const GesDatum *pattern)
{
    while (start < ges_datum_count(observed) &&
           !ges_datum_matches(pattern, ges_datum_at(observed, start), 0))
        start++;
    return start;
}

/* What is included must occur in that order. What is excluded must not occur. */
static void compare_limit_list(GesTrial *trial, const GesDatum *expected, const char *key,
                               const GesDatum *observed)
{
    const GesDatum *patterns = ges_datum_get(expected, key);
    bool wanted = strcmp(key, "include") == 0;
    GesPathMark list_mark = ges_trial_enter(trial, key, patterns);
    size_t start = 0;
    for (size_t i = 0; i < ges_datum_count(patterns); i++) {
        const GesDatum *pattern = ges_datum_at(patterns, i);
        size_t index = find_limit(observed, start, pattern);
        const GesDatum *found = ges_datum_at(observed, index);
        GesPathMark mark = ges_trial_enter_index(trial, i, pattern);
        if (wanted && found)
            start = index + 1;
        else if (wanted)
            ges_trial_mismatch(trial, GES_OUTCOME_MISMATCH, pattern, ges_datum_at(observed, start));
        else if (found)
            ges_trial_mismatch(trial, GES_OUTCOME_MISMATCH, NULL, found);
        ges_trial_leave(trial, mark);
    }
    ges_trial_leave(trial, list_mark);
}

static const char *start_of(const GesStage *stage, size_t program)
{
    GesRunResult result;
    if (stage->instances[program] == 0)
        return NULL;
    if (!ges_host_start_result(stage->host, stage->instances[program], &result))
        return "pending";
    if (result.state == GES_RUN_ERROR)
        return "runtimeError";
    return result.state == GES_RUN_LIMIT_REACHED ? "runtimeLimitReached" : "ready";
}

static void compare_lifecycle(Scenario *scenario, const GesDatum *expected)
{
    GesTrial *trial = scenario->trial;
    GesHost *host = scenario->stage.host;
    GesDatum *starts = ges_trial_new(trial, GES_DATUM_MAP);
    for (size_t i = 0; i < trial->program_count; i++) {
        const char *id = i < trial->test->program_count ? trial->test->programs[i].id : "main";
        ges_datum_put_text(starts, id, start_of(&scenario->stage, i));
    }
    int64_t idle = ges_host_idle_duration(host);
    const GesDatum *microseconds = ges_datum_integer(&trial->scratch, idle);
    const char *duration = idle >= 0 && microseconds ? microseconds->text : "none";
    ges_trial_compare_key(trial, expected, "hostReady",
                          ges_datum_boolean(&trial->scratch, ges_host_is_ready(host)));
    ges_trial_compare_key(trial, expected, "programStarts", starts);
    ges_trial_compare_key(trial, expected, "idleDurationMicroseconds",
                          ges_datum_text(&trial->scratch, duration));
}

static void compare_channels(Scenario *scenario, const GesDatum *expected)
{
    GesTrial *trial = scenario->trial;
    const GesDatum *limits = ges_datum_get(expected, "runtimeLimits");
    ges_trial_compare_key(trial, expected, "local", scenario->local);
    ges_trial_compare_key(trial, expected, "outbound", scenario->outbound);
    GesPathMark mark = ges_trial_enter(trial, "runtimeLimits", limits);
    compare_limit_list(trial, limits, "include", scenario->limits);
    compare_limit_list(trial, limits, "exclude", scenario->limits);
    ges_trial_leave(trial, mark);
    ges_trial_compare_key(trial, expected, "diagnostics", scenario->diagnostics);
    ges_trial_compare_key(trial, expected, "trace", scenario->trace);
    compare_lifecycle(scenario, expected);
}

/* ---- Running ---- */

static bool can_go_on(Scenario *scenario)
{
    if (scenario->stage.trouble)
        ges_trial_abort(scenario->trial, GES_OUTCOME_UNHANDLED, "%s", scenario->stage.trouble);
    return !ges_trial_is_aborted(scenario->trial);
}

/* No message can be made for these, so a host is handed an error value, and must refuse it. */
static bool names_endpoint(const GesDatum *input)
{
    return ges_datum_says(input, "name", "initialization") ||
           ges_datum_says(input, "name", "undeliverable");
}

static void run_step(Scenario *scenario, const GesCaseStep *step)
{
    GesTrial *trial = scenario->trial;
    const GesDatum *expected = step->expectation;
    GesValue message = ges_portable_message(trial->allocator, step->input);
    if (ges_value_error(message) && !names_endpoint(step->input)) {
        ges_trial_abort(trial, GES_OUTCOME_UNHANDLED, "the input of step '%s' cannot be made: %s",
                        step->id, ges_value_error(message));
        return;
    }
    start_recording(scenario, expected);
    GesPumped pumped = ges_stage_step(&scenario->stage, step, message);
    ges_release(message);
    if (!can_go_on(scenario))
        return;
    GesPathMark mark = ges_trial_enter(trial, "steps", NULL);
    ges_trial_enter(trial, step->id, expected);
    ges_trial_compare_key(trial, expected, "accepted",
                          ges_datum_boolean(&trial->scratch, pumped.accepted));
    compare_channels(scenario, expected);
    ges_trial_compare_key(trial, expected, "paused",
                          ges_datum_boolean(&trial->scratch, pumped.paused));
    ges_trial_compare_key(trial, expected, "waiting",
                          ges_datum_boolean(&trial->scratch, pumped.waiting));
    ges_trial_leave(trial, mark);
}

static void run_startup(Scenario *scenario)
{
    GesTrial *trial = scenario->trial;
    const GesDatum *expected = ges_datum_get(trial->test->expectation, "initialization");
    GesReporter reporter = ges_trial_reporter(trial);
    start_recording(scenario, expected);
    if (!ges_trial_check(trial, ges_stage_populate(&scenario->stage, &reporter),
                         "loading and subscribing"))
        return;
    ges_stage_start(&scenario->stage);
    if (!can_go_on(scenario))
        return;
    GesPathMark mark = ges_trial_enter(trial, "initialization", expected);
    compare_channels(scenario, expected);
    ges_trial_leave(trial, mark);
}

static void run_host(GesTrial *trial)
{
    Scenario scenario = {.trial = trial};
    GesStageSetup setup = {.test = trial->test,
                           .catalog = &trial->catalog,
                           .programs = trial->programs,
                           .program_count = trial->program_count,
                           .frames_per_step = trial->environment->limits.frames_per_step,
                           .observer = {.emitted = on_emit,
                                        .published = on_publish,
                                        .dispatch_started = on_dispatch_started,
                                        .dispatch_completed = on_dispatch_completed,
                                        .limit_reached = on_limit,
                                        .error = on_error,
                                        .user = &scenario},
                           .outbound = on_outbound,
                           .acted = on_action};
    if (ges_trial_check(trial, ges_stage_open(&scenario.stage, &setup), "making the host"))
        run_startup(&scenario);
    for (size_t i = 0; i < trial->test->step_count && can_go_on(&scenario); i++)
        run_step(&scenario, &trial->test->steps[i]);
    ges_stage_close(&scenario.stage);
}

void ges_trial_run_scenario(GesTrial *trial)
{
    if (trial->test->host_count == 1) {
        run_host(trial);
        return;
    }
    for (size_t i = 0; i < trial->test->host_count && !ges_trial_is_aborted(trial); i++) {
        GesPathMark mark = ges_trial_enter(trial, "hosts", NULL);
        ges_trial_enter_index(trial, i, NULL);
        run_host(trial);
        ges_trial_leave(trial, mark);
    }
}

void ges_try_script_api(GesTrial *trial)
{
    if (ges_trial_compile(trial))
        ges_trial_run_scenario(trial);
}
