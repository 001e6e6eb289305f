/* Making and ending a host, and what it is told that the game provides. */
#include "host/host.h"

#include <time.h>

#include "support/memory.h"
#include "value/message.h"
#include "value/text.h"

/* No handler lives to run so many, and they keep the fuel far from overflow. */
#define MOST_STEPS (INT64_C(1) << 60)

static int64_t microseconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int64_t system_now(void *user)
{
    (void)user;
    return microseconds_on(CLOCK_MONOTONIC);
}

/* Every pump that empties the queue reads this one, and the precise clock would cost it a third. */
static int64_t system_tick(void *user)
{
    (void)user;
#ifdef CLOCK_MONOTONIC_COARSE
    return microseconds_on(CLOCK_MONOTONIC_COARSE);
#else
    return microseconds_on(CLOCK_MONOTONIC);
#endif
}

GesHostOptions ges_host_defaults(void)
{
    GesHostOptions options = {0};
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        options.limits[limit] = ges_limit_default(limit);
    return options;
}

static size_t host_size(size_t sequence_count)
{
    return sizeof(GesHost) + sequence_count * sizeof(double);
}

GesStatus ges_host_new(const GesHostOptions *options, GesHost **host)
{
    const GesHostOptions given = options ? *options : ges_host_defaults();
    *host = NULL;
    if ((uint64_t)given.limits[GES_MAX_RANDOM_SCOPE_DEPTH] > UINT16_MAX ||
        (given.sequence_count && !given.sequence))
        return GES_INVALID_ARGUMENT;
    GesHost *made = ges_allocate(given.allocator, host_size(given.sequence_count));
    if (!made)
        return GES_NO_MEMORY;
    *made = (GesHost){.machine = {.send = ges_send_from_script, .instruments = given.instruments},
                      .queue.end = &made->queue.first,
                      .deferred.end = &made->deferred.first,
                      .idle_since = -1,
                      .generation = 1,
                      .observer = given.observer,
                      .watched = given.observer.dispatch_started ||
                                 given.observer.dispatch_completed || given.instruments.nothing,
                      .sink = given.sink,
                      .sink_takes_unreceived = given.sink_takes_unreceived,
                      .clock = given.clock.now ? given.clock : (GesClock){system_now, NULL},
                      .idle_clock = given.clock.now ? given.clock : (GesClock){system_tick, NULL},
                      .seed = given.seeded ? given.seed : ges_seed_from_system(),
                      .sequence_count = given.sequence_count};
    memcpy(made->given_limits, given.limits, sizeof given.limits);
    for (size_t i = 0; i < given.sequence_count; i++)
        made->sequence[i] = given.sequence[i];

    GesContext *context = ges_context_of(made);
    ges_context_init(context, given.allocator, given.limits);
    made->handler_steps = context->limits[GES_MAX_EXECUTION_STEPS] < MOST_STEPS
                              ? context->limits[GES_MAX_EXECUTION_STEPS]
                              : MOST_STEPS;
    context->host = made;
    context->notice = ges_report_limit;
    context->random = ges_random_from_sequence(made->sequence, made->sequence_count, made->seed);
    *host = made;
    return GES_OK;
}

void ges_host_release(GesHost *host)
{
    if (!host)
        return;
    GesContext *context = ges_context_of(host);
    const GesAllocator allocator = *ges_allocator_of(host);
    host->observer = (GesObserver){0};
    ges_machine_abandon(&host->machine);
    ges_envelope_drop(host, host->active);
    ges_cancel(host, NULL);
    ges_forget_routes(host);
    ges_drop(context, host->subscribers);
    for (size_t i = 0; i < host->registration_count; i++) {
        GesRegistration *registration = &host->registrations[i];
        ges_drop(context, registration->recipients);
        if (registration->fault)
            ges_fault_drop(registration->fault, &allocator);
        ges_deallocate(&allocator, registration->fault, sizeof(GesFault));
    }
    while (host->instances) {
        GesInstance *instance = host->instances;
        host->instances = instance->next;
        ges_drop(context, instance->token);
        ges_code_drop(&host->machine, &instance->code);
    }
    for (size_t i = 0; i < host->extension_count; i++)
        ges_drop(context, host->extensions[i].id);
    ges_deallocate(&allocator, host->extensions,
                   host->extension_capacity * sizeof *host->extensions);
    ges_deallocate(&allocator, (void *)host->types,
                   host->type_capacity * sizeof(GesExternalType *));
    ges_deallocate(&allocator, host->registrations,
                   host->registration_capacity * sizeof *host->registrations);
    ges_fault_drop(&host->first_fault, &allocator);
    ges_fault_drop(&host->initialization_fault, &allocator);
    ges_context_drop(context);
    ges_deallocate(&allocator, host, host_size(host->sequence_count));
}

int64_t ges_host_limit(const GesHost *host, GesLimit limit)
{
    return (unsigned)limit < GES_LIMIT_COUNT ? host->given_limits[limit] : 0;
}

int64_t ges_host_seed(const GesHost *host)
{
    return host->seed;
}

bool ges_host_drew_random(const GesHost *host)
{
    return host->machine.context.drew;
}

size_t ges_host_memory(const GesHost *host)
{
    return host->machine.context.heap.bytes;
}

/* The identity of an extension as a text, or nothing if it is badly spelt. */
static GesValue extension_id(GesContext *context, const char *spelling)
{
    static const char variadic[] = "(...)";
    const size_t name_size = strcspn(spelling, "(");
    const bool any_count = strcmp(spelling + name_size, variadic) == 0;
    GesValue text = ges_make_text(context, spelling, any_count ? name_size : strlen(spelling));
    const GesValue signature = ges_read_signature(context, ges_text(&text, NULL), true);
    ges_store(context, &text,
              ges_retain(any_count ? ges_name(signature) : ges_signature_id(signature)));
    if (any_count && !ges_is_nothing(text))
        ges_text_append(context, &text, variadic, sizeof variadic - 1);
    ges_drop(context, signature);
    return text;
}

GesStatus ges_host_define_extension(GesHost *host, const char *signature, GesFunction *function,
                                    void *user)
{
    if (!signature || !function)
        return GES_INVALID_ARGUMENT;
    GesContext *context = ges_context_of(host);
    const GesAside aside = ges_step_aside(host);
    const GesValue id = extension_id(context, signature);
    GesStatus status = ges_is_nothing(id) || context->stop ? GES_INVALID_ARGUMENT : GES_OK;
    for (size_t i = 0; i < host->extension_count && !status; i++)
        if (ges_text_order(host->extensions[i].id, id) == 0)
            status = GES_INVALID_ARGUMENT;
    GesExtension *extensions =
        status ? NULL
               : ges_grow(ges_allocator_of(host), host->extensions, &host->extension_capacity,
                          host->extension_count + 1, sizeof *extensions);
    if (extensions) {
        host->extensions = extensions;
        extensions[host->extension_count++] = (GesExtension){ges_retain(id), function, user};
    }
    ges_drop(context, id);
    return ges_step_back(host, aside, status || extensions ? status : GES_NO_MEMORY);
}

GesStatus ges_host_define_type(GesHost *host, const GesExternalType *type)
{
    if (ges_external_types_error(&type, 1))
        return GES_INVALID_ARGUMENT;
    for (size_t i = 0; i < host->type_count; i++)
        if (strcmp(host->types[i]->name, type->name) == 0)
            return GES_INVALID_ARGUMENT;
    const GesExternalType **types =
        ges_grow(ges_allocator_of(host), (void *)host->types, &host->type_capacity,
                 host->type_count + 1, sizeof(GesExternalType *));
    if (!types)
        return GES_NO_MEMORY;
    host->types = types;
    types[host->type_count++] = type;
    return GES_OK;
}

const char *ges_host_extension_at(const GesHost *host, size_t index)
{
    return index < host->extension_count ? ges_text(&host->extensions[index].id, NULL) : NULL;
}

const GesExternalType *ges_host_type_at(const GesHost *host, size_t index)
{
    return index < host->type_count ? host->types[index] : NULL;
}
