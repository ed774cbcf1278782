/* Saving the counts of a process whose pool is no file: it could open none, or the directory has
 * been deleted since. As with gcov, they reach the disk at exit and at each dump. */
#ifndef EW_RUNTIME_CORE_RESCUE_H
#define EW_RUNTIME_CORE_RESCUE_H

#include "runtime/core/pool.h"

/* Adds the process's counts since its baselines to a pool that has a name. Returns 0 or -errno. */
int ew_rescue(struct ew_pool *from, const struct ew_claimant *claimant);

#endif
