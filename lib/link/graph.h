/* The message graph of a bundle and its host: who sends what, and who receives it. */
#ifndef GES_LINK_GRAPH_H
#define GES_LINK_GRAPH_H

#include <ges/json.h>

#include "support/arena.h"

/* What is linked. Without a manifest the host is ges-run, with its Main and its console. */
typedef struct GesBundle {
    const GesProgram *const *programs;
    size_t count;
    GesManifest *manifest;
} GesBundle;

typedef enum GesEndKind {
    GES_END_RECEIVE,
    GES_END_EMIT,
    GES_END_PUBLISH,
    GES_END_VALUE /* a Handler or Message literal, which whoever gets it may send */
} GesEndKind;

/* A handler, function, predicate or record constructor. */
typedef struct GesActor {
    size_t program; /* an index into the bundle */
    const GesBinding *binding;
    const char *signature;
    struct GesEnd *sends; /* chained through `next_send` */
} GesActor;

/* One place that sends or receives a message. */
typedef struct GesEnd {
    GesEndKind kind;
    const char *signature; /* NULL for a dynamic send */
    bool in_host;          /* if so, the next three are unset */
    size_t program;
    uint32_t address;
    GesActor *actor; /* NULL in a routine that has no binding */
    bool tagged;     /* a send that may carry tags, or a handler that requires some */
    size_t order;    /* the host first, then as the code is laid out */
    struct GesNode *node;
    struct GesEnd *next_send;
} GesEnd;

/* One signature, or one name that is received with any labels. */
typedef struct GesNode {
    const char *signature;
    GesEnd *ends; /* the receivers come first */
    size_t end_count, receiver_count;
    struct GesNode *by_name; /* the node of the bare name, if there is one; it may be this */
} GesNode;

typedef struct GesGraph {
    const GesBundle *bundle;
    GesArena arena;
    GesActor *actors;
    GesNode *nodes; /* sorted by signature */
    GesEnd *ends;   /* sorted by node, after the dynamic sends */
    size_t actor_count, node_count, end_count, dynamic_count;
} GesGraph;

/* The graph borrows the bundle, and is to be dropped even after a failure. */
GesStatus ges_graph_build(GesGraph *graph, const GesBundle *bundle);
void ges_graph_drop(GesGraph *graph);

/* The node with exactly this spelling, or NULL. */
const GesNode *ges_graph_find(const GesGraph *graph, const char *signature);
/* Unknown for an end in the host. */
GesLocation ges_end_location(const GesGraph *graph, const GesEnd *end);
/* "receive", "emit", "publish" or "value". */
const char *ges_end_kind_name(GesEndKind kind);

#endif
