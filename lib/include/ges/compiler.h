/* The compiler, in libges-compiler. A game that ships only .gesb files does not need it. */
#ifndef GES_COMPILER_H
#define GES_COMPILER_H

#include <ges/external.h>
#include <ges/program.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GesSource {
    const char *name; /* recorded in the debug sections and never opened; may be NULL */
    const char *text; /* UTF-8, with or without a byte order mark */
    size_t size;
} GesSource;

/* The debug sections, as bits. */
enum {
    GES_DEBUG_SYMBOLS = 1,
    GES_DEBUG_SOURCE_MAP = 2,
    GES_DEBUG_SOURCE_ARCHIVE = 4,
    GES_DEBUG_ALL = 7
};

/* All zero is the default. */
typedef struct GesCompileOptions {
    const GesAllocator *allocator;
    unsigned omit_debug; /* the debug sections to leave out */
    uint64_t program_version;
    const GesExternalType *const *external_types;
    size_t external_type_count;
} GesCompileOptions;

/* Compiles the sources as one program, or reports as many independent errors
 * as it can find. `options` may be NULL. */
GesStatus ges_compile(const GesSource *sources, size_t count, const GesCompileOptions *options,
                      const GesReporter *reporter, GesProgram **program);

#ifdef __cplusplus
}
#endif

#endif
