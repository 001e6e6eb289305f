/* Serves ConsoleOut, ConsoleErr and ErrorCode. */
#include "console.h"

#include <string.h>

#include "common/input.h"
#include "report.h"
#include "support/memory.h"

const char *ges_append_value(GesBuffer *text, GesValue value)
{
    bool spelt = ges_kind(value) != GES_TEXT;
    if (spelt)
        value = ges_new_text_of(NULL, value);
    size_t size;
    const char *bytes = ges_text(&value, &size), *error = ges_value_error(value);
    if (text->size + size > GES_MAX_INPUT_BYTES)
        error = "tooLarge";
    else
        ges_buffer_append(text, bytes, size);
    if (spelt)
        ges_release(value);
    return error || !text->failed ? error : "outOfMemory";
}

static bool compose_line(GesSession *session, GesValue message)
{
    const char *error = NULL;
    for (size_t i = 0, count = (size_t)ges_length(message); i < count && !error; i++)
        error = ges_append_value(&session->line, ges_item(message, i));
    if (!error)
        return true;
    session->line.size = 0;
    return ges_report_error(session, "run.unprintable", "a console message cannot be printed: %s",
                            strcmp(error, "tooLarge") == 0 ? "its text is too long" : error);
}

static void console_err(GesCall *call, GesValue message, void *user)
{
    (void)call;
    if (compose_line(user, message))
        ges_session_say(user);
}

static void console_out(GesCall *call, GesValue message, void *user)
{
    GesSession *session = user;
    if (session->settings->events) {
        console_err(call, message, user);
    } else if (compose_line(session, message)) {
        ges_session_write(session, session->line.bytes, session->line.size);
        ges_session_write(session, "\n", 1);
        session->line.size = 0;
    }
}

static void error_code(GesCall *call, GesValue message, void *user)
{
    (void)call;
    GesSession *session = user;
    GesValue code = ges_item(message, 0), key = ges_key(message, 0);
    const char *label = ges_text(&key, NULL);
    bool in_range = ges_kind(code) == GES_INTEGER && ges_unit(code) == GES_UNIT_NONE &&
                    ges_as_integer(code) >= 0 && ges_as_integer(code) <= UINT8_MAX;
    if (ges_length(message) == 1 && (strcmp(label, "_") == 0 || strcmp(label, "code") == 0) &&
        (in_range || ges_kind(code) == GES_NOTHING))
        session->error_code = (int)ges_as_integer(code);
    else
        ges_report_error(session, "run.errorCodeArgument",
                         "ErrorCode takes one argument, unlabelled or `code`: a whole number "
                         "from 0 to 255, or nothing");
}

GesStatus ges_console_subscribe(GesSession *session, GesHost *host)
{
    const GesSubscription subscriptions[] = {
        {.message = "ConsoleOut", .handle = console_out, .user = session},
        {.message = "ConsoleErr", .handle = console_err, .user = session},
        {.message = "ErrorCode", .handle = error_code, .user = session}};
    GesStatus status = GES_OK;
    for (size_t i = 0; i < GES_COUNT_OF(subscriptions) && status == GES_OK; i++)
        status = ges_host_subscribe(host, &subscriptions[i], NULL);
    return status;
}
