/* The profile's summary as LLVM's `ProfileSummary` module flag, by which its passes, and our
 * later ones, tell hot code from cold. */
#ifndef EW_OPT_SUMMARY_H
#define EW_OPT_SUMMARY_H

#include "ir/values.h"
#include "profdata/model/summary.h"

bool ew_module_has_summary(LLVMModuleRef module);
void ew_module_set_summary(struct ew_job *job, const struct ew_summary *summary);

/* The least count within `cutoff`; UINT64_MAX if the module has no summary. */
uint64_t ew_module_threshold(struct ew_job *job, uint32_t cutoff);

/* Whether it has a body that ran in training, and that may be optimized. */
bool ew_has_counts(struct ew_job *job, LLVMValueRef function);

#endif
