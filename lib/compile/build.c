/* Turns lowered code into a Program: its pools and bindings in the order of their first use, the
 * resources that its handlers need, and a name if it has none. */
#include <inttypes.h>
#include <stdio.h>

#include "compile/emitter.h"
#include "program/layout.h"
#include "program/seal.h"

typedef struct GesBuild {
    GesEmitter *emitter;
    GesCompiler *compiler;
    GesProgramData data;
    GesString *strings;
    GesIndexList *lists;
    GesBinding *bindings;
} GesBuild;

static uint16_t pool_string(GesBuild *build, GesSymbol *symbol)
{
    GesMeaning *meaning = ges_meaning(build->compiler, symbol);
    if (!meaning->pooled_string) {
        build->strings[build->data.string_count++] = (GesString){symbol->bytes, symbol->size};
        meaning->pooled_string = build->data.string_count;
    }
    return (uint16_t)(meaning->pooled_string - 1);
}

/* Lists with the same numbers are one list, whatever the numbers mean. */
static uint16_t pool_list(GesBuild *build, uint16_t draft, bool of_strings)
{
    const GesDraftList list = build->emitter->lists.items[draft];
    for (uint32_t i = 0; of_strings && i < list.count; i++)
        list.items[i] = pool_string(build, build->emitter->strings.items[list.items[i]]);
    GesMeaning *meaning = ges_meaning(build->compiler, ges_intern(&build->compiler->syntax->symbols,
                                                                  (const char *)list.items,
                                                                  list.count * sizeof *list.items));
    if (!meaning->pooled_list) {
        build->lists[build->data.list_count++] = (GesIndexList){list.items, list.count};
        meaning->pooled_list = build->data.list_count;
    }
    return (uint16_t)(meaning->pooled_list - 1);
}

/* ---- Bindings ---- */

static uint16_t draft_labels(GesEmitter *emitter, const GesNode *node)
{
    GesSymbols *symbols = &emitter->compiler->syntax->symbols;
    const uint16_t list = ges_list(emitter, ges_count_nodes(node->child[0]) + 1);
    if (node->kind == NODE_HANDLER && node->child[2])
        ges_list_add(emitter, list, ges_string(emitter, ges_intern_text(symbols, "message")));
    for (const GesNode *each = node->child[0]; each; each = each->next)
        if (each->kind != NODE_FIELD || !each->child[1])
            ges_list_add(emitter, list, ges_string(emitter, ges_label_of(emitter->compiler, each)));
    return list;
}

/* `none` is the one empty list that serves every binding without such tags. */
static uint16_t draft_tags(GesEmitter *emitter, const GesNode *node, GesVariant variant,
                           uint16_t none)
{
    if (node->kind != NODE_HANDLER || !node->child[3])
        return none;
    const uint16_t list = ges_list(emitter, ges_count_nodes(node->child[3]));
    emitter->compiler->stamp++;
    for (const GesNode *filter = node->child[3]; filter; filter = filter->next)
        if (filter->variant == variant && !ges_repeats(emitter->compiler, filter->name))
            ges_list_add(emitter, list, ges_string(emitter, filter->name));
    return list;
}

static GesBindingKind kind_of(const GesNode *node)
{
    switch (node->kind) {
    case NODE_RECORD: return GES_BINDING_RECORD;
    case NODE_FUNCTION: return GES_BINDING_FUNCTION;
    case NODE_PREDICATE: return GES_BINDING_PREDICATE;
    default: return node->child[2] ? GES_BINDING_MESSAGE_NAME_HANDLER : GES_BINDING_MESSAGE_HANDLER;
    }
}

/* With provisional strings and lists, as the code has. */
static void draft_bindings(GesBuild *build)
{
    GesEmitter *emitter = build->emitter;
    GesBinding *binding = build->bindings;
    const uint16_t none = ges_list(emitter, 0);
    for (size_t i = 0; i < build->compiler->definition_count; i++, binding++) {
        const GesDefinition *definition = build->compiler->definitions[i];
        const GesNode *node = definition->node;
        *binding = (GesBinding){
            .kind = (uint8_t)kind_of(node), .id = definition->id, .entry = definition->entry};
        binding->name = ges_string(emitter, node->name);
        binding->labels = draft_labels(emitter, node);
        binding->required_tags = draft_tags(emitter, node, VARIANT_MATCHING, none);
        binding->excluded_tags = draft_tags(emitter, node, VARIANT_WITHOUT, none);
    }
    for (size_t i = 0; i < emitter->imports.count; i++) {
        const GesImport *import = &emitter->imports.items[i];
        *binding++ = (GesBinding){.kind = import->kind,
                                  .id = import->id,
                                  .name = ges_string(emitter, import->name),
                                  .labels = import->labels,
                                  .required_tags = none,
                                  .excluded_tags = none,
                                  .entry = GES_NO_INDEX};
    }
}

static void pool_binding(GesBuild *build, GesBinding *binding)
{
    binding->labels = pool_list(build, binding->labels, true);
    binding->name = pool_string(build, build->emitter->strings.items[binding->name]);
    binding->required_tags = pool_list(build, binding->required_tags, true);
    binding->excluded_tags = pool_list(build, binding->excluded_tags, true);
}

static void pool_operands(GesBuild *build, GesInstruction *instruction)
{
    const GesOperands operands = ges_operands(instruction);
    for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
        const GesRole role = operands.word[word].role;
        if (role < GES_ROLE_RESULTS)
            continue;
        uint16_t number = ges_word(instruction, word);
        if (ges_role_is_register_list(role) || ges_role_is_string_list(role))
            number = pool_list(build, number, ges_role_is_string_list(role));
        else if (ges_role_is_string(role))
            number = pool_string(build, build->emitter->strings.items[number]);
        else if (role == GES_ROLE_ENTRY)
            number = build->compiler->definitions[number]->entry;
        ges_set_word(instruction, word, number);
    }
}

/* ---- The module's name ---- */

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
    uint8_t bytes[8];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
    return ges_extend_hash(hash, bytes, sizeof bytes);
}

static uint64_t four_words(uint16_t first, uint16_t second, uint16_t third, uint16_t fourth)
{
    return first | (uint64_t)second << 16 | (uint64_t)third << 32 | (uint64_t)fourth << 48;
}

static uint64_t hash_program(const GesProgramData *data)
{
    uint64_t hash =
        hash_number(1, four_words((uint16_t)data->string_count, (uint16_t)data->list_count,
                                  (uint16_t)data->binding_count, (uint16_t)data->code_count));
    for (uint32_t i = 0; i < data->string_count; i++)
        hash = ges_extend_hash(hash, data->strings[i].bytes, data->strings[i].size + 1);
    for (uint32_t i = 0; i < data->list_count; i++)
        for (uint32_t at = 0; at < data->lists[i].count; at++)
            hash = hash_number(hash, (uint64_t)i << 16 | data->lists[i].items[at]);
    for (const GesBinding *each = data->bindings; each < data->bindings + data->binding_count;
         each++)
        hash = hash_number(
            hash_number(hash, four_words(each->kind, each->id, each->name, each->entry)),
            four_words(each->labels, each->required_tags, each->excluded_tags, 0));
    for (uint32_t i = 0; i < data->code_count; i++) {
        const GesInstruction *each = &data->code[i];
        hash = hash_number(hash_number(hash, each->payload),
                           four_words((uint16_t)(each->opcode << 8 | each->flags), each->word[0],
                                      each->word[1], each->word[2]));
    }
    return hash;
}

static GesSymbol *module_name(const GesBuild *build)
{
    GesSyntax *syntax = build->compiler->syntax;
    char derived[32];
    if (!syntax->program_name)
        snprintf(derived, sizeof derived, "anonymous.p%016" PRIx64, hash_program(&build->data));
    return ges_intern_text(&syntax->symbols, syntax->program_name ? syntax->program_name : derived);
}

/* ---- Validation ---- */

/* Nothing that the passes accept should fail validation, but for needing too many resources. */
static void pass_on(void *compiler, const GesDiagnostic *diagnostic)
{
    ges_problem(compiler,
                diagnostic->format_error == GES_FORMAT_INVALID_RESOURCE_METADATA
                    ? PROBLEM_RESOURCES
                    : PROBLEM_INVARIANT,
                NULL, "the compiled program is not valid: %s", diagnostic->message);
}

static bool check(GesBuild *build, GesStatus status)
{
    if (status == GES_NO_MEMORY)
        build->compiler->arena->failed = true;
    return status == GES_OK;
}

/* The routines are those of the definitions, in the same order. */
static bool declare_resources(GesBuild *build, const GesReporter *reporter)
{
    GesProgramData *data = &build->data;
    GesLayout layout;
    if (!check(build, ges_derive_layout(data, build->compiler->arena, reporter, &layout)))
        return false;
    for (uint32_t i = 0; i < layout.routine_count; i++) {
        GesBinding *binding = &build->bindings[i];
        if (binding->kind > GES_BINDING_MESSAGE_NAME_HANDLER)
            break;
        binding->register_count = (uint16_t)layout.routines[i].register_count;
        binding->call_depth = (uint16_t)layout.routines[i].call_depth;
        if (binding->register_count > data->register_count)
            data->register_count = binding->register_count;
        if (binding->call_depth > data->call_depth)
            data->call_depth = binding->call_depth;
    }
    return true;
}

static bool fill_tables(GesBuild *build)
{
    GesEmitter *emitter = build->emitter;
    GesArena *arena = build->compiler->arena;
    GesProgramData *data = &build->data;
    const size_t binding_count = build->compiler->definition_count + emitter->imports.count;
    emitter->origin.node = NULL;
    if (binding_count > GES_MAX_ITEMS)
        ges_overflow(emitter, "bindings");
    data->bindings = build->bindings = GES_ARENA_NEW(arena, GesBinding, binding_count);
    if (!build->bindings)
        return false;
    draft_bindings(build);
    if (emitter->strings.count == GES_MAX_ITEMS)
        ges_overflow(emitter, "different names and texts");
    data->strings = build->strings = GES_ARENA_NEW(arena, GesString, emitter->strings.count + 1);
    data->lists = build->lists = GES_ARENA_NEW(arena, GesIndexList, emitter->lists.count);
    if (emitter->is_full || arena->failed)
        return false;

    data->code = emitter->code.items;
    data->code_count = (uint32_t)emitter->code.count;
    while (data->binding_count < binding_count)
        pool_binding(build, &build->bindings[data->binding_count++]);
    for (size_t i = 0; i < emitter->code.count; i++)
        pool_operands(build, &emitter->code.items[i]);
    data->module_name = pool_string(build, module_name(build));
    return !arena->failed;
}

GesProgram *ges_build_program(GesEmitter *emitter)
{
    GesCompiler *compiler = emitter->compiler;
    const GesReporter reporter = {pass_on, compiler};
    GesBuild build = {.emitter = emitter,
                      .compiler = compiler,
                      .data = {.program_version = compiler->options->program_version}};
    GesProgram *program = NULL;
    if (!fill_tables(&build) || !declare_resources(&build, &reporter))
        return NULL;
    ges_add_debug_sections(emitter, &build.data);
    if (!compiler->arena->failed)
        check(&build,
              ges_program_seal(&build.data, compiler->options->allocator, &reporter, &program));
    return program;
}
