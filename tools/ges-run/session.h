/* One run of ges-run: its settings, its host, and the steps that every mode shares.
 * A function that returns false has already said why. */
#ifndef GES_RUN_SESSION_H
#define GES_RUN_SESSION_H

#include <ges/compiler.h>
#include <ges/json.h>

#include "common/output.h"
#include "common/programs.h"
#include "sites.h"

typedef struct GesRunSettings {
    GesBuildOptions build;
    GesWords scenarios, plugins;
    const char *native, *output;
    int64_t limits[GES_LIMIT_COUNT];
    bool has_limit[GES_LIMIT_COUNT];
    int64_t seed;
    bool seeded, verbose, trace_nothing, virtual_time, profile;
    bool events, wire, ack, interactive;
} GesRunSettings;

typedef struct GesSession {
    GesTool *tool;
    const GesRunSettings *settings;
    GesManifest *manifest; /* NULL without --host */
    const GesNative *native;
    GesHost *host;
    GesDestination destination;
    GesReporter reporter; /* counts what it reports in `errors` */
    GesBuffer line;       /* room for the line that is being printed */
    GesSites sites;
    int64_t now;        /* the host's clock, which moves only between pumps */
    int64_t started;    /* the time from which the real clock counts, in nanoseconds */
    int64_t input_line; /* of the event being handled, or zero */
    size_t errors;
    int error_code; /* the last that a script asked for */
    GesRunResult totals;
} GesSession;

/* Reads the manifest, loads native code and makes the host. The session must not move, and is
 * to be closed even after a failure. */
bool ges_session_open(GesSession *session, GesTool *tool, const GesRunSettings *settings);
void ges_session_close(GesSession *session);

/* A host with the console, the plugins and the stand-ins, or NULL. */
GesHost *ges_session_new_host(GesSession *session);

/* As ges_read_programs(), with the external types of the session's host. */
bool ges_session_read(GesSession *session, GesWords paths, GesPrograms *programs);
/* The types are valid until the tool finishes. */
GesCompileOptions ges_session_compile_options(GesSession *session);
/* `id` may be NULL. */
bool ges_session_load(GesSession *session, GesLoadedProgram program, const GesNative *native,
                      GesId *id);

/* Call it once the inputs have been read, and before the start. */
bool ges_session_open_output(GesSession *session);
/* Runs the initializations, but not what they send. */
bool ges_session_start(GesSession *session);
/* Runs what is runnable now. False means that the run is over: with --events only the limit of
 * messages or a failed output ends it, and otherwise any error does. */
bool ges_session_pump(GesSession *session);
/* Waits for each delayed message, and pumps, until none is left. */
bool ges_session_drain(GesSession *session);
/* Pumps delayed messages as they fall due, until standard input can be read or a signal comes.
 * `interrupt` may be NULL; it is called with true before each pump, and with false after. */
typedef void GesInterruption(void *user, bool starting);
bool ges_session_await_input(GesSession *session, GesInterruption *interrupt, void *user);

/* The system's monotonic clock. */
int64_t ges_nanoseconds_now(void);
/* The host's clock, which starts at zero. Its user data is the session. */
int64_t ges_session_now(void *user);

/* Writes to the run's output. */
void ges_session_write(GesSession *session, const char *bytes, size_t size);
void ges_session_flush(GesSession *session);
/* Ends `session->line` and moves it to standard error, after any output that came before it. */
void ges_session_say(GesSession *session);

#endif
