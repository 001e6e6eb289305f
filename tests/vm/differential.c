/* Runs generated programs in different ways, which no game may be able to tell apart.
 *
 *   differential frames  FIRST COUNT           optimized or not, and at each frame budget
 *   differential folding FIRST COUNT           with literals, and with run-time values
 *   differential emit    FIRST COUNT           writes the programs as C
 *   differential native  FIRST COUNT LIBRARY   that C, compiled, against the interpreter
 *   differential source  FIRST COUNT           writes the programs
 *
 * FIRST is the first seed. A comparison ends by listing what the programs covered.
 */
#include <dlfcn.h>
#include <ges/random.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emit/emit.h"
#include "support/memory.h"
#include "vm/generator.h"
#include "vm/rig.h"

typedef struct Survey {
    const GesNative *native;
    int64_t seed, compared, opcodes;
    bool ran[UINT8_MAX + 1];
    bool reached[GES_LIMIT_COUNT];
} Survey;

static void report(void *user, const GesDiagnostic *diagnostic)
{
    (void)fprintf(stderr, "seed %" PRId64 ":%u:%u: %s\n", *(const int64_t *)user,
                  diagnostic->location.line, diagnostic->location.column, diagnostic->message);
}

static GesProgram *compile(int64_t seed, bool opaque)
{
    GesBuffer source = {0};
    generate_program(seed, opaque, &source);
    GesProgram *program = NULL;
    rig_compile(source.bytes, source.size, NULL, &(GesReporter){report, &seed}, &program);
    ges_buffer_drop(&source);
    return program;
}

/* Sets about half of the specified limits so low that a small program meets them. */
static void tighten(int64_t seed, int64_t limits[GES_LIMIT_COUNT])
{
    static const struct {
        GesLimit limit;
        int64_t least, most;
    } choices[] = {
        {GES_MAX_EXECUTION_STEPS, 20, 400}, {GES_MAX_LOOP_ITERATIONS, 1, 40},
        {GES_MAX_RANDOM_SCOPE_DEPTH, 0, 1}, {GES_MAX_RANGE_ITEMS, 1, 5},
        {GES_MAX_DICE_COUNT, 1, 4},         {GES_MAX_GENERATED_COLLECTION_ITEMS, 1, 6},
        {GES_MAX_DICE_SIDES, 2, 10},        {GES_MAX_QUEUED_MESSAGES_PER_RUN, 1, 3},
    };
    GesRandom random = ges_random_from_seed(~seed);
    for (size_t i = 0; i < GES_COUNT_OF(choices); i++)
        if (ges_random_integer(&random, 0, 2) == 0)
            limits[choices[i].limit] =
                ges_random_integer(&random, choices[i].least, choices[i].most);
}

static void count_in(Survey *survey, const Transcript *transcript)
{
    survey->compared++;
    survey->opcodes += transcript->opcodes;
    for (size_t opcode = 0; opcode <= UINT8_MAX; opcode++)
        survey->ran[opcode] |= transcript->ran[opcode];
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        survey->reached[limit] |= strstr(transcript->events.bytes, ges_limit_name(limit)) != NULL;
}

/* An instrumented host runs the portable program as it stands, so it is the oracle. */
static bool agrees_at_budget(const GesProgram *program, Conditions conditions,
                             const Transcript *whole)
{
    Transcript plain = {0};
    Transcript quick = {0};
    rig_run(program, &conditions, &quick);
    conditions.instrumented = true;
    rig_run(program, &conditions, &plain);
    const bool agree = quick.cut || (rig_agree("frames", &plain.frames, &quick.frames) &&
                                     rig_agree("events", &whole->events, &quick.events) &&
                                     whole->opcodes == quick.opcodes);
    if (!agree)
        (void)fprintf(stderr, "  at budget %" PRId64 ": %" PRId64 " opcodes, and %" PRId64 "\n",
                      conditions.budget, whole->opcodes, quick.opcodes);
    rig_drop(&plain);
    rig_drop(&quick);
    return agree;
}

static bool compare_frames(Survey *survey, const GesProgram *program)
{
    static const int64_t budgets[] = {INT64_MAX, 1000, 7, 1};
    int64_t limits[GES_LIMIT_COUNT];
    rig_limits(limits);
    bool agree = true;
    for (int round = 0; round < 2 && agree; round++) {
        Conditions conditions = {.limits = limits,
                                 .budget = INT64_MAX,
                                 .instrumented = true,
                                 .watches_emits = survey->seed % 3 == 0,
                                 .native = survey->native};
        Transcript whole = {0};
        rig_run(program, &conditions, &whole);
        if (!whole.cut)
            count_in(survey, &whole);
        conditions.instrumented = false;
        for (size_t i = 0; i < GES_COUNT_OF(budgets) && agree && !whole.cut; i++) {
            conditions.budget = budgets[i];
            agree = agrees_at_budget(program, conditions, &whole);
        }
        rig_drop(&whole);
        tighten(survey->seed, limits);
    }
    return agree;
}

static bool ran_out_of_registers(const Transcript *transcript)
{
    return strstr(transcript->events.bytes, "runtime.registerOverflow");
}

/* The two programs differ in their instructions, registers and columns, so none is compared. */
static bool compare_folding(Survey *survey, const GesProgram *folded)
{
    int64_t limits[GES_LIMIT_COUNT];
    rig_limits(limits);
    limits[GES_MAX_EXECUTION_STEPS] = 0;
    GesProgram *opaque = compile(survey->seed, true);
    if (!opaque)
        return false;
    Transcript expected = {0};
    Transcript actual = {0};
    rig_run(opaque, &(Conditions){.limits = limits, .budget = INT64_MAX, .instrumented = true},
            &expected);
    rig_run(folded, &(Conditions){.limits = limits, .budget = INT64_MAX}, &actual);
    const bool cut = expected.cut || actual.cut || ran_out_of_registers(&expected) ||
                     ran_out_of_registers(&actual);
    if (!cut)
        count_in(survey, &expected);
    const bool agree = cut || rig_agree("events", &expected.events, &actual.events);
    rig_drop(&expected);
    rig_drop(&actual);
    ges_program_release(opaque);
    return agree;
}

static void print_survey(const Survey *survey)
{
    printf("compared %" PRId64 " runs of %" PRId64 " opcodes\nlimits:", survey->compared,
           survey->opcodes);
    for (GesLimit limit = 0; limit < GES_LIMIT_COUNT; limit++)
        if (survey->reached[limit])
            printf(" %s", ges_limit_name(limit));
    printf("\nnever ran:");
    for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++)
        if (ges_opcode_name((uint8_t)opcode) && !survey->ran[opcode])
            printf(" %s", ges_opcode_name((uint8_t)opcode));
    printf("\n");
}

static bool compare(Survey *survey, int64_t count, bool (*agrees)(Survey *, const GesProgram *))
{
    enum { MOST_FAILURES = 10 };
    int failures = 0;
    for (; count > 0 && failures < MOST_FAILURES; count--, survey->seed++) {
        GesProgram *program = compile(survey->seed, false);
        if (!program || !agrees(survey, program)) {
            (void)fprintf(stderr, "seed %" PRId64 " failed\n", survey->seed);
            failures++;
        }
        ges_program_release(program);
    }
    print_survey(survey);
    return failures == 0;
}

static bool print(void *user, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, user) == size;
}

static bool emit(int64_t first, size_t count)
{
    GesProgram **programs = calloc(count, sizeof(GesProgram *));
    bool done = programs != NULL;
    for (size_t i = 0; i < count && done; i++)
        done = (programs[i] = compile(first + (int64_t)i, false)) != NULL;
    done = done &&
           !ges_emit_c((const GesProgram *const *)programs, count, &(GesOutput){print, stdout});
    for (size_t i = 0; programs && i < count; i++)
        ges_program_release(programs[i]);
    free((void *)programs);
    return done;
}

static bool print_sources(int64_t first, int64_t count)
{
    GesBuffer source = {0};
    for (int64_t i = 0; i < count; i++)
        generate_program(first + i, false, &source);
    const bool done = print(stdout, source.bytes, source.size);
    ges_buffer_drop(&source);
    return done;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 3 ? argv[1] : "";
    Survey survey = {.seed = argc > 3 ? strtoll(argv[2], NULL, 10) : 0};
    const int64_t count = argc > 3 ? strtoll(argv[3], NULL, 10) : 0;
    if (strcmp(mode, "frames") == 0)
        return !compare(&survey, count, compare_frames);
    if (strcmp(mode, "folding") == 0)
        return !compare(&survey, count, compare_folding);
    if (strcmp(mode, "emit") == 0)
        return !emit(survey.seed, (size_t)count);
    if (strcmp(mode, "source") == 0)
        return !print_sources(survey.seed, count);
    if (strcmp(mode, "native") != 0 || argc != 5) {
        (void)fputs("usage: differential frames|folding|emit|native|source FIRST COUNT [LIBRARY]\n",
                    stderr);
        return 2;
    }
    void *library = dlopen(argv[4], RTLD_NOW);
    survey.native = library ? dlsym(library, "ges_native") : NULL;
    if (!survey.native)
        (void)fprintf(stderr, "%s\n", dlerror());
    return !survey.native || !compare(&survey, count, compare_frames);
}
