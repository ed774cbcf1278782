/* Spreads independent pieces of work over the machine's cores. */
#ifndef EW_BASE_OS_PARALLEL_H
#define EW_BASE_OS_PARALLEL_H

#include "base/arena.h"
#include "base/error.h"

enum { EW_MOST_WORKERS = 32 };

struct ew_task {
    size_t index;
    unsigned worker;          /* below EW_MOST_WORKERS; a worker does one task at a time */
    struct ew_arena *scratch; /* emptied after the task */
    struct ew_error *error;
};

typedef int ew_task_function(void *context, struct ew_task task);

/* Runs tasks 0 to `count` - 1. If some fail, reports the error of the one with the lowest index.
 * When the work is long and standard error is a terminal, shows progress there as "`doing`
 * 12/340". */
int ew_parallel(const char *doing, size_t count, ew_task_function *run, void *context,
                struct ew_error *error);

/* How many workers would share this many tasks. */
size_t ew_parallel_workers(size_t tasks);

/* Caps the number of workers; 0 means one for each core. */
void ew_parallel_limit(unsigned workers);

#endif
