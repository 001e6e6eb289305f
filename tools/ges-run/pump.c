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
    return !session->destination.error;
}

/* Virtual time passes only in a drain. */
static int64_t present_time(const GesSession *session)
{
    return session->settings->virtual_time ? session->now
                                           : (ges_nanoseconds_now() - session->started) / 1000;
}

bool ges_session_start(GesSession *session)
{
    const size_t errors = session->errors;
    const int64_t before = session->now;
    session->now = present_time(session);
    const GesRunResult result = tally(session, ges_host_start(session->host));
    if (result.state == GES_RUN_COMPLETED)
        return true;
    /* A console goes back to its old host, whose timers must still fall due in a pump. */
    session->now = before;
    if (session->errors == errors && result.diagnostic)
        ges_report_diagnostic(session, result.diagnostic);
    return false;
}

/* Allows the limit of messages once for each of `causes`. The host stops at each multiple of the
 * limit and at each handler's limit, so the count is kept here. */
static bool run_allowance(GesSession *session, int64_t causes)
{
    const size_t errors = session->errors;
    for (int64_t processed = 0;;) {
        const GesRunResult result = tally(session, ges_host_run(session->host));
        processed += result.processed;
        if (session->errors != errors && !session->settings->events)
            return false;
        if (result.state != GES_RUN_LIMIT_REACHED || ges_host_runnable(session->host) == 0)
            return true;
        const int64_t limit = ges_host_limit(session->host, GES_MAX_PROCESSED_EVENTS_PER_RUN);
        if (limit > 0 && processed / limit >= causes)
            return ges_report_overflow(session, limit);
    }
}

/* The clock stands still during a pump, so that a loop cannot earn more messages with timers. */
static bool pump_at(GesSession *session, int64_t time)
{
    const size_t waiting = ges_host_runnable(session->host);
    session->now = time;
    const size_t timers = ges_host_runnable(session->host) - waiting;
    return run_allowance(session, (int64_t)timers + (waiting > 0)) && output_works(session);
}

bool ges_session_pump(GesSession *session)
{
    return pump_at(session, present_time(session));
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
    return session->now;
}

/* Microseconds from the present to the next timer, or -1 if there is none. */
static int64_t next_delay(const GesSession *session)
{
    const int64_t delay = ges_host_next_delay(session->host);
    if (delay < 0)
        return delay;
    const int64_t passed = present_time(session) - session->now;
    return delay > passed ? delay - passed : 0;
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
    const bool waits = !session->settings->virtual_time;
    for (int64_t delay; (delay = next_delay(session)) >= 0;) {
        if (waits) {
            ges_session_flush(session);
            sleep_for(delay);
        }
        if (!pump_at(session, waits ? present_time(session) : session->now + delay))
            return false;
    }
    return true;
}

/* Virtual time stands still until the input ends, so that a run does not depend on its speed. */
static int milliseconds_to_wait(const GesSession *session)
{
    const int64_t delay = next_delay(session);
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
