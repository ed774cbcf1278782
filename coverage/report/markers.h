/* The exclusion markers of lcov and gcovr: LCOV_EXCL_, GCOV_EXCL_ or GCOVR_EXCL_, followed by LINE,
 * START or STOP, by the same after BR_ for branches alone, or by FUNCTION. A range includes its
 * START line and not its STOP line. */
#ifndef EW_COVERAGE_REPORT_MARKERS_H
#define EW_COVERAGE_REPORT_MARKERS_H

#include "coverage/model.h"
#include "coverage/report/patterns.h"

/* Reads a settled file's source, if it can, and removes what its markers exclude, and the lines in
 * which one of `patterns` is found. */
int ew_apply_markers(struct ew_arena *scratch, struct ew_covered_file *file, bool obeys_markers,
                     const struct ew_patterns *patterns, struct ew_error *error);

#endif
