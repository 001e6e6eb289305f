/* Spells signatures, and measures how nearly two of them match. */
#include "link/signature.h"

#include <string.h>

#include "support/names.h"

/* Labels past this many are not compared, so that a comparison stays cheap. */
enum { COMPARED_LABELS = 32, ANOTHER_NAME = 4 * COMPARED_LABELS };

bool ges_is_initialization(const GesProgramData *data, const GesBinding *binding)
{
    return binding->kind == GES_BINDING_MESSAGE_HANDLER &&
           strcmp(data->strings[binding->name].bytes, "initialization") == 0;
}

bool ges_is_import(const GesBinding *binding)
{
    return binding->kind == GES_BINDING_EXTENSION_CALL ||
           binding->kind == GES_BINDING_EXTERNAL_TYPE;
}

static void append_string(GesBuffer *text, const GesProgramData *data, uint16_t index)
{
    ges_buffer_append(text, data->strings[index].bytes, data->strings[index].size);
}

static void append_labels(GesBuffer *text, const GesProgramData *data, GesIndexList labels)
{
    ges_buffer_append_text(text, "(");
    for (uint32_t i = 0; i < labels.count; i++) {
        if (i > 0)
            ges_buffer_append_text(text, ",");
        append_string(text, data, labels.items[i]);
    }
    ges_buffer_append_text(text, ")");
}

void ges_spell_binding(GesBuffer *text, const GesProgramData *data, const GesBinding *binding)
{
    append_string(text, data, binding->name);
    if (binding->kind != GES_BINDING_MESSAGE_NAME_HANDLER)
        append_labels(text, data, ges_binding_list(data, binding->labels));
}

void ges_spell_shape(GesBuffer *text, const GesProgramData *data, GesIndexList shape)
{
    append_string(text, data, shape.items[0]);
    append_labels(text, data, (GesIndexList){shape.items + 1, shape.count - 1});
}

size_t ges_signature_name_size(const char *signature)
{
    return strcspn(signature, "(");
}

typedef struct Labels {
    GesString items[COMPARED_LABELS];
    size_t count;
} Labels;

static Labels labels_of(const char *signature)
{
    Labels labels = {.count = 0};
    const char *at = signature + ges_signature_name_size(signature);
    while ((*at == '(' || *at == ',') && at[1] != ')' && labels.count < COMPARED_LABELS) {
        size_t size = strcspn(++at, ",)");
        labels.items[labels.count++] = (GesString){at, (uint32_t)size};
        at += size;
    }
    return labels;
}

/* How many labels, on either side, have no partner on the other. */
static size_t unpaired_labels(const char *typed, const char *known)
{
    Labels left = labels_of(typed), right = labels_of(known);
    size_t unpaired = 0;
    for (size_t i = 0; i < left.count; i++) {
        size_t j = 0;
        while (j < right.count &&
               (left.items[i].size != right.items[j].size ||
                memcmp(left.items[i].bytes, right.items[j].bytes, left.items[i].size) != 0))
            j++;
        if (j < right.count)
            right.items[j] = right.items[--right.count];
        else
            unpaired++;
    }
    return unpaired + right.count;
}

static bool same_name(const char *typed, const char *known)
{
    size_t size = ges_signature_name_size(typed);
    return size == ges_signature_name_size(known) && memcmp(typed, known, size) == 0;
}

size_t ges_signature_distance(const char *typed, const char *known)
{
    if (same_name(typed, known))
        return strcmp(typed, known) == 0 || !strchr(typed, '(') || !strchr(known, '(')
                   ? 0
                   : 1 + unpaired_labels(typed, known);
    size_t edits = ges_name_distance(typed, ges_signature_name_size(typed), known,
                                     ges_signature_name_size(known));
    if (edits == SIZE_MAX)
        return SIZE_MAX;
    return (edits + 1) * ANOTHER_NAME + unpaired_labels(typed, known);
}

const char *ges_signature_difference(const char *typed, const char *known)
{
    if (!same_name(typed, known))
        return "the name differs";
    return unpaired_labels(typed, known) == 0 ? "the labels are in another order"
                                              : "the labels differ";
}
