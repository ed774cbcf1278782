#include "instrument/selects.h"

/* About what LLVM's SimplifyCFG is willing to execute on both paths. */
enum { MOST_INSTRUCTIONS = 4 };

static bool is_safe_to_speculate(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMFDiv:
    case LLVMFRem:
        return false;
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMGetElementPtr:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMExtractValue:
        return true;
    case LLVMCall:
        return ew_calls_intrinsic(instruction) && ew_call_has(instruction, EW_SPECULATABLE);
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

/* Whether `b` is a cheap block with one way in and one way out. */
static bool is_arm(const struct ew_ir_graph *graph, uint32_t b, LLVMValueRef probe, unsigned *cost)
{
    if (ew_in_degree(&graph->cfg, b) != 1 || ew_out_degree(&graph->cfg, b) != 1 ||
        !LLVMIsABranchInst(graph->terminator[b]))
        return false;
    *cost = 0;
    EW_EACH_INSTRUCTION (instruction, graph->block[b]) {
        if (instruction == graph->terminator[b] ||
            (ew_is_call(instruction) && ew_callee_of(instruction) == probe))
            continue;
        if (!is_safe_to_speculate(instruction) || ++*cost > MOST_INSTRUCTIONS)
            return false;
    }
    return true;
}

static void mark_branch(const struct ew_ir_graph *graph, uint32_t b, LLVMValueRef probe,
                        struct ew_select_arms *arms)
{
    const struct ew_cfg *cfg = &graph->cfg;
    uint32_t edge[2], block[2], join[2];
    unsigned cost[2];
    bool arm[2];
    for (uint32_t side = 0; side < 2; side++) {
        edge[side] = ew_out_edge(cfg, b, side);
        block[side] = cfg->edge[edge[side]].dst;
        arm[side] = is_arm(graph, block[side], probe, &cost[side]);
        join[side] = arm[side] ? cfg->edge[ew_out_edge(cfg, block[side], 0)].dst : block[side];
    }
    if (join[0] != join[1] || (arm[0] && arm[1] && cost[0] + cost[1] > MOST_INSTRUCTIONS))
        return;
    for (uint32_t side = 0; side < 2; side++) {
        arms->of_edge[edge[side]] = edge[side];
        if (arm[side])
            arms->of_block[block[side]] = arms->of_edge[ew_out_edge(cfg, block[side], 0)] =
                edge[side];
    }
}

struct ew_select_arms ew_select_arms_find(struct ew_arena *arena, const struct ew_ir_graph *graph,
                                          LLVMValueRef probe)
{
    struct ew_select_arms arms = {.of_block = ew_new_ids(arena, graph->cfg.block_count),
                                  .of_edge = ew_new_ids(arena, graph->cfg.edge_count)};
    if (ew_attribute_get(graph->function, EW_OPT_NONE))
        return arms;
    for (uint32_t b = 0; b < graph->cfg.block_count; b++)
        if (ew_out_degree(&graph->cfg, b) == 2 && LLVMIsABranchInst(graph->terminator[b]))
            mark_branch(graph, b, probe, &arms);
    return arms;
}
