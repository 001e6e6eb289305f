/* Runs parsed cases against the product. It sees no Markdown, YAML, file or clock:
 * all that it depends on is in its environment. */
#ifndef GES_CONFORM_RUNNER_H
#define GES_CONFORM_RUNNER_H

#include "conform/suite.h"

typedef enum GesVerdict {
    GES_VERDICT_PASSED,
    GES_VERDICT_FAILED,
    GES_VERDICT_SKIPPED,
    GES_VERDICT_ERROR,
    GES_VERDICT_COUNT
} GesVerdict;

/* Why a case ended as it did. Each has one stable code, and implies the verdict. */
typedef enum GesOutcome {
    GES_OUTCOME_PASSED,
    GES_OUTCOME_MISMATCH,
    GES_OUTCOME_COMPILED, /* although it should not have */
    GES_OUTCOME_LOADED,   /* likewise */
    GES_OUTCOME_REGRESSION,
    GES_OUTCOME_MISSING_OPTIONAL,
    GES_OUTCOME_MISSING_CORE,
    GES_OUTCOME_INVALID_ENVIRONMENT,
    GES_OUTCOME_INVALID_MODEL,
    GES_OUTCOME_UNHANDLED,
    GES_OUTCOME_MISSING_PROFILE,
    GES_OUTCOME_RESOURCE_UNAVAILABLE,
    GES_OUTCOME_RESOURCE_LIMIT,
    GES_OUTCOME_RESOURCE_INTEGRITY
} GesOutcome;

/* Indexed by GesVerdict and by GesOutcome. NULL ends each. */
extern const char *const ges_verdict_names[];
extern const char *const ges_outcome_codes[];

GesVerdict ges_outcome_verdict(GesOutcome outcome);

/* The data have the shapes that ConformanceResults.json gives them. */
typedef struct GesCaseResult {
    const GesCase *test;
    GesOutcome outcome;
    GesCapabilities missing;
    GesDatum *mismatches; /* the range of each is that of what it was compared with */
    GesDatum *diagnostics, *runtime_limits;
    const GesDatum *assembler, *performance;
    const GesDatum *evidence; /* how the provider measured; no part of the portable result */
    const GesDatum *details;  /* for people, and never a reason for the verdict */
} GesCaseResult;

typedef enum GesResourceStatus {
    GES_RESOURCE_FOUND,
    GES_RESOURCE_NOT_FOUND,
    GES_RESOURCE_LIMIT_EXCEEDED,
    GES_RESOURCE_ERROR
} GesResourceStatus;

/* Gives the bytes of a fixture, as a text datum in `arena`. */
typedef struct GesResolver {
    GesResourceStatus (*resolve)(void *user, const char *id, size_t max_bytes, GesArena *arena,
                                 const GesDatum **bytes);
    void *user;
} GesResolver;

/* Measures a case that has run correctly. For each metric of `wanted`, which is the profile's,
 * it puts a map of `measured` and `unit` into `metrics`. Returns NULL, or why it could not. */
typedef struct GesProvider {
    const char *(*measure)(void *user, const GesCase *test, const GesDatum *wanted,
                           GesDatum *metrics, GesDatum *evidence);
    void *user;
} GesProvider;

/* Runs a case somewhere else and fills in its result, or returns false to leave it to the runner.
 */
typedef struct GesDelegate {
    bool (*run)(void *user, GesArena *arena, GesCaseResult *result);
    void *user;
} GesDelegate;

typedef struct GesResultSink {
    void (*completed)(void *user, const GesCaseResult *result);
    void *user;
} GesResultSink;

/* Each must be positive, and exactly each is allowed. */
typedef struct GesRunnerLimits {
    size_t cases, resource_bytes, frames_per_step;
    size_t observed_values, observed_depth; /* in one case */
    size_t mismatches;                      /* further ones in one case are not recorded */
} GesRunnerLimits;

typedef struct GesEnvironment {
    const GesAllocator *allocator;
    const char *runner_id, *runner_version, *implementation_id, *implementation_version;
    GesCapabilities capabilities;
    const char *profile; /* with the provider, for the performance capability */
    GesProvider provider;
    GesResolver resolver;
    GesDelegate delegate;
    GesResultSink sink;
    GesRunnerLimits limits;
} GesEnvironment;

/* This implementation, with every capability but performance, and the default limits. */
GesEnvironment ges_environment_defaults(void);

/* It borrows the suites, and the texts of the environment. */
typedef struct GesRunReport {
    GesArena arena;
    GesEnvironment environment;
    GesVerdict verdict;
    size_t counts[GES_VERDICT_COUNT];
    GesCaseResult *results;
    size_t result_count;
} GesRunReport;

/* Each fills a report, which must not move, and is dropped whatever the status. GES_FAILED means
 * that nothing ran, because an ID is repeated or unknown or there are too many cases. */
GesStatus ges_conform_run_case(const GesSuite *suite, const char *full_id,
                               const GesEnvironment *environment, const GesReporter *reporter,
                               GesRunReport *report);
GesStatus ges_conform_run_document(const GesSuite *suite, const GesEnvironment *environment,
                                   const GesReporter *reporter, GesRunReport *report);
/* With `only`, which NULL ends, just the cases that have those full IDs or suite IDs. */
GesStatus ges_conform_run_corpus(const GesSuite *const *suites, size_t count,
                                 const char *const *only, const GesEnvironment *environment,
                                 const GesReporter *reporter, GesRunReport *report);
void ges_run_report_drop(GesRunReport *report);

/* Whether `only`, as above, selects the case. */
bool ges_conform_selects(const char *const *only, const GesCase *test);

#endif
