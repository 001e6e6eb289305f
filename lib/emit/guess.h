/* The kinds that values will probably have. Generated code checks each guess that it relies on. */
#ifndef GES_EMIT_GUESS_H
#define GES_EMIT_GUESS_H

#include "emit/types.h"

typedef struct GesNodeGuesses {
    GesKinds operands[GES_MOST_TYPED_OPERANDS], result;
} GesNodeGuesses;

/* One for each node, or NULL. Only the units marked in `wanted` are looked at. */
const GesNodeGuesses *ges_guess_kinds(GesContext *context, const GesProgramData *data,
                                      const GesFlow *flow, const bool *wanted, GesArena *arena);

#endif
