#include "profdata/perf/estimate.h"

#include "cfg/frequency.h"
#include "cfg/infer.h"
#include "cfg/probability.h"
#include "profdata/format/counter_evaluation.h"

/* Roughly, the bytes of code that run in a nanosecond. It only sets the scale. */
static const double BYTES_FOR_A_PERIOD = 24;

/* Running a block costs about this much besides its own bytes, in jumps and waiting. */
enum { OVERHEAD_BYTES = 4, MOST_WEIGHED_BYTES = 64 };

/* Each block gets at least this share of the count that static estimates give it. */
static const double LEAST_SHARE = 0.002;

/* The estimated count and the size of one optimized block, summed over its copies. */
struct observation {
    double count;
    uint64_t bytes;
};

struct estimator {
    const struct ew_sampled_binary *binary;
    struct ew_profile profile;
    struct ew_arena *arena;
    struct ew_notes_cache cache;
    struct ew_map observation_of, credited; /* by owner and index; by the address of a count */
    EW_VECTOR(struct observation) observations;
};

static void observe(struct estimator *e)
{
    EW_EACH (range, e->binary->ranges) {
        uint32_t *index = ew_map_slot(e->arena, &e->observation_of, range->owner + range->index);
        if (*index >= e->observations.count) {
            *index = (uint32_t)e->observations.count;
            EW_PUSH(e->arena, e->observations, (struct observation){0});
        }
        uint64_t bytes = range->end - range->start;
        e->observations.at[*index].count +=
            BYTES_FOR_A_PERIOD * (double)range->time / (double)(bytes + OVERHEAD_BYTES);
        e->observations.at[*index].bytes += bytes;
    }
}

/* Samples are sparse, so an estimate is more often too low than too high: lowering it costs
 * more. */
static struct ew_flow_target target_for(struct observation seen)
{
    uint32_t weight = (uint32_t)EW_MIN(seen.bytes, MOST_WEIGHED_BYTES) + OVERHEAD_BYTES;
    return seen.bytes ? (struct ew_flow_target){ew_round_count(seen.count), weight, 2 * weight}
                      : (struct ew_flow_target){0};
}

/* `key` is the observation key of the graph's first block. Returns false if the graph does not
 * match the counter expressions. */
static bool estimate_graph(const struct estimator *e, struct ew_arena *arena,
                           const struct ew_sample_graph *graph, uint64_t key, uint64_t *counters,
                           uint32_t counter_count)
{
    const struct ew_cfg *cfg = &graph->cfg;
    struct ew_evidence evidence = ew_no_evidence(arena, cfg);
    uint64_t any = 0, marked = 0;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint32_t index = ew_map_get(&e->observation_of, key + b);
        if (index < e->observations.count)
            evidence.block[b] = target_for(e->observations.at[index]);
        any |= evidence.block[b].flow;
        marked += graph->has_counter[b];
    }
    if (marked != counter_count || !any)
        return marked == counter_count;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    struct ew_cycles cycles = ew_cycles_find(arena, cfg, &dfs);
    const uint64_t *counts =
        ew_infer_counts(arena, cfg, &cycles, graph->probability, evidence).block;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (graph->has_counter[b])
            *counters++ = counts[b];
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
            ew_map_mark(e->arena, &e->credited, (uintptr_t)module->probes[credit->probe]);
    }
    ew_evaluate_slab(&e->profile, &(struct ew_notes){.modules = {.at = &module, .count = 1}},
                     counters, NULL, 1);
    return 0;
}

/* A function's source graph, with its static probabilities and frequencies. */
struct source {
    struct ew_function function;
    struct ew_cycles cycles;
    const double *probability, *frequency;
};

static uint32_t probe_of_block(const struct ew_function *function, uint32_t b)
{
    return function->stretches.at[function->blocks[b].first_stretch].probe;
}

/* Infers the counts of a source graph. The optimizer drops sample probes when it merges blocks, so
 * a count is more often too low than too high. */
static void complete_counts(const struct estimator *e, struct ew_arena *arena,
                            const struct source *source, uint64_t *counts)
{
    enum { PRICE_OF_MORE = 8, PRICE_OF_LESS = 24 };
    const struct ew_function *function = &source->function;
    const struct ew_cfg *cfg = &function->cfg;
    struct ew_evidence evidence = ew_no_evidence(arena, cfg);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        const uint64_t *count = &counts[probe_of_block(function, b)];
        /* Loop rotation drops the sample probe of a loop's first test. */
        bool is_rotated = ew_is_header(&source->cycles, b) && ew_out_degree(cfg, b) > 1;
        if (ew_map_has(&e->credited, (uintptr_t)count) && !is_rotated)
            evidence.block[b] = (struct ew_flow_target){*count, PRICE_OF_MORE, PRICE_OF_LESS};
    }
    struct ew_graph_counts inferred =
        ew_infer_counts(arena, cfg, &source->cycles, source->probability, evidence);
    double floor = LEAST_SHARE * (double)inferred.block[0];
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        counts[probe_of_block(function, b)] =
            inferred.block[b] + ew_round_count(floor * source->frequency[b]) + 1;
        EW_EACH_OUT (edge, cfg, b)
            counts[function->edges[edge].probe] =
                inferred.edge[edge] +
                ew_round_count(floor * source->frequency[b] * source->probability[edge]) + 1;
    }
}

static bool has_any(const uint64_t *counts, uint32_t count)
{
    while (count > 0 && counts[count - 1] == 0)
        count--;
    return count > 0;
}

static bool complete_record(const struct estimator *e, struct ew_arena *arena,
                            const struct ew_record *record)
{
    struct source source;
    const struct ew_cfg *cfg = &source.function.cfg;
    if (!ew_function_decode(arena, record->description, &source.function) ||
        source.function.stretches.count != cfg->block_count ||
        record->key.probe_count != cfg->block_count + cfg->edge_count)
        return false;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    source.cycles = ew_cycles_find(arena, cfg, &dfs);
    source.probability =
        ew_probability_find(arena, cfg, &source.cycles, (struct ew_branch_facts){0});
    source.frequency = ew_frequency_find(arena, cfg, &source.cycles, source.probability);
    complete_counts(e, arena, &source, record->counts);
    EW_EACH (context, record->details->contexts)
        if (has_any(context->counts, record->key.probe_count))
            complete_counts(e, arena, &source, context->counts);
    return true;
}

int ew_estimate_counts(const struct ew_sampled_binary *binary, struct ew_profile *into,
                       struct ew_error *error)
{
    struct estimator e = {.binary = binary, .arena = &e.profile.arena};
    observe(&e);
    int status = 0;
    for (size_t m = 0; status == 0 && m < binary->modules.count; m++)
        status = estimate_module(&e, &binary->modules.at[m], error);
    ew_credit_probes(&e.cache);
    size_t kept = 0;
    EW_EACH (record, e.profile.records) {
        struct ew_arena scratch = {0};
        if (ew_record_weight(record) > 0 && complete_record(&e, &scratch, record))
            e.profile.records.at[kept++] = *record;
        ew_arena_free(&scratch);
    }
    e.profile.records.count = kept;
    ew_profile_absorb(into, &e.profile);
    ew_profile_free(&e.profile);
    return status;
}
