/* Finds, reads and parses suites, and reads their fixtures. */
#include "files.h"

#include "common/input.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *ges_path_in(GesArena *arena, const char *directory, const char *name,
                        const char *suffix)
{
    GesBuffer path = {0};
    bool has_slash = *directory != '\0' && directory[strlen(directory) - 1] == '/';
    ges_buffer_printf(&path, "%s%s%s%s", directory, has_slash ? "" : "/", name, suffix);
    return ges_buffer_move(&path, arena);
}

/* ---- Suites ---- */

static void add_suite(GesTool *tool, GesSuiteFiles *files, GesSuite *suite, const char *path)
{
    GesSuite **suites = ges_arena_grow(&tool->arena, files->suites, &files->suite_capacity,
                                       files->count + 1, sizeof(GesSuite *));
    files->suites = suites ? suites : files->suites;
    const char **paths = ges_arena_grow(&tool->arena, files->paths, &files->path_capacity,
                                        files->count + 1, sizeof *paths);
    files->paths = paths ? paths : files->paths;
    if (!suites || !paths) {
        ges_suite_release(suite);
        ges_tool_check(tool, GES_NO_MEMORY);
        return;
    }
    suites[files->count] = suite;
    paths[files->count++] = path;
}

static void read_suite(GesTool *tool, GesSuiteFiles *files, const char *path)
{
    const GesInput *input = ges_read_file(tool, path);
    if (!input)
        return;
    GesSuiteLimits limits = ges_suite_default_limits();
    GesSuiteError error;
    GesSuite *suite = NULL;
    GesStatus status =
        ges_suite_parse(NULL, input->content.bytes, input->content.size, &limits, &error, &suite);
    if (status == GES_FAILED) {
        GesDiagnostic diagnostic = {.phase = GES_PHASE_PARSE,
                                    .code = error.code,
                                    .message = error.message,
                                    .location = error.location};
        diagnostic.location.source_name = input->path;
        ges_tool_report(tool, GES_SEVERITY_ERROR, &diagnostic);
    } else if (ges_tool_check(tool, status)) {
        add_suite(tool, files, suite, input->path);
    }
}

static bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_suite_name(const char *name)
{
    return ends_with(name, ".md") && !ends_with(name, ".received.md") &&
           strcmp(name, "README.md") != 0 && strcmp(name, "ConformanceReport.md") != 0;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

/* A link to a directory is not followed, so the walk ends. */
static void read_directory(GesTool *tool, GesSuiteFiles *files, const char *directory)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_visible, by_bytes);
    if (count < 0)
        ges_tool_error(tool, directory, "io.read", "cannot read it: %s", strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path = ges_path_in(&tool->arena, directory, entries[i]->d_name, "");
        struct stat status;
        if (!path)
            ges_tool_check(tool, GES_NO_MEMORY);
        else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            read_directory(tool, files, path);
        else if (is_suite_name(entries[i]->d_name))
            read_suite(tool, files, path);
        free(entries[i]);
    }
    free((void *)entries);
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ges_suite_files_read(GesTool *tool, GesSuiteFiles *files)
{
    if (files->fixtures && !is_directory(files->fixtures))
        return ges_tool_error(tool, files->fixtures, "io.read", "the fixtures must be a directory");
    if (tool->files.count == 0)
        read_suite(tool, files, "-");
    for (size_t i = 0; i < tool->files.count; i++) {
        const char *path = tool->files.items[i];
        size_t before = files->count;
        (is_directory(path) ? read_directory : read_suite)(tool, files, path);
        if (files->count == before && tool->status == GES_EXIT_SUCCESS)
            ges_tool_error(tool, path, "io.emptyInput",
                           "there is no suite, which is a .md file, in here");
    }
    return tool->status == GES_EXIT_SUCCESS;
}

void ges_suite_files_drop(GesSuiteFiles *files)
{
    for (size_t i = 0; i < files->count; i++)
        ges_suite_release(files->suites[i]);
}

const char *ges_suite_files_path(const GesSuiteFiles *files, const GesSuite *suite)
{
    size_t i = 0;
    while (files->suites[i] != suite)
        i++;
    return files->paths[i];
}

/* ---- Fixtures ---- */

static const char *relative_path_of(const GesSuiteFiles *files, const char *id)
{
    for (size_t i = 0; i < files->count; i++) {
        for (size_t k = 0; k < files->suites[i]->case_count; k++) {
            const GesCaseFixture *fixture = &files->suites[i]->cases[k].fixture;
            if (fixture->resource_id && strcmp(fixture->resource_id, id) == 0)
                return fixture->relative_path;
        }
    }
    return NULL;
}

static GesResourceStatus read_fixture(int file, size_t max_bytes, GesArena *arena,
                                      const GesDatum **bytes)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return GES_RESOURCE_ERROR;
    size_t size = (size_t)status.st_size;
    if (size > max_bytes)
        return GES_RESOURCE_LIMIT_EXCEEDED;
    GesDatum *datum = ges_datum_new(arena, GES_DATUM_TEXT);
    char *content = GES_ARENA_NEW(arena, char, size + 1);
    if (!datum || !content || read(file, content, size) != (ssize_t)size)
        return GES_RESOURCE_ERROR;
    datum->text = content;
    datum->size = size;
    *bytes = datum;
    return GES_RESOURCE_FOUND;
}

static GesResourceStatus resolve(void *user, const char *id, size_t max_bytes, GesArena *arena,
                                 const GesDatum **bytes)
{
    const GesSuiteFiles *files = user;
    const char *relative = relative_path_of(files, id);
    const char *path = relative ? ges_path_in(arena, files->fixtures, relative, "") : NULL;
    if (!path)
        return GES_RESOURCE_NOT_FOUND;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? GES_RESOURCE_NOT_FOUND : GES_RESOURCE_ERROR;
    GesResourceStatus status = read_fixture(file, max_bytes, arena, bytes);
    (void)close(file);
    return status;
}

GesResolver ges_suite_files_resolver(GesSuiteFiles *files)
{
    return files->fixtures ? (GesResolver){resolve, files} : (GesResolver){0};
}
