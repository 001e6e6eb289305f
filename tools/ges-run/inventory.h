/* The programs that the event console holds, and the changes that it can make to them.
 * A function that returns false has said why, and has left the inventory as it was. */
#ifndef GES_RUN_INVENTORY_H
#define GES_RUN_INVENTORY_H

#include "session.h"

typedef struct GesEntry {
    int number; /* what the user calls it; it is never reused */
    GesProgram *program;
    GesId id;
    GesWords paths;  /* from which it was read */
    size_t position; /* among the programs that those hold */
} GesEntry;

typedef struct GesInventory {
    GesSession *session;
    GesEntry *entries;
    size_t count, capacity;
    int last_number;
} GesInventory;

/* Loads each program that the files hold. The paths must last as long as the tool. */
bool ges_inventory_load(GesInventory *inventory, GesWords paths);
void ges_inventory_unload(GesInventory *inventory, GesEntry *entry);
/* Reads every program again, and starts them together on a new host. */
bool ges_inventory_reload(GesInventory *inventory);
/* The entry with this number or module name, or NULL after an error. */
GesEntry *ges_inventory_select(GesInventory *inventory, const char *selector);
void ges_inventory_drop(GesInventory *inventory);

#endif
