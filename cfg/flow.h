/* Recover all edge counts from the few that are known.
 *
 * Where inflow equals outflow, a block with one unknown edge settles that edge;
 * peel it and repeat (Knuth and Stevenson, 1973). An "open" block gives no such
 * equation. It stands for the world outside the function, where flow starts and ends.
 *
 * Cost: O(blocks + edges). */
#ifndef EW_CFG_FLOW_H
#define EW_CFG_FLOW_H

#include "cfg/graph.h"

/* `edge` follows from the other edges of `block`, all known by then. */
struct ew_flow_step {
    uint32_t edge, block;
};
typedef EW_VECTOR(struct ew_flow_step) ew_flow_plan;

/* The order in which unknown edges can be settled. Sets `known` for each of them. */
ew_flow_plan ew_flow_make_plan(struct ew_arena *arena, const struct ew_cfg *cfg, const bool *open,
                               bool *known);

/* One of the counts that a step adds or subtracts. */
struct ew_flow_term {
    uint32_t edge;
    bool subtracted;
};
typedef EW_VECTOR(struct ew_flow_term) ew_flow_terms;

/* Replaces the contents of `terms` with the step's. */
void ew_flow_list_terms(struct ew_arena *arena, const struct ew_cfg *cfg, struct ew_flow_step step,
                        ew_flow_terms *terms);

/* Fills in `count` and `known` for every edge that can be settled, and returns
 * whether the flow was balanced. A frame that was cut short, or returned twice,
 * unbalances it; a count that would come out negative becomes 0. */
bool ew_flow_solve(struct ew_arena *arena, const struct ew_cfg *cfg, const bool *open, bool *known,
                   uint64_t *count);

#endif
