/* What the writer and the reader of program JSON must agree on. */
#include "json/program_form.h"

#include "program/format.h"
#include "support/memory.h"
#include "support/names.h"
#include "value/decimal.h"

const GesJsonFlag *ges_json_flag(size_t index)
{
    static const GesJsonFlag flags[] = {{"predicate", GES_FLAGS_PREDICATE, GES_FLAG_PREDICATE},
                                        {"numeric", GES_FLAGS_NUMERIC, GES_FLAG_NUMERIC},
                                        {"components", GES_FLAGS_COMPONENTS, GES_FLAG_COMPONENTS},
                                        {"withTags", GES_FLAGS_SEND, GES_FLAG_WITH_TAGS},
                                        {"indirect", GES_FLAGS_SEND, GES_FLAG_INDIRECT}};
    return index < GES_COUNT_OF(flags) ? &flags[index] : NULL;
}

static int hex_digit(char digit)
{
    const int letter = (digit | 0x20) - 'a';
    if (ges_is_digit(digit))
        return digit - '0';
    return letter >= 0 && letter < 6 ? 10 + letter : -1;
}

bool ges_read_hex(GesString text, uint8_t *bytes)
{
    for (uint32_t at = 0; at + 1 < text.size; at += 2) {
        const int high = hex_digit(text.bytes[at]), low = hex_digit(text.bytes[at + 1]);
        if (high < 0 || low < 0)
            return false;
        bytes[at / 2] = (uint8_t)(high << 4 | low);
    }
    return text.size % 2 == 0;
}

bool ges_read_float_bits(GesString text, uint64_t *bits)
{
    uint8_t bytes[sizeof *bits] = {0};
    if (text.size == 2 + 2 * sizeof bytes && memcmp(text.bytes, "0x", 2) == 0) {
        const bool valid = ges_read_hex((GesString){text.bytes + 2, text.size - 2}, bytes);
        *bits = 0;
        for (size_t at = 0; at < sizeof bytes; at++)
            *bits = *bits << 8 | bytes[at];
        return valid;
    }
    const GesValue value = ges_read_number(text.bytes, text.size);
    const double number = ges_as_float(value);
    memcpy(bits, &number, sizeof number);
    return (ges_kind(value) == GES_INTEGER || ges_kind(value) == GES_FLOAT) &&
           ges_unit(value) == GES_UNIT_NONE;
}

int ges_pool_find(const json_t *pool, const void *bytes, size_t size)
{
    const json_t *index = json_object_getn(pool, size ? bytes : "", size);
    return index ? (int)json_integer_value(index) : -1;
}

bool ges_pool_note(json_t *pool, const void *bytes, size_t size, uint32_t index)
{
    return ges_pool_find(pool, bytes, size) >= 0 ||
           json_object_setn_new_nocheck(pool, size ? bytes : "", size, json_integer(index)) == 0;
}

bool ges_index_pools(const GesProgramData *data, json_t *strings, json_t *lists)
{
    bool noted = strings && lists;
    for (uint32_t at = 0; noted && at < data->string_count; at++)
        noted = ges_pool_note(strings, data->strings[at].bytes, data->strings[at].size, at);
    for (uint32_t at = 0; noted && at < data->list_count; at++)
        noted = ges_pool_note(lists, data->lists[at].items,
                              data->lists[at].count * sizeof(uint16_t), at);
    return noted;
}

const char *ges_json_word_key(unsigned word)
{
    static const char keys[GES_WORD_COUNT][8] = {"unusedR", "unusedX", "unusedY", "unusedA",
                                                 "unusedB", "unusedC", "unusedD"};
    return keys[word];
}

const char *ges_json_symbol_kind(unsigned kind)
{
    switch (kind) {
    case GES_DEBUG_PARAMETER: return "Parameter";
    case GES_DEBUG_LOCAL: return "Local";
    default: return NULL;
    }
}
