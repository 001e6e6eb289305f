/* Splits standard input into lines, in a buffer that grows only as far as the longest line. */
#include "lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/input.h"
#include "report.h"
#include "support/memory.h"
#include "json/value_limits.h"

enum { READ_SIZE = 64 * 1024 };

static bool make_room(GesLines *lines)
{
    if (lines->end - lines->start > GES_JSON_MAX_BYTES) {
        lines->skipped += lines->end - lines->start;
        lines->start = lines->end;
    }
    if (lines->start > 0)
        memmove(lines->bytes, lines->bytes + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->scanned = lines->end;
    lines->start = 0;
    char *bytes = ges_grow(NULL, lines->bytes, &lines->capacity, lines->end + READ_SIZE + 1, 1);
    if (bytes)
        lines->bytes = bytes;
    return bytes != NULL;
}

static bool refill(GesLines *lines, GesSession *session)
{
    if (!make_room(lines))
        return ges_tool_check(session->tool, GES_NO_MEMORY);
    if (lines->skipped > GES_MAX_INPUT_BYTES) {
        session->input_line = lines->number + 1;
        return ges_report_error(session, GES_JSON_LIMIT_CODE, "the line has not ended after %d MiB",
                                GES_MAX_INPUT_BYTES >> 20);
    }
    if (!ges_session_await_input(session, NULL, NULL))
        return false;
    ssize_t size = read(STDIN_FILENO, lines->bytes + lines->end, READ_SIZE);
    if (size < 0 && errno != EINTR && errno != EAGAIN)
        return ges_tool_error(session->tool, GES_INPUT_NAME, "io.read", "cannot read it: %s",
                              strerror(errno));
    lines->finished = size == 0;
    lines->end += size > 0 ? (size_t)size : 0;
    return true;
}

/* Moves `scanned` to the next line end, and says whether the buffer holds one. */
static bool scan(GesLines *lines)
{
    size_t at = lines->scanned;
    if (lines->after_return && at < lines->end) {
        lines->after_return = false;
        if (lines->bytes[at] == '\n')
            lines->start = ++at;
    }
    while (at < lines->end && lines->bytes[at] != '\n' && lines->bytes[at] != '\r')
        at++;
    lines->scanned = at;
    return at < lines->end;
}

GesLineResult ges_read_line(GesLines *lines, GesSession *session, GesString *line)
{
    session->input_line = 0;
    while (!scan(lines) && !lines->finished)
        if (!refill(lines, session))
            return GES_LINE_FAILED;
    if (lines->start == lines->end && lines->skipped == 0)
        return GES_LINE_END;

    *line = (GesString){lines->bytes + lines->start, (uint32_t)(lines->scanned - lines->start)};
    bool ended = lines->scanned < lines->end;
    lines->after_return = ended && lines->bytes[lines->scanned] == '\r';
    lines->bytes[lines->scanned] = '\0';
    lines->start = lines->scanned += ended;
    lines->number++;
    if (strncmp(line->bytes, "\xEF\xBB\xBF", 3) == 0)
        *line = (GesString){line->bytes + 3, line->size - 3};
    if (lines->skipped == 0)
        return GES_LINE_READ;
    lines->skipped = 0;
    session->input_line = lines->number;
    ges_report_error(session, GES_JSON_LIMIT_CODE, GES_JSON_TOO_LONG);
    return GES_LINE_TOO_LONG;
}

void ges_lines_drop(GesLines *lines)
{
    ges_deallocate(NULL, lines->bytes, lines->capacity);
}
