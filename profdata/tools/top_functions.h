/* Finds the totals of some profiles and their top functions, without keeping the other functions in
 * memory. */
#ifndef EW_PROFDATA_TOOLS_TOP_FUNCTIONS_H
#define EW_PROFDATA_TOOLS_TOP_FUNCTIONS_H

#include "profdata/io/inputs.h"

struct ew_ranked {
    const struct ew_record *record;
    uint64_t weight;
};

typedef EW_VECTOR(struct ew_ranked) ew_ranking;

struct ew_top_functions {
    /* Set by the caller. Selects all functions that match `pattern` (base/text/demangle.h) or, if
     * it is NULL, the `top` hottest of those that ran. */
    const char *pattern;
    uint64_t top;

    uint64_t runs, functions_run;
    unsigned losses;
    struct ew_summary summary;
    ew_ranking chosen; /* the hottest first */

    struct ew_profile profile;
    ew_strings targets;
    struct ew_map target_of_id;
};

int ew_top_functions_find(struct ew_top_functions *top, const struct ew_inputs *inputs,
                          struct ew_error *error);

/* The name of the executed function with this ew_target_id, or NULL. Available only if `pattern`
 * was set. */
const char *ew_top_functions_target(const struct ew_top_functions *top, uint64_t id);

#endif
