#include "instrument/counters/loops.h"

#include "instrument/source/may_not_return.h"

/* A loop with several exits is vectorized only if it is as simple as a search. In a larger
 * one, storing every counter at every exit would cost more than it saves. */
enum { MOST_BLOCKS_WITH_SEVERAL_EXITS = 3 };

struct loop {
    const struct ew_ir_graph *graph;
    uint32_t header;
};

static bool is_inside(struct loop loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           ew_cycle_holds(&loop.graph->cycles, loop.header,
                          ew_ir_block_id(loop.graph, LLVMGetInstructionParent(value)));
}

/* For `x + invariant`, or a cast of x: x. Otherwise NULL. */
static LLVMValueRef stepped_from(struct loop loop, LLVMValueRef value)
{
    if (!is_inside(loop, value))
        return NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (!LLVMIsACastInst(value) && opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr &&
        opcode != LLVMGetElementPtr)
        return NULL;
    LLVMValueRef varying = NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (!is_inside(loop, LLVMGetOperand(value, (unsigned)i)))
            continue;
        if (varying)
            return NULL;
        varying = LLVMGetOperand(value, (unsigned)i);
    }
    return varying;
}

static LLVMValueRef origin_of(struct loop loop, LLVMValueRef value)
{
    for (LLVMValueRef earlier; (earlier = stepped_from(loop, value));)
        value = earlier;
    return value;
}

static bool is_induction(struct loop loop, LLVMValueRef value)
{
    LLVMValueRef phi = origin_of(loop, value);
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop.graph->block[loop.header])
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (is_inside(loop, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))) &&
            (next == phi || origin_of(loop, next) != phi))
            return false;
    }
    return true;
}

/* Whether `condition` compares induction variables and invariants, alone or joined with another
 * condition by `and` or `or`. */
static bool bounds_trips(struct loop loop, LLVMValueRef condition, bool may_be_joined)
{
    if (!is_inside(loop, condition))
        return false;
    if (LLVMIsAICmpInst(condition)) {
        LLVMValueRef left = LLVMGetOperand(condition, 0), right = LLVMGetOperand(condition, 1);
        bool left_steps = is_induction(loop, left), right_steps = is_induction(loop, right);
        return (left_steps || right_steps) && (left_steps || !is_inside(loop, left)) &&
               (right_steps || !is_inside(loop, right));
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (!may_be_joined || (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(condition); i++)
        if (bounds_trips(loop, LLVMGetOperand(condition, (unsigned)i), false))
            return true;
    return false;
}

static bool is_plain_block(LLVMBasicBlockRef block, LLVMValueRef probe)
{
    static const struct ew_returning none;
    EW_EACH_INSTRUCTION (instruction, block) {
        if (ew_synchronizes(instruction) || ew_may_not_return(&none, instruction))
            return false;
        /* A math function may have a vector form, and it touches no memory but errno. */
        LLVMValueRef callee = ew_is_call(instruction) ? ew_callee_of(instruction) : probe;
        if (callee != probe && (!callee || !LLVMIsDeclaration(callee)))
            return false;
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(terminator) || LLVMIsASwitchInst(terminator);
}

static bool qualifies(struct loop loop, LLVMValueRef probe)
{
    const struct ew_ir_graph *graph = loop.graph;
    const struct ew_cycles *cycles = &graph->cycles;
    if (!ew_is_header(cycles, loop.header) || cycles->has_children[loop.header] ||
        cycles->irreducible[loop.header])
        return false;
    uint32_t exits = 0, size = cycles->size[loop.header];
    bool bounded = false;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t b = ew_cycle_block(cycles, loop.header, i);
        if (!is_plain_block(graph->block[b], probe))
            return false;
        EW_EACH_OUT (e, &graph->cfg, b) {
            if (!ew_leaves_cycle(cycles, graph->cfg.edge[e]))
                continue;
            exits++;
            bounded |= LLVMIsABranchInst(graph->terminator[b]) &&
                       bounds_trips(loop, LLVMGetCondition(graph->terminator[b]), true);
        }
    }
    return bounded && (exits == 1 || size <= MOST_BLOCKS_WITH_SEVERAL_EXITS);
}

/* A block runs in every iteration if no edge from an earlier block, in the loop's order, skips
 * it. */
static void mark_loop(const struct ew_ir_graph *graph, uint32_t header,
                      struct ew_register_loops *out)
{
    const struct ew_cycles *cycles = &graph->cycles;
    uint32_t furthest = cycles->place[header];
    for (uint32_t i = 0; i < cycles->size[header]; i++) {
        uint32_t b = ew_cycle_block(cycles, header, i);
        out->loop[b] = header;
        out->every_trip[b] = furthest == cycles->place[b];
        EW_EACH_OUT (e, &graph->cfg, b) {
            uint32_t dst = graph->cfg.edge[e].dst;
            bool ends_trip = dst == header || !ew_cycle_holds(cycles, header, dst);
            furthest = ends_trip ? EW_NONE : EW_MAX(furthest, cycles->place[dst]);
        }
    }
}

struct ew_register_loops ew_register_loops_find(struct ew_arena *arena,
                                                const struct ew_ir_graph *graph, LLVMValueRef probe)
{
    struct ew_register_loops loops = {.loop = ew_new_ids(arena, graph->cfg.block_count),
                                      .every_trip = EW_NEW(arena, bool, graph->cfg.block_count)};
    for (uint32_t b = 0; b < graph->cfg.block_count; b++)
        if (qualifies((struct loop){graph, b}, probe))
            mark_loop(graph, b, &loops);
    return loops;
}
