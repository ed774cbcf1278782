#include "instrument/source/may_not_return.h"

#include "base/os/path.h"
#include "ir/graph.h"

#include <string.h>

bool ew_returns_twice(LLVMValueRef instruction)
{
    if (!ew_is_call(instruction))
        return false;
    const char *name = ew_calls_intrinsic(instruction) ? ew_name_of(ew_callee_of(instruction)) : "";
    return ew_call_has(instruction, EW_RETURNS_TWICE) || strcmp(name, "llvm.coro.suspend") == 0 ||
           strcmp(name, "llvm.eh.sjlj.setjmp") == 0;
}

static bool intrinsic_may_not_return(LLVMValueRef call)
{
    const char *name = ew_name_of(ew_callee_of(call));
    return !ew_call_has(call, EW_WILL_RETURN) &&
           (ew_call_has(call, EW_NO_RETURN) || !ew_call_has(call, EW_NO_UNWIND) ||
            ew_starts_with(name, "llvm.coro.") || ew_starts_with(name, "llvm.eh.sjlj.") ||
            ew_ends_with(name, "trap"));
}

bool ew_call_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction)
{
    if (!ew_is_call(instruction))
        return false;
    if (!LLVMIsACallInst(instruction) ||
        LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail)
        return true;
    LLVMValueRef called = LLVMGetCalledValue(instruction);
    if (LLVMIsAInlineAsm(called)) { /* an empty one is only a barrier to the optimizer */
        size_t length;
        LLVMGetInlineAsmAsmString(called, &length);
        return length > 0 && LLVMGetInlineAsmHasSideEffects(called);
    }
    if (ew_calls_intrinsic(instruction))
        return intrinsic_may_not_return(instruction);
    if (ew_map_has(&returning->functions, ew_key_of(called)))
        return false;
    return !ew_call_has(instruction, EW_WILL_RETURN) || !ew_call_has(instruction, EW_NO_UNWIND) ||
           ew_call_has(instruction, EW_RETURNS_TWICE);
}

bool ew_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction)
{
    return LLVMIsAStoreInst(instruction) ? LLVMGetVolatile(instruction)
                                         : ew_call_may_not_return(returning, instruction);
}

bool ew_synchronizes(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return LLVMGetVolatile(instruction) ||
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg || opcode == LLVMFence;
}

bool ew_has_final_body(LLVMValueRef function)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    if (LLVMIsDeclaration(function))
        return false;
    if (ew_has_local_linkage(function) || linkage == LLVMLinkOnceODRLinkage ||
        linkage == LLVMWeakODRLinkage)
        return true;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    bool in_library =
        ew_has_module_flag(module, "PIC Level") && !ew_has_module_flag(module, "PIE Level");
    return linkage == LLVMExternalLinkage &&
           (!in_library || LLVMGetVisibility(function) != LLVMDefaultVisibility);
}

static bool may_loop_forever(LLVMValueRef function)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    bool *has_exit = EW_NEW(&arena, bool, graph.cfg.block_count);
    for (uint32_t e = 0; e < graph.cfg.edge_count; e++)
        if (ew_leaves_cycle(&graph.cycles, graph.cfg.edge[e]))
            has_exit[graph.cycles.innermost[graph.cfg.edge[e].src]] = true;
    bool endless = false;
    for (uint32_t b = 0; b < graph.cfg.block_count && !endless; b++) {
        if (graph.cycles.innermost[b] == EW_NONE)
            continue;
        endless = !has_exit[graph.cycles.innermost[b]];
        EW_EACH_INSTRUCTION (instruction, graph.block[b])
            endless |= ew_synchronizes(instruction);
    }
    ew_arena_free(&arena);
    return endless;
}

static uint32_t count_exit_points(const struct ew_returning *returning, LLVMValueRef function)
{
    uint32_t exit_points = 0;
    EW_EACH_BLOCK (block, function)
        EW_EACH_INSTRUCTION (instruction, block)
            exit_points += ew_may_not_return(returning, instruction);
    return exit_points;
}

/* A worklist algorithm. Each function has a count of its exit points. When that reaches 0 the
 * function is known to return, which lowers the counts of its callers. */
struct ew_returning ew_returning_find(struct ew_job *job)
{
    struct ew_arena *arena = &job->arena;
    struct ew_returning returning = {0};
    const struct ew_returning none = {0};
    struct ew_map exit_points_left = {0};
    ew_values ready = {0};
    EW_EACH_FUNCTION (function, job->module) {
        if (!ew_has_final_body(function))
            continue;
        uint32_t exit_points = count_exit_points(&none, function);
        *ew_map_slot(arena, &exit_points_left, ew_key_of(function)) = exit_points;
        if (exit_points == 0)
            EW_PUSH(arena, ready, function);
    }
    while (ready.count > 0) {
        LLVMValueRef function = ready.at[--ready.count];
        if (may_loop_forever(function))
            continue;
        ew_map_mark(arena, &returning.functions, ew_key_of(function));
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMGetUser(use);
            if (!ew_is_call(call) ||
                LLVMGetOperandUse(call, (unsigned)LLVMGetNumOperands(call) - 1) != use ||
                !ew_may_not_return(&none, call) || ew_may_not_return(&returning, call))
                continue;
            LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
            uint32_t *left = ew_map_slot(arena, &exit_points_left, ew_key_of(caller));
            *left -= *left != EW_NONE;
            if (*left == 0)
                EW_PUSH(arena, ready, caller);
        }
    }
    return returning;
}
