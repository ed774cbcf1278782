#include "cfg/fit.h"

#include "base/bytes.h"
#include "cfg/frequency.h"
#include "cfg/infer.h"
#include "cfg/spanning.h"

#include <math.h>

/* What a branch's static probabilities are worth. From comparing sampled profiles with counted
 * ones: more makes too much code hot, and less makes branches too certain. */
static const double PRIOR_EVENTS = 0.05;

/* The search starts with at least this share of each block's flow following the static guess. */
static const double LEAST_GUESSED_SHARE = 1e-4;

/* It ends when no move adds this much to the log-likelihood. */
static const double LEAST_GAIN = 0.002;

/* It also ends after MOST_SWEEPS, or in a large graph after sweeping MOST_SWEPT_ARCS. */
enum { MOST_SWEEPS = 40, MOST_SWEPT_ARCS = 400000 };

/* An arc that nothing is known of still cannot move by many times its flow. */
static const double LEAST_CURVATURE = 0.01;

/* No move takes more than this share of an arc's flow. */
static const double MOST_TAKEN = 0.75;

/* An arc with less flow is left alone, since its square could underflow. */
static const double LEAST_FLOW = 1e-60;

/* A sweep may follow this many arcs for each that the graph has, and SPARE_STEPS more. */
enum { STEPS_FOR_AN_ARC = 16, SPARE_STEPS = 200000 };

/* The range of prices in inference. */
enum { LOWEST_PRICE = 4, HIGHEST_PRICE = 1 << 16 };

/* A block's price is what one run too many adds to the negative log-likelihood. Events are sparse,
 * so a count is more often too low than too high, and lowering it costs more. */
static struct ew_graph_counts infer(struct ew_arena *arena, const struct ew_fit *fit)
{
    struct ew_evidence evidence = ew_no_evidence(arena, fit->cfg);
    double *price = EW_NEW(arena, double, fit->cfg->block_count), lowest = INFINITY;
    for (uint32_t b = 0; b < fit->cfg->block_count; b++) {
        struct ew_observation seen = fit->seen[b];
        if (seen.exposure > 0) {
            price[b] = seen.exposure * seen.shape / (seen.shape + seen.events);
            lowest = EW_MIN(lowest, price[b]);
        }
    }
    for (uint32_t b = 0; b < fit->cfg->block_count; b++) {
        uint32_t more = (uint32_t)EW_MIN(LOWEST_PRICE * price[b] / lowest, HIGHEST_PRICE);
        if (more > 0)
            evidence.block[b] = (struct ew_flow_target){
                ew_round_count(fit->seen[b].events / fit->seen[b].exposure), more, 2 * more};
    }
    return ew_infer_counts(arena, fit->cfg, fit->cycles, fit->probability, evidence);
}

/* Gives each edge a share of what was inferred and of the static guess, so that all have flow. */
static void start(struct ew_arena *arena, struct ew_fit *fit)
{
    const struct ew_cfg *cfg = fit->cfg;
    struct ew_graph_counts inferred = infer(arena, fit);
    double events = 0, exposure = 0, observed = 0, expected = 0;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        events += fit->seen[b].events;
        exposure += fit->seen[b].exposure;
        observed += fit->seen[b].exposure > 0;
    }
    double *share = EW_NEW(arena, double, cfg->edge_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        double runs = (double)inferred.block[cfg->edge[e].src];
        double prior = exposure > 0 ? PRIOR_EVENTS * observed / exposure : 1;
        prior = EW_MAX(prior, LEAST_GUESSED_SHARE * runs);
        share[e] = ((double)inferred.edge[e] + prior * fit->probability[e]) / (runs + prior);
    }
    double *count = EW_NEW(arena, double, (size_t)cfg->block_count + cfg->edge_count);
    const double *frequency = ew_frequency_find(arena, cfg, fit->cycles, share);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        expected += frequency[b] * fit->seen[b].exposure;
    for (uint32_t b = 0; expected > LEAST_FLOW && b < cfg->block_count; b++)
        count[b] = frequency[b] * events / expected;
    fit->counts = (struct ew_fitted_counts){count, count + cfg->block_count};
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        fit->counts.edge[e] = count[cfg->edge[e].src] * share[e];
}

/* The arcs are the blocks, and then the edges. Node 0 is both the entry and the end of each exit.
 */
static struct ew_cfg build_network(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    ew_edges arcs = {0};
    for (uint32_t b = 0; b < cfg->block_count; b++)
        ew_edges_add(arena, &arcs, 2 * b, ew_out_degree(cfg, b) > 0 ? 2 * b + 1 : 0);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        ew_edges_add(arena, &arcs, 2 * cfg->edge[e].src + 1, 2 * cfg->edge[e].dst);
    return ew_cfg_build(arena, 2 * cfg->block_count, arcs.at, arcs.count);
}

/* The first two derivatives of the negative log-likelihood, by the flow of one arc. */
struct cost {
    double slope, curvature;
};

static double prior_events(const struct ew_fit *fit, uint32_t b)
{
    if (ew_out_degree(fit->cfg, b) != 2)
        return ew_out_degree(fit->cfg, b) > 2 ? PRIOR_EVENTS : 0;
    bool may_exit = false;
    EW_EACH_OUT (e, fit->cfg, b)
        may_exit |= ew_leaves_cycle(fit->cycles, fit->cfg->edge[e]);
    return PRIOR_EVENTS * (1 + (may_exit && ew_is_header(fit->cycles, b) ? fit->loop_trust : 0));
}

static struct cost cost_of(const struct ew_fit *fit, uint32_t arc)
{
    const struct ew_cfg *cfg = fit->cfg;
    double flow = EW_MAX(fit->counts.block[arc], LEAST_FLOW);
    if (arc >= cfg->block_count) {
        uint32_t e = arc - cfg->block_count;
        double prior = prior_events(fit, cfg->edge[e].src) * fit->probability[e];
        return (struct cost){-prior / flow, prior / (flow * flow)};
    }
    struct cost cost = {prior_events(fit, arc) / flow, 0};
    struct ew_observation seen = fit->seen[arc];
    if (seen.exposure > 0) {
        double due = seen.exposure * flow, trust = seen.shape / (flow * (seen.shape + due));
        cost.slope += trust * (due - seen.events);
        cost.curvature = trust * EW_MAX(due, seen.events) / flow;
    }
    return cost;
}

/* A spanning forest of the network, by node. */
struct forest {
    uint32_t *arc, *parent, *depth;
};

static struct forest root_forest(struct ew_arena *arena, const struct ew_cfg *network,
                                 const bool *in_tree)
{
    uint32_t nodes = network->block_count;
    struct forest forest = {ew_new_ids(arena, nodes), ew_new_ids(arena, nodes),
                            ew_new_ids(arena, nodes)};
    ew_ids stack = {0};
    for (uint32_t root = 0; root < nodes; root++) {
        if (forest.depth[root] != EW_NONE)
            continue;
        forest.depth[root] = 0;
        EW_PUSH(arena, stack, root);
        while (stack.count > 0) {
            uint32_t node = stack.at[--stack.count], outs = ew_out_degree(network, node);
            for (uint32_t i = 0; i < outs + ew_in_degree(network, node); i++) {
                uint32_t arc =
                    i < outs ? ew_out_edge(network, node, i) : ew_in_edge(network, node, i - outs);
                uint32_t child = i < outs ? network->edge[arc].dst : network->edge[arc].src;
                if (!in_tree[arc] || forest.depth[child] != EW_NONE)
                    continue;
                forest.arc[child] = arc;
                forest.parent[child] = node;
                forest.depth[child] = forest.depth[node] + 1;
                EW_PUSH(arena, stack, child);
            }
        }
    }
    return forest;
}

struct step {
    uint32_t arc;
    int direction; /* 1 along the arc, -1 against it */
};
typedef EW_VECTOR(struct step) steps;

/* The cycle that `arc` closes. False if it has more than `longest` steps. */
static bool find_cycle(struct ew_arena *arena, const struct ew_cfg *network,
                       const struct forest *forest, uint32_t arc, size_t longest, steps *cycle)
{
    cycle->count = 0;
    EW_PUSH(arena, *cycle, (struct step){arc, 1});
    uint32_t from = network->edge[arc].dst, to = network->edge[arc].src;
    while (from != to && cycle->count < longest) {
        bool leaves = forest->depth[from] >= forest->depth[to];
        uint32_t *node = leaves ? &from : &to, up = forest->arc[*node];
        EW_PUSH(arena, *cycle,
                (struct step){up, (network->edge[up].src == *node) == leaves ? 1 : -1});
        *node = forest->parent[*node];
    }
    return from == to;
}

/* Returns about twice the gain in log-likelihood. */
static double move_flow(const struct ew_fit *fit, steps cycle)
{
    double *flow = fit->counts.block, most = INFINITY, least = -INFINITY;
    struct cost total = {0};
    EW_EACH (step, cycle) {
        if (flow[step->arc] < LEAST_FLOW)
            return 0;
        struct cost cost = cost_of(fit, step->arc);
        total.slope += step->direction * cost.slope;
        total.curvature += cost.curvature;
        if (step->direction < 0)
            most = EW_MIN(most, MOST_TAKEN * flow[step->arc]);
        else
            least = EW_MAX(least, -MOST_TAKEN * flow[step->arc]);
    }
    double amount = total.curvature > 0 ? -total.slope / total.curvature : 0;
    amount = EW_MAX(least, EW_MIN(most, amount));
    EW_EACH (step, cycle)
        flow[step->arc] += step->direction * amount;
    return -amount * total.slope;
}

/* Moves flow around each cycle once. Returns the largest gain. */
static double sweep(struct ew_arena *arena, const struct ew_fit *fit, const struct ew_cfg *network)
{
    double *freedom = EW_NEW(arena, double, network->edge_count);
    for (uint32_t arc = 0; arc < network->edge_count; arc++) {
        double flow = EW_MAX(fit->counts.block[arc], LEAST_FLOW);
        freedom[arc] = 1 / (cost_of(fit, arc).curvature + LEAST_CURVATURE / (flow * flow));
    }
    const bool *in_tree = ew_spanning_tree(arena, network, freedom);
    struct forest forest = root_forest(arena, network, in_tree);
    size_t cycles = 1;
    for (uint32_t arc = 0; arc < network->edge_count; arc++)
        cycles += !in_tree[arc];
    size_t longest = ((size_t)STEPS_FOR_AN_ARC * network->edge_count + SPARE_STEPS) / cycles;
    steps cycle = {0};
    double gain = 0;
    for (uint32_t arc = 0; arc < network->edge_count; arc++) {
        if (in_tree[arc] || !find_cycle(arena, network, &forest, arc, longest, &cycle))
            continue;
        double its = move_flow(fit, cycle);
        gain = EW_MAX(gain, its);
    }
    return gain;
}

void ew_fit_counts(struct ew_arena *arena, struct ew_fit *fit)
{
    if (!fit->counts.block)
        start(arena, fit);
    struct ew_cfg network = build_network(arena, fit->cfg);
    struct ew_arena scratch = {0};
    uint32_t sweeps = EW_MIN(MOST_SWEEPS, 1 + MOST_SWEPT_ARCS / network.edge_count);
    while (sweeps-- > 0 && sweep(&scratch, fit, &network) > LEAST_GAIN)
        ew_arena_clear(&scratch);
    ew_arena_free(&scratch);
}
