/* The lists for code review: changed code that did not run, and lines that differ from a baseline.
 */
#ifndef EW_COVERAGE_WRITE_CHANGES_H
#define EW_COVERAGE_WRITE_CHANGES_H

#include "coverage/report/review.h"

/* Empty if there is neither a diff nor a baseline. */
struct ew_bytes ew_review_lists(struct ew_arena *arena, const struct ew_report *report);

#endif
