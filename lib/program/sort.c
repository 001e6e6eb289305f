/* A merge sort, because qsort() allocates behind the embedder's back and takes no context. */
#include "program/sort.h"

#include <string.h>

static bool precedes(uint64_t left, uint64_t right, GesKeyOrder *order, const void *context)
{
    return order ? order(context, left, right) < 0 : left < right;
}

void ges_sort_keys(uint64_t *keys, size_t count, GesKeyOrder *order, const void *context)
{
    uint64_t *run = keys + count;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start + width < count; start += 2 * width) {
            const size_t end = start + 2 * width < count ? start + 2 * width : count;
            size_t left = 0, right = start + width, to = start;
            if (!precedes(keys[right], keys[right - 1], order, context))
                continue;
            memcpy(run, keys + start, width * sizeof *keys);
            while (left < width)
                keys[to++] = right < end && precedes(keys[right], run[left], order, context)
                                 ? keys[right++]
                                 : run[left++];
        }
    }
}

size_t ges_search_keys(const uint64_t *keys, size_t count, uint64_t key)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
