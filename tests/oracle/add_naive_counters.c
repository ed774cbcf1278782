/* An oracle that shares nothing with Edgewise: it makes every block of unoptimized bitcode
 * count its own starts and ends. naive_runtime.c prints them.
 *
 * Usage: add-naive-counters IN.bc OUT.bc */
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static LLVMBuilderRef builder;

static LLVMValueRef add_global(LLVMModuleRef module, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "oracle");
    LLVMSetInitializer(global, value);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return global;
}

static void count_before(LLVMValueRef instruction, LLVMValueRef counters, unsigned index)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(counters)));
    LLVMValueRef offset = LLVMConstInt(i64, index, 0);
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef address = LLVMBuildGEP2(builder, i64, counters, &offset, 1, "");
    LLVMValueRef old = LLVMBuildLoad2(builder, i64, address, "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, old, LLVMConstInt(i64, 1, 0), ""), address);
}

static int is_must_tail(LLVMValueRef call)
{
    return call && LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
}

/* A function's calls all returned if every block ended as often as it started. So a landing
 * pad, and a block that cannot end, get no second counter. */
static void count_block(LLVMBasicBlockRef block, LLVMValueRef counters, unsigned index)
{
    LLVMValueRef start = LLVMGetFirstInstruction(block), end = LLVMGetBasicBlockTerminator(block);
    int ends = !LLVMIsAUnreachableInst(end);
    for (; LLVMIsAPHINode(start) || LLVMIsALandingPadInst(start);
         start = LLVMGetNextInstruction(start))
        ends &= !LLVMIsALandingPadInst(start);
    if (is_must_tail(LLVMGetPreviousInstruction(end)))
        end = LLVMGetPreviousInstruction(end);
    count_before(start, counters, 2 * index);
    if (ends)
        count_before(end, counters, 2 * index + 1);
}

/* Leaves a `struct naive_function` in the section "naive". */
static LLVMValueRef count_function(LLVMModuleRef module, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
    unsigned blocks = LLVMCountBasicBlocks(function), index = 0;
    LLVMValueRef counters =
        add_global(module, LLVMConstNull(LLVMArrayType2(i64, 2 * (uint64_t)blocks)));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        count_block(block, counters, index++);

    size_t name_length, unit_length;
    const char *name = LLVMGetValueName2(function, &name_length),
               *unit = LLVMGetSourceFileName(module, &unit_length);
    if (LLVMGetLinkage(function) != LLVMInternalLinkage)
        unit_length = 0;
    LLVMValueRef fields[] = {
        add_global(module, LLVMConstStringInContext2(context, name, name_length, 0)),
        add_global(module, LLVMConstStringInContext2(context, unit, unit_length, 0)),
        LLVMConstInt(i64, blocks, 0), counters};
    return LLVMConstStructInContext(context, fields, 4, 0);
}

int main(int argc, char **argv)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef bytes;
    LLVMModuleRef module;
    char *message;
    if (argc != 3 || LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &bytes, &message) ||
        LLVMParseBitcodeInContext2(context, bytes, &module)) {
        fputs("usage: add-naive-counters IN.bc OUT.bc\n", stderr);
        return EXIT_FAILURE;
    }
    builder = LLVMCreateBuilderInContext(context);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMValueRef record = add_global(module, count_function(module, function));
        LLVMSetLinkage(record, LLVMWeakAnyLinkage); /* so that nothing drops or folds it */
        char name[64];
        snprintf(name, sizeof name, "naive.%d.%p", getpid(), (void *)record);
        LLVMSetValueName2(record, name, strlen(name));
        LLVMSetSection(record, "naive");
        LLVMSetAlignment(record, 8);
    }
    return LLVMWriteBitcodeToFile(module, argv[2]) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
