/* Fuzzes the parser of conformance suites. */
#include "conform/suite.h"

#include "fuzz/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const GesSuiteLimits limits = ges_suite_default_limits();
    GesSuiteError error;
    GesSuite *suite = NULL;
    if (ges_suite_parse(NULL, (const char *)bytes, size, &limits, &error, &suite) == GES_FAILED)
        careful_reporter.report(NULL, &(GesDiagnostic){.code = error.code,
                                                       .message = error.message,
                                                       .location = error.location});
    if (suite)
        ges_suite_release(suite);
    return 0;
}
