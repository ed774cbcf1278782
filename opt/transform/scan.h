/* Does hot loops that compare, search or skip bytes 16, 32 or 64 bytes at a time.
 *
 * Such a loop ends in a mispredicted branch, which a mask and a count of its trailing zeros
 * replace. That takes longer than a few trips do, so it pays only where the profile shows runs of
 * some length. LLVM has no trip counts to go by, and may not read past the loop's last byte. */
#ifndef EW_OPT_TRANSFORM_SCAN_H
#define EW_OPT_TRANSFORM_SCAN_H

#include "ir/job.h"

enum ew_outcome ew_widen_scans(struct ew_job *job);

#endif
