/* Makes a case from its YAML blocks and the defaults that it inherits. */
#include "conform/draft.h"

#include "conform/schema.h"
#include "conform/subset.h"

#include <stdlib.h>
#include <string.h>

/* ---- Blocks ---- */

static bool read_yaml_block(GesDraft *draft, const GesFence *fence)
{
    GesReading *reading = draft->reading;
    GesDatum *block = ges_subset_read(reading, fence->payload);
    if (!block)
        return false;
    const GesDatum *purpose = ges_datum_get(block, "gesBlock");
    if (!purpose) {
        return ges_reading_refuse(reading, fence->opening, GES_CODE_MISSING,
                                  "YAML in a test needs 'gesBlock: case' or 'gesBlock: expect'");
    }
    bool is_case = ges_datum_says(block, "gesBlock", "case");
    if (!ges_schema_demand(reading, purpose, is_case || ges_datum_says(block, "gesBlock", "expect"),
                           "'gesBlock' must be one of: case, expect"))
        return false;
    GesDatum **slot = is_case ? &draft->metadata : &draft->expectation;
    if (*slot) {
        return ges_reading_refuse(reading, fence->opening, GES_CODE_CARDINALITY,
                                  "this test already has a 'gesBlock: %s'", purpose->text);
    }
    *slot = block;
    *(is_case ? &draft->test->metadata_range : &draft->test->expectation_range) = fence->payload;
    return true;
}

static bool read_assembler(GesDraft *draft, const GesFence *fence)
{
    GesReading *reading = draft->reading;
    if (draft->test->assembler) {
        return ges_reading_refuse(reading, fence->opening, GES_CODE_CARDINALITY,
                                  "this test already has a gesa block");
    }
    draft->test->assembler_range = fence->payload;
    draft->test->assembler = ges_text_with_lf(reading->arena, reading->text + fence->payload.offset,
                                              fence->payload.size);
    return draft->test->assembler != NULL;
}

static bool read_blocks(GesDraft *draft)
{
    const GesTestOutline *outline = draft->outline;
    GesByteRange *sources =
        GES_ARENA_NEW(draft->reading->arena, GesByteRange, outline->fence_count + 1);
    if (!sources)
        return false;
    draft->test->source_ranges = sources;
    for (size_t i = 0; i < outline->fence_count; i++) {
        const GesFence *fence = &outline->fences[i];
        if (fence->kind == GES_FENCE_GES)
            sources[draft->test->source_count++] = fence->payload;
        else if (!(fence->kind == GES_FENCE_YAML ? read_yaml_block : read_assembler)(draft, fence))
            return false;
    }
    if (!draft->metadata) {
        return ges_reading_refuse(draft->reading, outline->heading, GES_CODE_CARDINALITY,
                                  "this test needs a yaml block with 'gesBlock: case'");
    }
    return ges_schema_check(draft->reading, &ges_schema_case, draft->metadata, "case");
}

/* ---- Inheritance ---- */

static const GesDatum *overlaid(const GesDatum *own, const GesDatum *inherited, const char *key)
{
    const GesDatum *datum = ges_datum_get(own, key);
    return datum ? datum : ges_datum_get(inherited, key);
}

static const GesDatum *option(const GesDraft *draft, const char *group, const char *key)
{
    return overlaid(ges_datum_get(draft->metadata, group), ges_datum_get(draft->defaults, group),
                    key);
}

static const GesDatum *required_scalar(GesDraft *draft, const char *key)
{
    const GesDatum *datum = overlaid(draft->metadata, draft->defaults, key);
    if (!datum) {
        ges_reading_refuse(draft->reading, draft->metadata->range, GES_CODE_MISSING,
                           "neither this case nor the frontmatter gives a '%s'", key);
    }
    return datum;
}

/* The suite's texts and then the case's, each at its first place only. */
static const GesDatum *joined(GesDraft *draft, const char *key)
{
    enum { MAX_LABELS = 64 };
    const GesDatum *lists[] = {ges_datum_get(draft->defaults, key),
                               ges_datum_get(draft->metadata, key)};
    GesDatum *all = ges_datum_new(draft->reading->arena, GES_DATUM_LIST);
    for (size_t part = 0; all && part < 2; part++) {
        for (size_t i = 0; i < ges_datum_count(lists[part]); i++) {
            GesDatum *item = ges_datum_at(lists[part], i);
            size_t place = 0;
            while (place < all->count && strcmp(ges_datum_at(all, place)->text, item->text) != 0)
                place++;
            if (place == all->count)
                ges_datum_put(all, NULL, item);
            if (!ges_reading_within(draft->reading, item->range, i + 1, MAX_LABELS, key))
                return NULL;
        }
    }
    return all;
}

static GesCapabilities required(const GesDatum *block, const char *key)
{
    return (GesCapabilities)ges_datum_get_integer(ges_datum_get(block, "requires"), key, 0);
}

static void inherit_options(GesDraft *draft)
{
    GesCase *test = draft->test;
    test->core = required(draft->defaults, "core") | required(draft->metadata, "core");
    test->optional = required(draft->defaults, "optional") | required(draft->metadata, "optional");

    const GesDatum *debug = option(draft, "compile", "debugInfo");
    const GesDatum *round_trip = option(draft, "compile", "binaryRoundTrip");
    test->compile.omit_debug = debug ? GES_DEBUG_ALL - (unsigned)debug->integer : 0;
    test->round_trip = round_trip && round_trip->integer;

    const GesSchemaField *limits = ges_schema_runtime_limits.fields;
    for (size_t i = 0; limits[i].name; i++) {
        const GesDatum *limit = option(draft, "runtimeLimits", limits[i].name);
        test->limits[i] = limit ? limit->integer : 0;
    }
    test->max_ulps =
        (uint64_t)ges_datum_get_integer(option(draft, "comparison", "binary64"), "maxUlps", 0);
}

static bool identify(GesDraft *draft)
{
    GesCase *test = draft->test;
    GesReading *reading = draft->reading;
    const GesTestOutline *outline = draft->outline;
    const GesDatum *kind = required_scalar(draft, "kind");
    const GesDatum *level = required_scalar(draft, "level");
    if (!kind || !level)
        return false;
    test->kind = (GesCaseKind)kind->integer;
    test->level = level->text;
    test->id = ges_datum_get_text(draft->metadata, "id");
    test->full_id = ges_reading_format(reading, "%s/%s", test->suite->id, test->id);
    test->title =
        ges_arena_text(reading->arena, reading->text + outline->title.offset, outline->title.size);
    test->range = outline->range;
    test->line = outline->line;
    test->prose_range = outline->prose;
    test->categories = joined(draft, "categories");
    test->tags = joined(draft, "tags");
    return test->categories && test->tags;
}

/* ---- What is never inherited ---- */

static bool read_random(GesDraft *draft)
{
    const GesDatum *random = ges_datum_get(draft->metadata, "random");
    const GesDatum *sequence = ges_datum_get(random, "sequence");
    const GesDatum *entropy = ges_datum_get(random, "entropy");
    size_t count = ges_datum_count(sequence);
    size_t size = entropy ? entropy->size / 2 : 0;
    double *draws = GES_ARENA_NEW(draft->reading->arena, double, count + 1);
    unsigned char *bytes = GES_ARENA_NEW(draft->reading->arena, unsigned char, size + 1);
    if (!draws || !bytes)
        return false;
    for (size_t i = 0; i < count; i++)
        draws[i] = ges_datum_at(sequence, i)->real;
    for (size_t i = 0; i < size; i++) {
        const char pair[] = {entropy->text[2 * i], entropy->text[2 * i + 1], '\0'};
        bytes[i] = (unsigned char)strtoul(pair, NULL, 16);
    }
    draft->test->random =
        (GesCaseRandom){ges_datum_get_integer(random, "seed", 0), draws, count, bytes, size};
    return true;
}

static void read_configuration(GesDraft *draft)
{
    GesCase *test = draft->test;
    const GesDatum *metadata = draft->metadata;
    test->sink = (GesSinkMode)ges_datum_get_integer(metadata, "publishSink", 0);
    test->registry = (GesRegistryMode)ges_datum_get_integer(metadata, "externalTypeRegistry", 0);
    test->host_count = (size_t)ges_datum_get_integer(metadata, "hostCount", 1);
    test->subject = ges_datum_get(metadata, ges_case_kind_names[test->kind]);

    const GesDatum *fixture = ges_datum_get(metadata, "binaryFixture");
    test->compile.program_version = (uint64_t)ges_datum_get_integer(fixture, "programVersion", 0);
    test->fixture =
        (GesCaseFixture){.resource_id = ges_datum_get_text(fixture, "resourceId"),
                         .relative_path = ges_datum_get_text(fixture, "relativePath"),
                         .sha256 = ges_datum_get_text(fixture, "sha256"),
                         .compiler_id = ges_datum_get(fixture, "compilerId"),
                         .compiler_version = ges_datum_get(fixture, "compilerVersion"),
                         .program_version = ges_datum_get(fixture, "programVersion"),
                         .compare_compiled = ges_datum_is_true(fixture, "compareCompiledRuntime")};

    const GesDatum *workload = ges_datum_get(metadata, "performance");
    test->workload = (GesWorkload){
        .iterations = ges_datum_get_integer(workload, "iterations", 0),
        .warmup_iterations = ges_datum_get_integer(workload, "warmupIterations", 0),
        .compile_warmup_iterations = ges_datum_get_integer(workload, "compileWarmupIterations", 0),
        .observed = ges_datum_is_true(workload, "observeRuntime")};
}

static bool read_expectation(GesDraft *draft)
{
    GesCaseKind kind = draft->test->kind;
    bool written = draft->expectation != NULL;
    if (kind != GES_CASE_SCRIPT_API && written == (kind == GES_CASE_BYTECODE_SNAPSHOT)) {
        return ges_reading_refuse(draft->reading, draft->outline->heading, GES_CODE_CARDINALITY,
                                  "a %s case has %s yaml block with 'gesBlock: expect'",
                                  ges_case_kind_names[kind], written ? "no" : "one");
    }
    draft->has_initialization = ges_datum_get(draft->expectation, "initialization") != NULL;
    if (!written)
        draft->expectation = ges_datum_new(draft->reading->arena, GES_DATUM_MAP);
    draft->test->expectation = draft->expectation;
    return draft->expectation && ges_schema_check(draft->reading, ges_schema_expectations[kind],
                                                  draft->expectation, "expect");
}

bool ges_draft_case(GesDraft *draft)
{
    if (!read_blocks(draft) || !identify(draft))
        return false;
    inherit_options(draft);
    read_configuration(draft);
    return read_random(draft) && read_expectation(draft) && ges_draft_scenario(draft) &&
           ges_draft_check_kind(draft);
}
