/* Has the kernel mark a slab when the thread that owns it ends, even by SIGKILL or exec.
 *
 * Each thread has a list of the robust mutexes that it holds, which the kernel walks at its end. A
 * slab is laid out as glibc's mutex is, and joins that list. It does not go through
 * pthread_mutex_lock, which sanitizers intercept and Valgrind would report as never unlocked.
 *
 * glibc adds its mutexes at the front. Slabs join only while it holds none, so they always form the
 * list's tail and neither side rewrites a link that the other needs. A slab that cannot join stays
 * EW_OWNER_UNWATCHED, which costs tidiness and no counts. */
#ifndef EW_RUNTIME_LINUX_ROBUST_H
#define EW_RUNTIME_LINUX_ROBUST_H

#include "profdata/abi/pool.h"

/* Finds out where threads keep their list and their id. Only this makes system calls. */
void ew_robust_start(void);

/* For a slab that this thread has just taken as EW_OWNER_UNWATCHED. It must stay mapped. */
void ew_robust_watch(struct ew_slab *slab);

/* Undoes that, in the same thread. */
void ew_robust_unwatch(struct ew_slab *slab);

#endif
