/* Ranges and series: sequences that are computed and never stored. */
#include "value/range.h"

#include <ges/native/operations.h>

#include "value/context.h"
#include "value/number.h"
#include "value/text.h"

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

bool ges_range_ascends(const GesRange *range)
{
    return range->exact ? range->step.integer > 0 : range->step.number > 0;
}

/* How far `number` lies along an exact range's direction. */
static uint64_t distance_to(const GesRange *range, int64_t number)
{
    const uint64_t ahead = (uint64_t)number - (uint64_t)range->from.integer;
    return range->step.integer > 0 ? ahead : 0 - ahead;
}

static uint64_t last_exact_index(const GesRange *range)
{
    const uint64_t distance = distance_to(range, range->to.integer);
    const uint64_t stride = magnitude(range->step.integer);
    return stride <= 1 ? distance : distance / stride;
}

uint64_t ges_range_last(const GesRange *range)
{
    return range->length == INT64_MAX && range->exact ? last_exact_index(range)
                                                      : (uint64_t)range->length - 1;
}

static int64_t length_after(uint64_t last)
{
    return last >= INT64_MAX ? INT64_MAX : (int64_t)last + 1;
}

bool ges_measure_range(GesValue from, GesValue to, GesValue step, GesRange *range)
{
    if (GES_UNLIKELY(from.tag != GES_INTEGER || to.tag != GES_INTEGER || step.tag != GES_INTEGER)) {
        from = ges_without_percentage(ges_numeric(from));
        to = ges_without_percentage(ges_numeric(to));
        step = ges_without_percentage(ges_numeric(step));
    }
    if (ges_is_nothing(from) || ges_is_nothing(to) || ges_is_nothing(step))
        return false;
    const int direction = ges_number_order(step, ges_make_integer(0));
    const bool empty = direction == 0 || ges_number_order(from, to) == direction;
    range->exact = ges_both_integers(from, to) && ges_kind_of(step) == GES_INTEGER;
    if (range->exact) {
        range->from.integer = ges_integer_of(from);
        range->to.integer = ges_integer_of(to);
        range->step.integer = ges_integer_of(step);
        range->length = empty ? 0 : length_after(last_exact_index(range));
        return true;
    }
    range->from.number = ges_double_of(from);
    range->to.number = ges_double_of(to);
    range->step.number = ges_double_of(step);
    const double steps =
        empty ? -1 : floor(fabs(range->to.number - range->from.number) / fabs(range->step.number));
    range->length = ges_saturate(steps + 1);
    return isfinite(range->from.number) && isfinite(range->to.number) &&
           isfinite(range->step.number);
}

GesValue ges_make_range(GesContext *context, const GesRange *numbers)
{
    GesRange *range = ges_allocate_object(context, sizeof *range, GES_LAYOUT_LEAF);
    if (range)
        *range = (GesRange){range->object, numbers->exact, numbers->length,
                            numbers->from, numbers->to,    numbers->step};
    return ges_wrap(GES_RANGE, range);
}

GesValue ges_make_empty_range(GesContext *context)
{
    return ges_make_range(context, &(GesRange){.exact = true});
}

/* The operands are the two bounds and the step. */
GesValue ges_op_range(GesContext *context, const GesValue *operands, size_t count)
{
    (void)count;
    GesRange range;
    return ges_measure_range(operands[0], operands[1], operands[2], &range)
               ? ges_make_range(context, &range)
               : GES_NOTHING_VALUE;
}

static double float_item(const GesRange *range, uint64_t index)
{
    const double item = (double)index * range->step.number + range->from.number;
    return range->step.number > 0 ? fmin(item, range->to.number) : fmax(item, range->to.number);
}

GesValue ges_range_item(const GesRange *range, uint64_t index)
{
    if (range->exact)
        return ges_make_integer(
            (int64_t)((uint64_t)range->from.integer + index * (uint64_t)range->step.integer));
    return ges_make_number(float_item(range, index), GES_UNIT_NONE);
}

bool ges_range_contains(const GesRange *range, GesValue value)
{
    if (!range->length || (range->exact && !range->step.integer) ||
        (value.tag != GES_INTEGER && value.tag != GES_FLOAT))
        return false;
    if (range->exact) {
        const uint64_t distance = distance_to(range, ges_integer_of(value));
        return value.tag == GES_INTEGER && distance <= distance_to(range, range->to.integer) &&
               distance % magnitude(range->step.integer) == 0;
    }
    /* The items never turn back, so a search finds the first that is not short of the value. */
    const double wanted = ges_double_of(value);
    uint64_t low = 0;
    for (uint64_t high = ges_range_last(range); low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        const double item = float_item(range, middle);
        if (range->step.number > 0 ? item < wanted : item > wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return ges_identical(ges_range_item(range, low), value);
}

GesValue ges_range_slice(GesContext *context, const GesRange *range, uint64_t first, uint64_t last)
{
    GesValue step = range->exact ? ges_make_integer(range->step.integer)
                                 : ges_make_number(range->step.number, GES_UNIT_NONE);
    if (last < first)
        step = ges_op_negate(context, step);
    GesRange slice;
    if (!ges_measure_range(ges_range_item(range, first), ges_range_item(range, last), step, &slice))
        return GES_NOTHING_VALUE;
    /* Measuring rounded bounds again could lose an item. */
    if (!slice.exact)
        slice.length = length_after(last < first ? first - last : last - first);
    return ges_make_range(context, &slice);
}

GesValue ges_range_to_list(GesContext *context, const GesRange *range)
{
    const bool allowed =
        ges_notice_unless_within(context, GES_MAX_RANGE_ITEMS, (uint64_t)range->length);
    const uint64_t length = allowed ? (uint64_t)range->length : 0;
    const GesValue list =
        ges_spend(context, length) ? ges_make_list(context, length) : GES_NOTHING_VALUE;
    for (uint64_t i = 0; i < length && !ges_is_nothing(list); i++)
        ges_list_put(list, ges_range_item(range, i));
    return list;
}

/* A term is exact while it fits, then a double, and soon infinite, which ends the loop. */
GesValue ges_series_term(GesContext *context, GesValue series, uint64_t index)
{
    const uint64_t position = series.bits + index;
    const bool fibonacci = ges_series_kind_of(series) == GES_SERIES_FIBONACCI;
    GesValue term = ges_make_integer(!fibonacci);
    GesValue before = ges_make_integer(1);
    uint64_t at = 0;
    for (; at < position && isfinite(ges_double_of(term)); at++) {
        const GesValue next =
            fibonacci ? ges_op_add(context, term, before)
                      : ges_op_multiply(context, term, ges_make_integer((int64_t)at + 1));
        before = term;
        term = next;
    }
    ges_spend(context, at * 4);
    return term;
}

GesValue ges_op_term(GesContext *context, GesValue left, GesValue right)
{
    const GesValue index = ges_without_percentage(ges_numeric(right));
    if (ges_kind_of(left) != GES_SERIES || index.tag != GES_INTEGER || ges_integer_of(index) < 0)
        return GES_NOTHING_VALUE;
    return ges_series_term(context, left, index.bits);
}

/* The operands are the name of the kind and the offset. */
GesValue ges_op_series(GesContext *context, const GesValue *operands, size_t count)
{
    (void)context;
    (void)count;
    const GesValue name = operands[0];
    const GesValue offset = operands[1];
    if (!ges_is_textual(name) || offset.tag != GES_INTEGER || ges_integer_of(offset) < 0)
        return GES_NOTHING_VALUE;
    if (ges_text_is(name, "fibonacci"))
        return ges_make_series(GES_SERIES_FIBONACCI, ges_integer_of(offset));
    return ges_text_is(name, "factorial")
               ? ges_make_series(GES_SERIES_FACTORIAL, ges_integer_of(offset))
               : GES_NOTHING_VALUE;
}
