/* Builds programs from tables, so that tests can make what no compiler would. */
#include "program/draft.h"

#include <sha2.h>
#include <stdio.h>

#define STRING(text)           \
    {                          \
        text, sizeof(text) - 1 \
    }
#define LIST(...)                                                                        \
    {                                                                                    \
        (const uint16_t[]){__VA_ARGS__}, GES_COUNT_OF(((const uint16_t[]){__VA_ARGS__})) \
    }

static const GesString strings[] = {STRING("test"),      STRING("Main"),   STRING("Done"),
                                    STRING("value"),     STRING("helper"), STRING("Item"),
                                    STRING("_"),         STRING("range"),  STRING("not a name"),
                                    STRING("game.roll"), STRING("helper")};

static const GesIndexList lists[] = {{NULL, 0},
                                     LIST(0),
                                     LIST(1),
                                     LIST(0, 1),
                                     LIST(1, 2),
                                     LIST(1, 1),
                                     LIST(S_VALUE),
                                     LIST(S_VALUE),
                                     LIST(S_BLANK, S_BLANK),
                                     LIST(S_DONE, S_VALUE),
                                     LIST(S_PROSE)};

GesBinding *draft_bind(Draft *draft, uint8_t kind, uint16_t id, uint16_t name, uint16_t labels,
                       uint16_t entry)
{
    assert_true(draft->data.binding_count < GES_COUNT_OF(draft->bindings));
    GesBinding *binding = &draft->bindings[draft->data.binding_count++];
    *binding = (GesBinding){kind, id, name, labels, L_EMPTY, GES_NO_INDEX, entry, 0, 0};
    return binding;
}

void draft_start(Draft *draft, const GesInstruction *code, size_t count)
{
    assert_true(count <= GES_COUNT_OF(draft->code));
    *draft = (Draft){.data = {.module_name = S_TEST,
                              .register_count = 32,
                              .call_depth = 4,
                              .strings = strings,
                              .string_count = GES_COUNT_OF(strings),
                              .lists = lists,
                              .list_count = GES_COUNT_OF(lists),
                              .bindings = draft->bindings,
                              .code = draft->code,
                              .code_count = (uint32_t)count}};
    memcpy(draft->code, code, count * sizeof *code);
    GesBinding *handler = draft_bind(draft, GES_BINDING_MESSAGE_HANDLER, 0, S_MAIN, L_EMPTY, 0);
    handler->register_count = draft->data.register_count;
    handler->call_depth = draft->data.call_depth;
    draft_bind(draft, GES_BINDING_OUTBOUND_MESSAGE, 0, S_DONE, L_VALUE, GES_NO_INDEX);
}

void full_draft_start(FullDraft *full)
{
    const GesString name = STRING("a.ges"), text = STRING("\xC3\xA9 = 7\r\nend");
    *full = (FullDraft){.symbol = {GES_DEBUG_LOCAL, 0, 0, 0, 4},
                        .symbols = {&strings[S_VALUE], &full->symbol, 1, 1},
                        .line_starts = {0, 8},
                        .mapped = {name, text.size, {0}, full->line_starts, 2},
                        .mapping = {1, 1, 0, 5, 1},
                        .map = {&full->mapped, &full->mapping, 1, 1},
                        .archived = {{0, name, text}, {0, name, text}},
                        .archive = {full->archived, 1},
                        .build = {STRING("tests"), STRING("1")},
                        .payload = {1, 2, 3},
                        .opaque = {0x8123, 0, 9, full->payload, sizeof full->payload}};
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)text.bytes, text.size);
    SHA256Final(full->mapped.sha256, &context);

    draft_start(&full->draft, CODE(LOCALS(1), INTEGER(0, 7), DONE(L_R0), RETURN));
    GesProgramData *data = &full->draft.data;
    data->debug_symbols = &full->symbols;
    data->source_map = &full->map;
    data->source_archive = &full->archive;
    data->build_metadata = &full->build;
    data->opaque_sections = &full->opaque;
    data->opaque_section_count = 1;
}

static void record(void *user, const GesDiagnostic *diagnostic)
{
    Verdict *verdict = user;
    verdict->reports++;
    verdict->error = diagnostic->format_error;
    verdict->place = diagnostic->format_place;
    (void)snprintf(verdict->code, sizeof verdict->code, "%s", diagnostic->code);
}

GesReporter verdict_reporter(Verdict *verdict)
{
    *verdict = (Verdict){0};
    return (GesReporter){record, verdict};
}

Verdict verdict_on(const GesProgramData *data)
{
    Verdict verdict;
    const GesReporter reporter = verdict_reporter(&verdict);
    GesProgram *program = NULL;
    const GesStatus status = ges_program_seal(data, NULL, &reporter, &program);
    assert_int_equal(status, program ? GES_OK : GES_FAILED);
    assert_int_equal(verdict.reports, program ? 0 : 1);
    ges_program_release(program);
    return verdict;
}

GesProgram *sealed(const GesProgramData *data)
{
    GesProgram *program = NULL;
    assert_int_equal(ges_program_seal(data, NULL, NULL, &program), GES_OK);
    return program;
}

GesBuffer encoded(const GesProgram *program)
{
    GesBuffer bytes = {0};
    assert_int_equal(ges_program_append(program, &bytes), GES_OK);
    return bytes;
}
