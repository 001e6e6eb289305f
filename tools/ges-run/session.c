/* Makes the host of a run from the command line's settings, and loads programs into it. */
#include "session.h"

#include <errno.h>
#include <inttypes.h>

#include "common/input.h"
#include "console.h"
#include "plugins.h"
#include "profile.h"
#include "report.h"
#include "trace.h"

static GesSinkAnswer write_event(void *user, GesValue message)
{
    GesSession *session = user;
    GesJsonForm form = session->settings->wire ? GES_JSON_WIRE : GES_JSON_PLAIN;
    GesStatus status = ges_json_write_message(NULL, form, message, &session->reporter,
                                              &session->destination.output);
    if (status == GES_OK)
        ges_session_write(session, "\n", 1);
    else if (status != GES_FAILED)
        ges_report_error(session, "tool.outOfMemory", "%s", ges_status_text(status));
    return status == GES_OK ? GES_SINK_ACCEPTED : GES_SINK_REJECTED;
}

static GesHostOptions host_options(GesSession *session)
{
    const GesRunSettings *settings = session->settings;
    GesHostOptions options = ges_host_defaults();
    if (session->manifest)
        ges_manifest_apply_limits(session->manifest, &options);
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        if (settings->has_limit[limit])
            options.limits[limit] = settings->limits[limit];
    options.seeded = settings->seeded;
    options.seed = settings->seed;
    options.clock = (GesClock){ges_session_now, session};
    if (settings->events) {
        options.sink = (GesSink){write_event, session};
        options.sink_takes_unreceived = true;
    }
    options.observer = (GesObserver){
        .limit_reached = ges_explain_limit, .error = session->reporter.report, .user = session};
    options.instruments.user = session;
    if (settings->verbose)
        ges_trace_messages(&options.observer);
    if (settings->trace_nothing)
        options.instruments.nothing = ges_trace_nothing;
    if (settings->profile)
        ges_profile_instructions(&options.instruments);
    return options;
}

GesHost *ges_session_new_host(GesSession *session)
{
    GesTool *tool = session->tool;
    GesHostOptions options = host_options(session);
    GesStandInTracer tracer = {ges_trace_stand_in, session};
    GesHost *host = NULL;
    if (ges_tool_check(tool, ges_host_new(&options, &host)) &&
        ges_tool_check(tool, ges_console_subscribe(session, host)) &&
        ges_install_plugins(tool, session->settings->plugins, host) &&
        (!session->manifest ||
         ges_tool_check(tool, ges_manifest_install(session->manifest, host, &tracer))))
        return host;
    if (host)
        ges_host_release(host);
    return NULL;
}

bool ges_session_open(GesSession *session, GesTool *tool, const GesRunSettings *settings)
{
    *session = (GesSession){.tool = tool,
                            .settings = settings,
                            .reporter = {ges_report_diagnostic, session},
                            .started = ges_nanoseconds_now()};
    if (settings->build.host &&
        !(session->manifest = ges_read_manifest(tool, settings->build.host)))
        return false;
    if (settings->native && !(session->native = ges_load_native(tool, settings->native)))
        return false;
    session->host = ges_session_new_host(session);
    return session->host != NULL;
}

static void summarize(GesSession *session)
{
    const GesRunResult *totals = &session->totals;
    ges_buffer_printf(&session->line,
                      "%" PRId64 " messages processed, %" PRId64 " emitted, %" PRId64
                      " published, %" PRId64 " opcodes; seed %" PRId64,
                      totals->processed, totals->emitted, totals->published, totals->opcodes,
                      ges_host_seed(session->host));
    ges_session_say(session);
}

void ges_session_close(GesSession *session)
{
    GesTool *tool = session->tool;
    if (session->destination.tool) {
        ges_destination_close(&session->destination, tool->status == GES_EXIT_SUCCESS);
        if (session->settings->profile)
            ges_profile_report(session);
        if (session->settings->verbose)
            summarize(session);
        if (tool->status != GES_EXIT_SUCCESS && ges_host_drew_random(session->host))
            ges_report_note(session, "run.seed",
                            "the run drew random numbers; repeat it with --seed %" PRId64,
                            ges_host_seed(session->host));
    }
    if (session->host)
        ges_host_release(session->host);
    ges_manifest_release(session->manifest);
    ges_sites_drop(&session->sites);
    ges_buffer_drop(&session->line);
}

GesCompileOptions ges_session_compile_options(GesSession *session)
{
    size_t count = 0;
    while (ges_host_type_at(session->host, count))
        count++;
    const GesExternalType **types =
        count > 0 ? GES_ARENA_NEW(&session->tool->arena, const GesExternalType *, count) : NULL;
    for (size_t i = 0; types && i < count; i++)
        types[i] = ges_host_type_at(session->host, i);
    return (GesCompileOptions){.external_types = types, .external_type_count = types ? count : 0};
}

bool ges_session_read(GesSession *session, GesWords paths, GesPrograms *programs)
{
    GesCompileOptions compile = ges_session_compile_options(session);
    GesBuildOptions build = {.source_root = session->settings->build.source_root,
                             .types = compile.external_types,
                             .type_count = compile.external_type_count};
    return ges_read_programs(session->tool, paths, &build, programs);
}

typedef struct Loading {
    GesSession *session;
    const GesProgram *program;
} Loading;

static void report_loading(void *user, const GesDiagnostic *diagnostic)
{
    const Loading *loading = user;
    ges_report_load_failure(loading->session, loading->program, diagnostic);
}

bool ges_session_load(GesSession *session, GesLoadedProgram program, const GesNative *native,
                      GesId *id)
{
    GesTool *tool = session->tool;
    GesLoadOptions options = {.native = native};
    const GesReporter reporter = {report_loading, &(Loading){session, program.program}};
    tool->subject = program.path;
    bool loaded = ges_tool_check(
        tool, ges_host_load(session->host, program.program, &options, &reporter, id));
    tool->subject = NULL;
    return loaded;
}

static bool protect_other_inputs(GesTool *tool, const GesRunSettings *settings)
{
    for (size_t i = 0; i < settings->plugins.count; i++)
        if (!ges_protect_input(tool, settings->plugins.items[i]))
            return false;
    return (!settings->native || ges_protect_input(tool, settings->native)) &&
           (!(settings->events || settings->interactive) || ges_protect_input(tool, "-"));
}

bool ges_session_open_output(GesSession *session)
{
    if (protect_other_inputs(session->tool, session->settings) &&
        ges_destination_open(&session->destination, session->tool, session->settings->output,
                             false))
        return true;
    session->destination = (GesDestination){0};
    return false;
}

void ges_session_write(GesSession *session, const char *bytes, size_t size)
{
    /* The destination remembers a failure, and the pump looks for it. */
    (void)session->destination.output.write(session->destination.output.user, bytes, size);
}

void ges_session_flush(GesSession *session)
{
    GesDestination *destination = &session->destination;
    if (destination->stream && fflush(destination->stream) != 0 && !destination->error)
        destination->error = errno;
}

void ges_session_say(GesSession *session)
{
    GesBuffer *line = &session->line;
    ges_buffer_append(line, "\n", 1);
    ges_session_flush(session);
    if (line->failed) {
        ges_buffer_drop(line);
        *line = (GesBuffer){0};
        ges_report_error(session, "tool.outOfMemory", "%s", ges_status_text(GES_NO_MEMORY));
    } else {
        (void)fwrite(line->bytes, 1, line->size, stderr);
    }
    line->size = 0;
}
