/* Writes the optimizer's remarks into the module. */
#ifndef EW_OPT_JOURNAL_H
#define EW_OPT_JOURNAL_H

#include "ir/job.h"
#include "profdata/format/journal.h"

/* Leaves a pass's entries (profdata/format/journal.h) in the object. Returns whether it did. */
bool ew_journal_commit(struct ew_job *job, const struct ew_writer *entries);

/* Tells `edgewise explain` of a decision about an instruction, which gives the function and the
 * line. The job's remarks are committed when its pass ends. */
void ew_remark(struct ew_job *job, LLVMValueRef instruction, const char *text);

#endif
