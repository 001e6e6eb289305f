/* Lets a map give up a field that is about to be updated. */
#ifndef GES_ANALYSIS_VACATE_H
#define GES_ANALYSIS_VACATE_H

#include "analysis/flow.h"

/* The flow is complete. */
void ges_find_vacated_fields(GesFlow *flow, const GesFlowUnit *unit);

#endif
