/* Merging any number of profiles of one kind: ours, LLVM's, or trees of gcc's .gcda files.
 * Inputs are read in parallel, and the output is written only once all have been. */
#ifndef EW_PROFDATA_MERGE_MERGE_H
#define EW_PROFDATA_MERGE_MERGE_H

#include "base/bytes.h"
#include "base/error.h"

struct ew_weighted_path {
    const char *path; /* a file, a directory, or "-" */
    uint64_t weight;
};

struct ew_merge_request {
    EW_VECTOR(struct ew_weighted_path) inputs;
    const char *output;
    bool skip_damaged;
    bool text;
    bool sparse; /* LLVM profiles only: drop functions that never ran */
};

int ew_merge(struct ew_arena *arena, const struct ew_merge_request *request,
             struct ew_error *error);

#endif
