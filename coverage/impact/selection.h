/* The tests that a change needs. It may name too many, and must never name too few.
 *
 * A test runs the same way before and after a change until it reaches something that differs
 * (Rothermel and Harrold, 1997). Within a function's body, the records tell which tests reach it.
 * Anything else is followed by name to the bodies that mention it. What cannot be followed takes
 * all tests that load its file's binaries, or all there are, and a line on standard error says why.
 */
#ifndef EW_COVERAGE_IMPACT_SELECTION_H
#define EW_COVERAGE_IMPACT_SELECTION_H

#include "coverage/impact/changes.h"

/* Adds to `tests`. The index must be complete. */
int ew_select_tests(struct ew_arena *arena, const struct ew_test_index *index,
                    const struct ew_change_request *request, struct ew_bits tests,
                    struct ew_error *error);

/* Its second half, for changes that have been found. */
void ew_judge_changes(const struct ew_test_index *index, struct ew_changes *changes,
                      struct ew_bits tests);

#endif
