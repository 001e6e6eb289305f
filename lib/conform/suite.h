/* The normalized model of a conformance suite, and the parser that makes it.
 * ges-suite(5) describes the format. Parsing executes nothing. */
#ifndef GES_CONFORM_SUITE_H
#define GES_CONFORM_SUITE_H

#include "conform/datum.h"

#include <ges/compiler.h>
#include <ges/host.h>

enum { GES_SUITE_FORMAT_VERSION = 1 };

typedef enum GesCaseKind {
    GES_CASE_SCRIPT_API,
    GES_CASE_COMPILE_ERROR,
    GES_CASE_LOAD_ERROR,
    GES_CASE_MESSAGE_API,
    GES_CASE_VALUE_API,
    GES_CASE_EXTERNAL_TYPE_API,
    GES_CASE_COMPILE_METADATA,
    GES_CASE_BYTECODE,
    GES_CASE_BYTECODE_SNAPSHOT,
    GES_CASE_PROGRAM_BINARY,
    GES_CASE_PERFORMANCE,
    GES_CASE_KIND_COUNT
} GesCaseKind;

/* Bits, in the order of their names, which is the order that reports list them in. */
enum {
    GES_CAN_BYTECODE_SNAPSHOT = 1U << 0U,
    GES_CAN_COMPILER = 1U << 1U,
    GES_CAN_EXTERNAL_TYPES = 1U << 2U,
    GES_CAN_HOST = 1U << 3U,
    GES_CAN_MESSAGE_API = 1U << 4U,
    GES_CAN_NATIVE_HANDLERS = 1U << 5U,
    GES_CAN_OBSERVER = 1U << 6U,
    GES_CAN_PERFORMANCE = 1U << 7U,
    GES_CAN_PROGRAM_BINARY = 1U << 8U,
    GES_CAN_PUBLISH_SINK = 1U << 9U,
    GES_CAN_VALUE_API = 1U << 10U,
    GES_CAN_VM = 1U << 11U,
    GES_CAN_ALL = (1U << 12U) - 1
};
typedef unsigned GesCapabilities;

/* The names of the kinds, and of the capabilities by bit number. NULL ends each. */
extern const char *const ges_case_kind_names[];
extern const char *const ges_capability_names[];

typedef enum GesPump {
    GES_PUMP_COMPLETION,
    GES_PUMP_FRAMES,
    GES_PUMP_ENQUEUE,
    GES_PUMP_FRAME
} GesPump;

typedef enum GesSinkMode {
    GES_SINK_MODE_ACCEPT,
    GES_SINK_MODE_ABSENT,
    GES_SINK_MODE_REJECT,
    GES_SINK_MODE_THROW
} GesSinkMode;

typedef enum GesRegistryMode {
    GES_REGISTRY_ENVIRONMENT,
    GES_REGISTRY_ABSENT,
    GES_REGISTRY_MISMATCH
} GesRegistryMode;

typedef enum GesActionKind {
    GES_ACTION_LOAD,
    GES_ACTION_DETACH,
    GES_ACTION_SUBSCRIBE,
    GES_ACTION_UNSUBSCRIBE,
    GES_ACTION_ADVANCE,
    GES_ACTION_KIND_COUNT
} GesActionKind;

typedef struct GesAction {
    GesActionKind kind;
    size_t target; /* a program or a native handler of the case */
    int64_t microseconds;
    const char *path; /* where its mismatches are reported */
    GesByteRange range;
    const GesDatum *expected_result, *expected_error;
} GesAction;

typedef struct GesActions {
    const GesAction *items;
    size_t count;
} GesActions;

typedef struct GesCaseProgram {
    const char *id;
    const GesSource *sources;
    size_t source_count;
    bool deferred;
} GesCaseProgram;

typedef struct GesCaseHandler {
    const char *id;
    const char *subscription; /* as GesSubscription spells it */
    int32_t priority;
    bool subscribed, fails;
    GesDiagnostic fault;
    GesActions actions;
    const GesDatum *emits;
} GesCaseHandler;

typedef struct GesCaseStep {
    const char *id;
    const GesDatum *input; /* a portable message */
    GesPump pump;
    int64_t budget;
    GesActions actions;
    const GesDatum *expectation;
} GesCaseStep;

typedef struct GesCaseRandom {
    int64_t seed;
    const double *sequence;
    size_t sequence_count;
    const unsigned char *entropy;
    size_t entropy_size;
} GesCaseRandom;

typedef struct GesCaseFixture {
    const char *resource_id, *relative_path, *sha256;
    const GesDatum *compiler_id, *compiler_version, *program_version;
    bool compare_compiled;
} GesCaseFixture;

typedef struct GesWorkload {
    int64_t iterations, warmup_iterations, compile_warmup_iterations;
    bool observed;
} GesWorkload;

typedef struct GesSuite GesSuite;

/* One test, with the suite's defaults resolved. */
typedef struct GesCase {
    const GesSuite *suite;
    const char *id, *full_id, *title, *level;
    GesCaseKind kind;
    uint32_t line; /* of its heading */
    const GesDatum *categories, *tags;
    GesCapabilities core, optional;
    GesByteRange range, prose_range, metadata_range, expectation_range, assembler_range;
    const GesByteRange *source_ranges; /* in the order of the fences */
    size_t source_count;

    GesCompileOptions compile; /* without an allocator or a catalog */
    bool round_trip;
    const GesCaseProgram *programs;
    size_t program_count;

    int64_t limits[GES_LIMIT_COUNT]; /* zero keeps the default */
    uint64_t max_ulps;
    GesCaseRandom random;
    GesSinkMode sink;
    GesRegistryMode registry;
    size_t host_count;
    const GesCaseHandler *handlers;
    size_t handler_count;
    const GesCaseStep *steps;
    size_t step_count;

    const GesDatum *subject; /* the input of a message, value or external type case */
    GesCaseFixture fixture;
    GesWorkload workload;

    const GesDatum *expectation; /* checked, with its defaults and in canonical spelling */
    const GesDatum *assembler;   /* the expected GESA, or NULL */
} GesCase;

struct GesSuite {
    GesArena arena;
    const char *bytes; /* the document exactly as it was given */
    size_t size;
    const char *text; /* the same after any byte order mark; ranges count from here */
    size_t text_size;
    const char *id, *title;
    GesByteRange frontmatter_range;
    const GesCase *cases;
    size_t case_count;
};

/* Exactly each limit is allowed. */
typedef struct GesSuiteLimits {
    size_t document_bytes, cases, yaml_depth, yaml_nodes;
    size_t items_per_case; /* each of steps, sources, native handlers and hosts */
} GesSuiteLimits;

GesSuiteLimits ges_suite_default_limits(void);

typedef struct GesSuiteError {
    const char *code; /* such as "conformance.schema.unknownField" */
    char message[320];
    GesByteRange range;
    GesLocation location; /* its line points into the bytes that were parsed */
} GesSuiteError;

/* Copies `bytes`. GES_FAILED fills `error`, and no failure leaves a suite. */
GesStatus ges_suite_parse(const GesAllocator *allocator, const char *bytes, size_t size,
                          const GesSuiteLimits *limits, GesSuiteError *error, GesSuite **suite);
void ges_suite_release(GesSuite *suite);

/* The line and column of an offset inside a case. */
GesLocation ges_case_locate(const GesCase *test, size_t offset);
/* Whether two cases, perhaps of different parses, have the same ID, title, kind and level. */
bool ges_case_is_same(const GesCase *left, const GesCase *right);
/* The metrics that a performance case has for a profile, or NULL. */
const GesDatum *ges_case_metrics(const GesCase *test, const char *profile);
/* Whether `text` is a suite, case, step, program, profile or metric ID. */
bool ges_suite_is_id(const char *text);

#endif
