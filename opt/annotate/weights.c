#include "opt/annotate/weights.h"

#include "opt/annotate/expectations.h"
#include "opt/journal.h"
#include "opt/summary.h"

#include <inttypes.h>

/* A miss costs about 16 cycles, and running both arms about 2. */
static const double LEAST_MISS_RATE = 0.12;

/* Clang lists a label once for each time that its address is taken. LLVM 19 would remove the
 * repeats and leave their weights, which makes the IR invalid. Returns the edges of the successors
 * left. */
static const uint32_t *drop_repeated_labels(struct ew_arena *arena, LLVMValueRef branch,
                                            const uint32_t *edge)
{
    struct ew_map seen = {0};
    uint32_t count = LLVMGetNumSuccessors(branch), *left = EW_NEW(arena, uint32_t, count);
    memcpy(left, edge, count * sizeof *left);
    for (uint32_t i = 0; i < count;) {
        if (ew_map_mark(arena, &seen, left[i])) {
            i++;
        } else {
            ew_host_remove_destination(branch, i);
            left[i] = left[--count];
        }
    }
    return left;
}

static void weigh_branch(struct ew_job *job, struct ew_arena *arena,
                         const struct ew_ir_graph *graph, uint32_t b, const uint64_t *edge_count,
                         uint32_t *cases)
{
    uint64_t largest = 0;
    EW_EACH_OUT (e, &graph->cfg, b)
        largest = EW_MAX(largest, edge_count[e]);
    if (largest == 0 || ew_out_degree(&graph->cfg, b) < 2)
        return;
    const uint32_t *edge = graph->successor_edge + graph->successor_start[b];
    if (LLVMIsAIndirectBrInst(graph->terminator[b]))
        edge = drop_repeated_labels(arena, graph->terminator[b], edge);
    uint32_t count = LLVMGetNumSuccessors(graph->terminator[b]);
    for (uint32_t i = 0; i < count; i++)
        cases[edge[i]]++;
    /* Weights have 32 bits. Cases that share a target share its count, rounding up. */
    uint64_t scale = largest / UINT32_MAX + 1, *weights = EW_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t whole = edge_count[edge[i]];
        weights[i] = whole == 0 ? 0 : (whole - 1) / scale / cases[edge[i]] + 1;
    }
    ew_set_metadata(job, graph->terminator[b], "prof",
                    ew_tagged_numbers(job, "branch_weights", 32, weights, count));
    ew_drop_expectation(graph->terminator[b]);
}

/* LLVM cannot work out how an irreducible loop's runs divide among its entries. */
static void weigh_irreducible_entries(struct ew_job *job, const struct ew_ir_graph *graph,
                                      const uint64_t *block_count)
{
    const struct ew_cycles *cycles = &graph->cycles;
    for (uint32_t e = 0; e < graph->cfg.edge_count; e++) {
        struct ew_edge edge = graph->cfg.edge[e];
        uint32_t header = cycles->innermost[edge.dst];
        bool enters = header != EW_NONE && !ew_cycle_holds(cycles, header, edge.src);
        if ((enters && cycles->irreducible[header]) ||
            LLVMIsAIndirectBrInst(graph->terminator[edge.src]))
            ew_set_metadata(
                job, graph->terminator[edge.dst], "irr_loop",
                ew_tagged_numbers(job, "loop_header_weight", 64, &block_count[edge.dst], 1));
    }
}

void ew_write_weights(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                      struct ew_graph_counts counts, struct ew_thresholds thresholds)
{
    uint64_t largest = 0;
    uint32_t *cases = EW_NEW(arena, uint32_t, graph->cfg.edge_count);
    for (uint32_t b = 0; b < graph->cfg.block_count; b++) {
        largest = EW_MAX(largest, counts.block[b]);
        weigh_branch(job, arena, graph, b, counts.edge, cases);
    }
    if (largest > 0)
        weigh_irreducible_entries(job, graph, counts.block);
    uint64_t entries = EW_MAX(counts.block[0], (uint64_t)(largest > 0));
    ew_set_entry_count(job, graph->function, entries);
    if (entries >= thresholds.hot)
        ew_attribute_set(graph->function, EW_INLINE_HINT, 0);
    else if (largest <= thresholds.cold && largest < thresholds.hot &&
             !ew_attribute_get(graph->function, EW_HOT))
        ew_attribute_set(graph->function, EW_COLD, 0);
}

void ew_write_predictability(struct ew_job *job, const struct ew_ir_graph *graph,
                             const struct ew_match *match, struct ew_graph_counts counts)
{
    for (uint32_t b = 0; match->miss_rate && b < graph->cfg.block_count; b++) {
        if (match->miss_rate[b] < LEAST_MISS_RATE || ew_out_degree(&graph->cfg, b) != 2 ||
            !LLVMIsABranchInst(graph->terminator[b]))
            continue;
        /* The miss rate covers all callers, and in this context the branch may be biased. */
        uint64_t rarer = EW_MIN(counts.edge[ew_out_edge(&graph->cfg, b, 0)],
                                counts.edge[ew_out_edge(&graph->cfg, b, 1)]);
        if (rarer == 0 || (double)rarer < LEAST_MISS_RATE * (double)counts.block[b])
            continue;
        ew_set_metadata(job, graph->terminator[b], "unpredictable",
                        LLVMMDNodeInContext2(job->context, NULL, 0));
        ew_remark(job, graph->terminator[b],
                  ew_format(&job->arena,
                            "branch follows no pattern, with %.0f%% misses in %" PRIu64
                            " runs: marked unpredictable, so that it may become a select",
                            100 * match->miss_rate[b], counts.block[b]));
    }
}
