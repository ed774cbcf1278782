/* The runtime hears of fork() through pthread_atfork. _Fork, clone and raw system calls
 * bypass that, so calls to them tell the runtime themselves. */
#ifndef EW_INSTRUMENT_FORKS_H
#define EW_INSTRUMENT_FORKS_H

#include "ir/values.h"

/* Runs once the increments are marked, so that a child has its own slab before its first increment.
 */
void ew_report_forks(struct ew_job *job);

#endif
