/* Turns the marks of instrument/increments.h into loads and stores. */
#ifndef EW_INSTRUMENT_EXPAND_H
#define EW_INSTRUMENT_EXPAND_H

#include "ir/job.h"

int ew_expand_increments(struct ew_job *job);

#endif
