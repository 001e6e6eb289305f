/* Stands in for a game's extensions and external types, with the results that its manifest lists.
 */
#include <string.h>

#include "support/memory.h"
#include "json/manifest.h"

static void answer(GesCall *call, const GesManifest *manifest, const char *signature,
                   const GesValue *arguments, size_t count, GesValue result)
{
    if (manifest->tracer.called && !ges_value_error(result))
        manifest->tracer.called(manifest->tracer.user, signature, arguments, count, result);
    ges_call_return(call, result);
}

static void call_extension(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    GesExtensionStandIn *extension = user;
    GesValue result = ges_item(extension->results, extension->calls);
    if (extension->calls + 1 < (size_t)ges_length(extension->results))
        extension->calls++;
    answer(call, extension->manifest, extension->signature, arguments, count, result);
}

typedef struct Object {
    const GesConstructorStandIn *maker;
    GesValue arguments; /* a list */
} Object;

void ges_stand_in_construct(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    const GesConstructorStandIn *maker = user;
    const GesManifest *manifest = maker->type->manifest;
    const GesAllocator *allocator = manifest->values.allocator;
    GesValue kept = ges_new_list(allocator, arguments, count);
    Object *object = ges_value_error(kept) ? NULL : ges_allocate(allocator, sizeof *object);
    if (!object) {
        ges_release(kept);
        ges_call_fail(call,
                      &(GesDiagnostic){.message = "the stand-in could not keep its arguments"});
        return;
    }
    *object = (Object){maker, kept};
    GesValue value = ges_new_external(allocator, &maker->type->type, object);
    answer(call, manifest, maker->signature, arguments, count, value);
    ges_release(value);
}

void ges_stand_in_get(GesCall *call, void *object, size_t field)
{
    const Object *made = object;
    const GesConstructor *constructor = made->maker->constructor;
    const char *name = made->maker->type->type.fields[field].name;
    size_t i = 0;
    while (i < constructor->parameter_count && strcmp(constructor->parameters[i].name, name) != 0)
        i++;
    ges_call_return(call, i < constructor->parameter_count
                              ? ges_item(made->arguments, i)
                              : ges_lookup(made->maker->type->results, name));
}

void ges_stand_in_release(void *object)
{
    Object *made = object;
    ges_release(made->arguments);
    ges_deallocate(made->maker->type->manifest->values.allocator, made, sizeof *made);
}

static bool has_extension(const GesHost *host, size_t count, const char *signature)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(ges_host_extension_at(host, i), signature) == 0)
            return true;
    return false;
}

static bool has_type(const GesHost *host, const char *name)
{
    for (size_t i = 0; ges_host_type_at(host, i); i++)
        if (strcmp(ges_host_type_at(host, i)->name, name) == 0)
            return true;
    return false;
}

GesStatus ges_manifest_install(GesManifest *manifest, GesHost *host, const GesStandInTracer *tracer)
{
    GesStatus status = GES_OK;
    size_t real = 0;
    while (ges_host_extension_at(host, real))
        real++;
    manifest->tracer = tracer ? *tracer : (GesStandInTracer){0};
    for (size_t i = 0; i < manifest->extension_count && status == GES_OK; i++) {
        GesExtensionStandIn *extension = &manifest->extensions[i];
        extension->calls = 0;
        if (!has_extension(host, real, extension->signature))
            status =
                ges_host_define_extension(host, extension->signature, call_extension, extension);
    }
    for (size_t i = 0; i < manifest->type_count && status == GES_OK; i++)
        if (!has_type(host, manifest->types[i]->name))
            status = ges_host_define_type(host, manifest->types[i]);
    return status;
}
