/* A card game with a frame loop and hot reload.
 *
 *     cards SEED RULES [FRAME NEW-RULES]    play, and change the rules before that frame
 *     cards --manifest                      write the host manifest for ges-link and ges-run
 */
#include <ges/compiler.h>
#include <ges/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

/* The budget is tiny so that handlers are seen to pause. A real game would allow thousands. */
enum { OPCODES_PER_FRAME = 25, FRAME_MICROSECONDS = 16667, MAX_RULES_SIZE = 1 << 20 };

static const GesReporter reporter = {complain, NULL};

typedef struct Game {
    Table table;
    GesHost *host;
    GesId rules;
    GesRunState state; /* of the last frame */
} Game;

static GesProgram *compile_rules(const char *path)
{
    static char text[MAX_RULES_SIZE];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return NULL;
    }
    GesSource source = {path, text, fread(text, 1, sizeof text, file)};
    bool whole = feof(file);
    (void)fclose(file);
    const GesExternalType *types[] = {&card_type};
    GesCompileOptions options = {.external_types = types, .external_type_count = 1};
    GesProgram *program = NULL;
    if (whole)
        ges_compile(&source, 1, &options, &reporter, &program);
    else
        (void)fprintf(stderr, "%s: cannot read all of it\n", path);
    return program;
}

static bool start(GesHost *host, const GesProgram *program, GesId *id)
{
    if (!host || !program || ges_host_load(host, program, NULL, &reporter, id) != GES_OK)
        return false;
    GesRunResult result = ges_host_start(host);
    if (result.diagnostic)
        complain(NULL, result.diagnostic);
    return result.state == GES_RUN_COMPLETED;
}

/* Rules are tried on a copy of the table first, so a failure there cannot harm the game. */
static bool initializes(const Game *game, const GesProgram *program)
{
    Table copy = game->table;
    GesHost *trial = new_table_host(&copy, ges_host_seed(game->host));
    bool started = start(trial, program, NULL);
    ges_host_release(trial);
    return started;
}

/* A message's recipients are fixed when it is sent. So a paused handler and any pending timers
 * finish under the old rules, and all that they send from now on goes to the new. */
static void reload(Game *game, const char *path)
{
    GesProgram *program = compile_rules(path);
    GesId fresh;
    bool loaded = initializes(game, program) &&
                  ges_host_load(game->host, program, NULL, &reporter, &fresh) == GES_OK;
    ges_program_release(program);
    if (loaded) {
        ges_host_remove(game->host, game->rules);
        game->rules = fresh;
    }
    printf("(%s%s%s)\n", loaded ? "new rules" : "the old rules stay",
           game->state == GES_RUN_PAUSED ? ", handler paused" : "",
           ges_host_next_delay(game->host) >= 0 ? ", timer pending" : "");
}

static bool play(Game *game, long reload_frame, const char *new_rules)
{
    GesValue deal = ges_new_signature(NULL, "Deal");
    bool going = ges_host_send(game->host, deal, NULL, 0, ges_nothing());
    ges_release(deal);
    for (long frame = 1; going; frame++) {
        if (frame == reload_frame)
            reload(game, new_rules);
        GesRunResult result = ges_host_run_frame(game->host, OPCODES_PER_FRAME);
        if (result.diagnostic)
            complain(NULL, result.diagnostic);
        game->state = result.state;
        game->table.now += FRAME_MICROSECONDS;
        going = result.state == GES_RUN_PAUSED || result.state == GES_RUN_WAITING;
    }
    if (!game->table.finished)
        (void)fputs("the rules ended the game without a winner\n", stderr);
    return game->table.finished;
}

static bool write_to_file(void *file, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

int main(int argc, char **argv)
{
    bool describes = argc == 2 && strcmp(argv[1], "--manifest") == 0, done;
    if (!describes && argc != 3 && argc != 5) {
        (void)fputs("usage: cards SEED RULES [FRAME NEW-RULES] | cards --manifest\n", stderr);
        return 2;
    }
    Game game = {.table = new_table()};
    game.host = new_table_host(&game.table, strtoll(argv[1], NULL, 10));
    if (describes) {
        const char *const sends[] = {"Deal()", NULL};
        done = game.host && ges_manifest_write(game.host, sends, NULL,
                                               &(GesOutput){write_to_file, stdout}) == GES_OK;
    } else {
        GesProgram *program = compile_rules(argv[2]);
        done = start(game.host, program, &game.rules) &&
               play(&game, argc == 5 ? strtol(argv[3], NULL, 10) : 0, argv[argc - 1]);
        ges_program_release(program);
    }
    ges_host_release(game.host);
    return done ? 0 : 1;
}
