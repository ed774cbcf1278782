/* Finds the coverage inputs (profiles, objects and gcov files) in the paths that a user names. */
#ifndef EW_COVERAGE_READ_INPUTS_H
#define EW_COVERAGE_READ_INPUTS_H

#include "coverage/read/gcov_pairs.h"
#include "coverage/sources/locate.h"
#include "profdata/model/profile.h"

/* Before ew_coverage_inputs_find, the caller sets `locator.root` and `locator.system_headers`. */
struct ew_coverage_inputs {
    struct ew_locator locator;
    /* Our counts, with zeros for the functions of every object that was found. Sorted. */
    struct ew_profile profile;
    ew_strings objects;
    ew_gcov_pairs gcov_pairs;
};

/* Merged profiles found in a directory are skipped, since their counts are usually there as raw
 * profiles too. */
int ew_coverage_inputs_find(struct ew_coverage_inputs *coverage_inputs, ew_strings paths,
                            struct ew_error *error);

#endif
