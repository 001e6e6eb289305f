/* One unit as a graph while it is being optimized, and the passes over it. */
#ifndef GES_ANALYSIS_UNIT_H
#define GES_ANALYSIS_UNIT_H

#include "analysis/liveness.h"
#include "value/equality.h"

typedef struct GesGraph {
    GesFlowUnit unit;
    GesNode *nodes; /* the first is the entry */
    size_t count, capacity;
    uint32_t *predecessors; /* how many each node has; none if it is unreachable */
} GesGraph;

typedef struct GesAnalysis {
    GesContext *context;
    const GesProgramData *data;
    const GesLayout *layout;
    bool optimize;
    GesArena arena;
    GesGraph **graphs;
    size_t graph_count, graph_capacity;
    uint32_t *unit_of_routine; /* as a callee, plus one */
    uint32_t *call_sites;      /* for each routine */
    size_t inlining_left;      /* instructions */
    int64_t effort_left;       /* in steps of a pass. After that, units stay as they are. */
    /* Constants. Each cache holds an operand, or zero. */
    GesSet constants;
    uint32_t *texts, *tags, *shapes, *signatures, *outbound;
    uint32_t records;
} GesAnalysis;

static inline bool ges_analysis_failed(const GesAnalysis *analysis)
{
    return analysis->arena.failed || analysis->context->stop;
}

static inline bool ges_is_operation(const GesNode *node, GesOperationId id)
{
    return node->action == GES_ACT_OPERATE && node->operation == id;
}

/* constants.c. Each gives an operand. The first takes the value. */
uint32_t ges_constant(GesAnalysis *analysis, GesValue value);
uint32_t ges_string_constant(GesAnalysis *analysis, uint16_t string, GesKind kind);
uint32_t ges_shape_constant(GesAnalysis *analysis, uint16_t list);
uint32_t ges_signature_constant(GesAnalysis *analysis, uint16_t list);
uint32_t ges_outbound_constant(GesAnalysis *analysis, uint16_t binding);
/* The map of record constructors that `parse` may call. */
uint32_t ges_records_constant(GesAnalysis *analysis);
GesValue ges_constant_value(const GesAnalysis *analysis, uint32_t operand);

/* flow.c. The unit for a routine as a callee, which is queued if it is new. */
uint32_t ges_callee_unit(GesAnalysis *analysis, uint32_t routine);

void ges_expand(GesAnalysis *analysis, GesGraph *graph);

/* graph.c. Takes edges past nodes that do nothing, and counts predecessors. */
void ges_thread_edges(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch);
void ges_make_pass(GesNode *node);
void ges_make_move(GesNode *node, uint32_t operand);
/* `node` goes past `after`, and does its jumping, on the same value. */
void ges_absorb_edges(GesNode *node, const GesNode *after);
/* Whether a node reads or writes a slot. */
bool ges_touches(const GesNode *node, uint32_t slot);

void ges_propagate(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch);
void ges_simplify(GesGraph *graph, const GesLiveness *liveness);
void ges_merge_products(const GesAnalysis *analysis, GesGraph *graph);
void ges_straighten_single_turns(const GesAnalysis *analysis, GesGraph *graph,
                                 const GesLiveness *liveness);
void ges_make_cursors(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                      GesArena *scratch);
void ges_merge_updates(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                       GesArena *scratch);
bool ges_may_dissolve(const GesAnalysis *analysis, const GesGraph *graph);
void ges_dissolve_maps(GesAnalysis *analysis, GesGraph *graph, const GesLiveness *liveness,
                       GesArena *scratch);
void ges_coalesce(GesGraph *graph, const GesLiveness *liveness);
void ges_mark_last_uses(GesGraph *graph, const GesLiveness *liveness);

/* The kinds that an operation can give for operands of these kinds. */
GesKinds ges_result_kinds(const GesNode *node, GesKinds left, GesKinds right);

bool ges_arrange(GesAnalysis *analysis, GesArena *arena, GesFlow *flow);

#endif
