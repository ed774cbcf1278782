#include "opt/transform/scan_weights.h"

#include <math.h>

/* By edge: the share of trips that take it and are not skipped. */
static double *find_flow_left(const struct ew_ir_graph *graph, const struct ew_scan *scan,
                              uint32_t header)
{
    const struct ew_cfg *cfg = &graph->cfg;
    const double *frequency = scan->estimate.frequency;
    double *flow = EW_NEW(scan->trip.arena, double, cfg->edge_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        flow[e] = scan->estimate.probability[e] * frequency[cfg->edge[e].src] / frequency[header];
    const ew_routes skipped[] = {scan->idle, scan->exits};
    for (size_t i = 0; i < EW_LENGTH(skipped); i++)
        EW_EACH (route, skipped[i])
            EW_EACH (e, route->edges)
                flow[*e] -= EW_NEARLY_ALWAYS * route->probability;
    return flow;
}

/* Cases that share a target share its flow. */
static void weigh_block(struct ew_job *job, const struct ew_ir_graph *graph, uint32_t b,
                        const double *flow, uint32_t *cases)
{
    const uint32_t *edge = graph->successor_edge + graph->successor_start[b];
    uint32_t count = graph->successor_start[b + 1] - graph->successor_start[b];
    if (ew_out_degree(&graph->cfg, b) < 2 || cases[edge[0]] > 0)
        return;
    double *shares = EW_NEW(&job->arena, double, count);
    for (uint32_t i = 0; i < count; i++)
        cases[edge[i]]++;
    for (uint32_t i = 0; i < count; i++)
        shares[i] = flow[edge[i]] / cases[edge[i]];
    ew_set_probabilities(job, graph->terminator[b], shares);
}

struct ew_scan_odds ew_scan_reweigh(struct ew_job *job, const struct ew_ir_graph *graph,
                                    const struct ew_scan *scan)
{
    const double *flow =
        find_flow_left(graph, scan, ew_ir_block_id(graph, scan->trip.blocks.at[0]));
    uint32_t *cases = EW_NEW(scan->trip.arena, uint32_t, graph->cfg.edge_count);
    EW_EACH (route, scan->idle)
        EW_EACH (e, route->edges)
            weigh_block(job, graph, graph->cfg.edge[*e].src, flow, cases);
    double idle = ew_routes_probability(scan->idle), exits = ew_routes_probability(scan->exits);
    return (struct ew_scan_odds){
        .all_pass = EW_MIN(pow(idle, scan->lanes / fabs((double)scan->stride)), EW_NEARLY_ALWAYS),
        .exits_directly = exits > 0 ? EW_MIN(exits / (1 - idle), EW_NEARLY_ALWAYS) : 0};
}
