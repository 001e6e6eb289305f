/* Runs a program on a fresh host, and tells what came of it. */
#ifndef GES_TESTS_RUNNER_H
#define GES_TESTS_RUNNER_H

#include "program/draft.h"

typedef struct Transcript {
    char text[256];
} Transcript;

/* Sends Main(), and lists the text of each value that is sent in a Done(value), then "error" or
 * "limit" if the run ended so. The run must leak nothing, and must go the same way when it is
 * paused after every instruction. */
Transcript run_program(const GesProgram *program);
Transcript run_draft(const Draft *draft);

#endif
