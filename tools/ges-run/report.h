/* How a run reports its errors, its limits and its notes. */
#ifndef GES_RUN_REPORT_H
#define GES_RUN_REPORT_H

#include "session.h"

/* The source name of what is typed at the console. Its first and last lines are not the user's. */
#define GES_CONSOLE_SOURCE "<console>"
#define GES_CONSOLE_END "} // the end of the input"
#define GES_INPUT_NAME "<stdin>"

/* Callbacks whose user data is the session. */
void ges_report_diagnostic(void *user, const GesDiagnostic *diagnostic);
void ges_explain_limit(void *user, const GesLimitEvent *event);

/* A diagnostic with no place of its own gets that of the event being handled. */
void ges_report(GesSession *session, GesSeverity severity, GesDiagnostic diagnostic);

void ges_report_load_failure(GesSession *session, const GesProgram *program,
                             const GesDiagnostic *diagnostic);

/* Says that a pump has passed its limit of messages. Always false. */
bool ges_report_overflow(GesSession *session, int64_t limit);

/* Always false. */
__attribute__((format(printf, 3, 4))) bool ges_report_error(GesSession *session, const char *code,
                                                            const char *format, ...);
__attribute__((format(printf, 3, 4))) void ges_report_note(GesSession *session, const char *code,
                                                           const char *format, ...);

#endif
