/* The kinds of step by number. */
#ifndef GES_VM_KINDS_H
#define GES_VM_KINDS_H

typedef enum GesStepKind {
#define FULL(name) GES_STEP_##name,
#define QUICK FULL
#define PAIR(first, second) GES_STEP_##first##_then_##second,
#define FUSED(first, second, side) GES_STEP_##first##_into_##second##_##side,
#include "vm/steps.def"
    GES_STEP_KINDS
} GesStepKind;

#endif
