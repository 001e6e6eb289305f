/* The operations that draw random numbers, and the scopes around them. */
#include "value/chance.h"

#include "support/memory.h"
#include "value/context.h"
#include "value/heap.h"
#include "value/iterator.h"
#include "value/number.h"
#include "value/range.h"

int64_t ges_draw_integer(GesContext *context, int64_t first, int64_t second)
{
    context->drew = true;
    return ges_random_integer(&context->random, first, second);
}

double ges_draw_float(GesContext *context, double first, double second)
{
    context->drew = true;
    return ges_random_float(&context->random, first, second);
}

/* The first push past the limit puts the stream aside, and what is drawn after it is thrown away.
 */
bool ges_scope_push(GesContext *context, const int64_t *seed)
{
    GesScopes *scopes = &context->scopes;
    if (!scopes->gated &&
        ges_require_within(context, GES_MAX_RANDOM_SCOPE_DEPTH, scopes->depth + 1)) {
        GesRandom *saved = ges_grow(&context->heap.allocator, scopes->saved, &scopes->capacity,
                                    scopes->depth + 1, sizeof *saved);
        if (saved) {
            scopes->saved = saved;
            saved[scopes->depth++] = context->random;
            if (seed)
                context->random = ges_random_from_seed(*seed);
            return true;
        }
        ges_stop_out_of_memory(context);
    }
    if (!scopes->gated)
        scopes->gate = context->random;
    scopes->gated = true;
    return false;
}

bool ges_scope_pop(GesContext *context)
{
    GesScopes *scopes = &context->scopes;
    if (scopes->gated)
        return false;
    if (scopes->depth == scopes->floor) {
        ges_stop_with_code(
            context, "runtime.randomStackUnderflow",
            "a random scope was closed that this handler or extension had not opened");
        return false;
    }
    context->random = scopes->saved[--scopes->depth];
    return true;
}

void ges_scopes_unwind(GesContext *context)
{
    GesScopes *scopes = &context->scopes;
    if (scopes->gated)
        context->random = scopes->gate;
    scopes->gated = false;
    if (scopes->depth > scopes->floor) {
        scopes->depth = scopes->floor;
        context->random = scopes->saved[scopes->depth];
        ges_stop_with_code(context, "runtime.randomScopeImbalance", "a random scope was left open");
    }
}

/* Any seed but a plain integer gives a scope that is a copy of the stream. */
GesValue ges_op_random_push(GesContext *context, GesValue operand)
{
    const int64_t seed = ges_integer_of(operand);
    ges_scope_push(context, operand.tag == GES_INTEGER ? &seed : NULL);
    return GES_NOTHING_VALUE;
}

GesValue ges_op_random_pop(GesContext *context, GesValue operand)
{
    (void)operand;
    ges_scope_pop(context);
    return GES_NOTHING_VALUE;
}

GesValue ges_op_random_float(GesContext *context, GesValue left, GesValue right)
{
    const GesUnit unit = ges_unit(left);
    const double first = ges_measure(left, unit);
    const double second = ges_measure(right, unit);
    return isfinite(first) && isfinite(second)
               ? ges_make_number(ges_draw_float(context, first, second), unit)
               : GES_NOTHING_VALUE;
}

GesValue ges_op_random(GesContext *context, GesValue left, GesValue right)
{
    const GesValue first = ges_numeric(left);
    const GesValue second = ges_numeric(right);
    if (first.tag != GES_INTEGER || second.tag != GES_INTEGER)
        return ges_op_random_float(context, left, right);
    return ges_make_integer(
        ges_draw_integer(context, ges_integer_of(first), ges_integer_of(second)));
}

/* An integer, or a number beyond one, is read as so many per cent. */
GesValue ges_op_chance(GesContext *context, GesValue operand)
{
    double odds = ges_measure(operand, GES_UNIT_NONE);
    if (!isfinite(odds))
        return GES_NOTHING_VALUE;
    if (operand.tag == GES_INTEGER || (operand.tag != GES_PERCENTAGE && fabs(odds) > 1))
        odds /= 100;
    return ges_make_boolean(odds >= 1 || (odds > 0 && ges_draw_float(context, 0, 1) < odds));
}

/* `left` dice with `right` sides each. */
GesValue ges_op_roll_dice(GesContext *context, GesValue left, GesValue right)
{
    const bool allowed = ges_integer_of(left) > 0 && ges_integer_of(right) > 0 &&
                         ges_notice_unless_within(context, GES_MAX_DICE_COUNT, left.bits) &&
                         ges_notice_unless_within(context, GES_MAX_DICE_SIDES, right.bits);
    const uint64_t count = allowed ? left.bits : 0;
    const GesValue rolls =
        ges_spend(context, 4 * count) ? ges_make_list(context, count + 1) : GES_NOTHING_VALUE;
    for (uint64_t i = 0; i < count && !context->stop; i++)
        ges_list_put(rolls, ges_make_integer(ges_draw_integer(context, 1, ges_integer_of(right))));
    return ges_list_to_dice(context, rolls);
}

GesValue ges_op_shuffle(GesContext *context, GesValue operand)
{
    const GesValue source = ges_kind_of(operand) == GES_RANGE
                                ? ges_op_cast_list(context, operand)
                                : ges_collect(context, operand, UINT64_MAX);
    GesValue shuffled = GES_NOTHING_VALUE;
    if (ges_is_list_or_dice(source) &&
        ges_spend(context, UINT64_C(4) * ges_list_of(source)->length))
        shuffled = ges_op_list(context, ges_list_of(source)->items, ges_list_of(source)->length);
    GesList *list = ges_list_of(shuffled);
    for (int64_t last = list ? (int64_t)list->length - 1 : 0; last > 0; last--) {
        GesValue *items = list->items;
        const int64_t other = ges_draw_integer(context, 0, last);
        const GesValue item = items[last];
        items[last] = items[other];
        items[other] = item;
    }
    ges_drop(context, source);
    return shuffled;
}

/* The position of the item that is `rank`th among those not yet taken, which it then joins. */
static int64_t claim_position(int64_t *taken, size_t count, int64_t rank)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (taken[middle] - (int64_t)middle <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    memmove(taken + low + 1, taken + low, (count - low) * sizeof *taken);
    return taken[low] = rank + (int64_t)low;
}

/* `right` is the count. */
GesValue ges_op_take_random(GesContext *context, GesValue left, GesValue right)
{
    const GesValue source = ges_collect(context, left, UINT64_MAX);
    const int64_t length = ges_length(source);
    const int64_t wanted = ges_integer_of(right) < length ? ges_integer_of(right) : length;
    const size_t count = wanted > 0 ? (size_t)wanted : 0;
    const bool range = ges_kind_of(source) == GES_RANGE;
    int64_t *taken =
        (range || ges_is_list_or_dice(source)) && ges_spend(context, count * (8 + count / 32))
            ? ges_scratch_new(context, count, sizeof *taken)
            : NULL;
    const GesValue chosen = taken ? ges_make_list(context, count) : GES_NOTHING_VALUE;
    for (size_t i = 0; i < count && !ges_is_nothing(chosen); i++) {
        const int64_t at =
            claim_position(taken, i, ges_draw_integer(context, 0, length - 1 - (int64_t)i));
        ges_list_put(chosen, range ? ges_range_item(ges_range_of(source), (uint64_t)at)
                                   : ges_retain(ges_list_of(source)->items[at]));
    }
    ges_scratch_free(context, taken);
    ges_drop(context, source);
    return ges_list_like(context, chosen, left);
}

/* Takes the list. */
static GesValue only_item(GesContext *context, GesValue list)
{
    const GesValue item = ges_op_first(context, list);
    ges_drop(context, list);
    return item;
}

GesValue ges_op_one_random(GesContext *context, GesValue operand)
{
    return only_item(context, ges_op_take_random(context, operand, ges_make_integer(1)));
}

/* The index of the item that one draw lands on, or `count` if no weight is left. */
static size_t draw_weighted(GesContext *context, const double *weights, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    const double threshold = ges_draw_float(context, 0, total);
    size_t chosen = count;
    double reached = 0;
    for (size_t i = 0; i < count && !(threshold < reached); i++) {
        reached += weights[i];
        chosen = weights[i] > 0 ? i : chosen;
    }
    return chosen;
}

/* The operands are the items, their weights and the count. */
GesValue ges_op_take_weighted(GesContext *context, const GesValue *operands, size_t count)
{
    if (ges_kind_of(operands[0]) != GES_LIST || ges_kind_of(operands[1]) != GES_LIST)
        return GES_NOTHING_VALUE;
    const GesList *items = ges_list_of(operands[0]);
    double *weights = ges_spend(context, items->length)
                          ? ges_scratch_new(context, items->length, sizeof *weights)
                          : NULL;
    for (uint32_t i = 0; weights && i < items->length; i++) {
        const double weight = ges_as_float(ges_item(operands[1], i));
        weights[i] = isfinite(weight) && weight > 0 ? weight : 0;
    }
    GesValue chosen = weights ? ges_make_list(context, 1) : GES_NOTHING_VALUE;
    for (int64_t left = ges_integer_of(operands[count - 1]);
         weights && left > 0 && !context->stop && ges_spend(context, items->length); left--) {
        const size_t at = draw_weighted(context, weights, items->length);
        if (at == items->length)
            break;
        weights[at] = 0;
        ges_list_push(context, &chosen, ges_retain(items->items[at]));
    }
    ges_scratch_free(context, weights);
    return chosen;
}

GesValue ges_op_one_weighted(GesContext *context, GesValue left, GesValue right)
{
    return only_item(
        context,
        ges_op_take_weighted(context, (const GesValue[]){left, right, ges_make_integer(1)}, 3));
}
