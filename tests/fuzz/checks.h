/* What the fuzz targets share: the entry point, and what must hold of any program. */
#ifndef GES_TESTS_FUZZ_CHECKS_H
#define GES_TESTS_FUZZ_CHECKS_H

#include <ges/program.h>
#include <ges/value.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Ends the run with a finding unless `holds`. */
void require(bool holds, const char *claim);

/* Reads all of each diagnostic, so that the sanitizers check it. */
extern const GesReporter careful_reporter;

/* The program is written and read back, and runs the same optimized, in short frames, as it
 * does unoptimized. `input` is the first argument of each handler, unless it is nothing. */
void check_program(const GesProgram *program, GesValue input);

#endif
