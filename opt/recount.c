#include "opt/recount.h"

#include "base/hash.h"
#include "ir/estimate.h"
#include "opt/summary.h"
#include "opt/weights.h"

#include <math.h>

static const char SIMPLIFY[] = "lower-expect,simplifycfg,sroa<modify-cfg>,early-cse,instcombine<no-"
                               "verify-fixpoint>,simplifycfg";

/* Threading takes flow away from a branch and never adds any. */
enum { PRICE_OF_MORE = 16, PRICE_OF_LESS = 4, ENTRY_PRICE = 1000 };

/* A branch is rewritten only if this share of its runs would go another way. */
static const double LEAST_CHANGE = 0.002;

/* How often the branch with a given set of weights ran. Passes swap weights, and make new ones when
 * they merge branches. */
struct totals {
    struct ew_map index_of;
    EW_VECTOR(double) runs;
};

/* 0 if the branch has no weights. */
static uint64_t key_of_weights(struct ew_arena *arena, const struct ew_ir_graph *graph, uint32_t b)
{
    unsigned count;
    const LLVMValueRef *weights = ew_ir_weights(arena, graph, b, &count);
    uint64_t key = 0;
    for (unsigned i = 0; i < count; i++)
        key += ew_hash((const void *)&weights[i], sizeof(LLVMValueRef), 0);
    return key;
}

/* False if the function is too cool to be worth the time. */
static bool note_totals(struct ew_arena *arena, LLVMValueRef function, double entries,
                        double least_count, struct totals *totals)
{
    struct ew_ir_graph graph = ew_ir_graph_read(arena, function);
    const double *frequency = ew_ir_estimate(arena, &graph).frequency;
    bool is_warm = false;
    for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
        is_warm |= entries * frequency[b] >= least_count;
        uint64_t key = key_of_weights(arena, &graph, b);
        if (key != 0) {
            *ew_map_slot(arena, &totals->index_of, key) = (uint32_t)totals->runs.count;
            EW_PUSH(arena, totals->runs, entries * frequency[b]);
        }
    }
    return is_warm && totals->runs.count > 1;
}

static bool has_changed(const struct ew_cfg *cfg, uint32_t b, const double *probability,
                        struct ew_graph_counts counts)
{
    double moved = 0;
    EW_EACH_OUT (e, cfg, b)
        moved += fabs((double)counts.edge[e] - probability[e] * (double)counts.block[b]);
    return moved > ew_out_degree(cfg, b) + 2 * LEAST_CHANGE * (double)counts.block[b];
}

static void balance(struct ew_job *job, struct ew_arena *arena, LLVMValueRef function,
                    uint64_t entries, const struct totals *totals)
{
    struct ew_ir_graph graph = ew_ir_graph_read(arena, function);
    const struct ew_cfg *cfg = &graph.cfg;
    const double *probability = ew_ir_estimate(arena, &graph).probability;
    struct ew_evidence evidence = ew_no_evidence(arena, cfg);
    bool *is_weighted = EW_NEW(arena, bool, cfg->block_count);
    evidence.block[0] = (struct ew_wish){entries, ENTRY_PRICE, ENTRY_PRICE};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint64_t key = key_of_weights(arena, &graph, b);
        uint32_t index = ew_map_get(&totals->index_of, key);
        is_weighted[b] = key != 0;
        if (index < totals->runs.count)
            EW_EACH_OUT (e, cfg, b)
                evidence.edge[e] =
                    (struct ew_wish){ew_round_count(totals->runs.at[index] * probability[e]),
                                     PRICE_OF_MORE, PRICE_OF_LESS};
    }
    struct ew_graph_counts counts =
        ew_infer_counts(arena, cfg, &graph.cycles, probability, evidence);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (is_weighted[b] && has_changed(cfg, b, probability, counts))
            ew_write_branch_weights(job, arena, &graph, b, counts.edge);
}

int ew_recount(struct ew_job *job)
{
    double least_count = (double)ew_module_threshold(job, EW_WARM_CUTOFF);
    EW_EACH_FUNCTION (function, job->module) {
        if (!ew_has_counts(job, function) || ew_attribute_get(function, EW_UNSPLIT_COROUTINE))
            continue;
        struct ew_arena arena = {0};
        struct totals totals = {0};
        uint64_t entries = ew_entry_count(job, function);
        if (note_totals(&arena, function, (double)entries, least_count, &totals)) {
            ew_host_run_function_passes(job->host, function, SIMPLIFY);
            balance(job, &arena, function, entries, &totals);
        }
        ew_arena_free(&arena);
    }
    return 0;
}
