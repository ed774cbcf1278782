/* Removes the branches that training found to follow no pattern.
 *
 *     if (c) { x = *p; *q = x + 1; }   =>   x = *(c ? p : zeros); *(c ? q : scratch) = x + 1;
 *
 * Both arms always run. The arm that was not taken loads zeros and stores to a slot on the stack,
 * so nothing is read or written that the source would have left alone. An arm that computes in
 * floating point keeps its branch. The pass runs last, because other passes would turn such a
 * select back into a branch. */
#ifndef EW_OPT_TRANSFORM_BRANCHLESS_H
#define EW_OPT_TRANSFORM_BRANCHLESS_H

#include "ir/job.h"

enum ew_outcome ew_remove_random_branches(struct ew_job *job);

#endif
