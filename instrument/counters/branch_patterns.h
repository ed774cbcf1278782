/* Finds pattern sites: the branches whose outcomes a training build samples for a pattern, because
 * the optimized build could turn them into selects. A probe in one of its arms identifies a
 * branch. */
#ifndef EW_INSTRUMENT_COUNTERS_BRANCH_PATTERNS_H
#define EW_INSTRUMENT_COUNTERS_BRANCH_PATTERNS_H

#include "instrument/counters/counter_graph.h"

struct ew_pattern_site {
    LLVMValueRef branch;
    uint32_t probe;
};
typedef EW_VECTOR(struct ew_pattern_site) ew_pattern_sites;

ew_pattern_sites ew_pattern_sites_find(struct ew_job *job, struct ew_arena *arena,
                                       const struct ew_ir_graph *graph,
                                       const struct ew_counter_graph *counter_graph);

#endif
