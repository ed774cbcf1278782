/* Writes one function's counts into its IR: branch weights, the entry count, `cold` and
 * `inlinehint`. They steer LLVM's inliner, its loop passes and its register allocator. */
#ifndef EW_OPT_ANNOTATE_WEIGHTS_H
#define EW_OPT_ANNOTATE_WEIGHTS_H

#include "ir/graph.h"
#include "opt/match/match.h"

struct ew_thresholds {
    uint64_t hot, cold;
};

void ew_write_weights(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                      struct ew_graph_counts counts, struct ew_thresholds thresholds);

/* Marks the branches that a predictor would often miss as `!unpredictable`. */
void ew_write_predictability(struct ew_job *job, const struct ew_ir_graph *graph,
                             const struct ew_match *match, struct ew_graph_counts counts);

#endif
