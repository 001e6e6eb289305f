/* Setting up a context, its limits, and the ways in which it stops. */
#include "value/context.h"

#include "support/memory.h"
#include "value/heap.h"

static const struct {
    const char *name;
    int64_t standard;
    const char *detail;
} known_limits[GES_LIMIT_COUNT] = {
    {"MaxProcessedEventsPerRun", 64, "too many messages were processed in one run"},
    {"MaxQueuedMessagesPerRun", 0, "the message queue is full"},
    {"MaxExecutionSteps", 100000, "the handler ran too many instructions"},
    {"MaxRegisterValues", 512, "the handler needs too many registers"},
    {"MaxLoopIterations", 100000, "the handler ran too many loop iterations"},
    {"MaxCallDepth", 64, "calls nest too deeply"},
    {"MaxRandomScopeDepth", 16, "random scopes nest too deeply"},
    {"MaxRangeItems", 10000, "the range has too many items"},
    {"MaxGeneratedCollectionItems", 10000, "the collection has too many items"},
    {"MaxDiceCount", 1000, "too many dice were rolled"},
    {"MaxDiceSides", 1000000, "the dice have too many sides"},
    {"MaxMemoryBytes", INT64_C(256) << 20, "the host's values need too much memory"},
    {"MaxWork", 500000000, "the handler did too much work on texts and collections"},
};

static const GesDiagnostic out_of_memory = {
    .phase = GES_PHASE_RUNTIME, .code = "runtime.outOfMemory", .message = "out of memory"};

const char *ges_limit_name(GesLimit limit)
{
    return (unsigned)limit < GES_LIMIT_COUNT ? known_limits[limit].name : NULL;
}

int64_t ges_limit_default(GesLimit limit)
{
    return (unsigned)limit < GES_LIMIT_COUNT ? known_limits[limit].standard : 0;
}

static int64_t effective_limit(GesLimit limit, int64_t given)
{
    if (given > 0)
        return given;
    if (limit == GES_MAX_REGISTER_VALUES)
        return known_limits[limit].standard;
    return limit == GES_MAX_CALL_DEPTH || limit == GES_MAX_RANDOM_SCOPE_DEPTH ? 0 : INT64_MAX;
}

void ges_context_init(GesContext *context, const GesAllocator *allocator, const int64_t *limits)
{
    *context = (GesContext){.heap.allocator = ges_allocator_or_default(allocator)};
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        context->limits[limit] =
            effective_limit(limit, limits ? limits[limit] : known_limits[limit].standard);
    ges_context_begin(context);
}

void ges_context_init_shared(GesContext *context, const GesAllocator *allocator)
{
    ges_context_init(context, allocator, NULL);
    context->heap.shared = true;
}

void ges_context_forget(GesContext *context)
{
    for (size_t i = 0; i < GES_COUNT_OF(context->text_indexes); i++) {
        ges_store(context, &context->text_indexes[i].text, GES_NOTHING_VALUE);
        ges_store(context, &context->text_indexes[i].offsets, GES_NOTHING_VALUE);
    }
    ges_release_slots(context, context->pair_shapes, GES_COUNT_OF(context->pair_shapes));
}

void ges_context_drop(GesContext *context)
{
    const GesAllocator *allocator = &context->heap.allocator;
    ges_context_forget(context);
    ges_fault_drop(&context->fault, allocator);
    ges_deallocate(allocator, context->scopes.saved, context->scopes.capacity * sizeof(GesRandom));
    ges_heap_drop(context);
}

GesValue ges_context_finish(GesContext *context, GesValue result)
{
    if (context->stop) {
        ges_drop(context, result);
        result = ges_make_error(context->stop == GES_STOPPED_BY_LIMIT ? "tooLarge"
                                : ges_stopped_for_memory(context)     ? "outOfMemory"
                                                                      : "invalidValue");
    }
    ges_context_drop(context);
    return result;
}

GesLimitEvent ges_limit_event(const GesContext *context, GesLimit limit)
{
    return (GesLimitEvent){.name = known_limits[limit].name,
                           .detail = known_limits[limit].detail,
                           .limit = context->limits[limit]};
}

void ges_stop_at_fixed_limit(GesContext *context, const char *name, int64_t limit,
                             const char *detail)
{
    if (context->stop)
        return;
    context->stop = GES_STOPPED_BY_LIMIT;
    context->limit =
        (GesLimitEvent){.name = name, .detail = detail, .limit = limit, .stopped = true};
}

void ges_stop_at_limit(GesContext *context, GesLimit limit)
{
    ges_stop_at_fixed_limit(context, known_limits[limit].name, context->limits[limit],
                            known_limits[limit].detail);
}

void ges_stop_too_deep(GesContext *context)
{
    ges_stop_at_fixed_limit(context, "MaxValueDepth", GES_MAX_VALUE_DEPTH,
                            "the value nests too deeply to compare, print or keep");
}

void ges_stop_with_fault(GesContext *context, const GesDiagnostic *diagnostic)
{
    if (context->stop)
        return;
    context->stop = GES_STOPPED_BY_FAULT;
    ges_fault_set(&context->fault, &context->heap.allocator, diagnostic);
}

void ges_stop_with_code(GesContext *context, const char *code, const char *message)
{
    ges_stop_with_fault(
        context, &(GesDiagnostic){.phase = GES_PHASE_RUNTIME, .code = code, .message = message});
}

void ges_stop_out_of_memory(GesContext *context)
{
    if (context->stop)
        return;
    context->stop = GES_STOPPED_BY_FAULT;
    ges_fault_drop(&context->fault, &context->heap.allocator);
    context->fault.diagnostic = out_of_memory;
}

bool ges_stopped_for_memory(const GesContext *context)
{
    return context->stop == GES_STOPPED_BY_FAULT &&
           strcmp(context->fault.diagnostic.code, out_of_memory.code) == 0;
}

bool ges_require_within(GesContext *context, GesLimit limit, uint64_t amount)
{
    if (amount <= (uint64_t)context->limits[limit])
        return true;
    ges_stop_at_limit(context, limit);
    return false;
}

bool ges_notice_unless_within(GesContext *context, GesLimit limit, uint64_t amount)
{
    if (!context->notice)
        return ges_require_within(context, limit, amount);
    if (amount <= (uint64_t)context->limits[limit])
        return true;
    const GesLimitEvent event = ges_limit_event(context, limit);
    context->notice(context->host, &event);
    return false;
}

void ges_fault_set(GesFault *fault, const GesAllocator *allocator, const GesDiagnostic *diagnostic)
{
    GesFault copy = {.diagnostic = *diagnostic, .size = diagnostic->location.line_size};
    GesDiagnostic *made = &copy.diagnostic;
    const char **fields[] = {&made->code,         &made->message,      &made->symbol,
                             &made->program_name, &made->handler_name, &made->location.source_name};
    for (size_t i = 0; i < GES_COUNT_OF(fields); i++)
        copy.size += *fields[i] ? strlen(*fields[i]) + 1 : 0;

    char *next = copy.strings = ges_allocate(allocator, copy.size);
    for (size_t i = 0; next && i < GES_COUNT_OF(fields); i++) {
        if (*fields[i]) {
            const size_t size = strlen(*fields[i]) + 1;
            *fields[i] = memcpy(next, *fields[i], size);
            next += size;
        }
    }
    if (next && made->location.line_text)
        made->location.line_text = memcpy(next, made->location.line_text, made->location.line_size);
    ges_fault_drop(fault, allocator);
    *fault = next ? copy : (GesFault){.diagnostic = out_of_memory};
}

void ges_fault_drop(GesFault *fault, const GesAllocator *allocator)
{
    ges_deallocate(allocator, fault->strings, fault->size);
    *fault = (GesFault){0};
}
