/* Initialization: the first group all together, and later instances one by one. */
#include "host/host.h"
#include "support/memory.h"

void ges_subtract_counts(GesRunResult *counts, const GesRunResult *less)
{
    counts->opcodes -= less->opcodes;
    counts->processed -= less->processed;
    counts->emitted -= less->emitted;
    counts->published -= less->published;
}

static void release_publications(GesHost *host)
{
    while (host->deferred.first) {
        GesEnvelope *envelope = ges_queue_pop(&host->deferred);
        ges_release_publication(host, envelope);
        ges_envelope_drop(host, envelope);
    }
}

/* Moves the reason into the registration, where it lasts as long as the host. */
static const GesDiagnostic *keep_fault(GesHost *host, GesRegistration *registration)
{
    static const GesDiagnostic unknown = {
        .phase = GES_PHASE_RUNTIME, .code = "runtime.outOfMemory", .message = "out of memory"};
    registration->fault = ges_allocate(ges_allocator_of(host), sizeof *registration->fault);
    if (!registration->fault)
        return &unknown;
    *registration->fault = host->initialization_fault;
    host->initialization_fault = (GesFault){0};
    return &registration->fault->diagnostic;
}

void ges_end_initialization(GesHost *host, GesRunState state)
{
    GesInstance *instance = host->active->initializes;
    GesRegistration *registration = ges_registration(host, instance->id);
    host->active->initializes = NULL;
    host->result.processed += state == GES_RUN_COMPLETED;
    registration->start = host->result;
    registration->start.state = state;
    registration->start.diagnostic = NULL;
    ges_subtract_counts(&registration->start, &host->before_initialization);
    if (state == GES_RUN_COMPLETED) {
        registration->started = host->state == GES_HOST_READY;
        if (registration->started)
            release_publications(host);
        return;
    }
    if (state == GES_RUN_LIMIT_REACHED)
        ges_fault_set(&host->initialization_fault, ges_allocator_of(host),
                      &(GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                                       .code = "runtime.initializationLimitReached",
                                       .message = "initialization reached a limit",
                                       .program_name = ges_program_name(instance->code.program),
                                       .handler_name = "initialization()"});
    registration->started = true;
    registration->start.diagnostic = keep_fault(host, registration);
    instance->failed = true;
    if (host->state == GES_HOST_STARTING)
        host->start.diagnostic = registration->start.diagnostic;
    if (registration->attached)
        ges_unregister(host, registration);
    ges_cancel(host, host->state == GES_HOST_STARTING ? NULL : instance);
}

/* The whole group shares one outcome. */
static void settle_group(GesHost *host)
{
    for (size_t i = 0; i < host->registration_count; i++) {
        GesRegistration *registration = &host->registrations[i];
        if (!registration->program)
            continue;
        registration->started = true;
        registration->start.state = host->start.state;
        registration->start.diagnostic = host->start.diagnostic;
        if (host->state == GES_HOST_FAILED && registration->attached)
            ges_unregister(host, registration);
    }
}

GesRunResult ges_host_start(GesHost *host)
{
    if (host->pumping)
        return (GesRunResult){.state = GES_RUN_REFUSED};
    if (host->state != GES_HOST_LOADING)
        return host->start;
    host->state = GES_HOST_STARTING;
    host->pumping = true;
    GesRunState state = GES_RUN_COMPLETED;
    int64_t budget = INT64_MAX;
    /* Nothing else can be queued before the start, so the initializations come first. */
    while (state == GES_RUN_COMPLETED && host->queue.first && host->queue.first->initializes)
        state = ges_dispatch(host, &budget);
    host->result.state = state;
    host->result.diagnostic = host->start.diagnostic;
    host->start = host->result;
    host->state = state == GES_RUN_COMPLETED ? GES_HOST_READY : GES_HOST_FAILED;
    settle_group(host);
    release_publications(host);
    host->pumping = false;
    ges_sweep_instances(host);
    ges_note_idleness(host);
    return host->start;
}

bool ges_host_is_ready(const GesHost *host)
{
    return host->state == GES_HOST_READY;
}

bool ges_host_start_result(const GesHost *host, GesId id, GesRunResult *result)
{
    const GesRegistration *registration = ges_registration(host, id);
    if (!registration || !registration->started)
        return false;
    *result = registration->start;
    return true;
}
