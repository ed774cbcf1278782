/* Consistent counts for a whole graph, from evidence that is partial and may contradict itself.
 *
 * What is unknown is first guessed, by passing the known counts on with static probabilities. Then
 * the cheapest corrections that balance the flow are made (cfg/balance.h), where a guess costs
 * least to overrule (after Levin, Newman and Haber, 2008). Last, a loop that runs but is never
 * entered gets one trip from the entry to an exit. */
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

/* By block and by edge. Where both prices are 0, nothing is known. Prices are below 2^20. */
struct ew_evidence {
    struct ew_flow_target *block, *edge;
};

struct ew_evidence ew_no_evidence(struct ew_arena *arena, const struct ew_cfg *cfg);

struct ew_graph_counts ew_infer_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       const struct ew_cycles *cycles, const double *probability,
                                       struct ew_evidence evidence);

#endif
