/* The schemas of portable values and messages, and the canonical form of an expected one. */
#include "conform/portable.h"
#include "conform/scalar.h"
#include "conform/schema.h"
#include "support/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Scalars ---- */

static bool is_spelling(const GesDatum *datum)
{
    return (datum->kind == GES_DATUM_TEXT || datum->kind == GES_DATUM_NUMBER) &&
           strlen(datum->text) == datum->size;
}

static void respell(GesDatum *datum, const char *text)
{
    datum->text = text;
    datum->size = strlen(text);
}

static bool read_int64(GesReading *reading, GesDatum *datum)
{
    bool fits = is_spelling(datum) && ges_scalar_to_int64(datum->text, &datum->integer) &&
                strcmp(datum->text, "-0") != 0;
    datum->kind = GES_DATUM_TEXT;
    return ges_schema_demand(reading, datum, fits,
                             "expected a signed 64-bit integer in canonical form, such as \"-7\"");
}

static bool read_binary64(GesReading *reading, GesDatum *datum)
{
    static const char *const names[] = {"Infinity", "-Infinity", "NaN", NULL};
    static const double specials[] = {INFINITY, -INFINITY, NAN};
    int special = ges_word_index(names, datum->text);
    if (!ges_schema_demand(reading, datum,
                           is_spelling(datum) &&
                               (special >= 0 || ges_scalar_is_number(datum->text)),
                           "expected a number such as \"0.1\", \"1e20\", \"-Infinity\" or \"NaN\""))
        return false;
    datum->kind = GES_DATUM_BINARY64;
    datum->real =
        special >= 0 ? specials[special] : ges_scalar_to_double(reading->arena, datum->text);
    return ges_schema_demand(reading, datum, special >= 0 || isfinite(datum->real),
                             "this number is too large for Binary64");
}

/* Public suites quote some of their truth values. */
static bool read_truth(GesReading *reading, GesDatum *datum)
{
    static const char *const names[] = {"false", "true", NULL};
    datum->integer = ges_word_index(names, datum->text);
    datum->kind = GES_DATUM_BOOLEAN;
    return ges_schema_demand(reading, datum, datum->integer >= 0, "expected true or false");
}

static bool read_unit(GesReading *reading, GesDatum *datum)
{
    for (GesUnit unit = GES_UNIT_DEGREE; ges_portable_unit_names[unit]; unit++) {
        const char *name = ges_portable_unit_names[unit];
        if (strcmp(datum->text, name) == 0 || strcmp(datum->text, ges_unit_suffix(unit)) == 0) {
            datum->integer = unit;
            respell(datum, name);
            return true;
        }
    }
    return ges_schema_demand(reading, datum, false,
                             "a unit is \":meter\", \":second\" or \":degree\", or m, s or °");
}

const GesSchema ges_schema_int64_text = {.rule = read_int64};
const GesSchema ges_schema_binary64 = {.rule = read_binary64};
static const GesSchema truth = {.rule = read_truth};
static const GesSchema unit = {.kind = GES_SCHEMA_NAME, .rule = read_unit};

/* ---- Values and messages as they are written ---- */

static const GesSchema argument = {GES_FIELDS({"name", &ges_schema_name, GES_REQUIRED},
                                              {"value", &ges_schema_given_value, GES_REQUIRED})};
const GesSchema ges_schema_given_arguments = {.kind = GES_SCHEMA_LIST, .item = &argument};

static const GesSchema message = {GES_FIELDS({"name", &ges_schema_name, GES_REQUIRED},
                                             {"tags", GES_LIST_OF(&ges_schema_name), GES_DEFAULTED},
                                             {"args", &ges_schema_given_arguments, GES_DEFAULTED})};

static const GesSchema entry = {GES_FIELDS({"key", &ges_schema_string, GES_REQUIRED},
                                           {"value", &ges_schema_given_value, GES_REQUIRED})};

static const GesSchema typed = {GES_FIELDS({"type", &ges_schema_name, GES_REQUIRED})};
static const GesSchema measured = {.base = &typed, GES_FIELDS({"unit", &unit, GES_REQUIRED})};

#define RANGE_OF(schema)                                                                         \
    (&(const GesSchema){.base = &typed,                                                          \
                        GES_FIELDS({"from", schema, GES_REQUIRED}, {"to", schema, GES_REQUIRED}, \
                                   {"step", schema, GES_REQUIRED})})

static const GesSchema spatial = {
    .base = &typed,
    GES_FIELDS({"x", &ges_schema_binary64, GES_REQUIRED}, {"y", &ges_schema_binary64, GES_REQUIRED},
               {"z", &ges_schema_binary64, GES_REQUIRED}, {"unit", &unit, GES_OPTIONAL})};
static const GesSchema keyed = {.base = &typed,
                                GES_FIELDS({"entries", GES_LIST_OF(&entry), GES_REQUIRED})};

static const GesSchema *const variants[] = {
    [GES_PORTABLE_NOTHING] = &typed,
    [GES_PORTABLE_BOOLEAN] = GES_EXTENDED(&typed, "value", &truth),
    [GES_PORTABLE_TEXT] = GES_EXTENDED(&typed, "value", &ges_schema_string),
    [GES_PORTABLE_TAG] = GES_EXTENDED(&typed, "value", &ges_schema_string),
    [GES_PORTABLE_INT64] = GES_EXTENDED(&typed, "value", &ges_schema_int64_text),
    [GES_PORTABLE_BINARY64] = GES_EXTENDED(&typed, "value", &ges_schema_binary64),
    [GES_PORTABLE_QUANTITY_INT64] = GES_EXTENDED(&measured, "value", &ges_schema_int64_text),
    [GES_PORTABLE_QUANTITY_BINARY64] = GES_EXTENDED(&measured, "value", &ges_schema_binary64),
    [GES_PORTABLE_PERCENTAGE] = GES_EXTENDED(&typed, "value", &ges_schema_binary64),
    [GES_PORTABLE_VECTOR] = &spatial,
    [GES_PORTABLE_POINT] = &spatial,
    [GES_PORTABLE_RANGE_INT64] = RANGE_OF(&ges_schema_int64_text),
    [GES_PORTABLE_RANGE_BINARY64] = RANGE_OF(&ges_schema_binary64),
    [GES_PORTABLE_DICE] = GES_EXTENDED(&typed, "rolls", GES_LIST_OF(&ges_schema_int32)),
    [GES_PORTABLE_LIST] = GES_EXTENDED(&typed, "items", GES_LIST_OF(&ges_schema_given_value)),
    [GES_PORTABLE_MAP] = &keyed,
    [GES_PORTABLE_MESSAGE] = GES_EXTENDED(&typed, "message", &message),
    [GES_PORTABLE_CUSTOM] = &keyed,
};

static bool read_value(GesReading *reading, GesDatum *value)
{
    GesDatum *type = ges_datum_get(value, "type");
    if (!type)
        return ges_schema_check(reading, &typed, value, "value");
    type->integer = ges_word_index(ges_portable_type_names, type->text);
    if (type->integer < 0) {
        type->integer = GES_PORTABLE_CUSTOM;
        if (type->text[0] != ':' || !ges_is_upper_name(type->text + 1, type->size - 1)) {
            return ges_reading_refuse(reading, type->range, GES_CODE_INVALID,
                                      "'%s' is no value type; expected one such as \":Text\", "
                                      "\":Number.int64\" or \":MyRecord\"",
                                      type->text);
        }
    }
    value->role = GES_ROLE_VALUE;
    return ges_schema_check(reading, variants[type->integer], value, type->text);
}

static bool read_message(GesReading *reading, GesDatum *datum)
{
    return ges_schema_check(reading, &message, datum, "message");
}

const GesSchema ges_schema_given_value = {.rule = read_value};
const GesSchema ges_schema_given_message = {.rule = read_message};

/* ---- The canonical form of what is expected. No constructor of the product takes part. ---- */

static int compare_keys(const GesDatumEntry *left, const GesDatumEntry *right)
{
    const GesDatum *a = ges_datum_get(left->value, "key");
    const GesDatum *b = ges_datum_get(right->value, "key");
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

static int by_key_then_place(const void *left, const void *right)
{
    const GesDatumEntry *a = left;
    const GesDatumEntry *b = right;
    int order = compare_keys(a, b);
    return order != 0 ? order : (a->key_offset > b->key_offset) - (a->key_offset < b->key_offset);
}

/* Of two equal keys the later wins. The order of UTF-8 bytes is that of scalars. */
static void sort_entries(GesDatum *list)
{
    if (ges_datum_count(list) < 2)
        return;
    qsort(list->entries, list->count, sizeof *list->entries, by_key_then_place);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (i + 1 == list->count || compare_keys(&list->entries[i], &list->entries[i + 1]) != 0)
            list->entries[kept++] = list->entries[i];
    }
    list->count = kept;
}

/* NaN spells invalid mathematics, which a script sees as nothing. */
static void replace_nan(GesDatum *value)
{
    for (size_t i = 0; i < value->count; i++) {
        if (isnan(value->entries[i].value->real)) {
            GesDatum *type = ges_datum_get(value, "type");
            respell(type, ges_portable_type_names[GES_PORTABLE_NOTHING]);
            type->integer = GES_PORTABLE_NOTHING;
            value->entries[0] = (GesDatumEntry){"type", type, type->range.offset};
            value->count = 1;
        }
    }
}

static void make_canonical(GesDatum *datum)
{
    if (datum->role == GES_ROLE_VALUE) {
        replace_nan(datum);
        sort_entries(ges_datum_get(datum, "entries"));
    }
    const GesDatum *tags = ges_datum_get(datum, "tags");
    for (size_t i = 0; i < ges_datum_count(tags); i++) {
        GesDatum *tag = ges_datum_at(tags, i);
        respell(tag, tag->text + (tag->text[0] == '#'));
    }
    for (size_t i = 0; i < datum->count; i++)
        make_canonical(datum->entries[i].value);
}

static bool expect_value(GesReading *reading, GesDatum *value)
{
    if (!read_value(reading, value))
        return false;
    make_canonical(value);
    return true;
}

static bool expect_message(GesReading *reading, GesDatum *datum)
{
    if (!read_message(reading, datum))
        return false;
    make_canonical(datum);
    return true;
}

const GesSchema ges_schema_expected_value = {.rule = expect_value};
const GesSchema ges_schema_expected_message = {.rule = expect_message};
