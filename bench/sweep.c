/* Time for each item of every collection and text operation, at three sizes. A row that grows is
 * quadratic. */
#include <math.h>
#include <stdio.h>

#include "harness.h"

/* Each expression has n scrambled numbers in `xs`, their names in `names`, and the rest below. */
static const char program[] =
    "on Make(n) {\n"
    "  let xs be :List[:select i from 1 to n => (i * 7919) mod n + 1]\n"
    "  let names be xs[:select x => 'n' + x]\n"
    "  emit Run(left: 1 + 200000 div n, n: n, xs: xs, ys: xs[:reverse], names: names, hand: "
    ":Dice(xs),\n"
    "    table: names[:map k by k => 1], line: names[:fold s be '', k => s + k + ' '],\n"
    "    greek: xs[:fold s be '', x => s + 'λ'], spelt: xs[:take first 30000] as :Text)\n"
    "}\n"
    "on Run(left, n, xs, ys, names, hand, table, line, greek, spelt) {\n"
    "  if left > 0 {\n"
    "    emit Result(value: %s)\n"
    "    emit Run(left: left - 1, n: n, xs: xs, ys: ys, names: names, hand: hand, table: table,\n"
    "      line: line, greek: greek, spelt: spelt)\n"
    "  }\n"
    "}\n"
    "on Grow(more, state) { if more > 0 emit Grow(more: more - 1, state: state + more) }\n"
    "function push(_ list, _ item) be list + item\n";

static const char *const expressions[] = {
    "xs[:select x => x + 1]",
    "xs[:filter x where x mod 2 = 0]",
    "xs[:sum]",
    "xs[:max x => x]",
    "xs[:fold a be [], x => a + x]",
    "xs[:fold a be [], x => push(a, x) when x > 1 otherwise a]",
    "xs[:fold a be [], x => a | [x]]",
    "xs[:fold a be [items: []], x => [items: a.items + x]]",
    "xs[:fold a be [items: [], sum: 0], x => [items: a.items + x, sum: a.sum + x]]",
    "xs[:fold a be '', x => a + x]",
    "names[:fold a be [:], k => a | [k]]",
    "names[:fold a be table, k => a - k]",
    "emit Grow(more: n, state: [])",
    "xs[:distinct]",
    "xs[:distinct by x => x div 2]",
    "xs[:group by x => x div 2]",
    "names[:map k by k => 1]",
    "names[:map k by k => 1][:keys]",
    "names[:sum k => table[k]]",
    "table[:entries]",
    "table | table",
    "table & names",
    "table - names",
    "xs[:sort ascending]",
    "names[:sort descending]",
    "xs[:order by x => x / 3 ascending]",
    "xs[:reverse]",
    "xs[:shuffle]",
    "xs[:drop first 1]",
    "xs[:take highest 3]",
    "xs[:drop lowest 3]",
    "xs[:choose 5 at random]",
    "xs[:choose 5 weighted by x => x]",
    "xs | ys",
    "xs & ys",
    "xs - ys",
    "xs zip ys",
    "[:lockstep xs, ys :sum x, y => x + y]",
    "0 in xs",
    "xs[:contains all ys]",
    "xs = xs | []",
    "xs ends with xs",
    "xs[:has pair]",
    "xs[:take straight]",
    "hand - hand",
    ":Dice(xs)",
    "xs as :Text",
    "parse spelt",
    "line[:split on ' ']",
    "line[:split on whitespace]",
    "'n1 n1 ' in line",
    "greek as :List",
    "xs[:count i where greek[i] = 'λ']",
    "greek[:count c where c = 'λ']",
};

static double time_for_each_item(const char *source, int64_t size)
{
    const GesHostOptions options = roomy_options();
    GesHost *host = NULL;
    int64_t result = 0;
    require(!ges_host_new(&options, &host), "no host");
    collect_result(host, "Result(value)", &result);
    start_with(host, source);
    send_one(host, "Make(n)", ges_integer(size, GES_UNIT_NONE));
    /* The data is made outside the timing. */
    while (ges_host_run_frame(host, 16).processed == 0)
        continue;
    const double start = seconds();
    ges_host_run(host);
    const double time = seconds() - start;
    ges_host_release(host);
    const int64_t items = (1 + 200000 / size) * size;
    return time / (double)items * 1e9;
}

int main(void)
{
    puts("| Expression, ns for each item | 10 | 1,000 | 100,000 |\n| --- | ---: | ---: | ---: |");
    for (size_t i = 0; i < sizeof expressions / sizeof *expressions; i++) {
        char source[sizeof program + 256];
        (void)snprintf(source, sizeof source, program, expressions[i]);
        printf("| `");
        for (const char *c = expressions[i]; *c; c++)
            printf(*c == '|' ? "\\%c" : "%c", *c);
        printf("` |");
        for (int64_t size = 10; size <= 100000; size *= 100)
            printf(" %.1f |",
                   fmin(time_for_each_item(source, size), time_for_each_item(source, size)));
        puts("");
    }
    return 0;
}
