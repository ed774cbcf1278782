/* The two lists for code review: changed lines that did not run, and lines that ran before. */
#ifndef EW_COVERAGE_WRITE_CHANGES_H
#define EW_COVERAGE_WRITE_CHANGES_H

#include "coverage/read/diff.h"
#include "coverage/report/gather.h"

/* Returns how many of the changed lines with code ran. */
struct ew_ratio ew_write_changed_lines(struct ew_writer *out, const struct ew_report *report,
                                       const struct ew_diff *diff);

/* `diff` leads from the baseline's sources to ours, and may be empty. A file whose lines have
 * moved in a way that it does not explain is skipped with a warning. */
void ew_write_lost_lines(struct ew_writer *out, const struct ew_report *report,
                         const struct ew_coverage *baseline, const struct ew_diff *diff);

#endif
