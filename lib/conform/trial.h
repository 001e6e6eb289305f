/* One case while it runs: its scratch memory, its programs, and how it ends. */
#ifndef GES_CONFORM_TRIAL_H
#define GES_CONFORM_TRIAL_H

#include "conform/catalog.h"
#include "conform/portable.h"
#include "conform/runner.h"
#include "support/buffer.h"

typedef struct GesTrial {
    const GesEnvironment *environment;
    const GesAllocator *allocator;
    const GesCase *test;
    GesCaseResult *result;
    GesArena *kept;   /* the report's */
    GesArena scratch; /* dropped with the trial */
    GesDescriber describer;
    GesCatalog catalog;
    GesProgram **programs; /* one for each of the case's, or its fixture; released with the trial */
    size_t program_count;
    GesBuffer path;     /* of what is being compared */
    GesByteRange place; /* the nearest part of the suite that says what is expected there */
} GesTrial;

/* The trial must not move, and is closed whether it opens or not. */
bool ges_trial_open(GesTrial *trial, const GesEnvironment *environment, GesArena *kept,
                    GesCaseResult *result);
void ges_trial_close(GesTrial *trial);

/* Ends the case with an error, unless it has one already. Returns false. */
__attribute__((format(printf, 3, 4))) bool ges_trial_abort(GesTrial *trial, GesOutcome outcome,
                                                           const char *format, ...);
/* Whether a call to the product succeeded. If not, `activity` is aborted. */
bool ges_trial_check(GesTrial *trial, GesStatus status, const char *activity);
bool ges_trial_is_aborted(const GesTrial *trial);

/* A new list or map in the scratch arena. */
GesDatum *ges_trial_new(GesTrial *trial, GesDatumKind kind);
/* Adds what is reported to the result's diagnostics. */
GesReporter ges_trial_reporter(GesTrial *trial);

/* ---- Programs, in programs.c ---- */

/* Compiles one program of a case against the catalog, without the binary round trip. */
GesStatus ges_case_compile(const GesCase *test, size_t index, const GesCatalog *catalog,
                           const GesReporter *reporter, GesProgram **program);
/* Fills `programs`, each after its round trip if the case asks for one. */
bool ges_trial_compile(GesTrial *trial);
/* The canonical bytes of a program, as a text datum in the scratch arena. NULL once aborted. */
const GesDatum *ges_trial_write(GesTrial *trial, const GesProgram *program);
/* Reads bytes that must be a program. NULL once aborted. */
GesProgram *ges_trial_read(GesTrial *trial, const GesDatum *bytes, GesRetention retention);
/* Compares the dump of a program with the case's GESA. */
void ges_trial_compare_dump(GesTrial *trial, const GesProgram *program);
/* The identity of the handler that a binding declares, such as "Hit(amount)" or "Hit(*)".
 * NULL for a binding of another kind. */
const char *ges_trial_handler_id(GesTrial *trial, const GesProgramData *data,
                                 const GesBinding *binding);

/* ---- The kinds ---- */

/* Runs the startup and the steps in each host, with the trial's programs. */
void ges_trial_run_scenario(GesTrial *trial);

void ges_try_script_api(GesTrial *trial);
void ges_try_compile_error(GesTrial *trial);
void ges_try_load_error(GesTrial *trial);
void ges_try_message_api(GesTrial *trial);
void ges_try_value_api(GesTrial *trial);
void ges_try_external_type_api(GesTrial *trial);
void ges_try_compile_metadata(GesTrial *trial);
void ges_try_bytecode(GesTrial *trial);
void ges_try_bytecode_snapshot(GesTrial *trial);
void ges_try_program_binary(GesTrial *trial);
void ges_try_performance(GesTrial *trial);

#endif
