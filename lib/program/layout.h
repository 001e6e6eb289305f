/* What validation proves about a program's code: its routines, frames and calls. */
#ifndef GES_PROGRAM_LAYOUT_H
#define GES_PROGRAM_LAYOUT_H

#include <ges/program.h>

#include "support/arena.h"

/* The code from one entry address up to the next. */
typedef struct GesRoutine {
    uint32_t entry, end;
    uint32_t argument_count;
    uint32_t frame;          /* the most registers in its own frame */
    uint32_t peak;           /* the most registers and staged values in its own frame */
    uint32_t register_count; /* the same, with those of its callees */
    uint32_t call_depth;
} GesRoutine;

/* The state in which an instruction starts. It is the same along every path, and empty for an
 * instruction that no path reaches. */
typedef struct GesFrameState {
    uint32_t routine; /* an index into the routines, or UINT32_MAX before the first */
    uint16_t registers;
    uint16_t staged;
    bool reachable;
    /* What the instruction refers to, or GES_NO_INDEX. A CastCustom to a record has both. */
    uint16_t binding; /* an index into the bindings */
    uint16_t callee;  /* an index into the routines */
} GesFrameState;

typedef struct GesLayout {
    const GesRoutine *routines; /* in address order */
    uint32_t routine_count;
    const uint32_t *callees_first; /* every routine, each after all that it calls */
    const GesFrameState *states;   /* one for each instruction */
} GesLayout;

/* The one complete validator. The layout lives in `arena`. */
GesStatus ges_validate(const GesProgramData *data, GesArena *arena, const GesReporter *reporter,
                       GesLayout *layout);

/* The part of it that derives the layout. It does not look at the resources
 * that the program declares, so the compiler can use it to fill them in. A failure's entry
 * index is the address of the instruction at fault: for a cycle, that of the call that closes it.
 */
GesStatus ges_derive_layout(const GesProgramData *data, GesArena *arena,
                            const GesReporter *reporter, GesLayout *layout);

#endif
