/* For passes that put several nodes in the place of one: the graph is written out again. */
#ifndef GES_ANALYSIS_REWRITE_H
#define GES_ANALYSIS_REWRITE_H

#include "analysis/unit.h"

/* An edge of a new node names an old node, or with this mark a new one. */
#define GES_NEW_NODE UINT32_C(0x80000000)

typedef struct GesRewrite {
    GesAnalysis *analysis;
    GesGraph *graph;
    GesArena *scratch;
    const GesNode *old; /* that is being replaced */
    uint32_t entrance; /* where edges to it will lead: the first new node, unless this is changed */
    GesNode *nodes;
    size_t count, capacity;
    GesNode spare; /* takes the place of a node that there is no memory for */
} GesRewrite;

/* Appends the nodes that replace an old one, or none to keep it. */
typedef void GesReplacer(GesRewrite *rewrite, size_t at, const void *pass);

void ges_rewrite(GesAnalysis *analysis, GesGraph *graph, GesArena *scratch, GesReplacer *replace,
                 const void *pass);

/* A node at the old one's place in the program, which goes on to the next new one at no cost. The
 * pointer holds until another is appended. */
GesNode *ges_append_node(GesRewrite *rewrite, GesAction action, uint32_t result,
                         const uint32_t *operands, uint32_t count);
GesNode *ges_append_operation(GesRewrite *rewrite, GesOperationId id, uint32_t result,
                              const uint32_t *operands, uint32_t count);
void ges_append_move(GesRewrite *rewrite, uint32_t result, uint32_t operand);
/* Sends the newest node to where the old one went on to. */
void ges_go_on(GesRewrite *rewrite);

#endif
