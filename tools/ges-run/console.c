/* Serves ConsoleOut, ConsoleErr and ErrorCode. */
#include "console.h"

#include <ges/native/operations.h>
#include <string.h>

#include "report.h"
#include "support/memory.h"
#include "value/context.h"
#include "value/external.h"

/* A line is made within the limits of its handler, which is stopped as a script's would be. */
static bool compose_line(GesSession *session, GesContext *context, GesValue message)
{
    GesBuffer *line = &session->line;
    for (size_t i = 0, count = (size_t)ges_length(message); i < count && !context->stop; i++) {
        const GesValue text = ges_op_cast_text(context, ges_item(message, i));
        size_t size;
        const char *bytes = ges_text(&text, &size);
        if (!context->stop && ges_spend(context, size / 8) &&
            ges_require_within(context, GES_MAX_MEMORY_BYTES, line->size + size))
            ges_buffer_append(line, bytes, size);
        ges_drop(context, text);
    }
    if (line->failed)
        ges_stop_out_of_memory(context);
    if (context->stop)
        ges_buffer_drop(line);
    return !context->stop;
}

static void console_err(GesCall *call, GesValue message, void *user)
{
    if (compose_line(user, call->context, message))
        ges_session_say(user);
}

static void console_out(GesCall *call, GesValue message, void *user)
{
    GesSession *session = user;
    if (session->settings->events) {
        console_err(call, message, user);
    } else if (compose_line(session, call->context, message)) {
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
