/* The Program: one immutable, validated .gesb file in memory.
 *
 * Only the compiler and the reader make one. It holds no host state, so any
 * number of hosts on any number of threads may load the same Program.
 */
#ifndef GES_PROGRAM_H
#define GES_PROGRAM_H

#include <ges/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GesProgram GesProgram;

/* ---- What a Program holds ---- */

/* In place of an absent id, list or address. */
#define GES_NO_INDEX UINT16_MAX

/* UTF-8, with a terminator after its `size` bytes. */
typedef struct GesString {
    const char *bytes;
    uint32_t size;
} GesString;

typedef struct GesIndexList {
    const uint16_t *items;
    uint32_t count;
} GesIndexList;

typedef enum GesBindingKind {
    GES_BINDING_MESSAGE_HANDLER = 0x10,
    GES_BINDING_MESSAGE_NAME_HANDLER = 0x11,
    GES_BINDING_FUNCTION = 0x12,
    GES_BINDING_PREDICATE = 0x13,
    GES_BINDING_EXTENSION_CALL = 0x20,
    GES_BINDING_OUTBOUND_MESSAGE = 0x21,
    GES_BINDING_RECORD = 0x30,
    GES_BINDING_EXTERNAL_TYPE = 0x31
} GesBindingKind;

typedef struct GesBinding {
    uint8_t kind; /* a GesBindingKind */
    uint16_t id;
    uint16_t name;                                 /* a string */
    uint16_t labels, required_tags, excluded_tags; /* lists of strings */
    uint16_t entry;                                /* an address */
    uint16_t register_count, call_depth;
} GesBinding;

/* The opcode decides what each field means; gesb(5) has the table. */
typedef struct GesInstruction {
    uint8_t opcode;
    uint8_t flags; /* the unit in bits 0 to 4 */
    uint16_t word[3];
    uint64_t payload; /* an integer, the bits of a double, or four more words from the low end */
} GesInstruction;

typedef struct GesDebugSymbol {
    uint8_t kind; /* 1 for a parameter, 2 for a local */
    uint16_t register_id;
    uint32_t name; /* an index into the section's own names */
    uint32_t code_start, code_length;
} GesDebugSymbol;

typedef struct GesDebugSymbols {
    const GesString *names;
    const GesDebugSymbol *symbols;
    uint32_t name_count, symbol_count;
} GesDebugSymbols;

typedef struct GesMappedSource {
    GesString name;
    uint32_t size;
    uint8_t sha256[32];
    const uint32_t *line_starts;
    uint32_t line_count;
} GesMappedSource;

typedef struct GesMapping {
    uint32_t code_start, code_length;
    uint32_t source_id, source_start, source_length;
} GesMapping;

typedef struct GesSourceMap {
    const GesMappedSource *sources;
    const GesMapping *mappings;
    uint32_t source_count, mapping_count;
} GesSourceMap;

typedef struct GesArchivedSource {
    uint32_t id;
    GesString name, content;
} GesArchivedSource;

typedef struct GesSourceArchive {
    const GesArchivedSource *sources;
    uint32_t source_count;
} GesSourceArchive;

typedef struct GesBuildMetadata {
    GesString compiler_id, compiler_version;
} GesBuildMetadata;

typedef struct GesOpaqueSection {
    uint16_t type, flags, version;
    const uint8_t *payload;
    uint32_t size;
} GesOpaqueSection;

/* The sections, decoded. An optional one that is absent is NULL. */
typedef struct GesProgramData {
    uint16_t module_name; /* a string */
    uint16_t register_count, call_depth;
    uint64_t program_version;
    const GesString *strings;
    const GesIndexList *lists;
    const GesBinding *bindings;
    const GesInstruction *code;
    uint32_t string_count, list_count, binding_count, code_count;
    const GesDebugSymbols *debug_symbols;
    const GesSourceMap *source_map;
    const GesSourceArchive *source_archive;
    const GesBuildMetadata *build_metadata;
    const GesOpaqueSection *opaque_sections;
    uint32_t opaque_section_count;
} GesProgramData;

const GesProgramData *ges_program_data(const GesProgram *program);
const char *ges_program_name(const GesProgram *program);
/* The canonical name of an opcode, or NULL for a reserved number. */
const char *ges_opcode_name(uint8_t opcode);
/* The source of the instruction at `address`, as far as the debug sections tell. */
GesLocation ges_program_locate(const GesProgram *program, uint32_t address);

/* A Program lasts until each keep, and its making, has had a release. NULL may be released. */
GesProgram *ges_program_keep(const GesProgram *program);
void ges_program_release(GesProgram *program);

/* ---- Reading and writing .gesb ---- */

/* Why bytes are not a program. The diagnostic's code is "decode." and the same name in lower
 * camel case, such as "decode.invalidMagic". */
typedef enum GesFormatError {
    GES_FORMAT_INVALID_MAGIC = 1,
    GES_FORMAT_UNSUPPORTED_FORMAT_VERSION = 2,
    GES_FORMAT_INVALID_HEADER_FLAGS = 3,
    GES_FORMAT_INVALID_HEADER_SIZE = 4,
    GES_FORMAT_FILE_SIZE_MISMATCH = 5,
    GES_FORMAT_FILE_TOO_LARGE = 6,
    GES_FORMAT_TOO_MANY_SECTIONS = 7,
    GES_FORMAT_TRUNCATED_SECTION_HEADER = 8,
    GES_FORMAT_TRUNCATED_SECTION_PAYLOAD = 9,
    GES_FORMAT_SECTION_TOO_LARGE = 10,
    GES_FORMAT_INVALID_SECTION_TYPE = 11,
    GES_FORMAT_INVALID_SECTION_FLAGS = 12,
    GES_FORMAT_INVALID_SECTION_RESERVED = 13,
    GES_FORMAT_UNSUPPORTED_SECTION_VERSION = 14,
    GES_FORMAT_UNSUPPORTED_COMPRESSION = 15,
    GES_FORMAT_MISSING_REQUIRED_SECTION = 16,
    GES_FORMAT_DUPLICATE_SECTION = 17,
    GES_FORMAT_UNKNOWN_REQUIRED_SECTION = 18,
    GES_FORMAT_INVALID_PAYLOAD_LENGTH = 19,
    GES_FORMAT_INVALID_UTF8 = 20,
    GES_FORMAT_TOO_MANY_ENTRIES = 21,
    GES_FORMAT_INVALID_STRING_INDEX = 22,
    GES_FORMAT_INVALID_LIST_INDEX = 23,
    GES_FORMAT_INVALID_BINDING_KIND = 24,
    GES_FORMAT_DUPLICATE_BINDING_ID = 25,
    GES_FORMAT_INVALID_ENTRY_ADDRESS = 26,
    GES_FORMAT_INVALID_OPCODE = 27,
    GES_FORMAT_INVALID_OPERAND = 28,
    GES_FORMAT_INVALID_JUMP_ADDRESS = 29,
    GES_FORMAT_INVALID_CALL_ADDRESS = 30,
    GES_FORMAT_CYCLIC_CALL_GRAPH = 31,
    GES_FORMAT_INVALID_RESOURCE_METADATA = 32,
    GES_FORMAT_INVALID_DEBUG_SYMBOL = 33,
    GES_FORMAT_INVALID_SOURCE_MAP = 34,
    GES_FORMAT_INVALID_SOURCE_ARCHIVE = 35,
    GES_FORMAT_SOURCE_METADATA_MISMATCH = 36,
    GES_FORMAT_READER_LIMIT_EXCEEDED = 37,
    GES_FORMAT_INVALID_PROGRAM = 38
} GesFormatError;

/* The name of an error, such as "InvalidMagic", or NULL. */
const char *ges_format_error_name(int error);

typedef enum GesRetention { GES_PRESERVE_ALL, GES_PRESERVE_KNOWN, GES_RUNTIME_ONLY } GesRetention;

typedef struct GesReadOptions {
    const GesAllocator *allocator;
    GesRetention retention;
    size_t max_file_bytes, max_sections, max_source_archive_bytes, max_opaque_bytes;
    size_t max_instructions, max_bindings, max_strings, max_lists;
} GesReadOptions;

GesReadOptions ges_read_defaults(void);

/* Decodes and validates exactly one program. `options` may be NULL for the defaults. */
GesStatus ges_program_read(const void *bytes, size_t size, const GesReadOptions *options,
                           const GesReporter *reporter, GesProgram **program);
/* Walks a bundle, which is programs end to end: reads the one at `*offset` and
 * moves `*offset` past it. The bundle is finished when `*offset` reaches `size`. */
GesStatus ges_bundle_read(const void *bytes, size_t size, size_t *offset,
                          const GesReadOptions *options, const GesReporter *reporter,
                          GesProgram **program);

/* The checks that compiling, reading, writing and loading each run. */
GesStatus ges_program_validate(const GesProgram *program, const GesReporter *reporter);

/* Validates, sets `*size` to the size of the canonical encoding, and writes it
 * to `destination`. With a NULL destination it only measures. If `capacity` is
 * too small, the result is GES_INVALID_ARGUMENT and nothing is written. */
GesStatus ges_program_write(const GesProgram *program, void *destination, size_t capacity,
                            size_t *size, const GesReporter *reporter);

/* Writes the program as GESA text. GES_FAILED means that the output refused. */
GesStatus ges_program_dump(const GesProgram *program, bool addresses, const GesOutput *output);

#ifdef __cplusplus
}
#endif

#endif
