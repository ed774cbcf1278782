/* Finds everything that tells of coverage in the files and directories that a user names. */
#ifndef EW_COVERAGE_READ_INPUTS_H
#define EW_COVERAGE_READ_INPUTS_H

#include "coverage/model.h"
#include "coverage/sources/locate.h"
#include "profdata/model/profile.h"

/* Before the survey, the caller sets the locator's first two fields. */
struct ew_coverage_inputs {
    struct ew_locator locator;
    /* Our counts, with zeros for the functions of every object that was found. Sorted. */
    struct ew_profile profile;
    ew_strings objects, gcov_notes;
};

/* In a directory, merged profiles are passed over: their counts are usually there as raw ones too.
 */
int ew_coverage_inputs_find(struct ew_coverage_inputs *coverage_inputs, ew_strings paths,
                            struct ew_error *error);

/* Adds one of our functions to `coverage`, unless its source is not to be found as it was. */
int ew_cover_record(struct ew_coverage_inputs *coverage_inputs, const struct ew_record *record,
                    struct ew_coverage *coverage, struct ew_arena *scratch, struct ew_error *error);

#endif
