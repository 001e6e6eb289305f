/* Guesses kinds from what the program itself puts under each name: as a key, a field or a label. */
#include "emit/guess.h"

#include "ges/native/quick.h"
#include "value/equality.h"

enum { PASSES = 4, MOST_NAMES = 4096 };

#define NUMBERS (GES_KIND_BIT(GES_INTEGER) | GES_KIND_BIT(GES_FLOAT))
#define SPATIAL (GES_KIND_BIT(GES_VECTOR) | GES_KIND_BIT(GES_POINT))

typedef struct Guesser {
    GesContext *context;
    const GesFlow *flow;
    GesSet names;
    GesGuess *by_name;
    GesGuess *slots;    /* as the pass goes */
    GesGuess **entries; /* for a unit's first node and each that is jumped to, the unit's slots */
    GesGuess *returns;  /* for each unit */
    GesGuess spare;
} Guesser;

static void widen(GesGuess *guess, GesGuess more)
{
    guess->kinds |= more.kinds;
    guess->items |= more.items;
}

static GesGuess *named(Guesser *guesser, GesValue name)
{
    const int64_t at = ges_set_add(guesser->context, &guesser->names, ges_rekind(name, GES_TEXT));
    return at >= 0 && at < MOST_NAMES ? &guesser->by_name[at] : &guesser->spare;
}

static GesKinds kinds_of_value(GesValue value)
{
    return ges_is_nothing(value)
               ? 0
               : GES_KIND_BIT(ges_kind_of(value)) | (ges_unit(value) ? GES_GUESS_UNIT : 0);
}

static GesGuess operand(const Guesser *guesser, const GesNode *node, uint32_t index)
{
    if (index >= node->count)
        return (GesGuess){0, 0};
    const GesValue *constant = ges_flow_constant(guesser->flow, node->operands[index]);
    if (!constant)
        return guesser->slots[ges_slot_of(node->operands[index])];
    return (GesGuess){kinds_of_value(*constant), kinds_of_value(ges_item(*constant, 0))};
}

static GesGuess item_of(GesGuess source)
{
    const GesKinds own = source.kinds & GES_KIND_BIT(GES_TEXT);
    return (GesGuess){source.items | own, source.items};
}

static GesGuess arithmetic(const GesNode *node, GesGuess left, GesGuess right)
{
    const GesKinds either = left.kinds | right.kinds;
    const GesKinds unit = either & GES_GUESS_UNIT;
    if (node->operation == GES_DO_add && left.kinds == GES_KIND_BIT(GES_LIST))
        return (GesGuess){left.kinds, left.items | right.kinds | right.items};
    if (node->operation == GES_DO_add && either & GES_KIND_BIT(GES_TEXT))
        return (GesGuess){GES_KIND_BIT(GES_TEXT), 0};
    if (either & SPATIAL) {
        const bool point = (left.kinds & ~right.kinds) & GES_KIND_BIT(GES_POINT);
        return (GesGuess){GES_KIND_BIT(point ? GES_POINT : GES_VECTOR) | unit, 0};
    }
    const bool fractional = node->operation == GES_DO_divide ||
                            either & (GES_KIND_BIT(GES_FLOAT) | GES_KIND_BIT(GES_PERCENTAGE));
    return (GesGuess){(fractional ? NUMBERS : GES_KIND_BIT(GES_INTEGER)) | unit, 0};
}

static GesGuess property(Guesser *guesser, const GesNode *node, GesGuess source)
{
    const GesValue *name = ges_member_name(guesser->flow, node);
    if (!name)
        return item_of(source);
    const bool axis = source.kinds & SPATIAL && ges_axis_named(*name) < 3;
    return axis ? (GesGuess){NUMBERS | (source.kinds & GES_GUESS_UNIT), 0} : *named(guesser, *name);
}

/* A list, a map, a vector or a point, from all of a node's operands. */
static GesGuess composite(Guesser *guesser, const GesNode *node, GesKind kind)
{
    const GesShape *shape =
        kind == GES_MAP
            ? ges_pointer_of(*ges_flow_constant(guesser->flow, node->operands[node->count - 1]))
            : NULL;
    GesKinds items = 0;
    for (uint32_t i = 0; i < (shape ? shape->length : node->count); i++) {
        const GesGuess part = operand(guesser, node, i);
        items |= part.kinds | part.items;
        if (shape)
            widen(named(guesser, shape->keys[i]), part);
    }
    return (GesGuess){
        GES_KIND_BIT(kind) | (GES_KIND_BIT(kind) & SPATIAL ? items & GES_GUESS_UNIT : 0), items};
}

static GesGuess operation(Guesser *guesser, const GesNode *node, GesGuess left, GesGuess right)
{
    const GesKinds possible =
        ges_operation((GesOperationId)node->operation)->kinds & ~GES_KINDS_NONE;
    switch (node->operation) {
    case GES_DO_add:
    case GES_DO_subtract:
    case GES_DO_multiply:
    case GES_DO_divide:
    case GES_DO_modulo:
    case GES_DO_remainder:
    case GES_DO_min:
    case GES_DO_max:
    case GES_DO_clamp:
    case GES_DO_negate:
    case GES_DO_random:
    case GES_DO_numeric: return arithmetic(node, left, right);
    case GES_DO_abs:
    case GES_DO_cast_number: return (GesGuess){left.kinds & (NUMBERS | GES_GUESS_UNIT), 0};
    case GES_DO_integer_divide:
    case GES_DO_count:
    case GES_DO_floor:
    case GES_DO_ceil:
    case GES_DO_truncate:
    case GES_DO_round_half_even:
    case GES_DO_round_half_up:
    case GES_DO_round_half_down: return (GesGuess){GES_KIND_BIT(GES_INTEGER), 0};
    case GES_DO_property: return property(guesser, node, right);
    case GES_DO_first:
    case GES_DO_last: return item_of(left);
    case GES_DO_list: return composite(guesser, node, GES_LIST);
    case GES_DO_map: return composite(guesser, node, GES_MAP);
    case GES_DO_vector:
    case GES_DO_cast_vector:
    case GES_DO_normalize: return composite(guesser, node, GES_VECTOR);
    case GES_DO_point:
    case GES_DO_cast_point: return composite(guesser, node, GES_POINT);
    case GES_DO_cast_unit: return (GesGuess){left.kinds | GES_GUESS_UNIT, 0};
    case GES_DO_wrap_degree: return (GesGuess){NUMBERS | GES_GUESS_UNIT, 0};
    case GES_DO_builder: return (GesGuess){0, 0};
    case GES_DO_iterate: return left;
    default:
        return (GesGuess){possible == ~GES_KINDS_NONE ? left.kinds : possible,
                          left.items | right.items};
    }
}

static GesGuess result_of(Guesser *guesser, const GesNode *node)
{
    const GesGuess first = operand(guesser, node, 0);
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
        return (GesGuess){GES_KIND_BIT(node->detail == GES_MAP_BUILDER ? GES_MAP : GES_LIST),
                          first.items};
    case GES_ACT_ADD:
        guesser->slots[ges_slot_of(node->operands[0])].items |=
            operand(guesser, node, 2).kinds | operand(guesser, node, 2).items;
        break;
    case GES_ACT_RETURN: widen(&guesser->returns[node->detail], first); break;
    case GES_ACT_CALL: {
        GesGuess *entry = guesser->entries[guesser->flow->units[node->detail].first_node];
        for (uint32_t i = 0; entry && i < node->count; i++)
            widen(&entry[1 + i], operand(guesser, node, i));
        return guesser->returns[node->detail];
    }
    default: break;
    }
    return (GesGuess){0, 0};
}

static void pass_over(Guesser *guesser, const GesFlowUnit *unit, GesOperandGuesses *guesses)
{
    GesGuess *slots = &guesser->slots[unit->first_slot];
    for (uint32_t at = unit->first_node; at < unit->first_node + unit->node_count; at++) {
        const GesNode *node = &guesser->flow->nodes[at];
        if (at == unit->first_node || node[-1].next.node == GES_NO_NODE)
            memset(slots, 0, unit->slot_count * sizeof *slots);
        for (uint32_t i = 0; guesser->entries[at] && i < unit->slot_count; i++)
            widen(&slots[i], guesser->entries[at][i]);
        guesses[at] = (GesOperandGuesses){{operand(guesser, node, 0), operand(guesser, node, 1)}};
        const GesGuess result = result_of(guesser, node);
        for (uint32_t i = 0; i < ges_write_count(node); i++)
            guesser->slots[ges_written_slot(node, i)] = result;
        for (uint32_t i = 0; node->jump.node != GES_NO_NODE && i < unit->slot_count; i++)
            widen(&guesser->entries[node->jump.node][i], slots[i]);
    }
}

static void receive_arguments(Guesser *guesser, const GesProgramData *data, uint32_t binding)
{
    GesGuess *entry =
        guesser->entries[guesser->flow->units[guesser->flow->unit_of_binding[binding]].first_node];
    const GesValue labels =
        ges_list_of_strings(guesser->context, data, data->bindings[binding].labels, GES_TEXT);
    for (size_t i = 0; entry && i < (size_t)ges_length(labels); i++)
        widen(&entry[1 + i], *named(guesser, ges_item(labels, i)));
    ges_drop(guesser->context, labels);
}

const GesOperandGuesses *ges_guess_kinds(GesContext *context, const GesProgramData *data,
                                         const GesFlow *flow, const bool *wanted, GesArena *arena)
{
    GesOperandGuesses *guesses = GES_ARENA_NEW(arena, GesOperandGuesses, flow->node_count);
    Guesser guesser = {.context = context,
                       .flow = flow,
                       .by_name = GES_ARENA_NEW(arena, GesGuess, MOST_NAMES),
                       .slots = GES_ARENA_NEW(arena, GesGuess, flow->frame_slots),
                       .entries = GES_ARENA_NEW(arena, GesGuess *, flow->node_count),
                       .returns = GES_ARENA_NEW(arena, GesGuess, flow->unit_count)};
    for (uint32_t i = 0; i < flow->unit_count && !arena->failed; i++) {
        const GesFlowUnit *unit = &flow->units[i];
        for (uint32_t at = unit->first_node; wanted[i] && at < unit->first_node + unit->node_count;
             at++)
            if (at == unit->first_node || flow->nodes[at].joins)
                guesser.entries[at] = GES_ARENA_NEW(arena, GesGuess, unit->slot_count);
    }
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
