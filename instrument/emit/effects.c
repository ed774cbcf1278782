#include "instrument/emit/effects.h"

#include "base/os/path.h"

#include <string.h>

LLVMValueRef ew_declare_mark(struct ew_job *job, const char *name, LLVMTypeRef *parameters,
                             unsigned parameter_count)
{
    static const enum ew_attribute harmless[] = {EW_WILL_RETURN, EW_NO_SYNC, EW_NO_FREE,
                                                 EW_NO_CALLBACK, EW_NO_MERGE};
    LLVMValueRef mark = LLVMGetNamedFunction(job->module, name);
    if (mark)
        return mark;
    mark = ew_declare(job, name, LLVMVoidTypeInContext(job->context), parameters, parameter_count);
    for (size_t i = 0; i < EW_LENGTH(harmless); i++)
        ew_attribute_set(mark, harmless[i], 0);
    ew_attribute_set(mark, EW_MEMORY, EW_TOUCHES_HIDDEN_MEMORY);
    return mark;
}

/* Whether this is a C library function, whose calls the optimizer must stay free to hoist and
 * vectorize. Clang marks a math function `const` just as it would a user's function, so LLVM's list
 * of library functions tells them apart. */
static bool is_library_function(struct ew_job *job, LLVMValueRef function)
{
    const char *name = ew_name_of(function);
    return LLVMIsDeclaration(function) &&
           (ew_starts_with(name, "__ctype_") || strcmp(name, "__errno_location") == 0 ||
            strcmp(name, "__dynamic_cast") == 0 ||
            ew_host_is_library_function(job->host, function));
}

static void for_each_promise(struct ew_job *job,
                             void (*change)(LLVMValueRef holder, uint64_t effects))
{
    EW_EACH_FUNCTION (function, job->module) {
        LLVMAttributeRef effects = ew_attribute_get(function, EW_MEMORY);
        if (effects && !LLVMGetIntrinsicID(function) && !is_library_function(job, function))
            change(function, LLVMGetEnumAttributeValue(effects));
        EW_EACH_BLOCK (block, function) {
            EW_EACH_INSTRUCTION (call, block) {
                if (!ew_is_call(call) || !(effects = ew_attribute_get(call, EW_MEMORY)) ||
                    ew_calls_intrinsic(call) || LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                    continue;
                LLVMValueRef callee = ew_callee_of(call);
                if (!callee || !is_library_function(job, callee))
                    change(call, LLVMGetEnumAttributeValue(effects));
            }
        }
    }
}

static void add_hidden_memory(LLVMValueRef holder, uint64_t effects)
{
    ew_attribute_set(holder, EW_MEMORY, effects | EW_TOUCHES_HIDDEN_MEMORY);
    ew_attribute_remove(holder, EW_SPECULATABLE);
}

void ew_effects_admit_probes(struct ew_job *job)
{
    for_each_promise(job, add_hidden_memory);
}

static void drop_promise(LLVMValueRef holder, uint64_t effects)
{
    if (effects & EW_TOUCHES_HIDDEN_MEMORY)
        ew_attribute_remove(holder, EW_MEMORY);
}

void ew_effects_admit_counters(struct ew_job *job)
{
    for_each_promise(job, drop_promise);
}
