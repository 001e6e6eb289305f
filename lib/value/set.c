/* Sets of values and tallies of them, over a hash index. */
#include "value/context.h"
#include "value/equality.h"
#include "value/heap.h"
#include "value/list.h"

/* A set this small has no index. */
enum { LONGEST_SCAN = 8 };

typedef struct Entry {
    uint32_t position; /* plus one, or zero for none */
    uint32_t hash;
} Entry;

typedef struct Index {
    GesObject object;
    size_t size;
    Entry entries[];
} Index;

GES_INLINE uint32_t hash_of(GesContext *context, GesValue value)
{
    return (uint32_t)(ges_value_hash(context, value) >> 32);
}

GES_INLINE Entry *probe(GesContext *context, const GesSet *set, GesValue value, uint32_t hash)
{
    Index *index = ges_pointer_of(set->index);
    const GesValue *members = ges_list_of(set->members)->items;
    const size_t first = ges_first_probe((uint64_t)hash << 32, index->size);
    size_t at = first;
    Entry *entry = &index->entries[at & (index->size - 1)];
    while (entry->position &&
           (entry->hash != hash || !ges_same(context, members[entry->position - 1], value)))
        entry = &index->entries[++at & (index->size - 1)];
    ges_spend(context, 1 + ges_reach_cost(index->size / 2) + at - first);
    return entry;
}

static void enter(Index *index, Entry entry)
{
    size_t at = ges_first_probe((uint64_t)entry.hash << 32, index->size);
    while (index->entries[at & (index->size - 1)].position)
        at++;
    index->entries[at & (index->size - 1)] = entry;
}

/* Gives the set an index that stays half empty with `count` members. */
static bool reindex(GesContext *context, GesSet *set, size_t count)
{
    size_t size = 32;
    while (size < count * 2)
        size *= 2;
    Index *index =
        ges_allocate_object(context, sizeof *index + size * sizeof(Entry), GES_LAYOUT_LEAF);
    if (!index)
        return false;
    index->size = size;
    memset(index->entries, 0, size * sizeof(Entry));
    if (ges_is_nothing(set->index)) {
        for (uint32_t i = 0; i < ges_set_size(set); i++)
            enter(index, (Entry){i + 1, hash_of(context, ges_list_of(set->members)->items[i])});
    } else {
        const Index *old = ges_pointer_of(set->index);
        for (size_t i = 0; i < old->size; i++)
            if (old->entries[i].position)
                enter(index, old->entries[i]);
    }
    ges_store(context, &set->index, ges_wrap(GES_PART, index));
    return true;
}

void ges_set_reserve(GesContext *context, GesSet *set, size_t count)
{
    set->members = ges_make_list(context, count);
    if (count > LONGEST_SCAN && !context->stop)
        reindex(context, set, count);
}

int64_t ges_set_find(GesContext *context, const GesSet *set, GesValue value)
{
    if (!ges_is_nothing(set->index))
        return (int64_t)probe(context, set, value, hash_of(context, value))->position - 1;
    for (size_t i = 0; i < ges_set_size(set); i++)
        if (ges_same(context, ges_list_of(set->members)->items[i], value))
            return (int64_t)i;
    return -1;
}

int64_t ges_set_add(GesContext *context, GesSet *set, GesValue value)
{
    const size_t size = ges_set_size(set);
    if (ges_is_nothing(set->members))
        ges_set_reserve(context, set, LONGEST_SCAN);
    const Index *index = ges_pointer_of(set->index);
    if (size >= (index ? index->size / 2 + 1 : LONGEST_SCAN) && !reindex(context, set, size * 2))
        return -1;

    Entry *entry = NULL;
    uint32_t hash = 0;
    if (ges_is_nothing(set->index)) {
        const int64_t found = ges_set_find(context, set, value);
        if (found >= 0)
            return found;
    } else {
        hash = hash_of(context, value);
        entry = probe(context, set, value, hash);
        if (entry->position)
            return entry->position - 1;
    }
    if (context->stop || !ges_list_push(context, &set->members, ges_retain(value)))
        return -1;
    if (entry)
        *entry = (Entry){(uint32_t)size + 1, hash};
    return (int64_t)size;
}

void ges_set_drop(GesContext *context, GesSet *set)
{
    ges_drop(context, set->members);
    ges_drop(context, set->index);
}

bool ges_tally(GesContext *context, GesTally *tally, const GesValue *items, size_t count)
{
    *tally = (GesTally){.counts = ges_scratch_new(context, count, sizeof(uint32_t))};
    if (!tally->counts)
        return false;
    memset(tally->counts, 0, count * sizeof(uint32_t));
    ges_set_reserve(context, &tally->set, count);
    for (size_t i = 0; i < count && !context->stop; i++) {
        const int64_t position = ges_set_add(context, &tally->set, items[i]);
        if (position >= 0)
            tally->counts[position]++;
    }
    return !context->stop;
}

void ges_tally_drop(GesContext *context, GesTally *tally)
{
    ges_set_drop(context, &tally->set);
    ges_scratch_free(context, tally->counts);
}
