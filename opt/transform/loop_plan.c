#include "opt/transform/loop_plan.h"

#include "ir/estimate.h"
#include "ir/identity.h"
#include "ir/wide.h"

/* Three times what LLVM copies without a profile. */
enum { MOST_ROTATED_INSTRUCTIONS = 48, MOST_PEELED_INSTRUCTIONS = 24 };

/* Below this many trips for each entry, most runs of the header are the first. */
static const double FEW_TRIPS = 2;

/* The usual exit has to be clearly so. */
static const double LEAST_EXIT_SHARE = 0.6;

struct planner {
    struct ew_arena *arena;
    const struct ew_ir_graph *graph;
    struct ew_loop_policy policy;
    struct ew_estimate estimate;
    uint32_t *prefix_of; /* by block: the header whose prefix it was last put in */
};

static double edge_count(const struct planner *p, uint32_t edge)
{
    return p->policy.entries * ew_edge_frequency(&p->graph->cfg, p->estimate, edge);
}

/* A call's cost would hide any gain. The other intrinsics stand for one place in the program. */
static bool can_be_copied(LLVMValueRef instruction)
{
    if (LLVMIsATerminatorInst(instruction))
        return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
    if (!ew_is_call(instruction))
        return !LLVMIsAAllocaInst(instruction) && !LLVMIsALandingPadInst(instruction);
    return ew_calls_intrinsic(instruction) && (ew_call_has(instruction, EW_SPECULATABLE) ||
                                               ew_calls_named(instruction, "llvm.assume") ||
                                               ew_calls_named(instruction, "llvm.lifetime."));
}

/* NULL, or why the blocks are not to be copied. */
static const char *check_copy(const struct planner *p, ew_ids blocks, unsigned most_instructions)
{
    unsigned size = 0;
    EW_EACH (b, blocks) {
        if (p->graph->cycles.innermost[*b] != blocks.at[0])
            return "an inner loop would have to be copied";
        if (ew_host_has_address_taken(p->graph->block[*b]))
            return "it is the target of a computed goto";
        EW_EACH_INSTRUCTION (instruction, p->graph->block[*b]) {
            if (ew_is_sample_probe(instruction))
                continue;
            if (!can_be_copied(instruction))
                return ew_is_wide_load(instruction) ? "it is the wide part of a scan"
                                                    : "a call would have to be copied";
            size += LLVMIsATerminatorInst(instruction) ? LLVMGetNumSuccessors(instruction) - 1
                                                       : !LLVMIsAPHINode(instruction);
            if (size > most_instructions)
                return "too much code would have to be copied";
        }
    }
    return NULL;
}

static double exit_count(const struct planner *p, uint32_t header, uint32_t b)
{
    double count = 0;
    EW_EACH_OUT (e, &p->graph->cfg, b)
        if (!ew_cycle_holds(&p->graph->cycles, header, p->graph->cfg.edge[e].dst))
            count += edge_count(p, e);
    return count;
}

static uint32_t usual_exit(const struct planner *p, const struct ew_loop_plan *plan)
{
    const struct ew_cycles *cycles = &p->graph->cycles;
    for (uint32_t i = 0; i < cycles->size[plan->header]; i++) {
        uint32_t b = ew_cycle_block(cycles, plan->header, i);
        if (cycles->innermost[b] != plan->header)
            i += cycles->size[b] - 1;
        else if (exit_count(p, plan->header, b) >= LEAST_EXIT_SHARE * plan->entries)
            return b;
    }
    return EW_NONE;
}

/* The header and all that lies between it and `last`. */
static ew_ids blocks_up_to(struct planner *p, uint32_t header, uint32_t last)
{
    const struct ew_cfg *cfg = &p->graph->cfg;
    ew_ids blocks = {0};
    EW_PUSH(p->arena, blocks, header);
    if (last != header)
        EW_PUSH(p->arena, blocks, last);
    p->prefix_of[header] = p->prefix_of[last] = header;
    for (size_t i = 1; i < blocks.count && blocks.count <= MOST_ROTATED_INSTRUCTIONS; i++) {
        EW_EACH_IN (e, cfg, blocks.at[i]) {
            uint32_t src = cfg->edge[e].src;
            if (p->prefix_of[src] != header)
                EW_PUSH(p->arena, blocks, src);
            p->prefix_of[src] = header;
        }
    }
    return blocks;
}

/* The loop keeps a single way in only if one edge, from `last`, leads on from the prefix. */
static bool has_one_way_on(const struct planner *p, ew_ids prefix, uint32_t last)
{
    const struct ew_cfg *cfg = &p->graph->cfg;
    uint32_t header = prefix.at[0], ways = 0;
    EW_EACH (b, prefix) {
        EW_EACH_OUT (e, cfg, *b) {
            uint32_t dst = cfg->edge[e].dst;
            if (ew_cycle_holds(&p->graph->cycles, header, dst) &&
                (dst == header || p->prefix_of[dst] != header))
                ways += *b == last ? 1 : 2;
        }
    }
    return ways == 1;
}

/* Through a block that does nothing but jump, if need be. */
static bool leads_to_header(const struct ew_ir_graph *graph, uint32_t b, uint32_t header)
{
    EW_EACH_OUT (e, &graph->cfg, b) {
        uint32_t next = graph->cfg.edge[e].dst;
        if (next == header || (ew_out_degree(&graph->cfg, next) == 1 &&
                               ew_block_start(graph->block[next]) == graph->terminator[next] &&
                               graph->cfg.edge[ew_out_edge(&graph->cfg, next, 0)].dst == header))
            return true;
    }
    return false;
}

static const char *plan_rotation(struct planner *p, struct ew_loop_plan *plan)
{
    uint32_t last = usual_exit(p, plan);
    if (last == EW_NONE)
        return "no one exit is the usual one";
    if (leads_to_header(p->graph, last, plan->header))
        return "its usual exit is already at the bottom";
    ew_ids prefix = blocks_up_to(p, plan->header, last);
    const char *obstacle = prefix.count > MOST_ROTATED_INSTRUCTIONS
                               ? "too much code would have to be copied"
                               : check_copy(p, prefix, MOST_ROTATED_INSTRUCTIONS);
    if (!obstacle && !has_one_way_on(p, prefix, last))
        obstacle = "some trips bypass its usual exit";
    if (!obstacle) {
        plan->prefix = prefix;
        plan->bottom = last;
    }
    return obstacle;
}

static bool plan_peeling(struct planner *p, struct ew_loop_plan *plan)
{
    const struct ew_cycles *cycles = &p->graph->cycles;
    ew_ids all = {.at = cycles->order + cycles->place[plan->header],
                  .count = cycles->size[plan->header]};
    if (!p->policy.peels || check_copy(p, all, MOST_PEELED_INSTRUCTIONS))
        return false;
    plan->prefix = all;
    return true;
}

static const char *decide(struct planner *p, struct ew_loop_plan *plan, uint32_t ways_in)
{
    const char *obstacle = NULL;
    if (plan->trips < p->policy.hot_count)
        obstacle = "it is not hot";
    else if (p->graph->cycles.irreducible[plan->header])
        obstacle = "it can be entered at more than one block";
    else if (p->policy.needs_preheader &&
             (ways_in != 1 || !LLVMIsABranchInst(p->graph->terminator[plan->preheader])))
        obstacle = "it is entered by a computed goto or an exception";
    else if (plan->trips < FEW_TRIPS * plan->entries && plan_peeling(p, plan))
        return "peeled: it seldom goes round";
    else if (plan->trips < FEW_TRIPS * plan->entries)
        obstacle = "it seldom goes round";
    else
        obstacle = p->policy.rotates ? plan_rotation(p, plan) : "rotation is turned off";
    return obstacle ? ew_format(p->arena, "not rotated: %s", obstacle)
                    : "rotated: its usual exit is now at the bottom";
}

ew_loop_plans ew_plan_loops(struct ew_arena *arena, const struct ew_ir_graph *graph,
                            struct ew_loop_policy policy)
{
    const struct ew_cycles *cycles = &graph->cycles;
    struct planner p = {arena, graph, policy, {0}, ew_new_ids(arena, graph->cfg.block_count)};
    ew_loop_plans plans = {0};
    for (uint32_t i = cycles->reached; i-- > 0;) {
        uint32_t header = cycles->order[i], ways_in = 0;
        if (!ew_is_header(cycles, header))
            continue;
        if (!p.estimate.frequency)
            p.estimate = ew_ir_estimate(arena, graph);
        struct ew_loop_plan plan = {.header = header,
                                    .bottom = EW_NONE,
                                    .trips = policy.entries * p.estimate.frequency[header]};
        EW_EACH_IN (e, &graph->cfg, header) {
            if (ew_cycle_holds(cycles, header, graph->cfg.edge[e].src))
                continue;
            plan.entries += edge_count(&p, e);
            plan.preheader = graph->cfg.edge[e].src;
            ways_in++;
        }
        plan.verdict = decide(&p, &plan, ways_in);
        EW_PUSH(arena, plans, plan);
    }
    return plans;
}
