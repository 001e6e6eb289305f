/* The analysis from end to end: which units a program needs, and the passes over each. */
#include "analysis/unit.h"
#include "analysis/vacate.h"
#include "program/model.h"

enum { MOST_EFFORT = 1 << 27 };

typedef enum Pass {
    PROPAGATE,
    SIMPLIFY,
    PRODUCTS,
    SINGLE_TURNS,
    CURSORS,
    UPDATES,
    DISSOLVE,
    COALESCE,
    MARK
} Pass;

/* Each round uncovers work for the next: a folded constant settles a test, which kills a move. */
static const uint8_t passes[] = {PROPAGATE, SIMPLIFY, SIMPLIFY, PRODUCTS, SINGLE_TURNS,
                                 CURSORS,   DISSOLVE, /* the first round */
                                 PROPAGATE, SIMPLIFY, SIMPLIFY, UPDATES,  DISSOLVE, /* the second */
                                 PROPAGATE, SIMPLIFY, SIMPLIFY, COALESCE, MARK};

static uint32_t add_unit(GesAnalysis *analysis, uint32_t routine, bool handler)
{
    GesGraph **graphs =
        ges_arena_grow(&analysis->arena, (void *)analysis->graphs, &analysis->graph_capacity,
                       analysis->graph_count + 1, sizeof(GesGraph *));
    GesGraph *graph = GES_ARENA_NEW(&analysis->arena, GesGraph, 1);
    if (!graphs || !graph)
        return 0;
    const GesRoutine *code = &analysis->layout->routines[routine];
    graph->unit = (GesFlowUnit){.routine = routine,
                                .handler = handler,
                                .argument_count = code->argument_count,
                                .register_count = code->register_count,
                                .call_depth = code->call_depth};
    analysis->graphs = graphs;
    graphs[analysis->graph_count] = graph;
    return (uint32_t)analysis->graph_count++;
}

uint32_t ges_callee_unit(GesAnalysis *analysis, uint32_t routine)
{
    if (!analysis->unit_of_routine[routine])
        analysis->unit_of_routine[routine] = add_unit(analysis, routine, false) + 1;
    return analysis->unit_of_routine[routine] - 1;
}

static void run_pass(GesAnalysis *analysis, GesGraph *graph, Pass pass, GesArena *scratch)
{
    GesLiveness liveness = {0};
    if (pass == PRODUCTS) {
        ges_merge_products(analysis, graph);
    } else if (pass == PROPAGATE) {
        ges_propagate(analysis, graph, scratch);
    } else if ((pass != DISSOLVE || ges_may_dissolve(analysis, graph)) &&
               ges_find_liveness(graph->nodes, graph->count, graph->unit.slot_count, scratch,
                                 &liveness)) {
        if (pass == DISSOLVE)
            ges_dissolve_maps(analysis, graph, &liveness, scratch);
        else if (pass == CURSORS)
            ges_make_cursors(analysis, graph, &liveness, scratch);
        else if (pass == UPDATES)
            ges_merge_updates(analysis, graph, &liveness, scratch);
        else if (pass == SINGLE_TURNS)
            ges_straighten_single_turns(analysis, graph, &liveness);
        else
            (pass == SIMPLIFY   ? ges_simplify
             : pass == COALESCE ? ges_coalesce
                                : ges_mark_last_uses)(graph, &liveness);
    }
    analysis->effort_left -= (int64_t)liveness.steps;
}

static void optimize_unit(GesAnalysis *analysis, GesGraph *graph)
{
    const size_t count = analysis->optimize ? sizeof passes : 1;
    for (size_t i = 0; i < count && !ges_analysis_failed(analysis); i++) {
        GesArena scratch = ges_arena(&analysis->arena.allocator);
        ges_thread_edges(analysis, graph, &scratch);
        if (analysis->optimize && analysis->effort_left > 0 && !ges_analysis_failed(analysis))
            run_pass(analysis, graph, (Pass)passes[i], &scratch);
        analysis->arena.failed |= scratch.failed;
        ges_arena_drop(&scratch);
    }
}

static bool prepare(GesAnalysis *analysis, GesArena *arena, GesFlow *flow)
{
    const GesProgramData *data = analysis->data;
    const GesLayout *layout = analysis->layout;
    GesArena *scratch = &analysis->arena;
    analysis->unit_of_routine = GES_ARENA_NEW(scratch, uint32_t, layout->routine_count);
    analysis->call_sites = GES_ARENA_NEW(scratch, uint32_t, layout->routine_count);
    analysis->texts = GES_ARENA_NEW(scratch, uint32_t, data->string_count);
    analysis->tags = GES_ARENA_NEW(scratch, uint32_t, data->string_count);
    analysis->shapes = GES_ARENA_NEW(scratch, uint32_t, data->list_count);
    analysis->signatures = GES_ARENA_NEW(scratch, uint32_t, data->list_count);
    analysis->outbound = GES_ARENA_NEW(scratch, uint32_t, data->binding_count);
    uint32_t *handler_units = GES_ARENA_NEW(scratch, uint32_t, layout->routine_count);
    flow->unit_of_binding = GES_ARENA_NEW(arena, uint32_t, data->binding_count);
    /* The first constant is nothing, which also stands in for any that cannot be made. */
    ges_constant(analysis, GES_NOTHING_VALUE);
    if (arena->failed || ges_analysis_failed(analysis))
        return false;

    for (uint32_t address = 0; address < data->code_count; address++)
        if (layout->states[address].reachable && layout->states[address].callee != GES_NO_INDEX)
            analysis->call_sites[layout->states[address].callee]++;
    for (uint32_t i = 0; i < data->binding_count; i++) {
        if (!ges_is_handler(&data->bindings[i]))
            continue;
        const uint32_t routine = layout->states[data->bindings[i].entry].routine;
        if (!handler_units[routine])
            handler_units[routine] = add_unit(analysis, routine, true) + 1;
        flow->unit_of_binding[i] = handler_units[routine] - 1;
    }
    return true;
}

bool ges_analyze(GesContext *context, const GesProgramData *data, const GesLayout *layout,
                 bool optimize, GesArena *arena, GesFlow *flow)
{
    GesAnalysis analysis = {.context = context,
                            .data = data,
                            .layout = layout,
                            .optimize = optimize,
                            .arena = ges_arena(&arena->allocator),
                            .effort_left = MOST_EFFORT,
                            .inlining_left = 4096 + (size_t)data->code_count * 2};
    *flow = (GesFlow){0};
    const bool prepared = prepare(&analysis, arena, flow);
    for (size_t i = 0; prepared && i < analysis.graph_count && !ges_analysis_failed(&analysis);
         i++) {
        ges_expand(&analysis, analysis.graphs[i]);
        optimize_unit(&analysis, analysis.graphs[i]);
    }
    const bool done =
        prepared && !ges_analysis_failed(&analysis) && ges_arrange(&analysis, arena, flow);
    if (done)
        flow->constants = ges_take(&analysis.constants.members);
    for (uint32_t i = 0; done && optimize && i < flow->unit_count; i++)
        ges_find_vacated_fields(flow, &flow->units[i]);
    ges_set_drop(context, &analysis.constants);
    ges_arena_drop(&analysis.arena);
    return done;
}

uint64_t ges_flow_fingerprint(const GesFlow *flow)
{
    uint64_t hash =
        ges_mix(ges_hash_bytes(ges_version(), strlen(ges_version())), flow->frame_slots);
    for (const GesNode *node = flow->nodes; node < flow->nodes + flow->node_count; node++) {
        const uint32_t fields[] = {
            node->action,          node->operation, node->flags,
            node->jumps_on,        node->result,    node->detail,
            (uint32_t)node->clock, node->jump.node, (uint32_t)node->jump.cost,
            node->list_toll};
        hash = ges_mix(hash, ges_hash_bytes((const char *)fields, sizeof fields));
        for (uint32_t i = 0; i < node->count; i++)
            hash = ges_mix(hash, node->operands[i]);
    }
    return hash;
}
