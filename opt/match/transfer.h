/* Carries what a profile recorded over to a function as it is now.
 *
 * From the same code, counts carry over as they are. From an edited version, those of the blocks
 * that are recognized (opt/match/align.h) are evidence, from which the rest is inferred
 * (cfg/infer.h). */
#ifndef EW_OPT_MATCH_TRANSFER_H
#define EW_OPT_MATCH_TRANSFER_H

#include "opt/match/match.h"

/* Fills in the match's counts, samples and miss rates from its versions, and their `kept`. */
void ew_transfer(struct ew_arena *arena, struct ew_match *match);

/* The counts of the copies whose inline stacks start with `prefix`. */
struct ew_graph_counts ew_transfer_context(struct ew_arena *arena, const struct ew_match *match,
                                           const struct ew_inline_stack *prefix);

/* The same proportions for another number of entries. */
struct ew_graph_counts ew_scale_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       struct ew_graph_counts counts, uint64_t entries);

#endif
