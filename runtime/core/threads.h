/* Which thread counts in which slab, through the life of a process and into its children.
 *
 * A thread gets a slab when it first runs instrumented code. Nothing hooks its end, so its last
 * destructors still count; the kernel then marks the slab as idle.
 *
 * Generated code looks up its counters again after every call that might fork or switch threads. It
 * finds the thread's word through a variable in a page that the kernel zeroes in every child. So
 * however a child was made, its first increment comes here and gets a slab of its own. */
#ifndef EW_RUNTIME_CORE_THREADS_H
#define EW_RUNTIME_CORE_THREADS_H

#include "runtime/core/pool.h"

/* Takes a pool into use, and gives this thread the first slab. If the pool is a file, the caller
 * holds its lock. */
void ew_threads_start(struct ew_pool *pool);

/* The part that may call malloc, and so needs a constructor. Until then, and where the loader had
 * no static TLS left, generated code asks the runtime each time. */
void ew_threads_finish_start(void);

/* The calling thread's counters. If it can get none on disk, the pool records the loss. */
volatile uint64_t *ew_thread_counters(void);

/* This process, once a forked child has been given a number of its own. */
struct ew_claimant *ew_this_process(void);

/* Gives up the calling thread's slab. If the thread counts again, it gets another. */
void ew_thread_release(void);

#endif
