/* The forest of nested cycles, irreducible ones included (Havlak, 1997).
 *
 * An outermost cycle is a strongly connected component with an edge in it. Its
 * header is the block that the depth-first search met first, and its children are
 * the cycles that remain once the header is taken out. A cycle is named by its header.
 *
 * Cost: near O(edges), plus one step for each cycle that an edge enters other than at its
 * header. */
#ifndef EW_CFG_CYCLES_H
#define EW_CFG_CYCLES_H

#include "cfg/graph.h"

struct ew_cycles {
    uint32_t *innermost; /* by block: the smallest cycle that holds it, or EW_NONE */
    uint32_t *parent;    /* by header: the next cycle out, or EW_NONE */
    bool *irreducible;   /* by header: the cycle can be entered at another block too */
    bool *has_children;  /* by header */
    /* The reachable blocks in reverse postorder, except that each cycle is contiguous, header
     * first. A cycle occupies `size[header]` entries of `order`, starting at `place[header]`. */
    uint32_t *order, *place, *size;
    uint32_t reached;
};

struct ew_cycles ew_cycles_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                const struct ew_dfs *dfs);

static inline bool ew_is_header(const struct ew_cycles *cycles, uint32_t block)
{
    return cycles->innermost[block] == block;
}

static inline bool ew_cycle_holds(const struct ew_cycles *cycles, uint32_t header, uint32_t block)
{
    return cycles->place[block] != EW_NONE &&
           cycles->place[block] - cycles->place[header] < cycles->size[header];
}

/* A cycle's `index`th block, for `index` below its size. */
static inline uint32_t ew_cycle_block(const struct ew_cycles *cycles, uint32_t header,
                                      uint32_t index)
{
    return cycles->order[cycles->place[header] + index];
}

/* Whether an edge leaves the innermost cycle of its source. */
static inline bool ew_leaves_cycle(const struct ew_cycles *cycles, struct ew_edge edge)
{
    uint32_t header = cycles->innermost[edge.src];
    return header != EW_NONE && !ew_cycle_holds(cycles, header, edge.dst);
}

#endif
