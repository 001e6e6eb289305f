/* The measurement provider of this implementation: elapsed time from the monotonic clock, and
 * cumulative allocation counted at the allocator. ges-conform(1) lists its metrics and scopes. */
#ifndef GES_CONFORM_MEASURE_H
#define GES_CONFORM_MEASURE_H

#include "conform/runner.h"

/* It takes its allocator and limits from `environment`, which must outlive it. */
GesProvider ges_measuring_provider(GesEnvironment *environment);

/* Nanoseconds since some fixed moment. */
int64_t ges_monotonic_nanoseconds(void);

#endif
