/* Counter placement: chooses the cheapest edges to count from which every wanted edge's count can
 * be derived.
 *
 * The graph is a flow network whose block 0 stands for everything outside the function. The
 * candidates are the edges off a maximum spanning tree or branching. Those that no wanted edge
 * depends on are dropped, and a wanted edge is counted directly where that saves more than it
 * costs. Cost: O(edges log edges). */
#ifndef EW_CFG_COUNTERS_H
#define EW_CFG_COUNTERS_H

#include "cfg/flow.h"

enum ew_counting_rule {
    /* Fewest increments. A thread stopped inside a block makes some counts one too high. */
    EW_ANY_TREE,
    /* An edge's count is derived only from the edges after it, minus directly counted ones. Each
     * count is then a lower bound, short by at most the number of threads stopped. */
    EW_LOWER_BOUNDS,
};

struct ew_counters {
    bool *counted;     /* by edge */
    ew_flow_plan plan; /* derives the wanted edges that are not counted */
};

/* `cost` is, by edge, the expected run-time cost of a counter there. It must be positive and
 * finite. */
struct ew_counters ew_counters_choose(struct ew_arena *arena, const struct ew_cfg *network,
                                      const double *cost, const bool *wanted,
                                      enum ew_counting_rule rule);

#endif
