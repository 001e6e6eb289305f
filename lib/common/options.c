/* Starts and ends a tool: reads its command line by the table, and prints --help from it. */
#include "common/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/input.h"
#include "common/tool.h"
#include "support/memory.h"
#include "support/names.h"

/* What getopt_long returns for a word that is no option, and for row 0 of the table. */
enum { OPERAND = 1, FIRST_ROW = 256 };
enum { HELP_COLUMN = 30 };

bool ges_read_integer_word(const char *text, int64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoimax(text, &end, 10);
    return ges_is_digit(text[*text == '-']) && *end == '\0' && errno == 0;
}

static bool read_natural_word(const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoumax(text, &end, 10);
    return ges_is_digit(*text) && *end == '\0' && errno == 0;
}

static bool read_choice(const char *choices, const char *text, int *choice)
{
    for (*choice = 0; *choices; ++*choice) {
        const size_t size = strcspn(choices, "|");
        if (size == strlen(text) && memcmp(choices, text, size) == 0)
            return true;
        choices += size + (choices[size] == '|');
    }
    return false;
}

/* No list can be longer than the command line, whose length is `room`. */
static void add_word(GesTool *tool, GesWords *words, const char *word, size_t room)
{
    if (!words->items)
        words->items = GES_ARENA_NEW(&tool->arena, const char *, room);
    if (words->items)
        words->items[words->count++] = word;
}

static bool store(GesTool *tool, const GesOption *option, const char *value, size_t room)
{
    const char *wanted = NULL;
    if (option->flag)
        *option->flag = true;
    if (option->text)
        *option->text = value;
    if (option->words)
        add_word(tool, option->words, value, room);
    if (option->integer && !ges_read_integer_word(value, option->integer))
        wanted = "a whole number that fits 64 bits";
    if (option->natural && !read_natural_word(value, option->natural))
        wanted = "a whole number from 0 to 18446744073709551615";
    if (option->choice && !read_choice(option->value, value, option->choice))
        wanted = option->value;
    return !wanted ||
           ges_tool_usage_error(tool, "--%s takes %s, not '%s'", option->name, wanted, value);
}

static bool refuse_unknown(GesTool *tool, const GesOption *options, const char *word)
{
    const char *name = word + strspn(word, "-");
    const size_t size = strcspn(name, "=");
    const GesOption *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; options->name; options++) {
        const size_t distance = ges_name_distance(name, size, options->name, strlen(options->name));
        if (distance < least) {
            least = distance;
            nearest = options;
        }
    }
    if (nearest)
        return ges_tool_usage_error(tool, "unknown option '%s'; did you mean --%s?", word,
                                    nearest->name);
    return ges_tool_usage_error(tool, "unknown option '%s'", word);
}

static const GesOption *option_for(const GesOption *options, int key)
{
    if (key >= FIRST_ROW)
        return &options[key - FIRST_ROW];
    for (; options->name; options++)
        if (key && options->letter == key)
            return options;
    return NULL;
}

/* Spells the table in getopt_long's two ways. */
static void describe(const GesOption *options, struct option *names, char *letters)
{
    letters = stpcpy(letters, "-:");
    for (int row = 0; options[row].name; row++) {
        const GesOption *option = &options[row];
        names[row] = (struct option){option->name, option->value ? required_argument : no_argument,
                                     NULL, FIRST_ROW + row};
        if (option->letter)
            *letters++ = option->letter;
        if (option->letter && option->value)
            *letters++ = ':';
    }
}

static bool parse(GesTool *tool, const GesOption *options, size_t count, int argc, char **argv)
{
    struct option *names = GES_ARENA_NEW(&tool->arena, struct option, count + 1);
    char *letters = GES_ARENA_NEW(&tool->arena, char, 2 * count + 3);
    if (!names || !letters)
        return ges_tool_check(tool, GES_NO_MEMORY);
    describe(options, names, letters);
    for (;;) {
        const char *word = argv[optind];
        const int key = getopt_long(argc, argv, letters, names, NULL);
        const GesOption *option = option_for(options, key == ':' || key == '?' ? optopt : key);
        if (key == -1)
            return true;
        if (key == OPERAND)
            add_word(tool, &tool->files, optarg, (size_t)argc);
        else if (!option)
            return refuse_unknown(tool, options, word);
        else if (key == ':' || key == '?')
            return ges_tool_usage_error(tool, "--%s %s", option->name,
                                        option->value ? "needs a value" : "takes no value");
        else if (!store(tool, option, optarg, (size_t)argc))
            return false;
    }
}

static void print_help(const GesUsage *usage, const GesOption *options)
{
    printf("Usage: %s %s\n%s\n\nOptions:\n", usage->name, usage->synopsis, usage->summary);
    for (; options->name; options++) {
        int width = options->letter ? printf("  -%c, ", options->letter) : printf("      ");
        width += printf("--%s", options->name);
        if (options->value)
            width += printf(" %s", options->value);
        if (width + 2 > HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", options->help);
    }
    printf("\nThe manual is `man %s`.\n", usage->name);
}

static void report_error(void *tool, const GesDiagnostic *diagnostic)
{
    ges_tool_report(tool, GES_SEVERITY_ERROR, diagnostic);
}

/* Jansson can crash after an allocation has failed, so in a tool none returns without memory. */
static GesTool *running_tool;

static void *allocate_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        ges_tool_check(running_tool, GES_NO_MEMORY);
        exit(GES_EXIT_FAILURE);
    }
    return block;
}

bool ges_tool_start(GesTool *tool, const GesUsage *usage, int argc, char **argv)
{
    *tool =
        (GesTool){.name = usage->name, .reporter = {report_error, tool}, .arena = ges_arena(NULL)};
    /* A closed pipe ends the tool quietly, and a file size limit is an error to report. */
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_IGN);
    running_tool = tool;
    json_set_alloc_funcs(allocate_or_exit, free);

    bool help = false, version = false;
    const GesOption shared[] = {
        {"diagnostics", "text|json", "how to write errors and warnings", .choice = &tool->json},
        {"help", .help = "show this help", 'h', .flag = &help},
        {"version", .help = "show the version", .flag = &version}};
    size_t own = 0;
    while (usage->options[own].name)
        own++;
    const size_t count = own + GES_COUNT_OF(shared);
    GesOption *options = GES_ARENA_NEW(&tool->arena, GesOption, count + 1);
    if (!options)
        return ges_tool_check(tool, GES_NO_MEMORY);
    memcpy(options, usage->options, own * sizeof *options);
    memcpy(options + own, shared, sizeof shared);

    if (!parse(tool, options, count, argc, argv))
        return false;
    for (int at = optind; at < argc; at++)
        add_word(tool, usage->takes_arguments ? &tool->arguments : &tool->files, argv[at],
                 (size_t)argc);
    if (help)
        print_help(usage, options);
    else if (version)
        printf("%s %s\n", usage->name, ges_version());
    return !help && !version && ges_tool_check(tool, tool->arena.failed ? GES_NO_MEMORY : GES_OK);
}

int ges_tool_finish(GesTool *tool)
{
    const int error = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    if (error)
        ges_tool_error(tool, NULL, "io.write", "cannot write to standard output: %s",
                       strerror(error));
    for (GesInput *input = tool->inputs; input; input = input->previous)
        ges_buffer_drop(&input->content);
    ges_arena_drop(&tool->arena);
    return tool->status;
}
