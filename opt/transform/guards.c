#include "opt/transform/guards.h"

#include "ir/values.h"

static const char MARK[] = "edgewise-guards";

static unsigned weights_kind(LLVMValueRef instruction)
{
    return ew_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(instruction)), "prof");
}

static bool is_test(LLVMValueRef terminator)
{
    return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator);
}

void ew_watch_guards(LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, MARK, "");
}

LLVMValueRef ew_weights_to_keep(LLVMValueRef test, size_t exiting_count)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(test));
    return exiting_count > 1 && is_test(test) && ew_string_attribute(function, MARK)
               ? LLVMGetMetadata(test, weights_kind(test))
               : NULL;
}

void ew_weigh_guard(LLVMValueRef entry, LLVMValueRef test, LLVMValueRef weights)
{
    if (!is_test(entry) || !is_test(test)) /* it was not rotated, or is always entered */
        return;
    LLVMSetMetadata(entry, weights_kind(entry), weights);
    LLVMSetMetadata(test, weights_kind(test), weights);
}
