/* ges-lower: checks syntax trees or source, and writes the program that they make as JSON. */
#include <malloc.h>

#include "common/output.h"
#include "common/programs.h"
#include "json/program.h"

static void write_json(GesTool *tool, const GesPrograms *programs, const char *output)
{
    GesDestination destination;
    if (!ges_destination_open(&destination, tool, output, false))
        return;
    GesStatus status = GES_OK;
    for (size_t i = 0; i < programs->count && status == GES_OK; i++)
        status = ges_json_write_program(programs->items[i].program, &destination.output);
    ges_destination_close(&destination, ges_tool_check(tool, status));
}

int main(int argc, char **argv)
{
    const char *output = NULL;
    GesBuildOptions build = {0};
    const GesOption options[] = {GES_OPTION_OUTPUT(&output), GES_BUILD_OPTIONS(&build), {0}};
    const GesUsage usage = {
        "ges-lower", "[OPTION]... [FILE]...",
        "Compile Game Event Script syntax trees or source, and write the program as JSON.", options,
        false};
    GesTool tool;
    GesPrograms programs = {0};
    /* A document is millions of small blocks, which fast bins would put off merging until they
     * had left the cache. */
    mallopt(M_MXFAST, 0);
    if (ges_tool_start(&tool, &usage, argc, argv) &&
        ges_read_programs(&tool, tool.files, &build, &programs))
        write_json(&tool, &programs, output);
    ges_programs_drop(&programs);
    return ges_tool_finish(&tool);
}
