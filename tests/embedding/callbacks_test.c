/* What a game's native handlers can do with their call, and with the message that they are given.
 */
#include <ges/compiler.h>
#include <ges/ges.h>
#include <ges/random.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SEED = 5 };

typedef void Handler(GesCall *call, GesValue message, void *user);

typedef struct Game {
    GesHost *host;
    GesSinkAnswer answer;
    int offered, handled;
} Game;

static GesSinkAnswer offer(void *user, GesValue message)
{
    Game *game = user;
    assert_true(ges_message_has_tag(message, "fire"));
    game->offered++;
    return game->answer;
}

/* The script passes the argument of Go to `handle`, in a message with two tags. */
static GesRunResult play(Game *game, Handler *handle, GesValue argument)
{
    static const char script[] =
        "on Go(x) { emit Native(:Message(Echo(x: x) with #fire), x) with #ice, #fire }\n"
        "on Echo(x) { emit Echoed }";
    GesHostOptions options = ges_host_defaults();
    options.seeded = true;
    options.seed = SEED;
    options.sink = (GesSink){offer, game};
    const GesSubscription native = {.message = "Native", .handle = handle, .user = game};
    GesProgram *program = NULL;
    assert_false(
        ges_compile(&(GesSource){NULL, script, sizeof script - 1}, 1, NULL, NULL, &program) ||
        ges_host_new(&options, &game->host) || ges_host_subscribe(game->host, &native, NULL) ||
        ges_host_load(game->host, program, NULL, NULL, NULL) || ges_host_start(game->host).state);
    ges_program_release(program);
    const GesValue signature = ges_new_signature(NULL, "Go(x)");
    assert_true(ges_host_send(game->host, signature, &argument, 1, ges_nothing()));
    ges_release(signature);
    const GesRunResult result = ges_host_run(game->host);
    assert_int_equal(game->handled, 1);
    return result;
}

static void publish_first_argument(GesCall *call, GesValue message, void *user)
{
    Game *game = user;
    const GesPublishResult result = ges_call_publish(call, ges_item(message, 0));
    assert_true(result.local_accepted && result.outbound_attempted && !result.outbound_deferred);
    assert_int_equal(result.outbound_accepted, game->answer == GES_SINK_ACCEPTED);
    const GesPublishResult refused = ges_call_publish(call, ges_boolean(true));
    assert_false(refused.local_accepted || refused.outbound_attempted);
    game->handled++;
}

static void a_publication_reaches_scripts_whatever_the_sink_answers(void **state)
{
    (void)state;
    for (GesSinkAnswer answer = GES_SINK_REJECTED; answer <= GES_SINK_ACCEPTED; answer++) {
        Game game = {.answer = answer};
        const GesRunResult result = play(&game, publish_first_argument, ges_nothing());
        assert_int_equal(result.state, GES_RUN_COMPLETED);
        assert_int_equal(result.processed, 3);
        assert_int_equal(result.published, 1);
        assert_int_equal(game.offered, 1);
        ges_host_release(game.host);
    }
}

static void draw_in_scopes(GesCall *call, GesValue message, void *user)
{
    (void)message;
    const int64_t seed = SEED + 1;
    GesRandom outer = ges_random_from_seed(SEED), inner = ges_random_from_seed(seed);
    assert_true(ges_call_random_float(call, 2, 9) == ges_random_float(&outer, 2, 9));
    assert_true(ges_call_random_push(call, &seed));
    assert_true(ges_call_random_float(call, 1, 0) == ges_random_float(&inner, 0, 1));
    assert_true(ges_call_random_pop(call));
    assert_true(ges_call_random_float(call, 2, 9) == ges_random_float(&outer, 2, 9));
    ((Game *)user)->handled++;
}

static void closing_a_random_scope_restores_the_stream(void **state)
{
    (void)state;
    Game game = {0};
    assert_int_equal(play(&game, draw_in_scopes, ges_nothing()).state, GES_RUN_COMPLETED);
    ges_host_release(game.host);
}

static void close_no_scope(GesCall *call, GesValue message, void *user)
{
    (void)message;
    assert_false(ges_call_random_pop(call));
    ((Game *)user)->handled++;
}

static void closing_a_scope_that_is_not_open_fails_the_handler(void **state)
{
    (void)state;
    Game game = {0};
    const GesRunResult result = play(&game, close_no_scope, ges_nothing());
    assert_int_equal(result.state, GES_RUN_ERROR);
    assert_string_equal(result.diagnostic->code, "runtime.randomStackUnderflow");
    ges_host_release(game.host);
}

static void look_at_message(GesCall *call, GesValue message, void *user)
{
    (void)call;
    assert_true(ges_message_has_tag(message, "ice") && ges_message_has_tag(message, "#fire"));
    assert_false(ges_message_has_tag(message, "fir") || ges_message_has_tag(message, ""));
    assert_false(ges_message_has_tag(ges_item(message, 1), "ice"));
    assert_ptr_equal(ges_external_object(ges_item(message, 1)), user);
    assert_null(ges_external_object(message));
    ((Game *)user)->handled++;
}

static void tags_and_the_game_s_own_object_come_through_a_script(void **state)
{
    static const GesExternalType type = {.name = "Game"};
    (void)state;
    Game game = {0};
    const GesValue external = ges_new_external(NULL, &type, &game);
    assert_int_equal(play(&game, look_at_message, external).state, GES_RUN_COMPLETED);
    ges_release(external);
    ges_host_release(game.host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_publication_reaches_scripts_whatever_the_sink_answers),
        cmocka_unit_test(closing_a_random_scope_restores_the_stream),
        cmocka_unit_test(closing_a_scope_that_is_not_open_fails_the_handler),
        cmocka_unit_test(tags_and_the_game_s_own_object_come_through_a_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
