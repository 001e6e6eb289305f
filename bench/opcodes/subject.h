/* One pair of the opcode study, compiled, and the measuring of either of its sides. */
#ifndef GES_BENCH_SUBJECT_H
#define GES_BENCH_SUBJECT_H

#include <ges/ges.h>

#include "common/tool.h"

/* What one run of some calls took, from the first call to the last. The time is processor time. */
typedef struct GesSample {
    double nanoseconds;
    int64_t allocations;
    int64_t instructions; /* of the whole run, so compare two runs */
    GesValue result;      /* of the last call; the caller releases it */
} GesSample;

typedef struct GesRoutineSize {
    uint32_t instructions, registers;
} GesRoutineSize;

/* Compiles FOLDER/NAME.ges with FOLDER/harness.ges. NULL after an error. */
GesProgram *ges_subject_compile(GesTool *tool, const char *folder, const char *name);

/* Calls the function `side`, which is "opcode" or "loop", `calls` times in a new host. */
bool ges_subject_run(GesTool *tool, const GesProgram *program, const char *side, GesValue items,
                     int64_t calls, GesSample *sample);

GesRoutineSize ges_subject_size(const GesProgram *program, const char *side);

#endif
