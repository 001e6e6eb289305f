/* Making, lengthening, ordering, indexing and splitting texts. */
#define _GNU_SOURCE /* NOLINT: memmem, which POSIX has had only since 2024 */
#include "value/text.h"

#include <ges/native/operations.h>
#include <utf8proc.h>

#include "support/names.h"
#include "value/heap.h"
#include "value/list.h"

enum { SHORTEST_INDEXED = 24, LONGEST_DENSE = 4096, LONGEST_SCANNED = 64 };

static GesText *new_long_text(GesContext *context, const char *bytes, size_t size, size_t room)
{
    GesText *text = ges_spend(context, size / 8)
                        ? ges_allocate_object(context, sizeof *text + room + 1, GES_LAYOUT_LEAF)
                        : NULL;
    if (text) {
        text->size = (uint32_t)size;
        memcpy(text->bytes, bytes, size);
        text->bytes[size] = '\0';
    }
    return text;
}

GesValue ges_make_long_text(GesContext *context, const char *bytes, size_t size)
{
    GesText *text = new_long_text(context, bytes, size, size);
    if (!text)
        return GES_EMPTY_TEXT;
    text->scalars = (uint32_t)ges_utf8_count(bytes, size);
    return ges_wrap(GES_TEXT, text);
}

/* The sizes add up to a short text. */
GES_INLINE GesValue join_short(GesValue left, GesValue right)
{
    const uint64_t low = right.tag >> 16 | right.bits << 48;
    const uint64_t high = right.bits >> 16;
    const size_t shift = 8 * (2 + ges_text_size(left));
    left.tag += right.tag & 0xFF00;
    if (shift < 64)
        return (GesValue){left.tag | low << shift, left.bits | low >> (64 - shift) | high << shift};
    return (GesValue){left.tag, left.bits | low << (shift - 64)};
}

/* The long text in `*place`, made its holder's own, with room for `size` bytes. */
static GesText *reserve(GesContext *context, GesValue *place, size_t size)
{
    GesText *text = ges_is_counted(*place) ? ges_long_text_of(*place) : NULL;
    if (text && ges_is_unique(context, &text->object)) {
        if (sizeof *text + size >= ges_object_size(&text->object)) {
            text = ges_object_grow(context, &text->object, sizeof *text + text->size + 1,
                                   sizeof *text + size + size / 2);
            if (text)
                *place = ges_wrap(GES_TEXT, text);
        }
        return text;
    }
    const GesBytes old = ges_bytes_of(place);
    text = new_long_text(context, old.bytes, old.size, size);
    if (text) {
        text->scalars = (uint32_t)ges_text_scalars(*place);
        ges_store(context, place, ges_wrap(GES_TEXT, text));
    }
    return text;
}

static void append_long(GesContext *context, GesValue *place, GesBytes more, size_t scalars)
{
    GesText *text = ges_spend(context, more.size / 8)
                        ? reserve(context, place, ges_text_size(*place) + more.size)
                        : NULL;
    if (!text)
        return;
    memcpy(text->bytes + text->size, more.bytes, more.size);
    text->size += (uint32_t)more.size;
    text->scalars += (uint32_t)scalars;
    text->bytes[text->size] = '\0';
}

void ges_text_append_text(GesContext *context, GesValue *text, GesValue more)
{
    if (ges_text_size(*text) + ges_text_size(more) <= GES_SHORT_TEXT)
        *text = join_short(*text, more);
    else
        append_long(context, text, ges_bytes_of(&more), ges_text_scalars(more));
}

void ges_text_append(GesContext *context, GesValue *text, const char *bytes, size_t size)
{
    if (size <= GES_SHORT_TEXT)
        ges_text_append_text(context, text, ges_make_short_text(bytes, size));
    else
        append_long(context, text, (GesBytes){bytes, size}, ges_utf8_count(bytes, size));
}

/* Up to eight digits are put together in a word, which a short text can take as it is. */
static GesValue spell_small_integer(uint32_t number)
{
    uint64_t digits = 0;
    uint64_t size = 0;
    do {
        digits = digits << 8 | ('0' + number % 10);
        size++;
    } while (number /= 10);
    return (GesValue){GES_TEXT | size << 8 | digits << 16, digits >> 48};
}

__attribute__((noinline)) static GesValue concatenate_slowly(GesContext *context, GesValue left,
                                                             GesValue right)
{
    (ges_kind_of(right) == GES_TEXT ? ges_text_append_text : ges_text_append_value)(context, &left,
                                                                                    right);
    return ges_load(&left);
}

GesValue ges_concatenate(GesContext *context, GesValue left, GesValue right)
{
    if (right.tag == GES_INTEGER && right.bits < 100000000)
        right = spell_small_integer((uint32_t)right.bits);
    if ((uint8_t)right.tag != GES_TEXT)
        return concatenate_slowly(context, left, right);
    const size_t size = ges_text_size(right);
    if (!ges_is_counted(left))
        return ges_text_size(left) + size <= GES_SHORT_TEXT
                   ? join_short(left, right)
                   : concatenate_slowly(context, left, right);

    /* A short text is padded with zeros, so its two words bring the terminator along. */
    GesText *text = ges_long_text_of(left);
    const uint64_t low = right.tag >> 16 | right.bits << 48;
    const uint64_t high = right.bits >> 16;
    if (text->object.count != 1 ||
        sizeof *text + text->size + sizeof right > ges_object_size(&text->object))
        return concatenate_slowly(context, left, right);
    memcpy(text->bytes + text->size, &low, sizeof low);
    memcpy(text->bytes + text->size + sizeof low, &high, sizeof high);
    text->size += (uint32_t)size;
    text->scalars += (uint32_t)ges_text_scalars(right);
    return left;
}

bool ges_text_is(GesValue text, const char *word)
{
    const GesBytes bytes = ges_bytes_of(&text);
    return bytes.size == strlen(word) && memcmp(bytes.bytes, word, bytes.size) == 0;
}

/* UTF-8 sorts by its bytes as it does by its scalars. */
int ges_text_order(GesValue left, GesValue right)
{
    const GesBytes a = ges_bytes_of(&left);
    const GesBytes b = ges_bytes_of(&right);
    if (!ges_is_counted(left) && !ges_is_counted(right)) {
        const bool by_head = (left.tag ^ right.tag) >> 16 != 0;
        const uint64_t x = __builtin_bswap64(by_head ? left.tag >> 16 : left.bits);
        const uint64_t y = __builtin_bswap64(by_head ? right.tag >> 16 : right.bits);
        if (x != y)
            return x < y ? -1 : 1;
    } else {
        const int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
        if (order)
            return order;
    }
    return (a.size > b.size) - (a.size < b.size);
}

static size_t skip_scalars(const char *bytes, size_t at, size_t count)
{
    while (count--)
        at += ges_scalar_width(bytes[at]);
    return at;
}

/* An index has an entry for each scalar, or in a long text for every fourth: this many bits fewer.
 */
static unsigned sparseness(size_t scalars)
{
    return scalars > LONGEST_DENSE ? 2 : 0;
}

/* The two texts indexed most recently keep their index, so that a loop over one is linear. */
static const uint32_t *offsets_of(GesContext *context, GesValue text)
{
    GesTextIndex *indexes = context->text_indexes;
    if (!ges_identical(indexes[0].text, text)) {
        const GesTextIndex other = indexes[1];
        indexes[1] = indexes[0];
        indexes[0] = other;
    }
    if (!ges_identical(indexes[0].text, text)) {
        const GesText *source = ges_long_text_of(text);
        const unsigned shift = sparseness(source->scalars);
        const size_t count = ((source->scalars - 1) >> shift) + 1;
        uint32_t *offsets = ges_spend(context, source->size)
                                ? ges_scratch_new(context, count, sizeof *offsets)
                                : NULL;
        if (!offsets)
            return NULL;
        offsets[0] = 0;
        for (size_t i = 1; i < count; i++)
            offsets[i] = (uint32_t)skip_scalars(source->bytes, offsets[i - 1], 1U << shift);
        ges_store(context, &indexes[0].text, ges_retain(text));
        ges_store(context, &indexes[0].offsets, ges_wrap(GES_PART, (GesObject *)offsets - 1));
    }
    return (const uint32_t *)(ges_object_of(indexes[0].offsets) + 1);
}

GesValue ges_text_scalar(GesContext *context, GesValue text, size_t index)
{
    const GesBytes bytes = ges_bytes_of(&text);
    const size_t scalars = ges_text_scalars(text);
    size_t at = index;
    if (scalars == bytes.size)
        return ges_make_short_text(bytes.bytes + at, 1);
    if (index + 1 == scalars) {
        for (at = bytes.size - 1; ((uint8_t)bytes.bytes[at] & 0xC0) == 0x80;)
            at--;
    } else if (index < 4 || scalars < SHORTEST_INDEXED) {
        at = skip_scalars(bytes.bytes, 0, index);
    } else {
        const uint32_t *offsets = offsets_of(context, text);
        if (!offsets)
            return GES_NOTHING_VALUE;
        const unsigned shift = sparseness(scalars);
        at = skip_scalars(bytes.bytes, offsets[index >> shift], index & ((1U << shift) - 1));
    }
    return ges_make_scalar(bytes.bytes + at, ges_scalar_width(bytes.bytes[at]));
}

const char *ges_find_bytes(GesBytes haystack, GesBytes needle)
{
    if (needle.size == 1) {
        /* A separator is usually too near to be worth a call. */
        for (size_t at = 0; at < haystack.size && at < 8; at++)
            if (haystack.bytes[at] == needle.bytes[0])
                return haystack.bytes + at;
        return memchr(haystack.bytes, needle.bytes[0], haystack.size);
    }
    if (haystack.size > LONGEST_SCANNED || needle.size == 0)
        return memmem(haystack.bytes, haystack.size, needle.bytes, needle.size);
    /* The last byte of a scalar tells more than its first, which a whole script shares. */
    const size_t last = needle.size - 1;
    for (size_t at = last; at < haystack.size; at++)
        if (haystack.bytes[at] == needle.bytes[last] &&
            memcmp(haystack.bytes + at - last, needle.bytes, last) == 0)
            return haystack.bytes + at - last;
    return NULL;
}

GesValue ges_op_split(GesContext *context, GesValue left, GesValue right)
{
    if (ges_kind_of(left) != GES_TEXT || ges_kind_of(right) != GES_TEXT || !ges_text_size(right) ||
        !ges_spend(context, ges_text_size(left)))
        return GES_NOTHING_VALUE;
    const GesBytes separator = ges_bytes_of(&right);
    GesBytes rest = ges_bytes_of(&left);
    GesValue pieces = ges_make_list(context, 7);
    for (;;) {
        const char *found = ges_find_bytes(rest, separator);
        const size_t size = found ? (size_t)(found - rest.bytes) : rest.size;
        const GesValue piece = size ? ges_make_text(context, rest.bytes, size) : GES_NOTHING_VALUE;
        if (!ges_list_push(context, &pieces, piece) || !found || !ges_spend(context, 2))
            return pieces;
        rest = (GesBytes){found + separator.size, rest.size - size - separator.size};
    }
}

/* The language fixes this set, so it does not follow any Unicode version. `bytes` may point into
 * the middle of a scalar. */
GES_INLINE bool is_white_space(const char *bytes)
{
    utf8proc_int32_t c = (uint8_t)bytes[0];
    /* Only these begin one that is not ASCII. */
    if (c == 0xC2 || (c >= 0xE1 && c <= 0xE3))
        utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)ges_scalar_width(bytes[0]), &c);
    else if (c > 0x20)
        return false;
    return (c >= 0x09 && c <= 0x0D) || c == 0x20 ||
           (c >= 0x85 && (c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) ||
                          c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000));
}

GesValue ges_op_split_on_whitespace(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) != GES_TEXT || !ges_spend(context, ges_text_size(operand)))
        return GES_NOTHING_VALUE;
    const GesBytes text = ges_bytes_of(&operand);
    GesValue words = ges_make_list(context, 15);
    for (size_t at = 0; at < text.size && !context->stop; at += ges_scalar_width(text.bytes[at])) {
        const size_t start = at;
        while (at < text.size && !is_white_space(text.bytes + at))
            at++;
        if (at > start)
            ges_list_push(context, &words, ges_make_text(context, text.bytes + start, at - start));
    }
    return words;
}
