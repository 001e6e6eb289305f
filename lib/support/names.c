/* The language's ASCII name grammars, and the UTF-8 checks that go with them. */
#include "support/names.h"

#include <ges/native/object.h>
#include <string.h>
#include <utf8proc.h>

static bool all_alphanumeric(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!ges_is_alphanumeric(bytes[i]))
            return false;
    return true;
}

bool ges_is_lower_name(const char *bytes, size_t size)
{
    return size > 0 && ges_is_lower(bytes[0]) && all_alphanumeric(bytes, size);
}

bool ges_is_upper_name(const char *bytes, size_t size)
{
    return size > 0 && ges_is_upper(bytes[0]) && all_alphanumeric(bytes, size);
}

bool ges_is_label(const char *bytes, size_t size)
{
    return (size == 1 && bytes[0] == '_') || ges_is_lower_name(bytes, size);
}

size_t ges_utf8_valid_size(const char *bytes, size_t size)
{
    const uint8_t *text = (const uint8_t *)bytes;
    size_t at = 0;
    while (at < size) {
        uint64_t word = UINT64_MAX;
        if (size - at >= sizeof word)
            memcpy(&word, text + at, sizeof word);
        utf8proc_int32_t scalar = 0;
        const utf8proc_ssize_t width =
            !(word & UINT64_C(0x8080808080808080)) ? 8
            : text[at] < 0x80                      ? 1
                              : utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &scalar);
        if (width < 0)
            break;
        at += (size_t)width;
    }
    return at;
}

size_t ges_utf8_count(const char *bytes, size_t size)
{
    size_t count = 0;
    for (uint64_t word = 0; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        count += sizeof word - ges_continuation_bytes(word);
    }
    for (size_t i = 0; i < size; i++)
        count += ((uint8_t)bytes[i] & 0xC0) != 0x80;
    return count;
}

static bool same_letter(char left, char right)
{
    return left == right || ((left ^ right) == 0x20 && ges_is_lower(left | 0x20));
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

size_t ges_name_distance(const char *typed, size_t typed_size, const char *known, size_t known_size)
{
    enum { LONGEST = 64 };
    const size_t allowed = least(3, (typed_size + 2) / 4 + (typed_size == 1));
    if (typed_size > LONGEST || known_size > least(LONGEST, typed_size + allowed) ||
        typed_size > known_size + allowed)
        return SIZE_MAX;

    /* Three rows of the usual table, so that swapped neighbours count as one edit. Only the cells
     * within `allowed` of the diagonal can lead to an answer. */
    uint8_t rows[3][LONGEST + 1];
    memset(rows, LONGEST, sizeof rows);
    for (size_t j = 0; j <= allowed; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= typed_size; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const size_t first = i > allowed ? i - allowed : 1;
        size_t best = i;
        row[first - 1] = (uint8_t)i;
        for (size_t j = first; j <= least(known_size, i + allowed); j++) {
            const size_t replaced = above[j - 1] + (size_t)!same_letter(typed[i - 1], known[j - 1]);
            size_t edits = least(least(row[j - 1], above[j]) + 1, replaced);
            if (i > 1 && j > 1 && typed[i - 1] == known[j - 2] && typed[i - 2] == known[j - 1])
                edits = least(edits, rows[(i + 1) % 3][j - 2] + 1U);
            row[j] = (uint8_t)edits;
            best = least(best, edits);
        }
        if (best > allowed)
            return SIZE_MAX;
    }
    const size_t distance = rows[typed_size % 3][known_size];
    return distance <= allowed ? distance : SIZE_MAX;
}
