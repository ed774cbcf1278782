/* Merges compiler-generated instances of a function into the one function of the source. */
#ifndef EW_COVERAGE_REPORT_NAMES_H
#define EW_COVERAGE_REPORT_NAMES_H

#include "coverage/model.h"

/* In a settled file, sums the instances of each template and the variants of each constructor
 * or destructor, under the name that sorts first. Demangles it into `arena`, unless `mangled`. */
void ew_name_functions(struct ew_arena *arena, struct ew_arena *scratch,
                       struct ew_covered_file *file, bool mangled);

#endif
