/* Describes the product's values and diagnostics as portable data, through its public readers. */
#include "conform/portable.h"

#include <stdio.h>
#include <string.h>

const char *const ges_portable_type_names[] = {":Nothing",        ":Boolean",
                                               ":Text",           ":Tag",
                                               ":Number.int64",   ":Number.binary64",
                                               ":Quantity.int64", ":Quantity.binary64",
                                               ":Percentage",     ":Vector",
                                               ":Point",          ":Range.int64",
                                               ":Range.binary64", ":Dice",
                                               ":List",           ":Map",
                                               ":Message",        NULL};
const char *const ges_portable_unit_names[] = {"", ":degree", ":meter", ":second", NULL};
const char *const ges_portable_phase_names[] = {"parse", "validate", "compile", "decode",
                                                "link",  "runtime",  NULL};
const char *const ges_portable_symbol_kind_names[] = {
    "unknown", "type",     "predicate",        "function", "handler",
    "message", "variable", "globalDefinition", NULL};

GesDatum *ges_describe_text(GesArena *arena, GesValue text)
{
    size_t size = 0;
    const char *bytes = ges_text(&text, &size);
    return ges_datum_bytes(arena, bytes, size);
}

static void put_text(GesDatum *parent, const char *key, GesValue text)
{
    if (parent)
        ges_datum_put(parent, key, ges_describe_text(parent->arena, text));
}

static void put_type(GesDatum *datum, GesPortableType type)
{
    ges_datum_put_text(datum, "type", ges_portable_type_names[type]);
}

static void put_named_type(GesDatum *datum, const char *name)
{
    size_t size = strlen(name) + 2;
    char *type = GES_ARENA_NEW(datum->arena, char, size);
    if (type)
        (void)snprintf(type, size, ":%s", name);
    ges_datum_put_text(datum, "type", type);
}

static void put_number(GesDatum *datum, const char *key, GesValue number, bool exact)
{
    if (!exact) {
        ges_datum_put_binary64(datum, key, ges_as_float(number));
        return;
    }
    GesDatum *integer =
        ges_datum_put(datum, key, ges_datum_integer(datum->arena, ges_as_integer(number)));
    if (integer)
        integer->kind = GES_DATUM_TEXT;
}

static void put_unit(GesDatum *datum, GesValue value)
{
    if (ges_unit(value) != GES_UNIT_NONE)
        ges_datum_put_text(datum, "unit", ges_portable_unit_names[ges_unit(value)]);
}

static void describe_number(GesDatum *datum, GesValue number)
{
    bool exact = ges_kind(number) == GES_INTEGER;
    if (ges_kind(number) == GES_PERCENTAGE)
        put_type(datum, GES_PORTABLE_PERCENTAGE);
    else if (ges_unit(number) == GES_UNIT_NONE)
        put_type(datum, exact ? GES_PORTABLE_INT64 : GES_PORTABLE_BINARY64);
    else
        put_type(datum, exact ? GES_PORTABLE_QUANTITY_INT64 : GES_PORTABLE_QUANTITY_BINARY64);
    put_number(datum, "value", number, exact);
    put_unit(datum, number);
}

static void describe_spatial(GesDatum *datum, GesValue value)
{
    put_type(datum, ges_kind(value) == GES_VECTOR ? GES_PORTABLE_VECTOR : GES_PORTABLE_POINT);
    put_number(datum, "x", ges_item(value, 0), false);
    put_number(datum, "y", ges_item(value, 1), false);
    put_number(datum, "z", ges_item(value, 2), false);
    put_unit(datum, value);
}

static void describe_range(GesDatum *datum, GesValue range)
{
    GesValue from;
    GesValue to;
    GesValue step;
    ges_range_parts(range, &from, &to, &step);
    bool exact = ges_kind(from) == GES_INTEGER && ges_kind(to) == GES_INTEGER &&
                 ges_kind(step) == GES_INTEGER;
    put_type(datum, exact ? GES_PORTABLE_RANGE_INT64 : GES_PORTABLE_RANGE_BINARY64);
    put_number(datum, "from", from, exact);
    put_number(datum, "to", to, exact);
    put_number(datum, "step", step, exact);
}

/* Lists the items under `key`: as they are, or with `label` each in a map beside its name. */
static void put_items(GesDescriber *describer, GesDatum *datum, const char *key, const char *label,
                      GesValue value)
{
    GesDatum *list = ges_datum_put_new(datum, key, GES_DATUM_LIST);
    size_t count = (size_t)ges_length(value);
    for (size_t i = 0; list && i < count && !describer->overflowed; i++) {
        GesDatum *parent = label ? ges_datum_put_new(list, NULL, GES_DATUM_MAP) : list;
        if (label)
            put_text(parent, label, ges_key(value, i));
        ges_datum_put(parent, label ? "value" : NULL,
                      ges_describe_value(describer, ges_item(value, i)));
    }
}

static void describe_dice(GesDatum *datum, GesValue dice)
{
    put_type(datum, GES_PORTABLE_DICE);
    GesDatum *rolls = ges_datum_put_new(datum, "rolls", GES_DATUM_LIST);
    for (size_t i = 0; i < (size_t)ges_length(dice); i++)
        ges_datum_put_integer(rolls, NULL, ges_as_integer(ges_item(dice, i)));
}

/* An external value travels as the record of its fields. */
static void describe_custom(GesDescriber *describer, GesDatum *datum, GesValue value)
{
    GesValue name = ges_name(value);
    put_named_type(datum, ges_text(&name, NULL));
    if (ges_kind(value) == GES_RECORD) {
        put_items(describer, datum, "entries", "key", value);
        return;
    }
    GesValue snapshot = ges_new_snapshot(&describer->arena->allocator, value, NULL);
    if (ges_value_error(snapshot))
        ges_datum_put_text(datum, "error", ges_value_error(snapshot));
    else
        put_items(describer, datum, "entries", "key", snapshot);
    ges_release(snapshot);
}

/* The format has no shape for a series or a handler, so none can be expected. This is for people.
 */
static void describe_inexpressible(GesDatum *datum, GesValue value)
{
    GesValue text = ges_new_text_of(&datum->arena->allocator, value);
    put_named_type(datum, ges_kind_name(ges_kind(value)));
    put_text(datum, "value", text);
    ges_release(text);
}

static void describe(GesDescriber *describer, GesDatum *datum, GesValue value)
{
    switch (ges_kind(value)) {
    case GES_NOTHING: put_type(datum, GES_PORTABLE_NOTHING); break;
    case GES_BOOLEAN:
        put_type(datum, GES_PORTABLE_BOOLEAN);
        ges_datum_put_boolean(datum, "value", ges_as_boolean(value));
        break;
    case GES_INTEGER:
    case GES_FLOAT:
    case GES_PERCENTAGE: describe_number(datum, value); break;
    case GES_TEXT:
    case GES_TAG:
        put_type(datum, ges_kind(value) == GES_TEXT ? GES_PORTABLE_TEXT : GES_PORTABLE_TAG);
        put_text(datum, "value", value);
        break;
    case GES_VECTOR:
    case GES_POINT: describe_spatial(datum, value); break;
    case GES_RANGE: describe_range(datum, value); break;
    case GES_DICE: describe_dice(datum, value); break;
    case GES_LIST:
        put_type(datum, GES_PORTABLE_LIST);
        put_items(describer, datum, "items", NULL, value);
        break;
    case GES_MAP:
        put_type(datum, GES_PORTABLE_MAP);
        put_items(describer, datum, "entries", "key", value);
        break;
    case GES_RECORD:
    case GES_EXTERNAL: describe_custom(describer, datum, value); break;
    case GES_MESSAGE:
        put_type(datum, GES_PORTABLE_MESSAGE);
        ges_datum_put(datum, "message", ges_describe_message(describer, value));
        break;
    case GES_ERROR: ges_datum_put_text(datum, "error", ges_value_error(value)); break;
    default: describe_inexpressible(datum, value); break;
    }
}

GesDatum *ges_describer_open(GesDescriber *describer)
{
    describer->overflowed =
        describer->overflowed || describer->values_left == 0 || describer->depth_left == 0;
    if (describer->overflowed)
        return NULL;
    describer->values_left--;
    return ges_datum_new(describer->arena, GES_DATUM_MAP);
}

GesDatum *ges_describe_value(GesDescriber *describer, GesValue value)
{
    GesDatum *datum = ges_describer_open(describer);
    if (datum) {
        describer->depth_left--;
        describe(describer, datum, value);
        describer->depth_left++;
    }
    return datum;
}

GesDatum *ges_describe_message(GesDescriber *describer, GesValue message)
{
    GesDatum *datum = ges_describer_open(describer);
    GesValue tags = ges_message_tags(message);
    put_text(datum, "name", ges_name(message));
    GesDatum *list = ges_datum_put_new(datum, "tags", GES_DATUM_LIST);
    for (size_t i = 0; i < (size_t)ges_length(tags); i++)
        put_text(list, NULL, ges_item(tags, i));
    put_items(describer, datum, "args", "name", message);
    return datum;
}

static void put_position(GesDatum *datum, const char *key, uint32_t position)
{
    if (position > 0)
        ges_datum_put_integer(datum, key, position);
}

GesDatum *ges_describe_diagnostic(GesArena *arena, const GesDiagnostic *diagnostic)
{
    GesDatum *datum = ges_datum_new(arena, GES_DATUM_MAP);
    ges_datum_put_text(datum, "phase", ges_portable_phase_names[diagnostic->phase - 1]);
    ges_datum_put_text(datum, "code", diagnostic->code);
    ges_datum_put_text(datum, "message", diagnostic->message ? diagnostic->message : "");
    ges_datum_put_text(datum, "symbol", diagnostic->symbol);
    if (diagnostic->symbol || diagnostic->symbol_kind != GES_SYMBOL_UNKNOWN)
        ges_datum_put_text(datum, "symbolKind",
                           ges_portable_symbol_kind_names[diagnostic->symbol_kind]);
    ges_datum_put_text(datum, "sourceName", diagnostic->location.source_name);
    put_position(datum, "line", diagnostic->location.line);
    put_position(datum, "column", diagnostic->location.column);
    put_position(datum, "endLine", diagnostic->location.end_line);
    put_position(datum, "endColumn", diagnostic->location.end_column);
    ges_datum_put_text(datum, "programName", diagnostic->program_name);
    ges_datum_put_text(datum, "handlerName", diagnostic->handler_name);
    return datum;
}

static void append_diagnostic(void *user, const GesDiagnostic *diagnostic)
{
    GesDatum *list = user;
    if (list)
        ges_datum_put(list, NULL, ges_describe_diagnostic(list->arena, diagnostic));
}

GesReporter ges_describing_reporter(GesDatum *list)
{
    return (GesReporter){append_diagnostic, list};
}
