/* Measures how long a case takes to compile, load and run, and how much it allocates. */
#include "conform/measure.h"

#include "conform/stage.h"
#include "conform/trial.h"
#include "support/memory.h"

#include <string.h>
#include <sys/utsname.h>
#include <time.h>

enum { SAMPLE_COUNT = 5 };

typedef enum Scope { COMPILE, LOAD, RUN, SCOPE_COUNT } Scope;
typedef enum Quantity { NANOSECONDS, BYTES, ALLOCATIONS, QUANTITY_COUNT } Quantity;

static const char *const scope_names[] = {"compile", "program-load", "run"};
static const char *const quantity_names[] = {"nanoseconds", "bytes", "allocations"};

/* A reading of each counter, or the difference between two. */
typedef struct Usage {
    int64_t of[QUANTITY_COUNT];
} Usage;

typedef struct Meter {
    const GesCase *test;
    const GesEnvironment *environment;
    GesAllocator inner, counting;
    Usage total;
    GesCatalog catalog;
    GesProgram **programs;
    GesValue *inputs;
    int64_t processed, callbacks; /* in the latest run */
    Usage samples[SCOPE_COUNT][SAMPLE_COUNT];
} Meter;

int64_t ges_monotonic_nanoseconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* ---- Counting ---- */

/* A block that is resized counts anew, and one that is freed still counts. */
static void *count_and_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    Meter *meter = user;
    meter->total.of[BYTES] += (int64_t)new_size;
    meter->total.of[ALLOCATIONS] += new_size > 0;
    return meter->inner.resize(meter->inner.user, block, old_size, new_size);
}

static Usage reading_of(const Meter *meter)
{
    Usage usage = meter->total;
    usage.of[NANOSECONDS] = ges_monotonic_nanoseconds();
    return usage;
}

static Usage used_since(const Meter *meter, Usage start)
{
    Usage usage = reading_of(meter);
    for (size_t i = 0; i < QUANTITY_COUNT; i++)
        usage.of[i] -= start.of[i];
    return usage;
}

/* The bytes counted while a text of `size` bytes is made and released. */
static int64_t control(Meter *meter, size_t size)
{
    static const char text[] = "a text that is far too long to fit inside its value";
    Usage start = reading_of(meter);
    ges_release(ges_new_text(&meter->counting, text, size));
    return used_since(meter, start).of[BYTES];
}

static bool controls_hold(Meter *meter, GesDatum *evidence)
{
    enum { ESCAPING_SIZE = 48 };
    int64_t escaping = control(meter, ESCAPING_SIZE);
    int64_t inline_only = control(meter, 1);
    GesDatum *controls = ges_datum_put_new(evidence, "controls", GES_DATUM_MAP);
    ges_datum_put_integer(controls, "allocatingBytes", escaping);
    ges_datum_put_integer(controls, "nonallocatingBytes", inline_only);
    return escaping >= ESCAPING_SIZE && inline_only == 0;
}

static void count_callback(void *user)
{
    ((Meter *)user)->callbacks++;
}

static void count_emit(void *user, GesValue message, bool accepted)
{
    (void)message, (void)accepted;
    count_callback(user);
}

static void count_publish(void *user, GesValue message, GesPublishResult result)
{
    (void)message, (void)result;
    count_callback(user);
}

static void count_dispatch(void *user, GesValue message, const char *signature)
{
    (void)message, (void)signature;
    count_callback(user);
}

/* ---- Sampling ---- */

static void release_programs(Meter *meter)
{
    for (size_t i = 0; i < meter->test->program_count; i++) {
        ges_program_release(meter->programs[i]);
        meter->programs[i] = NULL;
    }
}

static const char *sample_compile(Meter *meter, Usage *sample)
{
    release_programs(meter);
    Usage start = reading_of(meter);
    for (size_t i = 0; i < meter->test->program_count; i++) {
        if (ges_case_compile(meter->test, i, &meter->catalog, NULL, &meter->programs[i]) != GES_OK)
            return "the case did not compile again";
    }
    *sample = used_since(meter, start);
    return NULL;
}

static const char *repeat_steps(Meter *meter, GesStage *stage, int64_t iterations)
{
    const GesCase *test = meter->test;
    meter->processed = meter->callbacks = 0;
    for (int64_t i = 0; i < iterations && !stage->trouble; i++) {
        for (size_t k = 0; k < test->step_count; k++)
            meter->processed += ges_stage_step(stage, &test->steps[k], meter->inputs[k]).processed;
    }
    if (stage->trouble)
        return stage->trouble;
    if (meter->processed < iterations)
        return "the steps cannot be repeated: an iteration completed no message";
    return test->workload.observed && meter->callbacks < iterations ? "the observer was not called"
                                                                    : NULL;
}

static const char *sample_host(Meter *meter, GesStage *stage, size_t sample)
{
    const GesWorkload *workload = &meter->test->workload;
    Usage start = reading_of(meter);
    if (ges_stage_populate(stage, NULL) != GES_OK)
        return "the case did not load again";
    meter->samples[LOAD][sample] = used_since(meter, start);
    ges_stage_start(stage);
    const char *failure = repeat_steps(meter, stage, workload->warmup_iterations);
    if (failure)
        return failure;
    start = reading_of(meter);
    failure = repeat_steps(meter, stage, workload->iterations);
    meter->samples[RUN][sample] = used_since(meter, start);
    return failure;
}

static const char *sample_run(Meter *meter, size_t sample)
{
    GesStageSetup setup = {.test = meter->test,
                           .catalog = &meter->catalog,
                           .programs = meter->programs,
                           .program_count = meter->test->program_count,
                           .frames_per_step = meter->environment->limits.frames_per_step};
    if (meter->test->workload.observed) {
        setup.observer = (GesObserver){.emitted = count_emit,
                                       .published = count_publish,
                                       .dispatch_started = count_dispatch,
                                       .dispatch_completed = count_dispatch,
                                       .user = meter};
    }
    GesStage stage;
    const char *failure = ges_stage_open(&stage, &setup) == GES_OK
                              ? sample_host(meter, &stage, sample)
                              : "the host cannot be made";
    ges_stage_close(&stage);
    return failure;
}

static const char *take_samples(Meter *meter)
{
    const GesCase *test = meter->test;
    const char *failure =
        test->host_count > 1 ? "a case with several hosts cannot be measured" : NULL;
    for (size_t i = 0; i < test->step_count; i++)
        meter->inputs[i] = ges_portable_message(&meter->counting, test->steps[i].input);
    for (int64_t i = 0; !failure && i < test->workload.compile_warmup_iterations; i++)
        failure = sample_compile(meter, &meter->samples[COMPILE][0]);
    for (size_t sample = 0; !failure && sample < SAMPLE_COUNT; sample++) {
        failure = sample_compile(meter, &meter->samples[COMPILE][sample]);
        if (!failure)
            failure = sample_run(meter, sample);
    }
    for (size_t i = 0; i < test->step_count; i++)
        ges_release(meter->inputs[i]);
    release_programs(meter);
    return failure;
}

/* ---- Metrics ---- */

static const struct Metric {
    const char *id;
    Scope scope;
    Quantity quantity;
    bool per_iteration;
} known_metrics[] = {{"compile.elapsed", COMPILE, NANOSECONDS, false},
                     {"compile.allocated", COMPILE, BYTES, false},
                     {"compile.allocations", COMPILE, ALLOCATIONS, false},
                     {"program-load.elapsed", LOAD, NANOSECONDS, false},
                     {"program-load.allocated", LOAD, BYTES, false},
                     {"program-load.allocations", LOAD, ALLOCATIONS, false},
                     {"run.elapsed", RUN, NANOSECONDS, false},
                     {"run.allocated", RUN, BYTES, false},
                     {"run.allocations", RUN, ALLOCATIONS, false},
                     {"run.per-invoke-elapsed", RUN, NANOSECONDS, true},
                     {"run.per-invoke-allocated", RUN, BYTES, true},
                     {"run.per-invoke-allocations", RUN, ALLOCATIONS, true}};

static const struct Unit {
    const char *name;
    Quantity quantity;
    double size;
} units[] = {{"ns", NANOSECONDS, 1},   {"us", NANOSECONDS, 1e3}, {"ms", NANOSECONDS, 1e6},
             {"s", NANOSECONDS, 1e9},  {"B", BYTES, 1},          {"KiB", BYTES, 1024},
             {"count", ALLOCATIONS, 1}};

/* Noise only adds time, so the least counts. Of allocation the most does. */
static double aggregate(const Meter *meter, const struct Metric *metric)
{
    const Usage *samples = meter->samples[metric->scope];
    int64_t chosen = samples[0].of[metric->quantity];
    for (size_t i = 1; i < SAMPLE_COUNT; i++) {
        int64_t amount = samples[i].of[metric->quantity];
        if ((amount < chosen) == (metric->quantity == NANOSECONDS))
            chosen = amount;
    }
    return (double)chosen;
}

/* A metric is given in the declared unit if that measures its quantity, and otherwise left out. */
static void put_metric(const Meter *meter, const struct Metric *metric, const char *unit,
                       GesDatum *metrics)
{
    size_t size = strcspn(unit, "/");
    bool per_iteration = metric->scope == RUN && (metric->per_iteration || unit[size] == '/');
    double divisor = per_iteration ? (double)meter->test->workload.iterations : 1;
    for (size_t i = 0; i < GES_COUNT_OF(units); i++) {
        if (units[i].quantity != metric->quantity || strlen(units[i].name) != size ||
            strncmp(units[i].name, unit, size) != 0)
            continue;
        GesDatum *measurement = ges_datum_put_new(metrics, metric->id, GES_DATUM_MAP);
        ges_datum_put_binary64(measurement, "measured",
                               aggregate(meter, metric) / units[i].size / divisor);
        ges_datum_put_text(measurement, "unit", unit);
    }
}

/* ---- Evidence ---- */

static void put_provenance(GesDatum *evidence)
{
#ifdef __OPTIMIZE__
    const bool optimized = true;
#else
    const bool optimized = false;
#endif
    struct utsname system = {0};
    (void)uname(&system);
    ges_datum_put_text(evidence, "library", ges_version());
    ges_datum_put_text(evidence, "compiler", __VERSION__);
    ges_datum_put_boolean(evidence, "optimized", optimized);
    ges_datum_put_text(evidence, "system", system.sysname);
    ges_datum_put_text(evidence, "systemRelease", system.release);
    ges_datum_put_text(evidence, "architecture", system.machine);
    ges_datum_put_text(evidence, "memoryManagement",
                       "counted references over blocks that each host pools");
    ges_datum_put_text(evidence, "instrumentation",
                       "CLOCK_MONOTONIC, and a counter in the GesAllocator of the compiler, the "
                       "host and the inputs");
    ges_datum_put_text(evidence, "runIncludes", "step actions, receiving each input, and its pump");
    ges_datum_put_text(
        evidence, "runExcludes",
        "making the inputs and the host, compiling, loading, starting and warming up");
    ges_datum_put_text(evidence, "coverageGaps",
                       "a block that a host reuses from its pool, the stack, and what the C "
                       "library allocates for itself");
}

static void put_samples(const Meter *meter, GesDatum *evidence)
{
    ges_datum_put_integer(evidence, "processedMessages", meter->processed);
    ges_datum_put_integer(evidence, "observerCallbacks", meter->callbacks);
    GesDatum *scopes = ges_datum_put_new(evidence, "samples", GES_DATUM_MAP);
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++) {
        GesDatum *quantities = ges_datum_put_new(scopes, scope_names[scope], GES_DATUM_MAP);
        for (size_t quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
            GesDatum *list =
                ges_datum_put_new(quantities, quantity_names[quantity], GES_DATUM_LIST);
            for (size_t i = 0; i < SAMPLE_COUNT; i++)
                ges_datum_put_integer(list, NULL, meter->samples[scope][i].of[quantity]);
        }
    }
}

static const char *measure(void *user, const GesCase *test, const GesDatum *wanted,
                           GesDatum *metrics, GesDatum *evidence)
{
    const GesEnvironment *environment = user;
    Meter meter = {.test = test,
                   .environment = environment,
                   .inner = ges_allocator_or_default(environment->allocator),
                   .counting = {count_and_resize, &meter},
                   .programs = GES_ARENA_NEW(metrics->arena, GesProgram *, test->program_count),
                   .inputs = GES_ARENA_NEW(metrics->arena, GesValue, test->step_count)};
    if (!meter.programs || !meter.inputs)
        return ges_status_text(GES_NO_MEMORY);
    ges_catalog_init(&meter.catalog, &meter.counting);
    put_provenance(evidence);
    const char *failure = controls_hold(&meter, evidence)
                              ? take_samples(&meter)
                              : "the allocation counter failed its controls";
    if (failure)
        return failure;
    put_samples(&meter, evidence);
    for (size_t i = 0; i < GES_COUNT_OF(known_metrics); i++) {
        const char *unit = ges_datum_get_text(ges_datum_get(wanted, known_metrics[i].id), "unit");
        if (unit)
            put_metric(&meter, &known_metrics[i], unit, metrics);
    }
    return NULL;
}

GesProvider ges_measuring_provider(GesEnvironment *environment)
{
    return (GesProvider){measure, environment};
}
