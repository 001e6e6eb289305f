/* Sets up and drives the host of a case. */
#include "conform/stage.h"

#include "conform/portable.h"

#include <ges/random.h>

typedef struct GesStageHandler {
    GesStage *stage;
    const GesCaseHandler *declared;
    GesId id;
} GesStageHandler;

static const GesAllocator *allocator_of(const GesStage *stage)
{
    return &stage->setup.catalog->allocator;
}

static int64_t read_clock(void *user)
{
    return ((const GesStage *)user)->now;
}

static GesSinkAnswer publish(void *user, GesValue message)
{
    const GesStageSetup *setup = &((const GesStage *)user)->setup;
    if (setup->outbound)
        setup->outbound(setup->observer.user, message);
    if (setup->test->sink == GES_SINK_MODE_THROW)
        return GES_SINK_FAILED;
    return setup->test->sink == GES_SINK_MODE_ACCEPT ? GES_SINK_ACCEPTED : GES_SINK_REJECTED;
}

static GesHostOptions host_options(GesStage *stage)
{
    const GesCase *test = stage->setup.test;
    const GesCaseRandom *random = &test->random;
    GesHostOptions options = ges_host_defaults();
    options.allocator = allocator_of(stage);
    for (size_t i = 0; i < GES_LIMIT_COUNT; i++) {
        if (test->limits[i] > 0)
            options.limits[i] = test->limits[i];
    }
    options.seeded = true;
    options.seed = random->entropy_size > 0
                       ? ges_seed_from_entropy(random->entropy, random->entropy_size)
                       : random->seed;
    options.sequence = random->sequence;
    options.sequence_count = random->sequence_count;
    options.clock = (GesClock){read_clock, stage};
    if (test->sink != GES_SINK_MODE_ABSENT)
        options.sink = (GesSink){publish, stage};
    options.observer = stage->setup.observer;
    return options;
}

GesStatus ges_stage_open(GesStage *stage, const GesStageSetup *setup)
{
    const GesCase *test = setup->test;
    *stage = (GesStage){.setup = *setup, .arena = ges_arena(&setup->catalog->allocator)};
    stage->instances = GES_ARENA_NEW(&stage->arena, GesId, test->program_count + 1);
    stage->handlers = GES_ARENA_NEW(&stage->arena, GesStageHandler, test->handler_count + 1);
    if (stage->arena.failed)
        return GES_NO_MEMORY;
    for (size_t i = 0; i < test->handler_count; i++)
        stage->handlers[i] = (GesStageHandler){stage, &test->handlers[i], 0};
    GesHostOptions options = host_options(stage);
    GesStatus status = ges_host_new(&options, &stage->host);
    if (status == GES_OK)
        status = ges_catalog_define_extensions(setup->catalog, stage->host);
    return status == GES_OK ? ges_catalog_define_types(setup->catalog, stage->host, test->registry)
                            : status;
}

void ges_stage_close(GesStage *stage)
{
    if (stage->host)
        ges_host_release(stage->host);
    ges_arena_drop(&stage->arena);
}

GesStatus ges_stage_load(GesStage *stage, size_t program, const GesReporter *reporter)
{
    if (program >= stage->setup.program_count)
        return GES_INVALID_ARGUMENT;
    GesId id = 0;
    GesStatus status =
        ges_host_load(stage->host, stage->setup.programs[program], NULL, reporter, &id);
    if (status == GES_OK)
        stage->instances[program] = id;
    return status;
}

/* ---- Native handlers and actions ---- */

static void perform(GesStage *stage, GesActions actions);

/* A message of another name with the labels and arguments of `message`. */
static GesValue forwarded(GesStage *stage, const char *name, GesValue message)
{
    const GesAllocator *allocator = allocator_of(stage);
    size_t count = (size_t)ges_length(message);
    GesArena arena = ges_arena(allocator);
    GesValue *parts = GES_ARENA_NEW(&arena, GesValue, 2 * count + 1);
    const char **labels = GES_ARENA_NEW(&arena, const char *, count + 1);
    GesValue made = ges_nothing();
    if (parts && labels) {
        for (size_t i = 0; i < count; i++) {
            parts[i] = ges_item(message, i);
            parts[count + i] = ges_key(message, i);
            labels[i] = ges_text(&parts[count + i], NULL);
        }
        GesValue signature = ges_new_handler(allocator, name, labels, count);
        made = ges_new_message(allocator, signature, parts, count, ges_nothing());
        ges_release(signature);
    }
    ges_arena_drop(&arena);
    return made;
}

static void handle(GesCall *call, GesValue message, void *user)
{
    const GesStageHandler *handler = user;
    GesStage *stage = handler->stage;
    if (handler->declared->fails) {
        ges_call_fail(call, &handler->declared->fault);
        return;
    }
    perform(stage, handler->declared->actions);
    for (size_t i = 0; i < ges_datum_count(handler->declared->emits); i++) {
        const GesDatum *emit = ges_datum_at(handler->declared->emits, i);
        GesValue next = ges_datum_is_true(emit, "forwardArguments")
                            ? forwarded(stage, ges_datum_get_text(emit, "name"), message)
                            : ges_portable_message(allocator_of(stage), emit);
        if (ges_kind(next) == GES_MESSAGE)
            ges_call_emit(call, next);
        else
            stage->trouble = "the message that a native handler emits cannot be made";
        ges_release(next);
    }
}

static GesStatus subscribe(GesStage *stage, GesStageHandler *handler)
{
    if (ges_host_is_attached(stage->host, handler->id))
        return GES_OK;
    GesSubscription subscription = {.message = handler->declared->subscription,
                                    .handle = handle,
                                    .user = handler,
                                    .priority = handler->declared->priority};
    return ges_host_subscribe(stage->host, &subscription, &handler->id);
}

static bool ensure_loaded(GesStage *stage, size_t program, GesDatum *diagnostics)
{
    if (ges_host_is_attached(stage->host, stage->instances[program]))
        return true;
    GesReporter reporter = ges_describing_reporter(diagnostics);
    GesStatus status = ges_stage_load(stage, program, &reporter);
    if (status != GES_OK && status != GES_FAILED)
        stage->trouble = "the host cannot load a program at this point";
    return status == GES_OK;
}

static bool act(GesStage *stage, const GesAction *action, GesDatum *diagnostics)
{
    switch (action->kind) {
    case GES_ACTION_LOAD: return ensure_loaded(stage, action->target, diagnostics);
    case GES_ACTION_DETACH: return ges_host_remove(stage->host, stage->instances[action->target]);
    case GES_ACTION_UNSUBSCRIBE:
        return ges_host_remove(stage->host, stage->handlers[action->target].id);
    case GES_ACTION_SUBSCRIBE:
        if (subscribe(stage, &stage->handlers[action->target]) == GES_OK)
            return true;
        stage->trouble = "a native handler cannot be subscribed";
        return false;
    default:
        if (action->microseconds > INT64_MAX - stage->now)
            return false;
        stage->now += action->microseconds;
        return true;
    }
}

static void perform(GesStage *stage, GesActions actions)
{
    for (size_t i = 0; i < actions.count; i++) {
        const GesAction *action = &actions.items[i];
        GesArena arena = ges_arena(allocator_of(stage));
        GesDatum *diagnostics =
            action->kind == GES_ACTION_LOAD ? ges_datum_new(&arena, GES_DATUM_LIST) : NULL;
        bool result = act(stage, action, diagnostics);
        if (arena.failed)
            stage->trouble = ges_status_text(GES_NO_MEMORY);
        if (stage->setup.acted)
            stage->setup.acted(stage->setup.observer.user, action, result, diagnostics);
        ges_arena_drop(&arena);
    }
}

/* ---- Starting and stepping ---- */

GesStatus ges_stage_populate(GesStage *stage, const GesReporter *reporter)
{
    const GesCase *test = stage->setup.test;
    GesStatus status = GES_OK;
    for (size_t i = 0; status == GES_OK && i < stage->setup.program_count; i++) {
        if (i >= test->program_count || !test->programs[i].deferred)
            status = ges_stage_load(stage, i, reporter);
    }
    for (size_t i = 0; status == GES_OK && i < test->handler_count; i++) {
        if (test->handlers[i].subscribed)
            status = subscribe(stage, &stage->handlers[i]);
    }
    return status;
}

void ges_stage_start(GesStage *stage)
{
    const GesDatum *expected = ges_datum_get(stage->setup.test->expectation, "initialization");
    ges_host_start(stage->host);
    if (ges_host_is_ready(stage->host) && !ges_datum_says(expected, "pump", "start"))
        ges_host_run(stage->host);
}

static bool frames_are_over(const GesStage *stage, GesRunState state)
{
    return ges_host_is_idle(stage->host) || (state != GES_RUN_PAUSED && state != GES_RUN_ERROR);
}

GesPumped ges_stage_step(GesStage *stage, const GesCaseStep *step, GesValue message)
{
    perform(stage, step->actions);
    GesPumped pumped = {.accepted = ges_host_receive(stage->host, message)};
    if (step->pump == GES_PUMP_ENQUEUE || !ges_host_is_ready(stage->host))
        return pumped;
    for (size_t frames = 0; frames < stage->setup.frames_per_step; frames++) {
        GesRunResult result = step->pump == GES_PUMP_COMPLETION
                                  ? ges_host_run(stage->host)
                                  : ges_host_run_frame(stage->host, step->budget);
        pumped.paused = pumped.paused || result.state == GES_RUN_PAUSED;
        pumped.waiting = result.state == GES_RUN_WAITING;
        pumped.processed += result.processed;
        if (step->pump != GES_PUMP_FRAMES || frames_are_over(stage, result.state))
            return pumped;
    }
    stage->trouble = "a step needs more frames than the runner's limit";
    return pumped;
}
