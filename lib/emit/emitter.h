/* The state of the C back end while it writes one unit, and its small phrases. */
#ifndef GES_EMIT_EMITTER_H
#define GES_EMIT_EMITTER_H

#include "analysis/liveness.h"
#include "emit/guess.h"
#include "support/buffer.h"

/* A C compiler's time grows faster than a function does, so larger units stay with the interpreter.
 */
enum { GES_MOST_NODES = 2000, GES_MOST_SLOTS = 600, GES_MOST_OPERANDS = 600 };

typedef struct GesEmitter {
    GesBuffer *out;
    size_t program;
    GesContext *context; /* for samples */
    const GesFlow *flow;
    const bool *compiled;          /* for each unit */
    const GesNodeGuesses *guesses; /* for each node */
    struct GesRegion *region;
    const GesFlowUnit *unit;
    GesLiveness liveness;
    bool *leaves; /* for each of the unit's nodes, whether anything leaves there */
    const GesNode *node;
    uint32_t at;
    int depth; /* of indentation */
} GesEmitter;

/* A short piece of C, by value. */
typedef struct GesPhrase {
    char text[1024];
} GesPhrase;

__attribute__((format(printf, 1, 2))) GesPhrase ges_phrase(const char *format, ...);

/* Writes a line. Braces at its ends change the indentation. */
__attribute__((format(printf, 2, 3))) void ges_line(GesEmitter *emitter, const char *format, ...);

/* The local of a slot, or a constant. */
GesPhrase ges_slot_phrase(const GesEmitter *emitter, uint32_t operand);
/* An operand of the current node, borrowed; and as a reference to be handed over. */
GesPhrase ges_operand(const GesEmitter *emitter, uint32_t index);
GesPhrase ges_owned_operand(const GesEmitter *emitter, uint32_t index);
/* Drops the operands that die at the node, except those in `handed_over`, which has a bit for each.
 */
void ges_drop_operands(GesEmitter *emitter, uint64_t handed_over);

/* The check of the budget before something observable. */
void ges_emit_check(GesEmitter *emitter);
void ges_emit_leave(GesEmitter *emitter, uint32_t node);
/* Moves the locals that are live at a node to their slots, or from them. */
void ges_emit_spill(GesEmitter *emitter, uint32_t node);
void ges_emit_reload(GesEmitter *emitter, uint32_t node);

/* Follows an edge that falls through or jumps, once what it does not need has been dropped. */
void ges_emit_goto(GesEmitter *emitter, GesEdge edge);

/* The test for the quick case of the current operation, or an empty phrase if it has none; and
 * then its result, borrowed. */
GesPhrase ges_quick_condition(const GesEmitter *emitter, const GesPhrase *operands);
const char *ges_quick_result(const GesNode *node);

struct GesRegion *ges_new_region(GesArena *arena);
/* Writes typed code for as many nodes from the current one as it can, and returns how many. Their
 * general code is to follow, and the node after them needs its label. */
uint32_t ges_emit_region(GesEmitter *emitter);
void ges_emit_node(GesEmitter *emitter);
void ges_emit_operate(GesEmitter *emitter);
/* Gives `result` to the node's slot, and follows the jump if `condition`, which may be NULL. */
void ges_emit_edges(GesEmitter *emitter, const char *condition);

#endif
