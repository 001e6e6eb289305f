/* Recognizing a data literal. Each function says whether its rule matched, and adds its steps. */
#include "value/literal.h"

#include <ges/native/spatial.h>

#include "support/names.h"
#include "value/context.h"
#include "value/decimal.h"
#include "value/equality.h"
#include "value/map.h"
#include "value/message.h"
#include "value/number.h"
#include "value/table.h"

enum { MOST_SCALARS = 1048576, MOST_DEPTH = 64, MOST_ITEMS = 65536, LONGEST_BUILT_IN = 11 };

typedef struct Reader {
    GesContext *context;
    const char *at, *end; /* the text is terminated */
    GesValue plan, records;
    size_t depth, items;
} Reader;

static bool value(Reader *reader);

/* Takes the value. */
static bool push(Reader *reader, GesValue step)
{
    return ges_list_push(reader->context, &reader->plan, step) && !reader->context->stop;
}

static bool act(Reader *reader, GesPlanAction action, uint64_t number)
{
    return push(reader, (GesValue){GES_PART | (uint64_t)action << 8, number});
}

static char peek(Reader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
    return *reader->at;
}

static bool accept(Reader *reader, char mark)
{
    const bool found = peek(reader) == mark;
    reader->at += found;
    return found;
}

static GesBytes word(Reader *reader)
{
    const char *start = reader->at;
    while (ges_is_alphanumeric(*reader->at) || *reader->at == '_')
        reader->at++;
    return (GesBytes){start, (size_t)(reader->at - start)};
}

static bool is(GesBytes found, const char *wanted)
{
    return found.size == strlen(wanted) && memcmp(found.bytes, wanted, found.size) == 0;
}

static GesValue text_of(Reader *reader, GesBytes name)
{
    return ges_make_text(reader->context, name.bytes, name.size);
}

static bool enter(Reader *reader)
{
    if (++reader->depth > MOST_DEPTH)
        ges_stop_at_fixed_limit(reader->context, "MaxLiteralDepth", MOST_DEPTH,
                                "the literal nests too deeply");
    return !reader->context->stop;
}

static bool count_item(Reader *reader)
{
    if (++reader->items > MOST_ITEMS)
        ges_stop_at_fixed_limit(reader->context, "MaxLiteralItems", MOST_ITEMS,
                                "the literal has too many items");
    return !reader->context->stop;
}

typedef bool Item(Reader *reader, size_t index, void *state);

/* items ::= [item (',' item)*] closing */
static bool items(Reader *reader, char closing, Item *item, void *state)
{
    if (!enter(reader))
        return false;
    for (size_t index = 0; !accept(reader, closing); index++)
        if ((index > 0 && !accept(reader, ',')) || peek(reader) == closing ||
            reader->at == reader->end || !count_item(reader) || !item(reader, index, state))
            return false;
    reader->depth--;
    return true;
}

/* label ::= [LOWER_NAME ':'], which is `_` when absent */
static GesBytes label(Reader *reader)
{
    peek(reader);
    const char *start = reader->at;
    const GesBytes name = word(reader);
    if (ges_is_lower_name(name.bytes, name.size) && accept(reader, ':'))
        return name;
    reader->at = start;
    return (GesBytes){"_", 1};
}

static GesValue number(Reader *reader)
{
    peek(reader);
    const size_t size = strcspn(reader->at, " \t\r\n,])");
    reader->at += size;
    return ges_read_number(reader->at - size, size);
}

/* NaN is a numeric token too, with any suffix that a number may have. It spells nothing. */
static bool is_nan(GesBytes token)
{
    char zero[4] = "0";
    if (token.size < 3 || token.size > 5 || memcmp(token.bytes, "NaN", 3) != 0)
        return false;
    memcpy(zero + 1, token.bytes + 3, token.size - 3);
    return !strpbrk(zero + 1, "0123456789") &&
           !ges_is_nothing(ges_read_number(zero, token.size - 2));
}

/* quoted ::= QUOTE (character | QUOTE QUOTE)* QUOTE */
static bool quoted(Reader *reader)
{
    const char quote = *reader->at++;
    GesValue text = GES_EMPTY_TEXT;
    for (bool doubled = true; doubled;) {
        const char *closing = memchr(reader->at, quote, (size_t)(reader->end - reader->at));
        if (!closing) {
            ges_drop(reader->context, text);
            return false;
        }
        doubled = closing[1] == quote;
        ges_text_append(reader->context, &text, reader->at,
                        (size_t)(closing - reader->at) + doubled);
        reader->at = closing + 1 + doubled;
    }
    return push(reader, text);
}

static bool is_quote(char mark)
{
    return mark == '"' || mark == '\'';
}

/* tag ::= '#' LOWER_NAME */
static bool tag(Reader *reader)
{
    const GesBytes name = accept(reader, '#') ? word(reader) : (GesBytes){"", 0};
    return ges_is_lower_name(name.bytes, name.size) &&
           push(reader, ges_rekind(text_of(reader, name), GES_TAG));
}

static bool list_item(Reader *reader, size_t index, void *state)
{
    (void)index;
    (void)state;
    return value(reader) && act(reader, GES_PLAN_APPEND, 0);
}

/* entry ::= (LOWER_NAME | quoted) ':' [value] */
static bool entry(Reader *reader, size_t index, void *state)
{
    (void)index;
    (void)state;
    if (is_quote(peek(reader))) {
        if (!quoted(reader) || !accept(reader, ':'))
            return false;
    } else {
        const GesBytes key = label(reader);
        if (is(key, "_") || !push(reader, text_of(reader, key)))
            return false;
    }
    const bool flag = peek(reader) == ',' || peek(reader) == ']';
    return (flag ? push(reader, ges_make_boolean(true)) : value(reader)) &&
           act(reader, GES_PLAN_SET, 0);
}

static bool starts_entry(Reader reader)
{
    const char quote = peek(&reader);
    if (!is_quote(quote))
        return !is(label(&reader), "_");
    /* A doubled quote reads as one text ending and the next beginning. */
    while (reader.at && *reader.at == quote) {
        reader.at = memchr(reader.at + 1, quote, (size_t)(reader.end - reader.at - 1));
        reader.at = reader.at ? reader.at + 1 : NULL;
    }
    return reader.at && accept(&reader, ':');
}

/* bracketed ::= '[' (':' ']' | entry (',' entry)* ']' | items) */
static bool bracketed(Reader *reader)
{
    Reader ahead = *reader;
    const bool empty_map = accept(&ahead, ':') && peek(&ahead) == ']';
    if (empty_map)
        reader->at = ahead.at;
    if (empty_map || starts_entry(*reader))
        return act(reader, GES_PLAN_OPEN_MAP, 0) && items(reader, ']', entry, NULL) &&
               act(reader, GES_PLAN_CLOSE_MAP, 0);
    return act(reader, GES_PLAN_OPEN_LIST, 0) && items(reader, ']', list_item, NULL);
}

static bool roll(Reader *reader, size_t index, void *rolls)
{
    (void)index;
    const GesValue face = ges_is_digit(peek(reader)) ? number(reader) : GES_NOTHING_VALUE;
    return ges_is_roll(face) && ges_list_push(reader->context, rolls, face);
}

/* dice ::= ':Dice' '[' items of POSITIVE_INTEGER */
static bool dice(Reader *reader)
{
    GesValue rolls = ges_make_list(reader->context, 7);
    const bool matched = items(reader, ']', roll, &rolls);
    return push(reader, ges_list_to_dice(reader->context, rolls)) && matched;
}

typedef struct Components {
    double value[3];
    GesUnit unit;
    size_t next;
    bool labelled;
} Components;

/* component ::= [('x' | 'y' | 'z') ':'] NUMBER, all labelled or none, and in order */
static bool component(Reader *reader, size_t index, void *state)
{
    Components *read = state;
    const GesBytes name = label(reader);
    const bool labelled = !is(name, "_");
    const size_t axis = labelled ? (size_t)(name.bytes[0] - 'x') : index;
    const GesValue given = number(reader);
    if (name.size != 1 || axis > 2 || axis < read->next || ges_is_nothing(given) ||
        (index > 0 && (labelled != read->labelled || ges_unit_of(given) != read->unit)))
        return false;
    read->value[axis] = ges_double_of(given);
    read->unit = ges_unit_of(given);
    read->next = axis + 1;
    read->labelled = labelled;
    return true;
}

static bool spatial(Reader *reader, unsigned kind)
{
    Components read = {0};
    return items(reader, ')', component, &read) &&
           push(reader, ges_make_spatial(reader->context, kind, read.unit, read.value[0],
                                         read.value[1], read.value[2]));
}

static bool handler_label(Reader *reader, size_t index, void *names)
{
    (void)index;
    const GesBytes name = word(reader);
    return ges_is_label(name.bytes, name.size) &&
           ges_list_push(reader->context, names, text_of(reader, name));
}

static bool message_argument(Reader *reader, size_t index, void *names)
{
    return ges_list_push(reader->context, names, text_of(reader, label(reader))) &&
           list_item(reader, index, NULL);
}

/* Takes `names`: the name of a message and then its labels, of which none may repeat. */
static bool push_names(Reader *reader, GesValue names)
{
    const GesList *list = ges_list_of(names);
    const GesValue signature =
        ges_make_signature(reader->context, list->items[0], list->items + 1, list->length - 1);
    const bool proper = !reader->context->stop && !ges_repeats_label(reader->context, signature);
    ges_drop(reader->context, signature);
    return push(reader, names) && proper;
}

/* call ::= UPPER_NAME '(' items of `item` */
static bool call(Reader *reader, Item *item)
{
    peek(reader);
    const GesBytes name = word(reader);
    GesValue names = ges_make_list(reader->context, 3);
    if (ges_list_push(reader->context, &names, text_of(reader, name)) &&
        ges_is_upper_name(name.bytes, name.size) && accept(reader, '(') &&
        items(reader, ')', item, &names))
        return push_names(reader, names);
    ges_drop(reader->context, names);
    return false;
}

/* message ::= ':Message' '(' call ['with' tag (',' tag)*] ')' */
static bool message(Reader *reader)
{
    if (!act(reader, GES_PLAN_OPEN_LIST, 0) || !call(reader, message_argument) ||
        !act(reader, GES_PLAN_OPEN_LIST, 0))
        return false;
    const bool tagged = peek(reader) != ')';
    if (tagged && !is(word(reader), "with"))
        return false;
    for (bool more = tagged; more; more = accept(reader, ','))
        if (!count_item(reader) || !tag(reader) || !act(reader, GES_PLAN_APPEND, 0))
            return false;
    return act(reader, GES_PLAN_MESSAGE, 0);
}

typedef struct DataArguments {
    const char *type;
    GesString labels[GES_MAX_DATA_PARAMETERS];
    size_t
        steps[GES_MAX_DATA_PARAMETERS]; /* where each is placed, which is known only at the end */
    size_t count;
} DataArguments;

static bool data_argument(Reader *reader, size_t index, void *state)
{
    DataArguments *arguments = state;
    const GesBytes name = label(reader);
    if (index >= GES_MAX_DATA_PARAMETERS)
        return false;
    arguments->labels[index] = (GesString){name.bytes, (uint32_t)name.size};
    peek(reader);
    Reader ahead = *reader;
    const GesBytes bare = word(&ahead);
    const bool series_kind =
        strcmp(arguments->type, "series") == 0 && (is(bare, "fibonacci") || is(bare, "factorial"));
    if (series_kind)
        reader->at = ahead.at;
    if (!(series_kind ? push(reader, text_of(reader, bare)) : value(reader)))
        return false;
    arguments->steps[arguments->count++] = ges_list_of(reader->plan)->length;
    return act(reader, GES_PLAN_PLACE, 0);
}

/* data ::= ':' BUILT_IN_TYPE '(' items of (label value) */
static bool data(Reader *reader, GesBytes name)
{
    char type[LONGEST_BUILT_IN] = {0};
    if (name.size >= sizeof type)
        return false;
    memcpy(type, name.bytes, name.size);
    type[0] = (char)(type[0] - 'A' + 'a');
    DataArguments arguments = {.type = type};
    const size_t opening = ges_list_of(reader->plan)->length;
    GesDataCall matched;
    if (!act(reader, GES_PLAN_OPEN_LIST, 0) || !items(reader, ')', data_argument, &arguments) ||
        !ges_select_constructor((GesString){type, (uint32_t)name.size}, arguments.labels,
                                arguments.count, &matched))
        return false;
    ges_list_of(reader->plan)->items[opening].bits = matched.count;
    for (size_t i = 0; i < matched.count; i++) {
        if (matched.argument[i] >= 0)
            ges_list_of(reader->plan)->items[arguments.steps[matched.argument[i]]].bits = i;
        else if (!push(reader, matched.standard) || !act(reader, GES_PLAN_PLACE, i))
            return false;
    }
    return act(reader, GES_PLAN_APPLY, matched.id);
}

typedef struct RecordArguments {
    const GesList *constructor;
    size_t next_unlabelled;
    GesSet given;
} RecordArguments;

static bool record_argument(Reader *reader, size_t index, void *state)
{
    RecordArguments *arguments = state;
    const GesValue *labels = arguments->constructor->items + 1;
    const size_t count = arguments->constructor->length - 1;
    const GesBytes name = label(reader);
    size_t at = is(name, "_") ? arguments->next_unlabelled : 0;
    while (at < count && (ges_text_size(labels[at]) != name.size ||
                          memcmp(ges_bytes_of(&labels[at]).bytes, name.bytes, name.size) != 0))
        at++;
    if (is(name, "_"))
        arguments->next_unlabelled = at + 1;
    return ges_spend(reader->context, at) && at < count &&
           ges_set_add(reader->context, &arguments->given, ges_make_integer((int64_t)at)) ==
               (int64_t)index &&
           value(reader) && act(reader, GES_PLAN_PLACE, at);
}

/* record ::= ':' DECLARED_TYPE '(' items of (label value) */
static bool record(Reader *reader, const GesList *constructor)
{
    RecordArguments arguments = {.constructor = constructor};
    const bool matched = act(reader, GES_PLAN_OPEN_LIST, constructor->length - 1) &&
                         items(reader, ')', record_argument, &arguments) &&
                         act(reader, GES_PLAN_CONSTRUCT, constructor->items[0].bits);
    ges_set_drop(reader->context, &arguments.given);
    return matched;
}

/* typed ::= dice | spatial | message | ':Handler' '(' call ')' | record | data */
static bool typed(Reader *reader)
{
    const GesBytes name = word(reader);
    if (is(name, "Dice") && accept(reader, '['))
        return dice(reader);
    if (!ges_is_upper_name(name.bytes, name.size) || !accept(reader, '('))
        return false;
    if (is(name, "Vector") || is(name, "Point"))
        return spatial(reader, is(name, "Point") ? GES_POINT : GES_VECTOR);
    if (is(name, "Message") && ges_is_upper(peek(reader)))
        return message(reader) && accept(reader, ')');
    if (is(name, "Handler") && ges_is_upper(peek(reader)))
        return call(reader, handler_label) && act(reader, GES_PLAN_HANDLER, 0) &&
               accept(reader, ')');
    const GesValue key = text_of(reader, name);
    const GesValue *declared = ges_is_nothing(reader->records)
                                   ? NULL
                                   : ges_map_find(reader->context, reader->records, key);
    ges_drop(reader->context, key);
    return declared ? record(reader, ges_list_of(*declared)) : data(reader, name);
}

/* value ::= bracketed | typed | quoted | tag | 'nothing' | 'true' | 'false' | NUMBER */
static bool value(Reader *reader)
{
    const char first = peek(reader);
    if (first == '[' || first == ':') {
        reader->at++;
        return first == '[' ? bracketed(reader) : typed(reader);
    }
    if (is_quote(first))
        return quoted(reader);
    if (first == '#')
        return tag(reader);
    if (ges_is_lower(first)) {
        const GesBytes name = word(reader);
        return is(name, "nothing") ? push(reader, GES_NOTHING_VALUE)
                                   : (is(name, "true") || is(name, "false")) &&
                                         push(reader, ges_make_boolean(first == 't'));
    }
    const char *start = reader->at;
    const GesValue read = number(reader);
    return (!ges_is_nothing(read) || is_nan((GesBytes){start, (size_t)(reader->at - start)})) &&
           push(reader, read);
}

GesValue ges_recognize(GesContext *context, GesValue text, GesValue records)
{
    if (ges_text_scalars(text) > MOST_SCALARS)
        ges_stop_at_fixed_limit(context, "MaxLiteralInputScalars", MOST_SCALARS,
                                "the text is too long to parse");
    if (context->stop || !ges_spend(context, 8 * (uint64_t)ges_text_size(text)))
        return GES_NOTHING_VALUE;
    const GesBytes bytes = ges_bytes_of(&text);
    Reader reader = {
        context, bytes.bytes, bytes.bytes + bytes.size, ges_make_list(context, 15), records, 0, 0};
    if (push(&reader, ges_make_integer(GES_PLAN_STEPS)) &&
        push(&reader, ges_make_list(context, 7)) && value(&reader) && !peek(&reader) &&
        reader.at == reader.end)
        return reader.plan;
    ges_drop(context, reader.plan);
    return GES_NOTHING_VALUE;
}
