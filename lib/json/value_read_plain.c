/* Reads the plain form, in which JSON's own types stand for values. */
#include <stdio.h>
#include <string.h>

#include "support/names.h"
#include "json/value_reader.h"

/* Jansson's iterators ask for a pointer that is not const, although they change nothing. */
static void *first_member(const GesJsonNode *object)
{
    return json_object_iter((json_t *)object->json);
}

static void *next_member(const GesJsonNode *object, void *member)
{
    return json_object_iter_next((json_t *)object->json, member);
}

static GesJsonNode member_node(const GesJsonNode *object, void *member)
{
    return (GesJsonNode){object->reader, json_object_iter_value(member), object,
                         json_object_iter_key(member), 0};
}

static void push_text(GesValueReader *reader, GesJsonNode node, const char *text)
{
    GesValue made = ges_new_text(reader->allocator, text, strlen(text));
    ges_reader_push(reader, ges_reader_check(reader, node, made, "UTF-8 text"));
}

/* Pushes the items of an array, or the values of an object. */
static void push_values(GesValueReader *reader, const GesJsonNode *node, size_t level)
{
    for (size_t i = 0; i < json_array_size(node->json) && ges_reading(reader); i++)
        ges_reader_push(reader, ges_read_plain_value(reader, ges_json_item(node, i), level));
    for (void *at = first_member(node); at && ges_reading(reader); at = next_member(node, at))
        ges_reader_push(reader, ges_read_plain_value(reader, member_node(node, at), level));
}

static GesValue read_literal(GesValueReader *reader, const GesJsonNode *object)
{
    static const char *const keys[] = {"$ges", NULL};
    GesJsonNode node = ges_json_member(object, "$ges");
    ges_json_get_object(*object, keys);
    GesString text = ges_json_get_string(node);
    return ges_reader_check(reader, node, ges_new_parsed(reader->allocator, text.bytes, text.size),
                            "one GES data literal, such as \"12m\" or \"#ready\"");
}

static GesValue read_object(GesValueReader *reader, const GesJsonNode *node, size_t level)
{
    if (json_object_get(node->json, "$ges"))
        return read_literal(reader, node);
    size_t base = reader->part_count;
    for (void *at = first_member(node); at && ges_reading(reader); at = next_member(node, at))
        push_text(reader, *node, json_object_iter_key(at));
    push_values(reader, node, level + 1);
    return ges_reader_map(reader, *node, base);
}

GesValue ges_read_plain_value(GesValueReader *reader, GesJsonNode node, size_t level)
{
    if (!ges_reader_visit(reader, node, level))
        return ges_nothing();
    size_t base = reader->part_count;
    switch (json_typeof(node.json)) {
    case JSON_TRUE: return ges_boolean(true);
    case JSON_FALSE: return ges_boolean(false);
    case JSON_INTEGER: return ges_integer(json_integer_value(node.json), GES_UNIT_NONE);
    case JSON_REAL: return ges_float(json_real_value(node.json), GES_UNIT_NONE);
    case JSON_STRING: return ges_reader_text(reader, node);
    case JSON_OBJECT: return read_object(reader, &node, level);
    case JSON_ARRAY:
        push_values(reader, &node, level + 1);
        return ges_reader_list(reader, node, base);
    default: return ges_nothing();
    }
}

static void push_label(GesValueReader *reader, GesJsonNode argument, size_t position)
{
    if (ges_is_lower_name(argument.key, strlen(argument.key))) {
        push_text(reader, argument, argument.key);
        return;
    }
    char unlabelled[24];
    snprintf(unlabelled, sizeof unlabelled, "_%zu", position);
    if (strcmp(argument.key, unlabelled) != 0)
        ges_json_fail(argument,
                      "expected a label such as \"hitPoints\"" GES_LOWER_NAME_RULE
                      ", or \"%s\" for none",
                      unlabelled);
    push_text(reader, argument, "_");
}

static void push_labels(GesValueReader *reader, const GesJsonNode *arguments)
{
    if (json_is_array(arguments->json)) {
        for (size_t i = 0; i < json_array_size(arguments->json) && ges_reading(reader); i++)
            push_text(reader, *arguments, "_");
    } else if (arguments->json && ges_json_get_object(*arguments, NULL)) {
        size_t position = 0;
        for (void *at = first_member(arguments); at && ges_reading(reader);
             at = next_member(arguments, at))
            push_label(reader, member_node(arguments, at), ++position);
    }
}

static GesJsonNode optional_member(const GesJsonNode *object, const char *key)
{
    GesJsonNode node = ges_json_member(object, key);
    if (!ges_json_present(node))
        node.json = NULL;
    return node;
}

GesValue ges_read_plain_message(GesValueReader *reader, GesJsonNode node)
{
    static const char *const keys[] = {"name", "args", "tags", NULL};
    if (!ges_reader_visit(reader, node, 0) || !ges_json_get_object(node, keys))
        return ges_nothing();
    GesJsonNode arguments = optional_member(&node, "args");
    size_t base = reader->part_count;
    push_labels(reader, &arguments);
    ges_reader_push(reader, ges_reader_signature(reader, ges_json_member(&node, "name"), base));
    push_values(reader, &arguments, 1);
    return ges_reader_message(reader, optional_member(&node, "tags"), base);
}
