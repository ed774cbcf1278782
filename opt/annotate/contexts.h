/* Calling context: gives an inlined copy of a function the counts that this copy had in training.
 *
 * LLVM's inliner copies a callee's weights, which are averages over all callers. So where one
 * caller's counts differ from the rest, that call goes to a private copy of the callee, with its
 * own counts. Having one caller, the copy is then inlined. Where the difference is owed to a caller
 * further out, the functions in between are copied too. The original keeps the counts left over. */
#ifndef EW_OPT_ANNOTATE_CONTEXTS_H
#define EW_OPT_ANNOTATE_CONTEXTS_H

#include "opt/annotate/instances.h"

/* On entry, `instances` has one element for each profiled function, in the same order. The copies
 * are appended to it. */
void ew_split_contexts(struct ew_job *job, ew_profiled_functions functions, uint64_t hot_count,
                       ew_instances *instances);

#endif
