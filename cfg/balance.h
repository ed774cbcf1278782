/* Finds the cheapest change to a network's arc flows that makes inflow equal outflow at every node.
 *
 * It is a minimum-cost flow from the nodes with a surplus to those with a deficit, found by
 * successive shortest paths with node potentials (Edmonds and Karp, 1972). Each search stops at the
 * nearest node with a deficit, so a local imbalance costs local work.
 *
 * Cost: near O(arcs log arcs) where imbalances cancel nearby, as after edits and sampling. */
#ifndef EW_CFG_BALANCE_H
#define EW_CFG_BALANCE_H

#include "cfg/graph.h"

/* The flow that an arc should have, and the cost of each unit above it (`more`) or below it
 * (`less`). */
struct ew_flow_target {
    uint64_t flow;
    uint32_t more, less;
};

/* Returns the balanced flow of each arc. The flow targets must add up to less than 2^62. */
uint64_t *ew_balance(struct ew_arena *arena, const struct ew_cfg *network,
                     const struct ew_flow_target *targets);

#endif
