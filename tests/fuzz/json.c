/* Fuzzes each reader of JSON: messages and values in both forms, manifests, programs and trees. */
#include <ges/json.h>

#include "fuzz/checks.h"
#include "support/buffer.h"
#include "json/program.h"
#include "json/reader.h"
#include "json/syntax.h"
#include "json/value_reader.h"

/* Takes a value that was read. The other form of it may be past a limit. */
static void check_value(GesValue value)
{
    for (GesJsonForm form = GES_JSON_WIRE; form <= GES_JSON_PLAIN; form++) {
        GesBuffer text = {0};
        const GesOutput output = ges_buffer_output(&text);
        GesValue again = ges_nothing();
        if (!ges_json_write_value(NULL, form, value, &careful_reporter, &output))
            require(!ges_json_read_value(NULL, form, text.bytes, text.size, NULL, &again) &&
                        ges_equal(value, again),
                    "a value's JSON is read back as that value");
        ges_release(again);
        ges_buffer_drop(&text);
    }
    ges_release(value);
}

static void check_short_cut(const char *text, size_t size)
{
    GesBuffer line = {0};
    ges_buffer_append(&line, text, size);
    GesValueReader reader = ges_document_reader(NULL, NULL);
    const GesValue scanned = ges_scan_plain_message(&reader, size ? line.bytes : "", size);
    GesValue read;
    ges_json_read_message(NULL, GES_JSON_PLAIN, text, size, NULL, &read);
    require(ges_kind(scanned) != GES_MESSAGE || ges_equal(scanned, read),
            "the short cut agrees with the general reader");
    ges_release(scanned);
    ges_release(read);
    ges_value_reader_drop(&reader);
    ges_buffer_drop(&line);
}

static void check_manifest(const char *text, size_t size)
{
    GesManifest *manifest = NULL;
    GesHost *host = NULL;
    if (ges_manifest_read(NULL, "host.json", text, size, &careful_reporter, &manifest))
        return;
    GesHostOptions options = ges_host_defaults();
    ges_manifest_apply_limits(manifest, &options);
    require(!ges_host_new(&options, &host) &&
                ges_manifest_install(manifest, host, NULL) != GES_INVALID_ARGUMENT,
            "a manifest that was read describes a host");
    ges_host_release(host);
    ges_manifest_release(manifest);
}

static void check_programs(const char *text, size_t size)
{
    GesJsonReader reader = {&careful_reporter, "test.json", "syntax", "limit", "shape", 0, GES_OK};
    json_t *document = ges_json_parse(&reader, text, size);
    GesProgram *program = NULL;
    if (document &&
        (!ges_json_read_program(document, reader.name, NULL, &careful_reporter, &program) ||
         !ges_compile_syntax_json(document, reader.name, &(GesCompileOptions){0}, &careful_reporter,
                                  &program)))
        check_program(program, ges_nothing());
    ges_program_release(program);
    json_decref(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes;
    GesValue value;
    for (GesJsonForm form = GES_JSON_WIRE; form <= GES_JSON_PLAIN; form++) {
        if (!ges_json_read_message(NULL, form, text, size, &careful_reporter, &value))
            check_value(value);
        if (!ges_json_read_value(NULL, form, text, size, &careful_reporter, &value))
            check_value(value);
    }
    check_short_cut(text, size);
    check_manifest(text, size);
    check_programs(text, size);
    return 0;
}
