/* Compares what a case expects with what was observed, and records where they differ. */
#ifndef GES_CONFORM_COMPARE_H
#define GES_CONFORM_COMPARE_H

#include "conform/trial.h"

/* The one comparison of the runner. Binary64 numbers may lie `max_ulps` apart. */
bool ges_datum_matches(const GesDatum *expected, const GesDatum *actual, uint64_t max_ulps);

/* Where the trial was before it went down one level of its path. */
typedef struct GesPathMark {
    size_t size;
    GesByteRange place;
} GesPathMark;

/* `expected` is what the suite says at the new level, or NULL. */
GesPathMark ges_trial_enter(GesTrial *trial, const char *segment, const GesDatum *expected);
GesPathMark ges_trial_enter_index(GesTrial *trial, size_t index, const GesDatum *expected);
void ges_trial_leave(GesTrial *trial, GesPathMark mark);

/* Records a difference at the current path. Either side may be absent. Returns the record, or
 * NULL if there are enough. */
GesDatum *ges_trial_mismatch(GesTrial *trial, GesOutcome outcome, const GesDatum *expected,
                             const GesDatum *actual);
/* Records each difference at or below `segment`, at the deepest path that says something. */
void ges_trial_compare(GesTrial *trial, const char *segment, const GesDatum *expected,
                       const GesDatum *actual);
/* The same for what the map `expected` has under `key`, if it has anything. */
void ges_trial_compare_key(GesTrial *trial, const GesDatum *expected, const char *key,
                           const GesDatum *actual);
/* Passes if one of the list `diagnostics` matches. With none, the failure is `outcome`. */
void ges_trial_compare_error(GesTrial *trial, const char *segment, const GesDatum *expected,
                             const GesDatum *diagnostics, GesOutcome outcome);

#endif
