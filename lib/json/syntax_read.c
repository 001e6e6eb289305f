/* Reads syntax JSON into trees, holding each node to what the parser guarantees of it. */
#include "compile/compiler.h"
#include "syntax/lexer.h"
#include "json/reader.h"
#include "json/syntax.h"

typedef struct GesTreeReader {
    GesJsonReader json;
    GesSyntax *syntax;
    const GesDocument *document;
    unsigned bodies;
} GesTreeReader;

static GesNode *read_node(GesTreeReader *reader, const GesJsonNode *json, unsigned classes,
                          const GesNode *parent);

static bool is_reading(const GesTreeReader *reader)
{
    return reader->json.status == GES_OK && ges_syntax_is_sound(reader->syntax);
}

static GesNode *read_kind(GesTreeReader *reader, const GesJsonNode *json, unsigned classes)
{
    ges_json_get_object(*json, NULL);
    const GesJsonNode member = ges_json_member(json, "kind");
    const char *name = ges_json_get_text(member);
    unsigned kind = 0;
    while (kind < NODE_TOTAL && strcmp(name, ges_node_info(kind)->name) != 0)
        kind++;
    if (kind == NODE_TOTAL)
        ges_json_fail(member, "there is no kind of node \"%.40s\"", name);
    else if (!(ges_node_info(kind)->classes & classes))
        ges_json_fail(member, "a node of kind \"%s\" cannot stand here", name);
    else if (++reader->syntax->node_count > GES_MAX_NODES)
        ges_json_fail(*json, "one program may hold at most %d nodes", GES_MAX_NODES);
    return is_reading(reader) ? ges_new_node(&reader->syntax->arena, kind) : NULL;
}

static void check_keys(const GesJsonNode *json, const GesNode *node)
{
    const GesNodeInfo *info = ges_node_info(node->kind);
    const char *keys[GES_MAX_SLOTS + 5] = {"kind", "span"};
    size_t count = 2;
    if (info->group != GROUP_NONE)
        keys[count++] = "op";
    if (info->spelling != SPELLING_NONE)
        keys[count++] = ges_syntax_name_key(node->kind);
    for (unsigned i = 0; i < info->slot_count && info->slots[i].arity != ARITY_NONE; i++)
        keys[count++] = info->slots[i].name;
    ges_json_get_object(*json, keys);
}

static uint32_t read_offset(const GesTreeReader *reader, GesJsonNode json, uint32_t least)
{
    const GesDocument *document = reader->document;
    const uint32_t offset = (uint32_t)ges_json_get_integer(json, least, document->size);
    if (offset < document->size && (document->text[offset] & 0xC0) == 0x80)
        ges_json_fail(json, "this offset is inside a character");
    return offset;
}

/* A node that was added by hand may have no span, and then stands where its parent does. */
static void read_span(const GesTreeReader *reader, const GesJsonNode *json, GesNode *node,
                      const GesNode *parent)
{
    static const char *const keys[] = {"start", "end", "line", "column", NULL};
    const GesJsonNode span = ges_json_member(json, "span");
    node->start = parent ? parent->start : 0;
    node->end = parent ? parent->end : 0;
    if (!ges_json_present(span) || !ges_json_get_object(span, keys))
        return;
    node->start = read_offset(reader, ges_json_member(&span, "start"), 0);
    node->end = read_offset(reader, ges_json_member(&span, "end"), node->start);
}

static void read_variant(const GesJsonNode *json, GesNode *node)
{
    const GesNodeInfo *info = ges_node_info(node->kind);
    if (info->group == GROUP_NONE)
        return;
    const GesJsonNode member = ges_json_member(json, "op");
    const char *name = ges_json_get_text(member);
    for (unsigned variant = 0; variant < VARIANT_TOTAL && !node->variant; variant++)
        if (ges_variant_info(variant)->group == info->group &&
            strcmp(name, ges_variant_info(variant)->name) == 0)
            node->variant = (uint8_t)variant;
    if (!node->variant)
        ges_json_fail(member, "a node of kind \"%s\" has no op \"%.40s\"", info->name, name);
}

static void read_name(GesTreeReader *reader, const GesJsonNode *json, GesNode *node)
{
    static const char wanted[][60] = {
        [SPELLING_LOWER] = "a name that starts in lower case",
        [SPELLING_UPPER] = "a name that starts in upper case",
        [SPELLING_VARIABLE] = "a name that starts in lower case",
        [SPELLING_LABEL] = "a name that starts in lower case, or \"_\"",
        [SPELLING_MODULE] = "a module name such as \"game.rules\"",
        [SPELLING_ENDPOINT] = "a message name, \"initialization\" or \"undeliverable\"",
        [SPELLING_EXTENSION] = "an extension's name such as \"map.height\"",
        [SPELLING_NUMBER] = "a number as source spells it, such as \"12.5m\", unsigned",
        [SPELLING_COUNT] = "a whole number from \"1\" up"};
    const GesSpelling spelling = ges_node_info(node->kind)->spelling;
    if (spelling == SPELLING_NONE)
        return;
    const GesJsonNode member = ges_json_member(json, ges_syntax_name_key(node->kind));
    const GesString name = ges_json_get_string(member);
    node->name = ges_intern(&reader->syntax->symbols, name.bytes, name.size);
    if (!ges_is_spelt(spelling, node->name))
        ges_json_fail(member, "expected %s", wanted[spelling]);
}

static GesNode *read_list(GesTreeReader *reader, const GesJsonNode *json, unsigned classes,
                          const GesNode *parent)
{
    GesNodes list = {0};
    const size_t count = ges_json_get_array(*json);
    for (size_t i = 0; i < count && is_reading(reader); i++) {
        const GesJsonNode item = ges_json_item(json, i);
        GesNode *node = read_node(reader, &item, classes, parent);
        if (node)
            ges_append_node(&list, node);
    }
    return list.first;
}

static void read_slot(GesTreeReader *reader, const GesJsonNode *json, GesNode *node, unsigned index)
{
    const GesSlot *slot = &ges_node_info(node->kind)->slots[index];
    const GesJsonNode member = ges_json_member(json, slot->name);
    const bool is_body = slot->classes & CLASS_STATEMENT && node->kind != NODE_HANDLER;
    if (is_body && reader->bodies == GES_MAX_NESTING)
        ges_json_fail(member, "statement bodies may nest at most %d deep", GES_MAX_NESTING);
    reader->bodies += is_body;
    if (slot->arity == ARITY_ONE || ges_json_present(member))
        node->child[index] = (slot->arity < ARITY_MANY ? read_node : read_list)(
            reader, &member, slot->classes, node);
    reader->bodies -= is_body;
    if (!is_reading(reader))
        return;
    if (slot->arity == ARITY_SOME && !node->child[index])
        ges_json_fail(member, "expected at least one node");
    if (slot->arity == ARITY_PAIRED &&
        ges_count_nodes(node->child[index]) != ges_count_nodes(node->child[index - 1]))
        ges_json_fail(member, "expected as many nodes as \"%s\" has", slot[-1].name);
}

/* The rules of the grammar that slots alone do not say. */
static const char *flaw_of(const GesNode *node)
{
    GesNode *const *child = node->child;
    switch (node->kind) {
    case NODE_CONSTANT:
        return ges_is_scalar_literal(child[0]) ? NULL : "its value is not one literal";
    case NODE_FIELD: return !child[2] == !child[3] ? NULL : "it has only one of its two bounds";
    case NODE_HANDLER: return child[0] && child[2] ? "it has both parameters and a message" : NULL;
    case NODE_TYPE:
        return child[0] && node->name->term != TERM_QUANTITY_TYPE ? "only a Quantity has a unit"
                                                                  : NULL;
    case NODE_CONSTRUCT:
        return child[3] && child[2]->name->term != TERM_MESSAGE_TYPE ? "only a Message has tags"
                                                                     : NULL;
    case NODE_HAS_PATTERN:
    case NODE_TAKE_PATTERN:
        return child[1] && node->variant >= VARIANT_FULL_HOUSE ? "this pattern has no face" : NULL;
    default: return NULL;
    }
}

/* The JSON reader's own limit on nesting bounds this recursion. */
static GesNode *read_node(GesTreeReader *reader, const GesJsonNode *json, unsigned classes,
                          const GesNode *parent)
{
    GesNode *node = read_kind(reader, json, classes);
    if (!node)
        return NULL;
    const GesNodeInfo *info = ges_node_info(node->kind);
    check_keys(json, node);
    read_span(reader, json, node, parent);
    read_variant(json, node);
    read_name(reader, json, node);
    for (unsigned i = 0; i < info->slot_count && info->slots[i].arity != ARITY_NONE; i++)
        read_slot(reader, json, node, i);
    if (!is_reading(reader))
        return NULL;
    if (!ges_measure_node(node))
        ges_json_fail(*json, "expressions may nest at most %d deep", GES_MAX_NESTING);
    else if (flaw_of(node))
        ges_json_fail(*json, "this %s node is not valid: %s", info->name, flaw_of(node));
    return node;
}

static void read_source(GesTreeReader *reader, const GesJsonNode *json)
{
    static const char *const keys[] = {"name", "text", "declarations", NULL};
    ges_json_get_object(*json, keys);
    const char *name = ges_json_get_text(ges_json_member(json, "name"));
    const GesString text = ges_json_get_string(ges_json_member(json, "text"));
    if (!is_reading(reader))
        return;
    GesDocument *document =
        ges_add_document(reader->syntax, &(GesSource){name, text.bytes, text.size});
    if (!document)
        return;
    const GesJsonNode declarations = ges_json_member(json, "declarations");
    reader->document = document;
    document->declarations = read_list(reader, &declarations, CLASS_DECLARATION, NULL);
}

GesStatus ges_compile_syntax_json(const json_t *document, const char *path,
                                  const GesCompileOptions *options, const GesReporter *reporter,
                                  GesProgram **program)
{
    static const char *const keys[] = {"format", "version", "sources", NULL};
    GesSyntax syntax;
    GesTreeReader reader = {
        .json = {.reporter = reporter, .name = path, .shape_code = "json.shape"},
        .syntax = &syntax};
    ges_syntax_start(&syntax, options->allocator);
    const GesJsonNode root = ges_json_root(&reader.json, document);
    const GesJsonNode sources = ges_json_member(&root, "sources");
    ges_json_get_object(root, keys);
    ges_json_get_integer(ges_json_member(&root, "version"), 1, 1);
    const size_t count = ges_json_get_array(sources);
    if (count == 0)
        ges_json_fail(sources, "expected at least one source");
    for (size_t i = 0; i < count && is_reading(&reader); i++) {
        const GesJsonNode source = ges_json_item(&sources, i);
        read_source(&reader, &source);
    }
    *program = is_reading(&reader) ? ges_compile_syntax(&syntax, options) : NULL;
    const GesStatus status = ges_syntax_finish(&syntax, reporter);
    return status == GES_OK ? reader.json.status : status;
}
