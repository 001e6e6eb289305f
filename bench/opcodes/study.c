/* Compares collection opcodes with loops that do the same, and prints the tables of
 * docs/opcodes.md. */
#include <inttypes.h>
#include <string.h>

#include "subject.h"

enum { SIDES = 2, SIZES = 3, MOST_ITEMS = 4096, LAPS = 5, LAP_NANOSECONDS = 20 * 1000 * 1000 };

static const char *const sides[SIDES] = {"opcode", "loop"};
static const size_t sizes[SIZES] = {8, 128, MOST_ITEMS};

typedef struct Pair {
    const char *opcode, *file;
    bool on_zeros;     /* timed on zeros, so that it has to look at every item */
    bool keeps_ranges; /* a range gives a range, which no loop can build from the items */
    bool keeps_series;
} Pair;

static const Pair pairs[] = {
    {"Count", "count"},
    {"HasAny", "has-any", .on_zeros = true},
    {"HasAll", "has-all"},
    {"First", "first"},
    {"Last", "last"},
    {"Single", "single"},
    {"TakeFirst", "take-first", .keeps_ranges = true, .keeps_series = true},
    {"DropFirst", "drop-first", .keeps_ranges = true, .keeps_series = true},
    {"Distinct", "distinct"},
    {"SortAscending", "sort", .keeps_ranges = true},
};
enum { PAIRS = sizeof pairs / sizeof *pairs };

/* Every kind that a literal can spell, empty input, absent items, units, and ties to keep in order.
 */
static const char *const probes[] = {
    "nothing",
    "true",
    "7",
    "2.5m",
    "50%",
    "\"\"",
    "\"é\"",
    "\"a1é\"",
    "#tag",
    ":Vector(0, 2, 0)",
    ":Point(1m, 2m, 3m)",
    ":Series(fibonacci)",
    ":Handler(Hit(amount))",
    ":Message(Hit(amount: 1))",
    ":Range(1, 0)",
    ":Range(9, 0, -1)",
    ":Dice[]",
    ":Dice[3]",
    ":Dice[6, 6, 4, 2, 2, 1]",
    "[:]",
    "[a: 1]",
    "[b: 0, a: 2]",
    ":Record(\"Orc\", [hp: 3])",
    "[]",
    "[nothing]",
    "[0]",
    "[5s]",
    "[0, false, 0m]",
    "[nothing, 1, nothing, 1, 2]",
    "[3m, 1m, 3m, 2m, 0.5m, 1m]",
    "[1m, 1s, 1, 1m, 1°]",
    "[1, 100%, true, 0, 1, 0%]",
    "[\"b\", #a, [1], \"a\", [k: 1], [1], 2]",
};

/* Integers from 1 to half the size, in no order, so about half of them are repeats. */
static GesValue new_items(const Pair *pair, size_t size)
{
    static GesValue items[MOST_ITEMS];
    uint32_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        const size_t number = pair->on_zeros ? 0 : (state >> 16) % (size / 2) + 1;
        items[i] = ges_integer((int64_t)number, GES_UNIT_NONE);
    }
    return ges_new_list(NULL, items, size);
}

static void report_difference(GesTool *tool, const char *input, const GesSample samples[SIDES])
{
    const GesValue opcode = ges_new_text_of(NULL, samples[0].result);
    const GesValue loop = ges_new_text_of(NULL, samples[1].result);
    ges_tool_error(tool, tool->subject, "bench.disagreement",
                   "on %s the opcode gives %.80s and the loop %.80s", input,
                   ges_text(&opcode, NULL), ges_text(&loop, NULL));
    ges_release(opcode);
    ges_release(loop);
}

/* Releases `items`. Where the loop cannot follow the opcode, it must give nothing. */
static void compare(GesTool *tool, const Pair *pair, const GesProgram *program, const char *input,
                    GesValue items)
{
    const GesKind kind = ges_kind(items);
    const bool beyond_loop =
        (pair->keeps_ranges && kind == GES_RANGE) || (pair->keeps_series && kind == GES_SERIES);
    GesSample samples[SIDES] = {0};
    if (ges_subject_run(tool, program, sides[0], items, 1, &samples[0]) &&
        ges_subject_run(tool, program, sides[1], items, 1, &samples[1]) &&
        !ges_equal(beyond_loop ? ges_nothing() : samples[0].result, samples[1].result))
        report_difference(tool, input, samples);
    ges_release(samples[0].result);
    ges_release(samples[1].result);
    ges_release(items);
}

static void check(GesTool *tool, const Pair *pair, const GesProgram *program)
{
    for (size_t i = 0; i < sizeof probes / sizeof *probes; i++)
        compare(tool, pair, program, probes[i], ges_new_parsed(NULL, probes[i], strlen(probes[i])));
    for (size_t i = 0; i < SIZES; i++)
        compare(tool, pair, program, "a timed list", new_items(pair, sizes[i]));
}

/* ---- Measuring ---- */

typedef struct Cost {
    double nanoseconds, warm_allocations;
    int64_t first_allocations, instructions;
} Cost;

static GesSample run(GesTool *tool, const GesProgram *program, const char *side, GesValue items,
                     int64_t calls)
{
    GesSample sample;
    ges_subject_run(tool, program, side, items, calls, &sample);
    ges_release(sample.result);
    return sample;
}

static Cost measure(GesTool *tool, const GesProgram *program, const char *side, GesValue items)
{
    const GesSample once = run(tool, program, side, items, 1);
    /* Two calls hold two results at once, so only from the third is the pool warm. */
    const GesSample twice = run(tool, program, side, items, 2);
    int64_t calls = 4;
    GesSample best = run(tool, program, side, items, calls);
    while (best.nanoseconds < LAP_NANOSECONDS && tool->status == GES_EXIT_SUCCESS) {
        calls *= 2;
        best = run(tool, program, side, items, calls);
    }
    for (int lap = 1; lap < LAPS; lap++) {
        const GesSample sample = run(tool, program, side, items, calls);
        if (sample.nanoseconds < best.nanoseconds)
            best = sample;
    }
    return (Cost){best.nanoseconds / (double)calls,
                  (double)(best.allocations - twice.allocations) / (double)(calls - 2),
                  once.allocations, twice.instructions - once.instructions};
}

static void print_costs(GesTool *tool, const Pair *pair, const GesProgram *program)
{
    for (size_t i = 0; i < SIZES; i++) {
        const GesValue items = new_items(pair, sizes[i]);
        const Cost opcode = measure(tool, program, sides[0], items);
        const Cost loop = measure(tool, program, sides[1], items);
        ges_release(items);
        printf("| %s | %zu | %.0f | %.0f | %.1f | %" PRId64 " / %" PRId64
               " | %.0f / %.0f | %" PRId64 " / %" PRId64 " |\n",
               pair->opcode, sizes[i], opcode.nanoseconds, loop.nanoseconds,
               loop.nanoseconds / opcode.nanoseconds, opcode.first_allocations,
               loop.first_allocations, opcode.warm_allocations, loop.warm_allocations,
               opcode.instructions, loop.instructions);
    }
}

static void print_tables(GesTool *tool, GesProgram *const programs[PAIRS])
{
    puts("| Opcode | Items | Opcode, ns | Loop, ns | Loop over opcode | Allocations, first call "
         "| Allocations, warm | Instructions run |\n"
         "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (size_t i = 0; i < PAIRS; i++)
        print_costs(tool, &pairs[i], programs[i]);
    puts("\n| Opcode | Code, bytes | Registers |\n| --- | ---: | ---: |");
    for (size_t i = 0; i < PAIRS; i++) {
        const GesRoutineSize opcode = ges_subject_size(programs[i], sides[0]);
        const GesRoutineSize loop = ges_subject_size(programs[i], sides[1]);
        printf("| %s | %zu / %zu | %" PRIu32 " / %" PRIu32 " |\n", pairs[i].opcode,
               opcode.instructions * sizeof(GesInstruction),
               loop.instructions * sizeof(GesInstruction), opcode.registers, loop.registers);
    }
}

static void study(GesTool *tool, const char *folder, bool only_check)
{
    GesProgram *programs[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        tool->subject = pairs[i].file;
        programs[i] = ges_subject_compile(tool, folder, pairs[i].file);
        if (programs[i])
            check(tool, &pairs[i], programs[i]);
    }
    tool->subject = NULL;
    if (tool->status == GES_EXIT_SUCCESS && only_check)
        printf("%d pairs agree\n", PAIRS);
    else if (tool->status == GES_EXIT_SUCCESS)
        print_tables(tool, programs);
    for (size_t i = 0; i < PAIRS; i++)
        ges_program_release(programs[i]);
}

int main(int argc, char **argv)
{
    bool only_check = false;
    const GesOption options[] = {
        {"check", .flag = &only_check, .help = "check that each pair agrees, and time nothing"},
        {0}};
    const GesUsage usage = {"study", "[OPTION]... FOLDER",
                            "Compare opcodes with loops, from the pairs in FOLDER.", options};
    GesTool tool;
    if (ges_tool_start(&tool, &usage, argc, argv)) {
        if (tool.files.count == 1)
            study(&tool, tool.files.items[0], only_check);
        else
            ges_tool_usage_error(&tool, "name one folder, such as bench/opcodes");
    }
    return ges_tool_finish(&tool);
}
