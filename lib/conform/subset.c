/* Reads YAML with libyaml, and refuses all that the suite format leaves out.
 *
 * libyaml only finds the structure. It is given a copy in which every byte that
 * it would fold, refuse or count as less than a character is a letter, so its
 * marks are byte offsets, and each scalar is decoded from the original bytes.
 */
#include "conform/subset.h"

#include "conform/scalar.h"
#include "support/names.h"

#include <string.h>
#include <yaml.h>

typedef struct Subset {
    GesReading *reading;
    GesByteRange block;
    yaml_parser_t parser;
    yaml_event_t event;
    GesByteRange range; /* of the event */
    size_t line;        /* on which the event before it ended */
} Subset;

static unsigned char *masked_copy(GesReading *reading, GesByteRange block)
{
    const unsigned char *text = (const unsigned char *)reading->text + block.offset;
    unsigned char *copy = GES_ARENA_NEW(reading->arena, unsigned char, block.size + 1);
    bool escaped = false;
    for (size_t i = 0; copy && i < block.size; i++) {
        bool hides_quote = i + 1 < block.size && strchr("\"\\", text[i + 1]);
        bool is_escape = text[i] == '\\' && !escaped;
        bool is_foreign = text[i] > '~' || (text[i] < ' ' && !strchr("\t\r\n", text[i]));
        copy[i] = is_foreign || (is_escape && !hides_quote) ? 'x' : text[i];
        escaped = is_escape && hides_quote;
    }
    return copy;
}

static bool check_indentation(GesReading *reading, GesByteRange block)
{
    size_t end = block.offset + block.size;
    for (size_t next = block.offset; next < end;) {
        GesByteRange line = ges_text_line(reading->text, end, &next);
        const char *text = reading->text + line.offset;
        size_t spaces = strspn(text, " ");
        if (text[spaces] == '\t' && strspn(text, " \t") < line.size) {
            return ges_reading_refuse(reading, (GesByteRange){line.offset + spaces, 1},
                                      GES_CODE_SYNTAX, "indent with spaces, not tabs");
        }
    }
    return true;
}

static bool refuse(Subset *subset, const char *code, const char *message)
{
    return ges_reading_refuse(subset->reading, subset->range, code, "%s", message);
}

static size_t offset_of(const Subset *subset, yaml_mark_t mark)
{
    return subset->block.offset +
           (mark.index < subset->block.size ? mark.index : subset->block.size);
}

static bool advance(Subset *subset)
{
    subset->line = subset->event.end_mark.line;
    yaml_event_delete(&subset->event);
    if (!yaml_parser_parse(&subset->parser, &subset->event)) {
        if (subset->parser.error == YAML_MEMORY_ERROR) {
            subset->reading->arena->failed = true;
            return false;
        }
        subset->range = (GesByteRange){offset_of(subset, subset->parser.problem_mark), 0};
        return refuse(subset, GES_CODE_SYNTAX, subset->parser.problem);
    }
    size_t start = offset_of(subset, subset->event.start_mark);
    subset->range = (GesByteRange){start, offset_of(subset, subset->event.end_mark) - start};
    const char *text = subset->reading->text + start;
    if (subset->range.size > 0 && strchr("&*!", *text))
        return refuse(subset, GES_CODE_UNSUPPORTED, "anchors, aliases and tags are not allowed");
    if (subset->range.size > 0 && text[subset->range.size] == '#')
        return refuse(subset, GES_CODE_SYNTAX, "a comment needs a space before its '#'");
    return true;
}

static GesDatum *read_scalar(Subset *subset)
{
    yaml_scalar_style_t style = subset->event.data.scalar.style;
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
        refuse(subset, GES_CODE_UNSUPPORTED, "block scalars are not allowed; use \"...\\n...\"");
        return NULL;
    }
    if (subset->event.start_mark.line != subset->event.end_mark.line) {
        refuse(subset, GES_CODE_SYNTAX, "a scalar must stay on one line");
        return NULL;
    }
    return ges_scalar_read(subset->reading, subset->range);
}

static bool is_plain_key(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (!ges_is_alphanumeric(text[i]) && !strchr("_.-", text[i]))
            return false;
    }
    return size > 0 && (ges_is_lower(*text) || ges_is_upper(*text));
}

static const GesDatum *read_key(Subset *subset)
{
    const char *text = subset->reading->text + subset->range.offset;
    const char *before = text - 1; /* the line that opens the block comes before any key */
    while (*before == ' ')
        before--;
    if (subset->event.type != YAML_SCALAR_EVENT || *before == '?' || *text == '<') {
        refuse(subset, GES_CODE_UNSUPPORTED, "complex, explicit and merge keys are not allowed");
        return NULL;
    }
    const GesDatum *key = read_scalar(subset);
    if (!key)
        return NULL;
    const char *rest = text + subset->range.size;
    if (rest[strspn(rest, " \t")] != ':')
        refuse(subset, GES_CODE_SYNTAX, "expected ':' after this key");
    else if (*text != '"' && *text != '\'' && !is_plain_key(key->text, key->size))
        refuse(subset, GES_CODE_SYNTAX, "quote a key that is not a letter and [A-Za-z0-9_.-]");
    else if (strlen(key->text) != key->size)
        refuse(subset, GES_CODE_SCALAR, "a key cannot hold U+0000");
    else
        return key;
    return NULL;
}

static GesDatum *read_node(Subset *subset, size_t depth);

static bool read_entry(Subset *subset, GesDatum *parent, size_t depth, bool flow)
{
    const GesDatum *key = NULL;
    if (parent->kind == GES_DATUM_MAP) {
        key = read_key(subset);
        if (!key || !advance(subset))
            return false;
        bool in_line = subset->event.start_mark.line == subset->line;
        bool is_block = subset->event.type != YAML_SCALAR_EVENT &&
                        !strchr("[{", subset->reading->text[subset->range.offset]);
        if (!flow && !in_line && !is_block)
            return refuse(subset, GES_CODE_SYNTAX, "a value must start on the line of its key");
    }
    if (!ges_datum_put(parent, key ? key->text : NULL, read_node(subset, depth + 1)))
        return false;
    if (key)
        parent->entries[parent->count - 1].key_offset = key->range.offset;
    return true;
}

static bool check_keys(GesReading *reading, const GesDatum *map)
{
    size_t index = ges_datum_repeated_key(reading->arena, map->entries, map->count);
    if (index == map->count)
        return true;
    const GesDatumEntry *entry = &map->entries[index];
    return ges_reading_refuse(reading, (GesByteRange){entry->key_offset, 0},
                              "conformance.yaml.duplicateKey", "'%s' is repeated", entry->key);
}

/* Each level of a block collection stands two columns right of the one that holds it. */
static bool check_opening(Subset *subset, bool flow, size_t depth)
{
    if (flow && !strchr("[{", subset->reading->text[subset->range.offset]))
        return refuse(subset, GES_CODE_UNSUPPORTED, "a mapping inside [ ] needs its { }");
    if (!flow && subset->event.start_mark.column != 2 * depth)
        return refuse(subset, GES_CODE_SYNTAX, "indent each level by exactly two spaces");
    return ges_reading_within(subset->reading, subset->range, depth + 1,
                              subset->reading->limits->yaml_depth, "levels of YAML");
}

static GesDatum *read_collection(Subset *subset, size_t depth)
{
    const yaml_event_t *event = &subset->event;
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    bool flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                       : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    GesDatum *datum =
        ges_datum_new(subset->reading->arena, is_map ? GES_DATUM_MAP : GES_DATUM_LIST);
    if (!datum || !check_opening(subset, flow, depth))
        return NULL;
    size_t line = event->start_mark.line;
    datum->range = subset->range;
    while (advance(subset)) {
        if (flow && event->end_mark.line != line) {
            refuse(subset, GES_CODE_SYNTAX, "a [ ] or { } must stay on one line");
            return NULL;
        }
        bool ended =
            event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT;
        if (!ended && !read_entry(subset, datum, depth, flow))
            return NULL;
        GesByteRange last = flow || datum->count == 0
                                ? subset->range
                                : datum->entries[datum->count - 1].value->range;
        datum->range.size = last.offset + last.size - datum->range.offset;
        if (ended)
            return !is_map || check_keys(subset->reading, datum) ? datum : NULL;
    }
    return NULL;
}

static GesDatum *read_node(Subset *subset, size_t depth)
{
    if (!ges_reading_count_values(subset->reading, subset->range, 1))
        return NULL;
    return subset->event.type == YAML_SCALAR_EVENT ? read_scalar(subset)
                                                   : read_collection(subset, depth);
}

/* Moves to the next event, which must be a `type` that no directive or marker spells. */
static bool advance_to_boundary(Subset *subset, yaml_event_type_t type)
{
    return advance(subset) &&
           ((subset->event.type == type && subset->range.size == 0) ||
            refuse(subset, GES_CODE_UNSUPPORTED,
                   "expected one mapping, with no directive or document marker"));
}

static GesDatum *read_document(Subset *subset)
{
    if (!advance_to_boundary(subset, YAML_STREAM_START_EVENT) || !advance(subset))
        return NULL;
    if (subset->event.type == YAML_DOCUMENT_START_EVENT) {
        if (!subset->event.data.document_start.implicit) {
            refuse(subset, GES_CODE_UNSUPPORTED, "directives and document markers are not allowed");
            return NULL;
        }
        if (!advance(subset))
            return NULL;
    }
    if (subset->event.type != YAML_MAPPING_START_EVENT) {
        refuse(subset, GES_CODE_SYNTAX, "expected a mapping");
        return NULL;
    }
    GesDatum *root = read_node(subset, 0);
    if (!root || !advance_to_boundary(subset, YAML_DOCUMENT_END_EVENT))
        return NULL;
    return advance_to_boundary(subset, YAML_STREAM_END_EVENT) ? root : NULL;
}

GesDatum *ges_subset_read(GesReading *reading, GesByteRange range)
{
    Subset subset = {.reading = reading, .block = range};
    const unsigned char *masked = masked_copy(reading, range);
    if (!masked || !check_indentation(reading, range))
        return NULL;
    if (!yaml_parser_initialize(&subset.parser)) {
        reading->arena->failed = true;
        return NULL;
    }
    yaml_parser_set_input_string(&subset.parser, masked, range.size);
    GesDatum *root = read_document(&subset);
    yaml_event_delete(&subset.event);
    yaml_parser_delete(&subset.parser);
    return root;
}
