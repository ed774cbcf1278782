#include "opt/transform/branchless.h"

#include "ir/diamond.h"
#include "opt/journal.h"
#include "opt/summary.h"

#include <llvm-c/DebugInfo.h>

/* Each round can expose the branch around those that it removed. */
enum { MOST_ROUNDS = 3 };

struct flattener {
    struct ew_job *job;
    unsigned unpredictable; /* the kind of metadata */
    LLVMValueRef function, scratch;
    LLVMValueRef branch;
};

/* Where the loads of the arm that was not taken read from. */
static LLVMValueRef zeros(struct ew_job *job)
{
    static const char name[] = "__edgewise_zeros";
    LLVMValueRef global = LLVMGetNamedGlobal(job->module, name);
    if (!global) {
        global = LLVMAddGlobal(job->module, LLVMInt64TypeInContext(job->context), name);
        LLVMSetInitializer(global, ew_int(job, 64, 0));
        LLVMSetGlobalConstant(global, true);
        LLVMSetLinkage(global, LLVMPrivateLinkage);
        LLVMSetAlignment(global, sizeof(uint64_t));
    }
    return global;
}

/* Where its stores go. */
static LLVMValueRef scratch_slot(struct flattener *f)
{
    if (!f->scratch) {
        ew_build_before(f->job, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(f->function)));
        f->scratch = LLVMBuildAlloca(f->job->builder, LLVMInt64TypeInContext(f->job->context), "");
    }
    return f->scratch;
}

static LLVMValueRef build_select(struct flattener *f, LLVMValueRef before,
                                 const LLVMValueRef by_side[2])
{
    LLVMPositionBuilderBefore(f->job->builder, before);
    LLVMSetCurrentDebugLocation2(f->job->builder, LLVMInstructionGetDebugLoc(f->branch));
    LLVMValueRef select =
        LLVMBuildSelect(f->job->builder, LLVMGetCondition(f->branch), by_side[0], by_side[1], "");
    if (LLVMIsASelectInst(select))
        LLVMSetMetadata(select, f->unpredictable, LLVMGetMetadata(f->branch, f->unpredictable));
    return select;
}

static void guard_accesses(struct flattener *f, LLVMBasicBlockRef arm, int side)
{
    ew_values accesses = {0};
    EW_EACH_INSTRUCTION (instruction, arm)
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
            EW_PUSH(&f->job->arena, accesses, instruction);
    ew_host_hoist_block(arm, f->branch);
    EW_EACH (access, accesses) {
        bool stores = LLVMIsAStoreInst(*access);
        LLVMValueRef places[2], spare = stores ? scratch_slot(f) : zeros(f->job);
        places[side] = LLVMGetOperand(*access, stores);
        places[!side] = spare;
        LLVMSetOperand(*access, stores, build_select(f, *access, places));
        LLVMSetAlignment(*access, EW_MIN(LLVMGetAlignment(*access), LLVMGetAlignment(spare)));
    }
}

static void flatten(struct flattener *f, const struct ew_ir_graph *graph, uint32_t b,
                    const struct ew_diamond *diamond)
{
    LLVMBasicBlockRef from[2];
    f->branch = graph->terminator[b];
    for (int side = 0; side < 2; side++) {
        from[side] = graph->block[diamond->arm[side] == EW_NONE ? b : diamond->arm[side]];
        if (diamond->arm[side] != EW_NONE)
            guard_accesses(f, from[side], side);
    }
    /* Both ways now bring the same values, so SimplifyCFG drops the branch. */
    EW_EACH_PHI (phi, graph->block[diamond->join]) {
        LLVMValueRef values[2] = {ew_incoming_from(phi, from[0]), ew_incoming_from(phi, from[1])};
        LLVMValueRef value =
            values[0] == values[1] ? values[0] : build_select(f, f->branch, values);
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == from[0] || LLVMGetIncomingBlock(phi, i) == from[1])
                LLVMSetOperand(phi, i, value);
    }
    LLVMSetCondition(f->branch, ew_int(f->job, 1, 1));
    ew_remark(f->job, f->branch,
              "unpredictable branch removed: both arms run, and selects keep the effects of one");
}

static bool has_random_branch(const struct flattener *f)
{
    EW_EACH_BLOCK (block, f->function)
        if (LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), f->unpredictable))
            return true;
    return false;
}

static bool run_round(struct flattener *f)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, f->function);
    bool changed = false;
    for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
        struct ew_diamond diamond;
        if (ew_dfs_reaches(&graph.dfs, b) &&
            LLVMGetMetadata(graph.terminator[b], f->unpredictable) &&
            ew_diamond_at(&graph, b, &diamond) && !diamond.has_floating_point) {
            flatten(f, &graph, b, &diamond);
            changed = true;
        }
    }
    ew_arena_free(&arena);
    if (changed)
        ew_host_run_function_passes(f->job->host, f->function,
                                    "simplifycfg<no-keep-loops>,early-cse");
    return changed;
}

static void remark_on_marked(const struct flattener *f, LLVMOpcode opcode, const char *text)
{
    EW_EACH_BLOCK (block, f->function)
        EW_EACH_INSTRUCTION (instruction, block)
            if (LLVMGetInstructionOpcode(instruction) == opcode &&
                LLVMGetMetadata(instruction, f->unpredictable))
                ew_remark(f->job, instruction, text);
}

enum ew_outcome ew_remove_random_branches(struct ew_job *job)
{
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module) {
        struct flattener f = {.job = job,
                              .unpredictable = ew_metadata_kind(job->context, "unpredictable"),
                              .function = function};
        if (!ew_has_counts(job, function))
            continue;
        remark_on_marked(&f, LLVMSelect, "unpredictable branch became a select");
        for (int round = 0; round < MOST_ROUNDS; round++) {
            f.scratch = NULL; /* the clean-up may have removed it */
            if (!has_random_branch(&f) || !run_round(&f))
                break;
            changed = true;
        }
        remark_on_marked(
            &f, LLVMBr,
            "unpredictable branch kept: its arms are too long, or not safe to run both");
    }
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
