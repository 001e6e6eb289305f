/* Follows each routine's control flow to find its frame and staging at every instruction, and
 * from those the registers and call depth that it needs. */
#include "program/checker.h"

#define INCONSISTENT GES_FORMAT_INVALID_RESOURCE_METADATA

typedef struct Flow {
    GesChecker *checker;
    bool *arguments_known; /* for each routine */
    uint16_t *pending;     /* addresses that are reached and not yet followed */
    uint32_t pending_count;
} Flow;

static void raise_to(uint32_t *bound, uint32_t value)
{
    if (value > *bound)
        *bound = value;
}

static bool agree_on_arguments(Flow *flow, uint32_t index, uint32_t count)
{
    GesRoutine *routine = &flow->checker->routines[index];
    if (flow->arguments_known[index] && routine->argument_count != count)
        return ges_reject(flow->checker, INCONSISTENT,
                          "it gives %u arguments to the routine at %u, which takes %u", count,
                          routine->entry, routine->argument_count);
    if (count > GES_MAX_ENTRIES)
        return ges_reject(flow->checker, INCONSISTENT, "%u arguments do not fit a frame", count);
    flow->arguments_known[index] = true;
    routine->argument_count = count;
    return true;
}

static bool take_bound_arguments(Flow *flow)
{
    GesChecker *checker = flow->checker;
    checker->section = GES_SECTION_BINDINGS;
    for (checker->entry = 0; checker->entry < checker->data->binding_count; checker->entry++) {
        const GesBinding *binding = &checker->data->bindings[checker->entry];
        const uint32_t count = binding->kind == GES_BINDING_MESSAGE_NAME_HANDLER
                                   ? 1
                                   : ges_binding_list(checker->data, binding->labels).count;
        if (binding->entry != GES_NO_INDEX &&
            !agree_on_arguments(flow, checker->states[binding->entry].routine, count))
            return false;
    }
    checker->section = GES_SECTION_CODE;
    return true;
}

static bool reach(Flow *flow, uint32_t address, uint32_t registers, uint32_t staged)
{
    GesFrameState *state = &flow->checker->states[address];
    if (state->reachable)
        return (state->registers == registers && state->staged == staged) ||
               ges_reject(flow->checker, INCONSISTENT,
                          "it reaches %u with %u registers and %u staged values, but another path "
                          "has %u and %u",
                          address, registers, staged, state->registers, state->staged);
    state->reachable = true;
    state->registers = (uint16_t)registers;
    state->staged = (uint16_t)staged;
    flow->pending[flow->pending_count++] = (uint16_t)address;
    return true;
}

static bool check_fit(GesChecker *checker, uint32_t registers)
{
    const uint32_t needed = checker->frames_needed[checker->entry];
    return needed <= registers ||
           ges_reject(
               checker, GES_FORMAT_INVALID_OPERAND, "%s uses r%u, but its frame has %u registers",
               ges_opcode_name(checker->data->code[checker->entry].opcode), needed - 1, registers);
}

static bool follow(Flow *flow, GesRoutine *routine, uint32_t address)
{
    GesChecker *checker = flow->checker;
    const GesInstruction *instruction = &checker->data->code[address];
    const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
    const GesFrameState state = checker->states[address];
    checker->entry = address;
    if (!check_fit(checker, state.registers))
        return false;
    if (state.staged && !(info->traits & (GES_TRAIT_STAGES | GES_TRAIT_UNSTAGES)))
        return ges_reject(checker, INCONSISTENT, "%s comes between staged values and their use",
                          info->name);
    if (state.callee != GES_NO_INDEX && (info->traits & GES_TRAIT_UNSTAGES) &&
        !agree_on_arguments(flow, state.callee, state.staged))
        return false;

    const int change = instruction->opcode == GES_OP_REGISTER_LOCALS
                           ? ges_signed_word(instruction, GES_WORD_X)
                           : 0;
    if (state.registers + change < 0)
        return ges_reject(checker, INCONSISTENT, "it releases %d registers of %u", -change,
                          state.registers);
    const uint32_t registers = (uint32_t)(state.registers + change);
    const uint32_t staged = info->traits & GES_TRAIT_STAGES ? state.staged + 1U : 0;
    if (registers + staged > GES_MAX_ENTRIES)
        return ges_reject(checker, INCONSISTENT, "the frame grows past %d registers",
                          GES_MAX_ENTRIES);
    raise_to(&routine->frame, registers);
    raise_to(&routine->peak, registers + staged);

    const uint16_t target = instruction->word[GES_WORD_Y];
    if (ges_is_jump(instruction)) {
        if (target < routine->entry || target >= routine->end)
            return ges_reject(checker, GES_FORMAT_INVALID_JUMP_ADDRESS,
                              "it jumps to %u, which is outside its routine", target);
        if (!reach(flow, target, registers, staged))
            return false;
    }
    if (info->traits & GES_TRAIT_LEAVES)
        return true;
    return address + 1 < routine->end
               ? reach(flow, address + 1, registers, staged)
               : ges_reject(checker, INCONSISTENT, "the routine ends without a return or a jump");
}

/* Code that never runs must still fit the largest frame. If only such code calls a routine, the
 * values that it would stage give the routine's arguments. */
static bool check_unreached(Flow *flow, uint32_t start, uint32_t end, uint32_t frame)
{
    GesChecker *checker = flow->checker;
    uint32_t staged = 0;
    for (checker->entry = start; checker->entry < end; checker->entry++) {
        const GesFrameState *state = &checker->states[checker->entry];
        if (state->reachable)
            continue;
        if (!check_fit(checker, frame))
            return false;
        if (state->callee != GES_NO_INDEX && !flow->arguments_known[state->callee])
            checker->routines[state->callee].argument_count = staged;
        staged =
            ges_has_trait(&checker->data->code[checker->entry], GES_TRAIT_STAGES) ? staged + 1 : 0;
    }
    return true;
}

static bool check_routine(Flow *flow, GesRoutine *routine)
{
    GesChecker *checker = flow->checker;
    const GesInstruction *prolog = &checker->data->code[routine->entry];
    checker->entry = routine->entry;
    if (prolog->opcode != GES_OP_REGISTER_LOCALS || ges_signed_word(prolog, GES_WORD_X) < 0)
        return ges_reject(checker, INCONSISTENT,
                          "a routine must start with a RegisterLocals that releases nothing");
    reach(flow, routine->entry, routine->argument_count, 0);
    while (flow->pending_count > 0)
        if (!follow(flow, routine, flow->pending[--flow->pending_count]))
            return false;
    return check_unreached(flow, routine->entry, routine->end, routine->frame);
}

/* Staged arguments become the callee's first registers, so a call counts them once. */
static bool add_callees(GesChecker *checker, GesRoutine *routine)
{
    routine->register_count = routine->peak;
    for (checker->entry = routine->entry; checker->entry < routine->end; checker->entry++) {
        const GesFrameState *state = &checker->states[checker->entry];
        if (!state->reachable || state->callee == GES_NO_INDEX)
            continue;
        const GesRoutine *callee = &checker->routines[state->callee];
        raise_to(&routine->register_count, state->registers + callee->register_count);
        raise_to(&routine->call_depth, callee->call_depth + 1);
        if (routine->register_count > GES_MAX_ENTRIES)
            return ges_reject(checker, INCONSISTENT, "this call needs more than %d registers",
                              GES_MAX_ENTRIES);
    }
    return true;
}

bool ges_check_frames(GesChecker *checker)
{
    const uint32_t count = checker->routine_count;
    Flow flow = {checker, GES_CHECKER_NEW(checker, bool, count),
                 GES_CHECKER_NEW(checker, uint16_t, checker->data->code_count), 0};
    const uint32_t first_entry = count ? checker->routines[0].entry : checker->data->code_count;
    if (!flow.arguments_known || !flow.pending || !take_bound_arguments(&flow) ||
        !check_unreached(&flow, 0, first_entry, 0))
        return false;
    /* Callers go first, because they say how many arguments a routine with no binding takes. */
    for (uint32_t at = count; at-- > 0;)
        if (!check_routine(&flow, &checker->routines[checker->callees_first[at]]))
            return false;
    for (uint32_t at = 0; at < count; at++)
        if (!add_callees(checker, &checker->routines[checker->callees_first[at]]))
            return false;
    return true;
}
