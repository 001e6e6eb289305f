/* ges-conform: runs conformance suites and writes their results. */
#include "console.h"

#include "common/output.h"
#include "conform/measure.h"
#include "conform/reading.h"
#include "conform/report.h"
#include "conform/worker.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the order of the choices of --format, and then what only --output-dir writes. */
typedef enum Format { JSON, COMPACT, MARKDOWN, HTML, TAP, EVIDENCE, FORMAT_COUNT } Format;

static const char *const file_names[FORMAT_COUNT] = {
    "ConformanceResults.json", "CrossLanguageResults.json", "ConformanceReport.md",
    "ConformanceReport.html",  "ConformanceResults.tap",    "MeasurementEvidence.json"};

enum { MAX_TIMEOUT_SECONDS = 86400 };

typedef struct Run {
    GesTool tool;
    GesWords cases, without;
    const char *output, *output_directory, *received_directory;
    int format;
    bool has_format, list;
    int64_t timeout;
    const char **only;
    GesSuiteFiles files;
    GesEnvironment environment;
    GesIsolation isolation;
    GesProgress progress;
    GesRunReport report;
} Run;

static bool configure(Run *run)
{
    GesTool *tool = &run->tool;
    GesEnvironment *environment = &run->environment;
    if (environment->profile) {
        if (!ges_suite_is_id(environment->profile))
            return ges_tool_usage_error(tool, "a profile is an ID, such as c-allocator");
        environment->capabilities |= GES_CAN_PERFORMANCE;
        environment->provider = ges_measuring_provider(environment);
    }
    for (size_t i = 0; i < run->without.count; i++) {
        int bit = ges_word_index(ges_capability_names, run->without.items[i]);
        if (bit < 0)
            return ges_tool_usage_error(tool, "'%s' is no capability; ges-suite(5) lists them",
                                        run->without.items[i]);
        environment->capabilities &= ~(1U << (unsigned)bit);
    }
    if (run->timeout < 1 || run->timeout > MAX_TIMEOUT_SECONDS)
        return ges_tool_usage_error(tool, "--timeout takes 1 to %d seconds", MAX_TIMEOUT_SECONDS);
    run->isolation.milliseconds = run->timeout * 1000;
    environment->delegate = ges_isolating_delegate(&run->isolation);
    environment->resolver = ges_suite_files_resolver(&run->files);
    if (run->cases.count == 0)
        return true;
    run->only = GES_ARENA_NEW(&tool->arena, const char *, run->cases.count + 1);
    for (size_t i = 0; run->only && i < run->cases.count; i++)
        run->only[i] = run->cases.items[i];
    return ges_tool_check(tool, run->only ? GES_OK : GES_NO_MEMORY);
}

static const GesSuite *const *suites_of(const Run *run)
{
    return (const GesSuite *const *)run->files.suites;
}

static bool run_cases(Run *run)
{
    return ges_tool_check(&run->tool, ges_conform_run_corpus(suites_of(run), run->files.count,
                                                             run->only, &run->environment,
                                                             &run->tool.reporter, &run->report));
}

/* Writes the buffer and drops it. */
static bool save(Run *run, const char *path, GesBuffer *content)
{
    bool saved =
        ges_tool_check(&run->tool,
                       content->failed || run->tool.arena.failed ? GES_NO_MEMORY : GES_OK) &&
        ges_write_result(&run->tool, path, false, content->bytes, content->size);
    ges_buffer_drop(content);
    return saved;
}

/* With no capability the runner selects and checks the cases, but runs none. */
static void list_cases(Run *run)
{
    run->environment.capabilities = 0;
    if (!run_cases(run))
        return;
    GesBuffer ids = {0};
    for (size_t i = 0; i < run->report.result_count; i++)
        ges_buffer_printf(&ids, "%s\n", run->report.results[i].test->full_id);
    save(run, run->output, &ids);
}

static bool save_report(Run *run, Format format, const char *path)
{
    static void (*const writers[FORMAT_COUNT])(const GesRunReport *,
                                               GesBuffer *) = {[JSON] = ges_report_json,
                                                               [MARKDOWN] = ges_report_markdown,
                                                               [HTML] = ges_report_html,
                                                               [TAP] = ges_report_tap,
                                                               [EVIDENCE] = ges_report_evidence};
    GesBuffer content = {0};
    if (format != COMPACT) {
        writers[format](&run->report, &content);
    } else if (!ges_report_compact(&run->report, suites_of(run), run->files.count, &content) &&
               !content.failed) {
        return ges_tool_usage_error(
            &run->tool, "the compact result needs every case of its suites; leave out --case");
    }
    return save(run, path, &content);
}

static void save_every_report(Run *run, bool complete)
{
    for (Format format = JSON; format < FORMAT_COUNT; format++) {
        if ((format == COMPACT && !complete) || (format == EVIDENCE && !run->environment.profile))
            continue;
        if (!save_report(
                run, format,
                ges_path_in(&run->tool.arena, run->output_directory, file_names[format], "")))
            return;
    }
}

static void save_received(Run *run, const GesSuite *suite)
{
    GesBuffer content = {0};
    size_t changes = 0;
    const char *problem = ges_report_received(&run->report, suite, &content, &changes);
    if (problem)
        ges_tool_error(&run->tool, ges_suite_files_path(&run->files, suite), problem,
                       "the results do not fit into this suite");
    else if (changes > 0 || content.failed)
        save(run, ges_path_in(&run->tool.arena, run->received_directory, suite->id, ".received.md"),
             &content);
    ges_buffer_drop(&content);
}

static bool make_directory(GesTool *tool, const char *path)
{
    return !path || mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0 || errno == EEXIST ||
           ges_tool_error(tool, path, "io.write", "cannot make this directory: %s",
                          strerror(errno));
}

static void run_and_report(Run *run)
{
    size_t total = 0;
    for (size_t i = 0; i < run->files.count; i++) {
        const GesSuite *suite = run->files.suites[i];
        total += suite->case_count;
        for (size_t k = 0; k < suite->case_count; k++)
            run->progress.total += ges_conform_selects(run->only, &suite->cases[k]);
    }
    run->environment.sink = ges_console_progress(&run->tool, &run->progress);
    if (!make_directory(&run->tool, run->output_directory) ||
        !make_directory(&run->tool, run->received_directory) || !run_cases(run))
        return;
    /* Someone at a terminal is shown the failures, and a report only on request. */
    if (run->output || run->has_format || !isatty(STDOUT_FILENO))
        save_report(run, (Format)run->format, run->output);
    if (run->output_directory)
        save_every_report(run, run->report.result_count == total);
    for (size_t i = 0; run->received_directory && i < run->files.count; i++)
        save_received(run, run->files.suites[i]);
    (void)fflush(stdout);
    if (run->tool.status != GES_EXIT_USAGE)
        ges_console_summarize(&run->tool, &run->files, &run->report);
}

int main(int argc, char **argv)
{
    Run run = {.environment = ges_environment_defaults()};
    run.isolation = ges_isolation_defaults(&run.environment);
    run.timeout = run.isolation.milliseconds / 1000;
    const GesOption options[] = {
        GES_OPTION_OUTPUT(&run.output),
        {"format", "json|compact|markdown|html|tap", "the form of the result",
         .choice = &run.format, .flag = &run.has_format},
        {"output-dir", "DIR", "also keep every form in DIR", .text = &run.output_directory},
        {"received", "DIR", "write suites with the actual GESA and measurements to DIR",
         .text = &run.received_directory},
        {"fixtures", "DIR", "find binary fixtures below DIR", .text = &run.files.fixtures},
        {"case", "ID", "run only this case or suite; may be repeated", .words = &run.cases},
        {"list", .help = "print the IDs of the cases, and run none", .flag = &run.list},
        {"profile", "ID", "measure performance cases against this profile",
         .text = &run.environment.profile},
        {"without", "CAPABILITY", "do not advertise it; may be repeated", .words = &run.without},
        {"isolate", .help = "run every case in a process of its own", .flag = &run.isolation.all},
        {"timeout", "SECONDS", "how long an isolated case may take", .integer = &run.timeout},
        {0}};
    const GesUsage usage = {
        "ges-conform", "[OPTION]... [PATH]...",
        "Run conformance suites, which are Markdown files or directories of them.", options};
    if (ges_tool_start(&run.tool, &usage, argc, argv) && configure(&run) &&
        ges_suite_files_read(&run.tool, &run.files))
        (run.list ? list_cases : run_and_report)(&run);
    ges_run_report_drop(&run.report);
    ges_suite_files_drop(&run.files);
    return ges_tool_finish(&run.tool);
}
