/* The public constructors. Each runs the VM's own code in a context that makes shared values. */
#include <ges/native/spatial.h>

#include "support/names.h"
#include "value/context.h"
#include "value/lifetime.h"
#include "value/literal.h"
#include "value/map.h"
#include "value/message.h"
#include "value/number.h"
#include "value/range.h"
#include "value/text.h"

#define INVALID ges_make_error("invalidValue")

static bool is_unit(GesUnit unit)
{
    return (unsigned)unit <= GES_UNIT_SECOND;
}

/* The first error value among `values`, or nothing. */
static GesValue first_error(const GesValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ges_kind_of(values[i]) == GES_ERROR)
            return values[i];
    return GES_NOTHING_VALUE;
}

/* The embedder's own values are bounded only by its allocator. */
static GesContext *begin(GesContext *context, const GesAllocator *allocator)
{
    ges_context_init_shared(context, allocator);
    context->limits[GES_MAX_MEMORY_BYTES] = INT64_MAX;
    return context;
}

GesValue ges_nothing(void)
{
    return GES_NOTHING_VALUE;
}

GesValue ges_boolean(bool truth)
{
    return ges_make_boolean(truth);
}

GesValue ges_integer(int64_t number, GesUnit unit)
{
    return is_unit(unit) ? ges_make_quantity(number, unit) : INVALID;
}

GesValue ges_float(double number, GesUnit unit)
{
    return is_unit(unit) ? ges_make_number(number, unit) : INVALID;
}

GesValue ges_percentage(double ratio)
{
    return ges_make_percentage(ratio);
}

GesValue ges_series(GesSeriesKind kind, int64_t offset)
{
    return (kind == GES_SERIES_FIBONACCI || kind == GES_SERIES_FACTORIAL) && offset >= 0
               ? ges_make_series(kind, offset)
               : INVALID;
}

GesValue ges_new_text(const GesAllocator *allocator, const char *bytes, size_t size)
{
    if (ges_utf8_valid_size(bytes, size) != size)
        return ges_make_error("invalidText");
    if (size <= GES_SHORT_TEXT)
        return ges_make_short_text(bytes, size);
    GesContext context;
    return ges_context_finish(&context,
                              ges_make_long_text(begin(&context, allocator), bytes, size));
}

GesValue ges_new_tag(const GesAllocator *allocator, const char *name, size_t size)
{
    const size_t mark = size > 0 && name[0] == '#';
    if (size == 0 || !ges_is_lower_name(name + mark, size - mark))
        return INVALID;
    const GesValue text = ges_new_text(allocator, name + mark, size - mark);
    return ges_kind_of(text) == GES_ERROR ? text : ges_rekind(text, GES_TAG);
}

static GesValue new_spatial(const GesAllocator *allocator, unsigned kind, const double v[3],
                            GesUnit unit)
{
    GesContext context;
    if (!is_unit(unit))
        return INVALID;
    return ges_context_finish(
        &context, ges_make_spatial(begin(&context, allocator), kind, unit, v[0], v[1], v[2]));
}

GesValue ges_new_vector(const GesAllocator *allocator, double x, double y, double z, GesUnit unit)
{
    return new_spatial(allocator, GES_VECTOR, (const double[]){x, y, z}, unit);
}

GesValue ges_new_point(const GesAllocator *allocator, double x, double y, double z, GesUnit unit)
{
    return new_spatial(allocator, GES_POINT, (const double[]){x, y, z}, unit);
}

GesValue ges_new_range(const GesAllocator *allocator, GesValue from, GesValue to, GesValue step)
{
    const GesValue error = first_error((const GesValue[]){from, to, step}, 3);
    GesRange range;
    if (!ges_measure_range(from, to, step, &range))
        return ges_is_nothing(error) ? INVALID : error;
    GesContext context;
    return ges_context_finish(&context, ges_make_range(begin(&context, allocator), &range));
}

GesValue ges_new_dice(const GesAllocator *allocator, const int32_t *rolls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rolls[i] < 1)
            return INVALID;
    GesContext context;
    const GesValue list = ges_make_list(begin(&context, allocator), (uint64_t)count + 1);
    for (size_t i = 0; i < count && !context.stop; i++)
        ges_list_put(list, ges_make_integer(rolls[i]));
    return ges_context_finish(&context, ges_list_to_dice(&context, list));
}

GesValue ges_new_list(const GesAllocator *allocator, const GesValue *items, size_t count)
{
    const GesValue error = first_error(items, count);
    if (!ges_is_nothing(error))
        return error;
    GesContext context;
    const GesValue list = ges_make_list(begin(&context, allocator), count);
    for (size_t i = 0; i < count && !context.stop; i++)
        ges_list_put(list, ges_import(&context, items[i]));
    return ges_context_finish(&context, list);
}

GesValue ges_new_map(const GesAllocator *allocator, const GesValue *keys, const GesValue *values,
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const GesValue error = first_error((const GesValue[]){keys[i], values[i]}, 2);
        if (!ges_is_nothing(error) || !ges_is_textual(keys[i]))
            return ges_is_nothing(error) ? INVALID : error;
    }
    GesContext context;
    GesValue map = ges_make_map(begin(&context, allocator), count);
    for (size_t i = 0; i < count && !context.stop; i++) {
        const GesValue key = ges_import(&context, ges_rekind(keys[i], GES_TEXT));
        if (!context.stop)
            ges_map_set(&context, &map, key, ges_import(&context, values[i]));
        ges_drop(&context, key);
    }
    return ges_context_finish(&context, ges_map_finish(&context, map));
}

GesValue ges_new_record(const GesAllocator *allocator, const char *type_name, GesValue fields)
{
    if (!ges_is_map_or_record(fields) || !type_name ||
        !ges_is_upper_name(type_name, strlen(type_name)))
        return ges_kind_of(fields) == GES_ERROR ? fields : INVALID;
    GesContext context;
    const GesValue name = ges_make_text(begin(&context, allocator), type_name, strlen(type_name));
    const GesValue map = ges_import(&context, fields);
    const GesValue record = ges_map_retyped(&context, map, name);
    ges_drop(&context, name);
    ges_drop(&context, map);
    return ges_context_finish(&context, record);
}

GesValue ges_new_message(const GesAllocator *allocator, GesValue signature,
                         const GesValue *arguments, size_t count, GesValue tags)
{
    GesContext context;
    return ges_context_finish(&context, ges_import_message(begin(&context, allocator), signature,
                                                           arguments, count, tags));
}

GesValue ges_new_text_of(const GesAllocator *allocator, GesValue value)
{
    if (ges_kind_of(value) == GES_TEXT || ges_kind_of(value) == GES_ERROR)
        return ges_keep(allocator, value);
    GesContext context;
    ges_context_init_shared(&context, allocator);
    return ges_context_finish(&context, ges_op_cast_text(&context, value));
}

GesValue ges_new_parsed(const GesAllocator *allocator, const char *bytes, size_t size)
{
    const GesValue text = ges_new_text(allocator, bytes, size);
    if (ges_kind_of(text) == GES_ERROR)
        return text;
    GesContext context;
    GesValue plan = ges_recognize(begin(&context, allocator), text, GES_NOTHING_VALUE);
    GesValue value = ges_make_error("invalidLiteral");
    GesConstruction unused;
    if (!ges_is_nothing(plan))
        ges_plan_run(&context, plan, &value, &unused);
    ges_drop(&context, plan);
    ges_drop(&context, text);
    return ges_context_finish(&context, value);
}
