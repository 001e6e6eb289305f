/* Traces messages and calls to stand-ins, one line each, spelt as a script would spell them. */
#include "trace.h"

#include <inttypes.h>
#include <string.h>

#include "support/names.h"
#include "value/context.h"
#include "value/text.h"

/* A script pays nothing for its trace, so a line has a bound on its bytes, and a value on its work.
 */
enum { LONGEST_LINE = 1000, VALUE_WORK = 64 * LONGEST_LINE };

static bool has_room(const GesBuffer *line)
{
    return line->size < LONGEST_LINE;
}

/* The piece that fills the line is cut between characters and marked, and later ones are dropped.
 */
static void append(GesBuffer *line, const char *bytes, size_t size)
{
    if (line->size + size < LONGEST_LINE) {
        ges_buffer_append(line, bytes, size);
    } else if (has_room(line)) {
        ges_buffer_append(line, bytes, ges_utf8_valid_size(bytes, LONGEST_LINE - line->size));
        ges_buffer_append_text(line, "...");
    }
}

static void append_word(GesBuffer *line, const char *word)
{
    append(line, word, strlen(word));
}

static void append_text(GesBuffer *line, GesValue text)
{
    size_t size;
    const char *bytes = ges_text(&text, &size);
    append(line, bytes, size);
}

/* A text is spelt whole or not at all, so a long one is cut first. */
static GesValue shortened(GesContext *context, GesValue value)
{
    size_t size;
    const char *bytes = ges_text(&value, &size);
    return ges_kind(value) == GES_TEXT && size > LONGEST_LINE
               ? ges_make_text(context, bytes, ges_utf8_valid_size(bytes, LONGEST_LINE))
               : ges_retain(value);
}

/* A value as it is spelt inside a list: a text has its quotes. */
static void append_literal(GesBuffer *line, GesValue value)
{
    GesContext context;
    ges_context_init_shared(&context, NULL);
    context.work = VALUE_WORK;
    GesValue text = GES_EMPTY_TEXT;
    const GesValue shown = shortened(&context, value);
    ges_text_append_value(&context, &text, shown);
    ges_drop(&context, shown);
    append_text(line, text);
    if (context.stop)
        append_word(line, "...");
    ges_drop(&context, text);
    ges_context_drop(&context);
}

static void append_argument(GesBuffer *line, size_t index, const char *label, size_t label_size,
                            GesValue value)
{
    if (index > 0)
        append_word(line, ", ");
    if (label_size > 0 && *label != '_' && *label != '.') {
        append(line, label, label_size);
        append_word(line, ": ");
    }
    append_literal(line, value);
}

static void begin_line(GesSession *session, const char *verb, GesValue message)
{
    GesBuffer *line = &session->line;
    ges_buffer_printf(line, "%s ", verb);
    append_text(line, ges_name(message));
    append_word(line, "(");
    for (size_t i = 0, count = (size_t)ges_length(message); i < count && has_room(line); i++) {
        GesValue key = ges_key(message, i);
        size_t size;
        const char *label = ges_text(&key, &size);
        append_argument(line, i, label, size, ges_item(message, i));
    }
    append_word(line, ")");
    GesValue tags = ges_message_tags(message);
    for (size_t i = 0, count = (size_t)ges_length(tags); i < count && has_room(line); i++) {
        append_word(line, i == 0 ? " with #" : ", #");
        append_text(line, ges_item(tags, i));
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
    for (size_t i = 0; i < count && has_room(&session->line); i++) {
        size_t size = strcspn(label, ",)");
        append_argument(&session->line, i, label, size, arguments[i]);
        label += size + (label[size] == ',');
    }
    append_word(&session->line, ")");
    if (ges_kind(result) != GES_EXTERNAL) {
        append_word(&session->line, " -> ");
        append_literal(&session->line, result);
    }
    ges_session_say(session);
}
