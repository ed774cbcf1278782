/* Reading the line counts of an LCOV tracefile, as a baseline to compare with. */
#ifndef EW_COVERAGE_READ_TRACEFILE_H
#define EW_COVERAGE_READ_TRACEFILE_H

#include "base/error.h"
#include "coverage/model.h"

/* The files come out settled. */
int ew_tracefile_read(struct ew_coverage *coverage, const char *path, struct ew_error *error);

/* Like ew_tracefile_read, for text in memory, which must be followed by a NUL. */
int ew_tracefile_parse(struct ew_coverage *coverage, struct ew_bytes text, const char *path,
                       struct ew_error *error);

#endif
