/* A file's coverage in the form that lcov 2 accepts.
 *
 * lcov stops at data that it thinks inconsistent, though real programs give such data:
 *
 *     a line ran, and none of its branches did       its branches are left out
 *     a branch was taken on a line that did not run  it is written as not taken
 *     a branch has no line, or a function that ran
 *     has none that did                              its line gets its count
 *     a function was only run inlined                it gets the count of its first line that ran
 *     an uncalled function shares a line that ran    its name marks it as a lambda, which lcov lets
 * be functions on one line end on different ones    all get the last of those */
#ifndef EW_COVERAGE_WRITE_LCOV_VIEW_H
#define EW_COVERAGE_WRITE_LCOV_VIEW_H

#include "coverage/model.h"

/* `has_ends` says whether the last lines of functions will be written. Without them lcov takes a
 * function to reach up to the next. The result shares memory with `file`. */
struct ew_covered_file ew_lcov_view(struct ew_arena *arena, const struct ew_covered_file *file,
                                    bool has_ends);

#endif
