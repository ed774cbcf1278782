/* Transfers recorded counts to the current version of a function.
 *
 * If the code is the same, counts are copied. If it was edited, the counts of the aligned blocks
 * (opt/match/align.h) are evidence from which the rest is inferred (cfg/infer.h). */
#ifndef EW_OPT_MATCH_TRANSFER_H
#define EW_OPT_MATCH_TRANSFER_H

#include "opt/match/match.h"

/* Fills in the match's counts, samples and miss rates from its versions, and their `kept`. */
void ew_transfer(struct ew_arena *arena, struct ew_match *match);

/* The counts of a function that has no versions, from its `guess` alone. */
struct ew_graph_counts ew_guess_counts(struct ew_arena *arena, const struct ew_match *match,
                                       uint64_t entries);

/* The counts of the copies whose inline stacks start with `prefix`. */
struct ew_graph_counts ew_transfer_context(struct ew_arena *arena, const struct ew_match *match,
                                           const struct ew_inline_stack *prefix);

/* Scales `counts` to an entry count of `entries`. */
struct ew_graph_counts ew_scale_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       struct ew_graph_counts counts, uint64_t entries);

#endif
