/* Recovers all edge counts from the few that are known.
 *
 * Inflow equals outflow, so a block with one unknown edge determines that edge; this is repeated
 * until no such block is left (Knuth and Stevenson, 1973). An "open" block need not conserve flow
 * and gives no equation: it stands for the outside of the function, where flow starts and ends.
 * Cost: O(blocks + edges). */
#ifndef EW_CFG_FLOW_H
#define EW_CFG_FLOW_H

#include "cfg/graph.h"

/* Derives the count of `edge` from the other edges of `block`, which are all known by then. */
struct ew_flow_step {
    uint32_t edge, block;
};
typedef EW_VECTOR(struct ew_flow_step) ew_flow_plan;

/* Returns the order in which unknown edges can be derived, and sets `known` for each of them. */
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

/* Fills in `count` for the plan's edges, where it must be 0. A count that would be negative stays
 * 0, and the function then returns false. That happens when a call never returned, or returned
 * twice.
 *
 * This and ew_flow_make_plan do not need the graph's lists of edges by block. */
bool ew_flow_solve(struct ew_arena *arena, const struct ew_cfg *cfg, ew_flow_plan plan,
                   uint64_t *count);

#endif
