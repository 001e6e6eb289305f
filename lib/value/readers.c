/* The public functions that look into a value. None allocates. */
#include <ges/native/spatial.h>

#include "value/context.h"
#include "value/equality.h"
#include "value/map.h"
#include "value/message.h"
#include "value/number.h"
#include "value/range.h"

const char *ges_value_error(GesValue value)
{
    return ges_kind_of(value) == GES_ERROR ? ges_pointer_of(value) : NULL;
}

GesKind ges_kind(GesValue value)
{
    return ges_kind_of(value) <= GES_ERROR ? (GesKind)ges_kind_of(value) : GES_NOTHING;
}

const char *ges_kind_name(GesKind kind)
{
    static const char names[][11] = {"Nothing",  "Boolean", "Integer", "Float", "Percentage",
                                     "Text",     "Tag",     "Vector",  "Point", "Range",
                                     "Series",   "Dice",    "List",    "Map",   "Record",
                                     "External", "Handler", "Message", "Error"};
    return (unsigned)kind <= GES_ERROR ? names[kind] : "";
}

GesUnit ges_unit(GesValue value)
{
    return ges_is_number(value) || ges_is_spatial(value) ? ges_unit_of(value) : GES_UNIT_NONE;
}

const char *ges_unit_suffix(GesUnit unit)
{
    static const char suffixes[][3] = {"", "°", "m", "s"};
    return (unsigned)unit <= GES_UNIT_SECOND ? suffixes[unit] : "";
}

bool ges_is_numeric(GesValue value)
{
    return !ges_is_nothing(ges_numeric(value));
}

bool ges_as_boolean(GesValue value)
{
    return ges_truth(value) == GES_TRUE;
}

int64_t ges_as_integer(GesValue value)
{
    const GesValue number = ges_numeric(value);
    return ges_kind_of(number) == GES_INTEGER ? ges_integer_of(number)
                                              : ges_saturate(ges_float_of(number));
}

double ges_as_float(GesValue value)
{
    return ges_double_of(ges_numeric(value));
}

const char *ges_text(const GesValue *value, size_t *size)
{
    const GesBytes text = ges_is_textual(*value) ? ges_bytes_of(value) : (GesBytes){"", 0};
    if (size)
        *size = text.size;
    return text.bytes;
}

int64_t ges_length(GesValue value)
{
    switch (ges_kind_of(value)) {
    case GES_TEXT:
    case GES_TAG: return (int64_t)ges_text_scalars(value);
    case GES_RANGE: return ges_range_of(value)->length;
    case GES_DICE:
    case GES_LIST: return ges_list_of(value)->length;
    case GES_MAP:
    case GES_RECORD: return ges_map_of(value)->shape->length;
    case GES_HANDLER: return (int64_t)ges_label_count(value);
    case GES_MESSAGE: return ges_list_of(value)->length - GES_MESSAGE_ARGUMENTS;
    default: return 0;
    }
}

static const GesMap *in_key_order(GesValue map)
{
    ges_map_sort(ges_map_of(map));
    return ges_map_of(map);
}

__attribute__((noinline)) static GesValue item_of_other(GesValue value, size_t index)
{
    if (ges_is_spatial(value) && index < 3)
        return ges_component(value, index);
    if (index >= (uint64_t)ges_length(value))
        return GES_NOTHING_VALUE;
    if (ges_is_list_or_dice(value))
        return ges_list_of(value)->items[index];
    if (ges_is_map_or_record(value))
        return in_key_order(value)->values[index];
    return ges_kind_of(value) == GES_RANGE ? ges_range_item(ges_range_of(value), index)
                                           : GES_NOTHING_VALUE;
}

/* A native handler asks for each argument in turn. */
GesValue ges_item(GesValue value, size_t index)
{
    if (ges_kind_of(value) == GES_MESSAGE)
        return index < ges_list_of(value)->length - GES_MESSAGE_ARGUMENTS
                   ? ges_load(&ges_list_of(value)->items[GES_MESSAGE_ARGUMENTS + index])
                   : GES_NOTHING_VALUE;
    return item_of_other(value, index);
}

/* One item of a signature's row, or of a message's signature. */
static GesValue signature_part(GesValue value, size_t part)
{
    const GesValue signature =
        ges_kind_of(value) == GES_HANDLER ? value : ges_message_signature(value);
    return ges_is_nothing(signature) ? signature : ges_list_of(signature)->items[part];
}

GesValue ges_key(GesValue value, size_t index)
{
    if (index >= (uint64_t)ges_length(value))
        return GES_NOTHING_VALUE;
    return ges_is_map_or_record(value) ? in_key_order(value)->shape->keys[index]
                                       : signature_part(value, GES_SIGNATURE_LABELS + index);
}

GesValue ges_lookup(GesValue value, const char *key)
{
    size_t low = 0;
    size_t high = ges_is_map_or_record(value) || ges_kind_of(value) == GES_MESSAGE
                      ? (size_t)ges_length(value)
                      : 0;
    while (ges_is_map_or_record(value) && high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        const GesValue text = ges_key(value, middle);
        const int order = strcmp(ges_bytes_of(&text).bytes, key);
        if (order < 0 || ges_text_is(text, key))
            low = middle;
        else
            high = middle;
    }
    for (; low < high; low++)
        if (ges_text_is(ges_key(value, low), key))
            return ges_item(value, low);
    return GES_NOTHING_VALUE;
}

GesValue ges_name(GesValue value)
{
    if (ges_kind_of(value) == GES_EXTERNAL)
        return ((const GesExternal *)ges_pointer_of(value))->type_name;
    return ges_kind_of(value) == GES_RECORD ? ges_type_name_of(value)
                                            : signature_part(value, GES_SIGNATURE_NAME);
}

GesValue ges_signature_id(GesValue value)
{
    return signature_part(value, GES_SIGNATURE_ID);
}

GesValue ges_message_signature(GesValue message)
{
    return ges_kind_of(message) == GES_MESSAGE ? ges_list_of(message)->items[GES_MESSAGE_SIGNATURE]
                                               : GES_NOTHING_VALUE;
}

GesValue ges_message_tags(GesValue message)
{
    return ges_kind_of(message) == GES_MESSAGE ? ges_list_of(message)->items[GES_MESSAGE_TAGS]
                                               : GES_NOTHING_VALUE;
}

bool ges_message_has_tag(GesValue message, const char *name)
{
    const GesValue tags = ges_message_tags(message);
    for (size_t i = 0; i < (size_t)ges_length(tags); i++)
        if (ges_text_is(ges_item(tags, i), name + (name[0] == '#')))
            return true;
    return false;
}

static GesValue bound_of(const GesRange *range, GesBound bound)
{
    return range->exact ? ges_make_integer(bound.integer)
                        : ges_make_number(bound.number, GES_UNIT_NONE);
}

void ges_range_parts(GesValue range, GesValue *from, GesValue *to, GesValue *step)
{
    *from = *to = *step = GES_NOTHING_VALUE;
    if (ges_kind_of(range) == GES_RANGE) {
        const GesRange *numbers = ges_range_of(range);
        *from = bound_of(numbers, numbers->from);
        *to = bound_of(numbers, numbers->to);
        *step = bound_of(numbers, numbers->step);
    }
}

void ges_series_parts(GesValue series, GesSeriesKind *kind, int64_t *offset)
{
    const bool is_series = ges_kind_of(series) == GES_SERIES;
    *kind = is_series ? ges_series_kind_of(series) : GES_SERIES_FIBONACCI;
    *offset = is_series ? ges_integer_of(series) : 0;
}

bool ges_equal(GesValue left, GesValue right)
{
    if (left.tag != right.tag || left.bits == right.bits || !ges_is_counted(left))
        return ges_identical(left, right);
    GesContext context;
    ges_context_init_shared(&context, NULL);
    const bool same = ges_same(&context, left, right);
    ges_context_drop(&context);
    return same;
}

uint64_t ges_hash(GesValue value)
{
    if (!ges_is_counted(value))
        return ges_hash_words(value);
    GesContext context;
    ges_context_init_shared(&context, NULL);
    return ges_hash_object(&context, value);
}
