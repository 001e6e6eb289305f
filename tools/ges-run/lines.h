/* Lines of standard input, ended by LF, CRLF or CR. Timers run while it waits for one. */
#ifndef GES_RUN_LINES_H
#define GES_RUN_LINES_H

#include "session.h"

/* All zero is the start of the input. */
typedef struct GesLines {
    char *bytes;
    size_t capacity, start, scanned, end;
    size_t skipped; /* of a line that is too long to hold */
    int64_t number; /* of the line last given */
    bool after_return, finished;
} GesLines;

typedef enum GesLineResult {
    GES_LINE_READ,
    GES_LINE_TOO_LONG, /* it has been reported and skipped */
    GES_LINE_END,
    GES_LINE_FAILED /* the run is over, and the reason has been reported */
} GesLineResult;

/* The line is terminated, has no byte order mark, and lasts until the next call. */
GesLineResult ges_read_line(GesLines *lines, GesSession *session, GesString *line);
void ges_lines_drop(GesLines *lines);

#endif
