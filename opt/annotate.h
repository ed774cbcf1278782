/* Writes a profile into the IR, at the point where the probes went in: branch weights, entry
 * counts, `cold` and `inlinehint`, and the summary. They steer LLVM's inliner, its loop
 * passes and its register allocator. */
#ifndef EW_OPT_ANNOTATE_H
#define EW_OPT_ANNOTATE_H

#include "ir/job.h"

int ew_annotate(struct ew_job *job);

#endif
