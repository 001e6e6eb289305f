/* The random stream gives the specification's known answers, so a seed means the same anywhere. */
#include <ges/random.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "support/memory.h"

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* A draw over all 64 bits is the generator's own output, counted from the least integer. */
static uint64_t next_output(GesRandom *random)
{
    return (uint64_t)ges_random_integer(random, INT64_MIN, INT64_MAX) - (uint64_t)INT64_MIN;
}

static void each_seed_gives_its_outputs(void **state)
{
    static const struct {
        int64_t seed;
        uint64_t outputs[8];
    } streams[] = {
        {0,
         {0x99EC5F36CB75F2B4, 0xBF6E1F784956452A, 0x1A5F849D4933E6E0, 0x6AA594F1262D2D2C,
          0xBBA5AD4A1F842E59, 0xFFEF8375D9EBCACA, 0x6C160DEED2F54C98, 0x8920AD648FC30A3F}},
        {1,
         {0xB3F2AF6D0FC710C5, 0x853B559647364CEA, 0x92F89756082A4514, 0x642E1C7BC266A3A7,
          0xB27A48E29A233673, 0x24C123126FFDA722, 0x123004EF8DF510E6, 0x61954DCC47B1E89D}},
        {-1,
         {0x8F5520D52A7EAD08, 0xC476A018CAA1802D, 0x81DE31C0D260469E, 0xBF658D7E065F3C2F,
          0x913593FDA1BCA32A, 0xBB535E93941BA525, 0x5ECDA415C3C6DFDE, 0xC487398FC9DE9AE2}},
        {INT64_MIN,
         {0xD01BFA9B44A998C3, 0x797C6B72FF690D62, 0x4576AF98398380B1, 0xE5CE401830AAA16C,
          0xA5EECCC1D5D5EE1A, 0xCD43606B62171D67, 0x4205C135C5E32535, 0x6D11E27BBF34F857}},
        {INT64_MAX,
         {0x0E1C2B4B82E8C0C5, 0x19167A27A6E0D81B, 0x7B5F1A55D35896BD, 0x0D19F02BF9005C90,
          0x0EEE111B5F85ACA0, 0xBB969C534267CF4F, 0xBAEC81932902A56E, 0x134E81D9C55B497C}}};
    (void)state;
    for (size_t i = 0; i < GES_COUNT_OF(streams); i++) {
        GesRandom random = ges_random_from_seed(streams[i].seed);
        for (size_t k = 0; k < GES_COUNT_OF(streams[i].outputs); k++)
            assert_int_equal(next_output(&random), streams[i].outputs[k]);
    }
}

static void integers_take_bounds_in_either_order_and_equal_ones_draw_nothing(void **state)
{
    static const int64_t draws[] = {16, -95, -9, -45, -76, 43, -62, -21};
    (void)state;
    GesRandom random = ges_random_from_seed(0);
    for (size_t i = 0; i < GES_COUNT_OF(draws); i++) {
        const int64_t bound = i % 2 ? 100 : -100;
        assert_int_equal(ges_random_integer(&random, 7, 7), 7);
        assert_int_equal(ges_random_integer(&random, bound, -bound), draws[i]);
    }
}

static void floats_are_exact_to_the_bit(void **state)
{
    static const uint64_t draws[] = {0x3FE33D8BE6D96EBE, 0x3FE7EDC3EF092AC8, 0x3FBA5F849D4933E0,
                                     0x3FDAA9653C498B4A, 0x3FE774B5A943F085};
    (void)state;
    GesRandom random = ges_random_from_seed(0);
    assert_true(isnan(ges_random_float(&random, NAN, 1)));
    assert_int_equal(bits_of(ges_random_float(&random, -0.0, 0.0)), bits_of(-0.0));
    for (size_t i = 0; i < GES_COUNT_OF(draws); i++)
        assert_int_equal(bits_of(ges_random_float(&random, 0, 1)), draws[i]);
    /* Rounding can reach the upper bound. */
    random = ges_random_from_seed(0);
    assert_int_equal(bits_of(ges_random_float(&random, 1, 1.0000000000000002)), 0x3FF0000000000001);
}

static void entropy_gives_its_seed(void **state)
{
    (void)state;
    uint8_t ones[16];
    memset(ones, 0xFF, sizeof ones);
    assert_int_equal(ges_seed_from_entropy("", 1), 0x6E789E6AA1B965F4);
    assert_int_equal(ges_seed_from_entropy("\1\2\3\4\5\6\7\10", 8), 0x1173D7AFB02D3CEC);
    assert_int_equal(ges_seed_from_entropy("GameEventScript", 15), 0x22BBD271B02CF303);
    assert_int_equal(ges_seed_from_entropy(ones, sizeof ones), 0xF2AAB36F77725D29);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_seed_gives_its_outputs),
        cmocka_unit_test(integers_take_bounds_in_either_order_and_equal_ones_draw_nothing),
        cmocka_unit_test(floats_are_exact_to_the_bit),
        cmocka_unit_test(entropy_gives_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
