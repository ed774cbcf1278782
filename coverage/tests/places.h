/* The tests that ran a place that a user names. */
#ifndef EW_COVERAGE_TESTS_PLACES_H
#define EW_COVERAGE_TESTS_PLACES_H

#include "coverage/tests/index.h"

/* Adds to `tests`. A place is FILE, FILE:LINE, FILE:FIRST-LAST, FUNCTION or FILE:FUNCTION. A file
 * is a path, or the end of the name that the compiler had for it. A function may have wildcards. */
int ew_tests_of_place(struct ew_arena *arena, const struct ew_test_index *index, const char *place,
                      struct ew_bits tests, struct ew_error *error);

#endif
