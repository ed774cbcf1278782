#include "opt/annotate.h"

#include "base/demangle.h"
#include "base/path.h"
#include "ir/graph.h"
#include "ir/identity.h"
#include "opt/match.h"
#include "opt/summary.h"
#include "opt/values.h"
#include "profdata/inputs.h"

struct annotator {
    struct ew_job *job;
    struct ew_profile profile;
    struct ew_targets targets;
    uint64_t hot_count, cold_count;
};

/* The llvm.expect behind a condition, through the casts and comparisons that clang adds. */
static LLVMValueRef find_expectation(LLVMValueRef condition)
{
    while (LLVMIsACastInst(condition) || LLVMIsAICmpInst(condition) ||
           LLVMGetInstructionOpcode(condition) == LLVMXor)
        condition = LLVMGetOperand(condition, 0);
    bool expects = LLVMIsACallInst(condition) && ew_calls_intrinsic(condition) &&
                   ew_starts_with(ew_name_of(ew_callee_of(condition)), "llvm.expect");
    return expects ? condition : NULL;
}

/* Lowering a __builtin_expect would overwrite what was measured. */
static void drop_expectation(LLVMValueRef terminator)
{
    if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
        return;
    for (LLVMValueRef call; (call = find_expectation(LLVMGetOperand(terminator, 0)));) {
        LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
        LLVMInstructionEraseFromParent(call);
    }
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
    uint32_t count = graph->successor_start[b + 1] - graph->successor_start[b];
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
    drop_expectation(graph->terminator[b]);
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

static void apply_counts(struct annotator *a, struct ew_arena *arena,
                         const struct ew_ir_graph *graph, struct ew_match match)
{
    uint64_t largest = 0;
    uint32_t *cases = EW_NEW(arena, uint32_t, graph->cfg.edge_count);
    for (uint32_t b = 0; b < graph->cfg.block_count; b++) {
        largest = EW_MAX(largest, match.block[b]);
        weigh_branch(a->job, arena, graph, b, match.edge, cases);
    }
    if (largest > 0)
        weigh_irreducible_entries(a->job, graph, match.block);
    uint64_t entries = EW_MAX(match.block[0], (uint64_t)(largest > 0));
    ew_set_entry_count(a->job, graph->function, entries);
    if (entries >= a->hot_count)
        ew_attribute_set(graph->function, EW_INLINE_HINT, 0);
    else if (largest <= a->cold_count && largest < a->hot_count &&
             !ew_attribute_get(graph->function, EW_HOT))
        ew_attribute_set(graph->function, EW_COLD, 0);
}

static void annotate_function(struct annotator *a, LLVMValueRef function)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    const char *name = ew_name_of(function);
    struct ew_match match =
        ew_match_function(&arena, &a->profile, name, ew_unit_of(&arena, function), &graph.cfg);
    if (match.result == EW_MATCHED) {
        apply_counts(a, &arena, &graph, match);
        if (!a->job->settings.disabled[EW_STEP_VALUES])
            ew_annotate_values(a->job, &arena, &a->targets, &graph, match);
    } else if (match.result == EW_CHANGED) {
        size_t length;
        ew_warn("%s: '%s' has changed since %s was recorded, so it is compiled without counts",
                LLVMGetSourceFileName(a->job->module, &length), ew_demangle(&arena, name),
                a->job->settings.profile);
    }
    ew_arena_free(&arena);
}

int ew_annotate(struct ew_job *job)
{
    if (!job->settings.profile)
        return ew_fail(&job->error, "no profile to read; name one with -edgewise=profile=PATH");
    if (ew_module_has_summary(job->module))
        return 0;
    ew_strings names = {0};
    EW_EACH_FUNCTION (function, job->module)
        if (ew_is_profiled(function))
            EW_PUSH(&job->arena, names, ew_name_of(function));
    EW_SORT(names, ew_compare_strings);

    struct annotator a = {.job = job};
    struct ew_summary summary;
    int status = ew_profile_load(&a.profile, job->settings.profile,
                                 (struct ew_merged_request){.names = &names, .summary = &summary},
                                 &job->error);
    if (status == 0) {
        ew_profile_sort(&a.profile);
        ew_module_set_summary(job, &summary);
        a.targets = ew_targets_find(job);
        a.hot_count = ew_module_threshold(job, EW_HOT_CUTOFF);
        a.cold_count = ew_module_threshold(job, EW_COLD_CUTOFF);
        EW_EACH_FUNCTION (function, job->module)
            if (ew_is_profiled(function))
                annotate_function(&a, function);
    }
    ew_profile_free(&a.profile);
    return status;
}
