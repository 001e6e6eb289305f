/* An allocator that fails one chosen allocation, and counts the bytes that are not yet freed. */
#ifndef GES_TESTS_BUDGET_H
#define GES_TESTS_BUDGET_H

#include <stdlib.h>

typedef struct Budget {
    size_t allowed, live; /* `allowed` wraps round when the chosen allocation fails */
} Budget;

static inline void *resize_within(void *user, void *block, size_t old_size, size_t new_size)
{
    Budget *budget = user;
    if (new_size && budget->allowed-- == 0)
        return NULL;
    budget->live += new_size - old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

#endif
