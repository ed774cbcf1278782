/* Line, branch and condition counts from the .gcno and .gcda files of gcc and clang. */
#ifndef EW_COVERAGE_READ_GCC_H
#define EW_COVERAGE_READ_GCC_H

#include "coverage/model.h"
#include "coverage/sources/cxx.h"
#include "profdata/gcov/notes.h"

/* `files` gives, for each of the unit's files, where its lines go; NULL to leave them out.
 * Without `sources`, all of gcc's own tests count as branches. `path` is for messages. */
int ew_cover_gcov_unit(struct ew_coverage *coverage, const struct ew_gcov_unit *unit,
                       struct ew_covered_file *const *files, struct ew_cxx_sources *sources,
                       const char *path, struct ew_error *error);

#endif
