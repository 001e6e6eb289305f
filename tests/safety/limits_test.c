/* What only a game can see of MaxMemoryBytes and MaxWork: the bytes taken, and the host afterward.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>
#include <ges/compiler.h>

#include "budget.h"
#include "support/buffer.h"
#include "value/equality.h"

enum { MEGABYTE = 1 << 20, MEMORY = 8 * MEGABYTE };

typedef struct Game {
    GesHost *host;
    Budget budget;
    size_t peak;
    const char *stopped_by;
    int answers;
} Game;

static void *resize_and_measure(void *user, void *block, size_t old_size, size_t new_size)
{
    Game *game = user;
    void *resized = resize_within(&game->budget, block, old_size, new_size);
    game->peak = game->budget.live > game->peak ? game->budget.live : game->peak;
    return resized;
}

static void limit_reached(void *user, const GesLimitEvent *event)
{
    if (event->stopped)
        ((Game *)user)->stopped_by = event->name;
}

static void answered(GesCall *call, GesValue message, void *user)
{
    (void)call, (void)message;
    ((Game *)user)->answers++;
}

/* The handler for Ask needs a megabyte. */
static void begin(Game *game, const char *script, int64_t work)
{
    static const char ask[] =
        "on Ask(x) { emit Answer((from 1 to 20)[:fold all be 'a', i => all + all]) }";
    *game = (Game){.budget = {SIZE_MAX, 0}, .stopped_by = ""};
    GesHostOptions options = ges_host_defaults();
    options.allocator = &(GesAllocator){resize_and_measure, game};
    options.observer = (GesObserver){.limit_reached = limit_reached, .user = game};
    options.limits[GES_MAX_MEMORY_BYTES] = MEMORY;
    options.limits[GES_MAX_WORK] = work;
    options.limits[GES_MAX_PROCESSED_EVENTS_PER_RUN] = 0;
    const GesSource sources[] = {{NULL, script, strlen(script)}, {NULL, ask, sizeof ask - 1}};
    const GesSubscription answer = {.message = "Answer", .handle = answered, .user = game};
    GesProgram *program = NULL;
    assert_false(
        ges_compile(sources, 2, NULL, NULL, &program) || ges_host_new(&options, &game->host) ||
        ges_host_subscribe(game->host, &answer, NULL) ||
        ges_host_load(game->host, program, NULL, NULL, NULL) || ges_host_start(game->host).state);
    ges_program_release(program);
}

static GesRunState send(const Game *game, const char *spelling, GesValue argument)
{
    const GesValue signature = ges_new_signature(NULL, spelling);
    assert_true(ges_host_send(game->host, signature, &argument, 1, ges_nothing()));
    ges_release(signature);
    return ges_host_run(game->host).state;
}

static void end(const Game *game)
{
    ges_host_release(game->host);
    assert_int_equal(game->budget.live, 0);
}

static void assert_stopped_at_memory_limit(Game *game, const char *script)
{
    begin(game, script, 0);
    assert_int_equal(send(game, "Go(x)", ges_integer(1, GES_UNIT_NONE)), GES_RUN_LIMIT_REACHED);
    assert_string_equal(game->stopped_by, "MaxMemoryBytes");
    assert_in_range(game->peak, MEMORY / 4, MEMORY + MEGABYTE / 8);
}

static void the_default_is_256_mebibytes(void **state)
{
    (void)state;
    assert_int_equal(ges_host_defaults().limits[GES_MAX_MEMORY_BYTES], 256 * MEGABYTE);
}

static void a_stopped_handler_frees_what_it_held(void **state)
{
    static const char *const scripts[] = {
        "on Go(x) { let y be (from 1 to 99)[:fold all be 'a', i => all + all] }",
        "on Go(x) { let y be (from 1 to 99)[:fold all be [x], i => all | all] }",
        "on Go(x) { let y be (from 1 to 99)[:fold all be [x], i => [all, all] as :Text] }",
        "on Go(x) { let r be (from 1 to 999) as :List\nlet y be r[:select i => r zip r] }"};
    (void)state;
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        Game game;
        assert_stopped_at_memory_limit(&game, scripts[i]);
        assert_in_range(ges_host_memory(game.host), 0, MEGABYTE / 8);
        assert_int_equal(send(&game, "Ask(x)", ges_nothing()), GES_RUN_COMPLETED);
        assert_int_equal(game.answers, 1);
        end(&game);
    }
}

static void queued_messages_count_and_are_still_delivered(void **state)
{
    (void)state;
    Game game;
    assert_stopped_at_memory_limit(
        &game, "on Go(x) { if x < 18 { emit Go(x: x + 1); emit Go(x: x + 1) } }");
    assert_true(ges_host_pending(game.host) > 10000);
    while (!ges_host_is_idle(game.host))
        ges_host_run(game.host);
    assert_int_equal(send(&game, "Ask(x)", ges_nothing()), GES_RUN_COMPLETED);
    assert_int_equal(game.answers, 1);
    end(&game);
}

static void delayed_messages_count(void **state)
{
    (void)state;
    Game game;
    assert_stopped_at_memory_limit(&game, "on Go(x) { emit after 999s Go(x: x); emit Go(x: x) }");
    assert_true(ges_host_pending(game.host) > 10000);
    /* They stay after the stop, and leave no room for a megabyte. */
    assert_in_range(ges_host_memory(game.host), MEMORY - MEGABYTE / 2, MEMORY);
    end(&game);
}

/* So many lists around a number, each of which holds the next `width` times. */
static GesValue new_tower(int levels, size_t width)
{
    GesValue tower = ges_integer(1, GES_UNIT_NONE);
    for (int i = 0; i < levels; i++) {
        const GesValue items[] = {tower, tower};
        tower = ges_new_list(NULL, items, width);
        ges_release(items[0]);
    }
    return tower;
}

static bool equal_towers(int levels, size_t width)
{
    const GesValue left = new_tower(levels, width), right = new_tower(levels, width);
    assert_true(ges_kind(left) == GES_LIST && ges_equal(left, left));
    const bool equal = ges_equal(left, right);
    ges_release(left);
    ges_release(right);
    return equal;
}

static void a_comparison_that_cannot_finish_gives_false(void **state)
{
    (void)state;
    assert_true(equal_towers(512, 1));
    assert_false(equal_towers(514, 1));
    assert_true(equal_towers(10, 2));
    assert_false(equal_towers(60, 2));
}

/* Texts that start their search in one corner of an index of any size, or else anywhere. */
static GesValue new_keys(bool colliding)
{
    enum { COUNT = 2000 };
    GesValue keys[COUNT];
    for (int count = 0, tried = 0; count < COUNT; tried++) {
        char key[16];
        keys[count] = ges_new_text(NULL, key, (size_t)snprintf(key, sizeof key, "k%d", tried));
        count += !colliding || ges_first_probe(ges_text_hash(keys[count]), 256) == 0;
    }
    return ges_new_list(NULL, keys, COUNT);
}

static void keys_that_collide_are_paid_for_each_time(void **state)
{
    static const char *const uses[] = {"(map | [a: i])[:first]", "keys[:count k where k in map]",
                                       "map - keys"};
    (void)state;
    for (size_t i = 0; i < 2 * sizeof uses / sizeof *uses; i++) {
        const bool colliding = i % 2;
        GesBuffer script = {0};
        ges_buffer_printf(&script,
                          "on Go(keys) { let map be [:] | keys; emit Answer(map[:first])\n"
                          "  for i from 1 to 8 { let y be %s } }",
                          uses[i / 2]);
        Game game;
        begin(&game, script.bytes, 12000000);
        const GesValue keys = new_keys(colliding);
        send(&game, "Go(keys)", keys);
        assert_string_equal(game.stopped_by, colliding ? "MaxWork" : "");
        ges_host_run(game.host);
        assert_int_equal(game.answers, 1);
        ges_release(keys);
        ges_buffer_drop(&script);
        end(&game);
    }
}

static void an_instruction_pays_for_thousands_of_operands(void **state)
{
    static const char *const forms[][2] = {{"emit Out(", ")"},
                                           {"let y be [:cartesian 1, ", " :count z where z]"}};
    (void)state;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        GesBuffer script = {0};
        ges_buffer_printf(&script, "on Go(x) { for i from 1 to 1000 { %s x", forms[i][0]);
        for (int operand = 0; operand < 5000; operand++)
            ges_buffer_append_text(&script, ", x");
        ges_buffer_printf(&script, "%s } }", forms[i][1]);
        Game game;
        begin(&game, script.bytes, 8000000);
        send(&game, "Go(x)", ges_nothing());
        assert_string_equal(game.stopped_by, "MaxWork");
        ges_buffer_drop(&script);
        end(&game);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_256_mebibytes),
        cmocka_unit_test(a_stopped_handler_frees_what_it_held),
        cmocka_unit_test(queued_messages_count_and_are_still_delivered),
        cmocka_unit_test(delayed_messages_count),
        cmocka_unit_test(a_comparison_that_cannot_finish_gives_false),
        cmocka_unit_test(keys_that_collide_are_paid_for_each_time),
        cmocka_unit_test(an_instruction_pays_for_thousands_of_operands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
