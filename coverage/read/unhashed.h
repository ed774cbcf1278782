/* Finds the sources that other tools' data names. That data has no hash of a source, so only a date
 * tells whether the source is still the same. */
#ifndef EW_COVERAGE_READ_UNHASHED_H
#define EW_COVERAGE_READ_UNHASHED_H

#include "coverage/model.h"
#include "coverage/sources/locate.h"

struct ew_unhashed_origin {
    struct ew_locator *locator;
    struct ew_coverage *coverage;
    const char *directory; /* where relative names most likely start */
    uint64_t written_ns;   /* when the data recorded the source's lines */
};

/* NULL if the file is not reported on. */
struct ew_covered_file *ew_unhashed_file(const struct ew_unhashed_origin *origin, const char *name);

/* The same, but a source that is missing gets a new file in `arena`, outside the coverage. */
struct ew_covered_file *ew_unhashed_own_file(struct ew_arena *arena,
                                             const struct ew_unhashed_origin *origin,
                                             const char *name);

#endif
