/* Gives a case its programs, native handlers and steps, and resolves the IDs between them. */
#include "conform/draft.h"

#include "conform/scalar.h"
#include "conform/schema.h"
#include "support/memory.h"

#include <string.h>

/* The IDs that a case declares. Each is a key, and its value marks the place. */
typedef struct Names {
    GesDatum *programs, *handlers, *steps;
} Names;

/* The index of `id` among `ids`, or their count. */
static size_t index_of(const GesDatum *ids, const char *id)
{
    size_t index = 0;
    while (index < ids->count && strcmp(ids->entries[index].key, id) != 0)
        index++;
    return index;
}

static bool resolve(GesReading *reading, const GesDatum *ids, const char *id, GesByteRange range,
                    const char *thing, size_t *index)
{
    *index = index_of(ids, id);
    return *index < ids->count || ges_reading_refuse(reading, range, GES_CODE_REFERENCE,
                                                     "this case has no %s '%s'", thing, id);
}

static bool resolve_keys(GesReading *reading, const GesDatum *ids, const GesDatum *map,
                         const char *thing)
{
    size_t index = 0;
    for (size_t i = 0; i < ges_datum_count(map); i++) {
        const GesDatumEntry *entry = &map->entries[i];
        if (!resolve(reading, ids, entry->key, (GesByteRange){entry->key_offset, 0}, thing, &index))
            return false;
    }
    return true;
}

/* ---- Programs ---- */

static const char *program_of(const GesDatum *descriptors, size_t source)
{
    const char *id = ges_datum_get_text(ges_datum_at(descriptors, source), "program");
    return id ? id : "main";
}

static bool read_source(GesDraft *draft, const GesDatum *descriptor, GesByteRange range,
                        GesSource *source)
{
    GesReading *reading = draft->reading;
    const GesDatum *text =
        ges_text_with_lf(reading->arena, reading->text + range.offset, range.size);
    if (!text)
        return false;
    const char *name = descriptor ? ges_datum_get_text(descriptor, "name")
                                  : ges_reading_format(reading, "%s.%s.ges", draft->test->suite->id,
                                                       draft->test->id);
    *source = (GesSource){name, text->text, text->size};
    return true;
}

static bool defer_programs(GesDraft *draft, const Names *names, GesCaseProgram *programs)
{
    const GesDatum *deferred = ges_datum_get(draft->metadata, "deferredPrograms");
    for (size_t i = 0; i < ges_datum_count(deferred); i++) {
        const GesDatum *id = ges_datum_at(deferred, i);
        size_t index = 0;
        if (!resolve(draft->reading, names->programs, id->text, id->range, "program", &index))
            return false;
        if (programs[index].deferred) {
            return ges_reading_refuse(draft->reading, id->range, GES_CODE_DUPLICATE_ID,
                                      "'%s' is deferred twice", id->text);
        }
        programs[index].deferred = true;
    }
    return true;
}

static bool read_programs(GesDraft *draft, Names *names)
{
    GesCase *test = draft->test;
    const GesDatum *descriptors = ges_datum_get(draft->metadata, "sources");
    if (descriptors ? descriptors->count != test->source_count : test->source_count > 1) {
        return ges_reading_refuse(draft->reading, draft->outline->heading, GES_CODE_CARDINALITY,
                                  "'sources' must describe each of this test's %zu ges blocks",
                                  test->source_count);
    }
    GesCaseProgram *programs =
        GES_ARENA_NEW(draft->reading->arena, GesCaseProgram, test->source_count + 1);
    GesSource *sources = GES_ARENA_NEW(draft->reading->arena, GesSource, test->source_count + 1);
    if (!programs || !sources)
        return false;
    test->programs = programs;
    for (size_t first = 0; first < test->source_count; first++) {
        const char *id = program_of(descriptors, first);
        if (index_of(names->programs, id) < names->programs->count)
            continue;
        if (!ges_datum_put(names->programs, id, draft->metadata))
            return false;
        GesCaseProgram *program = &programs[test->program_count++];
        *program = (GesCaseProgram){.id = id, .sources = sources};
        for (size_t i = first; i < test->source_count; i++) {
            if (strcmp(program_of(descriptors, i), id) != 0)
                continue;
            if (!read_source(draft, ges_datum_at(descriptors, i), test->source_ranges[i],
                             sources++))
                return false;
            program->source_count++;
        }
    }
    return defer_programs(draft, names, programs);
}

/* ---- Actions ---- */

static bool read_action(GesDraft *draft, const Names *names, const GesDatum *datum,
                        GesAction *action)
{
    while (!ges_datum_get(datum, ges_action_names[action->kind]))
        action->kind++;
    const GesDatum *operand = ges_datum_get(datum, ges_action_names[action->kind]);
    action->range = datum->range;
    action->expected_result = ges_datum_get(datum, "expectResult");
    action->expected_error = ges_datum_get(datum, "expectError");
    if (action->kind == GES_ACTION_ADVANCE) {
        action->microseconds = operand->integer;
        return true;
    }
    bool on_program = action->kind == GES_ACTION_LOAD || action->kind == GES_ACTION_DETACH;
    if (!resolve(draft->reading, on_program ? names->programs : names->handlers, operand->text,
                 operand->range, on_program ? "program" : "native handler", &action->target))
        return false;
    return action->kind != GES_ACTION_LOAD || draft->test->programs[action->target].deferred ||
           ges_reading_refuse(draft->reading, operand->range, GES_CODE_REFERENCE,
                              "'%s' is not among the 'deferredPrograms'", operand->text);
}

static bool read_actions(GesDraft *draft, const Names *names, const GesDatum *list,
                         const char *path, GesActions *actions)
{
    size_t count = ges_datum_count(list);
    GesAction *items = GES_ARENA_NEW(draft->reading->arena, GesAction, count + 1);
    if (!items || !path)
        return false;
    *actions = (GesActions){items, count};
    for (size_t i = 0; i < count; i++) {
        items[i].path = ges_reading_format(draft->reading, "%s/%zu", path, i);
        if (!read_action(draft, names, ges_datum_at(list, i), &items[i]))
            return false;
    }
    return true;
}

/* ---- Native handlers ---- */

static const char *spell_subscription(GesArena *arena, const GesDatum *handler)
{
    const char *message = ges_datum_get_text(handler, "message");
    if (ges_datum_is_true(handler, "messageName"))
        return message;
    const GesDatum *parameters = ges_datum_get(handler, "parameters");
    GesBuffer buffer = {.allocator = &arena->allocator};
    ges_buffer_printf(&buffer, "%s(", message);
    for (size_t i = 0; i < ges_datum_count(parameters); i++)
        ges_buffer_printf(&buffer, "%s%s", i > 0 ? "," : "", ges_datum_at(parameters, i)->text);
    ges_buffer_append_text(&buffer, ")");
    return ges_buffer_move(&buffer, arena);
}

static GesCaseHandler read_handler(GesDraft *draft, const GesDatum *datum, size_t index)
{
    const char *id = ges_datum_get_text(datum, "id");
    const char *fault_code = ges_datum_get_text(datum, "faultCode");
    const GesDatum *context = ges_datum_get(datum, "faultContext");
    return (GesCaseHandler){
        .id = id ? id : ges_reading_format(draft->reading, "native-%04zu", index + 1),
        .subscription = spell_subscription(draft->reading->arena, datum),
        .priority = (int32_t)ges_datum_get_integer(datum, "priority", 0),
        .subscribed = ges_datum_is_true(datum, "initiallySubscribed"),
        .fails = fault_code || ges_datum_is_true(datum, "throw"),
        .fault = {.code = fault_code,
                  .message = "the case told this handler to fail",
                  .program_name = ges_datum_get_text(context, "programName"),
                  .handler_name = ges_datum_get_text(context, "handlerName")},
        .emits = ges_datum_get(datum, "emit")};
}

static bool read_handlers(GesDraft *draft, Names *names)
{
    GesReading *reading = draft->reading;
    const GesDatum *list = ges_datum_get(draft->metadata, "nativeHandlers");
    size_t count = ges_datum_count(list);
    GesCaseHandler *handlers = GES_ARENA_NEW(reading->arena, GesCaseHandler, count + 1);
    if (!handlers)
        return false;
    draft->test->handlers = handlers;
    draft->test->handler_count = count;
    for (size_t i = 0; i < count; i++) {
        handlers[i] = read_handler(draft, ges_datum_at(list, i), i);
        if (!handlers[i].id ||
            !ges_datum_put(names->handlers, handlers[i].id, ges_datum_at(list, i)))
            return false;
    }
    if (!ges_reading_unique_ids(reading, names->handlers, "native handler"))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *path =
            ges_reading_format(reading, "/nativeHandlers/%s/actions", handlers[i].id);
        if (!read_actions(draft, names, ges_datum_get(ges_datum_at(list, i), "actions"), path,
                          &handlers[i].actions))
            return false;
    }
    return true;
}

/* ---- Steps ---- */

static bool read_cells(GesReading *reading, const GesDatum *row, GesCaseStep *step)
{
    static const char *const pumps[] = {"completion", "frames", "enqueue", "frame", NULL};
    const GesDatum *id = ges_datum_get(row, "step");
    const GesDatum *receive = ges_datum_get(row, "receive");
    const GesDatum *pump = ges_datum_get(row, "pump");
    const GesDatum *budget = ges_datum_get(row, "budget");
    int mode = ges_word_index(pumps, pump->text);
    if (!ges_suite_is_id(id->text))
        return ges_reading_refuse(reading, id->range, GES_CODE_TABLE, "a step starts with its ID");
    if (receive->size == 0 || strchr(receive->text, '\\'))
        return ges_reading_refuse(reading, receive->range, GES_CODE_TABLE,
                                  "expected a message name");
    if (mode < 0) {
        return ges_reading_refuse(reading, pump->range, GES_CODE_TABLE,
                                  "a pump is one of: completion, frames, enqueue, frame");
    }
    step->id = id->text;
    step->pump = (GesPump)mode;
    if (mode == GES_PUMP_COMPLETION || mode == GES_PUMP_ENQUEUE) {
        return budget->size == 0 || ges_reading_refuse(reading, budget->range, GES_CODE_TABLE,
                                                       "'%s' takes no budget", pump->text);
    }
    return (ges_scalar_to_int64(budget->text, &step->budget) && step->budget > 0 &&
            step->budget <= UINT32_MAX) ||
           ges_reading_refuse(reading, budget->range, GES_CODE_TABLE,
                              "'%s' needs a budget from 1 to 4294967295", pump->text);
}

static bool read_step(GesDraft *draft, Names *names, const GesDatum *row, GesCaseStep *step)
{
    GesReading *reading = draft->reading;
    if (!read_cells(reading, row, step) ||
        !ges_datum_put(names->steps, step->id, ges_datum_get(row, "step")))
        return false;
    GesDatum *expectation = ges_datum_get(ges_datum_get(draft->expectation, "steps"), step->id);
    if (!expectation) {
        expectation = ges_datum_new(reading->arena, GES_DATUM_MAP);
        if (!expectation || !ges_schema_check(reading, &ges_schema_step, expectation, step->id))
            return false;
        expectation->range = row->range;
    }
    GesDatum *input = ges_datum_get(expectation, "input");
    ges_datum_put(input, "name", ges_datum_get(row, "receive"));
    step->input = input;
    step->expectation = expectation;
    const GesDatum *actions =
        ges_datum_get(ges_datum_get(draft->metadata, "stepActions"), step->id);
    return resolve_keys(reading, names->programs, ges_datum_get(expectation, "programStarts"),
                        "program") &&
           read_actions(draft, names, actions,
                        ges_reading_format(reading, "/stepActions/%s", step->id), &step->actions);
}

static bool read_steps(GesDraft *draft, Names *names)
{
    GesReading *reading = draft->reading;
    const GesDatum *rows = draft->outline->rows;
    size_t count = ges_datum_count(rows);
    GesCaseStep *steps = GES_ARENA_NEW(reading->arena, GesCaseStep, count + 1);
    if (!steps)
        return false;
    draft->test->steps = steps;
    draft->test->step_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!read_step(draft, names, ges_datum_at(rows, i), &steps[i]))
            return false;
    }
    return ges_reading_unique_ids(reading, names->steps, "step") &&
           resolve_keys(reading, names->steps, ges_datum_get(draft->expectation, "steps"),
                        "step") &&
           resolve_keys(reading, names->steps, ges_datum_get(draft->metadata, "stepActions"),
                        "step");
}

static bool check_counts(GesDraft *draft)
{
    const struct {
        size_t count;
        const char *things;
    } counts[] = {
        {draft->test->source_count, "sources in one test"},
        {draft->test->host_count, "hosts in one test"},
        {ges_datum_count(ges_datum_get(draft->metadata, "nativeHandlers")),
         "native handlers in one test"},
        {ges_datum_count(ges_datum_get(draft->metadata, "stepActions")), "steps in one test"},
        {ges_datum_count(ges_datum_get(draft->expectation, "steps")), "steps in one test"}};
    for (size_t i = 0; i < GES_COUNT_OF(counts); i++) {
        if (!ges_reading_within(draft->reading, draft->outline->heading, counts[i].count,
                                draft->reading->limits->items_per_case, counts[i].things))
            return false;
    }
    return true;
}

bool ges_draft_scenario(GesDraft *draft)
{
    GesArena *arena = draft->reading->arena;
    Names names = {ges_datum_new(arena, GES_DATUM_MAP), ges_datum_new(arena, GES_DATUM_MAP),
                   ges_datum_new(arena, GES_DATUM_MAP)};
    if (!names.programs || !names.handlers || !names.steps)
        return false;
    if (!check_counts(draft) || !read_programs(draft, &names))
        return false;
    /* The program of a binary case is its fixture, whatever sources are given as provenance. */
    if (draft->test->kind == GES_CASE_PROGRAM_BINARY && names.programs->count == 0)
        ges_datum_put(names.programs, "main", draft->metadata);
    const GesDatum *initialization = ges_datum_get(draft->expectation, "initialization");
    return read_handlers(draft, &names) && read_steps(draft, &names) &&
           resolve_keys(draft->reading, names.programs,
                        ges_datum_get(initialization, "programStarts"), "program");
}
