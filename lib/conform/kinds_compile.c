/* The kinds that look at what the compiler and the loader make of source. */
#include "conform/compare.h"
#include "conform/stage.h"

#include <string.h>

static void compare_failure(GesTrial *trial, GesStatus status, const char *activity,
                            GesOutcome outcome)
{
    if (status == GES_FAILED || ges_trial_check(trial, status, activity)) {
        ges_trial_compare_error(trial, "error", ges_datum_get(trial->test->expectation, "error"),
                                status == GES_OK ? NULL : trial->result->diagnostics, outcome);
    }
}

void ges_try_compile_error(GesTrial *trial)
{
    GesReporter reporter = ges_trial_reporter(trial);
    GesStatus status = GES_OK;
    for (size_t i = 0; status == GES_OK && i < trial->test->program_count; i++) {
        GesProgram *program = NULL;
        status = ges_case_compile(trial->test, i, &trial->catalog, &reporter, &program);
        ges_program_release(program);
    }
    compare_failure(trial, status, "compiling", GES_OUTCOME_COMPILED);
}

/* ---- Load errors ---- */

/* Whether the host takes a message for any handler that `program` declares by its signature. */
static bool serves(GesTrial *trial, GesHost *host, const GesProgram *program)
{
    const GesProgramData *data = ges_program_data(program);
    bool served = false;
    for (size_t i = 0; i < data->binding_count && !served; i++) {
        const char *id = ges_trial_handler_id(trial, data, &data->bindings[i]);
        if (!id)
            continue;
        GesValue signature = ges_new_signature(trial->allocator, id);
        size_t count = (size_t)ges_length(signature);
        const GesValue *nothings = GES_ARENA_NEW(&trial->scratch, GesValue, count + 1);
        served = nothings && !ges_value_error(signature) &&
                 ges_host_send(host, signature, nothings, count, ges_nothing());
        ges_release(signature);
    }
    return served;
}

/* A refused program queues nothing, and where it was the first, leaves a host that serves no one.
 */
static void compare_host_after_refusal(GesTrial *trial, GesHost *host, size_t program,
                                       size_t pending)
{
    bool unchanged = ges_host_pending(host) == pending && !ges_host_is_ready(host);
    if (unchanged && program == 0) {
        GesRunResult start = ges_host_start(host);
        unchanged = start.state == GES_RUN_COMPLETED && start.opcodes == 0 &&
                    !serves(trial, host, trial->programs[program]);
    }
    ges_trial_compare(trial, "hostUnchanged", ges_datum_boolean(&trial->scratch, true),
                      ges_datum_boolean(&trial->scratch, unchanged));
}

static void load_until_refused(GesTrial *trial, GesStage *stage)
{
    GesReporter reporter = ges_trial_reporter(trial);
    GesStatus status = GES_OK;
    for (size_t i = 0; status == GES_OK && i < trial->program_count; i++) {
        size_t pending = ges_host_pending(stage->host);
        status = ges_stage_load(stage, i, &reporter);
        if (status == GES_FAILED)
            compare_host_after_refusal(trial, stage->host, i, pending);
    }
    compare_failure(trial, status, "loading", GES_OUTCOME_LOADED);
}

void ges_try_load_error(GesTrial *trial)
{
    if (!ges_trial_compile(trial))
        return;
    GesStage stage;
    GesStageSetup setup = {.test = trial->test,
                           .catalog = &trial->catalog,
                           .programs = trial->programs,
                           .program_count = trial->program_count};
    if (ges_trial_check(trial, ges_stage_open(&stage, &setup), "making the host"))
        load_until_refused(trial, &stage);
    ges_stage_close(&stage);
}

/* ---- Metadata ---- */

static GesDatum *describe_resources(GesTrial *trial, uint16_t registers, uint16_t depth)
{
    GesDatum *resources = ges_trial_new(trial, GES_DATUM_MAP);
    ges_datum_put_integer(resources, "requiredRegisterCount", registers);
    ges_datum_put_integer(resources, "requiredCallStackDepth", depth);
    return resources;
}

/* The handlers that have the name, and any signature, that `expected` gives. */
static const GesDatum *find_handlers(GesTrial *trial, const GesDatum *expected)
{
    const GesProgramData *data = ges_program_data(trial->programs[0]);
    GesDatum *handlers = ges_trial_new(trial, GES_DATUM_LIST);
    for (size_t i = 0; i < data->binding_count; i++) {
        const GesBinding *binding = &data->bindings[i];
        const char *name = data->strings[binding->name].bytes;
        const char *id = ges_datum_says(expected, "name", name)
                             ? ges_trial_handler_id(trial, data, binding)
                             : NULL;
        if (!id || (ges_datum_get(expected, "signatureId") &&
                    !ges_datum_says(expected, "signatureId", id)))
            continue;
        GesDatum *handler = describe_resources(trial, binding->register_count, binding->call_depth);
        ges_datum_put_text(handler, "name", name);
        ges_datum_put_text(handler, "signatureId", id);
        ges_datum_put(handlers, NULL, handler);
    }
    return handlers;
}

static GesDatum *describe_definition(GesTrial *trial, const GesDatum *expected)
{
    const GesDatum *handlers = find_handlers(trial, expected);
    GesDatum *definition = ges_trial_new(trial, GES_DATUM_MAP);
    GesDatum *ids = ges_datum_put_new(definition, "signatureIds", GES_DATUM_LIST);
    for (size_t i = 0; i < ges_datum_count(handlers); i++)
        ges_datum_put(ids, NULL, ges_datum_get(ges_datum_at(handlers, i), "signatureId"));
    ges_datum_put_integer(definition, "count", (int64_t)ges_datum_count(handlers));
    /* Only a count of zero can be true of a message that has no handler. */
    if (ges_datum_count(handlers) > 0 || ges_datum_get(expected, "count"))
        ges_datum_put(definition, "name", ges_datum_get(expected, "name"));
    return definition;
}

static GesDatum *describe_handler(GesTrial *trial, const GesDatum *expected)
{
    return ges_datum_at(find_handlers(trial, expected), 0);
}

static void compare_each(GesTrial *trial, const GesDatum *metadata, const char *key,
                         GesDatum *(*describe)(GesTrial *trial, const GesDatum *expected))
{
    const GesDatum *list = ges_datum_get(metadata, key);
    GesDatum *actual = ges_trial_new(trial, GES_DATUM_LIST);
    for (size_t i = 0; i < ges_datum_count(list); i++) {
        if (!ges_datum_put(actual, NULL, describe(trial, ges_datum_at(list, i))))
            ges_datum_put_new(actual, NULL, GES_DATUM_NULL);
    }
    ges_trial_compare_key(trial, metadata, key, actual);
}

void ges_try_compile_metadata(GesTrial *trial)
{
    if (!ges_trial_compile(trial))
        return;
    const GesProgramData *data = ges_program_data(trial->programs[0]);
    const GesDatum *metadata = ges_datum_get(trial->test->expectation, "metadata");
    ges_trial_enter(trial, "metadata", metadata);
    compare_each(trial, metadata, "messageDefinitions", describe_definition);
    ges_trial_compare_key(trial, metadata, "programResources",
                          describe_resources(trial, data->register_count, data->call_depth));
    compare_each(trial, metadata, "handlerResources", describe_handler);
}

/* ---- Bytecode ---- */

/* How often the program uses the opcode, or -1 if no opcode has that name. */
static int64_t count_opcode(const GesProgramData *data, const char *name)
{
    for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++) {
        const char *known = ges_opcode_name((uint8_t)opcode);
        if (!known || strcmp(known, name) != 0)
            continue;
        int64_t count = 0;
        for (size_t i = 0; i < data->code_count; i++)
            count += data->code[i].opcode == opcode;
        return count;
    }
    return -1;
}

/* A list names opcodes that share one `bound`, and a map gives each its own. */
static void compare_counts(GesTrial *trial, const GesDatum *opcodes, const char *key, int64_t bound,
                           bool or_more)
{
    const GesDatum *constraints = ges_datum_get(opcodes, key);
    GesPathMark list_mark = ges_trial_enter(trial, key, constraints);
    for (size_t i = 0; i < ges_datum_count(constraints); i++) {
        const GesDatumEntry *entry = &constraints->entries[i];
        const char *name = entry->key ? entry->key : entry->value->text;
        int64_t wanted = entry->key ? entry->value->integer : bound;
        int64_t count = count_opcode(ges_program_data(trial->programs[0]), name);
        GesPathMark mark = ges_trial_enter(trial, name, entry->value);
        if (count < 0) {
            ges_trial_abort(trial, GES_OUTCOME_INVALID_MODEL, "no opcode is called '%s'", name);
        } else if (or_more ? count < wanted : count != wanted) {
            ges_trial_mismatch(trial, GES_OUTCOME_MISMATCH,
                               ges_datum_integer(&trial->scratch, wanted),
                               ges_datum_integer(&trial->scratch, count));
        }
        ges_trial_leave(trial, mark);
    }
    ges_trial_leave(trial, list_mark);
}

void ges_try_bytecode(GesTrial *trial)
{
    if (!ges_trial_compile(trial))
        return;
    const GesDatum *opcodes = ges_datum_get(trial->test->expectation, "opcodes");
    ges_trial_enter(trial, "opcodes", opcodes);
    compare_counts(trial, opcodes, "contains", 1, true);
    compare_counts(trial, opcodes, "excludes", 0, false);
    compare_counts(trial, opcodes, "counts", 0, false);
    compare_counts(trial, opcodes, "minimumCounts", 0, true);
}

void ges_try_bytecode_snapshot(GesTrial *trial)
{
    if (ges_trial_compile(trial))
        ges_trial_compare_dump(trial, trial->programs[0]);
}
