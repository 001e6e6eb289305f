/* Fuzzes the compiler, and then loads and runs what it accepts. */
#include <string.h>

#include "fuzz/checks.h"
#include "vm/rig.h"

static void refused(void *user, const GesDiagnostic *diagnostic)
{
    *(bool *)user = true;
    careful_reporter.report(NULL, diagnostic);
    require(diagnostic->phase != GES_PHASE_DECODE, "the compiler makes only valid programs");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    GesProgram *program = NULL;
    bool reported = false;
    const GesStatus status =
        rig_compile((const char *)bytes, size, NULL, &(GesReporter){refused, &reported}, &program);
    require(status == (reported ? GES_FAILED : GES_OK), "source is refused with a diagnostic");
    if (program)
        check_program(program, ges_nothing());
    ges_program_release(program);
    return 0;
}
