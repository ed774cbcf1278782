/* Finds the pools that a running process has mapped, through /proc. */
#ifndef EW_PROFDATA_IO_PROCESS_POOLS_H
#define EW_PROFDATA_IO_PROCESS_POOLS_H

#include "base/arena.h"
#include "base/error.h"

/* Appends the pools' paths, as seen from this process. It is an error if there are none. */
int ew_pools_of_process(struct ew_arena *arena, uint64_t pid, ew_strings *paths,
                        struct ew_error *error);

#endif
