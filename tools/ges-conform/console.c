/* Shows progress, and each failure at its place in its suite. */
#include "console.h"

#include "conform/report.h"

#include <unistd.h>

/* The reports have the rest. */
enum { SHOWN_MISMATCHES = 8 };

static bool is_problem(const GesCaseResult *result)
{
    GesVerdict verdict = ges_outcome_verdict(result->outcome);
    return verdict == GES_VERDICT_FAILED || verdict == GES_VERDICT_ERROR;
}

static void show_progress(void *user, const GesCaseResult *result)
{
    GesProgress *progress = user;
    progress->problems += is_problem(result);
    if (++progress->done < progress->total) {
        (void)fprintf(stderr, "\r%zu/%zu, %zu not passed  %.44s\033[K", progress->done,
                      progress->total, progress->problems, result->test->suite->id);
    } else {
        (void)fputs("\r\033[K", stderr);
    }
}

GesResultSink ges_console_progress(const GesTool *tool, GesProgress *progress)
{
    return isatty(STDERR_FILENO) && !tool->json ? (GesResultSink){show_progress, progress}
                                                : (GesResultSink){0};
}

/* The `lines` follow the diagnostic, or as JSON are part of its message. Drops both buffers. */
static void show(GesTool *tool, const char *path, const GesCase *test, size_t offset,
                 const char *code, GesBuffer *message, GesBuffer *lines)
{
    if (tool->json && lines->size > 0) {
        ges_buffer_append_text(message, "\n");
        ges_buffer_append(message, lines->bytes, lines->size - 1);
    }
    if (ges_tool_check(tool, message->failed || lines->failed ? GES_NO_MEMORY : GES_OK)) {
        GesDiagnostic diagnostic = {.phase = GES_PHASE_VALIDATE,
                                    .code = code,
                                    .message = message->bytes,
                                    .location = ges_case_locate(test, offset)};
        diagnostic.location.source_name = path;
        ges_tool_report(tool, GES_SEVERITY_ERROR, &diagnostic);
        if (!tool->json && lines->size > 0)
            (void)fputs(lines->bytes, stderr);
    }
    ges_buffer_drop(message);
    ges_buffer_drop(lines);
}

static void show_mismatches(GesTool *tool, const char *path, const GesCaseResult *result)
{
    size_t count = ges_datum_count(result->mismatches);
    size_t shown = count < SHOWN_MISMATCHES ? count : SHOWN_MISMATCHES;
    for (size_t i = 0; i < shown; i++) {
        const GesDatum *mismatch = ges_datum_at(result->mismatches, i);
        GesBuffer message = {0};
        GesBuffer lines = {0};
        ges_buffer_printf(&message, "%s differs at ", result->test->full_id);
        ges_explain_place(result->test, mismatch, &message);
        ges_explain_mismatch(mismatch, "    ", &lines);
        if (i + 1 == shown && shown < count)
            ges_buffer_printf(&lines, "    and at %zu more places\n", count - shown);
        if (i + 1 == shown && !ges_datum_get(mismatch, "diagnostic"))
            ges_explain_circumstances(result, "    ", &lines);
        show(tool, path, result->test, mismatch->range.offset, ges_datum_get_text(mismatch, "code"),
             &message, &lines);
    }
}

static void show_error(GesTool *tool, const GesSuiteFiles *files, const GesCaseResult *result)
{
    const GesCase *test = result->test;
    GesBuffer message = {0};
    GesBuffer lines = {0};
    ges_buffer_printf(&message, "%s could not be run", test->full_id);
    ges_explain_circumstances(result, "    ", &lines);
    if (result->outcome == GES_OUTCOME_RESOURCE_UNAVAILABLE && !files->fixtures)
        ges_buffer_append_text(&lines, "    name the directory of the fixtures with --fixtures\n");
    show(tool, ges_suite_files_path(files, test->suite), test, test->range.offset,
         ges_outcome_codes[result->outcome], &message, &lines);
}

void ges_console_summarize(GesTool *tool, const GesSuiteFiles *files, const GesRunReport *report)
{
    for (size_t i = 0; i < report->result_count; i++) {
        const GesCaseResult *result = &report->results[i];
        if (ges_outcome_verdict(result->outcome) == GES_VERDICT_ERROR)
            show_error(tool, files, result);
        else if (is_problem(result))
            show_mismatches(tool, ges_suite_files_path(files, result->test->suite), result);
    }
    const size_t *counts = report->counts;
    if (!tool->json) {
        (void)fprintf(stderr, "%s: %zu passed, %zu failed, %zu skipped, %zu in error, of %zu\n",
                      ges_verdict_names[report->verdict], counts[GES_VERDICT_PASSED],
                      counts[GES_VERDICT_FAILED], counts[GES_VERDICT_SKIPPED],
                      counts[GES_VERDICT_ERROR], report->result_count);
    }
    if (counts[GES_VERDICT_FAILED] + counts[GES_VERDICT_ERROR] > 0)
        tool->status = GES_EXIT_FAILURE;
}
