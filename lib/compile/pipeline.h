/* The loop behind a chain of selectors. Its `:filter` and `:select` steps run inside the loop of
 * the selector that follows them, so no list is made between them. A selector lowers as:
 *
 *     ges_pipeline(), ges_open_pipeline(), its own set-up, ges_next_item(), its own work on the
 *     item, ges_repeat(), its own result, ges_close_pipeline()
 */
#ifndef GES_COMPILE_PIPELINE_H
#define GES_COMPILE_PIPELINE_H

#include "compile/emitter.h"

typedef struct GesPipeline {
    GesEmitter *emitter;
    const GesNode *chain; /* the last step, or the source if there are none */
    const GesNode *source;
    GesIteratorMode mode;
    uint16_t operand; /* the source's register, or a list of them */
    GesRegister iterator;
    GesLabel next, done, invalid, end;
    /* The current item: whole, or in parts, or both. */
    GesRegister whole;
    bool has_whole;
    const GesRegister *parts;
    size_t part_count;
} GesPipeline;

bool ges_is_step(const GesNode *node);
/* Whether a node is a combined source whose items are lists, with a component from each source. */
bool ges_makes_tuples(const GesNode *node);

/* The most that a selector uses. */
typedef enum GesNeed {
    NEED_COMPONENTS,
    NEED_ITEMS,
    NEED_SOURCE /* as a value too, to check its type */
} GesNeed;

/* Evaluates the source. `bindings` are the selector's own, or NULL. */
GesPipeline ges_pipeline(GesEmitter *emitter, const GesNode *chain, const GesNode *bindings,
                         GesNeed need);
/* Whether the selector's items are simply those of one value. */
bool ges_is_plain(const GesPipeline *pipeline);
void ges_open_pipeline(GesPipeline *pipeline);
/* Takes one whole item, outside the loop. */
void ges_take_item(GesPipeline *pipeline, GesRegister item, GesLabel exhausted);
/* Starts the loop: takes an item, and runs the steps on it. */
void ges_next_item(GesPipeline *pipeline);
GesRegister ges_whole_item(GesPipeline *pipeline);
void ges_bind_item(GesPipeline *pipeline, const GesNode *bindings);
/* Binds the item and evaluates a lambda. A NULL lambda gives the item. */
GesRegister ges_project(GesPipeline *pipeline, const GesNode *lambda);
/* Goes on to the next item unless the lambda, which may be NULL, holds. */
void ges_require(GesPipeline *pipeline, const GesNode *lambda);
/* Each ends the loop and closes its iterator. An item that gets this far is the last, or is not. */
void ges_leave(GesPipeline *pipeline);
void ges_repeat(GesPipeline *pipeline);
/* Ends the selector: an invalid source leaves `otherwise`, a load, in `result`. */
void ges_close_pipeline(GesPipeline *pipeline, GesOpcode otherwise, GesRegister result);

/* The selectors that reduce their items to one value: lower_aggregate.c */
void ges_lower_aggregate(GesEmitter *emitter, const GesNode *node, GesRegister result);

/* Jumps unless a value is of one of the types. */
void ges_require_type(GesEmitter *emitter, GesRegister value, const uint8_t *types, size_t count,
                      GesLabel otherwise);

#endif
