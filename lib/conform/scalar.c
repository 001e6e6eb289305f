/* Decodes YAML scalars as the suite format defines them, from the document's own bytes. */
#include "conform/scalar.h"

#include "support/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Past `-?(0|[1-9][0-9]*)`, or NULL. */
static const char *past_integer(const char *text)
{
    text += *text == '-';
    if (*text == '0')
        return text + 1;
    return ges_is_digit(*text) ? text + strspn(text, DIGITS) : NULL;
}

bool ges_scalar_is_number(const char *text)
{
    text = past_integer(text);
    if (!text)
        return false;
    if (text[0] == '.' && ges_is_digit(text[1]))
        text += 1 + strspn(text + 1, DIGITS);
    if (*text == 'e' || *text == 'E') {
        text += text[1] == '+' || text[1] == '-' ? 2 : 1;
        return *text != '\0' && text[strspn(text, DIGITS)] == '\0';
    }
    return *text == '\0';
}

static bool is_integer(const char *text)
{
    const char *end = past_integer(text);
    return end && *end == '\0';
}

bool ges_scalar_to_int64(const char *text, int64_t *number)
{
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return errno == 0 && is_integer(text);
}

bool ges_scalar_to_uint64(const char *text, uint64_t *number)
{
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0 && *text != '-' && is_integer(text);
}

/* The decimal point moves into the exponent, because strtod() takes it from the locale. */
double ges_scalar_to_double(GesArena *arena, const char *text)
{
    enum { EXPONENT_ROOM = 32 };
    const long long far = 1000000000;
    size_t whole = strcspn(text, ".eE");
    size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    const char *marker = strpbrk(text, "eE");
    long long exponent = marker ? strtoll(marker + 1, NULL, 10) : 0;
    if (exponent < -far)
        exponent = -far;
    char *spelling = GES_ARENA_NEW(arena, char, whole + fraction + EXPONENT_ROOM);
    if (!spelling)
        return 0;
    memcpy(spelling, text, whole);
    memcpy(spelling + whole, text + whole + 1, fraction);
    (void)snprintf(spelling + whole + fraction, EXPONENT_ROOM, "e%lld",
                   exponent - (long long)fraction);
    return strtod(spelling, NULL);
}

static bool consists_of(const char *text, const char *characters)
{
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

static bool is_date(const char *text)
{
    if (strspn(text, DIGITS) != 4)
        return false;
    text += 4;
    for (int part = 0; part < 2; part++) {
        size_t digits = *text == '-' ? strspn(text + 1, DIGITS) : 0;
        if (digits < 1 || digits > 2)
            return false;
        text += 1 + digits;
    }
    return *text == '\0' || (strchr("Tt ", *text) && ges_is_digit(text[1]));
}

/* What a full YAML reader would take a plain scalar for, where the subset has no such thing. */
static const char *foreign_meaning(const char *text)
{
    static const char *const specials[] = {".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", NULL};
    if (is_date(text))
        return "a date";
    if (strcmp(text, "~") == 0)
        return "null";
    text += *text == '-' || *text == '+';
    if (ges_word_index(specials, text) >= 0)
        return "a number that is not finite";
    if (ges_is_digit(*text) && strchr(text, ':') && consists_of(text, DIGITS ":."))
        return "a sexagesimal number";
    if (*text == '0' &&
        (consists_of(text + 1, DIGITS) || (text[1] == 'x' && consists_of(text + 2, HEX_DIGITS)) ||
         ((text[1] == 'o' || text[1] == 'b') && consists_of(text + 2, DIGITS))))
        return "a number that is not decimal";
    return NULL;
}

static bool resolve_plain(GesReading *reading, GesDatum *datum)
{
    const char *foreign = foreign_meaning(datum->text);
    if (foreign) {
        return ges_reading_refuse(reading, datum->range, GES_CODE_UNSUPPORTED,
                                  "'%s' would be %s in full YAML; quote it", datum->text, foreign);
    }
    if (datum->size == 0) {
        return ges_reading_refuse(reading, datum->range, GES_CODE_SCALAR,
                                  "a value is missing; write null, \"\", [] or {}");
    }
    datum->integer = strcmp(datum->text, "true") == 0;
    if (datum->integer || strcmp(datum->text, "false") == 0)
        datum->kind = GES_DATUM_BOOLEAN;
    else if (strcmp(datum->text, "null") == 0)
        datum->kind = GES_DATUM_NULL;
    else if (ges_scalar_is_number(datum->text))
        datum->kind = GES_DATUM_NUMBER;
    return true;
}

/* The code unit of `\uXXXX` at `text`, or -1. A closing quote always ends the digits. */
static int32_t read_code_unit(const char *text)
{
    char digits[5] = "";
    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    for (size_t i = 0; i < 4; i++) {
        if (!strchr(HEX_DIGITS, text[2 + i]))
            return -1;
        digits[i] = text[2 + i];
    }
    return (int32_t)strtol(digits, NULL, 16);
}

/* The scalar that the escape at `*text` stands for, or -1. Moves `*text` past it. */
static int32_t read_escape(const char **text)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    enum { HIGH = 0xD800, LOW = 0xDC00, END = 0xE000, UNIT_SIZE = 6 };
    const char *letter = strchr(letters, (*text)[1]);
    if (letter) {
        *text += 2;
        return (unsigned char)meanings[letter - letters];
    }
    int32_t first = read_code_unit(*text);
    if (first < 0 || (first >= LOW && first < END))
        return -1;
    *text += UNIT_SIZE;
    if (first < HIGH || first >= END)
        return first;
    int32_t second = read_code_unit(*text);
    if (second < LOW || second >= END)
        return -1;
    *text += UNIT_SIZE;
    return 0x10000 + (first - HIGH) * 0x400 + (second - LOW);
}

static bool unquote(GesReading *reading, GesDatum *datum)
{
    const char *from = reading->text + datum->range.offset;
    const char *end = from + datum->range.size - 1;
    const char quote = *from++;
    char *text = GES_ARENA_NEW(reading->arena, char, datum->range.size);
    if (!text)
        return false;
    datum->text = text;
    while (from < end) {
        if (*from != '\\' || quote == '\'') {
            text[datum->size++] = *from;
            from += *from == quote ? 2 : 1;
            continue;
        }
        GesByteRange escape = {(size_t)(from - reading->text), 1};
        int32_t scalar = read_escape(&from);
        if (scalar < 0) {
            return ges_reading_refuse(reading, escape, GES_CODE_SCALAR,
                                      "expected one of JSON's escapes, with surrogates in pairs");
        }
        datum->size += (size_t)utf8proc_encode_char(scalar, (utf8proc_uint8_t *)text + datum->size);
    }
    return true;
}

GesDatum *ges_scalar_read(GesReading *reading, GesByteRange range)
{
    const char *text = reading->text + range.offset;
    bool quoted = range.size > 0 && (*text == '"' || *text == '\'');
    GesDatum *datum = ges_datum_bytes(reading->arena, text, quoted ? 0 : range.size);
    if (!datum)
        return NULL;
    datum->range = range;
    return (quoted ? unquote(reading, datum) : resolve_plain(reading, datum)) ? datum : NULL;
}
