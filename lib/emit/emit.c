/* The outline of generated C: a function for each unit, and the tables that a host finds them by.
 */
#include "emit/emit.h"

#include <inttypes.h>

#include "emit/emitter.h"
#include "program/seal.h"
#include "value/context.h"

static void emit_entries(GesEmitter *emitter)
{
    const GesFlowUnit *unit = emitter->unit;
    ges_line(emitter, "switch (at) {");
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++) {
        if (!emitter->flow->nodes[at].entry)
            continue;
        ges_line(emitter, "case %" PRIu32 ": {", at);
        ges_emit_reload(emitter, at);
        ges_line(emitter, "goto node_%" PRIu32 ";", at);
        ges_line(emitter, "}");
    }
    ges_line(emitter, "default: return;");
    ges_line(emitter, "}");
}

static void emit_exits(GesEmitter *emitter)
{
    for (uint32_t i = 0; i < emitter->unit->node_count; i++) {
        const uint32_t at = emitter->unit->first_node + i;
        if (!emitter->leaves[i])
            continue;
        ges_line(emitter, "leave_%" PRIu32 ":", at);
        ges_emit_spill(emitter, at);
        ges_line(emitter, "ges_native_leave(machine, %" PRIu32 ", fuel);", at);
        ges_line(emitter, "return;");
    }
}

static void emit_label(GesEmitter *emitter, uint32_t at, bool after_region)
{
    if (emitter->flow->nodes[at].entry || emitter->flow->nodes[at].joins || after_region)
        ges_line(emitter, "GES_NATIVE_LABEL(node_%" PRIu32 ");", at);
}

static void emit_unit(GesEmitter *emitter, uint32_t index)
{
    const GesFlowUnit *unit = emitter->unit;
    ges_line(emitter, "\nstatic void unit_%zu_%" PRIu32 "(GesMachine *machine) {", emitter->program,
             index);
    ges_line(emitter, "GES_NATIVE_LOCALS;");
    for (uint32_t slot = unit->first_slot; slot < unit->first_slot + unit->slot_count; slot++)
        ges_line(emitter, "GES_NATIVE_LOCAL(%" PRIu32 ");", slot);
    emit_entries(emitter);
    uint32_t region_end = 0;
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++) {
        emitter->at = at;
        emit_label(emitter, at, at == region_end);
        const uint32_t typed = at >= region_end ? ges_emit_region(emitter) : 0;
        region_end = typed ? at + typed : region_end;
        emitter->at = at;
        emitter->node = &emitter->flow->nodes[at];
        ges_emit_node(emitter);
    }
    emit_exits(emitter);
    ges_line(emitter, "}");
}

static bool is_compilable(const GesFlow *flow, const GesFlowUnit *unit, GesArena *arena,
                          GesLiveness *liveness)
{
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++)
        if (flow->nodes[at].count > GES_MOST_OPERANDS)
            return false;
    *liveness = (GesLiveness){.first_node = unit->first_node, .first_slot = unit->first_slot};
    return unit->node_count <= GES_MOST_NODES && unit->slot_count <= GES_MOST_SLOTS &&
           ges_find_liveness(flow->nodes, unit->node_count, unit->slot_count, arena, liveness);
}

static void emit_units(GesEmitter *emitter, const GesProgramData *data, GesArena *arena)
{
    const GesFlow *flow = emitter->flow;
    bool *compiled = GES_ARENA_NEW(arena, bool, flow->unit_count);
    GesLiveness *liveness = GES_ARENA_NEW(arena, GesLiveness, flow->unit_count);
    bool *leaves = GES_ARENA_NEW(arena, bool, flow->node_count);
    emitter->region = ges_new_region(arena);
    if (arena->failed)
        return;
    emitter->compiled = compiled;
    for (uint32_t i = 0; i < flow->unit_count; i++) {
        compiled[i] = is_compilable(flow, &flow->units[i], arena, &liveness[i]);
        if (compiled[i])
            ges_line(emitter, "static GesNativeUnit unit_%zu_%" PRIu32 ";", emitter->program, i);
    }
    emitter->guesses = ges_guess_kinds(emitter->context, data, flow, compiled, arena);
    for (uint32_t i = 0; emitter->guesses && i < flow->unit_count; i++) {
        emitter->unit = &flow->units[i];
        emitter->liveness = liveness[i];
        emitter->leaves = leaves + flow->units[i].first_node;
        if (compiled[i])
            emit_unit(emitter, i);
    }
    ges_line(emitter, "\nstatic GesNativeUnit *const units_%zu[] = {", emitter->program);
    for (uint32_t i = 0; i < flow->unit_count; i++) {
        if (compiled[i])
            ges_line(emitter, "unit_%zu_%" PRIu32 ",", emitter->program, i);
        else
            ges_line(emitter, "NULL,");
    }
    ges_line(emitter, "NULL,");
    ges_line(emitter, "};\n");
}

static void emit_row(GesBuffer *rows, const GesProgram *program, size_t index, const GesFlow *flow)
{
    uint8_t hash[32];
    ges_program_hash(program, hash);
    ges_buffer_append_text(rows, "    {{");
    for (size_t i = 0; i < sizeof hash; i++)
        ges_buffer_printf(rows, "%u,%s", hash[i], i == 15 ? "\n      " : " ");
    ges_buffer_printf(rows, "},\n     0x%" PRIx64 "U, units_%zu},\n", ges_flow_fingerprint(flow),
                      index);
}

static GesStatus emit_program(GesBuffer *out, GesBuffer *rows, const GesProgram *program,
                              size_t index)
{
    GesContext context;
    ges_context_init(&context, NULL, NULL);
    GesArena arena = ges_arena(NULL);
    GesLayout layout;
    GesFlow flow = {0};
    GesStatus status = ges_validate(ges_program_data(program), &arena, NULL, &layout);
    if (!status && !ges_analyze(&context, ges_program_data(program), &layout, true, &arena, &flow))
        status = GES_NO_MEMORY;
    if (!status) {
        emit_units(&(GesEmitter){.out = out, .program = index, .context = &context, .flow = &flow},
                   ges_program_data(program), &arena);
        emit_row(rows, program, index, &flow);
    }
    status = arena.failed || context.stop ? GES_NO_MEMORY : status;
    ges_drop(&context, flow.constants);
    ges_context_drop(&context);
    ges_arena_drop(&arena);
    return status;
}

GesStatus ges_emit_c(const GesProgram *const *programs, size_t count, const GesOutput *output)
{
    GesBuffer out = {0};
    GesBuffer rows = {0};
    ges_buffer_append_text(&out,
                           "/* Generated by ges-link --emit-c. */\n#include <ges/native.h>\n\n");
    GesStatus status = count ? GES_OK : GES_INVALID_ARGUMENT;
    for (size_t i = 0; i < count && !status; i++)
        status = emit_program(&out, &rows, programs[i], i);
    if (!status && !rows.failed)
        ges_buffer_printf(&out,
                          "static const GesNativeProgram programs[] = {\n%s};\n\n"
                          "GES_NATIVE_EXPORT const GesNative GES_NATIVE_NAME = {GES_NATIVE_ABI, "
                          "%zu, programs};\n",
                          rows.bytes, count);
    if (!status && (out.failed || rows.failed))
        status = GES_NO_MEMORY;
    if (!status && !output->write(output->user, out.bytes, out.size))
        status = GES_FAILED;
    ges_buffer_drop(&out);
    ges_buffer_drop(&rows);
    return status;
}
