/* Estimates a profile from the time spent in a binary's blocks.
 *
 * Counts are fitted (cfg/fit.h) twice. On the optimized graph, to the samples
 * (profdata/perf/observe.h): there callers and their inlined callees constrain each other. On each
 * source graph, to fill in the blocks that the optimizer removed (profdata/perf/complete.h).
 *
 * Code without samples may still have run, so a function without any is left out of the profile,
 * and no block gets a count of 0. */
#ifndef EW_PROFDATA_PERF_ESTIMATE_H
#define EW_PROFDATA_PERF_ESTIMATE_H

#include "profdata/model/profile.h"
#include "profdata/perf/binary.h"

int ew_estimate_counts(const struct ew_sampled_binary *binary, struct ew_profile *into,
                       struct ew_error *error);

#endif
