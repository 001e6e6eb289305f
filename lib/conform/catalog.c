/* The external types Aim, ReadProbe, CallbackProbe and SpatialProbe. */
#include "conform/catalog.h"

#include "conform/reading.h"
#include "support/memory.h"

#include <string.h>

enum { MAX_PARAMETERS = 4 };

/* An object of any of the types: its constructor's arguments, which are its first fields. */
typedef struct Probe {
    GesAllocator allocator;
    GesValue arguments[MAX_PARAMETERS];
    int64_t reads;
} Probe;

void ges_catalog_fail_unexpectedly(GesCall *call)
{
    ges_call_fail(call, &(GesDiagnostic){.message = "the case asked for an unexpected failure"});
}

void ges_catalog_give(GesCall *call, GesValue value)
{
    ges_call_return(call, value);
    ges_release(value);
}

static void release_probe(void *object)
{
    Probe *probe = object;
    GesAllocator allocator = probe->allocator;
    for (size_t i = 0; i < MAX_PARAMETERS; i++)
        ges_release(probe->arguments[i]);
    ges_deallocate(&allocator, probe, sizeof *probe);
}

static void construct_probe(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    const struct GesCatalogEntry *entry = user;
    const GesAllocator *allocator = &entry->catalog->allocator;
    Probe *probe = ges_allocate(allocator, sizeof *probe);
    if (!probe) {
        ges_catalog_fail_unexpectedly(call);
        return;
    }
    *probe = (Probe){.allocator = *allocator};
    for (size_t i = 0; i < count; i++)
        probe->arguments[i] = ges_keep(allocator, arguments[i]);
    ges_catalog_give(call, ges_new_external(allocator, &entry->type, probe));
}

/* ---- Aim ---- */

static const GesField aim_fields[] = {{"bearing", {GES_FLOAT, GES_UNIT_DEGREE, NULL}},
                                      {"range", {GES_FLOAT, GES_UNIT_METER, NULL}},
                                      {"steps", {GES_FLOAT, GES_UNIT_METER, NULL}},
                                      {"direction", {GES_VECTOR, GES_UNIT_METER, NULL}},
                                      {"checksum", {.kind = GES_FLOAT}}};

static void get_aim(GesCall *call, void *object, size_t field)
{
    const GesValue *arguments = ((const Probe *)object)->arguments;
    if (field < MAX_PARAMETERS) {
        ges_call_return(call, arguments[field]);
        return;
    }
    double sum =
        ges_as_float(arguments[0]) + ges_as_float(arguments[1]) + ges_as_float(arguments[2]);
    int64_t whole = ges_as_integer(ges_float(sum, GES_UNIT_NONE));
    ges_call_return(call, ges_float((double)whole, GES_UNIT_NONE));
}

/* ---- ReadProbe ---- */

static const GesField read_fields[] = {{"failOther", {.kind = GES_BOOLEAN}},
                                       {"count", {.kind = GES_FLOAT}},
                                       {"other", {.kind = GES_FLOAT}}};

static void get_read_probe(GesCall *call, void *object, size_t field)
{
    Probe *probe = object;
    if (field == 0)
        ges_call_return(call, probe->arguments[0]);
    else if (field == 1)
        ges_call_return(call, ges_integer(++probe->reads, GES_UNIT_NONE));
    else if (ges_as_boolean(probe->arguments[0]))
        ges_catalog_fail_unexpectedly(call);
    else
        ges_call_return(call, ges_integer(0, GES_UNIT_NONE));
}

/* ---- CallbackProbe ---- */

enum { CONSTRUCTOR_UNEXPECTED, CONSTRUCTOR_DECLARED, FIELD_UNEXPECTED, FIELD_DECLARED };
enum { CONTEXT_NONE, CONTEXT_PROGRAM, CONTEXT_HANDLER, CONTEXT_BOTH };

static const GesField callback_fields[] = {{"failure", {.kind = GES_TEXT}},
                                           {"context", {.kind = GES_TEXT}},
                                           {"value", {.kind = GES_FLOAT}}};

static int failure_of(const GesValue *arguments)
{
    static const char *const names[] = {"constructorUnexpected", "constructorDeclared",
                                        "fieldUnexpected", "fieldDeclared", NULL};
    return ges_word_index(names, ges_text(&arguments[0], NULL));
}

static int context_of(const GesValue *arguments)
{
    static const char *const names[] = {"none", "program", "handler", "both", NULL};
    return ges_word_index(names, ges_text(&arguments[1], NULL));
}

static void fail_as_told(GesCall *call, const GesValue *arguments, const char *symbol)
{
    int failure = failure_of(arguments);
    int context = context_of(arguments);
    if (failure == CONSTRUCTOR_UNEXPECTED || failure == FIELD_UNEXPECTED) {
        ges_catalog_fail_unexpectedly(call);
        return;
    }
    GesDiagnostic fault = {
        .code = "test.callbackFault", .message = "the case asked for this fault", .symbol = symbol};
    if (context == CONTEXT_PROGRAM || context == CONTEXT_BOTH)
        fault.program_name = "reported.program";
    if (context == CONTEXT_HANDLER || context == CONTEXT_BOTH)
        fault.handler_name = "Reported()";
    ges_call_fail(call, &fault);
}

static void construct_callback_probe(GesCall *call, const GesValue *arguments, size_t count,
                                     void *user)
{
    if (failure_of(arguments) < 0 || context_of(arguments) < 0)
        return;
    if (failure_of(arguments) < FIELD_UNEXPECTED)
        fail_as_told(call, arguments, "CallbackProbe");
    else
        construct_probe(call, arguments, count, user);
}

static void get_callback_probe(GesCall *call, void *object, size_t field)
{
    const Probe *probe = object;
    if (field < 2)
        ges_call_return(call, probe->arguments[field]);
    else
        fail_as_told(call, probe->arguments, "CallbackProbe.value");
}

/* ---- SpatialProbe ---- */

static const GesField spatial_fields[] = {{"vector", {.kind = GES_VECTOR}},
                                          {"point", {.kind = GES_POINT}},
                                          {"storedVector", {.kind = GES_VECTOR}},
                                          {"storedPoint", {.kind = GES_POINT}}};

static void get_spatial_probe(GesCall *call, void *object, size_t field)
{
    const Probe *probe = object;
    if (field < 2)
        ges_call_return(call, probe->arguments[field]);
    else if (field == 2)
        ges_catalog_give(call, ges_new_vector(&probe->allocator, 1, 2, 3, GES_UNIT_METER));
    else
        ges_catalog_give(call, ges_new_point(&probe->allocator, 4, 5, 6, GES_UNIT_SECOND));
}

/* ---- The catalog ---- */

static const struct {
    const char *name;
    const GesField *fields;
    size_t field_count, parameter_count;
    GesFunction *construct;
    void (*get)(GesCall *call, void *object, size_t field);
} definitions[GES_CATALOG_TYPES] = {
    {"Aim", aim_fields, GES_COUNT_OF(aim_fields), 4, construct_probe, get_aim},
    {"ReadProbe", read_fields, GES_COUNT_OF(read_fields), 1, construct_probe, get_read_probe},
    {"CallbackProbe", callback_fields, GES_COUNT_OF(callback_fields), 2, construct_callback_probe,
     get_callback_probe},
    {"SpatialProbe", spatial_fields, GES_COUNT_OF(spatial_fields), 2, construct_probe,
     get_spatial_probe}};

void ges_catalog_init(GesCatalog *catalog, const GesAllocator *allocator)
{
    catalog->allocator = ges_allocator_or_default(allocator);
    for (size_t i = 0; i < GES_CATALOG_TYPES; i++) {
        struct GesCatalogEntry *entry = &catalog->entries[i];
        entry->catalog = catalog;
        entry->constructor = (GesConstructor){definitions[i].fields, definitions[i].parameter_count,
                                              definitions[i].construct, entry};
        entry->type = (GesExternalType){.name = definitions[i].name,
                                        .fields = definitions[i].fields,
                                        .field_count = definitions[i].field_count,
                                        .constructors = &entry->constructor,
                                        .constructor_count = 1,
                                        .get = definitions[i].get,
                                        .release = release_probe};
        /* The same type with a constructor that no script was compiled against. */
        entry->mismatched_constructor =
            (GesConstructor){.construct = construct_probe, .user = entry};
        entry->mismatched_type = entry->type;
        entry->mismatched_type.constructors = &entry->mismatched_constructor;
        catalog->declared[i] = &entry->type;
    }
}

GesStatus ges_catalog_define_types(const GesCatalog *catalog, GesHost *host, GesRegistryMode mode)
{
    GesStatus status = GES_OK;
    for (size_t i = 0; mode != GES_REGISTRY_ABSENT && status == GES_OK && i < GES_CATALOG_TYPES;
         i++) {
        const struct GesCatalogEntry *entry = &catalog->entries[i];
        status = ges_host_define_type(host, mode == GES_REGISTRY_MISMATCH ? &entry->mismatched_type
                                                                          : &entry->type);
    }
    return status;
}
