/* Draws the message graph for Graphviz: boxes for routines, and ellipses for messages. */
#include "link/link.h"
#include "link/signature.h"

/* Graphviz reads backslash escapes and character entities even inside quotes. */
static void append_label(GesBuffer *dot, const char *lead, const char *text)
{
    ges_buffer_printf(dot, "label=\"%s", lead);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            ges_buffer_printf(dot, "\\%c", *text);
        else if (*text == '&' || (unsigned char)*text < ' ')
            ges_buffer_printf(dot, "&#%d;", *text);
        else
            ges_buffer_append(dot, text, 1);
    }
    ges_buffer_append_text(dot, "\"");
}

static void draw_program(GesBuffer *dot, const GesGraph *graph, size_t program, size_t *actor)
{
    ges_buffer_printf(dot, "  subgraph cluster_%zu {\n    ", program);
    append_label(dot, "", ges_program_name(graph->bundle->programs[program]));
    ges_buffer_append_text(dot, ";\n");
    for (; *actor < graph->actor_count && graph->actors[*actor].program == program; ++*actor) {
        const GesActor *drawn = &graph->actors[*actor];
        bool handler = ges_is_handler(drawn->binding);
        if (!handler && !drawn->sends)
            continue;
        ges_buffer_printf(dot, "    routine%zu [shape=box, ", *actor);
        append_label(dot, handler ? "on " : "", drawn->signature);
        ges_buffer_append_text(dot, "];\n");
    }
    ges_buffer_append_text(dot, "  }\n");
}

static void append_end(GesBuffer *dot, const GesGraph *graph, const GesEnd *end)
{
    if (end->actor)
        ges_buffer_printf(dot, "routine%td", end->actor - graph->actors);
    else
        ges_buffer_append_text(dot, end->in_host ? "host" : "\"unnamed routine\"");
}

static void draw_edge(GesBuffer *dot, const GesGraph *graph, const GesEnd *end)
{
    static const char *const styles[] = {[GES_END_RECEIVE] = "",
                                         [GES_END_EMIT] = "",
                                         [GES_END_PUBLISH] = " [style=bold]",
                                         [GES_END_VALUE] = " [style=dotted]"};
    ges_buffer_append_text(dot, "  ");
    if (end->kind == GES_END_RECEIVE)
        ges_buffer_printf(dot, "message%td -> ", end->node - graph->nodes);
    append_end(dot, graph, end);
    if (!end->node)
        ges_buffer_append_text(dot, " -> \"any message\"");
    else if (end->kind != GES_END_RECEIVE)
        ges_buffer_printf(dot, " -> message%td", end->node - graph->nodes);
    ges_buffer_printf(dot, "%s;\n", styles[end->kind]);
}

/* What only the host mentions is left out. */
static bool concerns_scripts(const GesGraph *graph, const GesNode *node)
{
    bool named = node->by_name == node && node + 1 < graph->nodes + graph->node_count &&
                 node[1].by_name == node;
    for (size_t i = 0; i < node->end_count && !named; i++)
        named = !node->ends[i].in_host;
    return named || (node->by_name && node->by_name != node);
}

static void draw_message(GesBuffer *dot, const GesGraph *graph, const GesNode *node)
{
    ges_buffer_printf(dot, "  message%td [", node - graph->nodes);
    append_label(dot, "", node->signature);
    ges_buffer_append_text(dot, "];\n");
    if (node->by_name && node->by_name != node)
        ges_buffer_printf(dot, "  message%td -> message%td [style=dashed];\n", node - graph->nodes,
                          node->by_name - graph->nodes);
    for (size_t i = 0; i < node->end_count; i++)
        draw_edge(dot, graph, &node->ends[i]);
}

GesStatus ges_link_write_dot(const GesGraph *graph, const GesOutput *output)
{
    GesBuffer dot = {0};
    /* A strict graph draws one edge for a routine that sends a message from several places. */
    ges_buffer_append_text(&dot,
                           "strict digraph messages {\n  rankdir=LR;\n  host [shape=house];\n");
    size_t actor = 0;
    for (size_t program = 0; program < graph->bundle->count; program++)
        draw_program(&dot, graph, program, &actor);
    for (size_t i = 0; i < graph->node_count; i++)
        if (concerns_scripts(graph, &graph->nodes[i]))
            draw_message(&dot, graph, &graph->nodes[i]);
    for (size_t i = 0; i < graph->dynamic_count; i++)
        draw_edge(&dot, graph, &graph->ends[i]);
    ges_buffer_append_text(&dot, "}\n");
    GesStatus status = dot.failed                                         ? GES_NO_MEMORY
                       : output->write(output->user, dot.bytes, dot.size) ? GES_OK
                                                                          : GES_FAILED;
    ges_buffer_drop(&dot);
    return status;
}
