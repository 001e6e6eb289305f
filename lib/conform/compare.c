/* Exact and ULP comparison of portable data, with a path to each difference. */
#include "conform/compare.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Doubles in order, as integers that are one apart where they are one ULP apart. */
static uint64_t ordered_bits(double number)
{
    const uint64_t sign = UINT64_C(1) << 63U;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (bits & sign) ? sign - (bits - sign) : sign + bits;
}

static bool numbers_match(double expected, double actual, uint64_t max_ulps)
{
    if (!isfinite(expected) || !isfinite(actual))
        return expected == actual;
    /* A stored zero is positive, so a negative one is the product's mistake in any mode. */
    if (actual == 0 && signbit(actual))
        return false;
    uint64_t left = ordered_bits(expected);
    uint64_t right = ordered_bits(actual);
    return (left > right ? left - right : right - left) <= max_ulps;
}

static bool entry_matches(const GesDatum *expected, size_t index, const GesDatum *actual,
                          uint64_t max_ulps)
{
    const GesDatumEntry *entry = &expected->entries[index];
    if (entry->value->role == GES_ROLE_EXCERPT) {
        const char *detail = ges_datum_get_text(actual, "detail");
        return detail && strstr(detail, entry->value->text);
    }
    const GesDatum *other =
        entry->key ? ges_datum_get(actual, entry->key) : ges_datum_at(actual, index);
    return ges_datum_matches(entry->value, other, max_ulps);
}

bool ges_datum_matches(const GesDatum *expected, const GesDatum *actual, uint64_t max_ulps)
{
    if (!expected || expected->kind == GES_DATUM_NULL)
        return !actual;
    if (!actual || expected->kind != actual->kind)
        return false;
    if (expected->role == GES_ROLE_WILDCARD)
        return true;
    if (expected->kind == GES_DATUM_BINARY64)
        return numbers_match(expected->real, actual->real, max_ulps);
    if (expected->kind == GES_DATUM_NUMBER)
        return expected->integer == actual->integer;
    bool whole = expected->kind == GES_DATUM_LIST || expected->role == GES_ROLE_VALUE;
    if (whole && expected->count != actual->count)
        return false;
    for (size_t i = 0; i < expected->count; i++) {
        if (!entry_matches(expected, i, actual, max_ulps))
            return false;
    }
    return expected->size == actual->size &&
           memcmp(expected->text, actual->text, actual->size) == 0;
}

GesPathMark ges_trial_enter(GesTrial *trial, const char *segment, const GesDatum *expected)
{
    GesPathMark mark = {trial->path.size, trial->place};
    ges_buffer_printf(&trial->path, "/%s", segment);
    if (expected && expected->range.size > 0)
        trial->place = expected->range;
    return mark;
}

GesPathMark ges_trial_enter_index(GesTrial *trial, size_t index, const GesDatum *expected)
{
    char segment[24];
    (void)snprintf(segment, sizeof segment, "%zu", index);
    return ges_trial_enter(trial, segment, expected);
}

void ges_trial_leave(GesTrial *trial, GesPathMark mark)
{
    trial->path.size = mark.size;
    trial->place = mark.place;
}

GesDatum *ges_trial_mismatch(GesTrial *trial, GesOutcome outcome, const GesDatum *expected,
                             const GesDatum *actual)
{
    GesCaseResult *result = trial->result;
    if (result->outcome == GES_OUTCOME_PASSED)
        result->outcome = outcome;
    if (ges_datum_count(result->mismatches) >= trial->environment->limits.mismatches)
        return NULL;
    GesDatum *mismatch = ges_datum_put_new(result->mismatches, NULL, GES_DATUM_MAP);
    if (!mismatch)
        return NULL;
    mismatch->range = trial->place;
    ges_datum_put(mismatch, "path",
                  ges_datum_bytes(trial->kept, trial->path.bytes, trial->path.size));
    ges_datum_put_text(mismatch, "code", ges_outcome_codes[outcome]);
    ges_datum_put_copy(mismatch, "expected", expected);
    ges_datum_put_copy(mismatch, "actual", actual);
    return mismatch;
}

static bool same_under(const GesDatum *expected, const GesDatum *actual, const char *key)
{
    return !ges_datum_get(expected, key) ||
           ges_datum_matches(ges_datum_get(expected, key), ges_datum_get(actual, key), 0);
}

/* Whether to look for the differences inside, or to show both sides whole. */
static bool is_divisible(const GesDatum *expected, const GesDatum *actual)
{
    if (!expected || !actual || expected->kind != actual->kind)
        return false;
    if (expected->role == GES_ROLE_VALUE) {
        return same_under(expected, actual, "type") &&
               (ges_datum_get(expected, "items") || ges_datum_get(expected, "entries") ||
                ges_datum_get(expected, "message"));
    }
    if (expected->kind == GES_DATUM_MAP)
        return same_under(expected, actual, "event") && !ges_datum_get(expected, "detailContains");
    return expected->kind == GES_DATUM_LIST;
}

static void record_differences(GesTrial *trial, const GesDatum *expected, const GesDatum *actual)
{
    if (ges_datum_matches(expected, actual, trial->test->max_ulps))
        return;
    if (!is_divisible(expected, actual)) {
        ges_trial_mismatch(trial, GES_OUTCOME_MISMATCH, expected, actual);
    } else if (expected->kind == GES_DATUM_MAP) {
        for (size_t i = 0; i < expected->count; i++) {
            const GesDatumEntry *entry = &expected->entries[i];
            ges_trial_compare(trial, entry->key, entry->value, ges_datum_get(actual, entry->key));
        }
    } else {
        for (size_t i = 0; i < expected->count || i < actual->count; i++) {
            GesPathMark mark = ges_trial_enter_index(trial, i, ges_datum_at(expected, i));
            record_differences(trial, ges_datum_at(expected, i), ges_datum_at(actual, i));
            ges_trial_leave(trial, mark);
        }
    }
}

void ges_trial_compare(GesTrial *trial, const char *segment, const GesDatum *expected,
                       const GesDatum *actual)
{
    GesPathMark mark = ges_trial_enter(trial, segment, expected);
    record_differences(trial, expected, actual);
    ges_trial_leave(trial, mark);
}

void ges_trial_compare_key(GesTrial *trial, const GesDatum *expected, const char *key,
                           const GesDatum *actual)
{
    const GesDatum *wanted = ges_datum_get(expected, key);
    if (wanted)
        ges_trial_compare(trial, key, wanted, actual);
}

void ges_trial_compare_error(GesTrial *trial, const char *segment, const GesDatum *expected,
                             const GesDatum *diagnostics, GesOutcome outcome)
{
    const GesDatum *nearest = NULL;
    for (size_t i = 0; i < ges_datum_count(diagnostics); i++) {
        const GesDatum *diagnostic = ges_datum_at(diagnostics, i);
        if (ges_datum_matches(expected, diagnostic, 0))
            return;
        if (!nearest ||
            (same_under(expected, diagnostic, "code") && !same_under(expected, nearest, "code")))
            nearest = diagnostic;
    }
    GesPathMark mark = ges_trial_enter(trial, segment, expected);
    GesDatum *mismatch =
        ges_trial_mismatch(trial, nearest ? GES_OUTCOME_MISMATCH : outcome, expected, nearest);
    ges_datum_put_copy(mismatch, "diagnostic", nearest);
    ges_trial_leave(trial, mark);
}
