/* Which slots are live as each node of a unit begins. */
#include "analysis/liveness.h"

enum { MOST_SWEEPS = 80, MOST_WORDS = 1 << 20, MOST_STEPS = 1 << 25 };

static uint64_t word_at(const GesLiveness *liveness, uint32_t node, size_t word)
{
    return node == GES_NO_NODE
               ? 0
               : liveness->bits[(node - liveness->first_node) * liveness->words + word];
}

/* Returns whether the node's set grew. `live` is scratch. */
static bool update(const GesLiveness *liveness, const GesNode *node, size_t slots, uint64_t *set,
                   uint64_t *live)
{
    for (size_t word = 0; word < liveness->words; word++)
        live[word] =
            word_at(liveness, node->next.node, word) | word_at(liveness, node->jump.node, word);
    for (uint32_t i = 0; i < ges_write_count(node); i++) {
        const uint32_t slot = ges_written_slot(node, i) - liveness->first_slot;
        live[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    }
    for (uint32_t i = 0; i < ges_read_count(node); i++) {
        const uint32_t slot = ges_slot_of(node->operands[i]) - liveness->first_slot;
        if (slot < slots)
            live[slot / 64] |= UINT64_C(1) << slot % 64;
    }
    bool grew = false;
    for (size_t word = 0; word < liveness->words; word++) {
        grew |= set[word] != live[word];
        set[word] = live[word];
    }
    return grew;
}

bool ges_find_liveness(const GesNode *nodes, size_t count, size_t slots, GesArena *arena,
                       GesLiveness *liveness)
{
    const size_t words = liveness->words = slots / 64 + 1;
    uint64_t *bits = liveness->bits =
        count * words <= MOST_WORDS ? GES_ARENA_NEW(arena, uint64_t, (count + 1) * words) : NULL;
    bool grew = true;
    for (unsigned sweep = 0; bits && grew && sweep < MOST_SWEEPS && liveness->steps <= MOST_STEPS;
         sweep++) {
        grew = false;
        for (size_t at = count; at-- > 0;) {
            const GesNode *node = &nodes[liveness->first_node + at];
            grew |= update(liveness, node, slots, &bits[at * words], &bits[count * words]);
            liveness->steps += 2 * words + node->count + ges_write_count(node);
        }
    }
    return !grew;
}
