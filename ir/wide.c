#include "ir/wide.h"

#include "pipeline/target.h"

#include <llvm-c/Target.h>
#include <string.h>

static const char MARK[] = "edgewise.wide";

enum { LEAST_PAGE_BYTES = 4096 };

static bool is_x86(LLVMModuleRef module)
{
    return strcmp(ew_target_machine(LLVMGetTarget(module)), "x86_64") == 0;
}

/* The list reads "+sse2,-avx", and the last mention counts. */
static bool has_feature(LLVMValueRef function, const char *name)
{
    bool has = false;
    const char *list = ew_string_attribute(function, "target-features");
    while (list && *list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) + 1 && memcmp(list + 1, name, length - 1) == 0)
            has = list[0] == '+';
        list += length + (list[length] == ',');
    }
    return has;
}

static bool has_any_attribute(LLVMValueRef function, const char *const *names)
{
    for (; *names; names++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(*names, strlen(*names));
        if (kind ? LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != NULL
                 : ew_string_attribute(function, *names) != NULL)
            return true;
    }
    return false;
}

const char *ew_wide_obstacle(LLVMValueRef function)
{
    static const char *const checked[] = {"sanitize_address",
                                          "sanitize_hwaddress",
                                          "sanitize_memory",
                                          "sanitize_memtag",
                                          "sanitize_thread",
                                          "sanitize_type",
                                          "speculative_load_hardening",
                                          NULL};
    static const char *const scalar[] = {
        "noimplicitfloat",           "use-soft-float",
        "aarch64_pstate_sm_body",    "aarch64_pstate_sm_compatible",
        "aarch64_pstate_sm_enabled", NULL};
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    const char *triple = LLVMGetTarget(module);
    /* Android tags the heap of programs that were not built for it. */
    if (!ew_target_machine(triple) || !strstr(triple, "-linux") || strstr(triple, "android") ||
        LLVMPointerSize(LLVMGetModuleDataLayout(module)) != sizeof(uint64_t))
        return "the target is not Linux on x86-64 or AArch64";
    if (has_any_attribute(function, checked) || has_feature(function, "mte"))
        return "its loads are checked, hardened or tagged";
    if (ew_string_attribute(function, "no-builtins"))
        return "the code is freestanding, or built with -fno-builtin";
    if (!has_feature(function, is_x86(module) ? "sse2" : "neon") ||
        has_feature(function, "strict-align") || has_any_attribute(function, scalar))
        return "the function may not use vector loads";
    return NULL;
}

LLVMValueRef ew_build_within_page(struct ew_job *job, LLVMValueRef address, unsigned size_bytes)
{
    LLVMBuilderRef b = job->builder;
    LLVMValueRef number = LLVMBuildPtrToInt(b, address, LLVMInt32TypeInContext(job->context), "");
    return LLVMBuildICmp(b, LLVMIntULE,
                         LLVMBuildAnd(b, number, ew_int(job, 32, LEAST_PAGE_BYTES - 1), ""),
                         ew_int(job, 32, LEAST_PAGE_BYTES - size_bytes), "");
}

static LLVMTypeRef vector_of(struct ew_job *job, unsigned count, unsigned bits)
{
    return LLVMVectorType(LLVMIntTypeInContext(job->context, bits), count);
}

static LLVMValueRef build_vector_load(struct ew_job *job, LLVMValueRef address)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(job->builder));
    bool x86 = is_x86(job->module);
    /* Some processors stall on the old encoding among AVX instructions. */
    const char *text = !x86                           ? "ldr ${0:q}, $1"
                       : has_feature(function, "avx") ? "vmovdqu $1, $0"
                                                      : "movdqu $1, $0";
    if (x86 && job->settings.has_intel_syntax)
        text = ew_format(&job->arena, ".att_syntax\n\t%s\n\t.intel_syntax noprefix", text);
    const char *constraints = x86 ? "=x,*m" : "=w,*Q";
    LLVMTypeRef bytes = vector_of(job, EW_VECTOR_BYTES, 8), pointer = LLVMTypeOf(address);
    LLVMTypeRef type = LLVMFunctionType(bytes, &pointer, 1, false);
    LLVMValueRef load =
        LLVMBuildCall2(job->builder, type,
                       LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                                        false, false, LLVMInlineAsmDialectATT, false),
                       &address, 1, "");
    /* The operand is one byte, so that it claims no more than the program does. */
    static const char element[] = "elementtype";
    LLVMAddCallSiteAttribute(
        load, 1,
        LLVMCreateTypeAttribute(job->context,
                                LLVMGetEnumAttributeKindForName(element, sizeof element - 1),
                                LLVMInt8TypeInContext(job->context)));
    ew_attribute_set(load, EW_MEMORY, EW_READS_ARGUMENT_MEMORY);
    ew_attribute_set(load, EW_NO_UNWIND, 0);
    ew_set_metadata(job, load, MARK, LLVMMDNodeInContext2(job->context, NULL, 0));
    return LLVMBuildFreeze(job->builder, load, "");
}

bool ew_is_wide_load(LLVMValueRef instruction)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMIsACallInst(instruction) &&
           LLVMGetMetadata(instruction, ew_metadata_kind(context, MARK));
}

LLVMValueRef ew_build_wide_load(struct ew_job *job, LLVMValueRef address, unsigned lanes)
{
    if (lanes == EW_VECTOR_BYTES)
        return build_vector_load(job, address);
    LLVMValueRef half = ew_int(job, 64, lanes / 2), order[EW_MOST_LANES];
    LLVMValueRef low = ew_build_wide_load(job, address, lanes / 2);
    LLVMValueRef high = ew_build_wide_load(
        job,
        LLVMBuildGEP2(job->builder, LLVMInt8TypeInContext(job->context), address, &half, 1, ""),
        lanes / 2);
    for (unsigned i = 0; i < lanes; i++)
        order[i] = ew_int(job, 32, i);
    return LLVMBuildShuffleVector(job->builder, low, high, LLVMConstVector(order, lanes), "");
}

LLVMValueRef ew_build_splat(struct ew_job *job, LLVMValueRef element, unsigned lanes)
{
    LLVMValueRef none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(element), lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(job->builder, none, element, ew_int(job, 64, 0), "");
    return LLVMBuildShuffleVector(job->builder, first, none,
                                  LLVMConstNull(vector_of(job, lanes, 32)), "");
}

LLVMValueRef ew_build_lane_mask(struct ew_job *job, LLVMValueRef truths)
{
    LLVMBuilderRef b = job->builder;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(truths));
    if (is_x86(job->module))
        return LLVMBuildBitCast(b, truths, LLVMIntTypeInContext(job->context, lanes), "");
    /* NEON cannot gather a bit from each lane, but one narrowing shift keeps four. */
    LLVMValueRef pairs = LLVMBuildBitCast(b, LLVMBuildSExt(b, truths, vector_of(job, lanes, 8), ""),
                                          vector_of(job, lanes / 2, 16), "");
    pairs = LLVMBuildLShr(b, pairs, ew_build_splat(job, ew_int(job, 16, 4), lanes / 2), "");
    return LLVMBuildBitCast(b, LLVMBuildTrunc(b, pairs, vector_of(job, lanes / 2, 8), ""),
                            LLVMIntTypeInContext(job->context, 4 * lanes), "");
}

LLVMValueRef ew_build_false_lanes(struct ew_job *job, LLVMValueRef mask, bool from_last)
{
    LLVMValueRef bits = ew_build_intrinsic(job, from_last ? "llvm.ctlz" : "llvm.cttz",
                                           (LLVMValueRef[]){mask, ew_int(job, 1, 0)});
    bits = LLVMBuildIntCast2(job->builder, bits, LLVMInt64TypeInContext(job->context), false, "");
    return is_x86(job->module) ? bits : LLVMBuildLShr(job->builder, bits, ew_int(job, 64, 2), "");
}
