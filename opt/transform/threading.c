#include "opt/transform/threading.h"

#include "ir/estimate.h"
#include "opt/summary.h"
#include "opt/transform/guards.h"

/* Enough for the casts and negations of `__builtin_expect(!!(a && b), 1)`. */
enum { MOST_CONVERSIONS = 8 };

struct threader {
    struct ew_job *job;
    struct ew_ir_graph graph;
    struct ew_estimate estimate;
    uint32_t block;
    double flow[2]; /* what the branch has left for each successor */
};

static bool has_one_use(LLVMValueRef value, LLVMValueRef user)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) && LLVMGetUser(use) == user;
}

static bool converts(LLVMValueRef instruction)
{
    return LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction) ||
           ((LLVMIsAICmpInst(instruction) || LLVMGetInstructionOpcode(instruction) == LLVMXor) &&
            LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)));
}

/* Whether the block is a phi, conversions of it and a branch on the result, and nothing else. */
static bool branches_on_phi(LLVMBasicBlockRef block)
{
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    if (!LLVMIsAPHINode(at))
        return false;
    for (int i = 0; i <= MOST_CONVERSIONS; i++) {
        LLVMValueRef next = LLVMGetNextInstruction(at);
        if (!has_one_use(at, next) || !converts(next))
            return has_one_use(at, next) && LLVMIsABranchInst(next) &&
                   LLVMGetSuccessor(next, 0) != LLVMGetSuccessor(next, 1);
        at = next;
    }
    return false;
}

/* The successor that the block's branch takes for this value of its phi, or -1. */
static int find_successor(LLVMBasicBlockRef block, LLVMValueRef value)
{
    for (LLVMValueRef at = LLVMGetNextInstruction(LLVMGetFirstInstruction(block));
         LLVMIsAConstantInt(value) && converts(at); at = LLVMGetNextInstruction(at))
        value = ew_host_fold(
            at, (LLVMValueRef[]){value, LLVMIsACastInst(at) ? NULL : LLVMGetOperand(at, 1)});
    return LLVMIsAConstantInt(value) ? LLVMIsNull(value) != 0 : -1;
}

/* In `a && (b || c)`, the inner phi has a block to itself. */
static bool only_passes_on(LLVMValueRef value, LLVMBasicBlockRef block, LLVMValueRef user)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    return value == LLVMGetFirstInstruction(block) && LLVMIsAPHINode(value) &&
           LLVMGetNextInstruction(value) == jump && LLVMIsABranchInst(jump) &&
           !LLVMIsConditional(jump) && has_one_use(value, user);
}

static bool thread_edge(struct threader *t, uint32_t edge, int successor)
{
    const struct ew_ir_graph *graph = &t->graph;
    struct ew_edge ends = graph->cfg.edge[edge];
    LLVMValueRef from = graph->terminator[ends.src], branch = graph->terminator[t->block];
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, (unsigned)successor);
    unsigned kind = ew_metadata_kind(t->job->context, "llvm.loop");
    if (!LLVMIsABranchInst(from) || LLVMGetMetadata(from, kind) ||
        ew_out_degree(&graph->cfg, ends.src) != LLVMGetNumSuccessors(from) ||
        LLVMIsAPHINode(LLVMGetFirstInstruction(target)))
        return false;
    /* The branch of a `do` loop is its latch, and a new latch needs the same hints. */
    uint32_t header = ew_ir_block_id(graph, target);
    if (ew_is_header(&graph->cycles, header) && ew_cycle_holds(&graph->cycles, header, t->block))
        LLVMSetMetadata(from, kind, LLVMGetMetadata(branch, kind));
    ew_redirect(graph->block[ends.src], graph->block[ends.dst], target);
    t->flow[successor] -= ew_edge_frequency(&graph->cfg, t->estimate, edge);
    return true;
}

static bool thread_into(struct threader *t, LLVMValueRef phi)
{
    const struct ew_ir_graph *graph = &t->graph;
    uint32_t b = ew_ir_block_id(graph, LLVMGetInstructionParent(phi));
    bool changed = false;
    EW_EACH_IN (e, &graph->cfg, b) {
        LLVMBasicBlockRef from = graph->block[graph->cfg.edge[e].src];
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from)
            i++;
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        int successor = find_successor(graph->block[t->block], value);
        if (only_passes_on(value, from, phi)) {
            changed |= thread_into(t, value);
        } else if (successor >= 0 && LLVMCountIncoming(phi) > 1 && thread_edge(t, e, successor)) {
            ew_host_remove_incoming(phi, i);
            changed = true;
        }
    }
    return changed;
}

static void thread_function(struct ew_job *job, struct ew_arena *arena, LLVMValueRef function)
{
    struct threader t = {.job = job};
    EW_EACH_BLOCK (block, function) {
        if (!branches_on_phi(block))
            continue;
        if (!t.graph.function) {
            t.graph = ew_ir_graph_read(arena, function);
            t.estimate = ew_ir_estimate(arena, &t.graph);
        }
        t.block = ew_ir_block_id(&t.graph, block);
        if (!ew_dfs_reaches(&t.graph.dfs, t.block) ||
            !LLVMGetMetadata(t.graph.terminator[t.block], ew_metadata_kind(job->context, "prof")))
            continue;
        for (uint32_t i = 0; i < 2; i++)
            t.flow[i] =
                ew_edge_frequency(&t.graph.cfg, t.estimate, ew_out_edge(&t.graph.cfg, t.block, i));
        if (thread_into(&t, LLVMGetFirstInstruction(block)))
            ew_set_probabilities(job, t.graph.terminator[t.block], t.flow);
    }
}

enum ew_outcome ew_thread_jumps(struct ew_job *job)
{
    struct ew_arena arena = {0};
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module) {
        if (!ew_has_counts(job, function))
            continue;
        thread_function(job, &arena, function);
        ew_watch_guards(function);
        changed = true;
        ew_arena_clear(&arena);
    }
    ew_arena_free(&arena);
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
