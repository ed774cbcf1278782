#include "instrument/counters/branch_patterns.h"

#include "instrument/probes/inline_stacks.h"
#include "instrument/probes/probes.h"
#include "ir/diamond.h"

/* The probe in the arms with the shallowest inline stack, or EW_NONE. Deeper probes belong to
 * callees that were inlined into an arm. */
static uint32_t outermost_probe(struct ew_job *job, struct ew_arena *arena,
                                const struct ew_ir_graph *graph, const struct ew_diamond *diamond)
{
    LLVMValueRef probe = ew_probe_function(job->module);
    uint32_t found = EW_NONE, least_depth = EW_NONE;
    for (int side = 0; side < 2; side++) {
        if (diamond->arm[side] == EW_NONE)
            continue;
        EW_EACH_INSTRUCTION (call, graph->block[diamond->arm[side]]) {
            if (!LLVMIsACallInst(call) || ew_callee_of(call) != probe)
                continue;
            struct ew_inline_stack stack = ew_stack_of_probe(job, arena, call);
            if (ew_stack_is_marked(job, call) && ew_inline_stack_depth(&stack) < least_depth) {
                least_depth = ew_inline_stack_depth(&stack);
                found = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
            }
        }
    }
    return found;
}

/* Null checks and branches with a __builtin_expect are assumed predictable; they are too common to
 * be worth sampling. */
static bool is_surely_regular(struct ew_job *job, LLVMValueRef branch)
{
    LLVMValueRef condition = LLVMGetCondition(branch);
    return LLVMIsAConstant(condition) ||
           LLVMGetMetadata(branch, ew_metadata_kind(job->context, "prof")) ||
           (LLVMIsAICmpInst(condition) && LLVMIsAConstantPointerNull(LLVMGetOperand(condition, 1)));
}

ew_pattern_sites ew_pattern_sites_find(struct ew_job *job, struct ew_arena *arena,
                                       const struct ew_ir_graph *graph,
                                       const struct ew_counter_graph *counter_graph)
{
    ew_pattern_sites pattern_sites = {0};
    if (ew_attribute_get(graph->function, EW_OPT_NONE))
        return pattern_sites;
    bool *in_registers = EW_NEW(arena, bool, graph->cfg.block_count);
    EW_EACH (body, counter_graph->bodies)
        in_registers[body->header] = true;
    for (uint32_t b = 0; b < graph->cfg.block_count; b++) {
        struct ew_diamond diamond;
        if (!ew_diamond_at(graph, b, &diamond) || diamond.has_floating_point ||
            is_surely_regular(job, graph->terminator[b]))
            continue;
        /* Sampling would block the vectorizer, which turns this branch into a select anyway. */
        uint32_t loop = graph->cycles.innermost[b];
        if (diamond.accesses == 0 && loop != EW_NONE && in_registers[loop])
            continue;
        uint32_t probe = outermost_probe(job, arena, graph, &diamond);
        if (probe != EW_NONE)
            EW_PUSH(arena, pattern_sites, (struct ew_pattern_site){graph->terminator[b], probe});
    }
    return pattern_sites;
}
