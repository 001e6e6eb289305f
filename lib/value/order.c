/* The order of values, and stable sorting by it. */
#include "value/order.h"

#include "value/context.h"
#include "value/heap.h"
#include "value/number.h"
#include "value/text.h"

enum { LONGEST_INSERTION = 16, FEWEST_FOR_RADIX = 48 };

/* Sorting ranks the kinds as the language says, and taking the highest by their bytecode numbers.
 */
static const uint8_t ranks[2][GES_KIND_MASK + 1] = {
    [GES_BY_SORTING] = {[GES_INTEGER] = 1,
                        [GES_FLOAT] = 1,
                        [GES_PERCENTAGE] = 1,
                        [GES_TEXT] = 2,
                        [GES_TAG] = 3,
                        [GES_VECTOR] = 4,
                        [GES_POINT] = 5,
                        [GES_BOOLEAN] = 6,
                        [GES_RANGE] = 8,
                        [GES_SERIES] = 8,
                        [GES_RECORD] = 8,
                        [GES_EXTERNAL] = 8,
                        [GES_MESSAGE] = 9,
                        [GES_HANDLER] = 10,
                        [GES_LIST] = 11,
                        [GES_MAP] = 12,
                        [GES_DICE] = 13},
    [GES_BY_TYPE] = {[GES_BOOLEAN] = 2,
                     [GES_INTEGER] = 3,
                     [GES_FLOAT] = 3,
                     [GES_PERCENTAGE] = 3,
                     [GES_TAG] = 6,
                     [GES_TEXT] = 7,
                     [GES_VECTOR] = 8,
                     [GES_POINT] = 9,
                     [GES_RANGE] = 10,
                     [GES_HANDLER] = 16,
                     [GES_MESSAGE] = 17,
                     [GES_LIST] = 32,
                     [GES_DICE] = 33,
                     [GES_MAP] = 34,
                     [GES_SERIES] = 49,
                     [GES_RECORD] = 255,
                     [GES_EXTERNAL] = 255},
};

static int order_spatial(GesValue left, GesValue right)
{
    if (left.tag != right.tag)
        return GES_UNORDERED;
    const double *a = ges_components_of(left);
    const double *b = ges_components_of(right);
    const size_t axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

int ges_order(GesContext *context, GesValue left, GesValue right, GesRanking ranking)
{
    const GesValue a = ges_numeric(left);
    const GesValue b = ges_numeric(right);
    if (!ges_is_nothing(a) && !ges_is_nothing(b))
        return ges_unit_of(a) == ges_unit_of(b) ? ges_number_order(a, b) : GES_UNORDERED;
    const int difference = ranks[ranking][ges_kind_of(left)] - ranks[ranking][ges_kind_of(right)];
    if (difference)
        return difference < 0 ? -1 : 1;
    if (ges_is_spatial(left))
        return order_spatial(left, right);
    if (!ges_is_textual(left) || !ges_spend(context, ges_text_size(left) / 32))
        return 0;
    const int order = ges_text_order(left, right);
    return (order > 0) - (order < 0);
}

/* A row that is being sorted. Where the keys allow it, `key` has their order. */
typedef struct Ticket {
    uint64_t key;
    size_t row;
} Ticket;

typedef struct Sort {
    GesContext *context;
    const GesValue *rows;
    size_t width;
    GesRanking ranking;
    bool descending;
    bool keyed;
    bool failed;
} Sort;

static uint64_t ordered_bits(double number)
{
    const uint64_t bits = ges_bits_of(number);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Numbers of one unit get keys, unless a double would blur two of the integers. */
static bool issue_tickets(const Sort *sort, Ticket *tickets, size_t count)
{
    uint64_t differences = 0;
    uint64_t magnitudes = 0;
    for (size_t i = 0; i < count; i++) {
        const GesValue key = sort->rows[i * sort->width];
        differences |= key.tag ^ sort->rows[0].tag;
        magnitudes |= ges_kind_of(key) == GES_INTEGER ? key.bits + (UINT64_C(1) << 53) : 0;
    }
    const bool integers = differences == 0 && ges_kind_of(sort->rows[0]) == GES_INTEGER;
    const bool keyed = integers || (ges_is_number(sort->rows[0]) &&
                                    (differences & ~(uint64_t)(GES_INTEGER ^ GES_FLOAT)) == 0 &&
                                    magnitudes >> 54 == 0);
    const uint64_t flip = sort->descending ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        const GesValue key = sort->rows[i * sort->width];
        const uint64_t bits = integers ? key.bits ^ UINT64_C(1) << 63
                              : keyed  ? ordered_bits(ges_double_of(key))
                                       : 0;
        tickets[i] = (Ticket){bits ^ flip, i};
    }
    return keyed;
}

GES_INLINE bool goes_after(Sort *sort, Ticket left, Ticket right)
{
    if (sort->keyed)
        return left.key > right.key;
    const int order = ges_order(sort->context, sort->rows[left.row * sort->width],
                                sort->rows[right.row * sort->width], sort->ranking);
    sort->failed |= order == GES_UNORDERED;
    return order == (sort->descending ? -1 : 1);
}

/* Sorts `from` into `to`. The two start out alike. */
static void merge_sort(Sort *sort, Ticket *from, Ticket *to, size_t count)
{
    if (count <= (sort->keyed ? LONGEST_INSERTION : 4)) {
        for (size_t i = 1; i < count; i++) {
            const Ticket ticket = to[i];
            size_t at = i;
            for (; at > 0 && goes_after(sort, to[at - 1], ticket); at--)
                to[at] = to[at - 1];
            to[at] = ticket;
        }
        return;
    }
    const size_t half = count / 2;
    merge_sort(sort, to, from, half);
    merge_sort(sort, to + half, from + half, count - half);
    size_t left = 0;
    size_t right = half;
    while (left < half && right < count) {
        const bool later = goes_after(sort, from[left], from[right]);
        *to++ = from[later ? right : left];
        right += later;
        left += !later;
    }
    memcpy(to, left < half ? from + left : from + right,
           (half - left + count - right) * sizeof *to);
}

/* The number of low bytes in which the keys differ, once the least is taken from each. */
static unsigned shrink_keys(Ticket *tickets, size_t count)
{
    uint64_t least = UINT64_MAX;
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++)
        least = tickets[i].key < least ? tickets[i].key : least;
    for (size_t i = 0; i < count; i++)
        used |= tickets[i].key -= least;
    return used ? 8 - (unsigned)__builtin_clzll(used) / 8 : 0;
}

/* Returns whichever of the two arrays holds the result. */
static Ticket *radix_sort(Ticket *from, Ticket *to, size_t count, unsigned bytes)
{
    for (unsigned shift = 0; shift < bytes * 8; shift += 8) {
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].key >> shift & 0xFF) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & 0xFF]++] = from[i];
        Ticket *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

/* A handful of plain integers, such as a hand of dice, sorts without a branch on their values. */
static bool sort_few_integers(GesValue *items, size_t count, bool descending)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].tag != GES_INTEGER)
            return false;
    for (size_t i = 1; i < count; i++) {
        int64_t carried = ges_integer_of(items[i]);
        for (size_t at = 0; at < i; at++) {
            const int64_t here = ges_integer_of(items[at]);
            const int64_t low = here < carried ? here : carried;
            const int64_t high = here < carried ? carried : here;
            items[at].bits = (uint64_t)(descending ? high : low);
            carried = descending ? low : high;
        }
        items[i].bits = (uint64_t)carried;
    }
    return true;
}

bool ges_sort(GesContext *context, GesValue *rows, size_t count, size_t width, bool descending,
              GesRanking ranking)
{
    if (count < 2 || (width == 1 && count <= 10 && sort_few_integers(rows, count, descending)))
        return true;
    Ticket *tickets =
        ges_spend(context, (uint64_t)count * 32)
            ? ges_scratch_new(context, count, 2 * sizeof(Ticket) + width * sizeof(GesValue))
            : NULL;
    if (!tickets)
        return false;
    Sort sort = {.context = context,
                 .rows = rows,
                 .width = width,
                 .ranking = ranking,
                 .descending = descending};
    sort.keyed = issue_tickets(&sort, tickets, count);
    const unsigned bytes =
        sort.keyed && count >= FEWEST_FOR_RADIX ? shrink_keys(tickets, count) : 8;
    const Ticket *sorted = tickets;
    if (sort.keyed && count >= (size_t)FEWEST_FOR_RADIX << bytes / 3) {
        sorted = radix_sort(tickets, tickets + count, count, bytes);
    } else if (sort.keyed || ges_spend(context, ges_sort_cost(count))) {
        memcpy(tickets + count, tickets, count * sizeof *tickets);
        merge_sort(&sort, tickets + count, tickets, count);
    }

    GesValue *before = memcpy(tickets + 2 * count, rows, count * width * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        rows[i * width] = before[sorted[i].row * width];
        rows[i * width + width - 1] = before[sorted[i].row * width + width - 1];
    }
    ges_scratch_free(context, tickets);
    return !sort.failed && !context->stop;
}
