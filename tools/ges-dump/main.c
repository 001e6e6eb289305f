/* ges-dump: shows compiled programs as GESA, as JSON, as a list of sections, or as their source. */
#include "common/output.h"
#include "common/programs.h"
#include "program/format.h"
#include "program/gesa.h"
#include "json/program.h"

typedef struct Settings {
    const char *output;
    bool json, addresses, sections, source;
    GesBuildOptions build;
} Settings;

static void describe_section(void *text, const GesSectionHeader *header)
{
    const char *name = ges_section_name(header->type);
    ges_buffer_printf(text, "0x%04X  %-8s  %7u  %9zu  %s%s\n", header->type,
                      header->flags & GES_SECTION_REQUIRED ? "required" : "optional",
                      header->version, header->size, name ? name : "unknown",
                      header->opaque ? " (opaque)" : "");
}

static GesStatus write_sections(const GesProgram *program, const GesOutput *output)
{
    GesBuffer text = {0};
    ges_buffer_append_text(&text, "TYPE    NEED      VERSION      BYTES  NAME\n");
    ges_list_sections(ges_program_data(program), describe_section, &text);
    GesStatus status = GES_NO_MEMORY;
    if (!text.failed)
        status = output->write(output->user, text.bytes, text.size) ? GES_OK : GES_FAILED;
    ges_buffer_drop(&text);
    return status;
}

/* Each source is written as it was compiled. A line feed parts two that would run together. */
static GesStatus write_sources(const GesProgram *program, bool last, const GesOutput *output)
{
    const GesSourceArchive *archive = ges_program_data(program)->source_archive;
    for (uint32_t at = 0; at < archive->source_count; at++) {
        const GesString text = archive->sources[at].content;
        const bool more = !last || at + 1 < archive->source_count;
        const bool open = text.size > 0 && text.bytes[text.size - 1] != '\n';
        if (!output->write(output->user, text.bytes, text.size) ||
            (more && open && !output->write(output->user, "\n", 1)))
            return GES_FAILED;
    }
    return GES_OK;
}

static GesStatus write_program(const Settings *settings, const GesPrograms *programs, size_t index,
                               const GesDestination *to)
{
    const GesProgram *program = programs->items[index].program;
    if (settings->json)
        return ges_json_write_program(program, &to->output);
    if (settings->source)
        return write_sources(program, index + 1 == programs->count, &to->output);
    if (index > 0 && !to->output.write(to->output.user, "\n", 1))
        return GES_FAILED;
    if (settings->sections)
        return write_sections(program, &to->output);
    return ges_write_gesa(program, settings->addresses, to->stream && ges_wants_colour(to->stream),
                          &to->output);
}

static bool dump(GesTool *tool, const Settings *settings, const GesPrograms *programs)
{
    for (size_t at = 0; settings->source && at < programs->count; at++)
        if (!ges_program_data(programs->items[at].program)->source_archive)
            return ges_tool_error(
                tool, programs->items[at].path, "dump.noSource",
                "module %s holds no source: it was stripped, or built with --no-debug",
                ges_program_name(programs->items[at].program));
    GesDestination destination;
    if (!ges_destination_open(&destination, tool, settings->output, false))
        return false;
    bool complete = true;
    for (size_t at = 0; complete && at < programs->count; at++)
        complete = ges_tool_check(tool, write_program(settings, programs, at, &destination));
    return ges_destination_close(&destination, complete);
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    const GesOption options[] = {
        GES_OPTION_OUTPUT(&settings.output),
        {"addresses", .help = "number the instructions", .flag = &settings.addresses},
        {"json", .help = "write program JSON, which ges-asm reads back", .flag = &settings.json},
        {"sections", .help = "list the sections and their sizes", .flag = &settings.sections},
        {"source", .help = "write the source that the program holds", .flag = &settings.source},
        GES_BUILD_OPTIONS(&settings.build),
        {0}};
    const GesUsage usage = {
        "ges-dump", "[OPTION]... [FILE]...",
        "Show Game Event Script programs as GESA, their readable assembly form.", options};
    GesTool tool;
    GesPrograms programs = {0};
    if (ges_tool_start(&tool, &usage, argc, argv)) {
        if (settings.addresses + settings.json + settings.sections + settings.source > 1)
            ges_tool_usage_error(&tool,
                                 "give only one of --addresses, --json, --sections and --source");
        else if (ges_read_programs(&tool, tool.files, &settings.build, &programs))
            dump(&tool, &settings, &programs);
    }
    ges_programs_drop(&programs);
    return ges_tool_finish(&tool);
}
