/* Takes in a source's text: checks its size and encoding, and finds lines and columns in it. */
#include <string.h>

#include "support/names.h"
#include "syntax/syntax.h"

enum { STRIDE = 64 }; /* bytes from one entry of `scalars_before` to the next */

static bool ends_line(const GesDocument *document, uint32_t at)
{
    const char *text = document->text;
    return text[at] == '\n' ||
           (text[at] == '\r' && (at + 1 == document->size || text[at + 1] != '\n'));
}

static bool index_lines(GesArena *arena, GesDocument *document)
{
    uint32_t *scalars = GES_ARENA_NEW(arena, uint32_t, document->size / STRIDE + 1);
    uint32_t *starts = GES_ARENA_NEW(arena, uint32_t, 1);
    size_t capacity = 1;
    uint32_t count = 1;
    for (uint32_t at = 0; starts && at < document->size; at++) {
        if ((uint8_t)document->text[at] > '\r' || !ends_line(document, at))
            continue;
        starts = ges_arena_grow(arena, starts, &capacity, count + 1, sizeof *starts);
        if (starts)
            starts[count++] = at + 1;
    }
    if (!scalars || !starts)
        return false;
    for (size_t i = 0; i < document->size / STRIDE; i++)
        scalars[i + 1] = scalars[i] + (uint32_t)ges_utf8_count(document->text + i * STRIDE, STRIDE);
    document->scalars_before = scalars;
    document->line_starts = starts;
    document->line_count = count;
    return true;
}

static uint32_t scalars_before(const GesDocument *document, uint32_t offset)
{
    const uint32_t rest = offset % STRIDE;
    return document->scalars_before[offset / STRIDE] +
           (uint32_t)ges_utf8_count(document->text + offset - rest, rest);
}

static uint32_t find_line(const GesDocument *document, uint32_t offset, uint32_t *column)
{
    uint32_t low = 0;
    for (uint32_t high = document->line_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(document->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    *column =
        scalars_before(document, offset) - scalars_before(document, document->line_starts[low]) + 1;
    return low + 1;
}

GesLocation ges_locate(const GesDocument *document, uint32_t start, uint32_t end)
{
    GesLocation location = {.source_name = document->name, .source_id = document->id};
    if (document->line_count == 0)
        return location;
    location.line = find_line(document, start, &location.column);
    location.end_line = find_line(document, end, &location.end_column);

    const uint32_t first = document->line_starts[location.line - 1];
    uint32_t last = location.line < document->line_count ? document->line_starts[location.line]
                                                         : document->size;
    while (last > first && (document->text[last - 1] == '\n' || document->text[last - 1] == '\r'))
        last--;
    location.line_text = document->text + first;
    location.line_size = last - first;
    return location;
}

/* Points at the end of what the document has accepted of its text. */
__attribute__((format(printf, 4, 5))) static GesDocument *
refuse(GesSyntax *syntax, const GesDocument *document, GesProblemCode code, const char *format, ...)
{
    const GesProblem problem = {
        .code = code, .document = document, .start = document->size, .end = document->size};
    va_list arguments;
    va_start(arguments, format);
    ges_add_problem(syntax, problem, format, arguments);
    va_end(arguments);
    return NULL;
}

/* Source starts with ASCII, which a wide encoding pads with zero bytes. */
static const char *wide_encoding(const char *text, size_t size)
{
    if (size >= 4 && (memcmp(text, "\xFF\xFE\0\0", 4) == 0 || memcmp(text, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return "UTF-16";
    if (size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3])
        return "UTF-16";
    return NULL;
}

static GesDocument *accept_text(GesSyntax *syntax, GesDocument *document, size_t size)
{
    if (size > GES_MAX_SOURCE_BYTES - syntax->source_bytes)
        return refuse(syntax, document, PROBLEM_SOURCE_SIZE,
                      "the sources of one program may hold at most %d MiB",
                      GES_MAX_SOURCE_BYTES >> 20);
    syntax->source_bytes += size;

    const char *wide = wide_encoding(document->text, size);
    document->size = wide ? 0 : (uint32_t)ges_utf8_valid_size(document->text, size);
    if (!index_lines(&syntax->arena, document))
        return NULL;
    if (wide)
        return refuse(syntax, document, PROBLEM_SYNTAX, "this file is %s; save it as UTF-8", wide);
    if (document->size < size)
        return refuse(syntax, document, PROBLEM_SYNTAX,
                      "byte 0x%02X is not valid UTF-8; the file may be Latin-1 or Windows-1252, so "
                      "save it as UTF-8",
                      (uint8_t)document->text[document->size]);
    return document;
}

/* A name is only a label, so a byte of it that is not UTF-8 is replaced and not refused. */
static const char *copy_name(GesArena *arena, const char *name)
{
    if (!name || !name[0])
        return "<source>";
    const size_t size = strlen(name);
    char *copy = ges_arena_text(arena, name, size);
    for (size_t at = 0; copy && (at += ges_utf8_valid_size(copy + at, size - at)) < size;)
        copy[at] = '?';
    return copy;
}

GesDocument *ges_add_document(GesSyntax *syntax, const GesSource *source)
{
    GesDocument *document = GES_ARENA_NEW(&syntax->arena, GesDocument, 1);
    if (!document)
        return NULL;
    const size_t mark = source->size >= 3 && memcmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    document->name = copy_name(&syntax->arena, source->name);
    document->text = source->size ? source->text + mark : "";
    document->id = syntax->document_count++;
    *(syntax->last_document ? &syntax->last_document->next : &syntax->documents) = document;
    syntax->last_document = document;
    return accept_text(syntax, document, source->size - mark);
}
