/* What the instruments remember about each instruction of each program. */
#ifndef GES_RUN_SITES_H
#define GES_RUN_SITES_H

#include <ges/program.h>

typedef struct GesCost {
    int64_t count, nanoseconds;
} GesCost;

typedef struct GesSite {
    GesCost instruction;
    GesCost handler; /* of the handler that starts here */
    bool gave_nothing;
} GesSite;

typedef struct GesProgramSites {
    GesProgram *program;
    GesSite *sites; /* by address */
    struct GesProgramSites *next;
} GesProgramSites;

/* All zero is empty. */
typedef struct GesSites {
    GesProgramSites *programs;
    /* What is being timed, and since when. */
    GesSite *running, *running_handler;
    int64_t started;
} GesSites;

/* NULL if memory ran out. The program is kept until the sites are dropped. */
GesSite *ges_site(GesSites *sites, const GesProgram *program, uint32_t address);
void ges_sites_drop(GesSites *sites);

#endif
