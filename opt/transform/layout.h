/* Lays out the machine blocks of a module's hot functions.
 *
 * The back end discards the order of IR blocks, and offers no hook between its passes. So it
 * is run once on a copy of the hot functions, for a map of their machine blocks. Block ids are
 * the same in the real run that follows, which is told the order that we chose. */
#ifndef EW_OPT_TRANSFORM_LAYOUT_H
#define EW_OPT_TRANSFORM_LAYOUT_H

#include "ir/job.h"

enum ew_outcome ew_lay_out(struct ew_job *job);

#endif
