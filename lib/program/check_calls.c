/* Divides the code into routines, and proves that none of them can call itself. */
#include "program/checker.h"

static bool find_routines(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    GesFrameState *states = checker->states;
    enum { ENTRY = 0 };
    for (uint32_t at = 0; at < data->binding_count; at++)
        if (data->bindings[at].entry != GES_NO_INDEX)
            states[data->bindings[at].entry].routine = ENTRY;
    for (uint32_t at = 0; at < data->code_count; at++)
        if (data->code[at].opcode == GES_OP_CALL)
            states[data->code[at].word[GES_WORD_Y]].routine = ENTRY;
    for (uint32_t at = 0; at < data->code_count; at++)
        checker->routine_count += states[at].routine == ENTRY;

    checker->routines = GES_CHECKER_NEW(checker, GesRoutine, checker->routine_count);
    if (!checker->routines)
        return false;
    for (uint32_t at = 0, count = 0; at < data->code_count; at++) {
        if (states[at].routine == ENTRY)
            checker->routines[count++].entry = at;
        if (count > 0) {
            states[at].routine = count - 1;
            checker->routines[count - 1].end = at + 1;
        }
    }
    return true;
}

/* Only a record's binding has an entry, of those that an instruction can name. */
static void find_callees(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    for (uint32_t at = 0; at < data->code_count; at++) {
        GesFrameState *state = &checker->states[at];
        uint16_t entry = GES_NO_INDEX;
        if (data->code[at].opcode == GES_OP_CALL)
            entry = data->code[at].word[GES_WORD_Y];
        else if (state->binding != GES_NO_INDEX)
            entry = data->bindings[state->binding].entry;
        if (entry != GES_NO_INDEX)
            state->callee = (uint16_t)checker->states[entry].routine;
    }
}

typedef struct Visit {
    enum { UNSEEN, ON_PATH, FINISHED } progress;
    uint32_t address; /* the next instruction to look at */
    uint32_t caller;
} Visit;

/* A depth-first walk whose path is linked through `visits`, so the native stack stays flat. */
static bool order_from(GesChecker *checker, Visit *visits, uint32_t root, uint32_t *finished)
{
    visits[root] = (Visit){ON_PATH, checker->routines[root].entry, UINT32_MAX};
    for (uint32_t routine = root; routine != UINT32_MAX;) {
        Visit *visit = &visits[routine];
        if (visit->address == checker->routines[routine].end) {
            visit->progress = FINISHED;
            checker->callees_first[(*finished)++] = routine;
            routine = visit->caller;
            continue;
        }
        checker->entry = visit->address++;
        const uint16_t callee = checker->states[checker->entry].callee;
        if (callee == GES_NO_INDEX || visits[callee].progress == FINISHED)
            continue;
        if (visits[callee].progress == ON_PATH)
            return ges_reject(checker, GES_FORMAT_CYCLIC_CALL_GRAPH,
                              "this call makes the routine at %u call itself",
                              checker->routines[callee].entry);
        visits[callee] = (Visit){ON_PATH, checker->routines[callee].entry, routine};
        routine = callee;
    }
    return true;
}

bool ges_check_calls(GesChecker *checker)
{
    if (!find_routines(checker))
        return false;
    find_callees(checker);
    Visit *visits = GES_CHECKER_NEW(checker, Visit, checker->routine_count);
    checker->callees_first = GES_CHECKER_NEW(checker, uint32_t, checker->routine_count);
    if (!visits || !checker->callees_first)
        return false;
    uint32_t finished = 0;
    for (uint32_t root = 0; root < checker->routine_count; root++)
        if (visits[root].progress == UNSEEN && !order_from(checker, visits, root, &finished))
            return false;
    return true;
}
