/* Compiles, writes, reads and dumps the programs of a case. */
#include "conform/compare.h"
#include "conform/reading.h"

GesStatus ges_case_compile(const GesCase *test, size_t index, const GesCatalog *catalog,
                           const GesReporter *reporter, GesProgram **program)
{
    GesCompileOptions options = test->compile;
    options.allocator = &catalog->allocator;
    options.external_types = catalog->declared;
    options.external_type_count = GES_CATALOG_TYPES;
    *program = NULL;
    return ges_compile(test->programs[index].sources, test->programs[index].source_count, &options,
                       reporter, program);
}

const GesDatum *ges_trial_write(GesTrial *trial, const GesProgram *program)
{
    GesReporter reporter = ges_trial_reporter(trial);
    GesDatum *datum = ges_trial_new(trial, GES_DATUM_TEXT);
    if (!datum ||
        !ges_trial_check(trial, ges_program_write(program, NULL, 0, &datum->size, &reporter),
                         "measuring a program"))
        return NULL;
    char *bytes = GES_ARENA_NEW(&trial->scratch, char, datum->size + 1);
    if (!bytes ||
        !ges_trial_check(trial,
                         ges_program_write(program, bytes, datum->size, &datum->size, &reporter),
                         "writing a program"))
        return NULL;
    datum->text = bytes;
    return datum;
}

GesProgram *ges_trial_read(GesTrial *trial, const GesDatum *bytes, GesRetention retention)
{
    GesReporter reporter = ges_trial_reporter(trial);
    GesReadOptions options = ges_read_defaults();
    options.allocator = trial->allocator;
    options.retention = retention;
    GesProgram *program = NULL;
    if (bytes)
        ges_trial_check(trial,
                        ges_program_read(bytes->text, bytes->size, &options, &reporter, &program),
                        "reading a program back");
    return program;
}

bool ges_trial_compile(GesTrial *trial)
{
    GesReporter reporter = ges_trial_reporter(trial);
    for (size_t i = 0; i < trial->test->program_count; i++) {
        GesProgram *program = NULL;
        if (!ges_trial_check(trial,
                             ges_case_compile(trial->test, i, &trial->catalog, &reporter, &program),
                             "compiling"))
            return false;
        if (trial->test->round_trip) {
            const GesDatum *bytes = ges_trial_write(trial, program);
            ges_program_release(program);
            program = ges_trial_read(trial, bytes, GES_PRESERVE_ALL);
        }
        if (!program)
            return false;
        trial->programs[trial->program_count++] = program;
    }
    return true;
}

static void compare_assembler(GesTrial *trial, const GesDatum *expected, const GesDatum *actual)
{
    size_t same = 0;
    while (same < expected->size && same < actual->size &&
           expected->text[same] == actual->text[same])
        same++;
    if (same == expected->size && same == actual->size)
        return;
    trial->result->assembler = actual;
    GesPathMark mark =
        ges_trial_enter(trial, "assembler", &(GesDatum){.range = trial->test->assembler_range});
    ges_trial_enter_index(trial, same, NULL);
    ges_trial_mismatch(trial, GES_OUTCOME_MISMATCH, expected, actual);
    ges_trial_leave(trial, mark);
}

void ges_trial_compare_dump(GesTrial *trial, const GesProgram *program)
{
    GesBuffer dump = {.allocator = trial->allocator};
    GesOutput output = ges_buffer_output(&dump);
    if (ges_trial_check(trial, ges_program_dump(program, false, &output), "dumping a program")) {
        const GesDatum *actual = ges_text_with_lf(trial->kept, dump.bytes, dump.size);
        if (actual)
            compare_assembler(trial, trial->test->assembler, actual);
    }
    ges_buffer_drop(&dump);
}

const char *ges_trial_handler_id(GesTrial *trial, const GesProgramData *data,
                                 const GesBinding *binding)
{
    bool by_name = binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER;
    if (!by_name && binding->kind != GES_BINDING_MESSAGE_HANDLER)
        return NULL;
    GesIndexList labels = by_name || binding->labels == GES_NO_INDEX ? (GesIndexList){0}
                                                                     : data->lists[binding->labels];
    GesBuffer id = {.allocator = trial->allocator};
    ges_buffer_printf(&id, "%s(%s", data->strings[binding->name].bytes, by_name ? "*" : "");
    for (size_t i = 0; i < labels.count; i++)
        ges_buffer_printf(&id, "%s%s", i > 0 ? "," : "", data->strings[labels.items[i]].bytes);
    ges_buffer_append_text(&id, ")");
    return ges_buffer_move(&id, &trial->scratch);
}
