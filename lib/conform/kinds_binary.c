/* The programBinary kind: a fixture is resolved, verified, read, rewritten and perhaps run. */
#include "conform/compare.h"
#include "conform/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const GesDatum *resolve(GesTrial *trial)
{
    const GesCaseFixture *fixture = &trial->test->fixture;
    const GesResolver *resolver = &trial->environment->resolver;
    size_t limit = trial->environment->limits.resource_bytes;
    const GesDatum *bytes = NULL;
    GesResourceStatus status = GES_RESOURCE_NOT_FOUND;
    if (resolver->resolve)
        status =
            resolver->resolve(resolver->user, fixture->resource_id, limit, &trial->scratch, &bytes);
    if (status == GES_RESOURCE_LIMIT_EXCEEDED || (bytes && bytes->size > limit)) {
        ges_trial_abort(trial, GES_OUTCOME_RESOURCE_LIMIT,
                        "the fixture '%s' is larger than %zu bytes", fixture->resource_id, limit);
    } else if (status != GES_RESOURCE_FOUND || !bytes) {
        ges_trial_abort(trial, GES_OUTCOME_RESOURCE_UNAVAILABLE, "the fixture '%s' %s",
                        fixture->resource_id,
                        status == GES_RESOURCE_NOT_FOUND ? "was not found" : "cannot be read");
    } else {
        GesDigest digest = ges_digest_of(bytes->text, bytes->size);
        if (strcmp(digest.text, fixture->sha256) == 0)
            return bytes;
        ges_trial_abort(trial, GES_OUTCOME_RESOURCE_INTEGRITY,
                        "the fixture '%s' has the SHA-256 %s", fixture->resource_id, digest.text);
    }
    return NULL;
}

typedef struct Refusal {
    GesTrial *trial;
    GesDatum *observed;
} Refusal;

static void put_place(GesDatum *observed, const char *key, int64_t place)
{
    if (place >= 0)
        ges_datum_put_integer(observed, key, place);
}

static void describe_refusal(void *user, const GesDiagnostic *diagnostic)
{
    const Refusal *refusal = user;
    GesDatum *observed = refusal->observed;
    ges_datum_put(refusal->trial->result->diagnostics, NULL,
                  ges_describe_diagnostic(refusal->trial->kept, diagnostic));
    if (ges_datum_count(observed) > 0)
        return;
    bool unreadable = diagnostic->format_error < GES_FORMAT_INVALID_STRING_INDEX;
    ges_datum_put_text(observed, "outcome", unreadable ? "readError" : "validationError");
    ges_datum_put_text(observed, "errorCode", ges_format_error_name(diagnostic->format_error));
    put_place(observed, "byteOffset", diagnostic->format_place.byte_offset);
    put_place(observed, "sectionType", diagnostic->format_place.section_type);
    put_place(observed, "entryIndex", diagnostic->format_place.entry_index);
}

static GesDatum *describe_hash(GesTrial *trial, const GesDatum *bytes)
{
    return bytes ? ges_datum_text(&trial->scratch, ges_digest_of(bytes->text, bytes->size).text)
                 : NULL;
}

static void describe_program(GesTrial *trial, const GesProgram *program, const GesDatum *bytes,
                             GesDatum *observed)
{
    const GesProgramData *data = ges_program_data(program);
    const GesDatum *rewritten = ges_trial_write(trial, program);
    ges_datum_put_text(observed, "outcome", "valid");
    ges_datum_put_boolean(observed, "rewriteByteExact", ges_datum_matches(bytes, rewritten, 0));
    ges_datum_put(observed, "rewriteSha256", describe_hash(trial, rewritten));
    ges_datum_put_text(observed, "moduleName", ges_program_name(program));
    ges_datum_put_integer(observed, "requiredRegisterCount", data->register_count);
    ges_datum_put_integer(observed, "requiredCallStackDepth", data->call_depth);
    ges_datum_put_integer(observed, "opaqueSectionCount", data->opaque_section_count);
}

/* The hash of the canonical form of the five runtime sections alone. */
static const GesDatum *runtime_hash(GesTrial *trial, const GesDatum *bytes)
{
    GesProgram *stripped = ges_trial_read(trial, bytes, GES_RUNTIME_ONLY);
    const GesDatum *hash = stripped ? describe_hash(trial, ges_trial_write(trial, stripped)) : NULL;
    ges_program_release(stripped);
    return hash;
}

static void compare_with_compiled(GesTrial *trial, const GesDatum *bytes)
{
    GesReporter reporter = ges_trial_reporter(trial);
    GesProgram *compiled = NULL;
    if (!ges_trial_check(trial,
                         ges_case_compile(trial->test, 0, &trial->catalog, &reporter, &compiled),
                         "compiling"))
        return;
    const GesDatum *actual = runtime_hash(trial, ges_trial_write(trial, compiled));
    ges_trial_compare(trial, "compareCompiledRuntime", runtime_hash(trial, bytes), actual);
    ges_program_release(compiled);
}

static void compare_string(GesTrial *trial, const char *key, const GesDatum *expected,
                           GesString actual)
{
    ges_trial_compare(trial, key, expected,
                      ges_datum_bytes(&trial->scratch, actual.bytes, actual.size));
}

static void compare_manifest(GesTrial *trial, const GesProgramData *data, const GesDatum *bytes)
{
    const GesCaseFixture *fixture = &trial->test->fixture;
    char version[24];
    (void)snprintf(version, sizeof version, "%" PRIu64, data->program_version);
    GesPathMark mark = ges_trial_enter(trial, "binaryFixture", NULL);
    ges_trial_compare(trial, "programVersion", fixture->program_version,
                      ges_datum_text(&trial->scratch, version));
    if (data->build_metadata) {
        compare_string(trial, "compilerId", fixture->compiler_id,
                       data->build_metadata->compiler_id);
        compare_string(trial, "compilerVersion", fixture->compiler_version,
                       data->build_metadata->compiler_version);
    }
    if (fixture->compare_compiled)
        compare_with_compiled(trial, bytes);
    ges_trial_leave(trial, mark);
}

void ges_try_program_binary(GesTrial *trial)
{
    const GesDatum *bytes = resolve(trial);
    if (!bytes)
        return;
    Refusal refusal = {trial, ges_trial_new(trial, GES_DATUM_MAP)};
    GesReadOptions options = ges_read_defaults();
    options.allocator = trial->allocator;
    options.retention = GES_PRESERVE_ALL;
    GesProgram *program = NULL;
    GesStatus status = ges_program_read(bytes->text, bytes->size, &options,
                                        &(GesReporter){describe_refusal, &refusal}, &program);
    if (status != GES_FAILED) {
        if (!ges_trial_check(trial, status, "reading the fixture"))
            return;
        trial->programs[trial->program_count++] = program;
        describe_program(trial, program, bytes, refusal.observed);
    }
    ges_trial_compare_key(trial, trial->test->expectation, "binary", refusal.observed);
    if (status != GES_OK)
        return;
    compare_manifest(trial, ges_program_data(program), bytes);
    if (trial->test->assembler)
        ges_trial_compare_dump(trial, program);
    if (trial->test->step_count > 0 && !ges_trial_is_aborted(trial))
        ges_trial_run_scenario(trial);
}
