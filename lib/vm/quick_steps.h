/* The steps that do only the common case of their node. */
#ifndef GES_VM_QUICK_STEPS_H
#define GES_VM_QUICK_STEPS_H

#include "vm/run.h"

GES_INLINE bool integers(const Run *run)
{
    return ges_plain_integers(left(run), right(run));
}

GES_INLINE bool small_integer(const Run *run)
{
    return left(run).tag == GES_INTEGER && left(run).bits <= UINT32_MAX;
}

/* `usual` is what the narrow form takes. */
#define NARROW_TO(usual)                       \
    if (run->narrow && GES_UNLIKELY(!(usual))) \
    return TOO_NARROW

#define BY(name, usual, condition)                          \
    GES_INLINE Next step_##name(Run *run)                   \
    {                                                       \
        GesValue result;                                    \
        NARROW_TO(usual);                                   \
        return (condition) ? give(run, result) : NOT_QUICK; \
    }

#define ARITHMETIC(name, usual) BY(name, usual, ges_quick_##name(left(run), right(run), &result))
#define UNARY(name, usual) BY(name, usual, ges_quick_##name(left(run), &result))
#define DIVISION(name)                                                                       \
    BY(name, small_integer(run),                                                             \
       ges_quick_##name(left(run), run->step->division.divisor, run->step->division.inverse, \
                        &result))

ARITHMETIC(add, integers(run))
ARITHMETIC(subtract, integers(run))
ARITHMETIC(multiply, integers(run))
ARITHMETIC(min, integers(run))
ARITHMETIC(max, integers(run))
ARITHMETIC(divide, true)
ARITHMETIC(modulo, true)
ARITHMETIC(integer_divide, true)
ARITHMETIC(share, true)
ARITHMETIC(cast_unit, true)
ARITHMETIC(power, true)
DIVISION(modulo_by)
DIVISION(integer_divide_by)
UNARY(abs, left(run).tag == GES_INTEGER)
UNARY(negate, left(run).tag == GES_INTEGER)
UNARY(floor, true)
UNARY(count, true)
BY(clamp, integers(run) && run->step->third->tag == GES_INTEGER,
   ges_quick_clamp(left(run), right(run), peek(run->step->third), &result))
BY(add_share, true, ges_quick_add_share(left(run), right(run), 1, &result))
BY(subtract_share, true, ges_quick_add_share(left(run), right(run), -1, &result))

GES_INLINE Next step_default(Run *run)
{
    GesValue result;
    return ges_quick_default(left(run), right(run), &result) ? lend(run, result) : NOT_QUICK;
}

GES_INLINE Next step_branch(Run *run)
{
    const GesValue truth = left(run);
    return GES_LIKELY(truth.tag == GES_BOOLEAN) ? jump_if(run, truth.bits == run->step->sense)
                                                : NOT_QUICK;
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
    NARROW_TO(ges_is_map_or_record(right(run)));
    return ges_quick_axis(right(run), run->step->axis, &result) ? give(run, result)
                                                                : step_member(run);
}

GES_INLINE Next step_index(Run *run)
{
    GesValue result;
    NARROW_TO(left(run).tag == GES_INTEGER);
    return ges_quick_property(context_of(run), left(run), right(run), &result) ? lend(run, result)
                                                                               : NOT_QUICK;
}

/* The left operand is the shape, and the right one the type name. */
GES_INLINE Next step_map(Run *run)
{
    GesValue map;
    if (!ges_quick_map(context_of(run), left(run), run->step->row->count - 1, right(run), &map))
        return NOT_QUICK;
    fill(run, map, ges_map_of(map)->values);
    run->owned = true;
    return give(run, map);
}

GES_INLINE Next step_list(Run *run)
{
    GesValue list;
    if (!ges_quick_list(context_of(run), run->step->row->count, &list))
        return NOT_QUICK;
    fill(run, list, ges_list_of(list)->items);
    return give(run, list);
}

BY(list_builder, true, ges_quick_list_builder(context_of(run), run->step->expected, &result))

/* A source that is not read again leaves the cursor as its only holder. */
GES_INLINE Next give_cursor(Run *run, GesValue cursor)
{
    if (ges_is_counted(cursor))
        claim(run, run->step->left);
    return give(run, cursor);
}

GES_INLINE Next step_cursor(Run *run)
{
    GesValue cursor;
    return ges_quick_cursor(left(run), &cursor) ? give_cursor(run, cursor) : NOT_QUICK;
}

GES_INLINE Next step_entry_cursor(Run *run)
{
    GesValue cursor;
    return ges_quick_entry_cursor(left(run), &cursor) ? give_cursor(run, cursor) : NOT_QUICK;
}

BY(range_cursor, true,
   ges_quick_range_cursor(context_of(run), left(run), right(run), peek(run->step->third), &result))

GES_INLINE Next step_entry_key(Run *run)
{
    GesValue key;
    return ges_quick_entry_key(left(run), &key) ? lend(run, key) : NOT_QUICK;
}

GES_INLINE Next put_in_place(Run *run, GesValue *place)
{
    const GesStep *step = run->step;
    if (!place || (GES_UNLIKELY(ges_is_counted(*place)) && step->result != step->left &&
                   ges_is_counted(*step->result)))
        return NOT_QUICK;
    store_in(run, place, ges_retain(right(run)));
    return step->result == step->left ? onward(run) : give(run, ges_take(step->left));
}

/* The right operand is the value. */
GES_INLINE Next step_put(Run *run)
{
    return put_in_place(run, ges_quick_place(context_of(run), left(run), peek(run->step->third)));
}

GES_INLINE Next step_put_member(Run *run)
{
    return put_in_place(run, ges_quick_member_place(left(run), &run->step->member));
}

GES_INLINE Next step_finish(Run *run)
{
    GesValue list;
    if (!ges_quick_finish(left(run), run->step->node->detail, &list))
        return NOT_QUICK;
    ges_learn_length(run->step->lesson, list);
    *run->step->left = GES_NOTHING_VALUE;
    return give(run, list);
}

GES_INLINE Next advance_kind(Run *run, unsigned kind, int64_t iterations)
{
    GesValue item;
    if (GES_UNLIKELY(!ges_has_item(left(run), kind))) {
        store(run, GES_NOTHING_VALUE);
        return jump(run);
    }
    return ges_take_item(context_of(run), run->step->left, kind, iterations, &item)
               ? give(run, item)
               : NOT_QUICK;
}

GES_INLINE Next advance(Run *run, int64_t iterations)
{
    NARROW_TO(ges_is_cursor_of(left(run), GES_INTEGER_CURSOR));
    if (GES_LIKELY(ges_is_cursor_of(left(run), GES_LIST_CURSOR)))
        return advance_kind(run, GES_LIST_CURSOR, iterations);
    if (GES_LIKELY(ges_is_cursor_of(left(run), GES_INTEGER_CURSOR)))
        return advance_kind(run, GES_INTEGER_CURSOR, iterations);
    return ges_is_cursor_of(left(run), GES_MAP_CURSOR)
               ? advance_kind(run, GES_MAP_CURSOR, iterations)
               : NOT_QUICK;
}

GES_INLINE Next step_advance(Run *run)
{
    return advance(run, 1);
}

GES_INLINE Next step_advance_freely(Run *run)
{
    return advance(run, 0);
}

/* A jump back to the head of a loop, and that head. */
GES_INLINE Next step_loop(Run *run)
{
    NARROW_TO(ges_is_cursor_of(*run->step->target->left, GES_INTEGER_CURSOR));
    if (jump(run) == LEAVE)
        return LEAVE;
    const Next next = step_advance(run);
    return next == ONWARD ? ELSEWHERE : next;
}

GES_INLINE Next step_append(Run *run)
{
    const GesValue builder = left(run);
    if (!ges_can_append(context_of(run), builder))
        return NOT_QUICK;
    ges_list_put(builder, run->link != AS_RIGHT ? claim(run, run->step->right)
                          : run->owned          ? run->passed
                                                : ges_retain(run->passed));
    return onward(run);
}

/* `list + item` in place. */
GES_INLINE Next step_push(Run *run)
{
    if (!ges_quick_push(left(run), right(run)))
        return NOT_QUICK;
    return run->step->result == run->step->left ? onward(run)
                                                : give(run, ges_take(run->step->left));
}

GES_INLINE Next conclude(Run *run, bool holds, bool jumps)
{
    const GesValue result = ges_make_boolean(holds != run->step->negated);
    if (!jumps)
        return give(run, result);
    store(run, result);
    return jump_if(run, holds == run->step->sense);
}

#define STEP_OF(step, usual, condition, outcome)    \
    GES_INLINE Next step_##step(Run *run)           \
    {                                               \
        bool holds = false;                         \
        NARROW_TO(usual);                           \
        return (condition) ? (outcome) : NOT_QUICK; \
    }

#define COMPARED(name) ges_quick_##name(left(run), right(run), &holds)

#define COMPARISON(name, usual, condition, jumps_on)                        \
    STEP_OF(name, usual, condition, conclude(run, holds, false))            \
    STEP_OF(if_##name, usual, condition, jump_if(run, holds == (jumps_on))) \
    STEP_OF(name##_if, usual, condition, conclude(run, holds, true))

/* A test of order or equality that only jumps is turned so that it jumps when it fails. */
COMPARISON(less, integers(run), COMPARED(less), false)
COMPARISON(less_or_equal, integers(run), COMPARED(less_or_equal), false)
COMPARISON(equal, integers(run), COMPARED(equal), false)
STEP_OF(if_unequal, integers(run), COMPARED(equal), jump_if(run, holds))
COMPARISON(and, true, COMPARED(and), run->step->sense)
COMPARISON(or, true, COMPARED(or), run->step->sense)
COMPARISON(check_kinds, true, COMPARED(check_kinds), run->step->sense)
COMPARISON(not, true, ges_quick_not(left(run), &holds), run->step->sense)
COMPARISON(has_value, true, ges_quick_has_value(left(run), &holds), run->step->sense)
COMPARISON(contains, true, ges_quick_contains(context_of(run), left(run), right(run), &holds),
           run->step->sense)

#endif
