/* Which slots are live as each node of a unit begins. */
#ifndef GES_ANALYSIS_LIVENESS_H
#define GES_ANALYSIS_LIVENESS_H

#include "analysis/flow.h"

typedef struct GesLiveness {
    uint32_t first_node, first_slot; /* set by the caller */
    uint64_t *bits;
    size_t words;
    size_t steps; /* that finding it took */
} GesLiveness;

/* False if the unit is too large or too tangled to be worth it. */
bool ges_find_liveness(const GesNode *nodes, size_t count, size_t slots, GesArena *arena,
                       GesLiveness *liveness);

static inline bool ges_is_live(const GesLiveness *liveness, uint32_t node, uint32_t slot)
{
    slot -= liveness->first_slot;
    return node != GES_NO_NODE &&
           liveness->bits[(node - liveness->first_node) * liveness->words + slot / 64] >>
                   slot % 64 &
               1;
}

static inline bool ges_is_live_after(const GesLiveness *liveness, const GesNode *node,
                                     uint32_t slot)
{
    return ges_is_live(liveness, node->next.node, slot) ||
           ges_is_live(liveness, node->jump.node, slot);
}

#endif
