/* Proves that no iterator or builder is read except by an operand that is meant for it.
 *
 * A fact is "this register may hold an internal value of this family". It starts at an instruction
 * that makes one, and flows along every edge until the register is written or released. Facts are
 * followed 64 at a time, as the bits of one word for each instruction. One batch serves almost
 * every program, and memory stays linear in the code for the rest.
 */
#include "program/checker.h"

enum { FAMILY_COUNT = 6, BATCH_BITS = 64 };

/* What the flow needs to know of an instruction, gathered once for all the batches. */
typedef struct Step {
    uint8_t writes; /* the role of word R */
    uint8_t family;
    bool jumps, falls, queued;
} Step;

typedef struct Escapes {
    GesChecker *checker;
    uint32_t frame; /* the largest of any routine */
    Step *steps;
    uint8_t *families;    /* for each register: those that are made in it, as bits */
    uint32_t *first_list; /* for each register: where its part of `lists` starts */
    uint16_t *lists;      /* the lists that name each register in which something is made */
    uint16_t *pending;    /* addresses that have new facts to pass on */
    uint32_t pending_count;

    /* The facts of this batch: by register, below a frame size, by list, and by family. */
    uint64_t *of_register, *below, *of_list, of_family[FAMILY_COUNT];
    uint64_t *facts; /* those that hold when each instruction starts */
} Escapes;

/* The five builders have consecutive numbers. */
static uint8_t family_index(uint8_t kind)
{
    return kind >= GES_TYPE_LIST_BUILDER && kind <= GES_TYPE_ORDER_BUILDER
               ? (uint8_t)(kind - GES_TYPE_LIST_BUILDER + 1)
               : 0;
}

static const char *family_name(const Escapes *escapes, uint64_t facts)
{
    for (unsigned family = 1; family < FAMILY_COUNT; family++)
        if (facts & escapes->of_family[family])
            return ges_type_kind_name(GES_TYPE_LIST_BUILDER + family - 1);
    return ges_type_kind_name(GES_TYPE_ITERATOR);
}

/* Says whether any internal value is made at all. */
static bool gather_steps(Escapes *escapes)
{
    const GesChecker *checker = escapes->checker;
    bool made = false;
    for (uint32_t at = 0; at < checker->data->code_count; at++) {
        const GesInstruction *instruction = &checker->data->code[at];
        const GesOpcodeInfo *info = ges_opcode_info(instruction->opcode);
        if (!checker->states[at].reachable)
            continue;
        const Step step = {ges_operands(instruction).word[GES_WORD_R].role,
                           family_index(info->family), ges_is_jump(instruction),
                           !(info->traits & GES_TRAIT_LEAVES), false};
        escapes->steps[at] = step;
        if (step.writes == GES_ROLE_MADE) {
            escapes->families[instruction->word[GES_WORD_R]] |= (uint8_t)(1U << step.family);
            made = true;
        }
    }
    return made;
}

/* Counts the lists of each register, or with `lists` fills them in from the back. */
static void walk_lists(Escapes *escapes, uint16_t *lists)
{
    const GesChecker *checker = escapes->checker;
    for (uint32_t list = 0; list < checker->data->list_count; list++) {
        const GesIndexList registers = checker->data->lists[list];
        for (uint32_t at = 0; checker->lists[list].frame && at < registers.count; at++) {
            const uint16_t id = registers.items[at];
            if (escapes->families[id] && lists)
                lists[--escapes->first_list[id]] = (uint16_t)list;
            else if (escapes->families[id])
                escapes->first_list[id]++;
        }
    }
}

static bool index_lists(Escapes *escapes)
{
    walk_lists(escapes, NULL);
    for (uint32_t id = 1; id <= escapes->frame; id++)
        escapes->first_list[id] += escapes->first_list[id - 1];
    escapes->lists =
        GES_CHECKER_NEW(escapes->checker, uint16_t, escapes->first_list[escapes->frame]);
    if (escapes->lists)
        walk_lists(escapes, escapes->lists);
    return escapes->lists != NULL;
}

/* Gives bits to the registers from `id` on, and returns the first that did not fit. */
static uint32_t start_batch(Escapes *escapes, uint32_t id)
{
    const GesProgramData *data = escapes->checker->data;
    memset(escapes->of_register, 0, escapes->frame * sizeof(uint64_t));
    memset(escapes->of_list, 0, data->list_count * sizeof(uint64_t));
    memset(escapes->of_family, 0, sizeof escapes->of_family);
    memset(escapes->facts, 0, data->code_count * sizeof(uint64_t));
    for (unsigned bit = 0; id < escapes->frame && bit + FAMILY_COUNT <= BATCH_BITS; id++) {
        for (unsigned family = 0; family < FAMILY_COUNT; family++) {
            if (escapes->families[id] >> family & 1) {
                escapes->of_register[id] |= UINT64_C(1) << bit;
                escapes->of_family[family] |= UINT64_C(1) << bit++;
            }
        }
        for (uint32_t at = escapes->first_list[id]; at < escapes->first_list[id + 1]; at++)
            escapes->of_list[escapes->lists[at]] |= escapes->of_register[id];
    }
    for (uint32_t size = 0; size < escapes->frame; size++)
        escapes->below[size + 1] = escapes->below[size] | escapes->of_register[size];
    return id;
}

/* A register that is not in the frame at `address` has been released. */
static void arrive(Escapes *escapes, uint32_t address, uint64_t facts)
{
    facts &= escapes->below[escapes->checker->states[address].registers];
    if (!(facts & ~escapes->facts[address]))
        return;
    escapes->facts[address] |= facts;
    if (!escapes->steps[address].queued)
        escapes->pending[escapes->pending_count++] = (uint16_t)address;
    escapes->steps[address].queued = true;
}

static void pass_through(Escapes *escapes, uint32_t address)
{
    const GesInstruction *instruction = &escapes->checker->data->code[address];
    const Step step = escapes->steps[address];
    const uint16_t result = instruction->word[GES_WORD_R];
    uint64_t facts = escapes->facts[address];
    if (step.writes == GES_ROLE_RESULTS)
        facts &= ~escapes->of_list[result];
    else if (ges_role_is_written((GesRole)step.writes))
        facts &= ~escapes->of_register[result];
    /* When IteratorCreateOrJump jumps, it has made no iterator. */
    if (step.jumps)
        arrive(escapes, instruction->word[GES_WORD_Y], facts);
    if (step.writes == GES_ROLE_MADE)
        facts |= escapes->of_register[result] & escapes->of_family[step.family];
    if (step.falls)
        arrive(escapes, address + 1, facts);
}

/* One sweep in address order settles straight code. Back edges are then followed from the last to
 * the first, so that facts gather and travel together. */
static void flow(Escapes *escapes)
{
    const uint32_t count = escapes->checker->data->code_count;
    for (uint32_t address = 0; address < count; address++)
        escapes->steps[address].queued = true;
    for (uint32_t address = 0; address < count; address++) {
        escapes->steps[address].queued = false;
        if (escapes->facts[address] || escapes->steps[address].writes == GES_ROLE_MADE)
            pass_through(escapes, address);
    }
    while (escapes->pending_count > 0) {
        const uint32_t address = escapes->pending[--escapes->pending_count];
        escapes->steps[address].queued = false;
        pass_through(escapes, address);
    }
}

static bool check_reads(Escapes *escapes, uint32_t address)
{
    GesChecker *checker = escapes->checker;
    const GesInstruction *instruction = &checker->data->code[address];
    const GesOperands operands = ges_operands(instruction);
    for (unsigned at = GES_WORD_X; at < GES_WORD_COUNT; at++) {
        const GesRole role = (GesRole)operands.word[at].role;
        uint64_t escaping = 0;
        if (ges_role_is_register(role))
            escaping = escapes->of_register[ges_word(instruction, at)];
        else if (ges_role_is_register_list(role))
            escaping = escapes->of_list[ges_word(instruction, at)];
        if (role == GES_ROLE_HELD)
            escaping &= ~escapes->of_family[escapes->steps[address].family];
        else if (role == GES_ROLE_SEQUENCE)
            escaping &= ~escapes->of_family[family_index(GES_TYPE_ITERATOR)];
        escaping &= escapes->facts[address];
        checker->entry = address;
        if (escaping)
            return ges_reject(checker, GES_FORMAT_INVALID_OPERAND,
                              "an internal %s can reach the `%s` of %s",
                              family_name(escapes, escaping), operands.word[at].name,
                              ges_opcode_name(instruction->opcode));
    }
    return true;
}

static bool check_batches(Escapes *escapes)
{
    GesChecker *checker = escapes->checker;
    const GesProgramData *data = checker->data;
    escapes->first_list = GES_CHECKER_NEW(checker, uint32_t, escapes->frame + 1);
    escapes->pending = GES_CHECKER_NEW(checker, uint16_t, data->code_count);
    escapes->of_register = GES_CHECKER_NEW(checker, uint64_t, escapes->frame);
    escapes->below = GES_CHECKER_NEW(checker, uint64_t, escapes->frame + 1);
    escapes->of_list = GES_CHECKER_NEW(checker, uint64_t, data->list_count);
    escapes->facts = GES_CHECKER_NEW(checker, uint64_t, data->code_count);
    if (checker->status != GES_OK || !index_lists(escapes))
        return false;
    for (uint32_t id = 0; id < escapes->frame;) {
        id = start_batch(escapes, id);
        flow(escapes);
        for (uint32_t address = 0; address < data->code_count; address++)
            if (escapes->facts[address] && checker->frames_needed[address] &&
                !check_reads(escapes, address))
                return false;
    }
    return true;
}

bool ges_check_escapes(GesChecker *checker)
{
    Escapes escapes = {.checker = checker};
    for (uint32_t at = 0; at < checker->routine_count; at++)
        if (checker->routines[at].frame > escapes.frame)
            escapes.frame = checker->routines[at].frame;
    escapes.steps = GES_CHECKER_NEW(checker, Step, checker->data->code_count);
    escapes.families = GES_CHECKER_NEW(checker, uint8_t, escapes.frame);
    checker->section = GES_SECTION_CODE;
    return escapes.steps && escapes.families &&
           (!gather_steps(&escapes) || check_batches(&escapes));
}
