/* A directed graph with dense ids; block 0 is the entry.
 *
 * It represents IR blocks, machine blocks and gcov's graphs alike. Self-loops, parallel edges and
 * unreachable blocks are allowed. A block's edges are listed in order of edge id. Analyses keep
 * their results in arrays indexed by id, and none of them recurses, so a graph's depth is limited
 * by memory alone. */
#ifndef EW_CFG_GRAPH_H
#define EW_CFG_GRAPH_H

#include "base/arena.h"

struct ew_edge {
    uint32_t src, dst;
};
typedef EW_VECTOR(struct ew_edge) ew_edges;

struct ew_cfg {
    uint32_t block_count, edge_count;
    const struct ew_edge *edge;
    /* Block b's edge ids are out[out_start[b]] up to out[out_start[b + 1]]; likewise `in`. */
    const uint32_t *out_start, *out, *in_start, *in;
};

/* Keeps `edges`, which must outlive the graph. Cost: O(blocks + edges). */
struct ew_cfg ew_cfg_build(struct ew_arena *arena, uint32_t block_count,
                           const struct ew_edge *edges, size_t edge_count);

/* Appends an edge and returns its id. */
uint32_t ew_edges_add(struct ew_arena *arena, ew_edges *edges, uint32_t src, uint32_t dst);

#define EW_EACH_LISTED(e, start, list, block)                                                      \
    for (uint32_t e##_at = (start)[block], (e) = 0;                                                \
         e##_at < (start)[(block) + 1] && ((e) = (list)[e##_at], true); e##_at++)
/* Sets `e` to the id of each edge that leaves, or enters, a block. */
#define EW_EACH_OUT(e, cfg, block) EW_EACH_LISTED(e, (cfg)->out_start, (cfg)->out, block)
#define EW_EACH_IN(e, cfg, block) EW_EACH_LISTED(e, (cfg)->in_start, (cfg)->in, block)

static inline uint32_t ew_out_degree(const struct ew_cfg *cfg, uint32_t block)
{
    return cfg->out_start[block + 1] - cfg->out_start[block];
}

static inline uint32_t ew_in_degree(const struct ew_cfg *cfg, uint32_t block)
{
    return cfg->in_start[block + 1] - cfg->in_start[block];
}

static inline uint32_t ew_out_edge(const struct ew_cfg *cfg, uint32_t block, uint32_t index)
{
    return cfg->out[cfg->out_start[block] + index];
}

static inline uint32_t ew_in_edge(const struct ew_cfg *cfg, uint32_t block, uint32_t index)
{
    return cfg->in[cfg->in_start[block] + index];
}

/* A depth-first search from the entry. Arrays by block hold EW_NONE for unreachable blocks. */
struct ew_dfs {
    uint32_t reached;   /* the number of reachable blocks */
    uint32_t *preorder; /* blocks, as first seen */
    uint32_t *rpo;      /* blocks, in reverse postorder */
    uint32_t *number;   /* by block: its place in `preorder` */
    uint32_t *last;     /* by block: the highest `number` in its subtree */
    uint32_t *parent;   /* by block */
};

struct ew_dfs ew_dfs_run(struct ew_arena *arena, const struct ew_cfg *cfg);

static inline bool ew_dfs_reaches(const struct ew_dfs *dfs, uint32_t block)
{
    return dfs->number[block] != EW_NONE;
}

/* Whether `block` is in the subtree of `top`, which includes `top`. */
static inline bool ew_dfs_is_below(const struct ew_dfs *dfs, uint32_t top, uint32_t block)
{
    return ew_dfs_reaches(dfs, block) && dfs->number[top] <= dfs->number[block] &&
           dfs->number[block] <= dfs->last[top];
}

#endif
