/* Lines, places and refusals for the suite parser. */
#include "conform/reading.h"

#include "support/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool ges_reading_refuse(GesReading *reading, GesByteRange range, const char *code,
                        const char *format, ...)
{
    GesSuiteError *error = reading->error;
    if (error->code)
        return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* A long name that was cut short may end in part of a character. */
    error->message[ges_utf8_valid_size(error->message, strlen(error->message))] = '\0';
    error->code = code;
    error->range = range;
    return false;
}

bool ges_reading_within(GesReading *reading, GesByteRange range, size_t count, size_t limit,
                        const char *things)
{
    return count <= limit ||
           ges_reading_refuse(reading, range, GES_CODE_LIMIT, "more than %zu %s", limit, things);
}

bool ges_reading_count_values(GesReading *reading, GesByteRange range, size_t count)
{
    reading->node_count += count;
    return ges_reading_within(reading, range, reading->node_count, reading->limits->yaml_nodes,
                              "values in one suite");
}

bool ges_reading_unique_ids(GesReading *reading, const GesDatum *ids, const char *thing)
{
    size_t index = ges_datum_repeated_key(reading->arena, ids->entries, ids->count);
    return index == ids->count ||
           ges_reading_refuse(reading, ids->entries[index].value->range, GES_CODE_DUPLICATE_ID,
                              "an earlier %s has the ID '%s'", thing, ids->entries[index].key);
}

char *ges_reading_format(GesReading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = GES_ARENA_NEW(reading->arena, char, size);
    if (text) {
        va_start(arguments, format);
        (void)vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

GesByteRange ges_text_line(const char *text, size_t size, size_t *offset)
{
    size_t end = *offset;
    while (end < size && text[end] != '\n' && text[end] != '\r')
        end++;
    GesByteRange line = {*offset, end - *offset};
    if (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n')
        end++;
    *offset = end < size ? end + 1 : size;
    return line;
}

/* The number of the line that holds `offset`, and that line. */
static uint32_t find_line(const char *text, size_t size, size_t offset, GesByteRange *line)
{
    size_t next = 0;
    for (uint32_t number = 1;; number++) {
        *line = ges_text_line(text, size, &next);
        if (offset < next || next == line->offset + line->size)
            return number;
    }
}

static uint32_t column_of(const char *text, GesByteRange line, size_t offset)
{
    return (uint32_t)ges_utf8_count(text + line.offset, offset - line.offset) + 1;
}

GesLocation ges_text_locate(const char *text, size_t size, GesByteRange range)
{
    GesByteRange first;
    GesByteRange last;
    size_t end = range.offset + range.size;
    GesLocation location = {.line = find_line(text, size, range.offset, &first),
                            .end_line = find_line(text, size, end, &last)};
    location.column = column_of(text, first, range.offset);
    location.end_column = column_of(text, last, end);
    location.line_text = text + first.offset;
    location.line_size = ges_utf8_valid_size(location.line_text, first.size);
    return location;
}

GesDatum *ges_text_with_lf(GesArena *arena, const char *bytes, size_t size)
{
    GesDatum *datum = ges_datum_new(arena, GES_DATUM_TEXT);
    char *text = GES_ARENA_NEW(arena, char, size + 1);
    if (!datum || !text)
        return NULL;
    for (size_t offset = 0; offset < size;) {
        GesByteRange line = ges_text_line(bytes, size, &offset);
        memcpy(text + datum->size, bytes + line.offset, line.size);
        datum->size += line.size;
        if (offset > line.offset + line.size)
            text[datum->size++] = '\n';
    }
    datum->text = text;
    return datum;
}

int ges_word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], word) == 0)
            return i;
    }
    return -1;
}
