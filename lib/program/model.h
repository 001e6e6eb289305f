/* What a Program is inside, and the small questions that are asked of its tables. */
#ifndef GES_PROGRAM_MODEL_H
#define GES_PROGRAM_MODEL_H

#include <ges/program.h>
#include <stdatomic.h>
#include <string.h>

#include "support/arena.h"

struct GesProgram {
    GesProgramData data;
    GesArena arena; /* holds the tables, and this struct too */
    atomic_size_t references;
    /* For each archived source, how many scalars come before each milestone in it. */
    const uint32_t **milestones;
};

/* So that a column is found as quickly in a long line as in a short one. False if memory is short.
 */
bool ges_place_milestones(GesProgram *program);

/* A binding may leave a list out, which is the same as an empty one. */
static inline GesIndexList ges_binding_list(const GesProgramData *data, uint16_t list)
{
    return list == GES_NO_INDEX ? (GesIndexList){NULL, 0} : data->lists[list];
}

static inline bool ges_is_handler(const GesBinding *binding)
{
    return binding->kind == GES_BINDING_MESSAGE_HANDLER ||
           binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER;
}

static inline bool ges_is_callable(const GesBinding *binding)
{
    return binding->kind == GES_BINDING_FUNCTION || binding->kind == GES_BINDING_PREDICATE;
}

static inline bool ges_string_is(GesString string, const char *text)
{
    return string.size == strlen(text) && memcmp(string.bytes, text, string.size) == 0;
}

/* The line, counted from zero, that holds a byte of a source. */
uint32_t ges_line_at(const GesMappedSource *source, uint32_t offset);
/* The text of that line, without its line end. */
GesString ges_line_text(const GesMappedSource *source, GesString content, uint32_t line);
/* The archived text of a source, or NULL. */
const GesString *ges_source_content(const GesProgramData *data, uint32_t source_id);

#endif
