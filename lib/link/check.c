/* Finds messages that nobody receives, handlers that nothing triggers, and near misses.
 *
 * One mistake gives one warning: a near miss is reported at the send and not again at the
 * handler, and a handler that only a reported one could trigger is left alone.
 */
#include <stdlib.h>

#include "link/link.h"
#include "link/reach.h"
#include "link/signature.h"
#include "support/memory.h"

/* Looking for near signatures stops after this many, which keeps a huge bundle linear. */
enum { MAX_COMPARISONS = 2000000 };

typedef enum Problem { NONE, UNRECEIVED, WRONG_TAGS, UNSENT, NEVER_TAGGED, UNREACHABLE } Problem;

typedef struct Finding {
    Problem problem;
    const GesEnd *end, *near;
    GesLocation place;
} Finding;

/* What the ends of one node add up to. */
typedef struct Summary {
    bool takes_untagged, searched;
    const GesEnd *sender, *near_receiver;
    bool sent_by_name; /* of a bare name: some signature of that name is sent */
} Summary;

typedef struct Checker {
    const GesGraph *graph;
    GesReach reach;
    Summary *summaries; /* by node */
    Finding *findings;  /* by the order of their ends */
    size_t comparisons;
} Checker;

static Summary *summary_of(const Checker *checker, const GesNode *node)
{
    return &checker->summaries[node - checker->graph->nodes];
}

static void summarize(Checker *checker)
{
    const GesGraph *graph = checker->graph;
    for (const GesEnd *end = graph->ends + graph->dynamic_count;
         end < graph->ends + graph->end_count; end++) {
        Summary *summary = summary_of(checker, end->node);
        if (end->kind == GES_END_RECEIVE)
            summary->takes_untagged |= !end->tagged;
        else if (!summary->sender)
            summary->sender = end;
        if (end->kind != GES_END_RECEIVE && end->node->by_name)
            summary_of(checker, end->node->by_name)->sent_by_name = true;
    }
}

static bool is_received(const GesNode *node)
{
    return node->receiver_count > 0 || (node->by_name && node->by_name->receiver_count > 0);
}

static bool is_sent(const Checker *checker, const GesNode *node)
{
    if (node->by_name == node)
        return summary_of(checker, node)->sent_by_name;
    return summary_of(checker, node)->sender ||
           (node->by_name && summary_of(checker, node->by_name)->sender);
}

/* The receiver, or else the sender, that was most likely meant. */
static const GesEnd *nearest(Checker *checker, const GesNode *node, bool receiver)
{
    const GesGraph *graph = checker->graph;
    const GesEnd *found = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < graph->node_count && checker->comparisons < MAX_COMPARISONS; i++) {
        const GesNode *other = &graph->nodes[i];
        const GesEnd *end = receiver ? (other->receiver_count > 0 ? other->ends : NULL)
                                     : checker->summaries[i].sender;
        size_t distance =
            end ? ges_signature_distance(node->signature, other->signature) : SIZE_MAX;
        checker->comparisons++;
        if (distance < least) {
            least = distance;
            found = end;
        }
    }
    return found;
}

static const GesEnd *near_receiver(Checker *checker, const GesNode *node)
{
    Summary *summary = summary_of(checker, node);
    if (!summary->searched)
        summary->near_receiver = nearest(checker, node, true);
    summary->searched = true;
    return summary->near_receiver;
}

static bool takes_untagged(const Checker *checker, const GesNode *node)
{
    return summary_of(checker, node)->takes_untagged ||
           (node->by_name && summary_of(checker, node->by_name)->takes_untagged);
}

/* A fallback handler, or the sink of a host that is not described, may well be the intended
 * receiver. Then only a handler that nothing else is sent to makes a send suspect. */
static void check_send(Checker *checker, const GesEnd *send, bool has_fallback)
{
    const GesNode *node = send->node;
    bool excusable =
        has_fallback || (send->kind == GES_END_PUBLISH && !checker->graph->bundle->manifest);
    Finding finding = {NONE, .end = send};
    if (!is_received(node)) {
        finding.near = near_receiver(checker, node);
        if (!excusable ||
            (finding.near && !finding.near->in_host && !is_sent(checker, finding.near->node)))
            finding.problem = UNRECEIVED;
    } else if (!send->tagged && !takes_untagged(checker, node) && !excusable) {
        finding = (Finding){WRONG_TAGS, send,
                            .near = (node->receiver_count > 0 ? node : node->by_name)->ends};
    }
    checker->findings[send->order] = finding;
    if (finding.problem != NONE && finding.near)
        ges_reach_assume(&checker->reach, finding.near->actor);
}

static Problem problem_of(const Checker *checker, const GesEnd *handler)
{
    if (!is_sent(checker, handler->node))
        return UNSENT;
    return checker->reach.reached[handler->node - checker->graph->nodes] != GES_ARRIVAL_NONE
               ? NEVER_TAGGED
               : UNREACHABLE;
}

static void check_handlers(Checker *checker, Problem problem)
{
    const GesGraph *graph = checker->graph;
    for (const GesEnd *end = graph->ends; end < graph->ends + graph->end_count; end++) {
        if (end->kind != GES_END_RECEIVE || !end->actor ||
            ges_reach_is_live(&checker->reach, end->actor) || problem_of(checker, end) != problem)
            continue;
        checker->findings[end->order] = (Finding){
            problem, end, .near = problem == UNSENT ? nearest(checker, end->node, false) : NULL};
        ges_reach_assume(&checker->reach, end->actor);
    }
}

static void append_near(GesBuffer *text, const GesGraph *graph, const Finding *finding)
{
    const GesEnd *near = finding->near;
    GesLocation place = ges_end_location(graph, near);
    bool receives = near->kind == GES_END_RECEIVE;
    if (near->in_host)
        ges_buffer_printf(text, "; the host %s %s", receives ? "handles" : "sends",
                          near->signature);
    else
        ges_buffer_printf(text, "; %s is %s", near->signature, receives ? "handled" : "sent");
    if (place.source_name && place.line)
        ges_buffer_printf(text, " at %s:%u", place.source_name, place.line);
    ges_buffer_printf(text, ", but %s",
                      finding->problem == WRONG_TAGS
                          ? "only with tags"
                          : ges_signature_difference(finding->end->signature, near->signature));
}

static void describe(GesBuffer *text, const GesGraph *graph, const Finding *finding)
{
    static const char *const reasons[] = {[UNSENT] = "",
                                          [NEVER_TAGGED] = ": it is never sent with tags",
                                          [UNREACHABLE] =
                                              ": only handlers that cannot run send it"};
    const GesEnd *end = finding->end;
    if (end->kind == GES_END_RECEIVE)
        ges_buffer_printf(text, "nothing can trigger the handler %s%s", end->signature,
                          reasons[finding->problem]);
    else
        ges_buffer_printf(text, "nobody receives %s", end->signature);
    if (finding->near)
        append_near(text, graph, finding);
    else if (finding->problem == UNSENT || finding->problem == UNRECEIVED)
        ges_buffer_printf(text, "; if the game %s it, list it in %s",
                          finding->problem == UNSENT ? "sends" : "handles",
                          graph->bundle->manifest ? "the manifest" : "a manifest for --host");
}

static bool report(const GesGraph *graph, const Finding *finding, const GesLinkReporter *reporter)
{
    const GesEnd *end = finding->end;
    const char *code =
        end->kind == GES_END_RECEIVE ? "link.untriggeredHandler" : "link.unreceivedMessage";
    GesBuffer text = {0};
    describe(&text, graph, finding);
    GesDiagnostic diagnostic = {.phase = GES_PHASE_LINK,
                                .code = finding->near ? "link.nearMiss" : code,
                                .message = text.bytes,
                                .symbol = end->signature,
                                .symbol_kind = GES_SYMBOL_MESSAGE,
                                .program_name =
                                    ges_program_name(graph->bundle->programs[end->program]),
                                .location = finding->place};
    bool described = !text.failed;
    if (described)
        reporter->report(reporter->user, end->program, &diagnostic);
    ges_buffer_drop(&text);
    return described;
}

static void find_problems(Checker *checker)
{
    const GesGraph *graph = checker->graph;
    bool has_fallback = ges_graph_find(graph, GES_FALLBACK) != NULL;
    summarize(checker);
    for (const GesEnd *end = graph->ends + graph->dynamic_count;
         end < graph->ends + graph->end_count; end++)
        if (!end->in_host && (end->kind == GES_END_EMIT || end->kind == GES_END_PUBLISH))
            check_send(checker, end, has_fallback);
    for (Problem problem = UNSENT; problem <= UNREACHABLE; problem++)
        check_handlers(checker, problem);
}

static int by_place(const void *first, const void *second)
{
    const Finding *left = first, *right = second;
    const size_t keys[][2] = {{left->end->program, right->end->program},
                              {left->place.source_id, right->place.source_id},
                              {left->place.line, right->place.line},
                              {left->place.column, right->place.column},
                              {left->end->order, right->end->order}};
    for (size_t i = 0; i < GES_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool report_in_order(Checker *checker, const GesLinkReporter *reporter)
{
    const GesGraph *graph = checker->graph;
    Finding *findings = checker->findings;
    size_t count = 0;
    for (size_t i = 0; i < graph->end_count; i++) {
        if (findings[i].problem != NONE) {
            findings[i].place = ges_end_location(graph, findings[i].end);
            findings[count++] = findings[i];
        }
    }
    qsort(findings, count, sizeof *findings, by_place);
    for (size_t i = 0; i < count; i++)
        if (!report(graph, &findings[i], reporter))
            return false;
    return true;
}

GesStatus ges_link_check_messages(const GesGraph *graph, const GesLinkReporter *reporter)
{
    GesArena arena = ges_arena(NULL);
    Checker checker = {.graph = graph,
                       .summaries = GES_ARENA_NEW(&arena, Summary, graph->node_count + 1),
                       .findings = GES_ARENA_NEW(&arena, Finding, graph->end_count + 1)};
    bool done = ges_reach_find(&checker.reach, graph, &arena);
    if (done) {
        find_problems(&checker);
        done = report_in_order(&checker, reporter);
    }
    ges_arena_drop(&arena);
    return done ? GES_OK : GES_NO_MEMORY;
}
