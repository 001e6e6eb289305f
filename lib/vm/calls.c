/* Calls that were not inlined, and the constructors that `parse` calls.
 *
 * A unit's frame is fixed, and its first slot holds the number of the step that
 * called it. Only `parse` can enter a unit that is already running, so it alone
 * puts the frames aside meanwhile. */
#include "value/context.h"
#include "value/list.h"
#include "value/literal.h"
#include "vm/effects.h"

/* A suspended parse is a list of these, followed by the frames. */
enum { PLAN, DEPTH, REGISTERS, FRAMES };

/* The units lie in the order of their nodes. */
static const GesFlowUnit *unit_of(const GesCode *code, const GesStep *step)
{
    const GesFlowUnit *units = code->flow.units;
    for (size_t count = code->flow.unit_count; count > 1; count -= count / 2)
        if (units[count / 2].first_node <= (size_t)(step - code->steps))
            units += count / 2;
    return units;
}

/* Gives the slots for the arguments. */
static GesValue *enter(GesMachine *machine, const GesFlowUnit *callee, int64_t cost)
{
    GesValue *frame = &machine->slots[callee->first_slot];
    ges_store(&machine->context, frame, ges_make_integer(machine->step - machine->steps));
    machine->fuel -= machine->step->clock + cost;
    machine->step = &machine->steps[callee->first_node];
    return frame + 1;
}

void ges_run_call(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    GesValue *arguments = enter(machine, &machine->code->flow.units[node->detail], 1);
    for (uint32_t i = 0; i < node->count; i++)
        ges_store(&machine->context, &arguments[i], ges_fetch(machine->slots, node->operands[i]));
}

/* Adds up the portable calls and registers that are under way at the current step. */
static void measure_calls(const GesMachine *machine, GesValue *depth, GesValue *registers)
{
    const GesList *outer = ges_list_of(machine->suspended);
    const GesStep *step = machine->step;
    for (;;) {
        depth->bits += step->node->depth + 1U;
        registers->bits += step->node->registers;
        const GesFlowUnit *unit = unit_of(machine->code, step);
        if (unit->handler)
            return;
        step = &machine->steps[machine->slots[unit->first_slot].bits];
        if (step->node->action == GES_ACT_PARSE) {
            depth->bits += ges_list_of(outer->items[outer->length - 1])->items[DEPTH].bits;
            registers->bits += ges_list_of(outer->items[outer->length - 1])->items[REGISTERS].bits;
            return;
        }
    }
}

static bool suspend(GesMachine *machine, GesValue plan, const GesFlowUnit *constructor)
{
    GesContext *context = &machine->context;
    GesValue depth = ges_make_integer(0);
    GesValue registers = ges_make_integer(0);
    measure_calls(machine, &depth, &registers);
    if (ges_integer_of(depth) + constructor->call_depth > context->limits[GES_MAX_CALL_DEPTH])
        ges_stop_with_code(context, "runtime.callStackOverflow",
                           "a parsed record's constructor would pass MaxCallDepth");
    if (ges_integer_of(registers) + constructor->register_count >
        context->limits[GES_MAX_REGISTER_VALUES])
        ges_stop_with_code(context, "runtime.registerOverflow",
                           "a parsed record's constructor would pass MaxRegisterValues");
    const uint32_t count = machine->code->flow.frame_slots;
    if (ges_is_nothing(machine->suspended))
        machine->suspended = ges_make_list(context, 1);
    const GesValue saved = !context->stop && ges_spend(context, count)
                               ? ges_make_list(context, FRAMES + (uint64_t)count)
                               : GES_NOTHING_VALUE;
    if (context->stop || !ges_list_push(context, &machine->suspended, saved))
        return false;
    ges_list_put(saved, ges_retain(plan));
    ges_list_put(saved, depth);
    ges_list_put(saved, registers);
    for (uint32_t i = 0; i < count; i++)
        ges_list_put(saved, ges_take(&machine->slots[i]));
    return true;
}

/* Puts the frames back, and gives the plan. */
static GesValue resume(GesMachine *machine)
{
    GesList *suspended = ges_list_of(machine->suspended);
    const GesValue saved = suspended->items[--suspended->length];
    GesValue *items = ges_list_of(saved)->items;
    for (uint32_t i = 0; i < machine->code->flow.frame_slots; i++)
        ges_store(&machine->context, &machine->slots[i], ges_take(&items[FRAMES + i]));
    const GesValue plan = ges_take(&items[PLAN]);
    ges_drop(&machine->context, saved);
    return plan;
}

static void finish_step(GesMachine *machine, GesValue result)
{
    ges_store(&machine->context, &machine->slots[machine->step->node->result], result);
    machine->step += !machine->context.stop;
}

/* Takes the plan. The instruction is paid for before its first constructor runs. */
static void continue_parse(GesMachine *machine, GesValue plan)
{
    GesContext *context = &machine->context;
    GesValue result;
    GesConstruction wanted;
    if (ges_plan_run(context, plan, &result, &wanted)) {
        finish_step(machine, result);
    } else {
        const GesFlowUnit *constructor = &machine->code->flow.units[wanted.constructor];
        if (suspend(machine, plan, constructor)) {
            GesValue *arguments = enter(machine, constructor, 1);
            for (uint32_t i = 0; i < constructor->argument_count; i++)
                arguments[i] = ges_retain(ges_item(wanted.arguments, i));
        }
        ges_drop(context, wanted.arguments);
    }
    ges_drop(context, plan);
}

void ges_run_parse(GesMachine *machine)
{
    const GesValue *operands = ges_gather(machine, machine->step->node);
    const bool text = ges_kind_of(operands[0]) == GES_TEXT;
    const GesValue plan =
        text ? ges_recognize(&machine->context, operands[0], operands[1]) : GES_NOTHING_VALUE;
    if (ges_is_nothing(plan))
        finish_step(machine, text ? ges_retain(operands[0]) : plan);
    else
        continue_parse(machine, plan);
}

void ges_run_return(GesMachine *machine)
{
    const GesStep *step = machine->step;
    const GesFlowUnit *unit = &machine->code->flow.units[step->node->detail];
    GesValue *frame = &machine->slots[unit->first_slot];
    const GesValue result = ges_fetch(machine->slots, step->node->operands[0]);
    machine->step = &machine->steps[frame->bits];
    machine->fuel += machine->step->clock - step->clock - 1;
    ges_release_slots(&machine->context, frame, unit->slot_count);
    if (machine->step->node->action == GES_ACT_CALL) {
        finish_step(machine, result);
        return;
    }
    /* Going on from the parse pays for it again, so the first payment is given back. */
    machine->fuel++;
    const GesValue plan = resume(machine);
    ges_plan_resume(&machine->context, plan, result);
    continue_parse(machine, plan);
}
