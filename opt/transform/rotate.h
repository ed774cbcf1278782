/* Rotates and peels hot loops in the IR.
 *
 * LLVM rotates a loop at its first exit, and only if little comes before that. Its later passes
 * take the test at the bottom for the one that ends the loop: they hoist, unroll and guess trip
 * counts by it. This pass moves the exit that the profile shows to be the usual one there. A small
 * loop that seldom goes round gets its first trip peeled instead. */
#ifndef EW_OPT_TRANSFORM_ROTATE_H
#define EW_OPT_TRANSFORM_ROTATE_H

#include "ir/job.h"

enum ew_outcome ew_rotate_loops(struct ew_job *job);

#endif
