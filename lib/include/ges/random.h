/* The portable random generator, for a game that wants the scripts' algorithm for itself.
 * A host has its own, which callbacks reach through their GesCall. */
#ifndef GES_RANDOM_H
#define GES_RANDOM_H

#include <ges/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A stream. The fields are private; a copy of the struct is a saved state. */
typedef struct GesRandom {
    uint64_t state[4];
    const double *sequence;
    size_t sequence_count;
} GesRandom;

GesRandom ges_random_from_seed(int64_t seed);
/* Gives `values`, clamped to each draw's bounds, and then draws from `seed`.
 * The values must outlive the stream. */
GesRandom ges_random_from_sequence(const double *values, size_t count, int64_t seed);
/* The same bytes give the same seed in every implementation. */
int64_t ges_seed_from_entropy(const void *bytes, size_t size);
/* A seed from the operating system. */
int64_t ges_seed_from_system(void);

/* Bounds may come in either order, and equal bounds draw nothing. */
int64_t ges_random_integer(GesRandom *random, int64_t first, int64_t second);
double ges_random_float(GesRandom *random, double first, double second);

#ifdef __cplusplus
}
#endif

#endif
