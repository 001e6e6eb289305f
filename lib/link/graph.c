/* Builds the message graph from the programs' code and the host's manifest. */
#include "link/graph.h"

#include <stdlib.h>
#include <string.h>

#include "link/signature.h"
#include "program/opcodes.h"
#include "support/memory.h"

/* Bindings can share long lists of long labels, so their spellings need a bound. */
enum { MAX_GRAPH_BYTES = 512 << 20 };

typedef struct Builder {
    GesGraph *graph;
    size_t end_capacity;
    GesBuffer text;
    /* Of the program being read: */
    size_t program;
    const GesProgramData *data;
    const char **outbound; /* by binding id */
    const char **shapes;   /* by list, spelt when first used */
    GesActor **actor_at;   /* by entry address */
    bool *starts;          /* whether a routine starts at an address */
} Builder;

static bool has_failed(const Builder *builder)
{
    const GesArena *arena = &builder->graph->arena;
    return builder->text.failed || arena->failed || arena->total > MAX_GRAPH_BYTES;
}

static const char *take_text(Builder *builder)
{
    const char *text =
        ges_arena_text(&builder->graph->arena, builder->text.bytes, builder->text.size);
    builder->text.size = 0;
    return text;
}

static void add_end(Builder *builder, GesEnd end)
{
    GesGraph *graph = builder->graph;
    GesEnd *ends = ges_arena_grow(&graph->arena, graph->ends, &builder->end_capacity,
                                  graph->end_count + 1, sizeof *ends);
    if (!ends)
        return;
    end.order = graph->end_count;
    graph->ends = ends;
    ends[graph->end_count++] = end;
}

static void add_host_end(Builder *builder, GesEndKind kind, const char *signature)
{
    add_end(builder, (GesEnd){.kind = kind,
                              .signature = signature,
                              .in_host = true,
                              .tagged = kind != GES_END_RECEIVE});
}

static void add_host(Builder *builder, const GesManifest *manifest)
{
    static const char *const console[] = {"ConsoleOut", "ConsoleErr", "ErrorCode"};
    if (!manifest) {
        add_host_end(builder, GES_END_EMIT, "Main(args)");
        for (size_t i = 0; i < GES_COUNT_OF(console); i++)
            add_host_end(builder, GES_END_RECEIVE, console[i]);
        return;
    }
    for (size_t i = 0; ges_manifest_sends_at(manifest, i); i++)
        add_host_end(builder, GES_END_EMIT, ges_manifest_sends_at(manifest, i));
    for (size_t i = 0; ges_manifest_handles_at(manifest, i); i++)
        add_host_end(builder, GES_END_RECEIVE, ges_manifest_handles_at(manifest, i));
}

static void add_binding(Builder *builder, const GesBinding *binding)
{
    const GesProgramData *data = builder->data;
    ges_spell_binding(&builder->text, data, binding);
    const char *signature = take_text(builder);
    if (binding->kind == GES_BINDING_OUTBOUND_MESSAGE)
        builder->outbound[binding->id] = signature;
    if (binding->entry >= data->code_count || ges_is_import(binding) ||
        binding->kind == GES_BINDING_OUTBOUND_MESSAGE)
        return;

    GesActor *actor = &builder->graph->actors[builder->graph->actor_count++];
    *actor = (GesActor){builder->program, binding, signature, NULL};
    /* Code that two bindings share belongs to neither. */
    builder->actor_at[binding->entry] = builder->starts[binding->entry] ? NULL : actor;
    builder->starts[binding->entry] = true;
    if (ges_is_handler(binding) && !ges_is_initialization(data, binding))
        add_end(builder,
                (GesEnd){.kind = GES_END_RECEIVE,
                         .signature = signature,
                         .program = builder->program,
                         .address = binding->entry,
                         .actor = actor,
                         .tagged = ges_binding_list(data, binding->required_tags).count > 0});
}

static const char *shape_signature(Builder *builder, uint16_t list)
{
    if (!builder->shapes[list]) {
        ges_spell_shape(&builder->text, builder->data, builder->data->lists[list]);
        builder->shapes[list] = take_text(builder);
    }
    return builder->shapes[list];
}

static bool publishes(const GesInstruction *instruction)
{
    return strncmp(ges_opcode_name(instruction->opcode), "Publish", strlen("Publish")) == 0;
}

static void add_instruction(Builder *builder, uint32_t address, GesActor *actor)
{
    const GesInstruction *instruction = &builder->data->code[address];
    GesEnd end = {.kind = publishes(instruction) ? GES_END_PUBLISH : GES_END_EMIT,
                  .program = builder->program,
                  .address = address,
                  .actor = actor};
    GesOperands operands = ges_operands(instruction);
    for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
        if (operands.word[word].role == GES_ROLE_OUTBOUND) {
            end.signature = builder->outbound[ges_word(instruction, word)];
        } else if (operands.word[word].role == GES_ROLE_TAGS) {
            end.tagged = true;
        } else if (operands.word[word].role == GES_ROLE_SHAPE) {
            end.kind = GES_END_VALUE;
            end.signature = shape_signature(builder, ges_word(instruction, word));
            end.tagged = true;
        }
    }
    if (end.kind == GES_END_VALUE || ges_has_trait(instruction, GES_TRAIT_SENDS))
        add_end(builder, end);
}

static void add_program(Builder *builder, GesArena *scratch)
{
    const GesProgramData *data = builder->data;
    size_t id_count = 0;
    for (uint32_t i = 0; i < data->binding_count; i++)
        if (data->bindings[i].id >= id_count)
            id_count = data->bindings[i].id + 1U;
    builder->outbound = GES_ARENA_NEW(scratch, const char *, id_count + 1);
    builder->shapes = GES_ARENA_NEW(scratch, const char *, data->list_count + 1);
    builder->actor_at = GES_ARENA_NEW(scratch, GesActor *, data->code_count + 1);
    builder->starts = GES_ARENA_NEW(scratch, bool, data->code_count + 1);
    if (scratch->failed)
        return;

    for (uint32_t i = 0; i < data->binding_count && !has_failed(builder); i++)
        add_binding(builder, &data->bindings[i]);
    for (uint32_t address = 0; address < data->code_count; address++)
        if (data->code[address].opcode == GES_OP_CALL)
            builder->starts[ges_word(&data->code[address], GES_WORD_Y)] = true;
    GesActor *actor = NULL;
    for (uint32_t address = 0; address < data->code_count && !has_failed(builder); address++) {
        if (builder->starts[address])
            actor = builder->actor_at[address];
        add_instruction(builder, address, actor);
    }
}

/* A bracket sorts before any letter, so a bare name comes just before its signatures. */
static int compare_ends(const void *first, const void *second)
{
    const GesEnd *left = first, *right = second;
    int order =
        strcmp(left->signature ? left->signature : "", right->signature ? right->signature : "");
    if (order == 0)
        order = (left->kind != GES_END_RECEIVE) - (right->kind != GES_END_RECEIVE);
    return order != 0 ? order : (left->order > right->order) - (left->order < right->order);
}

static GesNode *add_node(GesGraph *graph, GesEnd *first)
{
    GesNode *node = &graph->nodes[graph->node_count++];
    GesNode *bare = graph->node_count > 1 ? node[-1].by_name : NULL;
    size_t name_size = ges_signature_name_size(first->signature);
    *node = (GesNode){.signature = first->signature, .ends = first};
    if (first->signature[name_size] == '\0')
        node->by_name = node;
    else if (bare && strlen(bare->signature) == name_size &&
             memcmp(bare->signature, first->signature, name_size) == 0)
        node->by_name = bare;
    return node;
}

static void group_ends(GesGraph *graph)
{
    graph->nodes = GES_ARENA_NEW(&graph->arena, GesNode, graph->end_count + 1);
    if (!graph->nodes || graph->end_count == 0)
        return;
    qsort(graph->ends, graph->end_count, sizeof *graph->ends, compare_ends);
    GesNode *node = NULL;
    for (GesEnd *end = graph->ends; end < graph->ends + graph->end_count; end++) {
        if (!end->signature) {
            graph->dynamic_count++;
            continue;
        }
        if (!node || strcmp(node->signature, end->signature) != 0)
            node = add_node(graph, end);
        end->node = node;
        node->end_count++;
        if (end->kind == GES_END_RECEIVE) {
            node->receiver_count++;
        } else if (end->actor) {
            end->next_send = end->actor->sends;
            end->actor->sends = end;
        }
    }
}

GesStatus ges_graph_build(GesGraph *graph, const GesBundle *bundle)
{
    *graph = (GesGraph){.bundle = bundle, .arena = ges_arena(NULL)};
    size_t binding_count = 1;
    for (size_t i = 0; i < bundle->count; i++)
        binding_count += ges_program_data(bundle->programs[i])->binding_count;
    graph->actors = GES_ARENA_NEW(&graph->arena, GesActor, binding_count);

    Builder builder = {.graph = graph};
    add_host(&builder, bundle->manifest);
    bool failed = has_failed(&builder);
    for (; builder.program < bundle->count && !failed; builder.program++) {
        GesArena scratch = ges_arena(NULL);
        builder.data = ges_program_data(bundle->programs[builder.program]);
        add_program(&builder, &scratch);
        failed = scratch.failed || has_failed(&builder);
        ges_arena_drop(&scratch);
    }
    ges_buffer_drop(&builder.text);
    if (!failed)
        group_ends(graph);
    return failed || graph->arena.failed ? GES_NO_MEMORY : GES_OK;
}

void ges_graph_drop(GesGraph *graph)
{
    ges_arena_drop(&graph->arena);
}

static int compare_with_node(const void *signature, const void *node)
{
    return strcmp(signature, ((const GesNode *)node)->signature);
}

const GesNode *ges_graph_find(const GesGraph *graph, const char *signature)
{
    return bsearch(signature, graph->nodes, graph->node_count, sizeof *graph->nodes,
                   compare_with_node);
}

GesLocation ges_end_location(const GesGraph *graph, const GesEnd *end)
{
    if (end->in_host)
        return (GesLocation){0};
    return ges_program_locate(graph->bundle->programs[end->program], end->address);
}

const char *ges_end_kind_name(GesEndKind kind)
{
    static const char *const names[] = {"receive", "emit", "publish", "value"};
    return names[kind];
}
