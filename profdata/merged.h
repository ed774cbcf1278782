/* Merged profiles (.ewprof): an index, then chunks of records sorted by name.
 * A compile unpacks only the chunks that hold its functions. */
#ifndef EW_PROFDATA_MERGED_H
#define EW_PROFDATA_MERGED_H

#include "base/error.h"
#include "profdata/summary.h"

/* The same counts always give the same bytes. Sorts the profile. */
struct ew_bytes ew_merged_encode(struct ew_arena *arena, struct ew_profile *profile);

int ew_merged_save(struct ew_profile *profile, const char *path, struct ew_error *error);

struct ew_merged_request {
    const ew_strings *names;    /* sorted: the functions that matter. NULL for all */
    struct ew_summary *summary; /* receives the whole file's, if not NULL */
    uint64_t weight;            /* 0 stands for 1 */
};

/* Adds the file's counts to `profile`. Every byte is verified first, whatever is requested. */
int ew_merged_add(struct ew_profile *profile, struct ew_bytes file,
                  struct ew_merged_request request, const char *path, struct ew_error *error);

#endif
