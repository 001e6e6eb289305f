/* What ges-link does with a bundle: checks it as a host would, describes it, and packs it. */
#ifndef GES_LINK_LINK_H
#define GES_LINK_LINK_H

#include "link/graph.h"
#include "support/buffer.h"

/* As a GesReporter, and told which of the bundle's programs is meant. */
typedef struct GesLinkReporter {
    void (*report)(void *user, size_t program, const GesDiagnostic *diagnostic);
    void *user;
} GesLinkReporter;

/* Whether a failure to load is an extension or a type that the host does not have. */
bool ges_is_missing_import(const GesDiagnostic *diagnostic);
/* A failure to load `program`, with its source line even where the specification gives it none. */
GesDiagnostic ges_link_placed(const GesProgram *program, const GesDiagnostic *diagnostic);

/* Loads every program on a host that has the manifest's limits and stand-ins. Nothing runs. */
GesStatus ges_link_resolve(const GesBundle *bundle, const GesLinkReporter *reporter);

/* Reports each message that nobody receives, and each handler that nothing can trigger. */
GesStatus ges_link_check_messages(const GesGraph *graph, const GesLinkReporter *reporter);

/* GES_FAILED means that the output refused. */
GesStatus ges_link_write_map(const GesGraph *graph, const GesOutput *output);
GesStatus ges_link_write_dot(const GesGraph *graph, const GesOutput *output);

/* Replaces a program with one that has only the sections that a host needs. */
GesStatus ges_link_strip(GesProgram **program, const GesReporter *reporter);
/* Replaces the bytes with a gzip file that has no name and no time, so is reproducible. */
GesStatus ges_link_compress(GesBuffer *bytes);

#endif
