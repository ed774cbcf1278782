#include "cfg/probability.h"

/* Weights relative to an ordinary edge. Ball and Larus measured loop branches
 * taken 88% of the time, and their comparison heuristics right 60% to 84%. */
static const double EXIT_WEIGHT = 12.0 / 88;
static const double UNLIKELY_WEIGHT = 30.0 / 70;
static const double RARE_WEIGHT = 1e-4;

/* A block is doomed if it is cold or all of its successors are doomed. */
static bool *find_doomed(struct ew_arena *arena, const struct ew_cfg *cfg,
                         const struct ew_cycles *cycles, const bool *cold)
{
    bool *doomed = EW_NEW(arena, bool, cfg->block_count);
    for (uint32_t i = cold ? cycles->reached : 0; i-- > 0;) {
        uint32_t b = cycles->order[i];
        bool all = ew_out_degree(cfg, b) > 0;
        EW_EACH_OUT (e, cfg, b)
            all &= doomed[cfg->edge[e].dst];
        doomed[b] = all || cold[b];
    }
    return doomed;
}

static double static_weight(const struct ew_cycles *cycles, struct ew_edge edge,
                            enum ew_edge_hint hint, const bool *doomed, bool block_exits)
{
    if (hint == EW_RARE || doomed[edge.dst])
        return RARE_WEIGHT;
    if (block_exits)
        return ew_leaves_cycle(cycles, edge) ? EXIT_WEIGHT : 1;
    return hint == EW_UNLIKELY ? UNLIKELY_WEIGHT : 1;
}

double *ew_probability_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                            const struct ew_cycles *cycles, struct ew_branch_facts facts)
{
    double *probability = EW_NEW(arena, double, cfg->edge_count);
    const bool *doomed = find_doomed(arena, cfg, cycles, facts.cold);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        bool measured = false, exits = false;
        EW_EACH_OUT (e, cfg, b) {
            measured |= facts.count && facts.count[e] > 0;
            exits |= ew_leaves_cycle(cycles, cfg->edge[e]);
        }
        double total = 0;
        EW_EACH_OUT (e, cfg, b) {
            enum ew_edge_hint hint = facts.hint ? facts.hint[e] : EW_NO_HINT;
            probability[e] = measured ? (double)facts.count[e]
                                      : static_weight(cycles, cfg->edge[e], hint, doomed, exits);
            total += probability[e];
        }
        EW_EACH_OUT (e, cfg, b)
            probability[e] /= total;
    }
    return probability;
}
