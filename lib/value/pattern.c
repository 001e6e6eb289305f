/* Patterns in a hand of dice or cards: so many of a kind, a full house, a straight. */
#include "program/opcodes.h"
#include "value/equality.h"
#include "value/iterator.h"
#include "value/number.h"
#include "value/order.h"

/* What to take from a hand: so many of one face, then so many of another. */
typedef struct Match {
    bool found;
    GesValue faces[2]; /* borrowed from the hand */
    uint32_t counts[2];
} Match;

/* Hears of each distinct face once, in order of first appearance. */
typedef struct Matcher {
    GesPatternKind pattern;
    uint32_t wanted;
    Match match;
} Matcher;

GES_INLINE void consider(Matcher *matcher, GesValue face, uint32_t count)
{
    Match *match = &matcher->match;
    if (matcher->pattern == GES_PATTERN_COUNT_ANY) {
        if (count >= matcher->wanted)
            *match = (Match){true, {face}, {matcher->wanted}};
    } else if (count == 2 || count == 3) {
        match->faces[3 - count] = face;
        match->counts[3 - count] = count;
        match->found = match->counts[0] && match->counts[1];
    }
}

static Match match_groups(GesContext *context, GesValue hand, GesPatternKind pattern,
                          uint32_t wanted)
{
    const GesList *list = ges_list_of(hand);
    Matcher matcher = {.pattern = pattern, .wanted = wanted};
    if (pattern == GES_PATTERN_FULL_HOUSE && list->length != 5)
        return matcher.match;
    GesTally tally;
    const size_t faces =
        ges_tally(context, &tally, list->items, list->length) ? ges_set_size(&tally.set) : 0;
    for (size_t i = 0; i < faces && !matcher.match.found; i++)
        consider(&matcher, ges_list_of(tally.set.members)->items[i], tally.counts[i]);
    ges_tally_drop(context, &tally);
    return matcher.match;
}

/* Equal rolls are side by side, so asking whether dice have a group needs no tally. */
static bool dice_have(const GesList *dice, GesPatternKind pattern, uint64_t wanted)
{
    const GesValue *rolls = dice->items;
    if (pattern == GES_PATTERN_FULL_HOUSE)
        return dice->length == 5 &&
               (rolls[0].bits == rolls[1].bits) & (rolls[3].bits == rolls[4].bits) &
                   ((rolls[2].bits == rolls[1].bits) != (rolls[2].bits == rolls[3].bits));
    bool found = false;
    for (uint64_t i = 0; i + wanted <= dice->length; i++)
        found |= rolls[i].bits == rolls[i + wanted - 1].bits;
    return found;
}

static Match match_face(GesContext *context, const GesList *list, GesValue face, uint32_t wanted)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->length; i++)
        count += ges_same(context, list->items[i], face);
    return (Match){count >= wanted, {face}, {wanted}};
}

static GesValue take_match(GesContext *context, const GesList *list, const Match *match)
{
    const GesValue taken = ges_make_list(context, match->counts[0] + match->counts[1]);
    for (size_t group = 0; group < 2; group++)
        for (uint32_t i = 0, left = match->counts[group];
             i < list->length && left && !context->stop; i++)
            if (ges_same(context, list->items[i], match->faces[group])) {
                ges_list_put(taken, ges_retain(list->items[i]));
                left--;
            }
    return taken;
}

/* The first item for each integer, if those integers leave no gap. Otherwise nothing. */
static GesValue straight_of(GesContext *context, const GesList *list)
{
    GesSet seen = {0};
    GesValue taken = ges_make_list(context, list->length);
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    bool numeric = true;
    for (uint32_t i = 0; i < list->length && numeric && !context->stop; i++) {
        const int64_t face = ges_as_integer(list->items[i]);
        numeric = ges_is_numeric(list->items[i]);
        low = face < low ? face : low;
        high = face > high ? face : high;
        if (ges_set_add(context, &seen, ges_make_integer(face)) == ges_list_of(taken)->length)
            ges_list_put(taken, ges_retain(list->items[i]));
    }
    const size_t faces = ges_set_size(&seen);
    if (!numeric || faces < 2 || (uint64_t)high - (uint64_t)low != faces - 1)
        ges_store(context, &taken, GES_NOTHING_VALUE);
    ges_set_drop(context, &seen);
    return taken;
}

/* The operands are the hand, the face if the pattern has one, the count and the pattern. */
__attribute__((noinline)) static GesValue apply(GesContext *context, const GesValue *operands,
                                                size_t count, bool taking)
{
    const GesPatternKind pattern = (GesPatternKind)operands[count - 1].bits;
    const uint32_t wanted =
        ges_integer_of(operands[count - 2]) > 0 ? (uint32_t)operands[count - 2].bits : 0;
    const GesValue hand = ges_is_iterator(operands[0])
                              ? ges_collect(context, operands[0], UINT64_MAX)
                              : ges_retain(operands[0]);
    GesValue taken = GES_NOTHING_VALUE;
    Match match = {0};
    if (ges_is_list_or_dice(hand) && ges_spend(context, ges_list_of(hand)->length)) {
        if (pattern == GES_PATTERN_STRAIGHT)
            taken = straight_of(context, ges_list_of(hand));
        else if (pattern == GES_PATTERN_COUNT_FACE)
            match = match_face(context, ges_list_of(hand), operands[1], wanted);
        else
            match = match_groups(context, hand, pattern, wanted);
    }
    if (taking && match.found)
        taken = take_match(context, ges_list_of(hand), &match);
    if (taking)
        taken = ges_list_like(context, taken, hand);
    else
        ges_store(context, &taken, ges_make_boolean(match.found || !ges_is_nothing(taken)));
    ges_drop(context, hand);
    return taken;
}

GesValue ges_op_has_pattern(GesContext *context, const GesValue *operands, size_t count)
{
    const GesPatternKind pattern = (GesPatternKind)operands[count - 1].bits;
    const int64_t wanted = ges_integer_of(operands[count - 2]);
    if (ges_kind_of(operands[0]) == GES_DICE &&
        (pattern == GES_PATTERN_FULL_HOUSE || (pattern == GES_PATTERN_COUNT_ANY && wanted > 0)))
        return ges_make_boolean(ges_spend(context, ges_list_of(operands[0])->length) &&
                                dice_have(ges_list_of(operands[0]), pattern, (uint64_t)wanted));
    return apply(context, operands, count, false);
}

GesValue ges_op_take_pattern(GesContext *context, const GesValue *operands, size_t count)
{
    return apply(context, operands, count, true);
}
