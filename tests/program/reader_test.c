/* The reader: framing, limits, retention, bundles, damage and failing allocations. */
#include <stdlib.h>

#include "budget.h"
#include "program/draft.h"
#include "json/program.h"

/* The first section starts after the file's header, and the second after the metadata. */
enum { FIRST = 16, SECOND = FIRST + 12 + 16 };

static GesBuffer full_file(void)
{
    FullDraft full;
    full_draft_start(&full);
    GesProgram *program = sealed(&full.draft.data);
    const GesBuffer bytes = encoded(program);
    ges_program_release(program);
    return bytes;
}

static Verdict read_with(const GesBuffer *file, const GesReadOptions *options)
{
    Verdict verdict;
    const GesReporter reporter = verdict_reporter(&verdict);
    GesProgram *program = NULL;
    /* A block of the exact size lets a sanitizer see any read past the end. */
    void *exact = malloc(file->size);
    assert_non_null(exact);
    memcpy(exact, file->bytes, file->size);
    const GesStatus status = ges_program_read(exact, file->size, options, &reporter, &program);
    free(exact);
    assert_int_equal(status, program ? GES_OK : GES_FAILED);
    assert_int_equal(verdict.reports, program ? 0 : 1);
    ges_program_release(program);
    return verdict;
}

static void put(GesBuffer *file, size_t offset, size_t width, uint32_t number)
{
    for (size_t at = 0; at < width; at++)
        file->bytes[offset + at] = (char)(number >> 8 * at);
}

static size_t section_at(const GesBuffer *file, unsigned type)
{
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    size_t at = FIRST;
    while ((bytes[at] | (unsigned)bytes[at + 1] << 8) != type)
        at += GES_SECTION_HEADER_SIZE + (bytes[at + 8] | (size_t)bytes[at + 9] << 8);
    return at;
}

static void each_damaged_field_has_its_error(void **state)
{
    static const struct {
        uint16_t offset, width;
        uint32_t number;
        GesFormatError error;
        int64_t reported_at;
    } damage[] = {
        {3, 1, 'b', GES_FORMAT_INVALID_MAGIC, 0},
        {4, 2, 2, GES_FORMAT_UNSUPPORTED_FORMAT_VERSION, 4},
        {6, 2, 1, GES_FORMAT_INVALID_HEADER_FLAGS, 6},
        {8, 4, 20, GES_FORMAT_INVALID_HEADER_SIZE, 8},
        {12, 4, 100, GES_FORMAT_FILE_SIZE_MISMATCH, 12},
        {FIRST, 2, 0, GES_FORMAT_INVALID_SECTION_TYPE, FIRST},
        {FIRST, 2, 0xFFFF, GES_FORMAT_INVALID_SECTION_TYPE, FIRST},
        {FIRST, 2, 0x40, GES_FORMAT_UNKNOWN_REQUIRED_SECTION, FIRST},
        {FIRST, 4, 0x8000, GES_FORMAT_MISSING_REQUIRED_SECTION, -1},
        {FIRST + 2, 2, 3, GES_FORMAT_INVALID_SECTION_FLAGS, FIRST + 2},
        {FIRST + 2, 2, 0x21, GES_FORMAT_UNSUPPORTED_COMPRESSION, FIRST + 2},
        {FIRST + 4, 2, 2, GES_FORMAT_UNSUPPORTED_SECTION_VERSION, FIRST + 4},
        {FIRST + 6, 2, 1, GES_FORMAT_INVALID_SECTION_RESERVED, FIRST + 6},
        {FIRST + 8, 4, 9000, GES_FORMAT_TRUNCATED_SECTION_PAYLOAD, FIRST + 8},
        {FIRST + 8, 4, UINT32_MAX, GES_FORMAT_SECTION_TOO_LARGE, FIRST + 8},
        {FIRST + 8, 4, 15, GES_FORMAT_INVALID_PAYLOAD_LENGTH, FIRST + 20},
        {FIRST + 8, 4, 17, GES_FORMAT_INVALID_PAYLOAD_LENGTH, SECOND},
        {FIRST + 12, 2, 99, GES_FORMAT_INVALID_STRING_INDEX, -1},
        {SECOND, 2, GES_SECTION_METADATA, GES_FORMAT_DUPLICATE_SECTION, SECOND},
        {SECOND + 12, 4, 65536, GES_FORMAT_TOO_MANY_ENTRIES, SECOND + 12},
        {SECOND + 12, 4, 65535, GES_FORMAT_INVALID_PAYLOAD_LENGTH, SECOND + 12},
        {SECOND + 20, 3, 0x80A0ED, GES_FORMAT_INVALID_UTF8, SECOND + 20},
    };
    (void)state;
    for (size_t at = 0; at < GES_COUNT_OF(damage); at++) {
        GesBuffer file = full_file();
        put(&file, damage[at].offset, damage[at].width, damage[at].number);
        const Verdict verdict = read_with(&file, NULL);
        assert_int_equal(verdict.error, damage[at].error);
        assert_int_equal(verdict.place.byte_offset, damage[at].reported_at);
        ges_buffer_drop(&file);
    }
}

static void a_cut_section_header_is_refused(void **state)
{
    (void)state;
    GesBuffer file = full_file();
    file.size = SECOND + 11;
    put(&file, 12, 4, SECOND + 11);
    assert_string_equal(read_with(&file, NULL).code, "decode.truncatedSectionHeader");
    ges_buffer_drop(&file);
}

static void exactly_each_limit_is_allowed(void **state)
{
    (void)state;
    GesBuffer file = full_file();
    GesReadOptions options = ges_read_defaults();
    const struct {
        size_t *limit, needed;
        GesFormatError error;
    } limits[] = {{&options.max_file_bytes, file.size, GES_FORMAT_FILE_TOO_LARGE},
                  {&options.max_sections, 10, GES_FORMAT_TOO_MANY_SECTIONS},
                  {&options.max_source_archive_bytes, 32, GES_FORMAT_READER_LIMIT_EXCEEDED},
                  {&options.max_opaque_bytes, 3, GES_FORMAT_READER_LIMIT_EXCEEDED},
                  {&options.max_instructions, 4, GES_FORMAT_READER_LIMIT_EXCEEDED},
                  {&options.max_bindings, 2, GES_FORMAT_READER_LIMIT_EXCEEDED},
                  {&options.max_strings, S_HELPER_TWIN + 1, GES_FORMAT_READER_LIMIT_EXCEEDED},
                  {&options.max_lists, L_PROSE + 1, GES_FORMAT_READER_LIMIT_EXCEEDED}};
    for (size_t at = 0; at < GES_COUNT_OF(limits); at++) {
        *limits[at].limit = limits[at].needed - 1;
        assert_int_equal(read_with(&file, &options).error, limits[at].error);
        *limits[at].limit = limits[at].needed;
        assert_int_equal(read_with(&file, &options).error, 0);
    }
    ges_buffer_drop(&file);
}

static GesProgram *read_keeping(const GesBuffer *file, GesRetention retention)
{
    GesReadOptions options = ges_read_defaults();
    options.retention = retention;
    GesProgram *program = NULL;
    assert_int_equal(ges_program_read(file->bytes, file->size, &options, NULL, &program), GES_OK);
    return program;
}

static void retention_decides_what_is_kept(void **state)
{
    (void)state;
    GesBuffer file = full_file();
    uint8_t hashes[GES_RUNTIME_ONLY + 1][32];
    /* A known section of a later version is as good as unknown. */
    put(&file, section_at(&file, GES_SECTION_BUILD_METADATA) + 4, 2, 2);
    for (unsigned mode = GES_PRESERVE_ALL; mode <= GES_RUNTIME_ONLY; mode++) {
        GesProgram *program = read_keeping(&file, (GesRetention)mode);
        const GesProgramData *data = ges_program_data(program);
        assert_int_equal(data->opaque_section_count, mode == GES_PRESERVE_ALL ? 2 : 0);
        assert_int_equal(data->debug_symbols && data->source_map && data->source_archive,
                         mode != GES_RUNTIME_ONLY);
        assert_null(data->build_metadata);
        GesBuffer again = encoded(program);
        assert_int_equal(again.size == file.size && !memcmp(again.bytes, file.bytes, file.size),
                         mode == GES_PRESERVE_ALL);
        ges_program_hash(program, hashes[mode]);
        assert_memory_equal(hashes[mode], hashes[0], sizeof hashes[0]);
        ges_buffer_drop(&again);
        ges_program_release(program);
    }
    ges_buffer_drop(&file);
}

static void the_hash_follows_the_code(void **state)
{
    (void)state;
    uint8_t hashes[2][32];
    for (unsigned value = 0; value < 2; value++) {
        Draft draft;
        draft_start(&draft, CODE(LOCALS(1), INTEGER(0, value), RETURN));
        GesProgram *program = sealed(&draft.data);
        ges_program_hash(program, hashes[value]);
        ges_program_release(program);
    }
    assert_memory_not_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

static void a_bundle_is_walked_to_its_damage(void **state)
{
    (void)state;
    GesBuffer file = full_file(), bundle = {0};
    for (int copy = 0; copy < 3; copy++)
        ges_buffer_append(&bundle, file.bytes, file.size - (copy == 2));
    assert_int_equal(read_with(&bundle, NULL).error, GES_FORMAT_FILE_SIZE_MISMATCH);

    Verdict verdict;
    const GesReporter reporter = verdict_reporter(&verdict);
    GesProgram *program = NULL;
    size_t offset = 0;
    while (ges_bundle_read(bundle.bytes, bundle.size, &offset, NULL, &reporter, &program) == GES_OK)
        ges_program_release(program);
    assert_int_equal(offset, 2 * file.size);
    assert_int_equal(verdict.error, GES_FORMAT_FILE_SIZE_MISMATCH);
    assert_int_equal(verdict.place.byte_offset, 2 * file.size + 12);
    ges_buffer_drop(&bundle);
    ges_buffer_drop(&file);
}

/* Dumps the program both ways, and checks that its JSON gives back its bytes. */
static void assert_survives_json(const GesProgram *program)
{
    GesBuffer text = {0}, bytes = encoded(program);
    const GesOutput output = ges_buffer_output(&text);
    assert_int_equal(ges_json_write_program(program, &output), GES_OK);
    json_t *document = json_loadb(text.bytes, text.size, JSON_ALLOW_NUL, NULL);
    GesProgram *copy = NULL;
    assert_int_equal(ges_json_read_program(document, NULL, NULL, NULL, &copy), GES_OK);
    GesBuffer again = encoded(copy);
    assert_int_equal(again.size, bytes.size);
    assert_memory_equal(again.bytes, bytes.bytes, bytes.size);
    assert_int_equal(ges_program_dump(program, true, &output), GES_OK);
    ges_program_release(copy);
    json_decref(document);
    ges_buffer_drop(&again);
    ges_buffer_drop(&bytes);
    ges_buffer_drop(&text);
}

static void every_flipped_bit_is_refused_or_kept(void **state)
{
    (void)state;
    GesBuffer file = full_file();
    size_t kept = 0;
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        ((uint8_t *)file.bytes)[bit / 8] ^= (uint8_t)(1U << bit % 8);
        if (read_with(&file, NULL).error == 0) {
            GesProgram *program = read_keeping(&file, GES_PRESERVE_ALL);
            assert_survives_json(program);
            ges_program_release(program);
            kept++;
        }
        ((uint8_t *)file.bytes)[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    assert_in_range(kept, 100, 4 * file.size);
    while (file.size-- > 1)
        assert_int_not_equal(read_with(&file, NULL).error, 0);
    ges_buffer_drop(&file);
}

/* A word that suits its role, or for an unused word something that must not be lost. */
static uint16_t sample_word(GesRole role, const GesOpcodeInfo *info, unsigned flags)
{
    static const uint16_t words[] = {[GES_ROLE_RESULTS] = L_R1_R2,
                                     [GES_ROLE_ARGUMENTS] = L_R0_R1,
                                     [GES_ROLE_SOURCES] = L_R1_R2,
                                     [GES_ROLE_SHAPE] = L_DONE_VALUE,
                                     [GES_ROLE_LABELS] = L_BLANKS,
                                     [GES_ROLE_KEYS] = L_VALUE_TWIN,
                                     [GES_ROLE_TEXT] = S_HELPER_TWIN,
                                     [GES_ROLE_TYPE_NAME] = S_ITEM,
                                     [GES_ROLE_DATA_NAME] = S_RANGE,
                                     [GES_ROLE_ENTRY] = 3,
                                     [GES_ROLE_PATTERN_KIND] = 1,
                                     [GES_ROLE_SERIES_KIND] = 2,
                                     [GES_ROLE_SIGNED] = 0x8000,
                                     [GES_ROLE_UNSIGNED] = 0xFFFF,
                                     [GES_ROLE_FLOAT] = 0};
    const bool reserved =
        (info->traits & GES_TRAIT_STRICT) || (info->flags == GES_FLAGS_NUMERIC && flags);
    return role == GES_ROLE_NONE && !reserved ? 0xFFF9 : words[role];
}

static void every_opcode_and_flag_survives_json(void **state)
{
    (void)state;
    size_t opcodes = 0, forms = 0;
    for (unsigned form = 0; form < 0x10000; form++) {
        GesInstruction instruction = {.opcode = (uint8_t)(form >> 8), .flags = (uint8_t)form};
        const GesOpcodeInfo *info = ges_opcode_info(instruction.opcode);
        if (!info || (instruction.flags & GES_UNIT_MASK) > GES_UNIT_SECOND + 1)
            continue;
        for (unsigned word = 0; word < GES_WORD_COUNT; word++)
            ges_set_word(
                &instruction, word,
                sample_word(ges_operands(&instruction).word[word].role, info, instruction.flags));
        Draft draft;
        draft_start(&draft, CODE(LOCALS(3), RETURN, instruction, LOCALS(0), RETURN));
        draft_bind(&draft, GES_BINDING_RECORD, 0, S_ITEM, L_EMPTY, 3);
        draft_bind(&draft, GES_BINDING_EXTERNAL_TYPE, 0, S_ITEM, L_EMPTY, GES_NO_INDEX);
        draft_bind(&draft, GES_BINDING_EXTENSION_CALL, 0, S_EXTENSION, L_EMPTY, GES_NO_INDEX);
        if (verdict_on(&draft.data).error != 0)
            continue;
        GesProgram *program = sealed(&draft.data);
        assert_survives_json(program);
        ges_program_release(program);
        opcodes += instruction.flags == 0;
        forms++;
    }
    assert_int_equal(opcodes, 207);
    /* Units of 6, predicates of 2, numeric modes of 14, iterator modes of 2, one component
     * output, and the flags of 4 sends. */
    assert_int_equal(forms, 207 + 6 * 3 + 2 + 14 + 2 * 6 + 1 + 4 * 3);
}

static bool discard(void *user, const char *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return true;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    /* Long enough that most of the validator's arrays are allocations of their own. */
    static GesInstruction code[3000] = {LOCALS(2), OP(LIST_BUILDER_CREATE, 1, 0, 0)};
    code[GES_COUNT_OF(code) - 1] = (GesInstruction)RETURN;
    FullDraft full;
    full_draft_start(&full);
    full.draft.data.code = code;
    full.draft.data.code_count = GES_COUNT_OF(code);
    for (size_t failing = 0;; failing++) {
        Budget budget = {failing, 0};
        const GesAllocator allocator = {resize_within, &budget};
        GesProgram *program = NULL;
        size_t size = 0;
        GesStatus status = ges_program_seal(&full.draft.data, &allocator, NULL, &program);
        if (status == GES_OK)
            status = ges_program_write(program, NULL, 0, &size, NULL);
        if (status == GES_OK)
            status = ges_program_dump(program, false, &(GesOutput){discard, NULL});
        ges_program_release(program);
        assert_int_equal(budget.live, 0);
        assert_int_equal(status, budget.allowed > failing ? GES_NO_MEMORY : GES_OK);
        if (status == GES_OK)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_damaged_field_has_its_error),
        cmocka_unit_test(a_cut_section_header_is_refused),
        cmocka_unit_test(exactly_each_limit_is_allowed),
        cmocka_unit_test(retention_decides_what_is_kept),
        cmocka_unit_test(the_hash_follows_the_code),
        cmocka_unit_test(a_bundle_is_walked_to_its_damage),
        cmocka_unit_test(every_flipped_bit_is_refused_or_kept),
        cmocka_unit_test(every_opcode_and_flag_survives_json),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
