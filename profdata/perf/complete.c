#include "profdata/perf/complete.h"

#include "cfg/fit.h"
#include "cfg/probability.h"

/* A count of one period is about what one sample gives a block. The estimates are already
 * consistent where no probe was lost, so they get more trust than samples do. */
static const double EVENTS_FOR_A_PERIOD = 2, SHAPE = 30;

/* Unrolling loses the probes in front of a loop. Its body then says more about how often it was
 * entered than the guess for the branch that leads to it. */
static const double LOOP_TRUST = 9;

/* Smaller counts come from static probabilities alone. */
static const double LEAST_PERIODS = 0.05;

/* A function's source graph, with its static probabilities. */
struct source {
    struct ew_function function;
    struct ew_cycles cycles;
    const double *probability;
    double exposure;
};

static uint32_t probe_of_block(const struct ew_function *function, uint32_t b)
{
    return function->stretches.at[function->blocks[b].first_stretch].probe;
}

/* A test that has lost its probe is dead in this copy, or was merged into the test before it, as b
 * in `a && b`. It is guessed to run little more than it must: the optimizer may find that `a` alone
 * decides, and an even guess for that would end a loop after two trips. */
static const double *avoid_lost_tests(struct ew_arena *arena, const struct source *source,
                                      const uint64_t *copies)
{
    static const double LOST_TEST_WEIGHT = 0.05;
    const struct ew_function *function = &source->function;
    const struct ew_cfg *cfg = &function->cfg;
    double *probability = EW_NEW(arena, double, cfg->edge_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        double total = 0;
        EW_EACH_OUT (e, cfg, b) {
            uint32_t dst = cfg->edge[e].dst;
            bool is_lost = copies[probe_of_block(function, dst)] == 0 &&
                           ew_in_degree(cfg, dst) == 1 && ew_out_degree(cfg, dst) > 1;
            total += probability[e] = source->probability[e] * (is_lost ? LOST_TEST_WEIGHT : 1);
        }
        EW_EACH_OUT (e, cfg, b)
            probability[e] /= total;
    }
    return probability;
}

static void complete_counts(struct ew_arena *arena, const struct source *source,
                            const uint64_t *copies, uint64_t *counts)
{
    const struct ew_function *function = &source->function;
    const struct ew_cfg *cfg = &function->cfg;
    struct ew_fit fit = {.cfg = cfg,
                         .cycles = &source->cycles,
                         .loop_trust = LOOP_TRUST,
                         .probability = avoid_lost_tests(arena, source, copies),
                         .seen = EW_NEW(arena, struct ew_observation, cfg->block_count)};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint32_t probe = probe_of_block(function, b);
        /* Loop rotation drops the sample probe of a loop's first test. */
        bool is_rotated = ew_is_header(&source->cycles, b) && ew_out_degree(cfg, b) > 1;
        if (copies[probe] > 0 && !is_rotated)
            fit.seen[b] = (struct ew_observation){(double)counts[probe] * source->exposure,
                                                  source->exposure, SHAPE};
    }
    ew_fit_counts(arena, &fit);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        counts[probe_of_block(function, b)] = ew_round_count(fit.counts.block[b]) + 1;
    for (uint32_t edge = 0; edge < cfg->edge_count; edge++)
        counts[function->edges[edge].probe] = ew_round_count(fit.counts.edge[edge]) + 1;
}

static uint64_t largest_of(const uint64_t *counts, uint32_t count)
{
    uint64_t largest = 0;
    for (uint32_t i = 0; i < count; i++)
        largest = EW_MAX(largest, counts[i]);
    return largest;
}

static uint64_t *count_copies(struct ew_arena *arena, const struct ew_map *map,
                              const uint64_t *counts, uint32_t count)
{
    uint64_t *copies = EW_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = (uint32_t)(ew_map_get(map, ew_key_of(&counts[i])) + 1);
    return copies;
}

/* A function returns in one block, the exit that ran most. The others abort or throw. */
static const double *guess_probabilities(struct ew_arena *arena, const struct source *source,
                                         const uint64_t *counts)
{
    const struct ew_function *function = &source->function;
    const struct ew_cfg *cfg = &function->cfg;
    uint64_t returns = 0;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (ew_out_degree(cfg, b) == 0)
            returns = EW_MAX(returns, counts[probe_of_block(function, b)]);
    bool *cold = EW_NEW(arena, bool, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        cold[b] = ew_out_degree(cfg, b) == 0 && counts[probe_of_block(function, b)] < returns;
    enum ew_edge_hint *hint = EW_NEW(arena, enum ew_edge_hint, cfg->edge_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        hint[e] = function->edges[e].unwinds ? EW_RARE : EW_NO_HINT;
    return ew_probability_find(arena, cfg, &source->cycles,
                               (struct ew_branch_facts){.hint = hint, .cold = cold});
}

bool ew_complete_record(struct ew_arena *arena, const struct ew_record *record,
                        const struct ew_map *copies, double period)
{
    struct source source = {.exposure = EVENTS_FOR_A_PERIOD / period};
    const struct ew_cfg *cfg = &source.function.cfg;
    uint32_t count = record->key.probe_count;
    if ((double)largest_of(record->counts, count) <= LEAST_PERIODS * period ||
        !ew_function_decode(arena, record->description, &source.function) ||
        source.function.stretches.count != cfg->block_count ||
        count != cfg->block_count + cfg->edge_count)
        return false;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    source.cycles = ew_cycles_find(arena, cfg, &dfs);
    source.probability = guess_probabilities(arena, &source, record->counts);
    uint64_t *own_copies = count_copies(arena, copies, record->counts, count);
    uint64_t *inlined = EW_NEW(arena, uint64_t, count);
    EW_EACH (context, record->details->contexts) {
        const uint64_t *its_copies = count_copies(arena, copies, context->counts, count);
        ew_subtract_counts(record->counts, context->counts, count);
        ew_subtract_counts(own_copies, its_copies, count);
        if (largest_of(context->counts, count) > 0)
            complete_counts(arena, &source, its_copies, context->counts);
        ew_add_counts(inlined, context->counts, count);
    }
    if (largest_of(record->counts, count) > 0)
        complete_counts(arena, &source, own_copies, record->counts);
    ew_add_counts(record->counts, inlined, count);
    return true;
}
