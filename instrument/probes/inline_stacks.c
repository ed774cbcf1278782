#include "instrument/probes/inline_stacks.h"

static const char KIND[] = "callsite";

static void mark(struct ew_job *job, LLVMValueRef call, uint32_t id)
{
    LLVMMetadataRef number = LLVMValueAsMetadata(ew_int(job, 64, id));
    ew_set_metadata(job, call, KIND, LLVMMDNodeInContext2(job->context, &number, 1));
}

void ew_stack_mark_calls(struct ew_job *job, struct ew_arena *arena,
                         const struct ew_function *function, ew_values calls)
{
    const uint32_t *ids = ew_fingerprint_call_ids(arena, function, &function->key);
    for (size_t i = 0; i < calls.count; i++)
        if (!LLVMIsDeclaration(ew_callee_of(calls.at[i])))
            mark(job, calls.at[i], ids[i]);
}

void ew_stack_mark_probe(struct ew_job *job, LLVMValueRef probe)
{
    mark(job, probe, 0);
}

bool ew_stack_is_marked(struct ew_job *job, LLVMValueRef probe)
{
    return LLVMGetMetadata(probe, ew_metadata_kind(job->context, KIND)) != NULL;
}

struct ew_inline_stack ew_stack_of_probe(struct ew_job *job, struct ew_arena *arena,
                                         LLVMValueRef probe)
{
    unsigned count;
    const LLVMValueRef *numbers = ew_metadata_operands(
        arena, LLVMGetMetadata(probe, ew_metadata_kind(job->context, KIND)), &count);
    struct ew_inline_stack stack = {0};
    for (unsigned i = 1; i < count && i <= EW_MOST_CONTEXT_DEPTH; i++)
        stack.calls[i - 1] = (uint32_t)LLVMConstIntGetZExtValue(numbers[i]);
    return stack;
}

void ew_stacks_remove(struct ew_job *job)
{
    unsigned kind = ew_metadata_kind(job->context, KIND);
    EW_EACH_FUNCTION (function, job->module)
        EW_EACH_BLOCK (block, function)
            EW_EACH_INSTRUCTION (instruction, block)
                LLVMSetMetadata(instruction, kind, NULL);
}
