/* Results as lines of plain text: the explanation of a failure, and TAP. */
#include "conform/report.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

/* How much of one value is shown. The canonical result has all of it. */
enum { SHOWN_BYTES = 600 };

void ges_explain_text(const char *bytes, size_t size, GesBuffer *out)
{
    for (size_t i = 0; i < size; i++) {
        bool is_control = (unsigned char)bytes[i] < ' ' || bytes[i] == '\x7F';
        ges_buffer_append(out, is_control ? " " : &bytes[i], 1);
    }
}

void ges_explain_capabilities(GesCapabilities capabilities, GesBuffer *out)
{
    const char *separator = "";
    for (unsigned bit = 0; ges_capability_names[bit]; bit++) {
        if (capabilities & (1U << bit)) {
            ges_buffer_printf(out, "%s%s", separator, ges_capability_names[bit]);
            separator = ", ";
        }
    }
    if (capabilities == 0)
        ges_buffer_append_text(out, "none");
}

/* As a suite would spell it on one line. */
static void write_flow(const GesDatum *datum, GesBuffer *out)
{
    bool is_map = datum->kind == GES_DATUM_MAP;
    if (!is_map && datum->kind != GES_DATUM_LIST) {
        GesOutput output = ges_buffer_output(out);
        GesJsonWriter writer = ges_json_writer(&output, GES_JSON_COMPACT);
        ges_json_datum(&writer, datum);
        return;
    }
    ges_buffer_append_text(out, is_map ? "{ " : "[");
    for (size_t i = 0; i < datum->count && out->size <= SHOWN_BYTES; i++) {
        ges_buffer_append_text(out, i > 0 ? ", " : "");
        if (is_map)
            ges_buffer_printf(out, "%s: ", datum->entries[i].key);
        write_flow(datum->entries[i].value, out);
    }
    ges_buffer_append_text(out, is_map ? " }" : "]");
}

static void write_line(const char *indent, const char *label, const GesDatum *datum, GesBuffer *out)
{
    GesBuffer flow = {.allocator = out->allocator};
    if (datum)
        write_flow(datum, &flow);
    else
        ges_buffer_append_text(&flow, "(none)");
    size_t shown =
        flow.size <= SHOWN_BYTES ? flow.size : ges_utf8_valid_size(flow.bytes, SHOWN_BYTES);
    ges_buffer_printf(out, "%s%s", indent, label);
    ges_explain_text(flow.bytes, shown, out);
    ges_buffer_append_text(out, shown < flow.size ? " ...\n" : "\n");
    out->failed = out->failed || flow.failed;
    ges_buffer_drop(&flow);
}

static const GesDatum *child_named(const GesDatum *parent, const char *segment, size_t size)
{
    if (parent->kind == GES_DATUM_LIST)
        return ges_datum_at(parent, strtoul(segment, NULL, 10));
    for (size_t i = 0; i < parent->count; i++) {
        const char *key = parent->entries[i].key;
        if (strncmp(key, segment, size) == 0 && key[size] == '\0')
            return parent->entries[i].value;
    }
    return NULL;
}

void ges_explain_place(const GesCase *test, const GesDatum *mismatch, GesBuffer *out)
{
    const GesDatum *path = ges_datum_get(mismatch, "path");
    ges_explain_text(path->text, path->size, out);
    const char *separator = " (";
    const GesDatum *datum = test->expectation;
    for (const char *rest = path->text; datum && *rest == '/';) {
        size_t size = strcspn(++rest, "/");
        datum = child_named(datum, rest, size);
        rest += size;
        const GesDatum *label = ges_datum_get(datum, ges_datum_get(datum, "key") ? "key" : "name");
        if (label) {
            ges_buffer_append_text(out, separator);
            ges_explain_text(label->text, label->size, out);
            separator = ".";
        }
    }
    ges_buffer_append_text(out, *separator == '.' ? ")" : "");
}

void ges_explain_mismatch(const GesDatum *mismatch, const char *indent, GesBuffer *out)
{
    static const char assembler[] = "/assembler/";
    const GesDatum *expected = ges_datum_get(mismatch, "expected");
    const GesDatum *actual = ges_datum_get(mismatch, "actual");
    if (expected && actual &&
        strncmp(ges_datum_get_text(mismatch, "path"), assembler, strlen(assembler)) == 0) {
        ges_explain_difference(expected, actual, indent, out);
        return;
    }
    write_line(indent, "expected: ", expected, out);
    write_line(indent, "actual:   ", actual, out);
}

void ges_explain_circumstances(const GesCaseResult *result, const char *indent, GesBuffer *out)
{
    enum { SHOWN_EVENTS = 10 };
    if (result->details) {
        ges_buffer_append_text(out, indent);
        ges_explain_text(result->details->text, result->details->size, out);
        ges_buffer_append_text(out, "\n");
    }
    if (result->missing) {
        ges_buffer_printf(out, "%smissing: ", indent);
        ges_explain_capabilities(result->missing, out);
        ges_buffer_append_text(out, "\n");
    }
    for (size_t i = 0; i < ges_datum_count(result->diagnostics) && i < SHOWN_EVENTS; i++)
        write_line(indent, "diagnostic: ", ges_datum_at(result->diagnostics, i), out);
    for (size_t i = 0; i < ges_datum_count(result->runtime_limits) && i < SHOWN_EVENTS; i++)
        write_line(indent, "limit: ", ges_datum_at(result->runtime_limits, i), out);
}

void ges_explain_result(const GesCaseResult *result, const char *indent, GesBuffer *out)
{
    ges_buffer_printf(out, "%s%s\n", indent, ges_outcome_codes[result->outcome]);
    for (size_t i = 0; i < ges_datum_count(result->mismatches); i++) {
        const GesDatum *mismatch = ges_datum_at(result->mismatches, i);
        ges_buffer_printf(out, "%sat ", indent);
        ges_explain_place(result->test, mismatch, out);
        ges_buffer_append_text(out, "\n");
        ges_explain_mismatch(mismatch, indent, out);
    }
    ges_explain_circumstances(result, indent, out);
}

void ges_report_tap(const GesRunReport *report, GesBuffer *out)
{
    ges_buffer_printf(out, "TAP version 13\n1..%zu\n", report->result_count);
    for (size_t i = 0; i < report->result_count; i++) {
        const GesCaseResult *result = &report->results[i];
        GesVerdict verdict = ges_outcome_verdict(result->outcome);
        bool ok = verdict == GES_VERDICT_PASSED || verdict == GES_VERDICT_SKIPPED;
        ges_buffer_printf(out, "%s %zu - %s", ok ? "ok" : "not ok", i + 1, result->test->full_id);
        if (verdict == GES_VERDICT_SKIPPED) {
            ges_buffer_append_text(out, " # SKIP missing: ");
            ges_explain_capabilities(result->missing, out);
        }
        ges_buffer_append_text(out, "\n");
        if (!ok) {
            ges_buffer_printf(out, "# %s\n", ges_verdict_names[verdict]);
            ges_explain_result(result, "# ", out);
        }
    }
}
