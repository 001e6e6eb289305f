/* Reads a tool's files, and decides which form each is in. */
#include "common/input.h"

#define ZLIB_CONST
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "json/reader.h"

enum { CHUNK_SIZE = 32 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static bool refuse_size(GesTool *tool, const GesInput *input)
{
    return ges_tool_error(tool, input->path, "io.tooLarge", "an input must be smaller than %d MiB",
                          GES_MAX_INPUT_BYTES >> 20);
}

static bool refuse_reading(GesTool *tool, const GesInput *input)
{
    return ges_tool_error(tool, input->path, "io.read", "cannot read it: %s", strerror(errno));
}

/* The last byte of the limit is kept for the terminator, so the buffer never doubles past it. */
static bool append(GesTool *tool, GesInput *input, const void *bytes, size_t size)
{
    if (input->content.size + size >= GES_MAX_INPUT_BYTES)
        return refuse_size(tool, input);
    ges_buffer_append(&input->content, bytes, size);
    return !input->content.failed ||
           ges_tool_error(tool, input->path, "tool.outOfMemory", "out of memory");
}

static bool read_all(GesTool *tool, GesInput *input, int file)
{
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return refuse_reading(tool, input);
    if (status.st_size >= GES_MAX_INPUT_BYTES)
        return refuse_size(tool, input);
    input->device = status.st_dev;
    input->inode = status.st_ino;
    for (;;) {
        char chunk[CHUNK_SIZE];
        const ssize_t size = read(file, chunk, sizeof chunk);
        if (size < 0)
            return refuse_reading(tool, input);
        if (!append(tool, input, chunk, (size_t)size))
            return false;
        if (size == 0)
            return true;
    }
}

static bool starts_with(const GesInput *input, const char *signature)
{
    return strncmp(input->content.bytes, signature, strlen(signature)) == 0;
}

static bool is_gzip(const GesInput *input)
{
    return starts_with(input, "\x1F\x8B");
}

static GesForm form_of(const GesInput *input)
{
    const char *extension = strrchr(input->path, '.');
    const GesBuffer *content = &input->content;
    if ((extension && strcmp(extension, ".gesb") == 0) || starts_with(input, "GESB") ||
        is_gzip(input))
        return GES_FORM_BINARY;
    return content->bytes[ges_json_lead(content->bytes, content->size)] == '{' ? GES_FORM_JSON
                                                                               : GES_FORM_SOURCE;
}

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

static GesInput *add_input(GesTool *tool, const char *path)
{
    GesInput *input = GES_ARENA_NEW(&tool->arena, GesInput, 1);
    if (!input) {
        ges_tool_check(tool, GES_NO_MEMORY);
        return NULL;
    }
    input->path = input->name = is_standard(path) ? "<stdin>" : path;
    input->previous = tool->inputs;
    tool->inputs = input;
    return input;
}

bool ges_protect_input(GesTool *tool, const char *path)
{
    GesInput *input = add_input(tool, path);
    struct stat status;
    if (input && (is_standard(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0) {
        input->device = status.st_dev;
        input->inode = status.st_ino;
    }
    return input != NULL;
}

GesInput *ges_read_file(GesTool *tool, const char *path)
{
    GesInput *input = add_input(tool, path);
    if (!input)
        return NULL;
    const bool standard = is_standard(path);
    const int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const bool complete = read_all(tool, input, file);
    if (!standard && file >= 0)
        (void)close(file);
    if (!complete)
        return NULL;
    if (standard && input->content.size == 0) {
        ges_tool_error(tool, input->path, "io.emptyInput", "standard input is empty");
        return NULL;
    }
    input->form = form_of(input);
    return input;
}

/* Gzip members may follow one another, as `cat a.gz b.gz` leaves them. */
static bool inflate_members(GesTool *tool, GesInput *input, z_stream *stream)
{
    for (;;) {
        uint8_t chunk[CHUNK_SIZE];
        stream->next_out = chunk;
        stream->avail_out = sizeof chunk;
        const int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            return ges_tool_check(tool, GES_NO_MEMORY);
        if (result != Z_OK && result != Z_STREAM_END)
            return ges_tool_error(tool, input->path, "io.gzip", "damaged gzip data: %s",
                                  stream->msg ? stream->msg : "it ends too soon");
        if (!append(tool, input, chunk, sizeof chunk - stream->avail_out))
            return false;
        if (result == Z_STREAM_END && stream->avail_in == 0)
            return true;
        if (result == Z_STREAM_END)
            (void)inflateReset(stream);
    }
}

static bool undo_gzip(GesTool *tool, GesInput *input)
{
    GesBuffer packed = input->content;
    z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.size};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK)
        return ges_tool_check(tool, GES_NO_MEMORY);
    input->content = (GesBuffer){0};
    const bool complete = inflate_members(tool, input, &stream);
    (void)inflateEnd(&stream);
    ges_buffer_drop(&packed);
    return complete;
}

static const char *without_dot(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path;
}

/* No absolute path is recorded, so that a build gives the same bytes anywhere. */
static const char *recorded_name(const char *path, const char *root)
{
    if (*path == '/')
        return strrchr(path, '/') + 1;
    if (!root || *root == '/')
        return path;
    const char *rest = without_dot(path);
    root = without_dot(root);
    size_t size = strcmp(root, ".") == 0 ? 0 : strlen(root);
    while (size > 0 && root[size - 1] == '/')
        size--;
    if (size > 0 && (strncmp(rest, root, size) != 0 || rest[size] != '/'))
        return path;
    return rest + size + strspn(rest + size, "/");
}

/* A dump starts with comments, and then its `.gesb` directive. */
static bool is_gesa(const GesInput *input)
{
    const char *at = input->content.bytes;
    if (!at || input->form != GES_FORM_SOURCE)
        return false;
    at += ges_json_lead(at, input->content.size);
    while (strncmp(at, "//", 2) == 0) {
        at += strcspn(at, "\r\n");
        at += strspn(at, " \t\r\n");
    }
    return strncmp(at, ".gesb ", strlen(".gesb ")) == 0;
}

GesInput **ges_read_inputs(GesTool *tool, GesWords paths, const char *source_root, size_t *count)
{
    *count = paths.count ? paths.count : 1;
    GesInput **inputs = GES_ARENA_NEW(&tool->arena, GesInput *, *count);
    if (!inputs) {
        ges_tool_check(tool, GES_NO_MEMORY);
        return NULL;
    }
    for (size_t at = 0; at < *count; at++) {
        GesInput *input = ges_read_file(tool, paths.count ? paths.items[at] : "-");
        if (!input || (is_gzip(input) && !undo_gzip(tool, input)))
            return NULL;
        if (is_gesa(input)) {
            ges_tool_error(tool, input->path, "io.gesa",
                           "GESA is a dump only, and no tool reads it: give the source, or the "
                           "output of ges-dump --json");
            return NULL;
        }
        input->name = recorded_name(input->path, source_root);
        input->source_id = (uint32_t)at;
        inputs[at] = input;
    }
    return inputs;
}
