/* Sends, calls to the embedder, and the other steps that are not inlined. */
#include "vm/effects.h"

#include "program/model.h"
#include "program/opcodes.h"
#include "value/context.h"
#include "value/external.h"
#include "value/map.h"
#include "value/message.h"
#include "value/number.h"
#include "value/text.h"

/* Whole microseconds, rounded up, or -1 if `delay` is not a time that can be waited for. */
static int64_t microseconds_in(GesValue delay)
{
    int64_t whole = 0;
    if (!ges_is_number(delay) || ges_unit_of(delay) != GES_UNIT_SECOND || ges_double_of(delay) < 0)
        return -1;
    if (ges_kind_of(delay) == GES_INTEGER)
        return ges_integer_multiply(ges_integer_of(delay), 1000000, &whole) ? whole : -1;
    const double rounded = ceil(ges_float_of(delay) * 1e6);
    return rounded < 0x1p63 ? (int64_t)rounded : -1;
}

static GesValue fill_message(GesMachine *machine, const GesNode *node, GesValue tags)
{
    const GesValue message =
        ges_begin_message(&machine->context, machine->slots[node->operands[0]], tags, node->detail);
    for (uint32_t i = 0; i < node->detail && !ges_is_nothing(message); i++)
        ges_list_put(message, ges_fetch(machine->slots, node->operands[1 + i]));
    return message;
}

/* Nothing if the operands do not make a message. */
static GesValue compose_message(GesMachine *machine, const GesNode *node, const GesValue *operands)
{
    GesContext *context = &machine->context;
    const size_t count = node->count - 1 - node->detail - (node->flags & GES_NODE_DELAYED ? 1 : 0);
    const GesValue tags = ges_make_tags(context, operands + 1 + node->detail, count);
    GesValue message = GES_NOTHING_VALUE;
    if (ges_kind_of(tags) == GES_ERROR || !ges_pay_for_width(context, node) || context->stop)
        message = GES_NOTHING_VALUE;
    else if (!(node->flags & GES_NODE_INDIRECT))
        message = fill_message(machine, node, tags);
    else if (ges_kind_of(operands[0]) == GES_MESSAGE)
        message = node->flags & GES_NODE_TAGGED ? ges_op_tagged(context, operands[0], tags)
                                                : ges_retain(operands[0]);
    ges_drop(context, tags);
    return message;
}

bool ges_run_send(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    GesSendSite *site = machine->step->site;
    const int64_t delay =
        node->flags & GES_NODE_DELAYED
            ? microseconds_in(machine->slots[ges_slot_of(node->operands[node->count - 1])])
            : 0;
    if (delay < 0)
        return false;
    const GesValue message = site->fixed
                                 ? fill_message(machine, node, site->tags)
                                 : compose_message(machine, node, ges_gather(machine, node));
    return !ges_is_nothing(message) && machine->send(machine->context.host, message, site->flags,
                                                     delay, site->fixed ? &site->cache : NULL);
}

/* The arguments are put in the constructor's order and converted to its parameters' types. */
static GesValue construct(GesMachine *machine, const GesNode *node, const GesImport *import)
{
    GesContext *context = &machine->context;
    GesValue *arguments = machine->operands;
    for (uint32_t i = 0; i < node->count; i++)
        arguments[i] =
            ges_conform_to(context, &import->constructor->parameters[i].type,
                           ges_fetch(machine->slots, node->operands[import->arguments[i]]));
    const GesCall call = {.context = context,
                          .unexpected = "runtime.externalConstructorFailed",
                          .symbol = import->symbol};
    GesValue made = context->stop ? GES_NOTHING_VALUE
                                  : ges_call_function(call, import->function, arguments,
                                                      node->count, import->user);
    ges_release_slots(context, arguments, node->count);
    const GesExternalType *type = ges_external_type(made);
    if (!ges_is_nothing(made) && (!type || strcmp(type->name, import->type->name) != 0))
        ges_stop_with_code(context, "runtime.invalidExternalTypeBinding",
                           "the constructor made a value of another type");
    return made;
}

GesValue ges_run_external(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    const GesImport *import = &machine->code->imports[node->detail];
    if (import->constructor)
        return construct(machine, node, import);
    const GesCall call = {.context = &machine->context,
                          .unexpected = "runtime.extensionCallFailed",
                          .symbol = import->symbol};
    return ges_call_function(call, import->function, ges_gather(machine, node), node->count,
                             import->user);
}

/* Only the operands that were registers are shown, and all of them must have been present. */
static void trace_nothing(const GesMachine *machine, const GesNode *node)
{
    const GesCode *code = machine->code;
    const GesInstruction *instruction = &code->program->data.code[node->address];
    GesValue *operands = code->operands;
    size_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        if (ges_flow_constant(&code->flow, node->operands[i]))
            continue;
        operands[count] = machine->slots[ges_slot_of(node->operands[i])];
        if (ges_is_nothing(operands[count++]))
            return;
    }
    const bool member = node->operation == GES_DO_property &&
                        instruction->opcode != GES_OP_INDEX_ACCESS &&
                        instruction->opcode != GES_OP_PROPERTY_ACCESS;
    const GesNothingEvent event = {
        .program = code->program,
        .address = node->address,
        .operation = ges_opcode_name(instruction->opcode),
        .member = member ? ges_text(&machine->slots[node->operands[0]], NULL) : NULL,
        .operands = operands,
        .operand_count = count,
        .handler_name = machine->handler_name};
    machine->instruments.nothing(machine->instruments.user, &event);
}

GesValue ges_run_operation(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    GesValue *operands = ges_gather(machine, node);
    for (uint32_t i = 0; node->flags & GES_NODE_NUMERIC && i < node->count; i++)
        operands[i] = ges_numeric(operands[i]);
    const GesValue result =
        ges_apply(&machine->context, (GesOperationId)node->operation, operands, node->count);
    if (machine->instruments.nothing && ges_is_nothing(result) && !machine->context.stop &&
        node->result != GES_NO_SLOT && node->operation != GES_DO_cast_nothing)
        trace_nothing(machine, node);
    return result;
}

GesValue ges_run_finish(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    return ges_builder_finish(&machine->context, &machine->slots[ges_slot_of(node->operands[0])],
                              node->detail, node->flags & GES_NODE_DESCENDING);
}

bool ges_run_unpack(GesMachine *machine)
{
    const GesNode *node = machine->step->node;
    return ges_iterator_next_components(
        &machine->context, machine->slots[ges_slot_of(node->operands[0])],
        (GesPlaces){machine->slots, node->operands + 1}, node->count - 1);
}

const GesValue *ges_cache_member(GesContext *context, GesValue name, GesValue object,
                                 GesMemberCache *cache)
{
    /* Holding a shape stops its map from growing in place, so large ones are not held. */
    enum { LARGEST_CACHED = 64 };
    const GesValue *place =
        ges_is_map_or_record(object) ? ges_map_find(context, object, name) : NULL;
    GesShape *shape = place ? ges_map_of(object)->shape : NULL;
    if (shape && shape->sorted && shape->length <= LARGEST_CACHED) {
        ges_retain_object(&shape->object);
        ges_drop(context, ges_wrap(GES_PART, cache->shape));
        *cache = (GesMemberCache){shape, (uintptr_t)place - object.bits};
    }
    return place;
}

GesValue ges_cached_member(GesContext *context, GesValue name, GesValue object,
                           GesMemberCache *cache)
{
    if (!ges_is_map_or_record(object))
        return ges_op_property(context, name, object);
    const GesValue *place = ges_cache_member(context, name, object, cache);
    return place ? ges_retain(*place) : GES_NOTHING_VALUE;
}

double ges_root_slowly(double number)
{
    return sqrt(number);
}

void ges_give_up_member(GesContext *context, GesValue map, GesValue name)
{
    size_t at = 0;
    if (ges_quick_find(name, map, 0, &at) && at && ges_object_of(map)->count == 1)
        ges_store(context, &ges_map_of(map)->values[at - 1], GES_NOTHING_VALUE);
}
