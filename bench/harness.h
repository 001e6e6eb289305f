/* What the benchmarks in C share: a clock, and a started host for some source. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <ges/ges.h>

enum { LAPS = 5 };

double seconds(void);
/* Prints the message and exits unless `holds`. */
void require(bool holds, const char *message);

/* Limits that are on, and too large for any benchmark to reach. */
GesHostOptions roomy_options(void);
/* Compiles and loads `source`, and starts the host. */
void start_with(GesHost *host, const char *source);
/* Keeps the first argument of each Result message in `*result`, as an integer. */
void collect_result(GesHost *host, const char *message, int64_t *result);
void send_one(GesHost *host, const char *signature, GesValue argument);

#endif
