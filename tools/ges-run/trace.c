/* Traces messages and calls to stand-ins, one line each, spelt as a script would spell them. */
#include "trace.h"

#include <inttypes.h>
#include <string.h>

#include "console.h"

/* A value as it is spelt inside a list: a text has its quotes. */
static void append_literal(GesBuffer *line, GesValue value)
{
    if (ges_kind(value) != GES_TEXT) {
        if (ges_append_value(line, value))
            ges_buffer_append_text(line, "...");
        return;
    }
    size_t size;
    const char *bytes = ges_text(&value, &size);
    ges_buffer_append_text(line, "\"");
    for (size_t i = 0; i < size; i++)
        ges_buffer_append(line, bytes[i] == '"' ? "\"\"" : bytes + i, bytes[i] == '"' ? 2 : 1);
    ges_buffer_append_text(line, "\"");
}

static void append_argument(GesBuffer *line, size_t index, const char *label, size_t label_size,
                            GesValue value)
{
    if (index > 0)
        ges_buffer_append_text(line, ", ");
    if (label_size > 0 && *label != '_' && *label != '.')
        ges_buffer_printf(line, "%.*s: ", (int)label_size, label);
    append_literal(line, value);
}

static void begin_line(GesSession *session, const char *verb, GesValue message)
{
    GesBuffer *line = &session->line;
    ges_buffer_printf(line, "%s ", verb);
    ges_append_value(line, ges_name(message));
    ges_buffer_append_text(line, "(");
    for (size_t i = 0, count = (size_t)ges_length(message); i < count; i++) {
        GesValue key = ges_key(message, i);
        size_t size;
        const char *label = ges_text(&key, &size);
        append_argument(line, i, label, size, ges_item(message, i));
    }
    ges_buffer_append_text(line, ")");
    GesValue tags = ges_message_tags(message);
    for (size_t i = 0, count = (size_t)ges_length(tags); i < count; i++) {
        GesValue tag = ges_item(tags, i);
        ges_buffer_printf(line, "%s#%s", i == 0 ? " with " : ", ", ges_text(&tag, NULL));
    }
}

static void trace_send(GesSession *session, const char *verb, GesValue message, bool taken)
{
    begin_line(session, verb, message);
    if (!taken)
        ges_buffer_append_text(&session->line, " [not delivered]");
    ges_session_say(session);
}

static void emitted(void *user, GesValue message, bool accepted)
{
    trace_send(user, "emit", message, accepted);
}

static void published(void *user, GesValue message, GesPublishResult result)
{
    trace_send(user, "publish", message, result.local_accepted || result.outbound_accepted);
}

static void dispatch_started(void *user, GesValue message, const char *signature)
{
    GesSession *session = user;
    begin_line(session, "dispatch", message);
    ges_buffer_printf(&session->line, " to %s", signature);
    ges_session_say(session);
}

static void scheduled(void *user, GesValue message, int64_t id, int64_t deadline, bool publish)
{
    GesSession *session = user;
    begin_line(session, publish ? "schedule publish" : "schedule emit", message);
    ges_buffer_printf(&session->line, " as timer %" PRId64 " at %" PRId64 ".%03ds", id,
                      deadline / 1000000, (int)(deadline % 1000000 / 1000));
    ges_session_say(session);
}

static void discarded(void *user, int64_t id)
{
    GesSession *session = user;
    ges_buffer_printf(&session->line, "discard timer %" PRId64, id);
    ges_session_say(session);
}

void ges_trace_messages(GesObserver *observer)
{
    observer->emitted = emitted;
    observer->published = published;
    observer->dispatch_started = dispatch_started;
    observer->scheduled = scheduled;
    observer->discarded = discarded;
}

void ges_trace_stand_in(void *user, const char *signature, const GesValue *arguments, size_t count,
                        GesValue result)
{
    GesSession *session = user;
    const char *label = strchr(signature, '(') + 1;
    ges_buffer_printf(&session->line, "call :%.*s", (int)(label - signature), signature);
    for (size_t i = 0; i < count; i++) {
        size_t size = strcspn(label, ",)");
        append_argument(&session->line, i, label, size, arguments[i]);
        label += size + (label[size] == ',');
    }
    ges_buffer_append_text(&session->line, ")");
    if (ges_kind(result) != GES_EXTERNAL) {
        ges_buffer_append_text(&session->line, " -> ");
        append_literal(&session->line, result);
    }
    ges_session_say(session);
}
