/* The names of sections and of format errors, and the diagnostic for such an error. */
#include "program/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/memory.h"

const char *ges_format_error_name(int error)
{
    static const char names[][26] = {"InvalidMagic",
                                     "UnsupportedFormatVersion",
                                     "InvalidHeaderFlags",
                                     "InvalidHeaderSize",
                                     "FileSizeMismatch",
                                     "FileTooLarge",
                                     "TooManySections",
                                     "TruncatedSectionHeader",
                                     "TruncatedSectionPayload",
                                     "SectionTooLarge",
                                     "InvalidSectionType",
                                     "InvalidSectionFlags",
                                     "InvalidSectionReserved",
                                     "UnsupportedSectionVersion",
                                     "UnsupportedCompression",
                                     "MissingRequiredSection",
                                     "DuplicateSection",
                                     "UnknownRequiredSection",
                                     "InvalidPayloadLength",
                                     "InvalidUtf8",
                                     "TooManyEntries",
                                     "InvalidStringIndex",
                                     "InvalidListIndex",
                                     "InvalidBindingKind",
                                     "DuplicateBindingId",
                                     "InvalidEntryAddress",
                                     "InvalidOpcode",
                                     "InvalidOperand",
                                     "InvalidJumpAddress",
                                     "InvalidCallAddress",
                                     "CyclicCallGraph",
                                     "InvalidResourceMetadata",
                                     "InvalidDebugSymbol",
                                     "InvalidSourceMap",
                                     "InvalidSourceArchive",
                                     "SourceMetadataMismatch",
                                     "ReaderLimitExceeded",
                                     "InvalidProgram"};
    return error > 0 && (size_t)error <= GES_COUNT_OF(names) ? names[error - 1] : NULL;
}

const char *ges_section_name(unsigned type)
{
    switch (type) {
    case GES_SECTION_METADATA: return "metadata";
    case GES_SECTION_STRINGS: return "strings";
    case GES_SECTION_LISTS: return "lists";
    case GES_SECTION_BINDINGS: return "bindings";
    case GES_SECTION_CODE: return "code";
    case GES_SECTION_DEBUG_SYMBOLS: return "debug symbols";
    case GES_SECTION_SOURCE_MAP: return "source map";
    case GES_SECTION_SOURCE_ARCHIVE: return "source archive";
    case GES_SECTION_BUILD_METADATA: return "build metadata";
    default: return NULL;
    }
}

void ges_report_format_error(const GesReporter *reporter, GesFormatError error,
                             GesFormatPlace place, const char *format, va_list arguments)
{
    if (!reporter)
        return;
    char code[40], cause[256], byte[40] = "", section[40] = "", entry[32] = "", message[400];
    (void)snprintf(code, sizeof code, "decode.%s", ges_format_error_name((int)error));
    code[strlen("decode.")] |= 'a' - 'A';
    (void)vsnprintf(cause, sizeof cause, format, arguments);

    const char *name = ges_section_name((unsigned)place.section_type);
    if (place.byte_offset >= 0)
        (void)snprintf(byte, sizeof byte, "byte %" PRId64 ": ", place.byte_offset);
    if (name)
        (void)snprintf(section, sizeof section, "%s section: ", name);
    else if (place.section_type >= 0)
        (void)snprintf(section, sizeof section, "section 0x%04X: ", (unsigned)place.section_type);
    if (place.entry_index >= 0)
        (void)snprintf(entry, sizeof entry, "%s %" PRId32 ": ",
                       place.section_type == GES_SECTION_CODE ? "instruction" : "entry",
                       place.entry_index);
    (void)snprintf(message, sizeof message, "%s%s%s%s", byte, section, entry, cause);

    const GesDiagnostic diagnostic = {.phase = GES_PHASE_DECODE,
                                      .code = code,
                                      .message = message,
                                      .format_error = (int)error,
                                      .format_place = place};
    reporter->report(reporter->user, &diagnostic);
}
