/* The files of a run: the suites that were named or found, and their fixtures. */
#ifndef GES_CONFORM_TOOL_FILES_H
#define GES_CONFORM_TOOL_FILES_H

#include "common/tool.h"
#include "conform/runner.h"

typedef struct GesSuiteFiles {
    GesSuite **suites;
    const char **paths;
    size_t count, suite_capacity, path_capacity;
    const char *fixtures; /* the directory, or NULL */
} GesSuiteFiles;

/* Reads and parses the tool's files and directories, or standard input if it has none, and
 * reports each document that is invalid. Drop the result whether this succeeds or not. */
bool ges_suite_files_read(GesTool *tool, GesSuiteFiles *files);
void ges_suite_files_drop(GesSuiteFiles *files);

const char *ges_suite_files_path(const GesSuiteFiles *files, const GesSuite *suite);
/* Finds a resource where the cases that use it say it is, below the fixtures directory. */
GesResolver ges_suite_files_resolver(GesSuiteFiles *files);

/* `directory`/`name``suffix`, which lasts as long as the arena. NULL without memory. */
const char *ges_path_in(GesArena *arena, const char *directory, const char *name,
                        const char *suffix);

#endif
