/* Reports a run's problems, with the handler, the input line and the remedy where there is one. */
#include "report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "link/link.h"

enum { MESSAGE_SIZE = 1024 };

void ges_report(GesSession *session, GesSeverity severity, GesDiagnostic diagnostic)
{
    GesLocation *place = &diagnostic.location;
    if (place->source_name && strcmp(place->source_name, GES_CONSOLE_SOURCE) == 0) {
        place->line -= place->line > 1;
        place->end_line -= place->end_line > 1;
        if (place->line_size == strlen(GES_CONSOLE_END) &&
            memcmp(place->line_text, GES_CONSOLE_END, place->line_size) == 0)
            *place = (GesLocation){.source_name = GES_CONSOLE_SOURCE};
    }
    GesBuffer message = {0};
    ges_buffer_append_text(&message, diagnostic.message);
    if (diagnostic.handler_name && !strstr(diagnostic.message, diagnostic.handler_name))
        ges_buffer_printf(&message, ", in %s", diagnostic.handler_name);
    if (session->input_line && place->source_name) {
        ges_buffer_printf(&message, " (input line %" PRId64 ")", session->input_line);
    } else if (session->input_line) {
        place->source_name = GES_INPUT_NAME;
        place->line = place->end_line = (uint32_t)session->input_line;
    }
    if (!message.failed)
        diagnostic.message = message.bytes;
    session->errors += severity == GES_SEVERITY_ERROR;
    ges_session_flush(session);
    ges_tool_report(session->tool, severity, &diagnostic);
    ges_buffer_drop(&message);
}

void ges_report_diagnostic(void *user, const GesDiagnostic *diagnostic)
{
    /* The limit that stopped an initialization has been reported in its own words. */
    if (!diagnostic->code || strcmp(diagnostic->code, "runtime.initializationLimitReached") != 0)
        ges_report(user, GES_SEVERITY_ERROR, *diagnostic);
}

static void append_remedy(GesBuffer *message, const char *name)
{
    GesLimit limit = 0;
    while (limit < GES_LIMIT_COUNT && strcmp(ges_limit_name(limit), name) != 0)
        limit++;
    if (limit == GES_MAX_PROCESSED_EVENTS_PER_RUN)
        ges_buffer_append_text(message, "; raise it with --max-messages N");
    else if (limit == GES_MAX_EXECUTION_STEPS)
        ges_buffer_append_text(message, "; raise it with --max-steps N");
    else if (limit < GES_LIMIT_COUNT)
        ges_buffer_printf(message, "; raise it with --limit %s=N", name);
}

void ges_report_load_failure(GesSession *session, const GesProgram *program,
                             const GesDiagnostic *diagnostic)
{
    GesDiagnostic placed = ges_link_placed(program, diagnostic);
    GesBuffer message = {0};
    ges_buffer_append_text(&message, placed.message);
    if (ges_is_missing_import(&placed) && !session->manifest &&
        session->settings->plugins.count == 0)
        ges_buffer_append_text(&message, "; provide it with --host FILE or --plugin FILE");
    else if (placed.symbol)
        append_remedy(&message, placed.symbol);
    if (!message.failed)
        placed.message = message.bytes;
    ges_report(session, GES_SEVERITY_ERROR, placed);
    ges_buffer_drop(&message);
}

static void report_limit(GesSession *session, const GesLimitEvent *event)
{
    GesBuffer message = {0};
    ges_buffer_printf(&message, "%s %s the limit %s of %" PRId64,
                      event->handler_name ? event->handler_name : "the run",
                      event->stopped ? "was stopped by" : "reached", event->name, event->limit);
    append_remedy(&message, event->name);
    ges_report(session, GES_SEVERITY_ERROR,
               (GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                               .code = "run.limit",
                               .message = message.failed ? event->name : message.bytes,
                               .symbol = event->name,
                               .program_name = event->program_name,
                               .handler_name = event->handler_name,
                               .location = event->location});
    ges_buffer_drop(&message);
}

void ges_explain_limit(void *user, const GesLimitEvent *event)
{
    /* The pump decides whether there have been too many messages. */
    if (strcmp(event->name, ges_limit_name(GES_MAX_PROCESSED_EVENTS_PER_RUN)) != 0)
        report_limit(user, event);
}

bool ges_report_overflow(GesSession *session, int64_t limit)
{
    report_limit(session, &(GesLimitEvent){.name = ges_limit_name(GES_MAX_PROCESSED_EVENTS_PER_RUN),
                                           .limit = limit,
                                           .stopped = true});
    return false;
}

__attribute__((format(printf, 4, 0))) static void
report_formatted(GesSession *session, GesSeverity severity, const char *code, const char *format,
                 va_list arguments)
{
    char message[MESSAGE_SIZE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    ges_report(session, severity, (GesDiagnostic){.code = code, .message = message});
}

bool ges_report_error(GesSession *session, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(session, GES_SEVERITY_ERROR, code, format, arguments);
    va_end(arguments);
    return false;
}

void ges_report_note(GesSession *session, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(session, GES_SEVERITY_NOTE, code, format, arguments);
    va_end(arguments);
}
