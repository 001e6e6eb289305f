/* Turns a tool's inputs, in any form, into Programs by running the stages that are missing. */
#ifndef GES_COMMON_PROGRAMS_H
#define GES_COMMON_PROGRAMS_H

#include <ges/json.h>
#include <ges/program.h>

#include "common/tool.h"
#include "support/buffer.h"

/* The most values that one syntax or program document may hold. */
enum { GES_MAX_DOCUMENT_VALUES = 16 * 1024 * 1024 };

/* The most programs that the files of one command may hold. Each takes kilobytes, however small. */
enum { GES_MAX_PROGRAMS = 10000 };

/* All zero is the default. */
typedef struct GesBuildOptions {
    const char *source_root;
    const char *host;                    /* the path of a manifest */
    const GesExternalType *const *types; /* the external types, when there is no manifest */
    size_t type_count;
    bool no_debug;
    bool has_version;
    uint64_t version;
} GesBuildOptions;

/* Rows for a tool's table of options. `build` points to its GesBuildOptions. */
#define GES_OPTION_SOURCE_ROOT(path)                                                \
    {                                                                               \
        "source-root", "DIR", "record source names relative to DIR", .text = (path) \
    }
#define GES_OPTION_HOST(path)                                                         \
    {                                                                                 \
        "host", "FILE", "read what the game provides from a manifest", .text = (path) \
    }
#define GES_BUILD_OPTIONS(build)                                                    \
    GES_OPTION_SOURCE_ROOT(&(build)->source_root), GES_OPTION_HOST(&(build)->host), \
        {"no-debug", .help = "leave out symbols, source map and source",            \
         .flag = &(build)->no_debug},                                               \
    {                                                                               \
        "program-version", "N", "record N as the program's version",                \
            .flag = &(build)->has_version, .natural = &(build)->version             \
    }

/* Reads a host manifest, which the caller releases. NULL after an error. */
GesManifest *ges_read_manifest(GesTool *tool, const char *path);

typedef struct GesLoadedProgram {
    GesProgram *program;
    const char *path; /* of its file, or of its first source, as typed */
} GesLoadedProgram;

typedef struct GesPrograms {
    GesLoadedProgram *items;
    size_t count, capacity;
    GesManifest *manifest; /* NULL without a host */
} GesPrograms;

/* Reads the files at `paths`, or standard input if there are none. Sources make one program
 * together. Each JSON document, .gesb file and member of a bundle makes one of its own, and mixing
 * these with sources is a usage error. `no_debug` and `version` apply to every form.
 * Drop the result whether this succeeds or not. */
bool ges_read_programs(GesTool *tool, GesWords paths, const GesBuildOptions *options,
                       GesPrograms *programs);
void ges_programs_drop(GesPrograms *programs);

/* Appends the canonical .gesb of each program to `bytes`, which makes a bundle. */
bool ges_encode_programs(GesTool *tool, const GesPrograms *programs, GesBuffer *bytes);

#endif
