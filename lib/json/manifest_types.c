/* The external types of a manifest, and how it spells the type of a field. */
#include <stdio.h>
#include <string.h>

#include "support/names.h"
#include "json/manifest.h"

const char *ges_spell_declared_type(GesDeclaredType type, char room[GES_DECLARED_TYPE_SIZE])
{
    if (type.kind == GES_RECORD || type.kind == GES_EXTERNAL)
        return type.type_name ? type.type_name : "Any";
    const char *name = type.kind == GES_NOTHING ? "Any" : ges_kind_name(type.kind);
    if (type.unit == GES_UNIT_NONE)
        return type.kind == GES_FLOAT ? "Number" : name;
    snprintf(room, GES_DECLARED_TYPE_SIZE, "%s(%s)", type.kind == GES_FLOAT ? "Quantity" : name,
             ges_unit_suffix(type.unit));
    return room;
}

static bool spells(const char *text, GesKind kind, GesUnit unit)
{
    char room[GES_DECLARED_TYPE_SIZE];
    return strcmp(text, ges_spell_declared_type((GesDeclaredType){kind, unit, NULL}, room)) == 0;
}

static GesDeclaredType read_declared_type(GesManifest *manifest, GesJsonNode node)
{
    const char *text = ges_json_get_text(node);
    for (GesKind kind = GES_NOTHING; kind < GES_ERROR; kind++) {
        bool measured =
            kind == GES_INTEGER || kind == GES_FLOAT || kind == GES_VECTOR || kind == GES_POINT;
        for (GesUnit unit = GES_UNIT_NONE; unit <= (measured ? GES_UNIT_SECOND : GES_UNIT_NONE);
             unit++)
            if (spells(text, kind, unit))
                return (GesDeclaredType){kind, unit, NULL};
    }
    if (!ges_is_upper_name(text, strlen(text)))
        ges_json_fail(node,
                      "expected a type such as \"Number\", \"Quantity(m)\", \"Text\" or \"Any\"");
    GesDeclaredType type = {GES_RECORD, GES_UNIT_NONE,
                            ges_arena_text(&manifest->arena, text, strlen(text))};
    for (size_t i = 0; i < manifest->type_count; i++)
        if (strcmp(manifest->types[i]->name, text) == 0)
            type.kind = GES_EXTERNAL;
    return type;
}

/* An object from names to types. */
static const GesField *read_fields(GesManifest *manifest, GesJsonNode node, size_t *count)
{
    *count = ges_json_get_object(node, NULL) ? json_object_size(node.json) : 0;
    if (*count > GES_MANIFEST_MAX_FIELDS)
        ges_json_fail(node, "there are more than %d fields", GES_MANIFEST_MAX_FIELDS);
    GesField *fields = GES_ARENA_NEW(&manifest->arena, GesField, *count + 1);
    json_t *object = (json_t *)node.json;
    void *member = json_object_iter(object);
    for (size_t i = 0; i < *count && ges_manifest_is_sound(manifest); i++) {
        const char *name = json_object_iter_key(member);
        GesJsonNode type = ges_json_member(&node, name);
        if (!ges_is_lower_name(name, strlen(name)))
            ges_json_fail(type, "expected a field name such as \"hitPoints\"" GES_LOWER_NAME_RULE);
        fields[i] = (GesField){ges_arena_text(&manifest->arena, name, strlen(name)),
                               read_declared_type(manifest, type)};
        member = json_object_iter_next(object, member);
    }
    return fields;
}

/* Each key of the object at `node` must name a field. */
static void require_fields(GesJsonNode node, GesJsonNode fields)
{
    json_t *object = (json_t *)node.json;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!json_object_get(fields.json, json_object_iter_key(at)))
            ges_json_fail(ges_json_member(&node, json_object_iter_key(at)),
                          "the type has no such field");
}

static void read_constructor(GesManifest *manifest, GesJsonNode node, const GesTypeStandIn *type,
                             GesConstructor *constructor)
{
    GesConstructorStandIn *stand_in = GES_ARENA_NEW(&manifest->arena, GesConstructorStandIn, 1);
    constructor->parameters = read_fields(manifest, node, &constructor->parameter_count);
    constructor->construct = ges_stand_in_construct;
    constructor->user = stand_in;
    if (!ges_manifest_is_sound(manifest))
        return;
    GesBuffer text = {.allocator = manifest->values.allocator};
    ges_buffer_printf(&text, "%s(", type->type.name);
    for (size_t i = 0; i < constructor->parameter_count; i++)
        ges_buffer_printf(&text, "%s%s", i > 0 ? "," : "", constructor->parameters[i].name);
    ges_buffer_append_text(&text, ")");
    *stand_in = (GesConstructorStandIn){type, constructor, ges_manifest_take_text(manifest, &text)};
}

static void read_members(GesManifest *manifest, GesJsonNode node, GesTypeStandIn *stand_in)
{
    GesExternalType *type = &stand_in->type;
    GesJsonNode fields = ges_json_member(&node, "fields"),
                results = ges_json_member(&node, "results");
    GesJsonNode list = ges_json_member(&node, "constructors");
    type->fields = read_fields(manifest, fields, &type->field_count);
    type->constructor_count = ges_manifest_items(list, GES_MANIFEST_MAX_FIELDS);
    GesConstructor *constructors =
        GES_ARENA_NEW(&manifest->arena, GesConstructor, type->constructor_count + 1);
    type->constructors = constructors;
    for (size_t i = 0; i < type->constructor_count && ges_manifest_is_sound(manifest); i++) {
        read_constructor(manifest, ges_json_item(&list, i), stand_in, &constructors[i]);
        require_fields(ges_json_item(&list, i), fields);
    }
    if (ges_json_present(results) && ges_json_get_object(results, NULL)) {
        require_fields(results, fields);
        stand_in->results = ges_manifest_read_results(manifest, results);
    }
    const GesExternalType *alone = type;
    if (ges_manifest_is_sound(manifest) && ges_external_types_error(&alone, 1))
        ges_json_fail(node, "this is not a proper type: %s", ges_external_types_error(&alone, 1));
}

static void read_name(GesManifest *manifest, GesJsonNode item, GesTypeStandIn *stand_in)
{
    static const char *const keys[] = {"name", "fields", "constructors", "results", NULL};
    ges_json_get_object(item, keys);
    GesJsonNode node = ges_json_member(&item, "name");
    const char *name = ges_json_get_text(node);
    if (!ges_is_upper_name(name, strlen(name)))
        ges_json_fail(node, "expected a type name such as \"Unit\"" GES_UPPER_NAME_RULE);
    for (size_t i = 0; i < manifest->type_count; i++)
        if (strcmp(manifest->types[i]->name, name) == 0)
            ges_json_fail(node, "this type is listed twice");
    stand_in->manifest = manifest;
    stand_in->type = (GesExternalType){.name = ges_arena_text(&manifest->arena, name, strlen(name)),
                                       .get = ges_stand_in_get,
                                       .release = ges_stand_in_release};
    manifest->types[manifest->type_count++] = &stand_in->type;
}

void ges_manifest_read_types(GesManifest *manifest, GesJsonNode node)
{
    size_t count = ges_manifest_items(node, GES_MANIFEST_MAX_ITEMS);
    GesTypeStandIn *stand_ins = GES_ARENA_NEW(&manifest->arena, GesTypeStandIn, count + 1);
    manifest->types = GES_ARENA_NEW(&manifest->arena, const GesExternalType *, count + 1);
    /* A field may have a type that is listed later, so all the names are read first. */
    for (size_t i = 0; i < count && ges_manifest_is_sound(manifest); i++)
        read_name(manifest, ges_json_item(&node, i), &stand_ins[i]);
    for (size_t i = 0; i < count && ges_manifest_is_sound(manifest); i++)
        read_members(manifest, ges_json_item(&node, i), &stand_ins[i]);
}
