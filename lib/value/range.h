/* Ranges and series: sequences that are computed and never stored. */
#ifndef GES_VALUE_RANGE_H
#define GES_VALUE_RANGE_H

#include <ges/native/context.h>

/* Fills in a range's numbers. False unless the three are finite and numeric. */
bool ges_measure_range(GesValue from, GesValue to, GesValue step, GesRange *range);
GesValue ges_make_range(GesContext *context, const GesRange *numbers);

/* The item at `index`, which counts from 0 and is in range. */
GesValue ges_range_item(const GesRange *range, uint64_t index);
/* The index of the last item of a range that has one. It may be past a saturated length. */
uint64_t ges_range_last(const GesRange *range);
bool ges_range_contains(const GesRange *range, GesValue value);
/* The items from index `first` to index `last`, backward if `last` is the smaller. */
GesValue ges_range_slice(GesContext *context, const GesRange *range, uint64_t first, uint64_t last);
GesValue ges_make_empty_range(GesContext *context);
bool ges_range_ascends(const GesRange *range);
/* Past MaxRangeItems, reports it and gives an empty list. */
GesValue ges_range_to_list(GesContext *context, const GesRange *range);

GES_INLINE GesValue ges_make_series(GesSeriesKind kind, int64_t offset)
{
    return (GesValue){GES_SERIES | (uint64_t)kind << 8, (uint64_t)offset};
}

GES_INLINE GesSeriesKind ges_series_kind_of(GesValue series)
{
    return (GesSeriesKind)(series.tag >> 8);
}

GesValue ges_series_term(GesContext *context, GesValue series, uint64_t index);

#endif
