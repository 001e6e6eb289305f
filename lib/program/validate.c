/* The validator: the order of its passes, and the checks of names that they share. */
#include "program/checker.h"
#include "support/memory.h"
#include "support/names.h"

bool ges_reject(GesChecker *checker, GesFormatError error, const char *format, ...)
{
    const GesFormatPlace place = {-1, (int32_t)checker->section,
                                  checker->entry > INT32_MAX ? -1 : (int32_t)checker->entry};
    va_list arguments;
    va_start(arguments, format);
    ges_report_format_error(checker->reporter, error, place, format, arguments);
    va_end(arguments);
    checker->status = GES_FAILED;
    return false;
}

void *ges_checker_array(GesChecker *checker, size_t count, size_t item_size)
{
    void *room = ges_arena_array(checker->arena, count, item_size);
    if (!room)
        checker->status = GES_NO_MEMORY;
    return room;
}

/* A lower name, with or without `_` and a number after it. */
static bool is_variable(GesString name)
{
    const char *mark = memchr(name.bytes, '_', name.size);
    const size_t stem = mark ? (size_t)(mark - name.bytes) : name.size;
    for (size_t at = stem + 1; at < name.size; at++)
        if (!ges_is_digit(name.bytes[at]))
            return false;
    return ges_is_lower_name(name.bytes, stem) &&
           (!mark || name.size == stem + 2 || (name.size > stem + 2 && mark[1] != '0'));
}

static bool is_extension(GesString name)
{
    const char *dot = memchr(name.bytes, '.', name.size);
    const size_t stem = dot ? (size_t)(dot - name.bytes) : 0;
    return dot && ges_is_lower_name(name.bytes, stem) &&
           ges_is_lower_name(dot + 1, name.size - stem - 1);
}

/* NULL if the name follows the grammar, and otherwise what was expected. */
static const char *misspelling(GesString name, GesGrammar grammar)
{
    static const char upper[] = "a capital letter, then letters and digits";
    static const char lower[] = "a small letter, then letters and digits";
    switch (grammar) {
    case GES_GRAMMAR_LOWER: return ges_is_lower_name(name.bytes, name.size) ? NULL : lower;
    case GES_GRAMMAR_UPPER: return ges_is_upper_name(name.bytes, name.size) ? NULL : upper;
    case GES_GRAMMAR_LABEL: return ges_is_label(name.bytes, name.size) ? NULL : lower;
    case GES_GRAMMAR_VARIABLE: return is_variable(name) || ges_string_is(name, "_") ? NULL : lower;
    case GES_GRAMMAR_EXTENSION: return is_extension(name) ? NULL : "two names with a dot between";
    case GES_GRAMMAR_HANDLER:
        return ges_is_upper_name(name.bytes, name.size) || ges_string_is(name, "initialization") ||
                       ges_string_is(name, "undeliverable")
                   ? NULL
                   : upper;
    default: return NULL;
    }
}

bool ges_check_string(GesChecker *checker, uint16_t string, GesGrammar grammar, const char *what)
{
    if (string >= checker->data->string_count)
        return ges_reject(checker, GES_FORMAT_INVALID_STRING_INDEX,
                          "its %s is string %u, but there are only %u", what, string,
                          checker->data->string_count);
    if (checker->grammars[string] & grammar)
        return true;
    const char *expected = misspelling(checker->data->strings[string], grammar);
    if (expected)
        return ges_reject(checker,
                          checker->section == GES_SECTION_CODE ? GES_FORMAT_INVALID_OPERAND
                                                               : GES_FORMAT_INVALID_PROGRAM,
                          "string %u cannot be its %s, which must be %s", string, what, expected);
    checker->grammars[string] |= (uint8_t)grammar;
    return true;
}

bool ges_check_list(GesChecker *checker, uint16_t list, const char *what)
{
    return list < checker->data->list_count ||
           ges_reject(checker, GES_FORMAT_INVALID_LIST_INDEX,
                      "it takes its %s from list %u, but there are only %u", what, list,
                      checker->data->list_count);
}

bool ges_check_string_list(GesChecker *checker, uint16_t list, GesGrammar grammar, const char *what)
{
    if (!ges_check_list(checker, list, what))
        return false;
    if (checker->lists[list].grammars & grammar)
        return true;
    const GesIndexList strings = checker->data->lists[list];
    const bool shape = grammar == GES_GRAMMAR_SHAPE;
    if (shape && strings.count == 0)
        return ges_reject(checker, GES_FORMAT_INVALID_OPERAND, "its shape has no message name");
    for (uint32_t at = 0; at < strings.count; at++) {
        const GesGrammar of_shape = at == 0 ? GES_GRAMMAR_UPPER : GES_GRAMMAR_LABEL;
        if (!ges_check_string(checker, strings.items[at], shape ? of_shape : grammar, what))
            return false;
    }
    checker->lists[list].grammars |= (uint8_t)grammar;
    return true;
}

static bool check_tables(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    const struct {
        GesSectionType section;
        uint32_t count;
    } tables[] = {{GES_SECTION_STRINGS, data->string_count},
                  {GES_SECTION_LISTS, data->list_count},
                  {GES_SECTION_BINDINGS, data->binding_count},
                  {GES_SECTION_CODE, data->code_count}};
    for (size_t at = 0; at < GES_COUNT_OF(tables); at++) {
        checker->section = tables[at].section;
        if (tables[at].count > GES_MAX_ENTRIES)
            return ges_reject(checker, GES_FORMAT_TOO_MANY_ENTRIES,
                              "%u entries, but the format allows %d", tables[at].count,
                              GES_MAX_ENTRIES);
    }
    checker->section = GES_SECTION_STRINGS;
    for (checker->entry = 0; checker->entry < data->string_count; checker->entry++)
        if (!ges_check_utf8(checker, data->strings[checker->entry]))
            return false;
    checker->grammars = GES_CHECKER_NEW(checker, uint8_t, data->string_count);
    checker->lists = GES_CHECKER_NEW(checker, GesListFacts, data->list_count);
    return checker->status == GES_OK;
}

bool ges_check_utf8(GesChecker *checker, GesString string)
{
    return ges_utf8_valid_size(string.bytes, string.size) == string.size ||
           ges_reject(checker, GES_FORMAT_INVALID_UTF8, "the string is not UTF-8");
}

/* A handler may declare more than it needs, and the program declares the most that any does. */
static bool check_declarations(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    uint16_t registers = 0, depth = 0;
    checker->section = GES_SECTION_BINDINGS;
    for (checker->entry = 0; checker->entry < data->binding_count; checker->entry++) {
        const GesBinding *binding = &data->bindings[checker->entry];
        if (!ges_is_handler(binding))
            continue;
        const GesRoutine *routine = &checker->routines[checker->states[binding->entry].routine];
        if (binding->register_count < routine->register_count ||
            binding->call_depth < routine->call_depth)
            return ges_reject(checker, GES_FORMAT_INVALID_RESOURCE_METADATA,
                              "the handler declares %u registers and call depth %u, but its code "
                              "needs %u and %u",
                              binding->register_count, binding->call_depth, routine->register_count,
                              routine->call_depth);
        registers = binding->register_count > registers ? binding->register_count : registers;
        depth = binding->call_depth > depth ? binding->call_depth : depth;
    }
    checker->section = GES_SECTION_METADATA;
    checker->entry = GES_NO_ENTRY;
    if (data->register_count != registers || data->call_depth != depth)
        return ges_reject(checker, GES_FORMAT_INVALID_RESOURCE_METADATA,
                          "the program declares %u registers and call depth %u, but the most that "
                          "its handlers declare is %u and %u",
                          data->register_count, data->call_depth, registers, depth);
    return ges_check_string(checker, data->module_name, GES_GRAMMAR_ANY, "module name");
}

static GesStatus run_passes(const GesProgramData *data, GesArena *arena,
                            const GesReporter *reporter, bool complete, GesLayout *layout)
{
    GesChecker checker = {
        .data = data, .arena = arena, .reporter = reporter, .entry = GES_NO_ENTRY};
    if (check_tables(&checker) && ges_check_bindings(&checker) && ges_check_operands(&checker) &&
        ges_check_calls(&checker) && ges_check_frames(&checker) &&
        (!complete || (check_declarations(&checker) && ges_check_escapes(&checker) &&
                       ges_check_debug(&checker))))
        *layout = (GesLayout){checker.routines, checker.routine_count, checker.callees_first,
                              checker.states};
    return checker.status;
}

GesStatus ges_validate(const GesProgramData *data, GesArena *arena, const GesReporter *reporter,
                       GesLayout *layout)
{
    return run_passes(data, arena, reporter, true, layout);
}

GesStatus ges_derive_layout(const GesProgramData *data, GesArena *arena,
                            const GesReporter *reporter, GesLayout *layout)
{
    return run_passes(data, arena, reporter, false, layout);
}
