/* What the three kinds of merge share. */
#ifndef EW_PROFDATA_MERGE_KINDS_H
#define EW_PROFDATA_MERGE_KINDS_H

#include "profdata/io/discovery.h"

struct ew_merge_request;

/* One of the user's inputs: a file, or the profiles found in a directory. */
struct ew_merge_input {
    struct ew_found_input found;
    uint64_t weight;
};

struct ew_merge_job {
    struct ew_arena *arena;
    const struct ew_merge_request *request;
    EW_VECTOR(struct ew_merge_input) inputs;
    _Atomic size_t merged, skipped;
};

int ew_merge_own(struct ew_merge_job *job, struct ew_error *error);
int ew_merge_llvm(struct ew_merge_job *job, struct ew_error *error);
int ew_merge_gcda(struct ew_merge_job *job, struct ew_error *error);

/* Records the outcome of adding one profile. A failure is returned, or under --skip-damaged becomes
 * a warning. */
int ew_merge_account(struct ew_merge_job *job, int status, const struct ew_error *error);

/* Fails if every profile was skipped. */
int ew_merge_check_any(const struct ew_merge_job *job, struct ew_error *error);

#endif
