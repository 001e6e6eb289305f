/* Builds programs from tables, so that tests can make what no compiler would. */
#ifndef GES_TESTS_DRAFT_H
#define GES_TESTS_DRAFT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "program/format.h"
#include "program/opcodes.h"
#include "program/seal.h"
#include "support/memory.h"

/* Every draft starts with these pools. */
enum {
    S_TEST,
    S_MAIN,
    S_DONE,
    S_VALUE,
    S_HELPER,
    S_ITEM,
    S_BLANK,
    S_RANGE,
    S_PROSE,
    S_EXTENSION,
    S_HELPER_TWIN
};
enum {
    L_EMPTY,
    L_R0,
    L_R1,
    L_R0_R1,
    L_R1_R2,
    L_R1_R1,
    L_VALUE,
    L_VALUE_TWIN,
    L_BLANKS,
    L_DONE_VALUE,
    L_PROSE
};

/* An instruction from its opcode, flags, words R, X and Y, and payload. */
#define FLAGGED(opcode, flags, r, x, y, payload)               \
    {                                                          \
        GES_OP_##opcode, flags, {r, (uint16_t)(x), y}, payload \
    }
#define OP(opcode, r, x, y) FLAGGED(opcode, 0, r, x, y, 0)
#define BARE(opcode) OP(opcode, 0, 0, 0)
#define LOCALS(count) OP(REGISTER_LOCALS, 0, count, 0)
#define INTEGER(r, value) FLAGGED(LOAD_INTEGER, 0, r, 0, 0, value)
#define JUMP(target) OP(JUMP, 0, 0, target)
#define CALL(r, entry) OP(CALL, r, 0, entry)
#define STAGE(x) OP(STAGE_REGISTER, 0, x, 0)
#define DONE(list) OP(EMIT_MESSAGE, 0, 0, list)
#define RETURN BARE(RETURN_VOID)

typedef struct Draft {
    GesProgramData data;
    GesBinding bindings[6];
    GesInstruction code[24];
} Draft;

/* A handler for Main() at address 0, which declares ample resources, and Done(value) as
 * outbound message 0. The draft points into itself, so it must not move. */
void draft_start(Draft *draft, const GesInstruction *code, size_t count);
#define CODE(...) \
    (const GesInstruction[]){__VA_ARGS__}, GES_COUNT_OF(((const GesInstruction[]){__VA_ARGS__}))
GesBinding *draft_bind(Draft *draft, uint8_t kind, uint16_t id, uint16_t name, uint16_t labels,
                       uint16_t entry);

/* A draft with every optional section. Its one source is two lines, the first with an accent. */
typedef struct FullDraft {
    Draft draft;
    GesDebugSymbol symbol;
    GesDebugSymbols symbols;
    uint32_t line_starts[2];
    GesMappedSource mapped;
    GesMapping mapping;
    GesSourceMap map;
    GesArchivedSource archived[2];
    GesSourceArchive archive;
    GesBuildMetadata build;
    uint8_t payload[3];
    GesOpaqueSection opaque;
} FullDraft;

void full_draft_start(FullDraft *full);

/* What a reporter was told. */
typedef struct Verdict {
    int reports, error;
    GesFormatPlace place;
    char code[48];
} Verdict;

GesReporter verdict_reporter(Verdict *verdict);

/* Seals the draft, and gives the GesFormatError that refused it, or zero. */
Verdict verdict_on(const GesProgramData *data);
GesProgram *sealed(const GesProgramData *data);
/* The canonical bytes. The caller drops the buffer. */
GesBuffer encoded(const GesProgram *program);

#define assert_accepted(draft) assert_int_equal(verdict_on(&(draft)->data).error, 0)
#define assert_refused(draft, why, entry)                   \
    do {                                                    \
        const Verdict verdict = verdict_on(&(draft)->data); \
        assert_int_equal(verdict.error, GES_FORMAT_##why);  \
        assert_int_equal(verdict.place.entry_index, entry); \
    } while (0)

/* The same for a draft that has nothing but its code. */
#define assert_code_accepted(...)               \
    do {                                        \
        Draft plain;                            \
        draft_start(&plain, CODE(__VA_ARGS__)); \
        assert_accepted(&plain);                \
    } while (0)
#define assert_code_refused(why, entry, ...)    \
    do {                                        \
        Draft plain;                            \
        draft_start(&plain, CODE(__VA_ARGS__)); \
        assert_refused(&plain, why, entry);     \
    } while (0)

#endif
