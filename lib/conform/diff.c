/* The difference between two texts, line by line. */
#include "conform/reading.h"
#include "conform/report.h"

#include <string.h>

/* Past MAX_CELLS, the differing middles are shown whole instead of being aligned. */
enum { CONTEXT = 2, MAX_CELLS = 4000000 };

typedef struct Lines {
    const char *text;
    GesByteRange *ranges;
    size_t count;
} Lines;

typedef struct Edit {
    char sign;
    const char *text;
    size_t size;
} Edit;

typedef struct Diff {
    Lines old, new;
    size_t start, rows, columns; /* the middles, between what the texts begin and end with alike */
    uint32_t *common;            /* how many lines the rests of the middles share, or NULL */
    Edit *edits;
    size_t edit_count;
} Diff;

/* A text that ends in a line end has an empty last line, so that a lost one shows. */
static Lines split(GesArena *arena, const GesDatum *datum)
{
    size_t most = 2;
    for (size_t offset = 0; offset < datum->size; most++)
        ges_text_line(datum->text, datum->size, &offset);
    Lines lines = {datum->text, GES_ARENA_NEW(arena, GesByteRange, most), 0};
    GesByteRange line = {0, 0};
    for (size_t offset = 0; lines.ranges && line.offset + line.size < datum->size;) {
        line = ges_text_line(datum->text, datum->size, &offset);
        lines.ranges[lines.count++] = line;
    }
    return lines;
}

static bool same(const Diff *diff, size_t old, size_t new)
{
    GesByteRange a = diff->old.ranges[old];
    GesByteRange b = diff->new.ranges[new];
    return a.size == b.size &&
           memcmp(diff->old.text + a.offset, diff->new.text + b.offset, a.size) == 0;
}

static uint32_t shared_from(const Diff *diff, size_t row, size_t column)
{
    return diff->common && row < diff->rows && column < diff->columns
               ? diff->common[row * diff->columns + column]
               : 0;
}

static void align(Diff *diff, GesArena *arena)
{
    while (diff->start < diff->old.count &&
           diff->start < diff->new.count &&same(diff, diff->start, diff->start))
        diff->start++;
    diff->rows = diff->old.count - diff->start;
    diff->columns = diff->new.count - diff->start;
    while (diff->rows > 0 && diff->columns > 0 &&
           same(diff, diff->start + diff->rows - 1, diff->start + diff->columns - 1)) {
        diff->rows--;
        diff->columns--;
    }
    if (diff->rows * diff->columns <= MAX_CELLS)
        diff->common = GES_ARENA_NEW(arena, uint32_t, diff->rows * diff->columns);
    for (size_t row = diff->rows; diff->common && row-- > 0;) {
        for (size_t column = diff->columns; column-- > 0;) {
            uint32_t below = shared_from(diff, row + 1, column);
            uint32_t beside = shared_from(diff, row, column + 1);
            uint32_t best = below > beside ? below : beside;
            if (same(diff, diff->start + row, diff->start + column))
                best = shared_from(diff, row + 1, column + 1) + 1;
            diff->common[row * diff->columns + column] = best;
        }
    }
}

static void add_edit(Diff *diff, char sign, const Lines *lines, size_t index)
{
    GesByteRange range = lines->ranges[index];
    diff->edits[diff->edit_count++] = (Edit){sign, lines->text + range.offset, range.size};
}

static void list_edits(Diff *diff)
{
    for (size_t i = 0; i < diff->start; i++)
        add_edit(diff, ' ', &diff->old, i);
    for (size_t row = 0, column = 0; row < diff->rows || column < diff->columns;) {
        bool has_old = row < diff->rows;
        bool has_new = column < diff->columns;
        if (has_old && has_new && same(diff, diff->start + row, diff->start + column)) {
            add_edit(diff, ' ', &diff->old, diff->start + row++);
            column++;
        } else if (has_old &&
                   shared_from(diff, row + 1, column) >= shared_from(diff, row, column + 1)) {
            add_edit(diff, '-', &diff->old, diff->start + row++);
        } else {
            add_edit(diff, '+', &diff->new, diff->start + column++);
        }
    }
    for (size_t i = diff->start + diff->rows; i < diff->old.count; i++)
        add_edit(diff, ' ', &diff->old, i);
}

static bool is_near_change(const Diff *diff, size_t index)
{
    for (size_t i = index < CONTEXT ? 0 : index - CONTEXT;
         i <= index + CONTEXT && i < diff->edit_count; i++) {
        if (diff->edits[i].sign != ' ')
            return true;
    }
    return false;
}

static void write_edits(const Diff *diff, const char *indent, GesBuffer *out)
{
    size_t line = 1;
    bool in_hunk = false;
    for (size_t i = 0; i < diff->edit_count; i++) {
        const Edit *edit = &diff->edits[i];
        bool shown = is_near_change(diff, i);
        if (shown && !in_hunk)
            ges_buffer_printf(out, "%s@@ line %zu: - expected, + actual\n", indent, line);
        if (shown) {
            ges_buffer_printf(out, "%s%c", indent, edit->sign);
            ges_explain_text(edit->text, edit->size, out);
            ges_buffer_append_text(out, "\n");
        }
        in_hunk = shown;
        line += edit->sign != '+';
    }
}

void ges_explain_difference(const GesDatum *expected, const GesDatum *actual, const char *indent,
                            GesBuffer *out)
{
    GesArena arena = ges_arena(out->allocator);
    Diff diff = {.old = split(&arena, expected), .new = split(&arena, actual)};
    diff.edits = GES_ARENA_NEW(&arena, Edit, diff.old.count + diff.new.count);
    if (!arena.failed) {
        align(&diff, &arena);
        list_edits(&diff);
        write_edits(&diff, indent, out);
    }
    out->failed = out->failed || arena.failed;
    ges_arena_drop(&arena);
}
