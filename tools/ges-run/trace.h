/* What a run says about itself: messages, calls to stand-ins, and where `nothing` arises.
 * The user data of each callback is the session. */
#ifndef GES_RUN_TRACE_H
#define GES_RUN_TRACE_H

#include "session.h"

void ges_trace_messages(GesObserver *observer);
void ges_trace_stand_in(void *user, const char *signature, const GesValue *arguments, size_t count,
                        GesValue result);
void ges_trace_nothing(void *user, const GesNothingEvent *event);

#endif
