/* Starts a worker process, and bounds its time and its output. */
#include "conform/worker.h"

#include "conform/measure.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Job {
    const GesIsolation *isolation;
    const GesCase *test;
    GesBuffer reply;
} Job;

GesIsolation ges_isolation_defaults(const GesEnvironment *environment)
{
    return (GesIsolation){.environment = environment,
                          .milliseconds = 60000,
                          .reply_bytes = (size_t)64 * 1024 * 1024,
                          .work = ges_worker_answer};
}

/* ---- In the worker ---- */

static void *do_work(void *user)
{
    Job *job = user;
    job->isolation->work(job->isolation->environment, job->test, &job->reply);
    return NULL;
}

static bool work_on_small_stack(Job *job)
{
    pthread_attr_t attributes;
    pthread_t thread;
    return pthread_attr_init(&attributes) == 0 &&
           pthread_attr_setstacksize(&attributes, GES_WORKER_STACK_BYTES) == 0 &&
           pthread_create(&thread, &attributes, do_work, job) == 0 &&
           pthread_join(thread, NULL) == 0;
}

static _Noreturn void be_worker(Job *job, int pipe_end)
{
    /* The alarm ends a worker whose parent was killed. */
    (void)alarm((unsigned)(job->isolation->milliseconds / 1000 + 2));
    FILE *stream = fdopen(pipe_end, "wb");
    bool done =
        stream && work_on_small_stack(job) && !job->reply.failed &&
        (job->reply.size == 0 || fwrite(job->reply.bytes, job->reply.size, 1, stream) == 1) &&
        fclose(stream) == 0;
    _exit(done ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* ---- In the parent. Each returns NULL, or what went wrong. ---- */

static const char *collect(Job *job, int pipe_end)
{
    enum { NANOSECONDS_PER_MILLISECOND = 1000000 };
    int64_t start = ges_monotonic_nanoseconds();
    for (;;) {
        int64_t left = job->isolation->milliseconds -
                       (ges_monotonic_nanoseconds() - start) / NANOSECONDS_PER_MILLISECOND;
        if (left <= 0)
            return "ran out of time";
        if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1,
                 left < INT_MAX ? (int)left : INT_MAX) <= 0)
            continue;
        char chunk[16384];
        ssize_t size = read(pipe_end, chunk, sizeof chunk);
        if (size <= 0)
            return size == 0 ? NULL : "could not be heard";
        if (job->reply.size + (size_t)size > job->isolation->reply_bytes)
            return "wrote too much";
        ges_buffer_append(&job->reply, chunk, (size_t)size);
    }
}

static const char *supervise(Job *job, int *status)
{
    int ends[2];
    if (pipe(ends) != 0)
        return "could not be given a pipe";
    pid_t worker = fork();
    if (worker == 0) {
        (void)close(ends[0]);
        be_worker(job, ends[1]);
    }
    (void)close(ends[1]);
    const char *problem = worker < 0 ? "could not be started" : collect(job, ends[0]);
    if (worker > 0 && problem)
        (void)kill(worker, SIGKILL);
    (void)close(ends[0]);
    while (worker > 0 && waitpid(worker, status, 0) < 0 && errno == EINTR)
        continue;
    return problem;
}

static bool is_crash_sensitive(const GesCase *test)
{
    for (size_t i = 0; i < ges_datum_count(test->categories); i++) {
        if (strcmp(ges_datum_at(test->categories, i)->text, "crash-sensitive") == 0)
            return true;
    }
    return strcmp(test->suite->id, "program.call-graph-depth") == 0;
}

static bool isolate(void *user, GesArena *arena, GesCaseResult *result)
{
    const GesIsolation *isolation = user;
    if (!isolation->all && !is_crash_sensitive(result->test))
        return false;
    Job job = {isolation, result->test, {.allocator = &arena->allocator}};
    int status = 0;
    const char *problem = supervise(&job, &status);
    char details[128] = "";
    if (problem)
        (void)snprintf(details, sizeof details, "the worker %s", problem);
    else if (WIFSIGNALED(status))
        (void)snprintf(details, sizeof details, "the worker was ended by signal %d",
                       WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        (void)snprintf(details, sizeof details, "the worker exited with status %d",
                       WEXITSTATUS(status));
    else if (!ges_worker_accept(&job.reply, arena, result))
        (void)snprintf(details, sizeof details, "the worker did not give one result for this case");
    if (*details) {
        result->outcome = GES_OUTCOME_UNHANDLED;
        result->details = ges_datum_text(arena, details);
    }
    ges_buffer_drop(&job.reply);
    return true;
}

GesDelegate ges_isolating_delegate(GesIsolation *isolation)
{
    return (GesDelegate){isolate, isolation};
}
