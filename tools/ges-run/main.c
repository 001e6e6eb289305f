/* ges-run: reads the command line, and hands over to one of the modes. */
#include <string.h>

#include "modes.h"
#include "support/names.h"

static bool refuse_limit_name(GesTool *tool, const char *word, size_t size)
{
    GesBuffer names = {0};
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        ges_buffer_printf(&names, "%s%s", limit > 0 ? ", " : "", ges_limit_name(limit));
    ges_tool_usage_error(tool, "there is no limit named '%.*s'; the limits are %s", (int)size, word,
                         names.failed ? "in the manual" : names.bytes);
    ges_buffer_drop(&names);
    return false;
}

static bool read_limit(GesTool *tool, const char *word, GesRunSettings *settings)
{
    size_t size = strcspn(word, "=");
    GesLimit limit = 0;
    while (limit < GES_LIMIT_COUNT && (strlen(ges_limit_name(limit)) != size ||
                                       strncmp(ges_limit_name(limit), word, size) != 0))
        limit++;
    if (limit == GES_LIMIT_COUNT)
        return refuse_limit_name(tool, word, size);
    int64_t *value = &settings->limits[limit];
    if (!word[size] || !ges_read_integer_word(word + size + 1, value))
        return ges_tool_usage_error(tool, "--limit takes Name=N with a whole number, not '%s'",
                                    word);
    if (limit == GES_MAX_RANDOM_SCOPE_DEPTH && (*value < 0 || *value > UINT16_MAX))
        return ges_tool_usage_error(tool, "%s is from 0 to %d", ges_limit_name(limit), UINT16_MAX);
    settings->has_limit[limit] = true;
    return true;
}

static bool check_positive(GesTool *tool, const GesRunSettings *settings, GesLimit limit,
                           const char *option)
{
    return !settings->has_limit[limit] || settings->limits[limit] > 0 ||
           ges_tool_usage_error(tool,
                                "%s takes a positive number; --limit %s=0 switches the limit off",
                                option, ges_limit_name(limit));
}

static bool read_limits(GesTool *tool, GesWords words, GesRunSettings *settings)
{
    bool valid =
        check_positive(tool, settings, GES_MAX_PROCESSED_EVENTS_PER_RUN, "--max-messages") &&
        check_positive(tool, settings, GES_MAX_EXECUTION_STEPS, "--max-steps");
    for (size_t i = 0; i < words.count && valid; i++)
        valid = read_limit(tool, words.items[i], settings);
    return valid;
}

static bool names_standard_input(GesWords words)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], "-") == 0)
            return true;
    return false;
}

static bool check_modes(GesTool *tool, const GesRunSettings *settings, size_t argument_count)
{
    bool reads_lines = settings->events || settings->interactive;
    const char *problem = NULL;
    if (settings->interactive &&
        (settings->events || settings->scenarios.count > 0 || settings->native))
        problem = "--interactive does not go with --events, --scenario or --native";
    else if (argument_count > 0 && (reads_lines || settings->scenarios.count > 0))
        problem = "arguments are for Main(args), which --scenario, --events and --interactive do "
                  "not send";
    else if ((settings->wire || settings->ack) && !settings->events)
        problem = "--wire and --ack need --events";
    else if (settings->events && tool->files.count == 0)
        problem =
            "--events reads messages from standard input, so the program must be a named file";
    else if (reads_lines &&
             (names_standard_input(tool->files) || names_standard_input(settings->scenarios) ||
              (settings->build.host && strcmp(settings->build.host, "-") == 0)))
        problem = "--events and --interactive read standard input, so no file may be '-'";
    return !problem || ges_tool_usage_error(tool, "%s", problem);
}

/* Those of --arg, and then those after `--`. */
static bool gather_arguments(GesTool *tool, GesWords *arguments)
{
    size_t count = arguments->count + tool->arguments.count;
    const char **items = GES_ARENA_NEW(&tool->arena, const char *, count + 1);
    if (!items)
        return ges_tool_check(tool, GES_NO_MEMORY);
    for (size_t i = 0; i < count; i++) {
        items[i] = i < arguments->count ? arguments->items[i]
                                        : tool->arguments.items[i - arguments->count];
        if (ges_utf8_valid_size(items[i], strlen(items[i])) != strlen(items[i]))
            return ges_tool_usage_error(tool, "argument %zu of Main is not UTF-8", i + 1);
    }
    *arguments = (GesWords){items, count};
    return true;
}

/* Returns the exit status that the scripts chose. */
static int run(GesTool *tool, const GesRunSettings *settings, GesWords arguments)
{
    GesSession session;
    if (ges_session_open(&session, tool, settings)) {
        if (settings->events)
            ges_run_events(&session);
        else if (settings->interactive)
            ges_run_interactive(&session);
        else
            ges_run_batch(&session, arguments);
    }
    ges_session_close(&session);
    return session.error_code;
}

#define LIMIT(which) .integer = &settings.limits[which], .flag = &settings.has_limit[which]

int main(int argc, char **argv)
{
    GesRunSettings settings = {0};
    GesWords arguments = {0}, limits = {0};
    const GesOption options[] = {
        {"arg", "TEXT", "add TEXT to the arguments of Main", .words = &arguments},
        {"scenario", "FILE", "load FILE after the programs, and send no Main",
         .words = &settings.scenarios},
        {"events", .help = "read and write messages as JSON Lines", .flag = &settings.events},
        {"wire", .help = "write events as product JSON V1", .flag = &settings.wire},
        {"ack", .help = "write a line after the output of each event", .flag = &settings.ack},
        {"interactive", .help = "open the event console", 'i', .flag = &settings.interactive},
        {"seed", "N", "seed the random numbers", .integer = &settings.seed,
         .flag = &settings.seeded},
        {"virtual-time", .help = "deliver delayed messages without waiting",
         .flag = &settings.virtual_time},
        {"max-messages", "N", "allow N messages in one pump (64)",
         LIMIT(GES_MAX_PROCESSED_EVENTS_PER_RUN)},
        {"max-steps", "N", "allow N opcodes in one handler (100000)",
         LIMIT(GES_MAX_EXECUTION_STEPS)},
        {"limit", "NAME=N", "set any limit of the host", .words = &limits},
        GES_OPTION_HOST(&settings.build.host),
        {"plugin", "FILE", "load extensions and handlers from a shared object",
         .words = &settings.plugins},
        {"native", "FILE", "run code built from ges-link --emit-c", .text = &settings.native},
        {"verbose", .help = "trace each message, and print a summary", 'v',
         .flag = &settings.verbose},
        {"trace-nothing", .help = "warn where present operands give nothing",
         .flag = &settings.trace_nothing},
        {"profile", .help = "print counts and time by handler, line and opcode",
         .flag = &settings.profile},
        GES_OPTION_SOURCE_ROOT(&settings.build.source_root),
        GES_OPTION_OUTPUT(&settings.output),
        {0}};
    const GesUsage usage = {
        "ges-run", "[OPTION]... [FILE]... [-- ARG...]",
        "Run GES programs: from Main(args), a scenario, a stream of events or a console.", options,
        .takes_arguments = true};
    GesTool tool;
    int chosen = GES_EXIT_SUCCESS;
    if (ges_tool_start(&tool, &usage, argc, argv) && read_limits(&tool, limits, &settings) &&
        gather_arguments(&tool, &arguments) && check_modes(&tool, &settings, arguments.count))
        chosen = run(&tool, &settings, arguments);
    int status = ges_tool_finish(&tool);
    return status != GES_EXIT_SUCCESS ? status : chosen;
}
