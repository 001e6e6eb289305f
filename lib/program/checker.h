/* The state that the validator's passes share. Each pass relies on those before it.
 *
 * Many instructions may name one long string or list. What is learnt about each is kept here, so
 * that the work grows with the size of the file and not with the product of its tables.
 */
#ifndef GES_PROGRAM_CHECKER_H
#define GES_PROGRAM_CHECKER_H

#include "program/format.h"
#include "program/layout.h"
#include "program/model.h"
#include "program/opcodes.h"

/* The grammars of names, as bits. */
typedef enum GesGrammar {
    GES_GRAMMAR_LOWER = 0x01,
    GES_GRAMMAR_UPPER = 0x02,
    GES_GRAMMAR_LABEL = 0x04,
    GES_GRAMMAR_VARIABLE = 0x08,
    GES_GRAMMAR_HANDLER = 0x10,
    GES_GRAMMAR_EXTENSION = 0x20,
    GES_GRAMMAR_ANY = 0x40,
    GES_GRAMMAR_SHAPE = 0x80 /* of a list only: an upper name, then labels */
} GesGrammar;

typedef struct GesListFacts {
    uint8_t grammars;  /* those that its strings are known to follow */
    uint32_t frame;    /* as registers: one more than the highest, or zero if not yet known */
    uint64_t *results; /* as results: its registers in order, once they are known to differ */
} GesListFacts;

typedef struct GesChecker {
    const GesProgramData *data;
    GesArena *arena;
    const GesReporter *reporter;
    GesStatus status;
    GesSectionType section; /* with `entry`, the place of the next failure */
    uint32_t entry;         /* GES_NO_ENTRY for the section as a whole */

    uint8_t *grammars; /* for each string: those that it is known to follow */
    uint16_t *twins;   /* for each string: the first with the same bytes */
    GesListFacts *lists;
    uint64_t *binding_ids; /* sorted; see ges_find_binding() */
    uint16_t *records;     /* for each first twin: the record of that name, or GES_NO_INDEX */

    GesRoutine *routines;
    uint32_t routine_count;
    uint32_t *callees_first;
    GesFrameState *states;
    uint32_t *frames_needed; /* for each instruction: one more than its highest register */
} GesChecker;

#define GES_NO_ENTRY UINT32_MAX

/* Reports a failure at the checker's place. Always false. */
__attribute__((format(printf, 3, 4))) bool ges_reject(GesChecker *checker, GesFormatError error,
                                                      const char *format, ...);
/* Zeroed room that lasts as long as the layout, or NULL. */
void *ges_checker_array(GesChecker *checker, size_t count, size_t item_size);
#define GES_CHECKER_NEW(checker, Type, count) \
    ((Type *)ges_checker_array(checker, count, sizeof(Type)))

bool ges_check_utf8(GesChecker *checker, GesString string);
/* `what` says in a message what the string or list is. A name that breaks its grammar is an
 * invalid operand in the code, and makes the program invalid anywhere else. */
bool ges_check_string(GesChecker *checker, uint16_t string, GesGrammar grammar, const char *what);
bool ges_check_list(GesChecker *checker, uint16_t list, const char *what);
bool ges_check_string_list(GesChecker *checker, uint16_t list, GesGrammar grammar,
                           const char *what);

/* The index of the binding with this kind and id, or GES_NO_INDEX. */
uint16_t ges_find_binding(const GesChecker *checker, uint8_t kind, uint16_t id);

/* The passes, in order. */
bool ges_check_bindings(GesChecker *checker);
bool ges_check_operands(GesChecker *checker);
bool ges_check_calls(GesChecker *checker);
bool ges_check_frames(GesChecker *checker);
bool ges_check_escapes(GesChecker *checker);
bool ges_check_debug(GesChecker *checker);

#endif
