#include "ir/sites.h"

#include "base/os/path.h"

static bool takes_size(LLVMValueRef call)
{
    const char *name = ew_name_of(ew_callee_of(call));
    bool known = ew_starts_with(name, "llvm.memcpy.p") || ew_starts_with(name, "llvm.memset.p") ||
                 strcmp(name, "memcmp") == 0 || strcmp(name, "bcmp") == 0;
    return known && LLVMGetNumArgOperands(call) >= 3 &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 2))) == LLVMIntegerTypeKind;
}

ew_ir_sites ew_ir_sites_find(struct ew_arena *arena, LLVMValueRef function)
{
    ew_ir_sites sites = {0};
    EW_EACH_BLOCK (block, function) {
        EW_EACH_INSTRUCTION (call, block) {
            if (!ew_is_call(call))
                continue;
            LLVMValueRef called = LLVMGetCalledValue(call);
            if (!LLVMIsAConstant(called) && !LLVMIsAInlineAsm(called))
                EW_PUSH(arena, sites, (struct ew_ir_site){call, called, EW_CALL_SITE});
            else if (ew_callee_of(call) && takes_size(call) &&
                     !LLVMIsAConstant(LLVMGetOperand(call, 2)))
                EW_PUSH(arena, sites,
                        (struct ew_ir_site){call, LLVMGetOperand(call, 2), EW_SIZE_SITE});
        }
    }
    return sites;
}
