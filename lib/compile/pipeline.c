/* Lowers the loop that selectors share: its source, its steps, and the components of its items. */
#include "compile/pipeline.h"

bool ges_is_step(const GesNode *node)
{
    return node->variant == VARIANT_FILTER || node->variant == VARIANT_SELECT;
}

bool ges_makes_tuples(const GesNode *node)
{
    return node->variant == VARIANT_CARTESIAN || node->variant == VARIANT_LOCKSTEP;
}

static GesIteratorMode mode_of(const GesNode *combined)
{
    switch (combined->variant) {
    case VARIANT_CARTESIAN: return GES_MODE_CARTESIAN;
    case VARIANT_LOCKSTEP: return GES_MODE_LOCKSTEP;
    case VARIANT_UNION_OF: return GES_MODE_UNION;
    case VARIANT_INTERSECTION_OF: return GES_MODE_INTERSECT;
    default: return GES_MODE_DIFFERENCE;
    }
}

static uint16_t lower_sources(GesEmitter *emitter, const GesNode *combined)
{
    const uint16_t list = ges_list(emitter, 1 + ges_count_nodes(combined->child[1]));
    ges_list_add(emitter, list, ges_lower(emitter, combined->child[0]));
    for (const GesNode *other = combined->child[1]; other; other = other->next)
        ges_list_add(emitter, list, ges_lower(emitter, other));
    return list;
}

static bool is_short(const GesNode *node)
{
    return !node || ges_is_integer_within(node, INT16_MIN, INT16_MAX);
}

static void range_iterator(GesEmitter *emitter, const GesNode *range, GesRegister iterator)
{
    GesNode *const *bounds = range->child;
    const bool literal = is_short(bounds[0]) && is_short(bounds[1]) && is_short(bounds[2]);
    uint16_t operands[] = {0, 0, 1};
    for (size_t i = 0; i < 3 && bounds[i]; i++)
        operands[i] = literal ? (uint16_t)ges_as_integer(bounds[i]->constant->number)
                              : ges_lower(emitter, bounds[i]);
    if (literal)
        ges_emit_operation(emitter, GES_OP_CREATE_RANGE_ITERATOR_SHORT, iterator, operands, 3);
    else if (bounds[2])
        ges_emit_operation(emitter, GES_OP_CREATE_RANGE_ITERATOR_WITH_STEP, iterator, operands, 3);
    else
        ges_emit_operation(emitter, GES_OP_CREATE_RANGE_ITERATOR, iterator, operands, 2);
}

GesRegister ges_lower_iterator(GesEmitter *emitter, const GesNode *source)
{
    const GesRegister iterator = ges_temporary(emitter);
    if (source->kind == NODE_RANGE)
        range_iterator(emitter, source, iterator);
    else if (source->kind == NODE_COMBINE)
        ges_emit(emitter, GES_OP_ITERATOR_CREATE, iterator, lower_sources(emitter, source), 0)
            ->flags = (uint8_t)(mode_of(source) << GES_MODE_SHIFT);
    else
        ges_emit(emitter, GES_OP_ITERATOR_CREATE, iterator, ges_lower(emitter, source), 0);
    return iterator;
}

void ges_require_type(GesEmitter *emitter, GesRegister value, const uint8_t *types, size_t count,
                      GesLabel otherwise)
{
    const GesLabel fits = ges_label(emitter);
    for (size_t i = 0; i < count; i++) {
        const GesRegister is = ges_temporary(emitter);
        ges_emit(emitter, GES_OP_CHECK_TYPE, is, value, types[i]);
        if (i + 1 < count)
            ges_jump_if(emitter, GES_OP_JUMP_IF_TRUE, is, fits);
        else
            ges_jump_if(emitter, GES_OP_JUMP_IF_FALSE, is, otherwise);
    }
    ges_place(emitter, fits);
}

/* ---- The loop ---- */

GesPipeline ges_pipeline(GesEmitter *emitter, const GesNode *chain, const GesNode *bindings,
                         GesNeed need)
{
    GesPipeline pipeline = {.emitter = emitter, .chain = chain, .source = chain};
    for (; ges_is_step(pipeline.source); pipeline.source = pipeline.source->child[0]) {
        bindings = pipeline.source->child[1]->child[0];
        need = pipeline.source->variant == VARIANT_FILTER ? NEED_ITEMS : NEED_COMPONENTS;
    }
    /* The iterator splits each item if the first to see it wants components, so long as the item
     * can be put together again or will not be missed. */
    const GesNode *source = pipeline.source;
    const bool splits = bindings && bindings->next;
    pipeline.part_count = splits && need == NEED_COMPONENTS ? ges_count_nodes(bindings) : 0;
    if (source->kind == NODE_COMBINE && (need != NEED_SOURCE || ges_makes_tuples(source))) {
        pipeline.mode = mode_of(source);
        pipeline.operand = lower_sources(emitter, source);
        if (splits && ges_makes_tuples(source))
            pipeline.part_count = 1 + ges_count_nodes(source->child[1]);
    } else if (source->variant == VARIANT_ENTRIES && splits) {
        pipeline.mode = GES_MODE_ENTRIES;
        pipeline.operand = ges_lower(emitter, source->child[0]);
        pipeline.part_count = 2;
    } else {
        pipeline.operand = ges_lower(emitter, source);
    }
    pipeline.iterator = ges_temporary(emitter);
    pipeline.next = ges_label(emitter);
    pipeline.done = ges_label(emitter);
    pipeline.invalid = ges_label(emitter);
    pipeline.end = ges_label(emitter);
    return pipeline;
}

bool ges_is_plain(const GesPipeline *pipeline)
{
    return pipeline->chain == pipeline->source && pipeline->mode == GES_MODE_NORMAL;
}

void ges_open_pipeline(GesPipeline *pipeline)
{
    ges_emit(pipeline->emitter, GES_OP_ITERATOR_CREATE_OR_JUMP, pipeline->iterator,
             pipeline->operand, pipeline->invalid)
        ->flags = (uint8_t)(pipeline->mode << GES_MODE_SHIFT);
}

static void set_whole(GesPipeline *pipeline, GesRegister whole)
{
    pipeline->whole = whole;
    pipeline->has_whole = true;
    pipeline->part_count = 0;
}

void ges_take_item(GesPipeline *pipeline, GesRegister item, GesLabel exhausted)
{
    ges_emit(pipeline->emitter, GES_OP_ITERATOR_NEXT, item, pipeline->iterator, exhausted);
    set_whole(pipeline, item);
}

static void take_parts(GesPipeline *pipeline)
{
    GesEmitter *emitter = pipeline->emitter;
    const uint16_t list = ges_list(emitter, pipeline->part_count);
    for (size_t i = 0; i < pipeline->part_count; i++)
        ges_list_add(emitter, list, ges_temporary(emitter));
    ges_emit(emitter, GES_OP_ITERATOR_NEXT, list, pipeline->iterator, pipeline->done)->flags =
        GES_FLAG_COMPONENTS;
    if (emitter->is_full)
        set_whole(pipeline, 0);
    else
        pipeline->parts = emitter->lists.items[list].items;
}

static void run_steps(GesPipeline *pipeline, const GesNode *step)
{
    if (step == pipeline->source)
        return;
    run_steps(pipeline, step->child[0]);
    if (step->variant == VARIANT_FILTER)
        ges_require(pipeline, step->child[1]);
    else
        set_whole(pipeline, ges_project(pipeline, step->child[1]));
}

void ges_next_item(GesPipeline *pipeline)
{
    ges_place(pipeline->emitter, pipeline->next);
    if (pipeline->part_count > 0)
        take_parts(pipeline);
    else
        ges_take_item(pipeline, ges_temporary(pipeline->emitter), pipeline->done);
    run_steps(pipeline, pipeline->chain);
}

void ges_leave(GesPipeline *pipeline)
{
    ges_place(pipeline->emitter, pipeline->done);
    ges_emit(pipeline->emitter, GES_OP_ITERATOR_CLOSE, 0, pipeline->iterator, 0);
}

void ges_repeat(GesPipeline *pipeline)
{
    ges_jump(pipeline->emitter, pipeline->next);
    ges_leave(pipeline);
}

void ges_close_pipeline(GesPipeline *pipeline, GesOpcode otherwise, GesRegister result)
{
    ges_jump(pipeline->emitter, pipeline->end);
    ges_place(pipeline->emitter, pipeline->invalid);
    ges_emit(pipeline->emitter, otherwise, result, 0, 0);
    ges_place(pipeline->emitter, pipeline->end);
}

/* ---- Items ---- */

GesRegister ges_whole_item(GesPipeline *pipeline)
{
    GesEmitter *emitter = pipeline->emitter;
    if (pipeline->has_whole)
        return pipeline->whole;
    for (size_t i = 0; i < pipeline->part_count; i++)
        ges_emit(emitter, GES_OP_STAGE_REGISTER, 0, pipeline->parts[i], 0);
    pipeline->whole = ges_temporary(emitter);
    pipeline->has_whole = true;
    if (pipeline->mode != GES_MODE_ENTRIES) {
        ges_emit(emitter, GES_OP_CREATE_LIST, pipeline->whole, 0, 0);
        return pipeline->whole;
    }
    GesSymbols *symbols = &emitter->compiler->syntax->symbols;
    const uint16_t keys = ges_list(emitter, 2);
    ges_list_add(emitter, keys, ges_string(emitter, ges_intern_text(symbols, "key")));
    ges_list_add(emitter, keys, ges_string(emitter, symbols->terms[TERM_VALUE]));
    ges_emit(emitter, GES_OP_CREATE_MAP, pipeline->whole, keys, 0);
    return pipeline->whole;
}

/* A list of an item's components. An iterator could split it, but would use up the loop limit. */
static GesRegister components_of(GesEmitter *emitter, GesRegister item)
{
    const GesRegister list = ges_temporary(emitter);
    const GesLabel not_list = ges_label(emitter);
    const GesLabel scalar = ges_label(emitter);
    const GesLabel end = ges_label(emitter);
    ges_require_type(emitter, item, (const uint8_t[]){GES_TYPE_LIST}, 1, not_list);
    ges_emit(emitter, GES_OP_MOVE, list, item, 0);
    ges_jump(emitter, end);
    ges_place(emitter, not_list);
    ges_require_type(emitter, item, (const uint8_t[]){GES_TYPE_MAP}, 1, scalar);
    ges_emit(emitter, GES_OP_VALUES_OF_MAP, list, item, 0);
    ges_jump(emitter, end);
    ges_place(emitter, scalar);
    ges_emit(emitter, GES_OP_STAGE_REGISTER, 0, item, 0);
    ges_emit(emitter, GES_OP_CREATE_LIST, list, 0, 0);
    ges_place(emitter, end);
    return list;
}

void ges_bind_item(GesPipeline *pipeline, const GesNode *bindings)
{
    GesEmitter *emitter = pipeline->emitter;
    if (!bindings->next) {
        bindings->variable->id = ges_whole_item(pipeline);
        return;
    }
    const GesRegister list = pipeline->part_count ? 0 : components_of(emitter, pipeline->whole);
    for (size_t i = 0; bindings; bindings = bindings->next, i++) {
        GesRegister *id = &bindings->variable->id;
        *id = i < pipeline->part_count ? pipeline->parts[i] : ges_temporary(emitter);
        if (pipeline->part_count == 0)
            ges_emit(emitter, GES_OP_INDEX_ACCESS, *id, (uint16_t)(i + 1), list);
        else if (i >= pipeline->part_count)
            ges_emit(emitter, GES_OP_LOAD_NOTHING, *id, 0, 0);
    }
}

GesRegister ges_project(GesPipeline *pipeline, const GesNode *lambda)
{
    if (!lambda)
        return ges_whole_item(pipeline);
    ges_bind_item(pipeline, lambda->child[0]);
    return ges_lower(pipeline->emitter, lambda->child[1]);
}

void ges_require(GesPipeline *pipeline, const GesNode *lambda)
{
    if (!lambda)
        return;
    ges_bind_item(pipeline, lambda->child[0]);
    ges_lower_condition(pipeline->emitter, lambda->child[1], pipeline->next);
}
