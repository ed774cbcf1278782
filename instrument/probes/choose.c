#include "instrument/probes/choose.h"

#include "cfg/counters.h"
#include "ir/estimate.h"
#include "profdata/model/counts.h"

enum { CHOSEN = 0 };

/* Among places that run equally often, the start of a block is best: it needs no new
 * block and never follows a tail call. */
static const double EDGE_SURCHARGE = 1.01, CRITICAL_SURCHARGE = 1.1;
static const double FREE = 1e-30, IMPOSSIBLE = 1e200;

static struct ew_stretch *first_stretch(struct ew_function *function, uint32_t b)
{
    return &function->stretches.at[function->blocks[b].first_stretch];
}

/* Coverage avoids deriving counts by subtraction. The stretches that its mapping counts have probes
 * already, and here each way out of a branch gets one. */
static void choose_for_coverage(struct ew_arena *arena, const struct ew_ir_graph *graph,
                                struct ew_function *function)
{
    const struct ew_cfg *cfg = &function->cfg;
    bool *is_counted = EW_NEW(arena, bool, cfg->edge_count);
    EW_EACH (count, function->mapping.counts)
        if (count->kind == EW_COUNT_EDGE)
            is_counted[count->left] = true;
    first_stretch(function, 0)->probe = CHOSEN;
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        struct ew_edge edge = cfg->edge[e];
        bool decides =
            ew_out_degree(cfg, edge.src) > 1 && !LLVMIsAInvokeInst(graph->terminator[edge.src]);
        if (!(decides || is_counted[e] || function->edges[e].unwinds) ||
            !ew_dfs_reaches(&graph->dfs, edge.src))
            continue;
        if (ew_in_degree(cfg, edge.dst) == 1 || !ew_ir_edge_has_place(graph, e))
            first_stretch(function, edge.dst)->probe = CHOSEN;
        else
            function->edges[e].probe = CHOSEN;
    }
}

/* Training needs only the edges off a spanning tree; here a block is its one stretch. */
static void choose_for_training(struct ew_arena *arena, const struct ew_ir_graph *graph,
                                struct ew_described *described)
{
    struct ew_function *function = &described->function;
    const struct ew_cfg *cfg = &function->cfg;
    struct ew_estimate estimate = ew_ir_estimate(arena, graph);
    struct ew_cfg counter_graph = ew_function_network(arena, function);
    double *cost = EW_NEW(arena, double, counter_graph.edge_count);
    bool *wanted = EW_NEW(arena, bool, counter_graph.edge_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        cost[b] = FREE + estimate.frequency[b];
        wanted[b] = true;
    }
    /* Prefer a probe at the entry, so that a function that never returns still shows as run. */
    if (described->has_exit_points)
        cost[0] = FREE / 2;
    for (uint32_t e = 0, arc = cfg->block_count; e < cfg->edge_count; e++, arc++) {
        wanted[arc] = counter_graph.edge[arc].src != counter_graph.edge[arc].dst;
        double surcharge = ew_ir_edge_is_critical(graph, e) ? CRITICAL_SURCHARGE : EDGE_SURCHARGE;
        cost[arc] = ew_ir_edge_has_place(graph, e)
                        ? surcharge * (FREE + ew_edge_frequency(cfg, estimate, e))
                        : IMPOSSIBLE;
    }
    const bool *counted =
        ew_counters_choose(arena, &counter_graph, cost, wanted, EW_ANY_TREE).counted;
    bool incomplete = false;
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        if (counted[cfg->block_count + e] && ew_ir_edge_has_place(graph, e))
            function->edges[e].probe = CHOSEN;
        else
            incomplete |= counted[cfg->block_count + e];
    }
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (counted[b] || incomplete)
            function->stretches.at[b].probe = CHOSEN;
}

void ew_choose_probes(struct ew_arena *arena, const struct ew_ir_graph *graph,
                      struct ew_described *described)
{
    if (described->function.key.purpose == EW_COVERAGE)
        choose_for_coverage(arena, graph, &described->function);
    else
        choose_for_training(arena, graph, described);
    ew_function_number_probes(&described->function);
}
