#include "ir/estimate.h"

#include "cfg/frequency.h"
#include "cfg/probability.h"

#include <stdio.h>

static void read_weights(struct ew_arena *arena, const struct ew_ir_graph *graph, uint32_t b,
                         unsigned prof_kind, uint64_t *count)
{
    unsigned operand_count, successors = graph->successor_start[b + 1] - graph->successor_start[b];
    const LLVMValueRef *operands = ew_metadata_operands(
        arena, LLVMGetMetadata(graph->terminator[b], prof_kind), &operand_count);
    if (!ew_metadata_has_tag(operands, operand_count, "branch_weights") ||
        operand_count <= successors)
        return;
    const LLVMValueRef *weights = operands + operand_count - successors; /* after any second tag */
    for (unsigned i = 0; i < successors; i++)
        if (LLVMIsAConstantInt(weights[i]))
            count[graph->successor_edge[graph->successor_start[b] + i]] +=
                LLVMConstIntGetZExtValue(weights[i]);
}

/* Which successor of a two-way branch is the unlikely one, or -1. */
static int unlikely_successor(LLVMValueRef condition)
{
    if (!LLVMIsAICmpInst(condition))
        return -1;
    LLVMValueRef left = LLVMGetOperand(condition, 0), right = LLVMGetOperand(condition, 1);
    bool constant = LLVMIsAConstantInt(right) && LLVMGetIntTypeWidth(LLVMTypeOf(right)) <= 64;
    long long value = constant ? LLVMConstIntGetSExtValue(right) : 0;
    bool pointers = LLVMGetTypeKind(LLVMTypeOf(left)) == LLVMPointerTypeKind;
    /* A flag is as often clear as set, and a tag is usually tested for its common value. */
    bool tests_flag = LLVMGetInstructionOpcode(left) == LLVMAnd;
    bool equality_is_rare = pointers || (constant && value <= 0 && !tests_flag);
    switch (LLVMGetICmpPredicate(condition)) {
    case LLVMIntEQ:
        return equality_is_rare ? 0 : -1;
    case LLVMIntNE:
        return equality_is_rare ? 1 : -1;
    case LLVMIntSLT:
    case LLVMIntSLE:
        return constant && (value == 0 || value == 1) ? 0 : -1;
    case LLVMIntSGT:
    case LLVMIntSGE:
        return constant && (value == 0 || value == -1) ? 1 : -1;
    default:
        return -1;
    }
}

static bool is_cold(const struct ew_ir_graph *graph, uint32_t b)
{
    if (LLVMIsAUnreachableInst(graph->terminator[b]) || LLVMIsAResumeInst(graph->terminator[b]))
        return true;
    EW_EACH_INSTRUCTION (instruction, graph->block[b])
        if (ew_is_call(instruction) && ew_call_has(instruction, EW_COLD))
            return true;
    return false;
}

struct ew_estimate ew_ir_estimate(struct ew_arena *arena, const struct ew_ir_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    unsigned prof_kind = ew_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(graph->function)), "prof");
    uint64_t *count = EW_NEW(arena, uint64_t, cfg->edge_count);
    enum ew_edge_hint *hint = EW_NEW(arena, enum ew_edge_hint, cfg->edge_count);
    bool *cold = EW_NEW(arena, bool, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        cold[b] = b > 0 && is_cold(graph, b);
        if (ew_out_degree(cfg, b) < 2)
            continue;
        LLVMValueRef terminator = graph->terminator[b];
        read_weights(arena, graph, b, prof_kind, count);
        if (LLVMIsAInvokeInst(terminator))
            hint[ew_out_edge(cfg, b, 1)] = EW_RARE;
        int unlikely =
            LLVMIsABranchInst(terminator) ? unlikely_successor(LLVMGetCondition(terminator)) : -1;
        if (unlikely >= 0)
            hint[ew_out_edge(cfg, b, (uint32_t)unlikely)] = EW_UNLIKELY;
    }
    double *probability = ew_probability_find(arena, cfg, &graph->cycles,
                                              (struct ew_branch_facts){count, hint, cold});
    return (struct ew_estimate){probability,
                                ew_frequency_find(arena, cfg, &graph->cycles, probability)};
}

void ew_set_probabilities(struct ew_job *job, LLVMValueRef terminator, const double *shares)
{
    unsigned count = LLVMGetNumSuccessors(terminator);
    double sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += EW_MAX(shares[i], 0);
    uint64_t *weights = EW_NEW(&job->arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        weights[i] = shares[i] > 0 ? (uint64_t)(shares[i] / sum * (1 << 30)) : 0;
    ew_set_metadata(job, terminator, "prof",
                    ew_tagged_numbers(job, "branch_weights", 32, weights, count));
}

enum ew_outcome ew_print_frequencies(struct ew_job *job)
{
    EW_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct ew_arena arena = {0};
        struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
        struct ew_estimate estimate = ew_ir_estimate(&arena, &graph);
        printf("function %s\n", ew_name_of(function));
        for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
            printf("  block %u (%s): frequency %.9g", b,
                   ew_name_of(LLVMBasicBlockAsValue(graph.block[b])), estimate.frequency[b]);
            EW_EACH_OUT (e, &graph.cfg, b)
                printf(", to %u %.6f", graph.cfg.edge[e].dst, estimate.probability[e]);
            putchar('\n');
        }
        ew_arena_free(&arena);
    }
    return EW_UNCHANGED;
}
