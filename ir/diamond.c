#include "ir/diamond.h"

#include "ir/identity.h"

#include <string.h>

/* Speculating more than this costs as much as a mispredicted branch. */
enum { MOST_INSTRUCTIONS = 14, MOST_ACCESSES = 4 };

static bool is_safe_to_speculate(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMFDiv:
    case LLVMFRem:
        return false;
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMGetElementPtr:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMExtractValue:
        return true;
    case LLVMCall:
        return ew_calls_intrinsic(instruction) && ew_call_has(instruction, EW_SPECULATABLE);
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

static bool is_floating(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
        kind = LLVMGetTypeKind(LLVMGetElementType(type));
    return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && kind != LLVMStructTypeKind;
}

/* Moving a number, or changing its sign, is no computation. */
static bool computes_in_floating_point(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMSelect || opcode == LLVMBitCast || opcode == LLVMFNeg ||
        opcode == LLVMFreeze || opcode == LLVMExtractValue ||
        ew_calls_named(instruction, "llvm.fabs."))
        return false;
    return is_floating(instruction) || is_floating(LLVMGetOperand(instruction, 0));
}

static bool is_plain_access(LLVMValueRef instruction)
{
    bool stores = LLVMIsAStoreInst(instruction);
    if ((!stores && !LLVMIsALoadInst(instruction)) || LLVMGetVolatile(instruction) ||
        LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, stores))) != 0)
        return false;
    LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(instruction, 0) : instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMPointerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool is_probe(LLVMValueRef instruction)
{
    return ew_calls_named(instruction, EW_PROBE_NAME) || ew_is_sample_probe(instruction);
}

/* Whether `b` has one predecessor and ends in an unconditional branch. */
static bool has_shape_of_arm(const struct ew_ir_graph *graph, uint32_t b)
{
    return ew_in_degree(&graph->cfg, b) == 1 && LLVMIsABranchInst(graph->terminator[b]) &&
           !LLVMIsConditional(graph->terminator[b]);
}

static bool add_arm(const struct ew_ir_graph *graph, uint32_t b, struct ew_diamond *diamond)
{
    EW_EACH_INSTRUCTION (instruction, graph->block[b]) {
        if (instruction == graph->terminator[b] || is_probe(instruction))
            continue;
        if (is_plain_access(instruction)) {
            diamond->accesses++;
        } else if (is_safe_to_speculate(instruction)) {
            diamond->operations++;
            diamond->has_floating_point |= computes_in_floating_point(instruction);
        } else {
            return false;
        }
        if (diamond->accesses > MOST_ACCESSES ||
            diamond->operations + diamond->accesses > MOST_INSTRUCTIONS)
            return false;
    }
    return true;
}

bool ew_diamond_at(const struct ew_ir_graph *graph, uint32_t b, struct ew_diamond *diamond)
{
    const struct ew_cfg *cfg = &graph->cfg;
    if (ew_out_degree(cfg, b) != 2 || !LLVMIsABranchInst(graph->terminator[b]))
        return false;
    *diamond = (struct ew_diamond){0};
    uint32_t join[2];
    for (uint32_t side = 0; side < 2; side++) {
        diamond->edge[side] = ew_out_edge(cfg, b, side);
        uint32_t next = cfg->edge[diamond->edge[side]].dst;
        bool is_arm = has_shape_of_arm(graph, next);
        diamond->arm[side] = is_arm ? next : EW_NONE;
        join[side] = is_arm ? cfg->edge[ew_out_edge(cfg, next, 0)].dst : next;
    }
    diamond->join = join[0];
    for (uint32_t side = 0; side < 2; side++)
        if (join[side] != diamond->join ||
            (diamond->arm[side] != EW_NONE && !add_arm(graph, diamond->arm[side], diamond)))
            return false;
    return true;
}
