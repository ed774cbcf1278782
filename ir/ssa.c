#include "ir/ssa.h"

#include "cfg/dominators.h"

struct repair {
    struct ew_job *job;
    struct ew_arena arena;
    struct ew_ir_graph graph;
    struct ew_dominators dominators;
    struct ew_cfg frontiers;
    /* The pair of blocks at hand. A block is a join if its stamp is the pair's. */
    uint32_t home[2], pair_stamp, *join_stamp;
    /* The pair of instructions at hand. A block's value is known if its stamp is theirs. */
    LLVMValueRef definition[2], *value_at_start;
    uint32_t value_stamp, *known_stamp;
    ew_ids path;
    ew_values phis;
    size_t filled;
};

static void mark_joins(struct repair *r)
{
    ew_ids work = {0};
    r->pair_stamp++;
    EW_PUSH(&r->arena, work, r->home[0]);
    EW_PUSH(&r->arena, work, r->home[1]);
    while (work.count > 0) {
        uint32_t b = work.at[--work.count];
        EW_EACH_OUT (e, &r->frontiers, b) {
            uint32_t join = r->frontiers.edge[e].dst;
            if (r->join_stamp[join] != r->pair_stamp)
                EW_PUSH(&r->arena, work, join);
            r->join_stamp[join] = r->pair_stamp;
        }
    }
}

static LLVMValueRef defined_in(const struct repair *r, uint32_t b)
{
    return b == r->home[0] ? r->definition[0] : b == r->home[1] ? r->definition[1] : NULL;
}

static LLVMValueRef add_phi(struct repair *r, uint32_t b)
{
    LLVMValueRef phi = ew_build_phi(r->job, r->graph.block[b], LLVMTypeOf(r->definition[0]));
    EW_PUSH(&r->arena, r->phis, phi);
    return phi;
}

/* Goes up the dominator tree to a definition or a join. NULL if that takes a new phi and
 * `may_add` is false. */
static LLVMValueRef value_at_end(struct repair *r, uint32_t b, bool may_add)
{
    LLVMValueRef value = NULL;
    for (r->path.count = 0; !value; b = r->dominators.idom[b]) {
        if (b == EW_NONE)
            return LLVMGetPoison(LLVMTypeOf(r->definition[0]));
        value = defined_in(r, b);
        if (value)
            break;
        EW_PUSH(&r->arena, r->path, b);
        if (r->known_stamp[b] == r->value_stamp)
            value = r->value_at_start[b];
        else if (r->join_stamp[b] == r->pair_stamp && !may_add)
            return NULL;
        else if (r->join_stamp[b] == r->pair_stamp)
            value = add_phi(r, b);
    }
    EW_EACH (passed, r->path) {
        r->known_stamp[*passed] = r->value_stamp;
        r->value_at_start[*passed] = value;
    }
    return value;
}

static uint32_t block_of(const struct repair *r, LLVMValueRef instruction)
{
    return ew_ir_block_id(&r->graph, LLVMGetInstructionParent(instruction));
}

/* A phi has an entry for each of a switch's cases, even where they are one edge of the graph. */
static void fill_phi(struct repair *r, LLVMValueRef phi)
{
    const struct ew_ir_graph *graph = &r->graph;
    uint32_t join = block_of(r, phi);
    EW_EACH_IN (e, &graph->cfg, join) {
        uint32_t src = graph->cfg.edge[e].src;
        LLVMValueRef value = value_at_end(r, src, true);
        for (uint32_t i = graph->successor_start[src]; i < graph->successor_start[src + 1]; i++)
            if (graph->successor_edge[i] == e)
                LLVMAddIncoming(phi, &value, &graph->block[src], 1);
    }
}

static void rewrite_user(struct repair *r, LLVMValueRef user)
{
    for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(user); i < n; i++) {
        if (LLVMGetOperand(user, i) != r->definition[0])
            continue;
        /* Within a block the definition comes before every use but a phi's. */
        uint32_t b = LLVMIsAPHINode(user) ? ew_ir_block_id(&r->graph, LLVMGetIncomingBlock(user, i))
                                          : block_of(r, user);
        LLVMSetOperand(user, i, value_at_end(r, b, true));
    }
}

/* Debug information gets no phi of its own, or -g would change the code. */
static LLVMValueRef value_for_debugger(void *context, LLVMBasicBlockRef block)
{
    struct repair *r = context;
    LLVMValueRef value = value_at_end(r, ew_ir_block_id(&r->graph, block), false);
    return value ? value : LLVMGetPoison(LLVMTypeOf(r->definition[0]));
}

static void repair_value(struct repair *r)
{
    ew_values users = {0};
    r->value_stamp++;
    for (LLVMUseRef use = LLVMGetFirstUse(r->definition[0]); use; use = LLVMGetNextUse(use))
        EW_PUSH(&r->arena, users, LLVMGetUser(use));
    EW_EACH (user, users)
        rewrite_user(r, *user);
    while (r->filled < r->phis.count)
        fill_phi(r, r->phis.at[r->filled++]);
    ew_host_rewrite_debug_uses(r->definition[0], value_for_debugger, r);
}

/* The one value that a phi has besides itself, or NULL. */
static LLVMValueRef only_value(LLVMValueRef phi)
{
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (only && value != only && value != phi)
            return NULL;
        only = value == phi ? only : value;
    }
    return only;
}

/* Removing one can make those that use it redundant in turn. */
static void remove_redundant_phis(struct repair *r)
{
    struct ew_map removed = {0};
    ew_values *work = &r->phis;
    while (work->count > 0) {
        LLVMValueRef phi = work->at[--work->count];
        LLVMValueRef value = !ew_map_has(&removed, ew_key_of(phi)) ? only_value(phi) : NULL;
        if (!value)
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(phi); use; use = LLVMGetNextUse(use))
            if (LLVMIsAPHINode(LLVMGetUser(use)))
                EW_PUSH(&r->arena, *work, LLVMGetUser(use));
        LLVMReplaceAllUsesWith(phi, value);
        LLVMInstructionEraseFromParent(phi);
        ew_map_mark(&r->arena, &removed, ew_key_of(phi));
    }
}

static ew_values list_instructions(struct ew_arena *arena, LLVMBasicBlockRef block)
{
    ew_values list = {0};
    EW_RESERVE(arena, list, 1); /* there is a terminator at least */
    EW_EACH_INSTRUCTION (instruction, block)
        EW_PUSH(arena, list, instruction);
    return list;
}

void ew_ssa_repair(struct ew_job *job, LLVMValueRef function, ew_copied_blocks blocks)
{
    struct repair r = {.job = job};
    ew_host_remove_dead_blocks(function);
    r.graph = ew_ir_graph_read(&r.arena, function);
    r.dominators = ew_dominators_find(&r.arena, &r.graph.cfg, &r.graph.dfs);
    r.frontiers = ew_frontiers_find(&r.arena, &r.graph.cfg, &r.dominators);
    r.join_stamp = EW_NEW(&r.arena, uint32_t, r.graph.cfg.block_count);
    r.known_stamp = EW_NEW(&r.arena, uint32_t, r.graph.cfg.block_count);
    r.value_at_start = EW_NEW(&r.arena, LLVMValueRef, r.graph.cfg.block_count);

    /* Listed first, because new phis put the two blocks out of step. */
    ew_values *lists = EW_NEW(&r.arena, ew_values, 2 * blocks.count);
    for (size_t i = 0; i < blocks.count; i++) {
        lists[2 * i] = list_instructions(&r.arena, blocks.at[i].original);
        lists[2 * i + 1] = list_instructions(&r.arena, blocks.at[i].copy);
    }
    for (size_t i = 0; i < blocks.count; i++) {
        r.home[0] = ew_ir_block_id(&r.graph, blocks.at[i].original);
        r.home[1] = ew_ir_block_id(&r.graph, blocks.at[i].copy);
        mark_joins(&r);
        for (size_t n = 0; n < lists[2 * i].count; n++) {
            r.definition[0] = lists[2 * i].at[n];
            r.definition[1] = lists[2 * i + 1].at[n];
            repair_value(&r);
        }
    }
    for (size_t i = 0; i < 2 * blocks.count; i++)
        EW_EACH (instruction, lists[i])
            if (LLVMIsAPHINode(*instruction))
                EW_PUSH(&r.arena, r.phis, *instruction);
    remove_redundant_phis(&r);
    ew_arena_free(&r.arena);
}
