/* A program's constants as values, each made once. */
#include "analysis/unit.h"
#include "program/model.h"
#include "value/map.h"
#include "value/message.h"

uint32_t ges_constant(GesAnalysis *analysis, GesValue value)
{
    const int64_t position = ges_set_add(analysis->context, &analysis->constants, value);
    ges_drop(analysis->context, value);
    return GES_CONSTANT | (uint32_t)(position < 0 ? 0 : position);
}

GesValue ges_constant_value(const GesAnalysis *analysis, uint32_t operand)
{
    return ges_list_of(analysis->constants.members)->items[operand & GES_NO_SLOT];
}

static GesValue string_value(GesContext *context, const GesProgramData *data, uint16_t string,
                             GesKind kind)
{
    return ges_rekind(
        ges_make_text(context, data->strings[string].bytes, data->strings[string].size), kind);
}

GesValue ges_list_of_strings(GesContext *context, const GesProgramData *data, uint16_t list,
                             GesKind kind)
{
    const GesIndexList strings = ges_binding_list(data, list);
    const GesValue values = ges_spend(context, strings.count)
                                ? ges_make_list(context, strings.count)
                                : GES_NOTHING_VALUE;
    for (uint32_t i = 0; i < strings.count && !context->stop; i++)
        ges_list_put(values, string_value(context, data, strings.items[i], kind));
    return values;
}

GesValue ges_binding_signature(GesContext *context, const GesProgramData *data,
                               const GesBinding *binding)
{
    const GesValue name = string_value(context, data, binding->name, GES_TEXT);
    GesValue made = ges_list_of_strings(context, data, binding->labels, GES_TEXT);
    if (!ges_is_nothing(made))
        ges_store(
            context, &made,
            ges_make_signature(context, name, ges_list_of(made)->items, ges_list_of(made)->length));
    ges_drop(context, name);
    return made;
}

uint32_t ges_string_constant(GesAnalysis *analysis, uint16_t string, GesKind kind)
{
    uint32_t *cached = &(kind == GES_TAG ? analysis->tags : analysis->texts)[string];
    if (!*cached)
        *cached =
            ges_constant(analysis, string_value(analysis->context, analysis->data, string, kind));
    return *cached;
}

uint32_t ges_shape_constant(GesAnalysis *analysis, uint16_t list)
{
    GesContext *context = analysis->context;
    if (!analysis->shapes[list]) {
        const GesValue keys = ges_list_of_strings(context, analysis->data, list, GES_TEXT);
        analysis->shapes[list] =
            ges_constant(analysis, context->stop ? GES_NOTHING_VALUE
                                                 : ges_make_shape(context, ges_list_of(keys)->items,
                                                                  ges_list_of(keys)->length));
        ges_drop(context, keys);
    }
    return analysis->shapes[list];
}

uint32_t ges_signature_constant(GesAnalysis *analysis, uint16_t list)
{
    GesContext *context = analysis->context;
    if (!analysis->signatures[list]) {
        const GesValue names = ges_list_of_strings(context, analysis->data, list, GES_TEXT);
        const GesList *row = ges_list_of(names);
        analysis->signatures[list] = ges_constant(
            analysis, context->stop ? GES_NOTHING_VALUE
                                    : ges_make_signature(context, row->items[0], row->items + 1,
                                                         row->length - 1));
        ges_drop(context, names);
    }
    return analysis->signatures[list];
}

uint32_t ges_outbound_constant(GesAnalysis *analysis, uint16_t binding)
{
    if (!analysis->outbound[binding])
        analysis->outbound[binding] =
            ges_constant(analysis, ges_binding_signature(analysis->context, analysis->data,
                                                         &analysis->data->bindings[binding]));
    return analysis->outbound[binding];
}

uint32_t ges_records_constant(GesAnalysis *analysis)
{
    if (analysis->records)
        return analysis->records;
    GesContext *context = analysis->context;
    const GesProgramData *data = analysis->data;
    GesValue records = ges_make_map(context, 0);
    for (uint32_t i = 0; i < data->binding_count && !ges_analysis_failed(analysis); i++) {
        const GesBinding *binding = &data->bindings[i];
        if (binding->kind != GES_BINDING_RECORD)
            continue;
        const uint32_t unit =
            ges_callee_unit(analysis, analysis->layout->states[binding->entry].routine);
        const GesValue name = string_value(context, data, binding->name, GES_TEXT);
        const GesValue labels = ges_list_of_strings(context, data, binding->labels, GES_TEXT);
        ges_map_set(context, &records, name, ges_op_add(context, ges_make_integer(unit), labels));
        ges_drop(context, name);
        ges_drop(context, labels);
    }
    return analysis->records = ges_constant(analysis, records);
}
