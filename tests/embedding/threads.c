/* One Program serves many hosts on many threads, and values pass from one host to another.
 * ThreadSanitizer is what sees a race here; without it the test still checks the results. */
#include <ges/compiler.h>
#include <ges/ges.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { THREADS = 8, ROUNDS = 6, STEPS = 40 };

static const char rules[] =
    "record :Unit as { name: :Text, hp: :Number }\n"
    "on Step(shared, state) {\n"
    "  let unit be :Unit(name: shared.title + ' number ' + state[:count], hp: random from 1 to "
    "99)\n"
    "  publish State(state + [unit: unit, best: shared.scores[:sort descending][1], all: shared])\n"
    "}\n";

/* What every thread reads at once. */
typedef struct Common {
    GesProgram *program;
    GesValue signature, shared;
} Common;

typedef struct Worker {
    const Common *common;
    int64_t seed;
    GesValue given, state; /* `given` is borrowed, and other threads may be reading it too */
    bool ran;
} Worker;

static GesSinkAnswer keep_state(void *user, GesValue message)
{
    Worker *worker = user;
    ges_release(worker->state);
    worker->state = ges_keep(NULL, ges_item(message, 0));
    return GES_SINK_ACCEPTED;
}

static void *work(void *user)
{
    Worker *worker = user;
    GesHostOptions options = ges_host_defaults();
    options.seeded = true;
    options.seed = worker->seed;
    options.sink = (GesSink){keep_state, worker};
    worker->state = ges_keep(NULL, worker->given);
    GesHost *host = NULL;
    bool ran = ges_host_new(&options, &host) == GES_OK &&
               ges_host_load(host, worker->common->program, NULL, NULL, NULL) == GES_OK &&
               ges_host_start(host).state == GES_RUN_COMPLETED;
    for (int step = 0; step < STEPS && ran; step++) {
        const GesValue arguments[] = {worker->common->shared, worker->state};
        ran = ges_host_send(host, worker->common->signature, arguments, 2, ges_nothing()) &&
              ges_host_run(host).state == GES_RUN_COMPLETED;
    }
    ges_host_release(host);
    worker->ran = ran;
    return NULL;
}

/* In each round two workers go on from each of the states that the last round left. */
static GesValue play(const Common *common, bool threaded)
{
    GesValue states[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        states[i] = ges_new_list(NULL, NULL, 0);
    for (int round = 0; round < ROUNDS; round++) {
        Worker workers[THREADS];
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            workers[i] =
                (Worker){common, round * THREADS + i, .given = states[(i / 2 * 2 + 3) % THREADS]};
            if (threaded)
                assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
            else
                work(&workers[i]);
        }
        for (size_t i = 0; i < THREADS && threaded; i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
        for (size_t i = 0; i < THREADS; i++) {
            assert_true(workers[i].ran);
            ges_release(states[i]);
            states[i] = workers[i].state;
        }
    }
    GesValue all = ges_new_list(NULL, states, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        ges_release(states[i]);
    return all;
}

static void threads_give_what_one_thread_gives(void **state)
{
    (void)state;
    static const char shared[] = "[title: \"Größte aller Einheiten\", scores: [3, 9.5, 4]]";
    Common common = {.signature = ges_new_signature(NULL, "Step(shared, state)"),
                     .shared = ges_new_parsed(NULL, shared, strlen(shared))};
    const GesSource source = {"rules.ges", rules, strlen(rules)};
    assert_int_equal(ges_compile(&source, 1, NULL, NULL, &common.program), GES_OK);

    GesValue together = play(&common, true), alone = play(&common, false);
    assert_int_equal(ges_length(ges_item(together, 0)), ROUNDS * STEPS);
    assert_true(ges_equal(together, alone));
    assert_false(ges_equal(ges_item(together, 0), ges_item(together, 1)));

    ges_release(together);
    ges_release(alone);
    ges_release(common.signature);
    ges_release(common.shared);
    ges_program_release(common.program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_give_what_one_thread_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
