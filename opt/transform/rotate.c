#include "opt/transform/rotate.h"

#include "opt/journal.h"
#include "opt/summary.h"
#include "opt/transform/loop_plan.h"
#include "opt/transform/loop_prefix.h"

static bool has_plan(ew_loop_plans plans)
{
    EW_EACH (plan, plans)
        if (plan->prefix.count > 0)
            return true;
    return false;
}

/* LLVM looks for a loop's hints, such as `#pragma unroll`, on the branch that closes it. */
static void move_hints(struct ew_job *job, const struct ew_ir_graph *graph,
                       const struct ew_loop_plan *plan)
{
    unsigned kind = ew_metadata_kind(job->context, "llvm.loop");
    EW_EACH_IN (e, &graph->cfg, plan->header) {
        uint32_t latch = graph->cfg.edge[e].src;
        LLVMValueRef hints = LLVMGetMetadata(graph->terminator[latch], kind);
        if (hints && ew_cycle_holds(&graph->cycles, plan->header, latch)) {
            LLVMSetMetadata(graph->terminator[latch], kind, NULL);
            LLVMSetMetadata(graph->terminator[plan->bottom], kind, hints);
        }
    }
}

/* Inner loops come first, so that an outer one's copy leads to theirs. */
static void carry_out(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                      ew_loop_plans plans)
{
    ew_copied_blocks copied = {0};
    EW_EACH (plan, plans) {
        if (plan->prefix.count == 0)
            continue;
        if (plan->bottom != EW_NONE)
            move_hints(job, graph, plan);
        LLVMBasicBlockRef *blocks = EW_NEW(arena, LLVMBasicBlockRef, plan->prefix.count);
        for (size_t i = 0; i < plan->prefix.count; i++)
            blocks[i] = graph->block[plan->prefix.at[i]];
        ew_copy_loop_prefix(job, arena, blocks, plan->prefix.count, graph->block[plan->preheader],
                            &copied);
    }
    ew_ssa_repair(job, graph->function, copied);
    ew_host_run_function_passes(job->host, graph->function, "instsimplify,simplifycfg");
}

/* Returns whether the function changed. */
static bool rotate_function(struct ew_job *job, LLVMValueRef function, uint64_t hot_count,
                            struct ew_writer *journal)
{
    struct ew_arena arena = {0};
    struct ew_loop_policy policy = {.entries = (double)ew_entry_count(job, function),
                                    .hot_count = (double)hot_count,
                                    .rotates = !job->settings.disabled[EW_STEP_ROTATION],
                                    .peels = !job->settings.disabled[EW_STEP_PEELING]};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    ew_loop_plans plans = ew_plan_loops(&arena, &graph, policy);
    bool changes = has_plan(plans);
    if (changes) { /* only now is it worth giving each loop a preheader */
        ew_host_run_function_passes(job->host, function, "loop-simplify");
        graph = ew_ir_graph_read(&arena, function);
        policy.needs_preheader = true;
        plans = ew_plan_loops(&arena, &graph, policy);
    }
    for (size_t i = plans.count; i-- > 0;)
        if (plans.at[i].trips >= 1)
            ew_journal_put_loop(journal, &(struct ew_loop_entry){
                                             .function = ew_name_of(function),
                                             .verdict = plans.at[i].verdict,
                                             .line = ew_first_line(graph.block[plans.at[i].header]),
                                             .blocks = graph.cycles.size[plans.at[i].header],
                                             .entries = ew_round_count(plans.at[i].entries),
                                             .trips = ew_round_count(plans.at[i].trips)});
    if (has_plan(plans))
        carry_out(job, &arena, &graph, plans);
    ew_arena_free(&arena);
    return changes;
}

enum ew_outcome ew_rotate_loops(struct ew_job *job)
{
    uint64_t hot_count = ew_module_threshold(job, EW_HOT_CUTOFF);
    struct ew_writer journal = {.arena = &job->arena};
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module)
        if (ew_has_counts(job, function) && LLVMCountBasicBlocks(function) > 1)
            changed |= rotate_function(job, function, hot_count, &journal);
    changed |= ew_journal_commit(job, &journal);
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
