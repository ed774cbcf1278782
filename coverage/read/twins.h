/* Twins: files with the same text that were compiled under the same relative name, each in its own
 * directory. Objects do not record their directory, so that a compiler cache can share them between
 * checkouts. Twins are told apart by where their objects lie, and equal objects by where the
 * program was linked. */
#ifndef EW_COVERAGE_READ_TWINS_H
#define EW_COVERAGE_READ_TWINS_H

#include "coverage/sources/locate.h"
#include "profdata/io/inputs.h"

/* If `profile` has twins, loads it again from `inputs` and `objects`, with an origin for each
 * record of a twin. `objects` may also be programs and libraries. */
int ew_separate_twins(struct ew_locator *locator, const struct ew_inputs *inputs,
                      ew_strings objects, struct ew_profile *profile, struct ew_error *error);

/* Like ew_notes_list_functions, for an object. */
int ew_list_object(struct ew_profile *profile, const char *object, ew_ids *records,
                   struct ew_error *error);

#endif
