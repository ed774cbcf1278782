/* Choose the cheapest edges to count, so that every wanted edge's count follows.
 *
 * The graph is a flow network whose block 0 is the outside world. The edges off a
 * heaviest spanning structure are candidates; those that no wanted edge depends on
 * are dropped, and a wanted edge is counted itself where that frees more than it costs.
 *
 * Cost: O(edges log edges). */
#ifndef EW_CFG_COUNTERS_H
#define EW_CFG_COUNTERS_H

#include "cfg/flow.h"

enum ew_counting_rule {
    /* Fewest increments. A thread stopped inside a block makes some counts one too high. */
    EW_ANY_TREE,
    /* An edge is derived only from what follows it, less edges that are counted. Each
     * count is then a lower bound, short by at most the number of threads stopped. */
    EW_LOWER_BOUNDS,
};

struct ew_counters {
    bool *counted;     /* by edge */
    ew_flow_plan plan; /* derives the wanted edges that are not counted */
};

/* `cost` is positive and finite: how often an edge is expected to run, and what a counter
 * there would take. */
struct ew_counters ew_counters_choose(struct ew_arena *arena, const struct ew_cfg *network,
                                      const double *cost, const bool *wanted,
                                      enum ew_counting_rule rule);

#endif
