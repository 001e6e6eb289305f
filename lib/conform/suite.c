/* Parses a suite: the outline first, then the frontmatter, then each case. */
#include "conform/suite.h"

#include "conform/draft.h"
#include "conform/schema.h"
#include "conform/subset.h"

#include <string.h>

GesSuiteLimits ges_suite_default_limits(void)
{
    return (GesSuiteLimits){.document_bytes = (size_t)16 * 1024 * 1024,
                            .cases = 65536,
                            .yaml_depth = 256,
                            .yaml_nodes = 1000000,
                            .items_per_case = 4096};
}

/* The version is looked at first, because a later one may have fields that this one lacks. */
static const GesDatum *read_frontmatter(GesReading *reading, GesByteRange range)
{
    GesDatum *frontmatter = ges_subset_read(reading, range);
    const GesDatum *version = ges_datum_get(frontmatter, "formatVersion");
    if (version && version->kind == GES_DATUM_NUMBER && strcmp(version->text, "1") != 0) {
        ges_reading_refuse(reading, version->range, "conformance.schema.unsupportedVersion",
                           "only format version %d is supported", GES_SUITE_FORMAT_VERSION);
        return NULL;
    }
    if (!frontmatter ||
        !ges_schema_check(reading, &ges_schema_frontmatter, frontmatter, "frontmatter"))
        return NULL;
    return frontmatter;
}

static bool read_cases(GesReading *reading, const GesOutline *outline, const GesDatum *frontmatter,
                       GesSuite *suite)
{
    size_t count = outline->test_count;
    if (count == 0) {
        return ges_reading_refuse(reading, (GesByteRange){0, 0}, GES_CODE_CARDINALITY,
                                  "a suite needs at least one '## Test: ' heading");
    }
    GesCase *cases = GES_ARENA_NEW(reading->arena, GesCase, count);
    GesDatum *ids = ges_datum_new(reading->arena, GES_DATUM_MAP);
    if (!cases || !ids)
        return false;
    for (size_t i = 0; i < count; i++) {
        GesDraft draft = {.reading = reading,
                          .outline = &outline->tests[i],
                          .defaults = frontmatter,
                          .test = &cases[i]};
        cases[i].suite = suite;
        if (!ges_draft_case(&draft) ||
            !ges_datum_put(ids, cases[i].id, ges_datum_get(draft.metadata, "id")))
            return false;
    }
    suite->cases = cases;
    suite->case_count = count;
    return ges_reading_unique_ids(reading, ids, "case");
}

static bool read_suite(GesReading *reading, GesSuite *suite)
{
    GesOutline outline = {0};
    if (!ges_outline_scan(reading, &outline))
        return false;
    const GesDatum *frontmatter = read_frontmatter(reading, outline.frontmatter);
    if (!frontmatter)
        return false;
    const char *title = ges_datum_get_text(frontmatter, "title");
    suite->id = ges_datum_get_text(frontmatter, "suiteId");
    suite->title = title ? title : suite->id;
    suite->frontmatter_range = outline.frontmatter;
    return read_cases(reading, &outline, frontmatter, suite);
}

GesStatus ges_suite_parse(const GesAllocator *allocator, const char *bytes, size_t size,
                          const GesSuiteLimits *limits, GesSuiteError *error, GesSuite **suite)
{
    *error = (GesSuiteError){0};
    *suite = NULL;
    GesReading reading = {.limits = limits, .error = error};
    if (!ges_reading_within(&reading, error->range, size, limits->document_bytes,
                            "bytes in one suite"))
        return GES_FAILED;
    GesArena arena = ges_arena(allocator);
    GesSuite *made = GES_ARENA_NEW(&arena, GesSuite, 1);
    if (!made)
        return GES_NO_MEMORY;
    made->arena = arena;
    made->bytes = ges_arena_text(&made->arena, bytes, size);
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (made->bytes) {
        made->size = size;
        reading.arena = &made->arena;
        reading.text = made->text = made->bytes + mark;
        reading.size = made->text_size = size - mark;
        if (read_suite(&reading, made) && !made->arena.failed) {
            *suite = made;
            return GES_OK;
        }
    }
    GesStatus status = made->arena.failed ? GES_NO_MEMORY : GES_FAILED;
    error->location = ges_text_locate(bytes + mark, size - mark, error->range);
    ges_suite_release(made);
    return status;
}

void ges_suite_release(GesSuite *suite)
{
    if (suite) {
        GesArena arena = suite->arena;
        ges_arena_drop(&arena);
    }
}

GesLocation ges_case_locate(const GesCase *test, size_t offset)
{
    GesLocation inside = ges_text_locate(test->suite->text + test->range.offset, test->range.size,
                                         (GesByteRange){offset - test->range.offset, 0});
    return (GesLocation){.line = test->line - 1 + inside.line, .column = inside.column};
}

const GesDatum *ges_case_metrics(const GesCase *test, const char *profile)
{
    const GesDatum *profiles =
        ges_datum_get(ges_datum_get(test->expectation, "performance"), "profiles");
    return ges_datum_get(ges_datum_get(profiles, profile), "metrics");
}

bool ges_case_is_same(const GesCase *left, const GesCase *right)
{
    return strcmp(left->full_id, right->full_id) == 0 && strcmp(left->title, right->title) == 0 &&
           left->kind == right->kind && strcmp(left->level, right->level) == 0;
}
