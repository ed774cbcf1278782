/* Turns the marks of instrument/increments.h into loads and stores.
 *
 * A function looks up its thread's counters once and keeps the address. Where a call may come
 * back on another thread (coroutines, and modules that switch stacks), it looks again after each.
 */
#ifndef EW_INSTRUMENT_EXPAND_H
#define EW_INSTRUMENT_EXPAND_H

#include "ir/job.h"

int ew_expand_increments(struct ew_job *job);

#endif
