/* Line and branch counts of a function in a profile of format 1 or 2, which has no mapping. */
#ifndef EW_COVERAGE_READ_UNMAPPED_H
#define EW_COVERAGE_READ_UNMAPPED_H

#include "coverage/model.h"
#include "profdata/model/function.h"

/* `files` gives, for each of the function's files, where its lines go; NULL to leave them out. */
void ew_cover_unmapped_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                                const struct ew_function *function, const uint64_t *probe_counts,
                                struct ew_covered_file *const *files);

#endif
