/* What the card game lends to its rules: an external type, three extensions and two handlers. */
#include "table.h"

#include <stdio.h>
#include <string.h>

static void get_card_field(GesCall *call, void *object, size_t field)
{
    static const char *const suits[] = {"♣", "♦", "♥", "♠"};
    static const char *const ranks[] = {"A", "2", "3",  "4", "5", "6", "7",
                                        "8", "9", "10", "J", "Q", "K"};
    const Card *card = object;
    char name[8];
    int size = snprintf(name, sizeof name, "%s%s", ranks[card->rank - 1], suits[card->suit]);
    GesValue value = field == 0 ? ges_integer(card->rank, GES_UNIT_NONE)
                                : ges_new_text(NULL, name, (size_t)size);
    ges_call_return(call, value);
    ges_release(value);
}

static const GesField card_fields[] = {{"rank", {.kind = GES_INTEGER}},
                                       {"name", {.kind = GES_TEXT}}};
const GesExternalType card_type = {"Card", card_fields, 2, .get = get_card_field};

static int seat_of(GesValue seat)
{
    return strcmp(ges_text(&seat, NULL), "dealer") == 0;
}

static void open_table(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count;
    Table *table = user;
    if (ges_as_integer(arguments[0]) < 11)
        ges_call_fail(call, &(GesDiagnostic){.code = "cards.badTarget",
                                             .message = "the target must be 11 or more"});
    else
        table->target = ges_as_integer(arguments[0]);
}

/* The card is picked from the host's random stream, so a seed repeats a game. */
static void draw(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count;
    Table *table = user;
    if (table->drawn == DECK_SIZE) {
        ges_call_fail(call,
                      &(GesDiagnostic){.code = "cards.emptyDeck", .message = "no card is left"});
        return;
    }
    Card *picked = &table->cards[ges_call_random_integer(call, table->drawn, DECK_SIZE - 1)];
    Card *top = &table->cards[table->drawn++], card = *picked;
    *picked = *top;
    *top = (Card){card.rank, card.suit, seat_of(arguments[0])};
    GesValue value = ges_new_external(NULL, &card_type, top);
    ges_call_return(call, value);
    ges_release(value);
}

static void hand(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count;
    Table *table = user;
    GesValue cards[DECK_SIZE] = {{0}};
    size_t held = 0;
    for (int i = 0; i < table->drawn; i++)
        if (table->cards[i].holder == seat_of(arguments[0]))
            cards[held++] = ges_new_external(NULL, &card_type, &table->cards[i]);
    GesValue list = ges_new_list(NULL, cards, held);
    ges_call_return(call, list);
    ges_release(list);
    while (held > 0)
        ges_release(cards[--held]);
}

static void show_draw(GesCall *call, GesValue message, void *user)
{
    (void)call;
    const Table *table = user;
    GesValue seat = ges_lookup(message, "seat"), card = ges_lookup(message, "card");
    printf("%s draws %s: %d of %d\n", ges_text(&seat, NULL), ges_text(&card, NULL),
           (int)ges_as_integer(ges_lookup(message, "total")), (int)table->target);
}

static void show_winner(GesCall *call, GesValue message, void *user)
{
    (void)call;
    Table *table = user;
    GesValue seat = ges_lookup(message, "seat");
    printf("%s wins\n", ges_text(&seat, NULL));
    table->finished = true;
}

void complain(void *user, const GesDiagnostic *diagnostic)
{
    (void)user;
    if (diagnostic->location.source_name)
        (void)fprintf(stderr, "%s:%u: ", diagnostic->location.source_name,
                      diagnostic->location.line);
    (void)fprintf(stderr, "%s [%s]\n", diagnostic->message, diagnostic->code);
}

static int64_t game_time(void *user)
{
    const Table *table = user;
    return table->now;
}

Table new_table(void)
{
    Table table = {0};
    for (int i = 0; i < DECK_SIZE; i++)
        table.cards[i] = (Card){i % 13 + 1, i / 13, -1};
    return table;
}

GesHost *new_table_host(Table *table, int64_t seed)
{
    GesHostOptions options = ges_host_defaults();
    options.seeded = true;
    options.seed = seed;
    options.clock = (GesClock){game_time, table};
    const GesSubscription drew = {"Drew(seat, card, total)", show_draw, .user = table};
    const GesSubscription won = {"Won(seat)", show_winner, .user = table};
    GesHost *host = NULL;
    if (ges_host_new(&options, &host) == GES_OK &&
        ges_host_define_type(host, &card_type) == GES_OK &&
        ges_host_define_extension(host, "table.open(target)", open_table, table) == GES_OK &&
        ges_host_define_extension(host, "table.hand(seat)", hand, table) == GES_OK &&
        ges_host_define_extension(host, "deck.draw(seat)", draw, table) == GES_OK &&
        ges_host_subscribe(host, &drew, NULL) == GES_OK &&
        ges_host_subscribe(host, &won, NULL) == GES_OK)
        return host;
    ges_host_release(host);
    return NULL;
}
