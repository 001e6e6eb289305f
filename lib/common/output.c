/* Writes a tool's result to standard output, or replaces a file with it in one step. */
#include "common/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/input.h"

enum { MOST_LINKS = 40, CHUNK_SIZE = 32 * 1024 };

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

static bool spares_inputs(const GesDestination *destination)
{
    struct stat file;
    if (stat(destination->path, &file) != 0)
        return errno == ENOENT || refuse(destination, errno);
    for (const GesInput *input = destination->tool->inputs; input; input = input->previous)
        if (S_ISREG(file.st_mode) && input->device == file.st_dev && input->inode == file.st_ino)
            return ges_tool_error(destination->tool, destination->path, "io.overwritesInput",
                                  "the output would overwrite the input %s", input->path);
    return true;
}

/* The length of a path's directory, with its last slash. */
static int directory_size(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* The open descriptor that a name in /dev/fd stands for, or -1 for any other path. */
static int descriptor_named(const char *path)
{
    char directory[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%.*s.", directory_size(path), path);
    int64_t number;
    struct stat found, descriptors;
    return ges_read_integer_word(path + directory_size(path), &number) && number >= 0 &&
                   number <= INT_MAX && stat(directory, &found) == 0 &&
                   stat("/dev/fd", &descriptors) == 0 && found.st_dev == descriptors.st_dev &&
                   found.st_ino == descriptors.st_ino
               ? (int)number
               : -1;
}

/* Follows links as far as a descriptor, or a file that need not exist. */
static void follow_links(GesBuffer *path)
{
    for (int count = 0; count < MOST_LINKS && !path->failed && descriptor_named(path->bytes) < 0;
         count++) {
        char link[PATH_MAX];
        const ssize_t size = readlink(path->bytes, link, sizeof link);
        if (size <= 0)
            return;
        path->size = link[0] == '/' ? 0 : (size_t)directory_size(path->bytes);
        ges_buffer_append(path, link, (size_t)size);
    }
}

/* Takes the descriptor, which may be -1. NULL leaves the reason in errno. */
static FILE *stream_over(int file, const char *mode)
{
    FILE *stream = file >= 0 ? fdopen(file, mode) : NULL;
    if (file >= 0 && !stream) {
        const int error = errno;
        (void)close(file);
        errno = error;
    }
    return stream;
}

/* A file beside the target. Signals wait while it has a name, so that none leaves it behind. */
typedef struct Temporary {
    char path[PATH_MAX];
    sigset_t signals;
} Temporary;

/* NULL leaves the reason in errno. End the temporary either way. */
static FILE *begin_temporary(Temporary *temporary, const char *target)
{
    sigset_t all;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, &temporary->signals);
    (void)snprintf(temporary->path, sizeof temporary->path, "%.*s.ges-XXXXXX",
                   directory_size(target), target);
    const int file = mkstemp(temporary->path);
    if (file < 0)
        temporary->path[0] = '\0';
    return stream_over(file, "w+b");
}

static void end_temporary(const Temporary *temporary, bool renamed)
{
    const int error = errno;
    if (!renamed && temporary->path[0])
        (void)unlink(temporary->path);
    (void)sigprocmask(SIG_SETMASK, &temporary->signals, NULL);
    errno = error;
}

/* A file's content gathers in a temporary that has no name, so a killed tool leaves nothing. */
static FILE *open_stream(GesDestination *destination)
{
    const char *target = destination->target.bytes;
    const int descriptor = descriptor_named(target);
    if (descriptor >= 0)
        return stream_over(dup(descriptor), "wb");
    struct stat file;
    if (stat(destination->path, &file) == 0 && !S_ISREG(file.st_mode))
        return fopen(destination->path, "wb");
    destination->replaces = true;
    Temporary temporary;
    FILE *stream = begin_temporary(&temporary, target);
    end_temporary(&temporary, false);
    return stream;
}

static bool open_path(GesDestination *destination)
{
    if (!spares_inputs(destination))
        return false;
    ges_buffer_append_text(&destination->target, destination->path);
    follow_links(&destination->target);
    if (!destination->target.failed)
        destination->stream = open_stream(destination);
    if (destination->stream)
        return true;
    refuse(destination, destination->target.failed ? ENOMEM : errno);
    ges_buffer_drop(&destination->target);
    return false;
}

bool ges_destination_open(GesDestination *destination, GesTool *tool, const char *path, bool binary)
{
    *destination = (GesDestination){.output = {write_to_stream, destination}, .tool = tool};
    if (!path || strcmp(path, "-") == 0)
        destination->stream = stdout;
    else
        destination->path = path;
    if (destination->path && !open_path(destination))
        return false;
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

/* Closes `to`. This and the next return zero, or else an errno. */
static int copy(FILE *from, FILE *to, mode_t mode)
{
    char chunk[CHUNK_SIZE];
    rewind(from);
    for (size_t size = 1; size > 0 && !ferror(from) && !ferror(to);)
        size = fwrite(chunk, 1, fread(chunk, 1, sizeof chunk, from), to);
    const int error = ferror(from) || ferror(to) ? errno : 0;
    /* Some file systems have no permissions, and the result is good without them. */
    (void)fchmod(fileno(to), mode);
    return fclose(to) != 0 && !error ? errno : error;
}

static int replace_file(const char *target, FILE *content)
{
    Temporary temporary;
    FILE *stream = begin_temporary(&temporary, target);
    int error = stream ? copy(content, stream, mode_for(target)) : errno;
    if (!error && rename(temporary.path, target) != 0)
        error = errno;
    end_temporary(&temporary, !error);
    return error;
}

bool ges_destination_close(GesDestination *destination, bool complete)
{
    int error = destination->error;
    if (fflush(destination->stream) != 0 && !error)
        error = errno;
    if (destination->replaces) {
        /* A console may have read the file since the destination was opened. */
        complete = complete && !error && spares_inputs(destination);
        if (complete)
            error = replace_file(destination->target.bytes, destination->stream);
    }
    if (destination->stream == stdout)
        clearerr(stdout);
    else if (fclose(destination->stream) != 0 && !error)
        error = errno;
    destination->stream = NULL;
    ges_buffer_drop(&destination->target);
    return error ? refuse(destination, error) : complete;
}

bool ges_write_result(GesTool *tool, const char *path, bool binary, const void *bytes, size_t size)
{
    GesDestination destination;
    return ges_destination_open(&destination, tool, path, binary) &&
           ges_destination_close(&destination,
                                 destination.output.write(destination.output.user, bytes, size));
}
