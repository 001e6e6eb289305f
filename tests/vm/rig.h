/* A small game to run programs in, which writes down everything that a game could observe.
 *
 * It provides the type :Unit(hp, name), and these extensions: :test.same gives
 * back its argument, :test.note also writes it down, :test.risk fails on a
 * negative number, and :test.draw draws from the host's random stream.
 */
#ifndef GES_TESTS_VM_RIG_H
#define GES_TESTS_VM_RIG_H

#include <ges/compiler.h>
#include <ges/host.h>

#include "support/buffer.h"

typedef struct Conditions {
    const int64_t *limits;
    int64_t budget; /* of each frame */
    bool instrumented;
    bool watches_emits; /* which costs a send its short cut. Out is written down on arrival too. */
    const GesNative *native;
    GesValue input;                /* unless it is nothing, the first argument of each message */
    const GesAllocator *allocator; /* the host's */
} Conditions;

/* All zero is an empty one. */
typedef struct Transcript {
    GesBuffer events; /* the same at any budget */
    GesBuffer frames; /* those, with their places and the result of each frame */
    int64_t opcodes;
    /* It was cut short for taking too much memory, work or messages. Those depend
     * on how the program was run, so the transcript is not to be compared. */
    bool cut;
    bool ran[UINT8_MAX + 1]; /* each opcode, if instrumented */
} Transcript;

GesStatus rig_compile(const char *text, size_t size, const GesAllocator *allocator,
                      const GesReporter *reporter, GesProgram **program);
/* The defaults, with bounds of its own that keep any run short. */
void rig_limits(int64_t limits[GES_LIMIT_COUNT]);
/* Loads the program, sends a message to each of its first handlers, and runs until idle. */
void rig_run(const GesProgram *program, const Conditions *conditions, Transcript *transcript);
void rig_drop(Transcript *transcript);

/* Whether the two are alike. If not, prints the first line in which they differ. */
bool rig_agree(const char *what, const GesBuffer *expected, const GesBuffer *actual);

#endif
