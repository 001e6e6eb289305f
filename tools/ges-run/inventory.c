/* Loads, unloads and reloads the event console's programs. */
#include "inventory.h"

#include <string.h>

#include "report.h"
#include "support/memory.h"

static bool add_entry(GesInventory *inventory, GesLoadedProgram loaded, GesEntry entry)
{
    GesEntry *entries = ges_grow(NULL, inventory->entries, &inventory->capacity,
                                 inventory->count + 1, sizeof entry);
    if (!entries)
        return ges_tool_check(inventory->session->tool, GES_NO_MEMORY);
    inventory->entries = entries;
    if (!ges_session_load(inventory->session, loaded, NULL, &entry.id))
        return false;
    entry.program = ges_program_keep(loaded.program);
    entries[inventory->count++] = entry;
    return true;
}

/* Sources are read again together, and any other file alone. */
static GesWords origin_of(GesWords paths, const GesPrograms *programs, size_t index,
                          size_t *position)
{
    const char *path = programs->items[index].path;
    *position = 0;
    while (*position < index && programs->items[index - *position - 1].path == path)
        ++*position;
    for (size_t i = 0; i < paths.count && programs->count > 1; i++)
        if (strcmp(paths.items[i], path) == 0)
            return (GesWords){paths.items + i, 1};
    return paths;
}

bool ges_inventory_load(GesInventory *inventory, GesWords paths)
{
    GesPrograms programs = {0};
    size_t first = inventory->count;
    bool loaded = ges_session_read(inventory->session, paths, &programs);
    for (size_t i = 0; i < programs.count && loaded; i++) {
        GesEntry entry = {.number = inventory->last_number + 1 + (int)i};
        entry.paths = origin_of(paths, &programs, i, &entry.position);
        loaded = add_entry(inventory, programs.items[i], entry);
    }
    while (!loaded && inventory->count > first)
        ges_inventory_unload(inventory, &inventory->entries[inventory->count - 1]);
    inventory->last_number += (int)(inventory->count - first);
    ges_programs_drop(&programs);
    return loaded;
}

void ges_inventory_unload(GesInventory *inventory, GesEntry *entry)
{
    ges_host_remove(inventory->session->host, entry->id);
    ges_program_release(entry->program);
    size_t later = --inventory->count - (size_t)(entry - inventory->entries);
    memmove(entry, entry + 1, later * sizeof *entry);
}

static bool read_again(GesInventory *fresh, GesEntry entry)
{
    GesPrograms programs = {0};
    bool loaded = ges_session_read(fresh->session, entry.paths, &programs);
    if (loaded && entry.position >= programs.count)
        loaded = ges_report_error(fresh->session, "run.command", "%s no longer holds program %d",
                                  entry.paths.items[0], entry.number);
    loaded = loaded && add_entry(fresh, programs.items[entry.position], entry);
    ges_programs_drop(&programs);
    return loaded;
}

bool ges_inventory_reload(GesInventory *inventory)
{
    GesSession *session = inventory->session;
    GesInventory fresh = {.session = session, .last_number = inventory->last_number};
    GesHost *old = session->host, *host = ges_session_new_host(session);
    if (!host)
        return false;
    session->host = host;
    bool loaded = true;
    for (size_t i = 0; i < inventory->count && loaded; i++)
        loaded = read_again(&fresh, inventory->entries[i]);
    if (!loaded || !ges_session_start(session)) {
        session->host = old;
        ges_host_release(host);
        ges_inventory_drop(&fresh);
        return false;
    }
    ges_host_release(old);
    ges_inventory_drop(inventory);
    *inventory = fresh;
    session->error_code = 0;
    return true;
}

GesEntry *ges_inventory_select(GesInventory *inventory, const char *selector)
{
    int64_t number = 0;
    bool numbered = ges_read_integer_word(selector + (*selector == '@'), &number);
    GesEntry *found = NULL;
    for (size_t i = 0; i < inventory->count; i++) {
        GesEntry *entry = &inventory->entries[i];
        if (numbered ? entry->number != number
                     : strcmp(ges_program_name(entry->program), selector) != 0)
            continue;
        if (found) {
            ges_report_error(inventory->session, "run.command",
                             "programs %d and %d are both named %s: give a number", found->number,
                             entry->number, selector);
            return NULL;
        }
        found = entry;
    }
    if (!found)
        ges_report_error(inventory->session, "run.command", "no program is called '%s': see :list",
                         selector);
    return found;
}

void ges_inventory_drop(GesInventory *inventory)
{
    for (size_t i = 0; i < inventory->count; i++)
        ges_program_release(inventory->entries[i].program);
    ges_deallocate(NULL, inventory->entries, inventory->capacity * sizeof(GesEntry));
}
