/* ges-asm: writes the canonical .gesb of program JSON, syntax JSON or source. */
#include "common/output.h"
#include "common/programs.h"

int main(int argc, char **argv)
{
    const char *output = NULL;
    GesBuildOptions build = {0};
    const GesOption options[] = {GES_OPTION_OUTPUT(&output), GES_BUILD_OPTIONS(&build), {0}};
    const GesUsage usage = {
        "ges-asm", "[OPTION]... [FILE]...",
        "Turn Game Event Script source, syntax JSON or program JSON into a .gesb file.", options,
        false};
    GesTool tool;
    GesPrograms programs = {0};
    GesBuffer bytes = {0};
    if (ges_tool_start(&tool, &usage, argc, argv) &&
        ges_read_programs(&tool, tool.files, &build, &programs) &&
        ges_encode_programs(&tool, &programs, &bytes))
        ges_write_result(&tool, output, true, bytes.bytes, bytes.size);
    ges_buffer_drop(&bytes);
    ges_programs_drop(&programs);
    return ges_tool_finish(&tool);
}
