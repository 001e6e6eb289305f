/* The portable generator: xoshiro256**, seeded through SplitMix64. */
#include <ges/random.h>
#include <sys/random.h>
#include <time.h>

#include "value/number.h"

#define GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

static uint64_t split_mix(uint64_t state)
{
    uint64_t z = state + GOLDEN_GAMMA;
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

GesRandom ges_random_from_sequence(const double *values, size_t count, int64_t seed)
{
    GesRandom random = {.sequence = values, .sequence_count = count};
    for (uint64_t i = 0; i < 4; i++)
        random.state[i] = split_mix((uint64_t)seed + i * GOLDEN_GAMMA);
    return random;
}

GesRandom ges_random_from_seed(int64_t seed)
{
    return ges_random_from_sequence(NULL, 0, seed);
}

int64_t ges_seed_from_entropy(const void *bytes, size_t size)
{
    uint64_t state = GOLDEN_GAMMA;
    for (size_t i = 0; i < size; i++)
        state = split_mix(state ^ ((const uint8_t *)bytes)[i]);
    return (int64_t)state;
}

int64_t ges_seed_from_system(void)
{
    int64_t seed = 0;
    return getentropy(&seed, sizeof seed) == 0 ? seed : (int64_t)split_mix((uint64_t)time(NULL));
}

static uint64_t rotate_left(uint64_t word, unsigned count)
{
    return word << count | word >> (64 - count);
}

static uint64_t next_word(GesRandom *random)
{
    uint64_t *state = random->state;
    const uint64_t word = rotate_left(state[1] * 5, 7) * 9;
    const uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return word;
}

static double next_in_sequence(GesRandom *random)
{
    random->sequence_count--;
    return *random->sequence++;
}

int64_t ges_random_integer(GesRandom *random, int64_t first, int64_t second)
{
    const int64_t low = first < second ? first : second;
    const int64_t high = first < second ? second : first;
    if (low == high)
        return low;
    if (random->sequence_count) {
        const int64_t given = ges_saturate(next_in_sequence(random));
        return given < low ? low : given > high ? high : given;
    }
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    uint64_t word = next_word(random);
    /* The threshold is below the span, so most words need not wait for its division. */
    while (word < span && word < (0 - span) % span)
        word = next_word(random);
    return (int64_t)((uint64_t)low + (span ? word % span : word));
}

double ges_random_float(GesRandom *random, double first, double second)
{
    if (isunordered(first, second) || first == second)
        return isnan(second) ? second : first;
    const double low = fmin(first, second);
    const double high = fmax(first, second);
    if (random->sequence_count)
        return fmin(fmax(next_in_sequence(random), low), high);
    return low + (high - low) * ((double)(next_word(random) >> 11) * 0x1p-53);
}
