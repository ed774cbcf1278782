#include "ir/identity.h"

#include "base/os/path.h"

#include <string.h>

bool ew_is_sample_probe(LLVMValueRef instruction)
{
    return ew_calls_named(instruction, EW_SAMPLE_PROBE_NAME);
}

bool ew_is_profiled(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !ew_attribute_get(function, EW_NAKED) &&
           !ew_attribute_get(function, EW_NO_PROFILE);
}

const char *ew_source_file_of(struct ew_arena *arena, LLVMModuleRef module)
{
    size_t length;
    const char *name = LLVMGetSourceFileName(module, &length);
    return ew_path_join(arena, "", ew_copy(arena, name, length));
}

const char *ew_unit_of(struct ew_arena *arena, LLVMValueRef function)
{
    return ew_has_local_linkage(function) ? ew_source_file_of(arena, LLVMGetGlobalParent(function))
                                          : "";
}
