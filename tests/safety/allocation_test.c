/* Memory or work may run out at any point: that is always reported, and nothing leaks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "budget.h"
#include "program/seal.h"
#include "value/context.h"
#include "vm/generator.h"
#include "vm/rig.h"

/* GES_TEST_SCALE multiplies it. */
static int64_t program_count(void)
{
    const char *scale = getenv("GES_TEST_SCALE");
    return 8 * (scale ? strtoll(scale, NULL, 10) : 1);
}

/* A host's objects come from its pool, so few of them reach the allocator. The linker sends those
 * that miss the free lists here, and under AddressSanitizer that is all of them. */
static size_t objects_allowed = SIZE_MAX;

void *__real_ges_allocate_slowly(GesContext *context, size_t size, GesLayoutKind layout);
void *__wrap_ges_allocate_slowly(GesContext *context, size_t size, GesLayoutKind layout);
void *__wrap_ges_allocate_slowly(GesContext *context, size_t size, GesLayoutKind layout)
{
    if (context->heap.shared || objects_allowed-- > 0)
        return __real_ges_allocate_slowly(context, size, layout);
    ges_stop_out_of_memory(context);
    return NULL;
}

static GesProgram *generated(int64_t seed)
{
    GesBuffer source = {0};
    generate_program(seed, false, &source);
    GesProgram *program = NULL;
    assert_int_equal(rig_compile(source.bytes, source.size, NULL, NULL, &program), GES_OK);
    ges_buffer_drop(&source);
    return program;
}

static bool has_failed(const Budget *budget, size_t allowed)
{
    return budget->allowed > allowed;
}

/* Compiles, and reads back what that gives. */
static GesStatus build(const GesBuffer *source, const GesAllocator *allocator)
{
    GesProgram *compiled = NULL;
    GesProgram *read = NULL;
    GesBuffer bytes = {0};
    GesReadOptions options = ges_read_defaults();
    options.allocator = allocator;
    GesStatus status = rig_compile(source->bytes, source->size, allocator, NULL, &compiled);
    if (!status)
        status = ges_program_append(compiled, &bytes);
    if (!status)
        status = ges_program_read(bytes.bytes, bytes.size, &options, NULL, &read);
    assert_true((read == NULL) == (status != GES_OK));
    ges_program_release(compiled);
    ges_program_release(read);
    ges_buffer_drop(&bytes);
    return status;
}

static void any_allocation_may_fail_in_compiling_and_reading(void **state)
{
    (void)state;
    for (int64_t seed = 1; seed <= program_count(); seed++) {
        GesBuffer source = {0};
        generate_program(seed, false, &source);
        bool failed = true;
        for (size_t allowed = 0; failed; allowed++) {
            Budget budget = {allowed, 0};
            const GesStatus status = build(&source, &(GesAllocator){resize_within, &budget});
            failed = has_failed(&budget, allowed);
            assert_int_equal(status, failed ? GES_NO_MEMORY : GES_OK);
            assert_int_equal(budget.live, 0);
        }
        ges_buffer_drop(&source);
    }
}

/* Whether the game was told in one of the ways that the rig writes down. */
static bool was_told(const Transcript *transcript, const char *code)
{
    const char *events = transcript->events.bytes;
    return strstr(events, code) || strstr(events, "no host") || strstr(events, "out of memory") ||
           strstr(events, "refused");
}

/* A failure may go unreported only if the run then does all that it would have done. */
static void run_short(const GesProgram *program, Conditions conditions, Budget *budget,
                      const char *code, const Transcript *whole)
{
    Transcript transcript = {0};
    conditions.allocator = &(GesAllocator){resize_within, budget};
    rig_run(program, &conditions, &transcript);
    assert_int_equal(budget->live, 0);
    assert_true(was_told(&transcript, code) ||
                rig_agree("events", &whole->events, &transcript.events));
    rig_drop(&transcript);
}

typedef void Trial(const GesProgram *program, int64_t *limits, const Transcript *whole);

static void try_each_program(Trial *trial)
{
    for (int64_t seed = 1; seed <= program_count(); seed++) {
        GesProgram *program = generated(seed);
        int64_t limits[GES_LIMIT_COUNT];
        rig_limits(limits);
        Transcript whole = {0};
        rig_run(program, &(Conditions){.limits = limits, .budget = 100}, &whole);
        trial(program, limits, &whole);
        rig_drop(&whole);
        ges_program_release(program);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the other trials change the limits
static void fail_each_allocation(const GesProgram *program, int64_t *limits,
                                 const Transcript *whole)
{
    bool failed = true;
    for (size_t allowed = 0; failed; allowed++) {
        Budget budget = {allowed, 0};
        run_short(program, (Conditions){.limits = limits, .budget = 100}, &budget,
                  "runtime.outOfMemory", whole);
        failed = has_failed(&budget, allowed);
    }
    failed = true;
    for (size_t allowed = 0; failed; allowed += 1 + allowed / 256) {
        objects_allowed = allowed;
        run_short(program, (Conditions){.limits = limits, .budget = 100}, &(Budget){SIZE_MAX, 0},
                  "runtime.outOfMemory", whole);
        failed = objects_allowed > allowed;
        objects_allowed = SIZE_MAX;
    }
}

static void lower_own_limits(const GesProgram *program, int64_t *limits, const Transcript *whole)
{
    const Conditions conditions = {.limits = limits, .budget = 100};
    for (int64_t bytes = 2048; bytes <= 40960; bytes += 1024) {
        limits[GES_MAX_MEMORY_BYTES] = bytes;
        run_short(program, conditions, &(Budget){SIZE_MAX, 0}, "MaxMemoryBytes", whole);
    }
    rig_limits(limits);
    for (int64_t work = 1; work <= 2000; work += 1 + work / 8) {
        limits[GES_MAX_WORK] = work;
        run_short(program, conditions, &(Budget){SIZE_MAX, 0}, "MaxWork", whole);
    }
}

static void any_allocation_may_fail_in_loading_and_running(void **state)
{
    (void)state;
    try_each_program(fail_each_allocation);
}

static void memory_and_work_may_run_out_anywhere(void **state)
{
    (void)state;
    try_each_program(lower_own_limits);
}

static void add_up(GesCall *call, GesValue message, void *user)
{
    (void)call;
    *(int64_t *)user += ges_as_integer(ges_item(message, 0));
}

static GesProgram *compiled(const char *source)
{
    GesProgram *program = NULL;
    assert_int_equal(rig_compile(source, strlen(source), NULL, NULL, &program), GES_OK);
    return program;
}

static void ping(GesHost *host)
{
    const GesValue signature = ges_new_signature(NULL, "Ping");
    assert_true(ges_host_send(host, signature, NULL, 0, ges_nothing()));
    assert_int_equal(ges_host_run(host).state, GES_RUN_COMPLETED);
    ges_release(signature);
}

static void a_failed_load_leaves_the_host_as_it_was(void **state)
{
    (void)state;
    GesBuffer source = {0};
    ges_buffer_append_text(&source, "on initialization { emit Add(100) }\n");
    for (int i = 0; i < 60; i++)
        ges_buffer_printf(&source, "on Ping { emit Add(1) }\non MessageWithLongName%d {}\n", i);
    GesProgram *first = compiled("on Ping { emit Add(1000) }");
    GesProgram *second = compiled(source.bytes);
    GesStatus status = GES_NO_MEMORY;
    for (size_t allowed = 0; status; allowed++) {
        Budget budget = {SIZE_MAX, 0};
        GesHostOptions options = ges_host_defaults();
        options.allocator = &(GesAllocator){resize_within, &budget};
        GesHost *host = NULL;
        int64_t sum = 0;
        const GesSubscription adder = {.message = "Add(_)", .handle = add_up, .user = &sum};
        assert_false(ges_host_new(&options, &host) || ges_host_subscribe(host, &adder, NULL) ||
                     ges_host_load(host, first, NULL, NULL, NULL) || ges_host_start(host).state);
        budget.allowed = allowed;
        status = ges_host_load(host, second, NULL, NULL, NULL);
        assert_int_equal(status, has_failed(&budget, allowed) ? GES_NO_MEMORY : GES_OK);
        budget.allowed = SIZE_MAX;
        assert_int_equal(ges_host_pending(host), status ? 0 : 1);
        ping(host);
        assert_int_equal(sum, status ? 1000 : 1160);
        ges_host_release(host);
        assert_int_equal(budget.live, 0);
    }
    ges_program_release(first);
    ges_program_release(second);
    ges_buffer_drop(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_in_compiling_and_reading),
        cmocka_unit_test(any_allocation_may_fail_in_loading_and_running),
        cmocka_unit_test(memory_and_work_may_run_out_anywhere),
        cmocka_unit_test(a_failed_load_leaves_the_host_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
