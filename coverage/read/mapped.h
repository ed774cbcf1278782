/* The coverage of a function from one of our builds, by its mapping. */
#ifndef EW_COVERAGE_READ_MAPPED_H
#define EW_COVERAGE_READ_MAPPED_H

#include "coverage/model.h"
#include "profdata/model/record.h"

/* `files` gives, for each of the function's files, where its counts go; NULL to leave them out. */
void ew_cover_mapped_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                              const struct ew_function *function, const struct ew_record *record,
                              struct ew_covered_file *const *files);

/* Adds only the function itself, and none of its lines. */
void ew_cover_heading(struct ew_coverage *coverage, const struct ew_function *function,
                      uint64_t count, struct ew_covered_file *const *files);

#endif
