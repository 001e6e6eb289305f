/* Holds a compilation's memory, and collects its problems until they can be reported in order. */
#include "syntax/syntax.h"

#include <stdio.h>
#include <string.h>

#include "support/names.h"

/* The second keeps a source with many names and many errors from taking their product in time. It
 * holds for a whole compilation, and counts the letters of the names that are compared. */
enum { MESSAGE_SIZE = 512, MOST_SUGGESTION_EFFORT = 2000000 };

static const struct {
    char code[40];
    uint8_t phase, rank;
} codes[] = {
#define GES_PROBLEM(constant, phase, rank, code) {code, GES_PHASE_##phase, rank},
#include "syntax/problems.def"
#undef GES_PROBLEM
};

bool ges_syntax_start(GesSyntax *syntax, const GesAllocator *allocator)
{
    *syntax = (GesSyntax){.arena = ges_arena(allocator)};
    return ges_symbols_start(&syntax->symbols, &syntax->arena);
}

static uint64_t order_of(const GesProblem *problem)
{
    const uint64_t source = problem->document ? problem->document->id : 0;
    return (uint64_t)codes[problem->code].rank << 60 | source << 28 | problem->start;
}

void ges_add_problem(GesSyntax *syntax, GesProblem problem, const char *format, va_list arguments)
{
    if (ges_syntax_is_hopeless(syntax))
        return;
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    problem.message =
        ges_arena_text(&syntax->arena, message, ges_utf8_valid_size(message, strlen(message)));
    GesProblem *problems =
        ges_arena_grow(&syntax->arena, syntax->problems, &syntax->problem_capacity,
                       syntax->problem_count + 1, sizeof *problems);
    if (!problems)
        return;
    size_t at = syntax->problem_count++;
    for (; at > 0 && order_of(&problems[at - 1]) > order_of(&problem); at--)
        problems[at] = problems[at - 1];
    problems[at] = problem;
    syntax->problems = problems;
}

static void report(const GesSyntax *syntax, const GesProblem *problem, const GesReporter *reporter)
{
    GesDiagnostic diagnostic = {.phase = (GesPhase)codes[problem->code].phase,
                                .code = codes[problem->code].code,
                                .message = problem->message,
                                .symbol = problem->symbol,
                                .symbol_kind = problem->symbol_kind,
                                .program_name = syntax->program_name,
                                .handler_name = problem->handler_name,
                                .format_place = {-1, -1, -1}};
    if (problem->document)
        diagnostic.location = ges_locate(problem->document, problem->start, problem->end);
    reporter->report(reporter->user, &diagnostic);
}

GesStatus ges_syntax_finish(GesSyntax *syntax, const GesReporter *reporter)
{
    GesStatus status = syntax->problem_count ? GES_FAILED : GES_OK;
    if (syntax->arena.failed)
        status = GES_NO_MEMORY;
    else if (reporter && reporter->report)
        for (size_t i = 0; i < syntax->problem_count; i++)
            report(syntax, &syntax->problems[i], reporter);
    ges_arena_drop(&syntax->arena);
    return status;
}

void ges_suggest(GesSuggestion *suggestion, const char *candidate)
{
    if (suggestion->syntax->suggestion_effort > MOST_SUGGESTION_EFFORT)
        return;
    const GesSymbol *typed = suggestion->typed;
    const size_t size = strlen(candidate);
    suggestion->syntax->suggestion_effort += size;
    const size_t distance = ges_name_distance(typed->bytes, typed->size, candidate, size);
    /* A name that shares no letter with another is not a slip for it. */
    if (distance >= typed->size || strcmp(typed->bytes, candidate) == 0)
        return;
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *ges_hint(GesSuggestion *suggestion, const char *prefix)
{
    if (suggestion->best)
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s%s'?", prefix,
                 suggestion->best);
    return suggestion->hint;
}
