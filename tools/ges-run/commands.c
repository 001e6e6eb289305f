/* The commands of the event console. What they show goes to standard error. */
#include "commands.h"

#include <inttypes.h>
#include <string.h>

#include "link/signature.h"
#include "report.h"
#include "support/memory.h"
#include "support/names.h"

#define BLANKS " \t\n"

static void list_entry(GesBuffer *text, const GesEntry *entry)
{
    const GesProgramData *data = ges_program_data(entry->program);
    size_t handlers = 0;
    for (uint32_t i = 0; i < data->binding_count; i++)
        handlers +=
            ges_is_handler(&data->bindings[i]) && !ges_is_initialization(data, &data->bindings[i]);
    ges_buffer_printf(text, "%d  %s  version %" PRIu64 ", %zu handler%s, from", entry->number,
                      ges_program_name(entry->program), data->program_version, handlers,
                      handlers == 1 ? "" : "s");
    for (size_t i = 0; i < entry->paths.count; i++)
        ges_buffer_printf(text, " %s", entry->paths.items[i]);
}

static void list_from(GesInventory *inventory, size_t first, const char *lead)
{
    for (size_t i = first; i < inventory->count; i++) {
        ges_buffer_append_text(&inventory->session->line, lead);
        list_entry(&inventory->session->line, &inventory->entries[i]);
        ges_session_say(inventory->session);
    }
}

static void say(GesSession *session, const char *text)
{
    ges_buffer_append_text(&session->line, text);
    ges_session_say(session);
}

static void list(GesInventory *inventory, const char *argument)
{
    (void)argument;
    list_from(inventory, 0, "");
    if (inventory->count == 0)
        say(inventory->session, "No programs are loaded.");
}

/* Takes off the quotes around a path, within which a doubled quote stands for one. */
static void unquote(char *path)
{
    char quote = path[0];
    size_t size = strlen(path), kept = 0;
    if ((quote != '"' && quote != '\'') || size < 2 || path[size - 1] != quote)
        return;
    for (size_t i = 1; i < size - 1; i++) {
        path[kept++] = path[i];
        i += path[i] == quote && path[i + 1] == quote;
    }
    path[kept] = '\0';
}

static void load(GesInventory *inventory, const char *typed)
{
    GesTool *tool = inventory->session->tool;
    const char **paths = GES_ARENA_NEW(&tool->arena, const char *, 1);
    char *path = ges_arena_text(&tool->arena, typed, strlen(typed));
    size_t first = inventory->count;
    if (!paths || !path) {
        ges_tool_check(tool, GES_NO_MEMORY);
        return;
    }
    unquote(path);
    /* Standard input is the console itself. */
    paths[0] = strcmp(path, "-") == 0 ? "./-" : path;
    if (ges_inventory_load(inventory, (GesWords){paths, 1}))
        list_from(inventory, first, "Loaded ");
}

static void unload_entry(GesInventory *inventory, GesEntry *entry)
{
    ges_buffer_printf(&inventory->session->line, "Unloaded %d  %s", entry->number,
                      ges_program_name(entry->program));
    ges_session_say(inventory->session);
    ges_inventory_unload(inventory, entry);
}

static void unload(GesInventory *inventory, const char *selector)
{
    GesEntry *entry = ges_inventory_select(inventory, selector);
    if (entry)
        unload_entry(inventory, entry);
}

static void unload_all(GesInventory *inventory, const char *argument)
{
    (void)argument;
    while (inventory->count > 0)
        unload_entry(inventory, inventory->entries);
}

static void reload(GesInventory *inventory, const char *argument)
{
    (void)argument;
    if (ges_inventory_reload(inventory))
        list_from(inventory, 0, "Reloaded ");
    else
        say(inventory->session, "Nothing was reloaded, and the session goes on as it was.");
}

static void append_tags(GesBuffer *text, const char *word, const GesProgramData *data,
                        uint16_t list)
{
    GesIndexList tags = ges_binding_list(data, list);
    for (uint32_t i = 0; i < tags.count; i++)
        ges_buffer_printf(text, "%s #%s", i == 0 ? word : ",", data->strings[tags.items[i]].bytes);
}

static void list_entry_handlers(GesSession *session, const GesEntry *entry)
{
    const GesProgramData *data = ges_program_data(entry->program);
    for (const GesBinding *binding = data->bindings; binding < data->bindings + data->binding_count;
         binding++) {
        if (!ges_is_handler(binding) || ges_is_initialization(data, binding))
            continue;
        ges_buffer_printf(&session->line, "%d  %s  ", entry->number,
                          ges_program_name(entry->program));
        ges_spell_binding(&session->line, data, binding);
        if (binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER)
            ges_buffer_append_text(&session->line, "(...)");
        append_tags(&session->line, " matching", data, binding->required_tags);
        append_tags(&session->line, " without", data, binding->excluded_tags);
        ges_session_say(session);
    }
}

static void list_handlers(GesInventory *inventory, const char *argument)
{
    (void)argument;
    GesSession *session = inventory->session;
    for (size_t i = 0; ges_host_subscription_at(session->host, i); i++) {
        const char *message = ges_host_subscription_at(session->host, i);
        ges_buffer_printf(&session->line, "native  %s%s", message,
                          strchr(message, '(') ? "" : "(...)");
        ges_session_say(session);
    }
    for (size_t i = 0; i < inventory->count; i++)
        list_entry_handlers(session, &inventory->entries[i]);
}

static void dump(GesInventory *inventory, const char *selector)
{
    const GesEntry *entry = ges_inventory_select(inventory, selector);
    GesOutput output = ges_buffer_output(&inventory->session->line);
    if (entry &&
        ges_tool_check(inventory->session->tool, ges_program_dump(entry->program, false, &output)))
        ges_session_say(inventory->session);
}

static void source(GesInventory *inventory, const char *selector)
{
    GesSession *session = inventory->session;
    const GesEntry *entry = ges_inventory_select(inventory, selector);
    const GesSourceArchive *archive =
        entry ? ges_program_data(entry->program)->source_archive : NULL;
    if (entry && !archive)
        say(session, "This program was built without its source.");
    for (uint32_t i = 0; archive && i < archive->source_count; i++) {
        ges_buffer_printf(&session->line, "// %s\n", archive->sources[i].name.bytes);
        ges_buffer_append(&session->line, archive->sources[i].content.bytes,
                          archive->sources[i].content.size);
        ges_session_say(session);
    }
}

static void help(GesInventory *inventory, const char *topic);

typedef struct Command {
    const char *name;
    const char *argument; /* empty if it takes none, and in brackets if it may be left out */
    const char *summary;
    void (*run)(GesInventory *inventory, const char *argument); /* NULL ends the session */
} Command;

static const Command commands[] = {
    {"load", "FILE", "add the programs in a source or .gesb file", load},
    {"unload", "PROGRAM", "remove a program, given its number or module name", unload},
    {"unloadAll", "", "remove every program", unload_all},
    {"reload", "", "read every program again, and start them on a new host", reload},
    {"list", "", "list the programs", list},
    {"handler", "", "list the handlers", list_handlers},
    {"dump", "PROGRAM", "show a program as GESA", dump},
    {"source", "PROGRAM", "show the source that a program holds", source},
    {"help", "[COMMAND]", "show this help", help},
    {"quit", "", "leave now; the end of input waits for delayed messages", NULL},
};

static const Command *find_command(GesSession *session, const char *name, size_t size)
{
    const Command *near = NULL;
    for (const Command *command = commands; command < commands + GES_COUNT_OF(commands);
         command++) {
        if (strlen(command->name) == size && memcmp(command->name, name, size) == 0)
            return command;
        if (!near &&
            ges_name_distance(name, size, command->name, strlen(command->name)) != SIZE_MAX)
            near = command;
    }
    ges_report_error(session, "run.command", "there is no command :%.*s; try :%s", (int)size, name,
                     near ? near->name : "help");
    return NULL;
}

static void describe(GesSession *session, const Command *command)
{
    ges_buffer_printf(&session->line, "  :%s %-*s %s", command->name,
                      16 - (int)strlen(command->name), command->argument, command->summary);
    ges_session_say(session);
}

static void help(GesInventory *inventory, const char *topic)
{
    GesSession *session = inventory->session;
    topic += *topic == ':';
    if (*topic) {
        const Command *command = find_command(session, topic, strlen(topic));
        if (command)
            describe(session, command);
        return;
    }
    say(session, "Type statements, such as `emit Hit(amount: 3)` or `emit ConsoleOut(1 + 2)`.\n"
                 "A name made with `let` lasts for one input. Ctrl+N starts another line of it.\n");
    for (size_t i = 0; i < GES_COUNT_OF(commands); i++)
        describe(session, &commands[i]);
}

bool ges_is_command(const char *line)
{
    line += strspn(line, BLANKS);
    return line[0] == ':' && ges_is_lower(line[1]) && line[strcspn(line, "." BLANKS)] != '.';
}

bool ges_run_command(GesInventory *inventory, const char *line)
{
    GesSession *session = inventory->session;
    const char *name = strchr(line, ':') + 1;
    size_t name_size = strcspn(name, BLANKS);
    const char *rest = name + name_size + strspn(name + name_size, BLANKS);
    size_t size = strlen(rest);
    while (size > 0 && strchr(BLANKS, rest[size - 1]))
        size--;
    const Command *command = find_command(session, name, name_size);
    char *argument = ges_arena_text(&session->tool->arena, rest, size);
    if (!command)
        return true;
    if (!argument)
        return ges_tool_check(session->tool, GES_NO_MEMORY);
    if (command->argument[0] != '[' && (size > 0) != (command->argument[0] != '\0'))
        ges_report_error(session, "run.command", ":%s takes %s", command->name,
                         size > 0 ? "no argument" : command->argument);
    else if (command->run)
        command->run(inventory, argument);
    else
        return false;
    return true;
}
