/* A table of instructions for each program, made when the program first runs. */
#include "sites.h"

#include <stdlib.h>

GesSite *ges_site(GesSites *sites, const GesProgram *program, uint32_t address)
{
    GesProgramSites **link = &sites->programs;
    while (*link && (*link)->program != program)
        link = &(*link)->next;
    if (!*link) {
        GesProgramSites *made = malloc(sizeof *made);
        GesSite *table = calloc(ges_program_data(program)->code_count, sizeof *table);
        if (!made || !table) {
            free(made);
            free(table);
            return NULL;
        }
        *made = (GesProgramSites){ges_program_keep(program), table, NULL};
        *link = made;
    }
    return &(*link)->sites[address];
}

void ges_sites_drop(GesSites *sites)
{
    while (sites->programs) {
        GesProgramSites *first = sites->programs;
        sites->programs = first->next;
        ges_program_release(first->program);
        free(first->sites);
        free(first);
    }
}
