/* Block frequency: how often each block runs for each entry to the function.
 *
 * The graph is a Markov chain, solved exactly by eliminating its blocks one at a time and routing
 * their flow around them (Grassmann, Taksar and Heyman, 1985). Going from inner cycles outward,
 * with each header last, makes this the method of Wu and Larus (1994) on reducible graphs and keeps
 * it exact on irreducible ones.
 *
 * Cost: O(edges + loop exits x nesting) on reducible graphs. Limit: a cycle without an exit counts
 * as EW_ENDLESS_TRIPS iterations. A graph too dense to solve in near-linear time is
 * approximated. */
#ifndef EW_CFG_FREQUENCY_H
#define EW_CFG_FREQUENCY_H

#include "cfg/cycles.h"

enum { EW_ENDLESS_TRIPS = 4096 };

/* Returns each block's frequency, which is finite, and 0 for unreachable blocks. */
double *ew_frequency_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                          const struct ew_cycles *cycles, const double *probability);

#endif
