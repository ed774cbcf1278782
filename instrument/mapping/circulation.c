#include "instrument/mapping/circulation.h"

#include "base/hash.h"

struct circulator {
    struct ew_arena *arena;
    const struct ew_points *points;
    const struct ew_ir_graph *graph;
    const bool *decides;
    /* A jump out of a scope notes its destination as a number, and runs clean-ups that it shares
     * with other jumps. Each clean-up ends in a switch on that number. */
    LLVMValueRef *destination; /* by block: the number that it notes last, or NULL */
    uint32_t *next_dispatch;   /* by block: the block of the switch that it leads to, or EW_NONE */

    struct ew_circulation out;
    struct ew_flow *other_inflow; /* by block: all but that from its parent */
    uint32_t *parent;             /* by block: from which it was first entered */
    ew_ids order;
    uint64_t draws;
};

static const uint32_t OUTSIDE = EW_NONE - 1;

static uint32_t successor(const struct circulator *c, uint32_t b, unsigned index)
{
    return c->graph->cfg.edge[c->graph->successor_edge[c->graph->successor_start[b] + index]].dst;
}

static bool is_dispatch(const struct circulator *c, uint32_t b)
{
    LLVMValueRef terminator = c->graph->terminator[b];
    if (!LLVMIsASwitchInst(terminator) || LLVMGetNumSuccessors(terminator) < 2 ||
        !(LLVMIsAPHINode(LLVMGetOperand(terminator, 0)) ||
          LLVMIsALoadInst(LLVMGetOperand(terminator, 0))))
        return false;
    EW_EACH_OUT (e, &c->graph->cfg, b) {
        uint32_t counter = c->points->opening_counter[c->graph->cfg.edge[e].dst];
        if (counter != EW_NONE && c->decides[counter])
            return false;
    }
    return true;
}

/* The number is in a variable or, in a coroutine, in phis. */
static void find_destinations(struct circulator *c, LLVMValueRef number, struct ew_map *seen)
{
    ew_values work = {0};
    EW_PUSH(c->arena, work, LLVMIsALoadInst(number) ? LLVMGetOperand(number, 0) : number);
    while (work.count > 0) {
        LLVMValueRef holder = work.at[--work.count];
        if (!ew_map_mark(c->arena, seen, ew_key_of(holder)))
            continue;
        for (unsigned i = 0; LLVMIsAPHINode(holder) && i < LLVMCountIncoming(holder); i++) {
            LLVMValueRef incoming = LLVMGetIncomingValue(holder, i);
            if (LLVMIsAConstantInt(incoming))
                c->destination[ew_ir_block_id(c->graph, LLVMGetIncomingBlock(holder, i))] =
                    incoming;
            EW_PUSH(c->arena, work, incoming);
        }
        for (LLVMUseRef use = LLVMIsAAllocaInst(holder) ? LLVMGetFirstUse(holder) : NULL; use;
             use = LLVMGetNextUse(use)) {
            LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
            if (!store || !LLVMIsAConstantInt(LLVMGetOperand(store, 0)))
                continue;
            /* Uses come latest first. */
            LLVMValueRef *noted =
                &c->destination[ew_ir_block_id(c->graph, LLVMGetInstructionParent(store))];
            *noted = *noted ? *noted : LLVMGetOperand(store, 0);
        }
    }
}

static void find_dispatches(struct circulator *c)
{
    const struct ew_cfg *cfg = &c->graph->cfg;
    struct ew_map seen = {0};
    ew_ids work = {0};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        if (!is_dispatch(c, b))
            continue;
        find_destinations(c, LLVMGetOperand(c->graph->terminator[b], 0), &seen);
        EW_PUSH(c->arena, work, c->next_dispatch[b] = b);
    }
    while (work.count > 0) {
        uint32_t b = work.at[--work.count];
        EW_EACH_IN (e, cfg, b) {
            uint32_t from = cfg->edge[e].src;
            if (c->destination[b] || c->next_dispatch[from] != EW_NONE ||
                ew_ir_edge_unwinds(c->graph, e))
                continue;
            c->next_dispatch[from] = c->next_dispatch[b];
            EW_PUSH(c->arena, work, from);
        }
    }
}

static uint32_t case_of(const struct circulator *c, uint32_t b, uint64_t value)
{
    LLVMValueRef choice = c->graph->terminator[b];
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++)
        if (LLVMConstIntGetZExtValue(ew_host_case_value(choice, i)) == value)
            return successor(c, b, i);
    return successor(c, b, 0);
}

/* Where the jump that block `b` notes comes out of its clean-ups. */
static uint32_t pass_cleanups(const struct circulator *c, uint32_t b)
{
    uint64_t number = LLVMConstIntGetZExtValue(c->destination[b]);
    uint32_t limit = c->graph->cfg.block_count;
    do
        b = case_of(c, c->next_dispatch[b], number);
    while (!c->destination[b] && c->next_dispatch[b] != EW_NONE && --limit > 0);
    return b;
}

static void add(struct ew_flow *into, struct ew_flow flow)
{
    into->all += flow.all;
    into->surviving += flow.surviving;
}

static uint64_t draw(struct circulator *c)
{
    c->draws++;
    return ew_hash(&c->draws, sizeof c->draws, 0);
}

/* Each way but the first into a block gets a random flow. The first follows from the others. */
static void send(struct circulator *c, uint32_t from, uint32_t to)
{
    if (to != OUTSIDE && c->parent[to] == EW_NONE) {
        c->parent[to] = from;
        EW_PUSH(c->arena, c->order, to);
        return;
    }
    uint64_t amount = draw(c);
    struct ew_flow flow = {amount, to == OUTSIDE && c->out.is_dead_end[from] ? 0 : amount};
    if (from != OUTSIDE)
        add(&c->out.flow[from], flow);
    if (to != OUTSIDE)
        add(&c->other_inflow[to], flow);
}

static bool is_failed_check(const struct circulator *c, LLVMValueRef branch, uint32_t to)
{
    return LLVMIsAUnreachableInst(c->graph->terminator[to]) &&
           LLVMGetMetadata(branch,
                           ew_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(branch)), "nosanitize"));
}

/* Throws and computed gotos take nothing from their block: their targets are entered anew. */
static void leave(struct circulator *c, uint32_t b)
{
    const struct ew_cfg *cfg = &c->graph->cfg;
    LLVMValueRef terminator = c->graph->terminator[b];
    bool is_computed = LLVMIsAIndirectBrInst(terminator);
    bool goes_to_computed = ew_out_degree(cfg, b) == 1 &&
                            LLVMIsAIndirectBrInst(c->graph->terminator[successor(c, b, 0)]);
    c->out.is_dead_end[b] = is_computed || goes_to_computed || LLVMIsAUnreachableInst(terminator);
    if (c->destination[b] && c->next_dispatch[b] != EW_NONE) {
        send(c, b, pass_cleanups(c, b));
    } else if (LLVMIsASwitchInst(terminator) &&
               ew_calls_named(LLVMGetOperand(terminator, 0), "llvm.coro.suspend")) {
        send(c, b, case_of(c, b, 0));
    } else {
        if (is_computed || ew_out_degree(cfg, b) == 0)
            send(c, b, OUTSIDE);
        EW_EACH_OUT (e, cfg, b) {
            bool is_other = c->graph->first_successor[e] > 0;
            if (!is_other || !is_failed_check(c, terminator, cfg->edge[e].dst))
                send(c, is_computed || (is_other && ew_is_call(terminator)) ? OUTSIDE : b,
                     cfg->edge[e].dst);
        }
    }
}

struct ew_circulation ew_circulate(struct ew_arena *arena, const struct ew_points *points,
                                   const bool *decides)
{
    uint32_t block_count = points->graph->cfg.block_count;
    struct circulator c = {
        .arena = arena,
        .points = points,
        .graph = points->graph,
        .decides = decides,
        .destination = EW_NEW(arena, LLVMValueRef, block_count),
        .next_dispatch = ew_new_ids(arena, block_count),
        .out = {EW_NEW(arena, struct ew_flow, block_count), EW_NEW(arena, bool, block_count)},
        .other_inflow = EW_NEW(arena, struct ew_flow, block_count),
        .parent = ew_new_ids(arena, block_count)};
    find_dispatches(&c);
    send(&c, OUTSIDE, 0);
    for (size_t next = 0; next < c.order.count; next++)
        leave(&c, c.order.at[next]);
    for (size_t i = c.order.count; i-- > 0;) {
        uint32_t b = c.order.at[i];
        if (c.out.flow[b].all == 0) { /* it leads only into a loop without an exit */
            c.out.flow[b].all = draw(&c);
            c.out.is_dead_end[b] = true;
        }
        if (c.parent[b] != OUTSIDE)
            add(&c.out.flow[c.parent[b]],
                (struct ew_flow){c.out.flow[b].all - c.other_inflow[b].all,
                                 c.out.flow[b].surviving - c.other_inflow[b].surviving});
    }
    return c.out;
}
