/* Received Markdown: a suite with new references and new GESA, and every other byte as it was. */
#include "conform/compare.h"
#include "conform/reading.h"
#include "conform/report.h"

#include <stdlib.h>
#include <string.h>

#define INVALID_REPORT "conformance.received.invalidReport"
#define MISSING_RANGE "conformance.received.missingRange"
#define STALE_RANGE "conformance.received.staleRange"

typedef struct Replacement {
    GesByteRange range;
    const GesDatum *text;
} Replacement;

typedef struct Revision {
    const GesSuite *suite;
    const char *profile;
    GesArena arena;
    Replacement *items;
    size_t count, capacity;
} Revision;

static bool is_inside(const GesSuite *suite, GesByteRange range)
{
    return range.offset > 0 && range.offset <= suite->text_size &&
           range.size <= suite->text_size - range.offset;
}

/* `old` is what the range must hold, quoted or not. */
static const char *replace(Revision *revision, GesByteRange range, const GesDatum *old,
                           const GesDatum *text)
{
    if (!old || !is_inside(revision->suite, range))
        return MISSING_RANGE;
    const char *bytes = revision->suite->text + range.offset;
    size_t quote =
        old->kind == GES_DATUM_BINARY64 && range.size >= 2 && strchr("\"'", *bytes) ? 1 : 0;
    const GesDatum *held =
        ges_text_with_lf(&revision->arena, bytes + quote, range.size - 2 * quote);
    Replacement *items = ges_arena_grow(&revision->arena, revision->items, &revision->capacity,
                                        revision->count + 1, sizeof *items);
    if (!held || !items)
        return NULL;
    if (held->size != old->size || memcmp(held->text, old->text, old->size) != 0)
        return STALE_RANGE;
    revision->items = items;
    items[revision->count++] = (Replacement){range, text};
    return NULL;
}

static const char *replace_reference(Revision *revision, const GesDatum *declared,
                                     const GesDatum *metric)
{
    const GesDatum *reference = ges_datum_get(declared, "reference");
    const GesDatum *measured = ges_datum_get(metric, "measured");
    if (!reference || !measured ||
        !ges_datum_says(metric, "unit", ges_datum_get_text(declared, "unit")))
        return INVALID_REPORT;
    const GesDatum *canonical = ges_datum_binary64(&revision->arena, reference->real);
    if (canonical && !ges_datum_says(metric, "reference", canonical->text))
        return STALE_RANGE;
    return replace(revision, reference->range, reference, measured);
}

static const char *replace_references(Revision *revision, const GesCase *test,
                                      const GesDatum *performance)
{
    if (!revision->profile || !ges_datum_says(performance, "profile", revision->profile))
        return INVALID_REPORT;
    const GesDatum *declared = ges_case_metrics(test, revision->profile);
    const GesDatum *metrics = ges_datum_get(performance, "metrics");
    const char *problem =
        declared && declared->count == ges_datum_count(metrics) ? NULL : INVALID_REPORT;
    for (size_t i = 0; !problem && i < declared->count; i++)
        problem = replace_reference(revision, declared->entries[i].value,
                                    ges_datum_get(metrics, declared->entries[i].key));
    return problem;
}

/* Results come in the order of the cases, so the search starts after the last one found. */
static const GesCase *find_case(const GesSuite *suite, const char *id, size_t *next)
{
    for (size_t tried = 0; tried < suite->case_count; tried++) {
        const GesCase *test = &suite->cases[(*next)++ % suite->case_count];
        if (strcmp(test->id, id) == 0)
            return test;
    }
    return NULL;
}

static const char *revise_case(Revision *revision, const GesCase *test, const GesCaseResult *result)
{
    if (!test)
        return "conformance.received.missingCase";
    if (!ges_case_is_same(test, result->test))
        return INVALID_REPORT;
    const char *problem =
        result->performance ? replace_references(revision, test, result->performance) : NULL;
    if (problem || !result->assembler)
        return problem;
    if (test->assembler && !ges_datum_matches(result->test->assembler, test->assembler, 0))
        return STALE_RANGE;
    /* A fixture's source could hold a line that would close the fence. */
    if (strstr(result->assembler->text, "\n```\n"))
        return INVALID_REPORT;
    return replace(revision, test->assembler_range, test->assembler, result->assembler);
}

static int by_offset(const void *left, const void *right)
{
    size_t a = ((const Replacement *)left)->range.offset;
    size_t b = ((const Replacement *)right)->range.offset;
    return (a > b) - (a < b);
}

static const char *plan(Revision *revision, const GesRunReport *report)
{
    size_t next = 0;
    for (size_t i = 0; i < report->result_count; i++) {
        const GesCaseResult *result = &report->results[i];
        if (strcmp(result->test->suite->id, revision->suite->id) != 0)
            continue;
        const char *problem =
            revise_case(revision, find_case(revision->suite, result->test->id, &next), result);
        if (problem)
            return problem;
    }
    if (revision->count > 1)
        qsort(revision->items, revision->count, sizeof *revision->items, by_offset);
    for (size_t i = 1; i < revision->count; i++) {
        GesByteRange before = revision->items[i - 1].range;
        if (revision->items[i].range.offset <= before.offset + before.size)
            return "conformance.received.overlappingRange";
    }
    return NULL;
}

/* The one line end that the document uses, or LF if it mixes them. */
static const char *line_end_of(const GesSuite *suite)
{
    const char *found = NULL;
    for (size_t next = 0; next < suite->text_size;) {
        GesByteRange line = ges_text_line(suite->text, suite->text_size, &next);
        size_t end = line.offset + line.size;
        if (end == next)
            break;
        const char *style = "\r\n";
        if (next - end == 1)
            style = suite->text[end] == '\r' ? "\r" : "\n";
        if (found && strcmp(found, style) != 0)
            return "\n";
        found = style;
    }
    return found ? found : "\n";
}

static void write_revision(const Revision *revision, GesBuffer *out)
{
    const GesSuite *suite = revision->suite;
    const char *line_end = line_end_of(suite);
    const char *copied = suite->bytes;
    for (size_t i = 0; i < revision->count; i++) {
        const Replacement *replacement = &revision->items[i];
        const char *start = suite->text + replacement->range.offset;
        ges_buffer_append(out, copied, (size_t)(start - copied));
        for (size_t at = 0; at < replacement->text->size; at++) {
            if (replacement->text->text[at] == '\n')
                ges_buffer_append_text(out, line_end);
            else
                ges_buffer_append(out, &replacement->text->text[at], 1);
        }
        copied = start + replacement->range.size;
        /* A block with no line at all has no line end before its closing fence. */
        if (*copied == '`')
            ges_buffer_append_text(out, line_end);
    }
    ges_buffer_append(out, copied, (size_t)(suite->bytes + suite->size - copied));
}

const char *ges_report_received(const GesRunReport *report, const GesSuite *suite, GesBuffer *out,
                                size_t *changes)
{
    Revision revision = {
        .suite = suite, .profile = report->environment.profile, .arena = ges_arena(out->allocator)};
    const char *problem = plan(&revision, report);
    out->failed = out->failed || revision.arena.failed;
    if (!problem)
        write_revision(&revision, out);
    *changes = problem ? 0 : revision.count;
    ges_arena_drop(&revision.arena);
    return problem;
}
