/* Compiles a pair of the opcode study and runs it through the public API. */
#include "subject.h"

#include <ges/compiler.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/input.h"

/* What the allocator and the two native handlers share. */
typedef struct Meter {
    int64_t allocations;
    struct timespec start;
    GesSample sample;
    bool finished;
} Meter;

static bool read_source(GesTool *tool, const char *folder, const char *name, GesSource *source)
{
    char path[4096];
    if ((size_t)snprintf(path, sizeof path, "%s/%s.ges", folder, name) >= sizeof path)
        return ges_tool_usage_error(tool, "the folder's name is too long");
    const char *kept = ges_arena_text(&tool->arena, path, strlen(path));
    if (!kept)
        return ges_tool_check(tool, GES_NO_MEMORY);
    const GesInput *input = ges_read_file(tool, kept);
    if (input)
        *source = (GesSource){input->path, input->content.bytes, input->content.size};
    return input != NULL;
}

GesProgram *ges_subject_compile(GesTool *tool, const char *folder, const char *name)
{
    GesSource sources[2];
    GesProgram *program = NULL;
    if (read_source(tool, folder, name, &sources[0]) &&
        read_source(tool, folder, "harness", &sources[1]))
        ges_tool_check(tool, ges_compile(sources, 2, NULL, &tool->reporter, &program));
    return program;
}

static void *counting_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    Meter *meter = user;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    meter->allocations += new_size > old_size;
    return realloc(block, new_size);
}

static void on_started(GesCall *call, GesValue message, void *user)
{
    Meter *meter = user;
    (void)call;
    (void)message;
    meter->allocations = 0;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &meter->start);
}

static void on_result(GesCall *call, GesValue message, void *user)
{
    Meter *meter = user;
    struct timespec end;
    (void)call;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    meter->sample.nanoseconds = (double)(end.tv_sec - meter->start.tv_sec) * 1e9 +
                                (double)(end.tv_nsec - meter->start.tv_nsec);
    meter->sample.allocations = meter->allocations;
    meter->sample.result = ges_keep(NULL, ges_item(message, 0));
    meter->finished = true;
}

/* The limits stay on, as in a game, but are too high to be reached. */
static GesStatus open_host(GesTool *tool, const GesProgram *program, Meter *meter, GesHost **host)
{
    static const GesLimit raised[] = {GES_MAX_EXECUTION_STEPS, GES_MAX_LOOP_ITERATIONS,
                                      GES_MAX_RANGE_ITEMS, GES_MAX_WORK};
    const GesAllocator allocator = {counting_resize, meter};
    const GesSubscription started = {.message = "Started", .handle = on_started, .user = meter};
    const GesSubscription result = {.message = "Result", .handle = on_result, .user = meter};
    GesHostOptions options = ges_host_defaults();
    options.allocator = &allocator;
    for (size_t i = 0; i < sizeof raised / sizeof *raised; i++)
        options.limits[raised[i]] = INT64_MAX / 2;

    GesStatus status = ges_host_new(&options, host);
    if (status == GES_OK)
        status = ges_host_subscribe(*host, &started, NULL);
    if (status == GES_OK)
        status = ges_host_subscribe(*host, &result, NULL);
    if (status == GES_OK)
        status = ges_host_load(*host, program, NULL, &tool->reporter, NULL);
    return status;
}

bool ges_subject_run(GesTool *tool, const GesProgram *program, const char *side, GesValue items,
                     int64_t calls, GesSample *sample)
{
    Meter meter = {0};
    GesHost *host = NULL;
    if (ges_tool_check(tool, open_host(tool, program, &meter, &host))) {
        const GesValue signature = ges_new_signature(NULL, "Measure(side, items, calls)");
        const GesValue arguments[] = {ges_new_tag(NULL, side, strlen(side)), items,
                                      ges_integer(calls, GES_UNIT_NONE)};
        ges_host_start(host);
        ges_host_send(host, signature, arguments, 3, ges_nothing());
        meter.sample.instructions = ges_host_run(host).opcodes;
        ges_release(arguments[0]);
        ges_release(signature);
        if (!meter.finished)
            ges_tool_error(tool, tool->subject, "bench.stopped", "the %s gave no result", side);
    }
    ges_host_release(host);
    *sample = meter.sample;
    return meter.finished;
}

/* A routine runs up to the next entry, and its first instruction says how many locals it adds. */
GesRoutineSize ges_subject_size(const GesProgram *program, const char *side)
{
    const GesProgramData *data = ges_program_data(program);
    uint32_t entry = 0;
    uint32_t end = data->code_count;
    for (uint32_t i = 0; i < data->binding_count; i++) {
        const GesBinding *binding = &data->bindings[i];
        if (binding->kind == GES_BINDING_FUNCTION &&
            strcmp(data->strings[binding->name].bytes, side) == 0)
            entry = binding->entry;
    }
    for (uint32_t i = 0; i < data->binding_count; i++) {
        if (data->bindings[i].entry > entry && data->bindings[i].entry < end)
            end = data->bindings[i].entry;
    }
    return (GesRoutineSize){end - entry, 1U + data->code[entry].word[1]};
}
