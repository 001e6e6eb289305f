/* The language's ASCII name grammars, and the UTF-8 checks that go with them. */
#ifndef GES_SUPPORT_NAMES_H
#define GES_SUPPORT_NAMES_H

#include <ges/base.h>

static inline bool ges_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool ges_is_lower(int c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool ges_is_upper(int c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool ges_is_alphanumeric(int c)
{
    return ges_is_lower(c) || ges_is_upper(c) || ges_is_digit(c);
}

/* Labels, fields, keys, tags and callables. */
bool ges_is_lower_name(const char *bytes, size_t size);
/* Messages and types. */
bool ges_is_upper_name(const char *bytes, size_t size);
/* A lower name, or `_`. */
bool ges_is_label(const char *bytes, size_t size);

/* How many bytes from the start are valid UTF-8: `size` if all are. */
size_t ges_utf8_valid_size(const char *bytes, size_t size);
/* The number of scalars in valid UTF-8. */
size_t ges_utf8_count(const char *bytes, size_t size);

/* The number of edits between two names, ignoring case, if it is few enough for
 * one to be a slip for the other; otherwise SIZE_MAX. */
size_t ges_name_distance(const char *typed, size_t typed_size, const char *known,
                         size_t known_size);

#endif
