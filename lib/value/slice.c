/* Rearranging a sequence: taking and dropping, sorting, reversing and removing repeats. */
#include "value/context.h"
#include "value/equality.h"
#include "value/iterator.h"
#include "value/list.h"
#include "value/order.h"
#include "value/range.h"

typedef enum End { FIRST, LAST, HIGHEST, LOWEST } End;

/* Takes the source, which is the result of ges_collect(). */
static GesValue own_list(GesContext *context, GesValue source)
{
    GesValue list = ges_rekind(source, GES_LIST);
    if (!ges_is_list_or_dice(source) || !ges_list_reserve(context, &list, 0)) {
        ges_drop(context, source);
        return GES_NOTHING_VALUE;
    }
    return list;
}

static GesValue reverse_range(GesContext *context, GesValue range)
{
    const GesRange *numbers = ges_range_of(range);
    return numbers->length > 1 ? ges_range_slice(context, numbers, ges_range_last(numbers), 0)
                               : ges_retain(range);
}

static GesValue sorted(GesContext *context, GesValue source, bool descending, GesRanking ranking)
{
    if (ges_kind_of(source) == GES_RANGE)
        return ges_range_ascends(ges_range_of(source)) == descending
                   ? reverse_range(context, source)
                   : ges_retain(source);
    GesValue list = own_list(context, ges_collect(context, source, UINT64_MAX));
    if (!ges_is_nothing(list) && !ges_sort(context, ges_list_of(list)->items,
                                           ges_list_of(list)->length, 1, descending, ranking))
        ges_store(context, &list, GES_NOTHING_VALUE);
    return list;
}

GesValue ges_op_sort_ascending(GesContext *context, GesValue operand)
{
    return sorted(context, operand, false, GES_BY_SORTING);
}

GesValue ges_op_sort_descending(GesContext *context, GesValue operand)
{
    return sorted(context, operand, true, GES_BY_SORTING);
}

GesValue ges_op_reverse(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_RANGE)
        return reverse_range(context, operand);
    const GesValue list = own_list(context, ges_collect(context, operand, UINT64_MAX));
    GesList *row = ges_list_of(list);
    for (uint32_t low = 0, high = row ? row->length : 0; low + 1 < high; low++, high--) {
        GesValue *items = row->items;
        const GesValue item = items[low];
        items[low] = items[high - 1];
        items[high - 1] = item;
    }
    return list;
}

GesValue ges_op_distinct(GesContext *context, GesValue operand)
{
    /* Room for every item would be wasted on a long list of few values. */
    enum { MOST_RESERVED = 1024 };
    const GesValue source = ges_collect(context, operand, UINT64_MAX);
    GesSet set = {0};
    if (ges_is_list_or_dice(source)) {
        const GesList *list = ges_list_of(source);
        ges_set_reserve(context, &set, list->length < MOST_RESERVED ? list->length : MOST_RESERVED);
        for (uint32_t i = 0; i < list->length && !context->stop; i++)
            ges_set_add(context, &set, list->items[i]);
    }
    const GesValue distinct = ges_list_like(context, ges_take(&set.members), source);
    ges_set_drop(context, &set);
    ges_drop(context, source);
    return distinct;
}

/* `count` items at the front or the back of a range, or all but those. */
static GesValue slice_range(GesContext *context, const GesRange *range, uint64_t count, bool front,
                            bool taking)
{
    const uint64_t last = ges_range_last(range);
    if (!range->length || (taking ? count == 0 : count > last))
        return ges_make_empty_range(context);
    const uint64_t span = taking ? (count > last ? last : count - 1) : last - count;
    return front == taking ? ges_range_slice(context, range, 0, span)
                           : ges_range_slice(context, range, last - span, last);
}

static GesValue slice_row(GesContext *context, GesValue row, uint64_t count, bool front,
                          bool taking)
{
    const GesList *list = ges_list_of(row);
    const size_t edge = count < list->length ? (size_t)count : list->length;
    const size_t kept = taking ? edge : list->length - edge;
    const GesValue *start = list->items + (front == taking ? 0 : list->length - kept);
    return ges_kind_of(row) == GES_DICE
               ? ges_sorted_to_dice(ges_copy_items(context, start, kept, 1))
               : ges_copy_items(context, start, kept, 0);
}

static GesValue slice_series(GesContext *context, GesValue series, uint64_t count, bool taking)
{
    if (!taking)
        return ges_make_series(ges_series_kind_of(series), series.bits + count > INT64_MAX
                                                               ? INT64_MAX
                                                               : (int64_t)(series.bits + count));
    const GesValue terms = ges_require_within(context, GES_MAX_GENERATED_COLLECTION_ITEMS, count)
                               ? ges_make_list(context, count)
                               : GES_NOTHING_VALUE;
    for (uint64_t i = 0; i < count && !context->stop; i++)
        ges_list_put(terms, ges_series_term(context, series, i));
    return terms;
}

/* The items that are left keep their order. */
static GesValue drop_extremes(GesContext *context, GesValue list, uint64_t count, bool highest)
{
    const GesValue ranked = sorted(context, list, highest, GES_BY_TYPE);
    GesValue extremes =
        ges_is_nothing(ranked) ? ranked : slice_row(context, ranked, count, true, true);
    const GesValue rest =
        ges_is_nothing(extremes) ? extremes : ges_op_subtract(context, ges_retain(list), extremes);
    ges_drop(context, ranked);
    ges_drop(context, extremes);
    return rest;
}

static GesValue slice(GesContext *context, GesValue operand, GesValue amount, End end, bool taking)
{
    const uint64_t count = ges_integer_of(amount) > 0 ? amount.bits : 0;
    if (ges_kind_of(operand) == GES_SERIES)
        return end == FIRST ? slice_series(context, operand, count, taking) : GES_NOTHING_VALUE;
    /* Dice are in order already, from the highest. */
    if (ges_kind_of(operand) == GES_DICE)
        return slice_row(context, operand, count, end == FIRST || end == HIGHEST, taking);

    GesValue source = ges_collect(context, operand, end == FIRST && taking ? count : UINT64_MAX);
    const bool ranked = end == HIGHEST || end == LOWEST;
    bool front = end != LAST;
    if (ranked && taking)
        ges_store(context, &source, sorted(context, source, end == HIGHEST, GES_BY_TYPE));
    else if (ranked && ges_kind_of(source) == GES_RANGE)
        front = ges_range_ascends(ges_range_of(source)) == (end == LOWEST);

    GesValue result = GES_NOTHING_VALUE;
    if (ges_kind_of(source) == GES_RANGE)
        result = slice_range(context, ges_range_of(source), count, front, taking);
    else if (ges_kind_of(source) == GES_LIST)
        result = ranked && !taking ? drop_extremes(context, source, count, end == HIGHEST)
                                   : slice_row(context, source, count, front, taking);
    ges_drop(context, source);
    return result;
}

/* `right` is the count. */
#define SLICE(name, end, taking)                                               \
    GesValue ges_op_##name(GesContext *context, GesValue left, GesValue right) \
    {                                                                          \
        return slice(context, left, right, end, taking);                       \
    }

SLICE(take_first, FIRST, true)
SLICE(drop_first, FIRST, false)
SLICE(take_last, LAST, true)
SLICE(drop_last, LAST, false)
SLICE(take_highest, HIGHEST, true)
SLICE(drop_highest, HIGHEST, false)
SLICE(take_lowest, LOWEST, true)
SLICE(drop_lowest, LOWEST, false)
