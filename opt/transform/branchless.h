/* Removes the branches that training found to follow no pattern.
 *
 *     if (c) { x = *p; *q = x + 1; }   =>   x = *(c ? p : spare); *(c ? q : spare) = x + 1;
 *
 * Both arms always run. The accesses of the arm that was not meant go to a spare slot on the stack,
 * so nothing is read or written that the source would have left alone. It runs last, because other
 * passes would turn such a select back into a branch. */
#ifndef EW_OPT_TRANSFORM_BRANCHLESS_H
#define EW_OPT_TRANSFORM_BRANCHLESS_H

#include "ir/job.h"

enum ew_outcome ew_remove_random_branches(struct ew_job *job);

#endif
