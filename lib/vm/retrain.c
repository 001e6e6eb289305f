/* A step whose quick case missed is given a kind that suits the operands that it has met. */
#include "vm/effects.h"

/* The first misses may be untypical, or only fill a cache. */
enum { MOST_TRIES = 4 };

static bool is_collection(GesValue value)
{
    return ges_is_textual(value) || ges_kind_of(value) == GES_RANGE || ges_is_list_or_dice(value) ||
           ges_is_map_or_record(value);
}

static GesStepKind kind_for_sum(const GesStep *step, GesStepKind share, GesStepKind shift)
{
    if (ges_is_number(*step->left) && step->right->tag == GES_PERCENTAGE)
        return share;
    if (ges_is_spatial(*step->left))
        return shift;
    return is_collection(*step->left) || is_collection(*step->right) ? step->full : step->single;
}

static GesStepKind suitable_kind(const GesStep *step)
{
    switch (step->single) {
    case GES_STEP_add:
        if (step->takes && ges_kind_of(*step->left) == GES_LIST)
            return GES_STEP_push;
        return kind_for_sum(step, GES_STEP_add_share, GES_STEP_add_triples);
    case GES_STEP_subtract:
        return kind_for_sum(step, GES_STEP_subtract_share, GES_STEP_subtract_triples);
    case GES_STEP_multiply:
        if (ges_is_spatial(*step->left))
            return GES_STEP_scale;
        if (ges_is_spatial(*step->right))
            return GES_STEP_scale_right;
        return ges_is_number(*step->left) && step->right->tag == GES_PERCENTAGE ? GES_STEP_share
                                                                                : step->single;
    case GES_STEP_divide: return ges_is_spatial(*step->left) ? GES_STEP_shrink : step->single;
    case GES_STEP_abs: return ges_is_spatial(*step->left) ? GES_STEP_length : step->single;
    case GES_STEP_index: return ges_is_textual(*step->right) ? step->full : step->single;
    case GES_STEP_contains:
    case GES_STEP_if_contains:
    case GES_STEP_contains_if:
        return ges_is_map_or_record(*step->right) ? step->single : step->full;
    default: return step->single;
    }
}

void ges_retrain(GesStep *step)
{
    const GesStepKind kind =
        step->node->flags & GES_NODE_NUMERIC ? step->single : suitable_kind(step);
    if (kind != step->single || ++step->tries == MOST_TRIES)
        step->fallback = step->full;
    if (kind == step->single)
        return;
    step->single = (uint8_t)kind;
    ges_rejoin(step);
}
