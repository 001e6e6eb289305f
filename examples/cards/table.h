/* The state of a card game, and the host through which its rules see that state. */
#ifndef CARDS_TABLE_H
#define CARDS_TABLE_H

#include <ges/ges.h>

enum { DECK_SIZE = 52 };

typedef struct Card {
    int rank, suit;
    int holder; /* a seat, or -1 in the deck */
} Card;

typedef struct Table {
    Card cards[DECK_SIZE];
    int drawn;
    int64_t target;
    int64_t now; /* microseconds of game time */
    bool finished;
} Table;

extern const GesExternalType card_type;

Table new_table(void);
/* NULL if memory ran out. The table must outlive the host. */
GesHost *new_table_host(Table *table, int64_t seed);
/* Prints a diagnostic on standard error. */
void complain(void *user, const GesDiagnostic *diagnostic);

#endif
