/* One run of a command-line tool: its exit status, its memory, and how it reports problems.
 *
 *     int main(int argc, char **argv)
 *     {
 *         GesTool tool;
 *         if (ges_tool_start(&tool, &usage, argc, argv))
 *             work(&tool);
 *         return ges_tool_finish(&tool);
 *     }
 *
 * Throughout lib/common, a function that returns false has already said why and set the status.
 */
#ifndef GES_COMMON_TOOL_H
#define GES_COMMON_TOOL_H

#include <ges/base.h>
#include <stdio.h>

#include "common/options.h"
#include "support/arena.h"

enum { GES_EXIT_SUCCESS, GES_EXIT_FAILURE, GES_EXIT_USAGE };

typedef struct GesTool {
    const char *name;
    int status;
    int json;                /* nonzero under --diagnostics=json */
    GesWords files;          /* the words that are not options */
    GesWords arguments;      /* the words after `--`, if the usage takes them */
    GesReporter reporter;    /* reports errors with ges_tool_report() */
    const char *subject;     /* the path for a diagnostic that names no source, or NULL */
    GesArena arena;          /* lasts until ges_tool_finish() */
    struct GesInput *inputs; /* every file read so far, the latest first */
} GesTool;

/* Reads the command line. False means that there is no work to do: it was wrong, or it asked
 * for --help or --version. The tool must not move afterwards. */
bool ges_tool_start(GesTool *tool, const GesUsage *usage, int argc, char **argv);
/* Flushes standard output, frees what the tool holds, and returns the exit status. */
int ges_tool_finish(GesTool *tool);

typedef enum GesSeverity {
    GES_SEVERITY_ERROR,
    GES_SEVERITY_WARNING,
    GES_SEVERITY_NOTE
} GesSeverity;

/* Writes a diagnostic to standard error. An error sets the status to failure. */
void ges_tool_report(GesTool *tool, GesSeverity severity, const GesDiagnostic *diagnostic);

/* Each reports an error and returns false. `path` may be NULL. */
__attribute__((format(printf, 4, 5))) bool
ges_tool_error(GesTool *tool, const char *path, const char *code, const char *format, ...);
__attribute__((format(printf, 2, 3))) bool ges_tool_usage_error(GesTool *tool, const char *format,
                                                                ...);

/* Whether a library call succeeded. It reports the failures that a reporter is not told of. */
bool ges_tool_check(GesTool *tool, GesStatus status);

/* Whether `stream` is a terminal, and NO_COLOR is not set. */
bool ges_wants_colour(FILE *stream);

#endif
