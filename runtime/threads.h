/* Which thread counts in which slab, through the life of the process.
 *
 * A thread gets a slab when it first runs instrumented code. Nothing hooks its end, so
 * its last destructors still count; a later thread takes over the slab once the kernel
 * says that its owner is gone. Each function takes the runtime's lock itself. */
#ifndef EW_RUNTIME_THREADS_H
#define EW_RUNTIME_THREADS_H

/* Makes sure that the calling thread has a slab. */
void ew_threads_attach(void);

/* Gives a forked child slabs of its own. Does nothing in the process that attached. */
void ew_threads_follow_fork(void);

/* Moves all counts so far into the dump, out of a reset's reach. */
void ew_threads_dump(void);

/* Discards this process's counts since it started or last dumped. */
void ew_threads_reset(void);

/* At exit or unloading. Code that runs afterwards attaches again. */
void ew_threads_finish(void);

#endif
