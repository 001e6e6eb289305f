/* The steps that do all of their node. Those that can be observed first check the budget. */
#ifndef GES_VM_FULL_STEPS_H
#define GES_VM_FULL_STEPS_H

#include "value/context.h"

#include "vm/kinds.h"
#include "vm/quick_steps.h"

GES_INLINE bool jumps_on(const Run *run, GesValue value)
{
    return ges_jumps_on(value, run->step->node->jumps_on);
}

GES_INLINE GesValue operand(const Run *run, uint32_t index)
{
    return ges_load(&run->machine->slots[ges_slot_of(run->step->node->operands[index])]);
}

/* Takes the result of a node that may have stopped, may have nowhere to put it, and may jump on it.
 */
GES_INLINE Next deliver(Run *run, GesValue result)
{
    const bool jumps = run->step->target && jumps_on(run, result);
    if (GES_LIKELY(run->step->result))
        store(run, result);
    else
        ges_drop(context_of(run), result);
    return GES_UNLIKELY(context_of(run)->stop) ? LEAVE : jump_if(run, jumps);
}

GES_INLINE Next step_move(Run *run)
{
    return give(run, claim(run, run->step->left));
}

GES_INLINE Next step_jump(Run *run)
{
    return GES_LIKELY(run->step->target) ? jump(run) : onward(run);
}

GES_INLINE Next step_test(Run *run)
{
    return jump_if(run, jumps_on(run, left(run)));
}

/* The same for a node that has a place for it, and does not jump. */
GES_INLINE Next deliver_plainly(Run *run, GesValue result)
{
    store(run, result);
    return GES_UNLIKELY(context_of(run)->stop) ? LEAVE : onward(run);
}

GES_INLINE GesValue call_unary(const Run *run)
{
    return run->step->operation->unary(context_of(run), left(run));
}

GES_INLINE GesValue call_variadic(const Run *run)
{
    const GesNode *node = run->step->node;
    return run->step->operation->variadic(context_of(run), ges_gather(run->machine, node),
                                          node->count);
}

GES_INLINE Next step_unary(Run *run)
{
    return may_run(run) ? deliver_plainly(run, call_unary(run)) : LEAVE;
}

GES_INLINE Next step_if_unary(Run *run)
{
    return may_run(run) ? deliver(run, call_unary(run)) : LEAVE;
}

GES_INLINE Next step_binary(Run *run)
{
    return may_run(run) ? deliver_plainly(run, run->step->operation->binary(context_of(run),
                                                                            left(run), right(run)))
                        : LEAVE;
}

/* The step of a comparison may have exchanged its operands. */
GES_INLINE Next step_if_binary(Run *run)
{
    return may_run(run) ? deliver(run, run->step->operation->binary(
                                           context_of(run), operand(run, 0), operand(run, 1)))
                        : LEAVE;
}

GES_INLINE Next step_variadic(Run *run)
{
    return may_run(run) ? deliver_plainly(run, call_variadic(run)) : LEAVE;
}

GES_INLINE Next step_if_variadic(Run *run)
{
    return may_run(run) ? deliver(run, call_variadic(run)) : LEAVE;
}

GES_INLINE Next step_product(Run *run)
{
    const int64_t toll = ges_kind_of(left(run)) == GES_LIST ? run->step->node->list_toll : 0;
    const Next next = step_binary(run);
    run->machine->fuel -= next == LEAVE ? 0 : toll;
    return next;
}

/* The left operand, with as few other holders as can be. */
GES_INLINE GesValue claim_for_update(const Run *run)
{
    const GesNode *node = run->step->node;
    GesValue *slots = run->machine->slots;
    if (GES_UNLIKELY(node->spent != GES_NO_SLOT)) {
        if (node->vacates)
            ges_vacate(context_of(run), left(run), slots[node->spent], slots[node->detail]);
        else
            ges_release_slots(context_of(run), &slots[node->spent], 1);
    }
    return claim(run, run->step->left);
}

GES_INLINE Next step_updating(Run *run)
{
    if (!may_run(run))
        return LEAVE;
    const GesValue updated = claim_for_update(run);
    return deliver_plainly(run, run->step->operation->binary(context_of(run), updated, right(run)));
}

GES_INLINE Next step_revising(Run *run)
{
    if (!may_run(run))
        return LEAVE;
    const GesValue key = operand(run, 1);
    const GesValue updated =
        run->step->operation->ternary(context_of(run), claim_for_update(run), key, right(run));
    if (ges_member_put(&run->machine->code->flow, run->step->node))
        ges_cache_member(context_of(run), key, updated, &run->step->member);
    return deliver_plainly(run, updated);
}

GES_INLINE Next step_property(Run *run)
{
    return may_run(run) ? deliver_plainly(run, ges_cached_member(context_of(run), left(run),
                                                                 right(run), &run->step->member))
                        : LEAVE;
}

GES_INLINE Next step_builder(Run *run)
{
    return may_run(run)
               ? deliver_plainly(run, ges_new_builder(context_of(run), (unsigned)left(run).bits,
                                                      run->step->expected))
               : LEAVE;
}

GES_INLINE Next step_next(Run *run)
{
    const int64_t iterations = run->step->node->detail;
    const Next quickly = advance(run, iterations);
    if (quickly != NOT_QUICK)
        return quickly;
    if (!may_run(run))
        return LEAVE;
    const bool more =
        ges_next_slowly(context_of(run), left(run), iterations, run->machine->operands);
    store(run, ges_load(run->machine->operands));
    return context_of(run)->stop ? LEAVE : jump_if(run, !more);
}

GES_INLINE Next step_unpack(Run *run)
{
    if (!may_run(run))
        return LEAVE;
    const bool more = ges_run_unpack(run->machine);
    return context_of(run)->stop ? LEAVE : jump_if(run, !more);
}

GES_INLINE Next step_close(Run *run)
{
    if (ges_can_close(left(run)) || run->step->node->detail)
        store_in(run, run->step->left, GES_NOTHING_VALUE);
    return onward(run);
}

GES_INLINE Next step_add_item(Run *run)
{
    if (!may_run(run))
        return LEAVE;
    ges_builder_add(context_of(run), run->step->left, run->step->node->detail,
                    peek(run->step->third), right(run));
    return context_of(run)->stop ? LEAVE : onward(run);
}

GES_INLINE Next step_add_entry(Run *run)
{
    if (!may_run(run))
        return LEAVE;
    (run->step->node->detail == GES_MAP_BUILDER ? ges_add_entry : ges_add_to_group)(
        context_of(run), run->step->left, peek(run->step->third), right(run));
    return context_of(run)->stop ? LEAVE : onward(run);
}

GES_INLINE Next transfer(Run *run, void (*action)(GesMachine *))
{
    if (!may_run(run))
        return LEAVE;
    action(run->machine);
    run->step = run->machine->step;
    return context_of(run)->stop ? LEAVE : ELSEWHERE;
}

GES_INLINE Next step_call(Run *run)
{
    return transfer(run, ges_run_call);
}

GES_INLINE Next step_return(Run *run)
{
    return transfer(run, ges_run_return);
}

GES_INLINE Next step_end(Run *run)
{
    (void)run;
    return LEAVE;
}

GES_INLINE Next step_send(Run *run)
{
    const GesStep *step = run->step;
    GesValue message;
    if (!may_run(run))
        return LEAVE;
    if (GES_UNLIKELY(!ges_quick_message(context_of(run), step->site, left(run), step->node->detail,
                                        &message)))
        return deliver(run, ges_make_boolean(ges_run_send(run->machine)));
    if (GES_LIKELY(step->row))
        fill(run, message, &ges_list_of(message)->items[GES_MESSAGE_ARGUMENTS]);
    ges_list_of(message)->length = ges_list_of(message)->capacity;
    const bool accepted = ges_quick_send(run->machine, step->site, message);
    if (GES_UNLIKELY(step->result))
        return deliver(run, ges_make_boolean(accepted));
    return GES_UNLIKELY(context_of(run)->stop) ? LEAVE : onward(run);
}

GES_INLINE Next step_rare(Run *run)
{
    const GesNode *node = run->step->node;
    GesContext *context = context_of(run);
    if (!may_run(run) || !ges_pay_for_width(context, node))
        return LEAVE;
    switch (node->action) {
    case GES_ACT_CLEAR:
        for (uint32_t i = 0; i < node->detail; i++)
            ges_store(context, run->step->result + i, GES_NOTHING_VALUE);
        return onward(run);
    case GES_ACT_OPERATE: return deliver(run, ges_run_operation(run->machine));
    case GES_ACT_EXTERNAL: return deliver(run, ges_run_external(run->machine));
    case GES_ACT_FINISH: return deliver(run, ges_run_finish(run->machine));
    case GES_ACT_PARSE: return transfer(run, ges_run_parse);
    default:
        ges_stop_with_code(context, "runtime.invalidMessageShape",
                           "the arguments do not fit the signature");
        return LEAVE;
    }
}

GES_INLINE Next step_retrain(Run *run)
{
    ges_retrain(run->step);
    return IN_FULL;
}

/* Generated code runs until it has to leave a step to the interpreter. */
GES_INLINE Next step_native(Run *run)
{
    const GesStep *entry = run->step;
    const Next next = transfer(run, run->machine->code->native->units[entry->unit]);
    if (next == LEAVE || run->machine->fuel <= run->step->clock || run->step->full == GES_STEP_end)
        return LEAVE;
    return run->step == entry ? NOT_QUICK : ELSEWHERE;
}

/* Announces an instruction, and then leaves it to its full kind. Nothing runs ahead. */
GES_INLINE Next step_instrumented(Run *run)
{
    const GesInstruments *instruments = &run->machine->instruments;
    if (!may_run(run))
        return LEAVE;
    if (instruments->instruction && run->step->node->flags & GES_NODE_FIRST)
        instruments->instruction(instruments->user, run->machine->code->program,
                                 run->step->node->address);
    return NOT_QUICK;
}

#endif
