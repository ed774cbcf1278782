/* Maximum-weight spanning trees and branchings, whose edges need no counter.
 *
 * Both functions return one flag for each edge, and break ties by edge id. */
#ifndef EW_CFG_SPANNING_H
#define EW_CFG_SPANNING_H

#include "cfg/graph.h"

/* A maximum spanning forest, ignoring direction (Kruskal, 1956). Cost: O(edges log edges). */
bool *ew_spanning_tree(struct ew_arena *arena, const struct ew_cfg *cfg, const double *weight);

/* A maximum-weight out-branching: a forest in which no two edges enter one block, and none enters
 * block 0 (Edmonds, 1967, with Tarjan's mergeable heaps). Weights are finite and positive. Cost:
 * O(edges log edges). */
bool *ew_spanning_branching(struct ew_arena *arena, const struct ew_cfg *cfg, const double *weight);

#endif
