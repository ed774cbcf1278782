/* The totals of some profiles and a few of their functions, without holding all the others. */
#ifndef EW_PROFDATA_TOOLS_TOP_FUNCTIONS_H
#define EW_PROFDATA_TOOLS_TOP_FUNCTIONS_H

#include "profdata/io/inputs.h"

struct ew_ranked {
    const struct ew_record *record;
    uint64_t weight;
};

typedef EW_VECTOR(struct ew_ranked) ew_ranking;

struct ew_top_functions {
    /* Set by the caller: all functions that match this (base/text/demangle.h), or if it is NULL the
     * hottest `top` of those that ran. */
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

/* The name of a function that ran, by its ew_target_id; or NULL. Only with a pattern. */
const char *ew_top_functions_target(const struct ew_top_functions *top, uint64_t id);

#endif
