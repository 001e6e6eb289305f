/* A plugin for the tests: an extension, an external type and a native handler. */
#include <ges/plugin.h>

static void twice(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count, (void)user;
    if (ges_is_numeric(arguments[0]))
        ges_call_return(call, ges_float(2 * ges_as_float(arguments[0]), GES_UNIT_NONE));
    else
        ges_call_fail(call, &(GesDiagnostic){.code = "test.notNumber", .message = "no number"});
}

static void get_sides(GesCall *call, void *object, size_t field)
{
    (void)object, (void)field;
    ges_call_return(call, ges_integer(6, GES_UNIT_NONE));
}

static GesFunction make_die;
static const GesField fields[] = {{"sides", {.kind = GES_INTEGER}}};
static const GesConstructor constructor = {.construct = make_die};
static const GesExternalType die = {"Die", fields, 1, &constructor, 1, .get = get_sides};

static void make_die(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)arguments, (void)count, (void)user;
    GesValue made = ges_new_external(NULL, &die, NULL);
    ges_call_return(call, made);
    ges_release(made);
}

static void forward(GesCall *call, GesValue message, void *user)
{
    (void)user;
    ges_call_emit(call, ges_item(message, 0));
}

GesStatus ges_plugin_install(GesHost *host)
{
    GesStatus status = ges_host_define_extension(host, "math.twice(_)", twice, NULL);
    if (status == GES_OK)
        status = ges_host_define_type(host, &die);
    if (status == GES_OK)
        status = ges_host_subscribe(host, &(GesSubscription){"Forward", .handle = forward}, NULL);
    return status;
}
