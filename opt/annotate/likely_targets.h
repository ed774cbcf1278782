/* Guesses the targets of indirect calls, which samples of the program counter do not record.
 *
 * A call through a member of a struct may reach the functions that the module stores in that
 * member. Any other may reach each function of its type whose address is taken. The candidates
 * share the calls by their entries that no direct call explains. If those are too few, the rest go
 * elsewhere.
 *
 * A wrong guess costs a comparison: the promoted call still tests its target. */
#ifndef EW_OPT_ANNOTATE_LIKELY_TARGETS_H
#define EW_OPT_ANNOTATE_LIKELY_TARGETS_H

#include "opt/annotate/instances.h"

/* Fills in the `samples` of the sampled functions' call sites. Needs each function's `calls`. */
void ew_guess_targets(struct ew_job *job, ew_profiled_functions functions);

#endif
