/* The last pass of a sampling build. It records which sample probes ended up in each optimized
 * block, and replaces them by a single probe, so that `edgewise import` can map a sample's address
 * to its block.
 *
 * For each optimized function, the notes get its graph, and counter expressions in which its blocks
 * act as the counters. */
#ifndef EW_INSTRUMENT_PROBES_SAMPLE_BLOCKS_H
#define EW_INSTRUMENT_PROBES_SAMPLE_BLOCKS_H

#include "ir/job.h"

enum ew_outcome ew_record_sample_blocks(struct ew_job *job);

#endif
