/* Gives a label to each string, list and binding, and to each address that is referred to. */
#include <stdio.h>

#include "program/gesa.h"
#include "program/model.h"
#include "support/names.h"

enum { SUFFIX_SIZE = 12 };

typedef struct Taken {
    const char *label;
    unsigned repeats; /* the last suffix given to a label with this stem */
} Taken;

/* A set of labels, with open addressing. */
typedef struct Domain {
    GesArena *arena;
    Taken *slots;
    size_t mask;
} Domain;

static Domain new_domain(GesArena *arena, size_t count)
{
    size_t capacity = 4;
    while (capacity < 2 * count)
        capacity *= 2;
    return (Domain){arena, GES_ARENA_NEW(arena, Taken, capacity), capacity - 1};
}

static Taken *slot_for(const Domain *domain, const char *label)
{
    uint64_t hash = 0;
    for (const char *at = label; *at; at++)
        hash = (hash ^ (hash >> 29) ^ (uint8_t)*at) * UINT64_C(0x9E3779B97F4A7C15);
    size_t at = (size_t)(hash >> 32) & domain->mask;
    while (domain->slots[at].label && strcmp(domain->slots[at].label, label) != 0)
        at = (at + 1) & domain->mask;
    return &domain->slots[at];
}

/* Joins a prefix and a name with `_`, puts `_` for each character that a label cannot hold, and
 * adds a number if that label is taken. NULL when memory runs out. */
static const char *claim(const Domain *domain, const char *prefix, GesString name)
{
    char *label = GES_ARENA_NEW(domain->arena, char, strlen(prefix) + 1 + name.size + SUFFIX_SIZE);
    if (!label || !domain->slots)
        return NULL;
    char *end = *prefix ? stpcpy(stpcpy(label, prefix), "_") : label;
    for (uint32_t at = 0; at < name.size; at++)
        if (((uint8_t)name.bytes[at] & 0xC0) != 0x80)
            *end++ = (char)(ges_is_alphanumeric(name.bytes[at]) ? name.bytes[at] : '_');
    Taken *const stem = slot_for(domain, label);
    Taken *slot = stem;
    while (slot->label) {
        (void)snprintf(end, SUFFIX_SIZE, "_%u", ++stem->repeats);
        slot = slot_for(domain, label);
    }
    *slot = (Taken){label, 1};
    return label;
}

static const char *claim_number(const Domain *domain, const char *prefix, uint32_t number)
{
    char digits[SUFFIX_SIZE];
    const int size = snprintf(digits, sizeof digits, "%u", number);
    return claim(domain, prefix, (GesString){digits, (uint32_t)size});
}

static bool has_letter_or_digit(GesString text)
{
    for (uint32_t at = 0; at < text.size; at++)
        if (ges_is_alphanumeric(text.bytes[at]))
            return true;
    return false;
}

static void name_strings(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    const Domain domain = new_domain(arena, data->string_count);
    for (uint32_t at = 0; at < data->string_count; at++)
        labels->strings[at] = has_letter_or_digit(data->strings[at])
                                  ? claim(&domain, "T", data->strings[at])
                                  : claim_number(&domain, "T", at);
}

static const char *list_prefix(GesRole role)
{
    switch (role) {
    case GES_ROLE_RESULTS: return "Targets";
    case GES_ROLE_ARGUMENTS: return "Args";
    case GES_ROLE_TAGS: return "Tags";
    case GES_ROLE_SOURCES: return "Sources";
    case GES_ROLE_SHAPE: return "Shape";
    case GES_ROLE_LABELS: return "Names";
    case GES_ROLE_KEYS: return "Keys";
    default: return "U16";
    }
}

static void name_lists(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    for (uint32_t at = 0; at < data->code_count; at++) {
        const GesOperands operands = ges_operands(&data->code[at]);
        for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
            const GesRole role = (GesRole)operands.word[word].role;
            const uint16_t list = ges_word(&data->code[at], word);
            if ((ges_role_is_register_list(role) || ges_role_is_string_list(role)) &&
                labels->list_roles[list] == GES_ROLE_NONE)
                labels->list_roles[list] = (uint8_t)role;
        }
    }
    const Domain domain = new_domain(arena, data->list_count);
    for (uint32_t at = 0; at < data->list_count; at++)
        labels->lists[at] = claim_number(&domain, list_prefix((GesRole)labels->list_roles[at]), at);
}

static const char *binding_prefix(uint8_t kind)
{
    switch (kind) {
    case GES_BINDING_MESSAGE_HANDLER:
    case GES_BINDING_MESSAGE_NAME_HANDLER: return "Handler";
    case GES_BINDING_EXTENSION_CALL: return "Extension";
    case GES_BINDING_OUTBOUND_MESSAGE: return "Outbound";
    default: return ges_binding_kind_name(kind);
    }
}

const char *ges_routine_word(uint8_t binding_kind)
{
    switch (binding_kind) {
    case GES_BINDING_FUNCTION: return "function";
    case GES_BINDING_PREDICATE: return "predicate";
    case GES_BINDING_RECORD: return "record";
    default: return "handler";
    }
}

static void name_bindings(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    const Domain domain = new_domain(arena, data->binding_count);
    for (uint32_t at = 0; at < data->binding_count; at++)
        labels->bindings[at] = claim(&domain, binding_prefix(data->bindings[at].kind),
                                     data->strings[data->bindings[at].name]);
}

/* An entry is named after its binding, and any other target after the entry before it. */
static void name_code(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    const Domain domain = new_domain(arena, data->code_count);
    memset(labels->entry_of, 0xFF, data->code_count * sizeof *labels->entry_of);
    for (uint32_t at = 0; at < data->code_count; at++)
        if (ges_is_jump(&data->code[at]) || data->code[at].opcode == GES_OP_CALL)
            labels->code[data->code[at].word[GES_WORD_Y]] = "";
    for (uint32_t at = 0; at < data->binding_count; at++) {
        const GesBinding *binding = &data->bindings[at];
        if (binding->entry == GES_NO_INDEX || labels->entry_of[binding->entry] != GES_NO_INDEX)
            continue;
        labels->entry_of[binding->entry] = (uint16_t)at;
        labels->code[binding->entry] =
            claim(&domain, ges_is_handler(binding) ? "" : ges_routine_word(binding->kind),
                  data->strings[binding->name]);
    }
    const char *owner = "L";
    for (uint32_t at = 0; at < data->code_count && owner; at++) {
        if (labels->entry_of[at] != GES_NO_INDEX)
            owner = labels->code[at];
        else if (labels->code[at])
            labels->code[at] = claim_number(&domain, owner, at);
    }
}

bool ges_name_labels(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    labels->strings = GES_ARENA_NEW(arena, const char *, data->string_count);
    labels->lists = GES_ARENA_NEW(arena, const char *, data->list_count);
    labels->list_roles = GES_ARENA_NEW(arena, uint8_t, data->list_count);
    labels->bindings = GES_ARENA_NEW(arena, const char *, data->binding_count);
    labels->code = GES_ARENA_NEW(arena, const char *, data->code_count);
    labels->entry_of = GES_ARENA_NEW(arena, uint16_t, data->code_count);
    if (arena->failed)
        return false;
    name_strings(data, arena, labels);
    name_lists(data, arena, labels);
    name_bindings(data, arena, labels);
    name_code(data, arena, labels);
    return !arena->failed;
}
