#include "instrument/counters/lookups.h"

#include "instrument/emit/access.h"
#include "instrument/source/may_not_return.h"
#include "ir/graph.h"

static bool is_mark(const struct ew_lookup_planner *planner, LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && (LLVMGetCalledValue(instruction) == planner->marks[0] ||
                                            LLVMGetCalledValue(instruction) == planner->marks[1]);
}

static bool may_move(const struct ew_lookup_planner *planner, LLVMValueRef instruction)
{
    static const struct ew_returning none;
    if (!ew_call_may_not_return(&none, instruction))
        return false;
    uint64_t callee = ew_key_of(LLVMGetCalledValue(instruction));
    return !ew_map_has(&planner->known, callee) || ew_map_has(&planner->moving, callee);
}

/* A move that ends in a throw or a jump is seen to by the function that catches it. */
static bool may_return_moved(const struct ew_lookup_planner *planner, LLVMValueRef instruction)
{
    LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
    return !LLVMIsAUnreachableInst(last) && may_move(planner, instruction);
}

static void mark_moving(struct ew_lookup_planner *planner, ew_values *work, LLVMValueRef call)
{
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    if (may_return_moved(planner, call) &&
        ew_map_mark(&planner->job->arena, &planner->moving, ew_key_of(caller)))
        EW_PUSH(&planner->job->arena, *work, caller);
}

void ew_lookup_planner_start(struct ew_lookup_planner *planner)
{
    struct ew_job *job = planner->job;
    EW_EACH_FUNCTION (function, job->module)
        if (ew_has_final_body(function) && !ew_attribute_get(function, EW_NAKED))
            ew_map_mark(&job->arena, &planner->known, ew_key_of(function));
    ew_values work = {0};
    EW_EACH_FUNCTION (function, job->module)
        EW_EACH_BLOCK (block, function)
            EW_EACH_INSTRUCTION (instruction, block)
                mark_moving(planner, &work, instruction);
    while (work.count > 0)
        for (LLVMUseRef use = LLVMGetFirstUse(work.at[--work.count]); use;
             use = LLVMGetNextUse(use))
            if (ew_is_call(LLVMGetUser(use)))
                mark_moving(planner, &work, LLVMGetUser(use));
}

struct block {
    ew_values events; /* its marks and its calls that may move, in order */
    bool is_needed;   /* some path from its start reaches a mark before such a call */
    bool may_skip;    /* some path from its start reaches a return or such a call before a mark */
    bool is_done, starts_fresh;
    LLVMValueRef phi, at_end; /* `at_end` is NULL if the address is stale there */
};

struct placer {
    struct ew_arena *arena;
    const struct ew_lookup_planner *planner;
    struct ew_ir_graph graph;
    struct block *blocks;
    ew_counter_uses uses;
    /* Without optimization a phi costs a load and a store in every block, so the address goes from
     * block to block in this variable, which also stands for the address that it holds. */
    LLVMValueRef variable;
};

static bool *need_of(struct block *block)
{
    return &block->is_needed;
}

static bool *skip_of(struct block *block)
{
    return &block->may_skip;
}

/* Passes a flag on to the blocks that lead to one that has it, up to their last event. */
static void spread_back(struct placer *p, bool *(*flag_of)(struct block *))
{
    const struct ew_cfg *cfg = &p->graph.cfg;
    ew_ids work = {0};
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if (*flag_of(&p->blocks[b]))
            EW_PUSH(p->arena, work, b);
    while (work.count > 0) {
        uint32_t b = work.at[--work.count];
        EW_EACH_IN (e, cfg, b) {
            struct block *before = &p->blocks[cfg->edge[e].src];
            if (*flag_of(before) || before->events.count > 0)
                continue;
            *flag_of(before) = true;
            EW_PUSH(p->arena, work, cfg->edge[e].src);
        }
    }
}

static void find_needs(struct placer *p)
{
    const struct ew_cfg *cfg = &p->graph.cfg;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        struct block *block = &p->blocks[b];
        EW_EACH_INSTRUCTION (at, p->graph.block[b])
            if (is_mark(p->planner, at) || may_move(p->planner, at))
                EW_PUSH(p->arena, block->events, at);
        block->is_needed = block->events.count > 0 && is_mark(p->planner, block->events.at[0]);
        block->may_skip = !block->is_needed &&
                          (block->events.count > 0 || ew_out_degree(cfg, b) == 0) &&
                          !LLVMIsAUnreachableInst(p->graph.terminator[b]);
    }
    spread_back(p, need_of);
    spread_back(p, skip_of);
}

/* One lookup before a branch is less code than one on each way out, and runs no more often. */
static bool should_look_ahead(const struct placer *p, uint32_t b)
{
    const struct ew_cfg *cfg = &p->graph.cfg;
    if (p->variable || ew_is_call(p->graph.terminator[b]) ||
        ew_attribute_get(p->graph.function, EW_UNSPLIT_COROUTINE))
        return false;
    uint32_t needy = 0;
    EW_EACH_OUT (e, cfg, b) {
        if (p->blocks[cfg->edge[e].dst].may_skip)
            return false;
        needy += p->blocks[cfg->edge[e].dst].is_needed;
    }
    return needy > 1;
}

/* A block looks the address up itself if no way in has it, or if one has no room for a lookup. A
 * loop's latch comes later in the order, and is taken to have it. */
static bool should_be_fresh(const struct placer *p, uint32_t b)
{
    const struct ew_cfg *cfg = &p->graph.cfg;
    bool any_has_it = false;
    if (!p->blocks[b].is_needed || !ew_dfs_reaches(&p->graph.dfs, b) ||
        ew_attribute_get(p->graph.function, EW_UNSPLIT_COROUTINE))
        return false;
    EW_EACH_IN (e, cfg, b) {
        const struct block *before = &p->blocks[cfg->edge[e].src];
        if (ew_is_call(p->graph.terminator[cfg->edge[e].src]))
            return false;
        any_has_it |= !before->is_done || before->at_end;
    }
    return any_has_it;
}

static LLVMValueRef value_at_start(struct placer *p, uint32_t b)
{
    const struct ew_cfg *cfg = &p->graph.cfg;
    p->blocks[b].starts_fresh = true;
    if (p->variable)
        return p->variable;
    LLVMValueRef shared = p->blocks[cfg->edge[ew_in_edge(cfg, b, 0)].src].at_end;
    EW_EACH_IN (e, cfg, b)
        if (p->blocks[cfg->edge[e].src].at_end != shared)
            shared = NULL;
    if (shared)
        return shared;
    struct ew_job *job = p->planner->job;
    return p->blocks[b].phi =
               ew_build_phi(job, p->graph.block[b], LLVMPointerTypeInContext(job->context, 0));
}

static LLVMValueRef load_before(const struct placer *p, LLVMValueRef at)
{
    struct ew_job *job = p->planner->job;
    ew_build_before(job, at);
    return ew_unchecked(job,
                        LLVMBuildLoad2(job->builder, LLVMTypeOf(p->variable), p->variable, ""));
}

static void place_in_block(struct placer *p, uint32_t b)
{
    struct block *block = &p->blocks[b];
    LLVMValueRef counters = should_be_fresh(p, b) ? value_at_start(p, b) : NULL;
    EW_EACH (event, block->events) {
        if (!is_mark(p->planner, *event)) {
            counters = NULL;
            continue;
        }
        counters = counters ? counters : ew_look_up_counters(p->planner->job, *event);
        EW_PUSH(p->arena, p->uses,
                (struct ew_counter_use){*event, counters == p->variable ? load_before(p, *event)
                                                                        : counters});
    }
    if (!counters && should_look_ahead(p, b))
        counters = ew_look_up_counters(p->planner->job, p->graph.terminator[b]);
    block->at_end = counters;
    block->is_done = true;
}

/* A phi has an entry for each of a switch's cases, even where they are one edge of the graph. */
static void pass_on(struct placer *p, uint32_t b)
{
    struct ew_job *job = p->planner->job;
    const struct ew_ir_graph *graph = &p->graph;
    struct block *block = &p->blocks[b];
    for (uint32_t i = graph->successor_start[b]; i < graph->successor_start[b + 1]; i++) {
        const struct block *next = &p->blocks[graph->cfg.edge[graph->successor_edge[i]].dst];
        if (p->variable ? !next->starts_fresh : !next->phi)
            continue;
        if (!block->at_end)
            block->at_end = ew_look_up_counters(job, graph->terminator[b]);
        if (p->variable) {
            ew_build_before(job, graph->terminator[b]);
            if (block->at_end != p->variable)
                ew_unchecked(job, LLVMBuildStore(job->builder, block->at_end, p->variable));
            return;
        }
        LLVMAddIncoming(next->phi, &block->at_end,
                        &(LLVMBasicBlockRef){LLVMGetInstructionParent(graph->terminator[b])}, 1);
    }
}

ew_counter_uses ew_insert_lookups(struct ew_arena *arena, const struct ew_lookup_planner *planner,
                                  LLVMValueRef function)
{
    struct placer p = {
        .arena = arena, .planner = planner, .graph = ew_ir_graph_read(arena, function)};
    uint32_t block_count = p.graph.cfg.block_count;
    p.blocks = EW_NEW(arena, struct block, block_count);
    if (ew_attribute_get(function, EW_OPT_NONE) && block_count > 1) {
        struct ew_job *job = planner->job;
        ew_build_before(job, LLVMGetFirstInstruction(p.graph.block[0]));
        p.variable = LLVMBuildAlloca(job->builder, LLVMPointerTypeInContext(job->context, 0), "");
    }
    find_needs(&p);
    for (uint32_t b = 0; b < block_count; b++)
        if (!ew_dfs_reaches(&p.graph.dfs, b))
            place_in_block(&p, b);
    for (uint32_t i = 0; i < p.graph.dfs.reached; i++)
        place_in_block(&p, p.graph.dfs.rpo[i]);
    for (uint32_t b = 0; b < block_count; b++)
        pass_on(&p, b);
    return p.uses;
}
