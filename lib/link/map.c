/* Writes a bundle's imports, exports, resources and message graph as JSON. */
#include <inttypes.h>

#include "link/link.h"
#include "link/signature.h"
#include "json/writer.h"

enum { MAP_VERSION = 1, OPEN_LEVELS = 4 };

static void write_place(GesJsonWriter *writer, GesLocation place)
{
    if (!place.source_name || !place.line)
        return;
    ges_json_text_member(writer, "file", place.source_name);
    ges_json_integer_member(writer, "line", place.line);
}

static void write_tags(GesJsonWriter *writer, const char *key, const GesProgramData *data,
                       uint16_t list)
{
    GesIndexList tags = ges_binding_list(data, list);
    ges_json_key(writer, key);
    ges_json_begin_array(writer);
    for (uint32_t i = 0; i < tags.count; i++)
        ges_json_text(writer, data->strings[tags.items[i]].bytes);
    ges_json_end_array(writer);
}

static void write_resources(GesJsonWriter *writer, uint16_t registers, uint16_t call_depth)
{
    ges_json_integer_member(writer, "registers", registers);
    ges_json_integer_member(writer, "callDepth", call_depth);
}

static void write_bindings(GesJsonWriter *writer, const GesProgram *program, bool imports,
                           GesBuffer *text)
{
    const GesProgramData *data = ges_program_data(program);
    ges_json_key(writer, imports ? "imports" : "exports");
    ges_json_begin_array(writer);
    for (const GesBinding *binding = data->bindings; binding < data->bindings + data->binding_count;
         binding++) {
        if (!(imports ? ges_is_import(binding) : ges_is_handler(binding)))
            continue;
        text->size = 0;
        ges_spell_binding(text, data, binding);
        ges_json_begin_object(writer);
        ges_json_key(writer, "signature");
        ges_json_string(writer, text->bytes, text->size);
        if (imports) {
            ges_json_text_member(
                writer, "kind", binding->kind == GES_BINDING_EXTENSION_CALL ? "extension" : "type");
        } else {
            write_tags(writer, "matching", data, binding->required_tags);
            write_tags(writer, "without", data, binding->excluded_tags);
            write_resources(writer, binding->register_count, binding->call_depth);
            write_place(writer, ges_program_locate(program, binding->entry));
        }
        ges_json_end_object(writer);
    }
    ges_json_end_array(writer);
}

static void write_program(GesJsonWriter *writer, const GesProgram *program, GesBuffer *text)
{
    const GesProgramData *data = ges_program_data(program);
    ges_json_begin_object(writer);
    ges_json_text_member(writer, "module", ges_program_name(program));
    text->size = 0;
    ges_buffer_printf(text, "%" PRIu64, data->program_version);
    ges_json_key(writer, "programVersion");
    ges_json_string(writer, text->bytes, text->size);
    write_bindings(writer, program, true, text);
    write_bindings(writer, program, false, text);
    ges_json_key(writer, "resources");
    ges_json_begin_object(writer);
    write_resources(writer, data->register_count, data->call_depth);
    ges_json_integer_member(writer, "instructions", data->code_count);
    ges_json_end_object(writer);
    ges_json_end_object(writer);
}

static void write_ends(GesJsonWriter *writer, const GesGraph *graph, const char *key,
                       const GesEnd *ends, size_t count)
{
    ges_json_key(writer, key);
    ges_json_begin_array(writer);
    for (size_t i = 0; i < count; i++) {
        const GesEnd *end = &ends[i];
        ges_json_begin_object(writer);
        ges_json_text_member(writer, "kind", end->in_host ? "host" : ges_end_kind_name(end->kind));
        if (!end->in_host) {
            ges_json_text_member(writer, "module",
                                 ges_program_name(graph->bundle->programs[end->program]));
            ges_json_text_member(writer, "in", end->actor ? end->actor->signature : NULL);
            write_place(writer, ges_end_location(graph, end));
        }
        ges_json_end_object(writer);
    }
    ges_json_end_array(writer);
}

static void write_messages(GesJsonWriter *writer, const GesGraph *graph)
{
    ges_json_key(writer, "messages");
    ges_json_begin_array(writer);
    for (const GesNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        ges_json_begin_object(writer);
        ges_json_text_member(writer, "signature", node->signature);
        write_ends(writer, graph, "senders", node->ends + node->receiver_count,
                   node->end_count - node->receiver_count);
        write_ends(writer, graph, "receivers", node->ends, node->receiver_count);
        if (node->by_name && node->by_name != node)
            ges_json_text_member(writer, "alsoAs", node->by_name->signature);
        ges_json_end_object(writer);
    }
    ges_json_end_array(writer);
}

GesStatus ges_link_write_map(const GesGraph *graph, const GesOutput *output)
{
    GesJsonWriter writer = ges_json_writer(output, OPEN_LEVELS);
    GesBuffer text = {0};
    ges_json_begin_object(&writer);
    ges_json_text_member(&writer, "format", "ges-map");
    ges_json_integer_member(&writer, "version", MAP_VERSION);
    ges_json_key(&writer, "programs");
    ges_json_begin_array(&writer);
    for (size_t i = 0; i < graph->bundle->count; i++)
        write_program(&writer, graph->bundle->programs[i], &text);
    ges_json_end_array(&writer);
    write_messages(&writer, graph);
    write_ends(&writer, graph, "dynamicSends", graph->ends, graph->dynamic_count);
    ges_json_end_object(&writer);
    bool written = ges_json_end_line(&writer), failed = text.failed;
    ges_buffer_drop(&text);
    return failed ? GES_NO_MEMORY : written ? GES_OK : GES_FAILED;
}
