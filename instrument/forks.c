#include "instrument/forks.h"

static LLVMValueRef as_long(struct ew_job *job, LLVMValueRef value)
{
    return LLVMBuildIntCast2(job->builder, value, LLVMInt64TypeInContext(job->context), true, "");
}

static void call_runtime(struct ew_job *job, const char *name, LLVMValueRef *arguments,
                         unsigned count)
{
    LLVMTypeRef types[2];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    ew_build_call(job, ew_declare(job, name, LLVMVoidTypeInContext(job->context), types, count),
                  arguments);
}

static bool is_integer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
}

static void report_fork(struct ew_job *job, LLVMValueRef call)
{
    ew_build_before(job, LLVMGetNextInstruction(call));
    call_runtime(job, "__edgewise_after_fork", (LLVMValueRef[]){as_long(job, call)}, 1);
}

static void report_syscall(struct ew_job *job, LLVMValueRef call)
{
    if (LLVMGetNumArgOperands(call) == 0 || !is_integer(LLVMGetOperand(call, 0)))
        return;
    ew_build_before(job, LLVMGetNextInstruction(call));
    call_runtime(job, "__edgewise_after_syscall",
                 (LLVMValueRef[]){as_long(job, call), as_long(job, LLVMGetOperand(call, 0))}, 2);
}

/* clone(function, stack, flags, argument, ...): the runtime may put its own start in between. */
static void report_clone(struct ew_job *job, LLVMValueRef call)
{
    static const unsigned operand[] = {0, 3};
    LLVMTypeRef pointer = LLVMPointerTypeInContext(job->context, 0);
    if (LLVMGetNumArgOperands(call) < 4 || !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) ||
        LLVMTypeOf(LLVMGetOperand(call, 0)) != pointer ||
        LLVMTypeOf(LLVMGetOperand(call, 3)) != pointer ||
        LLVMTypeOf(LLVMGetOperand(call, 2)) != LLVMInt32TypeInContext(job->context))
        return; /* some other function of that name */
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    ew_build_before(job, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef start = LLVMBuildAlloca(job->builder, LLVMArrayType2(pointer, 4), ""), field[2];
    ew_build_before(job, call);
    for (unsigned i = 0; i < 2; i++) {
        field[i] = LLVMBuildGEP2(job->builder, pointer, start, (LLVMValueRef[]){ew_int(job, 64, i)},
                                 1, "");
        LLVMBuildStore(job->builder, LLVMGetOperand(call, operand[i]), field[i]);
    }
    call_runtime(job, "__edgewise_before_clone", (LLVMValueRef[]){start, LLVMGetOperand(call, 2)},
                 2);
    for (unsigned i = 0; i < 2; i++)
        LLVMSetOperand(call, operand[i], LLVMBuildLoad2(job->builder, pointer, field[i], ""));
    LLVMSetTailCall(call, false); /* the child reads our frame */
}

void ew_report_forks(struct ew_job *job)
{
    static const struct {
        const char *name;
        void (*report)(struct ew_job *job, LLVMValueRef call);
    } ways[] = {{"_Fork", report_fork}, {"syscall", report_syscall}, {"clone", report_clone}};
    for (size_t i = 0; i < EW_LENGTH(ways); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(job->module, ways[i].name);
        if (!function || !LLVMIsDeclaration(function))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMGetUser(use);
            if (LLVMIsACallInst(call) && LLVMGetCalledValue(call) == function && is_integer(call) &&
                LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail)
                ways[i].report(job, call);
        }
    }
}
