/* The steps that do only the common case of their node. */
#ifndef GES_VM_QUICK_STEPS_H
#define GES_VM_QUICK_STEPS_H

#include "vm/run.h"

#define BY(name, condition)                                 \
    GES_INLINE Next step_##name(Run *run)                   \
    {                                                       \
        GesValue result;                                    \
        return (condition) ? give(run, result) : NOT_QUICK; \
    }

#define ARITHMETIC(name) BY(name, ges_quick_##name(left(run), right(run), &result))

ARITHMETIC(add)
ARITHMETIC(subtract)
ARITHMETIC(multiply)
ARITHMETIC(divide)
ARITHMETIC(modulo)
ARITHMETIC(integer_divide)
ARITHMETIC(min)
ARITHMETIC(max)
ARITHMETIC(share)

#define DIVISION(name)                                                                             \
    BY(name, ges_quick_##name(left(run), run->step->division.divisor, run->step->division.inverse, \
                              &result))

DIVISION(modulo_by)
DIVISION(integer_divide_by)
BY(abs, ges_quick_abs(left(run), &result))
BY(negate, ges_quick_negate(left(run), &result))
BY(floor, ges_quick_floor(left(run), &result))
BY(count, ges_quick_count(left(run), &result))
BY(clamp, ges_quick_clamp(left(run), right(run), ges_load(run->step->third), &result))
BY(add_share, ges_quick_add_share(left(run), right(run), 1, &result))
BY(subtract_share, ges_quick_add_share(left(run), right(run), -1, &result))

GES_INLINE Next step_default(Run *run)
{
    GesValue result;
    return ges_quick_default(left(run), right(run), &result) ? lend(run, result) : NOT_QUICK;
}

/* A move, and the jump after it. */
GES_INLINE Next step_choose(Run *run)
{
    give(run, claim(run, run->step->left));
    return jump(run);
}

/* A cast of a value that has the type already. */
GES_INLINE Next step_keep(Run *run)
{
    GesValue result;
    if (!ges_quick_keep(left(run), run->step->kinds, &result))
        return NOT_QUICK;
    return give(run, claim(run, run->step->left));
}

/* The same, where it stays in its slot. */
GES_INLINE Next step_check(Run *run)
{
    GesValue result;
    return ges_quick_keep(left(run), run->step->kinds, &result) ? onward(run) : NOT_QUICK;
}

GES_INLINE Next step_member(Run *run)
{
    GesValue result;
    return ges_quick_member(right(run), &run->step->member, &result) ? lend(run, result)
                                                                     : NOT_QUICK;
}

GES_INLINE Next step_axis(Run *run)
{
    GesValue result;
    return ges_quick_axis(right(run), run->step->axis, &result) ? give(run, result)
                                                                : step_member(run);
}

GES_INLINE Next step_index(Run *run)
{
    GesValue result;
    return ges_quick_property(context_of(run), left(run), right(run), &result) ? lend(run, result)
                                                                               : NOT_QUICK;
}

GES_INLINE Next step_map(Run *run)
{
    const GesNode *node = run->step->node;
    GesValue *slots = run->machine->slots;
    const uint32_t count = node->count - 2;
    GesMap *map = may_run(run)
                      ? ges_begin_map(context_of(run), slots[node->operands[count + 1]], count)
                      : NULL;
    if (!map)
        return LEAVE;
    for (uint32_t i = 0; i <= count; i++)
        ges_put(&map->values[i], ges_fetch(slots, node->operands[i]));
    return give(run, ges_wrap(ges_is_nothing(map->values[count]) ? GES_MAP : GES_RECORD, map));
}

GES_INLINE Next step_list(Run *run)
{
    const GesNode *node = run->step->node;
    GesValue list;
    if (!ges_quick_list(context_of(run), node->count, &list))
        return NOT_QUICK;
    for (uint32_t i = 0; i < node->count; i++)
        ges_put(&ges_list_of(list)->items[i], ges_fetch(run->machine->slots, node->operands[i]));
    return give(run, list);
}

GES_INLINE Next step_iterate(Run *run)
{
    GesValue iterator;
    if (!ges_quick_iterate(context_of(run), left(run), &iterator))
        return NOT_QUICK;
    if (run->step->takes)
        ges_release_slots(context_of(run), run->step->left, 1);
    return give(run, iterator);
}

GES_INLINE Next step_finish(Run *run)
{
    GesValue list;
    if (!ges_quick_finish(left(run), run->step->node->detail, &list))
        return NOT_QUICK;
    *run->step->left = GES_NOTHING_VALUE;
    return give(run, list);
}

GES_INLINE Next step_advance(Run *run)
{
    GesValue item = GES_NOTHING_VALUE;
    bool more = false;
    if (!ges_quick_next(context_of(run), left(run), &item, &more))
        return NOT_QUICK;
    store(run, item);
    return jump_if(run, !more);
}

GES_INLINE Next step_pair(Run *run)
{
    GesValue first;
    GesValue second;
    if (!ges_quick_pair(context_of(run), left(run), &first, &second))
        return NOT_QUICK;
    ges_retain(second);
    ges_store(context_of(run), run->step->right, ges_retain(first));
    return give(run, second);
}

/* A jump back to the head of a loop, and that head. */
GES_INLINE Next step_loop(Run *run)
{
    if (jump(run) == LEAVE)
        return LEAVE;
    const Next next = step_advance(run);
    return next == ONWARD ? ELSEWHERE : next;
}

GES_INLINE Next step_append(Run *run)
{
    GesValue *place = ges_quick_append(context_of(run), left(run));
    if (!place)
        return NOT_QUICK;
    ges_put(place, run->link == AS_RIGHT ? ges_retain(run->passed) : claim(run, run->step->right));
    return onward(run);
}

GES_INLINE Next conclude(Run *run, bool holds, bool stores, bool jumps)
{
    const GesValue result = ges_make_boolean(holds != run->step->negated);
    if (!jumps)
        return give(run, result);
    if (stores)
        store(run, result);
    return jump_if(run, holds == run->step->sense);
}

#define COMPARISON_FORM(step, condition, stores, jumps)                       \
    GES_INLINE Next step(Run *run)                                            \
    {                                                                         \
        bool holds = false;                                                   \
        return (condition) ? conclude(run, holds, stores, jumps) : NOT_QUICK; \
    }

#define COMPARISON_BY(name, condition)                      \
    COMPARISON_FORM(step_##name, condition, true, false)    \
    COMPARISON_FORM(step_if_##name, condition, false, true) \
    COMPARISON_FORM(step_##name##_if, condition, true, true)

#define COMPARISON(name) COMPARISON_BY(name, ges_quick_##name(left(run), right(run), &holds))

/* A test that only jumps. An order that must hold to jump is turned into one that must not. */
#define JUMP_UNLESS(step, name, wanted)                                                          \
    GES_INLINE Next step_##step(Run *run)                                                        \
    {                                                                                            \
        bool holds = false;                                                                      \
        return ges_quick_##name(left(run), right(run), &holds) ? jump_if(run, holds != (wanted)) \
                                                               : NOT_QUICK;                      \
    }

JUMP_UNLESS(if_less, less, true)
JUMP_UNLESS(if_less_or_equal, less_or_equal, true)
JUMP_UNLESS(if_equal, equal, true)
JUMP_UNLESS(if_unequal, equal, false)

#define STORING(name)                                                                          \
    COMPARISON_FORM(step_##name, ges_quick_##name(left(run), right(run), &holds), true, false) \
    COMPARISON_FORM(step_##name##_if, ges_quick_##name(left(run), right(run), &holds), true, true)

STORING(less)
STORING(less_or_equal)
STORING(equal)
COMPARISON(and)
COMPARISON(or)
COMPARISON(check_kinds)
COMPARISON_BY(not, ges_quick_not(left(run), &holds))
COMPARISON_BY(has_value, ges_quick_has_value(left(run), &holds))
COMPARISON_BY(contains, ges_quick_contains(context_of(run), left(run), right(run), &holds))

#endif
