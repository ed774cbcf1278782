/* Handing out the slabs of a pool, without a lock: it may happen in a signal handler, and in a
 * child whose parent had other threads. The only system calls are those that give a new slab disk
 * space and map another view, and in a sandbox there are none.
 *
 * Cost: amortized O(1) for each claim, with at most about 1.5 slabs for each owner at the peak. */
#ifndef EW_RUNTIME_CORE_CLAIM_H
#define EW_RUNTIME_CORE_CLAIM_H

#include "runtime/core/pool.h"

/* Until a claim that was begun is ended, nobody shrinks the pool. */
void ew_claim_begin(struct ew_pool *pool);
void ew_claim_end(struct ew_pool *pool);

/* Makes this thread the owner of a slab, and returns its index; or -ENOSPC, or EW_POOL_FULL. The
 * caller has begun a claim, or holds the file's lock. */
int ew_claim_slab(struct ew_pool *pool, struct ew_claimant *claimant);

/* Makes this thread the owner of a slab if it is idle, and no other live process's. It is not one
 * to count in. */
bool ew_hold_idle_slab(struct ew_pool *pool, struct ew_slab *slab, uint32_t process);

/* Gives the counters of an owned slab disk space, if they lack it. */
bool ew_claim_counters(struct ew_slab *slab);

/* Only its owner may release a slab. Its counts stay. */
void ew_release_slab(struct ew_slab *slab);

#endif
