/* Values as text, in the forms that `parse` reads back. */
#include <float.h>
#include <math.h>

#include "support/names.h"
#include "value/context.h"
#include "value/decimal.h"
#include "value/external.h"
#include "value/map.h"
#include "value/range.h"
#include "value/text.h"

/* Spelling a value takes far longer than looking at one. */
enum { VALUE_COST = 32, FLOAT_COST = 512 };

typedef struct Formatter {
    GesContext *context;
    GesValue *text;
    unsigned depth;
} Formatter;

static void put_value(Formatter *formatter, GesValue value);

static void put(const Formatter *formatter, const char *word)
{
    ges_text_append(formatter->context, formatter->text, word, strlen(word));
}

static void put_text(const Formatter *formatter, GesValue text)
{
    ges_text_append_text(formatter->context, formatter->text, text);
}

/* Kept out of line, so that its buffer is not in each frame of a deep value. */
__attribute__((noinline)) static void put_number(const Formatter *formatter, GesValue number)
{
    char spelt[GES_NUMBER_SIZE];
    const size_t size = ges_write_number(number, spelt);
    const bool subnormal = fpclassify(ges_double_of(number)) == FP_SUBNORMAL;
    if (ges_kind_of(number) == GES_INTEGER ||
        ges_spend(formatter->context, subnormal ? DBL_DIG * FLOAT_COST : FLOAT_COST))
        ges_text_append(formatter->context, formatter->text, spelt, size);
}

static void put_quoted(const Formatter *formatter, GesValue text)
{
    GesBytes rest = ges_bytes_of(&text);
    put(formatter, "\"");
    for (bool more = true; more && ges_spend(formatter->context, VALUE_COST);) {
        const char *quote = memchr(rest.bytes, '"', rest.size);
        const size_t size = quote ? (size_t)(quote - rest.bytes) + 1 : rest.size;
        ges_text_append(formatter->context, formatter->text, rest.bytes, size);
        put(formatter, "\"");
        rest = (GesBytes){rest.bytes + size, rest.size - size};
        more = quote && !formatter->context->stop;
    }
}

static void put_items(Formatter *formatter, const char *opening, const GesList *list)
{
    put(formatter, opening);
    for (uint32_t i = 0; i < list->length && !formatter->context->stop; i++) {
        put(formatter, i ? ", " : "");
        put_value(formatter, list->items[i]);
    }
    put(formatter, "]");
}

static void put_entries(Formatter *formatter, GesValue value)
{
    const GesMap *map = ges_sorted_map(formatter->context, value);
    put(formatter, map->shape->length ? "[" : "[:");
    for (uint32_t i = 0; i < map->shape->length && !formatter->context->stop; i++) {
        const GesBytes key = ges_bytes_of(&map->shape->keys[i]);
        put(formatter, i ? ", " : "");
        ges_spend(formatter->context, key.size / 4);
        (ges_is_lower_name(key.bytes, key.size) ? put_text : put_quoted)(formatter,
                                                                         map->shape->keys[i]);
        put(formatter, ": ");
        put_value(formatter, map->values[i]);
    }
    put(formatter, "]");
}

static void put_record(Formatter *formatter, GesValue value)
{
    const GesValue record = ges_fields_of(formatter->context, value);
    if (ges_is_nothing(record))
        return;
    put(formatter, ":Record(");
    put_quoted(formatter, ges_type_name_of(record));
    put(formatter, ", ");
    put_entries(formatter, record);
    put(formatter, ")");
    ges_drop(formatter->context, record);
}

/* A vector, point or range: three numbers, each after its piece of text. */
__attribute__((noinline)) static void put_triple(const Formatter *formatter, GesValue value)
{
    static const char *const pieces[][3] = {{":Vector(x: ", ", y: ", ", z: "},
                                            {":Point(x: ", ", y: ", ", z: "},
                                            {":Range(from: ", ", to: ", ", step: "}};
    GesValue parts[3];
    ges_range_parts(value, &parts[0], &parts[1], &parts[2]);
    for (size_t i = 0; i < 3; i++) {
        put(formatter, pieces[ges_kind_of(value) - GES_VECTOR][i]);
        put_number(formatter, ges_is_spatial(value) ? ges_item(value, i) : parts[i]);
    }
    put(formatter, ")");
}

static void put_series(const Formatter *formatter, GesValue series)
{
    put(formatter, ges_series_kind_of(series) == GES_SERIES_FIBONACCI
                       ? ":Series(fibonacci, offset: "
                       : ":Series(factorial, offset: ");
    put_number(formatter, ges_make_integer(ges_integer_of(series)));
    put(formatter, ")");
}

static void put_signature_or_message(Formatter *formatter, GesValue value)
{
    const bool message = ges_kind_of(value) == GES_MESSAGE;
    put(formatter, message ? ":Message(" : ":Handler(");
    put_text(formatter, ges_name(value));
    put(formatter, "(");
    for (size_t i = 0; i < (size_t)ges_length(value) && !formatter->context->stop; i++) {
        const bool labelled = !message || !ges_text_is(ges_key(value, i), "_");
        put(formatter, i ? ", " : "");
        if (labelled)
            put_text(formatter, ges_key(value, i));
        if (message) {
            put(formatter, labelled ? ": " : "");
            put_value(formatter, ges_item(value, i));
        }
    }
    put(formatter, ")");
    const GesValue tags = ges_message_tags(value);
    for (size_t i = 0; i < (size_t)ges_length(tags); i++) {
        put(formatter, i ? ", " : " with ");
        put_value(formatter, ges_item(tags, i));
    }
    put(formatter, ")");
}

static void put_value(Formatter *formatter, GesValue value)
{
    if (formatter->depth > GES_MAX_VALUE_DEPTH)
        ges_stop_too_deep(formatter->context);
    if (formatter->context->stop || !ges_spend(formatter->context, VALUE_COST))
        return;
    formatter->depth++;
    switch (ges_kind_of(value)) {
    case GES_BOOLEAN: put(formatter, value.bits ? "true" : "false"); break;
    case GES_INTEGER:
    case GES_FLOAT:
    case GES_PERCENTAGE: put_number(formatter, value); break;
    case GES_TEXT: put_quoted(formatter, value); break;
    case GES_TAG:
        put(formatter, "#");
        put_text(formatter, value);
        break;
    case GES_VECTOR:
    case GES_POINT:
    case GES_RANGE: put_triple(formatter, value); break;
    case GES_SERIES: put_series(formatter, value); break;
    case GES_DICE: put_items(formatter, ":Dice[", ges_list_of(value)); break;
    case GES_LIST: put_items(formatter, "[", ges_list_of(value)); break;
    case GES_MAP: put_entries(formatter, value); break;
    case GES_RECORD:
    case GES_EXTERNAL: put_record(formatter, value); break;
    case GES_HANDLER:
    case GES_MESSAGE: put_signature_or_message(formatter, value); break;
    default: put(formatter, "nothing"); break;
    }
    formatter->depth--;
}

void ges_text_append_value(GesContext *context, GesValue *text, GesValue value)
{
    put_value(&(Formatter){context, text, 0}, value);
}

GesValue ges_op_cast_text(GesContext *context, GesValue operand)
{
    if (ges_kind_of(operand) == GES_TEXT)
        return ges_retain(operand);
    return ges_concatenate(context, GES_EMPTY_TEXT, operand);
}
