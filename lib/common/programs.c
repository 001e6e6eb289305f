/* Turns a tool's inputs, in any form, into Programs by running the stages that are missing. */
#include "common/programs.h"

#include <ges/compiler.h>
#include <string.h>

#include "common/input.h"
#include "program/seal.h"
#include "support/memory.h"
#include "json/program.h"
#include "json/reader.h"
#include "json/syntax.h"

typedef struct Build {
    GesTool *tool;
    const GesBuildOptions *options;
    GesCompileOptions compile;
    GesPrograms *programs;
} Build;

/* Takes over the program that a call with this `status` made. */
static bool add(Build *build, GesStatus status, GesProgram *program, const GesInput *input)
{
    GesPrograms *programs = build->programs;
    if (!ges_tool_check(build->tool, status))
        return false;
    if (programs->count == GES_MAX_PROGRAMS) {
        ges_program_release(program);
        return ges_tool_error(build->tool, input->path, "io.tooManyPrograms",
                              "the inputs hold more than %d programs: compile sources together, "
                              "so that they make one",
                              GES_MAX_PROGRAMS);
    }
    GesLoadedProgram *items =
        ges_grow(NULL, programs->items, &programs->capacity, programs->count + 1, sizeof *items);
    if (!items) {
        ges_program_release(program);
        return ges_tool_check(build->tool, GES_NO_MEMORY);
    }
    programs->items = items;
    items[programs->count++] = (GesLoadedProgram){program, input->path};
    return true;
}

/* As add(), for a program that was compiled before the options could apply to it. */
static bool add_compiled(Build *build, GesStatus status, GesProgram *program, const GesInput *input)
{
    const GesBuildOptions *options = build->options;
    if (status != GES_OK || !(options->no_debug || options->has_version))
        return add(build, status, program, input);
    GesProgramData draft = *ges_program_data(program);
    if (options->has_version)
        draft.program_version = options->version;
    if (options->no_debug) {
        draft.debug_symbols = NULL;
        draft.source_map = NULL;
        draft.source_archive = NULL;
    }
    GesProgram *changed = NULL;
    status = ges_program_seal(&draft, NULL, &build->tool->reporter, &changed);
    ges_program_release(program);
    return add(build, status, changed, input);
}

static bool add_sources(Build *build, GesInput *const *inputs, size_t count)
{
    GesSource *sources = GES_ARENA_NEW(&build->tool->arena, GesSource, count);
    if (!sources)
        return ges_tool_check(build->tool, GES_NO_MEMORY);
    for (size_t at = 0; at < count; at++)
        sources[at] =
            (GesSource){inputs[at]->name, inputs[at]->content.bytes, inputs[at]->content.size};
    GesProgram *program = NULL;
    const GesStatus status =
        ges_compile(sources, count, &build->compile, &build->tool->reporter, &program);
    return add(build, status, program, inputs[0]);
}

static bool add_bundle(Build *build, const GesInput *input)
{
    size_t offset = 0;
    do {
        GesProgram *program = NULL;
        const GesStatus status = ges_bundle_read(input->content.bytes, input->content.size, &offset,
                                                 NULL, &build->tool->reporter, &program);
        if (!add_compiled(build, status, program, input))
            return false;
    } while (offset < input->content.size);
    return true;
}

static bool add_document(Build *build, const GesInput *input, const GesJsonNode *root)
{
    const GesReporter *reporter = &build->tool->reporter;
    const GesJsonNode member = ges_json_member(root, "format");
    const char *format = ges_json_get_text(member);
    GesProgram *program = NULL;
    if (strcmp(format, "ges-syntax") == 0) {
        const GesStatus status =
            ges_compile_syntax_json(root->json, input->path, &build->compile, reporter, &program);
        return add(build, status, program, input);
    }
    if (strcmp(format, "ges-program") != 0)
        return ges_json_fail(member, "expected \"ges-syntax\" or \"ges-program\", found \"%s\"",
                             format);
    const GesStatus status =
        ges_json_read_program(root->json, input->path, NULL, reporter, &program);
    return add_compiled(build, status, program, input);
}

/* Documents may follow one another, as they do in the dump of a bundle. */
static bool add_documents(Build *build, const GesInput *input)
{
    GesJsonReader reader = {.reporter = &build->tool->reporter,
                            .name = input->path,
                            .syntax_code = "json.syntax",
                            .limit_code = "json.limit",
                            .shape_code = "json.shape",
                            .max_values = GES_MAX_DOCUMENT_VALUES};
    for (size_t offset = 0; offset < input->content.size;) {
        json_t *document =
            ges_json_parse_next(&reader, input->content.bytes, input->content.size, &offset);
        if (!document)
            return ges_tool_check(build->tool, reader.status);
        const GesJsonNode root = ges_json_root(&reader, document);
        const bool added = add_document(build, input, &root);
        json_decref(document);
        if (!added)
            return false;
    }
    return true;
}

GesManifest *ges_read_manifest(GesTool *tool, const char *path)
{
    const GesInput *input = ges_read_file(tool, path);
    GesManifest *manifest = NULL;
    if (input)
        ges_tool_check(tool, ges_manifest_read(NULL, input->path, input->content.bytes,
                                               input->content.size, &tool->reporter, &manifest));
    return manifest;
}

static bool take_host_types(Build *build)
{
    GesManifest *manifest = ges_read_manifest(build->tool, build->options->host);
    build->programs->manifest = manifest;
    if (manifest)
        build->compile.external_types =
            ges_manifest_types(manifest, &build->compile.external_type_count);
    return manifest != NULL;
}

bool ges_read_programs(GesTool *tool, GesWords paths, const GesBuildOptions *options,
                       GesPrograms *programs)
{
    *programs = (GesPrograms){0};
    Build build = {tool,
                   options,
                   {.omit_debug = options->no_debug ? GES_DEBUG_ALL : 0,
                    .program_version = options->version,
                    .external_types = options->types,
                    .external_type_count = options->type_count},
                   programs};
    size_t count = 0;
    GesInput **inputs = ges_read_inputs(tool, paths, options->source_root, &count);
    if (!inputs || (options->host && !take_host_types(&build)))
        return false;
    const bool source = inputs[0]->form == GES_FORM_SOURCE;
    for (size_t at = 1; at < count; at++)
        if ((inputs[at]->form == GES_FORM_SOURCE) != source)
            return ges_tool_usage_error(
                tool, "%s is source and %s is not: compile the sources first, with ges-asm",
                inputs[source ? 0 : at]->path, inputs[source ? at : 0]->path);
    if (source)
        return add_sources(&build, inputs, count);

    bool complete = true;
    for (size_t at = 0; at < count && complete; at++) {
        tool->subject = inputs[at]->path;
        complete = inputs[at]->form == GES_FORM_JSON ? add_documents(&build, inputs[at])
                                                     : add_bundle(&build, inputs[at]);
    }
    tool->subject = NULL;
    return complete;
}

void ges_programs_drop(GesPrograms *programs)
{
    for (size_t at = 0; at < programs->count; at++)
        ges_program_release(programs->items[at].program);
    ges_deallocate(NULL, programs->items, programs->capacity * sizeof *programs->items);
    ges_manifest_release(programs->manifest);
    *programs = (GesPrograms){0};
}

bool ges_encode_programs(GesTool *tool, const GesPrograms *programs, GesBuffer *bytes)
{
    for (size_t at = 0; at < programs->count; at++)
        if (!ges_tool_check(tool, ges_program_append(programs->items[at].program, bytes)))
            return false;
    return true;
}
