/* Profile inference: consistent counts for a whole graph, from partial and contradictory evidence.
 *
 * Unknown counts are first guessed by propagating the known ones with static probabilities. A
 * minimum-cost flow (cfg/balance.h) then corrects the counts until they balance; guesses are the
 * cheapest to change (after Levin, Newman and Haber, 2008). Last, each loop that has counts but no
 * incoming flow gets one unit of flow from the entry, through it, to an exit. */
#ifndef EW_CFG_INFER_H
#define EW_CFG_INFER_H

#include "cfg/balance.h"
#include "cfg/cycles.h"

struct ew_graph_counts {
    uint64_t *block, *edge;
};

/* Whether each block's count is the sum of its edges in, unless it is the entry, and of its edges
 * out, unless it has none. */
bool ew_counts_obey_flow(const struct ew_cfg *cfg, struct ew_graph_counts counts);

/* Flow targets by block and by edge. A target whose costs are both 0 is unknown. Costs must be
 * below 2^20. */
struct ew_evidence {
    struct ew_flow_target *block, *edge;
};

struct ew_evidence ew_no_evidence(struct ew_arena *arena, const struct ew_cfg *cfg);

struct ew_graph_counts ew_infer_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       const struct ew_cycles *cycles, const double *probability,
                                       struct ew_evidence evidence);

#endif
