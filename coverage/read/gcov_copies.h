/* Finds the copies of gcc's files, so that each run counts once.
 *
 * A .gcda has no identity, and machines that were each given a copy of a build may write equal
 * ones. So a pair is taken for a copy only if the original is read too, from where it was compiled,
 * and has no count below the copy's. */
#ifndef EW_COVERAGE_READ_GCOV_COPIES_H
#define EW_COVERAGE_READ_GCOV_COPIES_H

#include "base/map.h"
#include "coverage/read/gcov_pairs.h"
#include "profdata/gcov/notes.h"

/* `unit` has been loaded from `pair`. `pair_of` leads from the path of notes to its index in
 * `pairs`. */
bool ew_is_gcov_copy(struct ew_arena *scratch, const struct ew_gcov_pair *pair,
                     const struct ew_gcov_unit *unit, ew_gcov_pairs pairs,
                     const struct ew_map *pair_of);

#endif
