/* The event console's commands. */
#ifndef GES_RUN_COMMANDS_H
#define GES_RUN_COMMANDS_H

#include "inventory.h"

/* Whether a line is a command. An extension call or a constructor also starts with a colon. */
bool ges_is_command(const char *line);
/* Carries out a command, and returns false for :quit. */
bool ges_run_command(GesInventory *inventory, const char *line);

#endif
