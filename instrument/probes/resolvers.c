#include "instrument/probes/resolvers.h"

#include "base/map.h"
#include "ir/identity.h"

#include <llvm-c/Comdat.h>

struct shield {
    struct ew_arena *arena;
    ew_values uncounted;
    struct ew_map copy_of; /* by original: an index in `uncounted` */
};

static void stop_counting(struct shield *shield, LLVMValueRef function)
{
    ew_attribute_set(function, EW_NO_PROFILE, 0);
    EW_PUSH(shield->arena, shield->uncounted, function);
}

static LLVMValueRef uncounted_copy(struct shield *shield, LLVMValueRef function)
{
    uint32_t *index = ew_map_slot(shield->arena, &shield->copy_of, ew_key_of(function));
    if (*index == EW_NONE) {
        *index = (uint32_t)shield->uncounted.count;
        LLVMValueRef copy = ew_host_clone_function(function);
        LLVMSetLinkage(copy, LLVMInternalLinkage);
        LLVMSetComdat(copy, NULL);
        stop_counting(shield, copy);
    }
    return shield->uncounted.at[*index];
}

void ew_shield_resolvers(struct ew_job *job)
{
    struct shield shield = {.arena = &job->arena};
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(job->module); ifunc;
         ifunc = LLVMGetNextGlobalIFunc(ifunc))
        if (LLVMIsAFunction(LLVMGetGlobalIFuncResolver(ifunc)))
            stop_counting(&shield, LLVMGetGlobalIFuncResolver(ifunc));
    for (size_t i = 0; i < shield.uncounted.count; i++) {
        EW_EACH_BLOCK (block, shield.uncounted.at[i]) {
            EW_EACH_INSTRUCTION (call, block) {
                LLVMValueRef callee = ew_is_call(call) ? ew_callee_of(call) : NULL;
                if (callee && ew_is_profiled(callee))
                    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                                   uncounted_copy(&shield, callee));
            }
        }
    }
}
