/* Completes a function's counts on its source graph, from the sample probes that the optimizer
 * left.
 *
 * The optimizer removes other blocks in each inlined copy, so each context is completed by itself,
 * and the function's counts are their sum. No count is left at 0, unless its context has none. */
#ifndef EW_PROFDATA_PERF_COMPLETE_H
#define EW_PROFDATA_PERF_COMPLETE_H

#include "base/map.h"
#include "profdata/model/record.h"

/* `copies` has, by the address of a count, the number of probes that add to it, less 1. `period` is
 * that of a sample. Returns false if the counts are too small to mean anything, or the record is no
 * sampled one. */
bool ew_complete_record(struct ew_arena *arena, const struct ew_record *record,
                        const struct ew_map *copies, double period);

#endif
