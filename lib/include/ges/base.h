/* What every part of the library shares: memory, status codes and diagnostics.
 *
 * Three rules hold across all the headers.
 *
 * Ownership. Arguments are borrowed for the length of the call: the library
 * copies or retains what it needs. What a function named `new` or `keep` gives
 * you is yours to release, and so is what compiling or reading gives you.
 * Everything else that you are handed is borrowed from where it came from.
 *
 * Failure. Nothing exits, jumps or prints. A function returns a GesStatus, and
 * tells an optional GesReporter what was wrong and where.
 *
 * Threads. The library has no global state. Programs and the values that you
 * own may be used from any thread at once; a host by one thread at a time.
 */
#ifndef GES_BASE_H
#define GES_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's release, such as "0.1.0". */
const char *ges_version(void);

typedef enum GesStatus {
    GES_OK,
    GES_FAILED,           /* the input was refused, and the reporter was told why */
    GES_NO_MEMORY,        /* the allocator or the host's memory limit said no */
    GES_INVALID_ARGUMENT, /* the call itself is wrong; nothing has changed */
    GES_INVALID_STATE     /* the call is not allowed at this moment; nothing has changed */
} GesStatus;

/* A phrase for a status, such as "out of memory". */
const char *ges_status_text(GesStatus status);

/* Where memory comes from. Wherever an allocator is asked for, NULL means malloc.
 *
 * `resize` works as realloc does. With a NULL block it allocates, and with a
 * new size of zero it frees and returns NULL. Blocks are aligned as malloc's
 * are. The struct is copied; `user` must outlive everything allocated.
 */
typedef struct GesAllocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} GesAllocator;

/* Where text or bytes go. `write` returns false to stop the writer. */
typedef struct GesOutput {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} GesOutput;

typedef enum GesPhase {
    GES_PHASE_PARSE = 1,
    GES_PHASE_VALIDATE,
    GES_PHASE_COMPILE,
    GES_PHASE_DECODE,
    GES_PHASE_LINK,
    GES_PHASE_RUNTIME
} GesPhase;

typedef enum GesSymbolKind {
    GES_SYMBOL_UNKNOWN,
    GES_SYMBOL_TYPE,
    GES_SYMBOL_PREDICATE,
    GES_SYMBOL_FUNCTION,
    GES_SYMBOL_HANDLER,
    GES_SYMBOL_MESSAGE,
    GES_SYMBOL_VARIABLE,
    GES_SYMBOL_GLOBAL_DEFINITION
} GesSymbolKind;

/* A stretch of source. Lines and columns start at 1, columns count Unicode
 * scalars, and the end is exclusive. What is not known is zero or NULL. */
typedef struct GesLocation {
    const char *source_name;
    uint32_t source_id;
    uint32_t line, column;
    uint32_t end_line, end_column;
    const char *line_text; /* the first line, without its line end or a terminator */
    size_t line_size;
} GesLocation;

/* Where in a .gesb file a decode diagnostic points. What is not known is -1. */
typedef struct GesFormatPlace {
    int64_t byte_offset;
    int32_t section_type;
    int32_t entry_index;
} GesFormatPlace;

/* One problem. Branch on `code`, which is stable; `message` is for people. */
typedef struct GesDiagnostic {
    GesPhase phase;
    const char *code; /* such as "validate.missingCallable" */
    const char *message;
    const char *symbol; /* NULL when absent, as are the two names below */
    GesSymbolKind symbol_kind;
    const char *program_name;
    const char *handler_name;
    GesLocation location;
    int format_error; /* decode only: a GesFormatError */
    /* Decode only, but for a load that a limit refuses. Then `symbol` is the limit's name, and
     * `entry_index` an address for ges_program_locate(). */
    GesFormatPlace format_place;
} GesDiagnostic;

/* Hears of each problem in order. The diagnostic lasts only for the call.
 * Wherever a reporter is asked for, NULL means that nobody listens. */
typedef struct GesReporter {
    void (*report)(void *user, const GesDiagnostic *diagnostic);
    void *user;
} GesReporter;

#ifdef __cplusplus
}
#endif

#endif
