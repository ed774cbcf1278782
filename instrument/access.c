#include "instrument/access.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { FS_ADDRESS_SPACE = 257 };

/* As assembly the call is hidden from the back end, which would otherwise give every leaf
 * function a frame. It steps over the red zone, and the runtime aligns the stack. */
#define ATTACH_CODE "leaq -128(%rsp), %rsp\n\tcallq __edgewise_attach\n\tleaq 128(%rsp), %rsp"

/* The whole lookup, given the address of the module's position. */
#define LOOKUP_CODE                                                                                \
    "movq __edgewise_thread_offset(%rip), %rax\n\tmovq %fs:(%rax), %rax\n\taddq ($1), %rax\n\t"    \
    "jc .Ledgewise${:uid}\n\t" ATTACH_CODE "\n\taddq ($1), %rax\n.Ledgewise${:uid}:"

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
    return ew_starts_with(LLVMGetTarget(job->module), "x86_64");
}

static LLVMValueRef function_at_builder(const struct ew_job *job)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(job->builder));
}

/* The runtime keeps the SSE registers, but not wider ones. Each register named here takes the back
 * end ten microseconds, so a function names only those that it has. */
static const char *attach_constraints(struct ew_job *job, const char *operands)
{
    const char *features = ew_string_attribute(function_at_builder(job), "target-features");
    bool has_avx512 = !features || strstr(features, "+avx512") || strstr(features, "+avx10");
    bool has_avx = has_avx512 || strstr(features, "+avx");
    struct ew_writer text = {.arena = &job->arena};
    ew_text(&text, operands);
    for (int i = 0; has_avx && i < (has_avx512 ? 32 : 16); i++)
        ew_text_format(&text, ",~{xmm%d}", i);
    for (int i = 0; has_avx512 && i < 8; i++)
        ew_text_format(&text, ",~{k%d}", i);
    ew_put_string(&text, ",~{memory},~{flags}");
    return (const char *)text.at;
}

/* Without optimization the back end spends four instructions on an increment, and spills all that
 * is live around the lookup's branch. So there we write both ourselves. */
static bool is_written_by_hand(const struct ew_job *job)
{
    return targets_x86(job) && ew_attribute_get(function_at_builder(job), EW_OPT_NONE);
}

static LLVMValueRef build_assembly(struct ew_job *job, LLVMTypeRef result, const char *code,
                                   const char *constraints, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef parameters[2];
    for (unsigned i = 0; i < count && i < EW_LENGTH(parameters); i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, code, strlen(code), constraints, strlen(constraints), true, false,
                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef call =
        ew_unchecked(job, LLVMBuildCall2(job->builder, type, assembly, arguments, count, ""));
    ew_attribute_set(call, EW_NO_UNWIND, 0);
    return call;
}

/* Volatile, so that what is in memory when a thread stops is a true prefix of what it did. On
 * x86-64 this is one instruction, which a signal handler cannot split. */
void ew_build_increment(struct ew_job *job, LLVMValueRef counters, LLVMValueRef index,
                        LLVMValueRef amount)
{
    if (is_written_by_hand(job) && amount == ew_int(job, 64, 1)) {
        const char *code = ew_format(&job->arena, "incq %llu($0)",
                                     LLVMConstIntGetZExtValue(index) * sizeof(uint64_t));
        build_assembly(job, LLVMVoidTypeInContext(job->context), code, "r,~{memory},~{flags}",
                       &counters, 1);
        return;
    }
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(job->builder, LLVMTypeOf(amount), counters, &index, 1, "");
    LLVMValueRef old = load(job, address);
    LLVMSetVolatile(old, true);
    LLVMValueRef sum = LLVMBuildAdd(job->builder, old, amount, "");
    LLVMSetVolatile(ew_unchecked(job, LLVMBuildStore(job->builder, sum, address)), true);
}

static LLVMValueRef load_thread_word(struct ew_job *job)
{
    if (targets_x86(job)) {
        LLVMValueRef offset = load(job, runtime_variable(job, "__edgewise_thread_offset"));
        return load(job, LLVMBuildIntToPtr(job->builder, offset,
                                           LLVMPointerTypeInContext(job->context, FS_ADDRESS_SPACE),
                                           ""));
    }
    LLVMValueRef word = runtime_variable(job, "__edgewise_thread");
    LLVMSetThreadLocalMode(word, LLVMGeneralDynamicTLSModel);
    return load(job, ew_build_intrinsic(job, "llvm.threadlocal.address", &word));
}

static LLVMValueRef call_attach(struct ew_job *job)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(job->context);
    if (!targets_x86(job)) {
        LLVMValueRef attach = ew_declare(job, "__edgewise_attach", i64, NULL, 0);
        LLVMSetFunctionCallConv(attach, LLVMPreserveMostCallConv);
        return ew_build_call(job, attach, NULL);
    }
    return build_assembly(job, i64, ATTACH_CODE, attach_constraints(job, "={ax}"), NULL, 0);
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

LLVMValueRef ew_look_up_counters(struct ew_job *job, LLVMValueRef at)
{
    LLVMBuilderRef builder = job->builder;
    ew_build_before(job, at);
    if (is_written_by_hand(job))
        return build_assembly(job, LLVMPointerTypeInContext(job->context, 0), LOOKUP_CODE,
                              attach_constraints(job, "=&{ax},r"),
                              &(LLVMValueRef){ew_module_position(job)}, 1);
    LLVMValueRef word = load_thread_word(job);
    LLVMValueRef sum = ew_build_intrinsic(
        job, "llvm.uadd.with.overflow", (LLVMValueRef[]){word, load(job, ew_module_position(job))});
    LLVMValueRef addresses[2] = {LLVMBuildExtractValue(builder, sum, 0, "")};
    LLVMValueRef unattached = LLVMBuildNot(builder, LLVMBuildExtractValue(builder, sum, 1, ""), "");

    LLVMBasicBlockRef from[2] = {LLVMGetInstructionParent(at)};
    from[1] = ew_build_rarely(job, unattached, at);
    word = call_attach(job);
    addresses[1] = LLVMBuildAdd(builder, word, load(job, ew_module_position(job)), "");

    ew_build_before(job, at);
    LLVMValueRef address = LLVMBuildPhi(builder, LLVMTypeOf(word), "");
    LLVMAddIncoming(address, addresses, from, 2);
    return LLVMBuildIntToPtr(builder, address, LLVMPointerTypeInContext(job->context, 0), "");
}
