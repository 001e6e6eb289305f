/* Writes syntax trees as JSON. */
#include "syntax/syntax.h"
#include "json/syntax.h"
#include "json/writer.h"

/* Down to the declarations, each of which then has a line to itself. */
enum { OPEN_LEVELS = 4 };

const char *ges_syntax_name_key(unsigned kind)
{
    const GesSpelling spelling = ges_node_info(kind)->spelling;
    if (spelling == SPELLING_NONE)
        return NULL;
    return spelling >= SPELLING_NUMBER ? "value" : "name";
}

static void write_node(GesJsonWriter *writer, const GesDocument *document, const GesNode *node);

static void write_list(GesJsonWriter *writer, const GesDocument *document, const GesNode *first)
{
    ges_json_begin_array(writer);
    for (; first && !writer->failed; first = first->next)
        write_node(writer, document, first);
    ges_json_end_array(writer);
}

static void write_span(GesJsonWriter *writer, const GesDocument *document, const GesNode *node)
{
    const GesLocation location = ges_locate(document, node->start, node->start);
    ges_json_key(writer, "span");
    ges_json_begin_object(writer);
    ges_json_integer_member(writer, "start", node->start);
    ges_json_integer_member(writer, "end", node->end);
    ges_json_integer_member(writer, "line", location.line);
    ges_json_integer_member(writer, "column", location.column);
    ges_json_end_object(writer);
}

static void write_node(GesJsonWriter *writer, const GesDocument *document, const GesNode *node)
{
    const GesNodeInfo *info = ges_node_info(node->kind);
    ges_json_begin_object(writer);
    ges_json_text_member(writer, "kind", info->name);
    if (info->group != GROUP_NONE)
        ges_json_text_member(writer, "op", ges_variant_info(node->variant)->name);
    if (info->spelling != SPELLING_NONE) {
        ges_json_key(writer, ges_syntax_name_key(node->kind));
        ges_json_string(writer, node->name->bytes, node->name->size);
    }
    write_span(writer, document, node);
    for (unsigned i = 0; i < info->slot_count; i++) {
        const GesSlot *slot = &info->slots[i];
        if (slot->arity < ARITY_MANY && !node->child[i])
            continue;
        ges_json_key(writer, slot->name);
        (slot->arity < ARITY_MANY ? write_node : write_list)(writer, document, node->child[i]);
    }
    ges_json_end_object(writer);
}

bool ges_json_write_syntax(const GesSyntax *syntax, const GesOutput *output)
{
    GesJsonWriter writer = ges_json_writer(output, OPEN_LEVELS);
    ges_json_begin_object(&writer);
    ges_json_text_member(&writer, "format", "ges-syntax");
    ges_json_integer_member(&writer, "version", 1);
    ges_json_key(&writer, "sources");
    ges_json_begin_array(&writer);
    for (const GesDocument *document = syntax->documents; document; document = document->next) {
        ges_json_begin_object(&writer);
        ges_json_text_member(&writer, "name", document->name);
        ges_json_key(&writer, "text");
        ges_json_string(&writer, document->text, document->size);
        ges_json_key(&writer, "declarations");
        write_list(&writer, document, document->declarations);
        ges_json_end_object(&writer);
    }
    ges_json_end_array(&writer);
    ges_json_end_object(&writer);
    return ges_json_end_line(&writer);
}
