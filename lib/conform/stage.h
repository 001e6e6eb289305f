/* One host as a case sets it up: its programs, native handlers, virtual clock and actions.
 * Comparing a scenario and measuring one both run on a stage. */
#ifndef GES_CONFORM_STAGE_H
#define GES_CONFORM_STAGE_H

#include "conform/catalog.h"

typedef struct GesStage GesStage;

typedef struct GesStageSetup {
    const GesCase *test;
    GesCatalog *catalog; /* its allocator is the host's */
    GesProgram *const *programs;
    size_t program_count;
    size_t frames_per_step;
    GesObserver observer;
    /* Each is optional, and is given the observer's `user`. `outbound` hears of each call to the
     * sink, and `acted` of each action, with the diagnostics of a load that failed. */
    void (*outbound)(void *user, GesValue message);
    void (*acted)(void *user, const GesAction *action, bool result, const GesDatum *diagnostics);
} GesStageSetup;

struct GesStage {
    GesStageSetup setup;
    GesArena arena;
    GesHost *host;
    GesId *instances; /* the latest of each program, or zero */
    struct GesStageHandler *handlers;
    int64_t now;
    const char *trouble; /* why the stage cannot go on as the case says, or NULL */
};

/* What the pump of one step came to. */
typedef struct GesPumped {
    bool accepted, paused, waiting;
    int64_t processed;
} GesPumped;

/* Makes the host, with the catalog but no program or handler. The stage must not move, and is
 * closed whether it opens or not. */
GesStatus ges_stage_open(GesStage *stage, const GesStageSetup *setup);
void ges_stage_close(GesStage *stage);

GesStatus ges_stage_load(GesStage *stage, size_t program, const GesReporter *reporter);
/* Loads the programs that are not deferred, and then subscribes the first native handlers. */
GesStatus ges_stage_populate(GesStage *stage, const GesReporter *reporter);
/* Starts the host and, unless the case says otherwise, pumps what the start left queued. */
void ges_stage_start(GesStage *stage);
/* Performs the step's actions, hands its `message` to the host, and pumps. */
GesPumped ges_stage_step(GesStage *stage, const GesCaseStep *step, GesValue message);

#endif
