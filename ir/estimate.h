/* Branch probability and block frequency of an IR function. Branches that carry weights, from a
 * profile or from __builtin_expect, use them; the rest get static estimates. */
#ifndef EW_IR_ESTIMATE_H
#define EW_IR_ESTIMATE_H

#include "ir/graph.h"

struct ew_estimate {
    double *probability; /* by edge */
    double *frequency;   /* by block, for one entry */
};

struct ew_estimate ew_ir_estimate(struct ew_arena *arena, const struct ew_ir_graph *graph);

static inline double ew_edge_frequency(const struct ew_cfg *cfg, struct ew_estimate estimate,
                                       uint32_t edge)
{
    return estimate.frequency[cfg->edge[edge].src] * estimate.probability[edge];
}

/* Gives a branch or switch weights in proportion to `shares`, one for each successor. */
void ew_set_probabilities(struct ew_job *job, LLVMValueRef terminator, const double *shares);

/* A pass that prints every function's probabilities and frequencies on standard output. */
enum ew_outcome ew_print_frequencies(struct ew_job *job);

#endif
