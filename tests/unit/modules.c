#include "tests/unit/modules.h"

#include <llvm-c/IRReader.h>

struct ew_job ew_test_job(const char *text)
{
    struct ew_job job = {.context = LLVMContextCreate()};
    char *message;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
    if (LLVMParseIRInContext(job.context, buffer, &job.module, &message))
        fail_msg("%s", message);
    job.builder = LLVMCreateBuilderInContext(job.context);
    return job;
}

void ew_test_job_free(struct ew_job *job)
{
    LLVMDisposeBuilder(job->builder);
    LLVMContextDispose(job->context);
    ew_arena_free(&job->arena);
}

LLVMValueRef ew_test_named(const struct ew_job *job, const char *name)
{
    EW_EACH_BLOCK (block, LLVMGetNamedFunction(job->module, "f")) {
        if (strcmp(LLVMGetBasicBlockName(block), name) == 0)
            return LLVMBasicBlockAsValue(block);
        EW_EACH_INSTRUCTION (instruction, block)
            if (strcmp(ew_name_of(instruction), name) == 0)
                return instruction;
    }
    fail_msg("nothing is called %s", name);
    return NULL;
}
