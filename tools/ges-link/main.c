/* ges-link: checks programs against their host, and writes a bundle, a map, a graph or C. */
#include "common/output.h"
#include "common/programs.h"
#include "emit/emit.h"
#include "link/link.h"

typedef struct Settings {
    GesBuildOptions build;
    const char *output;
    bool check, strict, strip, gzip, map, dot, emit_c;
} Settings;

typedef struct Listener {
    GesTool *tool;
    const GesPrograms *programs;
    GesSeverity severity;
} Listener;

static void report(void *user, size_t program, const GesDiagnostic *diagnostic)
{
    const Listener *listener = user;
    listener->tool->subject = listener->programs->items[program].path;
    GesDiagnostic hinted = *diagnostic;
    GesBuffer message = {0};
    if (!listener->programs->manifest && ges_is_missing_import(diagnostic))
        ges_buffer_printf(&message, "%s; declare it with --host FILE", diagnostic->message);
    if (message.size > 0)
        hinted.message = message.bytes;
    ges_tool_report(listener->tool, listener->severity, &hinted);
    ges_buffer_drop(&message);
    listener->tool->subject = NULL;
}

static bool check(GesTool *tool, const Settings *settings, const GesPrograms *programs,
                  const GesGraph *graph)
{
    Listener listener = {tool, programs, GES_SEVERITY_ERROR};
    const GesLinkReporter reporter = {report, &listener};
    ges_tool_check(tool, ges_link_resolve(graph->bundle, &reporter));
    listener.severity = settings->strict ? GES_SEVERITY_ERROR : GES_SEVERITY_WARNING;
    ges_tool_check(tool, ges_link_check_messages(graph, &reporter));
    return tool->status == GES_EXIT_SUCCESS;
}

static void write_text(GesTool *tool, const Settings *settings, const GesGraph *graph)
{
    GesDestination destination;
    if (!ges_destination_open(&destination, tool, settings->output, false))
        return;
    const GesBundle *bundle = graph->bundle;
    const GesOutput *output = &destination.output;
    GesStatus status = settings->map   ? ges_link_write_map(graph, output)
                       : settings->dot ? ges_link_write_dot(graph, output)
                                       : ges_emit_c(bundle->programs, bundle->count, output);
    ges_destination_close(&destination, ges_tool_check(tool, status));
}

static void write_bundle(GesTool *tool, const Settings *settings, GesPrograms *programs)
{
    for (size_t i = 0; i < programs->count && settings->strip; i++)
        if (!ges_tool_check(tool, ges_link_strip(&programs->items[i].program, &tool->reporter)))
            return;
    GesBuffer bytes = {0};
    if (ges_encode_programs(tool, programs, &bytes) &&
        (!settings->gzip || ges_tool_check(tool, ges_link_compress(&bytes))))
        ges_write_result(tool, settings->output, true, bytes.bytes, bytes.size);
    ges_buffer_drop(&bytes);
}

static void link_programs(GesTool *tool, const Settings *settings, GesPrograms *programs)
{
    const GesProgram **members = GES_ARENA_NEW(&tool->arena, const GesProgram *, programs->count);
    if (!members) {
        ges_tool_check(tool, GES_NO_MEMORY);
        return;
    }
    for (size_t i = 0; i < programs->count; i++)
        members[i] = programs->items[i].program;
    const GesBundle bundle = {members, programs->count, programs->manifest};
    GesGraph graph;
    if (ges_tool_check(tool, ges_graph_build(&graph, &bundle)) &&
        check(tool, settings, programs, &graph)) {
        if (settings->map || settings->dot || settings->emit_c)
            write_text(tool, settings, &graph);
        else if (!settings->check)
            write_bundle(tool, settings, programs);
    }
    ges_graph_drop(&graph);
}

static bool check_usage(GesTool *tool, const Settings *settings)
{
    int results = settings->check + settings->map + settings->dot + settings->emit_c;
    if (results > 1)
        return ges_tool_usage_error(tool, "give only one of --check, --map, --dot and --emit-c");
    if (results > 0 && (settings->strip || settings->gzip))
        return ges_tool_usage_error(tool, "--strip and -z apply only when a bundle is written");
    if (settings->check && settings->output)
        return ges_tool_usage_error(tool, "--check writes nothing, so it takes no -o");
    return true;
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    const GesOption options[] = {
        GES_OPTION_OUTPUT(&settings.output),
        GES_OPTION_HOST(&settings.build.host),
        {"check", .help = "only check, and write nothing", .flag = &settings.check},
        {"strict", .help = "make the warnings about messages errors", .flag = &settings.strict},
        {"strip", .help = "keep only the sections that a host needs", .flag = &settings.strip},
        {"gzip", .help = "compress the bundle", 'z', .flag = &settings.gzip},
        {"map", .help = "write imports, exports, resources and messages as JSON",
         .flag = &settings.map},
        {"dot", .help = "draw the message graph for Graphviz", .flag = &settings.dot},
        {"emit-c", .help = "compile the programs to C", .flag = &settings.emit_c},
        GES_OPTION_SOURCE_ROOT(&settings.build.source_root),
        {0}};
    const GesUsage usage = {"ges-link", "[OPTION]... [FILE]...",
                            "Check GES programs as their host would, and join them in a bundle.",
                            options, false};
    GesTool tool;
    GesPrograms programs = {0};
    if (ges_tool_start(&tool, &usage, argc, argv) && check_usage(&tool, &settings) &&
        ges_read_programs(&tool, tool.files, &settings.build, &programs))
        link_programs(&tool, &settings, &programs);
    ges_programs_drop(&programs);
    return ges_tool_finish(&tool);
}
