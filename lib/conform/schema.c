/* Checks data against a schema table. */
#include "conform/schema.h"

#include "conform/scalar.h"
#include "support/buffer.h"
#include "support/names.h"

#include <inttypes.h>
#include <string.h>

static bool is_sha256(GesReading *reading, GesDatum *datum)
{
    enum { DIGIT_COUNT = 64 };
    bool fits =
        datum->size == DIGIT_COUNT && strspn(datum->text, "0123456789ABCDEF") == DIGIT_COUNT;
    datum->kind = GES_DATUM_TEXT; /* a hash may happen to look like a number */
    return ges_schema_demand(reading, datum, fits, "a SHA-256 is 64 upper-case hexadecimal digits");
}

const GesSchema ges_schema_boolean = {.kind = GES_SCHEMA_BOOLEAN};
const GesSchema ges_schema_string = {.kind = GES_SCHEMA_STRING};
const GesSchema ges_schema_name = {.kind = GES_SCHEMA_NAME};
const GesSchema ges_schema_filled_name = {.kind = GES_SCHEMA_NAME, .minimum = 1};
const GesSchema ges_schema_optional_name = {.kind = GES_SCHEMA_NAME, .nullable = true};
const GesSchema ges_schema_id = {.kind = GES_SCHEMA_ID};
const GesSchema ges_schema_count = {.kind = GES_SCHEMA_INTEGER, .maximum = UINT32_MAX};
const GesSchema ges_schema_positive = {
    .kind = GES_SCHEMA_INTEGER, .minimum = 1, .maximum = UINT32_MAX};
const GesSchema ges_schema_int32 = {
    .kind = GES_SCHEMA_INTEGER, .minimum = INT32_MIN, .maximum = INT32_MAX};
const GesSchema ges_schema_int64 = {
    .kind = GES_SCHEMA_INTEGER, .minimum = INT64_MIN, .maximum = INT64_MAX};
const GesSchema ges_schema_sha256 = {.rule = is_sha256};

bool ges_suite_is_id(const char *text)
{
    if (!ges_is_lower(*text))
        return false;
    for (;;) {
        size_t size = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
        text += size;
        if (size == 0 || (*text != '.' && *text != '-'))
            return size > 0 && *text == '\0';
        text++;
    }
}

bool ges_schema_demand(GesReading *reading, const GesDatum *datum, bool condition,
                       const char *message)
{
    return condition || ges_reading_refuse(reading, datum->range, GES_CODE_INVALID, "%s", message);
}

size_t ges_schema_count_keys(const GesDatum *map, const char *const *keys)
{
    size_t count = 0;
    for (; *keys; keys++)
        count += ges_datum_get(map, *keys) != NULL;
    return count;
}

static bool must_be(GesReading *reading, const GesDatum *datum, bool condition, const char *name,
                    const char *what)
{
    return condition || ges_reading_refuse(reading, datum->range, GES_CODE_INVALID,
                                           "'%s' must be %s", name, what);
}

static bool is_name(const GesDatum *datum)
{
    return datum->kind == GES_DATUM_TEXT && strlen(datum->text) == datum->size;
}

static bool check_integer(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                          const char *name)
{
    if (datum->kind == GES_DATUM_NUMBER && ges_scalar_to_int64(datum->text, &datum->integer) &&
        datum->integer >= schema->minimum && datum->integer <= schema->maximum)
        return true;
    return ges_reading_refuse(reading, datum->range, GES_CODE_INVALID,
                              "'%s' must be an integer from %" PRId64 " to %" PRId64, name,
                              schema->minimum, schema->maximum);
}

static bool check_word(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                       const char *name)
{
    datum->integer = is_name(datum) ? ges_word_index(schema->words, datum->text) : -1;
    if (datum->integer >= 0)
        return true;
    GesBuffer words = {.allocator = &reading->arena->allocator};
    for (size_t i = 0; schema->words[i]; i++)
        ges_buffer_printf(&words, "%s%s", i > 0 ? ", " : "", schema->words[i]);
    ges_reading_refuse(reading, datum->range, schema->code ? schema->code : GES_CODE_INVALID,
                       "'%s' must be one of: %s", name, words.failed ? "" : words.bytes);
    ges_buffer_drop(&words);
    return false;
}

static bool check_filled(GesReading *reading, const GesSchema *schema, const GesDatum *datum,
                         const char *name)
{
    const char *code = schema->kind == GES_SCHEMA_RECORD ? GES_CODE_MISSING : GES_CODE_INVALID;
    return datum->count >= (size_t)schema->minimum ||
           ges_reading_refuse(reading, datum->range, code, "'%s' must not be empty", name);
}

static bool check_items(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                        const char *name)
{
    for (size_t i = 0; i < datum->count; i++) {
        const GesDatumEntry *entry = &datum->entries[i];
        if (entry->key) {
            GesDatum key = {.kind = GES_DATUM_TEXT,
                            .range = {entry->key_offset, 0},
                            .text = entry->key,
                            .size = strlen(entry->key)};
            if (!ges_schema_check(reading, schema->key, &key, entry->key))
                return false;
        }
        if (!ges_schema_check(reading, schema->item, entry->value, entry->key ? entry->key : name))
            return false;
    }
    return true;
}

/* The field with the name nearest to `key`, or NULL if none is near. */
static const GesSchemaField *nearest_field(const GesSchema *schema, const char *key)
{
    const GesSchemaField *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; schema; schema = schema->base) {
        for (const GesSchemaField *field = schema->fields; field->name; field++) {
            size_t distance = ges_name_distance(key, strlen(key), field->name, strlen(field->name));
            if (distance < least) {
                least = distance;
                nearest = field;
            }
        }
    }
    return nearest;
}

static bool check_entry(GesReading *reading, const GesSchema *schema, const GesDatumEntry *entry,
                        const char *name)
{
    for (const GesSchema *part = schema; part; part = part->base) {
        for (const GesSchemaField *field = part->fields; field->name; field++) {
            if (strcmp(field->name, entry->key) == 0)
                return ges_schema_check(reading, field->schema, entry->value, entry->key);
        }
    }
    const GesSchemaField *nearest = nearest_field(schema, entry->key);
    return ges_reading_refuse(reading, (GesByteRange){entry->key_offset, 0}, GES_CODE_UNKNOWN_FIELD,
                              "'%s' has no field '%s'%s%s%s", name, entry->key,
                              nearest ? "; did you mean '" : "", nearest ? nearest->name : "",
                              nearest ? "'?" : "");
}

static bool supply(GesReading *reading, const GesSchemaField *field, GesDatum *record,
                   const char *name)
{
    if (field->presence == GES_OPTIONAL || ges_datum_get(record, field->name))
        return true;
    if (field->presence == GES_REQUIRED) {
        return ges_reading_refuse(reading, record->range, GES_CODE_MISSING, "'%s' needs a '%s'",
                                  name, field->name);
    }
    GesSchemaKind kind = field->schema->kind;
    GesDatum *value = kind == GES_SCHEMA_BOOLEAN
                          ? ges_datum_boolean(reading->arena, true)
                          : ges_datum_new(reading->arena,
                                          kind == GES_SCHEMA_LIST ? GES_DATUM_LIST : GES_DATUM_MAP);
    return ges_datum_put(record, field->name, value) &&
           ges_schema_check(reading, field->schema, value, field->name);
}

static bool check_fields(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                         const char *name)
{
    for (size_t i = 0; i < datum->count; i++) {
        if (!check_entry(reading, schema, &datum->entries[i], name))
            return false;
    }
    for (; schema; schema = schema->base) {
        for (const GesSchemaField *field = schema->fields; field->name; field++) {
            if (!supply(reading, field, datum, name))
                return false;
        }
    }
    return true;
}

static bool check_form(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                       const char *name)
{
    switch (schema->kind) {
    case GES_SCHEMA_ANY: return true;
    case GES_SCHEMA_BOOLEAN:
        return must_be(reading, datum, datum->kind == GES_DATUM_BOOLEAN, name, "true or false");
    case GES_SCHEMA_INTEGER: return check_integer(reading, schema, datum, name);
    case GES_SCHEMA_STRING:
        return must_be(reading, datum, datum->kind == GES_DATUM_TEXT, name, "a string");
    case GES_SCHEMA_NAME:
        return must_be(reading, datum, is_name(datum) && datum->size >= (size_t)schema->minimum,
                       name, schema->minimum > 0 ? "a string that is not empty" : "a string");
    case GES_SCHEMA_ID:
        return must_be(reading, datum, is_name(datum) && ges_suite_is_id(datum->text), name,
                       "an ID: lower-case letters and digits, joined by single '.' or '-'");
    case GES_SCHEMA_WORD: return check_word(reading, schema, datum, name);
    case GES_SCHEMA_LIST:
        return must_be(reading, datum, datum->kind == GES_DATUM_LIST, name, "a sequence") &&
               check_filled(reading, schema, datum, name) &&
               check_items(reading, schema, datum, name);
    case GES_SCHEMA_RECORD:
    case GES_SCHEMA_TABLE: break;
    }
    return must_be(reading, datum, datum->kind == GES_DATUM_MAP, name, "a mapping") &&
           check_filled(reading, schema, datum, name) &&
           (schema->kind == GES_SCHEMA_RECORD ? check_fields : check_items)(reading, schema, datum,
                                                                            name);
}

bool ges_schema_check(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                      const char *name)
{
    if (schema->nullable && datum->kind == GES_DATUM_NULL)
        return true;
    return check_form(reading, schema, datum, name) &&
           (!schema->rule || schema->rule(reading, datum));
}
