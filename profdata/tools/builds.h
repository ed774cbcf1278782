/* The builds that have left raw profiles in one directory, and which of them no longer exist. */
#ifndef EW_PROFDATA_TOOLS_BUILDS_H
#define EW_PROFDATA_TOOLS_BUILDS_H

#include "base/arena.h"

struct ew_build {
    const char *output; /* the file that it was linked as; NULL if its notes do not say */
    const char *stem;
    uint64_t id, last_run_ns;
    /* The output file is missing, or a later build replaced it. A copy of it may still run. */
    bool is_gone;
};
typedef EW_VECTOR(struct ew_build) ew_builds;

/* Returns one build for each pool path. */
ew_builds ew_builds_of(struct ew_arena *arena, ew_strings pools);

/* Removes a pool and the files beside it. The pool goes last, because its archive number tells
 * readers to skip the others. */
bool ew_build_remove(struct ew_arena *arena, const char *stem);

#endif
