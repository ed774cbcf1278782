/* The execution count of a source line, given the set of its blocks.
 *
 * As gcov defines it, that is the number of times control enters the set, plus the iterations of
 * each cycle that stays within it. */
#ifndef EW_CFG_VISITS_H
#define EW_CFG_VISITS_H

#include "cfg/graph.h"

/* Working memory, shared by the lines of one function. */
struct ew_visits {
    const struct ew_cfg *cfg;
    const uint64_t *edge_count;
    uint64_t *left;
    uint32_t *member, *seen, *path, *next_out;
    uint32_t set, search;
};

struct ew_visits ew_visits_new(struct ew_arena *arena, const struct ew_cfg *cfg,
                               const uint64_t *edge_count);

struct ew_set_flow {
    uint64_t entering; /* the counts of edges from other blocks */
    uint64_t inner;    /* the counts of edges between members */
    uint64_t trips;
};

/* `blocks` must be in ascending order; one that is listed twice counts twice towards `entering`, as
 * in gcov. A count with its top bit set is negative, as gcc's can be. Cost: O(edges) for each cycle
 * that ran. */
struct ew_set_flow ew_visits_measure(struct ew_visits *visits, const uint32_t *blocks,
                                     size_t count);

#endif
