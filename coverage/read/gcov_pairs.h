/* Pairs .gcda files with their .gcno files.
 *
 * A .gcda belongs to the .gcno beside it. GCOV_PREFIX and -fprofile-dir put it elsewhere; then it
 * belongs to the .gcno with its name and its compilation's stamp. */
#ifndef EW_COVERAGE_READ_GCOV_PAIRS_H
#define EW_COVERAGE_READ_GCOV_PAIRS_H

#include "base/arena.h"
#include "base/error.h"

/* A .gcno is in one pair for each of its .gcda files. */
struct ew_gcov_pair {
    const char *notes;
    const char *data; /* may not exist, unless it lies apart */
    bool lie_apart;
};
typedef EW_VECTOR(struct ew_gcov_pair) ew_gcov_pairs;

/* `files` has absolute paths of both kinds, and may have repeats. It is an error if a .gcda has no
 * .gcno. */
int ew_pair_gcov_files(struct ew_arena *arena, ew_strings files, ew_gcov_pairs *pairs,
                       struct ew_error *error);

#endif
