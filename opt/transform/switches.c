#include "opt/transform/switches.h"

#include "ir/estimate.h"
#include "opt/journal.h"
#include "opt/summary.h"

#include <llvm-c/DebugInfo.h>

/* With fewer targets the back end makes tests itself. */
enum { LEAST_TARGETS = 4, MOST_TESTS = 4 };

/* A test must catch this share of the runs that get as far, and this share of all. */
static const double LEAST_SHARE = 0.2, LEAST_WHOLE_SHARE = 0.01;

/* The values that lead to one block. */
struct target {
    LLVMBasicBlockRef block;
    int64_t least, most;
    uint64_t value_count;
    double share;
};

struct choice {
    struct ew_job *job;
    LLVMValueRef instruction;
    struct target *targets; /* the first is the default's */
    uint32_t target_count;
    uint32_t *target_of; /* by successor */
};

static struct choice read_choice(struct ew_job *job, struct ew_arena *arena,
                                 const struct ew_ir_graph *graph, const double *probability,
                                 uint32_t b)
{
    unsigned successors = LLVMGetNumSuccessors(graph->terminator[b]);
    struct choice c = {job, graph->terminator[b], NULL, ew_out_degree(&graph->cfg, b),
                       EW_NEW(arena, uint32_t, successors)};
    c.targets = EW_NEW(arena, struct target, c.target_count);
    for (unsigned i = 0; i < successors; i++) {
        uint32_t edge = graph->successor_edge[graph->successor_start[b] + i];
        struct target *target = &c.targets[c.target_of[i] = edge - ew_out_edge(&graph->cfg, b, 0)];
        int64_t value = i ? LLVMConstIntGetSExtValue(ew_host_case_value(c.instruction, i)) : 0;
        bool is_first = target->value_count == 0;
        *target = (struct target){LLVMGetSuccessor(c.instruction, i),
                                  is_first ? value : EW_MIN(target->least, value),
                                  is_first ? value : EW_MAX(target->most, value),
                                  target->value_count + 1, probability[edge]};
    }
    return c;
}

static struct target *commonest_range(const struct choice *c)
{
    struct target *best = NULL;
    for (struct target *at = c->targets + 1; at < c->targets + c->target_count; at++)
        if ((uint64_t)at->most - (uint64_t)at->least == at->value_count - 1 &&
            (!best || at->share > best->share))
            best = at;
    return best;
}

static void add_test(const struct choice *c, const struct target *target, double remaining)
{
    struct ew_job *job = c->job;
    LLVMValueRef value = LLVMGetOperand(c->instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef least = LLVMConstInt(type, (uint64_t)target->least, true);
    LLVMPositionBuilderBefore(job->builder, c->instruction);
    LLVMSetCurrentDebugLocation2(job->builder, LLVMInstructionGetDebugLoc(c->instruction));
    LLVMValueRef test =
        target->value_count == 1
            ? LLVMBuildICmp(job->builder, LLVMIntEQ, value, least, "")
            : LLVMBuildICmp(job->builder, LLVMIntULT, LLVMBuildSub(job->builder, value, least, ""),
                            LLVMConstInt(type, target->value_count, false), "");
    LLVMBasicBlockRef head = LLVMGetInstructionParent(c->instruction);
    LLVMBasicBlockRef taken = ew_host_insert_if(test, c->instruction);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(taken), 0, target->block);
    EW_EACH_PHI (phi, target->block) {
        LLVMValueRef incoming = ew_incoming_from(phi, LLVMGetInstructionParent(c->instruction));
        LLVMAddIncoming(phi, &incoming, &taken, 1);
    }
    ew_set_probabilities(job, LLVMGetBasicBlockTerminator(head),
                         (double[]){target->share, remaining - target->share});
    ew_remark(job, c->instruction,
              ew_format(&job->arena,
                        "switch first tests for case %lld%s, which has %.0f%% of its runs",
                        (long long)target->least,
                        target->value_count > 1 ? " and those after it" : "", 100 * target->share));
}

static bool add_tests(struct ew_arena *arena, struct choice c)
{
    double remaining = 1;
    int tests = 0;
    for (struct target *best;
         tests < MOST_TESTS && (best = commonest_range(&c)) && best->share > LEAST_WHOLE_SHARE &&
         best->share >= LEAST_SHARE * remaining;
         tests++) {
        add_test(&c, best, remaining);
        remaining -= best->share;
        best->share = 0;
    }
    if (tests == 0)
        return false;
    unsigned successors = LLVMGetNumSuccessors(c.instruction);
    double *shares = EW_NEW(arena, double, successors);
    for (unsigned i = 0; i < successors; i++)
        shares[i] = c.targets[c.target_of[i]].share / (double)c.targets[c.target_of[i]].value_count;
    ew_set_probabilities(c.job, c.instruction, shares);
    return true;
}

static bool is_candidate(struct ew_job *job, LLVMValueRef terminator)
{
    return LLVMIsASwitchInst(terminator) && LLVMGetNumSuccessors(terminator) > LEAST_TARGETS &&
           LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(terminator, 0))) <= 64 &&
           LLVMGetMetadata(terminator, ew_metadata_kind(job->context, "prof"));
}

static bool test_in_function(struct ew_job *job, struct ew_arena *arena, LLVMValueRef function,
                             double hot_count)
{
    bool any = false, changed = false;
    EW_EACH_BLOCK (block, function)
        any |= is_candidate(job, LLVMGetBasicBlockTerminator(block));
    if (!any)
        return false;
    struct ew_ir_graph graph = ew_ir_graph_read(arena, function);
    struct ew_estimate estimate = ew_ir_estimate(arena, &graph);
    double entries = (double)ew_entry_count(job, function);
    EW_VECTOR(struct choice) choices = {0};
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        if (is_candidate(job, graph.terminator[b]) &&
            ew_out_degree(&graph.cfg, b) > LEAST_TARGETS &&
            entries * estimate.frequency[b] >= hot_count)
            EW_PUSH(arena, choices, read_choice(job, arena, &graph, estimate.probability, b));
    EW_EACH (choice, choices)
        changed |= add_tests(arena, *choice);
    return changed;
}

enum ew_outcome ew_test_common_cases(struct ew_job *job)
{
    double hot_count = (double)ew_module_threshold(job, EW_HOT_CUTOFF);
    struct ew_arena arena = {0};
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module) {
        changed |=
            ew_has_counts(job, function) && test_in_function(job, &arena, function, hot_count);
        ew_arena_clear(&arena);
    }
    ew_arena_free(&arena);
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
