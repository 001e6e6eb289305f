/* Opens, aborts and closes the run of one case. */
#include "conform/trial.h"

#include <stdarg.h>
#include <stdio.h>

bool ges_trial_open(GesTrial *trial, const GesEnvironment *environment, GesArena *kept,
                    GesCaseResult *result)
{
    const GesCase *test = result->test;
    *trial = (GesTrial){.environment = environment,
                        .allocator = environment->allocator,
                        .test = test,
                        .result = result,
                        .kept = kept,
                        .scratch = ges_arena(environment->allocator),
                        .describer = {.arena = &trial->scratch,
                                      .values_left = environment->limits.observed_values,
                                      .depth_left = environment->limits.observed_depth},
                        .path = {.allocator = environment->allocator},
                        .place = {test->range.offset, 0}};
    ges_catalog_init(&trial->catalog, environment->allocator);
    trial->programs = GES_ARENA_NEW(&trial->scratch, GesProgram *, test->program_count + 1);
    return trial->programs != NULL;
}

void ges_trial_close(GesTrial *trial)
{
    if (trial->scratch.failed || trial->path.failed)
        ges_trial_check(trial, GES_NO_MEMORY, "the runner");
    if (trial->describer.overflowed) {
        ges_trial_abort(trial, GES_OUTCOME_UNHANDLED,
                        "the case gave more than %zu values, or one more than %zu levels deep",
                        trial->environment->limits.observed_values,
                        trial->environment->limits.observed_depth);
    }
    for (size_t i = 0; i < trial->program_count; i++)
        ges_program_release(trial->programs[i]);
    ges_buffer_drop(&trial->path);
    ges_arena_drop(&trial->scratch);
}

bool ges_trial_abort(GesTrial *trial, GesOutcome outcome, const char *format, ...)
{
    if (ges_outcome_verdict(trial->result->outcome) == GES_VERDICT_ERROR)
        return false;
    char details[320];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(details, sizeof details, format, arguments);
    va_end(arguments);
    trial->result->outcome = outcome;
    trial->result->details = ges_datum_text(trial->kept, details);
    return false;
}

bool ges_trial_check(GesTrial *trial, GesStatus status, const char *activity)
{
    return status == GES_OK || ges_trial_abort(trial, GES_OUTCOME_UNHANDLED, "%s: %s", activity,
                                               ges_status_text(status));
}

bool ges_trial_is_aborted(const GesTrial *trial)
{
    return ges_outcome_verdict(trial->result->outcome) == GES_VERDICT_ERROR ||
           trial->scratch.failed || trial->describer.overflowed;
}

GesDatum *ges_trial_new(GesTrial *trial, GesDatumKind kind)
{
    return ges_datum_new(&trial->scratch, kind);
}

GesReporter ges_trial_reporter(GesTrial *trial)
{
    return ges_describing_reporter(trial->result->diagnostics);
}
