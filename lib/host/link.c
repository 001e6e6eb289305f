/* Resolving a program's extensions and external constructors against a host. */
#include <stdlib.h>

#include "host/host.h"
#include "program/model.h"
#include "support/buffer.h"
#include "support/names.h"
#include "value/text.h"

/* Past this many comparisons in one load, a missing extension gets no suggestion. */
enum { MOST_COMPARISONS = 100000 };

typedef struct Linker {
    GesHost *host;
    GesCode *code;
    const GesProgramData *data;
    const GesReporter *reporter;
    /* The reachable instructions that use each binding, as chains of addresses plus one. */
    uint32_t *first_use, *next_use;
    GesStatus status;
    size_t comparisons;
} Linker;

static bool same_place(const GesLocation *left, const GesLocation *right)
{
    return left->source_id == right->source_id && left->line == right->line &&
           left->column == right->column && left->end_line == right->end_line &&
           left->end_column == right->end_column;
}

static int order_places(const void *first, const void *second)
{
    const GesLocation *a = first;
    const GesLocation *b = second;
    const uint32_t left[] = {a->source_id, a->line, a->column, a->end_line, a->end_column};
    const uint32_t right[] = {b->source_id, b->line, b->column, b->end_line, b->end_column};
    size_t at = 0;
    while (at < 4 && left[at] == right[at])
        at++;
    return (left[at] > right[at]) - (left[at] < right[at]);
}

/* Once for each place that calls the import, in source order, or once with no place. */
static void report_at_uses(Linker *linker, uint32_t binding, GesDiagnostic diagnostic)
{
    size_t count = 0;
    for (uint32_t use = linker->first_use[binding]; use; use = linker->next_use[use - 1])
        count++;
    GesLocation *places = GES_ARENA_NEW(&linker->code->arena, GesLocation, count + 1);
    if (!places || !linker->reporter || !linker->reporter->report)
        return;
    count = 0;
    for (uint32_t use = linker->first_use[binding]; use; use = linker->next_use[use - 1]) {
        places[count] = ges_program_locate(linker->code->program, use - 1);
        count += places[count].line > 0;
    }
    qsort(places, count, sizeof *places, order_places);
    for (size_t i = 0; i == 0 || i < count; i++) {
        diagnostic.location = places[i];
        if (i == 0 || !same_place(&places[i - 1], &places[i]))
            linker->reporter->report(linker->reporter->user, &diagnostic);
    }
}

static void refuse(Linker *linker, uint32_t binding, const char *code, const char *problem,
                   const char *id, const char *near)
{
    GesBuffer message = {.allocator = ges_allocator_of(linker->host)};
    ges_buffer_printf(&message, "%s :%s", problem, id);
    if (near)
        ges_buffer_printf(&message, "; did you mean :%s?", near);
    linker->code->arena.failed |= message.failed;
    if (!message.failed)
        report_at_uses(linker, binding,
                       (GesDiagnostic){.phase = GES_PHASE_LINK,
                                       .code = code,
                                       .message = message.bytes,
                                       .symbol = id,
                                       .program_name = ges_program_name(linker->code->program)});
    ges_buffer_drop(&message);
    linker->status = GES_FAILED;
}

static bool all_unlabelled(const Linker *linker, const GesBinding *binding)
{
    const GesIndexList labels = ges_binding_list(linker->data, binding->labels);
    for (uint32_t i = 0; i < labels.count; i++)
        if (!ges_string_is(linker->data->strings[labels.items[i]], "_"))
            return false;
    return true;
}

static const char *nearest_extension(Linker *linker, GesString name)
{
    const char *near = NULL;
    size_t nearest = SIZE_MAX;
    for (size_t i = 0;
         i < linker->host->extension_count && linker->comparisons++ < MOST_COMPARISONS; i++) {
        const char *known = ges_host_extension_at(linker->host, i);
        const size_t distance =
            ges_name_distance(name.bytes, name.size, known, strcspn(known, "("));
        near = distance < nearest ? known : near;
        nearest = distance < nearest ? distance : nearest;
    }
    return near;
}

/* An exact signature is preferred to one that takes any number of arguments. */
static void link_extension(Linker *linker, uint32_t index, const char *id)
{
    const GesBinding *binding = &linker->data->bindings[index];
    const GesString name = linker->data->strings[binding->name];
    const GesExtension *found = NULL;
    for (size_t i = 0; i < linker->host->extension_count; i++) {
        const char *known = ges_host_extension_at(linker->host, i);
        const bool variadic =
            strncmp(known, name.bytes, name.size) == 0 && strcmp(known + name.size, "(...)") == 0;
        if (strcmp(known, id) == 0 || (!found && variadic && all_unlabelled(linker, binding)))
            found = &linker->host->extensions[i];
    }
    if (found)
        linker->code->imports[index] =
            (GesImport){.function = found->function, .user = found->user, .symbol = name.bytes};
    else
        refuse(linker, index, "link.missingExtension", "unknown extension", id,
               nearest_extension(linker, name));
}

/* For each parameter, the position of the label that names it; or NULL if they are not the same
 * names. */
static const uint32_t *match_parameters(Linker *linker, const GesConstructor *constructor,
                                        GesIndexList labels)
{
    uint32_t *arguments = constructor->parameter_count == labels.count && constructor->construct
                              ? GES_ARENA_NEW(&linker->code->arena, uint32_t, labels.count)
                              : NULL;
    for (uint32_t i = 0; arguments && i < labels.count; i++)
        while (!ges_string_is(linker->data->strings[labels.items[arguments[i]]],
                              constructor->parameters[i].name))
            if (++arguments[i] == labels.count)
                return NULL;
    return arguments;
}

static void link_constructor(Linker *linker, uint32_t index, const char *id)
{
    const GesBinding *binding = &linker->data->bindings[index];
    const GesExternalType *type = NULL;
    for (size_t i = 0; i < linker->host->type_count; i++)
        if (ges_string_is(linker->data->strings[binding->name], linker->host->types[i]->name))
            type = linker->host->types[i];
    for (size_t i = 0; type && i < type->constructor_count; i++) {
        const GesConstructor *constructor = &type->constructors[i];
        const uint32_t *arguments =
            match_parameters(linker, constructor, ges_binding_list(linker->data, binding->labels));
        if (arguments) {
            linker->code->imports[index] = (GesImport){constructor->construct,
                                                       constructor->user,
                                                       type->name,
                                                       type,
                                                       constructor,
                                                       arguments};
            return;
        }
    }
    if (type)
        refuse(linker, index, "link.mismatchedExternalTypeConstructor",
               "the host's type has no constructor", id, NULL);
    else
        refuse(linker, index, "link.missingExternalTypeConstructor", "unknown external type in", id,
               NULL);
}

GesStatus ges_link_imports(GesHost *host, GesCode *code, const GesLayout *layout, GesArena *scratch,
                           const GesReporter *reporter)
{
    GesContext *context = ges_context_of(host);
    const GesProgramData *data = &code->program->data;
    Linker linker = {host,
                     code,
                     data,
                     reporter,
                     GES_ARENA_NEW(scratch, uint32_t, data->binding_count),
                     GES_ARENA_NEW(scratch, uint32_t, data->code_count),
                     GES_OK,
                     0};
    code->imports = GES_ARENA_NEW(&code->arena, GesImport, data->binding_count);
    if (scratch->failed || !code->imports)
        return GES_NO_MEMORY;
    for (uint32_t address = 0; address < data->code_count; address++) {
        const uint16_t binding = layout->states[address].binding;
        if (layout->states[address].reachable && binding != GES_NO_INDEX) {
            linker.next_use[address] = linker.first_use[binding];
            linker.first_use[binding] = address + 1;
        }
    }
    for (uint32_t i = 0; i < data->binding_count && !context->stop; i++) {
        const GesBinding *binding = &data->bindings[i];
        if (binding->kind != GES_BINDING_EXTENSION_CALL &&
            binding->kind != GES_BINDING_EXTERNAL_TYPE)
            continue;
        const GesValue signature = ges_binding_signature(context, data, binding);
        const GesValue id = ges_signature_id(signature);
        if (!context->stop)
            (binding->kind == GES_BINDING_EXTENSION_CALL ? link_extension : link_constructor)(
                &linker, i, ges_text(&id, NULL));
        ges_drop(context, signature);
    }
    return code->arena.failed || context->stop ? GES_NO_MEMORY : linker.status;
}
