/* Finds the source mapping of each instruction, and the debug symbol of each register operand.
 *
 * Ranges may overlap freely. They are laid down best first, and each skips what is already
 * claimed, so the work is near linear however many of them there are.
 */
#include "program/gesa.h"
#include "program/sort.h"

/* Places that are still to be claimed, as a forest in which each points at or towards the next. */
static uint32_t *new_vacancies(GesArena *arena, size_t count)
{
    uint32_t *next = GES_ARENA_NEW(arena, uint32_t, count + 1);
    for (uint32_t at = 0; next && at <= count; at++)
        next[at] = at;
    return next;
}

/* Claims the first vacant place from `*place` up to `end`, and moves `*place` there. */
static bool claim_next(uint32_t *next, uint32_t *place, size_t end)
{
    while (next[*place] != *place) {
        next[*place] = next[next[*place]];
        *place = next[*place];
    }
    if (*place >= end)
        return false;
    next[*place] = *place + 1;
    return true;
}

static bool find_mappings(const GesProgramData *data, GesArena *arena, uint32_t *mapping_of)
{
    const GesSourceMap *map = data->source_map;
    uint32_t *vacancies = new_vacancies(arena, data->code_count);
    for (uint32_t at = 0; vacancies && at < map->mapping_count; at++) {
        const GesMapping *mapping = &map->mappings[at];
        uint32_t address = mapping->code_start;
        while (claim_next(vacancies, &address, mapping->code_start + mapping->code_length))
            mapping_of[address] = at;
    }
    return vacancies != NULL;
}

GesOperands ges_shown_operands(const GesInstruction *instruction)
{
    return instruction->opcode == GES_OP_SPLIT_TEXT ? ges_opcode_info(instruction->opcode)->operands
                                                    : ges_operands(instruction);
}

/* Orders the uses of registers by register, then by their place in `symbol_of`. */
static uint64_t use_key(uint16_t register_id, uint32_t address, unsigned word)
{
    return (uint64_t)register_id << 32 | (address * GES_WORD_COUNT + word);
}

/* Only counts them if `uses` is NULL. */
static size_t gather_uses(const GesProgramData *data, uint64_t *uses)
{
    size_t count = 0;
    for (uint32_t address = 0; address < data->code_count; address++) {
        const GesOperands operands = ges_shown_operands(&data->code[address]);
        for (unsigned word = 0; word < GES_WORD_COUNT; word++) {
            if (!ges_role_is_register((GesRole)operands.word[word].role))
                continue;
            if (uses)
                uses[count] = use_key(ges_word(&data->code[address], word), address, word);
            count++;
        }
    }
    return count;
}

/* Of the symbols that cover a use, the one with the shortest range wins. */
static bool find_symbols(const GesProgramData *data, GesArena *arena, uint32_t *symbol_of)
{
    const GesDebugSymbols *debug = data->debug_symbols;
    const size_t use_count = gather_uses(data, NULL);
    uint64_t *uses = GES_ARENA_NEW(arena, uint64_t, 2 * use_count);
    uint64_t *by_length = GES_ARENA_NEW(arena, uint64_t, 2 * (size_t)debug->symbol_count);
    uint32_t *vacancies = new_vacancies(arena, use_count);
    if (!uses || !by_length || !vacancies)
        return false;
    ges_sort_keys(uses, gather_uses(data, uses), NULL, NULL);
    for (uint32_t at = 0; at < debug->symbol_count; at++)
        by_length[at] = (uint64_t)debug->symbols[at].code_length << 32 | at;
    ges_sort_keys(by_length, debug->symbol_count, NULL, NULL);

    for (uint32_t at = 0; at < debug->symbol_count; at++) {
        const GesDebugSymbol *symbol = &debug->symbols[(uint32_t)by_length[at]];
        const uint64_t first = use_key(symbol->register_id, symbol->code_start, 0);
        const uint64_t after =
            use_key(symbol->register_id, symbol->code_start + symbol->code_length, 0);
        const size_t end = ges_search_keys(uses, use_count, after);
        uint32_t use = (uint32_t)ges_search_keys(uses, use_count, first);
        while (claim_next(vacancies, &use, end))
            symbol_of[(uint32_t)uses[use]] = (uint32_t)by_length[at];
    }
    return true;
}

bool ges_find_annotations(const GesProgramData *data, GesArena *arena, GesLabels *labels)
{
    const size_t word_count = (size_t)data->code_count * GES_WORD_COUNT;
    labels->mapping_of = GES_ARENA_NEW(arena, uint32_t, data->code_count);
    labels->symbol_of = GES_ARENA_NEW(arena, uint32_t, word_count);
    if (!labels->mapping_of || !labels->symbol_of)
        return false;
    memset(labels->mapping_of, 0xFF, data->code_count * sizeof(uint32_t));
    memset(labels->symbol_of, 0xFF, word_count * sizeof(uint32_t));
    return (!data->source_map || find_mappings(data, arena, labels->mapping_of)) &&
           (!data->debug_symbols || find_symbols(data, arena, labels->symbol_of));
}
