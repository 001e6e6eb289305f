/* The report for people, as Markdown or as HTML.
 *
 * Its text is always written as Markdown. For HTML, cmark renders that text and each case's
 * prose, and the tables, which cmark does not have, are written here.
 */
#include "conform/report.h"
#include "support/memory.h"

#include <cmark.h>
#include <stdlib.h>
#include <string.h>

typedef struct Page {
    const GesRunReport *report;
    bool html;
    GesBuffer *out;
    GesBuffer *text; /* `out` itself, or Markdown that is still to be rendered into it */
} Page;

/* ---- Markup ---- */

static void write_escaped(const char *text, GesBuffer *out)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<>&|#!~$", *text))
            ges_buffer_append_text(out, "\\");
        ges_explain_text(text, 1, out);
    }
}

static void write_html_escaped(const char *text, GesBuffer *out)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            ges_buffer_printf(out, "&#%d;", *text);
        else
            ges_explain_text(text, 1, out);
    }
}

/* HTML in a suite's prose is shown as code. cmark would leave it out. */
static void disarm_html(cmark_node *document)
{
    cmark_iter *iterator = cmark_iter_new(document);
    while (cmark_iter_next(iterator) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(iterator);
        cmark_node_type type = cmark_node_get_type(node);
        if (type != CMARK_NODE_HTML_BLOCK && type != CMARK_NODE_HTML_INLINE)
            continue;
        cmark_node *code =
            cmark_node_new(type == CMARK_NODE_HTML_BLOCK ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_CODE);
        cmark_node_set_literal(code, cmark_node_get_literal(node));
        cmark_node_replace(node, code);
        cmark_node_free(node);
    }
    cmark_iter_free(iterator);
}

static void render(const char *markdown, size_t size, GesBuffer *out)
{
    if (size == 0)
        return;
    cmark_node *document = cmark_parse_document(markdown, size, CMARK_OPT_VALIDATE_UTF8);
    disarm_html(document);
    char *html = cmark_render_html(document, CMARK_OPT_DEFAULT);
    ges_buffer_append_text(out, html);
    free(html);
    cmark_node_free(document);
}

static void flush_text(Page *page)
{
    render(page->text->bytes, page->text->size, page->out);
    page->out->failed = page->out->failed || page->text->failed;
    page->text->size = 0;
}

/* In HTML, a row about a case has the class of its verdict and ends with its prose. */
static void write_row(Page *page, const char *const *cells, size_t count, const char *tag,
                      const GesCaseResult *about)
{
    GesBuffer *out = page->out;
    if (!page->html) {
        for (size_t i = 0; i < count; i++) {
            ges_buffer_append_text(out, "| ");
            write_escaped(cells[i], out);
            ges_buffer_append_text(out, " ");
        }
        ges_buffer_append_text(out, "|\n");
        return;
    }
    if (about)
        ges_buffer_printf(out, "<tr class=\"%s\">",
                          ges_verdict_names[ges_outcome_verdict(about->outcome)]);
    else
        ges_buffer_append_text(out, "<tr>");
    for (size_t i = 0; i < count; i++) {
        ges_buffer_printf(out, "<%s>", tag);
        write_html_escaped(cells[i], out);
        if (about && i + 1 == count)
            render(about->test->suite->text + about->test->prose_range.offset,
                   about->test->prose_range.size, out);
        ges_buffer_printf(out, "</%s>", tag);
    }
    ges_buffer_append_text(out, "</tr>\n");
}

static void begin_table(Page *page, const char *const *headings, size_t count)
{
    if (page->html) {
        flush_text(page);
        ges_buffer_append_text(page->out, "<table>\n");
    }
    write_row(page, headings, count, "th", NULL);
    for (size_t i = 0; !page->html && i < count; i++)
        ges_buffer_append_text(page->out, i + 1 < count ? "| --- " : "| --- |\n");
}

static void end_table(Page *page)
{
    ges_buffer_append_text(page->out, page->html ? "</table>\n" : "");
}

/* ---- Sections ---- */

static void write_fact(Page *page, const char *label, const char *first, const char *second)
{
    ges_buffer_printf(page->text, "- %s: ", label);
    write_escaped(first ? first : "none", page->text);
    ges_buffer_append_text(page->text, second ? " " : "");
    write_escaped(second ? second : "", page->text);
    ges_buffer_append_text(page->text, "\n");
}

static void write_summary(Page *page)
{
    const GesRunReport *report = page->report;
    const GesEnvironment *environment = &report->environment;
    ges_buffer_append_text(page->text, "# Conformance report\n\n");
    write_fact(page, "Runner", environment->runner_id, environment->runner_version);
    write_fact(page, "Implementation", environment->implementation_id,
               environment->implementation_version);
    write_fact(page, "Performance profile", environment->profile, NULL);
    ges_buffer_printf(
        page->text,
        "\n## Summary\n\n- Status: **%s**\n- Total: %zu\n- Passed: %zu\n- Failed: %zu\n"
        "- Skipped: %zu\n- Error: %zu\n\n## Capabilities\n\n- Advertised: ",
        ges_verdict_names[report->verdict], report->result_count,
        report->counts[GES_VERDICT_PASSED], report->counts[GES_VERDICT_FAILED],
        report->counts[GES_VERDICT_SKIPPED], report->counts[GES_VERDICT_ERROR]);
    ges_explain_capabilities(environment->capabilities, page->text);
    ges_buffer_append_text(page->text, "\n- Missing: ");
    ges_explain_capabilities(GES_CAN_ALL & ~environment->capabilities, page->text);
    ges_buffer_append_text(page->text, "\n");
}

static void write_cases(Page *page)
{
    static const char *const headings[] = {"Case", "Status", "Code", "Title"};
    ges_buffer_append_text(page->text, "\n## Cases\n\n");
    begin_table(page, headings, GES_COUNT_OF(headings));
    for (size_t i = 0; i < page->report->result_count; i++) {
        const GesCaseResult *result = &page->report->results[i];
        const char *const cells[] = {result->test->full_id,
                                     ges_verdict_names[ges_outcome_verdict(result->outcome)],
                                     ges_outcome_codes[result->outcome], result->test->title};
        write_row(page, cells, GES_COUNT_OF(cells), "td", result);
    }
    end_table(page);
}

static void write_problems(Page *page, GesVerdict verdict, const char *heading)
{
    if (page->report->counts[verdict] > 0)
        ges_buffer_printf(page->text, "\n## %s\n", heading);
    for (size_t i = 0; i < page->report->result_count; i++) {
        const GesCaseResult *result = &page->report->results[i];
        if (ges_outcome_verdict(result->outcome) == verdict) {
            ges_buffer_printf(page->text, "\n### %s\n\n", result->test->full_id);
            ges_explain_result(result, "    ", page->text);
        }
    }
}

static void write_performance(Page *page)
{
    static const char *const headings[] = {"Case",    "Metric", "Measured", "Reference",
                                           "Allowed", "Unit",   "Passed"};
    static const char *const keys[] = {"measured", "reference", "allowed", "unit", "passed"};
    bool begun = false;
    for (size_t i = 0; i < page->report->result_count; i++) {
        const GesCaseResult *result = &page->report->results[i];
        const GesDatum *metrics = ges_datum_get(result->performance, "metrics");
        for (size_t k = 0; k < ges_datum_count(metrics); k++) {
            if (!begun) {
                ges_buffer_append_text(page->text, "\n## Performance\n\n");
                begin_table(page, headings, GES_COUNT_OF(headings));
            }
            begun = true;
            const char *cells[GES_COUNT_OF(headings)] = {result->test->full_id,
                                                         metrics->entries[k].key};
            for (size_t key = 0; key < GES_COUNT_OF(keys); key++)
                cells[2 + key] = ges_datum_get_text(ges_datum_at(metrics, k), keys[key]);
            write_row(page, cells, GES_COUNT_OF(cells), "td", NULL);
        }
    }
    if (begun)
        end_table(page);
}

static void write_page(Page *page)
{
    write_summary(page);
    write_cases(page);
    write_problems(page, GES_VERDICT_FAILED, "Failures");
    write_problems(page, GES_VERDICT_ERROR, "Errors");
    write_performance(page);
}

void ges_report_markdown(const GesRunReport *report, GesBuffer *out)
{
    write_page(&(Page){report, false, out, out});
}

void ges_report_html(const GesRunReport *report, GesBuffer *out)
{
    ges_buffer_append_text(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'\">\n"
        "<title>Conformance report</title>\n<style>\n"
        "body { font: 15px/1.4 sans-serif; max-width: 80em; margin: 2em auto; padding: 0 1em }\n"
        "table { border-collapse: collapse }\n"
        "th, td { border-bottom: 1px solid #ddd; padding: .3em .6em; text-align: left; "
        "vertical-align: top }\n"
        "td p { margin: .2em 0; color: #555; font-size: 90% }\n"
        "pre { background: #f5f5f5; padding: .6em; overflow-x: auto }\n"
        ".failed, .error { background: #fde8e8 }\n.skipped { background: #fdf6dd }\n"
        "</style>\n</head>\n<body>\n");
    GesBuffer text = {.allocator = out->allocator};
    Page page = {report, true, out, &text};
    write_page(&page);
    flush_text(&page);
    ges_buffer_drop(&text);
    ges_buffer_append_text(out, "</body>\n</html>\n");
}
