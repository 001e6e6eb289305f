/* Closed schemas as tables. Checking a datum against one also fills in its
 * defaults and gives its scalars their canonical spelling. */
#ifndef GES_CONFORM_SCHEMA_H
#define GES_CONFORM_SCHEMA_H

#include "conform/reading.h"

typedef enum GesSchemaKind {
    GES_SCHEMA_ANY, /* only the rule decides */
    GES_SCHEMA_BOOLEAN,
    GES_SCHEMA_INTEGER, /* from `minimum` to `maximum` */
    GES_SCHEMA_STRING,  /* any text at all */
    GES_SCHEMA_NAME,    /* text without U+0000, of at least `minimum` bytes */
    GES_SCHEMA_ID,
    GES_SCHEMA_WORD,   /* one of `words`; the datum's `integer` says which */
    GES_SCHEMA_LIST,   /* at least `minimum` of `item` */
    GES_SCHEMA_RECORD, /* at least `minimum` of `fields` and of those of `base`, and no others */
    GES_SCHEMA_TABLE   /* at least `minimum` of `item`, under keys that fit `key` */
} GesSchemaKind;

typedef enum GesPresence {
    GES_OPTIONAL,
    GES_REQUIRED,
    GES_DEFAULTED /* absent means true, or else an empty list or record */
} GesPresence;

typedef struct GesSchema GesSchema;

typedef struct GesSchemaField {
    const char *name;
    const GesSchema *schema;
    GesPresence presence;
} GesSchemaField;

struct GesSchema {
    GesSchemaKind kind;
    bool nullable;
    int64_t minimum, maximum;
    const char *const *words;
    const char *code; /* for a word that is not there, in place of invalidValue */
    const GesSchema *item, *key, *base;
    const GesSchemaField *fields; /* ended by one without a name */
    /* What a table cannot say. It runs once the rest has been checked. */
    bool (*rule)(GesReading *reading, GesDatum *datum);
};

#define GES_FIELDS(...)                                           \
    .kind = GES_SCHEMA_RECORD, .fields = (const GesSchemaField[]) \
    {                                                             \
        __VA_ARGS__,                                              \
        {                                                         \
            0                                                     \
        }                                                         \
    }
#define GES_WORDS(...)                                      \
    .kind = GES_SCHEMA_WORD, .words = (const char *const[]) \
    {                                                       \
        __VA_ARGS__, NULL                                   \
    }
#define GES_LIST_OF(schema) (&(const GesSchema){.kind = GES_SCHEMA_LIST, .item = (schema)})
/* The record `from` with one more required field. */
#define GES_EXTENDED(from, key, schema) \
    (&(const GesSchema){.base = (from), GES_FIELDS({key, schema, GES_REQUIRED})})

/* `name` is what messages call the datum. */
bool ges_schema_check(GesReading *reading, const GesSchema *schema, GesDatum *datum,
                      const char *name);
/* Refuses `datum` as an invalid value unless the condition holds. */
bool ges_schema_demand(GesReading *reading, const GesDatum *datum, bool condition,
                       const char *message);
/* How many of `keys`, which NULL ends, the map has. */
size_t ges_schema_count_keys(const GesDatum *map, const char *const *keys);

/* Plain scalars, in schema.c. */
extern const GesSchema ges_schema_boolean, ges_schema_string, ges_schema_name,
    ges_schema_filled_name, ges_schema_optional_name, ges_schema_id, ges_schema_count,
    ges_schema_positive, ges_schema_int32, ges_schema_int64, ges_schema_sha256;

/* Portable values and messages, in schema_value.c. One that is given is kept as
 * written, for the product to normalize; one that is expected is made canonical. */
extern const GesSchema ges_schema_int64_text, ges_schema_binary64, ges_schema_given_value,
    ges_schema_given_arguments, ges_schema_given_message, ges_schema_expected_value,
    ges_schema_expected_message;

/* What a suite says before it expects anything, in schema_case.c. */
extern const GesSchema ges_schema_frontmatter, ges_schema_case, ges_schema_runtime_limits;
/* The keys that name an action, in the order of GesActionKind. */
extern const char *const ges_action_names[];

/* Expectations, in schema_expect.c. */
extern const GesSchema ges_schema_diagnostic, ges_schema_step;
extern const GesSchema *const ges_schema_expectations[GES_CASE_KIND_COUNT];

#endif
