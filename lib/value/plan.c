/* Running the plan that `parse` has recognized. */
#include "value/literal.h"
#include "value/map.h"
#include "value/message.h"
#include "value/table.h"

static GesValue pop(GesList *stack)
{
    return stack->items[--stack->length];
}

static GesValue open_list(GesContext *context, size_t length)
{
    const GesValue list =
        ges_spend(context, length) ? ges_make_list(context, length) : GES_NOTHING_VALUE;
    for (size_t i = 0; i < length && !ges_is_nothing(list); i++)
        ges_list_put(list, GES_NOTHING_VALUE);
    return list;
}

static GesValue signature_from(GesContext *context, GesValue names)
{
    const GesList *list = ges_list_of(names);
    return ges_make_signature(context, list->items[0], list->items + 1, list->length - 1);
}

static GesValue message_from(GesContext *context, GesValue arguments, GesValue names,
                             GesValue clause)
{
    const GesValue signature = signature_from(context, names);
    const GesValue tags = ges_make_tags(context, &clause, 1);
    const GesValue message =
        context->stop ? GES_NOTHING_VALUE
                      : ges_make_message(context, signature, tags, ges_list_of(arguments)->items);
    ges_drop(context, signature);
    ges_drop(context, tags);
    return message;
}

/* Each of these actions replaces the top of the stack, or what is under it, and drops the rest. */
static void combine(GesContext *context, GesList *stack, GesPlanAction action, size_t number)
{
    const bool takes_two = action == GES_PLAN_SET || action == GES_PLAN_MESSAGE;
    const bool takes_one = takes_two || action == GES_PLAN_APPEND || action == GES_PLAN_PLACE;
    GesValue last = takes_one ? pop(stack) : GES_NOTHING_VALUE;
    const GesValue middle = takes_two ? pop(stack) : GES_NOTHING_VALUE;
    GesValue *top = &stack->items[stack->length - 1];
    switch (action) {
    case GES_PLAN_APPEND: ges_list_push(context, top, ges_take(&last)); break;
    case GES_PLAN_PLACE:
        ges_store(context, &ges_list_of(*top)->items[number], ges_take(&last));
        break;
    case GES_PLAN_SET: ges_map_set(context, top, middle, ges_take(&last)); break;
    case GES_PLAN_MESSAGE:
        ges_store(context, top, message_from(context, *top, middle, last));
        break;
    case GES_PLAN_HANDLER: ges_store(context, top, signature_from(context, *top)); break;
    case GES_PLAN_APPLY:
        ges_store(context, top,
                  ges_apply(context, (GesOperationId)number, ges_list_of(*top)->items,
                            ges_list_of(*top)->length));
        break;
    default: ges_map_finish(context, *top); break;
    }
    ges_drop(context, last);
    ges_drop(context, middle);
}

void ges_plan_resume(GesContext *context, GesValue plan, GesValue record)
{
    ges_list_push(context, &ges_list_of(plan)->items[GES_PLAN_STACK], record);
}

bool ges_plan_run(GesContext *context, GesValue plan, GesValue *result, GesConstruction *wanted)
{
    GesList *steps = ges_list_of(plan);
    GesValue *stack = &steps->items[GES_PLAN_STACK];
    while (steps->items[GES_PLAN_POSITION].bits < steps->length && !context->stop) {
        const GesValue step = ges_take(&steps->items[steps->items[GES_PLAN_POSITION].bits++]);
        const GesPlanAction action = (GesPlanAction)(step.tag >> 8);
        if (ges_kind_of(step) != GES_PART) {
            ges_list_push(context, stack, step);
        } else if (action == GES_PLAN_OPEN_LIST) {
            ges_list_push(context, stack, open_list(context, (size_t)step.bits));
        } else if (action == GES_PLAN_OPEN_MAP) {
            ges_list_push(context, stack, ges_make_map(context, 0));
        } else if (action == GES_PLAN_CONSTRUCT) {
            *wanted = (GesConstruction){(size_t)step.bits, pop(ges_list_of(*stack))};
            return false;
        } else {
            combine(context, ges_list_of(*stack), action, (size_t)step.bits);
        }
    }
    *result = context->stop ? GES_NOTHING_VALUE : pop(ges_list_of(*stack));
    return true;
}
