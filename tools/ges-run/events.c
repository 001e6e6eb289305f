/* --events: a filter from lines of JSON to lines of JSON. */
#include <inttypes.h>
#include <string.h>

#include "handlers.h"
#include "lines.h"
#include "link/signature.h"
#include "modes.h"
#include "report.h"
#include "json/value_reader.h"

typedef struct Stream {
    GesPrograms programs;
    GesLines lines;
    GesValueReader reader;
    GesValue signatures[GES_CACHED_SIGNATURES];
    bool explained_lines;
} Stream;

static void warn_unreceived(GesSession *session, const GesPrograms *programs, GesValue message)
{
    GesValue id = ges_signature_id(message);
    const char *signature = ges_text(&id, NULL);
    GesBuffer nearest = {0}, text = {0};
    ges_find_handler(programs, signature, &nearest);
    ges_buffer_printf(&text, "no handler receives %.200s", signature);
    if (nearest.size > 0 && ges_signature_distance(signature, nearest.bytes) == 0)
        ges_buffer_append_text(&text, " with these tags");
    else if (nearest.size > 0)
        ges_buffer_printf(&text, "; the nearest is %s: %s", nearest.bytes,
                          ges_signature_difference(signature, nearest.bytes));
    ges_report(session, GES_SEVERITY_WARNING,
               (GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                               .code = "run.unreceived",
                               .message = text.failed ? "no handler receives it" : text.bytes,
                               .symbol = signature});
    ges_buffer_drop(&text);
    ges_buffer_drop(&nearest);
}

/* Whether a line ends as one does in the middle of indented JSON. */
static bool is_continued(GesString line)
{
    while (line.size > 0 && strchr(" \t", line.bytes[line.size - 1]))
        line.size--;
    return line.size > 0 && strchr("{[,", line.bytes[line.size - 1]);
}

static void receive(GesSession *session, Stream *stream, GesString line)
{
    size_t errors = session->errors;
    GesValue message = ges_scan_plain_message(&stream->reader, line.bytes, line.size);
    if (ges_kind(message) != GES_MESSAGE)
        message = ges_read_document(&stream->reader, GES_JSON_PLAIN, true, line.bytes, line.size);
    GesStatus status = stream->reader.json.status;
    if (status == GES_NO_MEMORY)
        ges_report_error(session, "tool.outOfMemory", "%s", ges_status_text(status));
    else if (status == GES_OK && !ges_host_receive(session->host, message) &&
             session->errors == errors)
        warn_unreceived(session, &stream->programs, message);
    if (status == GES_FAILED && !stream->explained_lines && is_continued(line)) {
        stream->explained_lines = true;
        ges_report_note(session, "run.oneMessageALine",
                        "write one message a line; `jq -c .` does that to indented JSON");
    }
    ges_release(message);
}

static void acknowledge(GesSession *session, int64_t line, bool ok)
{
    char text[64];
    int size = snprintf(text, sizeof text, "{\"ack\":%" PRId64 ",\"ok\":%s}\n", line,
                        ok ? "true" : "false");
    ges_session_write(session, text, (size_t)size);
}

/* False if the run ended before the input did. */
static bool filter(GesSession *session, Stream *stream)
{
    GesLines *lines = &stream->lines;
    for (bool going = true; going;) {
        GesString line;
        GesLineResult result = ges_read_line(lines, session, &line);
        if (result == GES_LINE_END || result == GES_LINE_FAILED)
            return result == GES_LINE_END;
        size_t errors = session->errors;
        if (result == GES_LINE_READ) {
            if (ges_json_lead(line.bytes, line.size) == line.size)
                continue;
            session->input_line = lines->number;
            receive(session, stream, line);
            going = ges_session_pump(session);
        }
        if (session->settings->ack)
            acknowledge(session, lines->number,
                        result == GES_LINE_READ && session->errors == errors);
    }
    return false;
}

void ges_run_events(GesSession *session)
{
    Stream stream = {.reader = ges_document_reader(NULL, &session->reporter)};
    stream.reader.signatures = stream.signatures;
    static char output[64 * 1024];
    (void)setvbuf(stdout, output, _IOFBF, sizeof output);
    if (ges_run_load(session, &stream.programs) && ges_session_open_output(session) &&
        ges_session_start(session) && ges_session_pump(session) && filter(session, &stream))
        ges_session_drain(session);
    session->input_line = 0;
    ges_value_reader_drop(&stream.reader);
    ges_lines_drop(&stream.lines);
    ges_programs_drop(&stream.programs);
}
