#include "cfg/flow.h"

#include "base/bytes.h"

ew_flow_plan ew_flow_make_plan(struct ew_arena *arena, const struct ew_cfg *cfg, const bool *open,
                               bool *known)
{
    /* The XOR of a block's unknown edges is that edge's id once only one is left. */
    uint32_t *unknown = EW_NEW(arena, uint32_t, cfg->block_count);
    uint32_t *unknown_xor = EW_NEW(arena, uint32_t, cfg->block_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        struct ew_edge edge = cfg->edge[e];
        if (known[e] || edge.src == edge.dst)
            continue;
        unknown[edge.src]++;
        unknown[edge.dst]++;
        unknown_xor[edge.src] ^= e;
        unknown_xor[edge.dst] ^= e;
    }
    ew_flow_plan plan = {0};
    EW_RESERVE(arena, plan, cfg->block_count);
    for (uint32_t start = cfg->block_count; start-- > 0;) {
        for (uint32_t b = start; !open[b] && unknown[b] == 1;) {
            uint32_t e = unknown_xor[b];
            plan.at[plan.count++] = (struct ew_flow_step){.edge = e, .block = b};
            known[e] = true;
            unknown[b] = 0;
            b ^= cfg->edge[e].src ^ cfg->edge[e].dst;
            unknown[b]--;
            unknown_xor[b] ^= e;
        }
    }
    return plan;
}

void ew_flow_list_terms(struct ew_arena *arena, const struct ew_cfg *cfg, struct ew_flow_step step,
                        ew_flow_terms *terms)
{
    bool enters = cfg->edge[step.edge].dst == step.block;
    terms->count = 0;
    EW_EACH_OUT (e, cfg, step.block)
        if (e != step.edge && cfg->edge[e].dst != step.block)
            EW_PUSH(arena, *terms, (struct ew_flow_term){e, !enters});
    EW_EACH_IN (e, cfg, step.block)
        if (e != step.edge && cfg->edge[e].src != step.block)
            EW_PUSH(arena, *terms, (struct ew_flow_term){e, enters});
}

/* The sums of a block's known edges. */
struct totals {
    uint64_t in, out;
};

static void add_to_ends(struct totals *totals, struct ew_edge edge, uint64_t count)
{
    totals[edge.src].out = ew_add_saturating(totals[edge.src].out, count);
    totals[edge.dst].in = ew_add_saturating(totals[edge.dst].in, count);
}

bool ew_flow_solve(struct ew_arena *arena, const struct ew_cfg *cfg, ew_flow_plan plan,
                   uint64_t *count)
{
    struct totals *totals = EW_NEW(arena, struct totals, cfg->block_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        if (cfg->edge[e].src != cfg->edge[e].dst)
            add_to_ends(totals, cfg->edge[e], count[e]);
    bool balanced = true;
    EW_EACH (step, plan) {
        struct totals at = totals[step->block];
        bool enters = cfg->edge[step->edge].dst == step->block;
        uint64_t added = enters ? at.out : at.in, subtracted = enters ? at.in : at.out;
        balanced &= added >= subtracted;
        count[step->edge] = added - EW_MIN(added, subtracted);
        add_to_ends(totals, cfg->edge[step->edge], count[step->edge]);
    }
    return balanced;
}
