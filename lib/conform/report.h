/* The forms in which a run is written. Each appends to a buffer, which notes a lack of memory. */
#ifndef GES_CONFORM_REPORT_H
#define GES_CONFORM_REPORT_H

#include "conform/runner.h"
#include "json/writer.h"

/* ---- For machines, in report_json.c ---- */

/* ConformanceResults.json. */
void ges_report_json(const GesRunReport *report, GesBuffer *out);
/* The cross-language result. False, with nothing written, unless the report has exactly one
 * result for each case of the suites, and agrees with them about what the case is. */
bool ges_report_compact(const GesRunReport *report, const GesSuite *const *suites, size_t count,
                        GesBuffer *out);
/* How each performance case was measured. */
void ges_report_evidence(const GesRunReport *report, GesBuffer *out);

void ges_json_datum(GesJsonWriter *writer, const GesDatum *datum);
void ges_json_case_result(GesJsonWriter *writer, const GesCaseResult *result);

/* ---- For people, in report_page.c and report_text.c ---- */

void ges_report_markdown(const GesRunReport *report, GesBuffer *out);
void ges_report_html(const GesRunReport *report, GesBuffer *out);
void ges_report_tap(const GesRunReport *report, GesBuffer *out);

/* The names of the capabilities, joined by commas. */
void ges_explain_capabilities(GesCapabilities capabilities, GesBuffer *out);
/* One line without its end: the path of a mismatch, and the argument or key that is there. */
void ges_explain_place(const GesCase *test, const GesDatum *mismatch, GesBuffer *out);
/* Each of these writes whole lines that start with `indent`, and no control character. */
/* What was expected and what was found; for GESA, the lines that differ. */
void ges_explain_mismatch(const GesDatum *mismatch, const char *indent, GesBuffer *out);
/* A result's details, missing capabilities and diagnostics. */
void ges_explain_circumstances(const GesCaseResult *result, const char *indent, GesBuffer *out);
/* All of the above for one result. */
void ges_explain_result(const GesCaseResult *result, const char *indent, GesBuffer *out);
/* The bytes with each control character turned into a space. */
void ges_explain_text(const char *bytes, size_t size, GesBuffer *out);

/* In diff.c: the lines that turn one text into the other, with their context. */
void ges_explain_difference(const GesDatum *expected, const GesDatum *actual, const char *indent,
                            GesBuffer *out);

/* ---- For approval, in received.c ---- */

/* The suite with the report's measurements as its references, and its actual GESA. Returns NULL,
 * or with nothing written a `conformance.received.*` code. `*changes` counts what was replaced. */
const char *ges_report_received(const GesRunReport *report, const GesSuite *suite, GesBuffer *out,
                                size_t *changes);

#endif
