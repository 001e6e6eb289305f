/* Writes a tool's result to standard output, or replaces a file with it in one step. */
#include "common/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/input.h"

static bool refuse(const GesDestination *destination, int error)
{
    if (!destination->path)
        return ges_tool_error(destination->tool, NULL, "io.write",
                              "cannot write to standard output: %s", strerror(error));
    return ges_tool_error(destination->tool, destination->path, "io.write", "cannot write it: %s",
                          strerror(error));
}

static bool write_to_stream(void *user, const char *bytes, size_t size)
{
    GesDestination *destination = user;
    if (size && !destination->error && fwrite(bytes, 1, size, destination->stream) != size)
        destination->error = errno;
    return !destination->error;
}

static const GesInput *input_at(const GesTool *tool, const struct stat *file)
{
    const GesInput *input = tool->inputs;
    while (input && !(input->device == file->st_dev && input->inode == file->st_ino))
        input = input->previous;
    return input;
}

bool ges_destination_open(GesDestination *destination, GesTool *tool, const char *path, bool binary)
{
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    *destination = (GesDestination){{write_to_stream, destination}, tool, path, stdout, {0}, 0};
    struct stat file;
    const bool exists = path && stat(path, &file) == 0;
    if (path && (!exists || S_ISREG(file.st_mode))) {
        const GesInput *input = exists ? input_at(tool, &file) : NULL;
        if (input)
            return ges_tool_error(tool, path, "io.overwritesInput",
                                  "the output would overwrite the input %s", input->path);
        destination->stream = NULL;
        destination->output = ges_buffer_output(&destination->held);
        return true;
    }
    if (path)
        destination->stream = fopen(path, "wb");
    if (!destination->stream)
        return refuse(destination, errno);
    if (binary && isatty(fileno(destination->stream))) {
        ges_destination_close(destination, false);
        return ges_tool_usage_error(tool, "binary is not written to a terminal: use -o FILE");
    }
    return true;
}

/* A file keeps its permissions, and a new one gets those that creating it would give. */
static mode_t mode_for(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0)
        return file.st_mode & 0777;
    const mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

/* These three return zero, or else an errno. */
static int fill(int file, mode_t mode, const GesBuffer *content)
{
    for (size_t done = 0; done < content->size;) {
        const ssize_t size = write(file, content->bytes + done, content->size - done);
        if (size < 0)
            return errno;
        done += (size_t)size;
    }
    /* Some file systems have no permissions, and the result is good without them. */
    (void)fchmod(file, mode);
    return 0;
}

static int write_and_rename(char *temporary, const char *path, const GesBuffer *content)
{
    const int file = mkstemp(temporary);
    if (file < 0)
        return errno;
    int error = fill(file, mode_for(path), content);
    if ((close(file) != 0 || (!error && rename(temporary, path) != 0)) && !error)
        error = errno;
    if (error)
        (void)unlink(temporary);
    return error;
}

/* Signals wait while the temporary file exists, so an interrupted tool leaves none behind. */
static int replace_file(const char *path, const GesBuffer *content)
{
    char *linked = realpath(path, NULL);
    if (linked)
        path = linked;
    const char *slash = strrchr(path, '/');
    GesBuffer temporary = {0};
    ges_buffer_printf(&temporary, "%.*s.ges-XXXXXX", slash ? (int)(slash - path) + 1 : 0, path);

    sigset_t all, before;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, &before);
    const int error = temporary.failed ? ENOMEM : write_and_rename(temporary.bytes, path, content);
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    ges_buffer_drop(&temporary);
    free(linked);
    return error;
}

bool ges_destination_close(GesDestination *destination, bool complete)
{
    int error = destination->held.failed ? ENOMEM : destination->error;
    if (destination->stream == stdout) {
        if (fflush(stdout) != 0 && !error)
            error = errno;
        clearerr(stdout);
    } else if (destination->stream) {
        if (fclose(destination->stream) != 0 && !error)
            error = errno;
    } else if (complete && !error) {
        error = replace_file(destination->path, &destination->held);
    }
    ges_buffer_drop(&destination->held);
    return error ? refuse(destination, error) : complete;
}

bool ges_write_result(GesTool *tool, const char *path, bool binary, const void *bytes, size_t size)
{
    GesDestination destination;
    return ges_destination_open(&destination, tool, path, binary) &&
           ges_destination_close(&destination,
                                 destination.output.write(destination.output.user, bytes, size));
}
