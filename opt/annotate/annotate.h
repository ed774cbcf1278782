/* Writes a profile into the IR, at the point where the probes went in. */
#ifndef EW_OPT_ANNOTATE_ANNOTATE_H
#define EW_OPT_ANNOTATE_ANNOTATE_H

#include "ir/job.h"

enum ew_outcome ew_annotate(struct ew_job *job);

#endif
