/* Keeps branch weights true where LLVM would thread a jump and leave them as they were.
 *
 * Clang computes `while (a && b)` as a value, and then branches on it. That branch's weights count
 * all exits. SimplifyCFG sends `!a` straight out of the loop, and the branch, which now tests only
 * `b`, keeps them: the loop seems to make half of its trips. With `a || b || c` it can seem to make
 * several times as many. So this pass threads them first, and takes their counts off the branch. */
#ifndef EW_OPT_TRANSFORM_THREADING_H
#define EW_OPT_TRANSFORM_THREADING_H

#include "ir/job.h"

enum ew_outcome ew_thread_jumps(struct ew_job *job);

#endif
