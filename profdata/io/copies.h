/* Finds raw profiles that are copies of others, so that each run counts once.
 *
 * A copy of a pool has the pool's identity. Counts only grow, so of two such pools, one with no
 * count above the other's is taken for an earlier state of it. If each has counts that the other
 * lacks, programs ran in both; then both stay, with a warning, because nothing records which counts
 * they share. An archive never changes, and is known by its name. */
#ifndef EW_PROFDATA_IO_COPIES_H
#define EW_PROFDATA_IO_COPIES_H

#include "profdata/io/input.h"

/* Removes the copies among the inputs from `first` on. One that cannot be read stays, so that
 * loading it gives the error. */
void ew_drop_copies(ew_input_list *inputs, size_t first);

#endif
