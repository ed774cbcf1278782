/* The lists for code review: changed code that did not run, and lines that differ from a baseline.
 */
#ifndef EW_COVERAGE_WRITE_CHANGES_H
#define EW_COVERAGE_WRITE_CHANGES_H

#include "coverage/read/diff.h"
#include "coverage/report/gather.h"

/* Returns how many of the changed lines and outcomes are covered. An outcome is changed if the line
 * of its branch or of its label is. */
struct ew_totals ew_write_changed_code(struct ew_writer *out, const struct ew_report *report,
                                       const struct ew_diff *diff);

/* Warns of the changed sources about which those lists say nothing. */
void ew_warn_of_unmeasured_changes(const struct ew_report *report,
                                   const struct ew_gather_options *options,
                                   const struct ew_diff *diff);

/* `diff` leads from the baseline's sources to ours, and may be empty. A file whose lines have
 * moved in a way that it does not explain is skipped with a warning. */
void ew_write_baseline_changes(struct ew_writer *out, const struct ew_report *report,
                               const struct ew_coverage *baseline, const struct ew_diff *diff);

#endif
