/* Finishes a routine: turns labels into addresses, and virtual registers into those of the frame.
 *
 * Each variable keeps one register, in order of declaration. Temporaries share the registers above
 * those by a linear scan. A freed register is the first to be used again, and of several freed
 * together the oldest is, which gives the numbers that the reference compiler gives.
 */
#include "compile/emitter.h"

typedef struct GesAllocation {
    GesEmitter *emitter;
    GesVirtual *registers;
    uint32_t entry, end;
    uint32_t *loop_ends; /* by address from the entry: where a loop that starts there ends */
    uint32_t *deaths;    /* likewise: how many temporaries are last needed there */
    uint32_t *loops;     /* the heads of the loops around an instruction, outermost first */
    uint32_t *arrivals;  /* the temporaries, in order of their first use */
    uint32_t *active, *spare;
    size_t loop_count, arrival_count;
} GesAllocation;

static bool has_target(const GesInstruction *instruction)
{
    return ges_opcode_info(instruction->opcode)->operands.word[GES_WORD_Y].role == GES_ROLE_TARGET;
}

/* A jump to a jump goes straight to where that one goes. */
static void resolve_jumps(GesAllocation *allocation)
{
    const GesEmitter *emitter = allocation->emitter;
    GesInstruction *code = emitter->code.items;
    const GesOrigin *origins = emitter->origins.items;
    /* Backwards, so that a jump further on has already been followed to its end. */
    for (uint32_t at = allocation->end; at-- > allocation->entry;) {
        if (!has_target(&code[at]))
            continue;
        uint32_t target = emitter->labels.items[code[at].word[GES_WORD_Y]];
        if (!origins[at].is_explicit && code[at].opcode <= GES_OP_JUMP_IF_NOTHING && target > at &&
            code[target].opcode == GES_OP_JUMP && !origins[target].is_explicit)
            target = code[target].word[GES_WORD_Y];
        code[at].word[GES_WORD_Y] = (uint16_t)target;
        /* No temporary lives across the loops of inline assembly alone, which need not nest. */
        uint32_t *loop_end = &allocation->loop_ends[target - allocation->entry];
        if (target <= at && !origins[at].is_explicit && *loop_end < at)
            *loop_end = at;
    }
}

/* Calls `visit` with the place of each register that an instruction names. */
static void each_register(GesAllocation *allocation, uint32_t at,
                          uint16_t (*visit)(GesAllocation *, uint16_t, uint32_t))
{
    GesInstruction *instruction = &allocation->emitter->code.items[at];
    const GesOperands operands = ges_operands(instruction);
    for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
        const GesRole role = operands.word[word].role;
        if (ges_role_is_register(role)) {
            ges_set_word(instruction, word, visit(allocation, ges_word(instruction, word), at));
        } else if (ges_role_is_register_list(role)) {
            const GesDraftList list = allocation->emitter->lists.items[ges_word(instruction, word)];
            for (uint32_t i = 0; i < list.count; i++)
                list.items[i] = visit(allocation, list.items[i], at);
        }
    }
}

static uint32_t end_of_loop(const GesAllocation *allocation, size_t level)
{
    return allocation->loop_ends[allocation->loops[level] - allocation->entry];
}

/* A temporary that is made before a loop and used in it is needed until that loop ends. */
static uint16_t note_use(GesAllocation *allocation, uint16_t id, uint32_t at)
{
    GesVirtual *virtual = &allocation->registers[id];
    if (virtual->name)
        return id;
    if (!virtual->is_seen) {
        virtual->is_seen = true;
        virtual->first = at;
        allocation->arrivals[allocation->arrival_count++] = id;
    }
    uint32_t last = at;
    for (size_t level = allocation->loop_count;
         level > 0 && allocation->loops[level - 1] > virtual->first; level--)
        last = end_of_loop(allocation, level - 1);
    if (last > virtual->last)
        virtual->last = last;
    return id;
}

static void find_lifetimes(GesAllocation *allocation)
{
    for (uint32_t at = allocation->entry; at < allocation->end; at++) {
        while (allocation->loop_count > 0 &&
               end_of_loop(allocation, allocation->loop_count - 1) < at)
            allocation->loop_count--;
        if (allocation->loop_ends[at - allocation->entry])
            allocation->loops[allocation->loop_count++] = at;
        each_register(allocation, at, note_use);
    }
    for (size_t i = 0; i < allocation->arrival_count; i++)
        allocation
            ->deaths[allocation->registers[allocation->arrivals[i]].last - allocation->entry]++;
}

/* Returns the size of the frame. The variables have the registers below `frame`. */
static uint32_t assign_temporaries(GesAllocation *allocation, uint32_t frame)
{
    uint32_t *active = allocation->active;
    size_t active_count = 0;
    size_t spare_count = 0;
    uint32_t passed = allocation->entry;
    for (size_t i = 0; i < allocation->arrival_count; i++) {
        GesVirtual *arrival = &allocation->registers[allocation->arrivals[i]];
        uint32_t dead = 0;
        while (passed < arrival->first)
            dead += allocation->deaths[passed++ - allocation->entry];

        /* Only as far down as the oldest of the dead, which is seldom far. */
        size_t kept = active_count;
        while (dead > 0) {
            const GesVirtual *older = &allocation->registers[active[--kept]];
            if (older->last < passed) {
                allocation->spare[spare_count++] = older->physical;
                dead--;
            }
        }
        for (size_t at = kept; at < active_count; at++)
            if (allocation->registers[active[at]].last >= passed)
                active[kept++] = active[at];

        arrival->physical = (uint16_t)(spare_count ? allocation->spare[--spare_count] : frame++);
        active[kept] = allocation->arrivals[i];
        active_count = kept + 1;
    }
    return frame;
}

static uint16_t physical_of(GesAllocation *allocation, uint16_t id, uint32_t at)
{
    (void)at;
    return allocation->registers[id].physical;
}

/* Returns how many variables there are, and sets how many of them are parameters. */
static uint32_t assign_variables(GesAllocation *allocation, uint32_t *parameters)
{
    GesEmitter *emitter = allocation->emitter;
    uint32_t count = 0;
    for (size_t id = 0; id < emitter->registers.count; id++) {
        GesVirtual *virtual = &allocation->registers[id];
        if (!virtual->name)
            continue;
        virtual->physical = (uint16_t)count++;
        *parameters += virtual->debug_kind == 1;
        GesLocal *locals =
            ges_arena_grow(emitter->compiler->arena, emitter->locals.items,
                           &emitter->locals.capacity, emitter->locals.count + 1, sizeof *locals);
        if (!locals)
            continue;
        locals[emitter->locals.count++] =
            (GesLocal){virtual->name,
                       {virtual->debug_kind, virtual->physical, 0, allocation->entry,
                        allocation->end - allocation->entry}};
        emitter->locals.items = locals;
    }
    return count;
}

static bool take_scratch(GesAllocation *allocation)
{
    GesEmitter *emitter = allocation->emitter;
    const size_t length = allocation->end - allocation->entry;
    const size_t count = emitter->registers.count;
    uint32_t *scratch =
        ges_arena_grow(emitter->compiler->arena, emitter->scratch.items, &emitter->scratch.capacity,
                       3 * (length + count), sizeof *scratch);
    if (!scratch)
        return false;
    emitter->scratch.items = memset(scratch, 0, 2 * length * sizeof *scratch);
    allocation->loop_ends = scratch;
    allocation->deaths = scratch + length;
    allocation->loops = scratch + 2 * length;
    allocation->arrivals = scratch + 3 * length;
    allocation->active = allocation->arrivals + count;
    allocation->spare = allocation->active + count;
    return true;
}

void ges_finish_routine(GesEmitter *emitter, size_t entry)
{
    GesAllocation allocation = {.emitter = emitter,
                                .registers = emitter->registers.items,
                                .entry = (uint32_t)entry,
                                .end = (uint32_t)emitter->code.count};
    if (emitter->is_full || !ges_syntax_is_sound(emitter->compiler->syntax) ||
        !take_scratch(&allocation))
        return;
    resolve_jumps(&allocation);
    find_lifetimes(&allocation);
    uint32_t parameters = 0;
    const uint32_t locals =
        assign_temporaries(&allocation, assign_variables(&allocation, &parameters)) - parameters;
    for (uint32_t at = allocation.entry; at < allocation.end; at++)
        each_register(&allocation, at, physical_of);
    emitter->code.items[entry].word[GES_WORD_X] = (uint16_t)locals;
    if (locals > INT16_MAX)
        ges_problem(emitter->compiler, PROBLEM_NUMERIC_LIMIT, emitter->compiler->current->node,
                    "this needs %u registers at once, and a routine may have at most %d", locals,
                    INT16_MAX);
}
