/* The performance kind: correctness first, then the provider's figures against their bounds. */
#include "conform/compare.h"

#include <math.h>

static double amount(const GesDatum *metric, const char *key)
{
    const GesDatum *datum = ges_datum_get(metric, key);
    return datum ? datum->real : INFINITY;
}

/* The least of the bounds that the metric gives. */
static double allowed(const GesDatum *metric)
{
    double reference = amount(metric, "reference");
    double bound = fmin(amount(metric, "maximum"), reference + amount(metric, "toleranceAbsolute"));
    if (ges_datum_get(metric, "toleranceRelative"))
        bound = fmin(bound, reference * (1 + amount(metric, "toleranceRelative")));
    return bound;
}

static bool check_measurements(GesTrial *trial, const GesDatum *wanted, const GesDatum *measured)
{
    for (size_t i = 0; i < wanted->count; i++) {
        const char *id = wanted->entries[i].key;
        const GesDatum *metric = ges_datum_get(measured, id);
        const char *flaw = NULL;
        if (!metric)
            flaw = "is missing";
        else if (!isfinite(amount(metric, "measured")) || amount(metric, "measured") < 0)
            flaw = "is negative or not finite";
        else if (!ges_datum_says(metric, "unit",
                                 ges_datum_get_text(wanted->entries[i].value, "unit")))
            flaw = "has another unit than the case declares";
        if (flaw)
            return ges_trial_abort(trial, GES_OUTCOME_INVALID_ENVIRONMENT,
                                   "the measurement of '%s' %s", id, flaw);
    }
    return measured->count == wanted->count ||
           ges_trial_abort(trial, GES_OUTCOME_INVALID_ENVIRONMENT,
                           "a metric was measured that the case does not have");
}

static void judge(GesTrial *trial, const GesDatumEntry *wanted, const GesDatum *measurement,
                  GesDatum *metrics)
{
    double measured = amount(measurement, "measured");
    double bound = allowed(wanted->value);
    GesDatum *metric = ges_datum_put_new(metrics, wanted->key, GES_DATUM_MAP);
    ges_datum_put_binary64(metric, "measured", measured);
    ges_datum_put_binary64(metric, "reference", amount(wanted->value, "reference"));
    ges_datum_put_binary64(metric, "allowed", bound);
    ges_datum_put_text(metric, "unit", ges_datum_get_text(wanted->value, "unit"));
    ges_datum_put_boolean(metric, "passed", measured <= bound);
    if (measured > bound) {
        GesPathMark mark = ges_trial_enter(trial, wanted->key, wanted->value);
        ges_trial_mismatch(trial, GES_OUTCOME_REGRESSION, ges_datum_get(metric, "allowed"),
                           ges_datum_get(metric, "measured"));
        ges_trial_leave(trial, mark);
    }
}

static void measure(GesTrial *trial, const GesDatum *wanted)
{
    const GesEnvironment *environment = trial->environment;
    GesDatum *measured = ges_trial_new(trial, GES_DATUM_MAP);
    GesDatum *evidence = ges_datum_new(trial->kept, GES_DATUM_MAP);
    if (!measured || !evidence)
        return;
    const char *failure = environment->provider.measure(environment->provider.user, trial->test,
                                                        wanted, measured, evidence);
    trial->result->evidence = evidence;
    if (failure) {
        ges_trial_abort(trial, GES_OUTCOME_INVALID_ENVIRONMENT, "%s", failure);
        return;
    }
    if (!check_measurements(trial, wanted, measured))
        return;
    GesDatum *performance = ges_datum_new(trial->kept, GES_DATUM_MAP);
    ges_datum_put_text(performance, "profile", environment->profile);
    GesDatum *metrics = ges_datum_put_new(performance, "metrics", GES_DATUM_MAP);
    trial->result->performance = performance;
    ges_trial_enter(trial, "performance/metrics", wanted);
    for (size_t i = 0; i < wanted->count; i++)
        judge(trial, &wanted->entries[i], ges_datum_get(measured, wanted->entries[i].key), metrics);
}

void ges_try_performance(GesTrial *trial)
{
    ges_try_script_api(trial);
    if (trial->result->outcome != GES_OUTCOME_PASSED || ges_trial_is_aborted(trial))
        return;
    const char *profile = trial->environment->profile;
    const GesDatum *wanted = profile ? ges_case_metrics(trial->test, profile) : NULL;
    if (wanted)
        measure(trial, wanted);
    else
        ges_trial_abort(trial, GES_OUTCOME_MISSING_PROFILE,
                        "the case ran correctly, but has no such profile");
}
