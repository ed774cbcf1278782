/* The last pass of a build for sampling. It notes which sample probes each optimized block has come
 * to hold, and leaves one probe in the block, so that `edgewise import` can tell a sample's block
 * from its address.
 *
 * The notes get counter expressions for each optimized function, in which its blocks play the part
 * of counters, and the function's graph. */
#ifndef EW_INSTRUMENT_PROBES_SAMPLE_BLOCKS_H
#define EW_INSTRUMENT_PROBES_SAMPLE_BLOCKS_H

#include "ir/job.h"

enum ew_outcome ew_record_sample_blocks(struct ew_job *job);

#endif
