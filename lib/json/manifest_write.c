/* Writes the manifest of a live host. */
#include <string.h>

#include "json/manifest.h"
#include "json/writer.h"

enum { OPEN_LEVELS = 2 };

static void write_limits(GesJsonWriter *writer, const GesHost *host)
{
    ges_json_key(writer, "limits");
    ges_json_begin_object(writer);
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        ges_json_integer_member(writer, ges_limit_name(limit), ges_host_limit(host, limit));
    ges_json_end_object(writer);
}

static void write_extensions(GesJsonWriter *writer, const GesHost *host)
{
    ges_json_key(writer, "extensions");
    ges_json_begin_array(writer);
    for (size_t i = 0; ges_host_extension_at(host, i); i++) {
        ges_json_begin_object(writer);
        ges_json_text_member(writer, "signature", ges_host_extension_at(host, i));
        ges_json_end_object(writer);
    }
    ges_json_end_array(writer);
}

static void write_fields(GesJsonWriter *writer, const GesField *fields, size_t count)
{
    ges_json_begin_object(writer);
    for (size_t i = 0; i < count; i++) {
        char spelling[GES_DECLARED_TYPE_SIZE];
        ges_json_text_member(writer, fields[i].name,
                             ges_spell_declared_type(fields[i].type, spelling));
    }
    ges_json_end_object(writer);
}

static void write_types(GesJsonWriter *writer, const GesHost *host)
{
    ges_json_key(writer, "types");
    ges_json_begin_array(writer);
    for (size_t i = 0; ges_host_type_at(host, i); i++) {
        const GesExternalType *type = ges_host_type_at(host, i);
        ges_json_begin_object(writer);
        ges_json_text_member(writer, "name", type->name);
        ges_json_key(writer, "fields");
        write_fields(writer, type->fields, type->field_count);
        ges_json_key(writer, "constructors");
        ges_json_begin_array(writer);
        for (size_t j = 0; j < type->constructor_count; j++)
            write_fields(writer, type->constructors[j].parameters,
                         type->constructors[j].parameter_count);
        ges_json_end_array(writer);
        ges_json_end_object(writer);
    }
    ges_json_end_array(writer);
}

static void write_each(GesJsonWriter *writer, const char *const *messages)
{
    for (; messages && *messages; messages++)
        ges_json_text(writer, *messages);
}

static void write_subscriptions(GesJsonWriter *writer, const GesHost *host)
{
    for (size_t i = 0; ges_host_subscription_at(host, i); i++) {
        const char *message = ges_host_subscription_at(host, i);
        size_t first = 0;
        while (strcmp(ges_host_subscription_at(host, first), message) != 0)
            first++;
        if (first == i)
            ges_json_text(writer, message);
    }
}

GesStatus ges_manifest_write(const GesHost *host, const char *const *sends,
                             const char *const *sink_takes, const GesOutput *output)
{
    GesJsonWriter writer = ges_json_writer(output, OPEN_LEVELS);
    ges_json_begin_object(&writer);
    ges_json_text_member(&writer, "format", GES_MANIFEST_FORMAT);
    ges_json_integer_member(&writer, "version", GES_MANIFEST_VERSION);
    write_limits(&writer, host);
    write_extensions(&writer, host);
    write_types(&writer, host);
    ges_json_key(&writer, "sends");
    ges_json_begin_array(&writer);
    write_each(&writer, sends);
    ges_json_end_array(&writer);
    ges_json_key(&writer, "handles");
    ges_json_begin_array(&writer);
    write_subscriptions(&writer, host);
    write_each(&writer, sink_takes);
    ges_json_end_array(&writer);
    ges_json_end_object(&writer);
    return ges_json_end_line(&writer) ? GES_OK : GES_FAILED;
}
