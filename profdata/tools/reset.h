/* Resets the counts in a directory, while programs may be running. */
#ifndef EW_PROFDATA_TOOLS_RESET_H
#define EW_PROFDATA_TOOLS_RESET_H

#include "base/arena.h"
#include "base/error.h"

struct ew_reset_totals {
    size_t pools, running, removed_files;
};

/* Searches the directory at any depth, and adds to `totals`. Merged profiles stay. */
int ew_reset_counts(struct ew_arena *arena, const char *directory, struct ew_reset_totals *totals,
                    struct ew_error *error);

#endif
