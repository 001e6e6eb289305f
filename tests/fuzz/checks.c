/* What the fuzz targets share: what must hold of any program. */
#include "fuzz/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/seal.h"
#include "vm/rig.h"

void require(bool holds, const char *claim)
{
    if (!holds) {
        (void)fprintf(stderr, "It is not so that %s.\n", claim);
        abort();
    }
}

static void read_diagnostic(void *user, const GesDiagnostic *diagnostic)
{
    (void)user;
    const GesLocation *place = &diagnostic->location;
    require(strlen(diagnostic->code) && strlen(diagnostic->message),
            "a diagnostic has a code and a message");
    require(!place->line_text || !memchr(place->line_text, '\n', place->line_size),
            "a diagnostic shows one line");
}

const GesReporter careful_reporter = {read_diagnostic, NULL};

static void check_encoding(const GesProgram *program)
{
    GesBuffer first = {0};
    GesBuffer second = {0};
    GesProgram *again = NULL;
    require(!ges_program_append(program, &first) &&
                !ges_program_read(first.bytes, first.size, NULL, NULL, &again) &&
                !ges_program_append(again, &second) && first.size == second.size &&
                memcmp(first.bytes, second.bytes, first.size) == 0,
            "a program's encoding is read back as the same program");
    ges_program_release(again);
    ges_buffer_drop(&first);
    ges_buffer_drop(&second);
}

void check_program(const GesProgram *program, GesValue input)
{
    check_encoding(program);
    int64_t limits[GES_LIMIT_COUNT];
    rig_limits(limits);
    limits[GES_MAX_EXECUTION_STEPS] = 1000;
    Transcript plain = {0};
    Transcript quick = {0};
    Conditions conditions = {.limits = limits, .budget = 61, .input = input};
    conditions.watches_emits = ges_program_data(program)->code_count % 2;
    rig_run(program, &conditions, &quick);
    conditions.instrumented = true;
    rig_run(program, &conditions, &plain);
    require(plain.cut || quick.cut || rig_agree("frames", &plain.frames, &quick.frames),
            "optimizing changes nothing");
    rig_drop(&plain);
    rig_drop(&quick);
}
