/* The schemas of what each kind of case expects. */
#include "conform/portable.h"
#include "conform/scalar.h"
#include "conform/schema.h"
#include "support/names.h"

#include <math.h>
#include <string.h>

/* ---- Diagnostics and limits ---- */

static const GesSchema phase = {.kind = GES_SCHEMA_WORD, .words = ges_portable_phase_names};
static const GesSchema symbol_kind = {.kind = GES_SCHEMA_WORD,
                                      .words = ges_portable_symbol_kind_names};

const GesSchema ges_schema_diagnostic = {GES_FIELDS(
    {"phase", &phase, GES_REQUIRED}, {"code", &ges_schema_filled_name, GES_REQUIRED},
    {"symbol", &ges_schema_name, GES_OPTIONAL}, {"symbolKind", &symbol_kind, GES_OPTIONAL},
    {"sourceName", &ges_schema_name, GES_OPTIONAL}, {"line", &ges_schema_positive, GES_OPTIONAL},
    {"column", &ges_schema_positive, GES_OPTIONAL}, {"endLine", &ges_schema_positive, GES_OPTIONAL},
    {"endColumn", &ges_schema_positive, GES_OPTIONAL},
    {"programName", &ges_schema_optional_name, GES_OPTIONAL},
    {"handlerName", &ges_schema_optional_name, GES_OPTIONAL})};

static bool check_limit(GesReading *reading, GesDatum *limit)
{
    GesDatum *excerpt = ges_datum_get(limit, "detailContains");
    if (excerpt)
        excerpt->role = GES_ROLE_EXCERPT;
    if (!ges_datum_get(limit, "any"))
        return true;
    limit->role = GES_ROLE_WILDCARD;
    return ges_schema_demand(reading, limit, limit->count == 1 && ges_datum_is_true(limit, "any"),
                             "the wildcard is exactly { any: true }");
}

static const GesSchema limit = {GES_FIELDS({"name", &ges_schema_name, GES_OPTIONAL},
                                           {"detailContains", &ges_schema_name, GES_OPTIONAL},
                                           {"limit", &ges_schema_int64, GES_OPTIONAL},
                                           {"any", &ges_schema_boolean, GES_OPTIONAL}),
                                .minimum = 1, .rule = check_limit};
static const GesSchema limits = {GES_FIELDS({"include", GES_LIST_OF(&limit), GES_OPTIONAL},
                                            {"exclude", GES_LIST_OF(&limit), GES_OPTIONAL})};

/* ---- Traces ---- */

static bool check_publish_result(GesReading *reading, GesDatum *result)
{
    bool outbound = ges_datum_is_true(result, "outboundAccepted");
    bool any = outbound || ges_datum_is_true(result, "localAccepted");
    return ges_schema_demand(reading, result,
                             !outbound || ges_datum_is_true(result, "outboundAttempted"),
                             "'outboundAccepted' needs 'outboundAttempted'") &&
           ges_schema_demand(reading, result, any == ges_datum_is_true(result, "anyAccepted"),
                             "'anyAccepted' must be 'localAccepted' or 'outboundAccepted'");
}

static const GesSchema publish_result = {
    GES_FIELDS({"localAccepted", &ges_schema_boolean, GES_REQUIRED},
               {"outboundAttempted", &ges_schema_boolean, GES_REQUIRED},
               {"outboundAccepted", &ges_schema_boolean, GES_REQUIRED},
               {"anyAccepted", &ges_schema_boolean, GES_REQUIRED}),
    .rule = check_publish_result};

static const GesSchema event_name = {GES_WORDS("emit", "publish", "dispatchStarted",
                                               "dispatchCompleted", "runtimeLimit", "diagnostic")};
static const GesSchema any_event = {GES_FIELDS({"event", &ges_schema_name, GES_REQUIRED})};
static const GesSchema message_event = {
    .base = &any_event, GES_FIELDS({"message", &ges_schema_expected_message, GES_REQUIRED})};
/* In the order of their names. */
static const GesSchema events[] = {
    {.base = &message_event, GES_FIELDS({"accepted", &ges_schema_boolean, GES_REQUIRED})},
    {.base = &message_event, GES_FIELDS({"result", &publish_result, GES_REQUIRED})},
    {.base = &message_event, GES_FIELDS({"signatureId", &ges_schema_name, GES_REQUIRED})},
    {.base = &message_event, GES_FIELDS({"signatureId", &ges_schema_name, GES_REQUIRED})},
    {.base = &any_event, GES_FIELDS({"runtimeLimit", &limit, GES_REQUIRED})},
    {.base = &any_event, GES_FIELDS({"diagnostic", &ges_schema_diagnostic, GES_REQUIRED})},
};

static bool check_event(GesReading *reading, GesDatum *event)
{
    GesDatum *name = ges_datum_get(event, "event");
    if (!name) {
        return ges_schema_demand(reading, event, event->kind == GES_DATUM_MAP,
                                 "a trace holds mappings") &&
               ges_reading_refuse(reading, event->range, GES_CODE_MISSING, "this needs an 'event'");
    }
    return ges_schema_check(reading, &event_name, name, "event") &&
           ges_schema_check(reading, &events[name->integer], event, name->text);
}

/* ---- Startup and steps ---- */

static bool check_idle_duration(GesReading *reading, GesDatum *duration)
{
    int64_t microseconds = 0;
    return ges_schema_demand(
        reading, duration,
        strcmp(duration->text, "none") == 0 ||
            (duration->text[0] != '-' && ges_scalar_to_int64(duration->text, &microseconds)),
        "an idle duration is \"none\" or a quoted count of microseconds");
}

static const GesSchema event = {.rule = check_event};
static const GesSchema idle_duration = {.kind = GES_SCHEMA_NAME, .rule = check_idle_duration};
static const GesSchema start = {
    GES_WORDS("pending", "ready", "runtimeError", "runtimeLimitReached")};
static const GesSchema starts = {.kind = GES_SCHEMA_TABLE, .key = &ges_schema_id, .item = &start};

static const GesSchema channels = {GES_FIELDS(
    {"local", GES_LIST_OF(&ges_schema_expected_message), GES_DEFAULTED},
    {"outbound", GES_LIST_OF(&ges_schema_expected_message), GES_DEFAULTED},
    {"runtimeLimits", &limits, GES_OPTIONAL},
    {"diagnostics", GES_LIST_OF(&ges_schema_diagnostic), GES_DEFAULTED},
    {"trace", GES_LIST_OF(&event), GES_OPTIONAL}, {"hostReady", &ges_schema_boolean, GES_OPTIONAL},
    {"programStarts", &starts, GES_OPTIONAL},
    {"idleDurationMicroseconds", &idle_duration, GES_OPTIONAL})};

static const GesSchema input = {GES_FIELDS({"tags", GES_LIST_OF(&ges_schema_name), GES_DEFAULTED},
                                           {"args", &ges_schema_given_arguments, GES_DEFAULTED})};
const GesSchema ges_schema_step = {.base = &channels,
                                   GES_FIELDS({"input", &input, GES_DEFAULTED},
                                              {"accepted", &ges_schema_boolean, GES_DEFAULTED},
                                              {"paused", &ges_schema_boolean, GES_OPTIONAL},
                                              {"waiting", &ges_schema_boolean, GES_OPTIONAL})};
static const GesSchema steps = {
    .kind = GES_SCHEMA_TABLE, .key = &ges_schema_id, .item = &ges_schema_step};

static const GesSchema first_pump = {GES_WORDS("completion", "start")};
static const GesSchema initialization = {.base = &channels,
                                         GES_FIELDS({"pump", &first_pump, GES_OPTIONAL})};

/* ---- The message, value and external type APIs ---- */

static bool check_error_alone(GesReading *reading, GesDatum *datum)
{
    return ges_schema_demand(reading, datum, !ges_datum_get(datum, "error") || datum->count == 1,
                             "nothing else can be expected beside an 'error'");
}

static const GesSchema message = {
    GES_FIELDS({"name", &ges_schema_name, GES_OPTIONAL},
               {"signatureId", &ges_schema_name, GES_OPTIONAL},
               {"messageSignatureId", &ges_schema_name, GES_OPTIONAL},
               {"matches", &ges_schema_boolean, GES_OPTIONAL},
               {"argumentCount", &ges_schema_count, GES_OPTIONAL},
               {"signatureEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"signatureHashEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"messageEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"messageHashEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"conformanceEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"handlerEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"handlerHashEquals", &ges_schema_boolean, GES_OPTIONAL},
               {"createdMessageSignatureId", &ges_schema_name, GES_OPTIONAL},
               {"json", &ges_schema_string, GES_OPTIONAL},
               {"error", &ges_schema_filled_name, GES_OPTIONAL}),
    .minimum = 1, .rule = check_error_alone};

static const GesSchema value = {GES_FIELDS(
    {"normalized", &ges_schema_expected_value, GES_REQUIRED},
    {"isNumeric", &ges_schema_boolean, GES_OPTIONAL},
    {"hasValue", &ges_schema_boolean, GES_OPTIONAL},
    {"isNothing", &ges_schema_boolean, GES_OPTIONAL},
    {"hasUnit", &ges_schema_boolean, GES_OPTIONAL},
    {"asBoolean", &ges_schema_boolean, GES_OPTIONAL}, {"length", &ges_schema_int64, GES_OPTIONAL},
    {"customTypeName", &ges_schema_optional_name, GES_OPTIONAL},
    {"equal", &ges_schema_boolean, GES_OPTIONAL}, {"equalHash", &ges_schema_boolean, GES_OPTIONAL},
    {"notEqual", &ges_schema_boolean, GES_OPTIONAL})};

static const GesSchema catalog_error = {GES_WORDS("duplicateTypeName")};
static const GesSchema external_type = {GES_FIELDS({"typeCount", &ges_schema_count, GES_OPTIONAL},
                                                   {"error", &catalog_error, GES_OPTIONAL}),
                                        .minimum = 1, .rule = check_error_alone};

/* ---- Programs ---- */

static bool check_upper_name(GesReading *reading, GesDatum *name)
{
    return ges_schema_demand(reading, name, ges_is_upper_name(name->text, name->size),
                             "expected a canonical name, which starts with a capital");
}

static bool check_opcodes(GesReading *reading, GesDatum *opcodes)
{
    size_t constraints = 0;
    for (size_t i = 0; i < opcodes->count; i++)
        constraints += ges_datum_count(ges_datum_at(opcodes, i));
    return constraints > 0 || ges_reading_refuse(reading, opcodes->range, GES_CODE_MISSING,
                                                 "'opcodes' needs at least one constraint");
}

static bool check_binary(GesReading *reading, GesDatum *binary)
{
    static const char *const failure[] = {"errorCode", "byteOffset", "sectionType", "entryIndex",
                                          NULL};
    size_t count = ges_schema_count_keys(binary, failure);
    if (ges_datum_says(binary, "outcome", "valid"))
        return ges_schema_demand(reading, binary, count == 0,
                                 "a valid outcome has no error fields");
    if (!ges_datum_get(binary, "errorCode"))
        return ges_reading_refuse(reading, binary->range, GES_CODE_MISSING,
                                  "an error needs an 'errorCode'");
    return ges_schema_demand(reading, binary, binary->count == count + 1,
                             "an error outcome has only error fields");
}

static const GesSchema upper_name = {.kind = GES_SCHEMA_NAME, .rule = check_upper_name};

static const GesSchema definition = {
    GES_FIELDS({"name", &ges_schema_name, GES_REQUIRED}, {"count", &ges_schema_count, GES_OPTIONAL},
               {"signatureIds", GES_LIST_OF(&ges_schema_name), GES_OPTIONAL})};
static const GesSchema resources = {
    GES_FIELDS({"requiredRegisterCount", &ges_schema_count, GES_OPTIONAL},
               {"requiredCallStackDepth", &ges_schema_count, GES_OPTIONAL})};
static const GesSchema handler_resources = {
    .base = &resources,
    GES_FIELDS({"name", &ges_schema_name, GES_REQUIRED},
               {"signatureId", &ges_schema_name, GES_OPTIONAL})};
static const GesSchema metadata = {
    GES_FIELDS({"messageDefinitions", GES_LIST_OF(&definition), GES_OPTIONAL},
               {"programResources", &resources, GES_OPTIONAL},
               {"handlerResources", GES_LIST_OF(&handler_resources), GES_OPTIONAL}),
    .minimum = 1};

static const GesSchema counts = {
    .kind = GES_SCHEMA_TABLE, .key = &upper_name, .item = &ges_schema_count};
static const GesSchema opcodes = {GES_FIELDS({"contains", GES_LIST_OF(&upper_name), GES_OPTIONAL},
                                             {"excludes", GES_LIST_OF(&upper_name), GES_OPTIONAL},
                                             {"counts", &counts, GES_OPTIONAL},
                                             {"minimumCounts", &counts, GES_OPTIONAL}),
                                  .rule = check_opcodes};

static const GesSchema outcome = {GES_WORDS("valid", "readError", "validationError")};
static const GesSchema binary = {.base = &resources,
                                 GES_FIELDS({"outcome", &outcome, GES_REQUIRED},
                                            {"rewriteByteExact", &ges_schema_boolean, GES_OPTIONAL},
                                            {"rewriteSha256", &ges_schema_sha256, GES_OPTIONAL},
                                            {"moduleName", &ges_schema_name, GES_OPTIONAL},
                                            {"opaqueSectionCount", &ges_schema_count, GES_OPTIONAL},
                                            {"errorCode", &upper_name, GES_OPTIONAL},
                                            {"byteOffset", &ges_schema_count, GES_OPTIONAL},
                                            {"sectionType", &ges_schema_count, GES_OPTIONAL},
                                            {"entryIndex", &ges_schema_count, GES_OPTIONAL}),
                                 .rule = check_binary};

/* ---- Performance ---- */

static bool check_amount(GesReading *reading, GesDatum *amount)
{
    return ges_schema_check(reading, &ges_schema_binary64, amount, "amount") &&
           ges_schema_demand(reading, amount, isfinite(amount->real) && amount->real >= 0,
                             "expected a finite number that is not negative");
}

static bool check_metric(GesReading *reading, GesDatum *metric)
{
    static const char *const bounds[] = {"maximum", "toleranceRelative", "toleranceAbsolute", NULL};
    return ges_schema_count_keys(metric, bounds) > 0 ||
           ges_reading_refuse(
               reading, metric->range, GES_CODE_MISSING,
               "a metric needs a 'maximum', 'toleranceRelative' or 'toleranceAbsolute'");
}

static const GesSchema amount = {.rule = check_amount};
static const GesSchema unit = {GES_WORDS("ns", "us", "ms", "s", "B", "KiB", "count", "ns/iteration",
                                         "us/iteration", "ms/iteration", "s/iteration",
                                         "B/iteration", "KiB/iteration", "count/iteration")};
static const GesSchema metric = {
    GES_FIELDS({"reference", &amount, GES_REQUIRED}, {"unit", &unit, GES_REQUIRED},
               {"maximum", &amount, GES_OPTIONAL}, {"toleranceRelative", &amount, GES_OPTIONAL},
               {"toleranceAbsolute", &amount, GES_OPTIONAL}),
    .rule = check_metric};
static const GesSchema metrics = {
    .kind = GES_SCHEMA_TABLE, .key = &ges_schema_id, .item = &metric, .minimum = 1};
static const GesSchema profile = {GES_FIELDS({"metrics", &metrics, GES_REQUIRED})};
static const GesSchema profiles = {
    .kind = GES_SCHEMA_TABLE, .key = &ges_schema_id, .item = &profile, .minimum = 1};
static const GesSchema performance = {GES_FIELDS({"profiles", &profiles, GES_REQUIRED})};

/* ---- The block of each kind ---- */

static const GesSchema block = {GES_FIELDS({"gesBlock", &ges_schema_name, GES_OPTIONAL})};
static const GesSchema scenario = {.base = &block,
                                   GES_FIELDS({"initialization", &initialization, GES_DEFAULTED},
                                              {"steps", &steps, GES_DEFAULTED})};

const GesSchema *const ges_schema_expectations[GES_CASE_KIND_COUNT] = {
    [GES_CASE_SCRIPT_API] = &scenario,
    [GES_CASE_COMPILE_ERROR] = GES_EXTENDED(&block, "error", &ges_schema_diagnostic),
    [GES_CASE_LOAD_ERROR] = GES_EXTENDED(&block, "error", &ges_schema_diagnostic),
    [GES_CASE_MESSAGE_API] = GES_EXTENDED(&block, "message", &message),
    [GES_CASE_VALUE_API] = GES_EXTENDED(&block, "value", &value),
    [GES_CASE_EXTERNAL_TYPE_API] = GES_EXTENDED(&block, "externalType", &external_type),
    [GES_CASE_COMPILE_METADATA] = GES_EXTENDED(&block, "metadata", &metadata),
    [GES_CASE_BYTECODE] = GES_EXTENDED(&block, "opcodes", &opcodes),
    [GES_CASE_BYTECODE_SNAPSHOT] = &block,
    [GES_CASE_PROGRAM_BINARY] = GES_EXTENDED(&scenario, "binary", &binary),
    [GES_CASE_PERFORMANCE] = GES_EXTENDED(&scenario, "performance", &performance),
};
