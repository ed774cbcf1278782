/* The order in which gcov lists functions.
 *
 * gcov orders them by where they start, with an unstable sort. The instances of a template all
 * start in one place, so their order is an artefact of that sort, which this reproduces. */
#ifndef EW_COVERAGE_GCOV_ORDER_H
#define EW_COVERAGE_GCOV_ORDER_H

#include "coverage/gcov/session.h"

/* As in the "functions" of JSON: sorted all at once. */
void ew_gcov_sort_functions(struct ew_session_function **all, size_t count);

/* As among the lines: those that start on one line are sorted apart from the rest. */
void ew_gcov_sort_groups(struct ew_session_function **all, size_t count);

#endif
