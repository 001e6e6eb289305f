/* ges-parse: writes the syntax trees of source files as JSON. */
#include "common/input.h"
#include "common/output.h"
#include "common/programs.h"
#include "syntax/syntax.h"
#include "json/syntax.h"

static void parse(GesTool *tool, const char *source_root, const char *output)
{
    size_t count = 0;
    GesInput **inputs = ges_read_inputs(tool, tool->files, source_root, &count);
    if (!inputs)
        return;
    for (size_t i = 0; i < count; i++)
        if (inputs[i]->form != GES_FORM_SOURCE) {
            ges_tool_error(tool, inputs[i]->path, "input.notSource", "this is %s, and not source",
                           inputs[i]->form == GES_FORM_JSON ? "JSON" : "a compiled program");
            return;
        }

    GesSyntax syntax;
    GesDestination destination;
    ges_syntax_start(&syntax, NULL);
    for (size_t i = 0; i < count && !ges_syntax_is_hopeless(&syntax); i++) {
        const GesBuffer *content = &inputs[i]->content;
        ges_parse_source(&syntax, &(GesSource){inputs[i]->name, content->bytes, content->size});
    }
    if (ges_syntax_is_sound(&syntax) && ges_destination_open(&destination, tool, output, false))
        ges_destination_close(&destination, ges_json_write_syntax(&syntax, &destination.output));
    ges_tool_check(tool, ges_syntax_finish(&syntax, &tool->reporter));
}

int main(int argc, char **argv)
{
    const char *output = NULL;
    const char *source_root = NULL;
    const GesOption options[] = {
        GES_OPTION_OUTPUT(&output), GES_OPTION_SOURCE_ROOT(&source_root), {0}};
    const GesUsage usage = {"ges-parse", "[OPTION]... [FILE]...",
                            "Parse Game Event Script source, and write its syntax trees as JSON.",
                            options, false};
    GesTool tool;
    if (ges_tool_start(&tool, &usage, argc, argv))
        parse(&tool, source_root, output);
    return ges_tool_finish(&tool);
}
