/* The builds that have left raw profiles in one directory, and which of them no longer exist. */
#ifndef EW_PROFDATA_TOOLS_BUILDS_H
#define EW_PROFDATA_TOOLS_BUILDS_H

#include "base/arena.h"

struct ew_build {
    const char *output; /* the file that it was linked as; NULL if its notes do not say */
    const char *stem;
    uint64_t id, last_run_ns;
    /* Its file is missing, or a later build has had that name. A copy of it may still run. */
    bool is_gone;
};
typedef EW_VECTOR(struct ew_build) ew_builds;

/* One for each of the paths of pools. */
ew_builds ew_builds_of(struct ew_arena *arena, ew_strings pools);

/* Removes the files of one pool. Until the last is gone, the pool can tell readers to pass them by.
 */
bool ew_build_remove(struct ew_arena *arena, const char *stem);

#endif
