/* Asks git what changed, in a way that its settings and attributes do not affect. */
#ifndef EW_COVERAGE_READ_GIT_H
#define EW_COVERAGE_READ_GIT_H

#include "base/bytes.h"

/* The top of the working tree that the sources belong to, or NULL. If they lie in several, it is
 * the one around the current directory, or else the one with the most. Those below the current
 * directory come last, since a build directory holds the clones of dependencies. */
const char *ew_git_repository(struct ew_arena *arena, ew_strings sources);

bool ew_git_knows(struct ew_arena *arena, const char *repository, const char *revision);

/* Whether it names both sides, so that the working tree is not compared. */
bool ew_git_is_range(const char *revision);

/* Names start with "b/", and are relative to `repository`. Submodules are included. */
bool ew_git_diff(struct ew_arena *arena, const char *repository, const char *revision,
                 struct ew_bytes *diff);

#endif
