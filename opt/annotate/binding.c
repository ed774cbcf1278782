#include "opt/annotate/binding.h"

#include "base/os/path.h"
#include "opt/journal.h"

static bool is_in_standard_library(struct ew_job *job, LLVMValueRef callee)
{
    const char *name = ew_name_of(callee);
    return LLVMIsDeclaration(callee) && LLVMGetLinkage(callee) == LLVMExternalLinkage &&
           (ew_starts_with(name, "_ZSt") || ew_starts_with(name, "_ZNSt") ||
            ew_starts_with(name, "_ZNKSt") || ew_host_is_library_function(job->host, callee));
}

void ew_bind_hot_calls(struct ew_job *job, const struct ew_profiled_function *profiled,
                       uint64_t hot_count)
{
    for (uint32_t b = 0; b < profiled->graph.cfg.block_count; b++) {
        if (profiled->match.counts.block[b] < hot_count)
            continue;
        EW_EACH_INSTRUCTION (call, profiled->graph.block[b]) {
            LLVMValueRef callee = ew_is_call(call) ? ew_callee_of(call) : NULL;
            if (ew_calls_named(call, "llvm.mem")) {
                ew_host_bind_runtime_calls(job->module);
                ew_remark(job, call,
                          "copy or fill: calls the C library without the PLT, if it needs a call");
            } else if (callee && is_in_standard_library(job, callee)) {
                ew_attribute_set(callee, EW_NO_LAZY_BINDING, 0);
                ew_remark(
                    job, call,
                    ew_format(&job->arena, "call of %s goes without the PLT", ew_name_of(callee)));
            }
        }
    }
}
