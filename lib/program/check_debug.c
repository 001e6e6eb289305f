/* Validates the optional sections, each on its own and then against one another. */
#include <sha2.h>

#include "program/checker.h"
#include "program/sort.h"

static bool fits(uint32_t start, uint32_t length, uint32_t size)
{
    return start <= size && length <= size - start;
}

static bool check_symbol(GesChecker *checker, const GesDebugSymbol *symbol)
{
    const GesFormatError error = GES_FORMAT_INVALID_DEBUG_SYMBOL;
    const uint32_t code_count = checker->data->code_count;
    if (symbol->kind != GES_DEBUG_PARAMETER && symbol->kind != GES_DEBUG_LOCAL)
        return ges_reject(checker, error, "%u is no kind of symbol", symbol->kind);
    if (symbol->name >= checker->data->debug_symbols->name_count)
        return ges_reject(checker, error, "there is no name %u", symbol->name);
    if (symbol->code_start >= code_count ||
        !fits(symbol->code_start, symbol->code_length, code_count))
        return ges_reject(checker, error, "its range is not within the code");
    const uint32_t routine = checker->states[symbol->code_start].routine;
    const uint32_t frame = routine == UINT32_MAX ? 0 : checker->routines[routine].frame;
    return symbol->register_id < frame ||
           ges_reject(checker, error, "it names r%u, but its routine has %u registers",
                      symbol->register_id, frame);
}

static bool check_symbols(GesChecker *checker, const GesDebugSymbols *debug)
{
    checker->section = GES_SECTION_DEBUG_SYMBOLS;
    for (checker->entry = 0; checker->entry < debug->name_count; checker->entry++)
        if (!ges_check_utf8(checker, debug->names[checker->entry]))
            return false;
    for (checker->entry = 0; checker->entry < debug->symbol_count; checker->entry++)
        if (!check_symbol(checker, &debug->symbols[checker->entry]))
            return false;
    return true;
}

static bool check_name(GesChecker *checker, GesString name, GesFormatError error, const char *what)
{
    return name.size ? ges_check_utf8(checker, name)
                     : ges_reject(checker, error, "the %s is empty", what);
}

static bool check_mapped_source(GesChecker *checker, const GesMappedSource *source)
{
    const uint32_t *starts = source->line_starts;
    bool ordered = source->line_count > 0 && starts[0] == 0;
    for (uint32_t line = 1; ordered && line < source->line_count; line++)
        ordered = starts[line] > starts[line - 1] && starts[line] <= source->size;
    return ordered
               ? check_name(checker, source->name, GES_FORMAT_INVALID_SOURCE_MAP, "source's name")
               : ges_reject(checker, GES_FORMAT_INVALID_SOURCE_MAP,
                            "the lines must start at zero and rise within the source");
}

static bool check_map(GesChecker *checker, const GesSourceMap *map)
{
    checker->section = GES_SECTION_SOURCE_MAP;
    for (checker->entry = 0; checker->entry < map->source_count; checker->entry++)
        if (!check_mapped_source(checker, &map->sources[checker->entry]))
            return false;
    for (checker->entry = 0; checker->entry < map->mapping_count; checker->entry++) {
        const GesMapping *mapping = &map->mappings[checker->entry];
        if (!fits(mapping->code_start, mapping->code_length, checker->data->code_count))
            return ges_reject(checker, GES_FORMAT_INVALID_SOURCE_MAP,
                              "the mapping is not within the code");
        if (mapping->source_id >= map->source_count ||
            !fits(mapping->source_start, mapping->source_length,
                  map->sources[mapping->source_id].size))
            return ges_reject(checker, GES_FORMAT_INVALID_SOURCE_MAP,
                              "the mapping is not within a source");
    }
    return true;
}

static bool lines_agree(const GesMappedSource *source, GesString text)
{
    uint32_t line = 1;
    for (uint32_t at = 0; at < text.size; at++) {
        const char byte = text.bytes[at];
        if (byte != '\n' && byte != '\r')
            continue;
        const bool before_feed = at + 1 < text.size && text.bytes[at + 1] == '\n';
        if ((byte == '\n' || !before_feed) &&
            (line == source->line_count || source->line_starts[line++] != at + 1))
            return false;
    }
    return line == source->line_count;
}

/* NULL if the two agree, and otherwise what they differ in. */
static const char *difference(const GesMappedSource *mapped, const GesArchivedSource *archived)
{
    if (mapped->name.size != archived->name.size ||
        memcmp(mapped->name.bytes, archived->name.bytes, mapped->name.size) != 0)
        return "name";
    if (mapped->size != archived->content.size)
        return "size";
    uint8_t hash[SHA256_DIGEST_LENGTH];
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)archived->content.bytes, archived->content.size);
    SHA256Final(hash, &context);
    if (memcmp(hash, mapped->sha256, sizeof hash) != 0)
        return "SHA-256";
    return lines_agree(mapped, archived->content) ? NULL : "list of lines";
}

static bool starts_scalar(GesString text, uint32_t offset)
{
    return offset == text.size || ((uint8_t)text.bytes[offset] & 0xC0) != 0x80;
}

/* `by_id` holds the archive's indexes, in the low half of each key, in the order of their ids. */
static bool check_agreement(GesChecker *checker, const GesSourceMap *map,
                            const GesSourceArchive *archive, const uint64_t *by_id)
{
    const GesFormatError error = GES_FORMAT_SOURCE_METADATA_MISMATCH;
    checker->entry = GES_NO_ENTRY;
    if (map->source_count != archive->source_count)
        return ges_reject(checker, error, "it has %u sources, but the source map has %u",
                          archive->source_count, map->source_count);
    for (checker->entry = 0; checker->entry < archive->source_count; checker->entry++) {
        const GesArchivedSource *source = &archive->sources[checker->entry];
        const char *what =
            source->id < map->source_count ? difference(&map->sources[source->id], source) : "id";
        if (what)
            return ges_reject(checker, error, "the source map gives it another %s", what);
    }
    checker->section = GES_SECTION_SOURCE_MAP;
    for (checker->entry = 0; checker->entry < map->mapping_count; checker->entry++) {
        const GesMapping *mapping = &map->mappings[checker->entry];
        const GesString text = archive->sources[(uint32_t)by_id[mapping->source_id]].content;
        if (!starts_scalar(text, mapping->source_start) ||
            !starts_scalar(text, mapping->source_start + mapping->source_length))
            return ges_reject(checker, GES_FORMAT_INVALID_SOURCE_MAP,
                              "the mapping splits a character");
    }
    return true;
}

static bool check_archive(GesChecker *checker, const GesSourceArchive *archive)
{
    const GesFormatError error = GES_FORMAT_INVALID_SOURCE_ARCHIVE;
    uint64_t *by_id = GES_CHECKER_NEW(checker, uint64_t, 2 * (size_t)archive->source_count);
    if (!by_id)
        return false;
    checker->section = GES_SECTION_SOURCE_ARCHIVE;
    for (checker->entry = 0; checker->entry < archive->source_count; checker->entry++) {
        const GesArchivedSource *source = &archive->sources[checker->entry];
        if (!check_name(checker, source->name, error, "source's name") ||
            !ges_check_utf8(checker, source->content))
            return false;
        by_id[checker->entry] = (uint64_t)source->id << 32 | checker->entry;
    }
    ges_sort_keys(by_id, archive->source_count, NULL, NULL);
    for (uint32_t at = 1; at < archive->source_count; at++) {
        checker->entry = (uint32_t)by_id[at];
        if (by_id[at] >> 32 == by_id[at - 1] >> 32)
            return ges_reject(checker, error, "entry %u already has this id",
                              (uint32_t)by_id[at - 1]);
    }
    const GesSourceMap *map = checker->data->source_map;
    return !map || check_agreement(checker, map, archive, by_id);
}

static bool check_build(GesChecker *checker, const GesBuildMetadata *build)
{
    checker->section = GES_SECTION_BUILD_METADATA;
    checker->entry = GES_NO_ENTRY;
    return check_name(checker, build->compiler_id, GES_FORMAT_INVALID_PROGRAM, "compiler's id") &&
           check_name(checker, build->compiler_version, GES_FORMAT_INVALID_PROGRAM,
                      "compiler's version");
}

bool ges_check_debug(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    return (!data->debug_symbols || check_symbols(checker, data->debug_symbols)) &&
           (!data->source_map || check_map(checker, data->source_map)) &&
           (!data->source_archive || check_archive(checker, data->source_archive)) &&
           (!data->build_metadata || check_build(checker, data->build_metadata));
}
