/* Leaves out the branches of assert-like macros, whose failing side no test is meant to take. */
#ifndef EW_COVERAGE_REPORT_MACROS_H
#define EW_COVERAGE_REPORT_MACROS_H

#include "coverage/model.h"
#include "coverage/report/patterns.h"

/* Removes the branches, conditions and regions that are in a macro, or in its arguments, if its
 * name matches one of the globs. gcc's branches have no column, so they go if their line holds
 * nothing but the macro's use. */
void ew_exclude_macros(struct ew_arena *scratch, struct ew_covered_file *file,
                       const struct ew_patterns *patterns);

#endif
