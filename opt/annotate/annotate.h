/* Writes a profile into the IR, at the point in the pipeline where training inserts its probes. */
#ifndef EW_OPT_ANNOTATE_ANNOTATE_H
#define EW_OPT_ANNOTATE_ANNOTATE_H

#include "ir/job.h"

enum ew_outcome ew_annotate(struct ew_job *job);

#endif
