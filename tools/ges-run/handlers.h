/* Looks among the loaded programs for the handler that a message was meant for. */
#ifndef GES_RUN_HANDLERS_H
#define GES_RUN_HANDLERS_H

#include "common/programs.h"

/* Whether a handler receives `signature` when it has no tags. The nearest signature that a
 * handler has, which may be that very one, goes to the empty buffer `nearest`. */
bool ges_find_handler(const GesPrograms *programs, const char *signature, GesBuffer *nearest);

#endif
