/* Reads program JSON into a draft, which becomes a Program only by way of the .gesb reader. */
#include <errno.h>
#include <inttypes.h>

#include "program/format.h"
#include "program/seal.h"
#include "support/arena.h"
#include "support/names.h"
#include "json/program.h"
#include "json/program_form.h"
#include "json/reader.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct Reader {
    GesJsonReader json;
    GesArena arena;
    GesProgramData draft;
    /* The pools grow, because a reference may spell content that they do not hold yet. */
    GesString *strings;
    GesIndexList *lists;
    size_t string_capacity, list_capacity;
    json_t *string_pool, *list_pool;
} Reader;

typedef void ItemReader(Reader *reader, const GesJsonNode *node, void *item);

static void *allocated(Reader *reader, void *room)
{
    if (!room && reader->json.status == GES_OK)
        reader->json.status = GES_NO_MEMORY;
    return room;
}

static void *read_array(Reader *reader, GesJsonNode array, size_t item_size, ItemReader *read_item,
                        uint32_t *count)
{
    const size_t size = ges_json_get_array(array);
    char *items = allocated(reader, ges_arena_array(&reader->arena, size, item_size));
    for (*count = 0; items && *count < size && reader->json.status == GES_OK; ++*count) {
        const GesJsonNode node = ges_json_item(&array, *count);
        read_item(reader, &node, items + *count * item_size);
    }
    return items;
}

static uint16_t u16(GesJsonNode node)
{
    return (uint16_t)ges_json_get_integer(node, 0, UINT16_MAX);
}

static uint32_t u32_member(const GesJsonNode *node, const char *key)
{
    return (uint32_t)ges_json_get_integer(ges_json_member(node, key), 0, UINT32_MAX);
}

static uint16_t u16_member(const GesJsonNode *node, const char *key, uint16_t absent)
{
    const GesJsonNode member = ges_json_member(node, key);
    return ges_json_present(member) ? u16(member) : absent;
}

static GesString string_member(const GesJsonNode *node, const char *key)
{
    return ges_json_get_string(ges_json_member(node, key));
}

static void read_u16(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    *(uint16_t *)item = u16(*node);
}

static void read_u32(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    *(uint32_t *)item = (uint32_t)ges_json_get_integer(*node, 0, UINT32_MAX);
}

static void read_string(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    *(GesString *)item = ges_json_get_string(*node);
}

static void read_list(Reader *reader, const GesJsonNode *node, void *item)
{
    GesIndexList *list = item;
    list->items = read_array(reader, *node, sizeof *list->items, read_u16, &list->count);
}

/* The number from 0 to 255 that `name_of` gives this name. */
static uint8_t read_name(GesJsonNode node, const char *(*name_of)(unsigned))
{
    const char *text = ges_json_get_text(node);
    for (unsigned number = 0; number <= UINT8_MAX; number++)
        if (name_of(number) && strcmp(name_of(number), text) == 0)
            return (uint8_t)number;
    return ges_json_fail(node, "\"%s\" is not one of the names allowed here", text);
}

/* Finds content in a pool, or gives it the index `*count` and counts it. */
static uint16_t intern(Reader *reader, GesJsonNode node, json_t *pool, const void *bytes,
                       size_t size, uint32_t *count)
{
    if (reader->json.status != GES_OK)
        return 0;
    const int found = ges_pool_find(pool, bytes, size);
    if (found >= GES_MAX_ENTRIES || (found < 0 && *count >= GES_MAX_ENTRIES))
        return ges_json_fail(node, "a pool holds at most %d entries", GES_MAX_ENTRIES);
    if (found < 0 && !ges_pool_note(pool, bytes, size, *count))
        reader->json.status = GES_NO_MEMORY;
    return (uint16_t)(found < 0 ? (*count)++ : (uint32_t)found);
}

static uint16_t string_reference(Reader *reader, GesJsonNode node)
{
    if (json_is_integer(node.json))
        return u16(node);
    const GesString string = ges_json_get_string(node);
    uint32_t *count = &reader->draft.string_count;
    GesString *strings = ges_arena_grow(&reader->arena, reader->strings, &reader->string_capacity,
                                        *count + 1, sizeof string);
    if (!allocated(reader, strings))
        return 0;
    reader->draft.strings = reader->strings = strings;
    strings[*count] = string;
    return intern(reader, node, reader->string_pool, string.bytes, string.size, count);
}

static void read_string_reference(Reader *reader, const GesJsonNode *node, void *item)
{
    *(uint16_t *)item = string_reference(reader, *node);
}

static uint16_t list_reference(Reader *reader, GesJsonNode node, bool of_strings)
{
    if (json_is_integer(node.json))
        return u16(node);
    GesIndexList list = {0};
    list.items = read_array(reader, node, sizeof *list.items,
                            of_strings ? read_string_reference : read_u16, &list.count);
    uint32_t *count = &reader->draft.list_count;
    GesIndexList *lists = ges_arena_grow(&reader->arena, reader->lists, &reader->list_capacity,
                                         *count + 1, sizeof list);
    if (!allocated(reader, lists))
        return 0;
    reader->draft.lists = reader->lists = lists;
    lists[*count] = list;
    return intern(reader, node, reader->list_pool, list.items, list.count * sizeof *list.items,
                  count);
}

static uint16_t optional_list(Reader *reader, const GesJsonNode *node, const char *key)
{
    const GesJsonNode member = ges_json_member(node, key);
    return ges_json_present(member) ? list_reference(reader, member, true) : GES_NO_INDEX;
}

static void read_binding(Reader *reader, const GesJsonNode *node, void *item)
{
    GesBinding *binding = item;
    ges_json_get_object(*node, KEYS("kind", "id", "name", "labels", "requiredTags", "excludedTags",
                                    "entry", "registerCount", "callDepth"));
    binding->kind = read_name(ges_json_member(node, "kind"), ges_binding_kind_name);
    binding->id = u16_member(node, "id", GES_NO_INDEX);
    binding->name = string_reference(reader, ges_json_member(node, "name"));
    binding->labels = optional_list(reader, node, "labels");
    binding->required_tags = optional_list(reader, node, "requiredTags");
    binding->excluded_tags = optional_list(reader, node, "excludedTags");
    binding->entry = u16_member(node, "entry", GES_NO_INDEX);
    binding->register_count = u16_member(node, "registerCount", 0);
    binding->call_depth = u16_member(node, "callDepth", 0);
}

/* A 64-bit field is a string, because jq would round a number. A number is taken all the same. */
static uint64_t read_wide(GesJsonNode node, bool is_signed)
{
    if (json_is_number(node.json))
        return (uint64_t)ges_json_get_integer(node, is_signed ? INT64_MIN : 0, INT64_MAX);
    const char *text = ges_json_get_text(node);
    char *end = NULL;
    errno = 0;
    const uint64_t number =
        is_signed ? (uint64_t)strtoimax(text, &end, 10) : strtoumax(text, &end, 10);
    if (errno || *end || !ges_is_digit(text[is_signed && *text == '-']))
        ges_json_fail(node, "\"%s\" is not %s 64-bit integer", text,
                      is_signed ? "a signed" : "an unsigned");
    return number;
}

static uint64_t read_float(GesJsonNode node)
{
    const double number = json_number_value(node.json);
    uint64_t bits = 0;
    if (json_is_number(node.json))
        memcpy(&bits, &number, sizeof bits);
    else if (!ges_read_float_bits(ges_json_get_string(node), &bits))
        ges_json_fail(node, "expected a number, or \"0x\" and the 16 hex digits of its bits");
    return bits;
}

static uint16_t read_word(Reader *reader, GesJsonNode node, GesRole role)
{
    if (ges_role_is_string(role))
        return string_reference(reader, node);
    if (ges_role_is_register_list(role) || ges_role_is_string_list(role))
        return list_reference(reader, node, ges_role_is_string_list(role));
    switch (role) {
    case GES_ROLE_TYPE_KIND: return read_name(node, ges_type_kind_name);
    case GES_ROLE_PATTERN_KIND: return read_name(node, ges_pattern_kind_name);
    case GES_ROLE_SERIES_KIND: return read_name(node, ges_series_kind_name);
    case GES_ROLE_SIGNED: return (uint16_t)ges_json_get_integer(node, INT16_MIN, INT16_MAX);
    default: return u16(node);
    }
}

/* Adds the keys that this opcode's flags may have to `keys`. */
static uint8_t read_flags(const GesJsonNode *node, GesFlagUse use, const char ***keys)
{
    if (use == GES_FLAGS_UNIT || use == GES_FLAGS_MODE) {
        const GesJsonNode member = ges_json_member(node, use == GES_FLAGS_UNIT ? "unit" : "mode");
        *(*keys)++ = member.key;
        if (!ges_json_present(member))
            return 0;
        if (use == GES_FLAGS_UNIT)
            return read_name(member, ges_unit_id_name);
        return (uint8_t)(read_name(member, ges_iterator_mode_name) << GES_MODE_SHIFT);
    }
    uint8_t flags = 0;
    const GesJsonFlag *flag = NULL;
    for (size_t at = 0; (flag = ges_json_flag(at)); at++) {
        if (flag->use != use)
            continue;
        const GesJsonNode member = ges_json_member(node, flag->key);
        *(*keys)++ = member.key;
        if (ges_json_present(member) && ges_json_get_boolean(member))
            flags |= flag->bit;
    }
    return flags;
}

/* Word A and the flags come first, because they decide what the other words are. */
static void read_operands(Reader *reader, const GesJsonNode *node, GesInstruction *instruction)
{
    const char *keys[GES_WORD_COUNT + 4] = {"op"}, **next_key = keys + 1;
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    const GesOperand *variant = &info->operands.word[GES_WORD_A];
    instruction->flags = read_flags(node, (GesFlagUse)info->flags, &next_key);
    if (variant->role == GES_ROLE_PATTERN_KIND || variant->role == GES_ROLE_SPLIT_MODE)
        instruction->payload =
            read_word(reader, ges_json_member(node, variant->name), (GesRole)variant->role);

    const GesOperands operands = ges_operands(instruction);
    const unsigned count =
        ges_role_is_payload((GesRole)variant->role) ? GES_WORD_B : GES_WORD_COUNT;
    for (unsigned at = 0; at < count; at++)
        next_key[at] = operands.word[at].role ? operands.word[at].name : ges_json_word_key(at);
    ges_json_get_object(*node, keys);
    for (unsigned at = 0; at < count; at++) {
        const GesRole role = (GesRole)operands.word[at].role;
        const GesJsonNode member = ges_json_member(node, next_key[at]);
        if (ges_role_is_payload(role))
            instruction->payload =
                role == GES_ROLE_FLOAT ? read_float(member) : read_wide(member, true);
        else if (role != GES_ROLE_NONE || ges_json_present(member))
            ges_set_word(instruction, at, read_word(reader, member, role));
    }
}

static void read_instruction(Reader *reader, const GesJsonNode *node, void *item)
{
    GesInstruction *instruction = item;
    ges_json_get_object(*node, NULL);
    const GesJsonNode member = ges_json_member(node, "op");
    const char *name = ges_json_get_text(member);
    const int opcode = ges_opcode_named(name, strlen(name));
    if (opcode < 0) {
        ges_json_fail(member, "there is no opcode \"%s\"", name);
        return;
    }
    instruction->opcode = (uint8_t)opcode;
    read_operands(reader, node, instruction);
}

static void read_symbol(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    GesDebugSymbol *symbol = item;
    ges_json_get_object(*node, KEYS("kind", "register", "name", "codeStart", "codeLength"));
    symbol->kind = read_name(ges_json_member(node, "kind"), ges_json_symbol_kind);
    symbol->register_id = u16(ges_json_member(node, "register"));
    symbol->name = u32_member(node, "name");
    symbol->code_start = u32_member(node, "codeStart");
    symbol->code_length = u32_member(node, "codeLength");
}

static void read_mapped_source(Reader *reader, const GesJsonNode *node, void *item)
{
    GesMappedSource *source = item;
    ges_json_get_object(*node, KEYS("name", "size", "sha256", "lineStarts"));
    source->name = string_member(node, "name");
    source->size = u32_member(node, "size");
    const GesString hash = string_member(node, "sha256");
    if (hash.size != 2 * sizeof source->sha256 || !ges_read_hex(hash, source->sha256))
        ges_json_fail(ges_json_member(node, "sha256"), "expected 64 hex digits");
    source->line_starts = read_array(reader, ges_json_member(node, "lineStarts"), sizeof(uint32_t),
                                     read_u32, &source->line_count);
}

static void read_mapping(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    GesMapping *mapping = item;
    ges_json_get_object(*node,
                        KEYS("codeStart", "codeLength", "source", "sourceStart", "sourceLength"));
    mapping->code_start = u32_member(node, "codeStart");
    mapping->code_length = u32_member(node, "codeLength");
    mapping->source_id = u32_member(node, "source");
    mapping->source_start = u32_member(node, "sourceStart");
    mapping->source_length = u32_member(node, "sourceLength");
}

static void read_archived_source(Reader *reader, const GesJsonNode *node, void *item)
{
    (void)reader;
    GesArchivedSource *source = item;
    ges_json_get_object(*node, KEYS("id", "name", "text"));
    source->id = u32_member(node, "id");
    source->name = string_member(node, "name");
    source->content = string_member(node, "text");
}

static void read_opaque_section(Reader *reader, const GesJsonNode *node, void *item)
{
    GesOpaqueSection *section = item;
    ges_json_get_object(*node, KEYS("type", "flags", "version", "payload"));
    section->type = u16(ges_json_member(node, "type"));
    section->flags = u16_member(node, "flags", 0);
    section->version = u16(ges_json_member(node, "version"));
    const GesString digits = string_member(node, "payload");
    uint8_t *payload = allocated(reader, GES_ARENA_NEW(&reader->arena, uint8_t, digits.size / 2));
    if (payload && !ges_read_hex(digits, payload))
        ges_json_fail(ges_json_member(node, "payload"), "expected pairs of hex digits");
    section->payload = payload;
    section->size = digits.size / 2;
}

typedef struct Sections {
    GesDebugSymbols symbols;
    GesSourceMap map;
    GesSourceArchive archive;
    GesBuildMetadata build;
} Sections;

static void read_optional_sections(Reader *reader, const GesJsonNode *root, Sections *to)
{
    GesProgramData *draft = &reader->draft;
    GesJsonNode node = ges_json_member(root, "debugSymbols");
    if (ges_json_present(node) && ges_json_get_object(node, KEYS("names", "symbols"))) {
        to->symbols.names = read_array(reader, ges_json_member(&node, "names"), sizeof(GesString),
                                       read_string, &to->symbols.name_count);
        to->symbols.symbols =
            read_array(reader, ges_json_member(&node, "symbols"), sizeof(GesDebugSymbol),
                       read_symbol, &to->symbols.symbol_count);
        draft->debug_symbols = &to->symbols;
    }
    node = ges_json_member(root, "sourceMap");
    if (ges_json_present(node) && ges_json_get_object(node, KEYS("sources", "mappings"))) {
        to->map.sources =
            read_array(reader, ges_json_member(&node, "sources"), sizeof(GesMappedSource),
                       read_mapped_source, &to->map.source_count);
        to->map.mappings = read_array(reader, ges_json_member(&node, "mappings"),
                                      sizeof(GesMapping), read_mapping, &to->map.mapping_count);
        draft->source_map = &to->map;
    }
    node = ges_json_member(root, "sourceArchive");
    if (ges_json_present(node)) {
        to->archive.sources = read_array(reader, node, sizeof(GesArchivedSource),
                                         read_archived_source, &to->archive.source_count);
        draft->source_archive = &to->archive;
    }
    node = ges_json_member(root, "build");
    if (ges_json_present(node) && ges_json_get_object(node, KEYS("compiler", "version"))) {
        to->build.compiler_id = string_member(&node, "compiler");
        to->build.compiler_version = string_member(&node, "version");
        draft->build_metadata = &to->build;
    }
    node = ges_json_member(root, "opaqueSections");
    if (ges_json_present(node))
        draft->opaque_sections = read_array(reader, node, sizeof(GesOpaqueSection),
                                            read_opaque_section, &draft->opaque_section_count);
}

static void read_pools(Reader *reader, const GesJsonNode *root)
{
    GesProgramData *draft = &reader->draft;
    const GesJsonNode strings = ges_json_member(root, "strings"),
                      lists = ges_json_member(root, "lists");
    if (ges_json_present(strings))
        reader->strings =
            read_array(reader, strings, sizeof(GesString), read_string, &draft->string_count);
    if (ges_json_present(lists))
        reader->lists =
            read_array(reader, lists, sizeof(GesIndexList), read_list, &draft->list_count);
    draft->strings = reader->strings;
    draft->lists = reader->lists;
    reader->string_capacity = draft->string_count;
    reader->list_capacity = draft->list_count;
    if (reader->json.status == GES_OK &&
        !ges_index_pools(draft, reader->string_pool, reader->list_pool))
        reader->json.status = GES_NO_MEMORY;
}

static void read_runtime_sections(Reader *reader, const GesJsonNode *root)
{
    GesProgramData *draft = &reader->draft;
    const GesJsonNode version = ges_json_member(root, "version");
    if (ges_json_get_integer(version, 0, INT64_MAX) != GES_PROGRAM_JSON_VERSION)
        ges_json_fail(version, "only version %d can be read", GES_PROGRAM_JSON_VERSION);
    ges_json_get_object(*root,
                        KEYS("format", "version", "module", "programVersion", "registerCount",
                             "callDepth", "bindings", "code", "strings", "lists", "debugSymbols",
                             "sourceMap", "sourceArchive", "build", "opaqueSections"));
    read_pools(reader, root);
    draft->module_name = string_reference(reader, ges_json_member(root, "module"));
    const GesJsonNode program_version = ges_json_member(root, "programVersion");
    draft->program_version =
        ges_json_present(program_version) ? read_wide(program_version, false) : 0;
    draft->register_count = u16_member(root, "registerCount", 0);
    draft->call_depth = u16_member(root, "callDepth", 0);
    draft->bindings = read_array(reader, ges_json_member(root, "bindings"), sizeof(GesBinding),
                                 read_binding, &draft->binding_count);
    draft->code = read_array(reader, ges_json_member(root, "code"), sizeof(GesInstruction),
                             read_instruction, &draft->code_count);
}

GesStatus ges_json_read_program(const json_t *document, const char *name,
                                const GesAllocator *allocator, const GesReporter *reporter,
                                GesProgram **program)
{
    Reader reader = {.json = {.reporter = reporter, .name = name, .shape_code = "json.shape"},
                     .arena = ges_arena(allocator),
                     .string_pool = json_object(),
                     .list_pool = json_object()};
    const GesJsonNode root = ges_json_root(&reader.json, document);
    Sections sections = {0};
    *program = NULL;
    read_runtime_sections(&reader, &root);
    read_optional_sections(&reader, &root, &sections);
    if (reader.json.status == GES_OK)
        reader.json.status = ges_program_seal(&reader.draft, allocator, reporter, program);
    json_decref(reader.string_pool);
    json_decref(reader.list_pool);
    ges_arena_drop(&reader.arena);
    return reader.json.status;
}
