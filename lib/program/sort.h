/* Sorts and searches 64-bit keys, in n log n steps whatever the input. */
#ifndef GES_PROGRAM_SORT_H
#define GES_PROGRAM_SORT_H

#include <ges/base.h>

/* Negative, zero or positive, as memcmp() is. */
typedef int GesKeyOrder(const void *context, uint64_t left, uint64_t right);

/* A stable sort. `keys` has room for twice `count`, and the second half is scratch. With a NULL
 * `order` the keys are compared as numbers. */
void ges_sort_keys(uint64_t *keys, size_t count, GesKeyOrder *order, const void *context);

/* The position of the first key that is not less than `key`, or `count`. */
size_t ges_search_keys(const uint64_t *keys, size_t count, uint64_t key);

#endif
