#include "instrument/probes/paths.h"

struct numberer {
    struct ew_job *job;
    struct ew_arena *arena;
    const struct ew_mapping *mapping;
    ew_probe_places places;

    /* Of the current decision: */
    const struct ew_decision *decision;
    const struct ew_condition *conditions;
    struct ew_decision_paths paths;
    const bool *const *masks;
    LLVMTypeRef type;
    /* It holds the number of the path or, for masking, a bit for each count that is due. */
    LLVMValueRef variable;
    LLVMValueRef counts_bits; /* a function */
};

/* A binary search for `index`, which is from `low` up to `high`, and counts from `first`. */
static void tell_apart(struct numberer *n, LLVMValueRef index, uint32_t first, uint32_t low,
                       uint32_t high, LLVMValueRef before)
{
    if (high - low == 1) {
        uint32_t count = n->mapping->vectors.at[n->decision->first_vector + first + low];
        EW_PUSH(n->arena, n->places,
                (struct ew_probe_place){n->mapping->counts.at[count].left, before});
        return;
    }
    uint32_t middle = low + (high - low) / 2;
    LLVMBasicBlockRef halves[2];
    ew_build_before(n->job, before);
    ew_host_insert_if_else(
        LLVMBuildICmp(n->job->builder, LLVMIntULT, index, ew_int(n->job, 32, middle), ""), before,
        halves);
    tell_apart(n, index, first, low, middle, LLVMGetBasicBlockTerminator(halves[0]));
    tell_apart(n, index, first, middle, high, LLVMGetBasicBlockTerminator(halves[1]));
}

static void extend_path(struct numberer *n, struct ew_path_step step, LLVMValueRef before)
{
    struct ew_job *job = n->job;
    uint32_t width = n->paths.width[step.condition];
    uint32_t offset = n->paths.offset[step.condition][step.value];
    LLVMValueRef path = width == 1 ? LLVMConstNull(n->type)
                                   : LLVMBuildLoad2(job->builder, n->type, n->variable, "");
    if (n->conditions[step.condition].next[step.value] < EW_FIRST_CONDITION)
        tell_apart(n, path, offset, 0, width, before);
    else if (width == 1 || offset > 0)
        LLVMBuildStore(job->builder, LLVMBuildAdd(job->builder, path, ew_int(job, 32, offset), ""),
                       n->variable);
}

/* do { count(lowest set bit); clear it; } while (any is left); */
static LLVMValueRef build_bit_counter(struct numberer *n)
{
    struct ew_job *job = n->job;
    LLVMBuilderRef builder = job->builder;
    LLVMValueRef function =
        LLVMAddFunction(job->module, "__edgewise_count_unmasked",
                        LLVMFunctionType(LLVMVoidTypeInContext(job->context), &n->type, 1, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ew_attribute_set(function, EW_NO_UNWIND, 0);
    ew_attribute_set(function, EW_NO_INLINE, 0);
    LLVMBasicBlockRef blocks[3];
    for (size_t i = 0; i < EW_LENGTH(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(job->context, function, "");
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMBuildBr(builder, blocks[1]);
    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMBuildRetVoid(builder);

    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMValueRef bits = LLVMBuildPhi(builder, n->type, "");
    LLVMValueRef lowest = LLVMBuildTrunc(
        builder, ew_build_intrinsic(job, "llvm.cttz", (LLVMValueRef[]){bits, ew_int(job, 1, 1)}),
        LLVMInt32TypeInContext(job->context), "");
    LLVMValueRef rest = LLVMBuildAnd(
        builder, bits, LLVMBuildSub(builder, bits, LLVMConstInt(n->type, 1, false), ""), "");
    LLVMAddIncoming(bits, (LLVMValueRef[]){LLVMGetParam(function, 0), rest}, blocks, 2);
    tell_apart(n, lowest, 0, 0, n->decision->vector_count,
               LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, rest, ""), blocks[2], blocks[1]));
    return function;
}

static void extend_bits(struct numberer *n, struct ew_path_step step)
{
    LLVMBuilderRef builder = n->job->builder;
    uint32_t bit = 2 * step.condition + step.value, words = LLVMGetIntTypeWidth(n->type) / 64;
    uint64_t *kept = EW_NEW(n->arena, uint64_t, words), *set = EW_NEW(n->arena, uint64_t, words);
    for (uint32_t c = 0; c < step.condition; c++)
        kept[c / 32] |= (uint64_t)(n->masks[bit][c] ? 0 : 3) << c % 32 * 2;
    set[bit / 64] = (uint64_t)1 << bit % 64;
    LLVMValueRef bits = LLVMConstIntOfArbitraryPrecision(n->type, words, set);
    if (step.condition > 0)
        bits = LLVMBuildOr(builder,
                           LLVMBuildAnd(builder, LLVMBuildLoad2(builder, n->type, n->variable, ""),
                                        LLVMConstIntOfArbitraryPrecision(n->type, words, kept), ""),
                           bits, "");
    if (n->conditions[step.condition].next[step.value] < EW_FIRST_CONDITION)
        ew_build_call(n->job, n->counts_bits, &bits);
    else
        LLVMBuildStore(builder, bits, n->variable);
}

static void begin_decision(struct numberer *n, const struct ew_ir_graph *graph, uint32_t index)
{
    n->decision = &n->mapping->decisions.at[index];
    n->conditions = &n->mapping->conditions.at[n->decision->first_condition];
    uint32_t count = n->decision->condition_count;
    n->paths = ew_decision_paths(n->arena, n->conditions, count);
    n->masks = n->paths.vector_count ? NULL : ew_decision_masks(n->arena, n->conditions, count);
    n->type = LLVMIntTypeInContext(n->job->context, n->masks ? (count + 31) / 32 * 64 : 32);
    n->counts_bits = n->masks ? build_bit_counter(n) : NULL;
    ew_build_before(n->job, LLVMGetFirstInstruction(graph->block[0]));
    n->variable = LLVMBuildAlloca(n->job->builder, n->type, "path");
}

ew_probe_places ew_number_paths(struct ew_job *job, struct ew_arena *arena,
                                const struct ew_ir_graph *graph, const struct ew_mapping *mapping,
                                ew_path_steps steps)
{
    struct numberer n = {.job = job, .arena = arena, .mapping = mapping};
    LLVMValueRef *before = EW_NEW(arena, LLVMValueRef, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        before[i] = ew_ir_edge_place(graph, steps.at[i].edge);
    for (size_t i = 0; i < steps.count; i++) {
        if (i == 0 || steps.at[i].decision != steps.at[i - 1].decision)
            begin_decision(&n, graph, steps.at[i].decision);
        ew_build_before(job, before[i]);
        if (n.masks)
            extend_bits(&n, steps.at[i]);
        else
            extend_path(&n, steps.at[i], before[i]);
    }
    return n.places;
}
