/* The likeliest counts of a graph, from noisy observations of its blocks.
 *
 * The events seen in a block follow a negative binomial distribution around its count times its
 * exposure. So many events fix a count only to within a factor, and none where many were due rule a
 * path out. Each branch also gets a fraction of an event for each of its static probabilities,
 * which decides where the events do not, and keeps every count above 0.
 *
 * The search starts from cfg/infer.h's answer. It then moves flow around the fundamental cycles of
 * a spanning tree, one at a time, by Fisher scoring. The tree has the arcs that are least well
 * known, so that the moves hardly interact (after Kelner, Orecchia, Sidford and Zhu, 2013).
 *
 * Cost: that of inference, plus O(edges log edges). Limit: in a very large graph the longest cycles
 * keep the inferred flow. */
#ifndef EW_CFG_FIT_H
#define EW_CFG_FIT_H

#include "cfg/cycles.h"

struct ew_observation {
    double events;
    double exposure; /* the events that one run gives on average; 0 if nothing was observed */
    double shape;    /* however many the events, their relative variance is 1 / shape */
};

/* Unreachable code has the count 0. */
struct ew_fitted_counts {
    double *block, *edge;
};

struct ew_fit {
    const struct ew_cfg *cfg;
    const struct ew_cycles *cycles;
    const double *probability;   /* by edge: the static guess */
    struct ew_observation *seen; /* by block */
    double loop_trust;           /* the extra weight of the guess for a loop's first test */
    struct ew_fitted_counts counts;
};

/* Sets `counts`. If they are set already, as after a change to `seen`, it starts from them. */
void ew_fit_counts(struct ew_arena *arena, struct ew_fit *fit);

#endif
