/* Reads LCOV tracefiles, of lcov 1.x and 2.x.
 *
 * An outcome is known by its place and name if it has both, as in our own lcov2 format. Others are
 * only numbered, and compilers number them differently. So those are added up only between records
 * in which their function has the same lines, and their line the same outcomes. */
#ifndef EW_COVERAGE_READ_TRACEFILE_H
#define EW_COVERAGE_READ_TRACEFILE_H

#include "base/error.h"
#include "coverage/model.h"

/* What our LCOV files add to a name, so that lcov takes the function for a lambda. */
#define EW_LAMBDA_SUFFIX " {lambda()}"

/* Whether a file that begins with `start` is a tracefile. */
bool ew_is_tracefile(struct ew_bytes start);

struct ew_tracefile_target {
    struct ew_coverage *coverage;
    /* Where a source's counts go; NULL leaves them out. Without it, names are taken as they are. */
    struct ew_covered_file *(*find)(void *context, const char *name);
    void *context;
};

/* `text` must be followed by a NUL. `path` is for messages. */
int ew_tracefile_parse(struct ew_tracefile_target target, struct ew_bytes text, const char *path,
                       struct ew_error *error);

/* Reads a baseline. Its files come out settled. */
int ew_tracefile_read(struct ew_coverage *coverage, const char *path, struct ew_error *error);

#endif
