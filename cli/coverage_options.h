/* The options and the search for coverage inputs that `report` and `export` share. */
#ifndef EW_CLI_COVERAGE_OPTIONS_H
#define EW_CLI_COVERAGE_OPTIONS_H

#include "cli/command.h"
#include "coverage/read/inputs.h"

/* An argp child parser, whose input is a `struct ew_coverage_inputs`. */
extern const struct argp ew_source_options;

/* Finds the coverage inputs in `paths`, or in the current directory if there are none. */
int ew_find_coverage_inputs(struct ew_arena *arena, struct ew_coverage_inputs *coverage_inputs,
                            ew_strings paths, struct ew_error *error);

#endif
