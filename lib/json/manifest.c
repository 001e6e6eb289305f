/* Reads a host manifest, and answers questions about it. */
#include "json/manifest.h"

#include <string.h>

#include "support/memory.h"
#include "support/names.h"
#include "json/value_limits.h"

GesValue ges_manifest_read_results(GesManifest *manifest, GesJsonNode node)
{
    GesValueReader *reader = &manifest->values;
    reader->visited = 0;
    GesValue results = ges_read_plain_value(reader, node, 0);
    ges_reader_push(reader, results);
    return ges_reading(reader) ? results : ges_nothing();
}

size_t ges_manifest_items(GesJsonNode node, size_t most)
{
    size_t count = ges_json_present(node) ? ges_json_get_array(node) : 0;
    if (count <= most)
        return count;
    ges_json_fail(node, "there are more than %zu items", most);
    return 0;
}

const char *ges_manifest_take_text(GesManifest *manifest, GesBuffer *text)
{
    manifest->arena.failed |= text->failed;
    const char *copy =
        text->failed ? NULL : ges_arena_text(&manifest->arena, text->bytes, text->size);
    ges_buffer_drop(text);
    return copy;
}

/* A signature may repeat a label, but then no message can have it. */
static void require_distinct_labels(GesValueReader *reader, GesJsonNode node, GesValue signature)
{
    size_t base = reader->part_count, count = (size_t)ges_length(signature);
    for (size_t i = 0; i < count; i++)
        ges_reader_push(reader, ges_nothing());
    if (count > 0 && ges_reading(reader))
        ges_release(ges_reader_check(reader, node,
                                     ges_new_message(reader->allocator, signature,
                                                     reader->parts + base, count, ges_nothing()),
                                     "each label once"));
    ges_reader_pop(reader, base);
}

/* The canonical spelling of a message's signature, under another name if one is given. */
static const char *canonical(GesManifest *manifest, GesJsonNode node, const char *signature,
                             GesString name, const char *expected)
{
    GesValueReader *reader = &manifest->values;
    GesValue parsed =
        ges_reader_check(reader, node, ges_new_signature(reader->allocator, signature), expected);
    require_distinct_labels(reader, node, parsed);
    GesValue id = ges_signature_id(parsed);
    const char *spelling = ges_text(&id, NULL);
    size_t name_size = strcspn(spelling, "(");
    GesBuffer text = {.allocator = reader->allocator};
    ges_buffer_append(&text, name.bytes ? name.bytes : spelling,
                      name.bytes ? name.size : name_size);
    if (strchr(signature, '('))
        ges_buffer_append_text(&text, spelling + name_size);
    ges_release(parsed);
    return ges_manifest_take_text(manifest, &text);
}

static GesSignatures read_messages(GesManifest *manifest, GesJsonNode node)
{
    size_t count = ges_manifest_items(node, GES_MANIFEST_MAX_ITEMS);
    GesSignatures messages = {GES_ARENA_NEW(&manifest->arena, const char *, count + 1), 0};
    for (; messages.count < count && ges_manifest_is_sound(manifest); messages.count++) {
        GesJsonNode item = ges_json_item(&node, messages.count);
        const char *text = ges_json_get_text(item);
        messages.items[messages.count] =
            strcmp(text, "undeliverable") == 0
                ? "undeliverable"
                : canonical(
                      manifest, item, text, (GesString){0},
                      "a signature such as \"Hit(target, amount)\", or a name such as \"Hit\"");
    }
    return messages;
}

static const char *read_extension_signature(GesManifest *manifest, GesJsonNode node)
{
    static const char expected[] = "a signature such as \"combat.damage(base, bonus)\"";
    const char *text = ges_json_get_text(node);
    size_t name_size = strcspn(text, "("), dot = strcspn(text, ".");
    if (dot >= name_size || text[name_size] != '(' || !ges_is_lower_name(text, dot) ||
        !ges_is_lower_name(text + dot + 1, name_size - dot - 1)) {
        ges_json_fail(node, "expected %s", expected);
        return NULL;
    }
    if (strcmp(text + name_size, "(...)") == 0)
        return ges_arena_text(&manifest->arena, text, strlen(text));
    /* The labels follow the same rules as a message's, so they are checked behind a message's name.
     */
    char *message =
        ges_arena_text(&manifest->arena, text + name_size - 1, strlen(text + name_size) + 1);
    if (!message)
        return NULL;
    message[0] = 'M';
    return canonical(manifest, node, message, (GesString){text, (uint32_t)name_size}, expected);
}

static void read_extensions(GesManifest *manifest, GesJsonNode node)
{
    static const char *const keys[] = {"signature", "results", NULL};
    size_t count = ges_manifest_items(node, GES_MANIFEST_MAX_ITEMS);
    manifest->extensions = GES_ARENA_NEW(&manifest->arena, GesExtensionStandIn, count + 1);
    for (size_t i = 0; i < count && ges_manifest_is_sound(manifest); i++) {
        GesJsonNode item = ges_json_item(&node, i);
        ges_json_get_object(item, keys);
        GesJsonNode signature = ges_json_member(&item, "signature");
        GesJsonNode results = ges_json_member(&item, "results");
        GesExtensionStandIn *extension = &manifest->extensions[manifest->extension_count++];
        extension->manifest = manifest;
        extension->signature = read_extension_signature(manifest, signature);
        if (ges_manifest_items(results, GES_JSON_MAX_VALUES) > 0)
            extension->results = ges_manifest_read_results(manifest, results);
        for (size_t j = 0; j < i && ges_manifest_is_sound(manifest) && extension->signature; j++)
            if (strcmp(manifest->extensions[j].signature, extension->signature) == 0)
                ges_json_fail(signature, "this extension is listed twice");
    }
}

static void read_limits(GesManifest *manifest, GesJsonNode node)
{
    const char *names[GES_LIMIT_COUNT + 1] = {NULL};
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        names[limit] = ges_limit_name(limit);
    if (!ges_json_present(node) || !ges_json_get_object(node, names))
        return;
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++) {
        GesJsonNode value = ges_json_member(&node, names[limit]);
        bool scopes = limit == GES_MAX_RANDOM_SCOPE_DEPTH;
        manifest->has_limit[limit] = ges_json_present(value);
        if (manifest->has_limit[limit])
            manifest->limits[limit] = ges_json_get_integer(value, scopes ? 0 : INT64_MIN,
                                                           scopes ? UINT16_MAX : INT64_MAX);
    }
}

static void read_root(GesManifest *manifest, GesJsonNode root)
{
    static const char *const keys[] = {"format", "version", "limits",  "extensions",
                                       "types",  "sends",   "handles", NULL};
    ges_json_get_object(root, NULL);
    GesJsonNode format = ges_json_member(&root, "format"),
                version = ges_json_member(&root, "version");
    if (!json_is_string(format.json) || strcmp(ges_json_get_text(format), GES_MANIFEST_FORMAT) != 0)
        ges_json_fail(format, "expected \"%s\", which marks a host manifest", GES_MANIFEST_FORMAT);
    if (ges_json_get_integer(version, INT64_MIN, INT64_MAX) != GES_MANIFEST_VERSION)
        ges_json_fail(version, "expected %d, the only version that is supported",
                      GES_MANIFEST_VERSION);
    ges_json_get_object(root, keys);
    read_limits(manifest, ges_json_member(&root, "limits"));
    read_extensions(manifest, ges_json_member(&root, "extensions"));
    ges_manifest_read_types(manifest, ges_json_member(&root, "types"));
    manifest->sends = read_messages(manifest, ges_json_member(&root, "sends"));
    manifest->handles = read_messages(manifest, ges_json_member(&root, "handles"));
}

GesStatus ges_manifest_read(const GesAllocator *allocator, const char *name, const char *text,
                            size_t size, const GesReporter *reporter, GesManifest **manifest)
{
    GesManifest *made = ges_allocate(allocator, sizeof *made);
    *manifest = NULL;
    if (!made)
        return GES_NO_MEMORY;
    *made = (GesManifest){.arena = ges_arena(allocator)};
    GesJsonReader *reader = &made->values.json;
    made->values.allocator = &made->arena.allocator;
    *reader = (GesJsonReader){.reporter = reporter,
                              .name = name,
                              .syntax_code = "manifest.invalid",
                              .limit_code = "manifest.invalid",
                              .shape_code = "manifest.invalid",
                              .max_values = GES_JSON_MAX_SYNTAX_VALUES};
    json_t *document = ges_json_parse(reader, text, size);
    if (document)
        read_root(made, ges_json_root(reader, document));
    json_decref(document);
    GesStatus status =
        reader->status == GES_OK && made->arena.failed ? GES_NO_MEMORY : reader->status;
    if (status == GES_OK)
        *manifest = made;
    else
        ges_manifest_release(made);
    return status;
}

void ges_manifest_release(GesManifest *manifest)
{
    if (!manifest)
        return;
    GesAllocator allocator = manifest->arena.allocator;
    ges_value_reader_drop(&manifest->values);
    ges_arena_drop(&manifest->arena);
    ges_deallocate(&allocator, manifest, sizeof *manifest);
}

const GesExternalType *const *ges_manifest_types(const GesManifest *manifest, size_t *count)
{
    *count = manifest->type_count;
    return manifest->types;
}

const char *ges_manifest_sends_at(const GesManifest *manifest, size_t index)
{
    return index < manifest->sends.count ? manifest->sends.items[index] : NULL;
}

const char *ges_manifest_handles_at(const GesManifest *manifest, size_t index)
{
    return index < manifest->handles.count ? manifest->handles.items[index] : NULL;
}

void ges_manifest_apply_limits(const GesManifest *manifest, GesHostOptions *options)
{
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        if (manifest->has_limit[limit])
            options->limits[limit] = manifest->limits[limit];
}
