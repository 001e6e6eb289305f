/* A Program's lifetime, and the way from an instruction back to its source. */
#include "program/layout.h"
#include "program/model.h"
#include "support/names.h"

const GesProgramData *ges_program_data(const GesProgram *program)
{
    return &program->data;
}

const char *ges_program_name(const GesProgram *program)
{
    return program->data.strings[program->data.module_name].bytes;
}

GesProgram *ges_program_keep(const GesProgram *program)
{
    GesProgram *kept = (GesProgram *)program;
    atomic_fetch_add_explicit(&kept->references, 1, memory_order_relaxed);
    return kept;
}

void ges_program_release(GesProgram *program)
{
    if (program && atomic_fetch_sub_explicit(&program->references, 1, memory_order_acq_rel) == 1) {
        GesArena arena = program->arena;
        ges_arena_drop(&arena);
    }
}

GesStatus ges_program_validate(const GesProgram *program, const GesReporter *reporter)
{
    GesArena arena = ges_arena(&program->arena.allocator);
    GesLayout layout;
    const GesStatus status = ges_validate(&program->data, &arena, reporter, &layout);
    ges_arena_drop(&arena);
    return status;
}

uint32_t ges_line_at(const GesMappedSource *source, uint32_t offset)
{
    uint32_t low = 0, high = source->line_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(source->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

GesString ges_line_text(const GesMappedSource *source, GesString content, uint32_t line)
{
    const uint32_t start = source->line_starts[line];
    uint32_t end = line + 1 < source->line_count ? source->line_starts[line + 1] : content.size;
    while (end > start && (content.bytes[end - 1] == '\n' || content.bytes[end - 1] == '\r'))
        end--;
    return (GesString){content.bytes + start, end - start};
}

const GesString *ges_source_content(const GesProgramData *data, uint32_t source_id)
{
    const GesSourceArchive *archive = data->source_archive;
    /* The search starts where compilers put the source. */
    for (uint32_t tried = 0; archive && tried < archive->source_count; tried++) {
        const GesArchivedSource *source =
            &archive->sources[(source_id + tried) % archive->source_count];
        if (source->id == source_id)
            return &source->content;
    }
    return NULL;
}

static bool covers(const GesMapping *mapping, uint32_t address)
{
    return address >= mapping->code_start && address - mapping->code_start < mapping->code_length;
}

/* Compilers write the mappings in address order, but the format does not promise it. */
static const GesMapping *mapping_at(const GesSourceMap *map, uint32_t address)
{
    for (uint32_t low = 0, high = map->mapping_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (covers(&map->mappings[middle], address))
            return &map->mappings[middle];
        if (map->mappings[middle].code_start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t at = 0; at < map->mapping_count; at++)
        if (covers(&map->mappings[at], address))
            return &map->mappings[at];
    return NULL;
}

static uint32_t column_at(const GesString *content, uint32_t line_start, uint32_t offset)
{
    return (uint32_t)ges_utf8_count(content->bytes + line_start, offset - line_start) + 1;
}

GesLocation ges_program_locate(const GesProgram *program, uint32_t address)
{
    const GesSourceMap *map = program->data.source_map;
    const GesMapping *mapping = map ? mapping_at(map, address) : NULL;
    if (!mapping)
        return (GesLocation){0};
    const GesMappedSource *source = &map->sources[mapping->source_id];
    const uint32_t start = mapping->source_start, end = start + mapping->source_length;
    const uint32_t first = ges_line_at(source, start), last = ges_line_at(source, end);
    GesLocation location = {.source_name = source->name.bytes,
                            .source_id = mapping->source_id,
                            .line = first + 1,
                            .end_line = last + 1};
    /* Columns count scalars, so they are known only with the text. */
    const GesString *content = ges_source_content(&program->data, mapping->source_id);
    if (content) {
        const GesString line = ges_line_text(source, *content, first);
        location.column = column_at(content, source->line_starts[first], start);
        location.end_column = column_at(content, source->line_starts[last], end);
        location.line_text = line.bytes;
        location.line_size = line.size;
    }
    return location;
}
