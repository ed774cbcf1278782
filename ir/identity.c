#include "ir/identity.h"

#include "base/path.h"

bool ew_is_profiled(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !ew_attribute_get(function, EW_NAKED) &&
           !ew_attribute_get(function, EW_NO_PROFILE);
}

const char *ew_unit_of(struct ew_arena *arena, LLVMValueRef function)
{
    if (!ew_has_local_linkage(function))
        return "";
    size_t length;
    const char *name = LLVMGetSourceFileName(LLVMGetGlobalParent(function), &length);
    return ew_path_join(arena, "", ew_copy(arena, name, length));
}
