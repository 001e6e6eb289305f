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

static const GesArchivedSource *archived(const GesSourceArchive *archive, uint32_t source_id)
{
    /* The search starts where compilers put the source. */
    for (uint32_t tried = 0; archive && tried < archive->source_count; tried++) {
        const GesArchivedSource *source =
            &archive->sources[(source_id + tried) % archive->source_count];
        if (source->id == source_id)
            return source;
    }
    return NULL;
}

const GesString *ges_source_content(const GesProgramData *data, uint32_t source_id)
{
    const GesArchivedSource *source = archived(data->source_archive, source_id);
    return source ? &source->content : NULL;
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

enum { MILESTONE = 4096 };

bool ges_place_milestones(GesProgram *program)
{
    const GesSourceArchive *archive = program->data.source_archive;
    if (!archive)
        return true;
    program->milestones = GES_ARENA_NEW(&program->arena, const uint32_t *, archive->source_count);
    for (uint32_t i = 0; i < archive->source_count && !program->arena.failed; i++) {
        const GesString content = archive->sources[i].content;
        const size_t count = content.size / MILESTONE + 1;
        uint32_t *scalars = GES_ARENA_NEW(&program->arena, uint32_t, count);
        for (size_t at = 1; scalars && at < count; at++)
            scalars[at] = scalars[at - 1] +
                          (uint32_t)ges_utf8_count(content.bytes + (at - 1) * MILESTONE, MILESTONE);
        program->milestones[i] = scalars;
    }
    return !program->arena.failed;
}

static uint32_t scalars_before(const GesProgram *program, const GesArchivedSource *source,
                               uint32_t offset)
{
    const uint32_t rest = offset % MILESTONE;
    return program->milestones[source - program->data.source_archive->sources][offset / MILESTONE] +
           (uint32_t)ges_utf8_count(source->content.bytes + offset - rest, rest);
}

static uint32_t column_at(const GesProgram *program, const GesArchivedSource *source,
                          uint32_t line_start, uint32_t offset)
{
    if (offset - line_start < MILESTONE)
        return (uint32_t)ges_utf8_count(source->content.bytes + line_start, offset - line_start) +
               1;
    return scalars_before(program, source, offset) - scalars_before(program, source, line_start) +
           1;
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
    const GesArchivedSource *text = archived(program->data.source_archive, mapping->source_id);
    if (text) {
        const GesString line = ges_line_text(source, text->content, first);
        location.column = column_at(program, text, source->line_starts[first], start);
        location.end_column = column_at(program, text, source->line_starts[last], end);
        location.line_text = line.bytes;
        location.line_size = line.size;
    }
    return location;
}
