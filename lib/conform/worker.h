/* Runs a case in a process of its own, so that whatever happens to it happens to no other. */
#ifndef GES_CONFORM_WORKER_H
#define GES_CONFORM_WORKER_H

#include "conform/runner.h"

/* What the library promises to need at most, and all that a worker has. */
enum { GES_WORKER_STACK_BYTES = 256 * 1024 };

/* What a worker does: appends the reply for one case to `reply`. */
typedef void GesWork(const GesEnvironment *environment, const GesCase *test, GesBuffer *reply);

typedef struct GesIsolation {
    const GesEnvironment *environment;
    bool all; /* and not only the crash-sensitive cases */
    int64_t milliseconds;
    size_t reply_bytes;
    GesWork *work;
} GesIsolation;

/* The crash-sensitive cases, a minute, 64 MiB, and ges_worker_answer(). */
GesIsolation ges_isolation_defaults(const GesEnvironment *environment);
/* `isolation` must outlive the run. */
GesDelegate ges_isolating_delegate(GesIsolation *isolation);

/* ---- The reply, in worker_reply.c ---- */

/* Parses the case's suite again, runs just that case, and writes its result. */
GesWork ges_worker_answer;
/* Fills `result` from a reply that is one complete result for its case and its document. */
bool ges_worker_accept(const GesBuffer *reply, GesArena *arena, GesCaseResult *result);

#endif
