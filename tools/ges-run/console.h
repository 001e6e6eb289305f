/* The messages that ges-run serves: ConsoleOut, ConsoleErr and ErrorCode. */
#ifndef GES_RUN_CONSOLE_H
#define GES_RUN_CONSOLE_H

#include "session.h"

GesStatus ges_console_subscribe(GesSession *session, GesHost *host);

#endif
