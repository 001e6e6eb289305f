/* What the tools cannot show of the JSON codec: value documents, exact limits, failing getters
 * and failing allocations. */
#include <ges/json.h>
#include <ges/random.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "budget.h"
#include "support/buffer.h"
#include "support/memory.h"
#include "json/value_reader.h"

static const char everything[] =
    "[nothing, true, -9223372036854775808, 0.1s, 25%, \"a text that is not short\", #tag, "
    ":Vector(1m, 2m), :Point(1, 2, 3), :Range(from: 0.5, to: 9, step: 2), :Dice[6, 1], "
    ":Series(fibonacci, offset: 2), [\"$ges\": [a: []]], :Record(\"Unit\", [hp: [1]]), "
    ":Handler(Done(a, b, c, d, f, g, h, i, j, k, l, m, n, o, p, q, _)), "
    ":Message(Done(value: 1, 2) with #a, #b)]";

typedef struct Heard {
    GesReporter reporter;
    int count;
    char code[64];
} Heard;

static void hear(void *user, const GesDiagnostic *diagnostic)
{
    Heard *heard = user;
    heard->count++;
    (void)snprintf(heard->code, sizeof heard->code, "%s", diagnostic->code);
}

static GesStatus write_and_read(const GesAllocator *allocator, GesJsonForm form, GesValue value)
{
    GesBuffer text = {0};
    GesOutput output = ges_buffer_output(&text);
    GesValue again = ges_nothing();
    GesStatus status = ges_json_write_value(allocator, form, value, NULL, &output);
    if (status == GES_OK)
        status = ges_json_read_value(allocator, form, text.bytes, text.size, NULL, &again);
    assert_true(ges_equal(again, status == GES_OK ? value : ges_nothing()));
    ges_release(again);
    ges_buffer_drop(&text);
    return status;
}

static void assert_unwritable(GesJsonForm form, GesValue value, const char *code)
{
    GesBuffer text = {0};
    GesOutput output = ges_buffer_output(&text);
    Heard heard = {.reporter = {hear, &heard}};
    assert_int_equal(ges_json_write_value(NULL, form, value, &heard.reporter, &output), GES_FAILED);
    assert_int_equal(text.size, 0);
    assert_int_equal(heard.count, 1);
    assert_string_equal(heard.code, code);
}

static void any_allocation_may_fail_in_a_round_trip(void **state)
{
    (void)state;
    GesValue value = ges_new_parsed(NULL, everything, strlen(everything));
    assert_int_equal(ges_kind(value), GES_LIST);
    for (GesJsonForm form = GES_JSON_WIRE; form <= GES_JSON_PLAIN; form++) {
        GesStatus status = GES_NO_MEMORY;
        for (size_t failing = 0; status != GES_OK; failing++) {
            Budget budget = {failing, 0};
            status = write_and_read(&(GesAllocator){resize_within, &budget}, form, value);
            assert_int_equal(budget.live, 0);
            assert_int_equal(status, budget.allowed > failing ? GES_NO_MEMORY : GES_OK);
        }
    }
    ges_release(value);
}

static void the_wire_form_has_long_escapes(void **state)
{
    (void)state;
    GesBuffer text = {0};
    GesOutput output = ges_buffer_output(&text);
    GesValue value = ges_new_text(NULL, "\n\"\\\x7f/é", 7);
    assert_int_equal(ges_json_write_value(NULL, GES_JSON_WIRE, value, NULL, &output), GES_OK);
    assert_string_equal(text.bytes, "{\"value\":{\"type\":\"Text\",\"value\":"
                                    "\"\\u000a\\\"\\\\\x7f/é\"},\"version\":1}");
    ges_release(value);
    ges_buffer_drop(&text);
}

static GesValue nested(size_t levels)
{
    GesValue value = ges_nothing();
    for (size_t i = 0; i < levels; i++) {
        GesValue outer = ges_new_list(NULL, &value, 1);
        ges_release(value);
        value = outer;
    }
    return value;
}

static GesValue with_values(size_t count)
{
    static const GesValue nothings[GES_JSON_MAX_VALUES];
    return ges_new_list(NULL, nothings, count - 1);
}

/* In the plain form, which adds two quotes. Each emoji is two code units. */
static GesValue with_length(size_t units)
{
    GesBuffer bytes = {0};
    for (size_t i = 0; i < (units - 2) / 2; i++)
        ges_buffer_append_text(&bytes, "😀");
    ges_buffer_append_text(&bytes, units % 2 ? "é" : "");
    GesValue text = ges_new_text(NULL, bytes.bytes, bytes.size);
    ges_buffer_drop(&bytes);
    return text;
}

static void assert_exact_limit(GesJsonForm form, GesValue (*make)(size_t), size_t limit)
{
    GesValue within = make(limit), past = make(limit + 1);
    assert_int_equal(write_and_read(NULL, form, within), GES_OK);
    assert_unwritable(form, past, "message.resourceLimit");
    ges_release(within);
    ges_release(past);
}

static void exactly_each_limit_is_allowed(void **state)
{
    (void)state;
    for (GesJsonForm form = GES_JSON_WIRE; form <= GES_JSON_PLAIN; form++) {
        assert_exact_limit(form, nested, GES_JSON_MAX_DEPTH);
        assert_exact_limit(form, with_values, GES_JSON_MAX_VALUES);
    }
    assert_exact_limit(GES_JSON_PLAIN, with_length, GES_JSON_MAX_LENGTH);
}

static void get_next(GesCall *call, void *object, size_t field);
static const GesField link_fields[] = {{"next", {.kind = GES_NOTHING}}};
static const GesExternalType link_type = {"Link", link_fields, 1, .get = get_next};

/* A link with an object leads to itself, and one without fails. */
static void get_next(GesCall *call, void *object, size_t field)
{
    (void)field;
    GesValue next = ges_new_external(NULL, &link_type, object);
    if (object)
        ges_call_return(call, next);
    else
        ges_call_fail(call, &(GesDiagnostic){.code = "test.broken"});
    ges_release(next);
}

static void an_external_value_may_be_cyclic_or_fail(void **state)
{
    GesValue cyclic = ges_new_external(NULL, &link_type, state);
    GesValue broken = ges_new_external(NULL, &link_type, NULL);
    for (GesJsonForm form = GES_JSON_WIRE; form <= GES_JSON_PLAIN; form++) {
        assert_unwritable(form, cyclic, "message.resourceLimit");
        assert_unwritable(form, broken, "test.broken");
    }
    ges_release(cyclic);
    ges_release(broken);
}

/* Whether the short cut took the line. If so, the general reader must agree with it. */
static bool scans_as_it_reads(GesValueReader *reader, const char *line, size_t size)
{
    GesValue scanned = ges_scan_plain_message(reader, line, size), read;
    bool taken = ges_kind(scanned) == GES_MESSAGE;
    (void)ges_json_read_message(NULL, GES_JSON_PLAIN, line, size, NULL, &read);
    if (taken && !ges_equal(scanned, read))
        fail_msg("the two readers differ on %s", line);
    ges_release(scanned);
    ges_release(read);
    return taken;
}

static void the_short_cut_agrees_with_the_general_reader(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "{\"name\": \"Hit\", \"args\": {\"a\": \"é\", \"ab\": -70}, \"tags\": [\"x\", \"xy\"]}",
        "{\"name\":\"A\",\"args\":{\"a\":[0.5,1e2,-0,10E-1,9007199254740993.0,922337203685477580]}"
        "}",
        "{\"name\":\"A\",\"args\":{\"a\":{\"\":null,\"a\":{\"$ges\":\"1m\"},\"$ge\":[[],{},true]}}"
        "}",
        "{\"name\":\"\\u0041\",\"args\":{\"a\":{\"\\u0025ges\":\"\\\"\\\\\",\"\\u0001\":"
        "\"\\ud83d\\ude00\"}}}",
        "{\"name\":\"A\",\"tags\":[\"a\"]}"};
    static const char bytes[] = "{}[]\",:\\ \t01489.eE+-_#$absAm\xc3\x7f\x01";
    GesValue signatures[GES_CACHED_SIGNATURES] = {{0}};
    GesValueReader reader = ges_document_reader(NULL, NULL);
    reader.signatures = signatures;
    GesRandom random = ges_random_from_seed(1);
    for (size_t i = 0; i < GES_COUNT_OF(lines); i++) {
        assert_true(scans_as_it_reads(&reader, lines[i], strlen(lines[i])));
        for (int round = 0; round < 30000; round++) {
            char line[128];
            size_t size = (size_t)snprintf(line, sizeof line, "%s", lines[i]);
            /* Each edit takes out a byte or none, and puts in a byte or none. */
            for (int edit = 0; edit <= round % 2; edit++) {
                size_t at = (size_t)ges_random_integer(&random, 0, (int64_t)size - 1);
                size_t out = (size_t)ges_random_integer(&random, 0, 1);
                size_t in = (size_t)ges_random_integer(&random, 0, 1);
                memmove(line + at + in, line + at + out, size + 1 - at - out);
                memcpy(line + at, bytes + ges_random_integer(&random, 0, sizeof bytes - 1), in);
                size += in - out;
            }
            scans_as_it_reads(&reader, line, size);
        }
    }
    ges_value_reader_drop(&reader);
}

static const char manifest_text[] =
    "{\"format\": \"ges-host\", \"version\": 1, \"limits\": {\"MaxDiceCount\": 7},"
    " \"extensions\": [{\"signature\": \"a.b( c , _ )\", \"results\": [[1], {\"k\": 2}]}],"
    " \"types\": [{\"name\": \"Aim\", \"fields\": {\"at\": \"Point(m)\", \"by\": \"Unit\"},"
    "   \"constructors\": [{\"at\": \"Any\"}], \"results\": {\"by\": null}}],"
    " \"sends\": [\"Hit(a)\"], \"handles\": [\"Shown\"]}";

static void any_allocation_may_fail_in_reading_a_manifest(void **state)
{
    (void)state;
    GesStatus status = GES_NO_MEMORY;
    for (size_t failing = 0; status != GES_OK; failing++) {
        Budget budget = {failing, 0};
        GesManifest *manifest;
        status = ges_manifest_read(&(GesAllocator){resize_within, &budget}, NULL, manifest_text,
                                   strlen(manifest_text), NULL, &manifest);
        ges_manifest_release(manifest);
        assert_int_equal(budget.live, 0);
        assert_int_equal(status, budget.allowed > failing ? GES_NO_MEMORY : GES_OK);
    }
}

/* The manifest of a host that was made from a manifest. */
static GesBuffer through_a_host(const char *text)
{
    GesManifest *manifest;
    GesHost *host;
    GesHostOptions options = ges_host_defaults();
    GesBuffer written = {0};
    GesOutput output = ges_buffer_output(&written);
    assert_int_equal(ges_manifest_read(NULL, NULL, text, strlen(text), NULL, &manifest), GES_OK);
    ges_manifest_apply_limits(manifest, &options);
    assert_int_equal(ges_host_new(&options, &host), GES_OK);
    assert_int_equal(ges_manifest_install(manifest, host, NULL), GES_OK);
    const char *const sends[] = {ges_manifest_sends_at(manifest, 0), NULL};
    const char *const handles[] = {ges_manifest_handles_at(manifest, 0), NULL};
    assert_int_equal(ges_manifest_write(host, sends, handles, &output), GES_OK);
    ges_host_release(host);
    ges_manifest_release(manifest);
    return written;
}

static void a_host_writes_the_manifest_that_it_was_made_from(void **state)
{
    (void)state;
    static const char *const parts[] = {"\"MaxDiceCount\": 7",
                                        "a.b(c,_)",
                                        "Point(m)",
                                        "\"Unit\"",
                                        "\"Any\"",
                                        "Hit(a)",
                                        "Shown",
                                        NULL};
    GesBuffer once = through_a_host(manifest_text), twice = through_a_host(once.bytes);
    assert_string_equal(once.bytes, twice.bytes);
    for (size_t i = 0; parts[i]; i++)
        assert_non_null(strstr(once.bytes, parts[i]));
    ges_buffer_drop(&once);
    ges_buffer_drop(&twice);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_in_a_round_trip),
        cmocka_unit_test(the_wire_form_has_long_escapes),
        cmocka_unit_test(exactly_each_limit_is_allowed),
        cmocka_unit_test(an_external_value_may_be_cyclic_or_fail),
        cmocka_unit_test(the_short_cut_agrees_with_the_general_reader),
        cmocka_unit_test(any_allocation_may_fail_in_reading_a_manifest),
        cmocka_unit_test(a_host_writes_the_manifest_that_it_was_made_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
