/* A small game to run programs in, which writes down everything that a game could observe. */
#include "vm/rig.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "value/context.h"
#include "value/text.h"

enum { MOST_MESSAGES = 600, MOST_HANDLERS = 8, MOST_ARGUMENTS = 8, MOST_WORK = 400000 };

typedef struct Rig {
    GesHost *host;
    const Conditions *conditions;
    Transcript *transcript;
    int64_t now;
    int dispatched;
} Rig;

/* ---- The transcript ---- */

__attribute__((format(printf, 2, 3))) static void note(const Rig *rig, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ges_buffer_printf(&rig->transcript->events, "%s\n", line);
    ges_buffer_printf(&rig->transcript->frames, "%s\n", line);
}

/* A value is spelt on a small budget, since one may hold the same parts very many times. */
static void note_value(const Rig *rig, const char *what, int64_t number, GesValue value)
{
    if (rig->transcript->cut)
        return;
    GesContext context;
    ges_context_init_shared(&context, NULL);
    context.work = MOST_WORK;
    GesValue text = GES_EMPTY_TEXT;
    ges_text_append_value(&context, &text, value);
    text = ges_context_finish(&context, text);
    size_t size = 0;
    const char *bytes = ges_text(&text, &size);
    rig->transcript->cut = ges_kind(text) == GES_ERROR || rig->transcript->events.size > 1 << 20;
    note(rig, "%s %" PRId64 " %zx %s", what, number, (size_t)ges_hash(text), bytes);
    ges_release(text);
}

static void note_place(const Rig *rig, GesLocation location)
{
    ges_buffer_printf(&rig->transcript->frames, "at %u:%u\n", location.line, location.column);
}

static void emitted(void *user, GesValue message, bool accepted)
{
    note_value(user, "emitted", accepted, message);
}

static void published(void *user, GesValue message, GesPublishResult result)
{
    note_value(user, "published", result.local_accepted, message);
}

static void scheduled(void *user, GesValue message, int64_t id, int64_t deadline, bool publish)
{
    note(user, "timer %" PRId64 " %d", id, publish);
    note_value(user, "scheduled", deadline, message);
}

static void dispatch_started(void *user, GesValue message, const char *signature)
{
    Rig *rig = user;
    (void)message;
    note(rig, "handler %s", signature);
    rig->transcript->cut |= ++rig->dispatched > MOST_MESSAGES;
}

/* Optimized code may be a few unobservable instructions further on when its steps run out. */
static void limit_reached(void *user, const GesLimitEvent *event)
{
    const Rig *rig = user;
    const bool placed = strcmp(event->name, ges_limit_name(GES_MAX_EXECUTION_STEPS)) != 0;
    note(rig, "limit %s %d", event->name, event->stopped);
    if (placed)
        note_place(rig, event->location);
    const GesLimit own[] = {GES_MAX_MEMORY_BYTES, GES_MAX_WORK, GES_MAX_PROCESSED_EVENTS_PER_RUN};
    for (size_t i = 0; i < GES_COUNT_OF(own); i++)
        rig->transcript->cut |= strcmp(event->name, ges_limit_name(own[i])) == 0;
}

static void failed(void *user, const GesDiagnostic *diagnostic)
{
    note(user, "error %s", diagnostic->code);
    note_place(user, diagnostic->location);
}

static void instruction(void *user, const GesProgram *program, uint32_t address)
{
    const Rig *rig = user;
    rig->transcript->ran[ges_program_data(program)->code[address].opcode] = true;
}

static int64_t now(void *user)
{
    return ((const Rig *)user)->now;
}

/* ---- What the game provides ---- */

static void give_same(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count, (void)user;
    ges_call_return(call, arguments[0]);
}

static void give_noted(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    note_value(user, "noted", 0, arguments[0]);
    give_same(call, arguments, count, user);
}

static void give_or_fail(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    if (ges_as_float(arguments[0]) < 0)
        ges_call_fail(call, &(GesDiagnostic){.code = "test.negative"});
    give_same(call, arguments, count, user);
}

static void give_draw(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)arguments, (void)count, (void)user;
    ges_call_return(call, ges_integer(ges_call_random_integer(call, 1, 100), GES_UNIT_NONE));
}

/* Shows where the random stream has got to. */
static void note_draw(GesCall *call, GesValue message, void *user)
{
    (void)message;
    note(user, "draw %" PRId64, ges_call_random_integer(call, 0, INT64_MAX));
}

static void note_arrival(GesCall *call, GesValue message, void *user)
{
    (void)call;
    note_value(user, "arrived", 0, message);
}

typedef struct Unit {
    int64_t hp;
    GesValue name;
} Unit;

static const GesExternalType unit_type;

static void construct_unit(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count, (void)user;
    Unit *unit = malloc(sizeof *unit);
    if (!unit)
        abort();
    *unit = (Unit){ges_as_integer(arguments[0]), ges_keep(NULL, arguments[1])};
    const GesValue value = ges_new_external(NULL, &unit_type, unit);
    ges_call_return(call, value);
    ges_release(value);
}

/* Each read by a script draws a number, so that one too many or too few shows. */
static void get_unit_field(GesCall *call, void *object, size_t field)
{
    const Unit *unit = object;
    if (ges_call_host(call)) {
        ges_call_random_integer(call, 0, 1);
        if (unit->hp < 0)
            ges_call_fail(call, &(GesDiagnostic){.code = "test.negative"});
    }
    ges_call_return(call, field ? unit->name : ges_integer(unit->hp, GES_UNIT_NONE));
}

static void release_unit(void *object)
{
    ges_release(((const Unit *)object)->name);
    free(object);
}

static const GesField unit_fields[] = {{"hp", {.kind = GES_INTEGER}}, {"name", {.kind = GES_TEXT}}};
static const GesConstructor unit_constructor = {unit_fields, 2, construct_unit, NULL};
static const GesExternalType unit_type = {"Unit", unit_fields,    2,           &unit_constructor,
                                          1,      get_unit_field, release_unit};

/* ---- Running ---- */

GesStatus rig_compile(const char *text, size_t size, const GesAllocator *allocator,
                      const GesReporter *reporter, GesProgram **program)
{
    const GesExternalType *const types[] = {&unit_type};
    const GesCompileOptions options = {
        .allocator = allocator, .external_types = types, .external_type_count = 1};
    return ges_compile(&(GesSource){"test.ges", text, size}, 1, &options, reporter, program);
}

void rig_limits(int64_t limits[GES_LIMIT_COUNT])
{
    memcpy(limits, ges_host_defaults().limits, GES_LIMIT_COUNT * sizeof *limits);
    limits[GES_MAX_PROCESSED_EVENTS_PER_RUN] = MOST_MESSAGES;
    limits[GES_MAX_EXECUTION_STEPS] = 20000;
    limits[GES_MAX_RANGE_ITEMS] = 100;
    limits[GES_MAX_MEMORY_BYTES] = 8 << 20;
    limits[GES_MAX_WORK] = MOST_WORK;
}

static bool make_host(Rig *rig)
{
    const Conditions *conditions = rig->conditions;
    GesHostOptions options = {.allocator = conditions->allocator,
                              .seeded = true,
                              .seed = 5,
                              .clock = {now, rig},
                              .observer = {.emitted = conditions->watches_emits ? emitted : NULL,
                                           .published = published,
                                           .dispatch_started = dispatch_started,
                                           .limit_reached = limit_reached,
                                           .error = failed,
                                           .scheduled = scheduled,
                                           .user = rig},
                              .instruments = {.user = rig}};
    memcpy(options.limits, conditions->limits, sizeof options.limits);
    options.instruments.instruction = conditions->instrumented ? instruction : NULL;
    const GesSubscription draw = {.message = "Draw()", .handle = note_draw, .user = rig};
    const GesSubscription out = {.message = "Out", .handle = note_arrival, .user = rig};
    const GesSubscription console = {.message = "ConsoleOut", .handle = note_arrival, .user = rig};
    return !(ges_host_new(&options, &rig->host) || ges_host_define_type(rig->host, &unit_type) ||
             ges_host_define_extension(rig->host, "test.same(_)", give_same, rig) ||
             ges_host_define_extension(rig->host, "test.note(_)", give_noted, rig) ||
             ges_host_define_extension(rig->host, "test.risk(_)", give_or_fail, rig) ||
             ges_host_define_extension(rig->host, "test.draw()", give_draw, rig) ||
             ges_host_subscribe(rig->host, &draw, NULL) ||
             ges_host_subscribe(rig->host, &out, NULL) ||
             ges_host_subscribe(rig->host, &console, NULL));
}

static void note_result(const Rig *rig, GesRunResult result)
{
    rig->transcript->opcodes += result.opcodes;
    ges_buffer_printf(&rig->transcript->frames,
                      "frame %d: %" PRId64 " opcodes, %" PRId64 " done, %" PRId64 " sent\n",
                      result.state, result.opcodes, result.processed,
                      result.emitted + result.published);
}

static void run_until_idle(Rig *rig)
{
    while (!ges_host_is_idle(rig->host) && !rig->transcript->cut) {
        const GesRunResult result = ges_host_run_frame(rig->host, rig->conditions->budget);
        note_result(rig, result);
        if (result.state != GES_RUN_PAUSED && result.opcodes == 0 && result.processed == 0)
            rig->now += ges_host_next_delay(rig->host) > 0 ? ges_host_next_delay(rig->host) : 0;
    }
}

static void send_and_run(Rig *rig, const char *name, const char *const *labels, size_t count,
                         int times)
{
    static const char spelt[] = "[[3, 2.5, 4, 1], 7, [hp: 4, items: [1], name: 'a shared name'], "
                                "'héros', 2m, #red, :Dice[3, 3], :Vector(1, 2)]";
    const GesValue samples = ges_new_parsed(NULL, spelt, sizeof spelt - 1);
    const GesValue signature = ges_new_handler(NULL, name, labels, count);
    GesValue arguments[MOST_ARGUMENTS] = {rig->conditions->input};
    for (size_t i = !ges_is_nothing(arguments[0]); i < count; i++)
        arguments[i] = ges_item(samples, i);
    for (; times > 0; times--) {
        if (!ges_host_send(rig->host, signature, arguments, count, ges_nothing()))
            note(rig, "refused %s", name);
        run_until_idle(rig);
    }
    ges_release(signature);
    ges_release(samples);
}

static void exercise(Rig *rig, const GesProgramData *data)
{
    for (uint32_t i = 0, sent = 0; i < data->binding_count && sent < MOST_HANDLERS; i++) {
        const GesBinding *binding = &data->bindings[i];
        if (binding->kind != GES_BINDING_MESSAGE_HANDLER)
            continue;
        const GesIndexList list =
            binding->labels == GES_NO_INDEX ? (GesIndexList){0} : data->lists[binding->labels];
        const char *labels[MOST_ARGUMENTS];
        size_t count = 0;
        for (; count < list.count && count < MOST_ARGUMENTS; count++)
            labels[count] = data->strings[list.items[count]].bytes;
        /* A host has a short cut for a signature that keeps coming. */
        send_and_run(rig, data->strings[binding->name].bytes, labels, count, sent ? 1 : 3);
        send_and_run(rig, "Draw", NULL, 0, 1);
        sent++;
    }
}

void rig_run(const GesProgram *program, const Conditions *conditions, Transcript *transcript)
{
    Rig rig = {.conditions = conditions, .transcript = transcript};
    if (!make_host(&rig)) {
        note(&rig, "no host");
        ges_host_release(rig.host);
        return;
    }
    const GesStatus status =
        ges_host_load(rig.host, program, &(GesLoadOptions){.native = conditions->native},
                      &(GesReporter){failed, &rig}, NULL);
    note(&rig, "loaded: %s", ges_status_text(status));
    transcript->cut |= status == GES_NO_MEMORY;
    note_result(&rig, ges_host_start(rig.host));
    if (ges_host_is_ready(rig.host))
        exercise(&rig, ges_program_data(program));
    ges_host_release(rig.host);
}

void rig_drop(Transcript *transcript)
{
    ges_buffer_drop(&transcript->events);
    ges_buffer_drop(&transcript->frames);
}

bool rig_agree(const char *what, const GesBuffer *expected, const GesBuffer *actual)
{
    size_t start = 0;
    for (size_t at = 0; expected->bytes[at] == actual->bytes[at]; at++) {
        if (!expected->bytes[at])
            return true;
        start = expected->bytes[at] == '\n' ? at + 1 : start;
    }
    const char *wanted = expected->bytes + start;
    const char *found = actual->bytes + start;
    (void)fprintf(stderr, "%s differ:\n  expected: %.*s\n  actual:   %.*s\n", what,
                  (int)strcspn(wanted, "\n"), wanted, (int)strcspn(found, "\n"), found);
    return false;
}
