/* The order of values, and stable sorting by it. */
#ifndef GES_VALUE_ORDER_H
#define GES_VALUE_ORDER_H

#include <ges/native/context.h>

/* How values of different kinds are ranked. */
typedef enum GesRanking { GES_BY_SORTING, GES_BY_TYPE } GesRanking;

/* Below, at or above zero; or GES_UNORDERED for two values whose units differ. */
enum { GES_UNORDERED = 2 };
int ges_order(GesContext *context, GesValue left, GesValue right, GesRanking ranking);

/* Sorts `count` rows of `width` values, 1 or 2, by the first value of each.
 * False if two keys have no order, or after a stop; the rows are all still there. */
bool ges_sort(GesContext *context, GesValue *rows, size_t count, size_t width, bool descending,
              GesRanking ranking);

#endif
