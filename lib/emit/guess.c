/* Guesses kinds from what the program itself puts under each name: as a key, a field or a label. */
#include "emit/guess.h"

#include "ges/native/quick.h"
#include "value/equality.h"

enum { PASSES = 6, MOST_NAMES = 4096, LEVELS = 3 };

/* For a value, for its items, and for theirs at any depth. */
typedef struct Guess {
    GesKinds level[LEVELS];
} Guess;

typedef struct Guesser {
    GesContext *context;
    const GesFlow *flow;
    GesSet names;
    Guess *by_name;
    Guess *slots;    /* as the pass goes */
    Guess **entries; /* for a unit's first node and each that is jumped to, the unit's slots */
    Guess *returns;  /* for each unit */
    Guess spare;
} Guesser;

static void widen(Guess *guess, Guess more)
{
    for (size_t i = 0; i < LEVELS; i++)
        guess->level[i] |= more.level[i];
}

static Guess holding(GesKinds kinds, Guess item)
{
    return (Guess){{kinds, item.level[0], item.level[1] | item.level[2]}};
}

static Guess item_of(Guess source)
{
    const GesKinds own = source.level[0] & GES_KIND_BIT(GES_TEXT);
    return (Guess){{source.level[1] | own, source.level[2], source.level[2]}};
}

static Guess *named(Guesser *guesser, GesValue name)
{
    const int64_t at = ges_set_add(guesser->context, &guesser->names, ges_rekind(name, GES_TEXT));
    return at >= 0 && at < MOST_NAMES ? &guesser->by_name[at] : &guesser->spare;
}

static GesKinds kinds_of_value(GesValue value)
{
    return ges_is_nothing(value) ? 0
                                 : GES_KIND_BIT(ges_kind_of(value)) | GES_UNIT_BIT(ges_unit(value));
}

static Guess operand(const Guesser *guesser, const GesNode *node, uint32_t index)
{
    if (index >= node->count)
        return (Guess){0};
    const GesValue *constant = ges_flow_constant(guesser->flow, node->operands[index]);
    if (!constant)
        return guesser->slots[ges_slot_of(node->operands[index])];
    return (Guess){{kinds_of_value(*constant), kinds_of_value(ges_item(*constant, 0))}};
}

/* What comes of unknown values and integers stays unknown, since a later pass may know better. */
static Guess arithmetic(const Guesser *guesser, const GesNode *node)
{
    GesKinds guesses[GES_MOST_TYPED_OPERANDS] = {0};
    GesType types[GES_MOST_TYPED_OPERANDS];
    bool known = true;
    for (uint32_t i = 0; i < node->count; i++)
        known &= (guesses[i] = operand(guesser, node, i).level[0]) != 0;
    const bool joins = node->operation == GES_DO_add || node->operation == GES_DO_subtract;
    if (node->operation == GES_DO_add && (guesses[0] | guesses[1]) & GES_KINDS_TEXT &&
        !(guesses[0] & GES_KIND_BIT(GES_LIST)))
        return (Guess){{GES_KINDS_TEXT}};
    if (joins && guesses[0] & (GES_KIND_BIT(GES_LIST) | GES_KIND_BIT(GES_MAP))) {
        Guess grown = operand(guesser, node, 0);
        widen(&grown, holding(0, operand(guesser, node, 1)));
        return grown;
    }
    ges_likely_operands(node, guesses, types);
    const GesKinds kinds =
        ges_guess_of(ges_result_type(guesser->context, guesser->flow, node, types));
    const bool plain = kinds == GES_KIND_BIT(GES_INTEGER);
    return (Guess){{plain && !known ? 0 : kinds}};
}

static Guess property(Guesser *guesser, const GesNode *node, Guess source)
{
    const GesValue *name = ges_member_name(guesser->flow, node);
    if (!name)
        return item_of(source);
    if (source.level[0] & GES_KINDS_SPATIAL && ges_axis_named(*name) < 3)
        return (Guess){{GES_KIND_BIT(GES_FLOAT) | (source.level[0] & GES_UNIT_BITS)}};
    return *named(guesser, *name);
}

/* A list or a map, from all of a node's operands. */
static Guess composite(Guesser *guesser, const GesNode *node, GesKind kind)
{
    const GesShape *shape =
        kind == GES_MAP
            ? ges_pointer_of(*ges_flow_constant(guesser->flow, node->operands[node->count - 1]))
            : NULL;
    Guess item = {0};
    for (uint32_t i = 0; i < (shape ? shape->length : node->count); i++) {
        widen(&item, operand(guesser, node, i));
        if (shape)
            widen(named(guesser, shape->keys[i]), operand(guesser, node, i));
    }
    return holding(GES_KIND_BIT(kind), item);
}

static Guess operation(Guesser *guesser, const GesNode *node, Guess left, Guess right)
{
    const GesKinds possible =
        ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_NONE;
    if (ges_is_arithmetic(node))
        return arithmetic(guesser, node);
    switch (node->operation) {
    case GES_DO_random:
    case GES_DO_default: widen(&left, right); return left;
    case GES_DO_count: return (Guess){{GES_KIND_BIT(GES_INTEGER)}};
    case GES_DO_property: return property(guesser, node, right);
    case GES_DO_first:
    case GES_DO_last:
    case GES_DO_single:
    case GES_DO_one_random: return item_of(left);
    case GES_DO_list: return composite(guesser, node, GES_LIST);
    case GES_DO_map: return composite(guesser, node, GES_MAP);
    case GES_DO_keys:
    case GES_DO_split:
    case GES_DO_split_on_whitespace: return (Guess){{possible, GES_KINDS_TEXT}};
    case GES_DO_builder: return (Guess){0};
    case GES_DO_one_entry: return holding(GES_KIND_BIT(GES_MAP), right);
    case GES_DO_one_turn:
    case GES_DO_iterate:
    case GES_DO_iterable:
    case GES_DO_cursor:
    case GES_DO_entry_cursor:
    case GES_DO_outer_cursor: return left;
    case GES_DO_entry_key: return (Guess){{GES_KINDS_TEXT}};
    case GES_DO_put: {
        const GesValue *name = ges_flow_constant(guesser->flow, node->operands[1]);
        if (name && ges_is_textual(*name))
            widen(named(guesser, *name), operand(guesser, node, 2));
        widen(&left, holding(GES_KIND_BIT(GES_MAP), operand(guesser, node, 2)));
        return left;
    }
    default:
        right.level[0] = 0;
        left.level[0] = possible == ~GES_KINDS_NONE ? left.level[0] : possible;
        widen(&left, right);
        return left;
    }
}

static Guess result_of(Guesser *guesser, const GesNode *node)
{
    const Guess first = operand(guesser, node, 0);
    const GesValue *signature =
        node->action == GES_ACT_SEND ? ges_flow_constant(guesser->flow, node->operands[0]) : NULL;
    for (uint32_t i = 0; signature && ges_kind_of(*signature) == GES_HANDLER && i < node->detail;
         i++)
        widen(named(guesser, ges_key(*signature, i)), operand(guesser, node, i + 1));
    switch (node->action) {
    case GES_ACT_MOVE: return first;
    case GES_ACT_OPERATE: return operation(guesser, node, first, operand(guesser, node, 1));
    case GES_ACT_NEXT:
    case GES_ACT_UNPACK: return item_of(first);
    case GES_ACT_FINISH:
        if (node->detail == GES_GROUP_BUILDER)
            return holding(GES_KIND_BIT(GES_MAP), holding(GES_KIND_BIT(GES_LIST), item_of(first)));
        return holding(GES_KIND_BIT(node->detail == GES_MAP_BUILDER ? GES_MAP : GES_LIST),
                       item_of(first));
    case GES_ACT_ADD:
        widen(&guesser->slots[ges_slot_of(node->operands[0])],
              holding(0, operand(guesser, node, 2)));
        break;
    case GES_ACT_RETURN: widen(&guesser->returns[node->detail], first); break;
    case GES_ACT_CALL: {
        Guess *entry = guesser->entries[guesser->flow->units[node->detail].first_node];
        for (uint32_t i = 0; entry && i < node->count; i++)
            widen(&entry[1 + i], operand(guesser, node, i));
        return guesser->returns[node->detail];
    }
    default: break;
    }
    return (Guess){0};
}

static void pass_over(Guesser *guesser, const GesFlowUnit *unit, GesNodeGuesses *guesses)
{
    Guess *slots = &guesser->slots[unit->first_slot];
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++) {
        const GesNode *node = &guesser->flow->nodes[at];
        if (at == unit->first_node || node[-1].next.node == GES_NO_NODE)
            memset(slots, 0, unit->slot_count * sizeof *slots);
        for (uint32_t i = 0; guesser->entries[at] && i < unit->slot_count; i++)
            widen(&slots[i], guesser->entries[at][i]);
        for (uint32_t i = 0; i < GES_MOST_TYPED_OPERANDS; i++)
            guesses[at].operands[i] = operand(guesser, node, i).level[0];
        const Guess result = result_of(guesser, node);
        guesses[at].result = result.level[0];
        for (uint32_t i = 0; i < ges_write_count(node); i++)
            guesser->slots[ges_written_slot(node, i)] = result;
        for (uint32_t i = 0; node->jump.node != GES_NO_NODE && i < unit->slot_count; i++)
            widen(&guesser->entries[node->jump.node][i], slots[i]);
    }
}

static void receive_arguments(Guesser *guesser, const GesProgramData *data, uint32_t binding)
{
    Guess *entry =
        guesser->entries[guesser->flow->units[guesser->flow->unit_of_binding[binding]].first_node];
    const GesValue labels =
        ges_list_of_strings(guesser->context, data, data->bindings[binding].labels, GES_TEXT);
    for (size_t i = 0; entry && i < (size_t)ges_length(labels); i++)
        widen(&entry[1 + i], *named(guesser, ges_item(labels, i)));
    ges_drop(guesser->context, labels);
}

static void read_constant_maps(Guesser *guesser)
{
    const GesList *constants = ges_list_of(guesser->flow->constants);
    for (const GesValue *map = constants->items; map < constants->items + constants->length; map++)
        for (size_t i = 0; ges_is_map_or_record(*map) && i < (size_t)ges_length(*map); i++)
            named(guesser, ges_key(*map, i))->level[0] |= kinds_of_value(ges_item(*map, i));
}

const GesNodeGuesses *ges_guess_kinds(GesContext *context, const GesProgramData *data,
                                      const GesFlow *flow, const bool *wanted, GesArena *arena)
{
    GesNodeGuesses *guesses = GES_ARENA_NEW(arena, GesNodeGuesses, flow->node_count);
    Guesser guesser = {.context = context,
                       .flow = flow,
                       .by_name = GES_ARENA_NEW(arena, Guess, MOST_NAMES),
                       .slots = GES_ARENA_NEW(arena, Guess, flow->frame_slots),
                       .entries = GES_ARENA_NEW(arena, Guess *, flow->node_count),
                       .returns = GES_ARENA_NEW(arena, Guess, flow->unit_count)};
    for (uint32_t i = 0; i < flow->unit_count && !arena->failed; i++) {
        const GesFlowUnit *unit = &flow->units[i];
        for (uint32_t at = unit->first_node; wanted[i] && at < unit->first_node + unit->node_count;
             at++)
            if (at == unit->first_node || flow->nodes[at].joins)
                guesser.entries[at] = GES_ARENA_NEW(arena, Guess, unit->slot_count);
    }
    if (!arena->failed)
        read_constant_maps(&guesser);
    for (unsigned pass = 0; pass < PASSES && !arena->failed; pass++) {
        for (uint32_t i = 0; i < data->binding_count; i++)
            if (data->bindings[i].kind == GES_BINDING_MESSAGE_HANDLER)
                receive_arguments(&guesser, data, i);
        for (uint32_t i = 0; i < flow->unit_count; i++)
            if (wanted[i])
                pass_over(&guesser, &flow->units[i], guesses);
    }
    ges_set_drop(context, &guesser.names);
    return arena->failed ? NULL : guesses;
}
