/* Dominators and dominance frontiers.
 *
 * Dominators come from Semi-NCA (Georgiadis, 2005), frontiers from walking up the
 * tree at each join (Cooper, Harvey and Kennedy, 2001).
 *
 * Cost: near O(edges) for the tree; the frontiers take time in proportion to their size.
 * An unreachable block dominates nothing and has no dominator. */
#ifndef EW_CFG_DOMINATORS_H
#define EW_CFG_DOMINATORS_H

#include "cfg/graph.h"

struct ew_dominators {
    uint32_t *idom;     /* by block; EW_NONE for the entry and for unreachable blocks */
    struct ew_dfs tree; /* the dominator tree; a block dominates its subtree */
};

struct ew_dominators ew_dominators_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                        const struct ew_dfs *dfs);

/* A graph on the same blocks, with an edge from each block to each block of its frontier. */
struct ew_cfg ew_frontiers_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                const struct ew_dominators *dominators);

#endif
