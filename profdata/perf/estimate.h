/* From the time spent in a binary's blocks to a profile.
 *
 * A block's time over its size estimates its count, and the more code there is, the surer the
 * estimate. Counts are inferred (cfg/infer.h) twice. On the optimized graph, callers and their
 * inlined callees bear each other out. On each source graph, the blocks that the optimizer removed
 * are filled in. No sample is no proof: a function without any is left out, and no block gets 0. */
#ifndef EW_PROFDATA_PERF_ESTIMATE_H
#define EW_PROFDATA_PERF_ESTIMATE_H

#include "profdata/model/profile.h"
#include "profdata/perf/binary.h"

int ew_estimate_counts(const struct ew_sampled_binary *binary, struct ew_profile *into,
                       struct ew_error *error);

#endif
