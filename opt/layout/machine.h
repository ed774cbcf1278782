/* A function's machine blocks, as the layout algorithms see them: sizes and counts only. */
#ifndef EW_OPT_LAYOUT_MACHINE_H
#define EW_OPT_LAYOUT_MACHINE_H

#include "cfg/block_map.h"
#include "cfg/cycles.h"

/* Blocks are numbered in the order that the back end gave them, and then come any copies. */
struct ew_machine_function {
    const char *name;
    struct ew_cfg cfg;
    struct ew_cycles cycles;
    const struct ew_machine_block *blocks;
    double *block_count, *edge_count;
};

/* Fills in the cycles and the counts, given the graph. */
void ew_machine_count(struct ew_arena *arena, struct ew_machine_function *function,
                      const double *probability, double entry_count);

/* The sum of the blocks' counts. */
double ew_executed_blocks(const struct ew_machine_function *function);

/* Whether placing the edge's target next saves a jump. */
static inline bool ew_can_fall_through(const struct ew_machine_function *function, uint32_t edge)
{
    struct ew_edge ends = function->cfg.edge[edge];
    return ends.src != ends.dst && !function->blocks[ends.src].jumps_indirectly &&
           !function->blocks[ends.dst].is_landing_pad;
}

/* How often `block` jumps when `next` is placed after it, with a surcharge for each jump that
 * is an instruction of its own. `next` may be EW_NONE. */
double ew_jump_cost(const struct ew_machine_function *function, uint32_t block, uint32_t next);

/* The jump cost of a whole order. Blocks that are not in `order` never fall through. */
double ew_order_cost(struct ew_arena *arena, const struct ew_machine_function *function,
                     ew_ids order);

#endif
