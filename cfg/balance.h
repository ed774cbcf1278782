/* The cheapest change to some arcs' flows that makes inflow equal outflow at every node.
 *
 * It is a minimum-cost flow from the nodes that have too much to those that have too little, found
 * by successive shortest paths with node potentials (Edmonds and Karp, 1972). Each search stops at
 * the nearest node in need, so a local imbalance costs local work.
 *
 * Cost: near O(arcs log arcs) where imbalances cancel nearby, as after edits and sampling. */
#ifndef EW_CFG_BALANCE_H
#define EW_CFG_BALANCE_H

#include "cfg/graph.h"

/* The flow that an arc should have, and the price of each unit more or less. */
struct ew_flow_target {
    uint64_t flow;
    uint32_t more, less;
};

/* By arc. The flows wished for must add up to less than 2^62. */
uint64_t *ew_balance(struct ew_arena *arena, const struct ew_cfg *network,
                     const struct ew_flow_target *targets);

#endif
