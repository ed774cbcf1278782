#ifndef EW_OPT_JOURNAL_H
#define EW_OPT_JOURNAL_H

#include "ir/job.h"
#include "profdata/journal.h"

/* Leaves a pass's entries (profdata/journal.h) in the object. */
void ew_journal_commit(struct ew_job *job, const struct ew_writer *entries);

#endif
