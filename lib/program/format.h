/* The framing of a .gesb file, and how a departure from the format is reported. */
#ifndef GES_PROGRAM_FORMAT_H
#define GES_PROGRAM_FORMAT_H

#include <ges/program.h>
#include <stdarg.h>

enum {
    GES_FORMAT_VERSION = 1,
    GES_FILE_HEADER_SIZE = 16,
    GES_SECTION_HEADER_SIZE = 12,
    GES_SECTION_VERSION = 1,
    GES_SECTION_REQUIRED = 0x0001,
    GES_SECTION_CODEC = 0x00F0,
    /* Indexes, addresses and registers are 16 bits, and the last number means none. */
    GES_MAX_ENTRIES = UINT16_MAX
};

/* The fewest bytes that one entry of each table takes. */
enum {
    GES_LENGTH_BYTES = 4,
    GES_BINDING_BYTES = 20,
    GES_INSTRUCTION_BYTES = 16,
    GES_SYMBOL_BYTES = 16,
    GES_MAPPED_SOURCE_BYTES = 44,
    GES_MAPPING_BYTES = 20,
    GES_ARCHIVED_SOURCE_BYTES = 12
};

typedef enum GesSectionType {
    GES_SECTION_METADATA = 0x01,
    GES_SECTION_STRINGS = 0x02,
    GES_SECTION_LISTS = 0x03,
    GES_SECTION_BINDINGS = 0x04,
    GES_SECTION_CODE = 0x10,
    GES_SECTION_DEBUG_SYMBOLS = 0x20,
    GES_SECTION_SOURCE_MAP = 0x21,
    GES_SECTION_SOURCE_ARCHIVE = 0x22,
    GES_SECTION_BUILD_METADATA = 0x30
} GesSectionType;

enum { GES_DEBUG_PARAMETER = 1, GES_DEBUG_LOCAL };

static inline bool ges_is_runtime_section(unsigned type)
{
    return (type >= GES_SECTION_METADATA && type <= GES_SECTION_BINDINGS) ||
           type == GES_SECTION_CODE;
}

/* Such as "source map", or NULL for a type that this version does not know. */
const char *ges_section_name(unsigned type);

typedef struct GesSectionHeader {
    uint16_t type, flags, version;
    size_t size;                    /* of the payload */
    const GesOpaqueSection *opaque; /* NULL for a section that is decoded */
} GesSectionHeader;

/* Calls `visit` for each section of the canonical encoding, in order. */
void ges_list_sections(const GesProgramData *data,
                       void (*visit)(void *user, const GesSectionHeader *header), void *user);

/* Reports the error, and adds the place to its message. */
__attribute__((format(printf, 4, 0))) void
ges_report_format_error(const GesReporter *reporter, GesFormatError error, GesFormatPlace place,
                        const char *format, va_list arguments);

#endif
