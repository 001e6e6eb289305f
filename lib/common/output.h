/* Writes a tool's result to standard output, or replaces a file with it in one step. */
#ifndef GES_COMMON_OUTPUT_H
#define GES_COMMON_OUTPUT_H

#include "common/tool.h"
#include "support/buffer.h"

typedef struct GesDestination {
    GesOutput output; /* write the result here */
    GesTool *tool;
    const char *path;
    FILE *stream;     /* NULL once it is closed */
    GesBuffer target; /* where the path leads, through any links */
    bool replaces;    /* the stream is a temporary file, whose content is to replace the target */
    int error;
} GesDestination;

/* `path` is NULL or "-" for standard output. Open it after reading the inputs: one of them is
 * refused, and so is a terminal for `binary`. The destination must not move afterwards. */
bool ges_destination_open(GesDestination *destination, GesTool *tool, const char *path,
                          bool binary);
/* Ends a destination that was opened. A file is touched only now, and only if `complete`. */
bool ges_destination_close(GesDestination *destination, bool complete);

/* Both steps, for a result that is already in memory. */
bool ges_write_result(GesTool *tool, const char *path, bool binary, const void *bytes, size_t size);

#endif
