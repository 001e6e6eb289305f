/* Making and reading texts and tags. */
#ifndef GES_VALUE_TEXT_H
#define GES_VALUE_TEXT_H

#include <ges/native/parts.h>

typedef struct GesBytes {
    const char *bytes;
    size_t size;
} GesBytes;

#define GES_EMPTY_TEXT ((GesValue){GES_TEXT, 0})

GES_INLINE GesText *ges_long_text_of(GesValue text)
{
    return ges_pointer_of(text);
}

GES_INLINE size_t ges_text_size(GesValue text)
{
    return ges_is_counted(text) ? ges_long_text_of(text)->size : (uint8_t)(text.tag >> 8);
}

/* The bytes are terminated. Those of a short text are inside `*text`. */
GES_INLINE GesBytes ges_bytes_of(const GesValue *text)
{
    return (GesBytes){ges_is_counted(*text) ? ges_long_text_of(*text)->bytes
                                            : (const char *)text + 2,
                      ges_text_size(*text)};
}

/* For up to GES_SHORT_TEXT bytes. Loads that overlap avoid a loop. */
GES_INLINE GesValue ges_make_short_text(const char *bytes, size_t size)
{
    uint64_t low = 0;
    uint64_t high = 0;
    if (size > 8) {
        memcpy(&low, bytes, 8);
        memcpy(&high, bytes + size - 8, 8);
        high >>= 8 * (16 - size);
    } else if (size >= 4) {
        uint32_t head = 0;
        uint32_t tail = 0;
        memcpy(&head, bytes, 4);
        memcpy(&tail, bytes + size - 4, 4);
        low = head | (uint64_t)tail << 8 * (size - 4);
    } else if (size > 0) {
        low = (uint8_t)bytes[0] | (uint64_t)(uint8_t)bytes[size / 2] << 8 * (size / 2) |
              (uint64_t)(uint8_t)bytes[size - 1] << 8 * (size - 1);
    }
    return (GesValue){GES_TEXT | (uint64_t)size << 8 | low << 16, low >> 48 | high << 16};
}

#define GES_SHORT_LITERAL(literal) ges_make_short_text("" literal, sizeof(literal) - 1)

GesValue ges_make_long_text(GesContext *context, const char *bytes, size_t size);

/* `bytes` is valid UTF-8. */
GES_INLINE GesValue ges_make_text(GesContext *context, const char *bytes, size_t size)
{
    return size <= GES_SHORT_TEXT ? ges_make_short_text(bytes, size)
                                  : ges_make_long_text(context, bytes, size);
}

/* The one scalar that starts at `bytes`. */
GES_INLINE GesValue ges_make_scalar(const char *bytes, size_t width)
{
    const uint8_t *b = (const uint8_t *)bytes;
    /* Bytes past the width repeat the last one, and are masked away. */
    const uint64_t word = b[0] | (uint64_t)b[width > 1] << 8 |
                          (uint64_t)b[width > 2 ? 2 : 0] << 16 | (uint64_t)b[width - 1] << 24;
    return (GesValue){GES_TEXT | width << 8 | (word & ((UINT64_C(1) << 8 * width) - 1)) << 16, 0};
}

/* Each lengthens the text in `*text`, in place if nobody else holds it. */
void ges_text_append(GesContext *context, GesValue *text, const char *bytes, size_t size);
void ges_text_append_text(GesContext *context, GesValue *text, GesValue more);
/* `value` as it is written inside a list. */
void ges_text_append_value(GesContext *context, GesValue *text, GesValue value);
/* Takes the text `left`, and gives it followed by `right as :Text`. */
GesValue ges_concatenate(GesContext *context, GesValue left, GesValue right);

/* Whether a text or tag spells `word`. */
bool ges_text_is(GesValue text, const char *word);
int ges_text_order(GesValue left, GesValue right);
/* The scalar at `index`, which counts from 0 and is in range. */
GesValue ges_text_scalar(GesContext *context, GesValue text, size_t index);
/* Where `needle` first occurs, or NULL. Linear, whatever the two hold. */
const char *ges_find_bytes(GesBytes haystack, GesBytes needle);

/* 0, 1 or 2 for the names x, y and z, and 3 for any other. */
GES_INLINE size_t ges_axis_named(GesValue name)
{
    const size_t axis = (size_t)(ges_bytes_of(&name).bytes[0] - 'x');
    return ges_text_size(name) == 1 && axis < 3 ? axis : 3;
}

GES_INLINE size_t ges_scalar_width(char lead)
{
    const uint8_t byte = (uint8_t)lead;
    return 1U + (byte >= 0x80) + (byte >= 0xE0) + (byte >= 0xF0);
}

#endif
