/* The extensions of the `math`, `nav` and `test` families. */
#include "conform/catalog.h"

#include "support/buffer.h"
#include "support/memory.h"

#include <ges/json.h>
#include <math.h>

/* One call of an extension. Each takes just this, and so has no parameter to ignore. */
typedef struct Use {
    GesCall *call;
    const GesValue *arguments;
    size_t count;
    const GesAllocator *allocator;
} Use;

static bool all_numeric(const Use *use)
{
    for (size_t i = 0; i < use->count; i++) {
        if (!ges_is_numeric(use->arguments[i]))
            return false;
    }
    return use->count > 0;
}

static double number(const Use *use, size_t index)
{
    return ges_as_float(use->arguments[index]);
}

static double wrapped(double degrees)
{
    double rest = fmod(degrees, 360);
    return rest < 0 ? rest + 360 : rest;
}

static void math_floor(const Use *use)
{
    if (all_numeric(use))
        ges_call_return(use->call, ges_float(floor(number(use, 0)), ges_unit(use->arguments[0])));
}

static void math_max(const Use *use)
{
    if (!all_numeric(use))
        return;
    double greatest = -INFINITY;
    for (size_t i = 0; i < use->count; i++)
        greatest = fmax(greatest, number(use, i));
    ges_call_return(use->call, ges_float(greatest, GES_UNIT_NONE));
}

static void shortest_turn(const Use *use)
{
    double turn = wrapped(number(use, 1) - number(use, 0) + 540) - 180;
    if (all_numeric(use))
        ges_call_return(use->call, ges_float(turn, GES_UNIT_DEGREE));
}

static void is_north(const Use *use)
{
    double angle = wrapped(number(use, 0));
    if (all_numeric(use))
        ges_call_return(use->call, ges_boolean(angle <= 45 || angle >= 315));
}

static void vector_sum(const Use *use)
{
    GesValue vector = use->arguments[0];
    if (ges_kind(vector) != GES_VECTOR)
        return;
    double sum = 0;
    for (size_t i = 0; i < 3; i++)
        sum += ges_as_float(ges_item(vector, i));
    ges_call_return(use->call, ges_float(sum, ges_unit(vector)));
}

static void fail_with_report(void *user, const GesDiagnostic *diagnostic)
{
    ges_call_fail(user, diagnostic);
}

static void to_json(const Use *use)
{
    GesBuffer json = {.allocator = use->allocator};
    GesOutput output = ges_buffer_output(&json);
    GesStatus status = ges_json_write_value(use->allocator, GES_JSON_WIRE, use->arguments[0],
                                            &(GesReporter){fail_with_report, use->call}, &output);
    if (status == GES_OK)
        ges_catalog_give(use->call, ges_new_text(use->allocator, json.bytes, json.size));
    else if (status != GES_FAILED || json.failed)
        ges_catalog_fail_unexpectedly(use->call);
    ges_buffer_drop(&json);
}

static void from_json(const Use *use)
{
    if (ges_kind(use->arguments[0]) != GES_TEXT)
        return;
    size_t size = 0;
    const char *json = ges_text(&use->arguments[0], &size);
    GesValue value;
    GesStatus status = ges_json_read_value(use->allocator, GES_JSON_WIRE, json, size,
                                           &(GesReporter){fail_with_report, use->call}, &value);
    if (status == GES_OK)
        ges_catalog_give(use->call, value);
    else if (status != GES_FAILED)
        ges_catalog_fail_unexpectedly(use->call);
}

static void echo(const Use *use)
{
    ges_call_return(use->call, use->arguments[0]);
}

static void notify(const Use *use)
{
    GesValue signature = ges_new_signature(use->allocator, "Effect(value)");
    GesValue message = ges_new_message(use->allocator, signature, use->arguments, 1, ges_nothing());
    ges_call_emit(use->call, message);
    ges_call_return(use->call, ges_value_error(message) ? message : use->arguments[0]);
    ges_release(message);
    ges_release(signature);
}

static void truth(const Use *use)
{
    ges_call_return(use->call, ges_boolean(true));
}

static void fail(const Use *use)
{
    ges_catalog_fail_unexpectedly(use->call);
}

static void declared_fault(const Use *use)
{
    ges_call_fail(use->call, &(GesDiagnostic){.code = "test.declaredFault",
                                              .message = "the case asked for this fault"});
}

static void leave_scope_open(const Use *use)
{
    const int64_t seed = 7;
    ges_call_random_push(use->call, &seed);
    ges_call_random_integer(use->call, 1, 100);
}

static void fail_in_scope(const Use *use)
{
    leave_scope_open(use);
    fail(use);
}

static void declared_fault_in_scope(const Use *use)
{
    leave_scope_open(use);
    declared_fault(use);
}

static const struct {
    const char *signature;
    void (*run)(const Use *use);
} extensions[GES_CATALOG_EXTENSIONS] = {
    {"math.floor(_)", math_floor},
    {"math.max(...)", math_max},
    {"nav.shortestTurn(from,to)", shortest_turn},
    {"nav.isNorth(_)", is_north},
    {"test.vectorSum(_)", vector_sum},
    {"test.toJson(_)", to_json},
    {"test.fromJson(_)", from_json},
    {"test.echo(_)", echo},
    {"test.notify(_)", notify},
    {"test.truth()", truth},
    {"test.fail()", fail},
    {"test.declaredFault()", declared_fault},
    {"test.failWithRandomScope()", fail_in_scope},
    {"test.declaredFaultWithRandomScope()", declared_fault_in_scope}};

static void call_extension(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    const struct GesCatalogExtension *extension = user;
    extensions[extension->index].run(&(Use){call, arguments, count, extension->allocator});
}

GesStatus ges_catalog_define_extensions(GesCatalog *catalog, GesHost *host)
{
    GesStatus status = GES_OK;
    for (size_t i = 0; status == GES_OK && i < GES_COUNT_OF(extensions); i++) {
        catalog->extensions[i] = (struct GesCatalogExtension){i, &catalog->allocator};
        status = ges_host_define_extension(host, extensions[i].signature, call_extension,
                                           &catalog->extensions[i]);
    }
    return status;
}
