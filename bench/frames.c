/* What it costs to drive a script in frames: frames WORKLOAD.ges SIZE [WORKLOAD.ges SIZE]... */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { FRAME = 1000 };

static double time_run(const char *source, const char *size, int64_t budget, int64_t *result)
{
    const GesHostOptions options = roomy_options();
    GesHost *host = NULL;
    require(!ges_host_new(&options, &host), "no host");
    collect_result(host, "ConsoleOut", result);
    start_with(host, source);
    const GesValue text = ges_new_text(NULL, size, strlen(size));
    const GesValue arguments = ges_new_list(NULL, &text, 1);
    send_one(host, "Main(args)", arguments);
    const double start = seconds();
    while (ges_host_run_frame(host, budget).state == GES_RUN_PAUSED)
        continue;
    const double time = seconds() - start;
    ges_release(arguments);
    ges_release(text);
    ges_host_release(host);
    return time;
}

int main(int argc, char **argv)
{
    double worst = 0;
    double logarithms = 0;
    int workloads = 0;
    for (int i = 1; i + 1 < argc; i += 2, workloads++) {
        FILE *file = fopen(argv[i], "r");
        char *source = NULL;
        size_t size = 0;
        require(file && getdelim(&source, &size, '\0', file) > 0 && !fclose(file), argv[i]);
        double whole = INFINITY;
        double framed = INFINITY;
        int64_t results[2] = {0, 1};
        for (int lap = 0; lap < LAPS; lap++) {
            whole = fmin(whole, time_run(source, argv[i + 1], INT64_MAX, &results[0]));
            framed = fmin(framed, time_run(source, argv[i + 1], FRAME, &results[1]));
        }
        require(results[0] == results[1], "frames changed the result");
        worst = fmax(worst, framed / whole);
        logarithms += log(framed / whole);
        free(source);
    }
    require(workloads > 0, "name a workload and its size");
    printf("Frames of %d opcodes take %.2fx the time of one run (worst %.2fx).\n", FRAME,
           exp(logarithms / workloads), worst);
    return 0;
}
