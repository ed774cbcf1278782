/* A build for sampling has no counters. It has `llvm.pseudoprobe` marks, which produce no code but
 * a table of their addresses.
 *
 * The first pass marks each source block with its probe's number. The last one notes which probes
 * each optimized block has come to hold, and leaves one mark in it. So the notes have a recipe for
 * each optimized function, whose "counters" are its blocks, and beside them its graph. */
#ifndef EW_INSTRUMENT_LANDMARKS_H
#define EW_INSTRUMENT_LANDMARKS_H

#include "ir/job.h"

int ew_insert_landmarks(struct ew_job *job);
int ew_settle_landmarks(struct ew_job *job);

#endif
