/* The ways in which ges-run drives its programs. Each takes an open session. */
#ifndef GES_RUN_MODES_H
#define GES_RUN_MODES_H

#include "session.h"

/* Reads and loads the files on the command line, and then any scenario. `programs`, which
 * leaves the scenario out, is to be dropped even after a failure. */
bool ges_run_load(GesSession *session, GesPrograms *programs);

/* Sends Main(args), unless there is a scenario, and runs until no work is left. */
void ges_run_batch(GesSession *session, GesWords arguments);
/* Sends each line of standard input as a message. */
void ges_run_events(GesSession *session);
/* Runs each line of standard input as statements or as a command. */
void ges_run_interactive(GesSession *session);

#endif
