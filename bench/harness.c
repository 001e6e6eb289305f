/* What the benchmarks in C share. */
#include "harness.h"

#include <ges/compiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void require(bool holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "benchmark failed: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void fail_at_limit(void *user, const GesLimitEvent *event)
{
    (void)user;
    require(false, event->name);
}

static void fail_with(void *user, const GesDiagnostic *diagnostic)
{
    (void)user;
    require(false, diagnostic->message);
}

GesHostOptions roomy_options(void)
{
    static const GesLimit raised[] = {GES_MAX_PROCESSED_EVENTS_PER_RUN, GES_MAX_EXECUTION_STEPS,
                                      GES_MAX_LOOP_ITERATIONS, GES_MAX_RANGE_ITEMS,
                                      GES_MAX_GENERATED_COLLECTION_ITEMS};
    GesHostOptions options = ges_host_defaults();
    for (size_t i = 0; i < sizeof raised / sizeof *raised; i++)
        options.limits[raised[i]] = 2000000000;
    options.limits[GES_MAX_WORK] = INT64_C(1) << 50;
    options.observer = (GesObserver){.limit_reached = fail_at_limit, .error = fail_with};
    return options;
}

void start_with(GesHost *host, const char *source)
{
    const GesReporter reporter = {fail_with, NULL};
    GesProgram *program = NULL;
    require(!ges_compile(&(GesSource){"bench.ges", source, strlen(source)}, 1, NULL, &reporter,
                         &program) &&
                !ges_host_load(host, program, NULL, &reporter, NULL) &&
                ges_host_start(host).state == GES_RUN_COMPLETED,
            "the program does not start");
    ges_program_release(program);
}

static void keep_result(GesCall *call, GesValue message, void *result)
{
    (void)call;
    *(int64_t *)result = ges_as_integer(ges_item(message, 0));
}

void collect_result(GesHost *host, const char *message, int64_t *result)
{
    require(!ges_host_subscribe(
                host, &(GesSubscription){.message = message, .handle = keep_result, .user = result},
                NULL),
            message);
}

void send_one(GesHost *host, const char *signature, GesValue argument)
{
    const GesValue handler = ges_new_signature(NULL, signature);
    require(ges_host_send(host, handler, &argument, 1, ges_nothing()), signature);
    ges_release(handler);
}
