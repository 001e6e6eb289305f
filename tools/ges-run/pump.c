/* Drives the host: the start, each pump, and the waits between pumps. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "report.h"
#include "session.h"

static GesRunResult tally(GesSession *session, GesRunResult result)
{
    session->totals.opcodes += result.opcodes;
    session->totals.processed += result.processed;
    session->totals.emitted += result.emitted;
    session->totals.published += result.published;
    return result;
}

static bool output_works(const GesSession *session)
{
    return !session->destination.error && !session->destination.held.failed;
}

bool ges_session_start(GesSession *session)
{
    size_t errors = session->errors;
    GesRunResult result = tally(session, ges_host_start(session->host));
    if (result.state != GES_RUN_COMPLETED && session->errors == errors && result.diagnostic)
        ges_report_diagnostic(session, result.diagnostic);
    return result.state == GES_RUN_COMPLETED;
}

/* A handler's limit stops the host's pump, and a stream goes on. The messages of the pumps
 * that follow count together, or a handler that sends and then stops would never end. */
static void pump_past_limits(GesSession *session)
{
    int64_t limit = ges_host_limit(session->host, GES_MAX_PROCESSED_EVENTS_PER_RUN), processed = 0;
    for (;;) {
        size_t errors = session->errors;
        GesRunResult result = tally(session, ges_host_run(session->host));
        processed += result.processed;
        if (session->errors == errors || session->overflowed || ges_host_is_idle(session->host))
            return;
        if (limit > 0 && processed >= limit && result.state == GES_RUN_LIMIT_REACHED) {
            ges_explain_limit(
                session, &(GesLimitEvent){.name = ges_limit_name(GES_MAX_PROCESSED_EVENTS_PER_RUN),
                                          .limit = limit,
                                          .stopped = true});
            return;
        }
    }
}

bool ges_session_pump(GesSession *session)
{
    if (session->settings->events) {
        pump_past_limits(session);
        return !session->overflowed && output_works(session);
    }
    size_t errors = session->errors;
    tally(session, ges_host_run(session->host));
    return session->errors == errors && output_works(session);
}

int64_t ges_nanoseconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t ges_session_now(void *user)
{
    const GesSession *session = user;
    return session->settings->virtual_time ? session->virtual_now
                                           : (ges_nanoseconds_now() - session->started) / 1000;
}

static void sleep_for(int64_t microseconds)
{
    struct timespec left = {(time_t)(microseconds / 1000000),
                            (long)(microseconds % 1000000) * 1000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

bool ges_session_drain(GesSession *session)
{
    for (int64_t delay; (delay = ges_host_next_delay(session->host)) >= 0;) {
        if (session->settings->virtual_time) {
            session->virtual_now += delay;
        } else {
            ges_session_flush(session);
            sleep_for(delay);
        }
        if (!ges_session_pump(session))
            return false;
    }
    return true;
}

/* Virtual time stands still until the input ends, so that a run does not depend on its speed. */
static int milliseconds_to_wait(const GesSession *session)
{
    int64_t delay = ges_host_next_delay(session->host);
    if (delay < 0 || session->settings->virtual_time)
        return -1;
    return delay / 1000 < INT_MAX ? (int)((delay + 999) / 1000) : INT_MAX;
}

bool ges_session_await_input(GesSession *session, GesInterruption *interrupt, void *user)
{
    for (;;) {
        ges_session_flush(session);
        if (!output_works(session))
            return false;
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        int wait = milliseconds_to_wait(session);
        int ready = wait == 0 ? 0 : poll(&input, 1, wait);
        if (ready != 0)
            return true;
        if (interrupt)
            interrupt(user, true);
        bool going = ges_session_pump(session);
        ges_session_flush(session);
        if (!going)
            return false;
        if (interrupt)
            interrupt(user, false);
        /* Timers that are always due must not starve the input. */
        if (poll(&input, 1, 0) != 0)
            return true;
    }
}
