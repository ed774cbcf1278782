/* Telling this process's counts from those of the runs that had its slabs before. */
#ifndef EW_RUNTIME_CORE_BASELINE_H
#define EW_RUNTIME_CORE_BASELINE_H

#include "runtime/core/pool.h"

/* A slab that a process has counted in. */
struct ew_own_slab {
    uint32_t index;
    struct ew_slab *slab;
    struct ew_baseline *baseline;
};

/* Finds the next one from `own->index` on. */
bool ew_next_own_slab(struct ew_pool *pool, uint32_t process, struct ew_own_slab *own);

#define EW_EACH_OWN_SLAB(own, pool, process)                                                       \
    for (struct ew_own_slab own = {0}; ew_next_own_slab(pool, process, &(own)); (own).index++)

/* From now on, all that the slab holds counts as earlier. Cost: O(counters), unless it is new. */
void ew_baseline_take(struct ew_pool *pool, uint32_t index);

/* What one counter held before this process's present counts. */
uint64_t ew_baseline_at(const struct ew_pool *pool, struct ew_own_slab own, size_t counter);

/* Discards the counts since the baseline, by raising the floor: another thread may be counting, and
 * its increment could undo a store of ours. False if there is no disk space for the floor. */
bool ew_baseline_discard(const struct ew_pool *pool, struct ew_own_slab own);

#endif
