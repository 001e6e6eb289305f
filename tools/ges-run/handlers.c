/* Finds the handler whose signature is nearest to a message's. */
#include "handlers.h"

#include <string.h>

#include "link/signature.h"

typedef struct Search {
    const char *signature;
    GesBuffer candidate, *nearest;
    size_t least;
    bool received;
} Search;

static void consider(Search *search, const GesProgramData *data, const GesBinding *binding)
{
    GesBuffer *candidate = &search->candidate;
    candidate->size = 0;
    ges_spell_binding(candidate, data, binding);
    if (candidate->failed)
        return;
    size_t distance = ges_signature_distance(search->signature, candidate->bytes);
    if (distance == 0 && ges_binding_list(data, binding->required_tags).count == 0)
        search->received = true;
    if (distance < search->least) {
        search->least = distance;
        search->nearest->size = 0;
        ges_buffer_append(search->nearest, candidate->bytes, candidate->size);
    }
}

bool ges_find_handler(const GesPrograms *programs, const char *signature, GesBuffer *nearest)
{
    Search search = {.signature = signature, .nearest = nearest, .least = SIZE_MAX};
    for (size_t i = 0; i < programs->count; i++) {
        const GesProgramData *data = ges_program_data(programs->items[i].program);
        for (uint32_t j = 0; j < data->binding_count && !search.received; j++)
            if (ges_is_handler(&data->bindings[j]))
                consider(&search, data, &data->bindings[j]);
    }
    ges_buffer_drop(&search.candidate);
    return search.received;
}
