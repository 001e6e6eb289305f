/* The remainder that avoids fmod() is the one that fmod() gives. */
#include <ges/random.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "value/number.h"

static void assert_agrees(double number, double divisor)
{
    const double expected = fmod(number, divisor);
    const double actual = ges_remainder_of(number, divisor);
    if (isnan(expected) ? !isnan(actual) : actual != expected)
        fail_msg("%a rem %a is %a, not %a", number, divisor, expected, actual);
}

/* A quotient rounds up where the number is just short of a multiple. */
static void beside_multiples_of_every_size(void **state)
{
    (void)state;
    GesRandom random = ges_random_from_seed(1);
    for (int round = 0; round < 100000; round++) {
        const double divisor = (double)ges_random_integer(&random, 1, INT64_C(1) << round % 55);
        const double multiple =
            divisor * (double)ges_random_integer(&random, 0, INT64_C(1) << round % 53);
        assert_agrees(multiple, divisor);
        assert_agrees(nextafter(multiple, 0), divisor);
        assert_agrees(-nextafter(multiple, INFINITY), divisor);
        assert_agrees(multiple / 7, divisor);
    }
}

static void at_the_edges(void **state)
{
    static const double edges[] = {0, 0.1, 1, -1, 2.5, 360, 0x1p52, 0x1p63, 1e300, INFINITY, NAN};
    const size_t count = sizeof edges / sizeof *edges;
    (void)state;
    for (size_t i = 0; i < count * count; i++) {
        assert_agrees(edges[i / count], edges[i % count]);
        assert_agrees(-edges[i / count], edges[i % count]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(beside_multiples_of_every_size),
                                       cmocka_unit_test(at_the_edges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
