/* Expands the marks of instrument/counters/increments.h into loads and stores. */
#ifndef EW_INSTRUMENT_COUNTERS_EXPAND_H
#define EW_INSTRUMENT_COUNTERS_EXPAND_H

#include "ir/job.h"

enum ew_outcome ew_expand_increments(struct ew_job *job);

#endif
