/* Reading the line counts of an LCOV tracefile, as a baseline to compare with. */
#ifndef EW_COVERAGE_READ_TRACEFILE_H
#define EW_COVERAGE_READ_TRACEFILE_H

#include "base/error.h"
#include "coverage/model.h"

/* The files come out settled. */
int ew_tracefile_read(struct ew_coverage *coverage, const char *path, struct ew_error *error);

/* The same for a file in memory, which a NUL must follow. */
int ew_tracefile_parse(struct ew_coverage *coverage, struct ew_bytes text, const char *path,
                       struct ew_error *error);

#endif
