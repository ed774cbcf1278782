#include "profdata/perf/estimate.h"

#include "profdata/format/counter_evaluation.h"
#include "profdata/perf/complete.h"
#include "profdata/perf/observe.h"

/* How often a graph is observed and fitted. More changes little. */
enum { ROUNDS = 4 };

struct estimator {
    const struct ew_sampled_binary *binary;
    struct ew_profile profile;
    struct ew_arena *arena;
    struct ew_notes_cache cache;
    struct ew_observer observer;
    struct ew_map copies; /* see profdata/perf/complete.h */
};

/* `key` is that of the graph's first block. Returns false if the graph does not match the counter
 * expressions. */
static bool estimate_graph(const struct estimator *e, struct ew_arena *arena,
                           const struct ew_sample_graph *graph, uint64_t key, uint64_t *counters,
                           uint32_t counter_count)
{
    const struct ew_cfg *cfg = &graph->cfg;
    struct ew_cycles cycles;
    struct ew_fit fit = {.cfg = cfg,
                         .cycles = &cycles,
                         .probability = graph->probability,
                         .seen = EW_NEW(arena, struct ew_observation, cfg->block_count)};
    uint32_t marked = 0;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        marked += graph->has_counter[b];
    if (marked != counter_count || !ew_observe(&e->observer, key, &fit))
        return marked == counter_count;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    cycles = ew_cycles_find(arena, cfg, &dfs);
    ew_fit_counts(arena, &fit);
    for (int round = 1; round < ROUNDS; round++) {
        ew_observe(&e->observer, key, &fit);
        ew_fit_counts(arena, &fit);
    }
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (graph->has_counter[b])
            *counters++ = ew_round_count(fit.counts.block[b]);
    return true;
}

static int estimate_module(struct estimator *e, const struct ew_marked_module *marked,
                           struct ew_error *error)
{
    const struct ew_module_notes *module =
        ew_notes_bind(&e->profile, &e->cache, &marked->notes, e->binary->path, error);
    if (!module)
        return -1;
    uint64_t *counters = EW_NEW(e->arena, uint64_t, module->counter_count), *next = counters,
             key = marked->owner + 1;
    struct ew_reader in = ew_read(marked->graphs);
    EW_EACH (expressions, module->expression_lists) {
        struct ew_arena scratch = {0};
        struct ew_sample_graph graph = ew_sample_graph_decode(&scratch, &in);
        bool fits = !in.failed &&
                    estimate_graph(e, &scratch, &graph, key, next, expressions->counter_count);
        ew_arena_free(&scratch);
        if (!fits)
            return ew_fail(error, "%s: its notes for sampling are malformed; build it again",
                           e->binary->path);
        key += graph.cfg.block_count;
        next += expressions->counter_count;
        EW_EACH (credit, expressions->credits)
            ++*ew_map_slot(e->arena, &e->copies, ew_key_of(module->probes[credit->probe]));
    }
    ew_evaluate_slab(&e->profile, &(struct ew_notes){.modules = {.at = &module, .count = 1}},
                     counters, NULL, 1);
    return 0;
}

int ew_estimate_counts(const struct ew_sampled_binary *binary, struct ew_profile *into,
                       struct ew_error *error)
{
    struct estimator e = {.binary = binary, .arena = &e.profile.arena};
    e.observer = ew_observer_new(e.arena, binary);
    int status = 0;
    for (size_t m = 0; status == 0 && m < binary->modules.count; m++)
        status = estimate_module(&e, &binary->modules.at[m], error);
    ew_credit_probes(&e.cache);
    size_t kept = 0;
    EW_EACH (record, e.profile.records) {
        struct ew_arena scratch = {0};
        if (ew_complete_record(&scratch, record, &e.copies, e.observer.period))
            e.profile.records.at[kept++] = *record;
        ew_arena_free(&scratch);
    }
    e.profile.records.count = kept;
    ew_profile_absorb(into, &e.profile);
    ew_profile_free(&e.profile);
    return status;
}
