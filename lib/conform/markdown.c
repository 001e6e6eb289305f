/* Finds the frontmatter, tests, fences and step tables of a suite. */
#include "conform/markdown.h"

#include "support/memory.h"
#include "support/names.h"

#include <string.h>

#define CODE_HEADING "conformance.markdown.invalidTestHeading"
#define CODE_OPEN_FENCE "conformance.markdown.unterminatedFence"

typedef struct Scan {
    GesReading *reading;
    GesOutline *outline;
    GesTestOutline *test; /* NULL before the first */
    GesByteRange line;
    size_t next;
    uint32_t line_number;
    bool seen_fixtures, in_prose;
} Scan;

static bool next_line(Scan *scan)
{
    if (scan->next == scan->reading->size)
        return false;
    scan->line = ges_text_line(scan->reading->text, scan->reading->size, &scan->next);
    scan->line_number++;
    return true;
}

static bool starts_with(const Scan *scan, GesByteRange range, const char *prefix)
{
    size_t size = strlen(prefix);
    return range.size >= size && memcmp(scan->reading->text + range.offset, prefix, size) == 0;
}

static bool is_exactly(const Scan *scan, GesByteRange range, const char *text)
{
    return range.size == strlen(text) && starts_with(scan, range, text);
}

static GesByteRange after(GesByteRange range, size_t count)
{
    return (GesByteRange){range.offset + count, range.size - count};
}

static GesByteRange trimmed(const Scan *scan, GesByteRange range)
{
    const char *text = scan->reading->text;
    while (range.size > 0 && strchr(" \t", text[range.offset]))
        range = after(range, 1);
    while (range.size > 0 && strchr(" \t", text[range.offset + range.size - 1]))
        range.size--;
    return range;
}

static bool check_encoding(GesReading *reading)
{
    static const char code[] = "conformance.markdown.invalidUtf8";
    size_t valid = ges_utf8_valid_size(reading->text, reading->size);
    const char *zero = memchr(reading->text, 0, valid);
    if (zero) {
        return ges_reading_refuse(reading, (GesByteRange){(size_t)(zero - reading->text), 0}, code,
                                  "a NUL byte; if the file is UTF-16, save it as UTF-8");
    }
    return valid == reading->size ||
           ges_reading_refuse(reading, (GesByteRange){valid, 0}, code,
                              "byte 0x%02X is not UTF-8; if the file is UTF-16 or Latin-1, "
                              "save it as UTF-8",
                              (unsigned char)reading->text[valid]);
}

/* Reads up to a line that is exactly `closing`. The line end before it is no part of the payload.
 */
static bool read_payload(Scan *scan, const char *closing, GesByteRange *payload)
{
    *payload = (GesByteRange){scan->next, 0};
    while (next_line(scan)) {
        if (is_exactly(scan, scan->line, closing))
            return true;
        payload->size = scan->line.offset + scan->line.size - payload->offset;
    }
    return false;
}

static bool read_frontmatter(Scan *scan)
{
    if (!next_line(scan) || !is_exactly(scan, scan->line, "---")) {
        return ges_reading_refuse(scan->reading, scan->line,
                                  "conformance.markdown.missingFrontmatter",
                                  "a suite starts with a line that is exactly '---'");
    }
    GesByteRange opening = scan->line;
    return read_payload(scan, "---", &scan->outline->frontmatter) ||
           ges_reading_refuse(scan->reading, opening,
                              "conformance.markdown.unterminatedFrontmatter",
                              "no line that is exactly '---' closes the frontmatter");
}

static bool start_test(Scan *scan)
{
    static const char marker[] = "## Test: ";
    GesReading *reading = scan->reading;
    GesOutline *outline = scan->outline;
    GesByteRange title = {0, 0};
    if (starts_with(scan, scan->line, marker))
        title = trimmed(scan, after(scan->line, strlen(marker)));
    if (title.size == 0) {
        return ges_reading_refuse(reading, scan->line, CODE_HEADING,
                                  "expected '## Test: ' followed by a title");
    }
    if (!ges_reading_within(reading, scan->line, outline->test_count + 1, reading->limits->cases,
                            "tests in one suite"))
        return false;
    outline->tests = ges_arena_grow(reading->arena, outline->tests, &outline->test_capacity,
                                    outline->test_count + 1, sizeof *outline->tests);
    if (!outline->tests)
        return false;
    scan->test = &outline->tests[outline->test_count++];
    *scan->test = (GesTestOutline){.range = scan->line,
                                   .heading = scan->line,
                                   .title = title,
                                   .line = scan->line_number,
                                   .prose = {scan->next, 0}};
    scan->in_prose = true;
    return true;
}

static bool start_fixtures(Scan *scan)
{
    if (scan->test || scan->seen_fixtures) {
        return ges_reading_refuse(scan->reading, scan->line, CODE_HEADING,
                                  "'## Fixtures' may stand only once, before the first test");
    }
    scan->seen_fixtures = true;
    return true;
}

static size_t run_of(const Scan *scan, char mark)
{
    size_t count = 0;
    while (count < scan->line.size && scan->reading->text[scan->line.offset + count] == mark)
        count++;
    return count;
}

static bool skip_prose_fence(Scan *scan, char mark, size_t width)
{
    GesByteRange opening = scan->line;
    while (next_line(scan)) {
        size_t run = run_of(scan, mark);
        if (run >= width && trimmed(scan, after(scan->line, run)).size == 0)
            return true;
    }
    return ges_reading_refuse(scan->reading, opening, CODE_OPEN_FENCE, "this fence is not closed");
}

static bool read_semantic_fence(Scan *scan, GesFenceKind kind)
{
    GesTestOutline *test = scan->test;
    GesFence fence = {.kind = kind, .opening = scan->line};
    if (!read_payload(scan, "```", &fence.payload)) {
        return ges_reading_refuse(scan->reading, fence.opening, CODE_OPEN_FENCE,
                                  "no line that is exactly three backticks closes this fence");
    }
    test->fences = ges_arena_grow(scan->reading->arena, test->fences, &test->fence_capacity,
                                  test->fence_count + 1, sizeof fence);
    if (!test->fences)
        return false;
    test->fences[test->fence_count++] = fence;
    return true;
}

static bool read_fence(Scan *scan)
{
    static const char *const openings[] = {"```yaml", "```ges", "```gesa"};
    char mark = scan->reading->text[scan->line.offset];
    size_t width = run_of(scan, mark);
    if (!scan->test)
        return skip_prose_fence(scan, mark, width);
    for (size_t i = 0; i < GES_COUNT_OF(openings); i++) {
        if (is_exactly(scan, scan->line, openings[i]))
            return read_semantic_fence(scan, (GesFenceKind)i);
    }
    GesByteRange info = trimmed(scan, after(scan->line, width));
    if (starts_with(scan, info, "ges") || starts_with(scan, info, "yaml")) {
        return ges_reading_refuse(scan->reading, scan->line,
                                  "conformance.markdown.unknownSemanticFence",
                                  "expected exactly ```ges, ```gesa or ```yaml");
    }
    return skip_prose_fence(scan, mark, width);
}

static bool read_row(Scan *scan)
{
    static const char *const columns[] = {"step", "receive", "pump", "budget"};
    GesReading *reading = scan->reading;
    GesDatum *row = ges_datum_put_new(scan->test->rows, NULL, GES_DATUM_MAP);
    if (!row)
        return false;
    row->range = scan->line;
    GesByteRange rest = after(trimmed(scan, scan->line), 1);
    for (size_t i = 0; i < GES_COUNT_OF(columns); i++) {
        const char *start = reading->text + rest.offset;
        const char *bar = memchr(start, '|', rest.size);
        if (!bar)
            break;
        GesByteRange range = trimmed(scan, (GesByteRange){rest.offset, (size_t)(bar - start)});
        GesDatum *cell = ges_datum_bytes(reading->arena, reading->text + range.offset, range.size);
        if (!ges_datum_put(row, columns[i], cell))
            return false;
        cell->range = range;
        rest = after(rest, (size_t)(bar - start) + 1);
    }
    if (row->count != GES_COUNT_OF(columns) || rest.size != 0) {
        return ges_reading_refuse(reading, scan->line, GES_CODE_TABLE,
                                  "a step has four cells: | step | receive | pump | budget |");
    }
    return ges_reading_count_values(reading, scan->line, 1 + row->count) &&
           ges_reading_within(reading, scan->line, scan->test->rows->count,
                              reading->limits->items_per_case, "steps in one test");
}

static bool expect_table_line(Scan *scan, const char *text)
{
    return is_exactly(scan, scan->line, text) ||
           ges_reading_refuse(scan->reading, scan->line, GES_CODE_TABLE, "expected exactly '%s'",
                              text);
}

static bool read_steps(Scan *scan)
{
    if (scan->test->rows)
        return ges_reading_refuse(scan->reading, scan->line, GES_CODE_TABLE,
                                  "a second '### Steps'");
    scan->test->rows = ges_datum_new(scan->reading->arena, GES_DATUM_LIST);
    if (!scan->test->rows)
        return false;
    scan->test->rows->range = scan->line;
    while (next_line(scan) && trimmed(scan, scan->line).size == 0)
        continue;
    if (!expect_table_line(scan, "| step | receive | pump | budget |"))
        return false;
    next_line(scan);
    if (!expect_table_line(scan, "| --- | --- | --- | --- |"))
        return false;
    while (scan->next < scan->reading->size && scan->reading->text[scan->next] == '|') {
        next_line(scan);
        if (!read_row(scan))
            return false;
    }
    return true;
}

static bool read_line(Scan *scan)
{
    GesByteRange line = scan->line;
    if (starts_with(scan, line, "## Test:"))
        return start_test(scan);
    if (is_exactly(scan, line, "## Fixtures"))
        return start_fixtures(scan);
    bool is_fence = starts_with(scan, line, "```") || starts_with(scan, line, "~~~");
    /* A test's prose is what stands between its heading and the next heading or fence. */
    scan->in_prose = scan->in_prose && !is_fence && !starts_with(scan, line, "#");
    if (scan->in_prose)
        scan->test->prose.size = scan->next - scan->test->prose.offset;
    if (is_fence)
        return read_fence(scan);
    return !scan->test || !is_exactly(scan, line, "### Steps") || read_steps(scan);
}

bool ges_outline_scan(GesReading *reading, GesOutline *outline)
{
    Scan scan = {.reading = reading, .outline = outline};
    if (!check_encoding(reading) || !read_frontmatter(&scan))
        return false;
    while (next_line(&scan)) {
        if (!read_line(&scan))
            return false;
        if (scan.test)
            scan.test->range.size = scan.next - scan.test->range.offset;
    }
    return true;
}
