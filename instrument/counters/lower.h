/* Replaces a module's probes by counters on the optimized graph, and embeds the notes that say how
 * to compute the probes' counts from those counters. */
#ifndef EW_INSTRUMENT_COUNTERS_LOWER_H
#define EW_INSTRUMENT_COUNTERS_LOWER_H

#include "ir/job.h"

enum ew_outcome ew_lower_probes(struct ew_job *job);

#endif
