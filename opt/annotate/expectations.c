#include "opt/annotate/expectations.h"

/* The llvm.expect call that feeds a condition through clang's casts and comparisons, or NULL. */
static LLVMValueRef find_expectation(LLVMValueRef condition)
{
    while (LLVMIsACastInst(condition) || LLVMIsAICmpInst(condition) ||
           LLVMGetInstructionOpcode(condition) == LLVMXor)
        condition = LLVMGetOperand(condition, 0);
    return ew_calls_named(condition, "llvm.expect") ? condition : NULL;
}

static bool is_zero(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMIsNull(value);
}

int ew_expected_successor(LLVMValueRef terminator)
{
    if (!LLVMIsABranchInst(terminator) || !LLVMIsConditional(terminator))
        return -1;
    LLVMValueRef at = LLVMGetCondition(terminator), call = find_expectation(at);
    if (!call || !LLVMIsAConstantInt(LLVMGetOperand(call, 1)) ||
        ew_calls_named(call, "llvm.expect.with.probability"))
        return -1;
    bool is_false = is_zero(LLVMGetOperand(call, 1));
    for (; at != call; at = LLVMGetOperand(at, 0)) {
        if (LLVMIsACastInst(at))
            continue;
        LLVMValueRef other = LLVMGetOperand(at, 1);
        bool negates = LLVMIsAICmpInst(at) ? LLVMGetICmpPredicate(at) == LLVMIntEQ && is_zero(other)
                                           : LLVMIsAConstantInt(other) && !is_zero(other) &&
                                                 LLVMGetIntTypeWidth(LLVMTypeOf(other)) == 1;
        if (!negates && !(LLVMGetICmpPredicate(at) == LLVMIntNE && is_zero(other)))
            return -1;
        is_false ^= negates;
    }
    return is_false;
}

void ew_drop_expectation(LLVMValueRef terminator)
{
    if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
        return;
    for (LLVMValueRef call; (call = find_expectation(LLVMGetOperand(terminator, 0)));) {
        LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
        LLVMInstructionEraseFromParent(call);
    }
}
