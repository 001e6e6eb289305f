/* Numbers to and from their decimal spelling. The C library does the correct
 * rounding, but is never shown a decimal point, which is what locales change. */
#include "value/decimal.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/names.h"
#include "value/number.h"

/* No double needs more digits than this to be rounded correctly. */
enum { MOST_DIGITS = 780 };

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* A token being read. Its magnitude is the digits times ten to the exponent. */
typedef struct Decimal {
    const char *at, *end;
    bool underscores;
    bool dropped; /* a digit that is not zero did not fit */
    size_t count;
    int64_t exponent;
    char digits[MOST_DIGITS + GES_NUMBER_SIZE];
} Decimal;

static bool accept(Decimal *decimal, const char *word)
{
    const size_t size = strlen(word);
    if ((size_t)(decimal->end - decimal->at) < size || memcmp(decimal->at, word, size) != 0)
        return false;
    decimal->at += size;
    return true;
}

/* The next digit of a run in which `seen` have been read, or -1. */
static int next_digit(Decimal *decimal, size_t seen)
{
    const char *at = decimal->at;
    const bool separated = seen > 0 && at < decimal->end && *at == '_';
    if (at + separated >= decimal->end || !ges_is_digit(at[separated]))
        return -1;
    decimal->underscores |= separated;
    decimal->at += separated + 1;
    return at[separated] - '0';
}

static size_t read_digits(Decimal *decimal)
{
    size_t seen = 0;
    for (int digit = 0; (digit = next_digit(decimal, seen)) >= 0; seen++) {
        if (decimal->count == MOST_DIGITS) {
            decimal->dropped |= digit != 0;
            decimal->exponent++;
        } else if (digit || decimal->count) {
            decimal->digits[decimal->count++] = (char)('0' + digit);
        }
    }
    return seen;
}

static bool read_exponent(Decimal *decimal)
{
    const bool negative = !accept(decimal, "+") && accept(decimal, "-");
    int64_t exponent = 0;
    size_t seen = 0;
    for (int digit = 0; (digit = next_digit(decimal, seen)) >= 0; seen++)
        if (exponent < INT64_C(1) << 48)
            exponent = exponent * 10 + digit;
    decimal->exponent += negative ? -exponent : exponent;
    return seen > 0;
}

static bool read_finite(Decimal *decimal, bool groups_allowed)
{
    const size_t first = read_digits(decimal);
    bool grouped = false;
    while (groups_allowed && accept(decimal, ",")) {
        grouped = true;
        if (first > 3 || read_digits(decimal) != 3)
            return false;
    }
    if (accept(decimal, ".")) {
        const size_t fraction = read_digits(decimal);
        if (!fraction)
            return false;
        decimal->exponent -= (int64_t)fraction;
    }
    if ((accept(decimal, "e") || accept(decimal, "E")) && !read_exponent(decimal))
        return false;
    return first > 0 && !(grouped && decimal->underscores);
}

/* `digits` has room for the exponent after it. */
static double nearest_double(char *digits, size_t count, int64_t exponent)
{
    digits[count] = 'e';
    ges_write_integer(exponent, digits + count + 1);
    return strtod(digits, NULL);
}

/* An integer in range is exact, and anything else is rounded once. */
static GesValue to_number(Decimal *decimal, bool negative, GesUnit unit)
{
    if (decimal->dropped) {
        decimal->digits[decimal->count++] = '1';
        decimal->exponent--;
    }
    for (; decimal->count && decimal->digits[decimal->count - 1] == '0'; decimal->count--)
        decimal->exponent++;
    const int64_t exponent = decimal->count ? decimal->exponent : 0;
    uint64_t whole = 0;
    for (size_t i = 0; i < decimal->count && i < 19; i++)
        whole = whole * 10 + (uint64_t)(decimal->digits[i] - '0');

    if (exponent >= 0 && (int64_t)decimal->count + exponent <= 19) {
        whole *= (uint64_t)powers_of_ten[exponent];
        if (whole <= (uint64_t)INT64_MAX + negative)
            return ges_make_quantity((int64_t)(negative ? 0 - whole : whole), unit);
    }
    const double magnitude = decimal->count <= 15 && exponent < 0 && exponent >= -22
                                 ? (double)whole / powers_of_ten[-exponent]
                                 : nearest_double(decimal->digits, decimal->count, exponent);
    return ges_make_number(negative ? -magnitude : magnitude, unit);
}

static GesValue read_token(const char *bytes, size_t size, bool groups_allowed, bool *percent)
{
    Decimal decimal; /* the digits need no clearing */
    decimal.at = bytes;
    decimal.end = bytes + size;
    decimal.underscores = decimal.dropped = false;
    decimal.count = 0;
    decimal.exponent = 0;

    const bool negative = !accept(&decimal, "+") && accept(&decimal, "-");
    const bool infinite = accept(&decimal, "Infinity");
    if (!infinite && !read_finite(&decimal, groups_allowed))
        return GES_NOTHING_VALUE;
    *percent = accept(&decimal, "%");
    GesUnit unit = GES_UNIT_NONE;
    for (GesUnit each = GES_UNIT_DEGREE; each <= GES_UNIT_SECOND && !unit && !*percent; each++)
        if (accept(&decimal, ges_unit_suffix(each)))
            unit = each;
    if (decimal.at != decimal.end)
        return GES_NOTHING_VALUE;
    if (infinite)
        return ges_make_number(negative ? -HUGE_VAL : HUGE_VAL, unit);
    decimal.exponent -= *percent ? 2 : 0;
    return to_number(&decimal, negative, unit);
}

GesValue ges_read_number(const char *bytes, size_t size)
{
    bool percent = false;
    const GesValue number = read_token(bytes, size, false, &percent);
    if (!percent || ges_is_nothing(number))
        return number;
    return isfinite(ges_double_of(number)) ? ges_make_percentage(ges_double_of(number))
                                           : GES_NOTHING_VALUE;
}

GesValue ges_read_numeric_text(const char *bytes, size_t size)
{
    /* Most numeric texts are a few plain digits. */
    int64_t plain = 0;
    size_t digits = 0;
    for (; digits < size && digits < 18 && ges_is_digit(bytes[digits]); digits++)
        plain = plain * 10 + (bytes[digits] - '0');
    if (digits == size && size > 0)
        return ges_make_integer(plain);

    for (; size && (*bytes == ' ' || *bytes == '\t'); size--)
        bytes++;
    while (size && (bytes[size - 1] == ' ' || bytes[size - 1] == '\t'))
        size--;
    bool percent = false;
    return read_token(bytes, size, true, &percent);
}

size_t ges_write_integer(int64_t number, char text[GES_NUMBER_SIZE])
{
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    size_t size = number < 0 ? 2 : 1;
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        size++;
    text[0] = '-';
    text[size] = '\0';
    char *at = text + size;
    do {
        *--at = (char)('0' + magnitude % 10);
    } while (magnitude /= 10);
    return size;
}

/* Rounds to `count` digits, and says whether they give the number back. */
static bool try_digits(double number, int count, char *digits, int *point)
{
    char spelt[GES_NUMBER_SIZE];
    (void)snprintf(spelt, sizeof spelt, "%.*e", count - 1, number);
    const char *at = spelt;
    for (size_t i = 0; *at != 'e'; at++)
        if (ges_is_digit(*at))
            digits[i++] = *at;
    *point = (int)strtol(at + 1, NULL, 10) + 1;
    return count == DBL_DECIMAL_DIG ||
           nearest_double(digits, (size_t)count, *point - count) == number;
}

size_t ges_shortest_digits(double number, char digits[18], int *point)
{
    char found[2 * GES_NUMBER_SIZE] = {0};
    int count = 0;
    /* Most numbers in a game have few decimals, and one exact division finds those. */
    for (int decimals = 0; !count && decimals <= 9 && number * powers_of_ten[decimals] < 1e15;
         decimals++) {
        const int64_t scaled = (int64_t)(number * powers_of_ten[decimals] + 0.5);
        if ((double)scaled / powers_of_ten[decimals] == number) {
            count = (int)ges_write_integer(scaled, found);
            *point = count - decimals;
        }
    }
    if (!count)
        for (count = number < DBL_MIN ? 1 : DBL_DIG; !try_digits(number, count, found, point);)
            count++;
    while (count > 1 && found[count - 1] == '0')
        count--;
    memcpy(digits, found, (size_t)count);
    digits[count] = '\0';
    return (size_t)count;
}

/* Writes `number` times ten to the power `scale`, with no rounding in between. */
static size_t write_scaled(double number, int scale, char *text)
{
    char *at = text;
    if (number < 0)
        *at++ = '-';
    if (number == 0 || isinf(number))
        return (size_t)(at - text) +
               (size_t)snprintf(at, sizeof "Infinity", "%s", number == 0 ? "0" : "Infinity");

    char digits[18];
    int point = 0;
    const int count = (int)ges_shortest_digits(fabs(number), digits, &point);
    point += scale;
    const bool scientific = point < -3 || point > (count > DBL_DIG ? count : DBL_DIG);
    const int whole = scientific ? 1 : point;
    for (int place = whole > 0 ? 0 : whole - 1; place < count || place < whole; place++) {
        if (place == whole)
            *at++ = '.';
        *at++ = (char)(place >= 0 && place < count ? digits[place] : '0');
    }
    *at = '\0';
    if (scientific) {
        char exponent[GES_NUMBER_SIZE];
        const size_t size = ges_write_integer(point - 1, exponent);
        *at++ = 'e';
        at = (char *)memcpy(at, exponent, size + 1) + size;
    }
    return (size_t)(at - text);
}

size_t ges_write_double(double number, char text[GES_NUMBER_SIZE])
{
    return isnan(number) ? (size_t)snprintf(text, GES_NUMBER_SIZE, "NaN")
                         : write_scaled(number, 0, text);
}

size_t ges_write_number(GesValue number, char text[GES_NUMBER_SIZE])
{
    const bool percent = ges_kind_of(number) == GES_PERCENTAGE;
    const GesValue plain = ges_without_percentage(number);
    const char *suffix = percent ? "%" : ges_unit_suffix(ges_unit_of(number));
    size_t size = 0;
    if (ges_kind_of(plain) == GES_INTEGER) {
        size = ges_write_integer(ges_integer_of(plain), text);
        if (percent && plain.bits)
            suffix = "00%";
    } else {
        size = write_scaled(ges_float_of(plain), percent ? 2 : 0, text);
    }
    for (; *suffix; suffix++)
        text[size++] = *suffix;
    text[size] = '\0';
    return size;
}
