#include "instrument/emit/access.h"

#include "base/text/text.h"
#include "pipeline/target.h"

#include <inttypes.h>
#include <string.h>

/* As assembly the call is hidden from the back end, which would otherwise give every leaf function
 * a frame. It steps over the red zone, and the runtime steps back. Only r11 changes. */
#define ATTACH_CODE "leaq -128(%rsp), %rsp\n\tcallq __edgewise_attach"

/* The whole lookup, given the module's position. Optimized code keeps the rare call out of line, at
 * the end of the function's section; unoptimized code keeps it in place, for debuggers. */
#define FAST_CODE "movq __edgewise_tls_offset(%rip), $0\n\tmovq %fs:($0), $0\n\taddq $1, $0\n\t"
#define FOUND ".Ledgewise_found${:uid}"
#define RARE ".Ledgewise_rare${:uid}"
static const char SPLIT_LOOKUP[] =
    FAST_CODE "jnc " RARE "\n\t.subsection 1\n" RARE ":\n\t" ATTACH_CODE
              "\n\taddq $1, $0\n\tjmp " FOUND "\n\t.previous\n" FOUND ":";

/* This takes any register, since the back end is slow to find one by its name. */
static const char ANY_REGISTER[] = "=&r,*m,~{memory},~{flags}";
static const char INLINE_LOOKUP[] = FAST_CODE "jc " FOUND "\n\txchgq $0, %r11\n\t" ATTACH_CODE
                                              "\n\txchgq $0, %r11\n\taddq $1, $0\n" FOUND ":";

LLVMValueRef ew_module_position(struct ew_job *job)
{
    static const char name[] = "__edgewise_position";
    LLVMValueRef position = LLVMGetNamedGlobal(job->module, name);
    if (!position) {
        position = LLVMAddGlobal(job->module, LLVMInt64TypeInContext(job->context), name);
        LLVMSetLinkage(position, LLVMInternalLinkage);
        LLVMSetInitializer(position, ew_int(job, 64, 0));
        ew_host_exempt_from_sanitizers(position);
    }
    return position;
}

LLVMValueRef ew_unchecked(struct ew_job *job, LLVMValueRef instruction)
{
    ew_set_metadata(job, instruction, "nosanitize", LLVMMDNodeInContext2(job->context, NULL, 0));
    return instruction;
}

static LLVMValueRef load(struct ew_job *job, LLVMValueRef address)
{
    return ew_unchecked(
        job, LLVMBuildLoad2(job->builder, LLVMInt64TypeInContext(job->context), address, ""));
}

static LLVMValueRef runtime_variable(struct ew_job *job, const char *name)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(job->module, name);
    if (!variable) {
        variable = LLVMAddGlobal(job->module, LLVMInt64TypeInContext(job->context), name);
        LLVMSetVisibility(variable, LLVMHiddenVisibility);
    }
    return variable;
}

static bool targets_x86(const struct ew_job *job)
{
    return strcmp(ew_target_machine(LLVMGetTarget(job->module)), "x86_64") == 0;
}

static LLVMValueRef function_at_builder(const struct ew_job *job)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(job->builder));
}

/* Without optimization the back end spends four instructions on an increment. */
static bool is_written_by_hand(const struct ew_job *job)
{
    return targets_x86(job) && ew_attribute_get(function_at_builder(job), EW_OPT_NONE);
}

static LLVMValueRef assembly_of(struct ew_job *job, LLVMTypeRef type, const char *code,
                                const char *constraints)
{
    if (job->settings.has_intel_syntax && targets_x86(job))
        code = ew_format(&job->arena, ".att_syntax\n\t%s\n\t.intel_syntax noprefix", code);
    return LLVMGetInlineAsm(type, code, strlen(code), constraints, strlen(constraints), true, false,
                            LLVMInlineAsmDialectATT, false);
}

static LLVMValueRef build_assembly(struct ew_job *job, LLVMTypeRef result, const char *code,
                                   const char *constraints, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef parameters[2];
    for (unsigned i = 0; i < count && i < EW_LENGTH(parameters); i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef call = ew_unchecked(job, LLVMBuildCall2(job->builder, type,
                                                         assembly_of(job, type, code, constraints),
                                                         arguments, count, ""));
    ew_attribute_set(call, EW_NO_UNWIND, 0);
    return call;
}

/* The back end takes long over each piece of assembly, so an increment joins a lookup before it. */
static void increment_by_hand(struct ew_job *job, LLVMValueRef at, LLVMValueRef counters,
                              uint64_t index)
{
    const char *code = ew_format(&job->arena, "incq %" PRIu64 "($0)", index * sizeof(uint64_t));
    LLVMValueRef lookup = LLVMIsACallInst(counters);
    if (!lookup || LLVMGetPreviousInstruction(at) != lookup ||
        LLVMGetCalledValue(lookup) !=
            assembly_of(job, LLVMGetCalledFunctionType(lookup), INLINE_LOOKUP, ANY_REGISTER)) {
        build_assembly(job, LLVMVoidTypeInContext(job->context), code, "r,~{memory},~{flags}",
                       &counters, 1);
        return;
    }
    code = ew_format(&job->arena, "%s\n\t%s", INLINE_LOOKUP, code);
    LLVMSetOperand(counters, 1,
                   assembly_of(job, LLVMGetCalledFunctionType(counters), code, ANY_REGISTER));
}

/* Volatile, so that what is in memory when a thread stops is a true prefix of what it did. On
 * x86-64 this is one instruction, which a signal handler cannot split. */
void ew_build_increment(struct ew_job *job, LLVMValueRef at, LLVMValueRef counters,
                        LLVMValueRef index, LLVMValueRef amount)
{
    ew_build_before(job, at);
    if (is_written_by_hand(job) && amount == ew_int(job, 64, 1)) {
        increment_by_hand(job, at, counters, LLVMConstIntGetZExtValue(index));
        return;
    }
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(job->builder, LLVMTypeOf(amount), counters, &index, 1, "");
    LLVMValueRef old = load(job, address);
    LLVMSetVolatile(old, true);
    LLVMValueRef sum = LLVMBuildAdd(job->builder, old, amount, "");
    LLVMSetVolatile(ew_unchecked(job, LLVMBuildStore(job->builder, sum, address)), true);
}

/* On x86-64 the arguments go on the stack and every register is kept, so the call constrains
 * nothing. */
void ew_build_sampler_call(struct ew_job *job, const char *name, LLVMValueRef group,
                           LLVMValueRef value)
{
    LLVMTypeRef none = LLVMVoidTypeInContext(job->context);
    LLVMValueRef arguments[] = {group, value};
    if (targets_x86(job)) {
        const char *code = ew_format(
            &job->arena,
            "leaq -128(%%rsp), %%rsp\n\tpushq $1\n\tpushq $0\n\tcallq %s\n\tleaq 144(%%rsp), %%rsp",
            name);
        build_assembly(job, none, code, "r,r,~{flags}", arguments, 2);
        return;
    }
    LLVMValueRef sampler =
        ew_declare(job, name, none, (LLVMTypeRef[]){LLVMTypeOf(group), LLVMTypeOf(value)}, 2);
    LLVMSetFunctionCallConv(sampler, LLVMPreserveMostCallConv);
    ew_build_call(job, sampler, arguments);
}

LLVMBasicBlockRef ew_build_rarely(struct ew_job *job, LLVMValueRef condition, LLVMValueRef at)
{
    LLVMBasicBlockRef head = LLVMGetInstructionParent(at), rare = ew_host_insert_if(condition, at);
    ew_set_metadata(job, LLVMGetBasicBlockTerminator(head), "prof",
                    ew_tagged_numbers(job, "branch_weights", 32, (uint64_t[]){1, 1 << 20}, 2));
    ew_build_before(job, LLVMGetBasicBlockTerminator(rare));
    return rare;
}

/* There is one after most calls, and the back end takes longer over two more blocks than over this.
 */
static LLVMValueRef look_up_in_assembly(struct ew_job *job)
{
    static const char kind[] = "elementtype";
    LLVMValueRef position = ew_module_position(job);
    LLVMValueRef lookup = build_assembly(
        job, LLVMPointerTypeInContext(job->context, 0),
        is_written_by_hand(job) ? INLINE_LOOKUP : SPLIT_LOOKUP,
        is_written_by_hand(job) ? ANY_REGISTER : "=&{r11},*m,~{flags}", &position, 1);
    LLVMAddCallSiteAttribute(
        lookup, 1,
        LLVMCreateTypeAttribute(job->context,
                                LLVMGetEnumAttributeKindForName(kind, sizeof kind - 1),
                                LLVMGlobalGetValueType(position)));
    return lookup;
}

/* LLVM would keep its own reading of the thread pointer across calls. */
static LLVMValueRef load_aarch64_thread_word(struct ew_job *job)
{
    LLVMValueRef offset = load(job, runtime_variable(job, "__edgewise_tls_offset"));
    LLVMValueRef thread =
        build_assembly(job, LLVMTypeOf(offset), "mrs $0, tpidr_el0", "=r", NULL, 0);
    return load(job, LLVMBuildIntToPtr(job->builder, LLVMBuildAdd(job->builder, thread, offset, ""),
                                       LLVMPointerTypeInContext(job->context, 0), ""));
}

LLVMValueRef ew_look_up_counters(struct ew_job *job, LLVMValueRef at)
{
    LLVMBuilderRef builder = job->builder;
    ew_build_before(job, at);
    if (targets_x86(job))
        return look_up_in_assembly(job);
    LLVMValueRef word = load_aarch64_thread_word(job);
    LLVMValueRef sum = ew_build_intrinsic(
        job, "llvm.uadd.with.overflow", (LLVMValueRef[]){word, load(job, ew_module_position(job))});
    LLVMValueRef addresses[2] = {LLVMBuildExtractValue(builder, sum, 0, "")};
    LLVMValueRef unattached = LLVMBuildNot(builder, LLVMBuildExtractValue(builder, sum, 1, ""), "");

    LLVMBasicBlockRef from[2] = {LLVMGetInstructionParent(at)};
    from[1] = ew_build_rarely(job, unattached, at);
    LLVMValueRef attach = ew_declare(job, "__edgewise_attach", LLVMTypeOf(word), NULL, 0);
    LLVMSetFunctionCallConv(attach, LLVMPreserveMostCallConv);
    word = ew_build_call(job, attach, NULL);
    addresses[1] = LLVMBuildAdd(builder, word, load(job, ew_module_position(job)), "");

    LLVMValueRef address = ew_build_phi(job, LLVMGetInstructionParent(at), LLVMTypeOf(word));
    LLVMAddIncoming(address, addresses, from, 2);
    ew_build_before(job, at);
    return LLVMBuildIntToPtr(builder, address, LLVMPointerTypeInContext(job->context, 0), "");
}
