/* --profile: counts and time by handler, source line and opcode. */
#ifndef GES_RUN_PROFILE_H
#define GES_RUN_PROFILE_H

#include "session.h"

/* The instruments' user data must be the session. */
void ges_profile_instructions(GesInstruments *instruments);
void ges_profile_report(GesSession *session);

#endif
