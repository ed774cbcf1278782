#include "opt/layout/machine.h"

#include "cfg/frequency.h"

/* An unconditional jump costs what a taken branch does, and an instruction besides. */
static const double EXTRA_INSTRUCTION = 0.25;

void ew_machine_count(struct ew_arena *arena, struct ew_machine_function *function,
                      const double *probability, double entry_count)
{
    const struct ew_cfg *cfg = &function->cfg;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    function->cycles = ew_cycles_find(arena, cfg, &dfs);
    function->block_count = ew_frequency_find(arena, cfg, &function->cycles, probability);
    function->edge_count = EW_NEW(arena, double, cfg->edge_count);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        function->block_count[b] *= entry_count;
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        function->edge_count[e] = function->block_count[cfg->edge[e].src] * probability[e];
}

double ew_jump_cost(const struct ew_machine_function *function, uint32_t block, uint32_t next)
{
    if (function->blocks[block].jumps_indirectly)
        return 0; /* the same in every order */
    double taken = 0, rarest = 0;
    bool falls = false, first = true;
    EW_EACH_OUT (e, &function->cfg, block) {
        uint32_t dst = function->cfg.edge[e].dst;
        if (function->blocks[dst].is_landing_pad)
            continue;
        falls |= dst == next;
        taken += dst == next ? 0 : function->edge_count[e];
        rarest = first ? function->edge_count[e] : EW_MIN(rarest, function->edge_count[e]);
        first = false;
    }
    return falls ? taken : taken + EXTRA_INSTRUCTION * rarest;
}

double ew_order_cost(struct ew_arena *arena, const struct ew_machine_function *function,
                     ew_ids order)
{
    uint32_t *next = ew_new_ids(arena, function->cfg.block_count);
    for (size_t i = 1; i < order.count; i++)
        next[order.at[i - 1]] = order.at[i];
    double cost = 0;
    for (uint32_t b = 0; b < function->cfg.block_count; b++)
        cost += ew_jump_cost(function, b, next[b]);
    return cost;
}

double ew_executed_blocks(const struct ew_machine_function *function)
{
    double sum = 0;
    for (uint32_t b = 0; b < function->cfg.block_count; b++)
        sum += function->block_count[b];
    return sum;
}
