#include "ir/values.h"

#include "base/os/path.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

const char *ew_name_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool ew_has_local_linkage(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool ew_has_address_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!ew_is_call(LLVMGetUser(use)) || LLVMGetCalledValue(LLVMGetUser(use)) != function)
            return true;
    return false;
}

bool ew_is_call(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr;
}

LLVMValueRef ew_callee_of(LLVMValueRef call)
{
    return LLVMIsAFunction(LLVMGetCalledValue(call));
}

bool ew_calls_intrinsic(LLVMValueRef call)
{
    LLVMValueRef callee = ew_callee_of(call);
    return callee && LLVMGetIntrinsicID(callee) != 0;
}

bool ew_calls_named(LLVMValueRef value, const char *prefix)
{
    return LLVMIsACallInst(value) && ew_callee_of(value) &&
           ew_starts_with(ew_name_of(ew_callee_of(value)), prefix);
}

static unsigned kind_of(enum ew_attribute attribute)
{
    static const char *const names[EW_ATTRIBUTE_COUNT] = {
        [EW_COLD] = "cold",
        [EW_HOT] = "hot",
        [EW_INLINE_HINT] = "inlinehint",
        [EW_MEMORY] = "memory",
        [EW_NAKED] = "naked",
        [EW_NO_CALLBACK] = "nocallback",
        [EW_NO_FREE] = "nofree",
        [EW_NO_INLINE] = "noinline",
        [EW_NO_LAZY_BINDING] = "nonlazybind",
        [EW_NO_MERGE] = "nomerge",
        [EW_NO_PROFILE] = "noprofile",
        [EW_NO_RETURN] = "noreturn",
        [EW_NO_SYNC] = "nosync",
        [EW_NO_UNWIND] = "nounwind",
        [EW_OPT_NONE] = "optnone",
        [EW_RETURNS_TWICE] = "returns_twice",
        [EW_SPECULATABLE] = "speculatable",
        [EW_UNSPLIT_COROUTINE] = "presplitcoroutine",
        [EW_WILL_RETURN] = "willreturn",
    };
    static _Atomic unsigned kinds[EW_ATTRIBUTE_COUNT]; /* LLVM looks names up slowly */
    if (!kinds[attribute])
        kinds[attribute] =
            LLVMGetEnumAttributeKindForName(names[attribute], strlen(names[attribute]));
    return kinds[attribute];
}

LLVMAttributeRef ew_attribute_get(LLVMValueRef holder, enum ew_attribute attribute)
{
    return (LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(
        holder, LLVMAttributeFunctionIndex, kind_of(attribute));
}

void ew_attribute_set(LLVMValueRef holder, enum ew_attribute attribute, uint64_t value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(holder));
    (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        holder, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(context, kind_of(attribute), value));
}

void ew_attribute_remove(LLVMValueRef holder, enum ew_attribute attribute)
{
    (LLVMIsAFunction(holder) ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
        holder, LLVMAttributeFunctionIndex, kind_of(attribute));
}

const char *ew_string_attribute(LLVMValueRef function, const char *name)
{
    unsigned length;
    LLVMAttributeRef found = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                           name, (unsigned)strlen(name));
    return found ? LLVMGetStringAttributeValue(found, &length) : NULL;
}

bool ew_call_has(LLVMValueRef call, enum ew_attribute attribute)
{
    LLVMValueRef callee = ew_callee_of(call);
    return ew_attribute_get(call, attribute) || (callee && ew_attribute_get(callee, attribute));
}

LLVMValueRef ew_declare(struct ew_job *job, const char *name, LLVMTypeRef result,
                        LLVMTypeRef *parameters, unsigned parameter_count)
{
    LLVMValueRef function = LLVMGetNamedFunction(job->module, name);
    if (function)
        return function;
    function = LLVMAddFunction(job->module, name,
                               LLVMFunctionType(result, parameters, parameter_count, false));
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    ew_attribute_set(function, EW_NO_UNWIND, 0);
    return function;
}

LLVMValueRef ew_build_call(struct ew_job *job, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMValueRef call = LLVMBuildCall2(job->builder, LLVMGlobalGetValueType(function), function,
                                       arguments, LLVMCountParams(function), "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef ew_build_intrinsic(struct ew_job *job, const char *name, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    return ew_build_call(job,
                         LLVMGetIntrinsicDeclaration(
                             job->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1),
                         arguments);
}

void ew_build_before(struct ew_job *job, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(job->builder, instruction);
    LLVMSetCurrentDebugLocation2(job->builder, NULL);
}

LLVMValueRef ew_build_phi(struct ew_job *job, LLVMBasicBlockRef block, LLVMTypeRef type)
{
    LLVMPositionBuilderBeforeDbgRecords(job->builder, block, LLVMGetFirstInstruction(block));
    LLVMSetCurrentDebugLocation2(job->builder, NULL);
    return LLVMBuildPhi(job->builder, type, "");
}

LLVMValueRef ew_block_start(LLVMBasicBlockRef block)
{
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(at) || LLVMIsALandingPadInst(at) || LLVMIsAAllocaInst(at))
        at = LLVMGetNextInstruction(at);
    return at;
}

LLVMValueRef ew_incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != block)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

void ew_redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef target)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == old)
            LLVMSetSuccessor(terminator, i, target);
}

uint32_t ew_first_line(LLVMBasicBlockRef block)
{
    EW_EACH_INSTRUCTION (instruction, block)
        if (LLVMInstructionGetDebugLoc(instruction) && LLVMGetDebugLocLine(instruction) != 0)
            return LLVMGetDebugLocLine(instruction);
    return 0;
}

LLVMValueRef ew_int(struct ew_job *job, unsigned bits, uint64_t value)
{
    return LLVMConstInt(LLVMIntTypeInContext(job->context, bits), value, false);
}

unsigned ew_metadata_kind(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

LLVMMetadataRef ew_metadata_string(struct ew_job *job, const char *text)
{
    return LLVMMDStringInContext2(job->context, text, strlen(text));
}

LLVMMetadataRef ew_tagged_numbers(struct ew_job *job, const char *tag, unsigned bits,
                                  const uint64_t *values, size_t count)
{
    LLVMMetadataRef *operands = EW_NEW(&job->arena, LLVMMetadataRef, count + 1);
    operands[0] = ew_metadata_string(job, tag);
    for (size_t i = 0; i < count; i++)
        operands[i + 1] = LLVMValueAsMetadata(ew_int(job, bits, values[i]));
    return LLVMMDNodeInContext2(job->context, operands, count + 1);
}

void ew_set_metadata(struct ew_job *job, LLVMValueRef instruction, const char *kind,
                     LLVMMetadataRef node)
{
    LLVMSetMetadata(instruction, ew_metadata_kind(job->context, kind),
                    LLVMMetadataAsValue(job->context, node));
}

LLVMValueRef *ew_metadata_operands(struct ew_arena *arena, LLVMValueRef node, unsigned *count)
{
    *count = node ? LLVMGetMDNodeNumOperands(node) : 0;
    if (*count == 0)
        return NULL;
    LLVMValueRef *operands = EW_NEW(arena, LLVMValueRef, *count);
    LLVMGetMDNodeOperands(node, operands);
    return operands;
}

bool ew_metadata_has_tag(const LLVMValueRef *operands, unsigned count, const char *tag)
{
    unsigned length = 0;
    const char *text = count > 0 && operands[0] ? LLVMGetMDString(operands[0], &length) : NULL;
    return text && length == strlen(tag) && memcmp(text, tag, length) == 0;
}

bool ew_has_module_flag(LLVMModuleRef module, const char *name)
{
    return LLVMGetModuleFlag(module, name, strlen(name)) != NULL;
}

static const char ENTRY_COUNT[] = "function_entry_count";

void ew_set_entry_count(struct ew_job *job, LLVMValueRef function, uint64_t count)
{
    count = EW_MIN(count, INT64_MAX); /* all ones means "unknown" */
    LLVMGlobalSetMetadata(function, ew_metadata_kind(job->context, "prof"),
                          ew_tagged_numbers(job, ENTRY_COUNT, 64, &count, 1));
}

uint64_t ew_entry_count(struct ew_job *job, LLVMValueRef function)
{
    size_t entry_count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &entry_count);
    uint64_t result = 0;
    for (unsigned i = 0, count; i < entry_count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != ew_metadata_kind(job->context, "prof"))
            continue;
        LLVMValueRef *operands = ew_metadata_operands(
            &job->arena,
            LLVMMetadataAsValue(job->context, LLVMValueMetadataEntriesGetMetadata(entries, i)),
            &count);
        if (ew_metadata_has_tag(operands, count, ENTRY_COUNT))
            result = LLVMConstIntGetZExtValue(operands[1]);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return result;
}
