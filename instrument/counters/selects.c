#include "instrument/counters/selects.h"

/* About what LLVM's SimplifyCFG is willing to execute on both paths: four operations, and the casts
 * and addresses that it takes to be free. */
enum { MOST_OPERATIONS = 8 };

struct ew_select_arms ew_select_arms_find(struct ew_arena *arena, const struct ew_ir_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    struct ew_select_arms arms = {.of_block = ew_new_ids(arena, cfg->block_count),
                                  .of_edge = ew_new_ids(arena, cfg->edge_count)};
    if (ew_attribute_get(graph->function, EW_OPT_NONE))
        return arms;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        struct ew_diamond diamond;
        if (!ew_diamond_at(graph, b, &diamond) || diamond.accesses > 0 ||
            diamond.operations > MOST_OPERATIONS)
            continue;
        for (int side = 0; side < 2; side++) {
            uint32_t edge = diamond.edge[side], arm = diamond.arm[side];
            arms.of_edge[edge] = edge;
            if (arm != EW_NONE)
                arms.of_block[arm] = arms.of_edge[ew_out_edge(cfg, arm, 0)] = edge;
        }
    }
    return arms;
}
