/* Validates the bindings: each one's fields, then that no two have the same identity. */
#include "program/checker.h"
#include "program/sort.h"

/* A key holds a binding's identity above its index, so that sorting brings duplicates together. */
enum { INDEX_BITS = 16 };

static uint64_t key_of(uint16_t high, uint16_t middle, uint16_t low, uint32_t index)
{
    return ((uint64_t)high << 32 | (uint64_t)middle << 16 | low) << INDEX_BITS | index;
}

static GesGrammar grammar_of(uint8_t kind)
{
    switch (kind) {
    case GES_BINDING_MESSAGE_HANDLER:
    case GES_BINDING_MESSAGE_NAME_HANDLER: return GES_GRAMMAR_HANDLER;
    case GES_BINDING_FUNCTION:
    case GES_BINDING_PREDICATE: return GES_GRAMMAR_LOWER;
    case GES_BINDING_EXTENSION_CALL: return GES_GRAMMAR_EXTENSION;
    default: return GES_GRAMMAR_UPPER;
    }
}

static bool check_optional_list(GesChecker *checker, uint16_t list, GesGrammar grammar,
                                const char *what)
{
    return list == GES_NO_INDEX || ges_check_string_list(checker, list, grammar, what);
}

static bool check_binding(GesChecker *checker, const GesBinding *binding)
{
    const char *kind = ges_binding_kind_name(binding->kind);
    if (!kind)
        return ges_reject(checker, GES_FORMAT_INVALID_BINDING_KIND, "0x%02X is no kind of binding",
                          binding->kind);
    const bool by_name = binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER;
    if (!ges_check_string(checker, binding->name, grammar_of(binding->kind), "name") ||
        !check_optional_list(checker, binding->labels,
                             by_name ? GES_GRAMMAR_VARIABLE : GES_GRAMMAR_LABEL, "label") ||
        !check_optional_list(checker, binding->required_tags, GES_GRAMMAR_LOWER, "required tag") ||
        !check_optional_list(checker, binding->excluded_tags, GES_GRAMMAR_LOWER, "excluded tag"))
        return false;
    const bool executable =
        ges_is_handler(binding) || ges_is_callable(binding) || binding->kind == GES_BINDING_RECORD;
    if (executable && binding->entry >= checker->data->code_count)
        return ges_reject(checker, GES_FORMAT_INVALID_ENTRY_ADDRESS,
                          "its entry is %u, but the code has %u instructions", binding->entry,
                          checker->data->code_count);
    return executable || binding->entry == GES_NO_INDEX ||
           ges_reject(checker, GES_FORMAT_INVALID_ENTRY_ADDRESS, "an %s binding has no entry",
                      kind);
}

static int order_strings(const void *context, uint64_t left, uint64_t right)
{
    const GesString *strings = ((const GesChecker *)context)->data->strings;
    if (strings[left].size != strings[right].size)
        return strings[left].size < strings[right].size ? -1 : 1;
    return strings[left].size
               ? memcmp(strings[left].bytes, strings[right].bytes, strings[left].size)
               : 0;
}

/* Lists that have not been checked as labels are all alike, and no callable uses one. */
static int order_labels(const void *context, uint64_t left, uint64_t right)
{
    const GesChecker *checker = context;
    const GesIndexList *lists = checker->data->lists;
    const uint32_t count =
        checker->lists[left].grammars & GES_GRAMMAR_LABEL ? lists[left].count : 0;
    const uint32_t other =
        checker->lists[right].grammars & GES_GRAMMAR_LABEL ? lists[right].count : 0;
    if (count != other)
        return count < other ? -1 : 1;
    int order = 0;
    for (uint32_t at = 0; at < count && order == 0; at++)
        order = checker->twins[lists[left].items[at]] - checker->twins[lists[right].items[at]];
    return order;
}

/* The pools may repeat an entry. Gives, for each, the first that is equal to it. */
static uint16_t *find_twins(GesChecker *checker, uint32_t count, GesKeyOrder *order)
{
    uint64_t *keys = GES_CHECKER_NEW(checker, uint64_t, 2 * (size_t)count);
    uint16_t *twins = GES_CHECKER_NEW(checker, uint16_t, count);
    if (!keys || !twins)
        return NULL;
    for (uint32_t at = 0; at < count; at++)
        keys[at] = at;
    ges_sort_keys(keys, count, order, checker);
    for (uint32_t at = 0; at < count; at++)
        twins[keys[at]] = at > 0 && order(checker, keys[at - 1], keys[at]) == 0
                              ? twins[keys[at - 1]]
                              : (uint16_t)keys[at];
    return twins;
}

/* An id belongs to one binding of its kind. A handler's id is counted within its message name. */
static bool check_ids(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    uint64_t *keys = GES_CHECKER_NEW(checker, uint64_t, 2 * (size_t)data->binding_count);
    if (!keys)
        return false;
    for (uint32_t at = 0; at < data->binding_count; at++) {
        const GesBinding *binding = &data->bindings[at];
        const uint16_t scope = ges_is_handler(binding) ? checker->twins[binding->name] : 0;
        keys[at] = key_of(binding->kind, scope, binding->id, at);
    }
    ges_sort_keys(keys, data->binding_count, NULL, NULL);
    for (uint32_t at = 1; at < data->binding_count; at++) {
        checker->entry = (uint16_t)keys[at];
        const uint16_t id = data->bindings[checker->entry].id;
        if (keys[at] >> INDEX_BITS == keys[at - 1] >> INDEX_BITS && id != GES_NO_INDEX)
            return ges_reject(checker, GES_FORMAT_DUPLICATE_BINDING_ID,
                              "entry %u already has id %u", (uint16_t)keys[at - 1], id);
    }
    checker->binding_ids = keys;
    return true;
}

uint16_t ges_find_binding(const GesChecker *checker, uint8_t kind, uint16_t id)
{
    const uint64_t key = key_of(kind, 0, id, 0);
    const size_t count = checker->data->binding_count;
    const size_t at = ges_search_keys(checker->binding_ids, count, key);
    if (id == GES_NO_INDEX || at == count || checker->binding_ids[at] - key > UINT16_MAX)
        return GES_NO_INDEX;
    return (uint16_t)checker->binding_ids[at];
}

static bool check_signatures(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    const uint16_t *label_twins = find_twins(checker, data->list_count, order_labels);
    uint64_t *keys = GES_CHECKER_NEW(checker, uint64_t, 2 * (size_t)data->binding_count);
    if (!label_twins || !keys)
        return false;
    size_t count = 0;
    for (uint32_t at = 0; at < data->binding_count; at++) {
        const GesBinding *binding = &data->bindings[at];
        const bool labelled = ges_binding_list(data, binding->labels).count > 0;
        if (ges_is_callable(binding))
            keys[count++] = key_of(0, checker->twins[binding->name],
                                   labelled ? label_twins[binding->labels] : GES_NO_INDEX, at);
    }
    ges_sort_keys(keys, count, NULL, NULL);
    for (size_t at = 1; at < count; at++) {
        const uint16_t before = (uint16_t)keys[at - 1];
        checker->entry = (uint16_t)keys[at];
        const GesBinding *binding = &data->bindings[checker->entry];
        if (keys[at] >> INDEX_BITS == keys[at - 1] >> INDEX_BITS)
            return ges_reject(checker, GES_FORMAT_DUPLICATE_BINDING_ID,
                              "entry %u already has this signature", before);
        if (checker->twins[binding->name] == checker->twins[data->bindings[before].name] &&
            binding->kind != data->bindings[before].kind)
            return ges_reject(checker, GES_FORMAT_DUPLICATE_BINDING_ID,
                              "it shares a name with entry %u, which a function and a predicate "
                              "may not",
                              before);
    }
    return true;
}

/* Where two records have one name, a cast means the first. */
static bool index_records(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    checker->records = GES_CHECKER_NEW(checker, uint16_t, data->string_count);
    if (!checker->records)
        return false;
    memset(checker->records, 0xFF, data->string_count * sizeof *checker->records);
    for (uint32_t at = data->binding_count; at-- > 0;)
        if (data->bindings[at].kind == GES_BINDING_RECORD)
            checker->records[checker->twins[data->bindings[at].name]] = (uint16_t)at;
    return true;
}

bool ges_check_bindings(GesChecker *checker)
{
    const GesProgramData *data = checker->data;
    checker->section = GES_SECTION_BINDINGS;
    for (checker->entry = 0; checker->entry < data->binding_count; checker->entry++)
        if (!check_binding(checker, &data->bindings[checker->entry]))
            return false;
    checker->twins = find_twins(checker, data->string_count, order_strings);
    return checker->twins && check_ids(checker) && check_signatures(checker) &&
           index_records(checker);
}
