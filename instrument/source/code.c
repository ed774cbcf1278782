#include "instrument/source/code.h"

#include "base/os/path.h"

#include <ctype.h>

/* Deep enough for `(void)(a->b == c->d)`. */
enum { MOST_DISCARDED_DEPTH = 6 };

/* Markers that exist only in optimized or debug builds. */
static bool is_bookkeeping(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || !ew_calls_intrinsic(instruction))
        return LLVMIsAAllocaInst(instruction) || LLVMIsAPHINode(instruction) ||
               LLVMIsAUnreachableInst(instruction);
    return ew_calls_named(instruction, "llvm.lifetime.") ||
           ew_calls_named(instruction, "llvm.dbg.") ||
           ew_calls_named(instruction, "llvm.invariant.") ||
           ew_calls_named(instruction, "llvm.fake.use");
}

/* Whether a value is computed but never used, as in `(void)unused;`. */
static bool is_discarded(LLVMValueRef value, int depth)
{
    bool harmless = LLVMIsALoadInst(value)
                        ? !LLVMGetVolatile(value)
                        : LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) ||
                              LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value);
    if (!harmless || depth == MOST_DISCARDED_DEPTH)
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!is_discarded(LLVMGetUser(use), depth + 1))
            return false;
    return true;
}

static bool is_one_of(struct ew_bytes word, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == word.size && memcmp(*words, word.data, word.size) == 0)
            return true;
    return false;
}

static bool has_one_use(LLVMBasicBlockRef block)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));
}

/* Whether the programmer wrote this unconditional branch, judged by the word at its location. Clang
 * gives the branches that join its blocks the location of the enclosing statement or condition. On
 * a line with no other code, a word that is no keyword is taken for a macro, whose branch is real
 * unless it only falls into the next block, as in `do {} while (0)`. */
static bool is_written_jump(LLVMValueRef jump, struct ew_code_context context)
{
    static const char *const jumps[] = {"break", "continue", "goto", "return", "co_return", NULL};
    static const char *const structures[] = {"if",     "else", "for",   "while", "do",
                                             "switch", "try",  "catch", NULL};
    struct ew_bytes text = context.text;
    struct ew_bytes word = {text.data, 0};
    while (word.size < text.size && (isalnum(text.data[word.size]) || text.data[word.size] == '_'))
        word.size++;
    if (text.size == 0 || is_one_of(word, jumps))
        return true;
    LLVMBasicBlockRef target = LLVMGetSuccessor(jump, 0);
    bool goes_on =
        target == LLVMGetNextBasicBlock(LLVMGetInstructionParent(jump)) && has_one_use(target);
    return word.size > 0 && !context.line_has_code && !is_one_of(word, structures) && !goes_on;
}

/* Whether `value` loads a flag that clang generated: a one-bit variable that says whether a cleanup
 * is due, or the guard of a static. */
static bool is_cleanup_flag(LLVMValueRef value)
{
    if (!LLVMIsALoadInst(value))
        return false;
    LLVMValueRef variable = LLVMGetOperand(value, 0);
    if (LLVMIsAAllocaInst(variable))
        return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
               LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1;
    return ew_starts_with(ew_name_of(variable), "_ZGV");
}

/* A brace is code where it destroys something or checks whether to, as for a variable that may
 * have been returned in place; or where it ends a function that returns nothing. */
static bool is_work_of_brace(LLVMValueRef instruction)
{
    if (ew_is_call(instruction))
        return !ew_calls_intrinsic(instruction);
    if (LLVMIsABranchInst(instruction))
        return LLVMIsConditional(instruction) && is_cleanup_flag(LLVMGetCondition(instruction));
    return LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) == 0;
}

bool ew_is_code(LLVMValueRef instruction, struct ew_code_context context)
{
    struct ew_bytes text = context.text;
    if (is_bookkeeping(instruction) || is_discarded(instruction, 0))
        return false;
    if (text.size > 0 && (text.data[0] == '}' || text.data[0] == '{'))
        return is_work_of_brace(instruction);
    return !LLVMIsABranchInst(instruction) || LLVMIsConditional(instruction) ||
           is_written_jump(instruction, context);
}

bool ew_is_decision(LLVMValueRef terminator)
{
    if (LLVMIsAInvokeInst(terminator) || LLVMIsACallBrInst(terminator))
        return LLVMIsACallBrInst(terminator) != NULL;
    LLVMValueRef condition = LLVMGetOperand(terminator, 0);
    LLVMValueRef tested[2] = {condition, condition};
    for (unsigned i = 0; LLVMIsAICmpInst(condition) && i < 2; i++)
        tested[i] = LLVMGetOperand(condition, i);
    return !is_cleanup_flag(tested[0]) && !ew_calls_named(tested[0], "llvm.coro.") &&
           !ew_calls_named(tested[0], "__cxa_guard_acquire") &&
           !ew_calls_named(tested[1], "llvm.eh.typeid.for");
}
