/* Renders diagnostics: as text with the source line and a caret, or as one JSON object a line. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

#include "common/input.h"
#include "common/tool.h"
#include "json/writer.h"

/* A long line is shown from this many characters before the place to this many after. */
enum { EXCERPT_REACH = 100, LAST_SHOWN_COLUMN = 10000, TAB_WIDTH = 4, MESSAGE_SIZE = 2048 };

static const char severity_names[][8] = {"error", "warning", "note"};

typedef struct Palette {
    const char *place, *severity, *caret, *plain;
} Palette;

bool ges_wants_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && isatty(fileno(stream));
}

static Palette palette_for(GesSeverity severity)
{
    static const char colours[][8] = {"\033[1;31m", "\033[1;35m", "\033[1;36m"};
    return ges_wants_colour(stderr)
               ? (Palette){"\033[1m", colours[severity], "\033[1;32m", "\033[0m"}
               : (Palette){"", "", "", ""};
}

/* Two sources may record one name, and then their order tells them apart. */
static const char *typed_path(const GesTool *tool, const GesLocation *place)
{
    const char *path = place->source_name;
    if (!path)
        return tool->subject;
    for (const GesInput *input = tool->inputs; input; input = input->previous) {
        if (input->form != GES_FORM_SOURCE || strcmp(input->name, place->source_name) != 0)
            continue;
        path = input->path;
        if (input->source_id == place->source_id)
            break;
    }
    return path;
}

/* One character as it is safe to show: no control code reaches the terminal. */
typedef struct Glyph {
    const char *bytes;
    size_t size;
    size_t source_size;
    size_t width;
} Glyph;

static Glyph glyph_at(const char *text, size_t size)
{
    utf8proc_int32_t scalar = 0;
    const utf8proc_ssize_t taken =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)size, &scalar);
    if (*text == '\t')
        return (Glyph){"    ", TAB_WIDTH, 1, TAB_WIDTH};
    if (taken < 0 || utf8proc_category(scalar) == UTF8PROC_CATEGORY_CC)
        return (Glyph){"\xEF\xBF\xBD", 3, taken < 0 ? 1 : (size_t)taken, 1};
    return (Glyph){text, (size_t)taken, (size_t)taken, (size_t)utf8proc_charwidth(scalar)};
}

static void append_safely(GesBuffer *text, const char *bytes)
{
    for (size_t at = 0, size = strlen(bytes); at < size;) {
        const Glyph glyph = glyph_at(bytes + at, size - at);
        ges_buffer_append(text, glyph.bytes, glyph.size);
        at += glyph.source_size;
    }
}

static void append_excerpt(GesBuffer *text, const GesLocation *place, const Palette *palette)
{
    const size_t start = place->column;
    const size_t end = place->end_line > place->line ? SIZE_MAX : place->end_column;
    const bool cut = start > EXCERPT_REACH + 1;
    size_t before = cut ? 3 : 0, marked = 0, at = 0;
    const size_t margin = text->size;
    ges_buffer_printf(text, "%5u", place->line);
    const int gutter = (int)(text->size - margin);
    ges_buffer_append_text(text, cut ? " | ..." : " | ");
    for (size_t column = 1; at < place->line_size && column <= start + EXCERPT_REACH; column++) {
        const Glyph glyph = glyph_at(place->line_text + at, place->line_size - at);
        at += glyph.source_size;
        if (column + EXCERPT_REACH < start)
            continue;
        ges_buffer_append(text, glyph.bytes, glyph.size);
        before += column < start ? glyph.width : 0;
        marked += column >= start && column < end ? glyph.width : 0;
    }
    ges_buffer_printf(text, "%s\n%*s | %*s%s^", at < place->line_size ? "..." : "", gutter, "",
                      (int)before, "", palette->caret);
    for (; marked > 1; marked--)
        ges_buffer_append_text(text, "~");
    ges_buffer_printf(text, "%s\n", palette->plain);
}

static void render_text(GesBuffer *text, const GesTool *tool, GesSeverity severity,
                        const GesDiagnostic *diagnostic)
{
    const Palette palette = palette_for(severity);
    const GesLocation *place = &diagnostic->location;
    const char *path = typed_path(tool, place);
    ges_buffer_append_text(text, palette.place);
    append_safely(text, path ? path : tool->name);
    if (place->line)
        ges_buffer_printf(text, ":%u", place->line);
    if (place->line && place->column)
        ges_buffer_printf(text, ":%u", place->column);
    ges_buffer_printf(text, ":%s %s%s:%s ", palette.plain, palette.severity,
                      severity_names[severity], palette.plain);
    append_safely(text, diagnostic->message);
    if (diagnostic->code)
        ges_buffer_printf(text, " [%s]", diagnostic->code);
    ges_buffer_append_text(text, "\n");
    /* Finding the place takes a walk along the line, and one line can have thousands of reports. */
    if (place->line_text && place->column && place->column <= LAST_SHOWN_COLUMN)
        append_excerpt(text, place, &palette);
}

static void optional_text(GesJsonWriter *writer, const char *key, const char *text)
{
    if (text)
        ges_json_text_member(writer, key, text);
}

static void optional_number(GesJsonWriter *writer, const char *key, int64_t number, int64_t least)
{
    if (number >= least)
        ges_json_integer_member(writer, key, number);
}

static void render_json(GesBuffer *text, const GesTool *tool, GesSeverity severity,
                        const GesDiagnostic *diagnostic)
{
    static const char *const phases[] = {NULL,     "parse", "validate", "compile",
                                         "decode", "link",  "runtime"};
    const GesLocation *place = &diagnostic->location;
    const GesOutput output = ges_buffer_output(text);
    GesJsonWriter writer = ges_json_writer(&output, GES_JSON_COMPACT);
    ges_json_begin_object(&writer);
    ges_json_text_member(&writer, "severity", severity_names[severity]);
    optional_text(&writer, "phase", phases[diagnostic->phase]);
    optional_text(&writer, "code", diagnostic->code);
    ges_json_text_member(&writer, "message", diagnostic->message);
    optional_text(&writer, "file", typed_path(tool, place));
    optional_number(&writer, "line", place->line, 1);
    optional_number(&writer, "column", place->column, 1);
    optional_number(&writer, "endLine", place->end_line, 1);
    optional_number(&writer, "endColumn", place->end_column, 1);
    optional_text(&writer, "symbol", diagnostic->symbol);
    optional_text(&writer, "program", diagnostic->program_name);
    optional_text(&writer, "handler", diagnostic->handler_name);
    if (diagnostic->format_error) {
        optional_number(&writer, "byteOffset", diagnostic->format_place.byte_offset, 0);
        optional_number(&writer, "sectionType", diagnostic->format_place.section_type, 0);
        optional_number(&writer, "entryIndex", diagnostic->format_place.entry_index, 0);
    }
    ges_json_end_object(&writer);
    ges_json_end_line(&writer);
}

void ges_tool_report(GesTool *tool, GesSeverity severity, const GesDiagnostic *diagnostic)
{
    if (severity == GES_SEVERITY_ERROR && tool->status == GES_EXIT_SUCCESS)
        tool->status = GES_EXIT_FAILURE;
    GesBuffer text = {0};
    (tool->json ? render_json : render_text)(&text, tool, severity, diagnostic);
    /* What was printed earlier comes first, and one write keeps parallel jobs' lines whole. */
    (void)fflush(stdout);
    if (text.failed)
        (void)fprintf(stderr, "%s: error: out of memory [tool.outOfMemory]\n", tool->name);
    else
        (void)fwrite(text.bytes, 1, text.size, stderr);
    ges_buffer_drop(&text);
}

__attribute__((format(printf, 4, 0))) static void report_formatted(GesTool *tool, const char *path,
                                                                   const char *code,
                                                                   const char *format,
                                                                   va_list arguments)
{
    char message[MESSAGE_SIZE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    const char *subject = tool->subject;
    tool->subject = path;
    ges_tool_report(tool, GES_SEVERITY_ERROR, &(GesDiagnostic){.code = code, .message = message});
    tool->subject = subject;
}

bool ges_tool_error(GesTool *tool, const char *path, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(tool, path, code, format, arguments);
    va_end(arguments);
    return false;
}

bool ges_tool_usage_error(GesTool *tool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_formatted(tool, NULL, "tool.usage", format, arguments);
    va_end(arguments);
    if (!tool->json)
        (void)fprintf(stderr, "Try '%s --help'.\n", tool->name);
    tool->status = GES_EXIT_USAGE;
    return false;
}

bool ges_tool_check(GesTool *tool, GesStatus status)
{
    if (status == GES_OK)
        return true;
    if (status != GES_FAILED)
        return ges_tool_error(tool, tool->subject,
                              status == GES_NO_MEMORY ? "tool.outOfMemory" : "tool.invalidCall",
                              "%s", ges_status_text(status));
    if (tool->status == GES_EXIT_SUCCESS)
        tool->status = GES_EXIT_FAILURE;
    return false;
}
