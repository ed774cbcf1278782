/* Turns the samples in an optimized function's code into observations of its blocks (cfg/fit.h).
 *
 * A block gets samples in proportion to its count and its size, but for three things. A stall puts
 * many samples on one instruction. An unlikely branch costs the block after it a misprediction. And
 * code that seldom runs is in no cache. All three depend on the counts, so a caller fits, observes
 * again, and repeats. */
#ifndef EW_PROFDATA_PERF_OBSERVE_H
#define EW_PROFDATA_PERF_OBSERVE_H

#include "cfg/fit.h"
#include "profdata/perf/address_map.h"

struct ew_observer {
    const struct ew_sampled_binary *binary;
    double period;          /* of the average sample */
    ew_ids *hits_of;        /* by range */
    struct ew_map index_of; /* by a block's key, which is its owner plus its index */
    EW_VECTOR(ew_ids) ranges_of;
};

struct ew_observer ew_observer_new(struct ew_arena *arena, const struct ew_sampled_binary *binary);

/* Sets `fit->seen`, in the light of `fit->counts` if there are any yet. `key` is that of the
 * graph's first block. Returns whether any block has a sample. */
bool ew_observe(const struct ew_observer *observer, uint64_t key, struct ew_fit *fit);

#endif
