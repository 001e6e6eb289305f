/* Calls out to the embedder, and the values that stand for its objects. */
#include "value/external.h"

#include <ges/native/spatial.h>

#include "support/names.h"
#include "value/chance.h"
#include "value/context.h"
#include "value/lifetime.h"
#include "value/map.h"
#include "value/text.h"

void ges_call_fail(GesCall *call, const GesDiagnostic *fault)
{
    static const char reserved[] = "runtime.";
    const GesDiagnostic given = fault ? *fault : (GesDiagnostic){0};
    const bool declared = given.code && given.code[strspn(given.code, " \t")] &&
                          strncmp(given.code, reserved, sizeof reserved - 1) != 0;
    ges_stop_with_fault(
        call->context,
        &(GesDiagnostic){.phase = GES_PHASE_RUNTIME,
                         .code = declared ? given.code : call->unexpected,
                         .message = given.message ? given.message : "a native callback failed",
                         .symbol = given.symbol || declared ? given.symbol : call->symbol,
                         .program_name = given.program_name,
                         .handler_name = given.handler_name});
}

void ges_call_return(GesCall *call, GesValue value)
{
    if (ges_kind_of(value) == GES_ERROR)
        ges_call_fail(call, &(GesDiagnostic){.message = ges_value_error(value)});
    else
        ges_store(call->context, &call->result, ges_import(call->context, value));
}

GesHost *ges_call_host(const GesCall *call)
{
    return call->context->host;
}

int64_t ges_call_random_integer(GesCall *call, int64_t first, int64_t second)
{
    return ges_draw_integer(call->context, first, second);
}

double ges_call_random_float(GesCall *call, double first, double second)
{
    return ges_draw_float(call->context, first, second);
}

bool ges_call_random_push(GesCall *call, const int64_t *seed)
{
    return ges_scope_push(call->context, seed);
}

bool ges_call_random_pop(GesCall *call)
{
    return ges_scope_pop(call->context);
}

/* A declared unit replaces whatever unit the value had, and no declared unit leaves it alone. */
static GesValue converted(GesContext *context, const GesDeclaredType *type, GesValue value)
{
    GesValue result = GES_NOTHING_VALUE;
    switch (type->kind) {
    case GES_BOOLEAN: return ges_op_cast_boolean(context, value);
    case GES_PERCENTAGE: return ges_op_cast_percentage(context, value);
    case GES_TEXT:
        return ges_is_textual(value) ? ges_retain(ges_rekind(value, GES_TEXT))
                                     : ges_op_cast_text(context, value);
    case GES_TAG: return ges_op_cast_tag(context, value);
    case GES_DICE: return ges_op_cast_dice(context, value);
    case GES_LIST: return ges_op_cast_list(context, value);
    case GES_MAP: return ges_op_cast_map(context, value);
    case GES_INTEGER: result = ges_op_cast_integer(context, value); break;
    case GES_FLOAT: result = ges_op_cast_number(context, value); break;
    case GES_VECTOR: result = ges_op_cast_vector(context, value); break;
    case GES_POINT: result = ges_op_cast_point(context, value); break;
    case GES_RECORD:
    case GES_EXTERNAL:
        return !type->type_name ||
                       ((ges_kind_of(value) == GES_RECORD || ges_kind_of(value) == GES_EXTERNAL) &&
                        ges_text_is(ges_name(value), type->type_name))
                   ? ges_retain(value)
                   : result;
    default: return ges_kind_of(value) == type->kind ? ges_retain(value) : result;
    }
    if (type->unit && !ges_is_nothing(result))
        result.tag = ges_tag_with_unit((uint8_t)result.tag, type->unit);
    return result;
}

GesValue ges_conform_to(GesContext *context, const GesDeclaredType *type, GesValue value)
{
    if (type->kind == GES_NOTHING || ges_is_nothing(value))
        return value;
    const GesValue result = converted(context, type, value);
    ges_drop(context, value);
    return result;
}

static GesValue read_field(GesContext *context, const GesExternal *external, size_t field)
{
    const GesExternalType *type = external->type;
    if (context->stop || !type->get)
        return GES_NOTHING_VALUE;
    GesCall call = {.context = context, .unexpected = "runtime.externalFieldAccessFailed"};
    const size_t outer = ges_scopes_enter(context);
    GesValue symbol = ges_retain(external->type_name);
    ges_text_append(context, &symbol, ".", 1);
    ges_text_append(context, &symbol, type->fields[field].name, strlen(type->fields[field].name));
    call.symbol = ges_bytes_of(&symbol).bytes;
    type->get(&call, external->instance, field);
    ges_drop(context, symbol);
    ges_scopes_leave(context, outer);
    return ges_conform_to(context, &type->fields[field].type, call.result);
}

GesValue ges_external_member(GesContext *context, GesValue external, GesValue name)
{
    const GesExternalType *type = ges_external_type(external);
    for (size_t i = 0; i < type->field_count; i++)
        if (ges_text_is(name, type->fields[i].name))
            return read_field(context, ges_pointer_of(external), i);
    return GES_NOTHING_VALUE;
}

GesValue ges_external_snapshot(GesContext *context, GesValue external)
{
    const GesExternalType *type = ges_external_type(external);
    GesValue map = ges_spend(context, 32 * type->field_count)
                       ? ges_make_map(context, type->field_count)
                       : GES_NOTHING_VALUE;
    for (size_t i = 0; i < type->field_count && !context->stop; i++) {
        const GesValue name =
            ges_make_text(context, type->fields[i].name, strlen(type->fields[i].name));
        ges_map_set(context, &map, name, read_field(context, ges_pointer_of(external), i));
        ges_drop(context, name);
    }
    if (!context->stop)
        ges_map_sort(ges_map_of(map));
    const GesValue record =
        context->stop ? GES_NOTHING_VALUE : ges_map_retyped(context, map, ges_name(external));
    ges_drop(context, map);
    return record;
}

GesValue ges_new_snapshot(const GesAllocator *allocator, GesValue external,
                          const GesReporter *reporter)
{
    if (ges_kind_of(external) != GES_EXTERNAL)
        return ges_make_error("invalidValue");
    GesContext context;
    ges_context_init_shared(&context, allocator);
    const GesValue record = ges_external_snapshot(&context, external);
    if (context.stop == GES_STOPPED_BY_FAULT && reporter && reporter->report)
        reporter->report(reporter->user, &context.fault.diagnostic);
    return ges_context_finish(&context, record);
}

GesValue ges_new_external(const GesAllocator *allocator, const GesExternalType *type, void *object)
{
    GesContext context;
    ges_context_init_shared(&context, allocator);
    GesExternal *external = ges_allocate_object(&context, sizeof *external, GES_LAYOUT_EXTERNAL);
    if (external)
        *external = (GesExternal){external->object, type, object,
                                  ges_make_text(&context, type->name, strlen(type->name))};
    else if (type->release)
        type->release(object);
    return ges_context_finish(&context, ges_wrap(GES_EXTERNAL, external));
}

const GesExternalType *ges_external_type(GesValue value)
{
    return ges_kind_of(value) == GES_EXTERNAL ? ((const GesExternal *)ges_pointer_of(value))->type
                                              : NULL;
}

void *ges_external_object(GesValue value)
{
    return ges_kind_of(value) == GES_EXTERNAL
               ? ((const GesExternal *)ges_pointer_of(value))->instance
               : NULL;
}

static bool names_field(const GesField *fields, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(fields[i].name, name) == 0)
            return true;
    return false;
}

static const char *fields_error(const GesField *fields, size_t count, const char *duplicate)
{
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].name || !ges_is_lower_name(fields[i].name, strlen(fields[i].name)))
            return "invalidName";
        if (names_field(fields, i, fields[i].name))
            return duplicate;
    }
    return NULL;
}

static bool same_parameters(const GesConstructor *left, const GesConstructor *right)
{
    size_t alike = 0;
    while (alike < left->parameter_count && alike < right->parameter_count &&
           strcmp(left->parameters[alike].name, right->parameters[alike].name) == 0)
        alike++;
    return alike == left->parameter_count && alike == right->parameter_count;
}

static const char *type_error(const GesExternalType *type)
{
    if (!type || !type->name || !ges_is_upper_name(type->name, strlen(type->name)))
        return "invalidName";
    const char *error = fields_error(type->fields, type->field_count, "duplicateField");
    for (size_t i = 0; i < type->constructor_count && !error; i++) {
        const GesConstructor *constructor = &type->constructors[i];
        error = fields_error(constructor->parameters, constructor->parameter_count,
                             "duplicateParameter");
        for (size_t p = 0; p < constructor->parameter_count && !error; p++)
            if (!names_field(type->fields, type->field_count, constructor->parameters[p].name))
                error = "unknownParameter";
        for (size_t earlier = 0; earlier < i && !error; earlier++)
            if (same_parameters(&type->constructors[earlier], constructor))
                error = "duplicateConstructor";
    }
    return error;
}

const char *ges_external_types_error(const GesExternalType *const *types, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *error = type_error(types[i]);
        if (error)
            return error;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(types[earlier]->name, types[i]->name) == 0)
                return "duplicateTypeName";
    }
    return NULL;
}
