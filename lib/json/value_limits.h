/* The limits of a message or value document, which hold in both directions. */
#ifndef GES_JSON_VALUE_LIMITS_H
#define GES_JSON_VALUE_LIMITS_H

#include <ges/json.h>

/* JSON's own values, of which a GES value takes several. */
enum { GES_JSON_MAX_SYNTAX_VALUES = 524288 };

#define GES_JSON_LIMIT_CODE "message.resourceLimit"
#define GES_JSON_TOO_LONG "the JSON is longer than 4194304 characters (MaxJsonLength)"
#define GES_JSON_TOO_DEEP "the value is nested more than 64 levels deep (MaxJsonDepth)"

/* What is wrong with the `visited`th value being at this level, or NULL. */
static inline const char *ges_json_limit_passed(size_t level, size_t visited)
{
    if (level > GES_JSON_MAX_DEPTH)
        return GES_JSON_TOO_DEEP;
    return visited > GES_JSON_MAX_VALUES ? "there are more than 65536 values (MaxJsonValues)"
                                         : NULL;
}

static inline bool ges_json_is_too_long(const char *bytes, size_t size)
{
    if (size <= GES_JSON_MAX_LENGTH || size > GES_JSON_MAX_BYTES)
        return size > GES_JSON_MAX_BYTES;
    size_t units = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        units += (size_t)((byte & 0xC0) != 0x80) + (size_t)(byte >= 0xF0);
    }
    return units > GES_JSON_MAX_LENGTH;
}

#endif
