#include "opt/transform/imported_tables.h"

#include "ir/values.h"

#include <llvm-c/Target.h>

static const char MARK[] = "edgewise.imported";

/* An entry for each ASCII character at least, and for each byte a word at most. */
enum { LEAST_TABLE_BYTES = 128, MOST_TABLE_BYTES = 257 * 8 };

/* Clang gives a table that ends in zeros the type of a struct. */
static bool holds_only_integers(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return holds_only_integers(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (!holds_only_integers(LLVMStructGetTypeAtIndex(type, i)))
            return false;
    return true;
}

enum ew_outcome ew_keep_imported_tables(struct ew_job *job)
{
    enum ew_outcome outcome = EW_UNCHANGED;
    for (LLVMValueRef global = LLVMGetFirstGlobal(job->module); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        if (LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage ||
            !LLVMIsGlobalConstant(global) || !holds_only_integers(type))
            continue;
        uint64_t size_bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(job->module), type);
        if (size_bytes < LEAST_TABLE_BYTES || size_bytes > MOST_TABLE_BYTES)
            continue;
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
        LLVMGlobalSetMetadata(global, ew_metadata_kind(job->context, MARK),
                              LLVMMDNodeInContext2(job->context, NULL, 0));
        outcome = EW_CHANGED;
    }
    return outcome;
}

bool ew_drop_imported_tables(struct ew_job *job)
{
    bool changed = false;
    for (LLVMValueRef global = LLVMGetFirstGlobal(job->module); global;
         global = LLVMGetNextGlobal(global)) {
        if (LLVMGetLinkage(global) != LLVMLinkOnceODRLinkage || !ew_host_has_metadata(global, MARK))
            continue;
        LLVMGlobalEraseMetadata(global, ew_metadata_kind(job->context, MARK));
        LLVMSetInitializer(global, NULL);
        LLVMSetLinkage(global, LLVMExternalLinkage);
        changed = true;
    }
    return changed;
}
