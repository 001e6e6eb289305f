/* The kinds that values will probably have. Generated code checks each guess that it relies on. */
#ifndef GES_EMIT_GUESS_H
#define GES_EMIT_GUESS_H

#include "analysis/flow.h"

/* Beside the kinds: a number or spatial value that has a unit. No bits at all mean no idea. */
#define GES_GUESS_UNIT GES_KIND_BIT(31)

typedef struct GesGuess {
    GesKinds kinds;
    GesKinds items; /* of what a list or an iterator holds, at any depth */
} GesGuess;

/* For a node's first two operands. */
typedef struct GesOperandGuesses {
    GesGuess operand[2];
} GesOperandGuesses;

/* One for each node, or NULL. Only the units marked in `wanted` are looked at. */
const GesOperandGuesses *ges_guess_kinds(GesContext *context, const GesProgramData *data,
                                         const GesFlow *flow, const bool *wanted, GesArena *arena);

#endif
