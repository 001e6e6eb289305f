/* Loading a program: everything that can fail comes before anything that changes the host. */
#include "host/host.h"
#include "program/format.h"
#include "program/model.h"
#include "program/seal.h"
#include "support/buffer.h"
#include "value/message.h"
#include "value/text.h"

static GesStatus report(const GesProgram *program, const GesReporter *reporter,
                        GesDiagnostic diagnostic)
{
    diagnostic.phase = GES_PHASE_LINK;
    diagnostic.program_name = ges_program_name(program);
    if (reporter && reporter->report)
        reporter->report(reporter->user, &diagnostic);
    return GES_FAILED;
}

static GesStatus refuse(const GesProgram *program, const GesReporter *reporter, const char *code,
                        const char *message)
{
    return report(program, reporter, (GesDiagnostic){.code = code, .message = message});
}

/* The first call or use of staged values at which a handler passes a limit, or else its entry. */
static uint32_t address_of_excess(const GesLayout *layout, uint32_t entry, bool registers,
                                  int64_t allowed)
{
    const GesRoutine *routine = &layout->routines[layout->states[entry].routine];
    if (registers && routine->frame > allowed)
        return entry;
    for (uint32_t address = entry; address < routine->end; address++) {
        const GesFrameState *state = &layout->states[address];
        const bool takes_staged = address + 1 == routine->end || state[1].staged == 0;
        if (registers && takes_staged && state->registers + state->staged > allowed)
            return address;
        if (!state->reachable || state->callee == GES_NO_INDEX)
            continue;
        const GesRoutine *callee = &layout->routines[state->callee];
        if ((registers ? state->registers + callee->register_count : callee->call_depth + 1) >
            allowed)
            return address;
    }
    return entry;
}

/* A valid program needs what the most demanding of its handlers declares. */
static const GesBinding *most_demanding(const GesProgramData *data, bool registers)
{
    const GesBinding *binding = data->bindings;
    while (!ges_is_handler(binding) || (registers ? binding->register_count != data->register_count
                                                  : binding->call_depth != data->call_depth))
        binding++;
    return binding;
}

/* The specification gives this failure no location, so it has the instruction's address instead. */
static GesStatus check_resource(GesHost *host, const GesProgram *program, const GesLayout *layout,
                                const GesReporter *reporter, GesLimit limit)
{
    GesContext *context = ges_context_of(host);
    const bool registers = limit == GES_MAX_REGISTER_VALUES;
    const unsigned needed = registers ? program->data.register_count : program->data.call_depth;
    const int64_t allowed = context->limits[limit];
    if (needed <= allowed)
        return GES_OK;
    const GesBinding *handler = most_demanding(&program->data, registers);
    const GesValue signature = ges_binding_signature(context, &program->data, handler);
    const GesValue name =
        ges_shown_signature(context, signature, handler->kind == GES_BINDING_MESSAGE_NAME_HANDLER);
    GesBuffer message = {.allocator = ges_allocator_of(host)};
    ges_buffer_printf(&message, "%s needs %u %s, and %s is %u", ges_text(&name, NULL), needed,
                      registers ? "registers" : "nested calls", ges_limit_name(limit),
                      (unsigned)allowed);
    const GesDiagnostic diagnostic = {
        .code = registers ? "link.requiredRegisterCountExceeded"
                          : "link.requiredCallStackDepthExceeded",
        .message = message.bytes,
        .symbol = ges_limit_name(limit),
        .handler_name = ges_text(&name, NULL),
        .format_place = {-1, GES_SECTION_CODE,
                         (int32_t)address_of_excess(layout, handler->entry, registers, allowed)}};
    const GesStatus status =
        message.failed || context->stop ? GES_NO_MEMORY : report(program, reporter, diagnostic);
    ges_buffer_drop(&message);
    ges_drop(context, name);
    ges_drop(context, signature);
    return status;
}

static bool is_initialization(const GesProgramData *data, const GesBinding *binding)
{
    return binding->kind == GES_BINDING_MESSAGE_HANDLER &&
           ges_string_is(data->strings[binding->name], "initialization");
}

/* The program's initialization handlers, or all its others, as a list. */
static GesValue recipients_of(GesHost *host, GesInstance *instance, int32_t priority,
                              bool initialization)
{
    GesContext *context = ges_context_of(host);
    const GesProgramData *data = &instance->code.program->data;
    GesValue recipients = ges_make_list(context, 1);
    for (uint32_t i = 0; i < data->binding_count && !context->stop; i++) {
        const GesBinding *binding = &data->bindings[i];
        if (!ges_is_handler(binding) || is_initialization(data, binding) != initialization)
            continue;
        const GesRecipient recipient = {.priority = priority,
                                        .instance = instance,
                                        .entry = ges_entry_of(&instance->code, i),
                                        .by_name =
                                            binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER};
        const GesValue signature = ges_binding_signature(context, data, binding);
        const GesValue id = ges_shown_signature(context, signature, recipient.by_name);
        ges_list_push(context, &recipients,
                      ges_make_recipient(
                          host, &recipient, ges_name(signature), id,
                          ges_list_of_strings(context, data, binding->required_tags, GES_TAG),
                          ges_list_of_strings(context, data, binding->excluded_tags, GES_TAG)));
        ges_drop(context, id);
        ges_drop(context, signature);
    }
    return recipients;
}

/* NULL if the program has no initialization, or after a stop. */
static GesEnvelope *initialization_of(GesHost *host, GesInstance *instance)
{
    GesContext *context = ges_context_of(host);
    const GesValue route = recipients_of(host, instance, 0, true);
    GesEnvelope *envelope = NULL;
    if (!context->stop && ges_length(route) > 0) {
        const GesValue name = ges_list_of(ges_item(route, 0))->items[GES_RECIPIENT_NAME];
        const GesValue signature = ges_make_signature(context, name, NULL, 0);
        const GesValue message = ges_begin_message(context, signature, GES_NOTHING_VALUE, 0);
        envelope = context->stop ? NULL : ges_envelope_new(host, message, route);
        ges_drop(context, message);
        ges_drop(context, signature);
    }
    if (envelope)
        envelope->initializes = instance;
    ges_drop(context, route);
    return envelope;
}

static GesStatus attach(GesHost *host, GesInstance *instance, int32_t priority,
                        const GesReporter *reporter)
{
    GesContext *context = ges_context_of(host);
    instance->token = ges_make_list(context, 0);
    GesEnvelope *initialization = initialization_of(host, instance);
    const bool full = initialization && ges_queue_is_full(host);
    GesRegistration *registration =
        full ? NULL : ges_register(host, recipients_of(host, instance, priority, false));
    if (!registration) {
        ges_envelope_drop(host, initialization);
        ges_drop(context, instance->token);
        return full ? refuse(instance->code.program, reporter, "link.initializationQueueFull",
                             "the queue has no room for the program's initialization")
                    : GES_NO_MEMORY;
    }
    registration->program = true;
    registration->started = !initialization && host->state == GES_HOST_READY;
    instance->id = registration->id;
    instance->next = host->instances;
    host->instances = instance;
    if (initialization) {
        ges_queue_push(&host->queue, initialization);
        host->idle_since = -1;
    }
    return GES_OK;
}

static GesStatus attach_native(GesCode *code, const GesNative *native, const GesReporter *reporter)
{
    const char *problem =
        "the native code was made for another release of the library; generate it again";
    uint8_t hash[32];
    ges_program_hash(code->program, hash);
    if (native->abi == GES_NATIVE_ABI) {
        uint32_t at = 0;
        while (at < native->count && memcmp(native->programs[at].hash, hash, sizeof hash) != 0)
            at++;
        if (at == native->count)
            problem = "the native code was made from another program; generate it again";
        else if (ges_attach_native(code, &native->programs[at]))
            return GES_OK;
    }
    return refuse(code->program, reporter, "link.mismatchedNativeCode", problem);
}

static GesStatus prepare(GesHost *host, GesCode *code, const GesReporter *reporter)
{
    GesArena scratch = ges_arena(ges_allocator_of(host));
    GesLayout layout;
    GesStatus status = ges_validate(&code->program->data, &scratch, reporter, &layout);
    if (!status)
        status = check_resource(host, code->program, &layout, reporter, GES_MAX_REGISTER_VALUES);
    if (!status)
        status = check_resource(host, code->program, &layout, reporter, GES_MAX_CALL_DEPTH);
    if (!status)
        status = ges_link_imports(host, code, &layout, &scratch, reporter);
    if (!status && !ges_translate(&host->machine, &layout, code))
        status = GES_NO_MEMORY;
    ges_arena_drop(&scratch);
    return status;
}

GesStatus ges_host_load(GesHost *host, const GesProgram *program, const GesLoadOptions *options,
                        const GesReporter *reporter, GesId *id)
{
    if (!program)
        return GES_INVALID_ARGUMENT;
    if (host->in_script || host->state == GES_HOST_STARTING || host->state == GES_HOST_FAILED)
        return GES_INVALID_STATE;
    GesArena arena = ges_arena(ges_allocator_of(host));
    GesInstance *instance = GES_ARENA_NEW(&arena, GesInstance, 1);
    if (!instance)
        return GES_NO_MEMORY;
    instance->code = (GesCode){.arena = arena, .program = ges_program_keep(program)};

    const GesAside aside = ges_step_aside(host);
    /* Many bindings can name one long list, so even loading has a bound on its work. */
    ges_context_of(host)->work = ges_limit_default(GES_MAX_WORK);
    GesStatus status = prepare(host, &instance->code, reporter);
    if (!status && options && options->native)
        status = attach_native(&instance->code, options->native, reporter);
    if (!status)
        status = attach(host, instance, options ? options->priority : 0, reporter);
    if (status)
        ges_code_drop(&host->machine, &instance->code);
    else if (id)
        *id = instance->id;
    return ges_step_back(host, aside, status);
}
