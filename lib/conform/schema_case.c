/* The schemas of a suite's frontmatter and of a case's metadata. */
#include "conform/scalar.h"
#include "conform/schema.h"

#include <string.h>

const char *const ges_case_kind_names[] = {"scriptApi",       "compileError", "loadError",
                                           "messageApi",      "valueApi",     "externalTypeApi",
                                           "compileMetadata", "bytecode",     "bytecodeSnapshot",
                                           "programBinary",   "performance",  NULL};

const char *const ges_capability_names[] = {"bytecode-snapshot",
                                            "compiler",
                                            "external-types",
                                            "host",
                                            "message-api",
                                            "native-handlers",
                                            "observer",
                                            "performance",
                                            "program-binary",
                                            "publish-sink",
                                            "value-api",
                                            "vm",
                                            NULL};

const char *const ges_action_names[] = {"loadProgram",         "detachProgram",
                                        "subscribeHandler",    "unsubscribeHandler",
                                        "advanceMicroseconds", NULL};

/* ---- What a case inherits ---- */

/* Sets a bit in the list's `integer` for each word that it holds. */
static bool collect_bits(GesReading *reading, GesDatum *list)
{
    (void)reading;
    unsigned bits = 0;
    for (size_t i = 0; i < list->count; i++)
        bits |= 1U << (unsigned)ges_datum_at(list, i)->integer;
    list->integer = bits;
    return true;
}

static bool check_debug_info(GesReading *reading, GesDatum *list)
{
    return collect_bits(reading, list) &&
           ges_schema_demand(reading, list,
                             (size_t)__builtin_popcount((unsigned)list->integer) == list->count,
                             "a debug section is listed twice");
}

static bool check_tolerance(GesReading *reading, GesDatum *binary64)
{
    bool has_distance = ges_datum_get(binary64, "maxUlps") != NULL;
    if (ges_datum_says(binary64, "mode", "ulp") && !has_distance)
        return ges_reading_refuse(reading, binary64->range, GES_CODE_MISSING,
                                  "'ulp' needs 'maxUlps'");
    return ges_schema_demand(reading, binary64,
                             !has_distance || ges_datum_says(binary64, "mode", "ulp"),
                             "'maxUlps' goes only with the mode 'ulp'");
}

/* The datum's `integer` holds the bits. */
static bool read_uint64(GesReading *reading, GesDatum *datum)
{
    uint64_t number = 0;
    bool fits = strlen(datum->text) == datum->size && ges_scalar_to_uint64(datum->text, &number);
    datum->kind = GES_DATUM_TEXT;
    memcpy(&datum->integer, &number, sizeof number);
    return ges_schema_demand(reading, datum, fits, "expected an unsigned 64-bit integer");
}

static const GesSchema uint64 = {.rule = read_uint64};
static const GesSchema kind = {.kind = GES_SCHEMA_WORD,
                               .words = ges_case_kind_names,
                               .code = "conformance.schema.unknownKind"};
static const GesSchema level = {GES_WORDS("atomic", "scenario")};
static const GesSchema capability = {.kind = GES_SCHEMA_WORD, .words = ges_capability_names};
static const GesSchema capabilities = {
    .kind = GES_SCHEMA_LIST, .item = &capability, .rule = collect_bits};
static const GesSchema requirements = {
    GES_FIELDS({"core", &capabilities, GES_OPTIONAL}, {"optional", &capabilities, GES_OPTIONAL})};

/* In the order of their bits. */
static const GesSchema debug_section = {GES_WORDS("debugSymbols", "sourceMap", "sourceArchive")};
static const GesSchema debug_info = {
    .kind = GES_SCHEMA_LIST, .item = &debug_section, .rule = check_debug_info};
static const GesSchema compile = {
    GES_FIELDS({"debugInfo", &debug_info, GES_OPTIONAL},
               {"binaryRoundTrip", &ges_schema_boolean, GES_OPTIONAL})};

static const GesSchema limit = {.kind = GES_SCHEMA_INTEGER, .minimum = 1, .maximum = INT64_MAX};
static const GesSchema scope_limit = {
    .kind = GES_SCHEMA_INTEGER, .minimum = 1, .maximum = UINT16_MAX};

/* In the order of GesLimit. */
const GesSchema ges_schema_runtime_limits = {GES_FIELDS(
    {"maxProcessedEventsPerRun", &limit, GES_OPTIONAL},
    {"maxQueuedMessagesPerRun", &limit, GES_OPTIONAL}, {"maxExecutionSteps", &limit, GES_OPTIONAL},
    {"maxRegisterValues", &limit, GES_OPTIONAL}, {"maxLoopIterations", &limit, GES_OPTIONAL},
    {"maxCallDepth", &limit, GES_OPTIONAL}, {"maxRandomScopeDepth", &scope_limit, GES_OPTIONAL},
    {"maxRangeItems", &limit, GES_OPTIONAL}, {"maxGeneratedCollectionItems", &limit, GES_OPTIONAL},
    {"maxDiceCount", &limit, GES_OPTIONAL}, {"maxDiceSides", &limit, GES_OPTIONAL})};

static const GesSchema mode = {GES_WORDS("exact", "ulp")};
static const GesSchema tolerance = {
    GES_FIELDS({"mode", &mode, GES_REQUIRED}, {"maxUlps", &uint64, GES_OPTIONAL}),
    .rule = check_tolerance};
static const GesSchema comparison = {GES_FIELDS({"binary64", &tolerance, GES_OPTIONAL})};

static const GesSchema inherited = {
    GES_FIELDS({"kind", &kind, GES_OPTIONAL}, {"level", &level, GES_OPTIONAL},
               {"categories", GES_LIST_OF(&ges_schema_id), GES_OPTIONAL},
               {"tags", GES_LIST_OF(&ges_schema_name), GES_OPTIONAL},
               {"requires", &requirements, GES_OPTIONAL}, {"compile", &compile, GES_OPTIONAL},
               {"runtimeLimits", &ges_schema_runtime_limits, GES_OPTIONAL},
               {"comparison", &comparison, GES_OPTIONAL})};

const GesSchema ges_schema_frontmatter = {
    .base = &inherited,
    GES_FIELDS({"formatVersion", &ges_schema_int64, GES_REQUIRED},
               {"suiteId", &ges_schema_id, GES_REQUIRED},
               {"title", &ges_schema_name, GES_OPTIONAL})};

/* ---- The host ---- */

static bool check_random(GesReading *reading, GesDatum *datum)
{
    return ges_schema_demand(reading, datum, datum->count == 1,
                             "'random' takes exactly one of 'seed', 'sequence' and 'entropy'");
}

static bool check_entropy(GesReading *reading, GesDatum *datum)
{
    return ges_schema_demand(reading, datum,
                             datum->size % 2 == 0 &&
                                 strspn(datum->text, "0123456789ABCDEF") == datum->size,
                             "entropy is pairs of upper-case hexadecimal digits");
}

static bool check_duration(GesReading *reading, GesDatum *datum)
{
    return ges_schema_check(reading, &ges_schema_int64_text, datum, "duration") &&
           ges_schema_demand(reading, datum, datum->integer >= 0, "time does not go back");
}

static bool check_action(GesReading *reading, GesDatum *action)
{
    const GesDatum *error = ges_datum_get(action, "expectError");
    if (!ges_schema_demand(reading, action, ges_schema_count_keys(action, ges_action_names) == 1,
                           "an action names exactly one operation"))
        return false;
    return !error || ges_schema_demand(reading, error,
                                       ges_datum_get(action, "loadProgram") &&
                                           !ges_datum_get(action, "expectResult") &&
                                           ges_datum_says(error, "phase", "link"),
                                       "'expectError' goes only with 'loadProgram', in place of "
                                       "'expectResult', and its phase is 'link'");
}

static bool check_emit(GesReading *reading, GesDatum *emit)
{
    return ges_schema_demand(
        reading, emit, ges_datum_is_true(emit, "forwardArguments") == !ges_datum_get(emit, "args"),
        "an emit takes either 'forwardArguments: true' or 'args'");
}

static bool check_handler(GesReading *reading, GesDatum *handler)
{
    const GesDatum *fault = ges_datum_get(handler, "faultCode");
    bool has_parameters = ges_datum_count(ges_datum_get(handler, "parameters")) > 0;
    if (!ges_schema_demand(reading, handler,
                           !has_parameters || !ges_datum_is_true(handler, "messageName"),
                           "a handler with 'messageName' has no 'parameters'"))
        return false;
    if (!fault) {
        return ges_schema_demand(reading, handler, !ges_datum_get(handler, "faultContext"),
                                 "'faultContext' needs a 'faultCode'");
    }
    return ges_schema_demand(reading, fault,
                             strspn(fault->text, " \t\r\n\f\v") < fault->size &&
                                 strncmp(fault->text, "runtime.", strlen("runtime.")) != 0 &&
                                 !ges_datum_is_true(handler, "throw"),
                             "a 'faultCode' is not blank, does not start with 'runtime.', and "
                             "does not go with 'throw'");
}

static const GesSchema source = {GES_FIELDS({"name", &ges_schema_filled_name, GES_REQUIRED},
                                            {"program", &ges_schema_id, GES_OPTIONAL})};
static const GesSchema sequence = {
    .kind = GES_SCHEMA_LIST, .item = &ges_schema_binary64, .minimum = 1};
static const GesSchema entropy = {.kind = GES_SCHEMA_NAME, .minimum = 1, .rule = check_entropy};
static const GesSchema randomness = {GES_FIELDS({"seed", &ges_schema_int64_text, GES_OPTIONAL},
                                                {"sequence", &sequence, GES_OPTIONAL},
                                                {"entropy", &entropy, GES_OPTIONAL}),
                                     .rule = check_random};
/* In the order of GesSinkMode and of GesRegistryMode. */
static const GesSchema sink = {GES_WORDS("accept", "absent", "reject", "throw")};
static const GesSchema registry = {GES_WORDS("environment", "absent", "mismatch")};

static const GesSchema duration = {.rule = check_duration};
static const GesSchema action = {GES_FIELDS({"loadProgram", &ges_schema_id, GES_OPTIONAL},
                                            {"detachProgram", &ges_schema_id, GES_OPTIONAL},
                                            {"subscribeHandler", &ges_schema_id, GES_OPTIONAL},
                                            {"unsubscribeHandler", &ges_schema_id, GES_OPTIONAL},
                                            {"advanceMicroseconds", &duration, GES_OPTIONAL},
                                            {"expectResult", &ges_schema_boolean, GES_OPTIONAL},
                                            {"expectError", &ges_schema_diagnostic, GES_OPTIONAL}),
                                 .rule = check_action};
static const GesSchema step_actions = {
    .kind = GES_SCHEMA_TABLE, .key = &ges_schema_id, .item = GES_LIST_OF(&action)};

static const GesSchema emit = {GES_FIELDS({"name", &ges_schema_filled_name, GES_REQUIRED},
                                          {"forwardArguments", &ges_schema_boolean, GES_OPTIONAL},
                                          {"args", &ges_schema_given_arguments, GES_OPTIONAL}),
                               .rule = check_emit};
static const GesSchema fault_context = {
    GES_FIELDS({"programName", &ges_schema_optional_name, GES_OPTIONAL},
               {"handlerName", &ges_schema_optional_name, GES_OPTIONAL})};
static const GesSchema handler = {
    GES_FIELDS(
        {"id", &ges_schema_id, GES_OPTIONAL}, {"message", &ges_schema_filled_name, GES_REQUIRED},
        {"parameters", GES_LIST_OF(&ges_schema_name), GES_OPTIONAL},
        {"messageName", &ges_schema_boolean, GES_OPTIONAL},
        {"priority", &ges_schema_int32, GES_OPTIONAL},
        {"initiallySubscribed", &ges_schema_boolean, GES_DEFAULTED},
        {"throw", &ges_schema_boolean, GES_OPTIONAL}, {"faultCode", &ges_schema_name, GES_OPTIONAL},
        {"faultContext", &fault_context, GES_OPTIONAL},
        {"actions", GES_LIST_OF(&action), GES_OPTIONAL},
        {"emit", GES_LIST_OF(&emit), GES_OPTIONAL}),
    .rule = check_handler};

/* ---- What only one kind takes ---- */

static const GesSchema mapped_arguments = {
    .kind = GES_SCHEMA_TABLE, .key = &ges_schema_name, .item = &ges_schema_given_value};
static const GesSchema misshapen_message = {GES_FIELDS(
    {"name", &ges_schema_name, GES_REQUIRED}, {"tags", GES_LIST_OF(&ges_schema_name), GES_OPTIONAL},
    {"args", &mapped_arguments, GES_REQUIRED})};

/* Arguments written as a mapping are kept, for the case that expects their refusal. */
static bool check_message_under_test(GesReading *reading, GesDatum *message)
{
    const GesDatum *arguments = ges_datum_get(message, "args");
    bool misshapen = arguments && arguments->kind == GES_DATUM_MAP;
    return ges_schema_check(reading, misshapen ? &misshapen_message : &ges_schema_given_message,
                            message, "message");
}

static bool check_path(GesReading *reading, GesDatum *path)
{
    bool portable = !strpbrk(path->text, "\\:");
    for (size_t start = 0; start <= path->size;) {
        size_t size = strcspn(path->text + start, "/");
        portable = portable && (size > 2 || strspn(path->text + start, ".") < size);
        start += size + 1;
    }
    return ges_schema_demand(reading, path, portable,
                             "'relativePath' is names joined by '/', none of them '.' or '..'");
}

static const GesSchema signature = {
    GES_FIELDS({"name", &ges_schema_name, GES_REQUIRED},
               {"parameters", GES_LIST_OF(&ges_schema_name), GES_OPTIONAL})};
static const GesSchema message_under_test = {.rule = check_message_under_test};
static const GesSchema message_api = {GES_FIELDS(
    {"signature", &signature, GES_REQUIRED}, {"message", &message_under_test, GES_REQUIRED},
    {"compareSignature", &signature, GES_OPTIONAL},
    {"compareMessage", &ges_schema_given_message, GES_OPTIONAL},
    {"compareConformanceMessage", &ges_schema_expected_message, GES_OPTIONAL},
    {"compareHandler", &signature, GES_OPTIONAL},
    {"createArguments", GES_LIST_OF(&ges_schema_given_value), GES_OPTIONAL},
    {"json", &ges_schema_string, GES_OPTIONAL},
    {"roundTripJson", &ges_schema_boolean, GES_OPTIONAL})};

static const GesSchema value_api = {
    GES_FIELDS({"value", &ges_schema_given_value, GES_REQUIRED},
               {"equalTo", &ges_schema_given_value, GES_OPTIONAL},
               {"notEqualTo", &ges_schema_given_value, GES_OPTIONAL},
               {"mutateSourceAfterCreate", &ges_schema_boolean, GES_OPTIONAL})};

static const GesSchema external_type_api = {
    GES_FIELDS({"typeNames", GES_LIST_OF(&ges_schema_name), GES_REQUIRED})};

static const GesSchema relative_path = {.kind = GES_SCHEMA_NAME, .rule = check_path};
static const GesSchema fixture = {GES_FIELDS(
    {"id", &ges_schema_id, GES_REQUIRED}, {"resourceId", &ges_schema_id, GES_REQUIRED},
    {"relativePath", &relative_path, GES_REQUIRED}, {"sha256", &ges_schema_sha256, GES_REQUIRED},
    {"compilerId", &ges_schema_filled_name, GES_REQUIRED},
    {"compilerVersion", &ges_schema_filled_name, GES_REQUIRED},
    {"programVersion", &uint64, GES_REQUIRED},
    {"compareCompiledRuntime", &ges_schema_boolean, GES_OPTIONAL},
    {"derivation", &ges_schema_string, GES_OPTIONAL})};

static const GesSchema workload = {
    GES_FIELDS({"iterations", &ges_schema_positive, GES_REQUIRED},
               {"warmupIterations", &ges_schema_count, GES_OPTIONAL},
               {"compileWarmupIterations", &ges_schema_count, GES_OPTIONAL},
               {"observeRuntime", &ges_schema_boolean, GES_DEFAULTED})};

const GesSchema ges_schema_case = {
    .base = &inherited,
    GES_FIELDS(
        {"gesBlock", &ges_schema_name, GES_REQUIRED}, {"id", &ges_schema_id, GES_REQUIRED},
        {"sources", GES_LIST_OF(&source), GES_OPTIONAL}, {"random", &randomness, GES_OPTIONAL},
        {"publishSink", &sink, GES_OPTIONAL}, {"externalTypeRegistry", &registry, GES_OPTIONAL},
        {"hostCount", &ges_schema_positive, GES_OPTIONAL},
        {"deferredPrograms", GES_LIST_OF(&ges_schema_id), GES_OPTIONAL},
        {"nativeHandlers", GES_LIST_OF(&handler), GES_OPTIONAL},
        {"stepActions", &step_actions, GES_OPTIONAL}, {"messageApi", &message_api, GES_OPTIONAL},
        {"valueApi", &value_api, GES_OPTIONAL},
        {"externalTypeApi", &external_type_api, GES_OPTIONAL},
        {"binaryFixture", &fixture, GES_OPTIONAL}, {"performance", &workload, GES_OPTIONAL})};
