/* Adds the records of our own builds to coverage, leaving out sources that are missing or edited.
 */
#ifndef EW_COVERAGE_READ_RECORDS_H
#define EW_COVERAGE_READ_RECORDS_H

#include "coverage/model.h"
#include "coverage/read/inputs.h"

/* `parts` has one coverage for each worker. */
int ew_cover_records(struct ew_coverage_inputs *coverage_inputs, struct ew_coverage *parts,
                     struct ew_error *error);

#endif
