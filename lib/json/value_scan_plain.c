/* Reads an ordinary plain message straight from its bytes, without building a JSON tree.
 *
 * A tree costs more than all the rest of an event. This is only a short cut: it gives up on
 * anything unusual or wrong, and the general reader then decides and explains.
 */
#include <math.h>
#include <string.h>

#include "support/names.h"
#include "value/decimal.h"
#include "json/value_reader.h"

/* Each function that scans a value pushes it, and returns false to give up. */
typedef struct Scanner {
    GesValueReader *reader;
    const char *at; /* the text's terminator stops every loop */
} Scanner;

static bool scan_value(Scanner *scanner, size_t level);

static char peek(Scanner *scanner)
{
    while (*scanner->at == ' ' || *scanner->at == '\t')
        scanner->at++;
    return *scanner->at;
}

static bool take(Scanner *scanner, char byte)
{
    bool found = peek(scanner) == byte;
    scanner->at += found;
    return found;
}

static bool take_word(Scanner *scanner, const char *word)
{
    bool found = peek(scanner) == *word && strncmp(scanner->at, word, strlen(word)) == 0;
    scanner->at += found ? strlen(word) : 0;
    return found;
}

/* Puts `value` in the place of the parts from `base` up. */
static bool replace(Scanner *scanner, size_t base, GesValue value)
{
    ges_reader_pop(scanner->reader, base);
    ges_reader_push(scanner->reader, value);
    return ges_kind(value) != GES_ERROR && ges_reading(scanner->reader);
}

static bool push(Scanner *scanner, GesValue value)
{
    return replace(scanner, scanner->reader->part_count, value);
}

/* `make` turns the string into a text, a tag or what a literal spells. */
static bool scan_string(Scanner *scanner,
                        GesValue (*make)(const GesAllocator *, const char *, size_t))
{
    if (!take(scanner, '"'))
        return false;
    const char *start = scanner->at, *end = start;
    bool escaped = false;
    for (; (unsigned char)*end >= ' ' && *end != '"'; end++) {
        escaped |= *end == '\\';
        end += *end == '\\' && end[1] != '\0';
    }
    if (*end != '"')
        return false;
    scanner->at = end + 1;
    if (!escaped)
        return push(scanner, make(scanner->reader->allocator, start, (size_t)(end - start)));
    json_t *string = json_loadb(start - 1, (size_t)(end - start) + 2, JSON_DECODE_ANY, NULL);
    bool pushed =
        string && push(scanner, make(scanner->reader->allocator, json_string_value(string),
                                     json_string_length(string)));
    json_decref(string);
    return pushed;
}

/* Among other members, or spelt with an escape, `$ges` is left to the general reader. */
static bool scan_key(Scanner *scanner)
{
    const GesValueReader *reader = scanner->reader;
    return scan_string(scanner, ges_new_text) &&
           strcmp(ges_text(&reader->parts[reader->part_count - 1], NULL), "$ges") != 0 &&
           take(scanner, ':');
}

static bool scan_number(Scanner *scanner)
{
    const char *start = scanner->at, *digits = start + (*start == '-'), *end = digits;
    while (ges_is_digit(*end))
        end++;
    if (end == digits || (*digits == '0' && end > digits + 1))
        return false;
    const char *whole_end = end;
    while (ges_is_digit(*end) || *end == '.' || *end == 'e' || *end == 'E' || *end == '+' ||
           *end == '-')
        end++;
    scanner->at = end;
    /* Over these characters, and with no leading zero, the language's grammar is JSON's. */
    GesValue number = ges_read_number(start, (size_t)(end - start));
    if (end == whole_end)
        return end - digits <= 18 && push(scanner, number);
    return ges_kind(number) != GES_NOTHING && isfinite(ges_as_float(number)) &&
           push(scanner, ges_float(ges_as_float(number), GES_UNIT_NONE));
}

static bool scan_array(Scanner *scanner, size_t level, bool tags)
{
    GesValueReader *reader = scanner->reader;
    size_t base = reader->part_count;
    if (!take(scanner, '['))
        return false;
    for (bool first = true; !take(scanner, ']'); first = false)
        if (!(first || take(scanner, ',')) ||
            !(tags ? scan_string(scanner, ges_new_tag) : scan_value(scanner, level + 1)))
            return false;
    size_t count = reader->part_count - base;
    if (tags && count <= 1)
        return count == 1 || push(scanner, ges_nothing());
    return replace(scanner, base,
                   ges_new_list(reader->allocator, count ? reader->parts + base : NULL, count));
}

/* Scans the rest of an object, and leaves its `*count` keys followed by their values. */
static bool scan_members(Scanner *scanner, size_t level, size_t *count)
{
    GesValueReader *reader = scanner->reader;
    size_t base = reader->part_count;
    for (*count = 0; !take(scanner, '}'); ++*count)
        if (!(*count == 0 || take(scanner, ',')) || !scan_key(scanner) ||
            !scan_value(scanner, level + 1))
            return false;
    /* The pairs are parted by way of spare room above them, which also makes `parts` an array. */
    for (size_t i = 0; i <= *count; i++)
        if (!push(scanner, ges_nothing()))
            return false;
    GesValue *parts = reader->parts + base;
    for (size_t i = 0; i < *count; i++) {
        parts[2 * *count + i] = parts[2 * i + 1];
        parts[i] = parts[2 * i];
    }
    memcpy(parts + *count, parts + 2 * *count, *count * sizeof *parts);
    reader->part_count = base + 2 * *count;
    return true;
}

static bool scan_object(Scanner *scanner, size_t level)
{
    GesValueReader *reader = scanner->reader;
    size_t base = reader->part_count, count;
    if (take_word(scanner, "\"$ges\""))
        return take(scanner, ':') && scan_string(scanner, ges_new_parsed) && take(scanner, '}');
    if (!scan_members(scanner, level, &count))
        return false;
    GesValue map =
        ges_new_map(reader->allocator, reader->parts + base, reader->parts + base + count, count);
    return replace(scanner, base, map) && (size_t)ges_length(map) == count;
}

static bool scan_value(Scanner *scanner, size_t level)
{
    if (level > GES_JSON_MAX_DEPTH)
        return false;
    switch (peek(scanner)) {
    case '"': return scan_string(scanner, ges_new_text);
    case '[': return scan_array(scanner, level, false);
    case '{': return take(scanner, '{') && scan_object(scanner, level);
    case 't': return take_word(scanner, "true") && push(scanner, ges_boolean(true));
    case 'f': return take_word(scanner, "false") && push(scanner, ges_boolean(false));
    case 'n': return take_word(scanner, "null") && push(scanner, ges_nothing());
    default: return scan_number(scanner);
    }
}

static bool take_key(Scanner *scanner, char before, const char *key)
{
    const char *start = scanner->at;
    if (take(scanner, before) && take_word(scanner, key) && take(scanner, ':'))
        return true;
    scanner->at = start;
    return false;
}

/* Leaves the name, `*count` labels, as many arguments, and the tags. */
static bool scan_parts(Scanner *scanner, size_t *count)
{
    *count = 0;
    return take_key(scanner, '{', "\"name\"") && scan_string(scanner, ges_new_text) &&
           (!take_key(scanner, ',', "\"args\"") ||
            (take(scanner, '{') && scan_members(scanner, 0, count))) &&
           (take_key(scanner, ',', "\"tags\"") ? scan_array(scanner, 0, true)
                                               : push(scanner, ges_nothing())) &&
           take(scanner, '}');
}

static GesValue new_message(GesValueReader *reader, size_t count)
{
    const GesValue *labels = reader->parts + 1, *arguments = labels + count;
    for (size_t i = 0; i < count; i++) {
        size_t size;
        const char *label = ges_text(&labels[i], &size);
        if (!ges_is_lower_name(label, size))
            return ges_nothing();
    }
    GesValue signature =
        ges_reader_find_signature(reader, ges_text(reader->parts, NULL), labels, count);
    GesValue message =
        ges_new_message(reader->allocator, signature, arguments, count, arguments[count]);
    ges_release(signature);
    return message;
}

GesValue ges_scan_plain_message(GesValueReader *reader, const char *text, size_t size)
{
    Scanner scanner = {reader, text};
    GesValue message = ges_nothing();
    size_t count;
    reader->json.status = GES_OK;
    /* A text this short cannot pass the limits on values or on length. */
    if (size <= GES_JSON_MAX_VALUES && scan_parts(&scanner, &count) && peek(&scanner) == '\0' &&
        scanner.at == text + size)
        message = new_message(reader, count);
    ges_reader_pop(reader, 0);
    return ges_kind(message) == GES_MESSAGE ? message : ges_nothing();
}
