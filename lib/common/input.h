/* Reads a tool's files, and decides which form each is in. */
#ifndef GES_COMMON_INPUT_H
#define GES_COMMON_INPUT_H

#include <sys/types.h>

#include "common/tool.h"
#include "support/buffer.h"

/* A file must be smaller than this, both before and after gzip is undone. */
enum { GES_MAX_INPUT_BYTES = 256 * 1024 * 1024 };

typedef enum GesForm { GES_FORM_SOURCE, GES_FORM_JSON, GES_FORM_BINARY } GesForm;

typedef struct GesInput {
    const char *path; /* as typed, or "<stdin>" */
    const char *name; /* what a program records of the path */
    GesBuffer content;
    GesForm form;
    uint32_t source_id; /* its position among the files that were read with it */
    dev_t device;
    ino_t inode;
    struct GesInput *previous;
} GesInput;

/* Reads one file whole and as it is; "-" is standard input, which may not be empty. The result
 * lasts as long as the tool, and no output will overwrite the file. NULL after an error. */
GesInput *ges_read_file(GesTool *tool, const char *path);

/* Keeps output from overwriting a file, or "-", that the tool reads in some other way. */
bool ges_protect_input(GesTool *tool, const char *path);

/* Reads a pipeline's inputs: the files at `paths`, or standard input if there are none. Gzip is
 * undone. Returns `*count` inputs, or NULL after an error. `source_root` may be NULL. */
GesInput **ges_read_inputs(GesTool *tool, GesWords paths, const char *source_root, size_t *count);

#endif
