/* The messages that ges-run serves: ConsoleOut, ConsoleErr and ErrorCode. */
#ifndef GES_RUN_CONSOLE_H
#define GES_RUN_CONSOLE_H

#include "session.h"

GesStatus ges_console_subscribe(GesSession *session, GesHost *host);

/* Appends what `value as :Text` gives. Returns NULL, or the error that prevented it. */
const char *ges_append_value(GesBuffer *text, GesValue value);

#endif
