/* Runs programs from Main(args) or from a scenario, until no work is left. */
#include <string.h>

#include "handlers.h"
#include "modes.h"
#include "report.h"

#define MAIN "Main(args)"

static bool load_all(GesSession *session, const GesPrograms *programs, const GesNative *native)
{
    bool loaded = true;
    for (size_t i = 0; i < programs->count; i++)
        loaded &= ges_session_load(session, programs->items[i], native, NULL);
    return loaded;
}

static bool load_scenario(GesSession *session)
{
    GesPrograms scenario = {0};
    bool loaded = session->settings->scenarios.count == 0 ||
                  (ges_session_read(session, session->settings->scenarios, &scenario) &&
                   load_all(session, &scenario, NULL));
    ges_programs_drop(&scenario);
    return loaded;
}

bool ges_run_load(GesSession *session, GesPrograms *programs)
{
    return ges_session_read(session, session->tool->files, programs) &&
           load_all(session, programs, session->native) && load_scenario(session);
}

static bool has_main(GesSession *session, const GesPrograms *programs)
{
    GesBuffer nearest = {0};
    bool found = ges_find_handler(programs, MAIN, &nearest);
    if (!found && nearest.size > 0 && strcmp(nearest.bytes, MAIN) != 0)
        ges_tool_error(session->tool, programs->items[0].path, "run.missingMain",
                       "no handler receives " MAIN "; the nearest is %s", nearest.bytes);
    else if (!found)
        ges_tool_error(session->tool, programs->items[0].path, "run.missingMain",
                       "no handler receives " MAIN ": add `on " MAIN " { }`, or drive the program "
                       "with --scenario, --events or --interactive");
    ges_buffer_drop(&nearest);
    return found;
}

static GesValue new_arguments(GesTool *tool, GesWords words)
{
    GesValue *texts = GES_ARENA_NEW(&tool->arena, GesValue, words.count + 1);
    if (!texts)
        return ges_nothing();
    for (size_t i = 0; i < words.count; i++)
        texts[i] = ges_new_text(NULL, words.items[i], strlen(words.items[i]));
    GesValue list = ges_new_list(NULL, texts, words.count);
    for (size_t i = 0; i < words.count; i++)
        ges_release(texts[i]);
    return list;
}

static bool send_main(GesSession *session, GesWords words)
{
    GesValue signature = ges_new_signature(NULL, MAIN), list = new_arguments(session->tool, words);
    size_t errors = session->errors;
    bool sent = ges_kind(list) == GES_LIST &&
                ges_host_send(session->host, signature, &list, 1, ges_nothing());
    ges_release(list);
    ges_release(signature);
    return sent || (session->errors == errors && ges_tool_check(session->tool, GES_NO_MEMORY));
}

void ges_run_batch(GesSession *session, GesWords arguments)
{
    bool sends_main = session->settings->scenarios.count == 0;
    GesPrograms programs = {0};
    bool ready = ges_run_load(session, &programs) && (!sends_main || has_main(session, &programs));
    ges_programs_drop(&programs);
    if (!ready || !ges_session_open_output(session) || !ges_session_start(session) ||
        !ges_session_pump(session) || session->errors > 0)
        return;
    if (!sends_main || (send_main(session, arguments) && ges_session_pump(session)))
        ges_session_drain(session);
}
