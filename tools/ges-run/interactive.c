/* --interactive: runs each input as the body of a short-lived initialization handler. */
#include <ges/compiler.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "editor.h"
#include "link/signature.h"
#include "modes.h"
#include "report.h"
#include "syntax/syntax.h"
#include "json/reader.h"

/* An input could close the handler's brace, and go on to declare things of its own. */
static bool declares_only_the_wrapper(const GesProgram *program)
{
    const GesProgramData *data = ges_program_data(program);
    size_t declared = 0;
    for (uint32_t i = 0; i < data->binding_count; i++)
        declared += !ges_is_import(&data->bindings[i]) &&
                    data->bindings[i].kind != GES_BINDING_OUTBOUND_MESSAGE;
    return declared == 1;
}

static GesProgram *refuse_declarations(GesSession *session)
{
    ges_report_error(session, "run.command",
                     "the console takes statements only: put declarations in a file, and :load it");
    return NULL;
}

static GesProgram *compile_statements(GesSession *session, GesString statements)
{
    if (ges_has_declaration(&(GesSource){GES_CONSOLE_SOURCE, statements.bytes, statements.size}))
        return refuse_declarations(session);
    GesBuffer text = {0};
    ges_buffer_append_text(&text, "on initialization {\n");
    ges_buffer_append(&text, statements.bytes, statements.size);
    ges_buffer_append_text(&text, "\n" GES_CONSOLE_END);
    GesSource source = {GES_CONSOLE_SOURCE, text.bytes, text.size};
    GesCompileOptions options = ges_session_compile_options(session);
    GesProgram *program = NULL;
    ges_tool_check(session->tool,
                   text.failed ? GES_NO_MEMORY
                               : ges_compile(&source, 1, &options, &session->reporter, &program));
    ges_buffer_drop(&text);
    if (!program || declares_only_the_wrapper(program))
        return program;
    ges_program_release(program);
    return refuse_declarations(session);
}

/* False if the session is over. */
static bool run_statements(GesSession *session, GesString statements)
{
    GesProgram *program = compile_statements(session, statements);
    GesId id;
    bool going = true;
    if (program &&
        ges_session_load(session, (GesLoadedProgram){program, GES_CONSOLE_SOURCE}, NULL, &id)) {
        going = ges_session_pump(session);
        ges_host_remove(session->host, id);
    }
    ges_program_release(program);
    return going;
}

static GesLineResult next_input(GesSession *session, GesLines *lines, bool editing,
                                GesString *input)
{
    ges_session_flush(session);
    if (editing)
        return ges_editor_read(input);
    if (isatty(STDIN_FILENO))
        (void)fputs(GES_PROMPT, stderr);
    return ges_read_line(lines, session, input);
}

static void converse(GesInventory *inventory, bool editing)
{
    GesSession *session = inventory->session;
    GesLines lines = {0};
    GesLineResult result = GES_LINE_READ;
    for (bool going = true; going;) {
        GesString input;
        result = next_input(session, &lines, editing, &input);
        if (result != GES_LINE_READ)
            going = result == GES_LINE_TOO_LONG;
        else if (ges_is_command(input.bytes))
            going = ges_run_command(inventory, input.bytes) && ges_session_pump(session);
        else if (ges_json_lead(input.bytes, input.size) < input.size)
            going = run_statements(session, input);
    }
    ges_lines_drop(&lines);
    if (result == GES_LINE_END)
        ges_session_drain(session);
}

void ges_run_interactive(GesSession *session)
{
    GesInventory inventory = {.session = session};
    GesWords files = session->tool->files;
    if ((files.count == 0 || ges_inventory_load(&inventory, files)) &&
        ges_session_open_output(session) && ges_session_start(session) &&
        ges_session_pump(session)) {
        bool editing = isatty(STDIN_FILENO) && isatty(STDERR_FILENO) && ges_editor_open(session);
        if (isatty(STDIN_FILENO))
            (void)fputs("GES event console. Type :help for help, and :quit to leave.\n", stderr);
        converse(&inventory, editing);
        if (editing)
            ges_editor_close();
    }
    ges_inventory_drop(&inventory);
}
