#include "opt/transform/scan.h"

#include "base/os/path.h"
#include "ir/wide.h"
#include "opt/journal.h"
#include "opt/summary.h"
#include "opt/transform/imported_tables.h"
#include "opt/transform/scan_rewrite.h"
#include "opt/transform/scan_unrolled.h"

#include <stdlib.h>

/* From timing five kinds of scan on a Zen 5. If lengths are random, widening gains from a mean of 1
 * byte on; if they are predicted, only from about 16. The profile does not tell which, but the
 * shortest runs are the likeliest to be predicted. */
static const double LEAST_RUN_BYTES = 2.5, PREDICTED_RUN_BYTES = 14;
static const double RUN_BYTES_PER_INSTRUCTION = 0.25;

/* A second vector pays from a mean of 7 bytes, and two more from about 16. */
static const double LANES_PER_RUN_BYTE = 2;

/* More take as long as the mispredicted branch that they replace. */
enum { MOST_VECTOR_INSTRUCTIONS = 48 };

/* Wider than LLVM's hot code, since widening costs little, and since the counts of a loop are only
 * as good as the estimated trips of those around it. */
enum { SCAN_CUTOFF = 999000 };

struct widener {
    struct ew_job *job;
    double hot_count;
    struct ew_writer journal;
    struct ew_map seen; /* headers */
};

static bool is_hint_for_vectorizer(struct ew_job *job, LLVMValueRef hint)
{
    unsigned count = 0, length = 0;
    const LLVMValueRef *operands =
        hint && LLVMIsAMDNode(hint) ? ew_metadata_operands(&job->arena, hint, &count) : NULL;
    const char *name = count > 0 && operands[0] ? LLVMGetMDString(operands[0], &length) : NULL;
    return name && ew_starts_with(ew_copy(&job->arena, name, length), "llvm.loop.vectorize.");
}

static const char *check_edges(struct ew_job *job, const struct ew_ir_graph *graph, uint32_t header)
{
    EW_EACH_IN (e, &graph->cfg, header) {
        LLVMValueRef branch = graph->terminator[graph->cfg.edge[e].src];
        if (!LLVMIsABranchInst(branch) && !LLVMIsASwitchInst(branch) && !LLVMIsAInvokeInst(branch))
            return "it is entered by a computed goto";
        unsigned count;
        const LLVMValueRef *hints = ew_metadata_operands(
            &job->arena, LLVMGetMetadata(branch, ew_metadata_kind(job->context, "llvm.loop")),
            &count);
        for (unsigned i = 1; i < count; i++)
            if (ew_cycle_holds(&graph->cycles, header, graph->cfg.edge[e].src) &&
                is_hint_for_vectorizer(job, hints[i]))
                return "a pragma says how to vectorize it";
    }
    return NULL;
}

/* The mean number of bytes between one trip that is not idle and the next. */
static double run_bytes(const struct ew_scan *scan)
{
    double idle = EW_MIN(ew_routes_probability(scan->idle), 1 - 1e-6);
    return abs(scan->stride) * idle / (1 - idle) + (abs(scan->stride) - 1) / 2.0;
}

/* Chooses how many bytes to test at once: enough for most runs to end among them. */
static const char *weigh(struct ew_scan *scan)
{
    unsigned cost = 0;
    EW_EACH (test, scan->tests)
        cost += test->kind == EW_IN_CLASS ? ew_class_cost(&test->class) : 2;
    if (cost > MOST_VECTOR_INSTRUCTIONS)
        return "its class of bytes has too many ranges";
    double run = run_bytes(scan), least = LEAST_RUN_BYTES + cost * RUN_BYTES_PER_INSTRUCTION;
    if (scan->stride > 1 && !scan->join)
        least += PREDICTED_RUN_BYTES;
    if (run < least)
        return ew_format(scan->trip.arena, "its runs average %.1f bytes, and it takes %.1f to gain",
                         run, least);
    scan->lanes = EW_VECTOR_BYTES;
    while (scan->lanes < EW_MOST_LANES && scan->lanes < LANES_PER_RUN_BYTE * run &&
           2 * scan->lanes / EW_VECTOR_BYTES * cost <= MOST_VECTOR_INSTRUCTIONS)
        scan->lanes *= 2;
    return NULL;
}

static const char *find_obstacle(struct ew_job *job, const struct ew_ir_graph *graph,
                                 uint32_t header, struct ew_scan *scan)
{
    const char *obstacle = ew_wide_obstacle(graph->function);
    if (!obstacle)
        obstacle = check_edges(job, graph, header);
    if (!obstacle && abs(scan->stride) > 1)
        obstacle = ew_scan_reroll(graph, scan);
    return obstacle ? obstacle : weigh(scan);
}

static void write_entry(struct widener *w, const struct ew_ir_graph *graph,
                        struct ew_estimate estimate, uint32_t header, const char *verdict)
{
    double calls = (double)ew_entry_count(w->job, graph->function), entries = 0;
    EW_EACH_IN (e, &graph->cfg, header)
        if (!ew_cycle_holds(&graph->cycles, header, graph->cfg.edge[e].src))
            entries += ew_edge_frequency(&graph->cfg, estimate, e);
    ew_journal_put_loop(
        &w->journal,
        &(struct ew_loop_entry){.function = ew_name_of(graph->function),
                                .verdict = verdict,
                                .line = ew_first_line(graph->block[header]),
                                .blocks = graph->cycles.size[header],
                                .entries = ew_round_count(calls * entries),
                                .trips = ew_round_count(calls * estimate.frequency[header])});
}

/* Stops at the first rewrite, which leaves the graph stale. */
static bool widen_next_scan(struct widener *w, struct ew_arena *arena, LLVMValueRef function)
{
    struct ew_job *job = w->job;
    struct ew_ir_graph graph = ew_ir_graph_read(arena, function);
    struct ew_estimate estimate = {0};
    double calls = (double)ew_entry_count(job, function);
    for (uint32_t i = 0; i < graph.cycles.reached; i++) {
        uint32_t header = graph.cycles.order[i];
        if (!ew_is_header(&graph.cycles, header) ||
            !ew_map_mark(&job->arena, &w->seen, ew_key_of(graph.block[header])))
            continue;
        if (!estimate.frequency)
            estimate = ew_ir_estimate(arena, &graph);
        struct ew_scan scan;
        const char *obstacle;
        if (calls * estimate.frequency[header] < w->hot_count ||
            !ew_scan_find(arena, &graph, estimate, header, &scan, &obstacle))
            continue;
        if (obstacle || (obstacle = find_obstacle(job, &graph, header, &scan))) {
            write_entry(w, &graph, estimate, header, ew_format(arena, "not widened: %s", obstacle));
            continue;
        }
        write_entry(w, &graph, estimate, header,
                    ew_format(arena, "widened: it scans %u bytes at a time, in runs of %.1f",
                              scan.lanes, run_bytes(&scan)));
        ew_scan_rewrite(job, &graph, &scan);
        EW_EACH_BLOCK (block, function)
            if (ew_ir_block_id(&graph, block) == EW_NONE)
                ew_map_mark(&job->arena, &w->seen, ew_key_of(block));
        return true;
    }
    return false;
}

static bool widen_function(struct widener *w, LLVMValueRef function)
{
    struct ew_arena arena = {0};
    bool changed = false;
    w->seen = (struct ew_map){0};
    for (; widen_next_scan(w, &arena, function); ew_arena_clear(&arena))
        changed = true;
    ew_arena_free(&arena);
    if (changed)
        ew_host_run_function_passes(w->job->host, function,
                                    "early-cse,instcombine<no-verify-fixpoint>");
    return changed;
}

enum ew_outcome ew_widen_scans(struct ew_job *job)
{
    struct widener w = {.job = job,
                        .hot_count = EW_MAX(1, (double)ew_module_threshold(job, SCAN_CUTOFF)),
                        .journal.arena = &job->arena};
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module)
        if (ew_has_counts(job, function) && LLVMCountBasicBlocks(function) > 1)
            changed |= widen_function(&w, function);
    changed |= ew_drop_imported_tables(job);
    changed |= ew_journal_commit(job, &w.journal);
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
