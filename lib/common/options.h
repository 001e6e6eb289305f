/* A tool's command line, as a table from which both parsing and --help come.
 *
 *     const GesOption options[] = {
 *         GES_OPTION_OUTPUT(&output),
 *         {"addresses", .flag = &addresses, .help = "number the instructions"},
 *         {"seed", "N", .integer = &seed, .flag = &seeded, .help = "seed the random numbers"},
 *         {0}};
 *
 * Every tool also has --diagnostics, --help and --version.
 */
#ifndef GES_COMMON_OPTIONS_H
#define GES_COMMON_OPTIONS_H

#include <ges/base.h>

typedef struct GesWords {
    const char **items;
    size_t count;
} GesWords;

/* Rows name only the fields that they need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

typedef struct GesOption {
    const char *name;  /* without the dashes */
    const char *value; /* what --help calls its value, or NULL if it takes none */
    const char *help;
    char letter;
    /* Where the option goes. Those that are not NULL are set when it is given. */
    bool *flag;
    const char **text;
    GesWords *words; /* for an option that may be repeated */
    int64_t *integer;
    uint64_t *natural;
    int *choice; /* the position of the word in `value`, which is then like "json|tap" */
} GesOption;

typedef struct GesUsage {
    const char *name;
    const char *synopsis; /* what follows the name, such as "[OPTION]... [FILE]..." */
    const char *summary;
    const GesOption *options; /* ended by one with no name */
    bool takes_arguments;     /* the words after `--` are arguments, and not files */
} GesUsage;

#define GES_OPTION_OUTPUT(path)                                                            \
    {                                                                                      \
        "output", "FILE", "write to FILE, and not to standard output", 'o', .text = (path) \
    }

/* Reads all of `text` as a decimal number. */
bool ges_read_integer_word(const char *text, int64_t *number);

#endif
