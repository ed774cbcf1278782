/* Replaces a module's probes by counters on the graph as it now stands, and leaves in the
 * module the notes that tell how to get the one from the other. */
#ifndef EW_INSTRUMENT_COUNTERS_LOWER_H
#define EW_INSTRUMENT_COUNTERS_LOWER_H

#include "ir/job.h"

enum ew_outcome ew_lower_probes(struct ew_job *job);

#endif
